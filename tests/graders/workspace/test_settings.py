"""Token limits and the other settings of a score."""

import json
import sqlite3
from contextlib import closing

import pytest

from graders.llm import responses
from graders.model.fingerprint import Fingerprint, encoded
from graders.workspace.running import control
from store.migrations import settings as migration
from store.run import RunState
from tests.model_server import chat, error, thinking
from tests.support import BROKEN, GOOD, cases, fenced, need, take, write_json, write_prompts
from toolchains.libraries import storage
from toolchains.libraries.library import Ecosystem, LibrarySource
from toolchains.libraries.library_set import Contents, Lock, Package, SetRecord

pytestmark = pytest.mark.usefixtures("two_problems")
RIGHT = fenced("python", GOOD)


@pytest.fixture
def two_problems(database, tmp_path):
    take(database, write_prompts(tmp_path / "single_level", "syntax", ["python"] * 2))


@pytest.fixture
def generate(cli, server):
    need("python")
    return lambda *more, command="generate", **options: cli(
        command, "--base-url", server.url, "--model", "wren", *more, **options
    )


def results(cli, folder, name, *flags, finish_reason="stop"):
    """Writes a batch file, and returns a file with its results."""
    cli("generate", "--model", "wren", "--batch-file", requests := folder / f"{name}.jsonl", *flags)
    response = {"status_code": 200, "body": chat(RIGHT, finish_reason)}
    ids = [json.loads(line)["custom_id"] for line in requests.read_text().splitlines()]
    return write_json(folder / f"{name}.json", [{"custom_id": each, "response": response} for each in ids])


@pytest.mark.slow
def test_a_long_reasoner_gets_its_score_by_default_and_its_reasoning_is_kept(generate, cli, server):
    server.script = thinking(30_000, RIGHT)
    generate()
    assert [(row["score"], row["cut_off"]) for row in cli.rows("scores")] == [(1, 0)]
    exported = json.loads(cli("export", "jsonl", "--out", "-").stdout.splitlines()[0])
    assert (exported["reply"], exported["generation"]["reasoning"]) == (RIGHT, "Let me [/] think.")


@pytest.mark.slow
@pytest.mark.parametrize(
    "first", [("--max-tokens", "100"), pytest.param((), marks=pytest.mark.long)], ids=["ours", "the server's"]
)
def test_a_higher_limit_asks_again_for_only_what_was_cut_off(generate, cli, server, first):
    server.script = lambda asked: thinking(500 if "number 2" in asked.prompt else 50, RIGHT, 100)(asked)
    generate(*first)
    assert [(row["score"], row["cut_off"]) for row in cli.rows("scores")] == [(0.5, 1)]
    assert [row["id"] for row in cli.rows("results", "--where", "cut_off:yes")] == ["2"]
    assert "has a reply to every one" in generate(*first).stderr
    generate("--max-tokens", "1000")
    (score,) = cli.rows("scores")
    assert (len(server.asked), score["total"], score["score"], score["cut_off"]) == (3, 2, 1, 0)
    assert score["setting_values"]["max_tokens"] == [1000]


@pytest.mark.long
def test_a_cut_off_reply_stays_until_its_successor_arrives_and_takes_its_repair_along(generate, cli, server):
    server.script = lambda asked: chat(BROKEN, "length")
    generate()
    generate(command="repair")
    server.script = lambda asked: error(400, "too long")
    generate("--where", "cut_off:yes", expect=1)
    assert len(cli.rows("results")) == 4
    server.script = lambda asked: RIGHT
    generate("--where", "cut_off:yes")
    assert [(row["variant"], row["status"]) for row in cli.rows("results")] == [
        ("single_level", "passed")
    ] * 2


@pytest.mark.slow
def test_replies_at_another_temperature_are_kept_apart(generate, cli, server):
    server.script = lambda asked: RIGHT
    generate()
    assert "stored as wren@temperature=0.8" in generate("--samples", "2").stderr
    assert "has a reply to every one" in generate("--samples", "2").stderr
    greedy, sampled = cli.rows("scores")
    assert (greedy["total"], sampled["total"]) == (2, 4)
    assert greedy["settings"] != sampled["settings"]
    (row,) = cli.rows("compare", "wren", "wren@temperature=0.8")
    assert row["settings"] == [{"setting": "temperature", "a": [0], "b": [0.8]}]
    assert "settings differ: temperature 0 → 0.8" in cli("compare", "wren", "wren@temperature=0.8").stdout


