from dataclasses import replace

from graders.benchmarks.cruxeval_x.dialects import js
from graders.benchmarks.cruxeval_x.notation import Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind

_MARKER = "declare var require: any;"

NOTATION = replace(
    js.NOTATION,
    forms=scalars("boolean", "number", "number", "string")
    | {
        ValueKind.LIST: Spelling("Array<@item>", "[@value]"),
        ValueKind.TUPLE: Spelling("[@items]", "[@value]"),
        ValueKind.DICT: Spelling("Map<@items>", "new @type([@value])", entry="[@key, @value]"),
        ValueKind.SET: Spelling("Set<@item>", "new @type([@value])"),
        ValueKind.OPTIONAL: Spelling("@item | null", empty="null"),
        ValueKind.ANY: Spelling("any", empty="null"),
    },
    text_dict=Spelling("Record<@items>", "{@value}", no_key="__proto__"),
    signature="function f(@parameters): @result {",
    parameter="@name: @type",
    tail=f"{_MARKER}\n{js.NOTATION.tail}",
    advice="",
)

DIALECT = replace(
    js.DIALECT, short_name="ts", language="typescript", marker=_MARKER, generics=True, notation=NOTATION
)
