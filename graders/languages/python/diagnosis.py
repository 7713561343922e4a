"""Telling a forgotten import from a name that nothing declares, when a Python program crashes."""

import collections
import functools
import heapq
import itertools
import math
import re
import sys
import typing

from graders.languages.diagnosis import Diagnosis

_MODULES = {*sys.stdlib_module_names, "np", "numpy", "pd", "pandas", "plt"}
_CALLED = {name for module in (collections, functools, heapq, itertools, math) for name in dir(module)}
_METHODS = {*dir(str), *dir(list), *dir(dict), *dir(set)} - {"copy"}


def _is_standard(name: str, traceback: str) -> bool:
    """Returns whether the code in a traceback uses the name as the standard library's.

    The name alone is not enough, since a variable may be called `string` too.
    """
    if name in typing.__all__ and name[0].isupper():
        return True
    if name in _CALLED and re.search(rf"@{name}\b|\b{name}\(", traceback):
        return True
    use = re.search(rf"\b{name}\.(\w+)", traceback)
    return name in _MODULES and use is not None and (name == "re" or use[1] not in _METHODS)


DIAGNOSIS = Diagnosis(unknown_name=r"NameError: name '(\w+)' is not defined", is_standard_name=_is_standard)
