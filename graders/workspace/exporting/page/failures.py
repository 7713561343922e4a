"""Chooses the failures that the HTML report lists.

Past a limit it takes an even spread of them, so that the page stays quick.
"""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from graders.model.sample import Case, Sample
from graders.model.score import Entrant
from graders.model.status import FAILED
from graders.model.text import natural, printable
from graders.workspace.analysis import boards
from graders.workspace.analysis.causes import NOT_PASSED
from graders.workspace.exporting.selected import Selected
from store import cases, queries
from store.queries import Judged

MOST_SAMPLES = 5000
MOST_BYTES = 12_000_000
MOST_CHARACTERS = 8000
_FAVOURED = 200
_BATCH = 200


def data(source: Selected, sheets: Mapping[Entrant, str], broken: Sequence[Sequence[int]]) -> dict[str, Any]:
    """Returns what the page's script needs: the listed failures, and the counts of all by their facets.

    `broken` holds the samples that each drop has broken, some of which are listed before any others.
    """

    def facets(sample: Judged | Sample) -> tuple[str, ...]:
        entrant = Entrant(sample.benchmark, sample.variant, sample.model)
        group = f"{sample.fixed_language} {sample.group}".strip()
        return sheets[entrant], boards.name_of(entrant), group, sample.language, sample.kind

    every = queries.verdicts(source.session, source.filter & NOT_PASSED)
    favoured = {number for numbers in broken for number in numbers[:_FAVOURED]}
    spread = _interleaved(_interleaved(every, lambda row: (facets(row), row.cause)), facets)
    spread = _interleaved(spread, attrgetter("benchmark", "variant", "model"))
    chosen = [row.id for row in sorted(spread, key=lambda row: row.id not in favoured)[:MOST_SAMPLES]]
    listed, size = [], 0
    for case in _read(source, chosen):
        listed.append(_entry(case, facets(case.sample)))
        if (size := size + len(json.dumps(listed[-1]))) > MOST_BYTES:
            break
    listed.sort(key=lambda entry: (*map(natural, entry["facets"][:3]), natural(entry["id"]), entry["n"]))
    counts = Counter(map(facets, every))
    return {
        "listed": listed,
        "counts": [{"facets": _shown(values), "count": count} for values, count in counts.items()],
        "total": len(every),
    }


def _interleaved(rows: Iterable[Judged], key: Callable[[Judged], Hashable]) -> list[Judged]:
    """Puts the first row of each key first, then the second of each, and so on."""
    seen, ranked = Counter[Hashable](), []
    for row in rows:
        seen[row_key := key(row)] += 1
        ranked.append((seen[row_key], row))
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]


def _read(source: Selected, ids: Sequence[int]) -> Iterator[Case]:
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        yield from map(cases.by_id(source.session, batch).__getitem__, batch)


def _entry(case: Case, facets: Sequence[str]) -> dict[str, Any]:
    sample, code = case.sample, case.evidence.code
    texts = {"Diagnostics": case.message, "Code": code}
    if failed := next((test for test in case.evidence.tests if test.status in FAILED), None):
        texts["First failed test"] = failed.name
        texts["Input of the first failed test"] = failed.test.input.read()
        texts["Expected"], texts["Actual"] = failed.test.output.read(), failed.actual
    texts["Reply"] = "" if case.reply.text == code else case.reply.text
    texts["Prompt"] = case.prompt
    texts["Note"] = case.annotation.note
    toolchain = case.attempt.toolchain if case.attempt else ""
    return {
        "sample": sample.id,
        "facets": _shown(facets),
        "id": printable(sample.key),
        "n": sample.n,
        "cause": printable(sample.cause),
        "facts": _shown(
            filter(None, (sample.status, f"blame: {sample.blame}", toolchain, *case.annotation.tags))
        ),
        "texts": {title: _cut(text) for title, text in texts.items() if text.strip()},
    }


def _shown(texts: Iterable[str]) -> list[str]:
    return list(map(printable, texts))


def _cut(text: str) -> str:
    more = len(text) - MOST_CHARACTERS
    return printable(text[:MOST_CHARACTERS]) + (
        f"\n[{more:,} more characters are left out]" if more > 0 else ""
    )
