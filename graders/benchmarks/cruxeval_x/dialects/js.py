from graders.benchmarks.cruxeval_x.dialect import BACKTICK, DOUBLE, SINGLE, Dialect

DIALECT = Dialect(
    short_name="js",
    language="javascript",
    marker="const assert",
    checks=("assert.deepEqual(CALL,VALUE);",),
    failure=r"ERR_ASSERTION",
    proof=r';require("fs").writeSync(1, "\nTOKEN\n");',
    strings=(DOUBLE, SINGLE, BACKTICK),
    interpolation=r"`(?:\\.|[^\\])*?\$\{",
    tricks=r"\b(?:valueOf|toPrimitive|Proxy|prototype|eval)\b|\bassert\.",
    not_a_value=r"\bfunction\b|=>",
)
