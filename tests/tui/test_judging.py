"""Starting a judge and a repair from the app, and reading what they give."""

import pytest

from tests.multicodeif import by_recursion, write_rounds
from tests.support import need, take
from tests.tui.piloting import sees, types
from tui.app import CodeEvalApp


async def fills_in(pilot, *texts):
    for text in texts:
        await types(pilot, text)
        await pilot.press("down")


@pytest.mark.slow
async def test_a_judge_is_started_and_its_reasons_and_agreement_are_shown(database, server, tmp_path):
    take(database, *write_rounds(tmp_path, passed=[True, True, False]))
    server.script = by_recursion
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("Q")
        await fills_in(pilot, server.url, "owl", "variant:single_level")
        await sees(pilot, "At most 3 requests")
        await pilot.press("enter")
        await sees(pilot, "1 passed, 2 failed, 0 ungraded; 30 tokens in")
        await pilot.press("u", "f")
        await sees(pilot, "by constraint", "Samples · 1 of 2", "It does not recur.")
        await pilot.press("escape", "escape", "V")
        await sees(pilot, "The judge owl agrees with the publishers on 66.7% of 3")


@pytest.mark.long
async def test_a_repair_takes_the_failures_by_the_scorer_in_view(database, cli, server, tmp_path):
    need("python")
    take(database, *write_rounds(tmp_path, passed=[True] * 3)[:2])
    server.script = by_recursion
    cli("judge", "--base-url", server.url, "--model", "owl")
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "z shows constraint")
        await pilot.press("z", "F")
        await fills_in(pilot, server.url, "wren")
        await sees(pilot, "2 requests to make, for the failures by constraint")
        await pilot.press("enter", "u")
        await sees(pilot, "2 replies, 20 tokens in")
    assert "It does not recur." in server.asked[-1].prompt
