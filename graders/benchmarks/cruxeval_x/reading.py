"""Reads CRUXEval-X's files: the dataset in both layouts, submissions, result files and raw replies."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from graders.benchmarks.cruxeval_x import dialects, examples, programs
from graders.benchmarks.cruxeval_x.dialect import Dialect, Direction
from graders.benchmarks.reader_types import (
    Claim,
    Fit,
    ImportContext,
    ImportOptions,
    ProblemFile,
    ReplyFile,
    SupplementFile,
)
from graders.files.entries import REPLY_FIELDS, Entry, Numbering, entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.spool import Replies
from graders.languages import names
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.reply import Reply

_ANSWER_FIELDS = ("answer", *REPLY_FIELDS)


_FILE_NAME = re.compile(r"(?:(.+)[_.-])?([^_.-]+)[_-](input|output)(?:[_.-].*)?", re.IGNORECASE)


class ReplyForm(Details):
    raw: bool = False
    """Whether the reply is the model's whole text, from which the answer has yet to be extracted."""


_RAW = ReplyForm(raw=True).stored()


def recognise(file: InputFile, options: ImportOptions) -> Claim | None:
    """Says whether a file is CRUXEval-X's.

    A file of problems is named after its language. One of replies may have the task in its name too.
    """
    if _has_programs(file) and not (examples.is_in(file) or file.count(*_ANSWER_FIELDS)):
        tails = list(filter(file.has, ("input_reasoning", "output_reasoning")))
        fit = Fit.SURE if tails else Fit.POSSIBLE
        return Claim(fit, ["a language", "id", "code", *tails], holds_problems=True)
    if file.is_spreadsheet and not options.benchmark:
        return None
    has_examples = _has_programs(file) and examples.is_in(file)
    has_answers = _is_answered(file) and (_declares_tasks(file) or options.benchmark)
    if has_examples or has_answers or (_named(file) and file.has("id")):
        return Claim(Fit.POSSIBLE, ["an id", "an answer", "a language", "a task"])
    return None


def read_problems(file: InputFile) -> ProblemFile:
    dialect = _dialect(file.location.stem)
    assert dialect
    records: dict[tuple[str, str], Problem] = {}
    codeless, unasked = [], []
    for entry in entries(file.records):
        if set(entry.fields) == {"id"}:  # the published mark of a problem that this language lacks
            continue
        if not entry.text("code"):
            codeless.append(entry.key())
            continue
        of_entry = list(_problems(entry, dialect))
        if len(of_entry) < len(Direction):
            unasked.append(entry.key())
        for record in of_entry:
            if records.setdefault((record.group, record.key), record) is not record:
                raise entry.error(f"the id {record.key} is used twice")
    if not records:
        raise BadFileError(f"none of its programs has the check of CRUXEval-X's {dialect.language} problems")
    notes = [
        *_note("left out, since there is no 'code' in", codeless),
        *_note("no call or no expected value was found in the check of", unasked),
    ]
    return ProblemFile(list(records.values()), notes)


def read_replies(file: InputFile, context: ImportContext) -> ReplyFile | SupplementFile:
    if examples.is_in(file) and (dialect := _dialect(file.location.stem)) and _has_programs(file):
        return examples.read(file, dialect)
    if named := _named(file):
        model, dialect, task = named
        if not _is_answered(file) and any(map(_lacks_answer, entries(file.known_by))):
            raise BadFileError(f"no entry has an answer; expected one of {', '.join(_ANSWER_FIELDS)}")
    elif _declares_tasks(file):
        model, dialect, task = file.location.stem, None, None
    else:
        raise BadFileError("name it like py_input.json, or give each entry a 'language' and a 'task'")
    numbering, records, unanswered = Numbering(), Replies(), list[str]()
    for entry in entries(file.stream()):
        unanswered += [entry.key()] if _lacks_answer(entry) else []
        own_dialect, own_task = (dialect, task) if dialect and task else _declared(entry)
        for text, fields in _answers(entry, own_task, own_dialect):
            key = entry.key()
            records.append(
                Reply(
                    group=own_task,
                    fixed_language=own_dialect.language,
                    key=key,
                    n=numbering.next(entry, key, own_dialect.short_name + own_task),
                    position=entry.position,
                    text=text,
                    **fields,
                )
            )
    notes = [*numbering.notes, *_note("left out, since there is no answer in", unanswered)]
    return ReplyFile(model, "", records, notes)


