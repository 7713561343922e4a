import json
import shutil
from dataclasses import replace

import pytest

from graders.llm.settings import Generation
from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.suite import Suite
from graders.workspace.evaluating import run_file, steps
from graders.workspace.generating import planning
from graders.workspace.generating.prompting import BenchmarkPrompter
from store import problems, sources
from store.filters import Filter
from store.sources import SourceKind
from tests.model_server import error
from tests.support import fenced, need, statuses, take, write_lines
from tests.tui.piloting import sees
from tui.app import CodeEvalApp

RIGHT = fenced("python", "def double(n):\n    return 2 * n")
MODEL = '[model]\nname = "wren"\nbase_url = "http://127.0.0.1:1/v1"\n'
MBPP = '[[benchmarks]]\nsource = "mbpp"\n'


@pytest.fixture
def run(tmp_path, server):
    """A run file with two tables of two problems each, and a server that answers them."""
    need("python")
    for name in ("small", "large"):
        rows = [
            {
                "id": n,
                "prompt": f"Double {name} {n}.",
                "language": "python",
                "tests": f"assert double({n}) == {2 * n}",
            }
            for n in (1, 2)
        ]
        write_lines(tmp_path / f"{name}.jsonl", rows)
    server.script = lambda asked: RIGHT
    (file := tmp_path / "run.toml").write_text(
        f'[model]\nname = "wren"\nbase_url = "{server.url}"\n[sampling]\ntemperature = 0.5\n'
        '[[benchmarks]]\nsource = "small.jsonl"\nsamples = 2\n'
        '[[benchmarks]]\nsource = "large.jsonl"\nwhere = "id:1"\n'
    )
    return file


def totals(result):
    return [
        (row["group"], row["passed"], row["total"]) for row in map(json.loads, result.stdout.splitlines())
    ]


@pytest.mark.slow
def test_an_evaluation_prints_its_scores_and_resumes_with_what_failed(cli, server, run):
    server.script = lambda asked: error(400, "not now") if "small 2" in asked.prompt else RIGHT
    assert totals(cli("eval", run, "--json", expect=1)) == [("small", 2, 2), ("large", 1, 1)]
    server.script, server.asked = lambda asked: RIGHT, []
    assert totals(cli("eval", run, "--json")) == [("small", 4, 4), ("large", 1, 1)]
    assert [(asked.prompt, asked.body["temperature"]) for asked in server.asked] == [
        ("Double small 2.", 0.5)
    ] * 2


@pytest.mark.long
def test_another_model_has_the_same_settings_and_only_its_own_rows(cli, run):
    wren, heron = cli.rows("eval", run), cli.rows("eval", run, "--model", "heron")
    assert [row["model"] for row in heron] == ["heron"] * 2
    assert [row["settings"] for row in heron] == [row["settings"] for row in wren]


@pytest.mark.long
def test_another_time_limit_grades_again_and_asks_for_nothing(cli, server, run):
    cli("eval", run)
    run.write_text(run.read_text() + "timeout = 4\n")
    assert [row["setting_values"].get("timeout") for row in cli.rows("eval", run)] == [None, [4]]
    assert len(server.asked) == 5


@pytest.mark.long
def test_a_benchmark_files_new_prompt_is_asked_anew_and_kept_apart(cli, server, run):
    run.write_text(run.read_text().replace("small.jsonl", "small.toml"))
    found = []
    for wording in ("Please", "Now"):
        (run.parent / "small.toml").write_text(
            f'data = "small.jsonl"\nprompt = "{wording}: {{{{ prompt }}}}"'
        )
        found.append(cli.rows("eval", run))
    (first, other), (second, other_again) = found
    assert second["model"].startswith("wren@wording=")
    assert (second["total"], server.asked[-1].prompt[:4]) == (4, "Now:")
    assert first["settings"] != second["settings"]
    assert other == other_again


def test_a_copy_of_an_imported_table_stands_for_it(database, run):
    take(database, run.parent / "small.jsonl")
    copy = shutil.copytree(
        run.parent, run.parent / "copy", ignore=lambda _, names: set(names) - {"small.jsonl"}
    )
    entry = replace(run_file.read(run)[0], source=copy / "small.jsonl")
    imported = steps.bring(database, entry, lambda done, total, note: None)
    with database.read() as session:
        assert len(problems.outlines(session, imported.problems)) == 2


