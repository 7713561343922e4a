"""The libraries that samples lack: ranking them, and rerunning the samples once they are installed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from graders.benchmarks import registry
from graders.benchmarks.library_sets import names_in
from graders.engine.settings import Settings
from graders.model.errors import UserError
from graders.model.kind import Kind
from graders.model.score import Entrant, Score
from graders.model.status import Blame, Status
from graders.model.text import counted
from graders.workspace.analysis.scores import scores
from graders.workspace.running import control
from store import libraries, problems, tallies
from store.database import Database, Session
from store.filters import Filter, where
from store.run import Run
from toolchains import languages
from toolchains.libraries import catalogue, storage
from toolchains.libraries.library import Ecosystem, Library, LibrarySource
from toolchains.libraries.library_set import LibrarySet
from toolchains.setup.libraries import plan, requesting
from toolchains.setup.libraries.installation import Installation, InstallResult
from toolchains.setup.libraries.plan import LibraryPlan

LACKING = where("kind", Kind.MISSING_LIBRARY)
_NAMED = 8
_FATES: dict[str, str] = {
    Kind.LIBRARY_VERSION: "a library's version",
    Kind.MISSING_LIBRARY: "still lacking a library",
}


@dataclass(frozen=True)
class NeededLibrary:
    """A library that samples lacked when they were last graded."""

    language: str
    library: str
    samples: int
    version: str
    """The version that is installed now. It is empty if none is."""
    recorded: tuple[str, ...]
    """The names under which verdicts list it. Older rules recorded the import, such as `json/json.h`."""
    owner: str = ""
    """The benchmark whose own library set has it. It is empty if the library belongs in the shared set."""
    owners_set: Mapping[str, str] = field(default_factory=dict)
    scope: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Filter keys and values that tell its samples from other samples that lack the same library."""

    @property
    def ecosystem(self) -> Ecosystem | None:
        return _ecosystem_of(self.language)

    @property
    def known(self) -> Library | None:
        """Its entry in the catalogue."""
        return catalogue.of(self.ecosystem).get(self.library) if self.ecosystem else None

    @property
    def selection(self) -> Filter:
        lacking = LACKING & where("library", *self.recorded)
        for key, values in self.scope:
            lacking &= where(key, *values)
        return lacking

    @property
    def state(self) -> str:
        if self.version:
            return f"installed {self.version}"
        if self.ecosystem is None:
            return "no library sets"
        if self.owner:
            return f"in the set of {self.owner}"
        return "in the catalogue" if self.known else "not in the catalogue"


def _ecosystem_of(language_name: str) -> Ecosystem | None:
    language = languages.BY_NAME.get(language_name)
    return language.ecosystem if language else None


class Installed:
    """The libraries that are installed on this machine.

    Each ecosystem is read once, when it is first needed.
    """

    def __init__(self) -> None:
        self._sets: dict[tuple[Ecosystem, str], Sequence[LibrarySet]] = {}

    def sets(self, ecosystem: Ecosystem, owner: str = "") -> Sequence[LibrarySet]:
        if (ecosystem, owner) not in self._sets:
            self._sets[ecosystem, owner] = plan.usable(ecosystem, owner)
        return self._sets[ecosystem, owner]

    def version(self, language_name: str, library: str, owner: str = "") -> str:
        """Returns the version of a library that this benchmark's jobs get, or an empty string if it is not
        installed.
        """
        ecosystem = _ecosystem_of(language_name)
        if ecosystem is None:
            return ""
        sets = [*(self.sets(ecosystem, owner) if owner else ()), *self.sets(ecosystem)]
        if library in catalogue.of(ecosystem):  # another library may have brought only a part of it
            versions = (library_set.record.versions.get(library) for library_set in sets)
        else:
            versions = (library_set.versions_by_root.get(library) for library_set in sets)
        return next(filter(None, versions), "")


def needs(session: Session, selection: Filter, installed: Installed) -> list[NeededLibrary]:
    """Lists the libraries that the selected samples lack, the most needed first.

    A library that belongs in a benchmark's own set is listed separately for that benchmark.
    """
    places = [row[:2] for row in tallies.count_by(session, selection & LACKING, "benchmark", "dataset")]
    sets = library_sets(session) if places else {}
    counts: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    needers: defaultdict[tuple[str, str, str], set[tuple[str, str]]] = defaultdict(set)
    for benchmark, dataset in places:
        owner = dataset if benchmark == registry.TABLES.name else benchmark
        owned, place = (
            names_in(sets.get(owner, ())),
            where("benchmark", benchmark) & where("dataset", dataset),
        )
        for (language, name), samples in libraries.missing(session, selection & place).items():
            library = catalogue.name_for(_ecosystem_of(language), name)
            key = (language, library, owner if language == Ecosystem.PYTHON and library in owned else "")
            counts[key][name] += samples
            needers[key].add((benchmark, dataset))
    repeats = Counter(key[:2] for key in counts)
    needed = (
        NeededLibrary(
            language=key[0],
            library=key[1],
            samples=by_place.total(),
            version=installed.version(*key),
            recorded=tuple(by_place),
            owner=key[2],
            owners_set=sets.get(key[2], {}),
            scope=_scope_of(needers[key]) if repeats[key[:2]] > 1 else (),
        )
        for key, by_place in counts.items()
    )
    return sorted(needed, key=lambda need: (-need.samples, need.language, need.library, need.owner))


