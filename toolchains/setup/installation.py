"""`setup`: installing what `doctor` finds missing, old or broken."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from shlex import join

from toolchains import folders, guesslang, languages
from toolchains.errors import ExpectedError, reason
from toolchains.language import Language, Packages
from toolchains.libraries.library import LibrarySource
from toolchains.setup import doctor, plan
from toolchains.setup.libraries import java, requesting
from toolchains.setup.libraries.installation import Installation


@dataclass(frozen=True)
class SetupAction:
    shown: str
    perform: Callable[[], None]
    optional: bool = False
    """Whether it installs a second, current compiler, which grading can do without."""


@dataclass(frozen=True)
class Setup:
    actions: list[SetupAction]
    advice: dict[str, str]


def wanting(names: Sequence[str]) -> list[doctor.HealthCheck]:
    """Returns the checks that failed and need an install.

    Without a sandbox to test in, a toolchain that is present is trusted.
    """
    testable = next(doctor.findings([doctor.SANDBOX])).works
    return [
        finding
        for finding in doctor.findings(_with_their_languages(names), self_test=testable)
        if finding.state is not doctor.State.OK
    ]


def _with_their_languages(names: Sequence[str]) -> list[str]:
    """Returns the names, preceded by the language of each one that is a test framework."""
    needed = (languages.FRAMEWORKS[name].variant_of for name in names if name in languages.FRAMEWORKS)
    return list(dict.fromkeys([*(name for name in needed if name not in names), *names]))


def can_install(name: str) -> bool:
    if (framework := languages.FRAMEWORKS.get(name)) and not framework.packages.conda:
        is_packaged = not framework.packages.debian or plan.apt_prefix() is not None
        is_packaged &= not framework.packages.jars or plan.can_unpack(framework.packages)
        return is_packaged and can_install(framework.variant_of)
    language = languages.BY_NAME.get(name)
    return language is None or bool(language.packages.debian or language.packages.conda)


def refresh_index(wanted: Sequence[doctor.HealthCheck]) -> SetupAction | None:
    """Returns the action that refreshes apt's lists, if they are needed to tell which source is current."""
    apt = plan.apt_prefix()
    if apt is None or not _debian_packages(_needs(wanted)):
        return None
    return _command([*apt, "apt-get", "update", "-qq"])


def setup(wanted: Sequence[doctor.HealthCheck], guesslang_wheel: Path | None = None) -> Setup:
    needs, apt = _needs(wanted), plan.apt_prefix()
    debian = _debian_packages(needs)
    chosen = plan.plan(needs, apt, plan.debian_versions(debian) if apt is not None and debian else {})
    actions = [_command(command) for command in chosen.commands]
    latest = plan.plan(_latest_needs(wanted), None, {})
    actions += [replace(_command(command), optional=True) for command in latest.commands]
    frameworks = (languages.FRAMEWORKS[check.name] for check in wanted if check.name in languages.FRAMEWORKS)
    actions += filter(None, map(_adding_libraries, frameworks))
    if jars := _jars(needs):
        shown = f"unpack the jars of Debian's {' and '.join(jars)} into {folders.jars_folder()}"
        actions.append(SetupAction(shown, partial(java.unpack_jars, jars, folders.jars_folder())))
    if guesslang_wheel:
        shown = f"check the SHA-256 of {guesslang_wheel} and copy it to {guesslang.wheel_path().parent}"
        actions.append(SetupAction(shown, partial(guesslang.install, guesslang_wheel)))
    elif any(finding.name == doctor.GUESSLANG for finding in wanted):
        actions.append(SetupAction(join(_guesslang_download()), _fetch_guesslang))
    return Setup(actions, chosen.advice)


def _adding_libraries(language: Language) -> SetupAction | None:
    """Returns the action that installs a test framework which comes as a library of its language."""
    if not (language.framework and language.framework.libraries and language.ecosystem):
        return None
    ecosystem, names = language.ecosystem, language.framework.libraries

    def add() -> None:
        installation = Installation()
        try:
            wanted = {ecosystem: [requesting.library_of(ecosystem, name) for name in names]}
            results = list(
                installation.carry_out(installation.plan(wanted, LibrarySource.REGISTRY), lambda _: None)
            )
        finally:
            installation.stop()
        if failed := [result.message for result in results if not result.succeeded]:
            raise ExpectedError(failed[0])

    return SetupAction(join(["codeeval-tui", "libraries", "add", ecosystem, *names]), add)


def _needs(wanted: Sequence[doctor.HealthCheck]) -> list[plan.Requirement]:
    needs = []
    for finding in wanted:
        if finding.name == doctor.SANDBOX:
            needs += plan.sandbox_needs(any_tier_works=finding.works)
        elif language := languages.BY_NAME.get(finding.name):
            libraries_only = finding.state is doctor.State.COMPILE_ONLY
            needs.append(plan.Requirement(language.name, language.packages, language.current, libraries_only))
        elif (framework := languages.FRAMEWORKS.get(finding.name)) and framework.packages != Packages():
            needs.append(plan.Requirement(framework.name, framework.packages))
    return needs


def _latest_needs(wanted: Sequence[doctor.HealthCheck]) -> list[plan.Requirement]:
    """Returns what the current compilers need, once for each folder, since C and C++ share one."""
    compilers = [languages.LATEST[finding.name] for finding in wanted if finding.is_optional]
    return list(
        dict.fromkeys(plan.Requirement(compiler.own_folder, compiler.packages) for compiler in compilers)
    )


def _jars(needs: Sequence[plan.Requirement]) -> list[str]:
    return list(
        dict.fromkeys(jar for need in needs if plan.can_unpack(need.packages) for jar in need.packages.jars)
    )


def _debian_packages(needs: Sequence[plan.Requirement]) -> list[str]:
    return [package for need in needs for package in (*need.packages.debian, *need.packages.libraries)]


def _command(command: list[str]) -> SetupAction:
    return SetupAction(join(command), partial(_run, command))


def _run(command: list[str], folder: str | None = None) -> None:
    try:
        folders.toolchains_folder().mkdir(parents=True, exist_ok=True)
        status = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.__stderr__
        ).returncode
    except OSError as error:
        raise ExpectedError(f"{error.filename}: {reason(error)}") from error
    if status:
        raise ExpectedError(f"`{join(command)}` failed with exit status {status}.")


def _pip() -> list[str]:
    """Returns the command that starts pip. An environment that uv made has no pip of its own."""
    if not find_spec("pip"):
        for command in (["pip3"], ["uv", "tool", "run", "pip"]):
            if shutil.which(command[0]):
                return command
    return [sys.executable, "-P", "-m", "pip"]


def _guesslang_download() -> list[str]:
    return [*_pip(), "download", "--quiet", "--no-deps", "--only-binary=:all:", guesslang.REQUIREMENT]


def _fetch_guesslang() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _run(_guesslang_download(), folder)
        guesslang.install(Path(folder, guesslang.wheel_path().name))
