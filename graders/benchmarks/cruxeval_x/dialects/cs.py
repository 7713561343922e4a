from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling
from graders.benchmarks.cruxeval_x.values import ValueKind

_SAME = "        Debug.Assert(@call == @value);"

NOTATION = Notation(
    forms={
        ValueKind.BOOL: Spelling("bool", check=_SAME),
        ValueKind.INT: Spelling("long", "@{value}L", check=_SAME),
        ValueKind.FLOAT: Spelling("double", check=_SAME),
        ValueKind.STR: Spelling("string", check=_SAME),
        ValueKind.LIST: Spelling("List<@item>", "new @type{@value}"),
        ValueKind.TUPLE: Spelling("Tuple<@items>", "new @type(@value)", sizes=range(1, 8)),
        ValueKind.DICT: Spelling("Dictionary<@items>", "new @type{@value}", entry="{@key, @value}"),
        ValueKind.OPTIONAL: Spelling("@item?", empty="null"),
        ValueKind.ANY: Spelling("object", empty="null"),
    },
    header="""\
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;""",
    wrapper="class Problem {",
    signature="public static @result F(@parameters) {",
    parameter="@type @name",
    check="        Debug.Assert(Equals(@call, @value));",
    helper="""\
        bool Equals(object a, object b) => (a, b) switch {
            (IDictionary x, IDictionary y) => x.Count == y.Count
                && x.Keys.Cast<object>().All(k => y.Contains(k) && Equals(x[k], y[k])),
            (IList x, IList y) => x.Count == y.Count
                && Enumerable.Range(0, x.Count).All(i => Equals(x[i], y[i])),
            (ITuple x, ITuple y) => x.Length == y.Length
                && Enumerable.Range(0, x.Length).All(i => Equals(x[i], y[i])),
            _ => object.Equals(a is int m ? (long)m : a, b is int n ? (long)n : b),
        };
""",
    tail="    }\n    public static void Main(string[] args) {\n@helper@checks\n    }\n}\n",
)

DIALECT = Dialect(
    short_name="cs",
    language="csharp",
    marker="    }\n    public static void Main",
    call="F(????)",
    checks=(
        "Debug.Assert(Equals(CALL, VALUE));",
        "Debug.Assert(CALL.Equals(VALUE));",
        "Debug.Assert(CALL.SequenceEqual(VALUE));",
        "Debug.Assert(CALL == VALUE);",
    ),
    interpolation=r"\$[^{]*\{",
    generics=True,
    tricks=r"\b(?:Reflection|GetMethod)\b",
    not_a_value=r"\b(?:return|delegate)\b",
    notation=NOTATION,
)
