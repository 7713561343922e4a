"""Chooses names for parameters that every language allows."""

import re
from collections.abc import Sequence

# The keywords of all the languages are pooled, so that a problem has the same names in each. Python's own
# keywords cannot occur.
_KEYWORDS = """
abstract alias align args arguments asm auto base begin body bool boolean box byte candidate case cast catch
cent chan char checked const crate debug debugger decimal default defer delegate delete deprecated do double
dyn elseif elsif end ensure enum eval event explicit export extends extension extern f false final fixed
float fmt fn foreach friend func function go goto guard immutable impl implements implicit init inline inout
instanceof int interface internal invariant lazy let local lock long loop macro map match mixin mod module
move mut mutable namespace native new next nil null object operator out override package params private
protected protocol pub public pure quote range real redo ref register repeat rescue retry scope sealed
select self shared short signed sizeof static string struct subscript super switch template then this throw
throws trait true type typedef typeof uint union unless unsafe unsigned until use using val var version
virtual void volatile when where
"""
_RESERVED = frozenset(_KEYWORDS.split())


def parameter_names(names: Sequence[str]) -> list[str]:
    chosen = [f"{name}_arg" if name in _RESERVED else name for name in map(str.lower, names)]
    return [
        name if re.fullmatch(r"[a-z][a-z0-9_]*", name) and chosen.count(name) == 1 else f"arg_{position}"
        for position, name in enumerate(chosen, 1)
    ]
