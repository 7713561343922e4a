"""Plug-ins that compete for a file, and plug-ins that are broken."""

from contextlib import ExitStack
from typing import get_type_hints

import pytest

from graders.benchmarks import grading, registry
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.plug_in import PlugIn
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.workspace import selection
from graders.workspace.exporting.exports import offers
from graders.workspace.generating import template_files
from tests.graders.benchmarks.rows import HUMAN_EVAL
from tests.plug_ins import on_path, write_plug_in
from tests.support import GOOD, cases, drive, grade, need, statuses, take, write_json, write_set
from tests.tui.piloting import sees, types
from tui.app import CodeEvalApp

WORKING = """
from codeeval import *

class Working(Benchmark):
    name = "capitals"
    can_generate = can_check = True

    def fit_problems(self, file):
        return 2 * file.has("country", "capital")

    def read_problems(self, file):
        return ProblemFile(
            [Problem(group="all", key=r["country"], prompt="?", reference=r["capital"]) for r in file.records]
        )

    def fit_replies(self, file, options):
        return 2 * file.has("country", "guess")

    def read_replies(self, file, context):
        replies = [Reply(group="all", key=r["country"], text=r["guess"]) for r in file.records]
        return ReplyFile("wren", "", replies)

    def grade(self, reply, problem, context):
        if reply.text == problem.reference:
            return Verdict(Status.PASSED)
        return Verdict(Status.WRONG_ANSWER, Cause("wrong city"))

    def templates(self):
        return {self.name: "{{ question }}"}
"""
RAISING = "raise KeyError('oops')"
MISTAKES = (RAISING, "raise SystemExit(0)", "return object()")


@pytest.fixture
def install(tmp_path):
    """Returns what installs a subclass of the working benchmark, given the lines of its body."""

    def run(*lines, module="codeeval_trial", source=None):
        body = "".join(f"    {line}\n" for line in lines or ["pass"])
        text = source or f"{WORKING}\nclass Trial(Working):\n{body}"
        stack.enter_context(on_path(write_plug_in(tmp_path / ".site" / module, text, module)))

    with ExitStack() as stack:
        yield run


@pytest.fixture
def files(tmp_path):
    write_json(tmp_path / "files/world.json", [{"country": "Peru", "capital": "Lima"}])
    guesses = [{"country": "Peru", "guess": "Lima", "sure": True}]
    return write_json(tmp_path / "files/wren.json", guesses).parent


def method(name, body):
    return f"def {name}(self, *arguments): {body}"


def test_the_guard_passes_on_every_part_of_the_protocol():
    methods = {name for name in dir(Benchmark) if callable(getattr(Benchmark, name)) and name[0] != "_"}
    assert methods <= set(vars(PlugIn))
    assert set(get_type_hints(Benchmark)) <= set(vars(PlugIn(registry.TABLES)))


def test_the_reader_with_the_most_clues_gets_the_file(install, database, files):
    install()
    install(
        "name = 'bets'",
        method("fit_problems", "return 0"),
        "def fit_replies(self, file, options): return file.count('country', 'guess', 'sure')",
        module="codeeval_rival",
    )
    unsure = write_json(files / "unsure.json", [{"country": "Chad", "guess": "Lima"}])
    assert [taken.benchmark for taken in take(database, files / "wren.json").taken] == ["bets"]
    assert "bets or capitals" in take(database, unsure).errors[str(unsure)]


@pytest.mark.parametrize(("clues", "winner"), [(2, "human-eval"), (9, "capitals")])
def test_a_plug_in_with_more_clues_takes_a_file_from_one_of_ours(install, database, tmp_path, clues, winner):
    install(method("fit_problems", f"return {clues}"))
    path = write_json(tmp_path / "both.json", [HUMAN_EVAL | {"country": "Peru", "capital": "Lima"}])
    assert [taken.benchmark for taken in take(database, path).taken] == [winner]


def test_a_reader_that_finds_nothing_leaves_the_file_to_the_next_best(install, database, files):
    install(method("read_replies", "return None"))
    path = write_json(files / "both.json", [{"country": "Peru", "guess": "Lima", "reply": GOOD}])
    assert [taken.benchmark for taken in take(database, path).taken] == ["custom"]


def test_a_tie_is_a_question_that_a_flag_answers(install, cli, database, files):
    install()
    install("name = 'towns'", module="codeeval_rival")
    said = cli("import", files, expect=1).stderr
    assert "is it a file of towns or capitals? It fits them equally; say it with --benchmark" in said
    assert cli.rows("imports") == []
    cli("import", files, "--benchmark", "towns")
    assert (grade(database), cases(database)[0].sample.benchmark) == (["passed"], "towns")


