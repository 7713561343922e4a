"""How to tell what third-party libraries have to do with a failure in Java."""

import re

from graders.languages.libraries import Libraries, Probe
from toolchains.job import Files
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

JVM_ROOT = r"(?:org|com|io|net|javax|jakarta|android|androidx|javafx)"


def is_own(package: str, files: Files) -> bool:
    """Returns whether a package is beside or below one that the program declares, and is no known library."""
    declared = (name for file in files for name in re.findall(r"(?m)^package ([\w.]++)", file.text))
    roots = {_root(name) for name in declared}
    return _root(package) in roots and not catalogue.providing(Ecosystem.JAVA, package)


def _root(package: str) -> str:
    """Returns the part that names a project: `com.shop` in `com.shop.model`, and `shop` in `shop.model`."""
    parts = package.split(".")
    return ".".join(parts[: 2 if re.fullmatch(JVM_ROOT, parts[0]) else 1])


LIBRARIES = Libraries(
    missing=(
        r"error: package (?!java\.)([\w.]+) does not exist\n\s*import\b",
        rf"error: package ({JVM_ROOT}\.[\w.]+) does not exist",
        r"error: cannot find symbol\n\s*import (?:static )?((?:javax|com|org)\.[a-z.]*[a-z])\.[A-Z]",
        r"error: module not found: ([\w.]+)",
    ),
    is_own=is_own,
    missing_at_run_time=r'^(?:Exception in thread "main" )?java\.lang\.NoClassDefFoundError: '
    r"([a-z]\w*(?:/[a-z]\w*)+)/",
    as_import=lambda path: path.replace("/", "."),
    probe=Probe(statement="import {name}.*;\n"),
    import_statement=r"\bimport (?:static )?NAME\.[^;\n]*",
    standard_owners=("String", "Object"),
)
