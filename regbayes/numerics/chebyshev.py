"""Polynomial stand-ins for smooth functions that are costly to evaluate."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from regbayes.numerics.arrays import Floats, floats


def chebyshev_nodes(degree: int) -> Floats:
    """From -1 to 1. Doubling the degree keeps them all, as every second node."""
    return -np.cos(np.pi * np.arange(degree + 1) / degree)


@cache
def _fitter(degree: int) -> Floats:
    return np.linalg.inv(chebvander(chebyshev_nodes(degree), degree)).T.astype(float)


def chebyshev_fit(values: Floats) -> Floats:
    """Coefficients from values at the nodes, both along the last axis."""
    middle = values[..., values.shape[-1] // 2, None]
    coefficients = (values - middle) @ _fitter(values.shape[-1] - 1)
    coefficients[..., :1] += middle
    return coefficients


def chebyshev_error(coefficients: Floats) -> Floats:
    error: Floats = abs(coefficients[..., -2:]).sum(axis=-1)
    return error


def chebyshev_value(coefficients: Floats, x: Floats) -> Floats:
    """Clenshaw's recurrence, with fewer copies than numpy's. The other axes broadcast against x."""
    series, twice = np.ascontiguousarray(np.moveaxis(coefficients, -1, 0)), 2 * x
    last, total = floats(0), np.zeros(series.shape[1:])
    for coefficient in series[:0:-1]:
        following = twice * total
        following += coefficient
        following -= last
        last, total = total, following
    return floats(series[0] - last + x * total)


class Pieces(NamedTuple):
    """A polynomial between each pair of knots, and level beyond them."""

    knots: Floats
    series: Floats

    def at(self, x: Floats) -> Floats:
        inner = np.clip(x, self.knots[0], self.knots[-1])
        piece = np.searchsorted(self.knots[1:-1], inner)
        along = 2 * (inner - self.knots[piece]) / np.diff(self.knots)[piece] - 1
        return chebyshev_value(self.series[piece], along)


def fitted_pieces(f: Callable[[Floats], Floats], knots: Floats, tolerance: float) -> Pieces | None:
    """Halves each piece until it fits. None if some never does."""
    starts, stops, kept = knots[:-1], knots[1:], []
    for _ in range(6):
        values = f(starts[:, None] + (stops - starts)[:, None] * (chebyshev_nodes(14) + 1) / 2)
        series = chebyshev_fit(values)
        fits = chebyshev_error(series) < tolerance + 1e-13 * abs(values).max(axis=1)
        kept.append(np.column_stack([starts, series])[fits])
        if fits.all():
            table = np.vstack(kept)
            table = table[table[:, 0].argsort()]
            return Pieces(np.r_[table[:, 0], knots[-1]], table[:, 1:])
        middles = (starts + stops)[~fits] / 2
        starts, stops = np.r_[starts[~fits], middles], np.r_[middles, stops[~fits]]
    return None
