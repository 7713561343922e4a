"""The rows of trainers and harnesses need no flag, and nothing that they hold goes unread."""

import datetime
import json
from contextlib import closing

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from graders.benchmarks.reader_types import ImportOptions
from graders.benchmarks.registry import TABLES
from graders.model.finish import Finish
from store.database import Database
from tests.support import cases, fenced, grade, need, take, write_lines
from tests.verdicts import PASSED, record

RIGHT, WRONG = (fenced("python", f"print(int(input()) {sign} 3)") for sign in "*+")
FUNCTION = fenced("python", "def triple(n):\n    return n * 3")
CHAT = [{"role": "user", "content": "Triple it."}]
PAIRS = {"inputs": ["4\n"], "outputs": ["12\n"]}
CASES = [{"input": "4\n", "output": "12\n"}]


def response(text, **fields):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": WRONG}]}
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return {"object": "response", "output": [thought, message], **fields}


def verl(truth):
    return {"prompt": CHAT, "reward_model": {"ground_truth": json.dumps(truth)}, "extra_info": {"index": 7}}


STDIN_ROWS = {
    "verl": verl(PAIRS),
    "deepcoder": verl(CASES),
    "flattened": {"prompt": CHAT, "reward_model.ground_truth": json.dumps(PAIRS)},
    "open-r1": {"problem_statement": "Triple it.", "verification_info": {"test_cases": CASES}},
    "codeforces": {"description": "Triple it.", "official_tests": CASES, "generated_checker": None},
    "nemo-gym": {"responses_create_params": {"input": CHAT}, "verifier_metadata": {"unit_tests": PAIRS}},
    "sandboxfusion": {
        "content": "Triple it.",
        "labels": "{}",
        "test": json.dumps([{"input": {"stdin": "4\n"}, "output": {"stdout": "12\n"}}]),
    },
}
FUNCTION_ROWS = [
    verl({"fn_name": "triple", "inputs": [[4]], "outputs": [[12]]}),
    verl([{"fn_name": "triple", "input": [4], "output": [12]}]),
    verl([{"input": "4", "output": "12", "testtype": "functional", "metadata": {"func_name": "triple"}}]),
    verl({"test_list": ["assert triple(k) == 12"], "test_setup_code": "k = 4", "solution": "pass"}),
    {
        "content": "Triple it.",
        "labels": "{}",
        "test": json.dumps({"code": "k = 4\n#<INSERT>\nassert triple(k) == 12"}),
    },
    {
        "question": "Triple it.",
        "solution": "def triple(n): return 12",
        "test": "assert triple(4) == 12",
        "test_info": [],
    },
]


@pytest.mark.parametrize("row", STDIN_ROWS.values(), ids=STDIN_ROWS)
def test_a_file_and_a_single_row_give_the_same_prompt_and_tests(database, tmp_path, row):
    report = take(database, write_lines(tmp_path / "wren.jsonl", [row | {"response": response(RIGHT)}]))
    (case,) = cases(database)
    alone, _ = TABLES.read_row(row | {"reply": RIGHT}, ImportOptions())
    for reply in (case.reply, alone):
        assert (reply.prompt, reply.text) == ("Triple it.", RIGHT)
        assert [(test.input.read(), test.output.read()) for test in reply.suite.stdin_tests] == [
            ("4\n", "12\n")
        ]
    assert not report.warnings()


def test_functions_are_tested_in_every_dialect(database, tmp_path):
    need("python")
    for number, row in enumerate(FUNCTION_ROWS):
        rows = [row | {"response": FUNCTION}, row | {"response": FUNCTION.replace("*", "+")}]
        take(database, write_lines(tmp_path / f"model{number}.jsonl", rows))
    assert grade(database) == ["passed", "wrong_answer"] * len(FUNCTION_ROWS)


