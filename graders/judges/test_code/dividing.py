"""Dividing test code into tests that are counted, and writing it again with only some of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from graders.model.text import one_line
from graders.replies.joining import ENTRY_POINTS
from graders.syntax.outline import Declaration, Role, Span
from graders.syntax.source import Edit, Source

_COMMON_CHECK = (
    r"\bassert|\braises?\b|\.fail\("
    r"|(?m:^[ \t]*+\[\[? )"  # a shell's condition
    r"|\A[\w.]++\([^\n]*\) ?== "  # a list of tests may leave the word `assert` out
)
_NO_CHECK = re.compile(r"(?i)assert[ (]++true[\s,;)\"]*+\Z|return\b|[\w.:]*?\bexit\b")
_CONTROL = r"(?:if|unless|for|foreach|while|until|do|try|with|switch|match)\b"
_ASSIGNMENT = re.compile(
    rf"(?!{_CONTROL}|assert [^:=])(?:[\w<>,.:\[\]*&]++ ){{0,6}}?[*&$@]?(?P<name>\w++)"
    r"(?:: [^=\n]{1,80}+| )?(?::=|<-|=(?!=))"
)
_OPENING = re.compile(r"[\w.:@]*?assert\w*+!?[ (]++(?:not |!)?")
_CALL = re.compile(r"\$?\w(?:[\w.:]|->)*+\(")
_OPERAND = re.compile(r"(?<![\w.])\w++(?!\()")
_TEST_HEAD = re.compile(r"(?i)test|check|verify|\bmain\b")
_SKIPPED_HEAD = re.compile(r"[@\[.](?:skip|ignore)\b")
_CLOSING_LINE = re.compile(r"\n[ \t]*+(?:end|[)}; ]++)\Z")
_SEPARATOR = re.compile(r"[ \t]*+;?[ \t]*+")
_WORD = re.compile(r"\w+")
_DEEPEST = 4


class CountedTest(NamedTuple):
    """One test that is counted for partial credit: a statement, or a function."""

    name: str
    span: Span
    """The statement, or the function's body."""
    is_function: bool = False
    is_skipped: bool = False


