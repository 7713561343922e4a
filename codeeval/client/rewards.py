"""A reward function for reinforcement learning."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from codeeval.client.encoding import is_missing
from codeeval.client.errors import UnavailableError
from codeeval.client.grader import Grader, Options, ReplyText
from codeeval.client.result import Result

_NOT_COLUMNS = ("completion_ids", "environments")
_LOG = logging.getLogger("codeeval")


def _one_for_a_pass(result: Result) -> float:
    return float(result.passed)


def _partial_credit(result: Result) -> float:
    return result.partial_credit


@dataclass
class RewardFunction:
    """The function that `reward` returns.

    It can be pickled, for a trainer that sends it to other processes.
    """

    grader: Grader
    options: Options
    score: Callable[[Result], float]
    __name__: str = "codeeval"
    """The name under which trainers log this reward."""
    _warned: set[str] = field(default_factory=set)

    def __call__(
        self,
        prompts: Sequence[ReplyText] | None = None,
        completions: Sequence[ReplyText] | None = None,
        **keywords: Any,
    ) -> list[float | None]:
        """Returns a reward for each completion. `keywords` has the dataset's columns, as lists."""
        if completions is None:
            raise TypeError("the reward function needs `completions`")
        wanted = self.options.get("tests_column")
        if wanted and keywords.keys().isdisjoint((wanted, re.split("[.,]", wanted)[0])):
            raise ValueError(f"the dataset has no column {wanted!r}, only {', '.join(map(repr, keywords))}")
        columns = _columns({"prompt": prompts, **keywords}, len(completions))
        if self.options.get("language"):
            columns.pop("language", None)
        samples = [
            {name: _acceptable(name, values[number]) for name, values in columns.items()}
            | {"reply": completion}
            for number, completion in enumerate(completions)
        ]
        options = self.options.copy()
        options["step"] = getattr(keywords.get("trainer_state"), "global_step", None)
        try:
            results = self.grader.grade_many(samples, **options)
        except UnavailableError as error:
            results = [Result("ungraded", cause="no answer", message=str(error))] * len(samples)
        _warn_of_ungraded(results)
        for name in sorted({name for result in results for name in result.unused_columns} - self._warned):
            self._warned.add(name)
            _LOG.warning("The column %r looks like tests, and is not used.", name)
        return [self.score(result) if result.graded else None for result in results]


def reward(
    grader: Grader | str | None = None,
    *,
    language: str | None = None,
    tests: str | None = None,
    timeout: float | None = None,
    compare: str | float | None = None,
    model: str | None = None,
    all_tests: bool | None = None,
    score: Callable[[Result], float] | None = None,
    name: str = "codeeval",
) -> RewardFunction:
    """Makes a reward function with TRL's signature: 1.0 for a pass, 0.0 for a failure, None if ungraded.

        trainer = GRPOTrainer(model, reward_funcs=codeeval.reward(language="python"), train_dataset=dataset)

    `grader` is a Grader or a server's address. `tests` names the dataset's column of tests, which by default
    is found as in a table. `score` gives the reward for a result that is not ungraded. A grader that records
    stores the replies under `model` and the trainer's step.

    With `all_tests`, which by default is the grader's, every test is run, and the reward is by default the
    share of them that pass.
    """
    if not isinstance(tests, str | None):
        raise TypeError("`tests` is the name of the dataset's column of tests")
    options = Options(
        language=language, tests_column=tests, needs_tests=True, timeout=timeout, compare=compare, model=model
    )
    options["all_tests"] = all_tests
    grader = grader if isinstance(grader, Grader) else Grader(grader)
    gives_partial_credit = grader.all_tests if all_tests is None else all_tests
    usual_score = _partial_credit if gives_partial_credit else _one_for_a_pass
    return RewardFunction(grader, options, score or usual_score, name)


def _columns(keywords: Mapping[str, Any], length: int) -> dict[str, list[Any]]:
    """Returns the keywords that are lists, and checks that each has a value for every completion."""
    columns = {
        name: list(values)
        for name, values in keywords.items()
        if isinstance(values, Collection)
        and not isinstance(values, str | Mapping)
        and name not in _NOT_COLUMNS
    }
    if odd := [name for name, values in columns.items() if len(values) != length]:
        raise ValueError(f"{odd[0]!r} has {len(columns[odd[0]])} values for {length} completions")
    return columns


def _acceptable(name: str, value: Any) -> Any:
    """Converts a cell to a type that the service accepts, so that an odd one cannot fail the whole batch."""
    if name == "prompt" and isinstance(value, Mapping):
        return [value] if "role" in value else str(value)
    is_text = name in ("language", "id", "entry_point") and not is_missing(value)
    return ("" if isinstance(value, list) and not value else str(value)) if is_text else value


def _warn_of_ungraded(results: Sequence[Result]) -> None:
    ungraded = [result for result in results if not result.graded]
    messages = {result.cause: result.message.partition("\n")[0][:300] for result in ungraded}
    for cause, count in Counter(result.cause for result in ungraded).items():
        _LOG.warning("%d of %d completions get no reward: %r", count, len(results), messages[cause])
