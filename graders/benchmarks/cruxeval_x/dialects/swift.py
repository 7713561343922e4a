from graders.benchmarks.cruxeval_x.dialect import DOUBLE, TRIPLE, Dialect

DIALECT = Dialect(
    short_name="swift",
    language="swift",
    marker="}\n\n\nfunc ==(left",
    call="f(????)",
    checks=("assert(CALL == VALUE)",),
    failure=r"Assertion failed",
    proof=r'print("\nTOKEN")',
    strings=(TRIPLE, DOUBLE),
    interpolation=r"(?:\\[^(]|[^\\])*\\\(",
    generics=True,
    not_a_value=r"\b(?:func|return)\b",
)
