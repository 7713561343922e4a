from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import SCALARS, ValueKind

NOTATION = Notation(
    forms=scalars("Bool", "Int64", "Float64", "String")
    | {
        ValueKind.LIST: Spelling("Vector{@item}", "@item[@value]"),
        ValueKind.TUPLE: Spelling("Tuple{@items}", "(@value)", single="(@value,)"),
        ValueKind.DICT: Spelling(
            "Dict{@items}", "@type(@value)", entry="@key => @value", keys=(*SCALARS, ValueKind.TUPLE)
        ),
        ValueKind.SET: Spelling("Set{@item}", "@type([@value])"),
        ValueKind.OPTIONAL: Spelling("Union{@item, Nothing}", empty="nothing"),
        ValueKind.ANY: Spelling("Any", empty="nothing"),
    },
    special="$",
    signature="function f(@parameters)::@result",
    parameter="@name::@type",
    end="end",
    check="    @test(@call == @value)",
    tail="using Test\n\n@testset begin\n    candidate = f\n@checks\nend\n",
)

DIALECT = Dialect(
    short_name="jl",
    language="julia",
    marker="using Test",
    checks=("@test(CALL == VALUE)\n",),
    interpolation=r"(?:\\.|[^\\$])*\$\(",
    tricks=r"\beval\b|\bBase\.:|\b(?:broken|skip) ?=",
    not_a_value=r"\bfunction\b",
    notation=NOTATION,
)
