"""Translates each key of the filter language into SQL."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from sqlalchemy import BindParameter, ColumnElement, and_, case, exists, false, func, or_, select, true, union
from sqlalchemy.orm import Mapped, aliased
from sqlmodel import col

from graders.model.attempt import Action
from graders.model.finding import FindingKind
from graders.model.graded_by import GradedBy
from graders.model.harnesses import TRUST_EXIT_STATUS
from graders.model.kind import Kind
from graders.model.problem import TABLES
from graders.model.rules import NO_RULES, RULES
from graders.model.sample import MAIN_SCORER
from graders.model.status import FAILED, Blame, Status
from store.tables import (
    MAIN_SAMPLE,
    AnnotationRow,
    AttemptRow,
    FindingRow,
    ItemRow,
    ProblemRow,
    ReplyRow,
    RunRow,
    SampleRow,
    SourceRow,
    VerdictRow,
)
from toolchains.errors import ExpectedError

Condition = ColumnElement[bool]

WAYS = tuple(way for way in GradedBy if way is not GradedBy.MIXED)
"""The ways in which a single sample can be graded."""

PASS_RATE = "pass_rate"
"""The one key whose meaning depends on the other terms of a filter."""

_SHORT_LIST = 50
_DAY = r"[0-9]{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12][0-9]|3[01]))?)?"
_PERIOD = re.compile(rf"(?P<first>{_DAY})?(?:(?P<open>\.\.)(?P<last>{_DAY})?)?")


class FilterError(ExpectedError):
    pass


@dataclass(frozen=True)
class Value:
    text: str
    exact: bool = False
    """Whether the value was quoted. If so, case matters and `*` is not a wildcard."""

    @classmethod
    def typed(cls, text: str) -> "Value":
        """Makes the value that a user would type for this text, which is quoted only if it has to be."""
        return cls(text, exact=re.fullmatch(r"\w[\w.+#/-]*", text) is None)

    @property
    def is_pattern(self) -> bool:
        return not self.exact and "*" in self.text

    def matches(self, candidate: str) -> bool:
        """Returns whether this value matches a text, by the same rules as the SQL that `text` builds."""
        if self.exact:
            return candidate == self.text
        pattern = re.sub(rb"[?[]", rb"[\g<0>]", self.text.encode().lower())
        return fnmatchcase(candidate.encode().lower(), pattern)

    def __str__(self) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", self.text) + '"' if self.exact else self.text


Values = tuple[Value, ...]


def among(column: Mapped[Any] | ColumnElement[Any], values: Iterable[object]) -> Condition:
    """Builds the condition that a column has one of these values.

    The values are passed as one JSON parameter, since SQLite limits the number of parameters.
    """
    return among_json(column, json.dumps(list(values)))


def among_json(column: Mapped[Any] | ColumnElement[Any], values: str | BindParameter[Any]) -> Condition:
    """Works like `among` on a JSON list, which may be a parameter of a query that is built only once."""
    return column.in_(select(func.json_each(values).table_valued("value")))


def _one_of(column: Mapped[str] | ColumnElement[str], texts: list[str]) -> Condition:
    """Works like `among`, but spells out a short list, so that SQLite can use it to plan the query."""
    return column.in_(texts) if len(texts) <= _SHORT_LIST else among(column, texts)


def text(column: Mapped[str] | ColumnElement[str], values: Values) -> Condition:
    """Builds the condition that a text column matches one of the values, exactly or by wildcard."""
    exact = [value.text for value in values if value.exact]
    loose = [value.text for value in values if not value.exact]
    # Only ASCII letters are lowered, as in SQLite's lower().
    words = [word.encode().lower().decode() for word in loose if "*" not in word]
    patterns = [re.sub(r"[%_\\]", r"\\\g<0>", word).replace("*", "%") for word in loose if "*" in word]
    return or_(
        *([_one_of(column, exact)] if exact else []),
        *([_one_of(func.lower(column), words)] if words else []),
        *(column.like(pattern, escape="\\") for pattern in patterns),
    )


def _benchmark(column: Any, values: Values) -> Condition:
    """Builds the condition on a benchmark.

    A benchmark file is stored as `custom`, but its own name matches too.
    """
    dataset, source = column.class_.dataset, aliased(SourceRow)
    is_no_namesake = func.lower(dataset).not_in(select(col(source.benchmark)))
    return text(column, values) | and_(column == TABLES, text(dataset, values), is_no_namesake)


def _status(column: Mapped[str], values: Values) -> Condition:
    wanted: list[Status] = []
    for value in values:
        name = value.text.lower().replace("-", "_")
        matching = FAILED if name == "failed" else [status for status in Status if fnmatchcase(status, name)]
        if not matching:
            raise FilterError(f"Unknown status '{value.text}'. The statuses are failed, {', '.join(Status)}.")
        wanted += matching
    return column.in_(wanted)


def _blame(column: Mapped[str], values: Values) -> Condition:
    for value in values:
        if value.text.lower() not in tuple(Blame):
            raise FilterError(f"Unknown blame '{value.text}'. It is one of {', '.join(Blame)}.")
    return column.in_([value.text.lower() for value in values])


def _named(key: str, known: Iterable[str], values: Values) -> list[str]:
    """Returns the known words that the values match. An underscore or a hyphen may stand for a space."""
    wanted: list[str] = []
    for value in values:
        pattern = re.sub("[_-]", " ", value.text.lower())
        matching = [word for word in known if fnmatchcase(word, pattern)]
        if not matching:
            raise FilterError(f"Unknown {key} '{value.text}'. It is one of {', '.join(known)}.")
        wanted += matching
    return wanted


def _kind(column: Mapped[str], values: Values) -> Condition:
    return _one_of(column, _named("kind", Kind, values))


def _graded_by(column: Mapped[str], values: Values) -> Condition:
    return _one_of(column, _named("graded_by", WAYS, values))


def _rules(column: Mapped[int], values: Values) -> Condition:
    meanings = {"older": and_(column > NO_RULES, column < RULES), "current": column >= RULES}
    return or_(*(meanings[word] for word in set(_named("rules", meanings, values))))


def _library(values: Values) -> Condition:
    """Builds the condition that a sample lacks one of these libraries, or fails on its version."""
    attempt = aliased(AttemptRow)
    missing = func.json_each(attempt.missing).table_valued("value")
    lacks = (
        select(true())
        .select_from(attempt)
        .join(missing, true())
        .where(col(attempt.id) == SampleRow.attempt_id)
    )
    return and_(
        col(SampleRow.kind).in_([Kind.MISSING_LIBRARY, Kind.LIBRARY_VERSION]),
        text(col(SampleRow.name), values)
        | exists(lacks.where(text(func.json_extract(missing.c.value, "$[1]"), values))),
    )


def is_in_view(attempt: type[AttemptRow] = AttemptRow) -> Condition:
    """Builds the condition that an attempt is by the scorer whose verdicts the session sees."""
    return col(attempt.scorer) == func.current_scorer()


def _scored(statuses: Iterable[Status], values: Values) -> Condition:
    """Builds the condition that one of these scorers gives a sample one of these statuses."""
    names, main, verdict = [value.text.lower() for value in values], MAIN_SAMPLE.c, aliased(VerdictRow)
    condition: Condition = exists().where(
        col(verdict.sample_id) == SampleRow.id,
        col(verdict.scorer).in_(names),
        col(verdict.status).in_(statuses),
    )
    if MAIN_SCORER in names:
        condition |= exists().where(main.id == SampleRow.id, main.status.in_(statuses))
    return condition


def override_reason() -> ColumnElement[str]:
    """Builds the reason for a sample's override, which is empty unless it is overridden now."""
    attempt = aliased(AttemptRow)
    latest = (
        select(col(attempt.message))
        .where(col(attempt.sample_id) == SampleRow.id, col(attempt.action) == Action.OVERRIDE)
        .where(is_in_view(attempt))
        .order_by(col(attempt.created_at).desc(), col(attempt.id).desc())
        .limit(1)
    )
    return case((col(SampleRow.overridden), latest.correlate(SampleRow).scalar_subquery()), else_="")


