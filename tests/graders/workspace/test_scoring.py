"""Several verdicts on one sample."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from graders.benchmarks import complaints
from graders.benchmarks.scoring import ENTRY_POINT
from graders.engine.settings import Settings
from graders.model.attempt import Attempt
from graders.workspace import scoring
from graders.workspace.running import control, progress
from graders.workspace.running.worker import work
from store import attempts, scorers, tallies
from store.database import Database
from store.filters import Filter, where
from tests.plug_ins import on_path, write_plug_in
from tests.support import BROKEN, GOOD, cases, grade, statuses, take, write_lines

LONG = f"{GOOD}\n# {'much ' * 20}"
SHORT = """
from codeeval import Cause, Question, Scorer, Status, Verdict

class Trial(Scorer):
    name = "short"
    version = {version}

    def grade(self, submission):
        text = submission.reply.text
        if "ask" in text:
            return Question(rubric="Is it short?", task=submission.prompt, answer=text)
        if "crash" in text:
            raise KeyError("no such thing")
        if len(text) < {limit}:
            return Verdict(Status.PASSED)
        return Verdict(Status.WRONG_ANSWER, Cause("too long"), f"It has {{len(text)}} characters.")
"""


def installed(folder, version=1, limit=50):
    source = SHORT.format(version=version, limit=limit)
    return on_path(write_plug_in(folder / f"plug-in-{version}", source, group=ENTRY_POINT))


def table(folder, replies, name="wren"):
    rows = [{"id": n, "language": "python", "reply": reply} for n, reply in enumerate(replies)]
    return write_lines(folder / f"{name}.jsonl", rows)


def history(database, number):
    with database.read() as session:
        return [attempt.status for attempt in attempts.of_sample(session, number)]


@pytest.fixture
def short(database, tmp_path):
    """Three graded samples, as the scorer sees them."""
    with installed(tmp_path):
        take(database, table(tmp_path, [GOOD, LONG, BROKEN]))
        grade(database)
        yield scoring.through(database, "short")


def test_a_scorer_gives_its_own_verdict_and_leaves_the_main_one(database, short):
    assert statuses(database) == ["passed", "passed", "compile_error"]
    assert statuses(short) == ["passed", "wrong_answer", "passed"]
    assert (history(database, 2), history(short, 2)) == (["passed"], ["wrong_answer"])


def test_one_filter_finds_what_compiles_but_disobeys(database, short):
    for view in (database, short):
        assert [case.reply.text for case in cases(view, "passes:main fails:short")] == [LONG]


def test_the_commands_turn_to_a_scorer(cli, short, tmp_path):
    (cause,) = cli.rows("causes", "--scorer", "short")
    (score,) = cli.rows("scores", "--scorer", "short", "--where", "id:0,1")
    exported = cli("export", "jsonl", "--scorer", "short", "--out", "-").stdout.splitlines()
    assert cause["cause"] == "too long"
    assert (score["passed"], score["total"], score["graded_by"]) == (1, 2, "rule")
    assert [json.loads(line)["status"] for line in exported] == statuses(short)
    cli("scores", "--scorer", "short", "--fail-under", "0.9", expect=3)


def test_an_unknown_scorer_is_refused_with_the_known_ones(cli, short):
    assert "The scorers are: main, short." in cli("scores", "--scorer", "shrot", expect=1).stderr


def test_an_override_belongs_to_one_scorer(cli, database, short):
    cli("override", "passed", "--scorer", "short", "--where", "id:1", "--reason", "a comment is free")
    cli("override", "wrong_answer", "--where", "id:1", "--reason", "it is wrong")
    reasons = [cases(view, "id:1")[0].override_reason for view in (database, short)]
    assert reasons == ["it is wrong", "a comment is free"]
    cli("override", "--undo", "--scorer", "short", "--where", "id:1")
    assert [cases(view, "id:1")[0].sample.overridden for view in (database, short)] == [True, False]
    assert statuses(short, "id:1") == ["wrong_answer"]


def test_a_scorer_that_comes_later_is_graded_without_the_main_verdict(database, tmp_path):
    take(database, table(tmp_path, [LONG]))
    grade(database)
    with installed(tmp_path):
        assert statuses(short := scoring.through(database, "short")) == ["pending"]
        grade(database)
        assert control.grade(database, Filter(), Settings()) == []
    assert (history(database, 1), history(short, 1)) == (["passed"], ["wrong_answer"])


def test_regrade_takes_the_verdicts_of_a_scorers_older_version(database, tmp_path):
    with installed(tmp_path):
        take(database, table(tmp_path, [LONG]))
        grade(database)
    with installed(tmp_path, version=2, limit=500):
        assert scoring.count_older(database, Filter()) == 1
        (run,) = control.regrade(database, Filter(), Settings())
        work(database)
        with database.read() as session:
            assert progress.what_changed(session, run) == "By short: 1 wrong_answer → passed."
        assert scoring.count_older(database, Filter()) == 0
        assert statuses(scoring.through(database, "short")) == ["passed"]
    assert history(database, 1) == ["passed"]


def test_a_rerun_through_a_scorer_gives_only_its_verdicts(database, short):
    control.rerun(short, control.rerun_selection(Filter()), Settings())
    work(database)
    assert [len(history(short, number)) for number in (1, 2, 3)] == [1, 2, 1]
    assert [len(history(database, number)) for number in (1, 2, 3)] == [1, 1, 1]


def test_a_question_waits_for_the_judge_whose_verdict_outlasts_a_rerun(database, tmp_path):
    with installed(tmp_path):
        take(database, table(tmp_path, [f"{GOOD}  # ask"]))
        grade(database)
        short = scoring.through(database, "short")
        assert statuses(short, "graded_by:judge") == ["pending"]
        assert control.grade(database, Filter(), Settings()) == []
        with database.write() as session:
            attempts.record(session, [Attempt(sample_id=1, scorer="short", status="passed")])
        assert control.rerun(short, Filter(), Settings()) == []
        control.rerun(database, Filter(), Settings())
        work(database)
    assert statuses(short, "graded_by:judge") == ["passed"]


def test_a_scorer_that_raises_blames_nobody_but_itself(database, tmp_path):
    with installed(tmp_path):
        take(database, table(tmp_path, [f"{GOOD}  # crash"]))
        assert grade(database) == ["passed"]
        (case,) = cases(scoring.through(database, "short"))
    assert case.sample.status == "ungraded"
    assert "The scorer short failed: KeyError" in case.message


def test_a_plug_in_that_is_no_scorer_is_only_a_complaint(database, tmp_path):
    with on_path(write_plug_in(tmp_path / "plug-in", "class Trial: ...", group=ENTRY_POINT)):
        take(database, table(tmp_path, [GOOD]))
        assert "must be a subclass of codeeval.Scorer" in " ".join(complaints.every())


def test_a_merge_brings_a_scorers_verdicts_and_overrides(cli, database, short, tmp_path):
    cli("override", "passed", "--scorer", "short", "--where", "id:1", "--reason", "a comment is free")
    with closing(Database(tmp_path / "elsewhere" / "ours.db")) as ours:
        for _ in range(2):
            take(ours, database.path)
        view = scoring.through(ours, "short")
        assert statuses(ours) == statuses(database)
        assert [case.sample.overridden for case in cases(view)] == [False, True, False]
        assert history(view, 2) == ["passed", "wrong_answer"]


def test_deleting_an_import_deletes_its_verdicts(cli, database, short):
    cli("delete", "--yes", cli.rows("imports")[0]["import"])
    with database.read() as session:
        assert scorers.names(session) == []


def test_a_verdict_is_taken_back_when_its_problem_changes(database, tmp_path):
    problems = [{"id": "a", "prompt": "Triple it.", "language": "python", "tests": "assert f(1) == 3"}]
    with installed(tmp_path):
        take(database, write_lines(tmp_path / "set.jsonl", problems))
        take(database, write_lines(tmp_path / "wren.jsonl", [{"id": "a", "reply": GOOD}]))
        grade(database)
        assert statuses(short := scoring.through(database, "short")) == ["passed"]
        take(database, write_lines(tmp_path / "set.jsonl", [problems[0] | {"prompt": "Thrice, briefly."}]))
    assert statuses(short) == ["pending"]


def test_a_scorers_tallies_follow_every_change(database, tmp_path):
    rows = [{"id": n % 5, "language": "python", "reply": f"x = {n}"} for n in range(30)]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    draw, view = random.Random(29), database.through("any")
    changes = (
        "superseded = NOT superseded",
        "model = 'm' || id % 2",
        "\"group\" = 'g' || id % 3",
        "level = id",
    )
    for _ in range(40):
        with database.write() as session:
            status = draw.choice(["passed", "wrong_answer"])
            attempts.record(session, [Attempt(sample_id=draw.randint(1, 30), scorer="any", status=status)])
            session.driver.execute(
                f"UPDATE sample SET {draw.choice(changes)} WHERE id = {draw.randint(1, 30)}"
            )
    facets, uncoarse = ("model", "group", "level", "status"), where("sample", *range(31))
    with view.read() as session:
        assert sorted(tallies.count_by(session, Filter(), *facets)) == sorted(
            tallies.count_by(session, uncoarse, *facets)
        )
        assert sorted(tallies.repeats(session, Filter())) == sorted(tallies.repeats(session, uncoarse)) != []


def test_a_notebook_reads_the_verdicts_from_a_view(database, short):
    with closing(sqlite3.connect(database.path)) as connection:
        rows = connection.execute("SELECT sample, scorer, passed FROM verdicts ORDER BY sample").fetchall()
    assert rows == [(1, "short", 1), (2, "short", 0), (3, "short", 1)]
