"""Telling whether a place in test code is surely run. Whatever is not understood counts as a branch."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from graders.judges.cheats.checks import BRANCHES, MOST_CHECKS, Check
from graders.languages.testing import Form
from graders.replies.joining import ENTRY_POINTS
from graders.syntax.expressions import flattened
from graders.syntax.outline import Declaration, Span
from graders.syntax.source import Source

LOOPS = r"\b(?:for|foreach|forEach|each|while|until|loop|repeat)\b"
_OBSTACLE = re.compile(
    rf"{BRANCHES}|{LOOPS}|\b(?:do|function|lambda|with|return|exit|quit|skip|pending|__END__)\b(?!\.)"
)
_BLOCK = re.compile(
    r"(?<![\w.])(?:(?:x?it|x?test|specify|TEST_CASE)[ (]\s*+(?P<text>\"[^\"]*+\")[^{\n]{0,200}?"
    r"|TEST(?:_F)?\(\w++, ?(?P<name>\w++)\))(?:\s*+\{|\bdo\b)"
)
"""Matches the start of a test that is a block, such as `it("adds") {`, rather than a named function."""
_ALWAYS_ENTERED = re.compile(r"\((?:let\*?|begin|module\+ (?:test|main)|test-case)(?=\s)")
_MAY_NOT_FAIL = re.compile(r"(?i)should_panic|xfail|expected|\basync\b")
"""Matches the head of a test that is meant to fail, or that may never be awaited."""
_LEFT_OUT = re.compile(r"(?i)\b(?:ignore|local)\b|\bcfg\((?!test\))")
_CLOSED_BLOCK = re.compile(
    r"\b(?:for|foreach|while|if|else|switch)\b[^\n{]{0,200}+\s*+\{ *+\}(?=\s*+(?:[\w$;]|\Z))"
    r"|[\w.]{1,100}\.forEach\( *+\)"
)
_EXPECTS_EXCEPTION = re.compile(r"(?i)(?:assert_?|\.)(?:raises?|throws?)|expectException")
_LEAVES = re.compile(r"(?i)\b(?:return|exit|goto|skip\w*+|pending)\b")
_CONTINUED = re.compile(r"(?:[^\s;:)}\]\w\"'!?>]|=>|->| \?)\s*+\Z")


@dataclass(frozen=True)
class Scope:
    """The body of a function or a test, or the top level."""

    body: Span
    name: str = ""
    function: Declaration | None = None


class Reachability:
    def __init__(self, tests: Source, checks: Sequence[Check], form: Form | None) -> None:
        """`form` is None if a framework runs the tests. Its report then tells which ones it has started."""
        self._tests, self._checks, self._form = tests, checks, form
        self._top = Scope(Span(0, len(tests.code)))
        heads = islice(re.finditer(form.started, tests.masked), MOST_CHECKS) if form else ()
        self._entries = {Span(head.end(), tests.closing(head.end() - 1)) for head in heads}
        """The bodies that the language's own runner starts."""
        self._scopes = sorted(self._inner_scopes(), key=lambda scope: scope.body.start)
        self._names = Counter(scope.name for scope in self._scopes)
        self._straight: dict[Scope, str] = {}
        self._started: dict[Scope, bool] = {}

    def scope_of(self, place: int) -> Scope:
        around = (scope for scope in reversed(self._scopes) if scope.body.start <= place < scope.body.end)
        return next(around, self._top)

    def is_sure(self, place: int) -> bool:
        """Returns whether the statement that begins here surely runs.

        Under a framework, that means whenever its test runs.
        """
        scope = self.scope_of(place)
        straight, offset = self._straight_part(scope), place - scope.body.start
        if offset >= len(straight) or straight[offset].isspace():
            return False
        before = straight[max(0, offset - 200) : offset]
        begins_statement = not re.split(r"[;\n]", before)[-1].strip("} \t") and not _CONTINUED.search(before)
        return begins_statement and self._is_started(scope)

    def follows_an_exception(self, place: int) -> bool:
        """Returns whether a place may be in a block that is expected to raise before reaching it."""
        start = max(self.scope_of(place).body.start, place - 500)
        return _EXPECTS_EXCEPTION.search(self._tests.masked, start, place) is not None

    def _inner_scopes(self) -> list[Scope]:
        tests = self._tests
        scopes = [
            Scope(function.body, function.name, function)
            for function in tests.functions[: 2 * MOST_CHECKS]
            if function.body
        ]
        if self._form:
            return scopes + list(map(Scope, self._entries - {scope.body for scope in scopes}))
        blocks = list(islice(_BLOCK.finditer(tests.masked), MOST_CHECKS))
        for number, head in enumerate(blocks, 1):
            following = blocks[number].start() if number < len(blocks) else len(tests.code)
            end = tests.closing(head.end() - 1) if head[0].endswith("{") else following
            name = head["name"] or tests.code[head.start("text") + 1 : head.end("text") - 1]
            scopes.append(Scope(Span(head.end(), min(end, following)), name))
        # Duplicates are dropped, since a test macro is also parsed as a function.
        return list({scope.body: scope for scope in scopes}.values())

    def _straight_part(self, scope: Scope) -> str:
        """Returns a scope's own statements, up to the first that may branch.

        Each check and each closed block is replaced by an `x` and spaces, so that offsets stay the same.
        """
        if scope not in self._straight:
            start, end = scope.body
            text = list(self._tests.masked[start:end])

            def hide(first: int, last: int, mark: str = " ") -> None:
                if start <= first < last <= end:
                    text[first - start : last - start] = mark + " " * (last - first - 1)

            for opening in _ALWAYS_ENTERED.finditer(self._tests.masked, start, end):
                hide(*opening.span())
                hide(closing := self._tests.closing(opening.start()), closing + 1)
            for check in self._checks:
                if start <= check.statement.start < end and _is_balanced(check.statement.masked):
                    hide(check.statement.start, check.statement.end, "x")
            outermost = self._tests.declarations if scope is self._top else ()
            for declaration in (*self._tests.functions[: 2 * MOST_CHECKS], *outermost):
                if declaration.is_definition and declaration is not scope.function:
                    hide(declaration.start, declaration.end)
            shown = "".join(text)
            flat = flattened(shown)
            # The code after a closed block runs whether or not the block does. In languages that close blocks
            # with `end`, braces mean something else.
            for block in () if re.search(r"\bend\b", flat) else _CLOSED_BLOCK.finditer(flat):
                if not _LEAVES.search(shown, *block.span()):
                    hide(start + block.start(), start + block.end(), "x")
            flat = flattened("".join(text))
            obstacle = _OBSTACLE.search(flat)
            self._straight[scope] = (
                "" if "rescue" in flat else flat[: obstacle.start() + 1 if obstacle else None]
            )
        return self._straight[scope]

    def _is_started(self, scope: Scope) -> bool:
        if scope not in self._started:
            self._started[scope] = False  # This ends the recursion if the function calls itself.
            self._started[scope] = len(self._started) < MOST_CHECKS and self._has_a_starter(scope)
        return self._started[scope]

    def _has_a_starter(self, scope: Scope) -> bool:
        tests, form, function = self._tests, self._form, scope.function
        if scope.name and self._names[scope.name] > 1:
            return False
        head = self._head(function, scope.body) if function else ""
        if form is None:
            return bool(scope.name) and not _MAY_NOT_FAIL.search(head)
        if function is None or scope.name in ENTRY_POINTS:
            return True
        is_named_test = scope.name.lower().startswith("test")
        if scope.body in self._entries or (is_named_test and tests.has(form.runner)):
            return not (_MAY_NOT_FAIL.search(head) or _LEFT_OUT.search(head))
        uses = [place for place in tests.places(scope.name) if not function.start <= place < function.end]
        if not uses:  # `joining` adds the call, unless the tests have a `main`
            is_called = not tests.parameters(function) or (scope.name == "check" and form.passes_functions)
            has_main = not ENTRY_POINTS.isdisjoint(self._names) or bool(self._entries)
            return is_called and function in tests.exposed and not has_main and "async" not in head
        calls = (place - 1 if tests.masked[place - 1] == "(" else place for place in uses[:5])
        return len(self._started) < 50 and "async" not in head and any(map(self.is_sure, calls))

    def _head(self, function: Declaration, body: Span) -> str:
        """Returns the text before a function's body, with its attributes and without its name."""
        *above, line = self._tests.masked[max(0, function.start - 500) : function.start].split("\n")
        attributes = takewhile(lambda text: text.lstrip().startswith(("#[", "@")), reversed(above))
        head = self._tests.masked[function.start : body.start].replace(function.name, "")
        return " ".join([*attributes, line, head])


def _is_balanced(masked: str) -> bool:
    return sum(map(masked.count, "([{")) == sum(map(masked.count, ")]}"))
