"""Names the model of a file, by one rule for `import` and `watch`.

A path gives a *plain name*, such as `wren` or `step-200`. The folder in which that name stands is its *home*.
Where one name has two homes, folders are put before it, as in `run-b/step-200`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.files import checkpoints, names
from graders.files.locations import ARCHIVE_SUFFIX, Location, stem_of
from store import sources, tallies
from store.database import Session
from store.filters import where
from store.sources import ImportedFile, SourceKind

Place = tuple[str, str, str, str]
"""A benchmark, a variant, a group and a language."""
_Home = tuple[str, ...]


class Name(NamedTuple):
    model: str
    plain: str = ""
    """The plain name, if the name comes from the file's path, and otherwise an empty string."""


def plain_name(location: Location, read_name: str, datasets: Collection[str] = ()) -> Name:
    """Returns the name that a file has by itself. `read_name` is what a reader took from the file.

    A file that has the name of one of the `datasets` is named like `results.jsonl`.
    """
    checkpoint = checkpoints.name_of(location)
    if not (location.stem.startswith(read_name) or read_name in location.folders):
        if not checkpoint or checkpoints.is_named_for(read_name, checkpoint):
            return Name(read_name)
        name = f"{read_name}/{checkpoint}"
    elif checkpoint and not checkpoints.is_checkpoint(read_name):
        name = checkpoint
    elif (
        names.is_descriptive(read_name)
        or read_name in datasets
        or (read_name == location.stem and names.is_any_models(read_name))
    ):
        name = names.first_telling(names.own_folders(location)[: names.NEAR]) or read_name
    else:
        name = names.without_shard(read_name)
    return Name(name, name)


def earlier_name(
    session: Session, location: Location, digest: str, read_name: str, plain: Name, *, is_only_model: bool
) -> str:
    """Returns the model under which this very file has been imported, if it has."""
    path = str(location.path)
    if named := sources.first_named(session, path, read_name, plain.model):
        return named
    if not is_only_model or len(known := sources.matching(session, path=path, kind=SourceKind.REPLIES)) != 1:
        return ""
    # A name from --model holds only for the same content, since the path may now hold another model's.
    is_by_path = location.stem.startswith(read_name) or read_name in location.folders
    return known[0].model if known[0].digest == digest or (is_by_path and known[0].plain_name) else ""


def of_export(session: Session, location: Location, model: str, origins: Collection[str]) -> str:
    """Returns the name that an export's model has here, since it may have been renamed."""
    if (given := sources.given_name(session, str(location.path), model)) != model:
        return given
    known = {source.model for source in sources.with_uids(session, origins)}
    return min(known) if len(known) == 1 and model not in sources.models(session) else model


@dataclass
class _Claim:
    """A series of names in one home, which differ only in their numbers."""

    prefix: str = ""
    models: dict[str, str] = field(default_factory=dict)
    """The model that each plain name has become."""
    places: set[Place] = field(default_factory=set)
    """The places where this import has put their samples."""
    paths: list[tuple[str, str]] | None = field(default_factory=list)
    """The path and plain name of each of its files. None if any was imported earlier, and keeps its name."""


