"""The Markdown report. Untrusted text stays text in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from graders.analysis import causes, wording
from graders.exporting.material import Material
from graders.text import one_line
from store import queries

_TOP_CAUSES = 20


def markdown(material: Material) -> Iterator[bytes]:
    scores, session, selection = material.scores, material.session, material.selection
    lines = [
        "# Scores",
        "",
        *([f"Of the samples that match: {_escaped(str(selection))}", ""] if selection else []),
    ]
    overall = [
        (e.benchmark, e.variant, e.model, *wording.texts(score)) for e, score in scores.overall.items()
    ]
    lines += _table(("benchmark", "variant", "model", *wording.HEADINGS), overall)
    for entrant in scores.overall:
        heading = " · ".join(filter(None, (entrant.model, entrant.benchmark, entrant.variant)))
        lines += [
            "",
            f"## {_escaped(heading)}",
            "",
            *_table(("group", *wording.HEADINGS), wording.lines(scores, entrant)),
        ]
    top = map(causes.texts, causes.causes(session, selection)[:_TOP_CAUSES])
    lines += ["", "# Top causes", "", *_table(causes.HEADINGS, top)]
    used = [
        (language, toolchain, f"{count:,}")
        for language, toolchain, count in queries.toolchains(session, selection)
    ]
    lines += ["", "# Toolchains", "", *_table(("language", "toolchain", "verdicts"), used)]
    return (f"{line}\n".encode() for line in lines)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    body = [[_escaped(text) for text in row] for row in rows]
    return [f"| {' | '.join(cells)} |" for cells in (headings, ["---"] * len(headings), *body)]


def _escaped(text: str) -> str:
    # An underscore between two letters or digits is never emphasis.
    return re.sub(
        r"[\\`*\[\]<>|&#~!$@]|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text)
    )
