"""Runs jobs on this machine: one call turns a job into its outcome.

`Machine.run` tries a fast path first. It runs the job again the plain way after a crash, a hang, a failure
without a diagnostic, or a breach of a limit that the fast path may have caused. The fast paths are these:

- A resident is a sandbox that stays, for each language and thread. It gives each job new scratch folders.
  Under bubblewrap it also gives new mount and IPC namespaces, and a network that has never carried a packet.
- The warm Python has loaded the harness, a benchmark's prelude and the job's slow libraries, and forks for
  each run. One copy runs all stdin tests of a stateless program, while they pass quickly.
- A warm compiler runs no sample's code and forgets each program. C#, Java, JavaScript, Kotlin, Python, Scala
  and TypeScript have one.
- A fork server is an interpreter that stops just before it reads the program, and forks into the job's
  namespaces. It needs `cc` and bubblewrap, and serves R, Racket, and some programs in Julia, Perl and Ruby.
- A batch builds up to 64 of CRUXEval-X's programs in C++, D, Go, Rust or Swift with one compiler call. A
  program that could reach another, say through a macro or a global variable, stays out. Each batch also holds
  a true and a false check, and if either ends wrongly, that language gets no more batches. In C++ and D, a
  program whose errors are surely its own is rejected by the batch's build.
- The jobs that run one program's stdin tests share its executable.
- C++ programs that begin by including the usual headers get them precompiled. These and Go's standard library
  are prepared when a job first needs them.
- JUnit and Scala's programs start from a class archive, and Jest from its recorded modules.
- A large project is mounted as an overlay, where bubblewrap and Linux 6.6 allow it.
- Go's compiler is called directly for a check, and C++, D, Rust and Swift use quicker linkers.
- Python, PHP, Perl and Ruby skip the syntax check if the run shows that the program began.

Warm processes declare their memory, and together they get half of the machine's. An idle resident is ended.

A self-test tells a broken compiler from a wrong program. It is repeated when the compiler's file changes, and
when a failure points at no line of the program. A pass is remembered until the toolchain, its libraries, the
config, the sandbox or our code changes, or the machine restarts.
"""

import logging
import socket
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from toolchains import languages
from toolchains.job import BROKEN, FaultError, Job, Outcome, Step, setting_of
from toolchains.language import Extra, Language, Toolchain
from toolchains.machine import fast_path, fingerprint, passed_tests, preparation, self_test, symptoms
from toolchains.machine.background import Background, Pending
from toolchains.machine.batches import FEWEST_PROGRAMS, Batches
from toolchains.machine.builds import Builds
from toolchains.machine.commands import compiler_fault, for_job, request_for, uses_of
from toolchains.machine.config import Config, Overrides
from toolchains.machine.locate import locate
from toolchains.machine.owned_sets import OwnedSets
from toolchains.machine.preparation import Prepared
from toolchains.machine.projects import KeptProjects
from toolchains.machine.self_test import RunJob
from toolchains.machine.symptoms import Symptom
from toolchains.sandbox import refusals
from toolchains.sandbox.launch import Sandbox, Tier
from toolchains.sandbox.requests import SandboxRequest

_MOST_EXPLAINED = 2000


class StartupStage(StrEnum):
    """What is done once for a language before its first job."""

    LOCATING = "looking for"
    FINGERPRINTING = "reading the libraries of"
    PREPARING = "preparing"
    TESTING = "self-testing"


class Work(NamedTuple):
    stage: StartupStage
    language: str
    execution: bool = False
    extra: str = ""


@dataclass(frozen=True)
class Tested:
    """A toolchain that has passed its self-test, with the files that were prepared for it."""

    toolchain: Toolchain
    prepared: Prepared | None
    why_slow: str
    """The reason not to use its fast path, if there is one."""
    key: str = ""
    """The key under which `passed_tests` remembers the test."""
    is_recalled: bool = False
    """Whether it was an earlier process that ran the test."""


