"""The Python client: `Grader` and `reward`.

They run in the caller's process, so they import only the standard library.
"""
