"""Figures with a labelled line for each row, such as the forest of estimates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from regbayes import Estimate
from regbayes.numerics.arrays import Floats, floats
from regbayes_xl.studies.frame import figures
from regbayes_xl.studies.frame.figures import (
    UNSEEN,
    Axis,
    Figure,
    Look,
    MarginColumn,
    Points,
    Series,
)
from regbayes_xl.studies.prose.interval import Interval
from regbayes_xl.wording import shortened

POINTS_ON_A_SHEET: Final = 60
_MOST_LABELS: Final = 48
# Keeps a label clear of a marker at the edge. Ordinary spaces would be trimmed.
_GAP: Final = "\N{NO-BREAK SPACE}" * 2


def even_heights(count: int) -> Floats:
    return 1 - (np.arange(count) + 0.5) / count


def rows_axis(title: str, exact_title: str = "") -> Axis:
    return Axis(title, exact_title, limits=(0, 1), ticks=False)


def row_tags(
    labels: Sequence[str], heights: Points, drawn: Floats, room: int, *, log: bool = False
) -> list[Series]:
    """Labels that end just left of everything `drawn`, or none if there are too many."""
    left = drawn.min() - 0.02 * np.ptp(drawn)
    if log:
        left = drawn.min()
    elif drawn.min() >= 0:
        left = max(left, 0)
    tags = [
        Series(f"tag{at}", shortened(label, 26) + _GAP, [left], [heights[at]], UNSEEN, "left")
        for at, label in enumerate(labels if len(labels) <= room else ())
    ]
    tags += [
        Series(f"tag{at}", "", (), (), UNSEEN, "left", room=1) for at in range(len(tags), room)
    ]
    # Calc sets an axis by the points alone, and would cut off their bars.
    return [Series("reach", "", (drawn.min(), drawn.max()), (0, 0), UNSEEN, listed=False), *tags]


class Rows(NamedTuple):
    """Each row's `own` estimate and interval, and a last column of text, under its header."""

    noun: str
    labels: Sequence[str]
    own: Estimate
    shrunken: Estimate
    last_column: Sequence[str]


class Reported(NamedTuple):
    """The scale that a journal expects, such as ratios for their logarithms."""

    axis: Axis
    convert: Callable[[Floats], Floats]


def forest(
    rows: Rows,
    overall: Interval,
    null: tuple[str, float],
    x_axis: Axis,
    *,
    extra: Sequence[Series] = (),
    extra_words: str = "",
    column_words: str = "",
    reported: Reported | None = None,
) -> Figure:
    """Too many rows to label are sorted by their estimates instead. Heights run from 0 to 1."""
    count, room = len(rows.labels), POINTS_ON_A_SHEET
    labelled = count <= _MOST_LABELS
    order = np.arange(count) if labelled else np.argsort(-rows.shrunken.median)
    step = min(1 / (count + 3), 0.12) if labelled else 0.92 / count
    y = 1 - step * (np.arange(count) + 1.6)
    middle, half, size = (y[-1] - 1.4 * step, 0.4 * step, 5) if labelled else (0.035, 0.02, 2)
    many = "" if labelled else f" The {count:,} are in order of size; the table names them."
    caption = (
        f"Each {rows.noun}'s own estimate (Observed), and its estimate shrunk toward the others."
        " Bars are 95% intervals. The diamond spans the average's interval, and the dotted line is"
        f" {null[0].lower()}.{extra_words}{many}"
    )

    def drawn(scale: Reported, *, in_print: bool) -> Figure:
        own, shrunken = ([scale.convert(x[order]) for x in each] for each in rows[2:4])
        ends = floats([overall.lower, overall.median, overall.upper, null[1]])
        lower, centre, upper, zero = scale.convert(ends)
        reach = np.concatenate([*own, shrunken[0], [lower, upper, zero]])
        if not in_print:
            reach = np.concatenate([reach, *shrunken])
        reach = reach[np.isfinite(reach)]
        squares = Look(marker="square", size=size + 1)
        circles = Look(figures.VERMILION, marker="circle", size=size)
        # Two bars to a row would crowd a page, but a workbook of format 2 has bars only for these.
        bars = None if in_print else (shrunken[1], shrunken[2])
        corners, heights = (lower, centre, upper, centre, lower), np.r_[0, 1, 0, -1, 0]
        labels = ["Average", *rows.labels] if labelled else ["Average"]
        series = [
            Series("null", null[0], (zero, zero), (0, 1 - step), figures.LEVEL),
            *extra,
            Series("own", "Observed", own[0], y, squares, room=room, bars=(own[1], own[2])),
            Series(
                "shrunken", "Shrunken", shrunken[0], y - 0.3 * step, circles, room=room, bars=bars
            ),
            Series(
                "overall", "Average", corners, middle + half * heights, Look(figures.BLUE, 1.75)
            ),
            *row_tags(
                labels,
                [middle, *y],
                _with_room(reach, scale.axis),
                _MOST_LABELS + 1,
                log=scale.axis.log,
            ),
        ]
        figure = Figure(
            "forest",
            "Forest plot",
            caption,
            scale.axis,
            rows_axis(rows.noun.capitalize()),
            series,
            (200, 20),
            tall=True,
        )
        if not (in_print and labelled):
            return figure
        number, header = Interval(centre, lower, upper).number, 1 - 0.4 * step
        texts = [
            "" if np.isnan(x) else f"{number(x)} [{number(low)}, {number(high)}]"
            for x, low, high in (*zip(*own, strict=True), (centre, lower, upper))
        ]
        columns = [
            MarginColumn(["Observed [95%]", *texts], [header, *y, middle]),
            MarginColumn(rows.last_column, [header, *y]),
        ]
        return replace(figure, columns=columns, caption=caption + column_words)

    plain = Reported(x_axis, floats)
    return replace(
        drawn(plain, in_print=False), in_print=lambda: drawn(reported or plain, in_print=True)
    )


def _with_room(reach: Floats, axis: Axis) -> Floats:
    """At the figure's very edge, a mark or the null's line would be half hidden."""
    low, high = reach.min(), reach.max()
    if axis.log:
        return floats([low * (low / high) ** 0.03, high * (high / low) ** 0.03])
    return floats([low, high + 0.03 * (high - low)])