class DividedTests:
    """Test code, divided into its tests.

    The tests are the test functions, and the top-level statements that check something. If there is only one,
    such as `check(candidate)` or `main`, the tests are the statements inside it. A loop is one test.
    """

    def __init__(self, tests: Source, check: str) -> None:
        """`check` is a pattern for this language's checks, in addition to those that most languages share."""
        self._tests = tests
        self._pattern = re.compile("|".join(filter(None, (check, _COMMON_CHECK))))
        self._blocks: list[Sequence[Declaration]] = []
        self._functions = list(_functions_in(tests.declarations))
        self._test_functions = self._find_test_functions()
        self.checks = self._within(tests.declarations, 0)

    def keeping(self, kept: Set[CountedTest], wrong: Set[CountedTest], solution: str) -> str:
        """Returns the test code with only the `kept` tests, and with the set-up that they need.

        `wrong` holds the tests that have given a wrong value. The call in one of those stays if it may change
        a variable.
        """
        emptied = (check.span for check in self.checks if check.is_function and check not in kept)
        edits = [Edit(*body, self._empty_body(body)) for body in emptied]
        for block in self._blocks:
            edits += self._cuts(block, kept, wrong)
        return self._without_unused_imports(edits, solution)

    def _find_test_functions(self) -> list[Declaration]:
        """Returns the test functions.

        Any other function that checks something is a helper, and from now on a call of it counts as a check.
        """
        mentions = Counter(_WORD.findall(self._tests.masked))
        mentions.subtract(function.name for function in self._functions)
        top_level = {declaration.start for declaration in self._tests.exposed}
        tests: list[Declaration] = []
        for _ in range(_DEEPEST):  # a helper may check by way of another
            tests, helpers = [], list[Declaration]()
            for function in self._functions:
                if function.body and self._pattern.search(self._tests.masked_text(function.body)):
                    calls = mentions[function.name]
                    is_test = calls <= 1 and _TEST_HEAD.search(self._head(function))
                    is_waiting = not calls and function.start in top_level
                    (tests if is_test or is_waiting else helpers).append(function)
            calls_of = {rf"|\b{re.escape(helper.name)}\b" for helper in helpers if helper.name}
            if not (new := sorted(call for call in calls_of if call not in self._pattern.pattern)):
                break
            self._pattern = re.compile(self._pattern.pattern + "".join(new))
        return tests

    def _within(self, block: Sequence[Declaration], depth: int) -> list[CountedTest]:
        self._blocks.append(block)
        functions = self._test_functions if depth == 0 else []
        statements = [statement for statement in block if self._is_check(statement)]
        is_single = len(functions) + len(statements) == 1 and depth < _DEEPEST
        checks: list[CountedTest] = []
        for function in functions:
            assert function.body
            is_skipped = _SKIPPED_HEAD.search(self._head(function)) is not None
            whole = CountedTest(function.name, function.body, is_function=True, is_skipped=is_skipped)
            # `main` may call the other tests, so it is never emptied.
            is_entry = function.name in ENTRY_POINTS
            parts = self._inside(function.body, depth) if is_single or is_entry else []
            checks += parts if len(parts) > 1 or is_entry else [whole]
        for statement in statements:
            body = self._body_of(statement) if is_single else None
            parts = self._inside(body, depth) if body else []
            whole = CountedTest(
                one_line(self._tests.text(statement), 200), Span(statement.start, statement.end)
            )
            checks += parts if len(parts) > 1 else [whole]
        return sorted(checks, key=lambda check: check.span)

    def _inside(self, body: Span, depth: int) -> list[CountedTest]:
        """Returns the tests in a body.

        The body is parsed like a file, since a parse keeps only top-level statements.
        """
        margin = self._tests.code[self._tests.code.rfind("\n", 0, body.start) + 1 : body.start]
        start = body.start - len(margin) if margin.isspace() else body.start
        inner = self._tests.with_code(self._tests.code[start : body.end])
        moved = [
            replace(statement, start=statement.start + start, end=statement.end + start)
            for statement in inner.declarations
        ]
        return self._within(moved, depth + 1)

    def _body_of(self, statement: Declaration) -> Span | None:
        """Returns the inner lines of a statement that only groups others, such as `describe(…)`."""
        text = self._tests.masked_text(statement)
        first_line, _, rest = text.partition("\n")
        if not rest or (re.match(_CONTROL, first_line) and "__name__" not in first_line):
            return None
        closing = _CLOSING_LINE.search(text)
        return Span(
            statement.start + len(first_line), statement.start + (closing.start() if closing else len(text))
        )

    def _is_check(self, statement: Declaration) -> bool:
        text = self._tests.masked_text(statement)
        if not statement.is_loose or _ASSIGNMENT.match(text) or _NO_CHECK.match(text):
            return False
        return self._pattern.search(text) is not None

    def _head(self, function: Declaration) -> str:
        return self._tests.masked[function.start : function.body.start if function.body else function.end]

    def _empty_body(self, body: Span) -> str:
        before = self._tests.masked[max(0, body.start - 2000) : body.start]
        return "pass" if before.rstrip().endswith(":") else ""

    def _cuts(
        self, block: Sequence[Declaration], kept: Set[CountedTest], wrong: Set[CountedTest]
    ) -> Iterator[Edit]:
        """Yields edits that remove the checks which are not kept, and the set-up that only those need."""
        tests, checks = self._tests, {check.span: check for check in self.checks}
        later = _LaterCode(tests, block)
        is_for_kept, precedes_kept = True, False
        for statement in reversed(block):
            remains = ""
            if check := checks.get(Span(statement.start, statement.end)):
                is_needed = is_for_kept = check in kept
                precedes_kept = precedes_kept or is_needed
                if check in wrong and precedes_kept:
                    remains = self._changing_call(statement, later)
            else:
                is_needed = is_for_kept or later.needs(statement, precedes_check=precedes_kept)
            later.add(tests.text(statement) if is_needed else remains)
            if not is_needed:
                separator = None if remains else _SEPARATOR.match(tests.code, statement.end)
                yield Edit(statement.start, separator.end() if separator else statement.end, remains)

    def _changing_call(self, check: Declaration, later: "_LaterCode") -> str:
        """Returns the call in a check that may change a variable which later checks read, or "".

        For `assert len(stack.pop()) == 1`, that is `stack.pop()`.
        """
        tests, changing = self._tests, ""
        opening = _OPENING.match(tests.masked, check.start, check.end)
        match = opening and _CALL.match(tests.masked, opening.end(), check.end)
        for _ in range(_DEEPEST):
            if not match or (call := Span(match.start(), tests.closing(match.end() - 1) + 1)).end > check.end:
                break
            if later.may_be_changed_by(tests.masked_text(call)):
                changing = tests.text(call) + (";" if tests.text(check).endswith(";") else "")
            match = _CALL.match(tests.masked, match.end(), check.end)
        return changing

    def _without_unused_imports(self, edits: Sequence[Edit], solution: str) -> str:
        """Applies the edits, and removes the imports that only the removed code used.

        Some compilers reject an unused import.
        """
        imports = [Edit(statement.start, statement.end) for statement in self._tests.imports]
        before, after = (
            set(_WORD.findall(self._tests.edited([*imports, *cuts]).code)) for cuts in ((), edits)
        )
        unused = before - after - set(_WORD.findall(solution))
        lines = (
            line
            for statement in imports
            for line in re.compile(r".+").finditer(self._tests.code, *statement[:2])
        )
        cuts = [
            Edit(*line.span())
            for line in lines
            if (match := re.fullmatch(r'\s*+(?:import )?"(?:[\w.-]++/)*+(\w++)"', line[0]))
            and match[1] in unused
        ]
        return self._tests.edited([*edits, *cuts]).code


