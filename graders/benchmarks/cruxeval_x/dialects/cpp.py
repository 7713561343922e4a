from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect

DIALECT = Dialect(
    short_name="cpp",
    language="cpp",
    marker="}\nint main()",
    checks=("assert(CALL == VALUE);",),
    failure=r"Assertion `",
    proof=r'__builtin_puts("\nTOKEN");',
    closers="}",
    strings=(r'R"\(.*?\)"', DOUBLE, CHARACTER),
    generics=True,
    tricks=r"\b(?:operator|struct)\b|#",
    not_a_value=r"\breturn\b",
)
