"""How test code in PHP checks, fails and reports."""

from graders.languages.php import modules
from graders.languages.testing import THROWS, Convention, Form, Pair, without

CONVENTION = Convention(
    failure=r"Test failed!|AssertionError",
    statement=r'\fwrite(STDERR, "\nreport-" . \getenv("VARIABLE") . " TEXT\n");',
)


def adapt(pair: Pair) -> Pair:
    opening = r"\A\s*+<\?php\s*+(?:declare\(strict_types ?= ?\d\);)?"
    solution = pair.solution
    if solution.masked.rfind("?>") > solution.masked.rfind("<?"):
        solution = solution.with_code(solution.code[: solution.masked.rfind("?>")])
    tests = without(without(pair.tests, opening), r"\?>\s*+\Z")
    return Pair(solution, tests.replacing(r"(?<![\w$>:])(exit|die) ?;", r"\1();"))


FORM = Form(
    check=rf"\bassert ?\(|\bdie ?\((?!0?\))|{THROWS}",
    exit=r"(?<![\w$>:])(?:exit|die)(?= ?\()",
    # Given a text, PHP's own `die` exits with 0, so this helper exits with 1 instead.
    helpers="function codeeval_exit($status = 0) {"
    " if (is_string($status)) { echo $status; $status = 1; } QUIT exit($status); }",
    adapt=adapt,
    imports_solution=modules.imports_solution,
    as_project=modules.as_project,
)
