"""How to tell what third-party libraries have to do with a failure in Go."""

import re

from graders.languages.libraries import Libraries, Probe
from toolchains.job import Files

_FOLDERS = """
    archive bufio bytes cmp compress container context crypto database encoding errors flag fmt hash html
    image io log maps math mime net os path reflect regexp runtime slices sort strconv strings sync syscall
    testing text time unicode unsafe
"""
STANDARD = _FOLDERS.split()


def is_own(path: str, files: Files) -> bool:
    """Returns whether an import is in the project's own module, or its path starts with no host."""
    manifests = (file.text for file in files if file.name == "go.mod")
    modules = (name for text in manifests for name in re.findall(r'(?m)^module[ \t]++"?([^\s"]++)', text))
    if any(path.startswith(f"{module}/") for module in modules):
        return True
    return "/" in path and "." not in path.partition("/")[0]


LIBRARIES = Libraries(
    missing=(rf"could not import (?!(?:{'|'.join(STANDARD)})/)([\w.-]+/\S+|[\w-]+\.[a-z]+\b|C\b)",),
    is_own=is_own,
    probe=Probe(statement='import _ "{name}"\n', opening="package probe"),
    import_statement=r'(?:[\w.]{1,99} )?"NAME"',
    standard_owners=STANDARD,
)
