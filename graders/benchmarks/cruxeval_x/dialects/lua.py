from graders.benchmarks.cruxeval_x.dialect import DOUBLE, SINGLE, Dialect

DIALECT = Dialect(
    short_name="lua",
    language="lua",
    marker="lu = require('luaunit')",
    checks=("lu.assertEquals(CALL, VALUE)\n",),
    failure=r"\b[1-9]\d* failure",
    proof=r'print("\nTOKEN")',
    closers="end os.exit ( lu.LuaUnit.run ( ) )",
    strings=(DOUBLE, SINGLE, r"\[\[.*?\]\]"),
    comments=r"--[^\n]*",
    tricks=r"\b(?:setmetatable|load|lu\.\w+)\b",
    not_a_value=r"\bfunction\b",
)
