import os

import pytest

from toolchains.allowance import allowed_cores, allowed_megabytes
from toolchains.language import Packages
from toolchains.setup.plan import Requirement, plan

GO = Requirement("go", Packages(debian=("golang-go",), conda=("go-nocgo",)), (1, 22))
COFFEE = Requirement("coffeescript", Packages(debian=("coffeescript",), elsewhere="use npm"))


def test_debians_package_is_taken_where_it_is_current():
    (command,) = plan([GO, COFFEE], ["sudo", "-n"], {"golang-go": (1, 24), "coffeescript": (2, 7)}).commands
    assert (command[:4], command[-2:]) == (
        ["sudo", "-n", "apt-get", "install"],
        ["golang-go", "coffeescript"],
    )


@pytest.mark.parametrize(("apt", "offered"), [([], {"golang-go": (1, 19)}), (None, {})])
def test_conda_forge_serves_without_root_or_where_debians_is_old(apt, offered):
    planned = plan([GO, COFFEE], apt, offered)
    assert [command[-1] for command in planned.commands] == ["go-nocgo"]
    assert planned.advice == {"coffeescript": "have root run `apt-get install coffeescript`, or use npm"}


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/pod/job", {"pod/cpu.max": "250000 100000", "pod/job/cpu.max": "max 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 8),
        (
            "3:cpu,cpuacct:/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            1,
        ),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, membership, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(8)))
    for name, text in {**files, "membership": membership}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert allowed_cores(tmp_path / "membership", tmp_path) == cores


@pytest.mark.parametrize(
    ("membership", "file"), [("0::/a/b", "a/memory.max"), ("4:memory:/a", "memory/a/memory.limit_in_bytes")]
)
def test_a_containers_limit_caps_the_memory(tmp_path, membership, file):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"{300 << 20}\n")
    (tmp_path / "membership").write_text(membership)
    assert allowed_megabytes(tmp_path / "membership", tmp_path) == 300
