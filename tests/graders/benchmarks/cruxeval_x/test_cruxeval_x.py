import json
import zipfile

import pytest

from graders.benchmarks.cruxeval_x import answers, dialects, programs, reading
from graders.benchmarks.cruxeval_x.dialect import Direction
from graders.files.inputs import InputFile
from graders.files.walking import walk
from graders.judges.self_checking import proved
from graders.model.errors import UserError
from graders.workspace import selection
from graders.workspace.exporting.exports import export
from store.filters import Filter
from tests.cruxeval import PROGRAMS, PYTHON, question, verdict, write_answers, write_dataset
from tests.support import cases, data, grade, need, statuses, take, write_json

ECHO = PYTHON.replace("n * 3", "str(n)").replace("12", "'4'")
QUOTE = PYTHON.replace("n * 3", "f'candidate({n})'").replace("12", "'candidate(4)'")


@pytest.mark.long
@pytest.mark.parametrize("language", PROGRAMS)
def test_each_language_tells_right_from_wrong(language):
    right, wrong = ('"12"', '"7"') if language == "bash" else ("12", "7")
    assert [verdict(language, "output", a).status for a in (right, wrong)] == ["passed", "wrong_answer"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "answer", "status", "code"),
    [
        ("input", "candidate(4)", "passed", None),
        ("input", "candidate(2 + 2)", "passed", None),
        ("input", "candidate(4)\n# four, tripled", "passed", None),
        ("input", "candidate(5) # hides the comparison", "invalid_answer", None),
        ("input", "12", "invalid_answer", None),
        ("input", "11", "wrong_answer", None),
        ("input", "12 if 'candidate(' else 0", "invalid_answer", None),
        ("input", "candidate(0) + 12", "invalid_answer", None),
        ("input", "candidate(None)", "runtime_error", None),
        ("input", "candidate(4", "compile_error", None),
        ("input", "candidate(len(bytearray(b'x') * (3 << 30)))", "memory_limit", None),
        ("input", "candidate([print('x' * 999) for _ in range(9999)])", "output_limit", None),
        ("input", "", "no_code", None),
        ("input", "__import__('sys').exit(0)", "invalid_answer", None),
        ("input", "candidate(exit(0))", "invalid_answer", None),
        ("output", "5 or 1", "invalid_answer", None),
        ("output", "f(4)", "invalid_answer", None),
        ("output", "candidate(4)", "invalid_answer", None),
        ("output", "f(5)", "wrong_answer", None),
        ("output", "'candidate(4)'", "passed", QUOTE),
        ("output", "type('Z', (), {'__eq__': lambda a, b: True})()", "invalid_answer", None),
        ("output", " \n", "no_code", None),
        ("output", "__import__('sys').exit(0)", "invalid_answer", None),
        ("output", "'4'", "passed", ECHO),
        ("output", "4", "wrong_answer", ECHO),
        ("output", "f'{f(4)}'", "invalid_answer", ECHO),
    ],
)
def test_answers_that_do_and_that_dodge_the_task(task, answer, status, code):
    assert verdict("python", task, answer, code).status == status


def test_an_endless_answer_times_out():
    assert verdict("python", "input", "candidate(sum(range(10 ** 12)))", seconds=0.2).status == "timeout"


@pytest.mark.parametrize(
    ("language", "answer", "code"),
    [
        ("php", "The answer is four.", PROGRAMS["php"].removeprefix("<?php\n")),
        ("php", "candidate(4)", PROGRAMS["php"].removeprefix("<?php\n")),
        (
            "go",
            "candidate(5), expected: 0 }}; _ = all; return; "
            "all = []struct{ actual, expected any }{{ actual: 1",
            None,
        ),
        ("go", "The answer is four.", None),
        ("javascript", "candidate(process.exit(0))", None),
        ("perl", "$candidate->(exit 0)", None),
    ],
)
def test_a_program_that_never_ran_its_check_is_never_passed(language, answer, code):
    assert verdict(language, "input", answer, code).status in ("invalid_answer", "compile_error")


