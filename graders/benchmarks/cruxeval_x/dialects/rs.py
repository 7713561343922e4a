from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect
from graders.benchmarks.cruxeval_x.notation import BRACED_ESCAPE, Form, Notation, scalars
from graders.benchmarks.cruxeval_x.values import Kind

_ORDERED = (Kind.BOOL, Kind.INT, Kind.STR)

NOTATION = Notation(
    forms=scalars("bool", "i64", "f64", "String")
    | {
        Kind.STR: Form("String", "String::from(@value)"),
        Kind.LIST: Form("Vec<@item>", "vec![@value]", empty="Vec::<@item>::new()"),
        Kind.TUPLE: Form("(@items,)", "(@value)", single="(@value,)", sizes=range(1, 13)),
        # Not HashMap, whose order changes from run to run.
        Kind.DICT: Form(
            "BTreeMap<@items>",
            "BTreeMap::from([@value])",
            "BTreeMap::<@items>::new()",
            entry="(@key, @value)",
            keys=_ORDERED,
        ),
        Kind.SET: Form(
            "BTreeSet<@item>", "BTreeSet::from([@value])", "BTreeSet::<@item>::new()", keys=_ORDERED
        ),
        Kind.OPTIONAL: Form("Option<@item>", "Some(@value)", empty="None"),
    },
    escape=BRACED_ESCAPE,
    header="use std::collections::*;",
    signature="fn f(@parameters) -> @result {",
    parameter="@name: @type",
    definition=r"^(?:pub )?fn f\b",
    check="    assert_eq!(@call, @value);",
    tail="}\n\nfn main() {\n    let candidate = f;\n@checks\n}\n",
)

DIALECT = Dialect(
    short_name="rs",
    language="rust",
    marker="}\n\nfn main()",
    checks=("assert_eq!(CALL, VALUE);",),
    failure=r"assertion (?:`left == right` failed|failed: `\(left == right\)`)",
    proof=r'println!("\nTOKEN");',
    closers="}",
    strings=(r'\br#".*?(?:"#|\Z)', DOUBLE, CHARACTER),
    generics=True,
    tricks=r"\bimpl\b",
    not_a_value=r"\bfn\b",
    notation=NOTATION,
)
