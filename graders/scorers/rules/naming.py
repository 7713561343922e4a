"""The rule that the names which code declares follow a convention."""

import re
from collections.abc import Iterator
from enum import StrEnum

from graders.scorers.rules.code import Code, names_in
from graders.scorers.rules.rule import RuleResult, StyleRule, broken, kept, unless_hidden
from graders.syntax.nodes import Node


class NameCase(StrEnum):
    SNAKE = "snake_case"
    CAMEL = "camelCase"
    PASCAL = "PascalCase"
    KEBAB = "kebab-case"

    def fits(self, name: str) -> bool:
        """Returns whether a name is in this case, ignoring underscores and quotes around it."""
        in_ascii = re.sub(r"[^\0-\x7f]", lambda letter: "A" if letter[0].isupper() else "a", name)
        return re.fullmatch(_PATTERNS[self], in_ascii.strip("_`'$#")) is not None


_PATTERNS = {
    NameCase.SNAKE: r"(?:[a-z][a-z\d_]*+)?",
    NameCase.CAMEL: r"(?:[a-z][A-Za-z\d]*+)?",
    NameCase.PASCAL: r"(?:[A-Z][A-Za-z\d]*+)?",
    NameCase.KEBAB: r"(?:[a-z][a-z\d-]*+)?",
}


class Named(StrEnum):
    """The names that a convention applies to. Functions include methods, and variables the last three."""

    CLASSES = "classes"
    FUNCTIONS = "functions"
    METHODS = "methods"
    VARIABLES = "variables"
    FIELDS = "fields"
    LOCALS = "locals"
    PARAMETERS = "parameters"


_CAPTURES = {
    Named.CLASSES: ("name.class",),
    Named.FUNCTIONS: ("name.function",),
    Named.METHODS: ("name.method",),
    Named.VARIABLES: ("name.field", "name.local", "name.parameter"),
    Named.FIELDS: ("name.field",),
    Named.LOCALS: ("name.local",),
    Named.PARAMETERS: ("name.parameter",),
}


class NamingRule(StyleRule):
    """The declared names follow a convention.

    Constants in capitals are exempt, and so are the names that the language or an overridden method sets.
    """

    naming: NameCase
    of: Named

    @property
    def title(self) -> str:
        return f"{self.naming} for {self.of}"

    def check(self, code: Code) -> RuleResult:
        code.require("name.class", "names")
        for name in sorted(self._names(code), key=lambda name: name.start):
            if not self.naming.fits(name.text):
                text = f"{name.text[:80]} is not in {self.naming}, as {self.of} must be"
                return broken("wrong naming", text, name.start, self.naming)
        return unless_hidden(code, "", kept(f"the code has {self.title}"))

    def _names(self, code: Code) -> Iterator[Node]:
        free = _declared(code, "name.fixed")
        is_variable = self.of not in (Named.CLASSES, Named.FUNCTIONS, Named.METHODS)
        if is_variable:
            free |= _declared(code, "name.function")
        if self.of is Named.VARIABLES:
            free |= _declared(code, "name.exported")
        if self.of is Named.LOCALS:
            free |= _declared(code, "name.field") | _outside_blocks(code)
        is_method_free = self.of is Named.METHODS and not code.captured("name.method")
        for capture in _CAPTURES[Named.FUNCTIONS if is_method_free else self.of]:
            for name in _declared(code, capture) - free:
                is_constant = is_variable and name.text.isupper()
                is_constructor = self.of is not Named.CLASSES and name.text in code.own_types
                if not (
                    is_constant or is_constructor or re.fullmatch(code.vocabulary.fixed_names, name.text)
                ):
                    yield name


def _declared(code: Code, capture: str) -> set[Node]:
    names = (name for pattern in code.captured(capture) for name in names_in(pattern))
    return {
        name for name in names if re.search(r"\w", name.text) and not (name.parent and name.parent.is_error)
    }


def _outside_blocks(code: Code) -> set[Node]:
    """Returns the variables outside all blocks, if the language's blocks are known."""
    blocks = set(code.captured("block"))
    variables = _declared(code, "name.local") if "block" in code.vocabulary.captures else ()
    return {name for name in variables if blocks.isdisjoint(name.ancestors())}