class _LaterCode:
    """Tracks which variables the kept code needs, while a block is read from its end to its start."""

    def __init__(self, tests: Source, block: Sequence[Declaration]) -> None:
        self._tests = tests
        assignments = (_ASSIGNMENT.match(tests.masked_text(statement)) for statement in block)
        self._variables = {match["name"] for match in assignments if match}
        definitions = (tests.text(statement) for statement in block if not statement.is_loose)
        self._in_definitions = {word for text in definitions for word in _WORD.findall(text)}
        self._next_use: dict[str, str] = {}
        """Maps each name to the start of its next assignment, such as `x =`, or to "" if it is read first."""

    def add(self, statement: str) -> None:
        if assignment := _ASSIGNMENT.match(statement):
            self._next_use[assignment["name"]] = assignment[0]
        self._next_use |= dict.fromkeys(_WORD.findall(statement, assignment.end() if assignment else 0), "")

    def needs(self, statement: Declaration, *, precedes_check: bool) -> bool:
        """Returns whether a statement must stay, although the check that it prepares is removed."""
        if not statement.is_loose:
            return True
        text = self._tests.masked_text(statement)
        if assignment := _ASSIGNMENT.match(text):
            name, head = assignment["name"], assignment[0]
            # `int x = 1` is still needed before `x = 2`.
            is_read = name in self._in_definitions or self._next_use.get(name, head) != head
            return is_read or (precedes_check and "(" in text and self.may_be_changed_by(text[len(head) :]))
        names_none = self._variables.isdisjoint(_OPERAND.findall(text))
        return precedes_check and (names_none or self.may_be_changed_by(text))

    def may_be_changed_by(self, code: str) -> bool:
        """Returns whether the code mentions a variable that is read later, other than by calling it."""
        named = self._variables.intersection(_OPERAND.findall(code))
        return any(name in self._in_definitions or self._next_use.get(name) == "" for name in named)


def _functions_in(declarations: Sequence[Declaration]) -> Iterator[Declaration]:
    for declaration in declarations:
        if declaration.role is Role.FUNCTION:
            yield declaration
        yield from _functions_in(declaration.members)
