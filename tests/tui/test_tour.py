"""The demo's tour leads to what it promises, with no toolchain but Python."""

import pytest

from graders.engine.settings import Settings
from graders.workspace.running import control
from store.filters import parse
from tests.support import need
from tests.tui.piloting import sees
from tui.app import DemoApp
from tui.cli import launch


@pytest.mark.slow
async def test_each_stop_shows_a_real_verdict(database):
    need("python")
    launch.import_demo(database)
    grading, audit = launch.queue_demo(database, parse("benchmark:custom"), no_sandbox=False)
    constraint = control.grade(database, parse("group:syntax_library id:2"), Settings())
    control.wait(database, [run.id for run in (*grading, *audit, *constraint)], lambda runs: None)
    stops = {
        "1": ("wrong_answer", "+         if item in self.counts:"),
        "2": ("library not imported", "main · ✓ passed"),
        "3": ("1 significant drop", "demo-finch-step400"),
        "4": ("Surviving mutant", "+    if total > 50:"),
    }
    async with DemoApp(database).run_test(size=(80, 24)) as pilot:
        for key, texts in stops.items():
            await sees(pilot, "Tour:")
            await pilot.press(key)
            await sees(pilot, *texts)
            await pilot.press("escape")


async def test_a_stop_whose_samples_are_gone_says_so(database):
    async with DemoApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("1")
        await sees(pilot, "has been deleted")


async def test_a_stop_that_is_not_graded_yet_says_so(database):
    launch.import_demo(database)
    async with DemoApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("3")
        await sees(pilot, "not been graded yet")
