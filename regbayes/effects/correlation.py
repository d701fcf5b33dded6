"""A Pearson correlation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, hyp2f1

from regbayes import checks
from regbayes.estimates import Estimate, posterior_estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.likelihoods import AboutZero
from regbayes.numerics.arrays import Floats, amend, choose, floats, in_blocks
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature
from regbayes.numerics.special import LOG_2, log_cosh, log_rising
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side, as_side


@documented
def bayes_factor_correlation(
    r: ArrayLike, size: ArrayLike, *, side: Side | str = "two", width: ArrayLike = 1.0
) -> Evidence:
    """The Bayes factor for a Pearson correlation, with Beta(1/width, 1/width) stretched to ±1.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_correlation(0.3, 83).bf10:.2f}")
    5.72
    """
    log_bf01 = in_blocks(_log_bf01, *_checked(r, size, width), as_side(side))
    return Evidence(checks.converged(log_bf01))


@documented
def estimate_correlation(
    r: ArrayLike,
    size: ArrayLike,
    *,
    side: Side | str = "two",
    width: ArrayLike = 1.0,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The true correlation under the alternative of `bayes_factor_correlation`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_correlation(0.3, 83), 3))
    [0.292 0.085 0.475]
    """
    return Estimate(
        *map(np.tanh, posterior_estimate(*_model(*_checked(r, size, width)), as_side(side), level))
    )


def _checked(r: ArrayLike, size: ArrayLike, width: ArrayLike) -> tuple[Floats, Floats, Floats]:
    numbers = (*checks.correlation(r, size), checks.positive("width", width))
    checks.paired(*numbers)
    return numbers


def _log_bf01(r: Floats, size: Floats, width: Floats, side: Side) -> Floats:
    # Beyond these, scipy's hypergeometric function loses digits or overflows.
    closed = (abs(r) < 0.94) & (width > 0.02) & np.bool_(side is Side.TWO)
    found = amend(floats(0), closed, _two_sided, r, size, width)
    return amend(found, ~closed, _integrated, r, size, width, side)


def _integrated(r: Floats, size: Floats, width: Floats, side: Side) -> Floats:
    data, prior = _model(r, size, width)
    return 0 - prior.piece(data, place(0.0), side).log_mean


def _two_sided(r: Floats, size: Floats, width: Floats) -> Floats:
    """ln BF01 by the closed form of Ly et al. (2018), after Euler's transformation."""
    shape, half = 1 / width, size / 2
    log_gammas = log_rising(shape + half - 0.5, 0.5) - log_rising(shape, 0.5)
    series = hyp2f1(shape + 0.5, shape + 0.5, shape + half, r * r)
    return floats(log_gammas + (half - shape - 1) * np.log1p(-r * r) - np.log(series))


def _model(r: Floats, size: Floats, width: Floats) -> tuple[AboutZero, SmoothPrior]:
    data = _Correlation(r, size, _hotelling(size - 0.5, floats(0.5)))
    return data, stretched_beta(width)


def stretched_beta(width: Floats) -> SmoothPrior:
    return _StretchedBeta(1.0, 0.0).widened(np.sqrt(width / 2))


class _StretchedBeta(SmoothPrior):
    """On Fisher's scale, atanh of the correlation, where it has no singular ends."""

    def log_kernel(self, distance: Floats) -> Floats:
        return -log_cosh(distance) / self.width**2

    def features(self) -> list[Feature]:
        return [Feature(place(0.0), np.minimum(self.width, 1))]

    def log_area(self, top: Place, lower: Place, upper: Place) -> Floats:
        """Only ever of the whole line, or half of it."""
        shape = 0.5 / self.width**2
        log_whole = np.log(np.pi) / 2 - log_rising(shape, floats(0.5))
        return floats(log_whole - LOG_2 * ((lower == 0) | (upper == 0)))


@dataclass(frozen=True)
class _Correlation(AboutZero):
    """Hotelling's exact density of r, as a function of atanh of the true correlation."""

    r: Floats
    size: Floats
    at_zero: Floats  # `_hotelling` at no correlation

    def feature(self) -> Feature:
        return Feature(place(np.arctanh(self.r)), 1 / np.sqrt(self.size - 1))

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        z = anchor.real + offset
        product, strength = np.tanh(z) * self.r, abs(self.r)
        log_misfit = choose(
            product < 0.5,
            lambda: np.log1p(-product),
            lambda: np.log(1 - strength + 2 * strength * expit(-2 * abs(z))),
        )
        correction = _hotelling(self.size - 0.5, (1 + product) / 2) / self.at_zero
        return np.log(correction) - (self.size - 1) * log_cosh(z) - (self.size - 1.5) * log_misfit


def _hotelling(c: Floats, x: Floats) -> Floats:
    """2F1(1/2, 1/2; c; x). scipy overflows for large c, where the plain series is quick."""
    order = np.maximum(c, 20)
    smallest, largest = float(np.min(order, initial=np.inf)), float(np.max(x, initial=0))
    size, terms = 1.0, 0
    while size > 1e-15 and terms < 60:
        size *= largest * (terms + 0.5) ** 2 / ((terms + 1) * (smallest + terms))
        terms += 1
    total = floats(1)
    for k in reversed(range(terms)):
        total = 1 + total * x * ((k + 0.5) ** 2 / ((k + 1) * (order + k)))
    return amend(total, c < 20, lambda c, x: floats(hyp2f1(0.5, 0.5, c, x)), c, x)
