"""Saves a folder with a sample's source and a script that repeats its attempt."""

import math
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from shlex import join

from graders.engine.runner import machine_for
from graders.engine.settings import Settings
from graders.files.atomic import path_segment, write_files
from graders.judges.projects import layout
from graders.languages.testing import VARIABLE
from graders.model.errors import UserError
from graders.model.sample import Case
from graders.model.text import one_line, printable
from store.database import Database
from toolchains import languages
from toolchains.job import REPORT, FaultError, Job, as_typed, is_safe_name
from toolchains.language import LANGUAGES_FOLDER, Language
from toolchains.machine import Machine, preparation
from toolchains.sandbox.launch import Tier
from toolchains.tree import NO_FILES, FileKind

SCRIPT = "reproduce.sh"
_SYMBOLS = Path(__file__).with_name("symbols.sed")
_LOOSE_HELPER = re.compile(r"/.*/toolchains/languages(?:/(?P<language>[a-z]+)_(?P<name>[\w.]+))?")
"""Matches the path of a helper, or of Python's harness, from before each language had its own folder."""


def default_name(case: Case) -> str:
    sample = case.sample
    parts = (sample.model, sample.variant, sample.fixed_language, sample.group, sample.key)
    return path_segment("-".join(filter(None, parts)))


def save(database: Database, case: Case, folder: Path) -> str:
    """Writes a sample's reproduction into a folder, and returns a message that says so."""
    attempt, evidence = case.attempt, case.evidence
    if attempt is None or not evidence.steps:
        raise UserError("Nothing was compiled or run for this sample, so there is nothing to reproduce.")
    machine = machine_for(Settings(), database.files)
    language = _compiled_with(machine, languages.BY_NAME[attempt.language], attempt.toolchain)
    language = _with_framework(case, language)
    prepared = machine.prepared_folders(language)
    texts = {f"source/{name}": code for name, code in evidence.files.items()}
    steps = ['cp -R "$1/source/." .', f"export {VARIABLE}=of-tests"]
    for number, (step, given) in enumerate(zip(evidence.steps, evidence.inputs, strict=True)):
        stdin = "/dev/null"
        if given.size:
            texts[f"input-{number}.txt"], stdin = as_typed(given), f'"$1/input-{number}.txt"'
        limit = f"ulimit -t {math.ceil(step.limits.cpu_seconds)}"
        words = (word for word in step.command if not _is_control(word, language, evidence.files))
        command = join(preparation.with_current_folder(_relocated(word), prepared) for word in words)
        steps.append(f"({limit}; exec {command}) <{stdin} || " + ("failed=$?" if number else "exit"))
    if language.framework:
        steps.append(f"[ ! -f {REPORT} ] || cat {REPORT}")
    texts["steps.sh"] = "\n".join(
        ["# Run by reproduce.sh, inside the sandbox.", *steps, 'exit "${failed:-0}"\n']
    )
    texts[SCRIPT] = f"""#!/bin/sh
# {attempt.status} with {one_line(attempt.toolchain)}; message.txt has what it said.
# Repeats the attempt in the sandbox, under its CPU limits.
here=$(cd "$(dirname "$0")" && pwd)

attempt() {{
    {_confined(machine, language)}
}}

symbols() {{
    LC_ALL=C sed -E '
{_SYMBOLS.read_text(encoding="utf-8")}'
}}

# Both streams pass through `symbols`, so the program never holds the terminal.
# Descriptor 3 carries its stdout, 4 its exit status, and 5 is our own stdout.
exec 5>&1
status=$({{
    {{
        {{ attempt </dev/null 2>&1 >&3 3>&- 4>&- 5>&-; echo $? >&4; }} | symbols >&2
    }} 3>&1 | symbols >&5
}} 4>&1)
exit "$status"
"""
    texts["message.txt"], texts["reply.txt"] = printable(case.message), case.reply.text
    project = {
        f"source/{path}": file for path, file in (case.project.whole if case.project else NO_FILES).items()
    }
    contents = {name: [file.read_bytes()] for name, file in project.items()}
    contents |= {name: [text.encode()] for name, text in texts.items()}
    write_files({folder / name: content for name, content in contents.items()})
    for name in (SCRIPT, *(name for name, file in project.items() if file.kind is FileKind.EXECUTABLE)):
        mode = (folder / name).stat().st_mode
        (folder / name).chmod(mode | (mode & 0o444) >> 2)  # whoever may read it may run it
    return f"Saved {folder}. Its {SCRIPT} repeats the attempt in the sandbox."


def _relocated(word: str) -> str:
    """Returns a word of a stored command, with a helper's old path replaced by its current one."""
    match = _LOOSE_HELPER.fullmatch(word)
    if match is None:
        return word
    return str(LANGUAGES_FOLDER / (match["language"] or "python") / (match["name"] or ""))


def _is_control(word: str, language: Language, files: Collection[str]) -> bool:
    """Returns whether a word names the control test, which grading adds to see it fail and does not store."""
    is_source = is_safe_name(word) and word.endswith(f".{language.extension}")
    return language.framework is not None and is_source and word not in files


def _compiled_with(machine: Machine, language: Language, label: str) -> Language:
    """Returns the language's second compiler if the attempt has used that one, or else the language."""
    with suppress(FaultError):
        if (
            language.latest
            and machine.toolchain(language.latest).label == label != machine.toolchain(language).label
        ):
            return language.latest
    return language


def _with_framework(case: Case, language: Language) -> Language:
    """Returns the toolchain of the framework that has run the sample's tests, or else the language."""
    name, project, suite = language.language_name, case.project, case.suite
    if project and (tests := layout.tests_in(project, name)):
        job = Job(tests.framework.toolchain, (), virtualenv=project.virtualenv)
        return languages.of_toolchain(job.toolchain)
    framework = layout.framework_for(suite.code.read(), name) if suite and suite.code else None
    return languages.of_toolchain(framework.toolchain) if framework else language


def _confined(machine: Machine, language: Language) -> str:
    """Returns the shell command that runs `steps.sh` in the sandbox.

    With bubblewrap, the command works without codeeval-tui being installed.
    """
    if machine.sandbox.tier is not Tier.BUBBLEWRAP:
        launcher = join([sys.executable, "-P", "-m", "toolchains.sandboxed", language.name])
        return f'{launcher} "$here" sh "$here/steps.sh" "$here"'
    bwrap, *options = machine.sandbox.shell_command(machine.surroundings(language))
    start = f'env -i {join([bwrap])} --ro-bind "$here" /sample --die-with-parent'
    return " \\\n        ".join([start, join(options), "sh /sample/steps.sh /sample"])
