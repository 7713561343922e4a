"""Turning the app from one scorer to another."""

import pytest

from tests.graders.workspace.test_scoring import LONG, installed, table
from tests.support import GOOD, cases, grade, take
from tests.tui.piloting import sees, types
from tui.app import CodeEvalApp


@pytest.mark.slow
async def test_one_key_turns_every_screen_to_the_next_scorer(database, tmp_path):
    with installed(tmp_path):
        take(database, table(tmp_path, [GOOD, LONG]))
        grade(database)
        async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
            await sees(pilot, "100", "z shows short")
            await pilot.press("z")
            await sees(pilot, "by short (z)", "50")
            await pilot.press("f")
            await sees(pilot, "too long")
            await pilot.press("enter")
            await sees(pilot, f"It has {len(LONG)} characters.", "main · ✓ passed")
            await pilot.press("o")
            await types(pilot, "passed")
            await pilot.press("tab", "tab")
            await types(pilot, "comments are free")
            await pilot.press("enter")
            await sees(pilot, "overridden")
            await pilot.press("z")
            await sees(pilot, "Passed with", "short · ✓ passed")
            await pilot.press("escape", "escape")
            await sees(pilot, "100", "z shows short")
    assert [len(cases(view, "overridden:yes")) for view in (database, database.through("short"))] == [0, 1]
