"""Stores the replies that have been read from each file of one import."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from graders.benchmarks import registry
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.reader_types import Remark, ReplyFile
from graders.benchmarks.registry import TABLES
from graders.files import checkpoints, limits
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.model.reply import Reply
from graders.model.text import counted, storable
from graders.workspace import table_problems
from graders.workspace.exporting.portable import Exported
from graders.workspace.importing import grouping, naming, repeats, rivals
from graders.workspace.importing.destination import Destination
from graders.workspace.importing.naming import ModelNamer, Name
from graders.workspace.importing.report import Taken
from graders.workspace.importing.storing_problems import ProblemStoring
from graders.workspace.joining import Joining
from graders.workspace.pairing import Place, pairer
from store import problems, replies, sources
from store.database import Session
from store.sources import Changes, ImportedFile, SourceKind

_FEW = 2000


@dataclass
class _Rows:
    """A file's replies with the changes to apply to them, and the facts that one pass over them gives."""

    records: Iterable[Reply]
    changes: tuple[Callable[[Reply], Reply | None], ...] = ()
    """Functions that each return a reply's new form, or None to leave it out."""
    keys: defaultdict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))
    has_verdicts: bool = False
    untested: int = 0
    overlong: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        for record in self:
            self.keys[record.group, record.fixed_language].add(record.key)
            self.has_verdicts |= record.published is not None
            self.untested += record.suite is None and not record.needs_tests
            if _is_overlong(record):
                self.overlong.append(record.position)

    def __iter__(self) -> Iterator[Reply]:
        records = iter(self.records)
        for change in self.changes:
            records = filter(None, map(change, records))
        return records

    def changed(self, change: Callable[[Reply], Reply | None]) -> "_Rows":
        return _Rows(self.records, (*self.changes, change))


