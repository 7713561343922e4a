from dataclasses import replace

from graders.benchmarks.cruxeval_x.dialects import js
from graders.benchmarks.cruxeval_x.notation import Form, scalars
from graders.benchmarks.cruxeval_x.values import Kind

_MARKER = "declare var require: any;"

NOTATION = replace(
    js.NOTATION,
    forms=scalars("boolean", "number", "number", "string")
    | {
        Kind.LIST: Form("Array<@item>", "[@value]"),
        Kind.TUPLE: Form("[@items]", "[@value]"),
        Kind.DICT: Form("Map<@items>", "new @type([@value])", entry="[@key, @value]"),
        Kind.SET: Form("Set<@item>", "new @type([@value])"),
        Kind.OPTIONAL: Form("@item | null", empty="null"),
        Kind.ANY: Form("any", empty="null"),
    },
    text_dict=Form("Record<@items>", "{@value}", no_key="__proto__"),
    signature="function f(@parameters): @result {",
    parameter="@name: @type",
    tail=f"{_MARKER}\n{js.NOTATION.tail}",
    advice="",
)

DIALECT = replace(
    js.DIALECT, short_name="ts", language="typescript", marker=_MARKER, generics=True, notation=NOTATION
)
