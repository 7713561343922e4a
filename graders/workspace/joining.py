"""Joins a table's replies that have no tests to the dataset that they answer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.text import counted


class Joining:
    """Finds the problem of each of a file's replies by its id or, failing that, by its exact prompt.

    `file_names` are the parts of the file's own name, which may be a dataset's. `answered` holds the datasets
    that the file is known to answer. Any other dataset is taken only if the prompts agree.
    `needs_tests` says whether the file needs a dataset's tests. With None, each reply says that itself.
    """

    def __init__(
        self,
        declared: Iterable[Problem],
        records: Iterable[Reply],
        file_names: Collection[str] = (),
        answered: Collection[str] = (),
        *,
        needs_tests: bool | None = False,
    ) -> None:
        self._file_names, self._answered = file_names, answered
        self._by_key: defaultdict[str, list[Problem]] = defaultdict(list)
        self._by_prompt: defaultdict[str, list[Problem]] = defaultdict(list)
        self._is_named_for_tests = False
        for problem in declared:
            self._by_key[_plain(problem.key)].append(problem)
            self._by_prompt[_spaced(problem.prompt)].append(problem)
            self._is_named_for_tests |= problem.group in file_names and problem.suite is not None
        self._by_prompt.pop("", None)
        untested = (
            [replace(record, text="", row=None) for record in records if record.suite is None]
            if self._by_key
            else []
        )
        fitting = [self._fitting(reply) for reply in untested]
        shares = Counter(
            name for candidates in fitting for name in {problem.dataset for problem in candidates}
        )
        self._whole = {name for name, count in shares.items() if count == len(untested)}
        """The datasets that have a problem for every one of the replies."""
        has_tests = self._is_named_for_tests or any(
            problem.suite for candidates in fitting for problem in candidates
        )
        self._needs_tests = needs_tests is not None and (needs_tests or has_tests)
        best = [self._best(reply) for reply in untested]
        self.joined = Counter(candidates[0].dataset for candidates in best if len(candidates) == 1)
        """How many of the replies answer each dataset."""
        self.rivals = _rivals(best)
        """The datasets that fit equally well, so that none can be chosen."""
        self.others = self._whole - self.joined.keys()
        """The datasets that would fit as well as those that have been chosen."""
        self._waiting = sum(len(candidates) != 1 for candidates in best)
        left = (reply for reply, candidates in zip(untested, best, strict=True) if not candidates)
        refused = Counter(
            name for reply in left for name in {problem.dataset for problem in self._namesakes(reply)}
        )
        self.doubtful = sorted(name for name, count in refused.items() if 2 * count > len(untested))
        """The datasets that have most of the file's ids, with other prompts."""

    def problem(self, reply: Reply) -> Problem | None:
        candidates = self._best(reply) if reply.suite is None and self._by_key else []
        return candidates[0] if len(candidates) == 1 else None

    def placed(self, reply: Reply, *, keeps_group: bool = False) -> Reply:
        """Returns the reply in its dataset's group and language.

        If any of the file's replies is graded by a dataset's tests, one without a problem waits for it, so
        that a mistyped id does not pass by compiling.
        """
        if problem := self.problem(reply):
            return replace(
                reply,
                group=reply.group if keeps_group else problem.group,
                fixed_language=reply.fixed_language or problem.language,
                needs_tests=problem.suite is not None,
            )
        return replace(reply, needs_tests=True) if self._needs_tests and reply.suite is None else reply

    @property
    def question(self) -> str:
        """Returns the question, if any, that the user must answer before the replies can be joined."""
        if self.rivals:
            return f"which of the datasets {', '.join(self.rivals)} does it answer? Say it with --dataset"
        if self.doubtful:
            return (
                f"it has the ids of the dataset {self.doubtful[0]}, with other prompts. If it answers"
                f" that, add --dataset {self.doubtful[0]}, and otherwise --tests-column ''"
            )
        return ""

    @property
    def notes(self) -> list[str]:
        waiting = counted(self._waiting, "reply", "replies")
        is_waiting = self._waiting and self._needs_tests
        return [f"kept, but ungraded, since no problem of a dataset fits: {waiting}"] if is_waiting else []

    def _namesakes(self, reply: Reply) -> list[Problem]:
        by_id = self._by_key.get(_plain(reply.key)) if reply.has_id else None
        namesakes = by_id or self._by_prompt.get(_spaced(reply.prompt), [])
        return [problem for problem in namesakes if is_same_language(problem.language, reply.fixed_language)]

    def _fitting(self, reply: Reply) -> list[Problem]:
        namesakes = self._namesakes(reply)
        named = [
            problem
            for problem in namesakes
            if problem.group in self._file_names or problem.dataset in self._answered
        ]
        if self._is_named_for_tests:
            return named
        return [
            problem for problem in namesakes if problem in named or may_agree(problem.prompt, reply.prompt)
        ]

    def _best(self, reply: Reply) -> Sequence[Problem]:
        candidates = self._fitting(reply)
        preferences: tuple[Callable[[Problem], bool], ...] = (
            lambda problem: problem.group in self._file_names,
            lambda problem: problem.dataset in self._answered,
            lambda problem: problem.dataset in self._whole,
            lambda problem: problem.group == reply.group,
            lambda problem: problem.language == reply.fixed_language,
        )
        for is_preferred in preferences if len(candidates) > 1 else ():
            candidates = list(filter(is_preferred, candidates)) or candidates
        return candidates


def is_same_language(first: str, second: str) -> bool:
    """Says whether a dataset's problem and a reply fit in language. One that names none fits any."""
    return first == second or not (first and second)


def _rivals(best: Iterable[Sequence[Problem]]) -> list[str]:
    names = ({problem.dataset for problem in candidates} for candidates in best)
    return sorted(
        {name for datasets_of_reply in names if len(datasets_of_reply) > 1 for name in datasets_of_reply}
    )


def _plain(key: str) -> str:
    """Returns a whole number without the `.0` that pandas gives it in a spreadsheet."""
    return whole if (whole := key.removesuffix(".0")).isdecimal() else key


def may_agree(first: str, second: str) -> bool:
    """Says whether two prompts can ask the same. A harness may have put a template around one of them."""
    shorter, longer = sorted(map(_spaced, (first, second)), key=len)
    return shorter in longer


def _spaced(text: str) -> str:
    return " ".join(text.split())
