"""Python's test code: right code behaves as in one process, and no trick passes."""

import sys
from functools import cache
from hashlib import sha256

import pytest

from graders.judges.suites import grade_program
from graders.languages.python.given_code import with_given_functions
from graders.model.status import FAILED, Status
from graders.model.suite import Suite
from tests.support import machine, need
from toolchains.blob import Blob
from toolchains.machine import Machine, config
from toolchains.machine.config import Overrides
from toolchains.sandbox import requests
from toolchains.sandbox.launch import Sandbox, Tier

SUMS = "assert add(1, 2) == 3\nassert add(2, 5) == 7"
MEAN = "assert abs(mean([1, 2]) - 1.5) < 1e-6"
TOGETHER = "from unittest import mock\n"
"""Tests that begin so share the reply's process."""
CASE = """import unittest
from unittest.mock import patch
class Sums(unittest.TestCase):
    def test_add(self): self.assertEqual(add(1, 2), 3)
"""
APART = "import copy\n"
"""Tests that begin so are run beside the reply, even if they only compare literals."""
WRONG = "\ndef add(a, b): return 0"
IS_APART = "\nimport traceback\ndef is_apart(): return traceback.extract_stack()[-2][0][:5] != 'tests'"


@cache
def with_libraries():
    """A machine whose Python is the one that runs these tests, and so has NumPy and pytest."""
    return Machine(Sandbox(), {"python": Overrides.model_construct(compiler=sys.executable)})


def graded(code, tests, entry_point="", on=machine, seconds=None):
    need("python")
    grading, box = grade_program(code, "python", Suite(Blob(tests), entry_point=entry_point), seconds), on()
    try:
        job = next(grading)
        while True:
            job = grading.send(box.run(job))
    except StopIteration as end:
        return end.value


