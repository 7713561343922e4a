"""Keeps apart a benchmark's datasets that have the same ids but other tests, and chooses between them.

The first such dataset keeps the name that its reader gives it, which is usually empty. A later one is a
*rival*, and gets `@` and its file's name after that, as in `@HumanEvalPlus`.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.benchmarks.benchmark import Benchmark
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.locations import stem_of
from graders.files.logs import HarnessLog
from graders.model.problem import RIVAL_MARK, Problem
from graders.model.reply import Reply
from graders.model.text import counted, natural
from graders.workspace.importing import grouping
from graders.workspace.pairing import Place
from store import encoding, problems, replies, sources, tallies
from store.database import Session
from store.filters import where
from store.problems import StoredVersion
from store.sources import SourceKind
from store.texts import TextWriter


class Sorted(NamedTuple):
    """A file's problems, each in the dataset that it belongs to."""

    records: list[Problem]
    """The problems that this file is to store."""
    datasets: dict[tuple[Place, str], str]
    """The dataset that the problems went into, by their place and the dataset that the reader named."""
    notes: list[str]


def sort(
    session: Session,
    benchmark: Benchmark,
    file: InputFile,
    records: Sequence[Problem],
    import_paths: Collection[str],
    *,
    with_replies: bool,
) -> Sorted:
    """Puts a file's problems into the first dataset that has no other tests for their ids, or a new one.

    A file that holds replies too adds only the problems that this dataset lacks. Any other file takes the
    problems over, except from a later file among `import_paths`, which are being imported with it.
    """
    path, result = str(file.location.path), Sorted([], {}, [])
    in_use = problems.used_by_other_files(session, benchmark.name, path) if with_replies else set()
    parts: defaultdict[str, list[Problem]] = defaultdict(list)
    for record in records:
        parts[record.dataset].append(record)
    for base, part in parts.items():
        stored_pairs, name = _with_stored_versions(session, benchmark, base, part), base
        if benchmark.needs_problem(Reply(group=part[0].group, key=part[0].key, text="")):
            fixed = (pair for pair in stored_pairs if pair[1].path != path or pair[1].id in in_use)
            differing = Counter(
                stored.dataset for record, stored in fixed if _differ(record, stored, with_replies)
            )
            from_this_file = [stored.dataset for _, stored in stored_pairs if stored.path == path][:1]
            shared = [name for name, _ in Counter(stored.dataset for _, stored in stored_pairs).most_common()]
            fitting = [name for name in (*from_this_file, *shared, base) if name not in differing]
            name = fitting[0] if fitting else _new_name(base, file, [stored for _, stored in stored_pairs])
            if not fitting:
                result.notes.append(
                    f"another dataset differs from it in {counted(min(differing.values()), 'problem')}, so it"
                    f" is kept apart as {name.partition(RIVAL_MARK)[2]}."
                    " Replies stay with the one that they have"
                )
        left_to_others = {
            _id(record)
            for record, stored in stored_pairs
            if stored.dataset == name
            and stored.path != path
            and (with_replies or _is_later(stored, path, import_paths))
        }
        result.records.extend(
            replace(record, dataset=name) for record in part if _id(record) not in left_to_others
        )
        result.datasets.update({((record.group, record.language), base): name for record in part})
    return result


def _is_later(stored: StoredVersion, path: str, import_paths: Collection[str]) -> bool:
    return (
        stored.path in import_paths and not stored.came_with_replies and natural(stored.path) > natural(path)
    )


def _id(problem: Problem) -> tuple[str, str, str]:
    return problem.group, problem.language, problem.key


def _with_stored_versions(
    session: Session, benchmark: Benchmark, base: str, records: Iterable[Problem]
) -> list[tuple[Problem, StoredVersion]]:
    """Pairs each problem with the stored ones of its id, in its dataset and in the rivals of that."""
    by_place: defaultdict[Place, dict[str, Problem]] = defaultdict(dict)
    for record in records:
        by_place[record.group, record.language][record.key] = record
    return [
        (by_key[stored.key], stored)
        for place, by_key in by_place.items()
        for stored in problems.held(session, benchmark.name, *place, by_key)
        if stored.dataset.partition(RIVAL_MARK)[0] == base.partition(RIVAL_MARK)[0]
    ]


def _differ(record: Problem, stored: StoredVersion, with_replies: bool) -> bool:
    """Says whether two problems with one id differ.

    A file of replies may have put a template around its prompts, so there only the tests count.
    """
    suite = encoding.suite_digest(record.suite, TextWriter())
    if suite and (with_replies or stored.came_with_replies):
        return suite != stored.suite
    return encoding.problem_digest(record.prompt, suite) != stored.digest


