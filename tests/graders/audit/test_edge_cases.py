"""Making the programs that show whether any test has an edge case."""

import pytest

from graders.audit import edge_cases, trivial
from graders.audit.program import MutableProgram
from graders.languages.mutation import ArgumentKind
from tests.support import grade, need, take, write_lines

# Each has a parameter of every kind that can be declared, and then a second list of numbers.
KINDS = ["integer", "float", "text", "numbers", "texts", "list", "numbers"]
FUNCTIONS = {
    "cpp": "#include <string>\n#include <vector>\nvoid f(long long n, double x, const std::string& s,"
    " std::vector<int> a, std::vector<std::string>& w, std::vector<std::vector<int>> m,"
    " std::vector<int> b) {\n  return;\n}\n",
    "go": "package main\nfunc f(n int, x float64, s string, a []int, w []string, m [][]int, b []int) {\n"
    "  return\n}\n",
    "java": "import java.util.*;\nclass S { void f(final int n, double x, String s, List<Long> a,"
    " ArrayList<String> w, int[][] m, int[] b) {\n  return;\n} }\n",
    "rust": "fn f(mut n: usize, x: f64, s: &str, a: Vec<i32>, w: Vec<String>, m: &[Vec<i32>], b: Vec<i32>)"
    " {\n  return;\n}\n",
}


def entry_of(code, language):
    program = MutableProgram.of(code, language, bool)
    (entry,) = edge_cases.entries(program, trivial.entry_points(program))
    return entry


def declared_types(entry):
    return {name: entry.declared_type(name) for name in entry.parameters}


@pytest.mark.parametrize("language", FUNCTIONS)
def test_a_declaration_tells_the_kind_of_an_argument(language):
    types = declared_types(entry_of(FUNCTIONS[language], language))
    assert [type_.kind for type_ in types.values()] == KINDS


def test_a_pointer_is_no_number():
    entry = entry_of("int f(int *a, int n) {\n  return a[n];\n}\n", "c")
    assert entry.declared_type("a") is None
    assert entry.declared_type("n").kind is ArgumentKind.INTEGER


def test_parameters_may_share_a_declaration():
    types = declared_types(entry_of("func f(a, b int) int {\n  return a\n}\n", "go"))
    assert {name: type_.kind for name, type_ in types.items()} == {"a": "integer", "b": "integer"}


@pytest.mark.parametrize(
    ("code", "guarded"),
    [
        ('def f(n):\n\t"""Says."""\n\treturn n\n', 'def f(n):\n\t"""Says."""\n\tGUARD\n\treturn n\n'),
        ("def f(n): return n\n", "def f(n): \n    GUARD\n    return n\n"),
    ],
)
def test_a_guard_goes_before_the_first_statement(code, guarded):
    mutant = entry_of(code, "python").failing_when("n")
    assert mutant.code == guarded.replace("GUARD", "if n: raise AssertionError")


def test_a_method_calls_itself_as_one():
    entry = entry_of("class Solution:\n    def f(self, a, b):\n        return a\n", "python")
    assert "self.f(a, 0)" in entry.also_called_with({"b": "0"}, "b == 0")


@pytest.mark.long
@pytest.mark.parametrize("language", FUNCTIONS)
def test_every_guard_and_example_compiles(database, tmp_path, language):
    need(language)
    code = FUNCTIONS[language]
    entry = entry_of(code, language)
    probes = list(edge_cases.probes_of(entry, declared_types(entry)))
    programs = [text for probe in probes for text in (probe.mutant.code, probe.example)]
    added = [line for text in programs for line in text.splitlines() if line not in code]
    assert len(added) > len(probes) >= 25
    reply = code.replace("  return", "\n".join([*added, "  return"]))
    row = {"id": "a", "prompt": "Write it.", "language": language, "reply": reply}
    take(database, write_lines(tmp_path / "replies.jsonl", [row]))
    assert grade(database) == ["passed"]
