"""The beta distribution's density and tails in log space, for shapes of any size.

`scipy.special.betainc` underflows 38 SDs out, and is slow and inexact for huge shapes. It serves
here only near the middle of small shapes.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from scipy.special import betainc, betaincc, erfcx

from regbayes.numerics.arrays import Floats, Mask, Rows, amend, choose, floats
from regbayes.numerics.special import Kernel, log_beta_spread

_TERMS = 16
_MAX_STEPS = 200


class Tail(NamedTuple):
    log_mass: Floats
    log_ratio: Floats  # The mass over the density, which stays moderate where both underflow.
    far: Mask  # Whether the tail leaves out the mean.


@dataclass
class BetaAt(Rows):
    """Beta(a, b) at `rate`, with `rest` = 1 - rate and `excess` = a - (a + b) * rate."""

    a: Floats
    b: Floats
    rate: Floats
    rest: Floats
    excess: Floats

    def mirrored(self) -> Self:
        return type(self)(self.b, self.a, self.rest, self.rate, -self.excess)

    def log_drop(self) -> Floats:
        total = self.a + self.b
        at_mean = Kernel(self.a, self.b, self.a / total, self.b / total, floats(0))
        return at_mean.log_ratio(self.excess / -total, self.rate, self.rest)

    def log_density(self) -> Floats:
        """On the log-odds scale: rate^a rest^b / B(a, b)."""
        return self.log_drop() - log_beta_spread(self.a, self.b)

    def upper_tail(self) -> Tail:
        log_drop = self.log_drop()
        log_density = log_drop - log_beta_spread(self.a, self.b)
        information = self.a * self.b / (self.a + self.b)
        z_squared = np.maximum(-2 * log_drop, 0)
        far = self.excess <= 0

        central = z_squared <= 0.12 * np.maximum(information, 100)
        large = information >= 100
        ratio = amend(floats(1), central & large, _ratio_by_series, self, information, z_squared)
        log_far_ratio = np.log(amend(ratio, ~central, _ratio_by_fraction, self))
        log_far_mass = log_density + log_far_ratio
        log_mass = choose(far, lambda: log_far_mass, lambda: np.log1p(-np.exp(log_far_mass)))

        small = central & ~large
        log_mass = amend(log_mass, small, _log_mass_by_scipy, self)
        log_ratio = choose(far & ~small, lambda: log_far_ratio, lambda: log_mass - log_density)
        return Tail(log_mass, log_ratio, far)


def _log_mass_by_scipy(at: BetaAt) -> Floats:
    # 1 - rate keeps too few digits of a tiny rate, and the complement routine is the slower one.
    tiny = at.rate < 1e-3
    mass = 1 - amend(floats(0), tiny, betainc, at.a, at.b, at.rate)
    mass = amend(mass, mass < 0.05, betaincc, at.a, at.b, at.rate)
    return np.log(amend(mass, ~tiny, betainc, at.b, at.a, at.rest))


@cache
def _series_table() -> Floats:
    """Row j is the coefficient of w^j in w / v(w), as a polynomial in the skew (b - a) / (a + b).

    v is the standardised rate and w^2 / 2 its deviance, so v v' = w (1 + skew v - spread v^2),
    where spread = (1 - skew^2) / 4.
    """

    def times(first: Floats, second: Floats) -> Floats:
        return np.convolve(first, second)[:_TERMS]

    one, skew, skew_squared = np.eye(_TERMS)[:3]
    spread = (one - skew_squared) / 4
    v, square, inverse = [one], [0 * one, one], [one]  # v / w, v^2 / w and w / v
    for j in range(1, _TERMS):
        square.append((times(skew, v[j - 1]) - times(spread, square[j - 1])) * 2 / (j + 2))
        v.append((square[j + 1] - sum(times(v[i], v[j - i]) for i in range(1, j))) / 2)
        inverse.append(-np.sum([times(v[i], inverse[j - i]) for i in range(1, j + 1)], axis=0))
    return np.array(inverse)


def _ratio_by_series(at: BetaAt, information: Floats, z_squared: Floats) -> Floats:
    """The far tail over the density, by expanding about the normal tail (Temme's method)."""
    skew = (1 - 2 * (at.excess > 0)) * (at.b - at.a) / (at.a + at.b)
    powers = np.ones((_TERMS, *np.shape(skew)))
    for j in range(1, _TERMS):
        powers[j] = powers[j - 1] * skew
    weights = np.tensordot(_series_table(), powers, 1)

    variance = 1 / information
    sd, w = np.sqrt(variance), np.sqrt(z_squared * variance)
    earlier, moment, edge = np.sqrt(np.pi / 2) * erfcx(np.sqrt(z_squared / 2)), sd, sd
    total: Floats = earlier + weights[1] * moment
    for j in range(2, _TERMS):
        edge = edge * w
        earlier, moment = moment, edge + (j - 1) * variance * earlier
        total = total + weights[j] * moment
    return total * sd


def _ratio_by_fraction(at: BetaAt) -> Floats:
    """The far tail over the density, by DiDonato and Morris's continued fraction."""
    below = at.excess > 0
    a, b = np.where(below, at.a, at.b)[()], np.where(below, at.b, at.a)[()]
    x, y = np.where(below, at.rate, at.rest)[()], np.where(below, at.rest, at.rate)[()]
    lead = abs(at.excess) + 1
    value: Floats = a * lead / (a + 1)
    forward, backward = value, floats(0)
    for m in range(1, _MAX_STEPS):
        shrink = x / (a + (2 * m - 1))
        pull = m * (b - m) * shrink
        numerator = (a + (m - 1)) * shrink * (a + b + (m - 1)) * pull
        denominator = m + pull + (a + m) / (a + (2 * m + 1)) * (lead + m * (1 + y))
        backward = 1 / (denominator + numerator * backward)
        forward = denominator + numerator / forward
        change = forward * backward
        value = value * change
        unsettled = abs(change - 1) > 2e-15
        if not np.count_nonzero(unsettled):
            break
    return 1 / np.where(unsettled, np.nan, value)[()]
