"""The filter language: `model:gpt-4o lang:rust,go status:failed -group:syntax_* "borrowed value"`."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from sqlalchemy import ColumnElement, and_, case, exists, false, func, not_, or_, select, true, union
from sqlalchemy.orm import Mapped, aliased
from sqlmodel import col

from store.status import FAILED, SUCCEEDED, Status
from store.tables import Attempt, Item, Problem, Reply, Sample

Condition = ColumnElement[bool]

_QUOTED = r'"(?>(?:\\.|[^"\\])*)"'
_TERM = re.compile(
    rf'(?P<negated>-(?=\S))?(?:(?P<key>[A-Za-z_]+):(?!:))?(?P<values>(?>(?:{_QUOTED}|[^\s"])*))', re.S
)
_VALUE = re.compile(rf'{_QUOTED}|[^,"]+', re.S)
_ALIASES = {"language": "lang", "constraint": "group", "task": "group", "round": "variant"}
_MAX_TERMS = 200


class FilterError(ValueError):
    pass


@dataclass(frozen=True)
class Value:
    text: str
    exact: bool = False
    """Quoted: case matters and `*` is itself."""

    def __str__(self) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", self.text) + '"' if self.exact else self.text


@dataclass(frozen=True)
class Term:
    key: str | None
    values: tuple[Value, ...]
    negated: bool = False

    def __str__(self) -> str:
        return "-" * self.negated + (f"{self.key}:" if self.key else "") + ",".join(map(str, self.values))


@dataclass(frozen=True)
class Filter:
    terms: tuple[Term, ...] = ()

    def __str__(self) -> str:
        return " ".join(map(str, self.terms))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __and__(self, other: "Filter") -> "Filter":
        return Filter(tuple(dict.fromkeys((*self.terms, *other.terms))))

    def mentions(self, *keys: str) -> bool:
        return any(term.key in keys for term in self.terms)

    def condition(self) -> Condition:
        """Over `sample`. Superseded samples never match."""
        conditions = [(term.negated, _KEYS[term.key](term.values)) for term in self.terms]
        return and_(
            col(Sample.superseded) == false(),
            *(not_(condition) if negated else condition for negated, condition in conditions),
        )

    def problem_condition(self) -> Condition:
        """Over `problem`. A term that only a sample can meet selects the problems of such samples."""
        own = [term for term in self.terms if term.key in _PROBLEM_COLUMNS]
        others = Filter(tuple(term for term in self.terms if term not in own))
        conditions = [(term.negated, _text(_PROBLEM_COLUMNS[term.key])(term.values)) for term in own]
        if others:
            conditions.append(
                (False, col(Problem.id).in_(select(col(Sample.problem_id)).where(others.condition())))
            )
        return and_(true(), *(not_(condition) if negated else condition for negated, condition in conditions))


def where(key: str, *values: object) -> Filter:
    """The filter for exactly these values of one key."""
    texts = [str(value) for value in values]
    named_by_users = key in ("model", "group", "id", "cause")
    return Filter(
        (
            Term(
                key, tuple(Value(text, named_by_users or not re.fullmatch(r"[\w-]+", text)) for text in texts)
            ),
        )
    )


def parse(text: str, language_name: Callable[[str], str] = str) -> Filter:
    """`language_name` turns an alias into the name that samples carry."""
    terms: list[Term] = []
    rest = text.encode(errors="replace").decode().strip()
    while rest:
        match = _TERM.match(rest)
        assert match
        if rest[match.end() :].startswith('"'):
            raise FilterError(f"A quotation mark is never closed: {rest}")
        terms.append(_term(match, language_name))
        rest = rest[match.end() :].lstrip()
        if len(terms) > _MAX_TERMS:
            raise FilterError(f"A filter can have at most {_MAX_TERMS} terms.")
    parsed = Filter(tuple(terms))
    parsed.condition()  # so that a wrong value is refused now
    return parsed


def _term(match: re.Match[str], language_name: Callable[[str], str]) -> Term:
    key = match["key"] and _ALIASES.get(match["key"].lower(), match["key"].lower())
    if key not in _KEYS:
        raise FilterError(
            f"Unknown filter key '{match['key']}'. The keys are {', '.join(KEYS)}. "
            "To search for text with a colon, put it in quotes."
        )
    values = [
        Value(re.sub(r"\\(.)", r"\1", word[1:-1], flags=re.S), exact=True) if word[0] == '"' else Value(word)
        for word in _VALUE.findall(match["values"])
    ]
    if not values:
        raise FilterError(f"'{match[0]}' needs a value.")
    if key == "lang":
        values = [Value(language_name(value.text), value.exact) for value in values]
    return Term(key, tuple(values), bool(match["negated"]))


def among(column: Mapped[Any], values: Iterable[object]) -> Condition:
    """One parameter however many values: SQLite limits their number."""
    return column.in_(select(func.json_each(json.dumps(list(values))).table_valued("value")))


def _text(column: Mapped[str]) -> Callable[[tuple[Value, ...]], Condition]:
    def condition(values: tuple[Value, ...]) -> Condition:
        exact = [value.text for value in values if value.exact]
        loose = [value.text for value in values if not value.exact]
        words = [text.encode().lower().decode() for text in loose if "*" not in text]  # ASCII only, as SQLite
        patterns = [re.sub(r"[%_\\]", r"\\\g<0>", text).replace("*", "%") for text in loose if "*" in text]
        return or_(
            *([column.in_(exact)] if exact else []),
            *([func.lower(column).in_(words)] if words else []),
            *(column.like(pattern, escape="\\") for pattern in patterns),
        )

    return condition


def _status(values: tuple[Value, ...]) -> Condition:
    wanted: list[Status] = []
    for value in values:
        name = value.text.lower().replace("-", "_")
        found = FAILED if name == "failed" else [status for status in Status if fnmatchcase(status, name)]
        if not found:
            raise FilterError(f"Unknown status '{value.text}'. The statuses are failed, {', '.join(Status)}.")
        wanted += found
    return col(Sample.status).in_(wanted)


def _numbers(values: tuple[Value, ...]) -> list[int]:
    for value in values:
        if not re.fullmatch(r"[0-9]{1,18}", value.text):
            raise FilterError(f"'{value.text}' is not a number.")
    return [int(value.text) for value in values]


def _answers(values: tuple[Value, ...]) -> list[bool]:
    meanings = {"yes": True, "true": True, "no": False, "false": False}
    for value in values:
        if value.text.lower() not in meanings:
            raise FilterError(f"'{value.text}' is neither yes nor no.")
    return [meanings[value.text.lower()] for value in values]


def _yes_or_no(is_so: Callable[[], Condition]) -> Callable[[tuple[Value, ...]], Condition]:
    """Where `is_so` gives NULL, a sample is neither."""
    return lambda values: func.coalesce(is_so().in_(_answers(values)), false())


def is_flawed() -> Condition:
    problem = aliased(Problem)
    flawed = select(col(problem.id)).where(col(problem.flaw) != "")
    return func.coalesce(col(Sample.problem_id), 0).in_(flawed)


def _disagrees() -> Condition:
    """With the published verdict, which is a lenient one. NULL unless there are both."""
    ours = case((col(Sample.status).in_(SUCCEEDED), true()), (col(Sample.status).in_(FAILED), false()))
    return col(Sample.published) != ours


def _published(values: tuple[Value, ...]) -> Condition:
    words = {"passed": "yes", "failed": "no"}
    answers = tuple(Value(words.get(value.text.lower(), value.text)) for value in values)
    return _yes_or_no(lambda: col(Sample.published) == true())(answers)


def _run(values: tuple[Value, ...]) -> Condition:
    attempt, item, runs = aliased(Attempt), aliased(Item), _numbers(values)
    graded = select(col(attempt.sample_id)).where(among(col(attempt.run_id), runs))
    queued = select(col(item.sample_id)).where(
        among(col(item.run_id), runs), col(item.sample_id).is_not(None)
    )
    return col(Sample.id).in_(union(graded, queued))


def _search(values: tuple[Value, ...]) -> Condition:
    def holds(*columns: Mapped[str]) -> Condition:
        # Not LIKE, which stops at a NUL.
        return or_(*(func.instr(func.lower(c), func.lower(v.text)) > 0 for c in columns for v in values))

    attempt, reply = aliased(Attempt), aliased(Reply)
    in_attempt = holds(col(attempt.code), col(attempt.message), col(attempt.cause))
    return or_(
        exists().where(col(attempt.id) == Sample.attempt_id, in_attempt),
        and_(
            col(Sample.attempt_id).is_(None),
            exists().where(col(reply.sample_id) == Sample.id, holds(col(reply.text))),
        ),
    )


_KEYS: dict[str | None, Callable[[tuple[Value, ...]], Condition]] = {
    None: _search,
    "benchmark": _text(col(Sample.benchmark)),
    "model": _text(col(Sample.model)),
    "variant": _text(col(Sample.variant)),
    "group": _text(col(Sample.group)),
    "lang": _text(col(Sample.language)),
    "id": _text(col(Sample.key)),
    "status": _status,
    "cause": _text(col(Sample.cause)),
    "level": _text(col(Sample.level)),
    "paired": _yes_or_no(lambda: col(Sample.problem_id).is_not(None)),
    "flawed": _yes_or_no(is_flawed),
    "published": _published,
    "disagree": _yes_or_no(_disagrees),
    "run": _run,
    "import": lambda values: among(col(Sample.source_id), _numbers(values)),
    "sample": lambda values: among(col(Sample.id), _numbers(values)),
}
KEYS = tuple(key for key in _KEYS if key)
_PROBLEM_COLUMNS: dict[str | None, Mapped[str]] = {
    "benchmark": col(Problem.benchmark),
    "group": col(Problem.group),
    "lang": col(Problem.language),
    "id": col(Problem.key),
    "level": col(Problem.level),
}
