"""Rules as a benchmark file writes them, on small programs."""

import time
import tomllib

import pytest
from pydantic import TypeAdapter, ValidationError

from graders.languages.profiles import parse
from graders.languages.vocabulary import vocabulary_of
from graders.model.cause import UNCLEAR_ANSWER, UNSUPPORTED_LANGUAGE
from graders.model.kind import Kind
from graders.model.reply import Reply
from graders.model.status import Status
from graders.scorers.rules import AnyRule, RuleScorer
from graders.scorers.scorer import Submission
from tests.support import drive, fenced, need
from toolchains import languages

RULE = TypeAdapter(AnyRule)
KEPT, BROKEN, UNDECIDED = Status.PASSED, Status.WRONG_ANSWER, Status.UNGRADED


def rule(fields):
    return RULE.validate_python(tomllib.loads(f"rule = {{ {fields} }}")["rule"])


def scored(reply, language, *rules):
    scorer = RuleScorer("rules", [rule(fields) for fields in rules])
    return drive(scorer.grade(Submission(Reply(group="g", key="1", text=reply), None, language)))


def held(code, language, *rules):
    return scored(fenced(language, code), language, *rules)


DEQUE = "from collections import deque\n"
ONLY_APPEND = 'uses_type = "deque", only_operations = ["append"]'
SNAKE_VARIABLES = 'naming = "snake_case", of = "variables"'
CAMEL_VARIABLES = 'naming = "camelCase", of = "variables"'
DEQUE_OF_100 = 'uses_type = "deque", max_size = 100'
FILLED = DEQUE + "q = deque()\n"
SORTS, SORT = 'calls = "sort"', "std::sort(a, b);"
CASES = [
    (DEQUE_OF_100, "python", FILLED + "if len(name) > 100:\n    q.append(name)", UNDECIDED),
    (DEQUE_OF_100, "python", FILLED + "MOST = 100\nassert q[0] < MOST and len(q[0]) < 100", UNDECIDED),
    (DEQUE_OF_100, "python", FILLED + "q.append(1)\nname = text[:100]", UNDECIDED),
    (DEQUE_OF_100, "python", FILLED + "n = len(q)\nassert n < 100", KEPT),
    (DEQUE_OF_100, "python", FILLED + "def add(d):\n    assert len(d) < 100\nadd(q)", KEPT),
    (DEQUE_OF_100, "cpp", "deque<int> q;\nbool f(string s) { return s.size() > 100; }", UNDECIDED),
    (DEQUE_OF_100, "cpp", "#define MOST 100\ndeque<int> q;\nbool f() { return q.size() > MOST; }", KEPT),
    ('uses_type = "BTreeSet"', "rust", "fn add(&mut self) { self.ids.insert(1); }", UNDECIDED),
    ('uses_type = "BTreeSet"', "rust", "fn add(ids: Vec<u8>) { ids.insert(0, 1); }", BROKEN),
    ('uses_type = "heapq", max_size = 9', "python", "if len(h) < 9:\n    heapq.heappush(h, 1)", KEPT),
    (
        'uses_type = "list", max_size = 9',
        "python",
        "def f(x):\n    if len(x) < 9:\n        x.append(1)",
        KEPT,
    ),
    ('uses_type = "slice", max_size = 9', "go", "type L []int\nfunc f(l L) bool { return len(l) < 9 }", KEPT),
    (ONLY_APPEND, "python", FILLED + "q[0] = 2", UNDECIDED),
    (ONLY_APPEND, "python", FILLED + "q[0] += 2", UNDECIDED),
    (ONLY_APPEND, "python", FILLED + "q[0], x = x, 1", UNDECIDED),
    (ONLY_APPEND, "python", FILLED + "random.shuffle(q)", UNDECIDED),
    (ONLY_APPEND, "python", FILLED + "x[0] = q[0]", KEPT),
    ('uses_type = "list", only_operations = ["insert"]', "python", "x = []\nx[0] = 1", UNDECIDED),
    ('uses_type = "dict", only_operations = ["setitem"]', "python", "x = {}\nx[0] = 1", KEPT),
    (ONLY_APPEND, "cpp", "deque<int> q;\nvoid f() { this->q[0] = 2; }", UNDECIDED),
    ('uses_type = "Vec", only_operations = ["push"]', "rust", "fn f(v: Vec<u8>) { v[0] = 2; }", UNDECIDED),
    ('uses_type = "slice", only_operations = ["append"]', "go", "func f(v []int) { v[0] = 2 }", UNDECIDED),
    ('uses_type = "slice", only_operations = ["append"]', "go", "func f(v []int) { v = append(v, 2) }", KEPT),
    ('uses_type = "deque"', "python", "class deque:\n    pass\nq = deque()", UNDECIDED),
    ('uses_type = "deque"', "python", "class Deque:\n    q = collections.deque()", KEPT),
    ('uses_type = "HashMap"', "java", "class HashMap {}\nclass A { HashMap m = new HashMap(); }", UNDECIDED),
    ('uses_type = "deque"', "python", DEQUE + "q: deque = []\nq.append(1)", UNDECIDED),
    ('uses_type = "deque"', "python", DEQUE + "def f(q: deque) -> deque:\n    return []", UNDECIDED),
    ('uses_type = "deque"', "python", DEQUE + "def f(q: deque):\n    q.append(1)", KEPT),
    ('uses_type = "deque"', "python", "from queue import Queue as deque\nq = deque()", BROKEN),
    ('uses_type = "deque"', "python", "from collections import deque as d\nq = d()", KEPT),
    ('uses_type = "HashMap"', "rust", "use a::BTreeMap as HashMap;\nfn f() { HashMap::new(); }", BROKEN),
    ('uses_type = "Map"', "kotlin", "import a.Tree as HashMap\nval m = HashMap()", BROKEN),
    ('uses_type = "Map"', "javascript", "import { Tree as Map } from 'a';\nnew Map();", BROKEN),
    ('uses_type = "Queue"', "csharp", "using Queue = Tree;\nclass A { Queue q; }", BROKEN),
    ('function = "f", takes = "list"', "python", "def f(x: list): ...\ndef f(x: int): ...", BROKEN),
    ('function = "f", takes = "list"', "python", "def f(x: int): ...\ndef f(x: list): ...", KEPT),
    (
        'function = "f", takes = "list"',
        "python",
        "class A:\n  def f(x: list): ...\ndef f(x: int): ...",
        BROKEN,
    ),
    (
        'function = "f", takes = "list"',
        "python",
        "if a:\n  def f(x: list): ...\nelse:\n  def f(): ...",
        UNDECIDED,
    ),
    ('function = "f", takes = "list"', "rust", "fn f(x: Vec<u8>) {}\nfn f(x: u8) {}", UNDECIDED),
    ('function = "f", takes = "list"', "java", "class A { void f(List x) {} void f(int x) {} }", KEPT),
    ('calls = "sorted"', "python", "def f(x):\n    return sorted(x)\ndef f(x):\n    return x", BROKEN),
    ('calls = "sorted"', "python", "def f(x):\n    sorted(x)\nf(y)\ndef f(x):\n    return x", UNDECIDED),
    (SORTS, "javascript", "function f(x) { x.sort(); }\nfunction f(x) {}", BROKEN),
    ('comments = "doc"', "python", 'def f():\n    g()\ndef f():\n    """Does."""', KEPT),
    (SORTS, "cpp", f"void f() {{\n#if 0\n{SORT} ) prose\n#endif\n}}", BROKEN),
    (SORTS, "cpp", f"void f() {{\n#if 1\ng();\n#else\n#if 1\n{SORT}\n#endif\n#endif\n}}", BROKEN),
    (SORTS, "cpp", f"void f() {{\n#if 0\ng();\n#else\n{SORT}\n#endif\n}}", KEPT),
    (SORTS, "cpp", f"void f() {{\n#ifdef FAST\n{SORT}\n#endif\n}}", UNDECIDED),
    (SORTS, "cpp", f"#ifndef A_H\n#define A_H\nvoid f() {{ {SORT} }}\n#endif", KEPT),
    (SORTS, "cpp", "#define SKIP(x)\nvoid f() { SKIP(std::sort(a, b)); }", UNDECIDED),
    (SORTS, "cpp", f"#define SKIP(x)\nvoid f() {{ SKIP(g()); {SORT} }}", KEPT),
    (SORTS, "csharp", "class A { void F() {\n#if false\nx.sort();\n#endif\n} }", BROKEN),
    (SORTS, "rust", "macro_rules! skip { ($e:expr) => {}; }\nfn f() { skip!(v.sort()); }", UNDECIDED),
    (SORTS, "rust", "#[cfg(any())]\nfn f() { v.sort(); }\nfn main() {}", UNDECIDED),
    ('not.calls = "sort"', "cpp", "#define ORDER std::sort\nvoid f() { ORDER(a, b); }", UNDECIDED),
    ('uses_type = "deque"', "cpp", "#define deque vector\nstd::deque<int> q;", UNDECIDED),
    ('comments = "doc"', "java", "/**/\nclass A {}", BROKEN),
    ('comments = "doc"', "java", "/** */\nclass A {}", BROKEN),
    ('comments = "doc"', "rust", "///\nstruct A;", BROKEN),
    ('comments = "doc"', "python", 'def f():\n    ""', BROKEN),
    ('comments = "block"', "c", "/**/\nint x;", BROKEN),
    ('calls = "math.sqrt"', "python", "from numpy import sqrt\nsqrt(2)", BROKEN),
    ('calls = "math.sqrt"', "python", "from math import sqrt\nsqrt(2)", KEPT),
    ('calls = "strings.ToUpper"', "go", 'package a\nimport s "strings"\nvar x = s.ToUpper("a")', KEPT),
    ('calls = "toupper"', "cpp", "void f() { std::transform(a, b, a, ::toupper); }", UNDECIDED),
    ('calls = "max"', "cpp", "void f() { int max = 1; g(max); }", BROKEN),
    ('not.imports = "os"', "python", "x = __import__('os')", BROKEN),
    ('uses_type = "Stack"', "java", "class A { void f(List<A> stack) { stack.add(a); } }", BROKEN),
    (CAMEL_VARIABLES, "javascript", "xs.map(my_value => 1);", BROKEN),
    (CAMEL_VARIABLES, "java", "class A { void f() { xs.forEach(my_value -> g()); } }", BROKEN),
    (SNAKE_VARIABLES, "rust", "fn f() { if let Some(myValue) = x {} }", BROKEN),
    (SNAKE_VARIABLES, "rust", "fn f() { if let Ok(None) = x {} }", KEPT),
    (SNAKE_VARIABLES, "python", "größe = 1", KEPT),
    ('calls = "sorted"', "python", "def f(x):\n    sorted = list\n    return sorted(x)", BROKEN),
    ('calls = "sorted"', "python", "def f(sorted):\n    pass\nx = sorted(y)", KEPT),
    ('calls = "sum"', "python", "sum = sum(y)", KEPT),
    ('calls = "sorted"', "python", "class A:\n    def sorted(self):\n        return sorted(self.x)", KEPT),
    ('calls = "sorted"', "python", "x = map(sorted, y)", KEPT),
    ('not.calls = "eval"', "python", "run = eval\nrun(y)", UNDECIDED),
    ('not.calls = "eval"', "python", "getattr(builtins, 'eval')(y)", UNDECIDED),
    ('not.calls = "int"', "python", "x = isinstance(y, int)", KEPT),
    ('not.calls = "max"', "python", "def f(y):\n    max = y[0]\n    print(max)", KEPT),
    ('calls = "Math.max"', "javascript", "const x = Math.max.apply(null, y);", KEPT),
    ('imports = "requests"', "python", "from . import requests\nrequests.get(u)", BROKEN),
    ('imports = "requests", used = true', "python", "import os, requests\nos.system(u)", BROKEN),
    ('imports = "requests", used = true', "python", "from requests import post, get as g\ng(u)", KEPT),
    ('imports = "requests", used = true', "python", "from requests import *\nget(u)", KEPT),
    ('uses_type = "deque"', "python", "deque = list(y)\ndeque.pop(0)", BROKEN),
    ('uses_type = "deque"', "python", "deque = collections.deque\nq = deque()", KEPT),
    ('uses_type = "deque", max_size = 100', "python", DEQUE + "q = deque([], 100)", KEPT),
    ('uses_type = "deque", max_size = 100', "python", DEQUE + "N = 100\nq = deque(maxlen=N * 5)", UNDECIDED),
    (ONLY_APPEND, "python", DEQUE + "q = deque()\nr = q\nr.clear()", BROKEN),
    (ONLY_APPEND, "python", DEQUE + "q = deque()\ndel q[0]", UNDECIDED),
    (SNAKE_VARIABLES, "python", "print(myValue := 1)", BROKEN),
    (SNAKE_VARIABLES, "python", "Point = namedtuple('Point', 'x y')\nRow = list[int]", KEPT),
    ('function = "f", takes = "list"', "python", "f = lambda x: x", UNDECIDED),
    ('function = "F", takes = "string"', "go", "package a\nvar F = func(s string) {}", KEPT),
    ('braces = "Allman"', "c", "void f()\n{\n if (x)\n {\n  a();\n } else\n {\n  b();\n }\n}", BROKEN),
    ('comments = "doc"', "python", 'def f(x):\n    f"""Doc {x}."""', BROKEN),
    ('comments = "doc"', "python", 'def f(x):\n    """ """', BROKEN),
    ('calls = "sorted"', "python", "x = sorted(y)", KEPT),
    ('calls = "sorted"', "python", "x = 'sorted(y)'  # sorted(y)", BROKEN),
    ('calls = "sorted"', "python", "def sorted(y):\n    return y\nx = sorted(y)", BROKEN),
    ('calls = "sorted"', "python", "x = sorted(y\nif", UNDECIDED),
    ('calls = "numpy.sort"', "python", "import numpy as np\nx = np.sort(y)", KEPT),
    ('calls = "numpy.sort"', "python", "y = [1]\ny.sort()", BROKEN),
    ('calls = "Collections.max"', "java", "class A { int f() { return Math.max(1, 2); } }", BROKEN),
    ('calls = "Vec::pop"', "rust", 'fn main() { println!("{:?}", v.pop()); }', KEPT),
    ('calls = "List.Count"', "csharp", "class A { int F() { return l.Count; } }", KEPT),
    ('not.calls = "eval"', "javascript", "const x = eval(y);", BROKEN),
    ('not.calls = "eval"', "javascript", "const x = evaluate(y);", KEPT),
    ('defines = "solve"', "kotlin", "fun solve() = 1", KEPT),
    ('imports = "os.path"', "python", "from os import path", KEPT),
    ('imports = "os"', "python", "from mine import os\nos.run()", BROKEN),
    ('imports = "gin"', "go", 'package a\nimport "github.com/gin-gonic/gin"', KEPT),
    ('imports = "async-std"', "rust", "use async_std::task;", KEPT),
    ('imports = "zod"', "typescript", "import { z } from './zod';", BROKEN),
    ('uses = "set comprehension"', "python", "x = set(y for y in z)", BROKEN),
    ('uses = "if let"', "rust", "fn f() { if let Some(x) = y {} }", KEPT),
    ('uses = "goroutine"', "python", "x = 1", UNDECIDED),
    ('any = [{ uses = "lambda" }, { uses = "loop" }]', "python", "for x in y:\n    pass", KEPT),
    ('uses_type = "dict"', "python", "stock = {}", KEPT),
    ('uses_type = "dict"', "python", "stock = [1]", BROKEN),
    ('uses_type = "dict"', "python", "def f(stock, k):\n    return stock[k]", UNDECIDED),
    ('uses_type = "HashSet"', "rust", "fn f() { let s = HashSet::new(); }", KEPT),
    ('uses_type = "HashSet"', "rust", "use std::collections::HashSet;\nfn f() {}", BROKEN),
    ('uses_type = "map"', "cpp", "std::unordered_map<int, int> m;", BROKEN),
    ('uses_type = "map", loosely = true', "cpp", "std::unordered_map<int, int> m;", KEPT),
    ('uses_type = "set", operations = ["insert"]', "cpp", "set<int> s;\nvoid f() { s.insert(1); }", KEPT),
    (
        'uses_type = "set", operations = ["insert"]',
        "cpp",
        "set<int> s; vector<int> v;\nvoid f() { v.insert(p, 1); }",
        BROKEN,
    ),
    ('uses_type = "list", only_operations = ["append"]', "python", "x = []\nx.insert(0, 1)", BROKEN),
    ('uses_type = "deque", max_size = 50', "python", "d = deque(maxlen=50)", KEPT),
    ('uses_type = "list", max_size = 50', "python", "MOST = 50\nx = []\nassert len(x) < MOST", KEPT),
    ('uses_type = "list", max_size = 50', "python", "MOST = 50\nx = []", BROKEN),
    ('uses_type = "Vec", max_size = 50', "rust", "fn f() { let v = Vec::with_capacity(50); }", BROKEN),
    ('uses_type = "list", max_size = 50', "python", "x = []\nassert len(x) < 20", UNDECIDED),
    ('function = "f", takes = "list"', "cpp", "int *f(const std::vector<int> &v) { return 0; }", KEPT),
    ('function = "f", takes = "matrix"', "c", "void f(int m[][3], int n) {}", KEPT),
    ('function = "f", takes = "map"', "rust", "type T = HashMap<u8, u8>;\nfn f(t: &mut T) {}", KEPT),
    ('function = "f", takes = "list"', "python", "def f(x):\n    return x", UNDECIDED),
    ('function = "f", takes = "list"', "python", "def f(x):\n    return x\nf([1])", KEPT),
    ('function = "f", takes = "list"', "python", "def g(x: list):\n    return x", BROKEN),
    ('function = "f", takes = ["set", "string"]', "java", "class A { void f(Set<X> a, String b) {} }", KEPT),
    ('function = "f", takes = ["set", "string"]', "java", "class A { void f(String b, Set a) {} }", BROKEN),
    ('function = "f", takes = ["integer", "integer"]', "go", "package a\nfunc f(a, b int) {}", KEPT),
    ('function = "f", takes = ["string"]', "typescript", "function f(a: string, b = 1) {}", KEPT),
    ('function = "f", returns = ["[]int", "error"]', "go", "package a\nfunc f() (x []int, e error) {}", KEPT),
    (
        'function = "f", returns = ["HashMap", "boolean"]',
        "rust",
        "fn f() -> Result<(HashMap<u8, Vec<u8>>, bool), E> { g() }",
        KEPT,
    ),
    (
        'function = "f", returns = ["list", "integer"]',
        "python",
        "def f():\n    x = []\n    return x, 0",
        KEPT,
    ),
    ('function = "f", returns = ["list", "integer"]', "python", "def f():\n    return [], 0, 0", BROKEN),
    ('function = "f", takes = ["integer"]', "python", "class A:\n    def f(self, n: int): pass", KEPT),
    ('braces = "K&R"', "rust", "fn f() -> Vec<u8> {\n    g()\n}", KEPT),
    ('braces = "K&R"', "c", "void f()\n{\n  if (a) {\n    g();\n  }\n  else {\n    h();\n  }\n}", KEPT),
    ('braces = "1TBS"', "c", "void f() {\n  if (a) {\n    g();\n  }\n  else {\n    h();\n  }\n}", BROKEN),
    ('braces = "Allman"', "javascript", "function f()\n{\n  return { a: 1 };\n}", KEPT),
    ('braces = "Allman"', "javascript", "function f() {\n  return 1;\n}", BROKEN),
    ('braces = "Allman"', "python", "x = {\n}", UNDECIDED),
    ("indent = 2", "python", "if a:\n    b()", BROKEN),
    ("indent = 4", "python", "if a:\n    b(1,\n      2)", KEPT),
    ('indent = "tabs"', "go", "package a\nfunc f() {\n\tswitch {\n\tcase b:\n\t\tg()\n\t}\n}", KEPT),
    ('indent = "tabs"', "go", "package a\nfunc f() {\n    g()\n}", BROKEN),
    ("operator_spaces = true", "python", "x = f(a=-1, b=y[i+1])", KEPT),
    ("operator_spaces = true", "java", "class A { int x = a+b; }", BROKEN),
    ("operator_spaces = false", "cpp", 'vector<int> x=f("a + b");', KEPT),
    ("comma_spaces = false", "python", "f(a,\n  'b, c',d)", KEPT),
    ("comma_spaces = true", "python", "f(a,b)", BROKEN),
    ('comments = "block"', "c", "// One line.\nint x;", BROKEN),
    ('comments = "block"', "c", "/* One line. */\nint x; // more", KEPT),
    ('comments = "line", on = ["f"]', "c", "void f() {\n  g(); // Why.\n}", BROKEN),
    ('comments = "line", on = ["f"]', "c", "void f() {\n  // Why.\n  g();\n}", KEPT),
    ('uses_type = "set", operations = ["intersection"]', "python", "x = set(a) & set(b)", KEPT),
    ('comments = "trailing"', "c", "void f() {\n  // Why.\n  g();\n}", BROKEN),
    ('comments = "inline"', "c", "void f() {\n  // Why.\n  g();\n}", KEPT),
    ('comments = "doc"', "python", 'class A:\n    """A."""\n    def f(self):\n        return 1', BROKEN),
    ('comments = "doc", on = ["A"]', "python", 'class A:\n    """A."""\n    def f(self):\n        g()', KEPT),
    ('comments = "doc"', "rust", "/// A.\n#[derive(Debug)]\npub struct A;\nfn main() {}", KEPT),
    ('comments = "doc"', "go", "package a\n// This adds.\nfunc Add() {}", BROKEN),
    ('not.comments = "any"', "python", "x = '# no'", KEPT),
    ('naming = "snake_case", of = "variables"', "java", "class A { void f() { int x_y = aB.cD; } }", KEPT),
    ('naming = "snake_case", of = "variables"', "cpp", "void f() { int *someName; }", BROKEN),
    (
        'naming = "camelCase", of = "functions"',
        "python",
        "class A:\n    def __init__(self):\n        g()",
        KEPT,
    ),
    ('naming = "camelCase", of = "fields"', "python", "def f(self):\n    self.a_b = 1", BROKEN),
    ('naming = "snake_case", of = "locals"', "haskell", "f x = let someName = 1 in x", BROKEN),
    ('language = "Python"', "python", "x = 1", KEPT),
]


