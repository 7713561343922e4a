from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import BRACED_ESCAPE, Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

_ARRAY = Spelling(
    literal="[@value]", entry="@key => @value", keys=(ValueKind.INT, ValueKind.STR), text_keys=True
)

NOTATION = Notation(
    forms=untyped("null") | dict.fromkeys((ValueKind.LIST, ValueKind.TUPLE, ValueKind.DICT), _ARRAY),
    special="$",
    escape=BRACED_ESCAPE,
    header="<?php",
    signature="function f(@parameters) {",
    parameter="$@name",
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
    tricks=r"\b(?:eval|call_user_func\w*)\b",
    not_a_value=r"\b(?:function|fn) ?\(",
    notation=NOTATION,
)
