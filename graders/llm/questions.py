"""Puts a question to a judge model, and reads the verdict out of its answer.

The reply that is judged may imitate the end of its own quotation, or the judge's verdict. So the quotation is
closed by a mark, and the verdict opened by a label, that occur nowhere in the question.
"""

import json
import re
from dataclasses import astuple
from itertools import count
from typing import Any

from graders.llm.responses import Response
from graders.model import fingerprint
from graders.model.cause import Cause
from graders.model.finish import Finish
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.text import one_line, storable
from graders.model.verdict import Verdict
from graders.replies.answer import answer_of
from graders.scorers.scorer import Question

RUBRIC_NOT_MET = Cause("rubric not met", kind=Kind.DISOBEYED, id="rubric_not_met")
REQUEST_FAILED = Cause("judge's request failed", Blame.MACHINE, id="judge_failed")
CUT_OFF = Cause("judge was cut off", Blame.MACHINE, id="judge_cut_off")
FILTERED = Cause("judge was filtered", Blame.MACHINE, id="judge_filtered")
UNREADABLE = Cause("judge gave no verdict", Blame.MACHINE, id="judge_unreadable")

_LABEL = "VERDICT"
_CREDIT = "\n\nJudged by "
_SHOWN_CHARACTERS, _SHOWN_OF_RUBRIC = 20_000, 2000
_LONGEST_LINE = 80
_DECORATION = re.compile(r"[*`#]")
_CHAT_TOKEN = re.compile(r"<(?=[|｜][\w▁]{1,40}[|｜]>|(?:start|end)_of_turn>)")


def variables(question: Question) -> dict[str, str]:
    """Returns what the template `judge` is given.

    A server would read a token such as <|im_start|> as the start of a turn, so a space is put into it.
    """
    texts = {name: _CHAT_TOKEN.sub("< ", text) for name, text in vars(question).items()}
    return texts | {"mark": _mark(question), "label": label(question)}


def label(question: Question) -> str:
    """Returns the word that opens the verdict's line. It is a plain one where it can be, for small models."""
    return f"{_LABEL}-{_mark(question)}" if _LABEL.casefold() in _all_text(question) else _LABEL


def response_format(question: Question) -> dict[str, Any]:
    """Returns the schema by which a server can hold even a small model to giving reasons and a verdict."""
    fields = {
        "reasons": {"type": "string"},
        label(question).lower(): {"type": "string", "enum": ["PASS", "FAIL"]},
    }
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": "review", "strict": True, "schema": schema}}


def verdict(question: Question, response: Response, judge: str) -> Verdict:
    """Reads a judge's answer. Unless it is whole and its last line is the verdict, the result is ungraded."""
    answer, word = answer_of(response.text).strip(), label(question)
    credit = _credit(question, response, answer, judge)

    def ungraded(cause: Cause, why: str) -> Verdict:
        return Verdict(Status.UNGRADED, cause, f"{why}\n\n{answer[:_SHOWN_CHARACTERS]}".strip() + credit)

    if response.finish is Finish.CUT_OFF:
        return ungraded(CUT_OFF, "The token limit cut the judge's answer off.")
    if response.finish is Finish.FILTERED:
        return ungraded(FILTERED, f"The server withheld the judge's answer: {response.finish_reason}.")
    *earlier, last = _as_lines(answer, word).split("\n")
    if (passes := _decision(last, word)) is None:
        return ungraded(UNREADABLE, "The judge's answer does not end with a verdict.")
    if any(_decision(line, word) == (not passes) for line in earlier):
        return ungraded(UNREADABLE, "The judge's answer has both verdicts.")
    reasons = "\n".join(earlier).strip()[:_SHOWN_CHARACTERS] or "The judge gave no reasons."
    status, cause = (Status.PASSED, None) if passes else (Status.WRONG_ANSWER, RUBRIC_NOT_MET)
    return Verdict(status, cause, reasons + credit, summary=one_line(reasons))


def reasons_in(message: str) -> str:
    """Returns the judge's reasons from a verdict's message, without the rubric and the judge's thinking."""
    return message.partition(_CREDIT)[0]


def _all_text(question: Question) -> str:
    """Returns the question's texts as `_decision` would read them, if the judge were to quote them."""
    return _plain("\n".join(astuple(question)))


def _plain(text: str) -> str:
    return _DECORATION.sub("", text).casefold()


def _mark(question: Question) -> str:
    """Returns a digest of the question that does not occur in it. The same question has the same mark."""
    text = _all_text(question)
    return next(mark for n in count() if (mark := fingerprint.digest([text, n])) not in text)


def _as_lines(answer: str, word: str) -> str:
    """Rewrites an answer that is one JSON object, as `response_format` has it, in the usual form."""
    text, key = answer.removeprefix("```json").removesuffix("```"), word.lower()
    try:
        pairs = json.loads(text, object_pairs_hook=tuple, strict=False) if f'"{key}"' in text else None
    except (ValueError, RecursionError):
        return answer
    if not isinstance(pairs, tuple):
        return answer
    reasons = [value for name, value in pairs if name == "reasons" and isinstance(value, str)]
    verdicts = [f"{word}: {value}" for name, value in pairs if name == key and isinstance(value, str)]
    return storable("\n".join([*reasons, *verdicts])) if verdicts else answer


def _decision(line: str, word: str) -> bool | None:
    """Reads a line that is a verdict and nothing else, apart from Markdown's emphasis."""
    if len(line := line.strip()) > _LONGEST_LINE:
        return None
    match = re.fullmatch(rf'\s*"?{word.casefold()}\s*:\s*(pass|fail)\.?"?\.?\s*', _plain(line))
    return match[1] == "pass" if match else None


def _credit(question: Question, response: Response, answer: str, judge: str) -> str:
    """Returns the end of a verdict's message: who judged, by which rubric, and with what thinking."""
    thinking = (
        response.reasoning or (response.text.partition(answer)[0] if answer else response.text)
    ).strip()
    credit = f"{_CREDIT}{judge}, with this rubric:\n{question.rubric.strip()[:_SHOWN_OF_RUBRIC]}"
    return f"{credit}\n\nThe judge's thinking:\n{thinking[:_SHOWN_CHARACTERS]}" if thinking else credit
