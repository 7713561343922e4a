"""The filter language: `model:gpt-4o lang:rust,go status:failed -group:syntax_* "borrowed value"`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Subquery, and_, case, false, func, not_, select, true, tuple_
from sqlalchemy.orm import Mapped
from sqlmodel import col

from graders.model.status import UNDECIDED
from store import column_filters, pass_rates
from store.column_filters import is_column
from store.filter_glossary import key_of
from store.filter_keys import (
    FACET_KEYS,
    KEYS,
    OWN_PROBLEM_KEYS,
    PASS_RATE,
    PROBLEM_KEYS,
    SAMPLE_KEYS,
    Condition,
    FilterError,
    Value,
)
from store.tables import ProblemRow, ProblemTallyRow, RepeatTallyRow, SampleRow, TallyRow

CELL = ("benchmark", "model", "variant", "group", "fixed_language")
"""The columns that start both the samples' index and the tallies'."""

_QUOTED = r'"(?>(?:\\.|[^"\\])*)"'
KEY = r'(?i:column)\.[^\s:,"\\]++|[A-Za-z_]+'
"""The pattern of a term's key."""
_TERM = re.compile(
    rf'(?P<negated>-(?=\S))?(?:(?P<key>{KEY}):(?!:))?(?P<values>(?>(?:{_QUOTED}|[^\s"])*))', re.S
)
_VALUE = re.compile(rf'{_QUOTED}|[^,"]+', re.S)
_MAX_TERMS = 200
_SCOPE_KEYS = ("model", "variant", "group", "import")
_SCOPE = re.compile(rf"(?P<ranges>[^@]*)@(?:all|(?P<filter>{_QUOTED}))", re.S)


@dataclass(frozen=True)
class Term:
    """One term of a filter, such as `-lang:rust,go`. A term without a key searches for text."""

    key: str | None
    values: tuple[Value, ...]
    negated: bool = False
    scope: "Filter | None" = None
    """For a pass rate, the samples that it is taken over.

    It is fixed when the filter is parsed, so that going from a score to its samples changes no rate.
    """

    def __str__(self) -> str:
        return (
            ("-" if self.negated else "")
            + (f"{self.key}:" if self.key else "")
            + ",".join(map(str, self.values))
        )


@dataclass(frozen=True)
class Filter:
    """A selection of samples: those that match every one of the terms."""

    terms: tuple[Term, ...] = ()

    def __str__(self) -> str:
        return " ".join(str(term) + self._scope_text(term) for term in self.terms)

    def _scope_text(self, term: Term) -> str:
        """Spells out the scope of a pass rate, unless the other terms imply it."""
        if term.scope is None or term.scope == self.scope:
            return ""
        return f"@{Value(str(term.scope), exact=True)}" if term.scope else "@all"

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __and__(self, other: "Filter") -> "Filter":
        return Filter(tuple(dict.fromkeys((*self.terms, *other.terms))))

    def mentions(self, *keys: str) -> bool:
        return any(term.key in keys for term in self.terms)

    def without(self, *keys: str) -> "Filter":
        return Filter(tuple(term for term in self.terms if term.key not in keys))

    def only(self, *keys: str) -> "Filter":
        return Filter(tuple(term for term in self.terms if term.key in keys))

    def negated(self) -> "Filter":
        """Negates each term separately, which is not the same as negating the whole filter."""
        return Filter(tuple(replace(term, negated=not term.negated) for term in self.terms))

    def toggled(self, other: "Filter") -> "Filter":
        """Removes the other filter's terms if this one has them all, and otherwise adds them."""
        if set(other.terms) <= set(self.terms):
            return Filter(tuple(term for term in self.terms if term not in other.terms))
        return self & other

    @property
    def coarse(self) -> "Filter":
        """The terms that the tallies can answer."""
        return Filter(tuple(term for term in self.terms if term.key in FACET_KEYS))

    @property
    def columns(self) -> "Filter":
        """The terms on the columns of imported tables."""
        return Filter(tuple(term for term in self.terms if is_column(term.key)))

    @property
    def is_coarse(self) -> bool:
        return self.coarse == self

    @property
    def scope(self) -> "Filter":
        """The terms that choose whose samples are meant, whatever their verdicts.

        Pass rates are taken over these.
        """
        return self.only(*_SCOPE_KEYS)

    def condition(self) -> Condition:
        """Returns the filter as an SQL condition on the `sample` table. Superseded samples never match."""
        on_sample = _all(
            (term, SAMPLE_KEYS[term.key](term.values)) for term in self.terms if term.key in SAMPLE_KEYS
        )
        conditions = [col(SampleRow.superseded) == false(), self.facet_condition(SampleRow), on_sample]
        conditions.append(_all((term, _in_column(term)) for term in self.columns.terms))
        conditions.append(self._pass_rate_condition(func.coalesce(SampleRow.problem_id, 0)))
        if self.coarse and not self.mentions("sample", "problem"):
            # This condition is redundant, but lets the index skip every cell in which nothing can match.
            cells = select(*(getattr(TallyRow, name) for name in CELL)).where(self.facet_condition(TallyRow))
            conditions.append(tuple_(*(getattr(SampleRow, name) for name in CELL)).in_(cells))
        return and_(*conditions)

    def facet_condition(
        self, table: type[SampleRow | TallyRow | ProblemTallyRow | RepeatTallyRow]
    ) -> Condition:
        """Returns the SQL condition for only those terms that the tallies can answer."""
        facets = ((term, *FACET_KEYS[term.key]) for term in self.coarse.terms)
        return _all((term, holds(getattr(table, name), term.values)) for term, name, holds in facets)

    def problem_condition(self) -> Condition:
        """Returns the filter as an SQL condition on the `problem` table.

        A term that applies only to samples, such as `status:`, selects the problems of the matching samples.
        """
        on_problem = [term for term in self.terms if term.key in PROBLEM_KEYS]
        condition = _all((term, PROBLEM_KEYS[term.key](term.values)) for term in on_problem)
        condition &= _all((term, _problem_in_column(term)) for term in self.columns.terms)
        rest = self.without(PASS_RATE)
        if len(on_problem) + len(self.columns.terms) < len(rest.terms):
            condition &= col(ProblemRow.id).in_(select(col(SampleRow.problem_id)).where(rest.condition()))
        return condition & self._pass_rate_condition(col(ProblemRow.id))

    def pass_counts(self) -> Subquery:
        """Returns the rows from which the selected samples' pass rates are summed."""
        if self.without("model", "variant"):
            return pass_rates.counts_from_samples(self.condition())
        undecided = self & where("status", *UNDECIDED)
        return pass_rates.counts_from_tallies(self.facet_condition(ProblemTallyRow), undecided.condition())

    def _pass_rate_condition(self, problem_id: ColumnElement[Any] | Mapped[int]) -> Condition:
        def holds(term: Term) -> Condition:
            counts = (term.scope or Filter()).pass_counts()
            return problem_id.in_(pass_rates.problems_within(term.values, counts))

        return _all((term, holds(term)) for term in self.only(PASS_RATE).terms)

    def own_problem_condition(self, key: str) -> Condition:
        """Returns the terms on `group` or `flawed` as a condition on a problem, whatever its samples are."""
        return _all((term, OWN_PROBLEM_KEYS[key](term.values)) for term in self.only(key).terms)


