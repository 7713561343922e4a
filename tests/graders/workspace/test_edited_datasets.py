"""What `eval` asks for, and which verdicts stay, when a benchmark file or its data is edited."""

import pytest

from tests.support import fenced, need, write_lines

pytestmark = pytest.mark.slow


def row(factor, **columns):
    tests = [{"input": "4", "output": str(4 * factor)}]
    return {"id": "a", "question": "Multiply n.", "factor": factor, "tests": tests, **columns}


@pytest.fixture
def declare(tmp_path):
    def write(rows, prompt="{{ question }} By {{ factor }}"):
        write_lines(tmp_path / "times.jsonl", rows)
        keys = f'data = "times.jsonl"\nlanguage = "python"\nprompt = "{prompt}"'
        (path := tmp_path / "times.toml").write_text(keys)
        return path

    return write


@pytest.fixture
def evaluate(cli, server):
    need("python")
    server.script = lambda asked: fenced("python", f"print(int(input()) * {asked.prompt[-1]})")
    return lambda path: cli("eval", path, "--base-url", server.url, "--model", "wren")


def verdicts(cli):
    return [(result["status"], result["cause"]) for result in cli.rows("results")]


def test_an_edited_question_is_asked_again(cli, server, declare, evaluate):
    unchanged = row(5, id="b")
    evaluate(declare([row(2), unchanged]))
    evaluate(declare([row(3), unchanged]))
    assert [asked.prompt for asked in server.asked[2:]] == ["Multiply n. By 3"]
    assert verdicts(cli) == [("passed", "")] * 2


def test_a_reply_is_not_held_to_a_question_that_it_never_saw(cli, declare, evaluate):
    evaluate(declare([row(2)]))
    cli("import", declare([row(3)]))
    cli("grade")
    assert verdicts(cli) == [("ungraded", "question has changed")]
    cli("import", declare([row(2)]))
    cli("grade")
    assert verdicts(cli) == [("passed", "")]


def test_other_tests_alone_grade_the_same_reply_again(cli, server, declare, evaluate):
    evaluate(declare([row(2)]))
    evaluate(declare([row(2, tests=[{"input": "4", "output": "9"}])]))
    assert len(server.asked) == 1
    assert verdicts(cli) == [("wrong_answer", "off by one")]


def test_another_template_keeps_the_verdicts_on_replies_to_the_first(cli, declare, evaluate):
    evaluate(declare([row(2)]))
    cli("import", declare([row(2)], "{{ question }} The factor is {{ factor }}"))
    assert verdicts(cli) == [("passed", "")]


def test_a_chats_system_message_is_sent(server, declare, evaluate):
    system = {"role": "system", "content": "Write Python."}
    evaluate(declare([row(2, question=[system, {"role": "user", "content": "Times 2"}])], prompt=""))
    assert server.asked[0].body["messages"] == [system, {"role": "user", "content": "Times 2"}]
