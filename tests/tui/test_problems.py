"""The problems screen."""

import pytest

from tests import marked_problems
from tests.tui.piloting import screen_text, sees
from tui.app import CodeEvalApp


def listed(app):
    """The ids in the table, from the top."""
    words = (line.split()[:2] for line in screen_text(app).split("\n"))
    return [own[0] for own in words if own[1:] and own[1] != "·" and own[0] in marked_problems.MARKS["ash"]]


@pytest.mark.slow
async def test_from_the_scores_to_a_surviving_mutant_and_to_the_samples(database, tmp_path):
    marked_problems.audit(database, marked_problems.populate(database, tmp_path))
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("O")
        await sees(pilot, "1 never solved · 1 always solved · 1 tells models apart", "70% of mutants caught")
        assert listed(pilot.app) == ["hard", "mixed", "split", "easy", "waiting"]
        await pilot.press("w", "f")
        await sees(pilot, "its tests catch 3 of 10 mutants", "-    return n <= 3", "Do the mixed thing.")
        await pilot.press("escape", "d")
        await sees(pilot, "by gap")
        assert listed(pilot.app)[:2] == ["split", "mixed"]
        await pilot.press("l", "l", "l", "l", "s", "s")
        await sees(pilot, "by pass rate of birch, reversed")
        assert listed(pilot.app) == ["easy", "mixed", "hard", "split", "waiting"]
        await pilot.press("j", "enter")
        await sees(pilot, "Samples · 1 of 2", "✓ passed       mixed", 'model:"birch"')


@pytest.mark.slow
async def test_without_problems_it_says_what_to_press(database):
    async with CodeEvalApp(database).run_test(size=(200, 50)) as pilot:
        await pilot.press("O", "f", "enter", "s", "w")
        await sees(pilot, "No problem here. i imports a dataset")
