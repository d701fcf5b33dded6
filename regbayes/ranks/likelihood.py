"""The likelihood of an observed order, fitted once so that any prior can weigh it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Final

import numpy as np
from scipy.special import log_ndtr

from regbayes import checks
from regbayes.likelihoods import AboutZero
from regbayes.numerics.arrays import Floats, Index, floats
from regbayes.numerics.chebyshev import Pieces, fitted_pieces
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature
from regbayes.numerics.special import LOG_2, LOG_2PI
from regbayes.ranks.blocks import joined, log_null, runs
from regbayes.ranks.chain import log_chain
from regbayes.ranks.ends import FAR, likeliest_ends, normal_mass, null_ends

# Up to so many runs, each is a step of its own, and nothing is left out.
EXACT_RUNS: Final = 200
_FIRST_LENGTH: Final = 0.1
_LEFT_OUT: Final = 2e-3
# At this shift no two samples within the limit overlap, so the likelihood has levelled off.
_LARGEST_SHIFT: Final = 11.0
_FALL: Final = 18.0


@dataclass(frozen=True)
class Order:
    """Runs from lowest to highest, on a scale that ends at `top`."""

    first: Floats
    second: Floats
    top: float

    @property
    def is_exact(self) -> bool:
        return len(self.first) <= EXACT_RUNS

    def log_ratio(self, shift: Floats) -> Floats:
        """Against no effect, when the latent means are ±shift. NaN if unconverged."""
        if len(self.first) == 1:  # Only the signs are left.
            ups, downs = self.first[0], self.second[0]
            return floats(ups * (log_ndtr(-shift) + LOG_2) + downs * (log_ndtr(shift) + LOG_2))
        starts = self._first_starts()
        while True:
            blocks = joined(self.first, self.second, starts)
            ends = likeliest_ends(blocks, shift, self.top)
            x = abs(shift) * ends.lengths[1:-1] * blocks.disorder[1:-1, None]
            tilt = ends.lengths[1:-1] * (2 * abs(shift) + abs(ends.at[1:]))
            excess = np.r_[0, np.nan_to_num(x * (1 + x) * tilt**2).max(axis=1) / _LEFT_OUT, 0]
            if excess.max() <= 1:
                found = log_chain(blocks, ends, shift, self.top)
                return found - log_null(blocks, signed=self.top == 0)
            starts = self._split(starts, np.clip(np.ceil(excess**0.25), 1, 8).astype(np.intp))

    def _first_starts(self) -> Index:
        count = len(self.first)
        if self.is_exact:
            return np.arange(count)
        bins = np.floor(null_ends(self.first + self.second, self.top) / _FIRST_LENGTH)
        return np.unique(np.r_[0, 1, np.flatnonzero(np.diff(bins)) + 1, count - 1])

    def _split(self, starts: Index, parts: Index) -> Index:
        counts = np.diff(np.r_[starts, len(self.first)])
        block = np.repeat(np.arange(len(starts)), parts)
        part = np.arange(len(block)) - (np.cumsum(parts) - parts)[block]
        return np.unique(starts[block] + counts[block] * part // parts[block])

    def first_guess(self) -> tuple[float, float]:
        """The shift and its standard error, from the normal scores. Good for small shifts."""
        sizes, signs = self.first + self.second, self.first - self.second
        edges = np.r_[-FAR, null_ends(sizes, self.top), self.top]
        scores = -np.diff(np.exp(-(edges**2 + LOG_2PI) / 2)) / normal_mass(edges[:-1], edges[1:])
        if self.top:  # Two samples have no origin.
            scores -= sizes @ scores / sizes.sum()
        information = sizes @ scores**2
        if self.top:
            information *= 1 - (signs.sum() / sizes.sum()) ** 2
        return float(signs @ scores / information), float(information**-0.5)


@dataclass(frozen=True)
class OrderLikelihood(AboutZero):
    """As a function of δ. Its logarithm is concave, and goes on straight beyond the fit."""

    pieces: Pieces
    shift_per_effect: float
    log_at_zero: float
    slopes: tuple[float, float]
    bell: Feature

    def feature(self) -> Feature:
        return self.bell

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        shift, knots = (anchor.real + offset) * self.shift_per_effect, self.pieces.knots
        below, above = np.minimum(shift - knots[0], 0), np.maximum(shift - knots[-1], 0)
        beyond = self.slopes[0] * below + self.slopes[1] * above
        return floats(self.pieces.at(shift) - self.log_at_zero + beyond)


def order_likelihood(first: Floats, second: Floats, signed: bool) -> OrderLikelihood:
    """From the two samples' counts at each distinct value, or the two signs' at each size."""
    return _fitted(*(each.tobytes() for each in runs(first, second)), signed)


# A sheet asks for the factor, its curve and the estimate, and asks again when the prior changes.
@lru_cache(maxsize=16)
def _fitted(first: bytes, second: bytes, signed: bool) -> OrderLikelihood:
    ups, downs = np.frombuffer(first), np.frombuffer(second)
    # Signed ranks run down from the largest size, so that their bound at 0 comes last.
    order = Order(ups[::-1], downs[::-1], 0.0) if signed else Order(ups, downs, FAR)
    with np.errstate(all="ignore"):
        pieces = _pieces(order)
    # With no effect the probability of the order is known, which checks every step of the chain.
    at_zero = float(pieces.at(floats(0)))
    checks.converged(floats(at_zero if abs(at_zero) < 1e-3 else np.nan))
    scale = -1.0 if signed else 0.5
    grid = _grid(pieces)
    values = pieces.at(grid)
    slopes = np.diff(values) / np.diff(grid)
    # Where the samples do not overlap, the likelihood rises to a level and stays there.
    near = values > values.max() - 0.5
    peak = grid[values > values.max() - 0.01]
    bell = Feature(
        place(peak[abs(peak).argmin()] / scale),
        floats(np.clip(np.ptp(grid[near]) / 2, np.diff(grid).min(), 1) / abs(scale)),
    )
    falling = [float(slope) if abs(slope) > 1e-3 else 0.0 for slope in slopes[[0, -1]]]
    return OrderLikelihood(pieces, scale, at_zero, (falling[0], falling[1]), bell)


def _grid(pieces: Pieces) -> Floats:
    return np.linspace(pieces.knots[0], pieces.knots[-1], 2001)


def _pieces(order: Order) -> Pieces:
    """Out to where the likelihood has fallen far below its best on each side of 0."""

    def fitted(low: float, high: float) -> Pieces:
        knots = np.linspace(low, high, 1 + int(np.ceil((high - low) / 3)))
        tolerance = 1e-6 if order.is_exact else 1e-3
        found = fitted_pieces(
            lambda x: order.log_ratio(x.ravel()).reshape(x.shape), knots, tolerance
        )
        checks.converged(floats(np.nan if found is None else 0))
        assert found is not None
        return found

    guess, se = order.first_guess()
    ends = np.array([min(1.2 * guess, 0) - 7 * se, max(1.2 * guess, 0) + 7 * se])
    pieces = fitted(*np.clip(ends, -_LARGEST_SHIFT, _LARGEST_SHIFT))
    for way, last in ((-1, 0), (1, -1)):
        while abs(end := pieces.knots[last]) < _LARGEST_SHIFT:
            grid = _grid(pieces)
            if pieces.at(end) < pieces.at(grid[way * grid >= 0]).max() - _FALL:
                break
            added = fitted(*sorted([end, way * min(2 * abs(end), _LARGEST_SHIFT)]))
            lower, upper = (pieces, added) if way > 0 else (added, pieces)
            knots = np.r_[lower.knots, upper.knots[1:]]
            pieces = Pieces(knots, np.vstack([lower.series, upper.series]))
    return pieces
