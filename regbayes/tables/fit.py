"""Counts against stated proportions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.places import cross_difference
from regbayes.numerics.special import deviance, log_gamma_spread
from regbayes.tables.dirichlet import (
    MAX_CATEGORIES,
    cell_counts,
    for_each_prior,
    prior_count,
    row_shares,
)


def _categories(counts: ArrayLike) -> Floats:
    return checks.listed("counts", cell_counts(counts), 2, MAX_CATEGORIES)


@documented
def bayes_factor_fit(
    counts: ArrayLike, expected: ArrayLike | None = None, *, concentration: ArrayLike = 1.0
) -> Evidence:
    """The Bayes factor for stated proportions, against a symmetric Dirichlet prior.

    Returns
    -------
    Evidence
        BF01 is 0 if a category that is expected never to occur has a count.

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_fit([315, 108, 101, 32], [9, 3, 3, 1]).bf01:.0f}")
    3246
    """
    seen, each = _categories(counts), prior_count(concentration)
    size, total = floats(len(seen)), floats(seen.sum())
    misfit = _misfit(seen, np.ones_like(seen) if expected is None else expected)
    from_even = cross_difference(seen, size, total, floats(1))

    def log_flexibility(concentration: Floats) -> Floats:
        """Both the data and the prior are measured from the posterior mean, so nothing cancels."""
        a = concentration[:, None]
        weight = total + size * a
        mean, pull = (seen + a) / weight, a * from_even / weight
        cells = deviance(seen, total * mean, pull) + deviance(a, size * a * mean, -pull)
        cells += log_gamma_spread(a) - log_gamma_spread(seen + a)
        whole = log_gamma_spread(weight) - log_gamma_spread(size * a)
        return floats(cells.sum(axis=1) + whole[:, 0])

    return Evidence((for_each_prior(log_flexibility, each, len(seen)) - misfit) * (total > 0) + 0.0)


@checks.data_set()
def _misfit(counts: Floats, expected: ArrayLike) -> Floats:
    """ln of the likelihood at the observed proportions, over that at the expected ones."""
    weights, total = checks.not_negative("An expected proportion", expected), floats(counts.sum())
    if weights.shape != counts.shape:
        raise KindError("counts and expected must be lists of the same length.")
    if not weights.max() >= checks.SMALLEST:
        raise InputError(
            "is all 0, but must give some category a proportion above 0.", argument="expected"
        )
    whole = floats(math.fsum(weights))
    rounding = math.fsum([*weights.tolist(), -whole])
    surplus = (cross_difference(counts, whole, total, weights) + counts * rounding) / whole
    with np.errstate(all="ignore"):
        return floats(deviance(counts, total * weights / whole, surplus).sum())


@documented
def estimate_fit(
    counts: ArrayLike, *, concentration: ArrayLike = 1.0, level: ArrayLike = 0.95
) -> Estimate:
    """Each category's true proportion, under the alternative of `bayes_factor_fit`.

    Returns
    -------
    Estimate
        Each field has one element for each category.

    Examples
    --------
    >>> regbayes.estimate_fit([315, 108, 101, 32]).median.round(3)
    array([0.564, 0.194, 0.182, 0.058])
    """
    return row_shares(_categories(counts), concentration, level)
