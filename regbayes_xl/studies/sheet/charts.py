"""Compares a figure with the chart that a sheet has for it, so that nothing is lost unsaid."""

from collections.abc import Mapping
from dataclasses import replace
from string import digits
from typing import Final, NamedTuple

from regbayes_xl.studies.frame.figures import Figure, Series

# A tall figure is also drawn small, on the first screen. The two charts fetch under these words.
FULL, PREVIEW = "figure", "preview"
_IN_THE_REPORT: Final = "a report has it whole"


class Drawn(NamedTuple):
    """The `figure` holds just the series that the chart draws, and `notice` says what it lacks."""

    figure: Figure
    notice: str


def family(series: Series) -> str:
    """Numbered series, such as a figure's row labels, are drawn all or none."""
    return series.key.rstrip(digits)


def has_points(figure: Figure) -> bool:
    return any(len(series.x) for series in figure.series)


def drawn(figure: Figure, chart: str, wanted: Mapping[str, int]) -> Drawn:
    filled = [series for series in figure.series if len(series.x)]
    rooms = {
        each.key: wanted.get(f"{chart if is_label(each) else FULL}.{figure.name}.{each.key}.x", 0)
        for each in filled
    }
    lacking = [series for series in filled if not rooms[series.key]]
    unlabelled = {family(series) for series in lacking if is_label(series)}
    kept = [series for series in filled if family(series) not in unlabelled]
    thinned = [s for s in kept if 0 < rooms[s.key] < len(s.x) and not is_curve(s)]
    notice = ""
    if any(not is_label(series) for series in lacking):
        notice = f"in part; {_IN_THE_REPORT}"
    elif thinned:
        most = max(thinned, key=lambda series: len(series.x))
        notice = f"{rooms[most.key]:,} of {len(most.x):,} points"
    elif lacking:
        notice = "labelled below" if chart == PREVIEW else f"unlabelled; {_IN_THE_REPORT}"
    return Drawn(replace(figure, series=kept), notice)


def is_label(series: Series) -> bool:
    return bool(series.tag) and not series.look.line and series.look.marker == "none"


def is_curve(series: Series) -> bool:
    """A plain line through fewer of its points is the same line, unless it has breaks."""
    unbroken = all(y == y for y in series.y)
    return bool(series.look.line) and series.look.marker == "none" and unbroken
