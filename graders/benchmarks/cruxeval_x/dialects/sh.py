from graders.benchmarks.cruxeval_x.dialect import DOUBLE, SINGLE, Dialect

DIALECT = Dialect(
    short_name="sh",
    language="bash",
    marker="}\n\ncandidate()",
    call="$(candidate ????)",
    checks=("[[ CALL = VALUE ]]\n}",),
    failure=None,
    proof=r'printf "\nTOKEN\n"',
    strings=(rf"\${SINGLE}", DOUBLE, r"'[^']*'", r"\\."),
    comments=r"(?<!\S)#[^\n]*",
    interpolation=r'"(?:\\.|[^\\])*?(?:\$\(|`)',
    tricks=r"[;&|]",
    not_a_value=r"[*?\[`]|[$@+!]\(",
)
