"""A benchmark's own library set, from a mirror on loopback. Its packages only have the names of real ones."""

import pytest

from graders.benchmarks import registry
from graders.cluster.roster import Box, Capability, best_boxes
from tests.graders.benchmarks.rows import BIGCODEBENCH
from tests.support import need, write_lines
from toolchains import folders
from toolchains.job import Job, SourceFile, setting_of
from toolchains.machine.preparation import with_current_folder

OWNER = "bigcodebench"
JOB = Job("python", (SourceFile("main.py", "import numpy"),), library_owner=OWNER)


@pytest.fixture
def pins(mirror, monkeypatch):
    """The benchmark's library set, for a test to fill."""
    need("python")
    for version in ("1.0.0", "2.0.0"):
        mirror.publish("python", "numpy", version, f"MAJOR = {version[0]}")
    monkeypatch.setattr(registry.get(OWNER), "library_set", library_set := {"numpy": "1.0.0"})
    return library_set


def import_samples(cli, folder):
    """One sample passes only with NumPy 1, which its benchmark pins. The other is a table's."""
    test = "import numpy\n" + BIGCODEBENCH["test"].replace("12)", "12 * numpy.MAJOR)")
    own = BIGCODEBENCH | {"test": test, "response": "def task_func(n): return 3 * n"}
    other = {"reply": "import numpy", "lang": "py", "tests": "assert numpy.MAJOR == 2"}
    cli("import", write_lines(folder / "wren.jsonl", [own]), write_lines(folder / "lark.jsonl", [other]))


def versions_used(cli):
    return {row["benchmark"]: row["libraries"].get("numpy") for row in cli.rows("results")}


def listed(cli):
    return [(row["benchmark"], row["library"], row["version"]) for row in cli.rows("libraries", "list")]


@pytest.mark.slow
def test_a_benchmarks_versions_are_its_alone(cli, pins, tmp_path):
    import_samples(cli, tmp_path)
    cli("libraries", "add", "--for", OWNER, "--yes")
    cli("libraries", "add", "python", "numpy@2.0.0", "--yes")
    cli("grade")
    assert [row["status"] for row in cli.rows("results")] == ["passed", "passed"]
    assert versions_used(cli) == {OWNER: "1.0.0", "custom": "2.0.0"}
    assert listed(cli) == [(None, "numpy", "2.0.0"), (OWNER, "numpy", "1.0.0")]


@pytest.mark.long
def test_the_shared_set_serves_a_benchmark_until_it_has_its_own(cli, pins, tmp_path):
    import_samples(cli, tmp_path)
    cli("libraries", "add", "python", "numpy@2.0.0", "--yes")
    cli("libraries", "add", "--for", OWNER, "--yes")
    cli("libraries", "remove", "--for", OWNER)
    cli("grade")
    assert versions_used(cli) == {OWNER: "2.0.0", "custom": "2.0.0"}


@pytest.mark.slow
def test_missing_installs_the_benchmarks_set_for_its_samples(cli, pins, tmp_path):
    import_samples(cli, tmp_path)
    cli("grade")
    assert [(row["library"], row["benchmark"]) for row in cli.rows("libraries")] == [
        ("numpy", None),
        ("numpy", OWNER),
    ]
    (row,) = cli.rows("results", "--where", f"benchmark:{OWNER}")
    assert f"libraries add --for {OWNER}" in row["message"]
    cli("libraries", "add", "--missing", "--where", f"benchmark:{OWNER}", "--rerun", "--yes")
    assert versions_used(cli) == {OWNER: "1.0.0", "custom": None}


@pytest.mark.slow
def test_a_pin_without_a_wheel_does_not_fail_the_set(cli, mirror, pins):
    mirror.publish("python", "neap", "1.2.0", "")
    mirror.publish_python_source("spring")
    pins |= {"neap": "1.1.0", "spring": ""}
    said = cli("libraries", "add", "--for", OWNER, "--yes").stderr
    assert listed(cli) == [(OWNER, "numpy", "1.0.0"), (OWNER, "neap", "1.2.0")]
    assert "neap 1.1.0 cannot be installed here, so it is 1.2.0." in said
    assert "spring cannot be installed here, and is left out." in said
    assert not mirror.trace.exists()


@pytest.mark.long
def test_a_pin_that_cannot_be_imported_gives_way_even_to_another_major_version(cli, mirror, pins):
    mirror.publish("python", "neap", "1.0.0", "import numpy.gone")
    mirror.publish("python", "neap", "2.0.0", "")
    pins["neap"] = "1.0.0"
    cli("libraries", "add", "--for", OWNER, "--yes")
    assert listed(cli) == [(OWNER, "numpy", "1.0.0"), (OWNER, "neap", "2.0.0")]


