"""Drives gradings through the cache, on local threads. It knows no database.

A grading is a generator: it yields a job, is sent the outcome, and in the end returns a verdict. Outcomes are
cached by the job, the flags, the toolchain and the code of `toolchains`. Verdicts are never cached, and
neither are the machine's faults or jobs with a `nonce`. A breach of a limit is kept only in memory, for its
run.

A task that would wait, for a self-test or for an identical job, is postponed, and its thread takes the next.
"""
