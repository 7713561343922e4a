"""Decides which split, and which of its problems, a file's replies answer. Each split's ids start at 0."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graders.model.problem import Problem

QUESTION, ANSWER = "QUESTION:", "ANSWER:"
"""The prompts of APPS and TACO begin and end with these words."""
_OPENING = 60


class ProblemClues(NamedTuple):
    """The clues in a row of replies that tell which problem it answers."""

    key: str
    prompt: str


class Split:
    """The imported problems of one split."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self._questions = {problem.key: _plain(problem.prompt) for problem in problems}
        self._by_opening: defaultdict[str, list[str]] = defaultdict(list)
        for key, question in self._questions.items():
            self._by_opening[question[:_OPENING]].append(key)
        self._lengths = set(map(len, self._by_opening))

    def has(self, asked: ProblemClues) -> bool:
        return asked.key in self._questions

    def key_by_prompt(self, asked: ProblemClues) -> str:
        """Returns the id of the problem whose question the prompt holds, or nothing.

        It may differ from the row's, since TACO's script numbers only the problems that it has selected.
        """
        prompt = _plain(asked.prompt)
        if self.has(asked) and self._questions[asked.key] in prompt:
            return asked.key
        question = prompt.removeprefix(QUESTION).lstrip()
        similar = {key for length in self._lengths for key in self._by_opening.get(question[:length], ())}
        fitting = [key for key in similar if question.startswith(self._questions[key])]
        return fitting[0] if len(fitting) == 1 else ""


def chosen_split(
    splits: Mapping[str, Split], rows: Sequence[ProblemClues], usual: str, *, is_stated: bool
) -> str:
    """Returns the split that has most of the rows' questions, or else of their ids, or else the usual one.

    Ids do not outweigh a stated split that is yet to be imported, since it may have them too.
    """
    may_go_by_ids = usual in splits or not is_stated

    def evidence(name: str) -> tuple[int, int, bool]:
        split = splits[name]
        by_id = sum(map(split.has, rows)) if may_go_by_ids else 0
        return sum(bool(split.key_by_prompt(row)) for row in rows), by_id, name == usual

    best = max(sorted(splits), key=evidence, default=usual)
    return best if splits and any(evidence(best)) else usual


def _plain(text: str) -> str:
    return " ".join(text.split())
