"""Telling a compiler's age from a model's mistake, with the real compilers' diagnostics."""

import re
from dataclasses import replace

import pytest

from graders.judges.language_versions import why_compiler_too_old
from graders.languages.history import SearchPlace
from graders.languages.profiles import profile_of
from tests.support import machine, need
from toolchains import languages
from toolchains.job import Ending, Job, Limits, Outcome, Step

LONG = ("kotlin", "scala", "scala-latest", "swift", "csharp")


def cases(*rows):
    return [
        pytest.param(*row, id=f"{row[0]}-{number}", marks=[pytest.mark.long] if row[0] in LONG else [])
        for number, row in enumerate(rows)
    ]


def explained(name, code, prompt=""):
    need(name)
    language = languages.of_toolchain(name)
    files = language.file(code)
    outcome = machine().run(Job(name, files))
    if outcome.compile.succeeded:
        pytest.skip(f"{outcome.toolchain} is new enough for this code")
    return why_compiler_too_old(language, outcome, files, prompt)


def in_java(body):
    return f"import java.util.*;\nclass Tide {{\n  void f(List<String> items) {{\n    {body}\n  }}\n}}"


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "code", "expected"),
    cases(
        ("python", "def first[T](items: list[T]) -> T:\n    return items[0]", "Python 3.12"),
        ("python", "type Point = tuple[int, int]", "type statement"),
        ("python", "class Box[T = int]: ...", "Python 3.13"),
        ("python", 'print(f"{row["name"]} and {", ".join(row)}")', "own quotes"),
        ("python", "print(f\"{'\\n'.join(rows)}\")", "backslash"),
        ("python", 'greeting = t"Hi {name}"', "Python 3.14"),
        ("python", "try: pass\nexcept KeyError, ValueError: pass", "Python 3.14"),
        ("c", "int *p = nullptr;", "C23"),
        ("c", "constexpr int size = 3;", "C23"),
        ("c", "enum tide : char { LOW };", "C23"),
        ("c", "#include <stdckdint.h>", "C23"),
        ("c", "int n = 1'000'000;", "C23"),
        ("cpp", "#include <print>", "GCC 14"),
        ("cpp", "#include <ranges>\nauto e = std::views::enumerate;", "views.enumerate"),
        ("cpp", "#include <vector>\nvoid f(std::vector<int> v) { v.append_range(v); }", "GCC 15"),
        ("cpp", "struct Tide { void f(this Tide& self) {} };", "explicit object"),
        ("cpp", "import std;", "modules"),
        ("cpp-latest", "import std;", "modules"),
        ("java", in_java('String s = STR."Hi \\{items}";'), "string templates"),
        ("java", in_java("items.stream().gather(null);"), "Java 24"),
        ("java", in_java("IO.println(items);"), "Java 25"),
        ("java", in_java("for (var _ : items) {}"), "Java 22"),
        ("java", in_java("java.util.concurrent.StructuredTaskScope<String> scope;"), "preview"),
        ("java", "import module java.base;\nclass Tide {}", "Java 25"),
        ("java", 'String hi() { return "hi"; }\nvoid main() { hi(); }', "compact source file"),
        ("scala", "enum Colour:\n  case Red, Green", "Scala 3"),
        ("scala", "object Tide {\n  def f(n: Int) = if n > 0 then 1 else 2\n}", "Scala 3"),
        ("scala", "object Tide {\n  given Ordering[Int] = ???\n}", "Scala 3"),
        ("scala", 'object Tide { val n = "1".toIntOption }', "Scala 2.13"),
        ("scala", "import scala.util.Using\nobject Tide", "Scala 2.13"),
        ("scala-latest", "type Point = (x: Int, y: Int)", "Scala 3.7"),
        ("rust", "fn f(a: Option<i32>) { if let Some(n) = a && n > 1 {} }", "2024 edition"),
        ("go", "//go:build go1.99\npackage main\nfunc main() {}", "go1.99"),
        ("javascript", "{\n  using file = open();\n}", "Node 24"),
        ("javascript", "const word = /(?i:a)b/;", "Node 23"),
        ("typescript", "const now = Temporal.Now.instant();", "TypeScript 6"),
        ("php", "<?php\nclass Tide { const string LOW = 'low'; }", "PHP 8.3"),
        ("php", "<?php\nclass Tide {\n  public string $name {\n    get => 'low';\n  }\n}", "hooks"),
        ("php", "<?php\nclass Tide {\n  public string $name\n  {\n    get => 'low';\n  }\n}", "hooks"),
        ("php", "<?php\nclass Tide { public private(set) int $level; }", "PHP 8.4"),
        ("php", "<?php\necho new DateTime()->format('Y');", "PHP 8.4"),
        ("ruby", "def f(*)\n  g(*)\nend", "Ruby 3.2"),
        ("perl", "use v5.98;", "v5.98"),
        ("perl", "use feature 'class';", "class"),
        ("lua", "global <const> *", "Lua 5.5"),
        ("r", "mtcars |> _$mpg", "R 4.3"),
        ("haskell", "{-# LANGUAGE OverloadedRecordDot #-}\nn = 1", "GHC 9.2"),
        ("haskell", "import Data.List (unsnoc)", "GHC 9.8"),
        ("d", 'void f(int n) { auto s = i"level $(n)"; }', "LDC 1.38"),
    ),
)
def test_code_of_a_later_version_is_recognised(name, code, expected):
    assert expected in (explained(name, code) or "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "prompt", "code"),
    cases(
        ("python", "Use Python 3.40.", "total = first ?? second"),
        ("c", "Write it in C23.", "bool is_low(void) { return true; }"),
        ("cpp", "Use C++26.", "#include <vector>\nstd::hive<int> tides;"),
        ("java", "Use JDK 39.", in_java("items.shuffled();")),
        ("java", "Use Java 39.", "value class Tide {}"),
        ("java", "Use Java 25.", "class Tide { Tide(int n) {\n assert n > 0;\n super(); } }"),
        ("go", "go 1.99", 'package main\nimport "strings"\nvar s = strings.Reverse("")'),
        ("rust", "Use Rust 1.199.0.", "fn f(items: Vec<i32>) { items.shuffled(); }"),
        ("rust", "Use nightly Rust.", "#![feature(never_type)]"),
        ("csharp", "Use .NET 40.", 'class Tide { string s = "".Shuffled(); }'),
        ("scala", "", "//> using scala 3.99\nobject Tide { val n = List(1).shuffled }"),
    ),
)
def test_a_version_that_is_asked_for_explains_new_syntax_and_standard_names(name, prompt, code):
    assert explained(name, code, prompt)
    assert explained(name, code.replace("//> using scala 3.99", "")) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "code"),
    cases(
        ("python", "def f(n)\n    return n"),
        ("python", "print((1, 2)"),
        ("python", "def f():\nreturn 1"),
        ("python", 'print(f"{n")'),
        ("python", "print 'type Point = int'"),
        ("python", "try: pass\nexcept KeyError, e: pass\nif (:"),
        ("c", "int f(void) { return level; }"),
        ("c", "int f(void) {\n  int n = 1\n  return n;\n}"),
        ("cpp", "int f() { return 1;"),
        ("cpp", "std::vector<int> tides;"),
        ("cpp", "struct Tide {};\nvoid f(Tide t) { t.append_range(1); }"),
        ("cpp", "int f() { return format; }"),
        ("java", in_java("int n = 1\n    n++;")),
        ("java", in_java("if (true) {")),
        ("java", in_java("level++;")),
        ("java", in_java('String s = "No such ID." + level;')),
        ("java", in_java("int n = items;")),
        ("java", in_java("new Tide().getFirst();")),
        ("java", in_java("Path p;")),
        ("java", in_java('String pattern = "\\{a}";')),
        ("java", "int triple(int n) { return n * 3; }"),
        ("go", "package main\nfunc main() { level++ }"),
        ("go", "package main\ntype Tide struct{}\nfunc main() { Tide{}.Go() }"),
        ("rust", "struct Tide;\nfn f() { Tide.is_none_or(); }"),
        ("rust", 'fn f() -> i32 { "low" }'),
        ("rust", "fn f(items: &[u8]) { items.iter().intersperse(&1); }"),
        ("rust", "fn f(mut out: std::fs::File) { out.flush(); }"),
        ("php", "<?php\n$level = 1\necho $level;"),
        ("javascript", "function f() {\n  return 1;"),
        ("javascript", "let n = 1;\nlet n = 2;"),
        ("typescript", "const n: number = 'low';"),
        ("ruby", "def f\n  1\n"),
        ("lua", "function f()\n  return 1\n"),
        ("csharp", "class Tide { int n = level; }"),
        ("scala", 'object Tide { val n: Int = "low" }'),
        ("scala", "object Tide { val n = level }"),
        ("scala", "object Tide {\n  def f = 1\n"),
        ("scala-latest", 'enum Colour:\n  case Red\nval n: Int = "low"'),
        ("c-latest", "int *p = nullptr + level;"),
        ("python-latest", "def first[T](items: list[T]) -> T\n    return items[0]"),
    ),
)
def test_a_plain_mistake_stays_the_models_whatever_version_is_mentioned(name, code):
    prompt = (
        "Python 3.40, C23, C++26, Java 39, Go 1.99, Rust 1.199, PHP 8.9, Node.js 29, TypeScript 7, Ruby 4.9,"
    )
    assert explained(name, code, f"{prompt} Lua 5.9, .NET 40 or Scala 3") is None


