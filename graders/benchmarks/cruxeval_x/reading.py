"""CRUXEval-X's files: the dataset in both layouts, submissions, result files and raw replies."""

import re
from collections.abc import Iterator
from typing import Any

from graders.benchmarks.benchmark import ProblemFile, ReplyFile, Setting, SupplementFile
from graders.benchmarks.cruxeval_x import dialects, examples, programs
from graders.benchmarks.cruxeval_x.dialect import Dialect, Task
from graders.importing.entries import REPLY_FIELDS, Entry, Numbering, entries
from graders.importing.errors import BadFileError
from graders.importing.files import InputFile
from graders.replies import names
from store.records import ProblemRecord, ReplyRecord

_ANSWER_FIELDS = ("answer", *REPLY_FIELDS)


def read_problems(file: InputFile) -> ProblemFile | None:
    dialect = _dialect(file.location.stem)
    if dialect is None or examples.is_in(file) or not file.has("id", "code"):
        return None
    if any(file.has(name) for name in _ANSWER_FIELDS):
        return None
    records: dict[tuple[str, str], ProblemRecord] = {}
    unasked = []
    for entry in entries(file.records):
        found = list(_problems(entry, dialect)) if entry.text("code") else None
        if found is not None and len(found) < len(Task):
            unasked.append(entry.key())
        for record in found or ():
            if records.setdefault((record.group, record.key), record) is not record:
                raise entry.error(f"the id {record.key} is used twice")
    if not records:
        raise BadFileError(f"none of its programs has the check of CRUXEval-X's {dialect.language} problems")
    note = f"no call or no expected value was found in the check of id {', '.join(unasked[:20])}"
    return ProblemFile(list(records.values()), (note,) * bool(unasked))


def read_replies(file: InputFile, setting: Setting) -> ReplyFile | SupplementFile | None:
    if examples.is_in(file) and (dialect := _dialect(file.location.stem)) and file.has("id", "code"):
        return examples.read(file, dialect)
    named = re.fullmatch(
        r"(?:(.+)[_.-])?([^_.-]+)[_-](input|output)(?:[_.-].*)?", file.location.stem, re.IGNORECASE
    )
    dialect = _dialect(named[2]) if named else None
    answered = any(file.has("id", name) for name in _ANSWER_FIELDS)
    if named and dialect and file.has("id"):
        model, task = named[1] or next(iter(file.location.folders), ""), Task(named[3].lower())
        if not answered and any(set(entry.fields) - {"id", "res"} for entry in entries(file.records)):
            raise BadFileError(f"no entry has an answer; expected one of {', '.join(_ANSWER_FIELDS)}")
    elif answered and file.has("task") and any(file.has(n) for n in ("language", "lang")):
        model, task = file.location.stem, None
    elif answered and setting.chosen:
        raise BadFileError("name it like py_input.json, or give each entry a 'language' and a 'task'")
    else:
        return None
    numbering, records = Numbering(), []
    for entry in entries(file.records):
        own_dialect, own_task = (dialect, task) if dialect and task else _declared(entry)
        for text, fields in _answers(entry, own_task, own_dialect):
            key = entry.key()
            records.append(
                ReplyRecord(
                    group=own_task,
                    fixed_language=own_dialect.language,
                    key=key,
                    n=numbering.next(entry, key, own_dialect.short_name + own_task),
                    position=entry.position,
                    text=text,
                    **fields,
                )
            )
    return ReplyFile(model, "", records, numbering.notes)


def _dialect(word: str) -> Dialect | None:
    return dialects.BY_LANGUAGE.get(names.canonical(word) or "")


def _declared(entry: Entry) -> tuple[Dialect, Task]:
    language, task = (
        entry.text("language") or entry.text("lang"),
        entry.text("task").lower().partition("_")[0],
    )
    if (dialect := _dialect(language)) is None:
        raise entry.error(f"CRUXEval-X has no language '{language}'")
    if task not in tuple(Task):
        raise entry.error("'task' must be input or output")
    return dialect, Task(task)


def _problems(entry: Entry, dialect: Dialect) -> Iterator[ProblemRecord]:
    code = entry.text("code").replace("```", "")
    slots = programs.slots(code, dialect)
    for task in Task:
        if tail := entry.text(f"{task}_reasoning"):
            asked = programs.question(code, tail, dialect)
            if dialect.hole(task) not in tail:
                raise entry.error(f"'{task}_reasoning' lacks {dialect.hole(task)}")
        elif task in slots:
            asked = programs.with_hole(code, slots[task], task, dialect)
        else:
            continue
        reference = code[slots[task]] if task in slots else ""
        yield ProblemRecord(
            group=task, language=dialect.language, key=entry.key(), prompt=asked, reference=reference
        )


def _answers(entry: Entry, task: Task, dialect: Dialect) -> Iterator[tuple[str, dict[str, Any]]]:
    """Nothing for a problem that was left out."""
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
        yield text, {"prompt": asked or code, "details": {"raw": True} if raw else {}, "published": published}