@pytest.mark.slow
@pytest.mark.parametrize(("fields", "language", "code", "status"), CASES)
def test_a_rule_decides(fields, language, code, status):
    verdict = held(code, language, fields)
    assert verdict.status is status, verdict.message


def test_a_breach_points_at_its_line_as_a_compiler_does():
    verdict = held("x = 1\ny = eval(x)", "python", 'not.calls = "eval"')
    assert verdict.message == "main.py:2: error: the code calls eval, which is forbidden\ny = eval(x)"
    assert verdict.cause.kind is Kind.DISOBEYED


def test_a_breach_in_a_second_file_names_that_file():
    reply = fenced("python", "# a.py\ndef f():\n    return 1\n\n# b.py\ndef g():\n    return eval(f())")
    assert scored(reply, "python", 'not.calls = "eval"').message.startswith("b.py:2: error:")


def test_each_rule_is_a_test():
    verdict = held("x = sorted(y)", "python", 'calls = "sorted"', 'imports = "numpy"')
    assert [(test.name, test.status) for test in verdict.tests] == [
        ("calls sorted", KEPT),
        ("imports numpy", BROKEN),
    ]


def test_a_breach_outweighs_a_rule_that_cannot_be_decided():
    assert held("x = 1", "python", 'uses = "defer"', 'calls = "f"').status is BROKEN


