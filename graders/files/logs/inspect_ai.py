"""Reads Inspect's logs: `.eval`, which is a zip of JSON files, and `.json`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from graders.files import chats, documents, limits
from graders.files.columns import is_of_ids
from graders.files.compression import UNREADABLE, zipfile
from graders.files.entries import LOGGED
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.locations import Format
from graders.files.logs.log import HarnessLog
from graders.files.walking import check_archive
from toolchains.errors import reason

_HEADERS = ("header.json", "_journal/start.json")
"""The files that may hold a log's header. A run that is still going, or was killed, has only the second."""
_VERDICTS: dict[object, bool] = {"C": True, "I": False, "N": False, 1: True, 0: False}
_ENDINGS = {"max_tokens": "length", "model_length": "length", "content_filter": "content_filter"}


def read(file: InputFile) -> HarnessLog | None:
    is_zip = file.location.format is Format.INSPECT
    header = next(_members(file, is_header=True), None) if is_zip else file.document
    run = header.get("eval") if isinstance(header, dict) else None
    if not (isinstance(header, dict) and isinstance(run, dict) and {"task", "model"} <= run.keys()):
        if is_zip:
            raise BadFileError("it has no header.json, as a log of Inspect has")
        return None

    def rows(log: HarnessLog) -> Iterator[dict[str, Any]]:
        if header.get("status") != "success":
            log.note("the run did not finish, so samples may be missing")
        if is_zip:
            return _rows(_members(file, is_header=False), log)
        return _rows(
            header["samples"] or () if "samples" in header else file.stream() if file.is_large else (), log
        )

    return HarnessLog(file, "Inspect", str(run["task"]), str(run["model"]), rows)


def _members(file: InputFile, *, is_header: bool) -> Iterator[Any]:
    try:
        with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
            check_archive(len(archive.infolist()), sum(member.file_size for member in archive.infolist()))
            present = set(archive.namelist())
            samples = sorted(
                (name for name in present if re.fullmatch(r"samples/.+\.json", name)), key=_order
            )
            for name in [name for name in _HEADERS if name in present] if is_header else samples:
                limits.check(archive.getinfo(name).file_size, limits.FILE_BYTES, name)
                yield documents.values_in(archive.read(name).decode())[0]
    except (*UNREADABLE, UnicodeDecodeError) as error:
        raise BadFileError(f"not a whole log of Inspect: {reason(error)}") from error


def _order(name: str) -> str:
    """Returns a sort key that puts epoch 2 before epoch 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def _rows(samples: Iterable[Any], log: HarnessLog) -> Iterator[dict[str, Any]]:
    unanswered, is_empty = [], True
    for sample in samples:
        choices = (sample.get("output") or {}).get("choices") or []
        if not choices:
            unanswered.append(str(sample["id"]))
            continue
        attached = sample.get("attachments") or {}
        problem = {name: _resolved(value, attached) for name, value in (sample.get("metadata") or {}).items()}
        message, is_empty = _resolved(choices[0]["message"], attached), False
        yield {
            **({} if any(map(is_of_ids, problem)) else {"task_id": sample["id"]}),
            **problem,
            LOGGED: [chats.text_of(message)],
            "passed": _verdict(sample.get("scores") or {}),
            "finish_reason": _ENDINGS.get(choices[0].get("stop_reason"), ""),
        }
        if len(choices) > 1:
            log.note("of several choices in a sample, only the first is taken, as Inspect scores only that")
    if is_empty:
        raise BadFileError("this log of Inspect holds no sample with a reply")
    if unanswered:
        log.note(f"samples that ended without a reply are left out: {len(unanswered)}, first {unanswered[0]}")


def _resolved(value: Any, attached: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {name: _resolved(item, attached) for name, item in value.items()}
    if isinstance(value, list):
        return [_resolved(item, attached) for item in value]
    is_link = isinstance(value, str) and re.fullmatch(r"attachment://\w+", value)
    return attached[value.removeprefix("attachment://")] if is_link else value


def _verdict(scores: dict[str, Any]) -> bool | None:
    """Returns the verdict on which all scorers agree, if each says right or wrong."""
    values = [score.get("value") for score in scores.values()]
    verdicts = {None if isinstance(value, list | dict) else _VERDICTS.get(value) for value in values}
    return verdicts.pop() if len(verdicts) == 1 else None
