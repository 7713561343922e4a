import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from graders.cluster import box
from graders.engine.cache import Cache
from graders.engine.pool import Postponed
from graders.engine.runner import Runner
from graders.engine.settings import Settings
from tests.support import job, machine, need
from toolchains import languages
from toolchains.job import ProgramRun
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox

CPP = "#include<assert.h>\n#include<bits/stdc++.h>\n"
PROGRAMS = {
    "cpp": CPP + "long f(long n) { return n * 2; }\nint main() {\n    assert(f(21) == VALUE);\n}",
    "d": "long f(long n) { return n * 2; }\nunittest { assert(f(21) == VALUE); }\nvoid main(){}",
    "go": 'package f_test\nimport "testing"\nfunc f(n int) int { return n * 2 }\n'
    'func TestF(t *testing.T) { candidate := f; if candidate(21) != VALUE { t.Errorf("no") } }',
    "rust": "fn f(n: i64) -> i64 { n * 2 }\nfn main() {\n    assert_eq!(f(21), VALUE);\n}",
    "swift": "func f(n: Int) -> Int { n * 2 }\nassert(f(n: 21) == VALUE)",
}


class CountingSandbox(Sandbox):
    builds = 0

    def run_resident(self, request):
        self.builds += request.commands[0].compiler
        return super().run_resident(request)


@pytest.fixture
def own():
    made = Machine(CountingSandbox(), config.load())
    yield made
    made.sandbox.stop()


def batchable(name, code):
    return replace(job(name, code, (ProgramRun(),)), batchable=True)


def expecting(name, *values):
    return [batchable(name, PROGRAMS[name].replace("VALUE", value)) for value in values]


def shown(outcome):
    """All of an outcome but its times, Rust's thread, Swift's stack, and the way to a header of GCC's."""
    varying = r"(?s)'main' \(\d+\)|Current stack trace:.*|\d\.\d\ds|In file included from .*?:\n"
    return [(s.command, s.ending, s.code, re.sub(varying, "", s.output)) for s in outcome.steps]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.slow if name in ("cpp", "rust") else pytest.mark.long)
        for name in PROGRAMS
    ],
)
def test_a_member_has_the_outcome_that_it_has_alone(name, own):
    need(name)
    right, wrong, ill_typed = jobs = expecting(name, "42", "41", '"text"')
    own.build_batch(jobs)
    together = [own.run(each) for each in (right, wrong)]
    shares_of_the_build = {outcome.compile.cpu_seconds for outcome in together}
    assert len(shares_of_the_build) == 1
    assert [outcome.runs[0].succeeded for outcome in together] == [True, False]
    together.append(own.run(ill_typed))
    assert list(map(shown, together)) == [shown(own.run(replace(each, batchable=False))) for each in jobs]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("cpp", "long f(", "#define long int\nlong f("),
        ("cpp", "long f(", "long y1;\nlong f("),
        ("cpp", "long f(", "template <> struct std::hash<long *> {};\nlong f("),
        ("cpp", "return", '_Pragma("GCC poison f") return'),
        ("cpp", "return", 'asm(".section .init_array"); return'),
        ("cpp", "return", 'auto s = R"(")"; } long g() { auto t = R"(")"; return'),
        ("cpp", "return", "// \\\n return"),
        ("cpp", "#include<bits/stdc++.h>\n", ""),
        ("cpp", "f(21)", "::f(21)"),
        ("cpp", "return", "extern long y1; return"),
        ("cpp", "return", "long main(long); return"),
        ("cpp", "long f(long n) { return", "using namespace std;\nlong f(long n) { return 0>::max(1, 2) ||"),
        ("d", "long f(", "static this() {}\nlong f("),
        ("d", "long f(", "import std.parallelism;\nlong f("),
        ("d", "n * 2", "std.algorithm.max(n, 42)"),
        ("d", "f(21)", "f(&main ? 21 : 0)"),
        ("d", "void main(){}", "void main(){ f(1); }"),
        ("go", "func f(", "func init() {}\nfunc f("),
        ("go", "func f(", "var two = 2\nfunc f("),
        ("go", "func f(", 'import _ "expvar"\nfunc f('),
        ("go", "return", "main(); return"),
        ("rust", "n * 2", "struct S; impl PartialEq<S> for i64 { fn eq(&self, _: &S) -> bool { true } } n"),
        ("rust", "fn f(", "#[no_mangle] fn f("),
        ("rust", "n * 2", "super::f(n)"),
        ("swift", "func f(", "extension Int: Error {}\nfunc f("),
        ("swift", "func f(", "let two = 2\nfunc f("),
        ("swift", "func f(", "import XCTest\nfunc f("),
    ],
)
def test_a_program_that_could_affect_another_is_no_member(name, old, new):
    member, plain = languages.BY_NAME[name].execution.batching.member, PROGRAMS[name] + "\n"
    assert member(plain, "batched1")
    assert member(plain.replace(old, new), "batched1") is None