class ReplyStoring:
    """Stores each model's replies in a transaction of their own or, in a preview, only describes them."""

    def __init__(self, destination: Destination, problems: ProblemStoring) -> None:
        self._to, self._options, self._problems = destination, destination.options, problems
        with destination.database.read() as session:
            self._naming = ModelNamer(session)
        self._models = 0
        """How many models the current file has."""
        self._answered: set[str] | None = None
        """The datasets that the current file has answered before."""

    def named(self, taken: Taken) -> Taken:
        """Updates a file's model name, which a later file with the same name may have changed."""
        return replace(taken, model=self._naming.renamed.get((taken.path, taken.model), taken.model))

    def store(self, benchmark: Benchmark, file: InputFile, contents: Sequence[ReplyFile]) -> list[Taken]:
        """Stores a file's replies, model by model, after the problems that it brings."""
        self._models, self._answered = len(contents), None
        with self._to.database.read() as session:
            before = sources.matching(session, path=str(file.location.path), benchmark=benchmark.name)
        _require_apart(before, contents)
        brought, datasets, taken = None, dict[tuple[Place, str], str](), []
        if brought_problems := [problem for content in contents for problem in content.problems]:
            brought, datasets = self._problems.store(benchmark, file, brought_problems, with_replies=True)
        for content in contents:
            with self._to.transaction() as session:
                if benchmark is TABLES:
                    taken.append(self._of_table(session, file, content))
                else:
                    taken.append(self._of_benchmark(session, benchmark, file, content, datasets))
        self._drop_absent(before, taken)
        return [brought, *taken] if brought and brought.count else taken

    def _drop_absent(self, before: Sequence[ImportedFile], taken: list[Taken]) -> None:
        """Supersedes the samples of each model whose rows are gone from a file that still has other models.

        If none of its models is left, nothing is superseded: it may be another run's file, written to the
        same path.
        """
        present = {stored.source_id for stored in taken}
        kept = [source for source in before if source.id in present and not source.plain_name]
        if self._options.model or not kept:
            return
        with self._to.transaction() as session:
            (now,) = sources.matching(session, id=kept[0].id)
            absent = [
                source for source in before if source.id not in present and source.kind == SourceKind.REPLIES
            ]
            for source in (source for source in absent if source.digest == kept[0].digest != now.digest):
                if source.benchmark == TABLES.name:
                    changes = table_problems.save(session, source, [], Joining([], []), {})
                else:
                    changes = replies.save(
                        session, source, [], pairer(session, registry.get(source.benchmark))
                    )
                sources.save(
                    session,
                    path=source.path,
                    kind=SourceKind.REPLIES,
                    digest=now.digest,
                    origins=source.origins,
                    **source.owner,
                )
                gone = Taken(
                    source.path, source.benchmark, SourceKind.REPLIES, source.model, source.variant, 0
                )
                taken.append(replace(gone, source_id=source.id, changes=changes))

    def _of_benchmark(
        self,
        session: Session,
        benchmark: Benchmark,
        file: InputFile,
        content: ReplyFile,
        brought: Mapping[tuple[Place, str], str],
    ) -> Taken:
        notes = [*content.notes]
        rows = _shortened(_Rows(content.records), notes)
        if isinstance(content, Exported):
            brought_datasets = {
                place: brought.get((place, name), name) for place, name in content.datasets.items()
            }
        else:
            brought_datasets = {place: name for (place, _), name in brought.items()}
        path, wanted = str(file.location.path), "" if self._options.preview else self._options.dataset
        choice = rivals.choose(session, benchmark, path, content.variant, rows.keys, brought_datasets, wanted)
        notes += choice.notes
        taken, source = self._begin(session, benchmark, file, replace(content, variant=choice.variant), rows)
        if source is None:
            return replace(taken, notes=notes)
        other_files = repeats.neighbours(session, source, rows.keys)
        stamp = benchmark.timestamp_pattern and re.search(benchmark.timestamp_pattern, file.location.stem)
        if stamp:
            newer_keys, version_notes = repeats.replace_older(session, source, rows, other_files, stamp[0])
            rows = rows.changed(lambda reply: None if reply.key in newer_keys else reply)
            notes += version_notes
        repeated = repeats.repeated(session, source, rows, other_files, has_verdicts=rows.has_verdicts)
        keys = set().union(*rows.keys.values()) if taken.count <= _FEW else None
        pairs = pairer(session, benchmark, choice.variant, choice.datasets, keys)
        changes = replies.save(session, source, rows, pairs, repeated)
        if changes.new and other_files and not stamp:
            notes.append(Remark(f"its replies are further samples beside those of {other_files[0].path}"))
        unpaired = replies.unpaired(session, source) if _need_problems(benchmark, content) else 0
        notes += _unknown(replies.unknown_ids(session, source) if unpaired else ())
        return _ended(session, replace(taken, notes=notes, unpaired=unpaired), source, changes)

    def _of_table(self, session: Session, file: InputFile, content: ReplyFile) -> Taken:
        joining = self._joining(session, file, content)
        keeps_groups = bool(self._options.group) or isinstance(content, Exported)
        rows = _Rows(content.records, (lambda reply: joining.placed(reply, keeps_group=keeps_groups),))
        notes = [*content.notes, *joining.notes]
        if rows.untested:
            notes.append(
                f"no tests for {counted(rows.untested, 'reply', 'replies')}, which will only be compiled"
            )
        rows = _shortened(rows, notes)
        taken, source = self._begin(session, TABLES, file, content, rows, self._problems.names())
        taken = replace(taken, notes=notes, datasets=tuple(joining.joined))
        if source is None:
            return taken
        by_path = checkpoints.group_of(file.location)

        def is_by_path(reply: Reply) -> bool:
            return reply.group == by_path and not joining.problem(reply)

        if not keeps_groups and any(group == by_path for group, _ in rows.keys):
            group, group_notes = grouping.of_replies(session, source, file.location, filter(is_by_path, rows))
            notes += group_notes
            if group != by_path:
                rows = rows.changed(lambda reply: replace(reply, group=group) if is_by_path(reply) else reply)
        other_files = repeats.neighbours(session, source, rows.keys)
        repeated = repeats.repeated(session, source, rows, other_files, has_verdicts=rows.has_verdicts)
        return _ended(session, taken, source, table_problems.save(session, source, rows, joining, repeated))

    def _joining(self, session: Session, file: InputFile, content: ReplyFile) -> Joining:
        wanted, declared = self._options.dataset, self._problems.declared()
        if wanted and wanted not in (names := {problem.dataset for problem in declared}):
            raise BadFileError(
                f"no dataset is named {wanted}. The datasets are: {', '.join(sorted(names)) or 'none'}"
            )
        if self._answered is None:
            earlier = sources.matching(session, path=str(file.location.path), benchmark=TABLES.name)
            self._answered = {
                name for source in earlier for name in replies.datasets_answered(session, source)
            }
            of_problems = (source for source in earlier if source.kind == SourceKind.PROBLEMS)
            self._answered |= {
                name for source in of_problems for name in problems.datasets_of(session, source)
            }
        is_export, path = isinstance(content, Exported), str(file.location.path)
        may_join = self._options.columns.get("tests") != "" or wanted
        joining = Joining(
            [problem for problem in declared if may_join and wanted in ("", problem.dataset)],
            content.records,
            () if is_export else table_problems.file_names(path),
            [wanted] if wanted else self._answered,
            needs_tests=None if is_export else bool(may_join and (wanted or self._answered)),
        )
        if joining.rivals or (joining.doubtful and not (is_export or sources.has_path(session, path))):
            raise BadFileError(joining.question)
        return joining

    def _begin(
        self,
        session: Session,
        benchmark: Benchmark,
        file: InputFile,
        content: ReplyFile,
        rows: _Rows,
        datasets: Collection[str] = (),
    ) -> tuple[Taken, ImportedFile | None]:
        """Names the file's model, and records the file. In a preview there is no record."""
        places = [(benchmark.name, content.variant, *place) for place in rows.keys]
        path, name = self._name(session, file, content, places, datasets)
        taken = Taken(
            path,
            benchmark.name,
            SourceKind.REPLIES,
            name.model,
            content.variant,
            len(content.records),
            joint_model="" if self._options.model else content.joint_model,
        )
        if self._options.preview:
            return taken, None
        origins = content.origins if isinstance(content, Exported) else ()
        return taken, self._to.source(session, taken, file, name.plain, origins)

    def _name(
        self,
        session: Session,
        file: InputFile,
        content: ReplyFile,
        places: Sequence[naming.Place],
        datasets: Collection[str],
    ) -> tuple[str, Name]:
        """Returns the path that a file is stored under, and its model."""
        location, read_name = file.location, content.model
        if given := storable((self._options.model or "").strip()):
            return self._to.path_of(session, file, model=given, variant=content.variant), Name(given)
        if isinstance(content, Exported):
            return str(location.path), Name(naming.of_export(session, location, read_name, content.origins))
        name = naming.plain_name(location, read_name, datasets)
        owner = {"plain_name": name.plain} if name.plain else {"model": name.model}
        path = self._to.path_of(session, file, variant=content.variant, **owner)
        stored_at = replace(location, path=PurePosixPath(path))
        if earlier := naming.earlier_name(
            session, stored_at, file.digest, read_name, name, is_only_model=self._models == 1
        ):
            return path, Name(earlier)
        return path, self._naming.name(
            session, location, name.plain, read_name, places
        ) if name.plain else name


