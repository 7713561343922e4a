"""Deciding which commands would install what is missing."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from toolchains import folders
from toolchains.language import Packages, Version, parse_version
from toolchains.sandbox import bubblewrap

BUBBLEWRAP = Packages(debian=("bubblewrap",), conda=("bubblewrap",), libraries=("libseccomp2",))
_DEBIANS_BUBBLEWRAP = Path("/usr/bin/bwrap")


@dataclass(frozen=True)
class Requirement:
    name: str
    packages: Packages
    version: Version = ()
    libraries_only: bool = False
    """Whether the compiler is already installed and current, so that only its libraries are needed."""


@dataclass(frozen=True)
class SetupPlan:
    commands: list[list[str]]
    advice: dict[str, str]
    """Advice for the user on each requirement that no command can meet."""


def sandbox_needs(*, any_tier_works: bool) -> list[Requirement]:
    """Returns what to install when bubblewrap is not in use.

    No package helps if user namespaces are denied.
    """
    bwrap = bubblewrap.find()
    if not bubblewrap.defect(bwrap):
        return [] if any_tier_works else [Requirement("libseccomp", Packages(debian=BUBBLEWRAP.libraries))]
    # Any other bwrap would still be found before Debian's, whereas the one that we install comes first.
    is_shadowed = bwrap is not None and bwrap.resolve() != _DEBIANS_BUBBLEWRAP
    packages = replace(BUBBLEWRAP, debian=()) if is_shadowed else BUBBLEWRAP
    return [Requirement("bubblewrap", packages, bubblewrap.OLDEST_VERSION)]


def apt_prefix() -> list[str] | None:
    """Returns the words to put before `apt-get`, such as `sudo`, or None if this user may not install system
    packages.
    """
    if not shutil.which("apt-get"):
        return None
    if os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def can_unpack(packages: Packages) -> bool:
    return bool(packages.jars and shutil.which("apt-get"))


def debian_versions(packages: Sequence[str]) -> dict[str, Version]:
    """Returns the version of each package that apt would install."""
    policy = subprocess.run(
        ["apt-cache", "policy", *packages], capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"}
    ).stdout
    offers = re.findall(r"^(\S+):\n +Installed: .*\n +Candidate: (?:\d+:)?(\d\S*)", policy, re.MULTILINE)
    return {package: parse_version(version) for package, version in offers}


def plan(needs: Sequence[Requirement], apt: list[str] | None, offered: Mapping[str, Version]) -> SetupPlan:
    """Plans to install Debian's packages where that is allowed and they are current, and conda-forge's
    otherwise.
    """
    from_debian: list[str] = []
    commands: list[list[str]] = []
    advice: dict[str, str] = {}
    for need in (need for need in needs if not can_unpack(need.packages)):
        debian, libraries = need.packages.debian, need.packages.libraries
        if apt is not None:
            from_debian += (package for package in libraries if package in offered)
        elif need.libraries_only and libraries:
            advice[need.name] = f"have root run `apt-get install {' '.join(libraries)}`"
        if need.libraries_only and apt is not None and libraries:
            continue
        available = apt is not None and debian and all(package in offered for package in debian)
        if available and (offered[debian[0]] >= need.version or not need.packages.conda):
            from_debian += debian
        elif need.packages.conda:
            commands.append(_conda(need))
        else:
            ways = [
                f"have root run `apt-get install {' '.join((*debian, *libraries))}`" if debian else "",
                need.packages.elsewhere,
            ]
            advice[need.name] = ", or ".join(filter(None, ways))
    if from_debian:
        install = ["apt-get", "install", "--yes", "--no-install-recommends", *dict.fromkeys(from_debian)]
        commands.insert(0, [*(apt or []), *install])
    return SetupPlan(commands, advice)


def _conda(need: Requirement) -> list[str]:
    """Returns the command that installs a need in an environment of its own, so that no versions conflict."""
    prefix = str(folders.toolchains_folder() / need.name)
    if client := next(filter(shutil.which, ("micromamba", "mamba", "conda")), None):
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        return [client, "create", *options, "--prefix", prefix, *need.packages.conda]
    return [sys.executable, "-P", "-m", "toolchains.setup.conda_forge", prefix, *need.packages.conda]
