"""Turns queue items into gradings, and stores their results. Both are done for many items at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from graders.benchmarks import grading, registry
from graders.benchmarks.scoring import score
from graders.engine.settings import Settings
from graders.model import fingerprint
from graders.model.attempt import Attempt, Evidence
from graders.model.cause import NO_PROBLEM, NO_SCORER
from graders.model.graded_by import GradedBy
from graders.model.problem import Supplement
from graders.model.resolution import Decider, Resolution
from graders.model.sample import Case
from graders.model.status import Status
from graders.model.verdict import Jobs, Verdict
from graders.scorers.scorer import Question
from graders.workspace import scoring
from graders.workspace.auditing import flips
from graders.workspace.auditing import tasks as audit_tasks
from store import cases, problems, queue, runs, supplements
from store.database import Session
from store.queue import Due, ItemResult, Lease
from store.run import ItemKind, RunKind
from toolchains import languages
from toolchains.job import FaultError
from toolchains.libraries import storage


def gradings(session: Session, leases: Sequence[Lease], settings: Settings) -> list[tuple[Lease, Jobs[Any]]]:
    """Returns the grading task of each leased item.

    The tasks are driven outside any transaction, and `store` takes their results.
    """
    by_id = cases.by_id(session, [lease.sample_id for lease in leases if lease.sample_id])
    keys = {case.sample.key for case in by_id.values()}
    added = {
        name: supplements.by_problem(session, name, keys)
        for name in {stored.sample.benchmark for stored in by_id.values()}
    }

    run_of, library_set = cache(partial(runs.get, session)), cache(_library_set)

    def settings_for(case: Case, lease: Lease) -> Settings:
        """Returns a sample's settings.

        One that is graded again only to count its tests keeps its time limit.
        """
        earlier = case.attempt.run_id if case.attempt and case.sample.uncounted else None
        if earlier is None or settings.timeout or run_of(lease.run_id).kind != RunKind.GRADE:
            return settings
        return replace(settings, timeout=Settings.of(run_of(earlier).settings).timeout)

    due: dict[int, Due] = {}
    versions = scoring.versions(session) if by_id and run_of(leases[0].run_id).kind == RunKind.REGRADE else {}
    if by_id:
        due = queue.due(session, run_of(leases[0].run_id), list(by_id), versions)

    def of(lease: Lease) -> Jobs[Any]:
        if lease.sample_id:
            sample = (case := by_id[lease.sample_id]).sample
            its_supplements = added[sample.benchmark].get((sample.group, sample.key), ())
            main = partial(_attempt, case, its_supplements, settings_for(case, lease), lease, library_set)
            return _verdicts(case, due[sample.id], main, settings, lease)
        problem = problems.get(session, lease.problem_id)
        assert problem
        if settings.deep:
            return audit_tasks.deep_check(session, problem, settings.timeout)
        return grading.check(registry.get(problem.benchmark), problem, settings.timeout)

    return [(lease, of(lease)) for lease in leases]


def store(session: Session, results: Sequence[tuple[Lease, Any]]) -> None:
    if deep := [(lease, result) for lease, result in results if isinstance(result, audit_tasks.DeepCheck)]:
        audit_tasks.complete(session, deep)
        results = [pair for pair in results if not isinstance(pair[1], audit_tasks.DeepCheck)]
    for kind, complete in ((ItemKind.GRADE, queue.complete), (ItemKind.CHECK, queue.complete_checks)):
        if of_kind := [(lease, result) for lease, result in results if lease.kind == kind]:
            complete(session, of_kind)
    flips.mark_after(session, [lease for lease, _ in results])


def _library_set(name: str, owner: str) -> str | None:
    """Returns a digest of a language's installed packages, shared and this owner's, if there are any."""
    language = languages.find(name)
    try:
        ecosystem, owners = language and language.ecosystem, dict.fromkeys((owner, ""))
        sets = (
            [library_set for set_owner in owners for library_set in storage.installed(ecosystem, set_owner)]
            if ecosystem
            else []
        )
    except FaultError:  # The verdict reports this fault.
        return None
    packages = sorted(
        (package.name, package.version)
        for library_set in sets
        for package in library_set.record.contents.packages
    )
    return fingerprint.digest(packages) if packages else None


def _verdicts(
    case: Case, due: Due, main: Callable[[], Jobs[Attempt]], settings: Settings, lease: Lease
) -> Jobs[ItemResult]:
    """Gives a sample the verdicts that are due: the main one first, and then its scorers'."""
    attempts = [(yield from main())] if due.main else []
    if attempts and attempts[0].trial:
        return ItemResult(attempts[0].status, attempts)
    submission = scoring.submission(case, settings.timeout)
    if attempts:
        submission = replace(submission, language=attempts[0].language)
    scorers, for_judge = scoring.of_case(case), []
    untried = dict.fromkeys(() if settings.scorer else scorers, True)
    for name in (name for name, is_due in (untried | dict(due.scorers)).items() if is_due):
        verdict = (
            (yield from score(scorers[name], submission)) if name in scorers else _without_scorer(name, case)
        )
        if isinstance(verdict, Question):
            for_judge.append(name)
            continue
        attempts.append(
            Attempt.of(
                verdict,
                Evidence.of(verdict),
                sample_id=case.sample.id,
                scorer=name,
                version=scorers[name].version if name in scorers else 0,
                run_id=lease.run_id,
                graded_by=GradedBy.RULE,
                language=submission.language,
                language_source=case.sample.language_source,
            )
        )
    counted = next((attempt.status for attempt in attempts if attempt.scorer == settings.scorer), None)
    return ItemResult(
        counted or (Status.PENDING if settings.scorer else case.sample.status), attempts, for_judge
    )


