"""Telling which column of a table is which."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from graders.benchmarks.benchmark import ReplyFile, Setting
from graders.importing.entries import REPLY_FIELDS, Entry, Numbering, entries
from graders.importing.errors import BadFileError, UnclearColumnsError
from graders.importing.files import TABLE_SUFFIXES, InputFile
from graders.replies import names
from store.records import ReplyRecord

ROLES = {
    "reply": (*REPLY_FIELDS, "completions", "solution", "code", "output", "answer", "generated_code"),
    "language": ("language", "lang"),
    "model": ("model", "model_name"),
    "id": ("id", "task_id", "problem_id"),
    "tests": ("tests", "test"),
    "prompt": ("prompt", "question", "instruction"),
}
"""The names that make a column obvious, as long as only one column has any of them."""


def read_replies(file: InputFile, setting: Setting) -> list[ReplyFile] | None:
    """Nearly any file would fit, so one in a folder is taken only if the user says so."""
    if not (file.location.named or setting.chosen):
        return None
    rows = file.table or file.records
    known = list(dict.fromkeys(name for row in rows if isinstance(row, dict) for name in row))
    if not known and file.location.name.lower().endswith(TABLE_SUFFIXES):
        raise BadFileError("it has no rows below its first line, which must hold the headings")
    if not known:
        return None
    columns, numbering = _columns(known, setting.columns), Numbering()
    records: defaultdict[str, list[ReplyRecord]] = defaultdict(list)
    for entry in entries(rows):
        model, prompt, label = (entry.text(columns.get(role, "")) for role in ("model", "prompt", "language"))
        model, label = model.strip() or file.location.stem, label.strip() or setting.language
        language = names.of_label(label) or label.lower()
        key = entry.key(columns["id"]) if "id" in columns else str(entry.position + 1)
        tests = _tests(entry, columns.get("tests", ""))
        for text in entry.texts(columns["reply"]):
            record = ReplyRecord(
                group=setting.group or file.location.stem,
                fixed_language=language,
                key=key,
                n=numbering.next(entry, key, f"{model}\n{language}"),
                position=entry.position,
                prompt=prompt,
                text=text,
                details={"tests": tests} if tests else {},
            )
            records[model].append(record)
    said = ", ".join(f"{role} from `{column}`" for role, column in columns.items())
    notes = (f"no benchmark's file, so read by its columns: {said}",) * (not setting.chosen) + numbering.notes
    return [ReplyFile(model, "", own, notes * (not n)) for n, (model, own) in enumerate(records.items())]


def _columns(known: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """An empty choice means that no column has the role."""
    chosen = {role: name.strip().lower() for role, name in chosen.items()}
    if unknown := [name for name in chosen.values() if name and name not in known]:
        raise BadFileError(f"it has no column '{unknown[0]}'; its columns are {', '.join(known)}")
    free = [name for name in known if name not in chosen.values()]
    fitting = {
        role: [chosen[role]]
        if role in chosen
        else [name for name in free if re.sub("[ -]", "_", name) in usual]
        for role, usual in ROLES.items()
    }
    columns = {role: found[0] for role, found in fitting.items() if len(found) == 1 and found[0]}
    for role, found in fitting.items():
        if len(found) > 1 or (role == "reply" and role not in columns):
            question = f"which of {', '.join(found[:20] if len(found) > 1 else known[:20])} holds the {role}?"
            raise UnclearColumnsError(f"{question} Say it with --{role}-column", known, columns)
    return columns


def _tests(entry: Entry, column: str) -> Any:
    """Code, or a list of inputs with their outputs."""
    value = entry.fields.get(column)
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return entry.as_text("\n".join(value), column)
    if isinstance(value, list) or re.match(r'\s*\[\s*(?:\{\s*"|\]\s*$)', entry.text(column)):
        return entry.as_tests(value)
    return entry.text(column).strip("\r\n").rstrip()
