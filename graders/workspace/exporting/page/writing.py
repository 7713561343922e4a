"""Fills in the HTML report's template.

Untrusted text reaches it only escaped, or as JSON that its script shows.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import metadata, resources
from typing import Any

from graders.model.text import counted, printable
from graders.workspace.analysis import causes, problem_list, wording
from graders.workspace.analysis.comparison import Change
from graders.workspace.analysis.trends import Trend, trends
from graders.workspace.exporting import grids
from graders.workspace.exporting.page import doubts, failures
from graders.workspace.exporting.page.comparisons import comparisons
from graders.workspace.exporting.selected import Selected

_MOST_CAUSES = 20
_MOST_TRENDS = 12
_MOST_PLACES = 3
"""The most datasets that the title names."""


def page(source: Selected) -> Iterator[bytes]:
    import jinja2

    every, every_trend = grids.grids(source), trends(source.session, source.filter)
    every_trend.sort(key=lambda trend: not any(point.is_drop for point in trend.points))
    compared, more_comparisons = comparisons(source, every, every_trend)
    sheets = {column.entrant: grid.title for grid in every for column in grid.columns}
    data = failures.data(source, sheets, [pair.broken for pair in compared if pair.is_drop])
    listed = {entry["sample"] for entry in data["listed"]}
    data["broken"] = [[number for number in pair.broken if number in listed] for pair in compared]
    if len(listed) < data["total"]:
        source.notes.append(f"It lists {len(listed):,} of {data['total']:,} failures. Its counts are of all.")
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_safe,
    )
    environment.filters.update(counted=counted, number="{:,}".format, percent="{:.1%}".format)
    script, totals = _asset("report.js"), source.scores.overall
    is_audited = doubts.is_audited(source.session, source.filter)
    audit = problem_list.overview(source.session, source.filter) if is_audited else None
    title = f"Results on {', '.join(sorted({entrant.benchmark for entrant in totals}))}"
    if audit and not totals:
        title = f"Audit of {', '.join(audit.places)}" if len(audit.places) <= _MOST_PLACES else "Audit"
        source.written.append(f"the audit of {counted(len(audit.problems), 'problem')}")
    html = environment.from_string(_asset("report.html.jinja")).render(
        source=source,
        samples=sum(score.total for score in totals.values()),
        models=len({entrant.model for entrant in totals}),
        title=title,
        version=metadata.version("codeeval-tui"),
        time=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        every_grid=every,
        charts=[(trend.title, _chart(trend)) for trend in every_trend[:_MOST_TRENDS]],
        more_trends=len(every_trend[_MOST_TRENDS:]),
        compared=compared,
        more_comparisons=more_comparisons,
        kinds=source.kinds(),
        every_cause=source.causes(),
        most_causes=_MOST_CAUSES,
        audit=audit,
        doubts=doubts.sections(source),
        toolchains=source.toolchains(),
        listed=len(listed),
        failures=data["total"],
        data=_json(data),
        style=_asset("report.css"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        grids=grids,
        causes=causes,
        wording=wording,
        problem_list=problem_list,
        Change=Change,
    )
    yield html.encode()


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _safe(value: object) -> object:
    """Makes a text's control characters visible. Text that is already marked as HTML is left alone."""
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


def _json(data: dict[str, Any]) -> str:
    """Returns JSON that can stand in a script element, which nothing but `<` could end."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _chart(trend: Trend) -> str:
    """Returns a trend as an SVG element, without the XML namespaces that only a separate file needs."""
    from graders.workspace.exporting import charts

    svg = charts.picture([charts.trend_panel(trend)], "svg").decode()
    return re.sub(r' xmlns(:xlink)?="[^"]*"', "", svg[svg.index("<svg") :], count=2)
