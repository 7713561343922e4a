"""How test code in C checks, fails and reports."""

import re

from graders.languages.testing import THROWS, Convention, Form, Pair, with_lines, without

# The functions are declared by hand. A header would also declare names that the reply has forgotten to
# include, or defines itself.
CONVENTION = Convention(
    failure=r"Assertion `",
    statement='{ extern char *codeeval_get(const char *) __asm__("getenv");'
    ' extern int codeeval_print(int, const char *, ...) __asm__("dprintf");'
    r' codeeval_print(2, "\nreport-%s TEXT\n", codeeval_get("VARIABLE")); }',
    closers="}",
)


def adapt(pair: Pair) -> Pair:
    switch = r"(?m)^[ \t]*+# ?define (?:NDEBUG|assert)\b.*"
    solution, tests = (
        pair.solution.replacing(switch, ""),
        without(pair.tests, r'(?m)^# ?(?:define NDEBUG\b|include "solution\.[ch]).*'),
    )
    if tests.has(r"\bassert\(") and not re.search(r"<c?assert|define assert", solution.code + tests.code):
        tests = with_lines(tests, "#include <assert.h>")
    return Pair(solution, tests)


FORM = Form(
    check=rf"\bassert\s{{0,20}}+\(|\babort\(|{THROWS}|\bEXIT_FAILURE\b",
    frameworks=r"gtest|catch2|catch\.hpp|doctest|boost/test|CppUTest|cmocka|criterion/|unity\.h|<check\.h>",
    exit=r"(?<![\w.>])(?:std::)?exit\b",
    helpers="static int codeeval_start(void) { START return 0; }\n"
    "static void codeeval_end(int *guard) { END }\n"
    "static void codeeval_exit(int status) { QUIT __builtin_exit(status); }",
    main="DEFINITIONS\nint main(void) {\nBODY\n}",
    guard=("__attribute__((cleanup(codeeval_end))) int codeeval_guard = codeeval_start();", ""),
    helpers_first=True,
    main_returns_status=True,
    adapt=adapt,
)
