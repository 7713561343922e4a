"""The declarations that make up a language: its compiler, its commands and its diagnostics."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from toolchains.job import Files, Job, Mode, SourceFile, Step, TestFile, is_safe_name
from toolchains.libraries.library import Ecosystem
from toolchains.libraries.library_set import LibrarySet, Use
from toolchains.warm import Warm

Argv = Sequence[str | Path]
Version = tuple[int, ...]

LANGUAGES_FOLDER = Path(__file__).resolve().parent / "languages"
GCC_STYLE = r"^(?P<file>[^\s:]+):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<message>.*)"
_AFTER_ERROR = re.compile(
    r"^(?:\S+ (?:warning:|In |At )|In file included|warning\b|\d+ (?:error|warning)s?\b|error: aborting"
    r"|compilation terminated"
    r"|only showing|Note: |Some errors have|For more information)",
    re.MULTILINE,
)
_LINKER = r"\b(?P<message>(?:undefined reference to|multiple definition of) .*)"


def parse_version(text: str) -> Version:
    match = re.search(r"\d+(?:\.\d+)+", text) or re.search(r"\d+", text)
    return tuple(int(part) for part in match[0].split("."))[:3] if match else ()


@dataclass(frozen=True)
class Executable:
    """An executable, which may go by any of several names.

    The arguments in `reveal` make it print its real path or prefix. That is needed because the shims of
    pyenv, rustup and the like use the home folder, which the sandbox hides.
    """

    names: tuple[str, ...]
    reveal: tuple[str, ...] = ()
    optional: bool = False
    trusted_from: Version = ()
    """From this version on, a companion on PATH is preferred to the one beside the compiler."""


@dataclass(frozen=True)
class Toolchain:
    """A language's programs as found on this machine, with the user's additions."""

    compiler: Path
    version: Version
    companions: Mapping[str, Path]
    flags: tuple[str, ...]
    libraries: tuple[Path, ...]
    environment: Mapping[str, str]
    roots: tuple[Path, ...]
    fingerprint: str
    prepared: Path
    shortcuts: bool = True
    """Whether a command may differ from the plain one to be quicker: a precompiled header, another linker."""
    sets: tuple[LibrarySet, ...] = ()
    """The installed library sets that suit this compiler."""
    uses: tuple[Use, ...] = ()
    """What the current job imports from those sets. A program that imports nothing is not given them."""
    mode: Mode = Mode.PROGRAM
    """The mode of the current job."""
    project: Path | None = None
    """The folder in which this machine keeps the current job's project, if that is large."""
    framework: tuple[Path, ...] = ()
    """Where its test framework was found, such as the jars of JUnit."""

    @property
    def label(self) -> str:
        return f"{self.compiler.name} {'.'.join(map(str, self.version))}"

    @property
    def used_sets(self) -> list[LibrarySet]:
        return [library_set for library_set in self.sets if any(use.set is library_set for use in self.uses)]

    @property
    def set_paths(self) -> list[Path]:
        return [path for library_set in self.used_sets for path in library_set.search_paths]

    @property
    def library_path(self) -> str:
        """The configured libraries and then those of the sets, as a search path."""
        return ":".join(map(str, (*self.libraries, *self.set_paths)))


@dataclass(frozen=True)
class Packages:
    """Where `setup` gets a toolchain. The first Debian package carries the compiler's version."""

    debian: tuple[str, ...] = ()
    conda: tuple[str, ...] = ()
    elsewhere: str = ""
    libraries: tuple[str, ...] = ()
    """The Debian packages that test programs need, wherever the compiler comes from."""
    jars: tuple[str, ...] = ()
    """The Debian packages of which only the jars are unpacked, which needs no root and no second JDK."""


@dataclass(frozen=True)
class Diagnostic:
    file: str
    line: int
    message: str
    text: str
    """All that the compiler printed about it, such as the line of code and its notes."""


