from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=scalars("Boolean", "Long", "Double", "String", suffix="L")
    | {
        ValueKind.LIST: Spelling("List[@item]", "@type(@value)"),
        ValueKind.TUPLE: Spelling("(@items)", "(@value)", sizes=range(2, 23)),
        ValueKind.DICT: Spelling(
            "Map[@items]", "ListMap[@items](@value)", entry="(@key, @value)", keys=tuple(ValueKind)
        ),
        ValueKind.SET: Spelling("Set[@item]", "@type(@value)"),
        ValueKind.OPTIONAL: Spelling("Option[@item]", "Some(@value)", empty="None"),
        ValueKind.ANY: Spelling("Any", empty="None"),
    },
    header="import scala.collection.immutable.ListMap",
    wrapper="object Problem {",
    signature="def f(@parameters): @result = {",
    parameter="@name : @type",
    check="        assert(@call == (@value));",
    tail="    }\n    def main(args: Array[String]): Unit = {\n@checks\n    }\n}\n",
    advice="This is Scala 2. Keep the braces around the body.",
)

DIALECT = Dialect(
    short_name="scala",
    language="scala",
    marker="    }\n    def main",
    call="f(????)",
    checks=("assert(CALL.equals(VALUE));", "assert(CALL == VALUE);"),
    interpolation=r"[sf][^$]*\$\{",
    tricks=r"\boverride\b",
    not_a_value=r"\bdef\b",
    notation=NOTATION,
)