def test_a_rollout_keeps_its_verdict_and_its_ending(database, tmp_path):
    cut = response(WRONG, incomplete_details={"reason": "max_output_tokens"})
    rows = [{"response": response(RIGHT), "reward": 1.0}, {"response": cut, "reward": 0.0}]
    take(database, write_lines(tmp_path / "wren.jsonl", [STDIN_ROWS["nemo-gym"] | row for row in rows]))
    replies = [case.reply for case in cases(database)]
    assert [(each.published, each.finish) for each in replies] == [
        (True, Finish.COMPLETE),
        (False, Finish.CUT_OFF),
    ]


def test_each_trial_of_kodcode_is_a_sample_with_its_own_tests(database, tmp_path):
    trials = {
        f"t{n}": {"solution_code": f"x = {n}", "test_code": f"assert x == {n}", "test_result": result}
        for n, result in enumerate(["Pass", "Fail - Timed Out"])
    }
    row = {"question_id": "q", "question": "?", "solution": "x = 9", "test_code": "assert x", "test_info": []}
    take(database, write_lines(tmp_path / "kodcode.jsonl", [row | {"trials": trials}]))
    found = [
        (case.reply.text, case.reply.suite.code.read(), case.reply.published) for case in cases(database)
    ]
    assert found == [("x = 0", "assert x == 0", True), ("x = 1", "assert x == 1", False)]


def test_a_dotted_path_leads_into_objects_lists_and_json_text(cli, database, tmp_path):
    row = {"Meta": json.dumps({"Key": "k7"}), "run": {"turns": [WRONG, RIGHT]}, "grading": {"cases": CASES}}
    flags = ["--id-column", "meta.key", "--reply-column", "run.turns.1", "--tests-column", "grading.cases"]
    cli("import", write_lines(tmp_path / "wren.jsonl", [row]), *flags)
    (case,) = cases(database)
    assert (case.sample.key, case.reply.text, len(case.reply.suite.stdin_tests)) == ("k7", RIGHT, 1)


@pytest.mark.parametrize(
    ("row", "question", "answer"),
    [
        (
            {"solution": RIGHT, "predict": [WRONG], "tests": CASES},
            "which of solution, predict",
            "--reply-column=predict",
        ),
        ({"code": RIGHT, "mine": WRONG, "tests": CASES}, "which of code, mine", "--reply-column=mine"),
        (
            {"response": WRONG, "extra": {"io": PAIRS}},
            "does `extra.io` hold tests",
            "--tests-column=extra.io",
        ),
        (
            {"response": WRONG, "tests": CASES[:0], "more": CASES},
            "does `more` hold tests",
            "--tests-column=tests,more",
        ),
    ],
)
def test_the_import_asks_before_it_leaves_code_or_tests_unread(
    cli, database, tmp_path, row, question, answer
):
    path = write_lines(tmp_path / "wren.jsonl", [row])
    assert question in cli("import", path, expect=1).output
    cli("import", path, answer)
    (case,) = cases(database)
    assert (case.reply.text, len(case.reply.suite.stdin_tests)) == (WRONG, 1)


def test_a_row_brings_its_own_checker_and_limits(database, tmp_path):
    need("python")
    checker = "import sys\nanswer, output = (open(name).read().split() for name in sys.argv[2:])\n"
    checker += "print(int(answer[:1] == ['any'] and output[0].isdigit()))"
    row = STDIN_ROWS["codeforces"]
    any_number = row | {"official_tests": [{"input": "4", "output": "any"}], "generated_checker": checker}
    rows = [
        any_number | {"response": WRONG},
        any_number | {"response": "print('x')"},
        row | {"official_tests": [{"input": "", "output": "YES"}], "response": "print('yEs')"},
        row
        | {"memory_limit": 64, "response": "import time\nx = b'x' * (200 << 20)\ntime.sleep(1)\nprint(12)"},
        row
        | {
            "time_limit": "0.2 seconds",
            "response": "import time\nwhile time.process_time() < 2: pass\nprint(12)",
        },
        row | {"interaction_format": "Ask, and flush.", "response": RIGHT},
    ]
    take(database, write_lines(tmp_path / "wren.jsonl", rows), language="python")
    assert grade(database) == ["passed", "wrong_answer", "passed", "memory_limit", "timeout", "ungraded"]


