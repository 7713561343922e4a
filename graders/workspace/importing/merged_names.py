"""Names the models of another database's files, when that database is merged into this one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from graders.files import checkpoints
from graders.workspace.importing import naming
from store.database import Session
from store.merging.files import File
from store.merging.matching import Match
from store.sources import ImportedFile

_Series = tuple[str, tuple[str, ...]]
"""A series of models: the common form of their plain names, such as `step-0`, and their home folder."""


def names_here(
    session: Session, other_session: Session, matches: Sequence[Match], our_files: Sequence[File]
) -> dict[str, str]:
    """Returns the name that each model of the other database gets in this one.

    A model that has samples here already keeps the name that it has here. A name that comes only from a path
    gets folders before it, as in an import, if it may belong to another model here.
    """
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    prefixes = {_series(here.source): _prefix(here.source) for here in our_files if _is_by_path(here.source)}
    for match in matches:
        source = match.file.source
        holders = {match.twin} if match.twin else {holder for holder, _ in match.known.values()}
        for here in holders:
            votes[source.model][here.source.model] += 1
            if source.plain_name and _is_by_path(here.source):
                prefixes[_series(source)] = _prefix(here.source)
    names = {
        model: model if model in tally else min(tally, key=lambda name: (-tally[name], name))
        for model, tally in votes.items()
    }
    namesakes: defaultdict[str, dict[tuple[str, _Series], ImportedFile]] = defaultdict(dict)
    for here in our_files:
        if _is_by_path(here.source):
            namesakes[naming.form_of(here.source.model)][here.source.model, _series(here.source)] = (
                here.source
            )
    taken = {naming.form_of(file.source.model) for file in (*our_files, *(match.file for match in matches))}
    for source in (match.file.source for match in matches):
        if source.model in names:
            continue
        names[source.model] = source.model
        if not _is_by_path(source):
            continue
        series, alike = _series(source), namesakes[naming.form_of(source.model)].values()
        if series not in prefixes and any(
            _may_differ(session, other_session, source, here) for here in alike
        ):
            prefixes[series] = _free_prefix(source, taken)
            taken.add(naming.form_of(prefixes[series] + source.plain_name))
        if series in prefixes:
            names[source.model] = prefixes[series] + source.plain_name
    return names


def _is_by_path(source: ImportedFile) -> bool:
    return bool(source.plain_name) and source.model == source.first_name


def _series(source: ImportedFile) -> _Series:
    home = naming.home_of(PurePosixPath(source.first_path), source.plain_name)
    return naming.form_of(source.plain_name), home


def _prefix(source: ImportedFile) -> str:
    return source.model.removesuffix(source.plain_name) if source.model.endswith(source.plain_name) else ""


def _may_differ(
    session: Session, other_session: Session, their_file: ImportedFile, our_file: ImportedFile
) -> bool:
    """Says whether two names from different folders may be two models', as two runs' checkpoints are."""
    (_, their_home), (_, our_home) = _series(their_file), _series(our_file)
    if checkpoints.is_checkpoint(their_file.plain_name) and naming.telling(their_home) != naming.telling(
        our_home
    ):
        return True
    if their_file.model != our_file.model:
        return False
    their_places = naming.places_of(other_session, their_file.model, their_file.plain_name)
    return not their_places.isdisjoint(naming.places_of(session, our_file.model, our_file.plain_name))


def _free_prefix(source: ImportedFile, taken: set[str]) -> str:
    _, home = _series(source)
    prefixes = ["".join(f"{name}/" for name in ending) for ending in naming.endings(home)]
    whole = "/" + "".join(f"{name}/" for name in home)
    return next(
        (prefix for prefix in prefixes if naming.form_of(prefix + source.plain_name) not in taken), whole
    )