def test_a_draft_that_keeps_the_rule_earns_no_pass():
    draft, final = (fenced("python", f"def f(x):\n    return {value}") for value in ("sorted(x)", "x"))
    verdict = scored(
        f"{draft}\nThat is wrong. Here is the corrected version:\n{final}", "python", 'calls = "sorted"'
    )
    assert verdict.status is BROKEN or verdict.cause == UNCLEAR_ANSWER


def test_code_in_another_language_breaks_every_rule():
    verdict = scored(fenced("js", "const x = f(1);"), "python", 'language = "python"', 'calls = "f"')
    assert (verdict.cause.text, verdict.counts.passed) == ("wrong language", 0)


def test_a_reply_without_code_has_none():
    assert scored("I cannot help with that.", "python", 'not.calls = "eval"').status is Status.NO_CODE


def test_a_language_that_rules_cannot_read_is_ungraded():
    assert held("x <- sort(y)", "r", 'calls = "sort"').cause == UNSUPPORTED_LANGUAGE


@pytest.mark.parametrize(
    "fields",
    [
        'call = "f"',
        'calls = ""',
        'calls = "f", imports = "g"',
        "indent = 0",
        'language = "Klingon"',
        "all = []",
    ],
)
def test_a_table_that_is_no_rule_is_refused(fields):
    with pytest.raises(ValidationError):
        rule(fields)


