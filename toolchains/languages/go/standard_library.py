"""Builds only as much of Go's standard library as programs need, since all of it takes over a minute."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from toolchains.job import Job
from toolchains.language import Argv, Extra, Toolchain
from toolchains.outline import mask

BUILD_FLAG = "-gcflags=all=-dwarf=false"
"""Libraries are built with the same flag as the standard library, or Go would build that again."""

USUAL = """
    bufio bytes container/heap container/list container/ring context encoding/base64 encoding/binary
    encoding/csv encoding/hex encoding/json errors flag fmt hash/fnv io io/ioutil log math math/bits
    math/cmplx math/rand os os/exec os/signal path/filepath reflect regexp runtime/debug sort strconv
    strings sync sync/atomic testing testing/internal/testdeps text/tabwriter time unicode unicode/utf16
    unicode/utf8 cmp maps slices math/rand/v2 math/big
"""
"""The packages that are built at the start, with all that they import, if this version of Go has them."""
_FOR_SERVICES = """
    archive/zip compress/gzip crypto crypto/aes crypto/cipher crypto/ecdsa crypto/hmac crypto/md5
    crypto/rand crypto/rsa crypto/sha1 crypto/sha256 crypto/sha512 crypto/subtle crypto/tls crypto/x509
    database/sql embed encoding/gob encoding/pem encoding/xml hash/crc32 html html/template image
    image/color image/draw image/jpeg image/png log/slog mime mime/multipart net net/http net/http/httptest
    net/http/httputil net/mail net/smtp net/url os/user text/template
"""
_EXTEND = """cp -R "$1/." "$2" && GOCACHE="$2/cache" GOTMPDIR="$2" GOGC=400 "$0" list "$3" -e -deps -export \
    -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' $4 >"$2/importcfg" """
_AFTER_IMPORTS = re.compile(r"^(?:const|func|type|var)\b", re.MULTILINE)
_QUOTED = re.compile(r'(?=["`]([\w./\\]++)["`])')


def _extra(name: str, packages: str, covered: Collection[str] | None) -> Extra:
    def is_needed(toolchain: Toolchain, job: Job) -> bool:
        # An installed library or a project may import anything.
        if toolchain.uses or job.project or job.attachments:
            return covered is None
        unbuilt = _unbuilt(toolchain.prepared)
        lacking = {path for path in _import_paths(job) if path in unbuilt or "\\" in path}
        return bool(lacking) and (covered is None or lacking.issubset(covered))

    def prepare(toolchain: Toolchain, usual: Path) -> Argv:
        wanted = " ".join(packages.split())
        return ["sh", "-c", _EXTEND, toolchain.compiler, usual, toolchain.prepared, BUILD_FLAG, wanted]

    return Extra(name=name, is_needed=is_needed, prepare=prepare)


def _import_paths(job: Job) -> Iterator[str]:
    """Yields every path that the job's files import, and perhaps some from their comments."""
    data_files = (text.read() for name, text in job.data if name.endswith(".go"))
    for code in (*(file.text for file in job.files), *data_files):
        end = _AFTER_IMPORTS.search(mask(code))
        yield from _QUOTED.findall(code[: end.start()] if end else code)


@lru_cache
def _unbuilt(usual: Path) -> frozenset[str]:
    try:
        return frozenset((usual / "unbuilt").read_text(encoding="utf-8").split())
    except OSError:  # the folder is gone, which the job's build will show
        return frozenset()


EXTRAS = (
    _extra("services", USUAL + _FOR_SERVICES, _FOR_SERVICES.split()),
    _extra("all", "std", None),
)