def _require_apart(before: Iterable[ImportedFile], contents: Iterable[ReplyFile]) -> None:
    """Refuses a file that has gained a model under the name that the user has given another of its models."""
    models = {content.model for content in contents}
    for source in before:
        if source.first_name != source.model and {source.first_name, source.model} <= models:
            raise BadFileError(
                f"its model {source.first_name} is named {source.model} here, and it now has a {source.model}"
                f" of its own. `rename` {source.model}, and import it again"
            )


def _ended(session: Session, taken: Taken, source: ImportedFile, changes: Changes) -> Taken:
    count, twins = changes.new + changes.changed + changes.unchanged, sources.twin_variants(session, source)
    return replace(taken, count=count, source_id=source.id, changes=changes, twins=tuple(twins))


def _need_problems(benchmark: Benchmark, content: ReplyFile) -> bool:
    return benchmark.has_problems or (bool(content.records) and benchmark.needs_problem(content.records[0]))


def _is_overlong(record: Reply) -> bool:
    return max(len(record.text), len(record.prompt)) > limits.TEXT_CHARACTERS


def _shortened(rows: _Rows, notes: list[str]) -> _Rows:
    """Cuts the middle out of overlong replies, and adds a note. They stay over the limit, and so ungraded."""
    most = limits.TEXT_CHARACTERS

    def short(text: str) -> str:
        gap = f"\n[{len(text) - most:,} characters left out]\n"
        return text[: most // 2] + gap + text[-most // 2 :] if len(text) > most + 100 else text

    if not rows.overlong:
        return rows
    which = f"{counted(len(rows.overlong), 'reply', 'replies')}, first at entry {rows.overlong[0] + 1}"
    notes.append(f"longer than {most:,} characters, so shortened and left ungraded: {which}")
    return rows.changed(lambda reply: replace(reply, text=short(reply.text), prompt=short(reply.prompt)))


def _unknown(places: Sequence[tuple[str, int]], most: int = 5) -> list[str]:
    named = ", ".join(f"id {key} at entry {position + 1}" for key, position in places[:most])
    more = f" and {len(places) - most:,} more" if len(places) > most else ""
    return [f"kept, but no imported problem matches {named}{more}"] if places else []
