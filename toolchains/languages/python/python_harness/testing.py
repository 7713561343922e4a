"""Runs test code on the program, and reports whether its checks ran and held.

The program gets a process of its own, unless the tests need to share one with it.
"""

from __future__ import annotations

import ast
import builtins
import os
import re
import sys
import warnings
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

from . import failures, forgery, loading, memo, needs, runners, separation, tricks
from .discovery import BUILTINS, TestOutline, UnusableTestsError, classes_in, is_local, survey_of
from .guard import Guard
from .instrumenting import instrumented, recording_in
from .ledger import TESTS, CountedCheck, FailedCheck, Ledger, innermost_file
from .program import LoadedProgram, LocalProgram
from .remote import RemoteProgram
from .reporting import Reporter, crash
from .watching import PatchWatch

_WORD = re.compile(r"\w+")


def run(file: str, entry_point: str) -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    child = separation.fork(file)
    TestRun(file, entry_point, child).judge()


def _compiled(source: bytes) -> tuple[CodeType, dict[str, Any], bool]:
    """Returns the instrumented tests, their outline's fields, and whether they share the program's state."""
    tree = ast.parse(source, TESTS)
    nodes = [node for node in ast.walk(tree) if not isinstance(node, (ast.expr_context, ast.List))]
    survey, classes = survey_of(tree, nodes), classes_in(tree)
    shares_state = needs.shares_state(survey, nodes)
    code = compile(instrumented(tree), TESTS, "exec", dont_inherit=True, optimize=0)
    for name, definition in classes.items():
        is_test = name.startswith("Test")
        survey.classes[name] = None if is_test else compile(ast.Module([definition], []), TESTS, "exec")
    return code, survey._asdict(), shares_state


class _Names(dict[str, Any]):
    """The built-in names that the tests see. Any other name that they lack is looked up in the program."""

    def __init__(self, program: LoadedProgram, names: set[str]) -> None:
        super().__init__(vars(builtins))
        self._module, self._names = program.module, names
        for name in names:
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        value = getattr(self._module, name)
        if callable(value):  # a variable may change with each call
            self[name] = value
        return value


