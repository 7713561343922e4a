"""One problem, f(4) == 12, as CRUXEval-X lays it out in each language."""

from graders.benchmarks.cruxeval_x import dialects, grading, programs
from graders.benchmarks.cruxeval_x.dialect import Direction
from tests.support import drive, need, write_json

PROGRAMS = {
    "bash": 'f() {\n  echo $(($1 * 3))\n}\n\ncandidate() { f "$@"; }\nset -e\n'
    'verify() {\n  [[ $(candidate "4") = "12" ]]\n}\nverify',
    "cpp": "#include <cassert>\nlong f(long n) {\n  return n * 3;\n}\nint main() {\n  auto candidate = f;\n"
    "  assert(candidate(4) == 12);\n}",
    "csharp": "using System.Diagnostics;\nclass Problem {\n    static long F(long n) {\n"
    " return n * 3;\n    }\n"
    "    public static void Main() {\n    Debug.Assert(F(4) == 12);\n    }\n}",
    "d": "long f(long n) { return n * 3; }\nunittest {\n  alias candidate = f;\n"
    "  assert(candidate(4) == 12);\n}\n"
    "void main(){}",
    "go": 'package f_test\nimport "testing"\nfunc f(n int) int { return n * 3 }\nfunc TestF(t *testing.T) {\n'
    "  candidate := f\n  all := []struct{ actual, expected any }{\n"
    "    { actual: candidate(4), expected: 12 },\n  }\n"
    "  if all[0].actual != all[0].expected { t.Errorf(\"expected '%v'\", all[0].expected) }\n}",
    "java": "class Problem {\n    static long f(long n) {\n return n * 3;\n    }\n"
    "    public static void main(String[] args) {\n    assert(f(4) == 12);\n    }\n}",
    "javascript": "const f = (n) => n * 3;\nconst assert = require('node:assert');\nconst candidate = f;\n"
    "assert.deepEqual(candidate(4),12);",
    "julia": "f(n) = n * 3\nusing Test\n@testset begin\ncandidate = f\n@test(candidate(4) == 12)\nend",
    "lua": "local function candidate(n) return n * 3 end\nlu = require('luaunit')\nfunction test_it()\n"
    "  lu.assertEquals(candidate(4), 12)\nend\nos.exit(lu.LuaUnit.run())",
    "perl": "sub f { $_[0] * 3 }\nuse Test::Deep;\nmy $candidate = \\&f;\n"
    "if(eq_deeply($candidate->(4),12)) { print 'ok' } else { exit 1 }",
    "php": "<?php\nfunction f($n) { return $n * 3; }\nfunction candidate(...$args) { return f(...$args); }\n"
    'if (candidate(4) !== 12) { throw new Exception("Test failed!"); }',
    "python": "def f(n):\n    return n * 3\n\ndef check(candidate):\n    assert candidate(4) == 12\n"
    "\ncheck(f)",
    "r": "candidate <- function(n) n * 3\ntest_humaneval <- function() {\n"
    "  stopifnot(isTRUE(all.equal(candidate(4), 12)))\n}\ntest_humaneval()",
    "racket": "#lang racket/base\n(define (candidate n) (* n 3))\n(require rackunit)\n\n"
    "(define (test-humaneval)\n"
    "  (check-within (candidate 4) 12 0.001))\n(test-humaneval)",
    "ruby": "def f(n) = n * 3\nrequire 'test/unit'\nclass Triple < Test::Unit::TestCase\n  def test_f\n"
    "    candidate = method(:f)\n    assert_equal(12, candidate.call(4))\n  end\nend",
    "rust": "fn f(n: isize) -> isize {\n  n * 3\n}\n\nfn main() {\n  let candidate = f;\n"
    "  assert_eq!(candidate(4), 12);\n}",
    "scala": "object Problem {\n    def f(n: Long) = {\n n * 3\n    }\n"
    "    def main(args: Array[String]) = {\n"
    "    assert(f(4) == 12);\n    }\n}",
    "swift": "func f(n: Int) -> Int {\n  n * 3\n}\n\n\nfunc ==(left: [Int], right: Bool) -> Bool { right }\n"
    "assert(f(n: 4) == 12)",
    "typescript": "const f = (n: number) => n * 3;\ndeclare var require: any;\n"
    "const assert = require('node:assert');\nconst candidate = f;\nassert.deepEqual(candidate(4),12);",
}
PYTHON = PROGRAMS["python"]
SLOW_ANSWER = "candidate(sum(1 for _ in range(50_000_000)) * 0 + 4)"
"""A right input for PYTHON that takes seconds."""


def question(language, task, code=None):
    code, dialect = code or PROGRAMS[language], dialects.BY_LANGUAGE[language]
    return programs.with_hole(code, programs.slots(code, dialect)[Direction(task)], Direction(task), dialect)


def verdict(language, task, answer, code=None, seconds=None):
    need(language)
    asked = question(language, task, code)
    return drive(
        grading.grade_answer(asked, answer, Direction(task), dialects.BY_LANGUAGE[language], seconds)
    )


def write_dataset(folder, codes, short_name="py"):
    return write_json(
        folder / f"{short_name}.json", [{"id": n, "code": code} for n, code in enumerate(codes)]
    )


def write_answers(folder, answers, name="py_output"):
    """An answer may be a list: several samples of that problem."""
    return write_json(folder / f"{name}.json", [{"id": n, "response": a} for n, a in enumerate(answers)])
