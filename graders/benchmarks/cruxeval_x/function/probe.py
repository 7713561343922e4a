"""Runs in the sandbox, at the end of a function's own file, and prints what the function does as JSON.

Standard input is one digit, the seed of string hashes, and then the task.
"""

import ast
import inspect
import json
import math
import os
import resource
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from traceback import TracebackException
from types import TracebackType
from typing import Any

_LONGEST, _LONGEST_VARIED = 20_000, 1000
_VARIED_SECONDS, _VARIED_BYTES = 0.05, 1 << 29
_CONTAINERS = (list, tuple, dict, set)


def _written(value: Any, *, exact: bool) -> str:
    """Writes a value as a Python literal, and raises ValueError unless it is plain data.

    Unless `exact` is set, a subclass such as Counter is written as the container it derives from.
    """
    if value is None or type(value) in (bool, int) or (type(value) is float and math.isfinite(value)):
        return repr(value)
    if type(value) is str:
        return repr(value.encode().decode())
    if not isinstance(value, _CONTAINERS) or (exact and type(value) not in _CONTAINERS):
        raise ValueError(f"a value of type {type(value).__name__}")
    items = [_written(item, exact=exact) for item in value]
    if isinstance(value, dict):
        items = [
            f"{key}: {_written(item, exact=exact)}" for key, item in zip(items, value.values(), strict=True)
        ]
    if isinstance(value, set) and not items:
        return "set()"
    inside = ", ".join(sorted(items) if isinstance(value, set) else items)
    if isinstance(value, tuple):
        return f"({inside}{',' if len(items) == 1 else ''})"
    return f"[{inside}]" if isinstance(value, list) else f"{{{inside}}}"


def _names(code: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(code, sys.argv[0], "exec"), names)
    return names


def _observe(task: dict[str, Any]) -> dict[str, Any]:
    names = _names(task["code"])
    if not callable(names.get("f")):
        return {"unfit": "it defines no function f"}
    given, named = eval(f"(lambda *given, **named: (given, named))({task['input']}\n)", names)
    seen: dict[str, Any] = {}
    try:
        bound = inspect.signature(names["f"]).bind(*given, **named)
        bound.apply_defaults()
        if any(
            parameter.kind > parameter.POSITIONAL_OR_KEYWORD
            for parameter in bound.signature.parameters.values()
        ):
            raise ValueError("parameters that are not positional")
        seen = {"parameters": list(bound.arguments), "arguments": _written(bound.args, exact=True)}
    except (ValueError, TypeError, RecursionError) as error:
        seen["obstacle"] = _obstacle(error)
    result = names["f"](*given, **named)
    try:
        seen["result"] = _written(result, exact=False)
    except (ValueError, RecursionError) as error:
        seen = {"obstacle": _obstacle(error), "result": task["output"]}
        with suppress(Exception):
            seen["result"] = repr(ast.literal_eval(repr(result)))
    if task["output"]:
        try:
            expected = eval(task["output"], names)
        except Exception as error:
            return {"unfit": "its output is not a Python value", "more": repr(error)}
        if result != expected:
            return {"unfit": "it disagrees with its output", "more": f"It gives {result!r:.2000}."}
    if not seen["result"]:
        return {"unfit": "its result cannot be written down", "more": f"It gives {result!r:.2000}."}
    if len(seen["result"] + seen.get("arguments", "")) > _LONGEST:
        return {"unfit": "its values are too long", "more": f"The limit is {_LONGEST:,} characters."}
    return seen


def _obstacle(error: Exception) -> str:
    return str(error) if type(error) is ValueError else "a value that is not plain data"


def _try_each(task: dict[str, Any]) -> list[str]:
    """Returns the function's result for each varied input, or an empty string where it fails or is slow."""
    resource.setrlimit(resource.RLIMIT_DATA, (_VARIED_BYTES, _VARIED_BYTES))
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    results = []
    for arguments in task["varied"]:
        result = ""
        with suppress(BaseException):
            function = _names(task["code"])["f"]
            try:
                signal.setitimer(signal.ITIMER_PROF, _VARIED_SECONDS, _VARIED_SECONDS)
                result = _written(function(*ast.literal_eval(arguments)), exact=False)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        results.append(result if len(result) <= _LONGEST_VARIED else "")
    return results


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Prints an uncaught exception's traceback without this file's frames."""
    report = TracebackException(kind, error, trace)
    report.stack[:] = [frame for frame in report.stack[1:] if frame.filename != __file__]
    report.print()


def main() -> None:
    sys.excepthook = _report
    if len(sys.argv) == 1:
        seeded = os.environ | {"PYTHONHASHSEED": os.read(0, 1).decode()}
        # `sys.orig_argv` would not do, since in a warm Python it is the command that started the server.
        os.execve(sys.executable, [sys.executable, "-s", "-B", *sys.argv, "seeded"], seeded)
    task = json.load(sys.stdin)
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        seen = {"results": _try_each(task)} if "varied" in task else _observe(task)
    print(f"\n{json.dumps(seen)}", flush=True)
    os._exit(0)