def _all(conditions: Iterable[tuple[Term, Condition]]) -> Condition:
    return and_(true(), *(not_(condition) if term.negated else condition for term, condition in conditions))


def _in_column(term: Term) -> Condition:
    return column_filters.matches(column_filters.of_sample(term.key or ""), term.values)


def _problem_in_column(term: Term) -> Condition:
    """Builds the condition on a problem's column. If its own row lacks that, its samples' rows decide."""
    value = column_filters.of_problem(term.key or "")
    answered = select(col(SampleRow.problem_id)).where(Filter((replace(term, negated=False),)).condition())
    by_samples = col(ProblemRow.id).in_(answered.where(col(SampleRow.paired)).correlate(None))
    return case((value.is_(None), by_samples), else_=column_filters.matches(value, term.values))


def where(key: str, *values: object) -> Filter:
    """Returns the filter for exactly these values of one key."""
    texts = [str(value) for value in values]
    named_by_users = key in ("model", "group", "dataset", "id", "cause", "name", "test", "tag")
    exact = (named_by_users or is_column(key) or not re.fullmatch(r"[\w-]+", text) for text in texts)
    return Filter((Term(key, tuple(map(Value, texts, exact))),))


OLDER = where("rules", "older")
"""The samples whose verdicts were given by the rules of an earlier release."""


def parse(text: str, language_name: Callable[[str], str] = str) -> Filter:
    """Parses a filter, or raises FilterError.

    `language_name` turns an alias of a language into the name that samples carry.
    """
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
    scope = Filter(tuple(terms)).scope
    for index, term in enumerate(terms):
        if term.key == PASS_RATE and term.scope is None:
            terms[index] = replace(term, scope=scope)
    parsed = Filter(tuple(terms))
    parsed.condition()  # so that a wrong value is refused now
    return parsed


def _term(match: re.Match[str], language_name: Callable[[str], str]) -> Term:
    key = match["key"] and key_of(match["key"])
    if key and key not in KEYS and not is_column(key):
        raise FilterError(
            f"Unknown filter key '{match['key']}'. The keys are {', '.join(KEYS)}, and column.NAME. "
            "To search for text with a colon, put it in quotes."
        )
    text, scope = match["values"], None
    if key == PASS_RATE and "@" in text:
        text, scope = _without_scope(text, language_name)
    values = [
        Value(_unquoted(word), exact=True) if word[0] == '"' else Value(word) for word in _VALUE.findall(text)
    ]
    if not values:
        raise FilterError(f"'{match[0]}' needs a value.")
    if key == "lang":
        values = [Value(language_name(value.text), value.exact) for value in values]
    return Term(key, tuple(values), bool(match["negated"]), scope)


def _without_scope(text: str, language_name: Callable[[str], str]) -> tuple[str, Filter]:
    """Splits a value such as `0..0.5@"model:a"` into its ranges and its scope."""
    match = _SCOPE.fullmatch(text)
    if match is None or PASS_RATE + ":" in text.lower():
        raise FilterError('After the @ of a pass rate comes all, or a filter without pass rates: @"model:a".')
    return match["ranges"], parse(_unquoted(match["filter"] or '""'), language_name)


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1], flags=re.S)
