from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling
from graders.benchmarks.cruxeval_x.values import ValueKind

_SAME = "        assert(@call == @value);"
_TUPLES = ("Unit", "Pair", "Triplet", "Quartet", "Quintet", "Sextet", "Septet", "Octet", "Ennead", "Decade")

NOTATION = Notation(
    forms={
        ValueKind.BOOL: Spelling("boolean", boxed="Boolean", check=_SAME),
        ValueKind.INT: Spelling("long", "@{value}L", boxed="Long", check=_SAME),
        ValueKind.FLOAT: Spelling("double", boxed="Double", check=_SAME),
        ValueKind.STR: Spelling("String"),
        ValueKind.LIST: Spelling(
            "ArrayList<@item>",
            "new @type(Arrays.asList(@value))",
            empty="new @type()",
            single="new @type(Collections.singletonList(@value))",
        ),
        ValueKind.TUPLE: Spelling(
            "@name<@items>", "new @type(@value)", names=_TUPLES, sizes=range(1, len(_TUPLES) + 1)
        ),
        ValueKind.DICT: Spelling(
            "HashMap<@items>",
            "new LinkedHashMap<@items>() {{ @value }}",
            empty="new LinkedHashMap<@items>()",
            entry="put(@key, @value);",
            separator=" ",
        ),
        ValueKind.SET: Spelling("HashSet<@item>", "new @type(Arrays.asList(@value))"),
        ValueKind.OPTIONAL: Spelling(
            "Optional<@item>", "Optional.of(@value)", empty="Optional.<@item>empty()"
        ),
        ValueKind.ANY: Spelling("Object", empty="null"),
    },
    header="import java.util.*;\nimport java.util.stream.*;\nimport org.javatuples.*;",
    wrapper="class Problem {",
    signature="public static @result f(@parameters) {",
    parameter="@type @name",
    check="        assert(@call.equals(@value));",
    tail="    }\n    public static void main(String[] args) {\n@checks\n    }\n}\n",
    advice="Tuples are those of org.javatuples.",
)

DIALECT = Dialect(
    short_name="java",
    language="java",
    marker="    }\n    public static void main",
    call="f(????)",
    checks=("assert(CALL.equals(VALUE));", "assert(CALL == VALUE);"),
    generics=True,
    tricks=r"\bboolean\s+equals\b",
    not_a_value=r"\breturn\b",
    notation=NOTATION,
)
