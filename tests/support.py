"""Builders and drivers that the tests share."""

import json
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

from graders.benchmarks.reader_types import ImportOptions
from graders.engine.settings import Settings
from graders.judges.projects import run_project
from graders.model.suite import Project
from graders.workspace import selection
from graders.workspace.importing.importer import import_paths
from graders.workspace.running import control
from graders.workspace.running.worker import work
from store import cases as stored_cases
from toolchains import guesslang, languages
from toolchains.job import FaultError, Job, Limits
from toolchains.machine import Machine, config
from toolchains.sandbox import bubblewrap
from toolchains.sandbox.launch import Sandbox
from toolchains.tree import Tree
from tui.cli.main import main

GOOD = "def f(n):\n    return n * 3"
BROKEN = "def f(n)\n    return n * 3"
ROOT = Path(__file__).parents[1]


@cache
def machine():
    return Machine(Sandbox(), config.load())


def unavailable(reason):
    (pytest.fail if os.environ.get("CODEEVAL_REQUIRE_TOOLCHAINS") else pytest.skip)(reason)


def need(*names, current=False):
    """Skips, by name, unless the sandbox and these toolchains are here."""
    for name in ("bubblewrap", *names):
        try:
            if name == "bubblewrap":
                machine().sandbox.probe()
            elif name == "guesslang":
                if not guesslang.is_installed():
                    unavailable("guesslang is not installed")
            else:
                language = languages.of_toolchain(name)
                if machine().toolchain(language).version < language.current and current:
                    unavailable(f"{name} is too old")
        except FaultError:
            unavailable(f"{name} is not installed")


def data(folder):
    if not os.environ.get("CODEEVAL_DATA"):
        pytest.skip("CODEEVAL_DATA is not set")
    return Path(os.environ["CODEEVAL_DATA"], folder)


def job(name, code, runs=(), **limits):
    return Job(name, languages.of_toolchain(name).file(code), Limits(**limits), runs)


def drive(grading):
    try:
        wanted = next(grading)
        while True:
            wanted = grading.send(machine().run(wanted))
    except StopIteration as end:
        return end.value


def fenced(tag, code):
    return f"```{tag}\n{code}\n```"


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))
    return path


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def prompt_of(group, number):
    return f"Task number {number} of {group}: triple the argument."


def write_prompts(folder, group, answers):
    prompts = [
        {"id": n, "category": "syntax", "constraint": "type", "prompt": prompt_of(group, n), "answer": answer}
        for n, answer in enumerate(answers, 1)
    ]
    return write_json(folder / f"{group}.json", prompts)


def write_replies(folder, group, replies, stamp="20260101_120000"):
    entries = [
        {"id": n, "response": [[f"Only code, please. {prompt_of(group, n)}", reply]]}
        for n, reply in enumerate(replies, 1)
    ]
    return write_json(folder / f"{group}_{folder.name}_{stamp}.json", entries)


def write_set(root, replies, model="wren", group="syntax", label="python"):
    """Prompts in `root/prompts` and one model's replies in `root/replies`."""
    write_prompts(root / "prompts", group, [label] * len(replies))
    write_replies(root / "replies" / model, group, replies)
    return root


def take(database, *paths, **options):
    return import_paths(database, paths, ImportOptions(**options))


def cases(database, text=""):
    with database.read() as session:
        return list(stored_cases.selected(session, selection.parse(text)))


def statuses(database, text=""):
    return [case.sample.status for case in cases(database, text)]


def grade(database, text="", **settings):
    """Grades in this process, and returns every sample's status."""
    control.grade(database, selection.parse(text), Settings(**settings))
    work(database)
    return statuses(database)


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def processes_with(text):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if text.encode() in file.read_bytes():
                found.append(int(file.parent.name))
        except OSError:
            continue
    return found


class Cli:
    """The real command. It gets a process of its own, which takes a second, only where that matters."""

    def __init__(self, database):
        self.command = [sys.executable, "-P", "-m", "tui", "--db", str(database)]

    def __call__(self, *arguments, expect=0, env=None, **options):
        if not env and not options:
            result = CliRunner().invoke(
                main, [*self.command[-2:], *map(str, arguments)], catch_exceptions=False
            )
            assert result.exit_code == expect, result.stderr
            return result
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            env={**os.environ, **(env or {})},
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == expect, done.stderr
        return done

    def rows(self, *arguments, **options):
        return [json.loads(line) for line in self(*arguments, "--json", **options).stdout.splitlines()]


def within(*mounts):
    """The start of a command that sees this machine with other mounts, given as bubblewrap's options."""
    need()
    return [str(bubblewrap.find()), "--dev-bind", "/", "/", *map(str, mounts), "--"]


def graded_project(language, changes, files=(), test_files=(), **fields):
    """The verdict on a project, given the texts of its files and a reply's changes to them."""
    project = Project(Tree.of(dict(files)), Tree.of(dict(test_files)), **fields)
    return drive(run_project(languages.BY_NAME[language], project, changes, None))
