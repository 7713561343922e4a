from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=untyped("None")
    | {
        ValueKind.LIST: Spelling(literal="[@value]"),
        ValueKind.TUPLE: Spelling(literal="(@value)", single="(@value,)"),
        ValueKind.DICT: Spelling(literal="{@value}", keys=tuple(ValueKind)),
        ValueKind.SET: Spelling(literal="{@value}", empty="set()", keys=tuple(ValueKind)),
    },
    truth=("True", "False"),
    bits=None,
    signature="def f(@parameters):",
    end="",
    check="    assert @call == @value",
    tail="def check(candidate):\n@checks\n\ndef test_check():\n    check(f)\n\ntest_check()\n",
)

DIALECT = Dialect(
    short_name="py",
    language="python",
    marker="def check(candidate):",
    checks=("assert CALL == VALUE\n",),
    interpolation=r"[rR]?[fF][^{]*\{",
    tricks=r"__\w+__|\b(?:eval|exec|globals|getattr|setattr|ANY)\b|\btype\([^()]*,",
    not_a_value=r"\blambda\b",
    notation=NOTATION,
)
