"""The work of `build`, which turns Python functions into a dataset like CRUXEval-X.

Functions and translations are samples of two benchmarks, so the worker grades them like any others. The
builder queues one stage of requests, waits for their verdicts, and draws the next. It keeps no bookmark: on
resuming it goes through every stage again, and asks only for what has no sample.
"""
