"""What is prepared only once a job needs it."""

from dataclasses import replace
from pathlib import Path

import pytest

from graders.judges import stdin_tests
from graders.model.status import Status
from graders.model.suite import StdinTest
from tests.support import job, machine, need
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import Limits, ProgramRun


def needed(name, extras, given):
    toolchain = machine().start_self_test(languages.BY_NAME[name], execution=True).value().toolchain
    return next((extra.name for extra in extras if extra.is_needed(toolchain, given)), None)


@pytest.mark.parametrize(
    ("head", "is_precompiled"),
    [
        ("/* Sums\n * of tides */\n", True),
        ('#pragma comment(linker, "/STACK:1024")\n#pragma once\n', True),
        ('#pragma GCC optimize("O3")\n', False),
        ('#pragma GCC target("avx2")\n', False),
        ("#define _GLIBCXX_DEBUG\n", False),
        ("/*\n", False),
    ],
)
def test_what_may_come_before_a_precompiled_header(head, is_precompiled):
    need("cpp")
    cpp = languages.BY_NAME["cpp"]
    files = cpp.file(f"{head}#include <bits/stdc++.h>\n// */\nint main() {{}}")
    assert ("-include" in cpp.execution.build(machine().toolchain(cpp), files)) == is_precompiled


@pytest.mark.long
@pytest.mark.parametrize("current_standard", [False, True])
def test_the_compiler_accepts_the_header_that_is_precompiled_for_a_job(current_standard):
    need("cpp")
    given = job("cpp", "#include <bits/stdc++.h>\nint main() {}", (ProgramRun(),))
    command = machine().run(replace(given, optimised=True, current_standard=current_standard)).compile.command
    header = Path(command[command.index("-include") + 1])
    assert header.with_suffix(".h.gch").stat().st_size > 10 << 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("imports", "extra"),
    [
        ('import ("fmt"; "sort")', None),
        ('import "shop/cart"', None),
        ('import "fmt"\nvar kind = "image"', None),
        ('/*\nfunc old() {}\n*/\nimport web "net/http"', "services"),
        ('import ("net/http"; `index/suffixarray`)', "all"),
    ],
)
def test_go_builds_as_much_of_its_library_as_a_program_imports(imports, extra):
    need("go")
    assert needed("go", languages.BY_NAME["go"].extras, job("go", f"package main\n{imports}")) == extra


@pytest.mark.long
@pytest.mark.parametrize(("path", "name"), [("net/http", "Get"), ("index/suffixarray", "New")])
def test_a_go_program_may_import_any_standard_package(path, name):
    need("go")
    code = f'package main\nimport p "{path}"\nfunc main() {{ println(p.{name} != nil) }}'
    assert machine().run(job("go", code, (ProgramRun(),))).runs[0].stderr == "true\n"


def test_a_program_that_is_right_within_a_tolerance_is_built_once():
    need("c")
    c = languages.BY_NAME["c"]
    files = c.file('#include <stdio.h>\nint main(void) { puts("0.50"); }')
    rules = stdin_tests.StdinRules(
        Limits(), comparer=lambda expected, actual: float(expected) == float(actual)
    )
    grading = stdin_tests.run_tests(c, files, [StdinTest(Blob(""), Blob("0.5"))] * 8, rules)
    outcomes = [machine().run(next(grading))]
    with pytest.raises(StopIteration) as end:
        while True:
            outcomes.append(machine().run(grading.send(outcomes[-1])))
    assert end.value.value.status is Status.PASSED
    assert [outcome.compile.cpu_seconds > 0 for outcome in outcomes] == [True, False, False]