def _without_scorer(name: str, case: Case) -> Verdict:
    if case.problem is None:
        return Verdict(
            Status.UNGRADED, NO_PROBLEM, f"The scorer {name} needs the problem. Import the dataset."
        )
    message = f"Neither the benchmark nor a plug-in has the scorer {name} any longer."
    return Verdict(Status.UNGRADED, NO_SCORER, message)


def _attempt(
    case: Case,
    added: Sequence[Supplement],
    settings: Settings,
    lease: Lease,
    library_set: Callable[[str, str], str | None],
) -> Jobs[Attempt]:
    edited = (
        None if lease.payload is None else {**case.evidence.files, case.evidence.file_name: lease.payload}
    )
    benchmark = registry.get(case.sample.benchmark)
    verdict, resolution = yield from grading.grade(
        benchmark,
        case.reply,
        case.problem,
        supplements=added,
        seconds=settings.timeout,
        language=settings.language,
        edited=edited,
        all_tests=settings.all_tests,
    )
    evidence = Evidence.of(verdict, case.suite)
    if edited and not evidence.code:  # so that no edit is lost, even where nothing could be run
        evidence = replace(evidence, files=edited)
    if not resolution.language:  # This happens, for example, when the benchmark's plug-in has been removed.
        resolution = Resolution(case.sample.language, Decider(case.sample.language_source))
    # An ungraded attempt gets no `graded_by`, since it has no verdict and its plug-in may be gone.
    is_graded = verdict.status is not Status.UNGRADED
    own_libraries = benchmark.own_libraries(case.problem)
    libraries = (
        None
        if settings.cluster
        else library_set(resolution.language, own_libraries.owner if own_libraries.versions else "")
    )
    return Attempt.of(
        verdict,
        evidence,
        sample_id=case.sample.id,
        run_id=lease.run_id,
        trial=bool(edited or settings.language),
        edited=bool(edited),
        graded_by=benchmark.graded_by(case.reply, case.problem, resolution.language) if is_graded else "",
        language=resolution.language,
        language_source=resolution.decider,
        graded_with=fingerprint.encoded({"timeout": settings.timeout, "libraries": libraries}),
    )
