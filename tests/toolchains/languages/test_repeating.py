"""Running a Python program's stdin tests in one process."""

import ast

import pytest

from graders.languages.python.preludes import CONTEST
from graders.languages.python.testing import python_files
from tests.support import need
from toolchains.blob import Blob
from toolchains.job import Ending, Job, Limits, ProgramRun, checksum
from toolchains.languages.python.python_harness.stateless import needs_of
from toolchains.machine import Machine, config
from toolchains.sandbox.launch import Sandbox, Tier

WHEN_TOLD = "import collections, math, re, sys\nif input() == 'set':\n    {}\n    print('yes')\nelse:\n    {}"
LEAKS = {
    "recursion limit": (
        "sys.setrecursionlimit(99_999)",
        "f = lambda n: n and f(n - 1); f(60_000); print('yes')",
    ),
    "digit limit": ("sys.set_int_max_str_digits(0)", "str(10**60_000); print('yes')"),
    "random seed": (
        "import random; random.seed(1)",
        "import random; print(random.random() != 0.13436424411240122 or 'yes')",
    ),
    "module's attribute": ("math.tide = 'yes'", "print(math.tide)"),
    "class's attribute": ("c = collections.Counter; c.tide = 'yes'", "print(collections.Counter.tide)"),
    "method's attribute": (
        "collections.Counter.update.tide = 'yes'",
        "print(collections.Counter.update.tide)",
    ),
    "builtin's attribute": ("exit.tide = 'yes'", "print(exit.tide)"),
    "stream's attribute": ("sys.stdout.tide = 'yes'", "print(sys.stdout.tide)"),
    "cached type": (
        "from typing import List, Union; a: List[Union[str, int]]",
        "from typing import List, Union\n    def f(a: List[Union[int, str]]): pass\n"
        "    print('str, int' not in '{0.__annotations__}'.format(f) or 'yes')",
    ),
    "registered class": (
        "from typing import Sequence; register = Sequence.register(int)",
        "from typing import Sequence; print(not isinstance(1, Sequence) or 'yes')",
    ),
    "attribute set through a type": (
        "from typing import Sequence; Sequence.tide = 'yes'",
        "from typing import Sequence; print(Sequence.tide)",
    ),
    "variable": ("tide = 'yes'", "print(tide)"),
    "replaced builtin": ("repr = lambda _: 'yes'", "print(repr(1))"),
    "unread input": ("pass", "print(input())"),
    "decimal context": (
        "import decimal; decimal.getcontext().prec = 3",
        "import decimal; print(decimal.getcontext().prec != 3 or 'yes')",
    ),
}
"""Each prints `yes` for its second input only if something is left of the first run."""


@pytest.fixture(scope="module", params=[Tier.BUBBLEWRAP, Tier.LANDLOCK])
def warm(request):
    need("python")
    made = Machine(Sandbox(request.param), config.load())
    yield made
    made.sandbox.stop()


def steps_of(machine, code, *tests, prelude="", **limits):
    runs = tuple(
        ProgramRun(Blob(given), Limits(**limits), checksum=checksum(wanted)) for given, wanted in tests
    )
    return machine.run(Job("python", python_files(code, prelude), runs=runs)).runs


def has_shared(step):
    """Forking alone takes longer."""
    return step.succeeded and step.cpu_seconds < 0.0005


@pytest.mark.parametrize("prelude", ["", CONTEST], ids=["plain", "prelude"])
def test_a_stateless_programs_tests_share_a_process(warm, prelude):
    code = "from sys import stdin  # inspect\npath = [stdin.readline()]\nprint(int(path[0]) + 1)"
    steps = steps_of(warm, code, *((str(n), str(n + 1)) for n in range(9)), prelude=prelude)
    assert [step.stdout for step in steps] == [f"{n + 1}\n" for n in range(9)]
    assert any(map(has_shared, steps))


@pytest.mark.slow
@pytest.mark.parametrize("leak", LEAKS)
def test_nothing_that_one_test_leaves_behind_passes_the_next(warm, leak):
    tests = [("set\nyes", "yes"), ("use", "yes"), ("use", "yes")]
    steps = steps_of(warm, WHEN_TOLD.format(*LEAKS[leak]), *tests)
    assert [step.stdout == "yes\n" for step in steps] == [True, False, False]


def test_a_preludes_stream_is_that_of_each_test(warm):
    steps = steps_of(
        warm, "stdout.write(stdin.read())", *((word, word) for word in "abcdef"), prelude=CONTEST
    )
    assert "".join(step.stdout.strip() for step in steps) == "abcdef"
    assert any(map(has_shared, steps))


@pytest.mark.containment
@pytest.mark.parametrize(
    ("greedy", "ending"),
    [
        ("while True: pass", Ending.TIME),
        ("held = b'x' * (640 << 20)\n    while True: pass", Ending.MEMORY),
        ("while True: print('x' * 99)", Ending.OUTPUT),
    ],
)
def test_a_test_that_passes_a_limit_fails_alone(warm, greedy, ending):
    tests = [("", ""), ("", ""), ("greedy", ""), ("", "")]
    seconds = 0.2 if ending is Ending.TIME else 10
    steps = steps_of(warm, f"if open(0).read():\n    {greedy}", *tests, cpu_seconds=seconds, memory_mb=128)
    assert [step.ending for step in steps] == [Ending.EXITED, Ending.EXITED, ending, Ending.EXITED]


@pytest.mark.parametrize(
    "code",
    [
        "import sys\ninput = sys.stdin.buffer.readline\nsys.setrecursionlimit(9999)",
        "from collections import *\nqueue = deque()\nqueue.popleft()",
        "class Node:\n    def __init__(self): super().__init__(); self.next = None\nNode().next.next = 1",
        "id, type = map(int, open(0))",
        "import typing\nfrom typing import *\ndef f(a: List[Tuple[int, int]]) -> typing.Optional[int]: pass",
    ],
)
def test_usual_programs_are_stateless(code):
    assert needs_of(list(ast.walk(ast.parse(code))), {})


@pytest.mark.parametrize(
    "code",
    [
        "import os",
        "from typing import List\nother = List",
        "import typing\na: print(typing.List)",
        "from typing import List\nown = {}\na: own[List]",
        "import threading",
        "import atexit",
        "import sys\nsys.stdout = None",
        "import sys\nother = sys",
        "import sys\nsys.path.append(1)",
        "from sys import *\nmodules.clear()",
        "class A:\n    import sys",
        "class A:\n    def __del__(self): pass",
        "print.__self__",
        "gi_frame = (n for n in ()).gi_frame",
        "setattr(print, 'a', 1)",
        "open('notes', 'w')",
        "open(0, opener=print)",
        "def f():\n    try: yield\n    finally: print()",
        "try: id\nexcept Exception: id = 1",
    ],
)
def test_any_other_is_not(code):
    assert needs_of(list(ast.walk(ast.parse(code))), {}) is None
