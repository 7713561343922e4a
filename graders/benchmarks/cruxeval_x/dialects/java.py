from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, TRIPLE, Dialect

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
)
