from graders.benchmarks.cruxeval_x.dialect import DOUBLE, Dialect

DIALECT = Dialect(
    short_name="rkt",
    language="racket",
    marker="(require rackunit)\n\n(define (test-humaneval)",
    call="(candidate ????)",
    checks=("(check-within CALL VALUE 0.001)",),
    failure=r"FAILURE",
    proof=r'(display "\nTOKEN\n")',
    strings=(DOUBLE, r"#\\."),
    comments=r";[^\n]*",
    tricks=r"\((?:eval|struct|set!)\s",
    not_a_value=r"\((?:lambda|λ|f)\s",
)
