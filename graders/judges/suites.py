"""Judging a reply by whichever kind of tests its suite has."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from graders.judges import (
    call_tests,
    comparers,
    compilation,
    execution,
    projects,
    several_files,
    stdin_tests,
    test_code,
)
from graders.judges.demos import despite_demo
from graders.judges.readings import better_of, grade_edits, grade_extracted
from graders.judges.suite_settings import graded_under, test_code_of
from graders.languages.profiles import parse, profile_of
from graders.model.cause import NO_CODE, NO_TESTS, UNSUPPORTED_LANGUAGE, UNUSABLE_TESTS
from graders.model.status import Status
from graders.model.suite import NEXT_PIECE, CallTest, Changes, Project, Suite
from graders.model.verdict import Grading, Verdict
from graders.replies import tries
from graders.replies.blocks import Block
from graders.replies.continuation import is_unfinished_code, program_after
from graders.replies.named_files import named_files
from graders.replies.parsed import parse_reply
from graders.replies.program import find_program
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import Files
from toolchains.language import Language


def grade_reply(
    reply: str,
    language: str,
    suite: Suite | None = None,
    seconds: float | None = None,
    prompt: str = "",
    *,
    runs_all: bool = True,
    earlier: Sequence[str] = (),
) -> Grading:
    """Finds the code in a reply and runs it on the suite. Without a suite, the code is only compiled.

    Unless `runs_all` is true, grading stops at the first stdin test that fails. In a project, the reply
    edits the files as the `earlier` replies have left them.
    """
    if suite and suite.project and language in languages.BY_NAME:
        return (yield from _grade_in_project(earlier, reply, language, suite, seconds, prompt, runs_all))
    parsed = parse_reply(reply)
    if suite is None or language not in languages.BY_NAME or not parsed.blocks:
        return (yield from compilation.grade(reply, language, seconds, prompt))
    start = prompt if not suite.stdin_tests and is_unfinished_code(prompt, language) else ""
    wanted = wanted_by(suite) if len(parsed.blocks) == 1 else _wanted_of_reply(suite, language)
    program = program_after(start, parsed, language, wanted, prompt)
    grade = partial(_grade_solution, name=language, suite=suite, seconds=seconds, runs_all=runs_all)
    as_one_file = grade_extracted(program, grade)
    if files := named_files(parsed, languages.BY_NAME[language]):
        sources = several_files.SolutionFiles(languages.BY_NAME[language], Project(), files)
        arranged = several_files.arrange(sources, suite, _wanted_of_reply(suite, language))
        if arranged and arranged.beside:
            as_files = several_files.with_files(
                grade(arranged.code, other_files=arranged.other_files), arranged, suite.checker
            )
            return (yield from better_of(as_files, as_one_file))
    return (yield from as_one_file)


def grade_changes(
    changes: Changes, language: str, suite: Suite, seconds: float | None = None, runs_all: bool = True
) -> Grading:
    """Applies changes to the suite's project, and runs its tests. Without any, the changes are compiled."""
    project, known = suite.project or Project(), languages.BY_NAME[language]
    if project.must_pass or (project.test_files and projects.tests_in(project, language)):
        return (yield from projects.run_project(known, project, changes, seconds or suite.seconds))
    sources = several_files.SolutionFiles(
        known, project, {path: text for path, text in changes.items() if path not in project.test_files}
    )
    if not suite.has_tests:
        return (yield from several_files.compile_changes(sources, seconds))
    if not project.test_files:
        return (yield from _grade_sources(sources, suite, seconds, runs_all))
    scripts = {path: Suite(code=Blob(sources.text(path))) for path in sources.test_scripts}
    gradings = {
        path: _grade_sources(sources, script, seconds, runs_all, path) for path, script in scripts.items()
    }
    return (yield from several_files.run_scripts(gradings))


