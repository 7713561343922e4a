"""The menu, from which a newcomer finds each job."""

from tests.support import GOOD, take, write_set
from tests.tui.piloting import screen_text, sees
from tui.app import CodeEvalApp
from tui.screens.menu import JOBS, MenuEntry, matching


async def test_every_job_shows_whole_on_a_small_and_empty_first_screen(database):
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await sees(pilot, "Nothing to score yet", ": Menu")
        await pilot.press("colon")
        await sees(pilot, "Enter runs")
        shown = screen_text(pilot.app)
    # The scores word these two for the cursor's row.
    texts = [job.tooltip for group, jobs in JOBS.items() if group != "Triage" for job in jobs]
    assert [text for text in (*JOBS, *texts, "failures by kind and cause") if text not in shown] == []


async def test_a_job_opens_from_a_page_that_has_no_key_for_it(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD]))
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("u", "colon", *"audit", "enter")
        await sees(pilot, "Audit the tests", "1 problem to audit")


def test_the_entry_with_the_typed_key_comes_first():
    entries = [MenuEntry("", key, "", text, list) for key, text in (("a", "Show all"), ("S", "Plot a trend"))]
    assert [entry.key for entry in matching(entries, "S")] == ["S", "a"]
    assert [entry.key for entry in matching(entries, "s")] == ["a"]
