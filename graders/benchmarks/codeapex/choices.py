"""Grades a multiple-choice reply: finds the letter that it chooses, and compares that with the key."""

import re
import unicodedata
from collections.abc import Sequence

from graders.model.cause import Cause
from graders.model.problem import Problem, Supplement
from graders.model.reply import Reply
from graders.model.status import Blame, Status
from graders.model.verdict import Answer, Verdict
from graders.replies.answer import answer_of

LETTERS = ("A", "B", "C", "D")
# The categories are spelt as on the leaderboard.
CATEGORIES = {
    "0": "Conceptual Comprehention",
    "1": "Commonsense Reasoning",
    "2": "Multi-hop/Complex Reasoning",
}

_DECORATION = r"""[\s*_`"'“”「」【】()\[\]{}$:]{0,12}"""
# A capital letter is not a choice if it starts a word, is part of "C++", or is the article "A".
_LETTER = r"(?<![A-Za-z])([A-D])(?![A-Za-z0-9+#])(?<!A(?= (?!is|because|since|as|and|or)[a-z]))"
_STATED = re.compile(
    r"(?:(?i:\banswer\W{0,3}(?:is|would be|should be|will be)?"
    r"|\b(?:correct|right|best) (?:option|choice|one) is"
    r"|\bI (?:choose|select|pick)|\\boxed)"
    r"|答案(?:应该|应)?(?:是|为|选)?|正确的?(?:选项)?(?:是|为)|(?<!不)(?<!不能)选择?)"
    rf"{_DECORATION}(?:(?i:option|choice)|选项|\\text)?{_DECORATION}{_LETTER}"
    rf"|{_LETTER}{_DECORATION}(?:is (?:the )?(?:correct|right)|选?项?是?正确)"
)


def letter(reply: str) -> str:
    """Returns the letter that a reply chooses, or an empty string if that is unclear.

    It takes the last letter stated as the answer, or else a leading one, or else the only one mentioned.
    """
    text = unicodedata.normalize("NFKC", answer_of(reply)).strip()
    if alone := re.fullmatch(
        rf"(?i)(?:(?:the )?answer(?: is)?)?{_DECORATION}([a-d]){_DECORATION}[.。]?", text
    ):
        return alone[1].upper()
    if stated := list(_STATED.finditer(text)):
        return stated[-1][1] or stated[-1][2]
    mentioned: set[str] = set(re.findall(_LETTER, text))
    leading = re.findall(r"(?m)^[ *(]{0,4}([A-D])(?:[.):、。,*]|$)", text)
    if len(set(leading)) == 1 and re.match(r"[ *(]{0,4}[A-D]", text):
        return str(leading[0])
    return mentioned.pop() if len(mentioned) == 1 else ""


def grade(reply: Reply, problem: Problem | None, supplements: Sequence[Supplement]) -> Verdict:
    """Grades a choice against the user's latest answer key, or else against the question's own answer."""
    chosen = letter(reply.text)
    key = supplements[-1].text if supplements else problem and problem.reference
    if not key:
        message = (
            "No answer key. Import yours with `import --answer-key`; the answers can be exported without."
        )
        return Verdict(Status.UNGRADED, Cause("no answer key", Blame.DATASET), message, answer=Answer(chosen))
    answer = Answer(chosen, key)
    if not chosen:
        cause = Cause("no choice", Blame.EXTRACTION)
        return Verdict(Status.NO_CODE, cause, "The reply names no single choice.", answer=answer)
    if chosen != key:
        message = f"Chose {chosen}; the key has {key}."
        return Verdict(Status.WRONG_ANSWER, Cause("wrong choice"), message, answer=answer)
    return Verdict(Status.PASSED, answer=answer)
