from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Form, Notation, scalars
from graders.benchmarks.cruxeval_x.values import SCALARS, ValueKind

NOTATION = Notation(
    forms=scalars("bool", "long", "double", "std::string", suffix="L")
    | {
        ValueKind.STR: Form("std::string", "@type(@value)"),
        ValueKind.LIST: Form("std::vector<@item>", "@type{@value}"),
        ValueKind.TUPLE: Form("std::tuple<@items>", "@type{@value}"),
        ValueKind.DICT: Form(
            "std::map<@items>", "@type{@value}", entry="{@key, @value}", keys=(*SCALARS, ValueKind.TUPLE)
        ),
        ValueKind.SET: Form("std::set<@item>", "@type{@value}"),
        ValueKind.OPTIONAL: Form("std::optional<@item>", "@type(@value)", empty="@type()"),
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
