"""A t statistic, as a function of the standardised effect.

With λ = effect √size, a = t / √(df + t²) and R ~ χ(k), where k = df + 1, the noncentral density
over the central one is exp(-λ²/2) E[exp(λaR)]. At the saddle point R = √k exp(w), with
sinh w = λa / (2√k), its logarithm is

    k w + k (1 - exp(-2w)) / 2 - λ² (1 - a²) / 2 + ln(2p) / 2 + ln C(p, k) - ln C(1/2, k),

where p = 1 / (1 + exp(2w)). C is the integral over Laplace's approximation to it. It is smooth and
near 1 for all p and 1/k, so one table of it serves every sample size.
"""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from regbayes import checks
from regbayes.likelihoods.base import Curve, Elementary
from regbayes.numerics.arrays import Floats, choose, floats
from regbayes.numerics.chebyshev import chebyshev_fit, chebyshev_nodes, chebyshev_value
from regbayes.numerics.decimals import decimal
from regbayes.numerics.places import Place, gap, place
from regbayes.numerics.quadrature import Feature, log_integral
from regbayes.numerics.special import LOG_2PI

_SIZE_DEGREE, _TILT_DEGREE = 20, 40


def _log_saddle(anchor: Place, offset: Floats, p: Floats, variance: Floats) -> Floats:
    u = np.sqrt(variance) * (anchor.real + offset)
    rise = np.expm1(u)
    return (p * (u - rise) - (1 - p) * rise * rise / 2) / variance


@cache
def _table() -> Floats:
    """The Chebyshev coefficients of ln C, in 2p - 1 (down) and 4/k - 1 (across)."""
    p = (chebyshev_nodes(_TILT_DEGREE)[1:, None] + 1) / 2
    variance = p * (chebyshev_nodes(_SIZE_DEGREE)[1:] + 1) / 4
    items = (np.broadcast_to(p, variance.shape).ravel(), variance.ravel())
    with np.errstate(all="ignore"):
        middle = [Feature(place(0.0), floats(1))]
        log_area = log_integral(_log_saddle, items, middle, place(-60.0), place(12.0), 1e-15)
    # Where p or 1/k is 0, Laplace's approximation is exact.
    log_c = np.pad(log_area.reshape(variance.shape) - LOG_2PI / 2, [(1, 0), (1, 0)])
    return chebyshev_fit(chebyshev_fit(log_c).T).T


def _series(k: Floats) -> Floats:
    degrees = np.arange(_SIZE_DEGREE + 1)
    series = np.cos(np.multiply.outer(np.arccos(4 / k - 1), degrees)) @ _table().T
    sizes = abs(series).reshape(-1, _TILT_DEGREE + 1).max(axis=0, initial=0)
    return floats(series[..., : np.flatnonzero(sizes > 1e-13).max(initial=1) + 1])


@lru_cache(maxsize=64)
def _single_series(k: float) -> Floats:
    return _series(floats(k))


def _log_correction(w: Floats, k: Floats) -> Floats:
    """ln(p) / 2 + ln C(p, k)."""
    series = _series(k) if np.ndim(k) else _single_series(float(k))
    p = expit(-2 * w)
    return floats(chebyshev_value(series, 2 * p - 1) + np.log(p) / 2)


@dataclass(frozen=True)
class _TCurve(Curve):
    origin: Place
    k: Floats
    pull: Floats  # sinh w over the effect
    precision: Floats  # λ² (1 - a²) over the effect's square
    w: Floats
    log_correction: Floats

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        start, effect = self.origin.real, anchor.real + offset
        step = gap(self.origin, anchor) + offset
        sinh_start, sinh = self.pull * start, self.pull * effect
        w = np.arcsinh(sinh)
        squares = step * (effect + start)
        # Near the origin, the difference of the two values of w must keep its own digits.
        turn = choose(
            abs(step) < abs(start) / 2,
            lambda: np.arcsinh(
                self.pull * squares / (effect * np.cosh(self.w) + start * np.sqrt(1 + sinh * sinh))
            ),
            lambda: w - np.arcsinh(sinh_start),
        )
        tilt = turn - np.exp(-2 * self.w) * np.expm1(-2 * turn) / 2
        log_correction = _log_correction(w, self.k) - self.log_correction
        return floats(self.k * tilt - self.precision * squares / 2 + log_correction)


@dataclass(frozen=True)
class NoncentralT(Elementary):
    t: Floats
    df: Floats
    size: Floats  # The effective size: n, or n1 n2 / (n1 + n2).

    def feature(self) -> Feature:
        spread = np.sqrt((1 + self.t**2 / (2 * self.df)) / self.size)
        return Feature(place(self.t / np.sqrt(self.size)), spread)

    def about(self, origin: Place) -> _TCurve:
        k, total = self.df + 1, self.df + self.t**2
        pull = self.t * np.sqrt(self.size / (4 * k * total))
        w = np.arcsinh(pull * origin.real)
        return _TCurve(origin, k, pull, self.size * self.df / total, w, _log_correction(w, k))

    def exact_log(self, x: Decimal) -> Decimal:
        t, df, size = map(decimal, (self.t, self.df, self.size))
        k, total = df + 1, df + t * t
        sinh = x * t * (size / (4 * k * total)).sqrt()
        w = (abs(sinh) + (1 + sinh * sinh).sqrt()).ln().copy_sign(sinh)
        small = decimal(_log_correction(floats(float(w)), self.df + 1))
        return k * (w - (-2 * w).exp() / 2) - size * df / total * x * x / 2 + small

    def largest_term(self, origin: Place, target: Place) -> Floats:
        squares = abs(gap(origin, target) * (origin.real + target.real))
        return squares * self.size * self.df / (self.df + self.t**2)


def sample_sizes(size1: ArrayLike, size2: ArrayLike, suffix: str = "") -> tuple[Floats, Floats]:
    """The degrees of freedom and the effective size. A `size2` of 0 means one sample."""
    first = checks.count(f"size1{suffix}", size1, least=1)
    second = checks.count(f"size2{suffix}", size2)
    checks.paired(first, second)
    df = first + second - 1 - (second > 0)
    rule = "a t statistic needs 2 observations in one sample, or 3 in two"
    checks.require(df >= 1, f"size1{suffix}", first, rule)
    return df, choose(second > 0, lambda: first * second / (first + second), lambda: first + second)


def t_likelihood(t: ArrayLike, size1: ArrayLike, size2: ArrayLike, suffix: str = "") -> NoncentralT:
    score = checks.number(f"t{suffix}", t)
    checks.require(abs(score) <= checks.MAX_Z, f"t{suffix}", score, "the limit is ±1E+08")
    df, size = sample_sizes(size1, size2, suffix)
    checks.paired(score, df)
    return NoncentralT(score, df, size)
