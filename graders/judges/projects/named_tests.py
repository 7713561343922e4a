"""Finding the tests that a problem names among those of a report."""

import re
from collections import defaultdict
from collections.abc import Sequence

from graders.languages.frameworks import ReportedTest

_SEPARATOR = re.compile(r"\.\w{1,5}::|::|[./#]| > |(?=\[)|\(\)")
_UNITTEST_STYLE = re.compile(r"(\w+) \(([\w.]+?)(?:\.\1)?\)")


def chosen_by_name(
    tests: Sequence[ReportedTest], names: Sequence[str]
) -> tuple[list[ReportedTest], list[str]]:
    """Returns the tests that have these names, and the names that none has. Without names, all are chosen.

    A name may be that of a file, a class or a test with all its parameters, and may leave out its start:
    `tests/test_calc.py::Sums::test_add`, `Sums.test_add` and `test_add (tests.test_calc.Sums)` are one test.
    """
    if not names:
        return list(tests), []
    by_stretch: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    lengths = {len(_parts(name)) for name in names}
    for number, test in enumerate(tests):
        parts = _parts(test.name)
        for stretch in {parts[start : start + length] for length in lengths for start in range(len(parts))}:
            by_stretch[stretch].append(number)
    chosen = {number for name in names for number in by_stretch.get(_parts(name), ())}
    return [tests[number] for number in sorted(chosen)], [
        name for name in names if _parts(name) not in by_stretch
    ]


def _parts(name: str) -> tuple[str, ...]:
    if match := _UNITTEST_STYLE.fullmatch(name):
        name = f"{match[2]}.{match[1]}"
    is_file = "/" in name and "::" not in name and re.search(r"\.[a-z]{1,4}\Z", name)
    return tuple(filter(None, _SEPARATOR.split(f"{name}::" if is_file else name)))[:50]
