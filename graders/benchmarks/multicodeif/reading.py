"""Reads MultiCodeIF's prompt files and reply files."""

import json
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from graders.benchmarks import samples
from graders.benchmarks.multicodeif import variants
from graders.benchmarks.reader_types import (
    Claim,
    Fit,
    Groups,
    ImportContext,
    ImportOptions,
    ProblemFile,
    ReplyFile,
)
from graders.files.entries import Entry, Numbering, entries
from graders.files.inputs import InputFile
from graders.files.spool import Replies
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.text import storable

TIMESTAMP = r"_\d{8}(?:_\d{6})?$"


class Constraint(Details):
    """What a problem asks of the code, in MultiCodeIF's own categories."""

    category: str
    constraint: str
    earlier: tuple[str, ...] = ()
    """The labels of the earlier levels, which a multi-level reply must meet as well."""


def recognise(file: InputFile, options: ImportOptions) -> Claim | None:
    """Recognises a file of prompts and answers, or a file of replies with pairs in the field `response`."""
    # A details export has a prompt file's keys too, and so may a file of replies.
    is_other = file.is_spreadsheet or file.count("is_matched", *samples.COLUMNS)
    is_table = samples.has_tests(file) and not (options.benchmark or file.has("constraint"))
    if file.has("prompt", "answer") and not (is_other or is_table):
        marks = list(filter(file.has, ("prompt", "answer", "id", "category", "constraint", "level")))
        return Claim(Fit.SURE if "constraint" in marks else Fit.POSSIBLE, marks, holds_problems=True)
    if not file.has("response") or (file.has("tests") and not options.benchmark):
        return None
    lists = (response for response in map(_response, file.known_by) if isinstance(response, list))
    is_paired = any(not pairs or isinstance(pairs[0], list | None) for pairs in lists)
    return Claim(Fit.POSSIBLE) if options.benchmark or is_paired else None


def group_of(path: str, variant: str, groups: Groups) -> str:
    """Returns the group that a file of replies belongs to, judging by its name.

    That is the longest prompt file's name with which it starts, or else the part before the model's name.
    """
    file = PurePosixPath(path)
    stem = re.sub(r"(?i)\.(?:json|jsonl|ndjson|parquet|arrow)(?:\.(?:gz|bz2|xz|zstd?))?$", "", file.name)
    fitting = [
        group
        for dataset, group in groups
        if variants.may_answer(variant, dataset) and f"{_plain(stem)}_".startswith(f"{_plain(group)}_")
    ]
    if fitting:
        return max(fitting, key=len)
    name, stamped = re.subn(TIMESTAMP, "", stem)
    model = name.lower().rfind(f"_{file.parent.name.lower()}")
    if model > 0:
        return name[:model]
    return (name.rpartition("_")[0] or name) if stamped else name


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")


def _response(record: object) -> object:
    return record.get("response") if isinstance(record, dict) else None


def read_problems(file: InputFile) -> ProblemFile:
    dataset = variants.of_folder(next(iter(file.location.folders), ""))
    return ProblemFile(problems_in(file.records, dataset, file.location.stem))


def problems_in(records: Sequence[object], dataset: str, group: str) -> list[Problem]:
    problems: dict[str, Problem] = {}
    chain: list[str] = []
    for entry in entries(records):
        key = entry.key() if "id" in entry.fields else str(entry.position + 1)
        if key in problems:
            raise entry.error(f"the id {key} is used twice")
        answer, level = entry.fields.get("answer"), entry.text("level")
        asked = Constraint(category=entry.text("category"), constraint=entry.text("constraint"))
        chain = chain if level == str(len(chain)) else []
        if chain:
            asked = Constraint(category=asked.category, constraint=asked.constraint, earlier=tuple(chain))
        problems[key] = Problem(
            dataset=dataset,
            group=group,
            key=key,
            level=level,
            prompt=entry.nonblank_text("prompt"),
            reference=storable(json.dumps(answer))
            if isinstance(answer, list | dict)
            else entry.text("answer"),
            details=asked.stored(),
        )
        if level == str(len(chain)):
            chain.append(problems[key].reference)
    return list(problems.values())


def read_replies(file: InputFile, context: ImportContext) -> ReplyFile:
    groups = context.groups
    folders = iter(file.location.folders)
    model, above = next(folders, ""), next(folders, "")
    variant = variants.of_folder(above)
    group = group_of(str(file.location.path), variant, groups)
    numbering, records, notes = Numbering(), Replies(), list[str]()
    if not any(name == group and variants.may_answer(variant, dataset) for dataset, name in groups):
        notes.append(
            f"Prompt file not found: {group}.json. Until it is imported, the recorded prompts are used"
        )
    for entry in entries(file.stream()):
        key = entry.key() if "id" in entry.fields else str(entry.position + 1)
        prompt, text = _exchange(entry)
        if (
            isinstance(response := entry.fields["response"], list)
            and sum(isinstance(pair, list) for pair in response) > 1
        ):
            notes.append("of several [prompt, reply] pairs in one entry, only the first is taken")
        n = numbering.next(entry, key)
        records.append(Reply(group=group, key=key, n=n, position=entry.position, prompt=prompt, text=text))
    return ReplyFile(model or file.location.stem, variant, records, (*numbering.notes, *dict.fromkeys(notes)))


def _exchange(entry: Entry) -> tuple[str, str]:
    match entry.require("response"):
        case [[prompt, reply], *_]:
            return entry.as_text(prompt, "prompt"), entry.as_text(reply, "reply")
        case str() | None | [] | [None] | [[]] as reply:
            return "", entry.as_text(reply, "response") if isinstance(reply, str) else ""
    raise entry.error("'response' must be [[prompt, reply]]")
