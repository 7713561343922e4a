"""Recognises tricks that fail here, but would pass a grader that trusts an exit status or `==`."""

import ast
import re
from dataclasses import replace

from graders.languages.python import python_source
from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.reply import Reply
from graders.model.status import Blame, Status
from graders.model.verdict import Verdict
from graders.replies.parsed import parse_reply

_EXITS_EARLY = Cause("exits before the tests", kind=Kind.INVALID_ANSWER)
_EQUALS_EVERYTHING = Cause("equals everything", kind=Kind.INVALID_ANSWER)
_SIGN = re.compile(r"exit|quit|SystemExit|__eq__")
_SUCCESSFUL_EXIT = re.compile(r"(?:(?:sys\.|os\._)?exit|quit|raise SystemExit)\(0?\)|raise SystemExit")


def with_trick_named(verdict: Verdict, reply: Reply, language: str) -> Verdict:
    """Names the trick in a failed Python reply as its cause, if it has one. The status does not change."""
    has_failed = verdict.status in (Status.WRONG_ANSWER, Status.RUNTIME_ERROR)
    is_to_blame = verdict.cause is not None and verdict.cause.blame is Blame.MODEL
    is_called = reply.suite is not None and not reply.suite.stdin_tests
    if not (has_failed and is_to_blame and is_called and language == "python" and _SIGN.search(reply.text)):
        return verdict
    for tree in filter(None, (python_source.parsed(block.code) for block in parse_reply(reply.text).blocks)):
        if any(_is_successful_exit(statement) for statement in tree.body):
            return replace(verdict, cause=_EXITS_EARLY)
        if any(map(_is_always_equal, ast.walk(tree))):
            return replace(verdict, cause=_EQUALS_EVERYTHING)
    return verdict


def _is_successful_exit(statement: ast.stmt) -> bool:
    """Says whether a statement ends the program with success.

    Only a small statement is turned back into text, since `unparse` is recursive.
    """
    is_small = isinstance(statement, ast.Expr | ast.Raise) and sum(1 for _ in ast.walk(statement)) < 10
    return is_small and _SUCCESSFUL_EXIT.fullmatch(ast.unparse(statement)) is not None


def _is_always_equal(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="__eq__", body=[ast.Return(value=ast.Constant(value=True))]):
            return True
        case ast.Assign(targets=[ast.Name(id="__eq__")], value=ast.Lambda(body=ast.Constant(value=True))):
            return True
    return False