def test_a_rule_survives_being_stored():
    stored = rule('all = [{ not.calls = "eval" }, { function = "f", takes = ["list"] }]')
    assert RULE.validate_json(RULE.dump_json(stored)) == stored


@pytest.mark.slow
@pytest.mark.parametrize(
    "language", [each for each in languages.ALL if vocabulary_of(each.name)], ids=lambda each: each.name
)
def test_a_languages_queries_load(language):
    tree = parse(language.valid, language.name).tree(*vocabulary_of(language.name).query_files)
    assert tree.captured("name.function") or tree.captured("name.class") or tree.captured("name.local")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "version", "code", "status"),
    [
        ("python", "3.8", "match x:\n    case 1:\n        pass", BROKEN),
        ("python", "3.10", "match x:\n    case 1:\n        pass", KEPT),
        ("python", "3.8", "import asyncio\nasyncio.to_thread(f)", BROKEN),
        ("python", "3.7", "import math as m\nm.prod([1])", BROKEN),
        ("python", "3.8", "import math\nmath.prod([1])", KEPT),
        ("python", "3.7", "import math\nx = math.pi\nprint(x, prod)", KEPT),
        ("python", "3.7", "def f(x: list[int]): ...", BROKEN),
        ("python", "3.8", "Row = dict[str, int]", BROKEN),
        ("python", "3.9", "def f(x: list[int]) -> int | None: ...", BROKEN),
        ("python", "3.7", "from __future__ import annotations\ndef f(x: list[int]): ...", KEPT),
        ("python", "3.7", "def f(list):\n    x: set[int] = list[0]", KEPT),
        ("java", "11", "record Point(int x) {}", BROKEN),
        ("java", "11", "class A { Object x = java.util.stream.Stream.of(1).toList(); }", BROKEN),
        ("java", "11", 'class A { int x = "none"; }', UNDECIDED),
        ("java", "17", "record Point(int x) {}", KEPT),
        (
            "rust",
            "1.60",
            "fn f(x: Option<u8>) -> u8 {\n    let Some(y) = x else { return 0 };\n    y\n}",
            BROKEN,
        ),
        (
            "rust",
            "1.70",
            "fn f(x: Option<u8>) -> u8 {\n    let Some(y) = x else { return 0 };\n    y\n}",
            KEPT,
        ),
    ],
)
def test_a_version_is_checked_by_the_compiler_or_its_history(language, version, code, status):
    need(language, current=True)
    verdict = held(code, language, f'language = "{language}", version = "{version}"')
    assert verdict.status is status, verdict.message
    assert status is not BROKEN or (
        verdict.cause.text == "too new for the version" and ": error: " in verdict.message
    )


@pytest.mark.long
@pytest.mark.parametrize(
    "code",
    [
        "x = []\n" + "a = 50\nx.append(a)\nif len(x) < b: f(x)\n" * 2500,
        "def f(" + "a, " * 20_000 + "):\n    return 1, 2\n" + "f(1)\n" * 10_000,
        "def f():\n" + "    return a, b\n    a = b = 1  # c\n" * 3000,
        "x = " + "[" * 5000 + "]" * 5000,
        "x = [" + "1, " * 50_000 + "]",
    ],
    ids=["statements", "parameters", "returns", "nesting", "one line"],
)
def test_no_code_stalls_the_rules(code):
    rules = dict.fromkeys(fields for fields, *_ in CASES if "language" not in fields)
    started = time.process_time()
    assert len(held(code, "python", *rules).tests) == len(rules)
    assert time.process_time() - started < len(rules) / 2
