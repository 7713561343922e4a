"""Finds weak tests by grading wrong programs that are made from a right one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from graders.audit import edge_cases, trivial
from graders.audit.mutants import Mutant, mutants_of
from graders.audit.program import MutableProgram
from graders.audit.solution import NONCE, Solution, TrialResult
from graders.judges import suites, test_code
from graders.languages.mutation import ArgumentType
from graders.model.finding import Finding, FindingKind, Strength
from graders.model.status import Status
from graders.model.verdict import Jobs, Verdict
from toolchains.job import Job, SourceFile

MOST_MUTANTS = 30
_MOST_TRIES = 45
_MOST_FUNCTIONS, _MOST_PARAMETERS = 2, 4
"""Edge cases are tried for at most this many functions, and this many parameters of each."""
_LEAST_SECONDS, _SLOWDOWN = 0.2, 3
"""A mutant's time limit is the first number of seconds, plus the second times the right program's time."""
_NOT_RUN = (Status.COMPILE_ERROR, Status.NO_CODE, Status.UNGRADED)


class _Target(NamedTuple):
    """A right program to mutate, and the function that grades other code in its place."""

    program: MutableProgram
    grade: Callable[[Solution, str], Jobs[TrialResult]]

    def passes(self, solution: Solution, code: str) -> Jobs[bool]:
        return (yield from self.grade(solution, code)).verdict.status is Status.PASSED


def measure(solution: Solution, passed: TrialResult) -> Jobs[tuple[Strength, list[Finding]]]:
    """Grades the mutants, trivial variants and edge cases of a solution. `passed` is its passing grading."""
    for target in _targets(solution, passed):
        for timed in _with_limits(solution, passed):
            # Nothing could be learnt from a mutant's failure if the unchanged code failed this way too.
            if (yield from target.passes(timed, target.program.code)):
                strength, survivors = yield from _try_mutants(timed, target)
                variants = yield from _try_trivial_variants(timed, target)
                return strength, [*variants, *survivors, *(yield from _try_edge_cases(timed, target))]
    return Strength(0, 0), []


def try_trivial_scripts(solution: Solution) -> Jobs[list[Finding]]:
    """Returns a finding for each trivial script that passes the stdin tests. It needs no right solution."""
    language = solution.benchmark.language(solution.reply, solution.problem).language
    takes_scripts = solution.benchmark.any_language or language == trivial.SCRIPT_LANGUAGE
    findings = []
    for script in trivial.scripts_for(solution.suite) if takes_scripts and solution.suite.stdin_tests else ():
        result = yield from solution.grade(_uncached, {"main.py": script.code}, trivial.SCRIPT_LANGUAGE)
        if result.verdict.status is Status.PASSED:
            findings.append(_finding_of(script))
    return findings


def _try_mutants(solution: Solution, target: _Target) -> Jobs[tuple[Strength, list[Finding]]]:
    survivors: list[Mutant] = []
    counted, by_part = 0, {part.name: 0 for part in solution.suite.parts}
    for mutant in islice(mutants_of(target.program), _MOST_TRIES):
        verdict = (yield from target.grade(solution, mutant.code)).verdict
        if verdict.status in _NOT_RUN:
            continue
        if verdict.status is Status.PASSED:
            survivors.append(mutant)
        for name in _parts_failed(verdict, solution):
            by_part[name] += 1
        if (counted := counted + 1) == MOST_MUTANTS:
            break
    findings = [
        Finding(FindingKind.SURVIVING_MUTANT, mutant.summary, mutant.diff(solution.name))
        for mutant in sorted(survivors, key=lambda mutant: mutant.node.start)
    ]
    return Strength(counted, counted - len(survivors), by_part), findings


def _try_edge_cases(solution: Solution, target: _Target) -> Jobs[list[Finding]]:
    if solution.suite.stdin_tests:
        return []
    functions = trivial.entry_points(target.program, solution.suite.entry_point)
    findings = []
    for entry in islice(edge_cases.entries(target.program, functions), _MOST_FUNCTIONS):
        # If the tests do not notice that the function always fails, its arguments are not what they lack.
        if (yield from target.passes(solution, entry.failing_when(target.program.mutation.true).code)):
            continue
        types = {}
        for name in islice(entry.parameters, _MOST_PARAMETERS):
            if type_ := entry.declared_type(name) or (yield from _tested_type(solution, target, entry, name)):
                types[name] = type_
        for probe in edge_cases.probes_of(entry, types):
            if not (yield from target.passes(solution, probe.mutant.code)):
                continue
            if not probe.example or (yield from target.passes(solution, probe.example)):
                findings.append(
                    Finding(FindingKind.UNTESTED_CASE, probe.summary, probe.mutant.diff(solution.name))
                )
    return findings


def _tested_type(
    solution: Solution, target: _Target, entry: edge_cases.EntryPoint, parameter: str
) -> Jobs[ArgumentType | None]:
    """Returns the type that an argument has in every test, for a language that does not declare types."""
    for type_ in target.program.mutation.guards.types:
        if type_.check and (yield from target.passes(solution, entry.requiring(parameter, type_))):
            return type_
    return None


def _parts_failed(verdict: Verdict, solution: Solution) -> list[str]:
    if verdict.status is Status.PASSED:
        return []
    statuses = suites.by_part(verdict, solution.suite).suites
    return [name for name, status in statuses.items() if status is not Status.PASSED]


def _try_trivial_variants(solution: Solution, target: _Target) -> Jobs[list[Finding]]:
    findings = []
    for variant in () if solution.suite.stdin_tests else trivial.variants_of(target.program, solution.suite):
        if (yield from target.passes(solution, variant.code)):
            findings.append(_finding_of(variant))
    return findings


def _finding_of(program: trivial.Trivial) -> Finding:
    return Finding(FindingKind.TRIVIAL_PROGRAM, f"a program that only {program.action} passes", program.code)


def _with_limits(solution: Solution, passed: TrialResult) -> list[Solution]:
    """Returns the solution with each time limit that is to be tried.

    The first is a short limit that soon ends a looping mutant. It is left out if it is not shorter than the
    solution's usual limit, which comes last.
    """
    seconds = _LEAST_SECONDS + _SLOWDOWN * max((run.cpu_seconds for run in passed.runs), default=0)
    usual = solution.seconds or min((run.limits.cpu_seconds for run in passed.runs), default=0)
    return [replace(solution, seconds=round(seconds, 1)), solution] if seconds < usual else [solution]


def _targets(solution: Solution, passed: TrialResult) -> Iterator[_Target]:
    """Yields the programs to mutate: the file that was run, as a user would edit it, then the reply's text.

    The text is the fallback for a benchmark that does not grade edited files, or whose file holds the
    solution as a string.
    """

    def uncached(job: Job) -> Job:
        return job if job.files in passed.programs else _uncached(job)

    def grade_file(name: str, graded: Solution, code: str) -> Jobs[TrialResult]:
        other_files = {file.name: file.text for file in passed.verdict.files if file.name != name}
        return graded.grade(uncached, {name: code, **other_files})

    def grade_text(graded: Solution, code: str) -> Jobs[TrialResult]:
        return graded.with_text(code).grade(uncached)

    files = passed.verdict.files
    if (project := solution.suite.project) and project.has_tests:
        files = tuple(file for file in files if type(file) is SourceFile)
    else:
        files = files[:1]
    programs = {
        file.name: parsed for file in files if (parsed := _program_in(file, solution, passed.language))
    }
    for name, program in sorted(programs.items(), key=lambda pair: -pair[1].own_size)[:1]:
        if mutants_of(program) or trivial.entry_points(program):
            yield _Target(program, partial(grade_file, name))
    if (text := MutableProgram.of(solution.reply.text, passed.language, bool)) and text.tree.is_valid:
        yield _Target(text, grade_text)


def _program_in(file: SourceFile, solution: Solution, language: str) -> MutableProgram | None:
    """Returns a file as a program in which only the solution's lines may be mutated.

    These are the lines that are in the reply's text or, in a project, the lines that are new.
    """
    suite = solution.suite
    code = test_code.solution_in(file.text, suite.code.read(), language) if suite.code else file.text
    if suite.project and file.name in suite.project.files:
        given = _lines(suite.project.files[file.name].read_text())
        return MutableProgram.of(code, language, lambda line: line not in given)
    program = MutableProgram.of(code, language, _lines(solution.reply.text).__contains__)
    if program and not suite.stdin_tests:
        program.leave_out_demonstration()
    return program


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")}


def _uncached(job: Job) -> Job:
    return replace(job, nonce=NONCE)
