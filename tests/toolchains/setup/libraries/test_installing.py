"""The real package managers, against a mirror on loopback."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mirror import MAVEN_PLUGINS, MOON, NEAP, NEAP_TYPES, spelled
from tests.support import need, processes_with, unavailable, until, write_json
from toolchains import folders
from toolchains.libraries import storage
from toolchains.libraries.library import Ecosystem, LibrarySource

LANGUAGES = {
    "python": ["python"],
    "rust": ["rust"],
    "java": ["java", "kotlin"],
    "javascript": ["javascript", "typescript"],
    "go": ["go"],
    "cpp": ["cpp", "c"],
}
PROGRAMS = {
    "python": ("import neap\ndef f(n): return neap.triple(n)", "assert f(2) == 6"),
    "rust": ("fn f(n: i32) -> i32 { neap::triple(n) }", "fn main() { assert_eq!(f(2), 6); }"),
    "java": (
        "import org.sea.neap.Neap;\nclass F { static int f(int n) { return Neap.triple(n); } }",
        "class Main { public static void main(String[] a) { assert F.f(2) == 6; } }",
    ),
    "kotlin": ("import org.sea.neap.Neap\nfun f(n: Int): Int = Neap.triple(n)", ""),
    "javascript": (
        "const neap = require('neap');\nfunction f(n) { return neap.triple(n); }",
        "require('assert').equal(f(2), 6);",
    ),
    "typescript": (
        "import { triple } from 'neap';\nfunction f(n: number): number { return triple(n); }",
        "require('assert').equal(f(2), 6);",
    ),
    "go": (
        'package main\nimport "sea.example/neap"\nfunc f(n int) int { return neap.Triple(n) }',
        'func main() { if f(2) != 6 { panic("wrong") } }',
    ),
    "cpp": (
        "#include <neap/neap.h>\nint f(int n) { return triple(n); }",
        "#include <cassert>\nint main() { assert(f(2) == 6); }",
    ),
    "c": ("#include <neap/neap.h>\nint f(int n) { return triple(n); }", ""),
}
ECOSYSTEMS = [pytest.param(name, marks=() if name == "python" else pytest.mark.long) for name in LANGUAGES]


def need_tool(ecosystem):
    need(*LANGUAGES[ecosystem])
    parts = ("org/apache/maven/plugins/maven-dependency-plugin/3.5.0", "junit/junit/4.x")
    if ecosystem == "java" and not (shutil.which("mvn") and all((MAVEN_PLUGINS / p).exists() for p in parts)):
        unavailable("maven, libmaven-dependency-plugin-java and junit4 are not installed")
    if ecosystem == "javascript" and not shutil.which("npm"):
        unavailable("npm is not installed")


def import_programs(cli, folder, ecosystem):
    rows = [
        {"reply": PROGRAMS[name][0], "lang": name, "tests": PROGRAMS[name][1]}
        for name in LANGUAGES[ecosystem]
    ]
    cli("import", write_json(folder / "wren.json", rows))


def add(cli, ecosystem, *names, flags=(), expect=0):
    words = [spelled(ecosystem, name) for name in names]
    return cli("libraries", "add", ecosystem, *words, "--yes", *flags, expect=expect).stderr


def installed(cli):
    return [(row["package"], row["version"]) for row in cli.rows("libraries", "list")]


@pytest.mark.slow
@pytest.mark.parametrize("ecosystem", ECOSYSTEMS)
def test_a_library_turns_a_missing_dependency_into_a_verdict(cli, mirror, tmp_path, ecosystem):
    need_tool(ecosystem)
    mirror.publish_neap(ecosystem)
    import_programs(cli, tmp_path, ecosystem)
    cli("grade")
    for row in cli.rows("results"):
        assert (row["blame"], row["cause"]) == ("dependency", "missing dependency"), row["message"]
    needs = cli.rows("libraries")
    assert sorted(need["language"] for need in needs) == sorted(LANGUAGES[ecosystem])
    assert not any(need["installed"] for need in needs)

    said = add(cli, ecosystem, "neap", flags=["--rerun"])
    assert f"Passed: {len(LANGUAGES[ecosystem])}." in said, cli.rows("results")
    assert "0.0% → 100.0%" in said
    assert all(list(row["libraries"].values()) == ["1.0.0"] for row in cli.rows("results"))
    assert not mirror.trace.exists()
    assert installed(cli) == [(spelled(ecosystem, "neap"), "1.0.0")]
    assert cli.rows("libraries") == []

    cli("libraries", "remove", ecosystem, spelled(ecosystem, "neap"))
    cli("rerun", "--where", "status:passed")
    assert {row["cause"] for row in cli.rows("results")} == {"missing dependency"}


@pytest.mark.long
@pytest.mark.parametrize("ecosystem", ECOSYSTEMS)
def test_a_lock_gives_another_box_the_same_versions(cli, mirror, tmp_path, monkeypatch, ecosystem):
    need_tool(ecosystem)
    mirror.publish_neap(ecosystem)
    add(cli, ecosystem, "neap")
    cli("libraries", "lock", "--out", tmp_path / "libraries.lock")
    assert mirror.url not in (tmp_path / "libraries.lock").read_text()

    mirror.publish_neap(ecosystem, "1.1.0")
    mirror.publish(ecosystem, "moon", "1.1.0", MOON[ecosystem])
    monkeypatch.setenv("CODEEVAL_LIBRARIES", str(tmp_path / "another box"))
    cli("libraries", "add", "--lock", tmp_path / "libraries.lock", "--yes")
    pins = storage.current(Ecosystem(ecosystem), LibrarySource.REGISTRY).lock.pins
    assert [(name, version.lstrip("v")) for name, version in pins] == [
        (spelled(ecosystem, name), "1.0.0") for name in ("moon", "neap")
    ]
    add(cli, ecosystem, "neap@1.1.0")
    assert installed(cli) == [(spelled(ecosystem, "neap"), "1.1.0")]


@pytest.mark.long
@pytest.mark.parametrize("ecosystem", ECOSYSTEMS)
def test_an_unknown_name_or_a_lost_network_leaves_the_set_as_it_was(cli, mirror, ecosystem):
    need_tool(ecosystem)
    mirror.publish_neap(ecosystem)
    add(cli, ecosystem, "neap")
    before = storage.current(Ecosystem(ecosystem), LibrarySource.REGISTRY).folder
    said = add(cli, ecosystem, "kraken", expect=1)
    assert f"Could not install {spelled(ecosystem, 'kraken')}: " in said
    assert "cannot be reached" not in said
    mirror.close()
    said = add(cli, ecosystem, "squid@1.0.0", expect=1)
    assert f"Could not install {spelled(ecosystem, 'squid')}: " in said
    assert "its source cannot be reached" in said
    assert "␛" not in said
    assert list((folders.libraries_folder() / "sets").iterdir()) == [before]
    assert installed(cli) == [(spelled(ecosystem, "neap"), "1.0.0")]


@pytest.mark.parametrize(
    ("ecosystem", "code", "cause"),
    [
        ("python", "raise OSError('run aground')", "run aground"),
        pytest.param("rust", 'compile_error!("run aground");', "run aground", marks=pytest.mark.long),
        pytest.param("go", "package wreck\nvar Depth int = aground", "aground", marks=pytest.mark.long),
    ],
)
def test_a_failed_build_names_the_library_and_the_cause(cli, mirror, ecosystem, code, cause):
    need_tool(ecosystem)
    mirror.publish_neap(ecosystem)
    mirror.publish(ecosystem, "wreck", "1.0.0", code)
    said = add(cli, ecosystem, "neap", "wreck", expect=1)
    assert f"Could not install {spelled(ecosystem, 'wreck')}: " in said
    assert cause in said
    assert installed(cli) == []


@pytest.mark.long
def test_uv_installs_where_it_has_made_an_environment_without_pip(cli, mirror, monkeypatch):
    need("python")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setitem(sys.modules, "pip", None)
    monkeypatch.setenv("PIP_INDEX_URL", f"{mirror.url}/nothing")
    mirror.publish_neap("python")
    mirror.publish_python_source("anchor")
    add(cli, "python", "neap")
    assert "Could not install anchor: uv failed" in add(cli, "python", "anchor", expect=1)
    assert installed(cli) == [("neap", "1.0.0")]
    assert not mirror.trace.exists()


def test_a_python_package_that_comes_only_as_source_is_refused_without_running_it(cli, mirror):
    need("python")
    mirror.publish_python_source("anchor")
    assert "Could not install anchor" in add(cli, "python", "anchor", expect=1)
    assert not mirror.trace.exists()


def test_a_library_that_is_built_reaches_neither_the_network_nor_the_home(cli, mirror):
    need("python")
    code = f"""
