from graders.benchmarks.cruxeval_x.dialect import BACKTICK, DOUBLE, HASH, SINGLE, Dialect

DIALECT = Dialect(
    short_name="r",
    language="r",
    marker="test_humaneval",
    checks=("stopifnot(isTRUE(all.equal(CALL, VALUE)))\n",),
    failure=r"is not TRUE",
    proof=r'cat("\nTOKEN\n")',
    strings=(DOUBLE, SINGLE, BACKTICK),
    comments=HASH,
    tricks=r"<<-|\b(?:eval|assign|do\.call) ?\(",
    not_a_value=r"\bfunction\b",
)
