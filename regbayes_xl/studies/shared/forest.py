"""Figures with a labelled line for each row, such as the forest of estimates."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from regbayes import Estimate
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame import figures
from regbayes_xl.studies.frame.figures import UNSEEN, Axis, Figure, Look, Points, Series
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.wording import shortened

POINTS_ON_A_SHEET: Final = 60
_MOST_LABELS: Final = 48
# Keeps a label clear of a marker at the edge. Ordinary spaces would be trimmed.
_GAP: Final = "\N{NO-BREAK SPACE}" * 2


def even_heights(count: int) -> Floats:
    return 1 - (np.arange(count) + 0.5) / count


def rows_axis(title: str) -> Axis:
    return Axis(title, limits=(0, 1), ticks=False)


def row_tags(labels: Sequence[str], heights: Points, drawn: Floats, room: int) -> list[Series]:
    """Labels that end just left of everything `drawn`, or none if there are too many."""
    left = drawn.min() - 0.02 * np.ptp(drawn)
    left = max(left, 0) if drawn.min() >= 0 else left
    tags = [
        Series(f"tag{at}", shortened(label, 26) + _GAP, [left], [heights[at]], UNSEEN, "left")
        for at, label in enumerate(labels if len(labels) <= room else ())
    ]
    tags += [
        Series(f"tag{at}", "", (), (), UNSEEN, "left", room=1) for at in range(len(tags), room)
    ]
    # Calc sets an axis by the points alone, and would cut off their bars.
    return [Series("reach", "", (drawn.min(), drawn.max()), (0, 0), UNSEEN, listed=False), *tags]


def forest(
    labels: Sequence[str],
    own: Floats,
    shrunken: Estimate,
    overall: Interval,
    null: tuple[str, float],
    x_axis: Axis,
    noun: str,
    extra: Sequence[Series] = (),
    extra_words: str = "",
) -> Figure:
    """Too many rows to label are sorted by their estimates instead. Heights run from 0 to 1."""
    count, room = len(own), POINTS_ON_A_SHEET
    labelled = count <= _MOST_LABELS
    order = np.arange(count) if labelled else np.argsort(-shrunken.median)
    step = min(1 / (count + 2), 0.12) if labelled else 0.92 / count
    y = 1 - step * (np.arange(count) + 0.6)
    middle, half, size = (y[-1] - 1.4 * step, 0.4 * step, 5) if labelled else (0.035, 0.02, 2)
    median, lower, upper = (each[order] for each in shrunken)
    drawn = np.r_[own[np.isfinite(own)], lower, upper, overall.lower, overall.upper, null[1]]
    # At the figure's very edge, the null's line would be half hidden.
    drawn = np.r_[drawn, null[1] + 0.03 * (null[1] - drawn.min())]
    circles = Look(figures.VERMILION, marker="circle", size=size)
    squares = Look(figures.BLUE, marker="square", size=size + 1)
    corners = (overall.lower, overall.median, overall.upper, overall.median, overall.lower)
    series = [
        Series("null", null[0], (null[1], null[1]), (0, 1), figures.LEVEL),
        *extra,
        Series("own", "Observed", own[order], y, circles, room=room),
        Series("shrunken", "Shrunken", median, y, squares, room=room, bars=(lower, upper)),
        Series(
            "overall", "Average", corners, middle + half * np.r_[0, 1, 0, -1, 0], Look(line=1.75)
        ),
        *row_tags(["Average", *labels[: count * labelled]], [middle, *y], drawn, _MOST_LABELS + 1),
    ]
    many = f" The {count:,} are in order of size; the table names them." * (not labelled)
    caption = (
        f"Each {noun}'s observed value (circle), and its estimate shrunk toward the others (square)"
        " with a 95% credible interval. The diamond spans the average's interval, and the dotted"
        f" line is {null[0].lower()}.{extra_words}{many}"
    )
    y_axis = rows_axis(noun.capitalize())
    return Figure("forest", "Forest plot", caption, x_axis, y_axis, series, (200, 20), tall=True)
