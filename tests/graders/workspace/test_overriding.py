import csv
import json
import zipfile

import pytest

from graders.engine.settings import Settings
from graders.workspace.running import control, progress
from graders.workspace.running.worker import work
from store import attempts, replies
from store.filters import Filter
from store.tables import SampleRow
from tests.cruxeval import PYTHON, write_answers, write_dataset
from tests.support import BROKEN, GOOD, cases, grade, need, statuses, take, write_set
from tests.verdicts import PASSED, failure, record, two_models

FIRST = ("--where", "model:heron id:1")


def verdict(cli, where=FIRST):
    (row,) = cli.rows("results", *where)
    return tuple(row[key] for key in ("status", "blame", "kind", "name", "overridden"))


def test_an_override_counts_in_the_score_and_can_be_undone(database, cli, tmp_path):
    two_models(database, tmp_path)
    before = cli.rows("results"), cli.rows("scores")
    said = cli("override", "passed", *FIRST, "--reason", "the prompt imports it").stderr
    assert said == "Gave 1 sample the status passed. Before: 1 compile_error.\n"
    assert verdict(cli) == ("passed", "", "", "", True)
    assert [(row["passed"], row["overridden"]) for row in cli.rows("scores")] == [(3, 1), (2, 0)]
    for where in ("overridden:yes", '"prompt imports"'):
        assert [row["override_reason"] for row in cli.rows("results", "--where", where)] == [
            "the prompt imports it"
        ]
    (compared,) = cli.rows("compare", "wren", "heron")
    assert (compared["fixed"], compared["overridden_a"], compared["overridden_b"]) == (1, 0, 1)
    assert "overridden: 0 in A, 1 in B" in cli("compare", "wren", "heron").stdout

    cli("override", "timeout", *FIRST, "--reason", "on second thoughts")
    assert verdict(cli) == ("timeout", "model", "limit", "", True)
    assert "Took back 1 override" in cli("override", "--undo", "--where", "model:*").stderr
    assert (cli.rows("results"), cli.rows("scores")) == before
    (case,) = cases(database, FIRST[1])
    with database.read() as session:
        assert [a.action for a in attempts.of_sample(session, case.sample.id)] == [
            "undo",
            "override",
            "override",
            "grade",
        ]
    assert "No sample here is overridden" in cli("override", "--undo", *FIRST).stderr


def test_a_blame_alone_keeps_the_cause_and_skips_what_passed(database, cli, tmp_path):
    two_models(database, tmp_path)
    said = cli("override", "--blame", "dataset", "--where", "model:heron", "--reason", "bad prompt").stderr
    assert "Gave 4 samples the blame dataset" in said
    assert "Left out 2" in said
    assert verdict(cli) == ("compile_error", "dataset", "missing import", "List", True)


def test_an_override_outlasts_a_rerun_and_undo_returns_to_its_verdict(database, cli, tmp_path):
    need("python")
    take(database, write_set(tmp_path, [GOOD], model="heron"))
    record(database, "", [failure(None, "a mistake of ours")])
    cli("override", "wrong_answer", *FIRST, "--reason", "it should double")
    (run,) = control.rerun(database, Filter(), Settings())
    work(database)
    assert statuses(database) == ["wrong_answer"]
    with database.read() as session:
        assert (
            progress.what_changed(session, run)
            == "1 compile_error → passed. Overrides still decide 1 sample."
        )
    cli("override", "--undo", *FIRST)
    assert verdict(cli) == ("passed", "", "", "", False)


def test_a_pending_sample_is_not_graded_until_its_override_is_undone(database, cli, tmp_path):
    need("python")
    take(database, write_set(tmp_path, [BROKEN], model="heron"))
    cli("override", "ungraded", *FIRST, "--reason", "leave it out")
    grade(database)  # which gives only the verdict on its constraint
    assert verdict(cli) == ("ungraded", "machine", "ungraded", "", True)
    assert "Now: 1 pending" in cli("override", "--undo", *FIRST).stderr
    assert grade(database) == ["compile_error"]