@pytest.mark.long
def test_a_paused_run_does_not_join_replies_that_have_come_since(generate, cli, server, database):
    server.script = lambda asked: error(401, "no")
    generate("--samples", "2", expect=1)
    paused = cli.rows("status")[0]["run"]
    server.script = lambda asked: RIGHT
    generate()
    control.set_state(database, [paused], RunState.ACTIVE)
    (run,) = control.wait(database, [paused], lambda runs: None)
    assert "now has replies to other settings" in run.note
    assert len(cases(database)) == 2


def test_two_batches_are_kept_apart_although_both_were_written_first(cli, tmp_path):
    cold, hot = results(cli, tmp_path, "cold"), results(cli, tmp_path, "hot", "--temperature", "1")
    for file in (cold, hot, cold, hot):
        cli("import", file)
    assert [(row["model"], row["total"]) for row in cli.rows("scores")] == [
        ("wren", 2),
        ("wren@temperature=1", 2),
    ]


def test_two_models_with_the_same_settings_have_one_fingerprint(cli, tmp_path):
    cli("import", results(cli, tmp_path, "a"), results(cli, tmp_path, "b", "--model", "heron"))
    heron, wren = cli.rows("scores")
    assert heron["settings"] == wren["settings"]
    assert cli.rows("scores", "--where", "id:1")[0]["settings"] != wren["settings"]


@pytest.mark.long
def test_the_time_limit_is_part_of_the_fingerprint(cli, tmp_path):
    need("python")
    cli("import", results(cli, tmp_path, "a"), results(cli, tmp_path, "b", "--model", "heron"))
    cli("grade", "--where", "model:wren", "--timeout", "5")
    cli("grade")
    assert len({row["settings"] for row in cli.rows("scores")}) == 2
    assert cli.rows("compare", "heron", "wren")[0]["settings"] == [
        {"setting": "timeout", "a": [None], "b": [5]}
    ]


@pytest.mark.long
def test_the_installed_libraries_are_part_of_the_fingerprint(cli, tmp_path, monkeypatch):
    need("python")
    monkeypatch.setenv("CODEEVAL_LIBRARIES", str(tmp_path / "libraries"))
    cli("import", results(cli, tmp_path, "a"), results(cli, tmp_path, "b", "--model", "heron"))
    cli("grade", "--where", "model:heron")
    contents = Contents(packages=[Package(name="neap", version="1.0", imports=["neap"])], search_paths=["."])
    lock = Lock(ecosystem=Ecosystem.PYTHON, source=LibrarySource.REGISTRY, libraries=[])
    with storage.changing():
        folder = storage.new_folder(lock.ecosystem, lock.source)
        storage.publish(folder, SetRecord(lock=lock, contents=contents, versions={}))
    cli("grade")
    assert len({row["settings"] for row in cli.rows("scores")}) == 2
    assert [each["setting"] for each in cli.rows("compare", "heron", "wren")[0]["settings"]] == ["libraries"]


def test_the_upgrade_finds_the_settings_of_stored_replies(cli, database, tmp_path):
    cli("import", results(cli, tmp_path, "a", finish_reason="length"))
    before = cli.rows("scores")
    with closing(sqlite3.connect(database.path)) as connection, connection:
        connection.execute("UPDATE sample SET cut_off = 0, asked_with = ''")
        migration.convert(connection)
    assert cli.rows("scores") == before
    assert before[0]["cut_off"] == 2


def test_only_different_values_of_one_setting_are_a_mix():
    def mixed(*requests):
        return Fingerprint(asked_with=set(map(encoded, requests))).mixed

    assert mixed({"temperature": 0.0}, {"temperature": 0.8}) == ["temperature 0 and 0.8"]
    assert mixed({"template": "input", "prompt": "1"}, {"template": "output", "prompt": "2"}) == []


@pytest.mark.parametrize(
    "message",
    [
        {"content": "x", "reasoning_content": "hm"},
        {"content": "x", "reasoning": "hm"},
        {"content": [{"type": "thinking", "thinking": [{"text": "hm"}]}, {"type": "text", "text": "x"}]},
    ],
)
def test_the_reasoning_is_found_wherever_a_server_puts_it(message):
    (response,) = responses.of_openai({"choices": [{"message": message, "finish_reason": "stop"}]})
    assert (response.text, response.reasoning) == ("x", "hm")
