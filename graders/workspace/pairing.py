"""Pairs a benchmark's replies with its problems, when either arrives. `table_problems` pairs tables."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from graders.benchmarks.benchmark import Benchmark, Matcher, Pairer
from graders.model.problem import Problem
from graders.model.reply import Reply
from store import problems, replies, sources
from store.database import Session
from store.replies import Pairing
from store.sources import ImportedFile, SourceKind

Place = tuple[str, str]
"""A group and a language."""


class GroupPairer:
    """Finds each reply's problem among those of its group and language.

    It reads each group's problems only once, and so does not see later changes to them.
    `datasets` names the dataset to use in each place, for ids that several datasets have.
    """

    def __init__(
        self,
        benchmark: Benchmark,
        variant: str,
        problems_in: Callable[[str, str], Sequence[Problem]],
        datasets: Mapping[Place, str],
    ) -> None:
        self._benchmark, self._variant = benchmark, variant
        self._problems_in, self._datasets = problems_in, datasets
        self._matchers: dict[Place, Matcher] = {}

    def problem(self, reply: Reply) -> Problem | None:
        if (place := (reply.group, reply.fixed_language)) not in self._matchers:
            chosen = self._datasets.get(place)
            chosen_last = sorted(self._problems_in(*place), key=lambda problem: problem.dataset == chosen)
            self._matchers[place] = self._benchmark.matcher(chosen_last, self._variant)
        return self._matchers[place](reply)

    def pairing(self, reply: Reply, problem: Problem | None) -> Pairing:
        return paired(self._benchmark, problem, reply)


def pairer(
    session: Session,
    benchmark: Benchmark,
    variant: str = "",
    datasets: Mapping[Place, str] | None = None,
    keys: Collection[str] | None = None,
) -> GroupPairer:
    """Returns a pairer of replies with a benchmark's stored problems.

    `keys` are the ids of all the replies, which spares reading other problems where ids alone decide.
    """
    keys = keys if type(benchmark).matcher is Pairer.matcher else None
    problems_in = partial(problems.of_group, session, benchmark.name, keys=keys)
    return GroupPairer(benchmark, variant, problems_in, datasets or {})


def paired(benchmark: Benchmark, problem: Problem | None, reply: Reply) -> Pairing:
    resolution = benchmark.language(reply, problem)
    return Pairing(
        problem.id if problem else None,
        resolution.language,
        resolution.decider,
        problem.dataset if problem else "",
        problem.level if problem else "",
        benchmark.graded_by(reply, problem, resolution.language),
        benchmark.needs_problem(reply),
    )


def pair_again(session: Session, benchmark: Benchmark, arrived: set[Place], changed: set[int]) -> None:
    """Pairs the stored replies of each place whose problems have arrived, changed or gone.

    A reply stays with its dataset for as long as that has its problem.
    """
    replies.outdate(session, changed, benchmark.needs_problem)
    groups = problems.groups(session, benchmark.name)
    concerned = sources.with_samples_in(session, benchmark.name, arrived)
    problems_in = cache(partial(problems.of_group, session, benchmark.name))
    for source in sources.matching(session, benchmark=benchmark.name, kind=SourceKind.REPLIES):
        group = benchmark.group_of(source.path, source.variant, groups)
        group = group if (group, "") in arrived else None
        if group or source.id in concerned:
            group_pairer = GroupPairer(
                benchmark, source.variant, problems_in, replies.datasets(session, source)
            )
            _pair_source(session, source, group_pairer, group, changed)


def _pair_source(
    session: Session, source: ImportedFile, group_pairer: GroupPairer, group: str | None, changed: set[int]
) -> None:
    def regrouped(reply: Reply) -> Reply:
        """Moves a reply to its file's group.

        A reply that this program has generated is known to be in the right group.
        """
        return replace(reply, group=group) if group and not reply.provenance else reply

    batches = ([(row, regrouped(reply)) for row, reply in batch] for batch in replies.live(session, source))
    replies.pair_again(session, source, batches, group_pairer, changed)
