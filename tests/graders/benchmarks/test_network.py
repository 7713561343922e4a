"""A crash for want of a network is not the model's fault. These programs only raise the system's error."""

import pytest

from graders.model.status import Blame, Status
from tests.support import cases, grade, need, take, write_lines

UNREACHABLE = "import errno, os\nraise OSError(errno.ENETUNREACH, os.strerror(errno.ENETUNREACH))"
WORDS = "Network is unreachable"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "stdin", "blame"),
    [
        (UNREACHABLE, "1", Blame.MACHINE),
        (f"raise OSError({WORDS!r})", "1", Blame.MODEL),
        ("print(int(input()))", WORDS, Blame.MODEL),
    ],
    ids=["the system's words", "the program's words", "the input's words"],
)
def test_only_the_systems_own_error_excuses_a_crash(database, tmp_path, reply, stdin, blame):
    need("python")
    tests = [{"input": stdin, "output": "1"}]
    row = {"language": "python", "response": reply, "reference": "print(1)", "tests": tests}
    take(database, write_lines(tmp_path / "wren.jsonl", [row]))
    assert grade(database) == [Status.RUNTIME_ERROR]
    assert cases(database)[0].sample.blame == blame