def _note(complaint: str, ids: Sequence[str], most: int = 20) -> list[str]:
    """Returns a warning that names these ids, or no warning if there are none."""
    more = f" and {len(ids) - most:,} more" if len(ids) > most else ""
    return [f"{complaint} id {', '.join(ids[:most])}{more}"] if ids else []


def _lacks_answer(entry: Entry) -> bool:
    """Says whether an answer is missing.

    Published results give only `id` and `res` for a problem left out.
    """
    return not set(entry.fields) <= {"id", "res"} and not any(name in entry.fields for name in _ANSWER_FIELDS)


def _has_programs(file: InputFile) -> bool:
    return not file.is_spreadsheet and file.has("id", "code") and _dialect(file.location.stem) is not None


def _is_answered(file: InputFile) -> bool:
    return any(file.has("id", name) for name in _ANSWER_FIELDS)


def _declares_tasks(file: InputFile) -> bool:
    return file.has("task") and file.count("language", "lang") > 0


def _named(file: InputFile) -> tuple[str, Dialect, Direction] | None:
    """Returns the model, language and task in a name such as wren_py_input.json, or wren/py_input.json."""
    match = _FILE_NAME.fullmatch(file.location.stem)
    if match is None or (dialect := _dialect(match[2])) is None:
        return None
    return match[1] or next(iter(file.location.folders), ""), dialect, Direction(match[3].lower())


def _dialect(word: str) -> Dialect | None:
    return dialects.BY_LANGUAGE.get(names.canonical(word) or "")


def _declared(entry: Entry) -> tuple[Dialect, Direction]:
    language, task = (
        entry.text("language") or entry.text("lang"),
        entry.text("task").lower().partition("_")[0],
    )
    if (dialect := _dialect(language)) is None:
        raise entry.error(f"CRUXEval-X has no language '{language}'")
    if task not in tuple(Direction):
        raise entry.error("'task' must be input or output")
    return dialect, Direction(task)


def _problems(entry: Entry, dialect: Dialect) -> Iterator[Problem]:
    code = entry.text("code").replace("```", "")
    slots = programs.slots(code, dialect)
    for task in Direction:
        if tail := entry.text(f"{task}_reasoning"):
            asked = programs.question(code, tail, dialect)
            if dialect.hole(task) not in tail:
                raise entry.error(f"'{task}_reasoning' lacks {dialect.hole(task)}")
        elif task in slots:
            asked = programs.with_hole(code, slots[task], task, dialect)
        else:
            continue
        reference = code[slots[task]] if task in slots else ""
        yield Problem(
            group=task, language=dialect.language, key=entry.key(), prompt=asked, reference=reference
        )


def _answers(entry: Entry, task: Direction, dialect: Dialect) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each answer in an entry, with more fields for its Reply.

    A problem that was left out has none.
    """
    field = next((name for name in _ANSWER_FIELDS if name in entry.fields), None)
    code, result = entry.text("code"), entry.fields.get("res")
    for text in entry.texts(field) if field else ():
        filled = isinstance(result, bool) or dialect.hole(task) not in code
        asked = programs.unfill(code, text, task, dialect) if code and filled else code
        if asked is None and dialect.hole(task) not in code:
            raise entry.error(f"its code holds neither {dialect.hole(task)} nor the answer in a check")
        # An answer that comes with its question was extracted by someone else, and is taken as it is.
        raw = field != "answer" or (not code and "[ANSWER]" in text.upper())
        published = result if isinstance(result, bool) else None
        yield text, {"prompt": asked or code, "details": _RAW if raw else {}, "published": published}
