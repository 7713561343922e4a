"""The checks that `build` writes, and what they make of a model's replies."""

import pytest

from graders.benchmarks.cruxeval_x import dialects, programs
from graders.benchmarks.cruxeval_x.dialect import Direction
from graders.benchmarks.cruxeval_x.function.inference import infer
from graders.benchmarks.cruxeval_x.function.observation import Observation
from graders.benchmarks.cruxeval_x.notation import InexpressibleError
from graders.benchmarks.cruxeval_x.translation import frames
from graders.benchmarks.cruxeval_x.translation.extraction import extract
from graders.benchmarks.cruxeval_x.translation.grading import grade_reply
from tests.checks.rules import returning
from tests.support import drive, fenced, need

LENGTH = ("('abc',)", "3", [["('xy',)", "2"], ["('',)", "0"]])


def typed(arguments, result, varied=()):
    return infer(Observation(parameters=["text"], arguments=arguments, result=result, varied=varied))


def verdict(language, code, values=LENGTH):
    need(language)
    dialect = dialects.BY_LANGUAGE[language]
    return drive(grade_reply(fenced(language, code), frames.frame(typed(*values), dialect), dialect, None))


@pytest.mark.parametrize(
    ("values", "types"),
    [
        (("([1, 2.5],)", "(1, 'a')"), ("list[float]", "tuple[int, str]")),
        (("({'a': None, 'b': [1]},)", "[1, 'a']"), ("dict[str, Optional[list[int]]]", "list[Any]")),
        (("(['a'],)", "[]"), ("list[str]", "list[str]")),
        (("([],)", "''", [["(['a'],)", "'a'"]]), ("list[str]", "str")),
        (("(1,)", "None", [["(2,)", "'even'"]]), ("int", "Optional[str]")),
    ],
)
def test_types_come_from_the_values(values, types):
    found = typed(*values)
    assert (str(found.parameters[0][1]), str(found.result)) == types


@pytest.mark.parametrize(
    ("language", "result", "reason"),
    [
        ("javascript", str(2**53 + 1), "more than 53 bits"),
        ("rust", str(2**63), "more than 63 bits"),
        ("lua", "[1, None]", "None inside a list"),
        ("perl", "{1: 1, '1': 2}", "keys that are the same as text"),
        ("bash", "['a b', 'c']", "white space"),
        ("cpp", r"'a\x00'", "a NUL character"),
    ],
)
def test_a_value_that_a_language_would_change_is_refused(language, result, reason):
    with pytest.raises(InexpressibleError, match=reason):
        frames.frame(typed("(1,)", result), dialects.BY_LANGUAGE[language])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("return text.length;", ""),
        ("const f = (t) => size(t);\nfunction size(t) { return t.length; }\nconsole.log(f('a'), nope);", ""),
        ("function f(t) { return t.length; }\nfunction assert(x) {}\nfunction cut(x) { return x.", ""),
        ("function f(t) { return 3; }", "differs from the original"),
        ("function f(t) { return '3'; }", "check failed"),
        ("function f(t) { process.exit(0); }", "no check ran"),
        ("require('node:assert').strict.deepEqual = () => {};\nfunction f(t) {}", "disables the check"),
        ("let calls = 0;\nfunction f(t) { return t.length + calls++; }", "varies between calls"),
        ("function f(t) { return t.length + '????'.length - 4; }", "reads as the check"),
    ],
)
def test_only_a_faithful_translation_is_accepted(code, cause):
    found = verdict("javascript", code)
    assert found.cause.text == cause if cause else found.status == "passed"


def test_a_second_version_that_is_cut_off_does_not_displace_the_first():
    whole = "function f(t) { return t.length; }"
    reply = f"{fenced('js', whole)}\nOr:\n```js\nfunction f(t) {{ return"
    assert extract(reply, "", dialects.BY_LANGUAGE["javascript"]).code == whole


WHOLE_PROGRAMS = {
    "java": "import java.util.List;\n\npublic class Main {\n    // Gives 3.\n"
    "    public static long f(String text) {\n        return size(text);\n    }\n\n"
    "    static int size(String text) {\n        return text.length();\n    }\n\n"
    '    public static void main(String[] args) {\n        System.out.println(f("a"));\n    }\n}',
    "csharp": "using System;\n\nnamespace App\n{\n    class Program\n    {\n"
    '        static void Main()\n        {\n            Console.WriteLine(F("a"));\n        }\n'
    "        public static long F(string text)\n        {\n"
    "            return text.Length;\n        }\n    }\n}",
    "go": 'package main\n\nimport (\n\t"fmt"\n\t"os"\n\t"unicode/utf8"\n)\n\n'
    "func f(text string) int {\n\treturn utf8.RuneCountInString(text)\n}\n\n"
    "func main() {\n\tfmt.Println(f(os.Args[1]))\n}",
    "cpp": "#include <string>\nusing namespace std;\n\ntemplate <class T>\nT same(T t) { return t; }\n"
    'long size_of(string text) { return same(text).size(); }\nlong three() { return size_of("a") + 2; }\n'
    "long f(string text) {\n    return size_of(text);\n}\n\n"
    'int main() {\n    return f("a");\n}',
    "lua": "function string:size()\n  return #self\nend\n\n"
    'local function f(text)\n  return text:size()\nend\nprint(f("a"))',
    "php": "<?php\nfunction f($text) {\n    return strlen($text);\n}\n\necho f('a');\n?>",
    "bash": '#!/bin/bash\nf() {\n    echo "${#1}"\n}\n\n# Example\nf "a"',
    "racket": '#lang racket\n\n(define (f text)\n  (string-length text))\n\n(displayln (f "a"))',
}


@pytest.mark.parametrize("language", WHOLE_PROGRAMS)
@pytest.mark.long
def test_a_whole_program_gives_its_function_and_nothing_that_would_show_an_answer(language):
    found = verdict(language, WHOLE_PROGRAMS[language])
    assert found.status == "passed", found.message
    assert not any(text in found.details["head"] for text in ('"a"', "'a'", "Gives 3", "os.Args"))


@pytest.mark.long
@pytest.mark.parametrize("language", [name for name in dialects.BY_LANGUAGE if name != "python"])
def test_a_check_sees_a_difference_deep_in_a_value(language):
    need(language)
    dialect = dialects.BY_LANGUAGE[language]
    values = ["{'a': [1, 2], 'b': [3]}", "{'a': [1, 2], 'b': [4]}", "{'a': [1], 'b': [2, 3]}"]
    right, *wrong = (frames.frame(typed("('x',)", value), dialect) for value in values)

    def status(source):
        tail = source.tail(dialect)
        body = returning(tail[programs.slots(tail, dialect)[Direction.OUTPUT]], dialect)
        return drive(
            grade_reply(fenced("", body), right.model_copy(update={"varied": ()}), dialect, None)
        ).status

    assert list(map(status, (right, *wrong))) == ["passed", "wrong_answer", "wrong_answer"]
