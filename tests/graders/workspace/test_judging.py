import json
import os
import signal

import pytest

from graders.engine.settings import Settings
from graders.model.errors import UserError
from graders.workspace import selection
from graders.workspace.judging import rubric_files
from graders.workspace.running import control, process_locks
from store.run import RunState
from tests.model_server import Response, chat, error
from tests.multicodeif import by_recursion, write_rounds
from tests.support import Cli, cases, fenced, grade, need, processes_with, take, until, write_json, write_set

RUBRIC = "Every function has a docstring."


def code(number, *, documented=False):
    docstring = '    """Multiplies."""\n' if documented else ""
    return fenced("python", f"def f(n):\n{docstring}    return n * {number}")


def by_docstring(asked):
    return "It has one.\nVERDICT: PASS" if "Multiplies" in asked.prompt else "It has none.\nVERDICT: FAIL"


@pytest.fixture
def rubric(tmp_path):
    (path := tmp_path / "documented.txt").write_text(RUBRIC)
    return path


@pytest.fixture
def judge(cli, server, rubric):
    server.script = by_docstring

    def judging(*more, model="owl", scorer="documented", **options):
        own = ("--scorer", scorer, "--rubric", rubric)
        return cli("judge", "--base-url", server.url, "--model", model, *own, *more, **options)

    return judging


def judged(database):
    return cases(database.through("documented"))


