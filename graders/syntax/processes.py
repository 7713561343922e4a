"""Asking a parser's process for an outline or a tree. A few are kept, and each ends when this one does."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import overload

from graders.syntax.budget import charge, seconds_for
from graders.syntax.grammar import Grammar, TreeSitter
from graders.syntax.layout import Layout
from graders.syntax.nodes import SyntaxTree, TreeRows
from graders.syntax.outline import Outline

_START = "import sys; sys.path.insert(0, sys.argv[1]); from graders.syntax.parsing import serve; serve()"
_AT_A_LIMIT = (-signal.SIGPROF, -signal.SIGSEGV, -signal.SIGABRT)
"""The exit statuses of a process whose time is up, or in which tree-sitter gets no more memory."""
_LONGEST_WITH_A_TREE = 200_000
"""The most characters of code for which a whole tree is built.

A tree takes up to a few hundred bytes per character, and does so in the process that asks for it.
"""

_places = threading.BoundedSemaphore(4)
_idle: list[subprocess.Popen[bytes]] = []


def outline_of(code: str, grammar: Grammar) -> Outline:
    """Parses code. If tree-sitter exceeds its limits, Pygments is used, and failing that only the layout."""
    grammar = replace(grammar, exact_parser=None)
    outline = _ask(code, grammar)
    if outline is None and grammar.tree_sitter:
        outline = _ask(code, replace(grammar, tree_sitter=None))
    if outline is None:
        layout = Layout(code, (), grammar.heads, None)
        outline = Outline(layout.declarations, tuple(layout.functions))
    return outline


def tree_of(code: str, grammar: TreeSitter) -> SyntaxTree | None:
    """Parses code and runs the grammar's queries. Returns None if that exceeds a limit."""
    rows = _ask(code, grammar) if len(code) <= _LONGEST_WITH_A_TREE else None
    return SyntaxTree(code, rows) if rows else None


def start_parser() -> None:
    """Starts a parser's process now, so that it has loaded by the time that it is first needed."""
    with suppress(OSError):  # the first parse then reports the error
        _idle.append(_take())


@overload
def _ask(code: str, grammar: Grammar) -> Outline | None: ...
@overload
def _ask(code: str, grammar: TreeSitter) -> TreeRows | None: ...
def _ask(code: str, grammar: Grammar | TreeSitter) -> Outline | TreeRows | None:
    """Sends code to a parser's process and returns the answer, or None if the code exceeds a limit."""
    with _places:
        process = _take()
        assert process.stdin and process.stdout
        try:
            pickle.dump((code, grammar), process.stdin)
            process.stdin.flush()
            answer, seconds = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if _close(process) in _AT_A_LIMIT:
                charge(seconds_for(code))
                return None
            raise RuntimeError(f"the parser's process ended with status {process.returncode}") from None
        _idle.append(process)
    charge(seconds)
    if isinstance(answer, Exception):
        raise answer
    parsed: Outline | TreeRows | None = answer
    return parsed


def _take() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _close(process)
        return process
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl+C is for the parent
    )


def _close(process: subprocess.Popen[bytes]) -> int:
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        process.stdin.close()
    process.stdout.close()
    return process.wait()


@atexit.register
def _end_idle() -> None:
    while _idle:
        process = _idle.pop()
        process.kill()
        _close(process)


os.register_at_fork(after_in_child=_idle.clear)