@pytest.mark.long
def test_no_pin_gives_way_to_a_lost_network(cli, mirror, pins):
    mirror.close()
    said = cli("libraries", "add", "--for", OWNER, "--yes", expect=1).stderr
    assert "cannot be reached" in said
    assert "trying again" not in said


@pytest.mark.long
def test_a_lock_keeps_whose_each_set_is(cli, pins, tmp_path, monkeypatch):
    cli("libraries", "add", "python", "numpy@2.0.0", "--yes")
    cli("libraries", "add", "--for", OWNER, "--yes")
    cli("libraries", "lock", "--out", tmp_path / "libraries.lock")
    monkeypatch.setenv("CODEEVAL_LIBRARIES", str(tmp_path / "another box"))
    cli("libraries", "add", "--lock", tmp_path / "libraries.lock", "--yes")
    assert listed(cli) == [(None, "numpy", "2.0.0"), (OWNER, "numpy", "1.0.0")]


@pytest.mark.long
def test_a_damaged_set_stops_only_its_benchmark(cli, pins, tmp_path):
    import_samples(cli, tmp_path)
    cli("libraries", "add", "python", "numpy@2.0.0", "--yes")
    cli("libraries", "add", "--for", OWNER, "--yes")
    (folders.libraries_folder() / f"python-registry@{OWNER}" / "set.json").write_text("{")
    cli("grade")
    assert {row["benchmark"]: row["status"] for row in cli.rows("results")} == {
        OWNER: "ungraded",
        "custom": "passed",
    }


def test_only_its_owners_set_is_in_a_jobs_key():
    key = JOB.key(setting_of("shared", {OWNER: "first"}))
    assert key == JOB.key(setting_of("shared", {OWNER: "first", "another": "first"}))
    assert key != JOB.key(setting_of("shared", {OWNER: "second"}))
    assert key != JOB.key(setting_of("shared", {}))
    unowned = Job(JOB.language, JOB.files)
    assert unowned.key(setting_of("shared", {OWNER: "first"})) == unowned.key(setting_of("shared", {}))


def test_a_job_goes_to_the_box_that_has_its_benchmarks_set():
    shared = Box("a", "a", 1, {"python": Capability("python3", "", executes=True, imports={"numpy"})})
    owning = Box(
        "b", "b", 1, {"python": Capability("python3", "", executes=True, owned={OWNER: {"numpy": "1"}})}
    )
    assert best_boxes([shared, owning], JOB) == [owning]
    assert best_boxes([shared], JOB) == [shared]
    assert best_boxes([shared, owning], Job(JOB.language, JOB.files)) == [shared]


def test_a_reproduction_gets_the_later_build_of_the_same_set():
    sets = folders.libraries_folder() / "sets"
    shared, own = (sets / f"python-registry-{name}/files" for name in ("11111111", "aaaaaaaa-22222222"))
    for folder in (shared, own):
        (folder / "site-packages").mkdir(parents=True)
    recorded = f"PYTHONPATH={sets}/python-registry-aaaaaaaa-00000000/files/site-packages"
    assert with_current_folder(recorded, [shared, own]) == f"PYTHONPATH={own}/site-packages"


@pytest.mark.long
@pytest.mark.parametrize("flags", [("--for", "sums"), ("--missing", "--where", "dataset:sums")])
def test_a_benchmark_file_has_a_set_of_its_own(cli, pins, tmp_path, flags):
    write_lines(
        tmp_path / "sums.jsonl", [{"id": "a", "prompt": "Import.", "tests": "assert numpy.MAJOR == 1"}]
    )
    declaration = 'name = "sums"\ndata = "sums.jsonl"\nlanguage = "python"\nlibraries = ["numpy==1.0.0"]'
    (tmp_path / "sums.toml").write_text(declaration)
    cli(
        "import",
        tmp_path / "sums.toml",
        write_lines(tmp_path / "wren.jsonl", [{"id": "a", "reply": "import numpy"}]),
    )
    cli(
        "import",
        write_lines(
            tmp_path / "lark.jsonl", [{"reply": "import numpy", "lang": "py", "tests": "assert numpy"}]
        ),
    )
    cli("grade")
    assert [(row["benchmark"], row["samples"]) for row in cli.rows("libraries")] == [(None, 1), ("sums", 1)]
    cli("libraries", "add", *flags, "--yes", "--rerun")
    assert {row["model"]: row["status"] for row in cli.rows("results")} == {
        "wren": "passed",
        "lark": "runtime_error",
    }
    assert listed(cli) == [("sums", "numpy", "1.0.0")]
