"""Which libraries a failure records, and whose problem it is."""

import pytest

from tests.plug_ins import on_path, write_plug_in
from tests.support import need, write_json


def graded(cli, folder, language, reply, tests=""):
    need(language)
    cli("import", write_json(folder / "wren.json", [{"reply": reply, "lang": language, "tests": tests}]))
    cli("grade")
    (row,) = cli.rows("results")
    return row


@pytest.mark.long
@pytest.mark.parametrize(
    ("language", "reply", "tests", "missing"),
    [
        ("python", "import os, neap\nfrom moon.phases import full", "assert True", ["neap", "moon"]),
        (
            "javascript",
            "require('fs'); require('neap'); require('@sea/moon/full');",
            "console.assert(f());",
            ["neap", "@sea/moon"],
        ),
        (
            "python",
            "try:\n    import dotenv\nexcept ImportError:\n    dotenv = None\ndef f(): return dotenv.f()",
            "assert f()",
            ["dotenv"],
        ),
        ("ruby", "require 'neap'", "raise unless true", ["neap"]),
        ("lua", "local neap = require('neap')\nfunction f() return neap.f() end", "assert(f())", ["neap"]),
        ("perl", "require Neap::Tide;", "f() or die;", ["Neap/Tide"]),
        ("c", "#include <stdio.h>\n#include <neap/a.h>\n#include <moon.h>\nint n;", "", ["neap", "moon.h"]),
        ("rust", "use serde::Serialize;\n#[tokio::main]\nasync fn main() {}", "", ["serde", "tokio"]),
        (
            "java",
            "import com.fasterxml.jackson.databind.ObjectMapper;\nimport org.json.JSONObject;\nclass A {}",
            "",
            ["com.fasterxml.jackson", "org.json"],
        ),
        (
            "go",
            'package a\nimport (\n"github.com/gorilla/mux"\n"sea.example/neap/tide"\n)\n'
            "var _, _ = mux.A, tide.B",
            "",
            ["github.com/gorilla/mux", "sea.example/neap"],
        ),
    ],
)
@pytest.mark.usefixtures("bare_python")
def test_a_failure_records_all_the_libraries_that_it_lacks(cli, tmp_path, language, reply, tests, missing):
    row = graded(cli, tmp_path, language, reply, tests)
    assert (row["blame"], row["cause"]) == ("dependency", "missing dependency"), row["message"]
    assert sorted(row["missing_libraries"]) == sorted(missing)
    assert sorted(need["library"] for need in cli.rows("libraries")) == sorted(missing)
    assert len(cli.rows("results", "--where", f'library:"{missing[-1]}"')) == 1


@pytest.mark.long
@pytest.mark.parametrize(
    "reply",
    [
        "import os.neap",
        "from os import neap",
        "print(\"ModuleNotFoundError: No module named 'neap'\"); 1 / 0",
        "try:\n    import neap\nexcept ImportError:\n    1 / 0",
    ],
)
def test_a_crash_that_only_looks_like_a_missing_library_is_the_models(cli, tmp_path, reply):
    row = graded(cli, tmp_path, "python", reply, "assert True")
    assert (row["blame"], row["missing_libraries"]) == ("model", [])


def test_a_library_that_the_tests_import_leaves_the_sample_ungraded(cli, tmp_path):
    row = graded(cli, tmp_path, "python", "def f(): return 1", "import neap\nassert f() == 1")
    assert (row["status"], row["cause"]) == ("ungraded", "tests lack a library")
    assert "libraries add python PACKAGE" in row["message"]


@pytest.mark.long
def test_a_benchmark_names_the_libraries_of_its_tests(cli, mirror, tmp_path):
    need("python")
    source = """
    from codeeval import *

    class Trial(Benchmark):
        name, has_problems = "tides", False

        def fit_replies(self, file, options):
            return 3 * file.has("guess")

        def read_replies(self, file, context):
            reply = Reply(group="all", key="1", text=file.records[0]["guess"], fixed_language="python")
            return ReplyFile("wren", "", [reply])

        def libraries(self, problem, language):
            return ["json", "shapely"]

        def grade(self, reply, problem, context):
            return Verdict(Status.PASSED)
    """
    with on_path(write_plug_in(tmp_path / ".site", source)):
        cli("import", write_json(tmp_path / "wren.json", [{"guess": "1"}]))
        cli("grade")
        (row,) = cli.rows("results")
        assert (row["status"], row["missing_libraries"]) == ("ungraded", ["shapely"])
        mirror.publish("python", "shapely", "2.9.0", "")
        cli("libraries", "add", "python", "shapely", "--yes")
        cli("grade")
        assert cli.rows("results")[0]["status"] == "passed"