def test_an_override_belongs_to_its_reply_and_not_to_the_dataset(database, cli, tmp_path):
    take(database, write_set(tmp_path, [BROKEN, BROKEN]))
    record(database, "", [failure(None, "wrong")] * 2)
    cli("override", "passed", "--where", "model:wren", "--reason", "fine")
    take(database, write_set(tmp_path, [BROKEN, GOOD]))
    assert statuses(database) == ["passed", "pending"]
    with database.write() as session:
        replies.make_pending(session, [1])
    assert statuses(database, "overridden:yes") == ["passed"]
    cli("override", "--undo", "--where", "id:1")
    assert statuses(database) == ["pending", "pending"]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["passed", "--reason", "x"], 2, "Say which samples"),
        (["passed", "--where", " ", "--reason", "x"], 2, "Say which samples"),
        (["--undo"], 2, "overridden:yes"),
        (["passed", *FIRST, "--reason", " "], 2, "Give a reason"),
        (["passed", *FIRST, "--reason", "x" * 2001], 2, "at most 2,000"),
        (["pending", *FIRST, "--reason", "x"], 2, "'pending' is not one of"),
        ([*FIRST, "--reason", "x"], 2, "Give a status, a blame or both"),
        (["passed", *FIRST, "--reason", "x", "--blame", "model"], 2, "has no blame"),
        (["passed", *FIRST, "--undo"], 2, "--undo takes no"),
        (["passed", "--where", "model:nobody", "--reason", "x"], 1, "No sample matches"),
        (["--blame", "model", "--where", "status:passed", "--reason", "x"], 1, "Give a status as well"),
    ],
)
def test_a_senseless_override_changes_nothing(database, cli, tmp_path, arguments, code, said):
    two_models(database, tmp_path)
    assert said in cli("override", *arguments, expect=code).stderr
    assert cases(database, "overridden:yes") == []


def test_a_builds_samples_are_refused(database, cli, tmp_path):
    two_models(database, tmp_path)
    with database.write() as session:
        session.get_one(SampleRow, 1).benchmark = "translation"
    refused = cli("override", "passed", "--where", "model:*", "--reason", "x", expect=1)
    assert "-benchmark:translation" in refused.stderr
    assert cases(database, "overridden:yes") == []


def test_every_export_announces_an_override(database, cli, tmp_path):
    two_models(database, tmp_path / "in")
    write_dataset(tmp_path / "crux", [PYTHON])
    write_answers(tmp_path / "crux/swan", ["11"])
    take(database, tmp_path / "crux")
    record(database, "model:swan", [PASSED])
    cli("override", "wrong_answer", "--where", "model:heron,swan id:0,5", "--reason", "=1+1\x1b[2J\udcff")

    def export(kind, where="model:heron"):
        said = cli("export", kind, "--out", tmp_path / kind, "--where", where).stderr
        assert ", 1 overridden." in said
        return said

    for kind in ("csv", "markdown", "aggregate", "details"):
        export(kind)
    rows = csv.DictReader((tmp_path / "csv").read_text().splitlines())
    assert [row["override_reason"] for row in rows if row["overridden"] == "True"] == ["'=1+1␛[2J\ufffd"]
    assert "| compile | 1 |" in (tmp_path / "markdown").read_text()
    assert json.loads((tmp_path / "aggregate").read_text())["heron"]["overall"]["overridden"] == 1
    details = json.loads((tmp_path / "details/heron/syntax_compilation.json").read_text())
    assert [entry["is_matched"] for entry in details if entry.get("overridden")] == [False]

    export("cruxeval-x", "model:swan")
    entry = json.loads((tmp_path / "cruxeval-x/py_output.json").read_text())[0]
    assert (entry["res"], entry["overridden"]) == (False, True)
    assert "will ignore the overrides" in export("codabench", "model:swan")
    with zipfile.ZipFile(tmp_path / "codabench") as archive:
        assert json.loads(archive.read("py_output.json"))[0].keys() == {"id", "code", "answer"}
