"""Compiles C# with the .NET SDK's compiler, or with Mono's, which supports only up to C# 7."""

import re
from functools import cache
from pathlib import Path

from toolchains.job import BROKEN, FaultError, Files
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    after,
    names,
)
from toolchains.outline import declarations
from toolchains.warm import Warm

_FOLDER = Path(__file__).resolve().parent
_PREAMBLE = r"(?:global )?using (?:static )?[\w.]+(?: ?=.*)?$|$"
_IMPLICIT_USINGS = _FOLDER / "usings.cs"
_TYPE = re.compile(r"\b(?:namespace|class|struct|interface|enum|record|delegate) \w")


def _has_top_level_statements(code: str) -> bool:
    heads = (part.head for part in declarations(re.sub(r"(?m)^[ \t]*#.*", "", code)))
    return any(not re.match(_PREAMBLE, head) and not _TYPE.search(head) for head in heads)


@cache
def _newest(dotnet: Path, pattern: str) -> Path:
    paths = list(dotnet.resolve().parent.glob(pattern))
    if not paths:
        raise FaultError(BROKEN, f"{dotnet} has no SDK. Run `codeeval-tui setup csharp`.")
    return max(paths, key=lambda path: [int(number) for number in re.findall(r"\d+", str(path))])


def _compiler(toolchain: Toolchain) -> Argv:
    if toolchain.compiler.name != "dotnet":
        assemblies = ("Numerics", "Net.Http", "Xml.Linq", "Data")
        return [toolchain.compiler, *(f"-r:System.{name}" for name in assemblies)]
    references = _newest(toolchain.compiler, "packs/Microsoft.NETCore.App.Ref/*/ref/net*")
    return [*_csc(toolchain), "-nologo", "-parallel-", f"-lib:{references}", _every_assembly(references)]


def _csc(toolchain: Toolchain) -> tuple[Path, Path]:
    return toolchain.compiler, _newest(toolchain.compiler, "sdk/*/Roslyn/bincore/csc.dll")


@cache
def _every_assembly(folder: Path) -> str:
    return "-r:" + ",".join(sorted(path.name for path in folder.glob("*.dll")))


def _compile(toolchain: Toolchain, files: Files, target: str) -> Argv:
    return [
        *_compiler(toolchain),
        *("-langversion:latest", "-unsafe", "-warn:0", f"-target:{target}", "-out:program.dll"),
        *(f"-r:{library}" for library in toolchain.libraries),
        *toolchain.flags,
        *names(files),
    ]


def check(toolchain: Toolchain, files: Files) -> Argv:
    # Top-level statements compile only as an executable. Other code is a library, so that it needs no `Main`.
    return _compile(
        toolchain, files, "exe" if any(_has_top_level_statements(file.text) for file in files) else "library"
    )


def build(toolchain: Toolchain, files: Files) -> Argv:
    usings = [_IMPLICIT_USINGS] if toolchain.compiler.name == "dotnet" else []
    return [
        *_compile(toolchain, files, "exe"),
        "-define:DEBUG",
        _FOLDER / "debug.cs",
        *usings,
    ]


def run(toolchain: Toolchain, files: Files) -> Argv:
    if toolchain.compiler.name != "dotnet":
        return [toolchain.compiler.with_name("mono"), "program.dll"]
    return [
        toolchain.compiler,
        "exec",
        "--runtimeconfig",
        _FOLDER / "runtime.json",
        "program.dll",
    ]


def warm(toolchain: Toolchain) -> Warm | None:
    if toolchain.compiler.name != "dotnet":
        return None
    dotnet, csc = _csc(toolchain)
    roslyn = (f"-r:{csc.parent}/Microsoft.CodeAnalysis{part}.dll" for part in ("", ".CSharp"))
    build = [*_compiler(toolchain), *roslyn, "-out:../tmp/server.dll", _FOLDER / "server.cs"]
    server: Argv = [
        dotnet,
        "exec",
        "--runtimeconfig",
        _FOLDER / "runtime.json",
        "../tmp/server.dll",
        csc.parent,
    ]
    return Warm(after(build, server), _csc(toolchain))


LANGUAGE = Language(
    name="csharp",
    title="C#",
    aliases=("c#", "cs", "c-sharp"),
    extension="cs",
    compiler=Executable(("dotnet", "mcs")),
    current=(8,),
    packages=Packages(debian=("mono-mcs", "mono-devel"), conda=("dotnet-sdk",)),
    system_paths=("/etc/mono",),
    environment={
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_EnableDiagnostics": "0",
        "DOTNET_EnableWriteXorExecute": "0",
        "DOTNET_gcServer": "0",
        "DOTNET_TieredPGO": "0",
    },
    startup_seconds=3,
    check=check,
    warm=warm,
    execution=Execution(
        build=build,
        run=run,
        crash=r"Unhandled [Ee]xception[.:]\s+(?:\w+\.)*(\w+)",
        startup_seconds=1,
        optimise=("-optimize",),
        test="""using System.Diagnostics;
        class Problem {
            static void Main() { Debug.Assert(new System.Numerics.BigInteger(4) * 3 == EXPECTED); }
        }""",
    ),
    compiles_files_together=True,
    implicit_imports=" ".join(re.findall(r"(?m)^global (.*)", _IMPLICIT_USINGS.read_text(encoding="utf-8"))),
    diagnostics=Diagnostics(
        error=r"^(?:(?P<file>[^\s(]+)\((?P<line>\d+),\d+\): )?error (?P<message>CS\d+: .*)",
    ),
    valid="using System.Collections.Generic;\npublic class Ledger { List<int> lines = new List<int>(); }",
    invalid='public class Ledger { int total = "none"; }',
)
