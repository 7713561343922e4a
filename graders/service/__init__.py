"""The HTTP service: `serve`, and the process behind a `codeeval.Grader` that has no address.

It has no worker and no queue in the database. Its event loop hands each task to a thread, and cancels the
task when the client hangs up. A `Grader` without an address reaches it over a Unix socket, with a token.
"""
