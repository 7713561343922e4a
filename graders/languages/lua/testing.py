"""How test code in Lua checks, fails and reports."""

from graders.languages.testing import Convention, Form, Pair

CONVENTION = Convention(
    failure=r"\b[1-9]\d* failure|assertion failed!",
    statement=r'io.stderr:write("\nreport-", os.getenv("VARIABLE"), " TEXT\n");',
    closers="end os.exit ( lu.LuaUnit.run ( ) )",
    negation="not ({})",
)


def adapt(pair: Pair) -> Pair:
    """Makes the script exit with LuaUnit's result, since LuaUnit only returns its number of failures."""
    run = r"(?m)^(?:return )?(\w++(?:\.LuaUnit)?[.:]run\(\))"
    is_luaunit = "luaunit" in pair.tests.code
    return Pair(pair.solution, pair.tests.replacing(run, r"os.exit(\1)") if is_luaunit else pair.tests)


FORM = Form(
    comment="--",
    check=r"\bassert\w*+ ?\(|\berror ?\(|\bexit\((?!0?\)|true)",
    frameworks=r"\bbusted\b|\bassert\.(?:are|is)",
    exit=r"\bos\.exit\b",
    helpers="local function codeeval_exit(status) QUIT os.exit(status) end",
    passes_functions=True,
    runner=r"\b(?:LuaUnit[.:]run|lu\.run)\w*\(",
    adapt=adapt,
)
