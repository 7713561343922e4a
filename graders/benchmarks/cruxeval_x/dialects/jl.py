from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, HASH, TRIPLE, Dialect

DIALECT = Dialect(
    short_name="jl",
    language="julia",
    marker="using Test",
    checks=("@test(CALL == VALUE)\n",),
    failure=r"Test Failed",
    proof=r'println("\nTOKEN")',
    strings=(TRIPLE, DOUBLE, CHARACTER),
    comments=HASH,
    interpolation=r"(?:\\.|[^\\$])*\$\(",
    tricks=r"\beval\b|\bBase\.:|\b(?:broken|skip) ?=",
    not_a_value=r"\bfunction\b",
)