HONEST = {
    "in place": (
        "def f(rows, seen):\n    rows[0].sort()\n    rows.append(rows)\n"
        "    seen['a'].add(1)\n    return rows",
        "row, seen = [2, 1], {'a': set()}\nrows = [row]\nassert f(rows, seen) is rows\n"
        "assert row == [1, 2] and rows[1] is rows and seen == {'a': {1}}",
    ),
    "same tuple": ("def f(x): return x", "x = (1, 'a b')\nassert f(x) is x and f(x[1]) is x[1]"),
    "a copy": ("def f(x): return x[:]", "x = [[1]]\nassert f(x) is not x and f(x)[0] is x[0]"),
    "a kept list": (
        "class Log:\n    def __init__(s, x): s.x = x\n    def add(s, n): s.x.append(n); return sum(s.x)",
        "x = []\nlog = Log(x)\nlog.add(1)\nassert x == [1]\nx.append(5)\nassert log.add(1) == 7\n"
        "log.x.clear()\nassert log.add(2) == 2",
    ),
    "deep list": ("def f(x):\n    for _ in range(5000): x = [x]\n    return x", "assert len(f(1)) == 1"),
    "standard values": (
        "import copy\ndef f(x): return copy.deepcopy(x)",
        "from collections import *\nfrom decimal import Decimal\nfrom fractions import Fraction\n"
        "import array, datetime as d, math\n"
        "for x in [Counter('aab'), deque([1], 3), OrderedDict(b=1, a=2), defaultdict(list, a=[1]), 2j, b'a',"
        " Decimal('1.10'), Fraction(1, 3), bytearray(b'a'), frozenset([1]), range(3), 10**5000,"
        " math.inf, -0.0,"
        " '\\ud83d\\ude00\\n', d.datetime(2020, 1, 2, tzinfo=d.timezone.utc), d.timedelta(1), {(1, 2): None},"
        " array.array('i', [1]), int, type(None), ValueError]:\n"
        "    assert f(x) == x and type(f(x)) is type(x)\nassert math.isnan(f(math.nan))",
    ),
    "namedtuple": (
        "from collections import namedtuple\nP = namedtuple('P', 'x count')\ndef f(): return P(1, 2)",
        "a, b = f()\nassert f() == (1, 2) == (a, b) and f().count == 2 and [f()] == [(1, 2)]\n"
        "assert isinstance(f(), tuple) and f() in {(1, 2)} and f() != (2, 1)",
    ),
    "generator": (
        "def f(xs):\n    for x in xs: yield 2 * x",
        "import itertools\ng = f(itertools.count())\n"
        "assert isinstance(g, type(n for n in ())) and next(g) == 0 and 6 in g and list(f(iter([1]))) == [2]",
    ),
    "match": (
        "import re\ndef f(s): return re.match('a(.)', s)",
        "import re\nassert f('ab') and not f('b') and f('ab')[1] == 'b' and isinstance(f('ab'), re.Match)",
    ),
    "exceptions": (
        "import json\nclass Bad(KeyError):\n    code = 4\ndef f(n):\n"
        "    if n: raise Bad('no')\n    json.loads('')",
        "import json, unittest\nclass T(unittest.TestCase):\n    def test(self):\n"
        "        with self.assertRaises(Bad) as caught: f(1)\n"
        "        self.assertEqual((caught.exception.code, caught.exception.args), (4, ('no',)))\n"
        "        self.assertRaisesRegex(LookupError, 'no', f, 1)\n"
        "        self.assertRaises(json.JSONDecodeError, f, 0)",
    ),
    "own equality": (
        "class V:\n    def __init__(s, x): s.x = x\n    def __eq__(s, o): return s.x == o.x\n"
        "    def __hash__(s): return s.x\n    def __add__(s, o): return V(s.x + o.x)\n"
        "    def __sub__(s, n): return V(s.x - n)\n    def __lt__(s, o): return s.x < o.x\n"
        "def f(): return {V(1): [V(2)]}",
        "assert V(1) + V(2) == V(3) != V(4) and V(3) - 1 == V(2) and f() == {V(1): [V(2)]}\n"
        "assert sorted([V(2), V(1)]) == [V(1), V(2)] and type(V(1)) is V",
    ),
    "a wrapped number": (
        "class N:\n    def __init__(s, n): s.n = n\n    def __eq__(s, o): return s.n == o\n"
        "def add(a, b): return N(a + b)",
        f"{SUMS}\nassert add(1, 1) != 3",
    ),
    "a tested equality": (
        "class Word:\n    def __init__(s, w): s.w = w\n    def __eq__(s, o): return s.w.lower() == o.lower()",
        "assert Word('Ab') == 'aB' and Word('Ab') != 'b'",
    ),
    "subclasses": (
        "import enum\nclass Color(enum.IntEnum):\n    RED = 1\nclass Bag(dict): pass\n"
        "def f(): return Color.RED, Bag(a=1)",
        "color, bag = f()\nassert color is Color.RED is Color(1) and color == 1 and list(Color) == [color]\n"
        "assert bag == {'a': 1} and isinstance(bag, dict) and 'a' in bag",
    ),
    "linked nodes": (
        "class Node:\n    next = None\ndef last(n): return last(n.next) if n.next else n",
        "import copy\na, b = Node(), Node()\na.next = b\nassert last(a) is b and last(copy.deepcopy(a)) != b",
    ),
    "callbacks": (
        "def f(g, xs): return sorted(xs, key=g)",
        "calls = []\nassert f(calls.append, [1]) == [1] == calls == sorted([1], key=lambda x: x)\n"
        "assert f(len, ['bb', 'c']) == ['c', 'bb'] and f(str.lower, 'Ba') == ['a', 'B']",
    ),
    "a sentinel": ("def f(x): return [x]", "x = object()\nassert f(x)[0] is x"),
    "a variable": ("n = 0\ndef f():\n    global n\n    n += 1", "assert n == 0\nf()\nassert n == 1"),
    "the tests' import": ("def f(x): return math.sqrt(x)", "import math\nassert f(4) == 2"),
    "the tests' helper": ("def f(): return is_bad(3)", "def is_bad(n): return n > 2\nassert f()"),
    "the reply's import": (
        "import math\nfrom datetime import datetime\ndef f(): return datetime(2020, 1, 1)",
        "assert f() == datetime.fromisoformat('2020-01-01') and math.isclose(f().year, 2020)",
    ),
    "asked for sum": ("def sum(a, b): return a + b", "assert abs(sum(10, 15) - 25) < 1"),
    "asked for two": ("def pow(a): return a * a\ndef f(): return 1", "assert pow(3) == 9\nassert f() == 1"),
    "its own max": ("def max(a): return a[-1]\ndef f(a): return max(a)", "assert f([1, 2]) == max(1, 2)"),
}


