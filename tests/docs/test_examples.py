"""The manual's examples, typed into a shell as a reader would.

On a page, every `console` block is run, and so is every `sh` block before the last of those. In the expected
output, `…` stands for any text.
"""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import ROOT, need

GUIDES = ("tutorial", "triage", "evaluating", "training", "rewards", "auditing", "administration")
END_OF_STEP = "--- end of step ---\n"
SERVER_START = (
    "until python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", 8000))'; do sleep 0.1; done\n"
)


def blocks_of(page):
    return re.findall(r"(?ms)^```(sh|console)\n(.*?)^```$", page.read_text())


def steps_of(page):
    """Returns what a reader types, each with the output that the page shows for it."""
    blocks = blocks_of(page)
    last = max(place for place, (kind, _) in enumerate(blocks) if kind == "console")
    steps = []
    for kind, text in blocks[: last + 1]:
        if kind == "console":
            steps += re.findall(r"(?m)^\$ (.*\n)((?:(?!\$ ).*\n)*)", text)
        elif "server.py" in text:  # a reader is slower than the server, and a script is not
            steps.append((f"{text}{{ {SERVER_START} }} 2> /dev/null\n", ""))
        else:
            steps.append((text, ""))
    return steps


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def type_in(commands, folder):
    """Runs the commands in one shell, and returns what each has printed."""
    script = "".join(f"{command}echo {END_OF_STEP}" for command in commands)
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT),
        "CODEEVAL_DB": str(folder / "default.db"),
    }
    printed = folder / ".printed"
    with printed.open("w") as output:
        shell = subprocess.Popen(
            ["bash", "-c", script.replace("8000", str(free_port()))],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        shell.wait()
    finally:
        with suppress(ProcessLookupError):  # the group is left only if the page's server still runs
            os.killpg(shell.pid, signal.SIGKILL)
    return printed.read_text().split(END_OF_STEP)[:-1]


def pattern_of(shown):
    lines = [".*".join(map(re.escape, line.split("…"))) + " *\n" for line in shown.splitlines()]
    return "".join("(?:.*\n)*" if line == ".* *\n" else line for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_prints_what_it_shows(guide, tmp_path):
    need("python")
    commands, outputs = zip(*steps_of(ROOT / f"docs/{guide}.md"), strict=True)
    for command, shown, printed in zip(commands, outputs, type_in(commands, tmp_path), strict=True):
        assert re.fullmatch(pattern_of(shown), printed), f"$ {command}{printed}"


@pytest.mark.slow
def test_the_table_of_the_readme_passes(tmp_path):
    need("python")
    (commands,) = [text for _, text in blocks_of(ROOT / "README.md") if "codeeval-tui grade" in text]
    (printed,) = type_in([commands], tmp_path)
    assert re.search(r"my-model +overall +100\.0%", printed)


def test_only_the_guides_show_output():
    pages = {page.stem for page in ROOT.glob("docs/*.md") if "console" in dict(blocks_of(page))}
    assert pages == set(GUIDES)
