"""Downloads a dataset, and imports it."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import pooch

from graders.benchmarks.reader_types import ImportOptions
from graders.model.errors import UserError
from graders.model.text import one_line
from graders.workspace.datasets.catalogue import Dataset
from graders.workspace.importing.importer import import_paths
from graders.workspace.importing.report import ImportReport
from store.database import Database

_SECONDS = 30
_PIECE = 1 << 16


class DownloadProgress(Protocol):
    def __call__(self, done: int, total: int, note: str) -> None:
        """Receives the files that are done, the number of all, and what is going on. It may raise to stop."""


class DownloadStoppedError(Exception):
    """A `DownloadProgress` raises this to stop the download."""


def get(database: Database, dataset: Dataset, progress: DownloadProgress) -> ImportReport:
    """Downloads those files that are not here yet, checks them all, and imports them."""
    pooch.get_logger().setLevel(logging.ERROR)
    for number, (path, checksum) in enumerate(dataset.files.items()):
        file, say = dataset.folder / path, partial(progress, number, len(dataset.files))
        if not file.is_file():
            say(file.name)
            _download(dataset, path, say)
        if checksum and pooch.file_hash(file) != checksum:
            raise UserError(
                f"{file} is not the published file, whose SHA-256 is {checksum}. Delete it, and try again."
            )
    paths = [dataset.folder / path for path in dataset.files]
    options = ImportOptions(benchmark=dataset.benchmark)
    report = import_paths(database, paths, options, lambda done, total: progress(done, total, "importing"))
    report.errors = {
        path: f"{why}. Delete it to have it downloaded again" for path, why in report.errors.items()
    }
    return report


def _download(dataset: Dataset, path: str, say: Callable[[str], None]) -> None:
    try:
        (_from_hub if dataset.on_hub else _from_github)(dataset, path, say)
    except DownloadStoppedError:
        raise
    except Exception as error:  # each library has errors of its own, and those of its HTTP client
        raise UserError(_by_hand(dataset, _reason(error))) from error


def _reason(error: BaseException) -> str:
    """Returns why a download has failed.

    If the first error was the operating system's, its words are used, since each library wraps them in its
    own.
    """
    first = error
    while earlier := first.__cause__ or first.__context__:
        first = earlier
    system_message = first.strerror if isinstance(first, OSError) else None
    return one_line(system_message or str(error), 200)


def _from_github(dataset: Dataset, path: str, say: Callable[[str], None]) -> None:
    file = dataset.folder / path
    downloader = pooch.HTTPDownloader(_Bar(say), _PIECE, timeout=_SECONDS)
    pooch.retrieve(
        dataset.address(path), dataset.files[path] or None, file.name, file.parent, downloader=downloader
    )


def _from_hub(dataset: Dataset, path: str, say: Callable[[str], None]) -> None:
    import huggingface_hub  # imported here, since it is slow to load
    import huggingface_hub.constants
    from huggingface_hub.utils.tqdm import tqdm

    # Xet reports each byte twice, from threads of its own that an exception does not stop.
    huggingface_hub.constants.HF_HUB_DISABLE_XET = True
    bar = _Bar(say)

    class HubBar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            bar.total, bar.done = options.get("total") or 0, options.get("initial") or 0
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            bar.update(int(n or 0))

    huggingface_hub.hf_hub_download(
        dataset.repository,
        path,
        repo_type="dataset",
        revision=dataset.revision,
        local_dir=dataset.folder,
        endpoint=dataset.server,
        tqdm_class=HubBar,
    )


class _Bar:
    """Takes the place of a progress bar of tqdm's, and passes on how much of a file has arrived."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self.total = self.done = 0

    def update(self, size: int) -> None:
        self.done = min(self.done + size, self.total or self.done + size)
        self._say(f"{self.done / 1e6:,.1f}{f' of {self.total / 1e6:,.1f}' if self.total else ''} MB")

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass


def _by_hand(dataset: Dataset, reason: str) -> str:
    missing = [path for path in dataset.files if not (dataset.folder / path).is_file()]
    lines = [f"  {dataset.address(path)}\n    to {dataset.folder / path}" for path in missing]
    return "\n".join(
        [
            f"{dataset.name} could not be downloaded: {reason}",
            "Fetch these on another machine, copy them here, and get the dataset again:",
            *lines,
        ]
    )
