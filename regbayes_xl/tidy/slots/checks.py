"""Warnings that the data speak against the stated design, whatever the headers say."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from scipy.special import fdtrc

from regbayes.numerics.arrays import Floats, Index
from regbayes_xl.tidy.reading.column import means_by
from regbayes_xl.tidy.reading.text import text_of
from regbayes_xl.tidy.slots.selection import Selection
from regbayes_xl.wording import counted

_STRONG_SHARE: Final = 0.2
_UNLIKELY: Final = 0.002
_MOST_CODES: Final = 12
_OUTLYING: Final = 8
# The MAD of a normal sample, over its SD.
_MAD_PER_SD: Final = 0.6745


def _left_by(codes: Index, values: Floats) -> tuple[Floats, int]:
    """What the cells' means leave, and how many cells there are."""
    means = means_by(codes, values, int(codes.max()) + 1)
    return values - means[codes], int(np.isfinite(means).sum())


def _strong_share(before: Floats, after: Floats, df: int, df_error: int) -> float:
    """The share of variance that was removed, or 0 unless it is both large and beyond chance."""
    total, error = before @ before, after @ after
    if min(df, df_error) < 1 or not total:
        return 0
    share = 1 - (error / df_error) / (total / (df + df_error))
    f = (total - error) / df / max(error / df_error, 1e-300 * total)
    return float(share) if share >= _STRONG_SHARE and fdtrc(df, df_error, f) < _UNLIKELY else 0


def warn_of_unused_factors(table: Selection, scores: Floats, cells: Index) -> None:
    """`cells` are the design's groups or conditions, row by row."""
    found = []
    for at in table.unused() if not table.is_condensed else ():
        profile = table.profile(at)
        is_factor = not profile.is_numeric or profile.is_even or profile.distinct <= 3
        if profile.is_plain or not is_factor or table.data.headings[at].packing:
            continue
        names, levels = table.levels(at)
        rows = levels >= 0
        left, groups = _left_by(cells[rows], scores[rows])
        alone, count = _left_by(levels[rows], left)
        share = _strong_share(left, alone, count - 1, len(left) - groups - count + 1)
        if len(names) <= _MOST_CODES:
            crossed, count = _left_by((cells * len(names) + levels)[rows], scores[rows])
            share = max(share, _strong_share(left, crossed, count - groups, len(left) - count))
        if share:
            found.append((share, at))
    for share, at in sorted(found, reverse=True)[:2]:
        table.warnings.append(
            f"The scores depend strongly on {table.shown(at)}, which this analysis leaves out: it "
            f"accounts for about {min(share, 0.99):.0%} of their remaining variance. If it is part "
            "of the design, make it a factor in anova or the participant, or keep only one level."
        )


def warn_if_correlated(table: Selection, columns: Sequence[int], values: Sequence[Floats]) -> None:
    """For columns that are said to hold separate groups."""
    for first, second, x, y in zip(columns, columns[1:], values, values[1:], strict=False):
        both = ~np.isnan(x + y)
        if both.sum() < 4 or not (np.ptp(x[both]) and np.ptp(y[both])):
            continue
        r, df = float(np.corrcoef(x[both], y[both])[0, 1]), int(both.sum()) - 2
        if r * r >= _STRONG_SHARE and fdtrc(1, df, df * r * r / max(1 - r * r, 1e-300)) < 0.01:
            table.warnings.append(
                f"{table.shown(first)} and {table.shown(second)} were taken for separate groups, "
                f"but are correlated row by row (r = {r:.2f}). If a row is one person, the design "
                "is paired. Sorting each column also does this."
            )
            return


def warn_of_outlying_trials(table: Selection, at: int, scores: Floats, cells: Index) -> None:
    """Averaging would hide them."""
    left = scores - means_by(cells, scores, int(cells.max()) + 1)[cells]
    given = ~np.isnan(left)
    distance = np.abs(left - np.median(left[given]))
    spread = np.median(distance[given]) / _MAD_PER_SD
    far = distance > _OUTLYING * spread
    if spread and far.any() and table.profile(at).distinct > _MOST_CODES:
        worst = int(np.nanargmax(distance))
        table.warnings.append(
            f"Before averaging, {counted(far.sum(), 'row')} under {table.shown(at)} lay far from "
            f"the rest, such as {text_of(float(scores[worst]))} in row {table.row_number(worst)}. "
            "They count like the others. To leave them out, keep only the rows within a range."
        )
