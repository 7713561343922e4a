"""Importing another database."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from graders.model.attempt import Attempt
from store import attempts, sources
from store.database import Database
from tests.store import recording
from tests.store.test_database import FORMATS, contents
from tests.support import BROKEN, GOOD, Cli, cases, statuses, take, write_json, write_lines, write_set
from tests.tui.piloting import sees
from tui.app import CodeEvalApp


@pytest.fixture
def other(tmp_path):
    """It stays open, so that what it holds is still in its write-ahead log."""
    with closing(Database(tmp_path / "box" / "other.db")) as opened:
        yield opened


@pytest.fixture
def both(database, other, tmp_path):
    for each in (database, other):
        take(each, write_set(tmp_path / "in", [GOOD, BROKEN, GOOD, BROKEN]))


def judge(database, *verdicts, **fields):
    """Gives the first samples these statuses."""
    found = [case.sample.id for case in cases(database)]
    made = [Attempt(sample_id=n, status=s, **fields) for n, s in zip(found, verdicts, strict=False)]
    with database.write() as session:
        attempts.record(session, made)


def texts(database, text=""):
    return sorted(case.reply.text for case in cases(database, text))


def merge(database, path, **options):
    """Merges twice, to see that the second time changes nothing. Returns what the first said."""
    report = take(database, path, **options)
    assert not report.errors
    after = contents(database.path)
    assert take(database, path, **options).merged == [f"Merging {path} added nothing."]
    assert contents(database.path) == after
    return "\n".join([*report.summary(), *report.warnings()])


@pytest.mark.slow
@pytest.mark.parametrize("release", sorted(recording.RELEASES.glob("*.gz")), ids=lambda path: path.name)
def test_a_released_database_arrives_whole_and_is_not_touched(release, database, cli, tmp_path):
    def exported(own):
        rows = map(json.loads, own("export", "jsonl", "--out", "-").stdout.splitlines())
        kept = (row for row in rows if row["model"] != "first")
        # Each upgrade gives recorded and generated replies another name for their source.
        return [row | {"sample": 0, "source": row["source"] | {"file": ""}} for row in kept]

    take(database, write_lines(tmp_path / "first.jsonl", [{"reply": GOOD, "lang": "py"}]))
    recorded = json.loads(gzip.decompress(release.read_bytes()))
    path = recording.restore(recorded, tmp_path / "box")
    before = path.read_bytes(), sorted(path.parent.iterdir())
    merge(database, path)
    assert (path.read_bytes(), sorted(path.parent.iterdir())) == before
    assert exported(cli) == exported(Cli(path))
    assert [row for row in cli.rows("scores") if row["model"] != "first"] == Cli(path).rows("scores")
    assert len(contents(database.path)["attempt"]) == len(contents(path)["attempt"])


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("*.sql")), ids=lambda path: path.stem)
def test_each_older_format_is_taken(dump, database, tmp_path):
    merge(database, recording.restored(dump.read_text(), tmp_path / "old"))
    assert statuses(database) == ["passed", "compile_error", "pending"]
    assert statuses(database, "tag:seen") == ["compile_error"]


def test_a_dry_run_counts_and_stores_nothing(database, other, cli, tmp_path):
    take(other, write_set(tmp_path / "in", [GOOD, BROKEN]))
    judge(other, "passed")
    before = contents(database.path)
    assert "would add 2 problems, 2 samples, 1 attempt." in cli("import", other.path, "--dry-run").stderr
    assert contents(database.path) == before


def test_the_later_verdict_counts_but_trouble_with_a_machine_never_does(both, database, other):
    judge(database, "timeout", "passed", "ungraded", created_at=20)
    judge(other, "wrong_answer", "ungraded", "passed", "no_code", created_at=10)
    judge(other, "passed", "ungraded", created_at=30)
    said = merge(database, other.path)
    assert statuses(database) == ["passed", "passed", "passed", "no_code"]
    assert "(4 changed)" in said and "verdicts differ on 1 sample." in said
    merge(other, database.path)
    assert statuses(other) == statuses(database)
    with database.read() as session:
        assert [each.created_at for each in attempts.of_sample(session, 1)] == [30, 20, 10]


def test_the_latest_override_or_undoing_decides(both, database, other, cli):
    theirs = Cli(other.path)
    judge(other, "passed", "no_code", "passed", "no_code")
    theirs("override", "timeout", "--where", "id:1,2,3", "--reason", "Theirs")
    cli("override", "wrong_answer", "--where", "id:2,4", "--reason", "Ours")
    merge(database, other.path)
    assert [(case.sample.status, case.override_reason) for case in cases(database)] == [
        ("timeout", "Theirs"),
        ("wrong_answer", "Ours"),
    ] * 2
    theirs("override", "--undo", "--where", "id:1")
    cli("override", "--undo", "--where", "id:3,4")
    merge(database, other.path)
    assert statuses(database) == ["passed", "wrong_answer", "passed", "no_code"]
    assert statuses(database, "overridden:yes") == ["wrong_answer"]


def test_tags_and_notes_are_joined(both, database, other, cli):
    cli("tag", "ours", "--note", "Slow", "--where", "id:1")
    Cli(other.path)("tag", "theirs", "--note", "Odd", "--where", "id:1,2")
    merge(database, other.path)
    merge(other, database.path)
    merge(database, other.path)
    assert [case.annotation for case in cases(database, "id:1,2")] == [
        (["ours", "theirs"], "Slow\nOdd"),
        (["theirs"], "Odd"),
    ]


def test_what_was_removed_stays_removed_and_leaves_the_other_side_too(both, database, other, cli):
    Cli(other.path)("tag", "seen", "kept", "--note", "Odd\nSlow", "--where", "id:1")
    merge(database, other.path)
    cli("tag", "--remove", "seen", "--note", "Slow\nFixed", "--where", "id:1")
    assert "added nothing" in merge(database, other.path)
    merge(other, database.path)
    for each in (database, other):
        assert cases(each)[0].annotation == (["kept"], "Slow\nFixed")


def test_a_tag_that_is_given_anew_comes_through(both, database, other, cli):
    cli("tag", "seen", "--where", "id:1")
    cli("tag", "--remove", "seen", "--where", "id:1")
    Cli(other.path)("tag", "seen", "--where", "id:1")
    merge(database, other.path)
    assert cases(database)[0].annotation.tags == ["seen"]


def test_a_tag_from_an_older_release_stays_removed(database, cli, tmp_path):
    path = recording.restored(max(FORMATS.glob("*.sql")).read_text(), tmp_path / "old")
    merge(database, path)
    cli("tag", "--remove", "seen", "--where", "tag:seen")
    merge(database, path)
    assert cases(database, "tag:seen") == []


def test_the_later_state_of_a_file_that_both_have_changed_prevails(both, database, other, tmp_path):
    take(database, write_set(tmp_path / "in", [GOOD, "ours", GOOD, BROKEN]))
    take(other, write_set(tmp_path / "in", ["theirs", BROKEN, GOOD, BROKEN]))
    assert "supersedes 2 samples" in merge(database, other.path)
    merge(other, database.path)
    assert texts(database) == texts(other) == sorted(["theirs", BROKEN, GOOD, BROKEN])


def human_eval(path, *results):
    common = {"prompt": "def f():\n", "entry_point": "f", "canonical_solution": "    return 1\n"}
    tests = (f"def check(candidate):\n    assert candidate() == {n}\n" for n in results)
    return write_lines(path, [common | {"task_id": f"T/{n}", "test": test} for n, test in enumerate(tests)])


def completions(path):
    return write_lines(path, [{"task_id": f"T/{n}", "completion": "    return 1"} for n in range(2)])


def test_two_datasets_with_the_same_ids_stay_two(database, other, tmp_path):
    replies = completions(tmp_path / "wren.jsonl")
    take(database, human_eval(tmp_path / "base.jsonl", 1, 1), replies)
    take(other, human_eval(tmp_path / "plus.jsonl", 1, 2), replies)
    judge(database, "passed", "passed")
    judge(other, "passed", "wrong_answer")
    assert "kept apart as plus" in merge(database, other.path)
    merge(other, database.path)
    assert "added nothing" in merge(database, other.path)
    assert statuses(database, "variant:plus") == ["passed", "wrong_answer"]
    assert sorted(statuses(database)) == sorted(statuses(other)) == ["passed"] * 3 + ["wrong_answer"]


def test_a_harnesss_results_are_the_samples_that_it_judged(database, other, tmp_path):
    problems = human_eval(tmp_path / "base.jsonl", 1, 1)
    results = [
        {"task_id": f"T/{n}", "completion": "def f():\n    return 1", "passed": True} for n in range(2)
    ]
    take(database, problems, completions(tmp_path / "samples.jsonl"), model="wren")
    take(other, problems, write_lines(tmp_path / "results.jsonl", results), model="wren")
    for one, two in ((database, other), (other, database)):
        merge(one, two.path)
        assert [case.sample.published for case in cases(one)] == [True, True]


def test_a_merged_dataset_follows_its_file(database, other, tmp_path):
    take(other, human_eval(tmp_path / "base.jsonl", 1, 2), completions(tmp_path / "wren.jsonl"))
    judge(other, "passed", "wrong_answer")
    merge(database, other.path)
    take(other, human_eval(tmp_path / "base.jsonl", 1, 1))
    judge(other, "passed", "passed")
    merge(database, other.path)
    assert statuses(database) == ["passed", "passed"]
    assert len(contents(database.path)["problem"]) == 2


def test_a_verdict_on_tests_that_we_have_mended_is_not_taken(database, other, tmp_path):
    for each in (database, other):
        take(each, human_eval(tmp_path / "base.jsonl", 1, 2), completions(tmp_path / "wren.jsonl"))
    take(database, human_eval(tmp_path / "base.jsonl", 1, 1))
    judge(other, "passed", "wrong_answer")
    assert "pending here" in merge(database, other.path)
    assert statuses(database) == ["passed", "pending"]
    assert len(contents(database.path)["problem"]) == 2


@pytest.mark.parametrize("ours", ["prompts", "replies"])
def test_replies_meet_the_problems_of_the_other_side(ours, database, other, tmp_path):
    folder = write_set(tmp_path / "in", [GOOD, BROKEN])
    take(database, folder / ours)
    take(other, folder / ("replies" if ours == "prompts" else "prompts"))
    merge(database, other.path)
    assert [case.problem.key for case in cases(database)] == ["1", "2"]


def test_a_merge_is_an_import_that_can_be_renamed_and_deleted(database, other, cli, tmp_path):
    path = write_json(tmp_path / "wren.json", [{"id": 1, "reply": GOOD, "lang": "py"}])
    take(other, path)
    merge(database, other.path)
    take(database, write_json(path, [{"id": 2, "reply": GOOD, "lang": "py"}]), model="wren")
    assert len(cases(database)) == 2  # a file of the same path does not remove what was merged
    cli("rename", "wren", "heron")
    assert "added nothing" in merge(database, other.path)
    (merged,) = [row for row in cli.rows("imports") if row["path"].startswith(str(other.path))]
    cli("delete", merged["import"], "--yes")
    assert [case.sample.key for case in cases(database)] == ["2"]


@pytest.mark.parametrize("renamer", ["first", "second"])
def test_a_renamed_model_is_not_doubled_by_merging_both_ways(renamer, database, other, tmp_path):
    take(database, write_json(tmp_path / "wren.json", [{"id": 1, "reply": GOOD, "lang": "py"}]))
    merge(other, database.path)
    with (database if renamer == "first" else other).write() as session:
        sources.rename_model(session, "wren", "heron")
    for _ in range(2):
        assert "added nothing" in merge(database, other.path)
        assert "added nothing" in merge(other, database.path)
    names = [case.sample.model for each in (database, other) for case in cases(each)]
    assert names == (["heron", "wren"] if renamer == "first" else ["wren", "heron"])


def test_a_model_that_was_merged_under_another_name_comes_back_as_itself(database, other, tmp_path):
    rows = [{"id": number, "reply": GOOD, "lang": "py"} for number in range(3)]
    take(database, write_json(tmp_path / "wren.json", rows[:1]))
    merge(other, database.path, model="kite")
    take(database, write_json(tmp_path / "wren.json", rows))
    assert "added nothing" in merge(database, other.path)


@pytest.mark.slow
async def test_the_app_previews_and_merges(database, other, tmp_path, monkeypatch):
    take(other, write_set(tmp_path / "in", [GOOD, BROKEN]))
    monkeypatch.chdir(other.path.parent)
    async with CodeEvalApp(database).run_test(size=(160, 24)) as pilot:
        await sees(pilot, "Nothing to score yet")
        await pilot.press("i", *"other.db", "enter")
        await sees(pilot, "Press Enter to import", "wren: 2 replies")
        assert statuses(database) == []
        await pilot.press("enter")
        await sees(pilot, "Imported.")
    assert statuses(database) == ["pending"] * 2


def test_what_cannot_be_merged_is_named(database, other, cli, tmp_path):
    take(other, write_set(tmp_path / "in", [GOOD]))
    other.close()
    whole = other.path.read_bytes()
    (tmp_path / "cut.db").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "packed.db.gz").write_bytes(gzip.compress(whole))
    shutil.copy(other.path, tmp_path / "newer.db")
    for name, sql in (("newer.db", "PRAGMA user_version = 999"), ("foreign.db", "CREATE TABLE t (a)")):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            connection.execute(sql)
    (tmp_path / "own.db").symlink_to(database.path)
    causes = {
        "cut.db": "cut short or damaged",
        "packed.db.gz": "unpack it and name it",
        "newer.db": "a newer codeeval-tui",
        "foreign.db": "another program's",
        "own.db": "the database that is open",
        "box": "no dataset and no replies",
    }
    for name, cause in causes.items():
        assert cause in cli("import", tmp_path / name, expect=1).stderr
    assert cases(database) == []