def _scope_of(places: set[tuple[str, str]]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    benchmarks, datasets = (tuple(sorted(set(column))) for column in zip(*places, strict=True))
    return ("benchmark", benchmarks), ("dataset", datasets)


def library_sets(session: Session | None) -> dict[str, Mapping[str, str]]:
    """Returns the library set of each benchmark that has one.

    With a session, imported benchmark files count too.
    """
    declared = problems.declared(session, registry.TABLES.name) if session else []
    found = [
        *map(registry.TABLES.own_libraries, declared),
        *(benchmark.own_libraries(None) for benchmark in registry.every()),
    ]
    return {library_set.owner: library_set.versions for library_set in found if library_set.versions}


def from_catalogue(chosen: Iterable[NeededLibrary]) -> dict[Ecosystem, list[Library]]:
    """Returns the catalogue's entries for the needed libraries that it has, and that are not installed."""
    wanted: dict[Ecosystem, list[Library]] = {}
    for need in chosen:
        if need.ecosystem and need.known and not need.version:
            entries = wanted.setdefault(need.ecosystem, [])
            entries += [] if need.known in entries else [need.known]
    return wanted


def set_of(owner: str, session: Session | None) -> list[Library]:
    """Returns the Python libraries that a benchmark names."""
    if owner not in (sets := library_sets(session)):
        raise UserError(f"No benchmark '{owner}' has a library set. These have one: {', '.join(sets)}.")
    return _to_install(sets[owner])


def _to_install(wanted: Mapping[str, str]) -> list[Library]:
    words = (f"{name}@{version}" if version else name for name, version in wanted.items())
    named = (requesting.library_of(Ecosystem.PYTHON, word) for word in words)
    return list({library.name: library for library in named}.values())


def refreshed(chosen: Iterable[NeededLibrary]) -> list[NeededLibrary]:
    """Returns the same needed libraries, with the versions that are installed now."""
    installed = Installed()
    return [
        replace(need, version=installed.version(need.language, need.library, need.owner)) for need in chosen
    ]


def usual_source(chosen: Iterable[NeededLibrary]) -> LibrarySource:
    """Chooses where to install from: Debian if all installed sets of these ecosystems came from there, and
    otherwise the registry.
    """
    ecosystems = {need.ecosystem for need in chosen if need.ecosystem}
    sources = {source for ecosystem in ecosystems for source in storage.sources(ecosystem)}
    return LibrarySource.DEBIAN if sources == {LibrarySource.DEBIAN} else LibrarySource.REGISTRY


def plan_for(
    installation: Installation,
    chosen: Sequence[NeededLibrary],
    source: LibrarySource,
    top: int | None = None,
) -> LibraryPlan:
    """Plans the installation of the needed libraries that the catalogue has. `top` limits it to the first so
    many.

    A benchmark's set is installed whole, since its versions belong together. Debian offers no choice of
    versions, so its packages go into the shared set.
    """
    wanted = [need for need in chosen if need.known and not need.version][:top]
    owners = {
        need.owner: need.owners_set for need in wanted if need.owner and source is LibrarySource.REGISTRY
    }
    planned = installation.plan(from_catalogue(need for need in wanted if need.owner not in owners), source)
    for owner in sorted(owners):
        known = [
            library
            for library in _to_install(owners[owner])
            if library.name in catalogue.of(Ecosystem.PYTHON)
        ]
        planned.extend(installation.plan({Ecosystem.PYTHON: known}, source, owner))
    if unknown := [need for need in chosen if not need.known and not need.version]:
        names = ", ".join(need.library for need in unknown[:_NAMED]) + (
            ", …" if len(unknown) > _NAMED else ""
        )
        planned.refused.append(f"Left out, as the catalogue lacks them ({len(unknown):,}): {names}")
    return planned


def affected(
    selection: Filter, results: Iterable[InstallResult], chosen: Iterable[NeededLibrary] = ()
) -> Filter | None:
    """Selects the samples that lacked a library which has now been installed.

    Returns None if none was installed.
    """
    added = {library.name for result in results if result.succeeded for library in result.change.added}
    added.update(name for need in refreshed(chosen) if need.version for name in need.recorded)
    return selection & where("library", *sorted(added)) if added else None


class Rerun:
    """A rerun of the samples that lacked libraries, which can say afterwards what it changed."""

    def __init__(self, database: Database, samples: Filter, settings: Settings) -> None:
        self._database = database
        with database.read() as session:
            touched = tallies.count_by(session, samples, "benchmark", "model")
            benchmarks, models = ({row[column] for row in touched} for column in (0, 1))
            self._theirs = where("benchmark", *benchmarks) & where("model", *models)
            self._before = scores(session, self._theirs).overall if touched else {}
        self.runs: list[Run] = control.rerun(database, samples, settings) if touched else []

    def summary(self) -> list[str]:
        """Says what became of the samples, and gives each score that moved."""
        if not self.runs:
            return ["No sample was waiting for those libraries."]
        with self._database.read() as session:
            rows = tallies.count_by(session, where("run", self.runs[0].id), "status", "blame", "kind")
            after = scores(session, self._theirs).overall
        fates = Counter(passed=0)
        for row in rows:
            fates[_fate(row.status, row.blame, row.kind)] += row.samples
        summary = ", ".join(f"{fate}: {count:,}" for fate, count in fates.items())
        moved = (_moved(entrant, self._before.get(entrant), score) for entrant, score in after.items())
        return [f"Reran {counted(fates.total(), 'sample')}. {summary.capitalize()}.", *filter(None, moved)]


def _fate(status: str, blame: str, kind: str) -> str:
    if status == Status.PASSED:
        return "passed"
    return "the model's failures" if blame == Blame.MODEL else _FATES.get(kind, "other causes")


def _moved(entrant: Entrant, before: Score | None, after: Score) -> str:
    if before is None or (before.passed, before.decided) == (after.passed, after.decided):
        return ""
    was = f"{before.score:.1%}" if before.decided else "no score"
    who = " ".join(filter(None, (entrant.model, entrant.variant)))
    return f"  {who} on {entrant.benchmark}: {was} → {after.score:.1%}"
