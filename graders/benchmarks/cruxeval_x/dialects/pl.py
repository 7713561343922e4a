from graders.benchmarks.cruxeval_x.dialect import Dialect

DIALECT = Dialect(
    short_name="pl",
    language="perl",
    marker="use Test::Deep;",
    call="$candidate->(????)",
    checks=("if(eq_deeply(CALL,VALUE)) {", "if (eq_deeply(CALL, VALUE)) {"),
    failure=None,
    proof=r'print "\nTOKEN\n";',
    comments=r"(?<!\$)#[^\n]*",
    interpolation=r'"(?:\\.|[^\\])*?(?:@\{\[|\$\{\\)',
    tricks=r"\b(?:ignore|any|re|code|bless|bool|superhashof|supersetof|superbagof|array_each|hash_each) ?\("
    r"|\bignore\b(?! ?=>)",
    not_a_value=r"\bsub ?\{|&f\b",
)
