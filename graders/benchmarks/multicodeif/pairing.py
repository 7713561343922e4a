"""Finds the prompt that a reply answers. Published files have ids and positions that mislead."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from graders.benchmarks.benchmark import Matcher
from graders.benchmarks.multicodeif import variants
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.rounds import is_round

_NEARLY_EQUAL = 0.9
_TAIL = 24
_MAX_WORDS = 3000


def matcher(problems: Sequence[Problem], variant: str) -> Matcher:
    usable = [problem for problem in problems if variants.may_answer(variant, problem.dataset)]
    is_repair = is_round(variant)
    by_key = {problem.key: problem for problem in usable}
    longest_first = sorted(
        ((_spaced(candidate.prompt), candidate) for candidate in usable if candidate.prompt.strip()),
        key=lambda entry: -len(entry[0]),
    )
    by_tail: dict[str, list[tuple[str, Problem]]] = {}
    for text, problem in longest_first:
        by_tail.setdefault(text[-_TAIL:] if len(text) >= _TAIL else "", []).append((text, problem))

    def match(reply: Reply) -> Problem | None:
        recorded, namesake = _spaced(reply.prompt), by_key.get(reply.key)
        if not recorded:
            return namesake
        matches = [
            entry
            for tail in (recorded[-_TAIL:], "")
            for entry in by_tail.get(tail, ())
            if recorded.endswith(entry[0])
        ]
        # A repair request wraps the prompt, so look for it anywhere. Outside a repair, skip multi-level
        # prompts, since text after one makes it the next level's prompt.
        if not matches:
            matches = [
                entry for entry in longest_first if (is_repair or not entry[1].level) and entry[0] in recorded
            ]
        if matches:
            return namesake if namesake and _spaced(namesake.prompt) == matches[0][0] else matches[0][1]
        return namesake if namesake and _nearly_ends(recorded, namesake.prompt) else None

    return match


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _nearly_ends(recorded: str, prompt: str) -> bool:
    wanted = prompt.split()[-_MAX_WORDS:]
    ending = recorded.split()[-len(wanted) :]
    return SequenceMatcher(None, wanted, ending, autojunk=False).ratio() >= _NEARLY_EQUAL
