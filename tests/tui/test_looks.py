"""How names, scores and diffs are laid out, and where keys land that arrive at once."""

import pytest
from textual import events

from graders.model.score import Score
from graders.workspace.analysis import wording
from graders.workspace.exporting.available import available
from store.filters import Filter, where
from tests.support import GOOD, take, write_set
from tests.tui.piloting import screen_text, sees
from tui import names
from tui.app import CodeEvalApp
from tui.widgets import score_table
from tui.widgets.diff_text import diff
from tui.widgets.inputs import LineInput


@pytest.mark.parametrize(
    ("width", "shown"),
    [
        (30, {"qwen2.5-coder-7b-instruct": "qwen2.5-coder-7b-instruct", "gpt-4o": "gpt-4o"}),
        (11, {"qwen2.5-coder-7b-instruct": "…coder-7b…", "qwen2.5-coder-32b-instruct": "…coder-32b…"}),
        (6, {"run-step500": "…500", "run-step1000": "…1000", "gpt-4o": "gpt-4o"}),
        (6, {"a-step1": "a…1", "a-step2": "a…2", "b-step1": "b…1", "b-step2": "b…2"}),
        (8, {"HumanEval/20": "…20", "HumanEval/120": "…120"}),
        (8, {"a-wren-step100": "…step100", "a-wren-step200": "…step200", "a-heron-70b": "…70b"}),
        (8, {"deepseek-coder": "deepsee…", "": ""}),
    ],
)
def test_names_lose_what_they_share(width, shown):
    assert names.fit(shown, width) == shown


def score(**statuses):
    counted = Score()
    for status, samples in statuses.items():
        counted.count(status, "tests", False, samples)
    return counted


def test_cells_have_one_width_and_say_what_their_signs_mean():
    scores = [[score(passed=10), score(passed=3, wrong_answer=1, ungraded=1), score(passed=2, pending=98)]]
    wide, narrow = (score_table.layout(["overall"], ["a", "b", "c"], scores, room) for room in (198, 48))
    assert [cell.plain.strip() for cell in wide.cells(0)[1:]] == [
        "100% ±14 tests",
        "60% ±33 tests · 1 ungraded",
        "≥2% tests · 98 pending",
    ]
    assert [cell.plain for cell in narrow.cells(0)[1:]] == ["100% t      ", " 60% t ?1   ", " ≥2% t …98  "]
    assert narrow.legend.plain == "≥ so far   … pending   ? ungraded   t graded by tests"


def test_a_score_that_is_mostly_undecided_has_no_interval():
    unsettled = score(passed=2, pending=98), score(passed=2, ungraded=98)
    assert not any(map(wording.has_interval, unsettled))


def test_a_diff_colours_the_code_and_not_the_prose():
    paragraphs, first = diff(*(f"if so:\n```python\nif {name}:\n```" for name in "ab"), "python", 43)
    prose, _, code, _ = (line for _, line in paragraphs)
    assert first == 2 and code.plain == f"-{'if a:':20}│+{'if b:':20}"
    keyword, word = (
        [span for span in line.spans if (span.start, span.end) == (1, 3)] for line in (code, prose)
    )
    assert keyword and not word


def test_only_exports_that_can_hold_the_samples_are_offered(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD]))
    with database.read() as session:
        assert {offer.benchmark for offer in available(session, Filter()).values()} == {"", "multicodeif"}
        assert available(session, where("model", "nobody")) == {}


def at_once(pilot, *keys):
    for key in keys:
        pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))


async def test_the_menu_runs_only_what_fits_all_that_is_typed(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD]))
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        at_once(pilot, "colon", *"pivotx", "enter")
        await sees(pilot, "Nothing on this screen fits")
        at_once(pilot, "escape", "ctrl+p", *"leaderboard", "enter")
        await sees(pilot, "Pass@1 as the harness")
        at_once(pilot, "colon", *"trend", "enter")
        await sees(pilot, "No series yet")


async def test_keys_that_arrive_at_once_land_as_if_typed_slowly(database, tmp_path):
    take(database, write_set(tmp_path, [GOOD, "needle = 1"]))
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        at_once(pilot, "n", "tab", "tab", "1")
        await sees(pilot, "2 samples to grade")
        assert [line.value for line in pilot.app.screen.query(LineInput)][:3] == ["", "", "1"]
        at_once(pilot, "escape", "a", "slash", *"needle", "enter", "enter", "5", "n")
        await sees(pilot, "Sample · 1 of 1", "id 2", "No failure comes after")
        *_, diagnostics_end, notice, keys = screen_text(pilot.app).split("\n")
        assert not diagnostics_end.strip() and "No failure" in notice and "esc Back  n Next failure" in keys