def statuses(database):
    return [case.sample.status for case in judged(database)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rubric_is_the_same_however_it_is_saved(tmp_path, encoding):
    (path := tmp_path / "rubric.txt").write_bytes("No naïve loop.\r\nIt is {{ short }}.\r\n".encode(encoding))
    assert rubric_files.read(path) == "No naïve loop.\nIt is {{ short }}."


@pytest.mark.parametrize(
    "data", [b" \n", b"PK\x03\x04\0\0", b"{\\rtf1 Short}", "naïve".encode("cp1252"), None]
)
def test_a_file_that_is_no_rubric_is_refused(tmp_path, data):
    if data is not None:
        (tmp_path / "rubric.txt").write_bytes(data)
    with pytest.raises(UserError, match=r"rubric\.txt: "):
        rubric_files.read(tmp_path / "rubric.txt")


@pytest.mark.parametrize("name", ["main", "constraint", "two words"])
def test_a_rubric_takes_no_name_that_is_not_free(judge, server, database, tmp_path, name):
    take(database, write_set(tmp_path, [code(1)]))
    assert f"'{name}'" in judge(scorer=name, expect=1).stderr
    assert not server.asked


@pytest.mark.slow
def test_only_what_is_ungraded_is_asked_again(judge, cli, server, database, tmp_path):
    take(database, write_set(tmp_path, [code(1, documented=True), *map(code, range(2, 6)), ""]))
    trouble = {"* 3": error(400, "too long"), "* 4": "Yes.", "* 5": chat("VERDICT: PASS", "length")}
    server.script = lambda asked: next(
        (said for mark, said in trouble.items() if mark in asked.prompt), by_docstring(asked)
    )
    assert "1 passed, 2 failed, 3 ungraded; 40 tokens in and 12 out" in judge(expect=1).stderr
    assert statuses(database) == ["passed", "wrong_answer", "ungraded", "ungraded", "ungraded", "no_code"]
    failed = judged(database)[1]
    assert (failed.sample.graded_by, failed.sample.summary) == ("judge", "It has none.")
    assert json.loads(failed.attempt.graded_with)["judge"] == "owl"
    assert {case.sample.status for case in cases(database)} == {"pending"}

    server.script, server.asked = by_docstring, []
    cli("judge", "--base-url", server.url, "--model", "owl", "--scorer", "documented", "--max-tokens", 900)
    assert len(server.asked) == 3
    assert "ungraded" not in statuses(database)
    assert "already given 6 verdicts" in judge().stderr


@pytest.mark.long
def test_a_question_is_asked_once_of_each_judge(judge, cli, server, database, rubric, tmp_path):
    for model in ("wren", "lark"):
        take(database, write_set(tmp_path, [code(1), code(2, documented=True)], model))
    judge()
    assert (len(server.asked), statuses(database)) == (2, ["wrong_answer", "passed"] * 2)
    first = judged(database)[0].attempt.graded_with
    judge(model="hawk")
    assert len(server.asked) == 4
    judge("--where", "model:wren id:1")
    assert "judge hawk and owl" in cli("scores", "--scorer", "documented").stdout
    judge()
    assert (len(server.asked), judged(database)[0].attempt.graded_with) == (4, first)

    rubric.write_text("Every class has a docstring.")
    server.script = lambda asked: "No idea."
    assert "verdict stays on 4 samples" in judge(expect=1).stderr
    assert len(server.asked) == 6


@pytest.mark.slow
def test_a_killed_run_resumes_without_asking_again(judge, cli, server, database, tmp_path):
    take(database, write_set(tmp_path, list(map(code, range(1, 5)))))
    server.script = lambda asked: Response(chat(by_docstring(asked)), delay=600 * ("* 3" in asked.prompt))
    judge("--detach", "--concurrency", 1)
    until(lambda: len(server.asked) == 3)
    (process,) = processes_with(f"judging.process\0{database.path}")
    os.kill(process, signal.SIGKILL)
    until(lambda: not process_locks.is_generating(database, 1))

    server.script, server.asked = by_docstring, []
    judge()
    assert len(server.asked) == 2
    assert statuses(database) == ["wrong_answer"] * 4
    (run,) = cli.rows("status")
    assert (run["kind"], run["state"], run["done"], run["prompt_tokens"]) == ("judge", "done", 4, 40)


@pytest.mark.long
def test_a_cancelled_run_keeps_its_verdicts(judge, server, database, tmp_path):
    take(database, write_set(tmp_path, [code(1), code(2)]))
    server.script = lambda asked: Response(chat(by_docstring(asked)), delay=600 * ("* 2" in asked.prompt))
    judge("--detach")
    until(lambda: len(server.asked) == 2)
    assert "Run 1 is asking for 1 verdict" in judge("--where", "id:2").stderr
    control.set_state(database, [1], RunState.CANCELLED)
    until(lambda: not process_locks.is_generating(database, 1))
    assert statuses(database) == ["wrong_answer", "pending"]


@pytest.mark.long
def test_a_server_without_structured_output_is_asked_without_it(judge, server, database, tmp_path):
    take(database, write_set(tmp_path, [code(1), code(2)]))
    refusal = error(400, "This response_format type is unavailable now")
    server.script = lambda asked: refusal if "response_format" in asked.body else by_docstring(asked)
    assert "response_format is left out" in judge().stderr
    assert (len(server.asked), statuses(database)) == (3, ["wrong_answer"] * 2)


@pytest.mark.slow
def test_a_merge_brings_the_rubric(judge, server, database, tmp_path):
    take(database, write_set(tmp_path, [code(1)]))
    judge()
    merged = Cli(tmp_path / "merged.db")
    merged("import", database.path)
    merged("import", database.path)
    assert [(run["kind"], run["state"]) for run in merged.rows("status")] == [("judge", "done")]
    merged("judge", "--base-url", server.url, "--model", "heron", "--scorer", "documented")
    assert len(server.asked) == 2 and RUBRIC in json.dumps(server.asked[1].body)


@pytest.mark.long
def test_a_repair_sends_back_the_judges_reasons(judge, cli, server, database, tmp_path):
    need("python")
    take(database, write_set(tmp_path, [code(1, documented=True), code(2)]))
    judge()
    server.script, server.asked = lambda asked: code(2, documented=True), []
    done = cli("repair", "--base-url", server.url, "--model", "wren", "--scorer", "documented")
    assert "These replies have no verdict by documented yet." in done.stderr
    (asked,) = server.asked
    assert "<what_went_wrong>\nIt has none.\n</what_went_wrong>" in asked.prompt
    assert [(case.sample.key, case.sample.status) for case in cases(database, "variant:R1")] == [
        ("2", "passed")
    ]


@pytest.mark.slow
def test_a_benchmarks_questions_are_judged_and_held_against_other_verdicts(cli, server, database, tmp_path):
    need("python")
    take(database, *write_rounds(tmp_path, passed=[True, True, False]))
    server.script, first = by_recursion, "variant:single_level"
    grade(database)
    cli("judge", "--base-url", server.url, "--model", "owl", "--where", first)
    control.rerun(database, selection.parse(first), Settings())
    grade(database)
    scored = cases(database.through("constraint"), first)
    assert [case.sample.status for case in scored] == ["passed", "wrong_answer", "wrong_answer"]

    cli("override", "passed", "--scorer", "constraint", "--reason", "read", "--where", f"{first} id:3")
    (row,) = cli.rows("published", "--scorer", "constraint")
    overrides, published = row["judges"]
    assert (
        overrides.items() >= {"judge": "owl", "against": "overrides", "verdicts": 1, "agreement": 0}.items()
    )
    assert published.items() >= {"verdicts": 3, "passes_more": 0, "fails_more": 1}.items()
    assert published["kappa"] == pytest.approx(0.4)


@pytest.mark.long
def test_a_repair_sends_back_the_rule_that_was_broken(cli, server, database, tmp_path):
    need("python")
    asked = {"id": 1, "category": "syntax", "constraint": "function", "answer": "python;sorted"}
    prompt = "Order a list in Python, using sorted."
    take(database, write_json(tmp_path / "single_level/syntax_function.json", [asked | {"prompt": prompt}]))
    asking = ("--base-url", server.url, "--model", "wren")
    server.script = lambda asked: fenced("python", "def f(numbers):\n    numbers.reverse()")
    cli("generate", *asking)
    assert "No failure" in cli("repair", *asking).stderr

    summary = cli("repair", *asking, "--scorer", "constraint").stderr
    assert "By constraint: 1 failed." in summary and "Main verdicts: 1 passed" in summary

    server.script = lambda asked: fenced("python", "def f(numbers):\n    return sorted(numbers)")
    assert "By constraint: 1 passed." in cli("repair", *asking, "--scorer", "constraint").stderr
    assert "sorted" in server.asked[-1].prompt.partition("<what_went_wrong>")[2]
    scored = cases(database.through("constraint"))
    assert {case.sample.variant: case.sample.status for case in scored} == {
        "single_level": "wrong_answer",
        "R1": "wrong_answer",
        "R2": "passed",
    }
