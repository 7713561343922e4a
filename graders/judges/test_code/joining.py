"""Making one program of a solution and its test code, which reports whether the tests ran to their end."""

import re

from graders.judges.test_code.survey import CheckSurvey, top_level_functions
from graders.judges.test_code.swallowed_failures import swallows_failures
from graders.languages.profiles import convention_of, parse, profile_of
from graders.languages.testing import (
    FAILING_RETURN,
    Convention,
    Form,
    Pair,
    UnusableTestsError,
    class_in_use,
    with_lines,
)
from graders.replies.joining import ENTRY_POINTS, joined
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Edit, Source

MARKER = "The tests follow. An edit below this line changes nothing."
_CLOSERS = re.compile(r"[\s}]*\}[ \t]*+\n?")


def program(solution: str, tests: str, language: str, form: Form, entry_point: str = "") -> str:
    """Joins a solution and its tests into one program.

    Raises UnusableTestsError if the tests could not fail it. Tests may begin with the braces that the
    solution leaves open, as MultiPL-E's do.
    """
    if framework := re.search(form.frameworks, tests):
        raise UnusableTestsError(
            f"they are written for a test library that is not supported: `{framework[0]}`"
        )
    closers = match[0] if (match := _CLOSERS.match(tests)) else ""
    reply_source, test_source = _without_name_clashes(
        Pair(parse(solution, language), parse(tests[len(closers) :], language)), form
    )
    if swallows_failures(CheckSurvey(test_source, form)):
        raise UnusableTestsError("they catch their own failures, and do not fail the program for them")
    reply_source, test_source = form.adapt(Pair(reply_source, test_source))
    returns_status = _returns_status(CheckSurvey(test_source, form))
    test_source = _with_test_calls(CheckSurvey(test_source, form), reply_source, entry_point)
    if not (returns_status or CheckSurvey(test_source, form).reaches_check()):
        raise UnusableTestsError("they make no check that could fail the program")
    convention = convention_of(language)
    below = f"{form.comment} {MARKER}\n{closers}{_with_reports(test_source, form, convention)}"
    if form.joins_imports and test_source.imports:
        return convention.able_to_report(joined([reply_source.code, below], language))
    return convention.able_to_report(f"{reply_source.code.rstrip()}\n{below}")


def tests_own_code(solution: str, tests: str, language: str) -> bool:
    """Returns whether the tests name nothing that the solution defines, or define all of that themselves."""
    reply_source, test_source = parse(solution, language), parse(tests, language)
    if reply_source.has(r"\boperator\b"):  # the tests can use one without naming it
        return False
    assigned = re.findall(r"(?m)^[ \t]*+(?:\w++ )?[\w.$@]*?(\w++) ?(?:=|<-)", reply_source.masked[:100_000])
    names = (reply_source.names | {function.name for function in reply_source.functions}) - ENTRY_POINTS
    replaced = {function.name for function in test_source.functions}
    if (form := profile_of(language).form) and form.imports_solution(test_source) and not names & replaced:
        return False
    words = {*(name.split()[-1] for name in names), *assigned} - replaced
    return bool(names) and not any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", tests) for word in words)


def needs_own_file(solution: Source, tests: Source, form: Form) -> bool:
    return form.as_project is not None and (form.imports_solution(tests) or solution.has(form.module))


def _without_name_clashes(pair: Pair, form: Form) -> Pair:
    """Renames the solution's `main`, and each helper of the tests whose name the solution also uses."""
    solution, tests = pair
    if form.main:
        solution = solution.replacing(r"(?<![\w.])(main|Main)(?= ?\()(?<!new Main)", r"reply_\1")
        for name in solution.definitions & tests.definitions & {"Main", "Program", "Test", "Tests"}:
            solution = solution.replacing(rf"\b{name}\b", f"Reply{name}")
        functions = {function.name for function in top_level_functions(solution)}
        shared = functions & {function.name for function in top_level_functions(tests)} - ENTRY_POINTS
    else:
        bound = (
            {*tests.names, *re.findall(r"[\w$]+", _imports_of(tests))} if form.forbids_redeclaring else set()
        )
        shared = set(solution.names) & (bound | {function.name for function in tests.functions})
    for name in shared:
        if not re.search(rf"\b{re.escape(name)}\b", _imports_of(tests)):
            tests = tests.replacing(rf"(?<![\w.$-]){re.escape(name)}(?![\w-])", f"{name}_of_tests")
        else:
            solution = solution.replacing(rf"(?<![\w.$]){re.escape(name)}\b", f"{name}_of_reply")
    return Pair(solution, tests)


def _imports_of(tests: Source) -> str:
    return " ".join(re.findall(r"(?m)^.{0,200}?\brequire\(|^import .*", tests.masked))


