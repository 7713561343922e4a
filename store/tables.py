"""The tables, which no other package sees. The migrations create them, and a test keeps the two equal."""

import time
from typing import Any

import sqlalchemy
from sqlalchemy import JSON, Index, PrimaryKeyConstraint
from sqlmodel import Field, SQLModel

from graders.model.attempt import Action
from graders.model.finding import FindingKind
from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.rules import NO_RULES, RULES
from graders.model.status import Blame, Empty, Status
from store.enums import enum_column
from store.run import ItemKind, RunState


class Row(SQLModel):
    # No row is ever validated, and building the validators would delay every command.
    model_config = {"defer_build": True}


class Numbered(Row):
    id: int = Field(default=None, primary_key=True)


class SourceRow(Numbered, table=True):
    """An imported file."""

    __tablename__ = "source"
    __table_args__ = (Index("source_identity", "path", "benchmark", "kind", "model", "variant", unique=True),)

    path: str
    benchmark: str
    kind: str
    model: str = ""
    variant: str = ""
    renamed_from: str = ""
    """The model's name according to the file, if the user has renamed it."""
    digest: str = Field(index=True)
    imported_at: float
    uid: str = ""
    """An id for the file that is the same in any database.

    It does not change when the file is rewritten, moved or merged.
    """
    origins: list[str] = Field(default_factory=list, sa_type=JSON, nullable=False)
    """For an export of this program, the uids of the files that its rows came from."""
    plain_name: str = ""
    """The model's name according to the path, before any folder was put in front to keep it apart."""
    original_path: str = ""
    """For a file that a merge has brought, its path in the database that imported it."""


class ProblemRow(Numbered, table=True):
    __tablename__ = "problem"
    __table_args__ = (
        Index("problem_identity", "benchmark", "group", "language", "dataset", "key", "digest", unique=True),
        Index("problem_key", "key", "suite"),
    )

    source_id: int = Field(foreign_key="source.id", index=True)
    benchmark: str
    dataset: str = ""
    group: str
    language: str = ""
    """The problem's language, which is empty unless the dataset fixes it."""
    key: str
    level: str = ""
    prompt: str
    reference: str = ""
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    suite: str | None = None
    """The digest of its tests."""
    checked: bool = False
    flaw: str = ""
    """The reason why verdicts on this problem cannot be trusted, if there is one."""
    platform: str = ""
    date: str = ""
    digest: str = Field(default="", index=True)
    """A hash of its prompt and tests."""
    flaky: bool | None = None
    """Whether the same program has had different verdicts.

    This and the next columns are None until the problem is audited.
    """
    mutants: int | None = None
    mutants_caught: int | None = None
    caught_by_part: dict[str, int] | None = Field(default=None, sa_type=JSON)


class FindingRow(Numbered, table=True):
    """What an audit has found about a problem, with the evidence."""

    __tablename__ = "finding"

    problem_id: int = Field(foreign_key="problem.id", index=True)
    kind: FindingKind = enum_column(FindingKind)
    summary: str
    evidence: str
    other_id: int | None = Field(default=None, foreign_key="problem.id", index=True)


class SupplementRow(Numbered, table=True):
    """What a user has added to a problem: tests, or its answer. The problem itself may come later."""

    __tablename__ = "supplement"
    __table_args__ = (Index("supplement_problem", "benchmark", "group", "key"),)

    source_id: int = Field(foreign_key="source.id", index=True)
    benchmark: str
    group: str
    key: str
    text: str
    language: str
    suite: str | None = None


class Facets(Row):
    """The columns by which samples are counted. Samples and tallies both have them."""

    benchmark: str
    model: str
    variant: str = ""
    group: str
    fixed_language: str = ""
    dataset: str = ""
    paired: bool = False
    level: str = ""
    is_extra: bool = False
    """Whether an earlier sample of this model and variant answers the same problem."""
    language: str = ""
    status: Status = enum_column(Status, Status.PENDING)
    blame: Blame | Empty = enum_column(Blame)
    cause: str = ""
    tests_passed: int = 0
    tests_total: int = 0
    kind: Kind | Empty = enum_column(Kind)
    name: str = ""
    graded_by: GradedBy | Empty = enum_column(GradedBy)
    overridden: bool = False
    """Whether the status, blame, cause, kind and name are the user's, and not those of the grader."""
    rules: int = NO_RULES


class TallyRow(Facets, table=True):
    """The number of live samples that have the same facets.

    Triggers keep it up to date, so that no screen has to count a million rows.
    """

    __tablename__ = "tally"
    __table_args__ = (PrimaryKeyConstraint(*Facets.model_fields), {"sqlite_with_rowid": False})

    samples: int


class ScorePlace(Row):
    """Identifies the score that a problem counts towards: that of one group and language or, with both empty,
    the overall one.
    """

    benchmark: str
    model: str
    variant: str
    is_overall: bool
    group: str
    fixed_language: str
    dataset: str


