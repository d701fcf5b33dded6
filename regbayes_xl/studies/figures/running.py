"""The Bayes factor as the data come in."""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats, Index
from regbayes_xl.studies.figures import log_scale
from regbayes_xl.studies.frame import figures
from regbayes_xl.studies.frame.figures import Figure, Series
from regbayes_xl.studies.prose.verdict import Verdict

DRAWN_LOOKS: Final = 120


def looks_to_draw(count: int, *kept: int | None, most: int = DRAWN_LOOKS) -> Index:
    """Evenly spaced, and with the `kept` ones among them."""
    special = [look for look in kept if look is not None]
    even = np.linspace(0, count - 1, min(count, most - len(special))).round()
    return np.unique(np.concatenate([even, special]).astype(np.intp))


def running_figure(
    answer: Verdict,
    sizes: Floats,
    series: Sequence[Series],
    threshold: float,
    noun: str,
    words: str,
) -> Figure:
    ends, bar = (0.0, max(float(sizes[-1]), 5)), math.log(threshold)
    lines = [
        log_scale.level("upper", "Thresholds", ends, bar, figures.LEVEL),
        log_scale.level("lower", "", ends, -bar, figures.LEVEL),
        *series,
        # One look makes no line, so the last point always gets a dot.
        log_scale.mark("latest", "", float(sizes[-1]), answer.log_bf01, figures.DOT),
    ]
    name = answer.shown.name
    caption = f"{name} after each look, {words} Dotted lines mark {threshold:g} to 1 either way."
    title, x_axis = f"{name} as the data come in", figures.size_axis(f"{noun} so far")
    chart = log_scale.Chart("running", title, caption, x_axis, ends, lines)
    return chart.of_bayes_factors(answer.shown, *answer.hypotheses.tags)
