"""How test code in Perl checks, fails and reports."""

from graders.languages.testing import Convention, Form, Pair, with_lines, without

CONVENTION = Convention(failure=None, statement=r';syswrite(STDERR, "\nreport-$ENV{VARIABLE} TEXT\n");')


def adapt(pair: Pair) -> Pair:
    solution, tests = (without(source, r"(?ms)^__END__\b.*") for source in pair)
    if tests.has(r"\buse Test::More\b") and not tests.has(r"\b(?:done_testing|plan|no_plan)\b|\btests ?=>"):
        tests = with_lines(tests, after=";done_testing();")
    return Pair(solution, tests)


FORM = Form(
    comment="#",
    check=r"\bdie\b|\bcroak\b|\bexit\b(?![ (]*+[0;)])|\b(?:ok|is|isnt|like|is_deeply|cmp_\w++)[ (]",
    helpers="sub codeeval_exit { QUIT exit($_[0] // 0) }",
    lists_parameters=False,
    adapt=adapt,
)
