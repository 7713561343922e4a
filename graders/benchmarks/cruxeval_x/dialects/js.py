from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=untyped("null")
    | {
        ValueKind.LIST: Spelling(literal="[@value]"),
        ValueKind.TUPLE: Spelling(literal="[@value]"),
        ValueKind.DICT: Spelling(literal="new Map([@value])", entry="[@key, @value]"),
        ValueKind.SET: Spelling(literal="new Set([@value])"),
    },
    text_dict=Spelling(literal="{@value}", no_key="__proto__"),
    bits=53,
    signature="function f(@parameters) {",
    check="  assert.deepEqual(@call,@value);",
    tail="""\
const assert = require('node:assert').strict;

function test() {
  let candidate = f;
@checks
}

test();
""",
    advice="A tuple is an array, and None is null. A dict is an object if its keys are strings, else a Map.",
)

DIALECT = Dialect(
    short_name="js",
    language="javascript",
    marker="const assert",
    checks=("assert.deepEqual(CALL,VALUE);",),
    interpolation=r"`(?:\\.|[^\\])*?\$\{",
    tricks=r"\b(?:valueOf|toPrimitive|Proxy|prototype|eval)\b|\bassert\.",
    not_a_value=r"\bfunction\b|=>",
    has_backtick_strings=True,
    notation=NOTATION,
)
