import re
from typing import Any

from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.literals import escaped
from graders.benchmarks.cruxeval_x.notation import InexpressibleError, Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind


def _as_text(value: Any, depth: int = 0) -> str:
    """Writes a value as the string that stands for it in Bash.

    Raises InexpressibleError if the value could not be read back from that string.
    """
    if isinstance(value, dict) and not depth:
        if any("," in str(key) for key in value):
            raise InexpressibleError("a comma in a key")
        return "\n".join(f"{_as_text(key, 2)},{_as_text(item, 1)}" for key, item in value.items())
    if isinstance(value, list | tuple) and depth < 2:
        nested = any(isinstance(item, list | tuple) for item in value)
        lines = nested and not depth
        return ("\n" if lines else " ").join(_as_text(item, 1 if lines else 2) for item in value)
    if isinstance(value, list | tuple | dict):
        raise InexpressibleError("containers nested this deep")
    if isinstance(value, str) and (
        (depth and "\n" in value) or (depth == 2 and not re.fullmatch(r"\S+", value))
    ):
        raise InexpressibleError("an item that is empty or has white space")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _quote(text: str) -> str:
    inside = escaped(text, "'", r"\u{:04x}")
    return f"'{text}'" if inside == text else f"$'{inside}'"


NOTATION = Notation(
    forms=untyped("")
    | dict.fromkeys((ValueKind.LIST, ValueKind.TUPLE, ValueKind.DICT), Spelling(without=(ValueKind.ANY,))),
    as_text=_as_text,
    quote=_quote,
    has_nul=False,
    separator=" ",
    header="#!/bin/bash",
    signature="f() {@parameters",
    parameter='\n    local @name="${@position}"',
    parameter_separator="",
    check="    [[ @call = @value ]]",
    tail='}\n\ncandidate() {\n    f "$@"\n}\n\nset -e\nrun_test() {\n@checks\n}\n\nrun_test\n',
    advice="Print the result. Booleans are true and false. A list or tuple is its items with spaces "
    "between them; one of lists has a line for each. A dict has a line of key,value for each entry.",
)

DIALECT = Dialect(
    short_name="sh",
    language="bash",
    marker="}\n\ncandidate()",
    call="$(candidate ????)",
    checks=("[[ CALL = VALUE ]]\n}",),
    interpolation=r'"(?:\\.|[^\\])*?(?:\$\(|`)',
    tricks=r"[;&|]",
    not_a_value=r"[*?\[`]|[$@+!]\(",
    notation=NOTATION,
)
