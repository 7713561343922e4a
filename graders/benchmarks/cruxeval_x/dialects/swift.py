from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import BRACED_ESCAPE, Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=scalars("Bool", "Int", "Double", "String")
    | {
        ValueKind.LIST: Spelling("[@item]", "[@value]", empty="@type()"),
        # A tuple is not Equatable. The tail defines == for lists of tuples, but no other container can hold
        # one.
        ValueKind.TUPLE: Spelling("(@items)", "(@value)", sizes=range(2, 7), without=(ValueKind.TUPLE,)),
        ValueKind.DICT: Spelling("[@key: @item]", "[@value]", empty="@type()", without=(ValueKind.TUPLE,)),
        ValueKind.SET: Spelling("Set<@item>", "@type([@value])"),
        ValueKind.OPTIONAL: Spelling(
            "@item?", "Optional(@value)", empty="Optional<@item>.none", without=(ValueKind.TUPLE,)
        ),
    },
    escape=BRACED_ESCAPE,
    header="import Foundation",
    signature="func f(@parameters) -> @result {",
    parameter="@name: @type",
    argument="@name: @value",
    check="assert(@call == @value)",
    tail="""\
}


func ==(left: [some Any], right: [some Any]) -> Bool {
    return String(reflecting: left) == String(reflecting: right)
}

@checks
""",
)

DIALECT = Dialect(
    short_name="swift",
    language="swift",
    marker="}\n\n\nfunc ==(left",
    call="f(????)",
    checks=("assert(CALL == VALUE)",),
    interpolation=r"(?:\\[^(]|[^\\])*\\\(",
    generics=True,
    not_a_value=r"\b(?:func|return)\b",
    literal_words="true false nil Bool Int Double String Set Optional none",
    notation=NOTATION,
)
