"""The exports `sft` and `dpo`."""

import gzip
import json

import pyarrow.parquet
import pytest
from sqlalchemy import update

from graders.files.compression import UNPACKERS
from graders.model.attempt import Attempt
from graders.model.status import Blame, Status
from graders.replies.answer import reasoning_of
from graders.workspace.exporting.code_digests import code_digest
from store import attempts
from store.tables import ProblemRow
from tests.support import cases, fenced, grade, need, take, write_lines

TESTS = "assert f(3) == 9\nassert f(5) == 25\nassert f(12) == 144"
ASKED = [{"role": "user", "content": "Square it."}]
RIGHT, POWER, WRONG, LOOKUP = (
    fenced("python", f"def f(n):\n    return {value}")
    for value in ("n * n", "pow(n, 2)", "n + n", "{3: 9, 5: 25, 12: 144}[n]")
)
PASS = {"status": Status.PASSED, "language": "python"}
FAILURE = {"status": Status.WRONG_ANSWER, "blame": Blame.MODEL, "language": "python"}


def said(text):
    return {"role": "assistant", "content": text}


@pytest.fixture
def given(database, tmp_path):
    """Imports rows, each with the verdict that it is to have. A text stands for a row with that reply."""

    def give(*samples, **shared):
        usual = {"id": "square", "language": "python", "tests": TESTS} | shared
        rows = [
            usual | (row if isinstance(row, dict) else {"prompt": "Square it.", "response": row})
            for row, _ in samples
        ]
        take(database, write_lines(tmp_path / "wren.jsonl", rows))
        verdicts = zip(cases(database), samples, strict=True)
        with database.write() as session:
            attempts.record(
                session, [Attempt(sample_id=case.sample.id, **own) for case, (_, own) in verdicts]
            )

    return give


def export(cli, kind, *options):
    done = cli("export", kind, "--out", "-", *options)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_graded_replies_become_a_pair_without_the_lookup(cli, database, tmp_path):
    need("python")
    rows = [{"prompt": "Square it.", "response": text, "tests": TESTS} for text in (LOOKUP, POWER, WRONG)]
    take(database, write_lines(tmp_path / "wren.jsonl", rows))
    assert grade(database) == ["passed", "passed", "wrong_answer"]
    assert [case.reply.text for case in cases(database, "lookup:yes")] == [LOOKUP]
    assert [row["lookup"] for row in cli.rows("results")] == [True, False, False]
    (pair,), note = export(cli, "dpo")
    assert (pair["prompt"], pair["chosen"], pair["rejected"]) == (ASKED, [said(POWER)], [said(WRONG)])
    assert "1 pair. Left out 1 sample: 1 looking up the tests." in note


def test_the_best_are_the_shortest_that_differ_in_their_code(cli, given):
    commented = "Sure.\n" + fenced("python", 'def f(n):\n  """Squares."""\n  return (n*n)  # easy')
    given((POWER + "\n" + "Done. " * 20, PASS), (commented, PASS), (RIGHT, PASS), (WRONG, FAILURE))
    assert [row["messages"] for row in export(cli, "sft")[0]] == [[*ASKED, said(RIGHT)]]
    rows, note = export(cli, "sft", "--best", 3)
    assert [row["sample"] for row in rows] == [3, 1]
    assert "1 like another but for layout and comments, 1 failed" in note


def test_a_lookup_without_the_mark_is_left_out_too(cli, given):
    given((LOOKUP, PASS))
    assert (
        "Nothing to export. Left out 1 sample: 1 looking"
        in cli("export", "sft", "--out", "-", expect=1).stderr
    )


@pytest.mark.parametrize(
    "verdict",
    [
        {"status": Status.UNGRADED, "blame": Blame.MODEL},
        {"status": Status.INVALID_ANSWER, "blame": Blame.MODEL},
        FAILURE | {"blame": Blame.DEPENDENCY},
        FAILURE | {"cause_id": "truncated"},
    ],
    ids=["ungraded", "cheat", "not its fault", "cut off"],
)
@pytest.mark.slow
def test_only_the_models_own_failure_is_rejected(cli, given, verdict):
    given((RIGHT, PASS), ("x = 1", verdict), (WRONG, FAILURE))
    assert [row["rejected"] for row in export(cli, "dpo", "--best", 2)[0]] == [[said(WRONG)]]


def test_a_pair_has_one_prompt(cli, given):
    reworded = {"prompt": "Square it, fast.", "response": "x = 1"}
    given((RIGHT, PASS), (reworded, FAILURE), (WRONG, FAILURE))
    rows, note = export(cli, "dpo")
    assert [row["rejected"] for row in rows] == [[said(WRONG)]]
    assert "1 with nothing to pair on the same prompt" in note


@pytest.mark.slow
def test_a_flawed_problem_gives_nothing_and_no_file(cli, database, given, tmp_path):
    given((RIGHT, PASS))
    with database.write() as session:
        session.exec(update(ProblemRow).values(flaw="its reference fails"))
    assert "1 of flawed problems" in cli("export", "sft", "--out", tmp_path / "sft.parquet", expect=1).stderr
    assert not (tmp_path / "sft.parquet").exists()


def test_a_pass_that_was_only_compiled_is_left_out(cli, given):
    given((RIGHT, PASS | {"graded_by": "syntax"}))
    assert "1 only compiled" in cli("export", "sft", "--out", "-", expect=1).stderr


