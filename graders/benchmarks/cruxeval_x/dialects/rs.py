from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import BRACED_ESCAPE, Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind

_ORDERED = (ValueKind.BOOL, ValueKind.INT, ValueKind.STR)

NOTATION = Notation(
    forms=scalars("bool", "i64", "f64", "String")
    | {
        ValueKind.STR: Spelling("String", "String::from(@value)"),
        ValueKind.LIST: Spelling("Vec<@item>", "vec![@value]", empty="Vec::<@item>::new()"),
        ValueKind.TUPLE: Spelling("(@items,)", "(@value)", single="(@value,)", sizes=range(1, 13)),
        # A HashMap would not do, since its order changes from run to run.
        ValueKind.DICT: Spelling(
            "BTreeMap<@items>",
            "BTreeMap::from([@value])",
            "BTreeMap::<@items>::new()",
            entry="(@key, @value)",
            keys=_ORDERED,
        ),
        ValueKind.SET: Spelling(
            "BTreeSet<@item>", "BTreeSet::from([@value])", "BTreeSet::<@item>::new()", keys=_ORDERED
        ),
        ValueKind.OPTIONAL: Spelling("Option<@item>", "Some(@value)", empty="None"),
    },
    escape=BRACED_ESCAPE,
    header="use std::collections::*;",
    signature="fn f(@parameters) -> @result {",
    parameter="@name: @type",
    check="    assert_eq!(@call, @value);",
    tail="}\n\nfn main() {\n    let candidate = f;\n@checks\n}\n",
)

DIALECT = Dialect(
    short_name="rs",
    language="rust",
    marker="}\n\nfn main()",
    checks=("assert_eq!(CALL, VALUE);",),
    generics=True,
    tricks=r"\bimpl\b",
    not_a_value=r"\bfn\b",
    literal_words=(
        "true false String from to_string vec Vec new Some None HashMap BTreeMap BTreeSet isize i64 f64"
    ),
    notation=NOTATION,
)
