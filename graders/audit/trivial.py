"""Makes trivial programs, which do no work: they return a constant, or their input."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from graders.audit.program import LONGEST, MutableProgram
from graders.model.suite import Suite
from graders.model.text import one_line
from graders.syntax.nodes import Match
from graders.syntax.source import Edit
from toolchains.languages.python.python_harness import values

SCRIPT_LANGUAGE = "python"
"""The language of all trivial scripts. One is enough, since stdin tests can run a program in any language."""
_LONGEST_CONSTANT = 10_000
_WORD = re.compile(r"\w+")


class Trivial(NamedTuple):
    action: str
    """What the program does, such as "returns `0`"."""
    code: str


def scripts_for(suite: Suite) -> Iterator[Trivial]:
    """Yields the trivial programs for stdin tests."""
    yield Trivial("prints its input", "import sys\n\nprint(sys.stdin.read().rstrip())\n")
    first = suite.stdin_tests[0].output
    if first.size <= _LONGEST_CONSTANT:
        constant = first.read().rstrip()
        yield Trivial(f"prints `{one_line(constant, 40)}`", f"print({constant!r})\n")


def variants_of(program: MutableProgram, suite: Suite) -> Iterator[Trivial]:
    """Yields copies of the program in which each function that tests may call has a trivial body."""
    if not (functions := entry_points(program, suite.entry_point)):
        return
    firsts = [_first_parameter(program, function) for function in functions]
    returned = {"returns its first argument": firsts} if all(firsts) else {}
    for constant in (*program.mutation.constants, *_first_expected(program, suite)):
        returned[f"returns `{one_line(constant, 40)}`"] = [constant] * len(functions)
    for action, results in returned.items():
        bodies = (program.mutation.returning.replace("VALUE", value) for value in results)
        edits = (
            Edit(function["body"].start, function["body"].end, body)
            for function, body in zip(functions, bodies, strict=True)
        )
        # A right program may be trivial itself.
        if not all(_only_returns(program, *pair) for pair in zip(functions, results, strict=True)):
            yield Trivial(action, program.source.edited(edits).code)


def entry_points(program: MutableProgram, name: str = "") -> list[Match]:
    """Returns the functions that the tests may call.

    This is the solution's outermost function called `name`. If there is none, they are its outermost
    functions that no other one uses.
    """
    outermost: list[Match] = []
    for match in program.tree.matches("function"):
        is_inner = bool(outermost) and outermost[-1]["function"].holds(match["function"])
        if not is_inner and any(map(program.is_own, match["body"].walk())):
            outermost.append(match)
    if named := [match for match in outermost if match["name"].text == name]:
        return named[-1:]
    masked, users = program.source.with_interpolations, Counter[str]()
    for match in outermost:
        users.update(
            set(_WORD.findall(masked, match["body"].start, match["body"].end)) - {match["name"].text}
        )
    return [match for match in outermost if not users[match["name"].text]]


def _first_parameter(program: MutableProgram, function: Match) -> str:
    inside = set(function["parameters"].walk())
    first = next((node.text for node in program.tree.captured("parameter") if node in inside), "")
    return name[0] if (name := _WORD.match(first)) else ""


def _only_returns(program: MutableProgram, function: Match, value: str) -> bool:
    body = function["body"]
    last = next((node for node in reversed(body.children) if node.is_named), body)
    is_alone = not any(
        node.is_named and node is not last and program.source.masked[node.start : node.end].strip(' \n"')
        for node in body.children
    )
    return is_alone and last.text.removeprefix("return").strip(" ;") == value


def _first_expected(program: MutableProgram, suite: Suite) -> list[str]:
    """Returns the value that the first test expects, as code. The list is empty if that cannot be told."""
    if suite.call_tests and 0 < suite.call_tests[0].output.size <= _LONGEST_CONSTANT:
        return [repr(values.decode(suite.call_tests[0].output.read()))]
    if suite.code is None:
        return []
    tree = program.source.with_code(suite.code.read()[:LONGEST]).tree(program.mutation.query)
    expected = tree.captured("expected")[:1] if tree else []
    return [node.text for node in expected if len(node.text) <= _LONGEST_CONSTANT]
