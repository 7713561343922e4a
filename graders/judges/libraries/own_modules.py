"""Distinguishes a module that the reply should have written from a library that this machine lacks."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from graders.judges.libraries.lacking import is_imported
from graders.languages.profiles import libraries_of
from graders.model.suite import Project
from toolchains.job import Files, TestFile
from toolchains.language import Language
from toolchains.libraries import catalogue

_ASKING = r"(?i)\b(?:create|add|write|implement|file|module|called|named)\W{1,4}(?:[\w/]{1,200}/)?"


def is_own(name: str, language: Language, files: Files, project: Project | None, text: str) -> bool:
    """Returns whether there is evidence that a missing import is the project's own module, and not a library.

    `text` is the prompt and the reply.
    """
    if libraries_of(language.name).is_own(name, files):
        return True
    if not project or (language.ecosystem and catalogue.providing(language.ecosystem, name)):
        return False
    tests = [file for file in files if isinstance(file, TestFile)]
    importing = [file for file in tests if is_imported(name, language, file.text)]
    if not importing:
        return False
    if re.search(rf"{_ASKING}{re.escape(name + PurePosixPath(importing[0].name).suffix)}\b", text):
        return True
    # Tests that use nothing else in the project must be testing the missing module.
    written = _names_in(file.name for file in files if not isinstance(file, TestFile)) - {name}
    present = written | _names_in(path for path in project.files if path not in project.test_files)
    unconnected = [file for file in tests if present.isdisjoint(re.findall(r"\w+", file.text))]
    has_only_those = len(unconnected) == len(tests) == len(project.test_files)
    return any(
        has_only_those or name in (stem.partition("_")[2], stem.rpartition("_")[0])
        for stem in (PurePosixPath(file.name).stem for file in importing if file in unconnected)
    )


def _names_in(paths: Iterable[str]) -> set[str]:
    """Returns the words by which code may refer to these files."""
    return {word for path in paths for word in re.findall(r"\w+", path.rpartition(".")[0] or path)}
