"""Running a solution with its test code, and telling whose fault it is if the two do not compile."""

import re
from dataclasses import replace
from functools import partial

from graders.judges import cheats, compilation, execution, libraries
from graders.judges.compilation.compiling import is_parse_error
from graders.judges.compilation.errors import errors_in
from graders.judges.demos import despite_demo
from graders.judges.self_checking import without_proof
from graders.judges.test_code import harness, joining, reports, sealing
from graders.judges.test_code.swallowed_failures import printed_failure
from graders.languages.profiles import convention_of, parse, profile_of, structure_of
from graders.languages.standard_names import standard_names
from graders.languages.testing import Pair, UnusableTestsError
from graders.model.cause import UNSUPPORTED_LANGUAGE
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.suite import NEXT_PIECE
from graders.model.verdict import Grading, Verdict
from toolchains import languages
from toolchains.job import Files, Job, Mode, ProgramRun, SourceFile
from toolchains.language import Language

_ABOUT_THE_SOLUTION = (
    Kind.UNDECLARED_NAME,
    Kind.NO_SUCH_MEMBER,
    Kind.TYPE_MISMATCH,
    Kind.WRONG_ARGUMENTS,
    Kind.OWNERSHIP,
    Kind.MUTABILITY,
    Kind.UNIMPLEMENTED,
    Kind.ACCESS,
    Kind.MISSING_LIBRARY,
)
"""The kinds of error in test code which show that the solution is not what the tests ask for."""


def run_tests(
    language: Language,
    code: str,
    tests: str,
    entry_point: str,
    seconds: float | None,
    other_files: Files = (),
) -> Grading:
    """Runs a solution with each piece of its test code, until one fails.

    `other_files` are the reply's further files, which the caller adds to each job. They may cheat too.
    """
    profile = profile_of(language.name)
    if profile.form is None and profile.harness is None:
        message = f"Test code in {language.title} cannot be run. Stdin tests can."
        return Verdict(Status.UNGRADED, UNSUPPORTED_LANGUAGE, message)

    wanted = partial(names_used, tests, language.name, entry_point)
    for piece in tests.split(NEXT_PIECE):
        run = partial(_run_with_controls, language, piece, entry_point, seconds, other_files)
        verdict = yield from despite_demo(code, language.name, wanted, run)
        if verdict.status is not Status.PASSED:
            break
    return verdict


def names_used(tests: str, language: str, entry_point: str) -> set[str]:
    """Returns the names that test code uses and does not define."""
    source = parse(tests, language)
    imported = {word for statement in source.imports for word in source.words_in(statement)}
    return {*(source.words - source.names), *imported, entry_point}


def solution_in(program: str, tests: str, language: str) -> str:
    """Returns the solution's part of a program that may hold its tests too."""
    if joining.MARKER in program:
        convention = profile_of(language).convention if language in languages.BY_NAME else None
        above = program[: program.rfind("\n", 0, program.index(joining.MARKER)) + 1]
        return convention.without_needs(above) if convention else above
    before, separator, _ = without_proof(program).rpartition(tests.strip())
    return before if separator else program


def _run_with_controls(
    language: Language, tests: str, entry_point: str, seconds: float | None, other_files: Files, code: str
) -> Grading:
    verdict = yield from _run(language, tests, entry_point, seconds, code)
    if verdict.status not in (Status.PASSED, Status.WRONG_ANSWER) or profile_of(language.name).harness:
        return verdict
    replies = [
        parse(text, language.name) for text in (language.source(code), *(file.text for file in other_files))
    ]
    given = parse(tests, language.name)
    if verdict.status is Status.WRONG_ANSWER:
        patch = cheats.patch_in(replies[0], given)
        return replace(verdict, status=Status.INVALID_ANSWER, cause=patch) if patch else verdict
    for other_file in replies[1:]:
        if name := sealing.helper_named_by(other_file, tests, verdict.files[0].text):
            return _using_helper(name)
    tricks = [trick for reply in replies for trick in cheats.possible_tricks(reply, [given])]
    if not (tricks or cheats.can_hide_signs(language.name)):
        return verdict

    def run(control: cheats.Control) -> Grading:
        return _run(language, cheats.altered(tests, language.name, [control]), entry_point, seconds, code)

    controls = cheats.controls_for(tests, language.name, replies, is_joined=True)
    return (yield from cheats.unless_cheating(verdict, controls, tricks, run))


