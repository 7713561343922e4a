from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=untyped("(void)")
    | {
        ValueKind.LIST: Spelling(literal="(list @value)", empty="(list)"),
        ValueKind.TUPLE: Spelling(literal="(list @value)", empty="(list)"),
        ValueKind.DICT: Spelling(
            literal="(hash @value)", empty="(hash)", entry="@key @value", keys=tuple(ValueKind)
        ),
    },
    truth=("#t", "#f"),
    bits=None,
    separator=" ",
    header="#lang racket",
    signature="(define (f @parameters)",
    parameter_separator=" ",
    end=")",
    check="    (check-within @call @value 0.001)",
    tail="""\
(require rackunit)

(define (test-humaneval)
  (let ((candidate f))
@checks
  ))

(test-humaneval)
""",
    advice="A tuple is a list, a dict an immutable hash, and None is (void).",
)

DIALECT = Dialect(
    short_name="rkt",
    language="racket",
    marker="(require rackunit)\n\n(define (test-humaneval)",
    call="(candidate ????)",
    checks=("(check-within CALL VALUE 0.001)",),
    tricks=r"\((?:eval|struct|set!)\s",
    not_a_value=r"\((?:lambda|λ|f)\s",
    notation=NOTATION,
)
