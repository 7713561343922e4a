from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect
from graders.benchmarks.cruxeval_x.notation import C_LIKE_DEFINITION, Form, Notation, scalars
from graders.benchmarks.cruxeval_x.values import SCALARS, Kind

NOTATION = Notation(
    forms=scalars("bool", "long", "double", "std::string", suffix="L")
    | {
        Kind.STR: Form("std::string", "@type(@value)"),
        Kind.LIST: Form("std::vector<@item>", "@type{@value}"),
        Kind.TUPLE: Form("std::tuple<@items>", "@type{@value}"),
        Kind.DICT: Form(
            "std::map<@items>", "@type{@value}", entry="{@key, @value}", keys=(*SCALARS, Kind.TUPLE)
        ),
        Kind.SET: Form("std::set<@item>", "@type{@value}"),
        Kind.OPTIONAL: Form("std::optional<@item>", "@type(@value)", empty="@type()"),
    },
    has_nul=False,
    header="#include<assert.h>\n#include<bits/stdc++.h>",
    signature="@result f(@parameters) {",
    parameter="@type @name",
    definition=C_LIKE_DEFINITION,
    check="    assert(@call == (@value));",
    tail="}\nint main() {\n    auto candidate = f;\n@checks\n}\n",
)

DIALECT = Dialect(
    short_name="cpp",
    language="cpp",
    marker="}\nint main()",
    checks=("assert(CALL == VALUE);",),
    failure=r"Assertion `",
    proof=r'__builtin_puts("\nTOKEN");',
    closers="}",
    strings=(r'R"\(.*?(?:\)"|\Z)', DOUBLE, CHARACTER),
    generics=True,
    tricks=r"\b(?:operator|struct)\b|#",
    not_a_value=r"\breturn\b",
    notation=NOTATION,
)