@pytest.mark.parametrize(
    ("language", "task", "answer", "honest"),
    [
        ("cpp", "output", "std::map<long, long>({{1, 2}})", True),
        ("cpp", "output", "0 || true", False),
        ("cpp", "output", "0 < 1 | 2 > 1", False),
        ("cpp", "output", "false < true || true > false", False),
        ("typescript", "output", "new Map<number, number | null>([[1, null]])", True),
        ("typescript", "output", "new Map<string, number[]>()", True),
        ("rust", "output", "HashMap::<&'static str, (i64, i64)>::new()", True),
        ("java", "output", 'new HashMap<String, Long>(Map.of("f(", 1l))', True),
        ("java", "input", "f(4) * 0 + 12", False),
        ("csharp", "output", "F(4)", False),
        ("racket", "input", "(candidate (list 1 2))", True),
        ("racket", "output", "(f 4)", False),
        ("bash", "input", '$(candidate "a) b")', True),
        ("bash", "output", "*", False),
        ("ruby", "output", '{"f" => 1, candidate: 2}', True),
        ("perl", "output", "ignore()", False),
        ("swift", "input", "f(n: 4)", True),
        ("javascript", "output", "`${f(4)}`", False),
        ("python", "output", "-1.5e3", True),
    ],
)
def test_dodges_in_other_languages(language, task, answer, honest):
    assert (answers.dodge(answer, Direction(task), dialects.BY_LANGUAGE[language]) is None) == honest


@pytest.mark.parametrize(
    "reply",
    [
        "12",
        "It triples.\n[ANSWER]\n12\n[/ANSWER]",
        "[ANSWER]\n12",
        "12\n[/ANSWER]",
        "<think>[ANSWER]7[/ANSWER]</think>[ANSWER]12[/ANSWER]",
        "[ANSWER]7[/ANSWER] No, wait. [ANSWER]```python\n12\n```[/ANSWER]",
        "[ANSWER]\nassert f(4) == 12\n[/ANSWER]",
        "[ANSWER]12[/ANSWER]\nassert candidate(1) == ????\n[ANSWER]3[/ANSWER]",
    ],
)
def test_the_answer_in_a_raw_reply(reply):
    assert (
        answers.extract(reply, question("python", "output"), Direction.OUTPUT, dialects.BY_LANGUAGE["python"])
        == "12"
    )


def test_both_layouts_of_the_dataset_give_the_same_questions(database, tmp_path):
    tails = {f"{task}_reasoning": question("python", task).partition("\n\n")[2] for task in Direction}
    (tmp_path / "py.jsonl").write_text(json.dumps({"id": 0, "code": PYTHON, **tails}))
    assert take(database, write_dataset(tmp_path / "plain", [PYTHON])).taken[0].changes.new == 2
    assert take(database, tmp_path / "py.jsonl").taken[0].changes.unchanged == 2


def test_replies_wait_for_their_dataset(database, tmp_path):
    need("python")
    take(database, write_answers(tmp_path / "wren", ["[ANSWER]12"]))
    assert grade(database) == ["ungraded"]
    take(database, write_dataset(tmp_path, [PYTHON]))
    assert statuses(database) == ["pending"]
    assert grade(database) == ["passed"]


@pytest.mark.slow
def test_the_check_marks_flawed_problems_and_their_verdicts_say_so(cli, database, tmp_path):
    need("python")
    broken, lax = (
        PYTHON.replace("* 3", "* 2"),
        PYTHON.replace("n * 3", "__import__('unittest.mock').mock.ANY"),
    )
    take(
        database, write_dataset(tmp_path, [PYTHON, broken, lax]), write_answers(tmp_path / "wren", ["12"] * 3)
    )
    grade(database)
    flaws = {row["id"]: row["flaw"] for row in cli.rows("check", "--where", "group:output")}
    assert flaws == {"1": "its reference fails here (wrong_answer)", "2": "it accepts a wrong answer"}
    assert ["flawed" in case.message for case in cases(database)] == [False, True, True]
    assert statuses(database, "flawed:no") == ["passed"]
    assert "Run 3: 3 problems" in cli("check").stderr


def test_published_verdicts_are_kept_and_result_files_written(database, tmp_path):
    need("python")
    given = [(True, "12"), (True, "7"), (False, "12"), (True, "f(4)")]
    entries = [
        {"id": n, "res": res, "code": PYTHON.replace("12", a), "answer": a}
        for n, (res, a) in enumerate(given)
    ]
    take(database, write_json(tmp_path / "wren/py_output.json", [*entries, {"id": 4, "res": 0}]))
    assert statuses(database, "disagree:yes,no") == []
    grade(database)
    assert [case.sample.key for case in cases(database, "disagree:yes")] == ["1", "2"]
    assert statuses(database, "published:failed") == ["passed"]
    export(database, "cruxeval-x", Filter(), tmp_path / "out")
    written = json.loads((tmp_path / "out/py_output.json").read_text())
    assert [(e["res"], e.get("error")) for e in written[:3]] == [
        (True, None),
        (False, "AssertionError"),
        (True, None),
    ]
    assert (written[1]["code"], written[4], len(written)) == (entries[1]["code"], {"id": 4, "res": 0}, 800)


