"""A command loads only the modules that it uses, and its worker is a copy of it where that is safe."""

import os
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from graders.benchmarks import registry
from graders.workspace.running import process_locks
from graders.workspace.running.worker import NAME
from tests.support import fenced, need, processes_with, statuses, take, until, write_lines
from toolchains import languages
from tui.cli.main import main

_LISTING = """
import atexit, sys
from tui.cli.main import main
atexit.register(lambda: print(*sys.modules))
main()
"""
_NEVER = "textual numpy pyarrow openai httpx fastapi dask jinja2 tree_sitter rich.console graders.cluster"
_OTHERS = (
    "graders.benchmarks.multicodeif graders.benchmarks.human_eval graders.benchmarks.cruxeval_x"
    " toolchains.languages.rust graders.languages.go tui.cli.generating graders.workspace.importing"
)
_SELDOM = (
    "graders.judges.compilation.grading graders.judges.projects.running graders.judges.cheats.controls"
    " graders.replies.edits.changes graders.workspace.generating.batches store.merging.samples pygments"
    " toolchains.languages.swift"
)


def answer(folder, code="print(3)"):
    row = {"id": "a", "reply": fenced("python", code), "tests": [{"input": "", "output": "3\n"}]}
    return write_lines(folder / "wren.jsonl", [row])


def loaded(database, *arguments):
    command = [sys.executable, "-P", "-c", _LISTING, "--db", database.path, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_help_loads_no_library_but_click(database):
    unwanted = {*_NEVER.split(), "sqlalchemy", "pydantic", "rich", "toolchains.languages"}
    assert loaded(database, "--help") & unwanted == set()


def test_import_loads_nothing_that_runs_programs(database, tmp_path):
    unwanted = {*_NEVER.split(), "toolchains.machine", "graders.workspace.running", "tui.cli.generating"}
    assert loaded(database, "import", answer(tmp_path)) & {*unwanted, *_SELDOM.split()} == set()


@pytest.mark.parametrize("command", ["grade", "scores"])
def test_a_command_loads_no_other_benchmark_or_language(database, tmp_path, command):
    need("python")
    take(database, answer(tmp_path))
    assert loaded(database, command) & {*_NEVER.split(), *_OTHERS.split(), *_SELDOM.split()} == set()


@pytest.mark.parametrize(("arguments", "status"), [(["status"], 0), (["cancel", "7"], 1), (["nonsense"], 2)])
def test_a_command_ends_with_its_status(database, arguments, status):
    command = [sys.executable, "-P", "-m", "tui", "--db", database.path, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, bool(done.stderr)) == (status, True)


@pytest.mark.slow
@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-"])
def test_grading_needs_no_standard_stream(database, tmp_path, closed):
    need("python")
    take(database, answer(tmp_path))
    command = [sys.executable, "-P", "-m", "tui", "--db", database.path, "grade"]
    subprocess.run(["sh", "-c", f'exec "$@" {closed}', "sh", *command], check=True)
    assert statuses(database) == ["passed"]


def test_the_registries_name_what_they_load():
    assert [benchmark.name for benchmark in registry.every()] == registry.names()
    for entries in (main.commands, languages.BY_NAME, languages.LATEST, languages.FRAMEWORKS):
        assert [entry.name for entry in entries.values()] == list(entries)


def test_every_declared_framework_is_in_the_registry():
    modules = filter(find_spec, (f"toolchains.languages.{name}.frameworks" for name in languages.BY_NAME))
    declared = [framework.name for module in modules for framework in import_module(module).FRAMEWORKS]
    assert declared == list(languages.FRAMEWORKS)


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"OPENAI_API_KEY": "sk-of-the-test"}], ids=["forked", "spawned"])
def test_a_worker_keeps_no_key_and_no_file_of_its_command(database, tmp_path, cli, keys):
    need("python")
    take(database, answer(tmp_path, "import time\ntime.sleep(2)\nprint(3)"))
    with (tmp_path / "inherited").open("w") as inherited:
        cli("grade", "--detach", env=keys, pass_fds=[inherited.fileno()])
    until(lambda: process_locks.is_running(database))
    worker = min(processes_with(str(database.path)))
    assert (os.getsid(worker), Path(f"/proc/{worker}/comm").read_text().strip()) == (worker, NAME)
    assert b"sk-of-the-test" not in Path(f"/proc/{worker}/environ").read_bytes()
    assert (b"--detach" in Path(f"/proc/{worker}/cmdline").read_bytes()) == (not keys)
    assert tmp_path / "inherited" not in [link.resolve() for link in Path(f"/proc/{worker}/fd").iterdir()]
    until(lambda: statuses(database) == ["passed"])
