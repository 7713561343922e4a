from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect

DIALECT = Dialect(
    short_name="d",
    language="d",
    marker="unittest",
    checks=(
        "auto result = CALL;\n        assert(!result.isNull && result.get == VALUE);",
        "auto result = CALL;\n        assert(result.isNull);",
        "assert(CALL == VALUE);",
    ),
    failure=r"AssertError@main|main\.d\(\d+\): \[unittest\] Assertion failure",
    proof=r'{ import core.stdc.stdio : puts; puts("\nTOKEN"); }',
    closers="} void main ( ) { }",
    strings=(DOUBLE, CHARACTER, r"`[^`]*`"),
    tricks=r"\b(?:opEquals|mixin)\b",
    not_a_value=r"\b(?:result|return)\b",
)
