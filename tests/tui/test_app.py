import json
import os
import pty
import subprocess

import pytest

from graders.model.attempt import Attempt
from store import attempts
from tests.support import BROKEN, GOOD, fenced, grade, need, statuses, take, until, write_replies, write_set
from tests.tui.piloting import screen_text, sees, types
from tui.app import CodeEvalApp


async def test_the_walk_from_import_to_export(database, tmp_path, monkeypatch):
    need("python")
    write_set(tmp_path / "results", [GOOD, BROKEN, "x = (1"])
    write_replies(tmp_path / "results/replies/heron", "syntax", [GOOD] * 3)
    monkeypatch.chdir(tmp_path)
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "Nothing to score yet")
        await pilot.press("i", "r", "tab")
        await sees(pilot, "results/", "prompts/")
        await pilot.press("enter")
        await sees(pilot, "Press Enter to import", "wren: 3 replies")
        assert statuses(database) == []
        await pilot.press("enter")
        await sees(pilot, "Imported.")
        await pilot.press("escape")
        await sees(pilot, "press n to grade")

        await pilot.press("n")
        await sees(pilot, "6 samples to grade: python 6")
        await pilot.press("enter", "u")
        await sees(pilot, "done", "6/6")
        await pilot.press("escape")
        await sees(pilot, "100%", "33%")

        await pilot.press("l", "f")
        await sees(pilot, "1 of 2", "expected ':'")
        await pilot.press("enter")
        await sees(pilot, "1▶ def f(n)", "main.py:1: error")
        await pilot.press("2")
        await sees(pilot, "Task number 2 of syntax")
        await pilot.press("n", "escape")
        await sees(pilot, "Samples · 2 of 2")

        await pilot.press("g", "space", "space", "r", "enter", "4")
        await sees(pilot, "run 2", "run 1")
        await pilot.press("escape", "escape")
        await sees(pilot, "wren · overall")

        await pilot.press("x", "enter")
        await sees(pilot, "wren · overall")
        await pilot.press("x", "enter")
        await sees(pilot, "Enter again")
    aggregate = json.loads((tmp_path / "compilation_results.json").read_text())
    assert {model: groups["overall"]["matched"] for model, groups in aggregate.items()} == {
        "heron": 3,
        "wren": 1,
    }


async def test_filtering_and_its_errors(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD, "needle = 1"]))
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "overall")
        await pilot.press("enter", "slash")
        await types(pilot, "needle")
        await sees(pilot, "1 of 1")
        await types(pilot, " modle:x")
        await pilot.press("enter")
        await sees(pilot, "Unknown filter key")
        await pilot.press("escape")
        await sees(pilot, "of 2")


OTHER_SCREENS = [
    (("question_mark",), "Edit the code"),
    (("escape", "T"), "1 sample"),
    (("escape", "w"), "[b]_c"),
    (("escape", "escape", "c"), "probably the model's"),
    (("slash", *"model:"), "[b]␛c"),
    (("escape", "escape", "escape", "b"), "2 [b]␛c"),
    (("escape", "v", "enter"), "[/]␛c[red]中"),
    (("I",), "[b]␛c"),
    (("j", "D"), "[b]␛c"),
]


@pytest.mark.slow
async def test_outside_text_stays_text_on_every_screen(database, tmp_path):
    need("python")
    hostile = "[/]\x1bc[red]中\t"
    write_set(tmp_path, [fenced("python", f"{hostile} = {'x' * 10_000}")], model="[b]\x1bc", group="[i]")
    write_replies(tmp_path / "replies/zebra", "[i]", [GOOD])
    take(database, tmp_path)
    grade(database)
    for size in ((80, 24), (200, 50)):
        async with CodeEvalApp(database).run_test(size=size) as pilot:
            steps = [((), "[b]␛c"), (("enter",), "[i]"), (("enter",), "[/]␛c[red]中"), (("3",), "```python")]
            for keys, text in [*steps, (("4",), "run 1"), *OTHER_SCREENS]:
                await pilot.press(*keys)
                await sees(pilot, text)
                assert "\x1b" not in screen_text(pilot.app)


async def test_the_toolchains_screen_from_the_menu(database):
    need()
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("colon", *"toolchains")
        await sees(pilot, "t     Show which toolchains")
        await pilot.press("enter")
        await sees(pilot, "✓ ok", "The sandbox in force")


@pytest.mark.slow
def test_the_app_ends_when_its_terminal_hangs_up(cli):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", "--wait", *cli.command], stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = b""
    while b"Nothing to score" not in shown:
        shown += os.read(ours, 1 << 16)
    os.close(ours)
    until(lambda: process.poll() is not None)


async def test_a_score_that_mixes_versions_says_so(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD, GOOD]))
    with database.write() as session:
        facts = {"status": "passed", "language": "python"}
        versions = {1: "python3 3.11.2", 2: "python3 3.13.1"}
        attempts.record(session, [Attempt(sample_id=n, toolchain=v, **facts) for n, v in versions.items()])
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "mixes python 3.11.2 and 3.13.1")