class ModelNamer:
    """Keeps apart the files of one name in different folders. It lasts for one import."""

    def __init__(self, session: Session) -> None:
        self._claims: defaultdict[str, dict[_Home, _Claim]] = defaultdict(dict)
        self._endings: defaultdict[str, Counter[_Home]] = defaultdict(Counter)
        self._models = set[str]()
        self.renamed: dict[tuple[str, str], str] = {}
        """The new name of each (path, model) of this import that was lengthened because of a later file."""
        for source in sources.matching(session, kind=SourceKind.REPLIES):
            self._learn(source)

    def _learn(self, source: ImportedFile) -> None:
        self._models.add(source.model)
        if plain := source.plain_name:
            claim = self._claim(plain, home_of(PurePosixPath(source.first_path), plain))
            claim.paths, claim.models[plain] = None, source.model
            if source.first_name.endswith(f"/{plain}"):
                claim.prefix = source.first_name.removesuffix(plain)

    def name(
        self, session: Session, location: Location, plain: str, read_name: str, places: Collection[Place]
    ) -> Name:
        """Names the model of a new file, whose samples go to these places."""
        home, places = home_of(location.path, plain), {_own(place, plain) for place in places}
        if (
            names.without_shard(read_name) != plain
            and location.stem.startswith(read_name)
            and _is_other_model(location, plain)
        ):
            model = self._claim(plain, home).models.get(plain)
            if model and not places.isdisjoint(places_of(session, model, plain)):
                plain = f"{read_name}/{plain}"
        claim = self._claim(plain, home)
        is_settled = claim.paths is None and plain not in self._models
        if not (plain in claim.models or claim.prefix or is_settled):
            self._keep_apart(session, plain, home, places)
        model = claim.models.setdefault(plain, claim.prefix + plain)
        claim.places.update(places)
        if claim.paths is not None:
            claim.paths.append((str(location.path), plain))
        self._models.add(model)
        return Name(model, plain)

    def _keep_apart(self, session: Session, plain: str, home: _Home, places: set[Place]) -> None:
        claims = self._claims[form_of(plain)]
        rivals = (other_home for other_home, claim in claims.items() if other_home != home and claim.models)
        rival = next(
            (other_home for other_home in rivals if self._clash(session, plain, home, other_home, places)),
            None,
        )
        if rival is None:
            return
        for side in (home, rival):
            claim = claims[side]
            if not claim.prefix and (side == home or claim.paths is not None):
                self._lengthen(session, plain, side, claim)

    def _clash(
        self, session: Session, plain: str, home: _Home, other_home: _Home, places: set[Place]
    ) -> bool:
        """Says whether similar names in two homes may belong to two different models.

        They belong to one model if each has another benchmark or group, unless they are two runs'
        checkpoints.
        """
        claim, is_checkpoint = self._claims[form_of(plain)][other_home], checkpoints.is_checkpoint(plain)
        if is_checkpoint and telling(home) != telling(other_home):
            return True
        name = plain if plain in claim.models or not is_checkpoint else next(iter(claim.models))
        if name not in claim.models:
            return False
        return not places.isdisjoint(claim.places | places_of(session, claim.models[name], name))

    def _lengthen(self, session: Session, plain: str, home: _Home, claim: _Claim) -> None:
        """Lengthens a claim's names by the fewest folders that tell its home from every other home."""
        shared = self._endings[form_of(plain)]
        prefixes = ("".join(f"{name}/" for name in ending) for ending in endings(home) if shared[ending] == 1)
        whole = "/" + "".join(f"{name}/" for name in home)
        claim.prefix = next((prefix for prefix in prefixes if prefix + plain not in self._models), whole)
        for path, name in claim.paths or ():
            claim.models[name] = self.renamed[path, name] = claim.prefix + name
            self._models.add(claim.prefix + name)
            for source in sources.matching(session, path=path, model=name):
                sources.reassign(session, source, model=claim.prefix + name)

    def _claim(self, plain: str, home: _Home) -> _Claim:
        claims = self._claims[form_of(plain)]
        if home not in claims:
            claims[home] = _Claim()
            self._endings[form_of(plain)].update(set(endings(home)))
        return claims[home]


def _is_other_model(location: Location, plain: str) -> bool:
    """Says whether a file in a checkpoint's folder may be another model's, as `step-200/lark.jsonl` may."""
    return checkpoints.is_checkpoint(plain) and not names.is_part(location.stem)


def places_of(session: Session, model: str, plain: str) -> set[Place]:
    rows = tallies.count_by(session, where("model", model), "benchmark", "variant", "group", "fixed_language")
    return {_own(row[:4], plain) for row in rows}


def _own(place: Place, plain: str) -> Place:
    """Leaves out the group and the language of a table whose group only repeats its model's name."""
    benchmark, variant, group, _ = place
    return (benchmark, variant, "", "") if group == plain.rpartition("/")[2] else place


def form_of(name: str) -> str:
    """Returns what the names of a series have in common, such as `step-0`."""
    return re.sub(r"\d+", "0", name)


def home_of(path: PurePosixPath, plain: str) -> _Home:
    """Returns the folders above the part of a path that has given this name."""
    parts, last = [ARCHIVE_SUFFIX.sub("", part) for part in path.parts[1:]], plain.rpartition("/")[2]
    equal = [place for place, part in enumerate(parts[:-1]) if part == last]
    is_own_name = last == names.without_shard(stem_of(path))
    return tuple(parts[: equal[-1] if equal and not is_own_name else -1])


def telling(home: _Home) -> _Home:
    """Returns a home without its generic folder names, such as `outputs`."""
    return tuple(name for name in home if not names.is_descriptive(name))


def endings(home: _Home) -> Iterator[_Home]:
    """Yields the runs of folders that can stand for a home, the shortest and most telling first."""
    near = telling(home[-names.NEAR :])
    yield from [near[-1:]] if near and near[-1:] == home[-1:] else ()
    yield from (home[-length:] for length in range(1, len(home) + 1))
