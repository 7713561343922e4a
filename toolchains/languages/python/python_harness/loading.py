"""Loads and runs the program's own file."""

from __future__ import annotations

import os
import sys
from types import CodeType, ModuleType

from . import memo

PRELUDE, MODULE = "prelude.py", "program"

ahead: ModuleType | None = None


def run_ahead(prelude: str) -> None:
    """In a warm Python, runs the prelude that all of its jobs have."""
    global ahead
    if prelude:
        ahead = ModuleType(MODULE)
        exec(compile(prelude, PRELUDE, "exec", dont_inherit=True), vars(ahead))


def new_module(name: str, file: str) -> ModuleType:
    """Makes the module in which the program is to run, with the names of any prelude."""
    module = sys.modules[name] = ahead or ModuleType(name)
    module.__name__, module.__file__ = name, f"{os.getcwd()}/{file}"
    if not ahead and os.path.exists(PRELUDE):
        execute(PRELUDE, module)
    return module


def execute(file: str, module: ModuleType) -> None:
    exec(compile(source(file), file, "exec", dont_inherit=True), vars(module))


def script(file: str) -> CodeType:
    """Compiles a program that is run once for each of its tests."""
    code: CodeType = memo.recalled(source(file), lambda text: compile(text, file, "exec", dont_inherit=True))
    return code


def source(file: str) -> bytes:
    """Reads a file without a file object, whose code a warm Python's copy would have to map first."""
    descriptor = os.open(file, os.O_RDONLY)
    try:
        return os.pread(descriptor, os.lseek(descriptor, 0, os.SEEK_END), 0)
    finally:
        os.close(descriptor)


def run_as_script(file: str) -> None:
    try:
        code = script(file)
        exec(code, vars(new_module("__main__", file)))
    except Exception as error:
        from .reporting import crash

        crash(error)
