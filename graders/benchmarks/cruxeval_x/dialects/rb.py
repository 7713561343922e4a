from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=untyped("nil")
    | {
        ValueKind.LIST: Spelling(literal="[@value]"),
        ValueKind.TUPLE: Spelling(literal="[@value]"),
        ValueKind.DICT: Spelling(literal="{@value}", entry="@key => @value", keys=tuple(ValueKind)),
    },
    bits=None,
    special="#",
    signature="def f(@parameters)",
    end="end",
    check="    assert_equal(@value, @call)",
    tail="""\
require 'test/unit'
class TestF < Test::Unit::TestCase
  def test_f
    candidate = method(:f)
@checks
  end
end
""",
    advice="A tuple is an array.",
)

DIALECT = Dialect(
    short_name="rb",
    language="ruby",
    marker="require 'test/unit'",
    call="candidate.call(????)",
    checks=("assert_equal(VALUE, CALL)\n",),
    interpolation=r'"(?:\\.|[^\\])*?#\{',
    tricks=r"\b(?:def|define_\w*method|\w*eval|send)\b(?!:)|\bClass\.new",
    not_a_value=r"\b(?:lambda|proc)\b|->",
    notation=NOTATION,
)
