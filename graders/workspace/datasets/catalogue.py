"""Lists the datasets that `datasets get` knows."""

import os
import tomllib
from functools import cache
from itertools import combinations
from pathlib import Path

from pydantic import BaseModel

from graders.model.errors import UserError
from toolchains import folders


class Dataset(BaseModel, frozen=True, extra="forbid"):
    """A public dataset, which is some files in a repository on GitHub or on the Hugging Face Hub."""

    name: str
    benchmark: str
    about: str
    licence: str
    on_hub: bool = False
    repository: str
    revision: str = "main"
    is_archive: bool = False
    """Whether its one file is GitHub's archive of the whole repository."""
    has_releases: bool = False
    """Whether each file holds what one release has added, from v1 on."""
    files: dict[str, str]
    """Each file's SHA-256 by its path, or nothing where it is not known."""

    @property
    def source(self) -> str:
        return f"{'huggingface.co/datasets' if self.on_hub else 'github.com'}/{self.repository}"

    @property
    def pinned_by(self) -> str:
        return "checksum" if all(self.files.values()) else "" if self.revision == "main" else "commit"

    @property
    def folder(self) -> Path:
        return folders.data_folder() / "datasets" / self.name

    @property
    def is_downloaded(self) -> bool:
        return all((self.folder / path).is_file() for path in self.files)

    @property
    def server(self) -> str:
        if self.on_hub:
            return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        usual = "https://github.com" if self.is_archive else "https://raw.githubusercontent.com"
        return (os.environ.get("CODEEVAL_GITHUB") or usual).rstrip("/")

    @property
    def releases(self) -> dict[str, list[str]]:
        """Returns the files of each release, by LiveCodeBench's names: `release_v3` is all of `v1_v3`."""
        paths = list(self.files) if self.has_releases else []
        numbers = range(1, len(paths) + 1)
        return {
            **{f"release_v{last}": paths[:last] for last in numbers},
            **({"release_latest": paths} if paths else {}),
            **{f"v{number}": [paths[number - 1]] for number in numbers},
            **{f"v{first}_v{last}": paths[first - 1 : last] for first, last in combinations(numbers, 2)},
        }

    def address(self, path: str) -> str:
        if self.is_archive:
            return f"{self.server}/{self.repository}/archive/{self.revision}.tar.gz"
        place = f"datasets/{self.repository}/resolve" if self.on_hub else self.repository
        return f"{self.server}/{place}/{self.revision}/{path}"


@cache
def every() -> list[Dataset]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [Dataset(name=name, **fields) for name, fields in entries.items()]


def knows(name: str) -> bool:
    return any(dataset.name == name.strip().lower().partition(":")[0] for dataset in every())


def named(name: str) -> Dataset:
    """Finds a dataset by a name such as `mbpp`, or one release of it by `livecodebench:release_v5`."""
    if not knows(name):
        raise UserError(
            f"There is no dataset '{name}'. There are: {', '.join(known.name for known in every())}."
        )
    base_name, _, release = name.strip().lower().partition(":")
    dataset = next(known for known in every() if known.name == base_name)
    if not release:
        return dataset
    if release not in dataset.releases:
        raise UserError(
            f"{base_name} has no release '{release}'. It has: {', '.join(dataset.releases) or 'none'}."
        )
    return dataset.model_copy(
        update={"files": {path: dataset.files[path] for path in dataset.releases[release]}}
    )