async def test_the_app_puts_a_tie_to_the_user(install, database, files):
    install()
    install("name = 'towns'", module="codeeval_rival")
    async with CodeEvalApp(database).run_test(size=(200, 24)) as pilot:
        await pilot.press("i")
        await types(pilot, str(files / "wren.json"))
        await pilot.press("enter")
        await sees(pilot, "towns or capitals?")
        await types(pilot, "towns")
        await pilot.press("enter")
        await sees(pilot, "Press Enter to import", "towns wren: 1 reply")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit('Set MY_KEY')", "Set MY_KEY"),
        ("other = 1", "has no attribute 'Trial'"),
        ("class Trial: name = 'x'", "not a subclass of codeeval.Benchmark"),
        ("import codeeval\nclass Trial(codeeval.Benchmark): name = 'x'", "abstract method"),
        *(
            (f"{WORKING}\nclass Trial(Working):\n    {line}", reason)
            for line, reason in [
                ("name = 'codeapex'", "the name codeapex is taken"),
                ("name = 'My Set'", "not one word in lower case"),
                ("variant_order = None", "variant_order is None"),
                ("exports = ['mine']", "AttributeError"),
                (
                    "exports = [Export('details', '', '', print)]",
                    "the export details is taken, by multicodeif",
                ),
                (method("templates", "return {'custom': ''}"), "the template custom is taken, by custom"),
                (method("templates", RAISING), "KeyError: 'oops'"),
                (method("__init__", RAISING), "KeyError: 'oops'"),
            ]
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_plug_in_that_cannot_be_loaded_is_named_and_the_rest_works(install, cli, tmp_path, source, reason):
    install(source=source)
    said = cli("import", write_set(tmp_path / "set", [GOOD])).stderr
    assert "Warning: The plug-in codeeval_trial:Trial cannot be used: " in said
    assert reason in said
    assert [row["benchmark"] for row in cli.rows("scores")] == ["multicodeif"]


def test_a_second_plug_in_cannot_take_the_name_of_the_first(install, cli, database, files):
    install(module="codeeval_a")
    install(method("grade", RAISING), module="codeeval_b")
    assert "codeeval_b:Trial cannot be used: the name capitals is taken" in cli("import", files).stderr
    assert grade(database) == ["passed"]


def test_no_plug_in_can_take_the_name_of_what_serves_every_benchmark():
    own = {name for benchmark in registry.every() for name in benchmark.templates()}
    shared = {f"the template {name}" for name in template_files.built_in().keys() - own}
    shared |= {f"the export {name}" for name, offer in offers().items() if not offer.benchmark}
    assert shared == registry._RESERVED


def test_the_samples_of_a_plug_in_that_no_longer_loads_are_ungraded(install, cli, database, files, tmp_path):
    with on_path(write_plug_in(tmp_path / ".old", WORKING, attribute="Working")):
        take(database, files)
    install(source="import no_such_library")
    assert grade(database) == ["ungraded"]
    assert "no_such_library" in cases(database)[0].message
    assert "no_such_library" in cli("export", "mine", "--out", tmp_path / "out", expect=2).stderr


def test_deleting_problems_takes_back_verdicts_without_the_plug_in_too(cli, database, files, tmp_path):
    with on_path(write_plug_in(tmp_path / ".old", WORKING, attribute="Working")):
        take(database, files)
        assert grade(database) == ["passed"]
    cli("delete", "1", "--yes")
    assert statuses(database) == ["pending"]


@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("name", ["fit_problems", "fit_replies"])
def test_a_plug_in_that_fails_to_look_at_files_keeps_no_one_else_from_them(
    install, cli, tmp_path, name, mistake
):
    install(method(name, mistake))
    said = cli("import", write_set(tmp_path / "set", [GOOD])).stderr
    assert said.count(f"Warning: The plug-in capitals failed in {name}: ") == 1
    assert [row["benchmark"] for row in cli.rows("results")] == ["multicodeif"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        *(
            (name, mistake)
            for name in ("read_problems", "read_replies", "matcher", "language", "needs_problem")
            for mistake in MISTAKES
        ),
        ("read_problems", "return ProblemFile([Problem(group='all', key=7, prompt='')])"),
        ("read_problems", "return ProblemFile([Problem(group='', key='', prompt='', details={'a': {1}})])"),
        ("read_replies", "return ReplyFile('wren', '', [Reply(group='all', key='Peru', text=None)])"),
        ("read_replies", "return ReplyFile('wren', '', [Reply(group='all', key='Peru', text='\\ud800')])"),
        ("read_replies", "return ReplyFile('wren', '', [Reply(group='all', key='Peru', text='')] * 2)"),
        ("matcher", "return lambda reply: Problem(group='all', key='Peru', prompt='')"),
    ],
)
def test_a_mistake_in_reading_costs_only_that_file(install, cli, database, files, name, mistake):
    install(method(name, mistake))
    said = cli("import", write_set(files, [GOOD]), expect=1).stderr
    assert f".json: The plug-in capitals failed in {name}: " in said
    assert statuses(database, "benchmark:multicodeif") == ["pending"]
    assert statuses(database, "benchmark:capitals paired:yes") == []