def numbers(values: Values) -> list[int]:
    for value in values:
        if not re.fullmatch(r"[0-9]{1,18}", value.text):
            raise FilterError(f"'{value.text}' is not a number.")
    return [int(value.text) for value in values]


def _booleans(values: Values) -> list[bool]:
    meanings = {"yes": True, "true": True, "no": False, "false": False}
    for value in values:
        if value.text.lower() not in meanings:
            raise FilterError(f"'{value.text}' is neither yes nor no.")
    return [meanings[value.text.lower()] for value in values]


def _yes_or_no(flag: Mapped[bool] | Condition, values: Values) -> Condition:
    """Builds the condition for a key whose values are yes and no. Where `flag` is NULL, neither matches."""
    return func.coalesce(flag.in_(_booleans(values)), false())


def is_flawed() -> Condition:
    problem = aliased(ProblemRow)
    flawed = select(col(problem.id)).where(col(problem.flaw) != "")
    return func.coalesce(col(SampleRow.problem_id), 0).in_(flawed)


def is_harness_pass() -> Condition:
    """Builds the condition that the benchmark's own harness would pass a sample."""
    trusting = (
        and_(col(SampleRow.benchmark) == name, col(SampleRow.language).not_in(exceptions))
        for name, exceptions in TRUST_EXIT_STATUS.items()
    )
    status = col(SampleRow.status)
    return (status == Status.PASSED) | and_(status == Status.INVALID_ANSWER, or_(*trusting))


