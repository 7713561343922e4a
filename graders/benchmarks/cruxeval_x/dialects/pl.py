from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.notation import Notation, Spelling, untyped
from graders.benchmarks.cruxeval_x.values import ValueKind

NOTATION = Notation(
    forms=untyped("undef")
    | {
        ValueKind.LIST: Spelling(literal="[@value]"),
        ValueKind.TUPLE: Spelling(literal="[@value]"),
        ValueKind.DICT: Spelling(
            literal="{@value}", entry="@key => @value", keys=(ValueKind.INT, ValueKind.STR), text_keys=True
        ),
    },
    truth=("1", "0"),
    special="$@",
    escape=r"\x{{{:x}}}",
    header="use utf8;",
    signature="sub f {\n    my (@parameters) = @_;",
    parameter="$@name",
    check="    if (eq_deeply(@call, @value)) { } else { exit 1; }",
    tail="use Test::Deep;\n\nsub test {\n    my $candidate = \\&f;\n@checks\n}\n\ntest();\n",
    advice="Lists and tuples are array references, dicts hash references. True is 1, False 0, None undef.",
)

DIALECT = Dialect(
    short_name="pl",
    language="perl",
    marker="use Test::Deep;",
    call="$candidate->(????)",
    checks=("if(eq_deeply(CALL,VALUE)) {", "if (eq_deeply(CALL, VALUE)) {"),
    interpolation=r'"(?:\\.|[^\\])*?(?:@\{\[|\$\{\\)',
    tricks=r"\b(?:ignore|any|re|code|bless|bool|superhashof|supersetof|superbagof|array_each|hash_each) ?\("
    r"|\bignore\b(?! ?=>)",
    not_a_value=r"\bsub ?\{|&f\b",
    notation=NOTATION,
)
