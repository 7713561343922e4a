"""Judging a solution by test code. A pass needs the tests' report that they began and came to their end.

For partial credit, each test is run after the set-up and the earlier tests that passed, so it may depend on
them. Of a failed `assert stack.pop() == 1`, the call is kept.
"""

from graders.judges.test_code.counting import run_tests
from graders.judges.test_code.running import names_used, solution_in

__all__ = ["names_used", "run_tests", "solution_in"]