def _disagrees() -> Condition:
    """Builds the condition that our verdict, as the harness would count it, differs from the published one.

    The result is NULL unless the sample has both verdicts.
    """
    our_verdict = case((is_harness_pass(), true()), (col(SampleRow.status).in_(FAILED), false()))
    return col(SampleRow.published) != our_verdict


def _published(values: Values) -> Condition:
    words = {"passed": "yes", "failed": "no"}
    answers = tuple(Value(words.get(value.text.lower(), value.text)) for value in values)
    return _yes_or_no(col(SampleRow.published) == true(), answers)


def _run(values: Values) -> Condition:
    attempt, item, runs = aliased(AttemptRow), aliased(ItemRow), numbers(values)
    run_ids = select(col(RunRow.id)).where(among(col(RunRow.id), runs) | among(col(RunRow.feeder_id), runs))
    graded = select(col(attempt.sample_id)).where(col(attempt.run_id).in_(run_ids))
    queued = select(col(item.sample_id)).where(
        col(item.run_id).in_(run_ids), col(item.sample_id).is_not(None)
    )
    return col(SampleRow.id).in_(union(graded, queued))


def _search(values: Values) -> Condition:
    def holds(*columns: Mapped[str] | ColumnElement[str]) -> Condition:
        # LIKE would not do, since it stops at a NUL character.
        return or_(*(func.instr(func.lower(c), func.lower(v.text)) > 0 for c in columns for v in values))

    attempt, reply, annotation = aliased(AttemptRow), aliased(ReplyRow), aliased(AnnotationRow)
    in_attempt = holds(col(attempt.code), col(attempt.message), col(attempt.cause))
    return or_(
        exists().where(col(attempt.id) == SampleRow.attempt_id, in_attempt),
        col(SampleRow.id).in_(select(col(annotation.sample_id)).where(holds(col(annotation.note)))),
        and_(col(SampleRow.overridden), holds(override_reason())),
        and_(
            col(SampleRow.attempt_id).is_(None),
            exists().where(col(reply.sample_id) == SampleRow.id, holds(col(reply.text))),
        ),
    )


def _tag(values: Values) -> Condition:
    annotation = aliased(AnnotationRow)
    tags = func.json_each(annotation.tags).table_valued("value")
    tagged = select(col(annotation.sample_id)).join(tags, true()).where(text(tags.c.value, values))
    return col(SampleRow.id).in_(tagged)


def _dated(values: Values) -> Condition:
    """Builds the condition that a problem's date is in a period, such as 2024 or 2024-08-15.."""
    periods = []
    for value in values:
        match = _PERIOD.fullmatch(value.text)
        if match is None or not (match["first"] or match["last"]):
            raise FilterError(f"'{value.text}' is no period. Write 2024-08, 2024-08-15.. or 2023..2024-06.")
        last = match["last"] if match["open"] else match["first"]
        periods.append(col(ProblemRow.date).between(match["first"] or "0", f"{last or ''}~"))
    return or_(*periods)


def _in_group(values: Values) -> Condition:
    """Builds the condition that a problem is in a group. A table's is also in the groups of its samples."""
    sample = aliased(SampleRow)
    answered = select(col(sample.problem_id)).where(
        col(sample.benchmark) == TABLES,
        col(sample.superseded) == false(),
        col(sample.problem_id).is_not(None),
        text(col(sample.group), values),
    )
    return text(col(ProblemRow.group), values) | col(ProblemRow.id).in_(answered)


