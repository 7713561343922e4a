from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect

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
    failure=r"Assertion failed",
    proof=r'System.Console.WriteLine("\nTOKEN");',
    closers="} }",
    strings=(r'\$?@"(?>(?:""|[^"])*)"', rf"\$?{DOUBLE}", CHARACTER),
    interpolation=r"\$[^{]*\{",
    generics=True,
    tricks=r"\b(?:Reflection|GetMethod)\b",
    not_a_value=r"\b(?:return|delegate)\b",
)