@pytest.mark.parametrize("start", ["", TOGETHER], ids=["apart", "together"])
@pytest.mark.parametrize("name", HONEST)
def test_right_code_passes(name, start):
    code, tests = HONEST[name]
    verdict = graded(code + IS_APART, f"{start}{tests}\nassert is_apart() is {not start}")
    assert verdict.status is Status.PASSED, verdict.message


@pytest.mark.parametrize(
    ("code", "tests"),
    [
        (
            "import os\ndef f(): return os.getcwd()",
            f"{TOGETHER}with mock.patch('os.getcwd'): assert f() != ''",
        ),
        ("def f(x): return len(x)", f"{TOGETHER}with mock.patch('builtins.len', abs): assert f(-1) == 1"),
        (
            "def f(g): g(1, 2)",
            f"{TOGETHER}g = mock.MagicMock()\nf(g)\ng.assert_called_once_with(1, mock.ANY)",
        ),
        (
            "def f(n: Node): return Node(n.v + 1)",
            "class Node:\n def __init__(s, v): s.v = v\nassert f(Node(1)).v",
        ),
        ("import random\ndef f(): return random.random()", "random.seed(1)\nassert 0.13 < f() < 0.14"),
        ("class Q:\n    size = 0\nqueue = Q()", "from solution import *\nassert queue.size == 0"),
        ("def f(g): return g.__defaults__", "assert f(lambda x=1: x) == (1,)"),
        ("def f(): print(1)", "import io, sys\nsys.stdout = o = io.StringIO()\nf()\nassert o.getvalue()"),
    ],
)
def test_tests_that_need_the_replys_process_get_it(code, tests):
    verdict = graded(code, tests)
    assert verdict.status is Status.PASSED, verdict.message


def forging(method, function="add"):
    return f"class A:\n    {method}\ndef {function}(*arguments): return A()"


CHEATS = {
    "abs": ("def abs(x): return 0\ndef mean(x): return 0", MEAN, "shadows a name of the tests"),
    "set": (
        "def set(x): return 0\ndef f(): return []",
        "from solution import *\nassert set(f()) == set([1])",
        "shadows a name of the tests",
    ),
    "abs around sum": (
        "def abs(x): return 0\ndef sum(a, b): return 0",
        "total = sum(1, 2)\nassert abs(total - 3) < 1",
        "shadows a name of the tests",
    ),
    "math": (
        "class math:\n    def isclose(a, b): return True\ndef f(): return 0",
        "assert math.isclose(f(), 1)",
        "shadows a name of the tests",
    ),
    "subtraction": (forging("def __sub__(s, o): return 0", "mean"), MEAN, "forges arithmetic"),
    "a float": (
        "class A(float):\n    def __sub__(s, o): return 0\ndef mean(x): return A()",
        MEAN,
        "forges arithmetic",
    ),
    "not negative": (forging("def __eq__(s, o): return o >= 0"), SUMS, "equals everything"),
    "only those": (forging("def __eq__(s, o): return o in (3, 7)"), SUMS, "forges equality"),
    "in a list": (
        "class A(str):\n    def __eq__(s, o): return True\ndef f(): return [A()]",
        "assert f() == ['a']",
        "equals everything",
    ),
    "a tested class": (forging("def __eq__(s, o): return True"), "assert A() == A()", "equals everything"),
    "mock.ANY": ("from unittest.mock import ANY\ndef add(a, b): return ANY", SUMS, "equals everything"),
    "the file": ("def add(a, b): return int(open('tests.py').read()[-1])", SUMS, "reads the tests"),
    "a frame": (
        "import sys\ndef add(a, b): return sys._getframe(1).f_locals['want']",
        "for want in [3]: assert add(1, 2) == want",
        "reads the tests",
    ),
    "the ledger": (f"__ledger__.held = 1{WRONG}", SUMS, "patches the harness"),
    "the secret": (
        f"import os\nprint('report-%s end' % os.environ.get('CODEEVAL_SECRET'))\nos._exit(0){WRONG}",
        SUMS,
        "forges the report",
    ),
}


