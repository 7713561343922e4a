"""Which of another database's files and samples a merge takes for ones that are here already."""

import shutil
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from graders.benchmarks.custom.reading import read_row
from graders.benchmarks.reader_types import ImportOptions
from graders.model.attempt import Attempt
from graders.workspace.recording import record
from store.database import Database
from tests.graders.workspace.test_merging import judge, merge, texts
from tests.support import Cli, cases, statuses, take, write_lines, write_prompts, write_replies


@pytest.fixture
def box(tmp_path):
    """Opens a database of that name."""
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(closing(Database(tmp_path / f"{name}.db")))


def row(number, reply=None):
    problem = {
        "id": f"p{number}",
        "language": "python",
        "prompt": f"Set {number}.",
        "tests": f"assert x == {number}",
    }
    return problem | ({} if reply is None else {"reply": reply})


def table(path, replies):
    """Writes a reply for each letter."""
    return write_lines(path, [row(number, reply) for number, reply in enumerate(replies)])


def recorded(database, replies):
    rows = [
        read_row(row(number, reply), ImportOptions(group="sums"))[0] for number, reply in enumerate(replies)
    ]
    record(database, {"policy-200": [(each, Attempt(sample_id=0, status="passed")) for each in rows]})


def models(database):
    return Counter(case.sample.model for case in cases(database))


def test_two_nodes_recordings_are_all_samples_even_where_they_are_equal(box):
    a, b, c = map(box, "abc")
    for node, replies in ((a, "xy"), (b, "xy"), (b, "xz")):
        recorded(node, replies)
    merge(c, b.path)
    recorded(b, "x")
    for one, other in ((a, c), (a, b), (b, a), (c, a), (a, c)):
        merge(one, other.path)
    assert texts(a) == texts(b) == texts(c) == list("xxxxyyz")
    assert set(statuses(a)) == {"passed"}


def test_copies_of_a_database_that_both_go_on_recording_lose_nothing(box, tmp_path):
    recorded(a := box("a"), "x")
    a.close()
    shutil.copy(a.path, tmp_path / "b.db")
    for node in (a, b := box("b")):
        recorded(node, "x")
    merge(a, b.path)
    assert texts(a) == list("xxx")


def test_nodes_that_are_fetched_to_one_path_in_turn_all_arrive(box, database, tmp_path):
    for name in "ab":
        recorded(node := box(name), "x")
        take(node, table(tmp_path / "wren.jsonl", name))
        node.close()
        merge(database, shutil.copy(node.path, tmp_path / "fetched.db"))
    assert texts(database) == list("abxx")


def test_two_boxes_files_of_one_path_are_further_samples_and_the_advice_parts_them(
    box, database, cli, tmp_path
):
    take(database, table(tmp_path / "wren.jsonl", "ab"))
    take(other := box("b"), table(tmp_path / "wren.jsonl", "ac"))
    assert "`delete` the new import, `rename` yours" in merge(database, other.path)
    assert models(database) == {"wren": 4}
    (merged,) = [each for each in cli.rows("imports") if each["path"].startswith(str(other.path))]
    cli("delete", merged["import"], "--yes")
    cli("rename", "wren", "heron")
    merge(database, other.path)
    assert (texts(database, "model:heron"), texts(database, "model:wren")) == (list("ab"), list("ac"))


def test_two_ranks_tables_share_a_group(box, database, tmp_path):
    take(database, table(tmp_path / "wren/samples_rank0.jsonl", "ab"))
    take(other := box("b"), table(tmp_path / "wren/samples_rank1.jsonl", "ab"))
    merge(database, other.path)
    assert len({(case.sample.model, case.sample.group) for case in cases(database)}) == 1
    assert texts(database) == list("aabb")


def test_two_runs_checkpoints_are_kept_apart(box, database, tmp_path):
    take(database, table(tmp_path / "run-a/step-200/sums.jsonl", "a"))
    take(other := box("b"), table(tmp_path / "run-b/step-200/sums.jsonl", "b"))
    assert "named run-b/step-200 here" in merge(database, other.path)
    take(other, table(tmp_path / "run-b/step-300/sums.jsonl", "c"))
    for one, two in ((database, other), (other, database), (database, other)):
        merge(one, two.path)
    assert models(database) == {"step-200": 1, "run-b/step-200": 1, "run-b/step-300": 1}
    assert models(other) == {"run-a/step-200": 1, "step-200": 1, "step-300": 1}


