"""`doctor`: what this machine can grade."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from graders.errors import UserError
from graders.replies import guesslang
from graders.running.grader import machine_for
from graders.running.settings import Settings
from toolchains import languages
from toolchains.cores import allowed_cores
from toolchains.job import FaultError
from toolchains.language import Language
from toolchains.locate import NOT_FOUND
from toolchains.machine import Machine
from toolchains.sandbox import bubblewrap

SANDBOX = "bubblewrap"
GUESSLANG = "guesslang"
NAMES = (SANDBOX, GUESSLANG, *languages.BY_NAME)


class State(StrEnum):
    OK = "ok"
    OLD = "old"
    COMPILE_ONLY = "compile-only"
    MISSING = "missing"
    BROKEN = "broken"


@dataclass(frozen=True)
class Check:
    name: str
    state: State
    version: str = ""
    path: str = ""
    message: str = ""

    @property
    def works(self) -> bool:
        return self.state in (State.OK, State.OLD)


def known_names(words: Sequence[str]) -> list[str]:
    """Resolves aliases. No words means everything."""
    names = []
    for word in words:
        language = languages.find(word)
        name = (
            language.name
            if language
            else {"sandbox": SANDBOX, "bwrap": SANDBOX}.get(word.lower(), word.lower())
        )
        if name not in NAMES:
            raise UserError(f"Unknown name '{word}'. The names are {', '.join(NAMES)}.")
        names.append(name)
    return list(dict.fromkeys(names or NAMES))


def checks(names: Sequence[str] = NAMES, *, self_test: bool = True) -> Iterator[Check]:
    """In the order of the names. Without `self_test`, a language is only looked for."""
    machine = machine_for(None, Settings())
    special: dict[str, Callable[[], Check]] = {SANDBOX: partial(_sandbox, machine), GUESSLANG: _guesslang}

    def check(name: str) -> Check:
        return special[name]() if name in special else _language(machine, languages.BY_NAME[name], self_test)

    with ThreadPoolExecutor(allowed_cores()) as pool:
        try:
            yield from pool.map(check, names)
        finally:
            machine.sandbox.stop()


def _sandbox(machine: Machine) -> Check:
    path = bubblewrap.find()
    try:
        machine.sandbox.probe()
    except FaultError as error:
        return Check(
            SANDBOX, State.BROKEN if path else State.MISSING, path=str(path or ""), message=str(error)
        )
    covers = "The sandbox in force. It shares the kernel, and jobs can read /usr and their toolchain."
    return Check(SANDBOX, State.OK, path=str(path), message=covers)


def _guesslang() -> Check:
    try:
        guesslang.check()
    except UserError as error:
        return Check(
            GUESSLANG, State.BROKEN if guesslang.is_installed() else State.MISSING, message=str(error)
        )
    return Check(GUESSLANG, State.OK, guesslang.REQUIREMENT.replace("==", " "), str(guesslang.wheel_path()))


def _language(machine: Machine, language: Language, self_test: bool) -> Check:
    version = path = slow = ""
    try:
        toolchain = machine.toolchain(language)
        version, path = toolchain.label, str(toolchain.compiler)
        if self_test:
            slow = machine.self_test(language)
    except FaultError as error:
        state = State.MISSING if error.fault.cause == NOT_FOUND else State.BROKEN
        return Check(language.name, state, version, path, str(error))
    try:
        if self_test:
            slow = machine.self_test(language, execution=True) or slow
    except FaultError as error:
        if toolchain.version >= language.current:
            return Check(language.name, State.COMPILE_ONLY, version, path, str(error))
        return Check(language.name, State.BROKEN, version, path, str(error))
    if toolchain.version < language.current:
        advice = f"It may reject valid code. Run `codeeval-tui setup {language.name}`."
        return Check(language.name, State.OLD, version, path, advice)
    return Check(language.name, State.OK, version, path, f"It works only the slow way. {slow}" * bool(slow))
