"""Merging imported datasets. Two datasets with the same ids but different tests are kept apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.model.problem import RIVAL_MARK
from store import findings, problems, sources, table_problems
from store.database import Session
from store.merging.copying import SourceRecords, copy_rows, last_id
from store.sources import ImportedFile, SourceKind


class _Problem(NamedTuple):
    id: int
    source: ImportedFile
    dataset: str
    group: str
    language: str
    key: str
    suite: str | None
    content: int
    """A hash of all that a verdict may depend on."""
    came_with_replies: bool

    def differs_from(self, other: "_Problem") -> bool:
        if self.source.digest and self.source.digest == other.source.digest:
            return False
        # A file of replies may have put a template around its prompts.
        if self.suite and (self.came_with_replies or other.came_with_replies):
            return self.suite != other.suite
        return self.content != other.content


@dataclass
class MergedDataset:
    """One of their datasets, with a count of what the merge did with its problems."""

    benchmark: str
    name: str
    """The name that the dataset has in our database."""
    count: int
    added: int = 0
    differing: int = 0
    """The number of its problems that we have in a different version."""
    is_apart: bool = False
    """Whether it was renamed, because one of our datasets has different problems under the same ids."""
    changed: set[int] = field(default_factory=set)
    """The ids of our files that gained or lost problems in this merge."""


class Datasets:
    """Adds the problems that we lack, and fills `problem_map`.

    `tables` names the benchmark that holds users' own tables, whose datasets are recognised by their problems
    and not by name. `has_rivals` tells whether a benchmark's verdicts depend on its problems, so that two
    versions of its dataset must be kept apart.
    """

    def __init__(
        self, session: Session, files: SourceRecords, tables: str, has_rivals: Callable[[str], bool]
    ) -> None:
        self._session, self._files, self._tables, self._has_rivals = session, files, tables, has_rivals
        self._held: defaultdict[tuple[str, ...], list[_Problem]] = defaultdict(list)
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._table_names: dict[tuple[int, str], str] = {}
        self._ids = count(last_id(session, "problem") + 1)

    def merge(self, other: Session) -> list[MergedDataset]:
        self._session.driver.execute(
            """CREATE TEMP TABLE problem_map (
                theirs INTEGER PRIMARY KEY, ours INTEGER, differs BOOLEAN, dataset VARCHAR, "group" VARCHAR,
                new_source INTEGER
            )"""
        )
        self._session.driver.execute("CREATE INDEX problem_map_ours ON problem_map (ours)")
        theirs, ours = _declared(other), _declared(self._session)
        outdated = self._outdated(theirs, ours)
        problems.remove(self._session, outdated)
        for problem in ours:
            if problem.id not in outdated:
                self._hold(problem)
        parts: defaultdict[tuple[str, str], list[_Problem]] = defaultdict(list)
        for problem in theirs:
            parts[problem.source.benchmark, problem.dataset].append(problem)
        merged = [self._merge(benchmark, part, ours) for (benchmark, _), part in parts.items()]
        for dataset in merged:
            dataset.changed |= {
                source.id for source in outdated.values() if source.benchmark == dataset.benchmark
            }
        return merged

    def _outdated(self, theirs: Sequence[_Problem], ours: Sequence[_Problem]) -> dict[int, ImportedFile]:
        """Finds the problems from an earlier merge that their file has since changed or dropped."""
        newer = {
            copy.id: source
            for source in {problem.source.id: problem.source for problem in theirs}.values()
            if (copy := self._files.outdated_copy(source))
        }
        current = {(problem.source.id, problem.language, problem.key, problem.content) for problem in theirs}
        return {
            problem.id: problem.source
            for problem in ours
            if problem.source.id in newer
            and (newer[problem.source.id].id, problem.language, problem.key, problem.content) not in current
        }

    def _merge(self, benchmark: str, part: Sequence[_Problem], ours: Sequence[_Problem]) -> MergedDataset:
        pairs = [(problem, match) for problem in part for match in self._held[self._place(problem)]]
        differing = Counter(match.dataset for problem, match in pairs if problem.differs_from(match))
        shared = Counter(match.dataset for problem, match in pairs if match.dataset not in differing)
        if benchmark == self._tables:
            dataset = self._table(
                part, ours, [match for _, match in pairs if match.dataset in shared], differing
            )
            same = {
                match.dataset for _, match in pairs if match.dataset in shared and match.group == dataset.name
            }
        else:
            dataset = self._built_in(benchmark, part, shared, differing)
            same = {dataset.name}
        known = {problem.id: match for problem, match in reversed(pairs) if match.dataset in same}
        last, rows = last_id(self._session, "problem"), []
        for problem in part:
            match = known.get(problem.id) or self._new(problem, dataset)
            is_new, differs = problem.id not in known, problem.differs_from(match)
            dataset.differing += differs
            rows.append(
                (
                    problem.id,
                    match.id,
                    differs,
                    match.dataset,
                    match.group,
                    match.source.id if is_new else None,
                )
            )
        self._session.driver.executemany("INSERT INTO problem_map VALUES (?, ?, ?, ?, ?, ?)", rows)
        if len(known) < len(part):
            copy_new(self._session, last)
        return dataset

    def _built_in(
        self, benchmark: str, part: Sequence[_Problem], shared: Counter[str], differing: Collection[str]
    ) -> MergedDataset:
        first = part[0]
        if not self._has_rivals(benchmark):
            return MergedDataset(benchmark, first.dataset, len(part))
        for name in (*(name for name, _ in shared.most_common()), first.dataset):
            if name not in differing:
                return MergedDataset(benchmark, name, len(part))
        base, _, label = first.dataset.partition(RIVAL_MARK)
        label = label or PurePosixPath(first.source.first_path).name.partition(".")[0]
        return MergedDataset(
            benchmark, _free(f"{base}{RIVAL_MARK}{label}", self._names[benchmark]), len(part), is_apart=True
        )

    def _table(
        self,
        part: Sequence[_Problem],
        ours: Sequence[_Problem],
        shared: Sequence[_Problem],
        differing: Collection[str],
    ) -> MergedDataset:
        """Chooses our name for the dataset of one of their tables. `shared` lists its problems that we also
        have.

        It joins one of our datasets if it is the same file or a copy of it, or if it has the same name and
        some of the same problems.
        """
        first = part[0]
        twins = (
            problem
            for problem in ours
            if problem.source.uid == first.source.uid and problem.dataset not in differing
        )
        if twin := next(twins, None):
            return MergedDataset(self._tables, twin.group, len(part))
        sizes, counts = (
            Counter(problem.dataset for problem in ours),
            Counter(problem.dataset for problem in shared),
        )
        for problem in shared:
            if problem.group == first.group or counts[problem.dataset] == sizes[problem.dataset] == len(part):
                return MergedDataset(self._tables, problem.group, len(part))
        name = _free(first.group, self._names[self._tables])
        return MergedDataset(self._tables, name, len(part), is_apart=name != first.group)

    def _new(self, problem: _Problem, dataset: MergedDataset) -> _Problem:
        source = self._files.copy_of(problem.source)
        copy = problem._replace(id=next(self._ids), source=source, dataset=dataset.name)
        if dataset.benchmark == self._tables:
            copy = copy._replace(group=dataset.name, dataset=self._table_name(source, dataset.name))
        dataset.added += 1
        dataset.changed.add(source.id)
        self._hold(copy)
        return copy

    def _table_name(self, source: ImportedFile, group: str) -> str:
        if (source.id, group) not in self._table_names:
            self._table_names[source.id, group] = table_problems.dataset_name(self._session, source, group)
        return self._table_names[source.id, group]

    def _hold(self, problem: _Problem) -> None:
        is_table = problem.source.benchmark == self._tables
        self._held[self._place(problem)].append(problem)
        self._names[problem.source.benchmark].add(problem.group if is_table else problem.dataset)

    def _place(self, problem: _Problem) -> tuple[str, ...]:
        """Returns the key that all versions of a problem share."""
        benchmark = problem.source.benchmark
        if benchmark == self._tables:
            return benchmark, problem.language, problem.key
        base = problem.dataset.partition(RIVAL_MARK)[0]
        return benchmark, base, problem.group, problem.language, problem.key


def _declared(session: Session) -> list[_Problem]:
    with_replies = {source.path for source in sources.matching(session, kind=SourceKind.REPLIES)}
    sql = """SELECT id, dataset, "group", language, "key", suite, digest, reference, details
        FROM main.problem WHERE source_id = ? ORDER BY id"""
    declared = []
    for source in sources.matching(session, kind=SourceKind.PROBLEMS):
        for number, dataset, group, language, key, suite, *rest in session.driver.execute(sql, [source.id]):
            content, is_brought = hash(tuple(rest)), source.path in with_replies
            declared.append(
                _Problem(number, source, dataset, group, language, key, suite, content, is_brought)
            )
    return declared


def _free(name: str, taken: Collection[str]) -> str:
    return next(candidate for n in count(1) if (candidate := f"{name}-{n}" if n > 1 else name) not in taken)


def copy_new(session: Session, last: int) -> None:
    """Copies the problems that are new to us, which are those whose ids in `problem_map` come after
    `last`.
    """
    new = f"""JOIN problem_map map ON map.theirs = theirs.id
        WHERE new_source AND map.ours > {last} ORDER BY map.ours"""
    names = {"id": "map.ours", "source_id": "new_source", "dataset": "map.dataset", "group": 'map."group"'}
    copy_rows(session, "problem", new, **names)


def groups(session: Session) -> dict[int, tuple[str, str, str]]:
    """Maps the id of each of their problems to its group there, its group here and its dataset here."""
    rows = session.driver.execute(
        """SELECT map.theirs, problem."group", map."group", map.dataset
        FROM problem_map map JOIN other.problem ON problem.id = map.theirs"""
    )
    return {number: (there, here, dataset) for number, there, here, dataset in rows}


def names_of(session: Session, files: Iterable[ImportedFile]) -> list[str]:
    """Lists the datasets that these files of ours hold."""
    sql = "SELECT DISTINCT dataset FROM main.problem WHERE source_id = ?"
    return [name for source in files for (name,) in session.driver.execute(sql, [source.id])]


def take_checks(session: Session) -> None:
    """Copies the references and the results of dataset checks that they have and we lack.

    A problem that came in a table of replies is found through its samples, so those must already be paired.
    """
    execute = session.driver.execute
    execute(
        """INSERT OR IGNORE INTO problem_map (theirs, ours, differs)
        SELECT theirs.id, ours.id, 0 FROM sample_map map
        JOIN other.sample their_sample ON their_sample.id = map.theirs
        JOIN main.sample our_sample ON our_sample.id = map.ours
        JOIN other.problem theirs ON theirs.id = their_sample.problem_id
        JOIN main.problem ours ON ours.id = our_sample.problem_id
        WHERE ours.suite IS theirs.suite AND (ours.suite IS NOT NULL OR ours.prompt = theirs.prompt)"""
    )
    theirs = "FROM problem_map map JOIN other.problem ON id = map.theirs WHERE NOT map.differs"
    lacking = "EXISTS (SELECT 1 FROM main.problem ours WHERE ours.id = map.ours AND ours.reference = '')"
    references = execute(f"SELECT reference, map.ours {theirs} AND reference != '' AND {lacking}").fetchall()
    findings.forget(session, [number for _, number in references])
    session.driver.executemany(
        "UPDATE main.problem SET reference = ?, checked = 0 WHERE id = ? AND reference = ''", references
    )
    session.driver.executemany(
        "UPDATE main.problem SET checked = 1, flaw = ? WHERE id = ? AND reference = ? AND NOT checked",
        execute(f"SELECT flaw, map.ours, reference {theirs} AND checked").fetchall(),
    )


def drop_unused_old_versions(session: Session, added: Iterable[ImportedFile]) -> set[int]:
    """Removes the merged files of which we have a newer version, unless a sample needs them.

    Returns their ids.
    """
    dropped = set[int]()
    for source in added:
        namesakes = sources.matching(session, uid=source.uid, kind=source.kind, benchmark=source.benchmark)
        its_problems = "SELECT id FROM main.problem WHERE source_id = ?"
        used = f"SELECT 1 FROM main.sample WHERE problem_id IN ({its_problems})"
        is_old = any(
            namesake.imported_at > source.imported_at and namesake.digest != source.digest
            for namesake in namesakes
        )
        if is_old and not session.driver.execute(used, [source.id]).fetchone():
            problems.remove(
                session, [number for (number,) in session.driver.execute(its_problems, [source.id])]
            )
            dropped.add(source.id)
    return dropped
