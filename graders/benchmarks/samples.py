"""Reads rows that have an id and a reply, and may also hold their problem."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks.reader_types import ImportOptions, ReplyFile
from graders.files import chats, imported_rows, nested
from graders.files.columns import FURTHER_TESTS, LAST_RESORT, ROLES
from graders.files.entries import CHAT_FIELDS, LOGGED, REPLY_FIELDS, Cells, Entry, Numbering, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.names import is_descriptive
from graders.files.spool import Replies, Spool
from graders.languages import names
from graders.model.finish import Finish
from graders.model.problem import Problem
from graders.model.reply import Provenance, Reply
from graders.model.suite import NEXT_PIECE
from graders.model.text import storable

COLUMNS = (
    LOGGED,
    "solution",
    "completion",
    "completions",
    *REPLY_FIELDS[:-1],
    "generated_code",
    *LAST_RESORT,
)
"""The columns in which a row's replies are looked for, in this order."""
_NO_FACETS = (*COLUMNS, *ROLES["prompt"], *ROLES["tests"])
_STATUSES = ("base_status", "plus_status", "status")
_VERDICTS = ("passed", "is_correct", "correct")
_WORDS = dict.fromkeys(("true", "1", "1.0"), True) | dict.fromkeys(("false", "0", "0.0"), False)


def _reply_columns(file: InputFile) -> list[str]:
    """Returns the columns that may hold replies.

    A column of chats counts only if they have an answer, and `output` only if there is no `input`.
    """
    columns = [name for name in COLUMNS if file.has(name) and name not in CHAT_FIELDS]
    columns += ["output"] if file.has("output") and not file.has("input") else []
    asked = (name for name in CHAT_FIELDS if file.has(name) and not columns)
    rows = [Entry(0, row) for row in file.known_by[:20] if isinstance(row, dict)]
    return columns or [name for name in asked if any(chats.is_answered(row.data(name)) for row in rows)]


def reply_column(file: InputFile, options: ImportOptions | None = None) -> str:
    """Returns the column of replies that the user names, or else the usual one.

    It is empty if there is none.
    """
    if options and (chosen := options.columns.get("reply", "").strip().lower()):
        if not file.has(chosen):
            raise BadFileError(f"it has no column '{chosen}'")
        return chosen
    return next(iter(_reply_columns(file)), "")


def column_to_read(file: InputFile, options: ImportOptions, benchmark: str, *, has_problems: bool) -> str:
    """Returns the column of replies, and raises or notes it if a second column could hold them too.

    Among a dataset's columns, one of the two may be its reference.
    """
    column, rivals = reply_column(file, options), _reply_columns(file)
    if len(rivals) > 1 and column != LOGGED and "reply" not in options.columns:
        advice = f"--benchmark {benchmark} --reply-column"
        if has_problems:
            raise BadFileError(f"which of {', '.join(rivals)} holds the reply? Say it with {advice}")
        if rivals != ["solution", "completion"]:  # EvalPlus's own rule
            file.note(f"the replies are taken from `{column}`, and not `{rivals[1]}`. {advice} chooses")
    return column


def ids(file: InputFile, column: str = "task_id") -> Iterator[str]:
    """Yields the ids by which a file can be recognised."""
    root = column.partition(".")[0]
    rows = (row for row in file.known_by if isinstance(row, dict) and (root in row or column in row))
    keys = (nested.at(row, column) for row in rows)
    return (str(key).strip().removesuffix(".0") for key in keys if key is not None)


def has_tests(file: InputFile, other_than: Collection[str] = ()) -> bool:
    return bool(file.count(*{*ROLES["tests"], *FURTHER_TESTS}.difference(other_than)))


def with_further_tests(code: str, entry: Entry, usual_columns: Collection[str]) -> str:
    """Adds the test code in columns that the benchmark's own rows lack. Each column is run by itself."""
    further = (
        entry.lines(name) for name in entry.fields if name in FURTHER_TESTS and name not in usual_columns
    )
    return NEXT_PIECE.join([code, *map("\n".join, filter(None, further))])


def is_in_python(file: InputFile) -> bool:
    """Says whether no row names another language."""
    return all(names.of_label(label) == "python" for label in ids(file, "language"))


def published(entry: Entry) -> Any:
    """Returns the verdict that a row states: true, false or None, or a list with one for each reply."""
    statuses = [entry.fields[name] for name in _STATUSES if entry.fields.get(name)]
    if statuses and all(status in ("pass", "fail", "timeout") for status in statuses):
        return all(status == "pass" for status in statuses)
    stated = next((value for name in _VERDICTS if (value := entry.data(name)) not in (None, "")), None)
    return list(map(_truth, stated)) if isinstance(stated, list) else _truth(stated)


