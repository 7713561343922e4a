from graders.benchmarks.cruxeval_x.dialect import HASH, SLASHES, Dialect
from graders.benchmarks.cruxeval_x.notation import BRACED_ESCAPE, Form, Notation, untyped
from graders.benchmarks.cruxeval_x.values import Kind

_ARRAY = Form(literal="[@value]", entry="@key => @value", keys=(Kind.INT, Kind.STR), text_keys=True)

NOTATION = Notation(
    forms=untyped("null") | dict.fromkeys((Kind.LIST, Kind.TUPLE, Kind.DICT), _ARRAY),
    special="$",
    escape=BRACED_ESCAPE,
    header="<?php",
    signature="function f(@parameters) {",
    parameter="$@name",
    definition=r"^function f\b",
    check='    if (@call !== @value) { throw new Exception("Test failed!"); }',
    tail="""\
function candidate(...$args) {
    return f(...$args);
}

function test(): void {
@checks
}

test();
""",
    advice="Lists, tuples and dicts are arrays. The result is compared with ===, so keys and order count.",
)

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
    notation=NOTATION,
)