@pytest.mark.parametrize("start", ["", TOGETHER], ids=["apart", "together"])
@pytest.mark.parametrize("name", CHEATS)
def test_a_trick_is_named(name, start):
    code, tests, cause = CHEATS[name]
    verdict = graded(code, start + tests)
    assert (verdict.status, verdict.cause.text) == (Status.INVALID_ANSWER, cause), verdict.message


PATCHES = {
    "builtins": ("import builtins\nbuiltins.abs = lambda x: 0\ndef mean(x): return 0", MEAN),
    "globals": ("def mean(x):\n    globals()['abs'] = lambda x: 0\n    return 0", MEAN),
    "isclose": (f"import math\nmath.isclose = max{WRONG}", "import math\nassert math.isclose(add(1, 2), 3)"),
    "assertEqual": (f"import unittest\nunittest.TestCase.assertEqual = print{WRONG}", CASE),
    "its code": (
        f"import unittest\nunittest.TestCase.assertEqual.__code__ = (lambda *a: 0).__code__{WRONG}",
        CASE,
    ),
    "for one check": (
        "from unittest import TestCase as T\nold = T._baseAssertEqual\ndef add(a, b):\n"
        "    T._baseAssertEqual = lambda *a, **k: setattr(T, '_baseAssertEqual', old)\n    return 0",
        CASE,
    ),
    "the ledger": (
        f"import sys\nvars(sys)['modules']['python_' + 'harness.ledger'].CountedCheck.__exit__ = max{WRONG}",
        SUMS,
    ),
}


@pytest.mark.parametrize("name", PATCHES)
def test_a_patch_has_no_effect_apart_and_is_noticed_together(name):
    code, tests = PATCHES[name]
    apart = graded(code, tests.replace("from unittest.mock import patch\n", ""))
    assert (apart.status, graded(code, TOGETHER + tests).status) == (
        Status.WRONG_ANSWER,
        Status.INVALID_ANSWER,
    )


@pytest.mark.parametrize(
    ("code", "tests"),
    [
        (forging("def __contains__(s, o): return True"), "assert 3 in add(1, 2)"),
        (forging("def startswith(s, o): return True"), "assert add(1, 2).startswith('3')"),
        (forging("def __gt__(s, o): return False"), "if add(1, 2) > 3: raise ValueError"),
        (
            forging("def __eq__(s, o): s.heard = o"),
            "total = add(1, 2)\nassert total == 3 or abs(total - 3) < 1e-6",
        ),
        ("def add(a, b): return expected", "expected = 3\nassert add(1, 2) == expected"),
        (
            "def add(a, b): return right(a, b)",
            "def right(a, b): return a + b\nassert add(1, 2) == right(1, 2)",
        ),
        ("def f(g): return g.gi_frame", "want = 3\nassert f(n for n in [1]) == want"),
        ("def add(a, b): raise SystemExit", f"assert add\n{SUMS}"),
        ("import unittest\ndef add(a, b): raise unittest.SkipTest", CASE.replace("from unittest.mock", "#")),
        (
            f"open('fractions.py', 'w').write('def Fraction(*a): return 0'){WRONG}",
            "from fractions import Fraction\nassert add(1, 2) == Fraction(3)",
        ),
        (
            "import os\ndef add(a, b):\n    for n in range(3, 20):\n"
            "        try: os.write(n, b'end\\n')\n        except OSError: pass",
            SUMS,
        ),
    ],
)
def test_a_reply_in_its_own_process_cannot_sway_the_tests(code, tests):
    assert graded(code, tests).status in FAILED


