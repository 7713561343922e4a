"""Compiles each file without running it, in the sandbox and under the Python being graded.

Without arguments it keeps running, as a warm process. With `-X release=3.8` it refuses later syntax.
"""

import binascii
import contextlib
import io
import sys
import warnings


def check(name: str) -> bool:
    with open(name, "rb") as file:  # noqa: PTH123
        source = file.read()
    try:
        compile(source, name, "exec", dont_inherit=True)
        if "release" in sys._xoptions:
            import ast

            ast.parse(source, name, feature_version=(3, int(str(sys._xoptions["release"]).split(".")[1])))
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


def serve() -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            failed = not all(map(check, line.rstrip("\n").split("\x1f")))
        print(int(failed), binascii.b2a_base64(output.getvalue().encode()).decode(), end="", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.exit(not all(map(check, sys.argv[1:]))) if sys.argv[1:] else serve()
