"""Rules on what code calls, defines, imports and uses of its language."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from graders.languages.vocabulary import last_part, plain
from graders.scorers.rules.code import Call, Code, names_in
from graders.scorers.rules.rule import Name, ReadingRule, RuleResult, broken, kept, undecided, unless_hidden
from graders.syntax.nodes import Node

_SEPARATOR = re.compile(r"[/.:]+")


class Calls(ReadingRule):
    """The code calls a function or a method. One that it defines itself under that name does not count."""

    calls: Name

    @property
    def title(self) -> str:
        return f"calls {self.calls}"

    def check(self, code: Code) -> RuleResult:
        *owners, name = _SEPARATOR.split(self.calls)
        namespace = owners[-1] if owners and re.fullmatch(code.vocabulary.namespaces, owners[-1]) else ""
        for call in code.calls:
            if _reaches(code, call, name, namespace):
                return kept(f"the code calls {self.calls}", call.name.start)
        for reference in code.references:
            if _reaches(code, reference, name, namespace):
                text = f"the code takes {self.calls} as a value, and may call it through that"
                return undecided(text, reference.name.start)
        missing = broken("function not called", f"the code does not call {self.calls}", name=self.calls)
        return unless_hidden(code, name, missing)


def _reaches(code: Code, call: Call, name: str, namespace: str) -> bool:
    if last_part(code.aliases.get(call.name.text, call.name.text)) != name:
        return False
    if call.owner is None:
        is_own = call.name.text in code.own_bare_functions or code.is_variable(call.name)
        return not is_own and not (namespace and _is_from_elsewhere(code, name, namespace))
    if call.owner in ("self", "this"):
        return call.name.text not in code.own_functions
    return not namespace or _SEPARATOR.split(code.aliases.get(call.owner, call.owner))[-1] == namespace


def _is_from_elsewhere(code: Code, name: str, namespace: str) -> bool:
    """Returns whether the code imports a name, but never from this namespace."""
    sources = code.import_sources.get(name)
    return sources is not None and namespace not in sources


class Defines(ReadingRule):
    """The code defines a function or a type of this name."""

    defines: Name

    @property
    def title(self) -> str:
        return f"defines {self.defines}"

    def check(self, code: Code) -> RuleResult:
        for name in (*code.captured("name.function"), *code.captured("name.class")):
            if name.text == self.defines:
                return kept(f"the code defines {self.defines}", name.start)
        missing = broken(
            "function not defined", f"the code does not define {self.defines}", name=self.defines
        )
        return unless_hidden(code, self.defines, missing)


class Imports(ReadingRule):
    """The code imports a library or a part of it, or uses it by its name as if it had.

    Case and punctuation inside a name do not count.
    """

    imports: Name
    used: bool = False
    """Whether an import counts only if the code goes on to use a name that it gives."""

    @property
    def title(self) -> str:
        return f"imports {self.imports}"

    def check(self, code: Code) -> RuleResult:
        wanted, unused = _segments(self.imports), _unused_imports(code) if self.used else set()
        idle: Node | None = None
        for path, node in _imported(code):
            segments = _segments(path)
            has_host = "." in path.partition("/")[0] and "/" in path
            starts = range(len(segments)) if has_host else (0,)
            if any(segments[start : start + len(wanted)] == wanted for start in starts):
                if node not in unused:
                    return kept(f"the code imports {self.imports}", node.start)
                idle = idle or node
        if idle:
            text = f"the code imports {self.imports}, and never uses it"
            return unless_hidden(code, "", broken("library not used", text, idle.start, self.imports))
        missing = broken(
            "library not imported", f"the code does not import {self.imports}", name=self.imports
        )
        if re.search(rf"(?i)\b{re.escape(last_part(self.imports))}\b", code.text):
            return unless_hidden(code, "", missing)
        return missing


def _imported(code: Code) -> Iterator[tuple[str, Node]]:
    for node in code.captured("import"):
        path = node.text.strip("\"'`<>").removeprefix("node:")
        if not path.startswith("."):
            yield path, node
    declared = {name for binding in code.bindings for name in binding.names} | code.own_functions
    for capture in ("name.local", "name.parameter", "name.class", "import.member", "alias"):
        declared |= {name.text for node in code.captured(capture) for name in names_in(node)}
    yield from ((node.text, node) for node in code.captured("import.global") if node.text not in declared)
    for match in code.matches("import.member"):
        if not match["import.from"].text.startswith("."):
            yield f"{match['import.from'].text}.{match['import.member'].text}", match["import.member"]


def _unused_imports(code: Code) -> set[Node]:
    """Returns the imports none of whose names is used anywhere else in the code."""
    counts = Counter(re.findall(r"\w++", code.source.with_interpolations))
    every, used = set[Node](), set[Node]()
    for match in code.matches("given"):
        sources = {match[capture] for capture in ("given.by", "given.as") if capture in match}
        every |= sources
        if counts[match["given"].text] > 1:
            used |= sources
    return every - used


def _segments(path: str) -> list[str]:
    return [plain(segment) for segment in _SEPARATOR.split(path) if segment]


class LanguageFeature(StrEnum):
    """A feature of a language. Queries capture it as `@feature.` and its name in small letters."""

    ASYNC = "async"
    AWAIT = "await"
    CHANNEL = "channel"
    CLASS = "class"
    COMPREHENSION = "comprehension"
    DECORATOR = "decorator"
    DEFER = "defer"
    DICTIONARY_COMPREHENSION = "dictionary comprehension"
    GENERATOR = "generator"
    GOROUTINE = "goroutine"
    GOTO = "goto"
    IF_LET = "if let"
    LAMBDA = "lambda"
    LIST_COMPREHENSION = "list comprehension"
    LOOP = "loop"
    MATCH = "match"
    RECORD = "record"
    SELECT = "select"
    SET_COMPREHENSION = "set comprehension"
    SPREAD = "spread"
    SWITCH = "switch"
    TEMPLATE = "template"
    TRY = "try"
    UNSAFE = "unsafe"
    WITH = "with"


class Uses(ReadingRule):
    """The code uses a feature of its language."""

    uses: LanguageFeature

    @property
    def title(self) -> str:
        return f"uses {self.uses}"

    def check(self, code: Code) -> RuleResult:
        capture = f"feature.{self.uses.name.lower()}"
        code.require(capture, self.uses)
        if uses := code.captured(capture):
            return kept(f"the code uses {self.uses}", uses[0].start)
        missing = broken("feature not used", f"the code uses no {self.uses}", name=self.uses)
        return unless_hidden(code, "", missing)
