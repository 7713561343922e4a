"""Finds the jars of JUnit, AssertJ and Hamcrest.

Those among the user's libraries are preferred to Debian's.
"""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from toolchains import folders
from toolchains.job import Files
from toolchains.language import Diagnostic, Toolchain, names_of_tests

IMPORTS = ("org.junit", "junit", "org.opentest4j", "org.assertj", "org.hamcrest")
_SYSTEM_JARS = Path("/usr/share/java")
_UNKNOWN = re.compile(
    r"(?m)^ *+symbol: ++\w++ (?P<name>[\w$]++).*+\n"
    r" *+location: (?:\w++ \S++ of type|\w++) ?(?P<owner>[\w.$]*+)"
)


class _Component(NamedTuple):
    classes: tuple[str, ...]
    """The class files whose presence shows that this component is installed."""
    jars: tuple[str, ...]
    """The names of its jars in Debian."""


_PLATFORM = _Component(
    (
        "org/junit/platform/reporting/legacy/xml/LegacyXmlReportGeneratingListener.class",
        "org/junit/jupiter/engine/JupiterTestEngine.class",
    ),
    (
        *(f"junit-platform-{name}" for name in ("commons", "engine", "launcher", "reporting", "suite-api")),
        *(f"junit-jupiter-{name}" for name in ("api", "engine", "params")),
        *("opentest4j", "opentest4j-reporting-events", "opentest4j-reporting-schema"),
        *("apiguardian-api", "univocity-parsers"),
    ),
)
_ADDITIONS = (
    _Component(("org/assertj/core/api/Assertions.class",), ("assertj-core", "byte-buddy")),
    _Component(("org/hamcrest/Matchers.class",), ("hamcrest",)),
    _Component(("org/junit/Test.class",), ("junit4",)),
    _Component(("org/junit/vintage/engine/VintageTestEngine.class",), ("junit-vintage-engine",)),
)


def find(toolchain: Toolchain) -> list[Path] | None:
    """Returns JUnit's class path, or None if it is not installed.

    The whole JUnit Platform is taken from one place, since the versions of its jars must match.
    """
    user_paths = [
        *toolchain.libraries,
        *(path for library_set in toolchain.sets for path in library_set.search_paths),
    ]
    platform = [] if _has(user_paths, _PLATFORM) else _from_debian(_PLATFORM)
    if not _has([*platform, *user_paths], _PLATFORM):
        return None
    lacking = [component for component in _ADDITIONS if not _has(user_paths, component)]
    has_user_component = not platform or len(lacking) < len(_ADDITIONS)
    return [
        *platform,
        *(user_paths if has_user_component else ()),
        *(jar for component in lacking for jar in _from_debian(component)),
    ]


def _from_debian(component: _Component) -> list[Path]:
    for folder in (folders.jars_folder(), _SYSTEM_JARS):
        jars = [jar.resolve() for name in component.jars if (jar := folder / f"{name}.jar").exists()]
        if _has(jars, component):
            return jars
    return []


def _has(places: Sequence[Path], component: _Component) -> bool:
    return all(any(_contains(place, name) for place in places) for name in component.classes)


def _contains(place: Path, name: str) -> bool:
    with suppress(OSError, zipfile.BadZipFile):
        return (place / name).exists() if place.is_dir() else zipfile.Path(place, name).exists()
    return False


def lack(toolchain: Toolchain, files: Files, errors: Sequence[Diagnostic]) -> str:
    """Returns a message if the tests fail to compile only because an installed framework is too old.

    Returns an empty string otherwise, and also if the solution has an error of its own.
    """
    tests = names_of_tests(files)
    if any(error.file not in tests for error in errors):
        return ""
    declared = {name for file in files for name in re.findall(r"\b(?:class|interface) (\w++)", file.text)}
    return next(filter(None, (_missing_feature(toolchain, error, declared) for error in errors)), "")


def _missing_feature(toolchain: Toolchain, error: Diagnostic, declared: set[str]) -> str:
    """Returns a message if this error is about a name that none of the frameworks' classes contains.

    A method that another of their classes has does not count, since the reply may have returned the wrong
    type.
    """
    if not (unknown := _UNKNOWN.search(error.text)) or unknown["owner"] in declared:
        return ""
    classes, words = _vocabulary(toolchain.framework)
    is_import = re.search(rf"(?m)^\s*+import (?:static )?(?:{'|'.join(IMPORTS)})\.", error.text)
    is_assertion = unknown["owner"].endswith(("Assert", "Assertions")) and unknown["owner"] in classes
    if unknown["name"] in words or not (is_import or is_assertion):
        return ""
    library = (
        "org.assertj" if "org.assertj" in classes.get(unknown["owner"], error.text) else "org.junit.jupiter"
    )
    return (
        f"The tests use `{unknown['name']}`, which the installed version of {library} lacks."
        f" `codeeval-tui libraries add java {library}` installs a current one from Maven Central."
    )


@lru_cache(maxsize=4)
def _vocabulary(places: tuple[Path, ...]) -> tuple[dict[str, str], set[str]]:
    """Returns the package of each framework class, keyed by its name, and all words in the class files."""
    classes, words = {}, set[bytes]()
    for name, content in _class_files(places):
        package, _, simple = name.removesuffix(".class").rpartition("/")
        classes[simple] = package.replace("/", ".")
        words.update(re.findall(rb"[A-Za-z_]\w++", content))
    return classes, {word.decode() for word in words}


def _class_files(places: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    roots = tuple(f"{name.replace('.', '/')}/" for name in IMPORTS)
    for place in places:
        if place.is_dir():
            files = (file for root in roots for file in (place / root).rglob("*.class"))
            yield from ((str(file.relative_to(place)), file.read_bytes()) for file in files)
        elif zipfile.is_zipfile(place):
            with zipfile.ZipFile(place) as jar:
                yield from ((name, jar.read(name)) for name in jar.namelist() if name.startswith(roots))
