"""Watching a folder, and finding a regression on the trend screen."""

import pytest

from graders.model.attempt import Attempt
from graders.workspace.analysis import trends
from graders.workspace.watching import process
from store import attempts
from store.filters import Filter
from tests.support import cases, need, take
from tests.tui.piloting import screen_text, sees, types
from tests.tui.training_run import write_checkpoint
from tui.app import CodeEvalApp


@pytest.fixture
def run(database, tmp_path):
    """Three graded checkpoints, of which the second has forgotten its imports, and a pending one."""
    for step, right, forgetful in ((500, 12, 0), (1000, 14, 10), (1500, 16, 0), (2000, 18, 0)):
        take(database, write_checkpoint(tmp_path, step, right, forgetful, samples=2))
    graded = []
    for case in cases(database, "-model:*2000"):
        verdict = {"status": "passed"}
        if "import" not in case.reply.text:
            verdict = {
                "status": "runtime_error",
                "blame": "model",
                "kind": "missing import",
                "cause": "NameError",
            }
        elif "n - 1" in case.reply.text:
            verdict = {
                "status": "wrong_answer",
                "blame": "model",
                "kind": "off by one",
                "cause": "off by one",
            }
        graded.append(Attempt(sample_id=case.sample.id, language="python", **verdict))
    with database.write() as session:
        attempts.record(session, graded)


@pytest.mark.slow
async def test_the_trend_is_drawn_without_colour(database, run, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("S")
        await sees(pilot, "▼ a significant drop", "●")


async def test_two_keys_lead_to_the_cause_of_a_regression(database, run):
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("S")
        await sees(pilot, "4 checkpoints · 1 significant drop", "▼20%", "-40.0 points", "●")
        plot = screen_text(pilot.app).partition(" 1500 ")[0]  # down to the labels of its axis
        assert (plot.count("●"), plot.count("▼")) == (2, 1)
        await pilot.press("enter")
        await sees(pilot, "▼ significant drop", "Grown: missing import 0 → 20", "B is -40.0 points")
        await pilot.press("escape", "h", "enter")
        await sees(pilot, "Nothing comes before this point")


def test_drops_are_tested_within_a_budget_and_only_once(database, run):
    drops = trends.Drops()
    with database.read() as session:
        found = trends.outlines(session, Filter())
        drops.check(session, Filter(), found, samples=79)
        assert len(drops.untested(Filter(), found)) == 1
        drops.check(session, Filter(), found, samples=0, least=1)
        assert drops.untested(Filter(), trends.outlines(session, Filter())) == []
    (trend,) = drops.marked(Filter(), found)
    assert [point.is_drop for point in trend.points] == [False, True, False, False]


async def test_checkpoints_are_told_apart_and_in_order_everywhere(database, run):
    def order(*steps):
        places = [screen_text(pilot.app).index(step) for step in steps]
        return places == sorted(places)

    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "overall: python roots", "…40", "… pending")
        assert order("step500", "step1000", "step2000")
        await pilot.press("C")
        await sees(pilot, "2 kinds")
        assert order("step500", "step1000")
        await pilot.press("escape", "a")
        await sees(pilot, "wren-coder-7b-step500 · roots · id roots/0", " roots/8 ")
        await pilot.press("I")
        await sees(pilot, "40 replies")
        assert order("step500", "step1000")


@pytest.mark.slow
async def test_a_watch_is_started_seen_and_stopped(database, tmp_path):
    need("python")
    (folder := tmp_path / "run").mkdir()
    try:
        async with CodeEvalApp(database).run_test(size=(200, 50)) as pilot:
            await pilot.press("W")
            await types(pilot, f"{folder}/nowhere")
            await pilot.press("enter")
            await sees(pilot, "is not a folder")
            await pilot.press(*["backspace"] * len("nowhere"), "enter")
            await sees(pilot, "watching run")
            write_checkpoint(folder, 500, 8, problems=8)
            await sees(pilot, "wren-coder-7b-step500 on custom: 100.0%")
            await pilot.press("S")
            await sees(pilot, "No series yet")
            write_checkpoint(folder, 1000, 8, forgetful=7, problems=8)
            await sees(pilot, "2 checkpoints · 1 significant drop")
            await pilot.press("enter")
            await sees(pilot, "Grown: ", " 0 → 7")
            await pilot.press("escape", "escape", "c")
            await sees(pilot, "No folder is being watched")
        assert process.listed(database) == []
    finally:
        process.stop(database)