def grade_edited(
    reply: str,
    files: Mapping[str, str],
    language: str,
    suite: Suite,
    seconds: float | None,
    earlier: Sequence[str],
) -> Grading:
    """Grades a reply with the user's edit of the first of the files that it was run as."""
    (path, code), project, known = next(iter(files.items())), suite.project, languages.BY_NAME.get(language)
    alone = grade_program(code, language, suite, seconds, runs_all=False)
    if known is None:
        return alone
    if project:
        sources = several_files.SolutionFiles(
            known, project, tries.read_after(earlier, reply, project, language).changes
        )
    else:
        sources = several_files.SolutionFiles(known, Project(), named_files(parse_reply(reply), known))
    if project and (project.has_tests or not suite.has_tests):
        is_own_name = path in project.files or path in sources.changes or not sources.changed
        changes = {**sources.changes, path if is_own_name else sources.changed[0]: code}
        return grade_changes(changes, language, suite, seconds, runs_all=False)
    arranged = several_files.arrange(sources, suite, _wanted_of_reply(suite, language))
    if arranged and arranged.only_imports and path in sources.changes:
        edited = several_files.SolutionFiles(known, sources.project, {**sources.changes, path: code})
        return _grade_sources(edited, suite, seconds, runs_all=False)
    is_among_files = arranged and (project or arranged.beside)
    return several_files.with_files(alone, arranged, suite.checker) if arranged and is_among_files else alone


def _grade_in_project(
    earlier: Sequence[str],
    reply: str,
    language: str,
    suite: Suite,
    seconds: float | None,
    prompt: str,
    runs_all: bool,
) -> Grading:
    """Grades a reply to a problem with a project.

    If the project has only tests, a solution in one file is put where they expect it.
    """
    project, known = suite.project or Project(), languages.BY_NAME[language]
    grade = partial(grade_changes, language=language, suite=suite, seconds=seconds, runs_all=runs_all)
    edited = tries.read_after(earlier, reply, project, language)
    sources = several_files.SolutionFiles(known, project, edited.changes)
    if (
        project.files
        or not project.test_files
        or edited.problems
        or edited.refused
        or len(sources.changed) > 1
    ):
        return grade_edits(edited, grade)
    if sources.changed and (sources.is_linked or sources.is_imported_by_tests(sources.changed[0])):
        return grade_edits(edited, grade)
    tests = Suite(code=Blob("\n".join(map(sources.text, sources.test_paths))))
    program = find_program(parse_reply(reply), language, _wanted_of_reply(tests, language), prompt)
    data = {path: text for path, text in edited.changes.items() if path not in sources.changed}

    def grade_in_place(code: str) -> Grading:
        path = several_files.expected_path(code, sources)
        # The path is marked as shown to the model, or it could be refused for lying among the tests.
        asking = replace(suite, project=replace(project, shown=(path,)))
        return grade({**data, path: f"{code}\n"}, suite=asking)

    return grade_extracted(program, grade_in_place)


def _grade_sources(
    sources: several_files.SolutionFiles,
    suite: Suite,
    seconds: float | None,
    runs_all: bool,
    tests_path: str = "",
) -> Grading:
    name = sources.language.name
    if (arranged := several_files.arrange(sources, suite, _wanted_of_reply(suite, name), tests_path)) is None:
        return Verdict(Status.NO_CODE, NO_CODE, f"The project has no {sources.language.title} file to run.")
    grading = _grade_solution(
        arranged.code, name, suite, seconds, runs_all=runs_all, other_files=arranged.other_files
    )
    return (yield from several_files.with_files(grading, arranged, suite.checker))


def _wanted_of_reply(suite: Suite, language: str) -> set[str]:
    """Returns the names that the tests may expect, without those that the tests define themselves.

    The reply's own tests may have those same names.
    """
    if suite.code is None or suite.entry_point:
        return wanted_by(suite)
    tests = parse(suite.code.read(), language)
    members = {member.name for declaration in tests.exposed for member in declaration.members}
    return wanted_by(suite) - tests.definitions - members


def grade_found(
    reply: str, language: str, wanted: Set[str], prompt: str, grade: Callable[[str], Grading]
) -> Grading:
    """Grades the program in a reply. `prompt` is code that the reply may continue."""
    return grade_extracted(program_after(prompt, parse_reply(reply), language, wanted), grade)


def wanted_by(suite: Suite) -> set[str]:
    """Returns the names that a suite's tests may expect of a program."""
    if suite.call_tests or (suite.code and suite.entry_point):
        return {*re.findall(r"\w+", suite.entry_point), "Solution"}
    words = set(re.findall(r"\w[\w-]*|\w+", suite.code.read())) if suite.code else set()
    return (words | {part for word in words for part in word.split("-")}) - {"main", "Main"}


