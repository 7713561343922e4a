from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import BRACED_ESCAPE, Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

_TABLE = Spelling(literal="{@value}", entry="[@key] = @value", has_none=False)

NOTATION = Notation(
    forms=untyped("nil") | dict.fromkeys((ValueKind.LIST, ValueKind.TUPLE, ValueKind.DICT), _TABLE),
    escape=BRACED_ESCAPE,
    signature="function f(@parameters)",
    end="end",
    check="    lu.assertEquals(@call, @value)",
    tail="""\
lu = require('luaunit')

function test_f()
    local candidate = f
@checks
end

os.exit(lu.LuaUnit.run())
""",
    advice="Lists, tuples and dicts are tables. Return one value. Indexes among the values count from 0.",
)

DIALECT = Dialect(
    short_name="lua",
    language="lua",
    marker="lu = require('luaunit')",
    checks=("lu.assertEquals(CALL, VALUE)\n",),
    tricks=r"\b(?:setmetatable|load|lu\.\w+)\b",
    not_a_value=r"\bfunction\b",
    notation=NOTATION,
)
