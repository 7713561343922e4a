"""The export `figure`, which draws each trend and each benchmark's scores."""

from collections.abc import Iterator

from graders.model.errors import UserError
from graders.workspace.analysis.trends import trends
from graders.workspace.exporting.grids import grids
from graders.workspace.exporting.selected import Selected

_MOST_PANELS = 12


def picture(source: Selected) -> Iterator[bytes]:
    """Draws in the format of the file's suffix, or as SVG if it has none."""
    from graders.workspace.exporting import charts

    file_format = source.path.suffix.lower().removeprefix(".") or "svg"
    if file_format not in charts.FORMATS:
        raise UserError(f"{source.path}: a figure's name must end with .svg, .png or .pdf")
    every_trend = trends(source.session, source.filter)
    panels: list[charts.Panel] = []
    every = grids(source)
    models = list(dict.fromkeys(column.label for grid in every for column in grid.columns))
    for grid in every:
        entrants = {column.entrant for column in grid.columns}
        of_grid = [trend for trend in every_trend if trend.points[0].entrant in entrants]
        panels += map(charts.trend_panel, of_grid)
        if len(grid.rows) > 1 or entrants - {point.entrant for trend in of_grid for point in trend.points}:
            panels.append(charts.grid_panel(grid, models))
    if len(panels) > _MOST_PANELS:
        source.notes.append(f"It shows {_MOST_PANELS} of {len(panels)} panels. A filter chooses others.")
    footnote = source.selection and f"Of the samples that match {source.selection}"
    yield charts.picture(panels[:_MOST_PANELS], file_format, footnote)
