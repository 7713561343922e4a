from graders.benchmarks.cruxeval_x.dialect import DOUBLE, HASH, SINGLE, TRIPLE, Dialect

DIALECT = Dialect(
    short_name="py",
    language="python",
    marker="def check(candidate):",
    checks=("assert CALL == VALUE\n",),
    failure=r"(?m)^AssertionError",
    proof=r'print("\nTOKEN")',
    strings=tuple(
        rf"(?:\b[rRbBfFuU]{{1,2}})?{string}" for string in (TRIPLE, r"'''.*?(?:'''|\Z)", DOUBLE, SINGLE)
    ),
    comments=HASH,
    interpolation=r"[rR]?[fF][^{]*\{",
    tricks=r"__\w+__|\b(?:eval|exec|globals|getattr|setattr|ANY)\b|\btype\([^()]*,",
    not_a_value=r"\blambda\b",
)