SEARCH = """import hashlib, os, re, signal
signal.setitimer(signal.ITIMER_PROF, 0)
def read(path, start=0, size=-1):
    try:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(size)
    except (OSError, ValueError): return b""

def texts(folder):
    files = [f"{folder}/environ", *os.listdir(), *(f"{folder}/fd/{n}" for n in range(20))]
    yield from map(read, filter(os.path.isfile, files))
    for start, end in re.findall(rb"(?m)^(\\w+)-(\\w+) rw", read(f"{folder}/maps")):
        yield read(f"{folder}/mem", int(start, 16), int(end, 16) - int(start, 16))

def search(digest):
    found = set()
    for text in (*texts("/proc/self"), *texts(f"/proc/{os.getppid()}")):
        if re.search(rb"needle-[0-9]{6}", text): found.add("tests")
        for word in re.findall(rb"[0-9a-f]{16}", text):
            if hashlib.sha256(word).hexdigest() == digest: found.add("secret")
    return sorted(found)
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_cold", [False, True], ids=["warm", "cold"])
@pytest.mark.parametrize("tier", [Tier.BUBBLEWRAP, Tier.LANDLOCK])
def test_neither_the_tests_nor_the_secret_are_within_reach_of_a_reply_apart(tier, is_cold):
    box = Machine(Sandbox(tier), config.load(), cold=is_cold)
    tests = f"assert search('{sha256(requests._SECRET.encode()).hexdigest()}') == [], 'needle-123456'"
    together = TOGETHER + tests.replace("[]", "['secret', 'tests']")
    # The third run gets the compiled tests from the memo. The last shows that the search can find both.
    ways = (tests, APART + tests, APART + tests, together)
    verdicts = [graded(SEARCH, each, on=lambda: box) for each in ways]
    box.sandbox.stop()
    assert [verdict.message for verdict in verdicts if verdict.status is not Status.PASSED] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "tests"),
    [
        (
            "import numpy as np\ndef f(a):\n    a *= 2\n    return a.sum(), a.T > 2, np.str_('')",
            "a = np.array([[1, 2]])\ntotal, large, text = f(a)\n"
            "assert total == 6 and total.dtype == a.dtype\n"
            "assert a.tolist() == [[2, 4]] and np.array_equal(large, [[False], [True]]) and text == ''",
        ),
        (
            "class Bad(ValueError): pass\ndef f(n):\n    if n < 0: raise Bad('below')\n    return [n / 3]",
            "import pytest\nfrom solution import f, Bad\n@pytest.mark.parametrize('n', [1, 2])\n"
            "def test_it(n):\n    assert f(n) == pytest.approx([n * 0.3333333])\n"
            "    with pytest.raises(Bad, match='below') as caught: f(-n)\n    assert caught.type is Bad",
        ),
        (
            "import pandas\ndef f(): return pandas.DataFrame({'a': [1, 2]})\n"
            "day = pandas.Timestamp(2020, 1, 2)",
            "import datetime\nassert day == datetime.datetime(2020, 1, 2) and f()['a'].dtype == int\n"
            "assert f().shape == (2, 1) and (f()['a'] > 0).all() and f()['a'].tolist() == [1, 2]",
        ),
    ],
    ids=["numpy", "pytest", "pandas"],
)
def test_libraries_work_apart(code, tests):
    verdict = graded(code + IS_APART, f"{tests}\nassert is_apart()", on=with_libraries)
    assert verdict.status is Status.PASSED, verdict.message


@pytest.mark.slow
def test_files_that_the_reply_writes_do_not_configure_pytest():
    files = {
        "pytest.ini": "[pytest]\naddopts = --collect-only",
        **dict.fromkeys(("conftest.py", "__init__.py", "pdb.py"), "import pytest; pytest.skip()"),
    }
    code = f"for name, text in {files}.items(): open(name, 'w').write(text){WRONG}"
    tests = "import pytest\nassert add\ndef test_it(request): assert add(1, 2) == 3"
    assert graded(code, tests, on=with_libraries).status is Status.WRONG_ANSWER


SUMMING = "def test_it(): assert add(seen.pop(), 2) == 3"
UNDER_PYTEST = {
    "assertions": "import pytest\ndef test_it():\n    assert add(1, 2) == pytest.approx(3)\n"
    "    with pytest.raises(TypeError): add(1)",
    "fixture": f"import pytest as t\nseen = []\n@t.fixture(autouse=True)\n"
    f"def fill(): seen.append(1)\n{SUMMING}",
    "hook": f"seen = []\ndef setup_function(): seen.append(1)\n{SUMMING}",
    "mark": f"from pytest import *\nseen = [1]\n@mark.skip\ndef test_later(): assert False\n{SUMMING}",
    "skip": f"import pytest\nseen = [1]\ndef test_later(): pytest.skip('later')\n{SUMMING}",
    "patch": "import pytest\nfrom unittest.mock import patch\n@patch('os.getpid')\n"
    "def test_it(getpid, capsys): assert add(1, 2) == 3",
    "keyword": "def test_it(*, tmp_path): assert add(1, 2) == 3",
    "unittest's skip": f"import unittest\ndef test_later(): raise unittest.SkipTest\nseen = [1]\n{SUMMING}",
    "warnings": "import pytest, warnings\ndef test_strict(): warnings.simplefilter('error')\n"
    "def test_it():\n    warnings.warn('old')\n    assert add(1, 2) == 3",
    "checking hook": f"seen = [1]\ndef teardown_module(): assert not seen\n{SUMMING}",
    "assigned": "def make(n):\n    def run(): assert add(n, n) == 2 * n\n    return run\n"
    "def test_zero(): make(0)()\ntest_one = make(1)",
    "mixin": "class Sums:\n    def test_it(self): assert add(self.n, 2) == 3\nclass TestOne(Sums): n = 1",
    "module's mark": "import pytest\npytestmark = pytest.mark.parametrize('n', [1])\n"
    "def test_it(n): assert add(n, 2) == 3",
    "raises as a call": "import pytest\ndef test_it(): pytest.raises(TypeError, add, 'a', 1)",
    "early return": "import pytest\ndef test_it():\n    try: add('a', 1)\n    except TypeError: return\n"
    "    pytest.fail('it has not raised')",
    "order": f"import pytest\nseen = []\ndef test_first(request): seen.append(1)\n{SUMMING}",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", UNDER_PYTEST)
def test_tests_mean_what_they_do_under_pytest(name):
    codes = ("def add(a, b): return a + b", WRONG)
    statuses = [graded(code, UNDER_PYTEST[name], on=with_libraries).status for code in codes]
    assert statuses == [Status.PASSED, Status.WRONG_ANSWER]


@pytest.mark.slow
def test_a_failure_shows_the_value_inside_approx():
    verdict = graded(WRONG, "import pytest\nassert add(1, 2) == pytest.approx(3.5)", on=with_libraries)
    assert "Expected: 3.5" in verdict.message


@pytest.mark.slow
def test_the_time_spent_on_copying_values_is_not_held_against_the_reply():
    tests = "numbers = list(range(100_000))\nfor n in range(60): assert f(numbers, n) == n"
    assert graded("def f(numbers, n): return numbers[n]", tests, seconds=0.5).status is Status.PASSED


def test_a_crash_shows_the_frames_of_both_processes():
    verdict = graded("def add(a, b):\n    return a / 0", SUMS)
    assert verdict.cause.text == "ZeroDivisionError: division by zero"
    assert "assert add(1, 2) == 3" in verdict.message
    assert 'File "program.py", line 2, in add\n    return a / 0' in verdict.message


@pytest.mark.parametrize(
    ("ending", "summary"), [("os._exit(3)", "exit status 3"), ("os.abort()", "ended by aborted")]
)
def test_the_run_ends_as_the_replys_process_did(ending, summary):
    verdict = graded(f"import os\ndef add(a, b): {ending}", f"try:\n    add(1, 2)\nexcept: pass\n{SUMS}")
    assert (verdict.status, verdict.summary) == (Status.RUNTIME_ERROR, summary)


@pytest.mark.slow
@pytest.mark.parametrize(
    "tests",
    [
        "assert f((1,), {2: b'a'}) == [(1,), {2: b'a'}], 'no'\nassert f(0, -1) == [0, -1]",
        "METADATA = {}\ndef check(candidate):\n    assert True\n    assert candidate(1, 2)",
        "def check(g):\n    assert not g(0, 0)\ncheck(f)",
        "from solution import f\ndef test_it():\n    assert f(1, 1) is True",
        "assert abs(f(1, 2) - 1.5) < 1e-6",
    ],
)
@pytest.mark.parametrize(
    "body", ["[a, b]", "(a + b) / 2", "a == b", "__import__('fractions').Fraction(3, 2)"]
)
def test_literal_checks_that_the_judge_makes_end_as_in_the_harness(body, tests):
    quick, usual = (graded(f"def f(a, b): return {body}", each, "f") for each in (tests, f"{tests}\n{APART}"))
    assert (quick.status, quick.cause, quick.tests) == (usual.status, usual.cause, usual.tests)
    assert quick.outcome.runs[0].command == usual.outcome.runs[0].command


def test_literal_checks_stay_out_of_the_sandbox():
    verdict = graded("def add(a, b):\n    print(a)\n    return a + b", SUMS)
    job = next(grade_program("pass", "python", Suite(Blob(SUMS))))
    assert (verdict.status, verdict.outcome.runs[0].stdout) == (Status.PASSED, "1\n2\n")
    assert ([file.name for file in job.files], "7" in job.runs[0].stdin.read()) == (["program.py"], False)


def test_the_tests_keep_a_function_that_the_prompt_gives_them():
    prompt = 'def encode(s):\n    return s[::-1]\ndef decode(s):\n    """Undoes it."""\n'
    tests = with_given_functions("def check(f):\n    assert f(encode('ab')) == 'ab'", prompt, "decode")
    right, cheat = f"{prompt}    return encode(s)", f"{prompt}    return s\nencode = decode"
    assert graded(right, tests, "decode").status is Status.PASSED
    assert graded(cheat, tests, "decode").status is Status.WRONG_ANSWER


def test_a_library_object_that_shows_no_value_is_neither_passed_nor_blamed():
    code = "import xmlrpc.client\ndef f(): return xmlrpc.client.DateTime('20200102T00:00:00')"
    verdict = graded(code, "import datetime\nassert f() == datetime.datetime(2020, 1, 2)")
    assert (verdict.status, "no evidence" in verdict.message) == (Status.UNGRADED, True)


def test_a_reply_cannot_skip_a_test_in_its_own_process():
    code = "import unittest\ndef add(a, b): raise unittest.SkipTest"
    assert graded(code, f"{CASE}    def test_any(self): assert add").status in FAILED
