"""The folders in which the product keeps its config, data and cache for this user."""

import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

APP = "codeeval-tui"


def config_file() -> Path:
    return Path(os.environ.get("CODEEVAL_CONFIG") or platformdirs.user_config_path(APP) / "config.toml")


def data_folder() -> Path:
    return platformdirs.user_data_path(APP)


def toolchains_folder() -> Path:
    return Path(os.environ.get("CODEEVAL_TOOLCHAINS") or data_folder() / "toolchains").absolute()


def jars_folder() -> Path:
    return toolchains_folder() / "jars"


def libraries_folder() -> Path:
    return Path(os.environ.get("CODEEVAL_LIBRARIES") or data_folder() / "libraries").resolve()


def cache_folder() -> Path:
    """Returns the user's cache folder or, if that is read-only, a temporary one for this process."""
    folder = platformdirs.user_cache_path(APP)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve() if os.access(folder, os.W_OK) else Path(_temporary_cache().name)


@cache
def _temporary_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=f"{APP}-")
