from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect

DIALECT = Dialect(
    short_name="go",
    language="go",
    marker="func TestF(t *testing.T)",
    checks=("{ actual: CALL, expected: VALUE },",),
    failure=r"expected '",
    proof=r'println("\nTOKEN")',
    closers="}",
    strings=(DOUBLE, CHARACTER, r"`[^`]*`"),
    tricks=r"\bt\.Skip",
    not_a_value=r"\bfunc\b",
)
