"""Allowing in a verdict for third-party libraries that are missing, or are of the wrong version."""

from graders.judges.libraries.lacking import tests_lack, unless_tests_lack
from graders.judges.libraries.review import review

__all__ = ["review", "tests_lack", "unless_tests_lack"]