class ProblemTallyRow(ScorePlace, table=True):
    """The number of live samples and passes that one problem has. Triggers keep it, for `RepeatTallyRow`."""

    __tablename__ = "problem_tally"
    __table_args__ = (PrimaryKeyConstraint(*ScorePlace.model_fields, "problem"), {"sqlite_with_rowid": False})

    problem: str
    """The problem's id in the database or, for an unpaired sample, its cell and its own id."""
    samples: int
    passed: int


class RepeatTallyRow(ScorePlace, table=True):
    """The number of problems with several samples that have the same numbers of samples and passes.

    Triggers keep it, so that the heat map can weigh problems equally without reading their samples.
    """

    __tablename__ = "repeat_tally"
    __table_args__ = (
        PrimaryKeyConstraint(*ScorePlace.model_fields, "samples", "passed"),
        {"sqlite_with_rowid": False},
    )

    samples: int
    passed: int
    problems: int


class SampleRow(Facets, Numbered, table=True):
    """One reply and its current verdict. The texts are elsewhere, so that scans stay quick."""

    __tablename__ = "sample"
    __table_args__ = (
        Index(
            "sample_identity",
            *("benchmark", "model", "variant", "group", "fixed_language", "key", "n"),
            unique=True,
            sqlite_where=sqlalchemy.text("superseded = 0"),
        ),
    )

    source_id: int = Field(foreign_key="source.id", index=True)
    problem_id: int | None = Field(default=None, foreign_key="problem.id", index=True)
    key: str
    n: int = 0
    position: int
    digest: str
    superseded: bool = False
    language_source: str = ""
    summary: str = ""
    attempt_id: int | None = None
    """The attempt that has the grader's verdict, even while an override hides it."""
    published: bool | None = None
    """The verdict of the benchmark's own harness, where a file brought one."""
    suites: str = ""
    has_id: bool = True
    """False where `key` is only the number of its row."""
    cause_id: str = ""
    tests_skipped: int = 0
    uncounted: bool = False
    failed_test: str = ""
    lookup: bool = False
    cut_off: bool = False
    asked_with: str = ""
    """The generation settings of its request.

    If the token limit is raised later, a reply that was not cut off takes the new limit here.
    """
    graded_with: str = ""


MAIN_SAMPLE = sqlalchemy.table(
    "sample",
    *(sqlalchemy.column(c.name, c.type) for c in SQLModel.metadata.tables["sample"].columns),
    schema="main",
).alias("main_sample")
"""The samples with their main verdicts, also where `SampleRow` stands for a scorer's view of them."""


class VerdictRow(Row, table=True):
    """A scorer's current verdict on a sample. Its columns mean what those of `SampleRow` do."""

    __tablename__ = "verdict"
    __table_args__ = ({"sqlite_with_rowid": False},)

    sample_id: int = Field(primary_key=True, foreign_key="sample.id")
    scorer: str = Field(primary_key=True)
    status: Status = enum_column(Status, Status.PENDING)
    blame: Blame | Empty = enum_column(Blame)
    cause: str = ""
    cause_id: str = ""
    kind: Kind | Empty = enum_column(Kind)
    name: str = ""
    summary: str = ""
    graded_by: GradedBy = enum_column(GradedBy)
    graded_with: str = ""
    overridden: bool = False
    rules: int = NO_RULES
    version: int = 0
    """The version of the scorer that gave it."""
    tests_passed: int = 0
    tests_total: int = 0
    tests_skipped: int = 0
    failed_test: str = ""
    attempt_id: int | None = None
    published: bool | None = None


class VerdictTallyRow(Facets, table=True):
    """The number of live samples with the same facets, like `TallyRow`, but counted by each scorer's
    verdicts.
    """

    __tablename__ = "verdict_tally"
    __table_args__ = (
        PrimaryKeyConstraint("scorer", *Facets.model_fields, "version"),
        {"sqlite_with_rowid": False},
    )

    scorer: str
    version: int
    samples: int


class VerdictProblemTallyRow(ScorePlace, table=True):
    __tablename__ = "verdict_problem_tally"
    __table_args__ = (
        PrimaryKeyConstraint("scorer", *ScorePlace.model_fields, "problem"),
        {"sqlite_with_rowid": False},
    )

    scorer: str
    problem: str
    samples: int
    passed: int


class VerdictRepeatTallyRow(ScorePlace, table=True):
    __tablename__ = "verdict_repeat_tally"
    __table_args__ = (
        PrimaryKeyConstraint("scorer", *ScorePlace.model_fields, "samples", "passed"),
        {"sqlite_with_rowid": False},
    )

    scorer: str
    samples: int
    passed: int
    problems: int


class ReplyRow(Row, table=True):
    __tablename__ = "reply"
    sample_id: int = Field(primary_key=True, foreign_key="sample.id")
    prompt: str = ""
    text: str
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    suite: str | None = None
    provenance: dict[str, Any] | None = Field(default=None, sa_type=JSON)


class SampleCellsRow(Numbered, table=True):
    """The row of a table that a sample came from. `ImportedRow` says what the columns hold."""

    __tablename__ = "sample_cells"

    sample_id: int = Field(foreign_key="sample.id", ondelete="CASCADE", index=True, unique=True)
    facets: str
    rollout: int | None = None
    rollouts: int | None = None
    elsewhere: str
    cells: str


