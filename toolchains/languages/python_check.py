"""Compiles each file without running it. Runs in the sandbox, under the Python being graded."""

import sys
import warnings


def check(name: str) -> bool:
    with open(name, "rb") as file:  # noqa: PTH123
        source = file.read()
    try:
        compile(source, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        print(f"{name}:{error.lineno or 1}: error: {type(error).__name__}: {error.msg}")
        if error.text:
            print(error.text.rstrip())
            print(" " * ((error.offset or 1) - 1) + "^")
    except (ValueError, RecursionError, MemoryError) as error:
        print(f"{name}:1: error: {type(error).__name__}: {error}")
    else:
        return True
    return False


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.exit(not all(map(check, sys.argv[1:])))
