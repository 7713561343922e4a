"""What must hold for any text. The examples are the same in every run."""

import csv
import io
import json
import tempfile
import unicodedata
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from graders.benchmarks.codeapex.choices import CATEGORIES
from graders.benchmarks.cruxeval_x import answers, dialects
from graders.benchmarks.cruxeval_x.dialect import Direction
from graders.files.atomic import path_segment
from graders.model.text import one_line, printable, storable
from graders.replies.parsed import parse_reply
from graders.workspace import selection
from graders.workspace.exporting.exports import export
from store.database import Database
from store.filter_keys import FilterError
from store.filters import Filter, where
from tests.cruxeval import question
from tests.support import GOOD, cases, fenced, take, write_json, write_set

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=150)
ON_DISK = settings(QUICK, max_examples=8)

AWKWARD = [
    "```",
    "~~~",
    "<think>",
    "[ANSWER]",
    "[/]",
    "\x1b]52;",
    "\r\n",
    "\n",
    "\0",
    "\ud83d",
    "\u202e",
    "中",
]
AWKWARD += [*"\"'\\,:*-=@|<>[]()`_% \t", "../", "model:", "status:failed", "www.", "&amp;"]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=12).map("".join)
NAME = TEXT.map(lambda text: storable(text).strip()).filter(bool)
PROSE = st.lists(st.sampled_from(["Here it is.", "Note: use `f`.", "# Usage", "**Done**", "1. First", ""]))
CODE = st.lists(
    st.sampled_from(["x = 1;", "    y = '<think>';", "// ``", "", 's = "</code>";', "\tz();", "# 中"])
).map(lambda lines: "\n".join(["int a;", *lines, "int b;"]))


@contextmanager
def workplace():
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder, ".db"))
        yield Path(folder), database
        database.close()


@QUICK
@given(
    PROSE,
    CODE,
    PROSE,
    st.sampled_from(["```", "````", "~~~"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_a_fenced_program_is_found_whatever_surrounds_it(before, code, after, fence, line_end, thinks):
    thought = f"<think>\n{fenced('c', 'wrong;')}\n</think>" * thinks
    reply = "\n".join([thought, *before, f"{fence}c", code, fence, *after]).replace("\n", line_end)
    assert [(block.code, block.language) for block in parse_reply(reply).blocks] == [(code, "c")]


@QUICK
@given(TEXT, st.sampled_from(dialects.ALL), st.sampled_from(Direction))
def test_extraction_invents_nothing(reply, dialect, task):
    answer = answers.extract(reply, question(dialect.language, task), task, dialect)
    for found in (answer, *(block.code for block in parse_reply(reply).blocks)):
        assert set(found) <= {*reply, "\n", " ", "`", "\ufffd"}


@pytest.mark.slow
@QUICK
@given(TEXT)
def test_a_filter_is_refused_or_survives_being_written(text):
    try:
        parsed = selection.parse(text)
    except FilterError as error:
        assert str(error)
    else:
        assert selection.parse(str(parsed)) == parsed


@ON_DISK
@given(st.lists(NAME, min_size=2, max_size=3, unique=True))
def test_a_filter_and_its_negation_part_the_samples(models):
    with workplace() as (folder, database):
        for model in models:
            take(database, write_set(folder, [GOOD]), model=model)
        for model in models:
            chosen = where("model", model)
            assert [case.sample.model for case in cases(database, str(chosen))] == [model]
            assert len(cases(database, str(chosen.negated()))) == len(models) - 1


@QUICK
@given(TEXT)
def test_the_sanitiser_leaves_nothing_that_instructs_a_terminal(text):
    shown = printable(text)
    assert {c for c in shown if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")} <= {"\n", "\t"}
    assert printable(shown) == shown and len(shown) == len(text.replace("\r\n", "\n"))
    assert "\n" not in one_line(text, 20) and len(one_line(text, 20)) <= 20


@QUICK
@given(NAME, NAME)
def test_a_name_is_one_segment_of_a_path_and_its_own(name, other):
    assert (Path("/out") / path_segment(name)).resolve().parent == Path("/out")
    assert (path_segment(name) == path_segment(other)) == (name == other)


@ON_DISK
@given(NAME, st.lists(TEXT, min_size=1, max_size=4))
def test_replies_and_names_survive_the_general_exports(model, replies):
    with workplace() as (folder, database):
        take(database, write_set(folder / "in", replies), model=model)
        for kind in ("jsonl", "csv", "markdown", "aggregate", "details"):
            export(database, kind, Filter(), folder / kind)
        rows = [json.loads(line) for line in (folder / "jsonl").read_bytes().splitlines()]
        assert [(row["model"], row["reply"]) for row in rows] == [(model, storable(text)) for text in replies]
        table = list(csv.DictReader(io.StringIO((folder / "csv").read_bytes().decode(), newline="")))
        assert {row["model"] for row in table} <= {printable(model), f"'{printable(model)}"}
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in table for cell in row.values())
        tokens = MarkdownIt("commonmark").enable("table").parse((folder / "markdown").read_text())
        inline = [child for token in tokens for child in token.children or ()]
        assert {child.type for child in inline} == {"text"} and one_line(model) in [c.content for c in inline]
        assert list(json.loads((folder / "aggregate").read_bytes())) == [model]
        (details,) = (folder / "details").glob("*/*.json")
        assert [entry["id"] for entry in json.loads(details.read_bytes())] == list(range(len(replies)))


@pytest.mark.slow
@settings(ON_DISK, max_examples=4)
@given(
    st.sampled_from(dialects.ALL),
    st.sampled_from(Direction),
    st.dictionaries(st.integers(0, 799), NAME, min_size=1),
)
def test_cruxeval_x_answers_survive_both_exports(dialect, task, given_answers):
    asked = question(dialect.language, task)
    entries = [{"id": number, "code": asked, "answer": answer} for number, answer in given_answers.items()]
    with workplace() as (folder, database):
        take(database, write_json(folder / f"wren/{dialect.short_name}_{task}.json", entries))
        for kind, name in (("codabench", "zipped.zip"), ("cruxeval-x", "results")):
            export(database, kind, where("model", "wren"), folder / name)
            assert take(database, folder / name, model=kind).errors == {}
            found = {
                int(c.sample.key): (c.reply.prompt, c.reply.text) for c in cases(database, f"model:{kind}")
            }
            assert found == {number: (asked, answer) for number, answer in given_answers.items()}


@ON_DISK
@given(
    st.lists(st.tuples(st.sampled_from(list(CATEGORIES)), st.sampled_from("ABCD")), min_size=1, max_size=12)
)
def test_choices_survive_a_submission(choices):
    options = dict.fromkeys("ABCD", "so")
    questions = [
        {"id": n, "question": "How?", "category": kind, **options} for n, (kind, _) in enumerate(choices)
    ]
    replies = [{"id": n, "response": f"The answer is {letter}."} for n, (_, letter) in enumerate(choices)]
    with workplace() as (folder, database):
        files = write_json(folder / "questions.json", questions), write_json(folder / "wren.json", replies)
        take(database, *files, benchmark="codeapex")
        export(database, "codeapex", Filter(), folder / "again.json")
        take(database, folder / "again.json")
        assert [case.reply.text for case in cases(database, "model:again")] == [
            letter for _, letter in choices
        ]
