import subprocess

import pytest

from tests.support import GOOD, job, machine, need, write_set
from toolchains import languages
from toolchains.job import Job, Limits, ProgramRun, SourceFile
from toolchains.machine import Machine, config
from toolchains.machine.commands import request_for
from toolchains.sandbox.launch import Sandbox


@pytest.mark.parametrize("name", languages.BY_NAME)
def test_each_toolchain_passes_one_program_and_fails_another(name):
    need(name)
    language = languages.BY_NAME[name]
    assert machine().self_test(language) == machine().self_test(language, execution=True) == ""


@pytest.mark.long
def test_start_up_does_not_count_against_the_limit():
    need("kotlin")
    kotlin = languages.BY_NAME["kotlin"]
    job = Job("kotlin", kotlin.file("val n = 1"), Limits(cpu_seconds=0.1))
    prepared = machine().start_self_test(kotlin, execution=False).value().toolchain
    assert Sandbox().run(request_for(kotlin, prepared, job))[0].succeeded


@pytest.mark.parametrize("name", ["../a.c", "/etc/a.c", "-o.c", "@a.c", "a/../../b.c", "a b.c", "x" * 300])
def test_a_suggested_file_name_cannot_do_harm(name):
    assert [file.name for file in languages.BY_NAME["c"].files([(name, ""), ("main.c", "")])] == [
        "main.c",
        "part2/main.c",
    ]
    with pytest.raises(ValueError, match="unsafe"):
        SourceFile(name, "")


def test_the_config_adds_flags_and_libraries(tmp_path, config_file):
    need("c")
    (tmp_path / "include").mkdir()
    (tmp_path / "include/tide.h").write_text("int tide = HEIGHT;")
    config_file.write_text('[C]\nflags = ["-DHEIGHT=3"]\nlibraries = ["include"]')
    job = Job("c", languages.BY_NAME["c"].file("#include <tide.h>"))
    configured = Machine(Sandbox(), config.load())
    assert configured.run(job).compile.succeeded
    assert not machine().run(job).compile.succeeded
    assert configured.setting(languages.BY_NAME[job.language]) != machine().setting(
        languages.BY_NAME[job.language]
    )


def test_rust_imports_the_crates_of_the_configs_libraries_without_flags(tmp_path, config_file):
    need("rust")
    (tmp_path / "neap.rs").write_text("pub const HEIGHT: i32 = 3;")
    rustc = machine().toolchain(languages.BY_NAME["rust"]).compiler
    subprocess.run([rustc, "--crate-type=lib", "--out-dir=crates", "neap.rs"], cwd=tmp_path, check=True)
    config_file.write_text('[rust]\nlibraries = ["crates"]')
    job = Job("rust", languages.BY_NAME["rust"].file("use neap::HEIGHT;"))
    assert Machine(Sandbox(), config.load()).run(job).compile.succeeded


@pytest.mark.long
def test_go_says_why_it_cannot_import_the_configs_libraries(cli, tmp_path, config_file):
    need("go")
    config_file.write_text(f'[go]\nlibraries = ["{tmp_path}"]')
    assert "libraries add go NAME" in cli.rows("doctor", "go")[-1]["message"]
    cli("import", write_set(tmp_path, [GOOD]))
    assert "but not import them" in cli("grade", env={"NO_COLOR": "1"}).stderr


def test_a_toolchain_under_the_home_works_and_the_rest_of_the_home_stays_hidden(
    tmp_path, config_file, monkeypatch
):
    need("c")
    real = machine().toolchain(languages.BY_NAME["c"])
    monkeypatch.setenv("HOME", str(tmp_path))
    wrapper = tmp_path / "tools/bin/gcc"
    wrapper.parent.mkdir(parents=True)
    wrapper.write_text(f'#!/bin/sh\nexec {real.compiler} "$@"\n')
    wrapper.chmod(0o755)
    (tmp_path / "secret.h").write_text("int secret;")
    config_file.write_text(f'[c]\ncompiler = "~/tools/bin/gcc"\nlibraries = ["{real.roots[0]}"]')
    job = Job("c", languages.BY_NAME["c"].file(f'#include "{tmp_path}/secret.h"'))
    step = Machine(Sandbox(), config.load()).run(job).compile
    assert step.command[0] == str(wrapper)
    assert "No such file" in step.output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[c", "Expected"),
        ("[zig]", "not a language"),
        ("[c]\nflag = []", "unknown key"),
        ("[c]\nflags = '-w'", "list"),
    ],
)
def test_a_bad_config_is_named(config_file, text, cause):
    config_file.write_text(text)
    with pytest.raises(config.ConfigError, match=f"config.toml: .*{cause}"):
        config.load()


@pytest.mark.slow
@pytest.mark.parametrize("runs", [(), (ProgramRun(),)], ids=["check", "build"])
def test_cpp_rejects_a_narrowed_constant_as_gcc_does(runs):
    need("cpp")
    outcome = machine().run(job("cpp", "int main() { int whole[] = {1.5}; return whole[0] - 1; }", runs))
    assert not outcome.compile.succeeded
    assert "narrowing" in outcome.compile.output
