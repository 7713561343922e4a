from graders.benchmarks.cruxeval_x.dialect import HASH, SLASHES, Dialect

DIALECT = Dialect(
    short_name="php",
    language="php",
    marker="function candidate(...$args)",
    checks=("if (CALL !== VALUE) { throw",),
    failure=r"Test failed!",
    proof=r'echo "\nTOKEN\n";',
    comments=f"{SLASHES}|{HASH}",
    tricks=r"\b(?:eval|call_user_func\w*)\b",
    not_a_value=r"\b(?:function|fn) ?\(",
)
