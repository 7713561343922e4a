"""How test code in C# checks, fails and reports."""

from graders.languages.testing import FINALLY, THROWS, Convention, Form, Pair, in_class, with_lines
from graders.syntax.source import Source

CONVENTION = Convention(
    failure=r"Assertion failed|System\.Exception: .*\n *+at [\w.]*Main\(",
    statement=r'System.Console.Error.Write("\nreport-"'
    r' + System.Environment.GetEnvironmentVariable("VARIABLE") + " TEXT\n");',
    closers="} }",
)
_MAIN = "class CodeevalTests BASE {\nDEFINITIONS\nstatic RESULT Main() {\nBODY\n}\n}"
_OF_MEMBERS = frozenset(("public", "private", "protected", "internal", "static"))


def adapt(pair: Pair) -> Pair:
    tests = pair.tests
    if tests.has(r"(?<!\.)\bDebug\.") and "System.Diagnostics" not in pair.solution.code + tests.code:
        tests = with_lines(tests, "using System.Diagnostics;")
    return Pair(in_class(pair.solution), tests)


def main_around(body: Source) -> str:
    """Returns the `Main` that the compiler would make for these top-level statements."""
    has_status = body.has(r"\breturn [^;{}]{1,200}+;\s*+\Z")
    if body.has(r"\bawait\b"):
        return _MAIN.replace("RESULT", f"async System.Threading.Tasks.Task{'<int>' if has_status else ''}")
    return _MAIN.replace("RESULT", "int") if has_status else ""


FORM = Form(
    check=rf"\bDebug\.(?:Assert|Fail)\(|{THROWS}",
    frameworks=r"\bNUnit\b|\bXunit\b|\[(?:Fact|Test|TestMethod)\]|\bTrace\.Assert",
    exit=r"\b(?:System\.)?Environment\.Exit\b",
    own_exit="Codeeval.Exit",
    helpers="static class Codeeval {"
    " public static void Exit(int status) { QUIT System.Environment.Exit(status); } }",
    main=_MAIN.replace("RESULT", "void"),
    main_around=main_around,
    is_local=lambda function: _OF_MEMBERS.isdisjoint(function.modifiers),
    awaited_call="await NAME(ARGUMENT);",
    guard=FINALLY,
    joins_imports=True,
    base=": {}",
    main_returns_status=True,
    adapt=adapt,
)