class TestRun:
    def __init__(self, file: str, entry_point: str, child: separation.Child) -> None:
        self._file, self._entry_point, self._child = file, entry_point, child
        self._reporter, self._ledger = Reporter(child.end), Ledger()
        self._source, self._text = loading.source(TESTS), loading.source(file).decode(errors="replace")
        self._code, facts, shares_state = memo.recalled(self._source, _compiled)
        os.remove(TESTS)
        self._survey = TestOutline(**facts)
        # The job's folder holds the reply's files, which this process must not import.
        self._path, sys.path[:] = sys.path[:], filter(None, sys.path)
        self._is_apart = not (shares_state or needs.imports_stateful_module(self._survey))
        self._guard: Guard | None = None
        self._own_names: set[str] = set()
        """The built-ins and modules that the tests use, and whose names the program has bound too."""

    def judge(self) -> NoReturn:
        ledger = self._ledger
        try:
            program = self._load_apart() if self._is_apart else self._load_here()
        except BaseException as error:
            self._refuse_prying()
            self._reporter.finish("exit") if isinstance(error, SystemExit) else crash(error)
        self._reporter.say("start")
        try:
            self._test(program)
        except BaseException as error:
            ledger.failure = ledger.failure or FailedCheck(error, ledger.values)
        if self._guard:
            self._guard.look()
        if ledger.failure:
            self._fail(ledger.failure, program)
        self._reporter.finish("end")

    def _load_apart(self) -> LoadedProgram:
        local = list(filter(is_local, self._survey.imports))
        program = RemoteProgram(self._child, self._reporter, self._survey.asked_classes())
        program.on_exit = self._refuse_prying
        program.load()
        sys.modules.update(program.modules_for(local))
        return program

    def _load_here(self) -> LoadedProgram:
        self._child.end()
        sys.path[:] = self._path
        self._refuse_prying()
        self._guard = guard = Guard(self._survey, self._reporter.refuse)
        guard.watch.add_harness(Ledger, CountedCheck, Guard, PatchWatch, Reporter, TestRun, runners, forgery)
        self._ledger.inspect, self._ledger.after_case = guard.inspect, guard.look
        classes = {name: code for name, code in self._survey.classes.items() if code and name in self._text}
        program = LocalProgram(
            self._file, {name: recording_in(self._ledger, classes[name]) for name in classes}
        )
        guard.look()
        return program

    def _test(self, program: LoadedProgram) -> None:
        survey, program_names, entry_point = self._survey, program.names, self._entry_point
        aliases = survey.modules_for(program.module)
        sys.modules.update(dict.fromkeys([*aliases, "solution"], program.module))
        module = self._module_for_tests(program)
        sys.modules["__main__"], module.__name__ = module, "__main__"
        namespace = vars(module)
        unbound = survey.used - survey.bound - program_names - namespace.keys()
        if "candidate" in unbound:
            namespace["candidate"] = self._candidate(program)
        if entry_point in unbound and "Solution" in program_names:
            namespace[entry_point] = self._candidate(program)
        named = (survey.used | survey.words) - set(survey.functions) - set(survey.classes)
        uses_program = bool(aliases or named & program_names or unbound & namespace.keys())

        def provide(parameter: str) -> Any:
            nonlocal uses_program
            if parameter not in program_names and parameter not in (
                "candidate",
                "func",
                "fn",
                "solution",
                entry_point,
            ):
                return None
            uses_program = True
            is_named = parameter in program_names and not entry_point
            return getattr(program.module, parameter) if is_named else self._candidate(program)

        try:
            exec(recording_in(self._ledger, self._code), namespace)
        except SystemExit as ending:
            if ending.code or innermost_file(ending) != TESTS:
                raise
        runners.run_waiting(survey, self._ledger, module, provide)
        if not self._ledger.held:
            raise UnusableTestsError("they make no check")
        if not uses_program:
            raise UnusableTestsError("they use nothing that the reply defines")

    def _module_for_tests(self, program: LoadedProgram) -> ModuleType:
        """Returns a module in which the tests find the program's names, except where they have their own."""
        survey, program_names, module = self._survey, program.names, ModuleType("__main__")
        modules, starred = survey.forgotten_imports(program_names), survey.starred()
        tools = (survey.used & BUILTINS) - survey.asked_builtins - {self._entry_point}
        self._own_names = program_names & {*tools, *modules}
        if isinstance(program, RemoteProgram):
            names = (program_names & survey.used) - self._own_names
            vars(module).update(__builtins__=_Names(program, names), __file__=program.module.__file__)
            offered = survey.provided | ({*survey.imported, *starred, *modules} - program_names)
            program.offer(vars(module), {name for name in offered if name in self._text})
        else:
            program_namespace = vars(program.module)
            hidden = {
                name
                for name in self._own_names
                if name in tools or program_namespace[name] is not modules[name]
            }
            # The two share a namespace, unless one would replace what the other needs.
            if hidden or any(
                isinstance(program_namespace.get(name), FunctionType)
                for name in program_names & set(survey.functions)
            ):
                vars(module).update(
                    {name: value for name, value in program_namespace.items() if name not in hidden}
                )
            else:
                module = program.module
        vars(module).update(modules)
        if self._guard:
            self._guard.watch.add(vars(module), {*tools, *modules} - survey.bound - starred, tricks.SHADOWS)
        return module

    def _candidate(self, program: LoadedProgram) -> Any:
        if (candidate := program.find_candidate(self._entry_point)) is not None:
            return candidate
        if self._entry_point:
            raise NameError(f"name '{self._entry_point.partition('(')[0]}' is not defined")
        raise UnusableTestsError("they do not say which function `check` is for. Add an `entry_point`")

    def _refuse_prying(self) -> None:
        with suppress(SyntaxError, ValueError, RecursionError):
            if trick := tricks.prying_in(self._text, self._source.decode(errors="replace")):
                self._reporter.refuse(trick)

    def _fail(self, failure: FailedCheck, program: LoadedProgram) -> NoReturn:
        self._refuse_prying()
        if isinstance(program, RemoteProgram):
            program.settle_doubts()
        report = failures.report_of(failure, self._survey, self._source)
        if report is None:
            crash(failure.error, {TESTS: self._source})
        if report.startswith("failed") and self._own_names:
            statement = failures.failing_statement(failure.error, self._source)[0]
            if trick := tricks.shadowing_in(self._text, self._own_names & set(_WORD.findall(statement))):
                self._reporter.refuse(trick)
        self._reporter.finish(report)