def grade_program(
    code: str, name: str, suite: Suite, seconds: float | None = None, *, runs_all: bool = True
) -> Grading:
    """Runs a whole program in the named language. If the suite is test code, the program may hold it."""
    if suite.code and suite.code.read().strip():
        code = test_code.solution_in(code, suite.code.read(), name)
    return (yield from _grade_solution(code, name, suite, seconds, runs_all=runs_all))


def _grade_solution(
    code: str, name: str, suite: Suite, seconds: float | None, *, runs_all: bool, other_files: Files = ()
) -> Grading:
    if (language := languages.BY_NAME.get(name)) is None:
        return compilation.without_language(name, Block(code))
    if language.execution is None:
        return Verdict(Status.UNGRADED, UNSUPPORTED_LANGUAGE, f"{language.title} cannot be executed.")
    if suite.unsupported:
        return Verdict(
            Status.UNGRADED, UNUSABLE_TESTS, f"The problem cannot be graded here: {suite.unsupported}."
        )
    grade = partial(_run_suite, language, suite, seconds or suite.seconds or None, runs_all, other_files)
    return (yield from graded_under(suite, code, name, grade))


def _run_suite(
    language: Language, suite: Suite, seconds: float | None, runs_all: bool, other_files: Files, code: str
) -> Grading:
    name = language.name
    if suite.stdin_tests:
        limits, comparer = execution.limits(seconds), comparers.comparer_of(suite)
        rules = stdin_tests.StdinRules(limits, comparer, suite.checker, runs_all=runs_all)
        files = language.file(language.source(code))
        return (yield from stdin_tests.run_tests(language, files, suite.stdin_tests, rules))
    if suite.call_tests and profile_of(name).harness is None:
        return Verdict(
            Status.UNGRADED, UNSUPPORTED_LANGUAGE, f"Call tests cannot be run in {language.title}."
        )
    if suite.call_tests:

        def accepts(test: CallTest, expected: Any, actual: Any) -> bool:
            return comparers.values_within(
                comparers.as_in_json(expected), comparers.as_in_json(actual), suite.tolerance
            )

        return (
            yield from grade_calls(
                language, code, suite, call_tests.CallRules(seconds or execution.DEFAULT_SECONDS, accepts)
            )
        )
    if suite.code is None or not suite.code.read().strip():
        return Verdict(Status.UNGRADED, NO_TESTS, "The problem has no tests.")
    tests = test_code_of(suite, name)
    pieces = tests.split(NEXT_PIECE)
    if framework := projects.framework_for(pieces[0], name):
        wanted = partial(test_code.names_used, tests, name, suite.entry_point)
        runs = (
            partial(projects.run_test_code, language, framework, piece, seconds, other_files=other_files)
            for piece in pieces
        )
        gradings = {
            f"part {number}": despite_demo(code, name, wanted, run) for number, run in enumerate(runs, 1)
        }
        return (yield from several_files.run_scripts(gradings))
    return (yield from test_code.run_tests(language, code, tests, suite.entry_point, seconds, other_files))


def grade_calls(
    language: Language, code: str, suite: Suite, rules: call_tests.CallRules, prelude: str = ""
) -> Grading:
    """Grades Python code on call tests, with the prelude run before it.

    If the code never lets the tests begin, it is graded again without its example usage.
    """
    harness = profile_of(language.name).harness
    assert harness
    return despite_demo(
        code,
        language.name,
        lambda: wanted_by(suite),
        lambda solution: call_tests.run_tests(language, harness.files(solution, prelude), suite, rules),
    )


def by_part(verdict: Verdict, suite: Suite) -> Verdict:
    """Returns the verdict with a status for each named part of the suite.

    A part passes if those before it do too.
    """
    if verdict.status is Status.UNGRADED:
        return verdict
    ends = accumulate(part.size for part in suite.parts)
    statuses = {
        part.name: Status.PASSED if verdict.counts.total and end <= verdict.counts.passed else verdict.status
        for part, end in zip(suite.parts, ends, strict=True)
    }
    return replace(verdict, suites=statuses)
