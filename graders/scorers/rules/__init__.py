"""Rules on the syntax tree, which know no benchmark and name no language. docs/scorers.md lists them."""

from graders.scorers.rules.scorer import RuleScorer
from graders.scorers.rules.tables import AnyRule

__all__ = ["AnyRule", "RuleScorer"]
