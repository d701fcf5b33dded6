"""Figures whose vertical scale is logarithmic, and follows the data however extreme they are.

A spreadsheet's own log axis ends near 1E-308, and a Bayes factor does not. So the points are
log10 values on a linear axis, and each tick is a small series whose tag is its label.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from regbayes_xl.studies.frame import figures
from regbayes_xl.studies.frame.figures import Axis, Figure, Look, Series
from regbayes_xl.studies.prose.verdict import Shown
from regbayes_xl.ticks import AXIS_TICKS, tick_label, tick_powers

Ends = tuple[float, float]

_LN_10: Final = math.log(10)


def decades_around(low: float, high: float) -> Ends:
    """Where a spreadsheet ends a log axis."""
    return 10.0 ** math.floor(math.log10(low) + 1e-9), 10.0 ** math.ceil(math.log10(high) - 1e-9)


def level(key: str, label: str, ends: Ends, log_value: float, look: Look) -> Series:
    return Series(key, label, ends, (log_value, log_value), look, listed=bool(label))


def mark(key: str, label: str, x: float | None, y: float, look: Look = figures.MARK) -> Series:
    xs, ys = ([], []) if x is None else ([x], [y])
    return Series(key, label, xs, ys, look, listed=bool(label))


class Chart(NamedTuple):
    """Its `series` hold natural logarithms, and its x axis runs between `ends`."""

    name: str
    title: str
    caption: str
    x: Axis
    ends: Ends
    series: Sequence[Series]

    def of_bayes_factors(self, shown: Shown, null: str, alternative: str) -> Figure:
        """From ln BF01. It gains a line at 1, with both its sides in view and named."""
        series, low, high = _in_decades(self.series, shown.sign)
        span = max(high - low, 0.6)
        (above, below), gap = (null, alternative)[:: shown.sign], 0.075 * span
        frame = [
            *_ticks(self.ends, min(low, -0.12 * span), max(high, 0.12 * span)),
            level("baseline", "", self.ends, 0, figures.BASELINE),
            Series("above", f"↑ favours {above}", self.ends[1:], [gap], figures.UNSEEN, "right"),
            Series("below", f"↓ favours {below}", self.ends[1:], [-gap], figures.UNSEEN, "right"),
        ]
        caption = f"{self.caption} Above the line at 1, {shown.name} favours {above}."
        y = Axis("Bayes factor (log scale)", f"{shown.name} (log scale)", ticks=False)
        return Figure(self.name, self.title, caption, self.x, y, frame + series, (74, 132))

    def of_probabilities(self, quantity: str) -> Figure:
        series, low, _ = _in_decades(self.series, 1)
        y, ticks = Axis(f"{quantity} (log scale)", ticks=False), _ticks(self.ends, min(low, -1), 0)
        return Figure(self.name, self.title, self.caption, self.x, y, ticks + series, (74, 24))


def _in_decades(series: Sequence[Series], sign: int) -> tuple[list[Series], float, float]:
    scaled = [replace(each, y=sign * np.asarray(each.y, dtype=float) / _LN_10) for each in series]
    heights = np.concatenate([[0], *(each.y for each in scaled)])
    heights = heights[np.isfinite(heights)]
    return scaled, float(heights.min()), float(heights.max())


def _ticks(ends: Ends, low: float, high: float) -> list[Series]:
    ticks = [
        Series(f"tick{at}", tick_label(power), ends, (power, power), figures.GRIDLINE, "left")
        for at, power in enumerate(tick_powers(low, high))
    ]
    spare = range(len(ticks), AXIS_TICKS)
    return ticks + [
        Series(f"tick{at}", "", (), (), figures.GRIDLINE, "left", room=2) for at in spare
    ]
