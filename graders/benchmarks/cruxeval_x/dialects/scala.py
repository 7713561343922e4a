from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, TRIPLE, Dialect

DIALECT = Dialect(
    short_name="scala",
    language="scala",
    marker="    }\n    def main",
    call="f(????)",
    checks=("assert(CALL.equals(VALUE));", "assert(CALL == VALUE);"),
    failure=r"AssertionError: assertion failed",
    proof=r';System.out.println("\nTOKEN")',
    closers="} }",
    strings=(TRIPLE, rf"(?:\b[sf])?{DOUBLE}", CHARACTER),
    interpolation=r"[sf][^$]*\$\{",
    tricks=r"\boverride\b",
    not_a_value=r"\bdef\b",
)
