"""Roots, minima and thresholds, for many rows at once.

Each search calls `f(x, *items)` with flat arrays, and only on the rows that are still open.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from regbayes.numerics.arrays import Floats, Index, Mask, floats, take

_MAX_STEPS = 200


def _at(
    f: Callable[..., NDArray[np.generic]], x: Floats, rows: Index, items: tuple[object, ...]
) -> Floats:
    """f on a table with one line of points for each of `rows`."""
    each = np.repeat(rows, x.size // max(len(rows), 1))
    values = f(x.ravel(), *(take(item, each) for item in items))
    return np.asarray(values, dtype=float).reshape(x.shape)


def tabulate(f: Callable[..., Floats], grid: Floats, *items: object) -> Floats:
    return _at(f, grid, np.arange(len(grid)), items)


def _points_per_round(rows: int, least: int) -> int:
    """With few rows a call's overhead dominates, so each call should look at many points."""
    return max(least, min(32, 256 // rows))


def root(
    f: Callable[..., Floats],
    lower: Floats,
    upper: Floats,
    *items: object,
    tolerance: float,
    at_ends: tuple[Floats, Floats] | None = None,
) -> Floats:
    """Where f crosses zero, by Chandrupatla's method; the end nearer zero if it does not."""
    rows = np.arange(len(lower))
    new, old = lower, upper
    f_new, f_old = at_ends or tuple(_at(f, np.stack([lower, upper], axis=1), rows, items).T)
    result = np.full(len(rows), np.nan)
    fraction = np.clip(np.nan_to_num(f_new / (f_new - f_old), nan=0.5), 0.1, 0.9)
    for _ in range(_MAX_STEPS):
        best = np.where(abs(f_new) < abs(f_old), new, old)
        least = (tolerance + 4e-16 * abs(best)) / abs(old - new)
        going = (least < 0.5) & (np.sign(f_new) * np.sign(f_old) < 0)
        result[rows] = np.where(going | np.isnan(f_new) | np.isnan(f_old), np.nan, best)
        if not going.any():
            break
        fraction = np.clip(fraction, least, 1 - least)[going]
        rows, new, old, f_new, f_old = (a[going] for a in (rows, new, old, f_new, f_old))
        x = new + fraction * (old - new)
        f_x = _at(f, x, rows, items)
        same = np.sign(f_x) == np.sign(f_new)
        third, f_third = np.where(same, new, old), np.where(same, f_new, f_old)
        old, f_old = np.where(same, old, new), np.where(same, f_old, f_new)
        new, f_new = x, f_x
        along, rise = (new - old) / (third - old), (f_new - f_old) / (f_third - f_old)
        quadratic = f_new / (f_old - f_new) * f_third / (f_old - f_third) + (third - new) / (
            old - new
        ) * f_new / (f_third - f_new) * f_old / (f_third - f_old)
        fraction = np.where((rise**2 < along) & ((1 - rise) ** 2 < 1 - along), quadratic, 0.5)
    return result


def minimum(
    f: Callable[..., Floats],
    grid: Floats,
    *items: object,
    matters: Callable[[Index, Floats, Floats], Mask] | None = None,
) -> tuple[Floats, Floats]:
    """The place and value of f's minimum, zooming in from each row's line of `grid`.

    `matters(rows, x, values)` sees the best three points so far, and can end a row's search.
    """
    rows = np.arange(len(grid))
    best_x, best = np.full(len(rows), np.nan), np.full(len(rows), np.inf)
    x = np.sort(grid, axis=1)
    values = _at(f, x, rows, items)
    for _ in range(_MAX_STEPS):
        line, lowest = np.arange(len(rows)), np.argmin(values, axis=1)
        middle = x[line, lowest]
        best_x[rows], best[rows] = middle, values[line, lowest]
        # Grid points can coincide, so the neighbours are the nearest different ones.
        apart = 1e-13 * abs(middle[:, None])
        left = np.maximum((x < middle[:, None] - apart).sum(axis=1) - 1, 0)
        right = np.minimum((x <= middle[:, None] + apart).sum(axis=1), x.shape[1] - 1)
        three = np.stack([left, lowest, right], axis=1)
        x, values = np.take_along_axis(x, three, 1), np.take_along_axis(values, three, 1)
        going = values.max(axis=1) - best[rows] > 1e-11 * np.maximum(1, abs(best[rows]))
        going &= x[:, 2] - x[:, 0] > 1e-12 * abs(middle) + 1e-300
        going &= matters(rows, x, values) if matters else True
        rows, x, values = rows[going], x[going], values[going]
        if not len(rows):
            return best_x, best
        steps = np.linspace(0, 1, _points_per_round(len(rows), 2) // 2 + 2)[1:-1]
        fresh = (x[:, :2, None] + np.diff(x)[:, :, None] * steps).reshape(len(rows), -1)
        x, values = np.hstack([x, fresh]), np.hstack([values, _at(f, fresh, rows, items)])
        order = np.argsort(x, axis=1)
        x, values = np.take_along_axis(x, order, 1), np.take_along_axis(values, order, 1)
    best[rows] = np.nan
    return best_x, best


def concave_ceiling(x: Floats, y: Floats) -> Floats:
    """The most that a concave curve can reach, from a line of its points for each row.

    It stays below the lines through its highest point and each neighbour. NaN if that is unknown.
    """
    line = np.arange(len(x))[:, None]
    around = np.clip(y.argmax(axis=1)[:, None] + np.arange(-1, 2), 0, x.shape[1] - 1)
    steps, rises = np.diff(x[line, around]), abs(np.diff(y[line, around]))
    return floats(y.max(axis=1) + (rises / steps * steps[:, ::-1]).max(axis=1))


def first_true(
    holds: Callable[..., Mask],
    lower: Floats,
    upper: Floats,
    *items: object,
    guess: Floats | None = None,
) -> Floats:
    """The least whole number in lower..upper from which `holds` is true, or upper + 1."""
    false, true = lower - 1, upper + 1
    while len(rows := np.flatnonzero(true - false > 1)):
        start, stop = false[rows, None], true[rows, None]
        if guess is None:
            steps = np.linspace(0, 1, _points_per_round(len(rows), 1) + 2)[1:-1]
            x = start + (stop - start) * steps
        else:
            x, guess = guess[rows, None] + np.array([-1.5, -0.5, 0.5, 1.5]), None
        x = np.clip(np.floor(x + 0.5), start + 1, stop - 1)
        found = _at(holds, x, rows, items) > 0
        true[rows] = np.where(found, x, stop).min(axis=1)
        false[rows] = np.where(~found & (x < true[rows, None]), x, start).max(axis=1)
    return true


def outer_brackets(above: Mask) -> tuple[Index, Index]:
    """Along the last axis: the first and the last true column, and the columns just outside."""
    last = above.shape[-1] - 1 - above[..., ::-1].argmax(axis=-1)
    first = above.argmax(axis=-1)
    return np.stack([first, last], axis=-2), np.stack([first - 1, last + 1], axis=-2)
