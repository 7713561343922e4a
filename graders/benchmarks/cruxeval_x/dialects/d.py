from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=scalars("bool", "long", "double", "string", suffix="L")
    | {
        ValueKind.LIST: Spelling("@item[]", "[@value]", empty="(@type).init"),
        ValueKind.TUPLE: Spelling("Tuple!(@items)", "tuple(@value)", sizes=range(1, 100)),
        ValueKind.DICT: Spelling("@item[@key]", "[@value]", empty="(@type).init"),
        ValueKind.OPTIONAL: Spelling("Nullable!(@item)", "@type(@value)", empty="@type.init"),
    },
    header="import std.algorithm;\nimport std.array;\nimport std.typecons;",
    signature="@result f(@parameters) {",
    parameter="@type @name",
    check="    assert(@call == @value);",
    tail="unittest\n{\n    alias candidate = f;\n@checks\n}\nvoid main(){}\n",
)

DIALECT = Dialect(
    short_name="d",
    language="d",
    marker="unittest",
    checks=(
        "auto result = CALL;\n        assert(!result.isNull && result.get == VALUE);",
        "auto result = CALL;\n        assert(result.isNull);",
        "assert(CALL == VALUE);",
    ),
    tricks=r"\b(?:opEquals|mixin)\b",
    not_a_value=r"\b(?:result|return)\b",
    has_backtick_strings=True,
    literal_words="true false null bool int long float double string init tuple Tuple nullable Nullable",
    notation=NOTATION,
)