class ProblemCellsRow(Numbered, table=True):
    """The row of a table without replies that a problem came from."""

    __tablename__ = "problem_cells"

    problem_id: int = Field(foreign_key="problem.id", ondelete="CASCADE", index=True, unique=True)
    facets: str
    elsewhere: str
    cells: str


class AnnotationRow(Row, table=True):
    __tablename__ = "annotation"
    sample_id: int = Field(primary_key=True, foreign_key="sample.id")
    tags: list[str] = Field(default_factory=list, sa_type=JSON, nullable=False)
    note: str = ""
    tokens: dict[str, list[str]] = Field(default_factory=dict, sa_type=JSON, nullable=False)
    """This and `removed` let a merge tell what was removed from what is new. See `store/marks.py`."""
    removed: list[str] = Field(default_factory=list, sa_type=JSON, nullable=False)


class RunRow(Numbered, table=True):
    __tablename__ = "run"
    kind: str
    selection: str
    settings: dict[str, Any] = Field(sa_type=JSON)
    state: str = RunState.ACTIVE
    total: int = 0
    done: int = 0
    passed: int = 0
    ungraded: int = 0
    busy_seconds: float = 0
    created_at: float = Field(default_factory=time.time)
    finished_at: float | None = None
    feeder_id: int | None = Field(default=None, foreign_key="run.id")
    note: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    boxes: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON, nullable=False)
    preparing: str = ""
    cut_off: int = 0
    adaptations: list[dict[str, str]] = Field(default_factory=list, sa_type=JSON, nullable=False)
    item_seconds: float | None = None


class ItemRow(Numbered, table=True):
    """Work that a run has yet to do. It leaves the queue in the transaction that stores its result."""

    __tablename__ = "item"
    run_id: int = Field(foreign_key="run.id", index=True)
    kind: str = ItemKind.GRADE
    sample_id: int | None = Field(default=None, foreign_key="sample.id", index=True)
    problem_id: int | None = Field(default=None, foreign_key="problem.id", index=True)
    payload: str | None = None
    """Edited code to try in place of the sample's code, or the request to make of a model."""
    lease: str | None = None


IS_BY_JUDGE = sqlalchemy.text("graded_by = 'judge'")


class AttemptRow(Numbered, table=True):
    """One verdict on one sample, with everything that produced it. The row is never changed."""

    __tablename__ = "attempt"
    __table_args__ = (Index("attempt_question", "cache_key", sqlite_where=IS_BY_JUDGE),)

    sample_id: int = Field(foreign_key="sample.id", index=True)
    run_id: int | None = Field(default=None, foreign_key="run.id", index=True)
    trial: bool = False
    """Whether edited code or a forced language was tried. A trial never becomes a sample's verdict."""
    status_before: Status = enum_column(Status, Status.PENDING)
    """The sample's status before this attempt. For the grader's attempts it ignores any override."""
    status: Status = enum_column(Status)
    blame: Blame | Empty = enum_column(Blame)
    cause: str = ""
    summary: str = ""
    message: str = ""
    tests_passed: int = 0
    tests_total: int = 0
    language: str = ""
    language_source: str = ""
    code: str = ""
    file_name: str = ""
    other_files: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    steps: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    """Each command with its limits, ending, output, time and memory."""
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    cpu_seconds: float = 0
    memory_mb: float = 0
    toolchain: str = ""
    sandbox: str = ""
    host: str = ""
    cached: bool = False
    created_at: float
    edited: bool = False
    answer: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    tests: Any = Field(default=None, sa_type=JSON, nullable=True)
    test_code: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """Long test code that has been cut out of `code`, and where it stood."""
    cache_key: str = ""
    action: Action = enum_column(Action, Action.GRADE)
    rules: int = RULES
    kind: Kind | Empty = enum_column(Kind)
    name: str = ""
    graded_by: GradedBy | Empty = enum_column(GradedBy)
    due_to_reply: bool = False
    missing: list[list[str]] | None = Field(default=None, sa_type=JSON)
    """The language and the name of each library that it lacked."""
    libraries: dict[str, str] | None = Field(default=None, sa_type=JSON)
    suites: str = ""
    cause_id: str = ""
    tests_skipped: int = 0
    uncounted: bool = False
    failed_test: str = ""
    lookup: bool = False
    graded_with: str = ""
    scorer: str = ""
    version: int = 0


class TextRow(Row, table=True):
    """A large text, compressed. Other rows refer to it by its digest."""

    __tablename__ = "text"

    digest: str = Field(primary_key=True)
    data: bytes


class CachedOutcomeRow(Row, table=True):
    __tablename__ = "cached_outcome"

    key: str = Field(primary_key=True)
    outcome: str


class BatchRequestRow(Row, table=True):
    """A record of how a prompt in a batch file was made, since the file of results will not say."""

    __tablename__ = "batch_request"

    custom_id: str = Field(primary_key=True)
    model: str
    generation: dict[str, Any] = Field(sa_type=JSON, nullable=False)