@dataclass(frozen=True)
class Diagnostics:
    """The regular expressions that are used to read a compiler's output."""

    error: str = GCC_STYLE
    too_old: str | None = None
    """Matches an error which shows that the code is valid in a later version of the language."""
    names: tuple[str, ...] = ()
    """These match the program's own names in a message that does not quote them."""

    def errors(self, output: str) -> list[Diagnostic]:
        """Returns the errors in a compiler's output, in its order, and then the linker's."""
        errors = []
        for pattern in (self.error, _LINKER):
            matches = list(re.finditer(pattern, output, re.MULTILINE))
            for match, following in zip_longest(matches, matches[1:]):
                rest = output[match.end() : following.start() if following else None]
                parts, text = match.groupdict(), match[0] + _AFTER_ERROR.split(rest, maxsplit=1)[0]
                place = parts.get("file") or "", int(parts.get("line") or 0)
                errors.append(Diagnostic(*place, parts["message"].strip(), text.rstrip()))
        return errors

    def needs_newer(self, output: str) -> bool:
        return bool(self.too_old and re.search(self.too_old, output, re.MULTILINE))


@dataclass(frozen=True, kw_only=True)
class Extra:
    """Files that are prepared only once a job needs them. For that job they replace the usual ones."""

    name: str
    is_needed: Callable[[Toolchain, Job], bool]
    prepare: Callable[[Toolchain, Path], Argv]
    """Fills `Toolchain.prepared`. It is also given the folder of the usual files, which it may read."""
    is_shortcut: bool = False
    """Whether it only saves time, so that a job can do without it."""


@dataclass(frozen=True, kw_only=True)
class Batching:
    """How several programs become one executable, whose argument names the one to run."""

    member: Callable[[str, str], str | None]
    """Rewrites a program as the member with this name, line for line.

    It returns None unless the program's form shows that it can neither affect another member, nor compile or
    run differently among them.
    """
    main: Callable[[Sequence[str]], str]
    """Writes the main file for the members with these names."""
    build: Callable[[Toolchain, Files], Argv]
    """Returns the build command, given the main file and then the members' files.

    The command must report the errors of all members.
    """
    test: str
    """A self-test like `Execution.test`, in a form that `member` accepts."""
    kind: Callable[[str], str] = lambda code: ""
    """Returns a program's kind. Only programs of one kind share a batch."""
    own_output: Callable[[str], str] = str
    """Removes from a member's output any sign of the batch other than the member's name."""
    is_doubtful: Callable[[Step], bool] = lambda run: False
    """Whether a member's run might have ended otherwise alone, so that it is built and run alone."""
    own_errors: Callable[[str, Sequence[str]], Mapping[str, str]] = lambda output, names: {}
    """Finds in a failed build's output the members that surely fail alone too, each with its part of it."""


@dataclass(frozen=True)
class Execution:
    """How a program is built and started."""

    run: Callable[[Toolchain, Files], Argv]
    test: str
    """A program that checks, with the language's test library, that 4 * 3 is EXPECTED."""
    crash: str
    """A pattern that finds what went wrong in the output of a crash. Its groups are joined."""
    build: Callable[[Toolchain, Files], Argv] | None = None
    """Returns the build command. By default that is the language's `check`."""
    prepare: Callable[[Toolchain], Argv] | None = None
    """Prepares the files that builds need. By default the language's `prepare` does that."""
    extras: tuple[Extra, ...] = ()
    """The extras that go with this `prepare`, in place of the language's."""
    batching: Batching | None = None
    startup_seconds: float = 0
    optimise: tuple[str, ...] = ()
    current_standard: Callable[[Toolchain], str] | None = None
    """Returns the flag for the standard that a check uses, if builds usually use an older one."""
    runs_first: Callable[[Files], bool] = lambda files: False
    """Returns whether a run compiles all of this program, as the check does, before it executes any.

    The fast path then runs the program first, and checks it only if it is in doubt that it compiled.
    """
    has_started: Callable[[str], bool] = lambda errors: False
    """Returns whether the stderr of a failed run of such a program shows that it had compiled."""
    warm: Callable[[Toolchain, Files], Warm | None] = lambda toolchain, files: None
    """Returns the warm process for the runs of a program for which `runs_first` holds."""


