"""Inspects Python's virtual environments.

Their interpreter finds its packages by the path that it is called by.
"""

import os
from pathlib import Path

_SETTINGS = "pyvenv.cfg"
_NEEDED = (_SETTINGS, "bin", "lib", "lib64")
_USUAL = {*_NEEDED, "include", "share", "etc", "man", ".gitignore", ".lock", "CACHEDIR.TAG"}


def is_interpreter(program: Path) -> bool:
    return program.name.startswith(("python", "pypy")) and (program.parent.parent / _SETTINGS).is_file()


def contents(interpreter: Path) -> list[Path]:
    """Returns the environment's folder, or only its needed parts if it also holds the user's own files."""
    folder = interpreter.parent.parent
    if {child.name for child in folder.iterdir()} <= _USUAL:
        return [folder]
    return [folder / name for name in _NEEDED if (folder / name).exists()]


def base(interpreter: Path) -> Path:
    """Returns the interpreter that the environment was made from, which has the standard library."""
    folder = interpreter.parent.parent
    if not interpreter.resolve().is_relative_to(folder):
        return interpreter
    lines = (folder / _SETTINGS).read_text(errors="replace").splitlines()
    settings = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
    copied_from = Path(settings.get("home", "/usr/bin")).glob("python3*")
    return min(copied_from, default=Path("/usr/bin/python3"))


def interpreter_in(folder: Path) -> Path:
    return folder / "bin" / "python3"


def defect(folder: Path) -> str:
    """Says why a folder cannot serve as a project's environment, or returns "" if it can.

    Its owner matters, since its Python is asked for its version outside the sandbox, and a merged database
    may name any folder.
    """
    if not (is_interpreter(interpreter_in(folder)) and interpreter_in(folder).exists()):
        return f"{folder} is no virtual environment with a working Python."
    if folder.stat().st_uid not in (0, os.getuid()):
        return f"The virtual environment {folder} belongs to another user."
    return ""