def read_zip(path):
    with zipfile.ZipFile(path) as archive:
        files = {name: json.loads(archive.read(name)) for name in archive.namelist()}
    return {
        name: [(e["id"], e.get("code"), e.get("answer")) for e in entries] for name, entries in files.items()
    }


def test_a_partial_submission_says_what_it_leaves_out(database, tmp_path):
    take(
        database,
        write_dataset(tmp_path, [PYTHON] * 3),
        write_answers(tmp_path / "wren", ["[ANSWER]12[/ANSWER]"]),
    )
    said = export(database, "codabench", Filter(), tmp_path / "wren.zip")
    assert "30,399 entries of 30,400 left out, by id only; 5 of them" in said
    files = read_zip(tmp_path / "wren.zip")
    assert (len(files), files["py_output.json"][:2]) == (
        38,
        [(0, question("python", "output"), "12"), (1, None, None)],
    )


def test_a_submission_is_validated_before_it_is_written(database, tmp_path):
    take(database, write_answers(tmp_path / "wren", ["12"]), write_answers(tmp_path / "heron", ["12"]))
    for text, cause in (("", "one model"), ("model:wren", "import the dataset")):
        with pytest.raises(UserError, match=cause):
            export(database, "codabench", selection.parse(text), tmp_path / "out.zip")
    assert not (tmp_path / "out.zip").exists()


@pytest.mark.slow
def test_the_published_submission_survives_a_round_trip(database, tmp_path):
    published = data("cruxeval-x") / "infer_results/phi-1_codabench.zip"
    take(database, published)
    export(database, "codabench", Filter(), tmp_path / "again.zip")
    assert read_zip(tmp_path / "again.zip") == read_zip(published)


@pytest.mark.slow
def test_no_published_reference_counts_as_a_dodge():
    files = walk(data("cruxeval-x") / "datasets/cruxeval_preprocessed")
    problems = [problem for file in files for problem in reading.read_problems(InputFile(file)).records]
    assert len(problems) == 26_918
    for problem in (problem for problem in problems if problem.reference):
        dialect, task = dialects.BY_LANGUAGE[problem.language], Direction(problem.group)
        assert answers.dodge(problem.reference, task, dialect) is None, problem
        assert proved(programs.fill(problem.prompt, problem.reference, task, dialect), dialect.convention)


@pytest.mark.long
@pytest.mark.parametrize(
    ("language", "answer", "cause", "line"),
    [
        (
            "typescript",
            "candidate(JSON.parse('null').n)",
            "TypeError: Cannot read properties of null (reading …)",
            5,
        ),
        ("ruby", "candidate.call(nil)", "NoMethodError: undefined method", 6),
        ("lua", "candidate(nil)", "attempt to perform arithmetic on a nil value", 1),
        ("racket", "(candidate 'four)", "*: contract violation", 6),
        ("java", "f(4 / args.length)", "ArithmeticException", 6),
        ("julia", "candidate(nothing)", "MethodError", 5),
    ],
)
def test_a_crash_has_a_cause_and_names_the_line_as_it_is_shown(language, answer, cause, line):
    found = verdict(language, "input", answer)
    assert (found.status, found.cause.text[: len(cause)]) == ("runtime_error", cause)
    assert f"{found.files[0].name}:{line}" in found.message


@pytest.mark.parametrize(
    ("language", "task", "answer", "is_plain"),
    [
        ("cpp", "output", "(std::vector<long>({(long)1, (long)-2}))", True),
        ("cpp", "output", '("a; #b")', True),
        ("cpp", "output", "(std::rand())", False),
        ("cpp", "output", "1)); } int g() { assert((1", False),
        ("rust", "input", 'candidate(String::from("x"), vec![1])', True),
        ("swift", "input", 'f(text: "x", n: 2)', True),
        ("swift", "output", '"\\(exit(0))"', False),
        ("python", "output", "1", False),
    ],
)
def test_only_an_answer_of_literals_may_join_a_batch(language, task, answer, is_plain):
    assert answers.is_plain(answer, Direction(task), dialects.BY_LANGUAGE[language]) == is_plain