def _truth(value: Any) -> bool | None:
    """Reads a cell as a pass or a failure. A reward between 0 and 1 is partial credit, and so no pass."""
    if isinstance(value, int | float):
        return value == 1 if -1 <= value <= 1 else None
    return _WORDS.get(value.strip().lower()) if isinstance(value, str) else None


def provenances(entry: Entry, count: int, column: str = "") -> list[Provenance | None]:
    """Returns how each of a row's replies ended, for those that were not allowed to finish.

    This is read from the server's answer if the column of replies holds all of it, or else from the column
    `finish_reason`.
    """
    columns = [column] if column else REPLY_FIELDS
    answers = (
        entry.data(name) if isinstance(entry.fields, Cells) else entry.fields.get(name) for name in columns
    )
    endings: Any = next(filter(None, map(chats.endings_of, answers)), None) or entry.data("finish_reason")
    if not isinstance(endings, list):
        endings = [endings] * count
    if len(endings) != count:
        return [None] * count
    return [
        Provenance(finish_reason=storable(ending))
        if isinstance(ending, str) and Finish.of(ending) is not Finish.COMPLETE
        else None
        for ending in endings
    ]


def _model(entry: Entry) -> str:
    return (entry.text("model") or entry.text("model_name")).strip()


class Samples:
    """Collects a file's replies, and the problems that come with them."""

    def __init__(self, file: InputFile, *, is_named_by_path: bool = False) -> None:
        """Starts an empty collection.

        If a column names a single model, that is the model's name. With `is_named_by_path`, the file's name
        wins over it, unless that only describes the content, like `results`.
        """
        self._spool = Spool()
        self._has_own_name = is_named_by_path and not is_descriptive(file.location.stem)
        rows = entries(file.stream()) if file.count("model", "model_name") else ()
        self._models = set(map(_model, rows)) - {""}
        self._by_model: defaultdict[str, Replies] = defaultdict(lambda: Replies(self._spool))
        self._numbering = Numbering()
        self._problems: dict[tuple[str, ...], Problem] = {}

    @property
    def is_empty(self) -> bool:
        return not self._by_model

    def add(self, entry: Entry, texts: list[str], verdict: Any = None, **fields: Any) -> None:
        """Adds a row's replies. `fields` are those of Reply, with at least the group and the key."""
        verdicts = verdict if isinstance(verdict, list) else [verdict] * len(texts)
        if len(verdicts) != len(texts):
            raise entry.error(f"it has {len(texts)} replies and {len(verdicts)} verdicts")
        model = _model(entry) if len(self._models) > 1 else ""
        scope = f"{model}\n{fields['group']}\n{fields.get('fixed_language')}"
        rows = imported_rows.of_replies(entry, self._spool, texts, fields.get("prompt", ""), _NO_FACETS)
        endings = provenances(entry, len(texts))
        for text, passed, row, provenance in zip(texts, verdicts, rows, endings, strict=True):
            reply = Reply(
                n=self._numbering.next(entry, fields["key"], scope),
                position=entry.position,
                text=text,
                provenance=provenance,
                published=passed if isinstance(passed, bool) else None,
                row=row,
                **fields,
            )
            self._by_model[model].append(reply)

    def add_problem(self, entry: Entry, problem: Problem) -> None:
        first = self._problems.setdefault((problem.group, problem.language, problem.key), problem)
        if (first.prompt, first.suite) != (problem.prompt, problem.suite):
            raise entry.error(f"an earlier entry has the id {problem.key} for another problem")

    def files(
        self, model: str, variant: str = "", notes: Sequence[str] = (), joint_model: str = ""
    ) -> list[ReplyFile]:
        """Returns the replies of `model` or, if a column names several models, those of each.

        Repeated ids are how these files hold several samples, so they get no warning.
        """
        if self.is_empty:
            raise BadFileError("it holds no reply")
        is_one = len(self._by_model) == 1
        model = min(self._models) if len(self._models) == 1 and not self._has_own_name else model
        first, *rest = (
            ReplyFile(model if is_one else name or model, variant, replies)
            for name, replies in self._by_model.items()
        )
        problems = list(self._problems.values())
        return [
            replace(first, notes=notes, problems=problems, joint_model=joint_model if is_one else ""),
            *rest,
        ]