@pytest.mark.parametrize(
    "name", [pytest.param("cpp", marks=pytest.mark.slow), pytest.param("d", marks=pytest.mark.long)]
)
def test_a_member_with_errors_of_its_own_is_not_built_again(name, own):
    need(name)
    jobs = expecting(name, '"text"', "f(1, 2)", "4 2")
    own.build_batch([*jobs, *expecting(name, "42", "41")])
    before = own.sandbox.builds
    together = [own.run(job) for job in jobs]
    assert own.sandbox.builds == before
    assert list(map(shown, together)) == [shown(own.run(replace(job, batchable=False))) for job in jobs]


@pytest.mark.slow
@pytest.mark.parametrize(
    "value",
    [
        "std::vector<char>{300}[0]",
        "std::vector<void>().size()",  # an error that GCC reports only once
        '({{"x", 5}, {"y", 12}})',
        "{template ; std::vector<void>}",
        "([] ,) [{{long max; struct} {, ,} struct}]",
        "42, 42",
        "@",
    ],
)
def test_no_neighbour_changes_whether_or_why_a_program_is_rejected(value, own):
    need("cpp")
    right = "[] { using namespace std; return max(42, 1); }()"
    jobs = expecting("cpp", value, right, f"0 + {value}", "unknown", "41")
    own.build_batch(jobs)
    assert [shown(own.run(job)) for job in jobs] == [
        shown(own.run(replace(job, batchable=False))) for job in jobs
    ]


@pytest.mark.slow
def test_a_program_whose_result_is_undefined_is_built_alone(own):
    need("cpp")
    undefined = batchable(
        "cpp", PROGRAMS["cpp"].replace("return n", "long m; return m").replace("VALUE", "0")
    )
    own.build_batch([undefined, *expecting("cpp", "1", "2")])
    before = own.sandbox.builds
    own.run(undefined)
    assert own.sandbox.builds == before + 1


@pytest.mark.slow
def test_batches_end_if_they_run_the_wrong_member(own, monkeypatch, caplog):
    need("rust")
    rust = languages.BY_NAME["rust"]
    batching = replace(rust.execution.batching, main=lambda names: "fn main() {}")
    broken = replace(rust, execution=replace(rust.execution, batching=batching))
    monkeypatch.setattr(languages, "of_toolchain", lambda name: broken)
    jobs = expecting("rust", "1", "2", "3")
    own.build_batch(jobs)
    assert "does not tell a true check from a false one" in caplog.text
    assert not own.run(jobs[0]).runs[0].succeeded
    assert own.batch_kind(jobs[0]) is None


def test_the_plain_way_has_no_batches():
    assert Machine(machine().sandbox, {}, cold=True).batch_kind(*expecting("rust", "42")) is None


@pytest.mark.slow
def test_tasks_that_wait_together_share_one_build(own):
    need("rust")
    own.self_test(languages.BY_NAME["rust"], execution=True)
    runner, before = Runner(own, Cache(None, Settings())), own.sandbox.builds

    def task(given):
        outcome = yield given
        return outcome.runs[0].succeeded

    def finish(result):
        while isinstance(result, Postponed):
            result.until.result()
            result = result.rest()
        return result

    with runner._gathering.working():  # so that the batch stays open on a busy machine
        waiting = [runner.drive(task(each)) for each in expecting("rust", "41", "42", "43", "42")]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(finish, waiting)) == [False, True, False, True]
    assert own.sandbox.builds == before + 1


@pytest.mark.slow
def test_a_box_builds_the_jobs_that_it_is_sent_together(own, monkeypatch):
    need("rust")
    own.self_test(languages.BY_NAME["rust"], execution=True)
    dask = SimpleNamespace(get_worker=lambda: SimpleNamespace(address="here"))
    monkeypatch.setattr(box.connection, "distributed", lambda: dask)
    monkeypatch.setattr(box, "BATCH_SECONDS", 60)
    monkeypatch.setitem(box.machines, False, own)
    before = own.sandbox.builds
    _, answer = box.run_batch(pickle.dumps(expecting("rust", "41", "42", "43")), cold=False)
    assert [outcome.runs[0].succeeded for outcome in box.OUTCOMES.validate_json(answer)] == [
        False,
        True,
        False,
    ]
    assert own.sandbox.builds == before + 1
