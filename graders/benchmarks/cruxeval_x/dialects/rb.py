from graders.benchmarks.cruxeval_x.dialect import HASH, Dialect

DIALECT = Dialect(
    short_name="rb",
    language="ruby",
    marker="require 'test/unit'",
    call="candidate.call(????)",
    checks=("assert_equal(VALUE, CALL)\n",),
    failure=r"\b[1-9]\d* failures",
    proof=r'puts "\nTOKEN"',
    closers="end end",
    comments=HASH,
    interpolation=r'"(?:\\.|[^\\])*?#\{',
    tricks=r"\b(?:def|define_\w*method|\w*eval|send)\b(?!:)|\bClass\.new",
    not_a_value=r"\b(?:lambda|proc)\b|->",
)