def _has_finding(values: Values) -> Condition:
    kinds = _named("finding", FindingKind, values)
    return col(ProblemRow.id).in_(select(col(FindingRow.problem_id)).where(col(FindingRow.kind).in_(kinds)))


def _is_flaky() -> Condition:
    problem = aliased(ProblemRow)
    flaky = select(col(problem.id)).filter_by(flaky=True)
    return func.coalesce(col(SampleRow.problem_id), 0).in_(flaky)


def _of_problem(key: str) -> Callable[[Values], Condition]:
    return lambda values: func.coalesce(col(SampleRow.problem_id), 0).in_(
        select(col(ProblemRow.id)).where(PROBLEM_KEYS[key](values)).correlate(None)
    )


FACET_KEYS: dict[str | None, tuple[str, Callable[[Any, Values], Condition]]] = {
    "benchmark": ("benchmark", _benchmark),
    "model": ("model", text),
    "variant": ("variant", text),
    "group": ("group", text),
    "dataset": ("dataset", text),
    "lang": ("language", text),
    "level": ("level", text),
    "status": ("status", _status),
    "kind": ("kind", _kind),
    "cause": ("cause", text),
    "name": ("name", text),
    "blame": ("blame", _blame),
    "paired": ("paired", _yes_or_no),
    "graded_by": ("graded_by", _graded_by),
    "overridden": ("overridden", _yes_or_no),
    "rules": ("rules", _rules),
}
"""The keys that work on tallies as well as on samples, each with its column and its condition builder."""
SAMPLE_KEYS: dict[str | None, Callable[[Values], Condition]] = {
    None: _search,
    "id": lambda values: text(col(SampleRow.key), values),
    "tag": _tag,
    "library": _library,
    "test": lambda values: text(col(SampleRow.failed_test), values),
    "uncounted": lambda values: _yes_or_no(col(SampleRow.uncounted), values),
    "lookup": lambda values: _yes_or_no(col(SampleRow.lookup), values),
    "cut_off": lambda values: _yes_or_no(col(SampleRow.cut_off), values),
    "flawed": lambda values: _yes_or_no(is_flawed(), values),
    "flaky": lambda values: _yes_or_no(_is_flaky(), values),
    "finding": _of_problem("finding"),
    "platform": _of_problem("platform"),
    "date": _of_problem("date"),
    "source": _of_problem("source"),
    "passes": partial(_scored, [Status.PASSED]),
    "fails": partial(_scored, FAILED),
    "published": _published,
    "disagree": lambda values: _yes_or_no(_disagrees(), values),
    "run": _run,
    "import": lambda values: among(col(SampleRow.source_id), numbers(values)),
    "problem": lambda values: (
        col(SampleRow.problem_id).is_not(None) & among(col(SampleRow.problem_id), numbers(values))
    ),
    "sample": lambda values: among(col(SampleRow.id), numbers(values)),
}
PROBLEM_KEYS: dict[str | None, Callable[[Values], Condition]] = {
    "benchmark": partial(_benchmark, col(ProblemRow.benchmark)),
    "group": _in_group,
    "dataset": partial(text, col(ProblemRow.dataset)),
    "lang": partial(text, col(ProblemRow.language)),
    "id": partial(text, col(ProblemRow.key)),
    "level": partial(text, col(ProblemRow.level)),
    "platform": partial(text, col(ProblemRow.platform)),
    "date": _dated,
    "flawed": partial(_yes_or_no, col(ProblemRow.flaw) != ""),
    "flaky": partial(_yes_or_no, col(ProblemRow.flaky).is_(true())),
    "finding": _has_finding,
    "problem": lambda values: among(col(ProblemRow.id), numbers(values)),
    "source": lambda values: among(col(ProblemRow.source_id), numbers(values)),
}
OWN_PROBLEM_KEYS: dict[str, Callable[[Values], Condition]] = {
    "group": partial(text, col(ProblemRow.group)),
    "flawed": PROBLEM_KEYS["flawed"],
}
KEYS = tuple(key for key in (*FACET_KEYS, *SAMPLE_KEYS, PASS_RATE) if key)
