"""Finds the shared libraries that belong to the system's headers, from dpkg's lists of files."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

_LISTS = Path("/var/lib/dpkg/info")
_COMPILER_PACKAGE = re.compile(r"(?:libc6|linux-libc|lib(?:gcc|stdc\+\+)-\d+)-dev\b")
_HEADER = re.compile(r"(?m)^/usr/include/(?:\w+-linux-\w+/)?(.+)")
_LIBRARY = re.compile(r"(?m)^/usr/lib/(?:\w+-linux-\w+/)?lib[^/\n]+\.so$")
_IMPLIED = {"execution": "tbb/tbb.h"}
"""Including the first header implies the second: libstdc++ runs parallel algorithms on TBB if it finds it."""


def for_headers(headers: Iterable[str]) -> list[Path]:
    """Returns the shared libraries of the packages that have these headers."""
    wanted = [_IMPLIED.get(name, name) for name in headers if "." in name or name in _IMPLIED]
    if not (wanted and _LISTS.is_dir()):
        return []
    by_header = _libraries_by_header(_LISTS.stat().st_mtime_ns)
    libraries = [library for name in wanted for library in by_header.get(name, ())]
    # Boost has all its headers in one package, and each library in another.
    parts = (re.match(r"boost/(\w+)", name) for name in wanted)
    libraries += (
        file for part in parts if part for file in Path("/usr/lib").glob(f"*/libboost_{part[1]}.so")
    )
    return [library for library in libraries if library.exists()]


@lru_cache(maxsize=1)
def _libraries_by_header(changed_at: int) -> Mapping[str, list[Path]]:
    by_header: dict[str, list[Path]] = {}
    for listing in sorted(_LISTS.glob("*-dev*.list")):
        try:
            text = "" if _COMPILER_PACKAGE.match(listing.name) else listing.read_text(errors="replace")
        except OSError:
            continue
        if libraries := list(map(Path, _LIBRARY.findall(text))):
            by_header |= dict.fromkeys(_HEADER.findall(text), libraries)
    return by_header