@pytest.mark.parametrize(("folder", "wanted"), [("out", "abc"), ("elsewhere", "aabbc")])
def test_a_file_that_each_has_read_at_another_length_is_one_if_it_is_in_one_folder(
    box, database, tmp_path, folder, wanted
):
    take(other := box("b"), table(tmp_path / "out/wren.jsonl", "abc"))
    take(database, table(tmp_path / folder / "wren.jsonl", "ab"))
    merge(other, database.path)
    merge(database, other.path)
    assert texts(database) == texts(other) == list(wanted)


def test_a_reply_that_leaves_and_comes_back_does_so_here_too(box, database, cli, tmp_path):
    take(other := box("b"), table(tmp_path / "wren.jsonl", "ab"))
    merge(database, other.path)
    cli("tag", "seen", "--where", "id:p1")
    for replies in ("ac", "a", "ab"):
        take(other, table(tmp_path / "wren.jsonl", replies))
        merge(database, other.path)
        assert texts(database) == list(replies)
    assert texts(database, "tag:seen") == ["b"]


def test_a_stale_database_takes_nothing_back(box, database, tmp_path):
    for each in (database, stale := box("b")):
        take(each, table(tmp_path / "wren.jsonl", "ab"))
    take(database, table(tmp_path / "wren.jsonl", "a"))
    take(stale, table(tmp_path / "wren.jsonl", "ab"))
    assert "added nothing" in merge(database, stale.path)


@pytest.mark.parametrize("exporter_merges", [False, True])
def test_an_export_and_its_database_are_the_same_samples(box, tmp_path, exporter_merges):
    take(a := box("a"), table(tmp_path / "wren.jsonl", "abc"))
    Cli(a.path)("export", "jsonl", "--where", "id:p1", "--out", tmp_path / "subset.jsonl")
    take(b := box("b"), tmp_path / "subset.jsonl")
    for one, other in ((a, b), (b, a))[:: 1 if exporter_merges else -1]:
        merge(one, other.path)
    assert texts(a) == texts(b) == list("abc")


def test_a_newer_timestamp_replaces_the_older_on_both_sides(box, tmp_path):
    prompts = write_prompts(tmp_path / "prompts", "syntax", ["python"] * 2)
    take(a := box("a"), prompts, write_replies(tmp_path / "wren", "syntax", "xy", "20260101_120000"))
    take(b := box("b"), prompts, write_replies(tmp_path / "wren", "syntax", "xz", "20260202_120000"))
    for one, other in ((b, a), (a, b), (b, a)):
        merge(one, other.path)
        assert texts(one) == list("xz")


def test_tables_datasets_with_the_same_ids_stay_two(box, tmp_path):
    for name, first in (("a", 0), ("b", 5)):
        dataset = write_lines(tmp_path / name / "sums.jsonl", [row(0), row(first + 1) | {"id": "p1"}])
        replies = [{"id": f"p{number}", "reply": name} for number in range(2)]
        take(box(name), dataset, write_lines(tmp_path / name / f"model-{name}.jsonl", replies))
    judge(b := box("b"), "passed", "wrong_answer")
    merge(a := box("a"), b.path)
    assert [(case.problem.prompt, case.sample.status) for case in cases(a, "id:p1")] == [
        ("Set 1.", "pending"),
        ("Set 6.", "wrong_answer"),
    ]


def test_the_reference_and_flaw_of_a_tables_problem_arrive(box, database, tmp_path):
    take(database, table(tmp_path / "wren.jsonl", "a"))
    take(other := box("b"), write_lines(tmp_path / "lark.jsonl", [row(0, "b") | {"reference": "x = 9"}]))
    with other.write() as session:
        session.driver.execute("UPDATE problem SET checked = 1, flaw = 'its reference fails'")
    merge(database, other.path)
    found = {(case.problem.id, case.problem.reference, case.problem.flaw) for case in cases(database)}
    assert found == {(1, "x = 9", "its reference fails")}