import contextlib, urllib.request
with contextlib.suppress(OSError): open({str(mirror.trace)!r}, "w")
with contextlib.suppress(OSError): urllib.request.urlopen("{mirror.url}/from-the-build")
"""
    mirror.publish("python", "leech", "1.0.0", code)
    add(cli, "python", "leech")
    assert not mirror.trace.exists()
    assert "/from-the-build" not in mirror.asked


@pytest.mark.slow
def test_a_program_cannot_change_a_set(cli, mirror, tmp_path):
    need("python")
    mirror.publish_neap("python")
    add(cli, "python", "neap")
    reply = "import neap\ndef f(n): open(neap.__file__, 'a').write('#')"
    cli("import", write_json(tmp_path / "wren.json", [{"reply": reply, "lang": "py", "tests": "f(1)"}]))
    cli("grade")
    assert "Read-only file system" in cli.rows("results")[0]["message"]


@pytest.mark.long
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_kill_leaves_the_set_as_it_was(cli, mirror, how):
    need("python")
    mirror.publish_neap("python")
    add(cli, "python", "moon")
    mirror.asked.clear()
    mirror.open.clear()
    with subprocess.Popen([*cli.command, "libraries", "add", "python", "neap", "-y"]) as process:
        until(lambda: mirror.asked)
        assert "Another process is changing" in add(cli, "python", "neap", expect=1)
        process.send_signal(how)
    mirror.open.set()
    assert installed(cli) == [("moon", "1.0.0")]
    until(lambda: not processes_with(str(folders.libraries_folder())))
    add(cli, "python", "neap")
    assert installed(cli) == [("moon", "1.0.0"), ("neap", "1.0.0")]
    assert len(list((folders.libraries_folder() / "sets").iterdir())) == 1


@pytest.mark.long
def test_adding_to_go_compiles_nothing_of_the_standard_library(cli, mirror):
    need("go")
    mirror.publish_neap("go")
    add(cli, "go", "neap")
    cache = (folders.libraries_folder() / "builds/go-registry/kept").rglob("*-d")
    own = [file for file in cache if not file.is_symlink() and file.read_bytes().startswith(b"!<arch>")]
    assert len(own) == 2  # neap and moon, though neap imports fmt


def publish_in_debian(mirror, ecosystem):
    for name, code, needs in (("moon", MOON[ecosystem], []), ("neap", NEAP[ecosystem], ["moon"])):
        if ecosystem == "python":
            package, files = "python3-{}", {f"usr/lib/python3/dist-packages/{name}.py": code}
        elif ecosystem == "rust":
            crate = mirror.crate_of(name, "1.0.0", code, needs) | {".cargo-checksum.json": '{"files": {}}'}
            package = "librust-{}-dev"
            files = {f"usr/share/cargo/registry/{name}-1.0.0/{path}": text for path, text in crate.items()}
        elif ecosystem == "java":
            package, files = "lib{}-java", {f"usr/share/java/{name}.jar": mirror.jar_of(name, code)}
        elif ecosystem == "javascript":
            manifest = json.dumps({"name": name, "version": "1.0.0"})
            own = {"package.json": manifest, "index.js": code, "index.d.ts": NEAP_TYPES}
            package, files = "node-{}", {f"usr/share/nodejs/{name}/{p}": text for p, text in own.items()}
        elif ecosystem == "go":
            package, files = "golang-sea-{}-dev", {f"usr/share/gocode/src/sea.example/{name}/a.go": code}
        else:
            header, _, source = code.partition("---")
            built = mirror.shared_library(name, source, needs)
            package = "lib{}-dev"
            files = {f"usr/include/{name}/{name}.h": header, f"usr/lib/lib{name}.so": built}
        mirror.publish_debian(package.format(name), "1.0.0-2", files, [*map(package.format, needs)])


@pytest.mark.long
@pytest.mark.parametrize("ecosystem", ECOSYSTEMS)
def test_debians_packages_are_unpacked_and_never_installed(cli, mirror, tmp_path, ecosystem):
    need(*LANGUAGES[ecosystem])
    if not shutil.which("apt-get"):
        unavailable("apt is not installed")
    publish_in_debian(mirror, ecosystem)
    import_programs(cli, tmp_path, ecosystem)
    assert "Debian has no package" in add(cli, ecosystem, "kraken", flags=["--from", "debian"], expect=1)
    add(cli, ecosystem, "neap", flags=["--from", "debian"])
    cli("grade")
    for row in cli.rows("results"):
        assert (row["status"], list(row["libraries"].values())) == ("passed", ["1.0.0"]), row["message"]
    assert not mirror.trace.exists()
    assert all(path.startswith("/debian/") for path in mirror.asked)
