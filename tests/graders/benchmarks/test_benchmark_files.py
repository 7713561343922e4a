import re
import shutil

import pytest

from graders.model.status import Status
from graders.workspace import selection
from store import problems, tallies
from store.database import Database
from tests.support import ROOT, cases, fenced, grade, need, statuses, take, write_lines

RIGHT, WRONG = "print(2 * int(input()))", "print(3 * int(input()))"
ROW = {
    "meta": {"key": "double"},
    "question": "Read n, and print 2n.",
    "grading": '{"cases": [{"input": "4", "output": "8"}]}',
    "gold": RIGHT,
}
GAP = {"id": "f", "prompt": "def f(x):\n    y = x", "suffix": "\n    return y\n", "language": "python"}
OF_THE_DOCS = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/tables.md").read_text())[0]


@pytest.fixture
def declare(tmp_path):
    def write(keys="", text=OF_THE_DOCS, rows=(ROW,)):
        write_lines(tmp_path / "set/sums.jsonl", rows)
        (path := tmp_path / "set/sums.toml").write_text(f"{keys}\n{text}")
        return path

    return write


@pytest.fixture
def replies(tmp_path):
    need("python")
    return lambda *texts, name="id": write_lines(
        tmp_path / "wren.jsonl", [{name: "double", "completion": text} for text in texts]
    )


@pytest.mark.parametrize("id_column", ["id", "task_id"])
@pytest.mark.parametrize("step", [1, -1])
def test_replies_join_in_either_order(database, declare, replies, step, id_column):
    for path in [declare(), replies(RIGHT, WRONG, name=id_column)][::step]:
        assert not take(database, path).errors
    assert grade(database, "group:sums") == [Status.PASSED, Status.WRONG_ANSWER]


@pytest.mark.parametrize(
    ("text", "count"), [("benchmark:sums", 1), ("-benchmark:sums", 0), ("benchmark:custom", 1)]
)
def test_the_filter_knows_it_by_its_name(database, declare, replies, text, count):
    take(database, declare(), replies(RIGHT))
    with database.read() as session:
        assert tallies.count(session, selection.parse(text)) == count
        assert len(problems.outlines(session, selection.parse(text))) == count


def test_a_name_is_the_same_however_its_accents_are_stored(database, declare):
    (taken,) = take(database, declare(text=OF_THE_DOCS.replace('"sums"', '"cafe\u0301"'))).taken
    assert taken.variant == "caf\u00e9"


def test_a_sound_file_gets_no_warning(database, declare):
    report = take(database, declare())
    assert (report.summary(), report.warnings()) == (["custom sums: 1 problem in 1 file (1 new)"], [])


@pytest.mark.slow
def test_a_merged_database_needs_no_file(database, declare, server, cli, tmp_path):
    need("python")
    other = Database(tmp_path / "other.db")
    take(other, declare('prelude = "from operator import mul"'))
    other.close()
    shutil.rmtree(tmp_path / "set")
    cli("import", tmp_path / "other.db")
    server.script = lambda asked: fenced("python", "print(mul(2, int(input())))")
    cli("generate", "--base-url", server.url, "--model", "wren")
    assert [each.prompt for each in server.asked] == [f"{ROW['question']} Answer with one Python program."]
    assert grade(database) == [Status.PASSED]


def test_a_moved_file_is_the_same_dataset(database, declare, tmp_path):
    take(database, declare())
    (tmp_path / "set").rename(tmp_path / "moved")
    assert "unchanged" in take(database, tmp_path / "moved/sums.toml").summary()[0]


def test_an_edit_takes_the_verdicts_back(database, declare, replies):
    take(database, declare(), replies("print(2.0 * int(input()))"))
    assert grade(database) == [Status.WRONG_ANSWER]
    take(database, declare("compare = 1e-4"))
    assert grade(database) == [Status.PASSED]


def test_limits_and_a_checker_reach_the_problem(database, declare, replies, tmp_path):
    path = declare('timeout = 5\nmemory_mb = 300\ncompare = "check.py"')
    path.with_name("check.py").write_text("raise SystemExit(0)")
    take(database, path, replies(RIGHT))
    suite = cases(database)[0].problem.suite
    assert (suite.seconds, suite.memory_mb, suite.checker.language) == (5, 300, "python")


def test_a_missing_library_leaves_replies_ungraded(database, declare, replies):
    take(database, declare('libraries = ["no_such_library"]'), replies(RIGHT))
    assert grade(database) == [Status.UNGRADED]


