"""Which charts an analysis's sheet has, and which of them stand on its first screen."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from regbayes_xl.studies import Findings
from regbayes_xl.studies.frame.figures import Figure, Series
from regbayes_xl.studies.frame.template import LISTS
from regbayes_xl.studies.sheet.charts import FULL, PREVIEW, family, has_points, is_label

_MOST_POINTS: Final = 1000
_PREVIEW_LABELS: Final = 14
_PREVIEW_MARGINS: Final = (150, 16)


class Chart(NamedTuple):
    """`kind` is the word that it fetches under. Each of the figure's series has its `room`."""

    kind: str
    figure: Figure

    @property
    def prefix(self) -> str:
        return f"{self.kind}.{self.figure.name}."


class Charts(NamedTuple):
    first_screen: list[Chart]
    further: list[Chart]
    beside_lists: list[Chart]


def choose_charts(findings: Sequence[Findings]) -> Charts:
    """A chart for each figure of any of these `findings`. The first of them sets the order."""
    figures: dict[str, Figure] = {}
    for each in findings:
        own = [section for section in each.sections if isinstance(section, Figure)]
        for figure in sorted(own, key=lambda figure: not has_points(figure)):
            figures[figure.name] = _joined(figures.get(figure.name, figure), figure)
    lists = [Chart(FULL, figures.pop(LISTS))] if LISTS in figures else []
    if not figures:
        return Charts([], [], lists)
    main, *others = figures.values()
    drawn = [figure for figure in others if has_points(figure)]
    data = [figure for figure in drawn if figure.name == "data" or figure.tall]
    first = [data[0], main] if data else [main, *drawn[:1]]
    further = [f for f in figures.values() if f.tall or not any(f is each for each in first)]
    return Charts(
        [_preview(figure) if figure.tall else Chart(FULL, figure) for figure in first],
        [Chart(FULL, figure) for figure in further],
        lists,
    )


def _joined(figure: Figure, other: Figure) -> Figure:
    series: dict[str, Series] = {}
    for each in (*figure.series, *other.series):
        known = series.get(each.key, each)
        room = min(max(known.room, each.room or len(each.x), 1), _MOST_POINTS)
        series[each.key] = replace(known, room=room, bars=known.bars or each.bars)
    return replace(figure, series=list(series.values()))


def _preview(figure: Figure) -> Chart:
    labels: dict[str, list[str]] = {}
    for series in figure.series:
        if is_label(series) and series.tag == "left":
            labels.setdefault(family(series), []).append(series.key)
    names = next(iter(labels.values()), [])[:_PREVIEW_LABELS]
    kept = [each for each in figure.series if not is_label(each) or each.key in names]
    return Chart(PREVIEW, replace(figure, series=kept, margins=_PREVIEW_MARGINS, tall=False))