def test_a_mistake_in_pairing_earlier_replies_costs_only_the_new_file(install, cli, database, files):
    install(method("group_of", RAISING))
    cli("import", files / "wren.json")
    assert "failed in group_of" in cli("import", files / "world.json", expect=1).stderr
    assert statuses(database, "paired:no") == ["pending"]


def test_problems_that_share_an_id_are_refused(install, cli, tmp_path):
    install()
    path = write_json(tmp_path / "world.json", [{"country": "Peru", "capital": "Lima"}] * 2)
    assert "several of its problems have the id Peru" in cli("import", path, expect=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "mistake",
    [
        *MISTAKES,
        "return True",
        "pass",
        "raise UserError('No licence')",
        "return Verdict(Status.PENDING)",
        "return Verdict(Status.WRONG_ANSWER)",
        "return Verdict(Status.PASSED, message=None)",
        "return Verdict(Status.PASSED, files=('a.py',))",
        "return Verdict(Status.PASSED, details={'a': {1}})",
        "return Verdict(Status.WRONG_ANSWER, Cause('wrong', 'nobody'))",
        "return (yield grade_reply('x = 1', 'python'))",
        "yield from grade_reply('x = 1', 'python')",
        f"yield from grade_reply('x = 1', 'python'); {RAISING}",
    ],
)
def test_a_mistake_in_grading_leaves_the_reply_ungraded(install, database, files, mistake):
    need("python")
    install(method("grade", mistake))
    take(database, files)
    assert grade(database) == ["ungraded"]
    (case,) = cases(database)
    assert (case.sample.cause, case.sample.blame) == ("grader error", "machine")
    assert case.message


def test_a_mistake_about_an_unpaired_reply_leaves_it_ungraded(install, database, files):
    install(method("can_do_without_problem", RAISING))
    take(database, files / "wren.json")
    assert grade(database) == ["ungraded"]
    assert cases(database)[0].message.endswith("failed in can_do_without_problem: KeyError: 'oops'")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_in_grading_edited_code_leaves_it_ungraded(install, mistake):
    install(method("grade_edited", mistake))
    reply, problem = Reply(group="all", key="Peru", text=""), Problem(group="all", key="Peru", prompt="")
    verdict, _ = drive(grading.grade(registry.get("capitals"), reply, problem, edited={"a.py": ""}))
    assert (verdict.status, "failed in grade_edited" in verdict.message) == ("ungraded", True)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_in_the_dataset_check_marks_no_problem(install, mistake):
    install(method("check", mistake))
    assert drive(grading.check(registry.get("capitals"), Problem(group="all", key="Peru", prompt=""))) is None


@pytest.mark.slow
@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("name", ["prompt", "prompt_warnings", "first_variant", "repair_variant"])
def test_a_mistake_in_prompting_asks_the_model_nothing(install, cli, database, server, files, name, mistake):
    install(method(name, mistake))
    take(database, write_json(files / "wren.json", [{"country": "Peru", "guess": "Quito"}]).parent)
    grade(database)
    command, model = ("repair", "wren") if name == "repair_variant" else ("generate", "owl")
    said = cli(command, "--base-url", server.url, "--model", model, expect=1).stderr
    assert f"Error: The plug-in capitals failed in {name}: " in said
    assert server.asked == []


@pytest.mark.slow
@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("name", ["metrics", "level_name"])
def test_scores_are_shown_without_a_figure_that_fails(install, cli, database, files, name, mistake):
    install(method(name, mistake))
    take(database, files)
    grade(database)
    shown = cli("scores")
    assert "100.0%" in shown.stdout
    assert shown.stderr.count(f"Warning: The plug-in capitals failed in {name}: ") == 1
    assert [row["score"] for row in cli.rows("scores")] == [1]


@pytest.mark.parametrize(
    "writer",
    [
        "lambda source: 1 / 0",
        "lambda source: None",
        "lambda source: [(None, [b''])]",
        "lambda source: [(source.path, b'whole')]",
        "lambda source: [(source.path, (b'a' * (1 // n) for n in (1, 0)))]",
    ],
)
def test_an_export_that_fails_leaves_the_old_file(install, cli, database, files, tmp_path, writer):
    install(f"exports = [Export('atlas', '', 'atlas.txt', {writer})]")
    take(database, files)
    (tmp_path / "atlas.txt").write_text("old")
    said = cli("export", "atlas", "--out", tmp_path / "atlas.txt", expect=1).stderr
    assert "Error: The plug-in capitals failed in the export atlas: " in said
    assert (tmp_path / "atlas.txt").read_text() == "old"


async def test_the_app_goes_on_when_a_view_fails(install, database, files):
    install(*(method(name, RAISING) for name in ("metrics", "level_name", "sections")))
    take(database, files)
    grade(database)
    async with CodeEvalApp(database).run_test(size=(160, 30), notifications=True) as pilot:
        await sees(pilot, "wren", "100", "failed in level_name")
        pilot.app.list_samples(selection.parse(""))
        await sees(pilot, "Samples · 1 of 1")
        await pilot.press("enter", "2")
        await sees(pilot, "failed in sections: KeyError: 'oops'", "Lima")