@dataclass(frozen=True, kw_only=True)
class Framework:
    """What a test framework needs beside its language's compiler.

    Its `Execution` is given the solution's files and the `TestFile`s. It runs every test, writes the results
    to `REPORT`, and exits with 0 only if all have passed. Its `test` is a file of tests.
    """

    find: Callable[[Toolchain], Sequence[Path] | None] = lambda toolchain: ()
    """Returns its files and folders, which the sandbox then shows, or None if it is not installed."""
    imports: tuple[str, ...] = ()
    """The packages that it provides. They count as no library of the reply's, even if a set holds them."""
    lack: Callable[[Toolchain, Files, Sequence[Diagnostic]], str] = lambda toolchain, files, errors: ""
    """Returns a message if a build has failed because the installed version lacks what the tests need."""
    test_name: str
    """The name of the self-test's file."""
    beside_test: Mapping[str, str] = field(default_factory=dict)
    """The other files of the self-test."""
    libraries: tuple[str, ...] = ()
    """The libraries that `setup` adds to the language's set, if the framework has no `Packages`."""


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    extension: str

    compiler: Executable
    companions: tuple[Executable, ...] = ()
    version_flags: tuple[str, ...] = ("--version",)
    current: Version = ()
    """The oldest version that counts as current. Older compilers reject code that models now write."""
    packages: Packages
    ecosystem: Ecosystem | None = None
    """The ecosystem whose library sets it uses."""
    binary_interface: Callable[[Toolchain], str] = lambda toolchain: ""
    """Returns a name for the compilers that can share built libraries, or "" if all of them can."""
    ignores_libraries: str = ""
    """The reason why the config's `libraries` are not put on its path, or "" if they are."""
    latest: "Language | None" = None
    """A second, current compiler, for code that the usual one is too old for. It need not be installed."""
    own_folder: str = ""
    """The folder, among the toolchains, in which `setup` puts a second compiler. PATH is not searched."""
    framework: Framework | None = None
    """The test framework, if this is a language's compiler together with one. See `framework_of`."""
    virtualenv: str = ""
    """The folder of a project's own environment, whose Python takes the place of the usual one."""
    variant_of: str = ""
    """For a second compiler or a framework, the name of the language itself."""

    system_paths: tuple[str, ...] = ()
    """Glob patterns for what the toolchain reads outside /usr and its own prefix."""
    environment: Mapping[str, str] = field(default_factory=dict)
    seed_variables: tuple[str, ...] = ()
    """The environment variables that a job's `seed` sets."""
    startup_seconds: float = 1
    """The CPU seconds that are added to every compile limit."""
    prepare: Callable[[Toolchain], Argv] | None = None
    """Fills `Toolchain.prepared` once per compiler, given the `valid` program. Jobs see it read-only."""
    extras: tuple[Extra, ...] = ()
    """Files prepared on demand. A job gets the first that it needs, and the last must serve every job."""
    prepares_system_headers: bool = False
    """Whether the prepared files hold system headers, and so are made again when packages change."""

    check: Callable[[Toolchain, Files], Argv]
    release_flags: Callable[[str], tuple[str, ...]] | None = None
    """Returns the flags that restrict code to a version of the language, or none if no flag does."""
    syntax_only: bool = False
    """Whether the check only parses the code, and so finds no unknown name and no wrong type."""
    compiling_runs_code: bool = False
    """Whether the check runs code, such as Perl's BEGIN blocks, which may need files or sockets."""
    execution: Execution | None = None
    warm: Callable[[Toolchain], Warm | None] | None = None
    suits_warm: Callable[[str], bool] = lambda code: True
    """Returns whether the warm process may be given the program that has this main file."""
    diagnostics: Diagnostics = Diagnostics()
    valid: str
    """A program that must compile in the self-test."""
    invalid: str
    """A program that must get an error in the self-test."""

    compiles_files_together: bool = False
    """Whether files that are given to the compiler together see each other without an import."""
    source: Callable[[str], str] = str
    """Adds to a snippet what the compiler needs to check it at all, such as PHP's opening tag."""
    implicit_imports: str = ""
    """Imports that a new project gives to every file. Code passes if it compiles with them or without."""
    required_name: Callable[[str], str | None] = lambda code: None

    @property
    def is_latest(self) -> bool:
        """Whether this is another language's `latest`."""
        return bool(self.own_folder)

    @property
    def language_name(self) -> str:
        """The name of the language itself, even if this is its second compiler or one of its frameworks."""
        return self.variant_of or self.name

    @property
    def compiler_name(self) -> str:
        """The toolchain whose compiler, settings and prepared files it uses.

        A framework uses its language's.
        """
        return self.variant_of if self.framework else self.name

    def files(self, sources: Iterable[tuple[str | None, str]]) -> Files:
        """Lays out (suggested name, code) pairs as files with safe, distinct names."""
        files: list[SourceFile] = []
        for number, (suggested, code) in enumerate(sources, 1):
            name = self.required_name(code) or suggested
            if not name or not is_safe_name(name) or not is_safe_name(f"part{number}/{name}"):
                name = f"main.{self.extension}" if number == 1 else f"part{number}.{self.extension}"
            if any(
                f"{name}/".startswith(f"{file.name}/") or file.name.startswith(f"{name}/") for file in files
            ):
                name = f"part{number}/{name}"
            files.append(SourceFile(name, code if code.endswith("\n") else code + "\n"))
        return tuple(files)

    def file(self, code: str) -> Files:
        return self.files([(None, code)])


