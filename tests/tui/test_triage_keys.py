"""The questions that people open the app for, each in at most ten keys."""

import os
import zipfile

import pytest

from graders.workspace import selection
from store import queue
from store.run import RunState
from tests.cruxeval import PYTHON, SLOW_ANSWER, write_answers, write_dataset
from tests.support import (
    BROKEN,
    GOOD,
    ROOT,
    cases,
    fenced,
    grade,
    need,
    statuses,
    take,
    write_prompts,
    write_replies,
)
from tests.tui.piloting import screen_text, sees, types
from tui.app import CodeEvalApp

pytestmark = pytest.mark.slow

LIBRARY, UNDECLARED = "#include <tides/chart.h>", "int f(void) { return depth; }"
SIZES = pytest.mark.parametrize("size", [(80, 24), (200, 50)])


@pytest.fixture
def app(database, tmp_path, monkeypatch):
    need("python", "c")
    monkeypatch.chdir(tmp_path)
    write_prompts(tmp_path / "in/prompts/single_level", "syntax", ["python", "python", "c", "c"])
    for place, replies in {
        "single_level/heron": [GOOD, GOOD, LIBRARY, "int n;"],
        "single_level/wren": [BROKEN, BROKEN, LIBRARY, UNDECLARED],
        "R2/heron": [GOOD, BROKEN, "int n;", "int n;"],
        "R3/heron": [BROKEN, GOOD, "int n;", "int n;"],
    }.items():
        write_replies(tmp_path / "in" / place, "syntax", [fenced("", code) for code in replies])
    write_dataset(tmp_path / "in", [PYTHON] * 2)
    write_answers(
        tmp_path / "in/swan",
        ["candidate(4)", SLOW_ANSWER],
        "py_input",
    )
    take(database, tmp_path / "in")
    grade(database, "benchmark:multicodeif")
    grade(database, timeout=0.5)
    return CodeEvalApp(database)


async def looks_as_before(pilot, name, *texts):
    """UPDATE_SNAPSHOTS=1 writes them anew."""
    await sees(pilot, *texts, "z shows constraint")
    shown = "".join(f"{line.rstrip()}\n" for line in screen_text(pilot.app).split("\n"))
    file = ROOT / f"tests/tui/snapshots/{name}-{pilot.app.size.width}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(shown)
    assert shown == file.read_text()


async def filters(pilot, text):
    await pilot.press("slash")
    await types(pilot, text)
    await pilot.press("enter")


@SIZES
async def test_why_one_model_fails_more_than_another(app, size):
    async with app.run_test(size=size) as pilot:
        await looks_as_before(pilot, "scores", "lenient 75.0%")
        await pilot.press("c")
        await looks_as_before(pilot, "causes", "e.g. tides/chart.h")
        await pilot.press("l", "l", "s", "a")
        await sees(pilot, "Samples · 1 of", "wren · single_level")


async def test_which_failures_are_only_missing_libraries(app):
    async with app.run_test(size=(80, 24)) as pilot:
        await sees(pilot, "75%")
        await pilot.press("d")
        await sees(pilot, "-blame:dependency", "100.0% of 3")
        await pilot.press("d", "slash", *"bl", "tab")
        await sees(pilot, "Tab: model extraction")
        await pilot.press("d", "tab")
        await sees(pilot, "blame:dependency")
        await pilot.press("enter", "a")
        await sees(pilot, "Samples · 1 of 2", "tides/chart.h")


async def test_rerunning_every_timeout_with_a_longer_limit(app, database):
    async with app.run_test(size=(80, 24)) as pilot:
        await filters(pilot, "status:timeout")
        await sees(pilot, "swan")
        await pilot.press("asterisk", "R")
        await sees(pilot, "1 sample to grade")
        await pilot.press("3", "0", "enter")
        await sees(pilot, "No sample matches")
        await pilot.press("u")
        await sees(pilot, "timeout 30", "1 timeout → passed")
    assert statuses(database, "model:swan") == ["passed", "passed"]


@SIZES
async def test_what_a_round_broke(app, size):
    async with app.run_test(size=size) as pilot:
        await sees(pilot, "overall")
        await pilot.press("tab")
        await sees(pilot, "R3 heron")
        await pilot.press("v", "enter")
        await looks_as_before(pilot, "compare", "1 fixed, 1 broken", "+def f(n) ")
        await pilot.press("2", "a")
        await sees(pilot, "R2 · syntax · id 2")


async def test_writing_a_submission(app, tmp_path):
    async with app.run_test(size=(80, 24), notifications=True) as pilot:
        await filters(pilot, "model:swan")
        await sees(pilot, "python input")
        await pilot.press("x", "enter")
        await sees(pilot, "Wrote")
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert len(archive.namelist()) == 38


async def test_acting_on_one_sample(app, database, tmp_path, monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("TMUX", raising=False)
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with app.run_test(size=(80, 24), notifications=True) as pilot:
        await sees(pilot, "overall")
        await pilot.press("enter")
        await sees(pilot, "1 of 4")
        await pilot.press("enter", "n")
        await sees(pilot, "3 of 4", f"1▶ {LIBRARY}")
        await pilot.press("y", "e")
        await sees(pilot, "Set $EDITOR")
        assert app.clipboard == f"{LIBRARY}\n"
        monkeypatch.setenv("EDITOR", "sed -i 's/#include.*/int n;/'")
        await pilot.press("e")
        await sees(pilot, "Edited code · ✓ passed", "✗ compile_error")
        await pilot.press("T", *"odd", "enter")
        await sees(pilot, "#odd")
        await pilot.press("w", "enter")
        await sees(pilot, "Saved")
        await pilot.press("m")
        await sees(pilot, "Samples · 1 of 4", "wren")
    assert (tmp_path / "heron-single_level-syntax-3/source/main.c").read_text() == f"{LIBRARY}\n"


async def test_pivots_and_the_leaderboard(app):
    async with app.run_test(size=(80, 24)) as pilot:
        await sees(pilot, "overall")
        await pilot.press("p")
        await sees(pilot, "language × model", "python")
        await pilot.press("b")
        await looks_as_before(pilot, "leaderboard", "3 passed")


async def test_renaming_and_deleting(app, database):
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("I")
        await sees(pilot, "2 replies in 1 file")
        await pilot.press("j", "m", "2", "enter")
        await sees(pilot, "swan2 2 replies")
        await pilot.press("D", "enter")
        assert len(cases(database, "model:swan2")) == 2
        await pilot.press(
            "D",
            "y",
        )
        await sees(pilot, "prompts/single_level")
    assert cases(database, "model:swan*") == []


async def test_pausing_resuming_and_cancelling(app, database, tmp_path):
    take(database, write_answers(tmp_path / "in/swan", ["candidate(sum(range(10 ** 15)))"], "py_input"))
    with database.write() as session:
        run = queue.create(session, "rerun", selection.parse("model:swan"), {"timeout": 600})
        queue.set_state(session, run.id, RunState.PAUSED)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("u")
        await sees(pilot, "rerun paused")
        await pilot.press("p")
        await sees(pilot, "rerun active")
        await pilot.press("c")
        await sees(pilot, "rerun cancelled")


async def test_marking_all_causes_leaves_what_passed_alone(app, database):
    async with app.run_test(size=(80, 24)) as pilot:
        await filters(pilot, "variant:single_level status:passed,failed")
        await pilot.press("C")
        await sees(pilot, "kinds of 5 samples")
        await pilot.press("asterisk", "R")
        await sees(pilot, "5 samples to grade")