class Machine:
    """Runs jobs, from any thread. It remembers the toolchains it found, so a repair needs a new one."""

    def __init__(
        self, sandbox: Sandbox, config: Config, *, cold: bool = False, recalls: bool = False
    ) -> None:
        """Creates a machine.

        With `recalls`, it skips self-tests that have passed before if nothing has changed.
        """
        self._recalls = recalls
        self.sandbox = sandbox
        self._config = config
        self.cold = cold or sandbox.tier is Tier.NONE
        self.builds = Builds()
        self._batches = Batches(sandbox)
        self._projects = KeptProjects()
        self._background = Background[Work]()
        self._owned_sets = Background[str]()
        self._explained: set[tuple[str, Symptom]] = set()
        """The symptoms that have been seen while the toolchain worked, each with its language."""
        self._stamps: dict[str, tuple[str, ...]] = {}
        """The state of each language's programs' files when it was last tested."""

    def toolchain(self, language: Language) -> Toolchain:
        finding = partial(locate, language, self._config.get(language.compiler_name, Overrides()))
        return self._background.once(Work(StartupStage.LOCATING, language.name), finding).value()

    def owned_sets(self, language: Language) -> OwnedSets:
        reading = partial(OwnedSets, language, self.toolchain(language))
        return self._owned_sets.once(language.name, reading).value()

    def start_setting(self, language: Language) -> Pending[str]:
        """Starts computing the digests of everything besides the job that an outcome depends on."""

        def digest() -> str:
            toolchain = self.toolchain(language)
            files = (toolchain.fingerprint, fingerprint.of_libraries(toolchain), fingerprint.of_own_code())
            sets = [(library_set.folder, library_set.record) for library_set in toolchain.sets]
            shared = fingerprint.digest(
                (files, sets, toolchain.framework, toolchain.flags, toolchain.environment, self.sandbox.tier)
            )
            states = self.owned_sets(language).states
            return setting_of(shared, {owner: fingerprint.digest(state) for owner, state in states.items()})

        return self._background.once(Work(StartupStage.FINGERPRINTING, language.name), digest)

    def setting(self, language: Language) -> str:
        return self.start_setting(language).value()

    def start_self_test(self, language: Language, *, execution: bool) -> Pending[Tested]:
        work = Work(StartupStage.TESTING, language.name, execution)
        return self._background.once(work, partial(self._test, language, execution))

    def self_test(self, language: Language, *, execution: bool = False) -> str:
        """Raises FaultError unless the toolchain works. Returns any reason not to use its fast path."""
        return self.start_self_test(language, execution=execution).value().why_slow

    def start_extra(self, language: Language, job: Job) -> Pending[Prepared] | None:
        """Starts preparing the extra files that a job needs, if it needs any. It waits for the self-test."""
        execution = bool(job.runs)
        extras = preparation.extras_of(language, execution=execution)
        if not extras or (testing := self.start_self_test(language, execution=execution)).exception():
            return None
        tested = testing.result()
        toolchain = tested.toolchain
        with suppress(FaultError):  # running the job reports a damaged set
            toolchain = self.owned_sets(language).added_to(toolchain, job.library_owner)
        toolchain = for_job(language, toolchain, job)
        usable = (extra for extra in extras if not (extra.is_shortcut and tested.why_slow))
        extra = next((extra for extra in usable if extra.is_needed(toolchain, job)), None)
        return self._start_extra(language, extra, tested.prepared) if extra and tested.prepared else None

    def batch_kind(self, job: Job) -> str | None:
        """Returns a job's kind, or None if it is built alone.

        Jobs of one kind may go to `build_batch` together.
        """
        if self.cold or not job.batchable:
            return None
        language = languages.of_toolchain(job.toolchain)
        testing = self.start_self_test(language, execution=True)
        if testing.exception() or testing.result().why_slow:
            return None
        return self._batches.kind(language, testing.result().toolchain, job)

    def build_batch(self, jobs: Sequence[Job]) -> None:
        """Builds these jobs in one compiler call, as far as it can. `run` builds the rest one by one."""
        if len(jobs) < FEWEST_PROGRAMS:
            return
        language = languages.of_toolchain(jobs[0].toolchain)
        try:
            tested = self.start_self_test(language, execution=True).value()
            self._batches.build(language, self._toolchain_for(language, tested, jobs[0]), jobs)
        except FaultError as error:
            logging.warning("A batch of %s jobs is built one by one. %s", language.name, error)

    def forget_faults(self) -> None:
        """Gives the toolchains that were missing or broken another chance."""
        self._background.forget_errors()

    def unready(self, longer_than: float) -> dict[str, StartupStage]:
        """Returns the languages whose jobs have waited that many seconds, each with what they wait for."""
        unfinished = self._background.unfinished()
        late = {work.language for work, seconds in unfinished.items() if seconds >= longer_than}
        earliest_last = sorted(unfinished, key=lambda work: -list(StartupStage).index(work.stage))
        return {work.language: work.stage for work in earliest_last if work.language in late}

    def run(self, job: Job) -> Outcome:
        try:
            return self._run(languages.of_toolchain(job.toolchain), job)
        except FaultError as error:
            return Outcome(fault=error.fault, host=socket.gethostname())

    def _run(self, language: Language, job: Job) -> Outcome:
        tested = self.start_self_test(language, execution=bool(job.runs)).value()
        kept = self._projects.kept(job.project) if job.project and job.project.is_large else None
        toolchain = replace(self._toolchain_for(language, tested, job), project=kept.files if kept else None)
        if not tested.why_slow:
            try:
                return self._confirmed(language, partial(self._run_fast, language, toolchain), job)
            except FaultError as error:
                logging.warning("A %s job is run again the plain way. %s", language.name, error)
        try:
            return self._confirmed(language, partial(self._run_plain, language, toolchain), job)
        except FaultError:
            passed_tests.remove(tested.key)
            self._background.forget(Work(StartupStage.TESTING, language.name, bool(job.runs)))
            if not tested.is_recalled:
                raise
        self._recalls = False  # a real test may repair what was prepared, or name the trouble
        return self._run(language, job)

    def _toolchain_for(self, language: Language, tested: Tested, job: Job) -> Toolchain:
        """Returns the toolchain with the prepared files and the library sets that a job gets."""
        toolchain = tested.toolchain
        if extra := self.start_extra(language, job):
            toolchain = replace(toolchain, prepared=extra.value().files)
        if job.library_owner:
            toolchain = self.owned_sets(language).added_to(toolchain, job.library_owner)
        return toolchain

    def _start_extra(self, language: Language, extra: Extra, usual: Prepared) -> Pending[Prepared]:
        def prepare() -> Prepared:
            try:
                return preparation.prepare_extra(
                    self.sandbox, language, self.toolchain(language), extra, usual
                )
            except FaultError as error:
                if not extra.is_shortcut:
                    raise
                logging.warning("%s does without a shortcut. %s", language.title, error)
                return usual

        work = Work(StartupStage.PREPARING, language.name, extra=f"{extra.name} {usual.folder.name}")
        return self._background.once(work, prepare)

    def prepared_folders(self, language: Language) -> list[Path]:
        """Returns the folders of a language's prepared files and library sets. It first prepares them."""
        prepared = [self._prepared(language, execution) for execution in (False, True)]
        if language.extras and (usual := prepared[0]):
            prepared.insert(0, self._start_extra(language, language.extras[-1], usual).value())
        sets = (*self.toolchain(language).sets, *self.owned_sets(language).all)
        return list(dict.fromkeys(holder.files for holder in (*prepared, *sets) if holder))

    def surroundings(self, language: Language) -> SandboxRequest:
        """Returns a request with only the environment and the readable files of a language's jobs."""
        toolchain = self.toolchain(language)
        readable = [*toolchain.roots, *self.prepared_folders(language)]
        return SandboxRequest([], environment=toolchain.environment, readable=readable)

    def _prepared(
        self, language: Language, execution: bool, stale: Prepared | None = None
    ) -> Prepared | None:
        build = execution and preparation.has_own_build(language)
        work, toolchain = Work(StartupStage.PREPARING, language.name, build), self.toolchain(language)
        self._background.forget(work)  # the folder may have changed since it was last looked at
        preparing = partial(preparation.prepare, self.sandbox, language, toolchain, build=build, stale=stale)
        return self._background.once(work, preparing).value()

    def _test(self, language: Language, execution: bool) -> Tested:
        self._stamps.setdefault(language.name, fingerprint.of_programs(self.toolchain(language)))
        prepared = self._prepared(language, execution)
        try:
            return self._test_with(language, execution, prepared)
        except FaultError:
            # Prepared files go stale when the system's headers or libraries are upgraded.
            if prepared is None or prepared.is_new:
                raise
            return self._test_with(language, execution, self._prepared(language, execution, stale=prepared))

    def _test_with(self, language: Language, execution: bool, prepared: Prepared | None) -> Tested:
        toolchain = self.toolchain(language)
        if prepared:
            toolchain = replace(toolchain, prepared=prepared.files)

        def test(run: RunJob) -> None:
            self_test.accepts_right(language, run, execution=execution)
            self_test.rejects_wrong(language, run, execution=execution)

        if execution and not language.execution:
            return Tested(toolchain, prepared, "")
        why_slow = "It was not asked for."
        if not self.cold:
            stamps = fingerprint.of_programs(toolchain)
            key = passed_tests.key_of(
                self.setting(language), stamps, toolchain.prepared, toolchain.roots, execution
            )
            if self._recalls and passed_tests.has(key):
                return Tested(toolchain, prepared, "", key, is_recalled=True)
            try:
                test(partial(self._run_fast, language, toolchain))
                passed_tests.add(key)
                return Tested(toolchain, prepared, "", key)
            except FaultError as error:
                passed_tests.remove(key)
                why_slow = str(error)
        test(partial(self._run_plain, language, toolchain))
        return Tested(toolchain, prepared, why_slow)

    def _confirmed(self, language: Language, run: RunJob, job: Job) -> Outcome:
        """Runs a job.

        If a broken toolchain could give the same outcome, it tests that, and may raise FaultError.
        """
        tested = self._stamps[language.name]
        outcome = run(job)
        # A compiler whose file is being rewritten may be empty, and then silently accepts everything.
        if (stamp := fingerprint.of_programs(self.toolchain(language))) != tested:
            _test_again(language, run, job, [self_test.accepts_right, self_test.rejects_wrong])
            self._stamps[language.name] = stamp
            self.builds.clear()
            self._batches.clear()
            outcome = run(job)
        new = [
            symptom
            for symptom in symptoms.of(job, outcome)
            if (language.name, symptom) not in self._explained
        ]
        tests = {self_test.rejects_wrong if symptom.succeeded else self_test.accepts_right for symptom in new}
        _test_again(language, run, job, tests)
        if any(symptom.compiling and symptom.text for symptom in new):
            # The toolchain may have been repaired in between. Compiling again gives no program a second
            # chance.
            outcome = run(job)
            new = list(symptoms.of(job, outcome).intersection(new))
        if len(self._explained) > _MOST_EXPLAINED:
            self._explained.clear()
        self._explained.update((language.name, symptom) for symptom in new if symptom.text)
        return outcome

    def _run_fast(self, language: Language, toolchain: Toolchain, job: Job) -> Outcome:
        """Runs a job on the fast path. Raises FaultError for any failure that the path could have caused."""
        if steps := self._batches.run(language, toolchain, job):
            return self._outcome(language, toolchain, job, *steps)
        compiled, runs = fast_path.run(self.sandbox, language, toolchain, job, self.builds)
        outcome = self._outcome(language, toolchain, job, compiled, *runs)
        if outcome.fault and outcome.fault.cause == BROKEN:
            raise FaultError(BROKEN, outcome.fault.message)
        return outcome

    def _run_plain(self, language: Language, toolchain: Toolchain, job: Job) -> Outcome:
        request = request_for(language, replace(toolchain, shortcuts=False), job)
        return self._outcome(language, toolchain, job, *self.builds.run(job, request, self.sandbox.run))

    def _outcome(
        self, language: Language, toolchain: Toolchain, job: Job, compiled: Step | None, *runs: Step
    ) -> Outcome:
        return Outcome(
            compile=compiled,
            runs=runs,
            fault=refusals.fault([compiled, *runs] if compiled else runs)
            or (compiler_fault(language, toolchain, job, compiled) if compiled else None),
            language=job.language,
            libraries=tuple(use.recorded() for use in uses_of(language, toolchain, job)),
            toolchain=toolchain.label,
            version=toolchain.version,
            outdated=toolchain.version < language.current,
            sandbox=self.sandbox.tier,
            host=socket.gethostname(),
        )


def _test_again(language: Language, run: RunJob, job: Job, tests: Iterable[Callable[..., None]]) -> None:
    try:
        for test in tests:
            test(language, run, execution=bool(job.runs))
    except FaultError as error:
        raise FaultError(BROKEN, f"{language.title}'s toolchain has stopped working. {error}") from error
