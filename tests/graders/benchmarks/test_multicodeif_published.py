from itertools import permutations

import pytest

from graders.benchmarks.multicodeif import published
from graders.model.reply import Provenance, Reply
from graders.workspace import scoring
from tests.multicodeif import CODES, request, write_rounds
from tests.support import cases, data, fenced, take


def reply(position, text, prompt="The task.", **more):
    return Reply(group="syntax", key=str(position), position=position, prompt=prompt, text=text, **more)


def shown(replies, next_round):
    return dict(published.verdicts(replies, next_round))


def test_unchanged_code_has_passed_and_quoted_code_has_failed():
    replies = [
        reply(0, fenced("c#", "int a;")),
        reply(1, f"Here:\n{fenced('c', 'int b;')}"),
        reply(2, "int c;"),
    ]
    entries = [reply(0, "#\nint a;"), reply(1, "int d;", request("int b;")), reply(2, "int c;")]
    assert shown(replies, entries) == {0: True, 1: False, 2: True}


@pytest.mark.parametrize(
    "entry",
    [
        reply(0, "int other;"),
        reply(0, "int"),
        reply(0, "int a;", request("int other;")),
        reply(1, "int a;"),
        reply(0, "int a;", provenance=Provenance(model="wren")),
    ],
    ids=["other code", "a part", "other quoted code", "another place", "our own repair"],
)
def test_an_entry_is_believed_only_for_the_reply_that_it_holds(entry):
    assert shown([reply(0, fenced("c", "int a;"))], [entry]) == {}


def test_a_round_that_is_published_twice_shows_nothing():
    entries = [reply(0, "int a;"), reply(1, "int d;", request("int b;"))]
    assert shown(entries, entries) == {}


@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_the_verdicts_are_the_scorers_in_any_order_of_import(database, tmp_path, order):
    paths = write_rounds(tmp_path, passed=[True, False, False])
    for index in order:
        take(database, paths[index])
    scored = cases(scoring.through(database, "constraint"), "variant:single_level")
    assert [case.sample.published for case in scored] == [True, False, False]
    assert [case.sample.published for case in cases(database)] == [None] * 2 * len(CODES)


@pytest.mark.long
def test_gpt_4o_has_its_published_verdicts(database):
    results = data("multicodeif") / "results"
    take(database, results / "self_repair/R1", results / "single_level/gpt-4o")
    verdicts = [
        case.sample.published for case in cases(database.through("constraint"), "variant:single_level")
    ]
    assert (verdicts.count(True), verdicts.count(False)) == (918, 608)
