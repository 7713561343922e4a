"""Code that runs before a Python program, because a benchmark's own harness gives it those names."""

_MODULES = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools operator"
    " io sys json"
)
_LONG_INTEGERS = "getattr(sys, 'set_int_max_str_digits', int)(50_000)\n"
CONTEST = "".join(
    [
        *(f"from {name} import *\n" for name in (*_MODULES.split(), "builtins", "typing")),
        f"import {', '.join(_MODULES.split())}\n",
        "sys.setrecursionlimit(50_000)\n",
        _LONG_INTEGERS,
    ]
)
"""LiveCodeBench's prelude, which is much like LeetCode's."""

APPS = f"""\
import collections, fractions, heapq, itertools, math, random, sys, time
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from functools import lru_cache
from heapq import *
from itertools import accumulate, combinations, permutations, product
from math import ceil, cos, exp, fabs, floor, gcd, log, log2, sin, sqrt, tan
from sys import stdin, stdout
from typing import List, Tuple
{_LONG_INTEGERS}"""
"""The prelude of APPS and TACO, without NumPy.

The Python of their time had no limit on an integer's digits.
"""
APPS_WITH_NUMPY = f"{APPS}import numpy as np\n"
