"""The code that runs on the sandbox's side of the pipe.

It starts under `-I -S` as the top-level package `inside`, often once per job. So it imports little, nothing
but the standard library, and itself only by relative names.
"""