def test_an_export_carries_a_rows_conditions(cli, database, tmp_path):
    own = {"generated_checker": "print(1)", "time_limit": 2, "memory_limit": 64}
    rows = [
        STDIN_ROWS["codeforces"] | own,
        STDIN_ROWS["codeforces"] | {"input_mode": "file"},
        FUNCTION_ROWS[4],
    ]
    for number, row in enumerate(rows):
        take(database, write_lines(tmp_path / f"model{number}.jsonl", [row | {"response": RIGHT}]))
    record(database, "", [PASSED] * len(rows))
    cli("export", "jsonl", "--out", tmp_path / "export.jsonl")
    with closing(Database(tmp_path / "other.db")) as other:
        take(other, tmp_path / "export.jsonl")
        assert [case.suite for case in cases(other)] == [case.suite for case in cases(database)]


def test_a_method_in_the_style_of_leetcode_gets_its_usual_imports(database, tmp_path):
    need("python")
    code = "class Solution:\n\tdef total(self, nums: List[int]) -> int:\n\t\treturn sum(Counter(nums))"
    tests = {"fn_name": "total", "inputs": [[[10**5000, 1]]], "outputs": [10**5000 + 1]}
    take(
        database,
        write_lines(tmp_path / "wren.jsonl", [{"response": code, "input_output": json.dumps(tests)}]),
    )
    assert grade(database) == ["passed"]


