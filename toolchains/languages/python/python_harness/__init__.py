"""Runs a Python program with its tests, in the sandbox and under the Python being graded (3.9 or later).

The job's first file is the program. A `prelude.py` is run before it, in the same namespace.
"""

import sys

from . import loading


def main() -> None:
    """Runs the program in the mode that the arguments name.

    The arguments are the job's mode, the program's file, and the name of the function under test. A further
    one says that the judge makes the test code's checks by itself.
    """
    mode, file, *function = sys.argv[1:]
    sys.argv[:] = [file]
    if mode == "calls":
        from . import calls

        calls.run(file, function[0])
    elif mode == "tests" and function[1:]:
        from . import answering

        answering.run(file, function[0])
    elif mode == "tests":
        from . import testing

        testing.run(file, function[0] if function else "")
    else:
        loading.run_as_script(file)
