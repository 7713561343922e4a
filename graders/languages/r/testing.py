"""How test code in R checks, fails and reports."""

from graders.languages.testing import Convention, Form

CONVENTION = Convention(
    failure=r"(?:is not|are not all) TRUE|are not equal",
    statement=r'base::cat("\nreport-", Sys.getenv("VARIABLE"), " TEXT\n", sep = "", file = stderr());',
    negation="!all({})",  # An empty vector passes `stopifnot`, and so does its plain negation.
)

FORM = Form(
    comment="#",
    check=r"\bstop(?:ifnot)?\(|\bexpect_\w++\("
    r"|\bq(?:uit)?\([^()\n]{0,80}?(?:status ?= ?(?!0\b)\S|, ?[1-9])",
    exit=r"(?<![\w.$:])q(?:uit)?(?=\()",
    helpers="codeeval_exit <- function(...) { QUIT quit(...) }",
    passes_functions=True,
)