@pytest.mark.parametrize(
    ("name", "old", "new", "code", "output"),
    [
        (
            "java",
            (11,),
            (17,),
            "record Tide(int n) {}",
            "main.java:1: error: class, interface, or enum expected",
        ),
        (
            "cpp",
            (9, 4),
            (10,),
            "#include <span>",
            "main.cpp:1:10: fatal error: span: No such file or directory",
        ),
        ("python", (3, 9), (3, 10), "match n:", "main.py:1: error: SyntaxError: invalid syntax"),
        ("go", (1, 19), (1, 21), "var n = min(1, 2)", "main.go:1:9: undefined: min"),
        (
            "rust",
            (1, 63),
            (1, 95),
            "",
            "error[E0658]: `let...else` statements are unstable\n --> main.rs:1:1",
        ),
        ("csharp", (6,), (8,), "int[] a = [1];", "main.cs(1,11): error CS1525: Invalid expression term '['"),
    ],
)
def test_the_answer_depends_on_the_installed_version(name, old, new, code, output):
    language = languages.BY_NAME[name]
    outcome = Outcome(Step((), Limits(), Ending.EXITED, 1, output, "", 0, 0), toolchain="it")
    assert why_compiler_too_old(language, replace(outcome, version=old), language.file(code), "")
    assert why_compiler_too_old(language, replace(outcome, version=new), language.file(code), "") is None


@pytest.mark.parametrize("name", languages.BY_NAME)
def test_every_language_has_a_history_whose_rows_can_be_read(name):
    history = profile_of(name).history
    assert re.compile(history.asks).groups
    for feature in history.features:
        assert feature.since in history.standards or re.fullmatch(r"[\d.]+", feature.since)
        assert feature.place is SearchPlace.NAME or (re.compile(feature.pattern) and feature.what)
