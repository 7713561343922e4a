from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, TRIPLE, Dialect
from graders.benchmarks.cruxeval_x.notation import C_LIKE_DEFINITION, Form, Notation
from graders.benchmarks.cruxeval_x.values import Kind

_SAME = "        assert(@call == @value);"
_TUPLES = ("Unit", "Pair", "Triplet", "Quartet", "Quintet", "Sextet", "Septet", "Octet", "Ennead", "Decade")

NOTATION = Notation(
    forms={
        Kind.BOOL: Form("boolean", boxed="Boolean", check=_SAME),
        Kind.INT: Form("long", "@{value}L", boxed="Long", check=_SAME),
        Kind.FLOAT: Form("double", boxed="Double", check=_SAME),
        Kind.STR: Form("String"),
        Kind.LIST: Form(
            "ArrayList<@item>",
            "new @type(Arrays.asList(@value))",
            empty="new @type()",
            single="new @type(Collections.singletonList(@value))",
        ),
        Kind.TUPLE: Form(
            "@name<@items>", "new @type(@value)", names=_TUPLES, sizes=range(1, len(_TUPLES) + 1)
        ),
        Kind.DICT: Form(
            "HashMap<@items>",
            "new LinkedHashMap<@items>() {{ @value }}",
            empty="new LinkedHashMap<@items>()",
            entry="put(@key, @value);",
            separator=" ",
        ),
        Kind.SET: Form("HashSet<@item>", "new @type(Arrays.asList(@value))"),
        Kind.OPTIONAL: Form("Optional<@item>", "Optional.of(@value)", empty="Optional.<@item>empty()"),
        Kind.ANY: Form("Object", empty="null"),
    },
    header="import java.util.*;\nimport java.util.stream.*;\nimport org.javatuples.*;",
    wrapper="class Problem {",
    signature="public static @result f(@parameters) {",
    parameter="@type @name",
    definition=C_LIKE_DEFINITION,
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
    failure=r"java\.lang\.AssertionError",
    proof=r'System.out.println("\nTOKEN");',
    closers="} }",
    strings=(TRIPLE, DOUBLE, CHARACTER),
    generics=True,
    tricks=r"\bboolean\s+equals\b",
    not_a_value=r"\breturn\b",
    notation=NOTATION,
)
