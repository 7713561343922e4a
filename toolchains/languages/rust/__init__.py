import re
from pathlib import Path, PurePosixPath

from toolchains.job import Files
from toolchains.language import (
    Argv,
    Batching,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    built_program,
    parse_version,
)
from toolchains.languages.rust import batching
from toolchains.libraries.library import Ecosystem
from toolchains.outline import mask

_TESTS = re.compile(r"#\[\s*(?:test\b|cfg\([^\]\n]{0,80}\btest\b)")
_MAIN = re.compile(r"^(?:pub )?(?:async )?fn main\b", re.MULTILINE)
_MAY_HAVE_NO_MAIN = re.compile(r"#!\[|#\[(?:cfg\((?!test)|proc_macro)")


def _crate_root(files: Files) -> str:
    """Returns the crate's root file, by following `mod` declarations upwards from the main file."""
    current, remaining = files[0], list(files[1:])
    while True:
        path = PurePosixPath(current.name)
        module = path.parent.name if path.stem == "mod" else path.stem
        declaration = re.compile(rf"^(?:pub(?:\(\w+\))? )?mod {re.escape(module)};", re.MULTILINE)
        parent = next((file for file in remaining if declaration.search(file.text)), None)
        if parent is None:
            return current.name
        remaining.remove(current := parent)


def rustc(toolchain: Toolchain) -> Argv:
    edition = () if any(flag.startswith("--edition") for flag in toolchain.flags) else ("--edition=2021",)
    libraries = library_flags(toolchain)
    return [toolchain.compiler, *edition, "--crate-name=program", "-Awarnings", *libraries, *toolchain.flags]


def _edition_of(version: str) -> tuple[str, ...]:
    """Returns the flag for a Rust release's latest edition, if the release predates edition 2021."""
    release = parse_version(version)
    return () if release >= (1, 56) else ("--edition=2018" if release >= (1, 31) else "--edition=2015",)


def library_flags(toolchain: Toolchain) -> list[str]:
    """Returns the flags that name each crate to rustc, which finds only their dependencies by itself."""
    configured = [file for library in toolchain.libraries for file in _crates_in(library)]
    installed = [file for use in toolchain.uses for file in use.link]
    named = {re.sub(r"^--extern[= ]?", "", flag).partition("=")[0] for flag in toolchain.flags}
    crates = {crate_name(file): file for file in (*installed, *configured)}
    folders = [library if library.is_dir() else library.parent for library in toolchain.libraries]
    return [
        *(f"-L{folder}" for folder in folders),
        *(f"-Ldependency={folder}/deps" for folder in folders if (folder / "deps").is_dir()),
        *(f"-Ldependency={folder}" for folder in toolchain.set_paths),
        *(f"--extern={name}={file}" for name, file in crates.items() if name not in named),
    ]


def _crates_in(library: Path) -> list[Path]:
    """Returns the built crates in a folder such as cargo's `target/debug`, with the newest last."""
    if not library.is_dir():
        return [library] if library.suffix == ".rlib" else []
    patterns = ("lib*.rlib", "lib*-????????????????.so")  # a macro's crate has a hash in its name
    files = [
        file
        for folder in (library, library / "deps")
        for pattern in patterns
        for file in folder.glob(pattern)
    ]
    return sorted(files, key=lambda file: file.stat().st_mtime)


def crate_name(file: Path) -> str:
    return file.stem.removeprefix("lib").partition("-")[0]


def _is_program(files: Files) -> bool:
    """Returns whether the crate surely has a `main`. Its signature is checked only in a program's build."""
    root = _crate_root(files)
    code = mask(next(file.text for file in files if file.name == root))
    main = _MAIN.search(code)
    is_outermost = main and code.count("{", 0, main.start()) == code.count("}", 0, main.start())
    return bool(is_outermost) and not _MAY_HAVE_NO_MAIN.search(code)


def check(toolchain: Toolchain, files: Files) -> Argv:
    """Checks the crate. If it has tests, it is checked a second time as `cargo test` would build it."""
    # The metadata goes to stdout. rustc would move a file between folders, which Landlock 1 refuses.
    script = f'"$@" --crate-type={"bin" if _is_program(files) else "lib"} >/dev/null'
    if any(_TESTS.search(file.text) for file in files):
        script += ' && "$@" --test >/dev/null'
    return ["sh", "-c", script, "sh", *rustc(toolchain), "--emit=metadata=-", _crate_root(files)]


def quick_flags(toolchain: Toolchain) -> Argv:
    """Returns the flags that shorten the build of an executable."""
    shared_std = ("-Cprefer-dynamic", "-Crpath") if toolchain.shortcuts and not toolchain.flags else ()
    return ["-Ccodegen-units=1", *shared_std]


def build(toolchain: Toolchain, files: Files) -> Argv:
    return [*rustc(toolchain), *quick_flags(toolchain), "-oprogram", _crate_root(files)]


LANGUAGE = Language(
    name="rust",
    title="Rust",
    aliases=("rs",),
    extension="rs",
    compiler=Executable(("rustc",), reveal=("--print", "sysroot")),
    current=(1, 75),
    packages=Packages(debian=("rustc",), conda=("rust",), libraries=("gcc", "libc6-dev")),
    # Macros such as clap's and `env!` read what cargo would have set.
    environment={
        "CARGO_CRATE_NAME": "program",
        **{f"CARGO_PKG_{name}": "program" for name in ("NAME", "AUTHORS", "DESCRIPTION")},
        "CARGO_PKG_VERSION": "0.1.0",
    },
    ecosystem=Ecosystem.RUST,
    binary_interface=lambda toolchain: toolchain.label,
    check=check,
    release_flags=_edition_of,
    execution=Execution(
        build=build,
        batching=Batching(
            member=batching.member,
            main=batching.main,
            build=lambda toolchain, files: [*build(toolchain, files[:1]), "--error-format=short"],
            test=batching.TEST,
        ),
        run=built_program,
        crash=r"panicked at .*:\n(.*)|(has overflowed its stack)",
        optimise=("-O",),
        test="fn main() { assert_eq!(4 * 3, EXPECTED); }",
    ),
    diagnostics=Diagnostics(
        error=r"^error(?!: aborting due)(?:: )?(?P<message>.+)(?:\n *--> (?P<file>[^\s:]+):(?P<line>\d+))?",
    ),
    valid="pub async fn triple(n: i32) -> i32 { n * 3 }",
    invalid='pub fn triple(n: i32) -> i32 { "three" }',
)