def _returns_status(survey: CheckSurvey) -> bool:
    """Returns whether a `return` in `main` can fail the program. Anywhere else, `return` checks nothing."""
    masked = survey.tests.masked
    return survey.form.main_returns_status and any(
        FAILING_RETURN.search(masked, *entry) for entry in survey.entries
    )


def _with_test_calls(survey: CheckSurvey, solution: Source, entry_point: str) -> Source:
    """Adds a call of each test function that nothing calls, and a `main` if the tests need one."""
    tests, form = survey.tests, survey.form
    is_run_by_library = tests.has(form.runner) and not form.runner_script
    uncalled_tests = [] if is_run_by_library else list(survey.uncalled_tests())
    calls = "\n".join(
        filter(None, (_call(function, tests, form, entry_point) for function in uncalled_tests))
    )
    if not form.main:
        leaving = re.search(rf"(?m)^\(?(?:{form.exit}|done_testing|;done_testing)", tests.masked)
        place = leaving.start() if leaving else len(tests.code)
        return tests.edited([Edit(place, place, f"\n{calls}\n")] if calls else [])
    has_main = any(function.name in ENTRY_POINTS for function in tests.functions)
    if survey.entries:
        return tests if has_main else with_lines(tests, after=form.empty_main)
    if has_main:
        raise UnusableTestsError("their `main` has no braces")
    return _in_main(tests, solution, form, calls)


def _call(function: Declaration, tests: Source, form: Form, entry_point: str) -> str:
    required = [
        parameter
        for parameter in tests.parameters(function)
        if "=" not in parameter and "..." not in parameter
    ]
    takes_solution = form.passes_functions and entry_point and function.name == "check"
    if len(required) > (1 if takes_solution else 0):
        return ""
    if not form.lists_parameters and not re.search("(?i)test|^check$", function.name):
        return ""
    call = form.awaited_call if form.awaited_call and "async" in function.modifiers else form.call
    return call.replace("ARGUMENT", entry_point if required else "").replace("NAME", function.name)


def _in_main(tests: Source, solution: Source, form: Form, calls: str) -> Source:
    def is_loose(declaration: Declaration) -> bool:
        return declaration.is_loose or (declaration.role is Role.FUNCTION and form.is_local(declaration))

    defined = [
        declaration
        for declaration in tests.declarations
        if not is_loose(declaration) and not declaration.is_import
    ]
    in_definitions = {word for declaration in defined for word in tests.words_in(declaration)}
    definitions: list[str] = []
    body: list[str] = []
    for declaration in tests.declarations:
        if declaration.is_import:
            continue
        is_shared = declaration.role is Role.VARIABLE and declaration.name in in_definitions
        (body if is_loose(declaration) and not is_shared else definitions).append(tests.text(declaration))
    base = class_in_use(tests, solution)
    parts = {
        "BASE": base and form.base.format(base),
        "DEFINITIONS": "\n".join(definitions),
        "BODY": "\n".join([*body, calls]).rstrip(),
    }
    template = form.main_around(tests.with_code(parts["BODY"])) or form.main
    main = re.sub("|".join(parts), lambda slot: parts[slot[0]], template)
    return tests.with_code("\n".join([*map(tests.text, tests.imports), main]))


def _with_reports(tests: Source, form: Form, convention: Convention) -> str:
    """Adds the statements with which the tests report their start and their end."""

    def filled(template: str, **parts: str) -> str:
        parts |= {name: convention.report(name.lower()) for name in ("START", "END", "QUIT")}
        return re.sub("|".join(parts), lambda slot: parts[slot[0]], template)

    has_uncounted_checks = tests.has(r"\bthrow\b|\bexit(?:Code)?\b") or not tests.has(r"\bcodeeval\.")
    needs_helpers = tests.has(form.exit) or form.main or form.always_needs_helpers
    tests = tests.replacing(form.exit, form.own_exit)
    helpers = filled(form.helpers) if needs_helpers else ""
    if form.main:
        opening, closing = map(filled, form.guard)
        entries = CheckSurvey(tests, form).entries
        edits = [Edit(start, start, f" {opening}") for start, _ in entries]
        edits += [Edit(end, end, f"{closing} ") for _, end in entries if closing]
        guarded = tests.edited(edits).code
        return f"{helpers}\n{guarded}" if form.helpers_first else f"{guarded}\n{helpers}"
    script = form.runner_script if form.runner_script and tests.has(form.runner) else form.script
    body = filled(script, BODY=tests.code.strip("\n"), COUNTS="false" if has_uncounted_checks else "true")
    return f"{helpers}\n{body}".lstrip("\n")
