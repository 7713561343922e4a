"""Go through its compiler alone, against a standard library built once. `go build` would also link."""

import re
from collections.abc import Iterator

from toolchains.job import Files
from toolchains.language import Command, Diagnostics, Language, Packages, Program, Toolchain
from toolchains.outline import mask


def _package(code: str) -> str | None:
    found = re.match(r"\s*package\s+(\w+)", mask(code))
    return found[1] if found else None


def prepare(toolchain: Toolchain) -> Command:
    line = "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}"
    script = 'GOCACHE="$2/cache" GOTMPDIR="$2" "$1" list -export -f "$3" std > "$2/importcfg"'
    return ["sh", "-c", script, "sh", toolchain.compiler, toolchain.prepared, line]


def check(toolchain: Toolchain, files: Files) -> Command:
    package = _package(files[0].text)
    return [
        *(toolchain.compiler, "tool", "compile", "-p", "program", "-complete", "-o", "program.a"),
        *("-importcfg", toolchain.prepared / "importcfg"),
        *(f"-importcfg={library}" for library in toolchain.libraries if library.is_file()),
        *toolchain.flags,
        *(file.name for file in files if _package(file.text) == package),
    ]


def complete(code: str) -> Iterator[list[str]]:
    if _package(code) is None:
        yield [f"package main; {code}"]


LANGUAGE = Language(
    name="go",
    title="Go",
    aliases=("golang",),
    extension="go",
    compiler=Program(("go",), reveal=("env", "GOROOT")),
    version_flags=("version",),
    current=(1, 22),
    packages=Packages(debian=("golang-go",), conda=("go-nocgo",)),
    environment={"CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOMAXPROCS": "4", "GOFLAGS": ""},
    prepare=prepare,
    check=check,
    compiles_files_together=True,
    diagnostics=Diagnostics(
        error=r"^(?P<file>[^\s:]+):(?P<line>\d+):(?:\d+:)? (?P<message>.*)",
        missing_dependency=r"could not import [\w-]+\.[\w.-]+/|could not import C\b",
        names=(
            r"(?<=^undefined: ).*",
            r"(?<=not used: ).*",
            r"(?<=could not import ).*",
            r"^\S+(?= (?:undefined|redeclared|declared))",
            r"(?<=^cannot use ).*(?= in )",
            r"(?<=^invalid operation: ).*",
            r"(?<=in call to ).*",
            r"(?<=unexpected name )\w+",
        ),
    ),
    valid='package util\n\nimport "strings"\n\nfunc Shout(s string) string { return strings.ToUpper(s) }',
    invalid='package util\n\nfunc One() int { return "one" }',
    complete=complete,
)