def test_call_tests_in_several_files_and_a_template_alone(database, declare, replies, tmp_path):
    text = """data = "part-*.csv"
        prompt = "Write {{ spec.name }}."
        columns = {id = "Key", inputs = "given", outputs = "wanted", entry_point = "spec.name"}"""
    path = declare(text=text)
    for key in ("double", "twice"):
        row = f'{key},[[4]],[8],"{{""name"": ""f""}}"'
        path.with_name(f"part-{key}.csv").write_text(f"Key,given,wanted,spec\n{row}\n")
    assert take(database, path, replies("def f(n): return 2 * n")).taken[0].count == 2
    assert cases(database)[0].problem.prompt == "Write f."
    assert grade(database) == [Status.PASSED]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("name =", "name", "not valid TOML"),
        ("language =", "langage =", "`langage`: there is no such key. Did you mean `language`?"),
        ('"python"', '"pithon"', "`language`: 'pithon' is none of"),
        ('name = "sums"', 'timeout = "5"', "`timeout`: it should be a valid number, but is '5'"),
        ('name = "sums"', 'compare = "exactly"', "`compare`: Outputs cannot be compared by"),
        ('name = "sums"', 'libraries = ["numpy>=1"]', "`libraries`: 'numpy>=1' must be a name"),
        ('reference = "gold"', "timeout = 5", "`columns.timeout`: it must stand above"),
        ('data = "sums.jsonl"', "", "`data`: it is missing"),
        ("sums.jsonl", "sum.jsonl", "`data`: there is no"),
        ("grading.cases", "grading.case", "`columns.tests`: no row has `grading.case`"),
        ('tests = "grading.cases"', "", "`columns.tests` grading"),
        ("{{ question }}", "{{ questio }}", "`prompt`: entry 1: 'questio' is undefined"),
        ("{{ question }}", "{{ question", "`prompt`: line 1 of the template"),
        ("{{ question }}", "{question}", "`prompt`: it names no column"),
        ("{{ question }}", "{{ question.__class__ }}", "unsafe"),
    ],
)
def test_a_mistake_names_its_key(database, declare, old, new, message):
    (error,) = take(database, declare(text=OF_THE_DOCS.replace(old, new))).errors.values()
    assert message in error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (" + 1", Status.PASSED),
        ("", Status.WRONG_ANSWER),
        (fenced("python", "+ 1"), Status.PASSED),
        (fenced("python", "def f(x):\n    return x + 1"), Status.PASSED),
        (fenced("python", "def f(x):\n    return x + 2"), Status.WRONG_ANSWER),
    ],
)
def test_a_reply_fills_the_gap_before_a_suffix(database, tmp_path, reply, status):
    need("python")
    take(database, write_lines(tmp_path / "a.jsonl", [GAP | {"tests": "assert f(1) == 2", "reply": reply}]))
    assert grade(database) == [status]


def test_a_gap_without_tests_is_compiled_whole(database, tmp_path):
    need("python")
    take(database, write_lines(tmp_path / "a.jsonl", [GAP | {"replies": [" + 1", " + "]}]))
    assert grade(database) == [Status.PASSED, Status.COMPILE_ERROR]


def test_two_files_may_ask_for_the_same_problems_in_other_words(database, declare):
    other = declare().with_name("terse.toml")
    other.write_text(OF_THE_DOCS.replace('"sums"', '"terse"').replace("one Python program", "code"))
    report = take(database, declare(), other)
    assert [(each.variant, each.count) for each in report.taken] == [("sums", 1), ("terse", 1)]


@pytest.mark.slow
def test_one_command_evaluates_a_served_model(declare, server, cli):
    need("python")
    server.script = lambda asked: fenced("python", RIGHT)
    rows = cli.rows("eval", declare(), "--base-url", server.url, "--model", "wren")
    assert [(row["group"], row["passed"]) for row in rows][:1] == [("sums", 1)]


SCORERS = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/tables.md").read_text())[1]


def test_a_file_gives_its_problems_rules_and_rubrics(database, declare, replies):
    take(database, declare(text=f"{OF_THE_DOCS}\n{SCORERS}"), replies(RIGHT, "print(2 * eval(input()))"))
    assert grade(database) == [Status.PASSED, Status.PASSED]
    assert statuses(database.through("rules")) == [Status.PASSED, Status.WRONG_ANSWER]
    assert statuses(database.through("readable"), "graded_by:judge") == [Status.PENDING] * 2


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ([{"calls": "int", "imports": None}], Status.PASSED),
        ('{"imports": "sys"}', Status.WRONG_ANSWER),
        ("", Status.UNGRADED),
    ],
)
def test_a_row_has_rules_of_its_own(database, declare, replies, cell, status):
    file = declare(text=f'{OF_THE_DOCS}rules = "demands"', rows=[ROW | {"demands": cell}])
    assert not take(database, file, replies(RIGHT)).errors
    grade(database)
    assert statuses(database.through("rules")) == [status]


def test_an_edited_rule_is_applied_anew(database, declare, replies):
    for name, status in (("int", Status.PASSED), ("sorted", Status.WRONG_ANSWER)):
        take(database, declare(text=f'{OF_THE_DOCS}[[rules]]\ncalls = "{name}"'), replies(RIGHT))
        grade(database)
        assert statuses(database.through("rules")) == [status]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[[rules]]\ncall = "f"', "`rules`: rule 1: a rule needs one of the keys calls,"),
        ('[[rules]]\ncalls = "f"\nof = "g"', "`rules`: rule 1, at `of`: there is no such key"),
        ('[rules]\ncalls = "f"', "begins with the line [[rules]]"),
        ('[rubrics]\nmain = "Good."', "main verdict"),
        ('[rubrics]\ngood = " "', "`rubrics.good`: it is empty"),
    ],
)
def test_a_mistake_in_a_scorer_is_named(database, declare, text, said):
    (error,) = take(database, declare(text=f"{OF_THE_DOCS}\n{text}")).errors.values()
    assert said in error
