from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=scalars("logical", "numeric", "numeric", "character")
    | {
        ValueKind.LIST: Spelling(literal="list(@value)"),
        ValueKind.TUPLE: Spelling(literal="list(@value)"),
        ValueKind.DICT: Spelling(
            literal="list(@value)",
            entry="@key = @value",
            keys=(ValueKind.INT, ValueKind.STR),
            text_keys=True,
            no_key="",
        ),
        ValueKind.OPTIONAL: Spelling(empty="NULL"),
        ValueKind.ANY: Spelling(empty="NULL"),
    },
    flat_list=Spelling(literal="c(@value)", empty="@item(0)"),
    truth=("TRUE", "FALSE"),
    bits=53,
    has_nul=False,
    signature="f <- function(@parameters) {",
    check="    stopifnot(isTRUE(all.equal(@call, @value)))",
    tail="test_humaneval <- function() {\n    candidate <- f\n@checks\n}\ntest_humaneval()\n",
    advice="A list of numbers, strings or booleans is a vector without names. Other lists and tuples "
    "are lists, and dicts named lists. None is NULL. Indexes among the values count from 0.",
)

DIALECT = Dialect(
    short_name="r",
    language="r",
    marker="test_humaneval",
    checks=("stopifnot(isTRUE(all.equal(CALL, VALUE)))\n",),
    tricks=r"<<-|\b(?:eval|assign|do\.call) ?\(",
    not_a_value=r"\bfunction\b",
    has_backtick_strings=True,
    notation=NOTATION,
)