@pytest.mark.slow
async def test_the_app_opens_a_run_file(database, run):
    async with CodeEvalApp(database).run_test(size=(80, 24)) as pilot:
        await pilot.press("E", "enter")
        await sees(pilot, "Name a run file")
        pilot.app.screen.query_one("PathLine").set(str(run))
        await sees(pilot, "wren on small.jsonl, large.jsonl")
        await pilot.press("enter")
        await pilot.app.workers.wait_for_complete()
        await sees(pilot, "Evaluated 2 benchmarks")
    assert statuses(database) == ["passed"] * 5


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[model", "it is not valid TOML"),
        ('[model]\nname =\u00a0"wren"', """The line is 'name =\\xa0"wren"'"""),
        (f'{MODEL}{MBPP}samples = "4"', "it should be a valid integer, without quotation marks"),
        (MODEL, "benchmarks: each benchmark needs a table [[benchmarks]]"),
        (MBPP, "model.name: it is missing. Add it, or pass --model."),
        (f'[model]\nname = "wren"\nbase_url = "localhost"\n{MBPP}', "model.base_url: The server's address"),
        (f'{MODEL}api_key = "x"\n{MBPP}', "model.api_key: a run file holds no key"),
        (
            f"{MODEL}{MBPP}[sampling]\ntemprature = 1",
            "sampling.temprature: there is no such key. Did you mean temperature?",
        ),
        (f"{MODEL}{MBPP}[sampling]\ntemperature = nan", "sampling.temperature: it should be a finite number"),
        (
            f"{MODEL}{MBPP}{MBPP}samples = 0",
            "benchmarks[2].samples: it should be greater than or equal to 1.",
        ),
        (f'{MODEL}{MBPP}where = "colour:red"', "benchmarks[1].where: Unknown filter key"),
        (f'{MODEL}[[benchmarks]]\nsource = "gone.toml"', "benchmarks[1].source: there is no file"),
        (f'{MODEL}[[benchmarks]]\nsource = "livecodebench:v0"', "source: livecodebench has no release 'v0'"),
    ],
)
def test_an_error_names_the_key_and_the_cause(tmp_path, text, said):
    (file := tmp_path / "run.toml").write_text(text)
    with pytest.raises(UserError) as raised:
        run_file.read(file)
    assert said in str(raised.value)


@pytest.mark.parametrize("name", ["sums.toml", "sums.jsonl", "mbpp"])
def test_a_source_stands_for_a_run_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "sums.jsonl", [{"prompt": "Add."}])
    (tmp_path / "sums.toml").write_text('data = "sums.jsonl"')
    (entry,) = run_file.read(run_file.locate(name), model="wren", base_url="http://127.0.0.1:1/v1")
    assert (entry.source.name, entry.asking.model) == (name, "wren")
    with pytest.raises(UserError, match="Pass --model and --base-url"):
        run_file.read(run_file.locate(name))


def test_the_usual_suite_is_built_in(cli):
    entries = run_file.read(run_file.locate("model-card"), model="wren", base_url="http://127.0.0.1:1/v1")
    assert {"humaneval-plus", "livecodebench"} <= {entry.source.name for entry in entries}
    assert 'source = "mbpp-plus"' in cli("eval", "model-card", "--show").stdout


def test_two_datasets_with_the_same_ids_are_both_asked_for(database, tmp_path):
    for name, test in (("first", "assert f()"), ("harder", "assert f() == 1")):
        row = {
            "task_id": "HumanEval/0",
            "prompt": "def f():\n",
            "entry_point": "f",
            "canonical_solution": "    return 1",
        }
        take(
            database, write_lines(tmp_path / f"{name}.jsonl", [row | {"test": f"def check(f):\n    {test}"}])
        )
    with database.read() as session:
        planned = planning.plan(session, Filter(), Generation(model="wren"))
    assert [wanted.variant for wanted in planned.wanted] == ["", "harder"]


def test_a_gap_is_asked_for_with_the_code_on_both_sides(database):
    problem = Problem(
        group="gaps", key="1", language="python", prompt="def f():\n    ", suite=Suite(suffix="\nf()\n")
    )
    with database.write() as session:
        source = sources.save(session, path="gaps", benchmark="custom", kind=SourceKind.PROBLEMS)
        problems.save(session, source, [problem])
    chat = Generation(model="wren")
    base = replace(chat, style="completion")
    own = replace(base, templates={"infill": "<P>{{ question }}<S>{{ suffix }}<M>\n"})
    with database.read() as session:
        (wanted,) = planning.plan(session, Filter(), chat).wanted
        chatted, completed, worded = (
            BenchmarkPrompter(each).request(session, wanted).body for each in (chat, base, own)
        )
    assert "def f():\n    <GAP>\nf()\n" in chatted["messages"][0]["content"]
    assert (completed["prompt"], completed["suffix"]) == ("def f():\n    ", "\nf()\n")
    assert (worded["prompt"], worded.get("suffix")) == ("<P>def f():\n    <S>\nf()\n<M>", None)
