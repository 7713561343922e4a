import re
from collections.abc import Sequence

from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, scalars
from graders.benchmarks.cruxeval_x.values import ValueKind


def _used(lines: Sequence[str], code: str) -> list[str]:
    """Returns the package line and the imports that the code uses. Go refuses repeated or unused ones."""
    uses = re.findall(
        r'(?:\b(?!import\b)(\w{1,80}) +)?("(?:[\w.-]{1,80}/){0,8}(\w{1,80})")', "\n".join(lines)
    )
    used = set(re.findall(r"\b(\w++)\.", code))
    kept = (
        f"import {alias} {path}".replace("  ", " ") for alias, path, name in uses if (alias or name) in used
    )
    return list(dict.fromkeys([lines[0], "", 'import "fmt"', 'import "testing"', *kept]))


NOTATION = Notation(
    forms=scalars("bool", "int", "float64", "string")
    | {
        ValueKind.LIST: Spelling("[]@item", "@type{@value}"),
        ValueKind.TUPLE: Spelling("[]interface{}", "@type{@value}"),
        ValueKind.DICT: Spelling("map[@key]@item", "@type{@value}"),
        ValueKind.OPTIONAL: Spelling("interface{}", empty="nil"),
        ValueKind.ANY: Spelling("interface{}", empty="nil"),
    },
    header="package f_test",
    imports=_used,
    signature="func f(@parameters) @result {",
    parameter="@name @type",
    check="        { actual: @call, expected: @value },",
    # The tail does not use reflect.DeepEqual, which treats a nil slice and an empty one as different.
    tail="""\
func TestF(t *testing.T) {
    candidate := f
    for _, test := range []struct{ actual, expected interface{} }{
@checks
    } {
        if fmt.Sprintf("%v %[1]q", test.actual) != fmt.Sprintf("%v %[1]q", test.expected) {
            t.Fatalf("expected '%#v', got '%#v'", test.expected, test.actual)
        }
    }
}
""",
    repeats=20,
    advice="The order of a map is random, and the result must not be.",
)

DIALECT = Dialect(
    short_name="go",
    language="go",
    marker="func TestF(t *testing.T)",
    checks=("{ actual: CALL, expected: VALUE },",),
    tricks=r"\bt\.Skip",
    not_a_value=r"\bfunc\b",
    has_backtick_strings=True,
    literal_words="true false nil bool int float64 string interface map",
    notation=NOTATION,
)