def _new_name(base: str, file: InputFile, stored: Iterable[StoredVersion]) -> str:
    label = file.task if isinstance(file, HarnessLog) else file.location.stem
    taken = {_label(name, path) for name, path in {(stored.dataset, stored.path) for stored in stored}}
    label = grouping.apart(file.location, label, taken)
    return f"{base.partition(RIVAL_MARK)[0]}{RIVAL_MARK}{label}"


def _label(dataset: str, path: str) -> str:
    """Returns what users call a dataset."""
    return dataset.partition(RIVAL_MARK)[2] or stem_of(PurePosixPath(path))


class Choice(NamedTuple):
    """The datasets that a file's replies answer, where there are rivals."""

    datasets: dict[Place, str]
    variant: str
    notes: list[str]


def choose(
    session: Session,
    benchmark: Benchmark,
    path: str,
    variant: str,
    places: Mapping[Place, Collection[str]],
    brought: Mapping[Place, str],
    wanted: str,
) -> Choice:
    """Chooses the dataset that a file's replies answer in each place.

    It is the one that the file `brought`, or else the one `wanted`, or else the earlier choice, or else the
    latest. `places` has the file's ids in each place. Replies to another dataset than their variant has so
    far get a variant of their own, so that no score or table mixes the two.
    """
    labels = {place: _labels(session, benchmark, place) for place in places}
    if wanted and not brought and not any(wanted in by_dataset.values() for by_dataset in labels.values()):
        listed = (
            ", ".join(sorted({label for by_dataset in labels.values() for label in by_dataset.values()}))
            or "none"
        )
        raise BadFileError(f"no dataset of its problems is named {wanted}. The datasets are: {listed}")
    contested = {
        place: by_dataset
        for place, by_dataset in labels.items()
        if any(RIVAL_MARK in name for name in by_dataset)
    }
    if not contested:
        return Choice({}, variant, [])
    files = sources.matching(session, path=path, benchmark=benchmark.name, kind=SourceKind.REPLIES)
    earlier = [(source.variant, replies.datasets(session, source)) for source in files]
    datasets, notes = {}, []
    for place, known in contested.items():
        named = [name for name, label in known.items() if label == wanted]
        kept = [used[place] for _, used in earlier if used.get(place) in known]
        fullest = _fullest(session, benchmark, place, places[place], known)
        datasets[place] = brought[place] if place in brought else (*named, *kept, fullest[-1])[0]
        if len(fullest) > 1 and not (place in brought or named or kept):
            notes.append(
                f"the datasets {', '.join(known[name] for name in fullest)} have its ids, and it is taken to"
                f" answer the latest, {known[fullest[-1]]}. --dataset names another"
            )
    for kept_variant, used in earlier:
        is_same = all(used.get(place, name) == name for place, name in datasets.items())
        if kept_variant.startswith(variant) and (is_same or brought):
            return Choice(datasets, kept_variant, notes)
    for place, name in datasets.items():
        if _usual(session, benchmark, variant, place) not in (None, name):
            variant = "_".join(filter(None, (variant, contested[place].get(name, name))))
            notes.append(f"other replies answer another dataset with its ids, so it is the variant {variant}")
            break
    return Choice(datasets, variant, list(dict.fromkeys(notes)))


def _labels(session: Session, benchmark: Benchmark, place: Place) -> dict[str, str]:
    """Returns what users call each dataset of a place. The latest that has a file of its own comes last."""
    return {name: _label(name, path) for name, path in problems.datasets(session, benchmark.name, *place)}


def _fullest(
    session: Session, benchmark: Benchmark, place: Place, keys: Collection[str], names: Iterable[str]
) -> list[str]:
    """Returns those of the datasets that have the most of these ids."""
    sizes = Counter(stored.dataset for stored in problems.held(session, benchmark.name, *place, keys))
    return [name for name in names if sizes[name] == max(sizes.values(), default=0)]


def _usual(session: Session, benchmark: Benchmark, variant: str, place: Place) -> str | None:
    """Returns the dataset that most replies of a variant answer in a place, if there are any."""
    sheet = where("benchmark", benchmark.name) & where("group", place[0]) & where("paired", "yes")
    rows = tallies.count_by(session, sheet, "variant", "fixed_language", "dataset")
    of_place = [row for row in rows if (row.variant, row.fixed_language) == (variant, place[1])]
    return str(max(of_place, key=lambda row: row.samples).dataset) if of_place else None