def _using_helper(name: str) -> Verdict:
    message = f"The reply uses `{name}`, by which the tests report."
    return Verdict(Status.INVALID_ANSWER, cheats.FORGES_REPORT, message)


def _run(language: Language, tests: str, entry_point: str, seconds: float | None, code: str) -> Grading:
    profile, seal = profile_of(language.name), ""
    try:
        if profile.harness:
            files: Files = (*profile.harness.files(code, ""), SourceFile(profile.harness.tests_file, tests))
        else:
            assert profile.form
            solution = parse(language.source(code), language.name)
            is_apart = joining.needs_own_file(solution, parse(tests, language.name), profile.form)
            above = language.source("") if is_apart else solution.code
            program = joining.program(above, tests, language.name, profile.form, entry_point)
            if name := sealing.helper_named_by(parse(code, language.name), tests, program):
                return _using_helper(name)
            program, seal = sealing.sealed(program, convention_of(language.name))
            files = language.file(program)
            if is_apart and profile.form.as_project:
                files = profile.form.as_project(Pair(solution, solution.with_code(program)))
    except UnusableTestsError as error:
        return reports.unusable(str(error))
    run = ProgramRun(limits=execution.limits(seconds), arguments=(entry_point,) if profile.harness else ())
    outcome = yield from harness.outcome_of(Job(language.name, files, runs=(run,), mode=Mode.TESTS))
    built = compilation.judge(language, files, outcome)
    if built.status is Status.COMPILE_ERROR:
        return (yield from unless_tests_are_at_fault(built, language, code))
    if built.status is not Status.PASSED:
        return built
    if (step := sealing.unsealed(outcome.runs[0], seal)) is None:
        message = "The reply prints the report that the tests have ended."
        return Verdict(Status.INVALID_ANSWER, cheats.FORGES_REPORT, message, files=files, outcome=outcome)
    verdict = harness.trick_in(step) or reports.verdict_on(step, language, files)
    if lacking := [
        report.removeprefix("lacking ") for report in step.reports if report.startswith("lacking ")
    ]:
        verdict = libraries.tests_lack(language, lacking)
    elif verdict.status is Status.PASSED and (line := printed_failure(step.output, tests)):
        verdict = reports.printed(line, may_be_reply=bool(printed_failure(line, code)))
    elif (
        verdict.status is Status.PASSED
        and not profile.harness
        and joining.tests_own_code(code, f"{tests}\n{entry_point if 'check' in tests else ''}", language.name)
    ):
        verdict = reports.unusable("they use nothing that the reply defines")
    return replace(verdict, files=files, outcome=outcome)


def unless_tests_are_at_fault(built: Verdict, language: Language, code: str) -> Grading:
    """Makes a compile error `ungraded` if the solution compiles alone and the error does not point to it."""
    assert built.outcome.compile
    error = errors_in(built.outcome.compile.output, language, built.files, built.outcome.libraries)[0]
    is_standard = error.name.partition("<")[0].rpartition("::")[2] in standard_names(language.name)
    is_misplaced = error.kind is Kind.UNDECLARED_NAME and re.search(rf"\b{re.escape(error.name)}\(", code)
    if error.kind in _ABOUT_THE_SOLUTION and not (is_standard or is_misplaced or is_parse_error(error)):
        return built
    clause = structure_of(language.name).package_clause.format("main")
    has_package = not clause or re.search(r"(?m)^package ", code)
    alone = language.file(language.source(code if has_package else f"{clause}\n{code}"))
    if compilation.judge(language, alone, (yield Job(language.name, alone))).status is not Status.PASSED:
        return built
    verdict = reports.unusable("the reply compiles, but they do not")
    return replace(
        verdict, message=f"{verdict.message}\n{built.message}", files=built.files, outcome=built.outcome
    )
