"""Importing a table whose rows have projects."""

import json
import sys

import pytest

from graders.benchmarks import grading
from graders.benchmarks.reader_types import ImportOptions
from graders.benchmarks.registry import TABLES
from store.sweeping import sweep
from tests.support import cases, drive, fenced, need, take, write_lines

CALC = "def add(a, b):\n    return a - b\n"
TESTS = "from calc import add\ndef test_add(): assert add(1, 2) == 3\n"
ROW = {"id": "a", "response": "pass"}


def project_of(database):
    (case,) = cases(database)
    return case.reply.suite and case.reply.suite.project


def texts(tree):
    return {path: file.read_text() for path, file in tree.items()}


def write_folder(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


@pytest.mark.parametrize(
    "shape",
    [
        lambda files: files,
        json.dumps,
        lambda files: {f"./{path}": text for path, text in files.items()} | {"of another row.py": None},
        lambda files: [{"path": path, "content": text} for path, text in files.items()],
        lambda files: list(files.items()),
    ],
)
def test_each_shape_of_a_cell_gives_the_same_project(database, tmp_path, shape):
    row = ROW | {"files": shape({"calc.py": CALC}), "test_files": shape({"test_calc.py": TESTS})}
    take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    project = project_of(database)
    assert (texts(project.files), texts(project.test_files)) == ({"calc.py": CALC}, {"test_calc.py": TESTS})
    assert cases(database)[0].sample.language == "python"


def test_a_folder_brings_its_own_tests_and_leaves_out_what_is_not_its_own(database, tmp_path):
    files = {"calc.py": CALC, "tests/test_calc.py": TESTS, ".git/HEAD": "x", "env/pyvenv.cfg": "x"}
    folder = write_folder(tmp_path / "repo", files)
    (folder / "secret").symlink_to(write_folder(tmp_path, {"key": "secret"}) / "key")
    (folder / "loop").symlink_to(".")
    (folder / "image.png").write_bytes(b"\x89\xff" * 2000)
    take(
        database,
        write_lines(tmp_path / "wren.jsonl", [ROW | {"files": "repo", "FAIL_TO_PASS": '["T.test"]'}]),
    )
    project = project_of(database)
    assert (list(project.files), list(project.test_files)) == (
        ["calc.py", "image.png"],
        ["tests/test_calc.py"],
    )
    assert project.files["image.png"].read_bytes() == b"\x89\xff" * 2000
    assert project.must_pass == ("T.test",)


@pytest.mark.parametrize(
    "fields",
    [
        {"files": {"../calc.py": CALC}},
        {"files": {"/etc/calc.py": CALC}},
        {"files": {"calc": CALC, "calc/a.py": CALC}},
        {"files": "..", "test_files": {"test_calc.py": TESTS}},
        {"files": "/etc", "test_files": {"test_calc.py": TESTS}},
        {"test_files": "nowhere"},
        {"tests": "assert add(1, 2) == 3", "test_files": {"test_calc.py": TESTS}},
    ],
)
def test_a_project_that_reaches_out_or_is_unclear_is_refused(cli, database, tmp_path, fields):
    result = cli("import", write_lines(tmp_path / "table" / "wren.jsonl", [ROW | fields]), expect=1)
    assert "entry 1" in result.output
    assert not cases(database)


def test_a_column_of_file_names_is_no_project(database, tmp_path):
    take(database, write_lines(tmp_path / "wren.jsonl", [ROW | {"files": ["a.py", "b.py"]}]))
    assert project_of(database) is None


def test_a_folder_is_stored_once_and_outlives_a_sweep(cli, database, tmp_path):
    folder = write_folder(tmp_path / "repo", {"calc.py": CALC, "test_calc.py": TESTS})
    table = write_lines(tmp_path / "wren.jsonl", [{"id": n, "response": "pass"} for n in range(20)])
    cli("import", table, "--files", folder, "--virtualenv", sys.prefix)
    with database.write() as session:
        sweep(session)
    files, listings, suites = 2, 2, 1
    assert database.look_up("SELECT count(*) FROM text") == files + listings + suites
    assert all(texts(case.reply.suite.project.files) == {"calc.py": CALC} for case in cases(database))


def test_a_folder_that_is_no_virtual_environment_is_refused(cli, tmp_path):
    result = cli("import", write_lines(tmp_path / "wren.jsonl", [ROW]), "--virtualenv", tmp_path, expect=2)
    assert "is no virtual environment" in result.stderr


@pytest.mark.slow
def test_a_dataset_of_projects_is_checked_by_its_reference_and_by_its_unchanged_files(cli, tmp_path):
    need("python")
    right, tests = (
        {"calc.py": CALC.replace("-", "+")},
        {"test_calc.py": "from calc import add\nassert add(1, 2) == 3"},
    )
    rows = [
        {"id": "sound", "files": {"calc.py": CALC}, "reference": right},
        {"id": "unsolved", "files": {"calc.py": CALC}, "reference": {"calc.py": CALC.replace("-", "*")}},
        {"id": "solved", "files": right, "reference": right},
    ]
    cli("import", write_lines(tmp_path / "sums.jsonl", [row | {"test_files": tests} for row in rows]))
    flaws = {row["id"]: row["flaw"] for row in map(json.loads, cli("check", "--json").stdout.splitlines())}
    assert flaws == {
        "unsolved": "its reference fails here (off by one)",
        "solved": "its tests pass without any change",
    }


@pytest.mark.parametrize(
    "tests",
    [
        {"tests": "assert add(1, 2) == 3"},
        {"tests": "assert add(1, 2) == 3", "files": {"calc.py": CALC}},
        {
            "test_files": {"check.py": "from calc import add\nassert add(1, 2) == 3"},
            "files": {"calc.py": CALC},
        },
    ],
)
def test_an_edit_of_the_first_file_keeps_the_other_files_of_the_reply(tests):
    need("python")
    calc = "from signs import SIGN\ndef add(a, b):\n    return a - SIGN * b\n"
    text = f"calc.py\n{fenced('python', calc)}\nsigns.py\n{fenced('python', 'SIGN = 1')}"
    reply, _ = TABLES.read_row({"reply": text, "language": "python", **tests}, ImportOptions())
    first = drive(grading.grade(TABLES, reply)).verdict
    edited = {file.name: file.text.replace("a - SIGN", "a + SIGN") for file in first.files}
    second = drive(grading.grade(TABLES, reply, edited=edited)).verdict
    assert (first.status, second.status) == ("wrong_answer", "passed")