def latest_of(usual: Language, title: str, folder: str, packages: Packages, current: Version) -> Language:
    """Declares a language's second compiler, which has the usual one's commands until they are replaced."""
    return replace(
        usual,
        name=f"{usual.name}-latest",
        title=title,
        aliases=(),
        # It is one level down, where no other toolchain looks for its companions, such as `java`.
        own_folder=f"latest/{folder}",
        packages=packages,
        current=current,
        variant_of=usual.name,
    )


def framework_of(
    usual: Language, name: str, title: str, framework: Framework, execution: Execution, packages: Packages
) -> Language:
    """Declares a test framework, as a toolchain of its own that builds and runs projects in a language."""
    return replace(
        usual,
        name=name,
        title=title,
        aliases=(),
        framework=framework,
        execution=replace(execution, extras=(), batching=None),
        packages=packages,
        variant_of=usual.name,
    )


GOLD = Executable(("ld.gold",), optional=True)


def has_gold(toolchain: Toolchain) -> bool:
    """Returns whether to link with gold. The usual linker takes several times as long on a small program."""
    return toolchain.shortcuts and GOLD.names[0] in toolchain.companions


def with_huge_pages(toolchain: Toolchain) -> Argv:
    """Returns a command prefix that turns on huge pages, for a compiler that allocates much memory."""
    tunables = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216"
    return ("env", tunables) if toolchain.shortcuts else ()


def after(first: Argv, then: Argv) -> Argv:
    """Returns a command that runs `first`, with its output on stderr, and `then` if that succeeds."""
    return ["sh", "-c", f"{shlex.join(map(str, first))} >&2 && exec {shlex.join(map(str, then))}"]


def built_program(toolchain: Toolchain, files: Files) -> Argv:
    return ["./program"]


def names(files: Files) -> list[str]:
    return [file.name for file in files]


def names_of_tests(files: Files) -> list[str]:
    return [file.name for file in files if isinstance(file, TestFile)]
