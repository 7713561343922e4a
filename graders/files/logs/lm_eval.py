"""Reads the files that lm-evaluation-harness writes with --log_samples."""

import re
from collections.abc import Iterator
from typing import Any

from graders.files import chats, literals, names
from graders.files.entries import LOGGED, entries
from graders.files.inputs import InputFile
from graders.files.logs.log import HarnessLog

_NAME = re.compile(r"samples_(.+?)(?:_\d{4}-\d\d-\d\dT[\d.-]+)?")


def read(file: InputFile) -> HarnessLog | None:
    if not file.has("doc_id", "doc", "resps"):
        return None
    named = _NAME.fullmatch(file.location.stem)
    task = named[1] if named else file.location.stem
    model = names.model_of(file.location, r"^samples_.*").replace("__", "/")
    return HarnessLog(file, "lm-evaluation-harness", task, model, lambda log: _rows(file))


def _rows(file: InputFile) -> Iterator[dict[str, Any]]:
    first_filter = file.known_by[0].get("filter")
    for entry in entries(file.stream()):
        if entry.fields.get("filter") != first_filter:  # each further filter repeats the same replies
            continue
        problem, (replies, *further) = entry.require("doc"), entry.require("resps")
        if further or not isinstance(replies, list) or not all(isinstance(reply, str) for reply in replies):
            raise entry.error("its task scores the likelihood of given choices, so it has no reply to grade")
        score = entry.fields.get("pass@1", entry.fields.get("pass_at_1"))
        start = _open_block(entry.fields.get("arguments"))
        yield {
            **({} if {"id", "task_id"} & problem.keys() else {"id": entry.require("doc_id")}),
            **problem,
            LOGGED: [start + reply for reply in replies],
            "passed": bool(score) if score in (0, 1) else None,
        }


def _open_block(arguments: Any) -> str:
    """Returns the fenced block that an instruct task's prompt leaves open for the model to finish."""
    prompt = arguments.get("gen_args_0", {}).get("arg_0") if isinstance(arguments, dict) else None
    if isinstance(prompt, list) and prompt and chats.is_chat(chat := literals.parsed(str(prompt[0]))):
        prompt = chat[-1].get("content")  # for an API, the prompt is logged as the JSON of a chat
    _, fence, rest = str(prompt).rpartition("```")
    return fence + rest if fence and str(prompt).count("```") % 2 and re.match(r"\w+\n", rest) else ""