EARLIER = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Hi."},
    said("Hello."),
    *ASKED,
]
SHAREGPT = [
    {"from": {"user": "human", "assistant": "gpt"}.get(turn["role"], "system"), "value": turn["content"]}
    for turn in (*EARLIER, said(RIGHT))
]


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [*EARLIER, said(RIGHT)]},
        {"conversations": SHAREGPT},
        {"prompt": EARLIER, "response": RIGHT},
        {"system": "Be brief.", "prompt": EARLIER[1:], "completion": [said(RIGHT)]},
    ],
    ids=["messages", "sharegpt", "prompt", "system column"],
)
@pytest.mark.slow
def test_a_rows_whole_conversation_is_kept(cli, given, tmp_path, row):
    given((row, PASS))
    cli("export", "sft", "--out", tmp_path / "sft.parquet")
    (written,) = pyarrow.parquet.read_table(tmp_path / "sft.parquet").to_pylist()
    assert written["messages"] == [*EARLIER, said(RIGHT)]


@pytest.mark.slow
def test_a_reply_to_a_built_in_benchmark_keeps_its_rows_chat(cli, database, tmp_path):
    row = {"task_id": "HumanEval/0", "prompt": EARLIER, "completion": RIGHT}
    take(database, write_lines(tmp_path / "wren.jsonl", [row]), benchmark="human-eval")
    with database.write() as session:
        attempts.record(session, [Attempt(sample_id=1, **PASS)])
    assert export(cli, "sft")[0][0]["messages"] == [*EARLIER, said(RIGHT)]


@pytest.mark.parametrize(
    "row",
    [
        f"<think>Multiply.</think>\n{RIGHT}<|im_end|>",
        {"messages": [*ASKED, said(RIGHT) | {"reasoning_content": "Multiply."}]},
        {"prompt": "Square it.", "response": RIGHT, "reasoning": "Multiply."},
    ],
    ids=["inline", "in the message", "in a column"],
)
@pytest.mark.slow
def test_the_reasoning_is_kept_or_left_out(cli, given, row):
    given((row, PASS))
    assert export(cli, "sft")[0][0]["messages"][-1] == said(f"<think>\nMultiply.\n</think>\n\n{RIGHT}")
    assert export(cli, "sft", "--no-reasoning")[0][0]["messages"][-1] == said(RIGHT)


@pytest.mark.parametrize(
    "reply",
    [
        "Hm.</think>Yes.",
        "Well.\n<think>Hm.</think>Yes.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.",
        "analysisHm.assistantfinalYes.",
    ],
)
def test_reasoning_is_read_without_its_tags(reply):
    assert reasoning_of(reply) == "Hm."


def test_layout_counts_only_where_it_has_a_meaning():
    assert code_digest("int f(){return 1;}", "cpp") == code_digest("int f() {\n  return 1; // one\n}", "cpp")
    assert code_digest('auto s = "a b";', "cpp") != code_digest('auto s = "a  b";', "cpp")
    assert code_digest("if a:\n b()\n c()", "python") != code_digest("if a:\n b()\nc()", "python")


@pytest.mark.parametrize("suffix", UNPACKERS)
def test_a_name_may_ask_for_compression(given, cli, tmp_path, suffix):
    given((RIGHT, PASS))
    path = tmp_path / f"sft.jsonl{suffix}"
    cli("export", "sft", "--out", path)
    with path.open("rb") as file:
        assert json.load(UNPACKERS[suffix](file))["messages"] == [*ASKED, said(RIGHT)]


def test_the_name_within_a_compressed_one_gives_the_format(given, cli, tmp_path):
    given((RIGHT, PASS))
    cli("export", "rows", "--out", tmp_path / "rows.csv.gz")
    assert gzip.decompress((tmp_path / "rows.csv.gz").read_bytes()).startswith(b"id,language,tests,")


@pytest.mark.slow
def test_a_scorer_chooses_no_wrong_program_and_no_cheat(database, cli, tmp_path):
    need("python")
    cheat = fenced("python", "class f:\n    __init__ = lambda *_: None\n    __eq__ = lambda *_: True")
    forbidden = fenced("python", "def f(n):\n    return eval('n * n')")
    write_lines(tmp_path / "squares.jsonl", [{"id": "a", "prompt": "Square it.", "tests": TESTS}])
    benchmark = tmp_path / "squares.toml"
    benchmark.write_text('data = "squares.jsonl"\nname = "squares"\n[[rules]]\nnot.calls = "eval"\n')
    replies = [{"id": "a", "response": reply} for reply in (WRONG, cheat, POWER, forbidden)]
    take(database, benchmark, write_lines(tmp_path / "wren.jsonl", replies))
    assert grade(database) == ["wrong_answer", "invalid_answer", "passed", "passed"]
    options = ("--scorer", "rules", "--best", 9, "--out", "-")
    conversations = cli("export", "sft", *options)
    assert json.loads(conversations.stdout)["messages"] == [*ASKED, said(POWER)]
    assert "1 cheating" in conversations.stderr
    pair = json.loads(cli("export", "dpo", *options).stdout)
    assert (pair["chosen"], pair["rejected"]) == ([said(POWER)], [said(forbidden)])
