"""Duplicate problems."""

import random

import pytest

from graders.workspace import selection
from graders.workspace.auditing.comparing import find_suspects_and_duplicates
from graders.workspace.auditing.editions import identity_of
from store import findings, problems
from store.filters import Filter
from store.problem_texts import ProblemText
from tests.support import need, take, write_lines


def text(seed, words=60):
    return " ".join(f"w{number}" for number in random.Random(seed).choices(range(5000), k=words))


def reworded(prompt, seed=0):
    """Replaces one word in ten."""
    return " ".join(f"new{seed}" if n % 10 == seed % 10 else word for n, word in enumerate(prompt.split()))


def row(key, prompt, tests=None):
    return {"id": key, "prompt": prompt, "tests": tests or f"assert solve({key!r}) == 'something long'"}


def others(count, template=""):
    return [row(f"other{n}", f"{template}\n{text(f'{template}{n}', 25)}") for n in range(count)]


@pytest.fixture
def found(database, tmp_path):
    """Imports tables, and returns the summaries of the selected problems' findings by their ids."""

    def find(where="", **tables):
        for name, rows in tables.items():
            take(database, write_lines(tmp_path / f"{name}.jsonl", rows))
        find_suspects_and_duplicates(database, selection.parse(where))
        with database.read() as session:
            every = findings.by_problem(session, Filter()).items()
            return {problems.get(session, n).key: [each.summary for each in own] for n, own in every}

    return find


def test_the_same_prompt_nearly_the_same_and_the_same_tests(found):
    bench = [row("a", text(1)), row("b", text(2)), row("c", text(3), "assert f(12345) == 1234567890")]
    train = [
        row("laid out", text(1).replace(" ", "\n  ")),
        row("reworded", reworded(text(2))),
        row("tested", text(4), "assert f(12345)==1234567890\n"),
        row("apart", text(5)),
    ]
    assert found("dataset:train", bench=bench, train=train) == {
        "laid out": ["the same prompt as a in bench"],
        "reworded": ["nearly the same prompt as b in bench"],
        "tested": ["the same tests as c in bench"],
    }


@pytest.mark.parametrize("size", [3, 40])
def test_a_template_makes_no_duplicates(found, size):
    template = text("template", 300)
    train = [*others(size, template), row("copy", f"{template}\n{text(1)}")]
    bench = [row("a", text(1)), row("b", f"{template}\n{text(2)}")]
    assert found(train=train, bench=bench).keys() == {"copy", "a"}


def test_a_prompt_or_tests_that_a_whole_dataset_shares_make_no_duplicates(found):
    one_prompt = [row(f"p{n}", "Make the failing tests of this project pass.") for n in range(6)]
    one_test = [row(f"t{n}", text(n), "import solution\nassert solution.main") for n in range(6)]
    assert found(one_prompt=one_prompt, one_test=one_test) == {}


def test_a_problem_that_has_leaked_many_times_is_no_boilerplate(found):
    copies = [row(f"copy{n}", f"{text(1)} {text(n, 3)}") for n in range(15)]
    summaries = found(bench=[row("a", text(1))], train=[*copies, *others(200)])
    assert summaries.keys() == {"a", *(copy["id"] for copy in copies)}
    assert len(summaries["a"]) == 3


def test_chinese_is_compared_by_its_characters(found):
    prompt = "".join(chr(0x4E00 + number) for number in random.Random(0).choices(range(3000), k=80))
    assert found(own=[row("a", prompt), row("b", f"{prompt[:40]}的{prompt[41:]}")]).keys() == {"a", "b"}


@pytest.mark.parametrize(
    ("one", "other", "are_editions"),
    [
        ("1 human-eval - python HumanEval/7", "2 multipl-e - rust HumanEval_7_filter", True),
        ("1 mbpp full python 11", "2 mbpp sanitized python 11", True),
        ("1 aider-polyglot - go go/wordy", "1 aider-polyglot - java java/wordy", True),
        ("1 livecodebench - python abc301_a", "1 livecodebench - python abc301_b", False),
        ("1 human-eval - python HumanEval/7", "2 custom train python HumanEval/7", False),
        ("1 custom own go Go/7", "1 custom own rust Rust/7", True),
        ("1 custom train python 7", "2 custom test python 7", False),
    ],
)
def test_translations_and_versions_are_editions_of_one_problem(one, other, are_editions):
    def identity(words):
        source, benchmark, dataset, language, key = words.split()
        return identity_of(ProblemText(0, int(source), benchmark, dataset, dataset, language, key, "", None))

    assert identity(one).is_edition_of(identity(other)) == are_editions


@pytest.mark.slow
def test_the_deep_check_looks_for_them(database, cli, tmp_path):
    need("python")
    take(database, write_lines(tmp_path / "own.jsonl", [row("a", text(1)), row("b", text(1))]))
    assert "2 problems with a duplicate" in cli("check", "--deep", "--jobs", 1).stderr


def test_deleting_the_other_dataset_removes_the_finding(found, cli):
    assert found(bench=[row("a", text(1))], train=[row("b", text(1))]).keys() == {"a", "b"}
    cli("delete", 1, "--yes")
    assert cli.rows("problems", "--where", "finding:*") == []
