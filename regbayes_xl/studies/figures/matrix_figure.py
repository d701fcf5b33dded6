"""Many correlations at a glance: a mark for each pair, whose look tells its evidence."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Final, Literal

import numpy as np

from regbayes import Estimate, Side
from regbayes.effects.correlation_matrix import Correlations
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame.figures import (
    BLUE,
    GRIDLINE,
    UNSEEN,
    VERMILION,
    Axis,
    Figure,
    Look,
    Series,
)
from regbayes_xl.studies.prose.verdict import Verdict
from regbayes_xl.wording import decimals, quoted, shortened

_LABELS_ON_A_SHEET: Final = 16
_MOST_LABELS: Final = 60
_PAIRS_ON_A_SHEET: Final = math.comb(_LABELS_ON_A_SHEET, 2)
_TICKS: Final = (-1, -0.5, 0, 0.5, 1)
_FOOT: Final = 0.09  # The height that the ticks' labels need.
# Keeps a label clear of its line. Ordinary spaces would be trimmed.
_GAP: Final = "\N{NO-BREAK SPACE}"


def matrix_figure(
    found: Correlations,
    names: Sequence[str],
    log_bf01: Floats,
    estimate: Estimate,
    against: bool,
    answer: Verdict,
) -> Figure:
    """Places run from 0 to 1 both ways, so that one chart serves any number of variables."""
    rows = names[:-1] if against else names
    places = (np.arange(len(rows)) + 0.5) / len(rows)
    heights, gap = 1 - places, np.full(len(rows), np.nan)
    if against:
        heights = _FOOT + (1 - _FOOT) * heights
        x, lower, upper = ((each + 1) / 2 for each in estimate)
        ticks, starts = (np.array(_TICKS) + 1) / 2, 0 * places
        guides = np.repeat(ticks, 3), np.tile([_FOOT, 1, np.nan], len(ticks))
        bars = _lines(lower, upper, gap), _lines(heights, heights, gap)
        tags = [(decimals(tick, 1), at) for tick, at in zip(_TICKS, ticks, strict=True)]
        caption = (
            f"Each variable's correlation with {quoted(names[-1])}, and its 95% credible interval."
        )
        title = f"Correlation with {shortened(names[-1], 50)}"
    else:
        x, starts, bars, tags = places[found.second], places, (np.empty(0), np.empty(0)), []
        # Each variable's line comes down its column, and turns along its row.
        guides = (
            _lines(places, places, places[-1] + 0 * places, gap),
            _lines(heights[0] + 0 * places, heights, heights, gap),
        )
        caption, title = "Each pair is marked where its two variables' lines cross.", ""
    labels = [
        (shortened(name, 24) + _GAP, start, height)
        for name, start, height in zip(rows, starts, heights, strict=True)
        if len(rows) <= _MOST_LABELS
    ]
    series = [
        Series("guides", "", *guides, GRIDLINE, listed=False, room=4 * _LABELS_ON_A_SHEET),
        Series(
            "intervals", "", *bars, Look("#404040", 1), listed=False, room=3 * _LABELS_ON_A_SHEET
        ),
        *_marks(x, heights[found.first], found.coefficient, log_bf01, answer.side),
        *_tags("tag", labels, _LABELS_ON_A_SHEET, "left"),
        *_tags("tick", [(text, at, _FOOT) for text, at in tags], len(_TICKS), "below"),
    ]
    caption += (
        " Circles are evidence for a positive correlation, and squares for a negative one: dark"
        " from 10 to 1, and light from 3 to 1. Diamonds are 3 to 1 or more against a correlation,"
        " and dots are in between."
    )
    blank = Axis(" ", limits=(0, 1), ticks=False)
    axes = replace(blank, exact_title=title), blank
    return Figure("matrix", "Every pair's evidence", caption, *axes, series, (170, 20), tall=True)


def _lines(*corners: Floats) -> Floats:
    return np.column_stack(corners).ravel()


def _marks(x: Floats, y: Floats, seen: Floats, log_bf01: Floats, side: Side) -> list[Series]:
    strong, some = log_bf01 < -math.log(10), log_bf01 < -math.log(3)
    up, null = seen > 0, "No correlation" if side is Side.TWO else "Against that side"
    kinds = [
        ("positive", "Positive, over 10 to 1", strong & up, Look(BLUE, marker="circle", size=9)),
        (
            "plus",
            "Positive, 3 to 10",
            some & ~strong & up,
            Look("#56B4E9", marker="circle", size=7),
        ),
        (
            "negative",
            "Negative, over 10 to 1",
            strong & ~up,
            Look(VERMILION, marker="square", size=8),
        ),
        (
            "minus",
            "Negative, 3 to 10",
            some & ~strong & ~up,
            Look("#E69F00", marker="square", size=6),
        ),
        ("null", null, log_bf01 > math.log(3), Look("#999999", marker="diamond", size=5)),
        ("unsure", "Inconclusive", abs(log_bf01) <= math.log(3), Look(marker="circle", size=3)),
    ]
    # Each ends in a gap, since a sheet's legend has no label for a series without points.
    return [
        Series(
            key, label, np.r_[x[own], 0], np.r_[y[own], np.nan], look, room=_PAIRS_ON_A_SHEET + 1
        )
        for key, label, own, look in kinds
    ]


def _tags(
    key: str, tags: Sequence[tuple[str, float, float]], room: int, where: Literal["left", "below"]
) -> list[Series]:
    filled = [
        Series(f"{key}{at}", text, [x], [y], UNSEEN, where) for at, (text, x, y) in enumerate(tags)
    ]
    return filled + [
        Series(f"{key}{at}", "", (), (), UNSEEN, where, room=1) for at in range(len(tags), room)
    ]
