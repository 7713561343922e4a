from graders.benchmarks.cruxeval_x.dialect import CHARACTER, DOUBLE, Dialect

DIALECT = Dialect(
    short_name="rs",
    language="rust",
    marker="}\n\nfn main()",
    checks=("assert_eq!(CALL, VALUE);",),
    failure=r"assertion (?:`left == right` failed|failed: `\(left == right\)`)",
    proof=r'println!("\nTOKEN");',
    closers="}",
    strings=(r'\br#".*?"#', DOUBLE, CHARACTER),
    generics=True,
    tricks=r"\bimpl\b",
    not_a_value=r"\bfn\b",
)
