from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import SCALARS, ValueKind

NOTATION = Notation(
    forms=scalars("bool", "long", "double", "std::string", suffix="L")
    | {
        ValueKind.STR: Spelling("std::string", "@type(@value)"),
        ValueKind.LIST: Spelling("std::vector<@item>", "@type{@value}"),
        ValueKind.TUPLE: Spelling("std::tuple<@items>", "@type{@value}"),
        ValueKind.DICT: Spelling(
            "std::map<@items>", "@type{@value}", entry="{@key, @value}", keys=(*SCALARS, ValueKind.TUPLE)
        ),
        ValueKind.SET: Spelling("std::set<@item>", "@type{@value}"),
        ValueKind.OPTIONAL: Spelling("std::optional<@item>", "@type(@value)", empty="@type()"),
    },
    has_nul=False,
    header="#include<assert.h>\n#include<bits/stdc++.h>",
    signature="@result f(@parameters) {",
    parameter="@type @name",
    check="    assert(@call == (@value));",
    tail="}\nint main() {\n    auto candidate = f;\n@checks\n}\n",
)

DIALECT = Dialect(
    short_name="cpp",
    language="cpp",
    marker="}\nint main()",
    checks=("assert(CALL == VALUE);",),
    generics=True,
    tricks=r"\b(?:operator|struct)\b|#",
    not_a_value=r"\breturn\b",
    literal_words=(
        "true false bool int long float double std string vector map set tuple make_tuple optional nullopt"
    ),
    notation=NOTATION,
)
