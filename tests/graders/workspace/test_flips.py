"""Whether different verdicts of an identical reply count against its problem."""

import pytest

from graders.engine.settings import Settings
from graders.model.finding import FLAKY_FLAW
from graders.workspace.running import control
from graders.workspace.running.worker import work
from store import problems
from store.filters import Filter
from tests.support import cases, need, take, write_lines

pytestmark = pytest.mark.slow

RIGHT = "def f(n):\n    return n + 1\n"
GUESSING = "import os\ndef f(n):\n    return n + os.urandom(1)[0] % 2\n"
GUESSING_SCRIPT = "import os\nprint(int(input()) + os.urandom(1)[0] % 2)\n"
RIGHT_FOR_ODD = "def f(n):\n    return n + n % 2\n"
FIXED_TEST = "assert f(1) == 2"
RANDOM_TEST = "import os\nn = os.urandom(1)[0]\nassert f(n) == n + 1"
STDIN_TEST = [{"input": "1\n", "output": "2\n"}]


@pytest.mark.parametrize(
    ("reply", "tests", "reference", "flaws"),
    [
        pytest.param(GUESSING, FIXED_TEST, RIGHT, [], id="a guessing reply beside a reference"),
        pytest.param(GUESSING_SCRIPT, STDIN_TEST, "print(int(input()) + 1)", [], id="stdin tests"),
        pytest.param(RIGHT_FOR_ODD, RANDOM_TEST, RIGHT, [FLAKY_FLAW], id="tests that draw their inputs"),
        pytest.param(GUESSING, FIXED_TEST, "", [FLAKY_FLAW], id="nothing else is known"),
    ],
)
def test_a_problem_is_flaky_unless_its_tests_are_cleared(database, tmp_path, reply, tests, reference, flaws):
    need("python")
    row = {"id": "a", "language": "python", "reply": reply, "tests": tests, "reference": reference}
    take(database, write_lines(tmp_path / "wren.jsonl", [row] * 24))
    control.rerun(database, Filter(), Settings(jobs=1, no_cache=True))
    work(database)
    assert {case.sample.status for case in cases(database)} == {"passed", "wrong_answer"}
    with database.read() as session:
        assert [problem.flaw for problem in problems.flawed(session, Filter())] == flaws
