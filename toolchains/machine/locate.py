"""Finds a language's programs on this machine. Nothing here touches a sample's code."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from toolchains import folders
from toolchains.job import BROKEN, NO_FRAMEWORK, NO_VIRTUALENV, NOT_FOUND, FaultError
from toolchains.language import LANGUAGES_FOLDER, Executable, Language, Toolchain, parse_version
from toolchains.libraries import storage
from toolchains.machine import virtualenv
from toolchains.machine.config import Overrides
from toolchains.sandbox import shared_libraries
from toolchains.sandbox.prefixes import conda_prefix, root_of

_PROBE_SECONDS = 120

_found_ahead: dict[str, tuple[Overrides, Toolchain]] = {}


def locate_ahead(language: Language, overrides: Overrides) -> None:
    """Finds a toolchain now, for the next `locate` to return, here or in a fork."""
    _found_ahead[language.name] = overrides, locate(language, overrides)


def locate(language: Language, overrides: Overrides) -> Toolchain:
    """Finds a toolchain: the config's compiler, else the one that `setup` installed, else PATH's first."""
    if (found := _found_ahead.pop(language.name, None)) and found[0] == overrides:
        return found[1]
    if language.virtualenv:
        if defect := virtualenv.defect(Path(language.virtualenv)):
            raise FaultError(NO_VIRTUALENV, defect)
        overrides = Overrides(compiler=str(virtualenv.interpreter_in(Path(language.virtualenv))))
    installed = folders.toolchains_folder()
    setup_folder = installed / (language.own_folder or language.compiler_name)
    path = [Path(entry) for entry in os.get_exec_path() if entry]
    wanted = (overrides.compiler,) if overrides.compiler else language.compiler.names
    # conda-forge keeps a few programs, such as dotnet, in lib/NAME and not in bin.
    search = [setup_folder / "bin", setup_folder / "lib" / language.compiler.names[0]]
    if overrides.compiler or not language.is_latest:
        search += path
    compiler = _find(language, language.compiler, wanted, search, overrides.env)

    search = [compiler.parent, setup_folder / "bin", *sorted(installed.glob("*/bin")), *path]
    companions: dict[str, Path] = {}
    for program in language.companions:
        places = path if _is_trusted(program, path) else search
        if not program.optional or _which(program.names, places):
            companions[program.names[0]] = _find(language, program, program.names, places, overrides.env)
    for library in overrides.libraries:
        if not library.exists():
            raise FaultError(BROKEN, f"The config file names a library that does not exist: {library}")

    programs = [compiler, *companions.values()]
    environment = {**language.environment, **_environment(programs), **overrides.env}
    banner = _output_of(compiler, language.version_flags, environment)
    roots = [*(root for program in programs for root in _roots(program)), *overrides.libraries]
    search_path = {**os.environ, **overrides.env}.get(shared_libraries.VARIABLE, "")
    shared = shared_libraries.needed_by(roots, search_path)
    stamps = [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in programs]
    version = parse_version(banner)
    identity = _digest(repr((language.compiler_name, version, stamps)).encode())
    toolchain = Toolchain(
        compiler=compiler,
        version=version,
        companions=companions,
        flags=overrides.flags,
        libraries=overrides.libraries,
        environment={**environment, **shared.environment, **overrides.env},
        roots=(
            LANGUAGES_FOLDER,
            *roots,
            *shared.files,
            *(match for pattern in language.system_paths for match in Path("/").glob(pattern.lstrip("/"))),
        ),
        fingerprint=identity,
        prepared=folders.cache_folder() / f"{language.compiler_name}-{identity}",
    )
    sets = storage.installed(language.ecosystem) if language.ecosystem and not language.virtualenv else []
    interface = language.binary_interface(toolchain)
    toolchain = replace(
        toolchain, sets=tuple(library_set for library_set in sets if library_set.record.compiler == interface)
    )
    return _with_framework(language, toolchain)


def _with_framework(language: Language, toolchain: Toolchain) -> Toolchain:
    if language.framework is None:
        return toolchain
    if (paths := language.framework.find(toolchain)) is None:
        advice = f"Run `codeeval-tui setup {language.name}`."
        advice = f"Install it in {language.virtualenv}." if language.virtualenv else advice
        raise FaultError(NO_FRAMEWORK, f"The tests need {language.title}, which is not installed. {advice}")
    return replace(toolchain, framework=tuple(paths), roots=(*toolchain.roots, *paths))


def _roots(program: Path) -> list[Path]:
    """Returns the paths that the sandbox must show for a program to start by this path."""
    if not virtualenv.is_interpreter(program):
        return [root_of(program), root_of(program.resolve())]
    base = virtualenv.base(program)
    prefix = root_of(base.resolve())
    # uv reaches the base through a link to its whole prefix, which must then be there under both names.
    way = [root_of(link) if root_of(link).resolve() == prefix else link for link in _links_from(base)]
    return [*virtualenv.contents(program), prefix, *way]


def _links_from(path: Path) -> Iterator[Path]:
    """Yields the path, and each path that its chain of symbolic links leads through."""
    yield path
    if path.is_symlink():
        yield from _links_from(Path(os.path.normpath(path.parent.resolve() / path.readlink())))


def _environment(programs: Sequence[Path]) -> dict[str, str]:
    bins = dict.fromkeys([*(str(program.parent) for program in programs), "/usr/bin", "/bin"])
    environment = {"PATH": ":".join(bins)}
    if prefix := conda_prefix(programs[0]):
        environment["CONDA_PREFIX"] = str(prefix)
    return environment


def _which(names: Iterable[str], search: Sequence[Path]) -> Path | None:
    paths = (shutil.which(name, path=os.pathsep.join(map(str, search))) for name in names)
    return next((Path(path).absolute() for path in paths if path), None)


def _is_trusted(program: Executable, search: Sequence[Path]) -> bool:
    path = program.trusted_from and _which(program.names, search)
    try:
        return bool(path and parse_version(_output_of(path, ["--version"], {})) >= program.trusted_from)
    except FaultError:
        return False


def _find(
    language: Language,
    program: Executable,
    names: Sequence[str],
    search: Sequence[Path],
    environment: Mapping[str, str],
) -> Path:
    path = _which(names, search)
    if path is None:
        advice = f"Run `codeeval-tui setup {language.compiler_name}`."
        raise FaultError(NOT_FOUND, f"Compiler not found: {' or '.join(names)}. {advice}")
    if program.reveal:
        revealed = Path(_output_of(path, program.reveal, environment).strip().partition("\n")[0])
        revealed = revealed / "bin" / program.names[0] if os.path.isdir(revealed) else revealed  # noqa: PTH112
        if revealed.is_absolute() and shutil.which(revealed):
            path = revealed
    if virtualenv.is_interpreter(path):
        return path.parent.resolve() / path.name
    # Some programs behave by the name that they are called by, so keep the name.
    real = path.resolve()
    if real.name == path.name or not path.parent.resolve().is_relative_to(root_of(path).resolve()):
        return real
    return path.parent.resolve() / path.name


def _output_of(program: Path, arguments: Sequence[str], environment: Mapping[str, str]) -> str:
    try:
        done = subprocess.run(
            [program, *arguments],
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FaultError(BROKEN, f"{program} does not start: {error}") from error
    output = done.stdout or done.stderr
    if done.returncode != 0:
        raise FaultError(BROKEN, f"{program} does not work (exit status {done.returncode}): {output.strip()}")
    return output


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
