"""The warm Python, which loads modules once. Each of its copies runs a command as a new Python would."""

from __future__ import annotations

import _thread
import atexit
import builtins
import ctypes
import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import NoReturn, Protocol

from . import loading, memo, repeating, reporting
from . import main as run_harness
from .differences import Differences

_LIBC = ctypes.CDLL(None)
_FLUSH_C_STREAMS, _LEAVE_CALL = _LIBC.fflush, ctypes.pythonapi.Py_LeaveRecursiveCall


_CALLS_BELOW_A_SCRIPT = 4 if sys.version_info < (3, 12) else 3  # `exec` used to count as one

Words = tuple[str, ...]


class Serve(Protocol):
    def __call__(self, before_fork: Callable[[], None]) -> tuple[tuple[Words, Words, bool], int | None]:
        """Returns in each copy, with the run's command, its arguments to Python, and whether to repeat it.

        It also returns a descriptor: that of the memo or, for repeats, of the socket on which their streams
        come.
        """


def main(serve: Serve) -> NoReturn:
    """Loads the modules, serves, and runs one command in each copy.

    The arguments are the folders that were added to the path, a prelude, our modules and the libraries.
    """
    prelude, modules, libraries = sys.argv[4:]
    environment = dict(os.environb)
    with reporting.secret_hidden():
        is_sound = _load(modules.split())
        del sys.path[-3:]
        is_sound = _load(libraries.split()) and is_sound
        loading.run_ahead(prelude)
    compile("def f(): pass", "", "exec")  # the compiler sets itself up at its first use
    _hide_the_server()
    differences = Differences(libraries.split())
    gc.collect()
    getattr(_LIBC, "malloc_trim", int)(0)  # each page makes a fork dearer, even a free one
    gc.freeze()  # or each copy's collections would write to, and so copy, all of its memory
    _has_finalizers()  # once here, so that its look-ups are cached
    (command, arguments, repeats), descriptor = serve(_reseed)
    needs_new_python = not is_sound or differences.may_show(_sources(arguments))
    if repeats and descriptor is not None:
        try:
            if not needs_new_python:
                _repeat(arguments, descriptor)
        finally:
            os._exit(0)
    memo.descriptor = descriptor
    if needs_new_python:
        memo.close()
        os.execvpe(command[0], command, environment)
    status = _run(arguments)
    _end_at_once(status)
    gc.unfreeze()
    raise SystemExit(status)


def _load(names: list[str]) -> bool:
    """Imports modules, and returns whether it is safe to fork: none is half loaded, and no thread runs."""
    for name in names:
        try:
            import_module(name, __package__)
            if name == "pytest" and (runners := sys.modules.get(f"{__package__}.runners")):
                runners.configure_pytest_ahead()
        except ModuleNotFoundError:  # the program then meets the same error
            continue
        except Exception:
            return False
    for thread in sys.modules["threading"].enumerate()[1:] if _thread._count() else ():
        thread.join(1)  # such as Matplotlib's timer, which it has just cancelled
    return not _thread._count()


def _hide_the_server() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == "inside"]:
        del sys.modules[name]
    for folder in ("", os.getcwd()):  # What is cached about this folder is not true of a job's.
        sys.path_importer_cache.pop(folder, None)


def _reseed() -> None:
    for name in ("random", "numpy.random", "sympy.core.random"):
        if name in sys.modules:
            sys.modules[name].seed()


def _sources(arguments: Words) -> Words:
    """Returns the job's source files: a harness's program, a runner's files, or a script with its modules."""
    if arguments[0] == "-c":
        return arguments[4:5]
    if os.path.isabs(arguments[0]):
        return tuple(name for name in arguments[1:] if name.endswith(".py"))
    return (arguments[0], *(name for name in os.listdir() if name.endswith(".py") and name != arguments[0]))


def _run(arguments: tuple[str, ...]) -> int | str | None:
    """Runs a command's arguments as Python would, and returns what the program gives to `sys.exit`."""
    try:
        if arguments[0] == "-c":
            sys.argv[:] = ["-c", *arguments[3:]]
            _allow_further_calls(2)
            run_harness()
        else:
            sys.argv[:] = arguments
            _allow_further_calls(_CALLS_BELOW_A_SCRIPT)
            path = os.path.join(os.getcwd(), arguments[0])
            exec(loading.script(path), _script_namespace(path))
    except SystemExit as ending:
        return ending.code
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        return 1
    return None


def _repeat(arguments: Words, channel: int) -> None:
    """Runs a stateless program again and again. It returns or raises at the first run that is in doubt."""
    if len(arguments) == 1:
        _allow_further_calls(_CALLS_BELOW_A_SCRIPT)
        file, prelude = os.path.join(os.getcwd(), arguments[0]), {}
    elif arguments[3:-1] == ("program",) and loading.ahead:  # which the harness runs from this very depth
        file, prelude = arguments[-1], vars(loading.ahead)
    else:
        return
    for code, namespace in repeating.runs(file, prelude, channel):
        try:
            exec(code, namespace)
        except SystemExit as ending:
            if ending.code is not None and not (type(ending.code) is int and ending.code == 0):
                return


def _allow_further_calls(count: int) -> None:
    """Keeps the server's own frames, which lie below the program's, from counting against its recursion."""
    if sys.version_info < (3, 12):
        for _ in range(count):
            _LEAVE_CALL()
        return
    # From 3.12 on, that function counts only calls in C. A higher limit holds for other threads too.
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + count)

    def shown() -> int:
        return get_limit() - count

    def raised(limit: int) -> None:
        set_limit(limit + count if isinstance(limit, int) and 0 < limit < 1 << 30 else limit)

    vars(sys).update(getrecursionlimit=shown, setrecursionlimit=raised)


def _script_namespace(path: str) -> dict[str, object]:
    """Sets up `__main__` and the search path as Python does for a script."""
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(path)
    namespace = vars(module := ModuleType("__main__"))
    sys.modules["__main__"] = module
    namespace["__loader__"] = SourceFileLoader("__main__", path)
    if sys.version_info < (3, 14):
        namespace["__annotations__"] = {}
    if sys.version_info < (3, 15):
        namespace["__cached__"] = None
    namespace.update(__builtins__=builtins, __file__=path)
    return namespace


def _has_finalizers() -> bool:
    """Returns whether the program has left an object that acts at exit, such as an unflushed file."""
    return any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))


def _end_at_once(status: object) -> None:
    """Exits without Python's clean-up of modules, which costs more than most runs.

    Returns if that is unsafe.
    """
    if _thread._count() or (status is not None and not (isinstance(status, int) and 0 <= status < 256)):
        return
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    if _thread._count() or _has_finalizers():
        return
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            stream.flush()  # type: ignore[union-attr]
    except Exception:
        return
    _FLUSH_C_STREAMS(None)
    os._exit(status or 0)
