"""Cell means with their intervals, a line for each level, over the scores."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Final, Literal, NamedTuple

import numpy as np

from regbayes.numerics.arrays import Floats, Index
from regbayes_xl import tidy
from regbayes_xl.studies.frame.figures import UNSEEN, Axis, Figure, Look, Series
from regbayes_xl.studies.linear.prior_chart import COLOURS
from regbayes_xl.studies.shared.naming import named
from regbayes_xl.studies.shared.scores import even_sample, thinning_words
from regbayes_xl.wording import listed, shortened

_MARKERS: Final = ("square", "circle", "triangle", "diamond")
_DASHES: Final = ("solid", "dash", "dash_dot", "square_dot")
_LINES: Final = [Look(c, 1.5, _DASHES[at % 4], _MARKERS[at % 4]) for at, c in enumerate(COLOURS)]
_MOST_LABELS: Final = 16
_MOST_PANELS: Final = 6
_ROOM: Final = 32
_LETTERS_ACROSS: Final = 60
_GOLDEN: Final = (5**0.5 - 1) / 2


class Plotted(NamedTuple):
    """Cells run over all the factors, the last changing fastest."""

    means: Floats
    margins: Floats
    scores: Floats  # Empty if only the summaries are known.
    cells: Index  # Each score's.


class _Layout(NamedTuple):
    """Which factor runs across, which has a line for each level, and which make panels."""

    across: int
    lined: int | None
    panels: list[int]


def _layout(shape: Sequence[int]) -> _Layout:
    across, *others = sorted(range(len(shape)), key=lambda at: -shape[at])
    lined = next((at for at in others if shape[at] <= len(_LINES)), None)
    return _Layout(across, lined, sorted(at for at in others if at != lined))


def means_figure(
    outcome: str, factors: Sequence[tidy.Factor], plotted: Plotted, intervals: str
) -> Figure:
    """`intervals` completes "with". The x axis runs from 0 to 1, and has tags for its ticks."""
    shape = [len(factor.levels) for factor in factors]
    across, lined, panels = _layout(shape)
    codes = np.indices(shape).reshape(len(shape), -1)
    panel = np.zeros(prod(shape), np.intp)
    for at in panels:
        panel = panel * shape[at] + codes[at]
    line = np.zeros_like(panel) if lined is None else codes[lined]
    lines, stride = int(line.max()) + 1, shape[across] + (0.5 if panels else 0)
    lane = (0.96 if lines > 1 else 1) / (stride * panel.max() + shape[across])
    middles = (panel * stride + codes[across] + 0.5) * lane
    share = min(0.7 / lines, 0.24) * lane
    x = middles + (line - (lines - 1) / 2) * share

    means, margins, scores, cells = plotted
    drawn = np.concatenate([scores, means - margins, means + margins])
    low, high = drawn.min(), drawn.max()
    span = high - low or 1.0
    sample = even_sample(len(scores))
    jitter = (np.arange(len(scores)) * _GOLDEN % 1 - 0.5) * 0.7 * share
    dots = Look("#B8B8B8", marker="circle", size=3)
    series = [
        Series("dots", "", (x[cells] + jitter)[sample], scores[sample], dots, None, False, 300)
    ]
    for at, look in enumerate(_LINES):
        own = np.flatnonzero(line == at)
        own = own[np.argsort(x[own])]
        breaks = np.flatnonzero(np.diff(panel[own])) + 1
        xs, ys = np.insert(x[own], breaks, x[own][breaks]), np.insert(means[own], breaks, np.nan)
        reach = np.insert(margins[own], breaks, 0)
        bars = ys - reach, ys + reach
        series.append(Series(f"line{at}", "", xs, ys, look, None, False, _ROOM, bars, upright=True))

    keys = [] if lined is None else factors[lined].levels
    for at, look in enumerate(_LINES):
        key = Series(f"key{at}", "", (), (), replace(look, line=0), "right", room=1)
        if at < len(keys):
            height = high - (0.08 + 0.09 * at) * span
            key = Series(key.key, shortened(keys[at], 16), [0.99], [height], key.look, "right")
        series.append(key)
    heading = [] if lined is None else [(shortened(factors[lined].name, 16), 0.97)]
    series += _tags("heading", heading, high, 1, "right")

    firsts = np.flatnonzero(line == 0)
    letters = max(3, _LETTERS_ACROSS // len(firsts))
    labels = [
        (shortened(factors[across].levels[codes[across][at]], letters), middles[at])
        for at in firsts.tolist()
    ]
    series += _tags("level", labels, low - 0.03 * span, _MOST_LABELS, "below")
    titles = []
    for at in np.flatnonzero((line == 0) & (codes[across] == 0)).tolist() if panels else ():
        names = [_level_name(factors[each], codes[each][at], len(panels)) for each in panels]
        title = shortened(", ".join(names), _LETTERS_ACROSS // (int(panel.max()) + 1))
        titles.append((title, middles[at] + (shape[across] - 1) / 2 * lane))
    series += _tags("panel", titles, high + 0.03 * span, _MOST_PANELS, "above")
    # Calc sets an axis by the points alone, and the tags need room inside it.
    reach_y = low - 0.12 * span, high + (0.12 if panels else 0.02) * span
    series.append(Series("reach", "", (0, 1), reach_y, UNSEEN, listed=False))

    caption = f"Each mean with {intervals}"
    caption += ", over the scores (grey)." if len(scores) else "."
    if lined is not None:
        caption += f" There is a line for each level of {named(factors[lined].name)}."
    if panels:
        caption += f" The panels are by {listed([named(factors[at].name) for at in panels])}."
    if len(labels) > _MOST_LABELS or len(titles) > _MOST_PANELS:
        caption += " The levels run in the table's order."
    x_axis = Axis("Level", factors[across].name, limits=(0, 1), ticks=False)
    y_axis = Axis("Score", outcome)
    caption += thinning_words(len(scores))
    return Figure("data", "The data", caption, x_axis, y_axis, series, (62, 100))


def _level_name(factor: tidy.Factor, code: int, among: int) -> str:
    level = factor.levels[code]
    return f"{factor.name} {level}" if among == 1 or not level[:1].isalpha() else level


def _tags(
    key: str,
    labels: Sequence[tuple[str, float]],
    height: float,
    room: int,
    side: Literal["right", "above", "below"],
) -> list[Series]:
    """Always `room` series, and all empty if there are too many labels."""
    tags = [Series(f"{key}{at}", "", (), (), UNSEEN, side, room=1) for at in range(room)]
    for at, (label, x) in enumerate(labels if len(labels) <= room else ()):
        tags[at] = replace(tags[at], label=label, x=[x], y=[height])
    return tags
