"""The Markdown report."""

from collections.abc import Iterator

from graders.analysis import causes, wording
from graders.exporting.markdown import escaped, table
from graders.exporting.material import Material
from store import queries

_TOP_CAUSES = 20


def markdown(material: Material) -> Iterator[bytes]:
    scores, session, selection = material.scores, material.session, material.selection
    lines = [
        "# Scores",
        "",
        *([f"Of the samples that match: {escaped(str(selection))}", ""] if selection else []),
    ]
    overall = [
        (e.benchmark, e.variant, e.model, *wording.texts(score)) for e, score in scores.overall.items()
    ]
    lines += table(("benchmark", "variant", "model", *wording.HEADINGS), overall)
    for entrant in scores.overall:
        heading = " · ".join(filter(None, (entrant.model, entrant.benchmark, entrant.variant)))
        lines += [
            "",
            f"## {escaped(heading)}",
            "",
            *table(("group", *wording.HEADINGS), wording.lines(scores, entrant)),
        ]
    top = map(causes.texts, causes.causes(session, selection)[:_TOP_CAUSES])
    lines += ["", "# Top causes", "", *table(causes.HEADINGS, top)]
    used = [
        (language, toolchain, f"{count:,}")
        for language, toolchain, count in queries.toolchains(session, selection)
    ]
    lines += ["", "# Toolchains", "", *table(("language", "toolchain", "verdicts"), used)]
    return (f"{line}\n".encode() for line in lines)