def workbook(path, value, number_format):
    book = openpyxl.Workbook()
    book.active.append(["response", "input", "expected_output"])
    book.active.append([RIGHT, "4", value])
    book.active["C2"].number_format = number_format
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.5, "0.00", "0.50"),
        (2.675, "0.00", "2.68"),
        (7, "000", "007"),
        (-1234.5, "#,##0.0", "-1,234.5"),
        (0.25, "0%", "25%"),
        (datetime.datetime(2024, 1, 5), "yyyy-mm-dd", "2024-01-05"),
        (datetime.time(9, 30), "h:mm", "9:30"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(database, tmp_path, value, number_format, shown):
    take(database, workbook(tmp_path / "wren.xlsx", value, number_format))
    assert cases(database)[0].reply.suite.stdin_tests[0].output.read() == shown


@pytest.mark.parametrize(
    ("value", "number_format", "kind"),
    [
        (datetime.datetime(2024, 1, 2), "d-mmm", "a date"),
        (True, "General", "a truth value"),
        (1e20, "General", "rounded"),
    ],
)
def test_a_cell_whose_text_is_lost_is_refused(database, tmp_path, value, number_format, kind):
    (error,) = take(database, workbook(tmp_path / "wren.xlsx", value, number_format)).errors.values()
    assert kind in error


def test_odd_columns_of_a_parquet_file_matter_only_if_they_are_used(database, tmp_path):
    messages = pyarrow.array([json.dumps({"role": "assistant", "content": RIGHT})], pyarrow.json_())
    columns = {
        "messages": pyarrow.ListArray.from_arrays([0, 1], messages),
        "picture": [b"\xff\xfe"],
        "seen": pyarrow.array([2**62], pyarrow.timestamp("ms")),
        "nested": pyarrow.array([{"at": 2**62}], pyarrow.struct([("at", pyarrow.timestamp("ms"))])),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "wren.parquet")
    take(database, path)
    assert [case.reply.text for case in cases(database)] == [RIGHT]
    (error,) = take(database, path, columns={"reply": "picture"}).errors.values()
    assert "'picture' is binary" in error


def test_a_trainers_rows_are_taken_from_a_folder_where_a_plain_table_is_left(database, tmp_path):
    write_lines(tmp_path / "in/known.jsonl", [verl(PAIRS)])
    plain = write_lines(tmp_path / "in/plain.jsonl", [{"prompt": "Triple it.", "tests": CASES}])
    report = take(database, tmp_path / "in")
    assert not report.errors
    assert ([each.variant for each in report.taken], list(report.left)) == (["known"], [str(plain)])


def test_a_rollouts_prompt_tells_the_split_of_bigcodebench(database, tmp_path):
    asked = [{"role": "user", "content": "Triple it.\nYou should write self-contained code starting with:"}]
    row = {"responses_create_params": {"input": asked}, "task_id": "BigCodeBench/0"}
    take(database, write_lines(tmp_path / "wren.jsonl", [row | {"response": response(FUNCTION)}]))
    assert cases(database)[0].sample.group == "instruct"


def test_mapcoders_examples_are_not_taken_for_tests(database, tmp_path):
    row = {"task_id": "t", "test": "assert triple(4) == 12", "sample_io": ["assert triple(1) == 0"]}
    row |= {"responses": [FUNCTION], "source_codes": ["def triple(n): return n * 3"], "is_solved": True}
    report = take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    (case,) = cases(database)
    assert (case.reply.suite.code.read(), case.reply.published) == (row["test"], True)
    assert not report.warnings()


def test_the_import_names_a_trainers_columns_as_the_file_has_them(database, tmp_path):
    report = take(database, write_lines(tmp_path / "wren.jsonl", [verl(PAIRS) | {"response": RIGHT}]))
    assert "id from `extra_info.index`, tests from `reward_model.ground_truth`" in report.remarks()[0]


def completion(*endings):
    message = {"role": "assistant", "content": RIGHT}
    return {"choices": [{"message": message, "finish_reason": ending} for ending in endings]}


@pytest.mark.parametrize(
    "columns",
    [
        {"response": completion("length", "stop")},
        {"response": {"choices": [{"text": RIGHT, "finish_reason": "length"}, {"text": RIGHT}]}},
        {"responses": [RIGHT, RIGHT], "finish_reason": ["length", "stop"]},
    ],
    ids=["chat completion", "completion", "column"],
)
def test_each_of_a_rows_replies_has_its_own_ending(database, tmp_path, columns):
    take(database, write_lines(tmp_path / "wren.jsonl", [{"tests": CASES, **columns}]))
    replies = [(case.reply.text, case.reply.finish) for case in cases(database)]
    assert replies == [(RIGHT, Finish.CUT_OFF), (RIGHT, Finish.COMPLETE)]


def test_test_code_may_be_a_json_string():
    tests = "from solution import triple\ndef test_four():\n    assert triple(4) == 12"
    reply, _ = TABLES.read_row(verl(tests) | {"reply": FUNCTION}, ImportOptions())
    assert reply.suite.code.read() == tests


@pytest.mark.parametrize(
    ("columns", "rival"),
    [
        ({"code": FUNCTION, "result": {"text": WRONG}}, "result.text"),
        ({"solution": "    return n * 3", "gen": "    return n + 3"}, "gen"),
        ({"answer": FUNCTION, "llm_result": WRONG}, "llm_result"),
    ],
)
def test_a_reference_is_not_graded_while_a_prediction_stands_beside_it(database, tmp_path, columns, rival):
    row = {"id": 1, "prompt": "def triple(n):\n", "test": "assert triple(4) == 12", **columns}
    report = take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    (complaint,) = report.errors.values()
    assert f"{rival} holds the reply?" in complaint


@pytest.mark.parametrize("other", [{}, {"prompt": "<fim_prefix>def triple"}], ids=["alone", "with a prompt"])
def test_a_prefix_is_the_code_before_the_gap(database, tmp_path, other):
    row = {
        "prefix": "def triple(n):\n    return ",
        "suffix": " * 3",
        "test": "assert triple(4) == 12",
        **other,
    }
    take(database, write_lines(tmp_path / "wren.jsonl", [row | {"completion": "n"}]))
    alone, _ = TABLES.read_row(row | {"reply": "n"}, ImportOptions())
    for reply in (cases(database)[0].reply, alone):
        assert (reply.prompt, reply.suite.suffix) == (row["prefix"], row["suffix"])


def test_a_formulas_error_is_no_expected_output(database, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["response", "input", "expected_output"])
    book.active.append([RIGHT, "4", "#N/A"])
    book.save(path := tmp_path / "wren.xlsx")
    (complaint,) = take(database, path).errors.values()
    assert "as a formula's error (#N/A)" in complaint
