"""`doctor`: what this machine can grade."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum

from toolchains import guesslang, languages
from toolchains.allowance import allowed_cores
from toolchains.errors import ExpectedError
from toolchains.job import NO_FRAMEWORK, NOT_FOUND, FaultError
from toolchains.language import Language
from toolchains.machine import Machine, config
from toolchains.sandbox import bubblewrap
from toolchains.sandbox.inside import landlock
from toolchains.sandbox.launch import Sandbox, Tier, TierChoice, choose_tier

SANDBOX = "sandbox"
GUESSLANG = "guesslang"
LATEST = "latest"
"""The name that stands for all the current compilers, which are installed beside the usual ones."""
FRAMEWORKS = "frameworks"
"""The name that stands for all the test frameworks."""
_GROUPS = {LATEST: languages.LATEST, FRAMEWORKS: languages.FRAMEWORKS}
NAMES = (SANDBOX, GUESSLANG, *languages.BY_NAME, *languages.LATEST, *languages.FRAMEWORKS)


class State(StrEnum):
    OK = "ok"
    OLD = "old"
    SECOND_TIER = "second-tier"
    COMPILE_ONLY = "compile-only"
    MISSING = "missing"
    OPTIONAL = "optional"
    BROKEN = "broken"


@dataclass(frozen=True)
class HealthCheck:
    name: str
    state: State
    version: str = ""
    path: str = ""
    message: str = ""

    @property
    def works(self) -> bool:
        return self.state in (State.OK, State.OLD, State.SECOND_TIER)

    @property
    def is_optional(self) -> bool:
        return self.name in languages.LATEST


def known_names(words: Sequence[str]) -> list[str]:
    """Turns the user's words and aliases into the names of things to check.

    With no words, it returns all of them.
    """
    names: list[str] = []
    for word in words:
        if word.lower() in _GROUPS:
            names += _GROUPS[word.lower()]
            continue
        language = languages.find(word)
        name = (
            language.name
            if language
            else dict.fromkeys(("bubblewrap", "bwrap", "landlock"), SANDBOX).get(word.lower(), word.lower())
        )
        if name not in NAMES:
            raise ExpectedError(f"Unknown name '{word}'. The names are {', '.join([*NAMES, *_GROUPS])}.")
        names.append(name)
    return list(dict.fromkeys(names or NAMES))


def findings(names: Sequence[str] = NAMES, *, self_test: bool = True) -> Iterator[HealthCheck]:
    """Yields the result of checking each name, in order.

    Without `self_test`, a toolchain is only looked for and not run.
    """
    choice = choose_tier()
    machine = Machine(Sandbox(choice.tier or Tier.BUBBLEWRAP), config.load())
    special: dict[str, Callable[[], HealthCheck]] = {SANDBOX: lambda: _sandbox(choice), GUESSLANG: _guesslang}

    def finding(name: str) -> HealthCheck:
        if name in special:
            return special[name]()
        language = languages.of_toolchain(name)
        return (_framework if language.framework else _language)(machine, language, self_test)

    with ThreadPoolExecutor(allowed_cores()) as pool:
        try:
            yield from pool.map(finding, names)
        finally:
            machine.sandbox.stop()


def _sandbox(choice: TierChoice) -> HealthCheck:
    path = bubblewrap.find()
    if choice.tier is None:
        state = State.BROKEN if path else State.MISSING
        return HealthCheck(SANDBOX, state, path=str(path or ""), message=choice.refusal)
    gaps = "The sandbox in force. It shares the kernel, and jobs can read /usr and their toolchain."
    if choice.tier is Tier.BUBBLEWRAP:
        return HealthCheck(SANDBOX, State.OK, choice.tier, str(path), gaps)
    gaps += (
        " They also see the names of files and the command lines of processes, and disk use is only sampled."
        " A program that fails for want of /tmp, /dev/shm or a socket is ungraded."
    )
    if landlock.version() < landlock.SCOPED_VERSION:
        gaps += " Before Linux 6.12, a job that sets out to can signal your other processes."
    why = choice.failures.get(Tier.BUBBLEWRAP, "CODEEVAL_SANDBOX rules out bubblewrap, which is stronger.")
    return HealthCheck(SANDBOX, State.SECOND_TIER, choice.tier, message=f"{why} {gaps}")


def _guesslang() -> HealthCheck:
    try:
        guesslang.check()
    except ExpectedError as error:
        return HealthCheck(
            GUESSLANG, State.BROKEN if guesslang.is_installed() else State.MISSING, message=str(error)
        )
    return HealthCheck(
        GUESSLANG, State.OK, guesslang.REQUIREMENT.replace("==", " "), str(guesslang.wheel_path())
    )


def _framework(machine: Machine, language: Language, self_test: bool) -> HealthCheck:
    version = path = slow = ""
    try:
        toolchain = machine.toolchain(language)
        version, path = toolchain.label, str((*toolchain.framework, toolchain.compiler)[0])
        if self_test:
            slow = machine.self_test(language, execution=True)
    except FaultError as error:
        state = State.MISSING if error.fault.cause in (NOT_FOUND, NO_FRAMEWORK) else State.BROKEN
        return HealthCheck(language.name, state, version, path, str(error))
    return HealthCheck(language.name, State.OK, version, path, slow and f"It works only the slow way. {slow}")


def _language(machine: Machine, language: Language, self_test: bool) -> HealthCheck:
    version = path = slow = ""
    try:
        toolchain = machine.toolchain(language)
        version, path = toolchain.label, str(toolchain.compiler)
        if self_test:
            slow = machine.self_test(language)
    except FaultError as error:
        if error.fault.cause == NOT_FOUND and language.is_latest:
            advice = f"`codeeval-tui setup {language.name}` adds it, for code in {language.title}."
            return HealthCheck(language.name, State.OPTIONAL, message=f"Not installed. {advice}")
        state = State.MISSING if error.fault.cause == NOT_FOUND else State.BROKEN
        return HealthCheck(language.name, state, version, path, str(error))
    try:
        if self_test:
            slow = machine.self_test(language, execution=True) or slow
    except FaultError as error:
        if toolchain.version >= language.current:
            return HealthCheck(language.name, State.COMPILE_ONLY, version, path, str(error))
        return HealthCheck(language.name, State.BROKEN, version, path, str(error))
    if toolchain.version < language.current:
        advice = f"It may reject valid code. Run `codeeval-tui setup {language.name}`."
        return HealthCheck(language.name, State.OLD, version, path, advice)
    note = f"It works only the slow way. {slow}" if slow else ""
    note = f"{note} {config.ignored(language) if toolchain.libraries else ''}".strip()
    if language.is_latest and not slow:
        note = f"Optional, for newer code only: {path}"
    return HealthCheck(language.name, State.OK, version, path, note)
