"""How test code in Bash checks, fails and reports."""

import re

from graders.languages.testing import Convention, Form, Pair, without
from graders.syntax.source import Edit

CONVENTION = Convention(failure=None, statement=r'printf "\nreport-%s TEXT\n" "$VARIABLE" >&2;')

_CONDITION = re.compile(
    r"(?m)^[ \t]*+(?:\[\[? .* \]\]?|(?:test|diff|cmp) .*\S|.*\| ?grep -q.*\S)(?=[ \t]*+$)"
)


def adapt(pair: Pair) -> Pair:
    """Makes each condition that stands alone fail the script, unless it is a helper function's result."""
    solution, tests = pair
    helpers = [
        function
        for function in tests.functions
        if "test" not in function.name.lower() and function.name != "check"
    ]
    lines = [
        line
        for line in _CONDITION.finditer(tests.masked)
        if not any(function.start < line.start() < function.end for function in helpers)
        and not re.search(r"\\$|&& *+(?!\[)\S.*(?<!\])$|\|\| *+(?!\[)\S.*(?<!\])$", line[0])
        and not re.compile(r"\s*+(?:then|do)\b").match(tests.masked, line.end())
    ]
    tests = tests.edited(Edit(line.end(), line.end(), " || exit 1") for line in lines)
    return Pair(solution, without(tests, r"(?m)^(?:source|\.) \S*solution\.sh\S*"))


FORM = Form(
    comment="#",
    check=r"\bexit (?!0\b)",
    frameworks=r"(?m)^@test |\bshunit2\b",
    helpers='codeeval_exit() { local status=${1-$?}; QUIT exit "$status"; }',
    call="NAME || exit 1",
    script="START\nBODY\ncodeeval_exit",
    always_needs_helpers=True,
    lists_parameters=False,
    adapt=adapt,
)
