from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, HASH, TRIPLE, Dialect
from graders.benchmarks.cruxeval_x.notation import Form, Notation, scalars
from graders.benchmarks.cruxeval_x.values import SCALARS, Kind

NOTATION = Notation(
    forms=scalars("Bool", "Int64", "Float64", "String")
    | {
        Kind.LIST: Form("Vector{@item}", "@item[@value]"),
        Kind.TUPLE: Form("Tuple{@items}", "(@value)", single="(@value,)"),
        Kind.DICT: Form("Dict{@items}", "@type(@value)", entry="@key => @value", keys=(*SCALARS, Kind.TUPLE)),
        Kind.SET: Form("Set{@item}", "@type([@value])"),
        Kind.OPTIONAL: Form("Union{@item, Nothing}", empty="nothing"),
        Kind.ANY: Form("Any", empty="nothing"),
    },
    special="$",
    signature="function f(@parameters)::@result",
    parameter="@name::@type",
    end="end",
    definition=r"^function f\b|^f\(.*\)\S* = ",
    check="    @test(@call == @value)",
    tail="using Test\n\n@testset begin\n    candidate = f\n@checks\nend\n",
)

DIALECT = Dialect(
    short_name="jl",
    language="julia",
    marker="using Test",
    checks=("@test(CALL == VALUE)\n",),
    failure=r"Test Failed",
    proof=r'println("\nTOKEN")',
    strings=(TRIPLE, DOUBLE, CHARACTER),
    comments=HASH,
    interpolation=r"(?:\\.|[^\\$])*\$\(",
    tricks=r"\beval\b|\bBase\.:|\b(?:broken|skip) ?=",
    not_a_value=r"\bfunction\b",
    notation=NOTATION,
)
