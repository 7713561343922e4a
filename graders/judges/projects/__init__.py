"""Judging the changes to a project by its tests, which a test framework runs and reports on.

We add one test with a false check, and the report must have it as failed. In an interpreted language the
report must also have each test that the files declare. If one is absent, the unchanged project is run too, to
see whether the reply is why. Tests that `must_pass` names are run with their whole file, because a test may
depend on those before it.
"""

from typing import TYPE_CHECKING

from toolchains import on_demand

if TYPE_CHECKING:
    from graders.judges.projects.layout import framework_for, language_of, tests_in, usual_test_files
    from graders.judges.projects.running import run_project, run_test_code

__all__ = ["framework_for", "language_of", "run_project", "run_test_code", "tests_in", "usual_test_files"]

on_demand.defer_names(__name__, "layout", "running")
