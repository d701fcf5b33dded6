"""A χ² statistic as a paper prints it."""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.effects.g_prior import log_mean_over_g
from regbayes.effects.linear_models import MAX_PREDICTORS, cohens_f
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.likelihoods.noncentral_f import NoncentralF
from regbayes.numerics.arrays import Floats, floats, in_blocks

DEFAULT_CHI2_WIDTH: Final = 2**0.5 / 4


def _printed(chi2: ArrayLike, df: ArrayLike, size: ArrayLike) -> tuple[Floats, Floats, Floats]:
    value, freedom = checks.not_negative("chi2", chi2), checks.count("df", df, least=1)
    checks.require(freedom <= MAX_PREDICTORS, "df", freedom, f"the limit is {MAX_PREDICTORS:,}")
    total = checks.count("size", size, least=1)
    checks.paired(value, freedom, total)
    return value, freedom, total


@documented
def bayes_factor_chi2(
    chi2: ArrayLike, df: ArrayLike, size: ArrayLike, *, width: ArrayLike = DEFAULT_CHI2_WIDTH
) -> Evidence:
    """The Bayes factor for a printed χ², under a Cauchy prior of scale `width` on Cohen's w.

    `df` is a whole number here. With the counts at hand, prefer `bayes_factor_table` or
    `bayes_factor_fit`, which need no large sample.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_chi2(4.53, 1, 160).bf10:.2f}")
    1.38
    """
    value, freedom, total = _printed(chi2, df, size)
    scale = checks.positive("width", width)
    checks.paired(value, freedom, total, scale)
    checks.require(value <= checks.MAX_TRIALS, "chi2", value, "the limit is 1E+15")
    gain = total * scale**2 / freedom
    return Evidence(0 - checks.converged(in_blocks(_log_bf10, value, freedom, gain, size=256)))


def _log_bf10(chi2: Floats, df: Floats, gain: Floats) -> Floats:
    def log_given(g: Floats, chi2: Floats, df: Floats) -> Floats:
        return (chi2 * g / (1 + g) - df * np.log1p(g)) / 2

    return log_mean_over_g(log_given, gain, 1 + chi2, df, chi2, df)


@documented
def estimate_chi2(
    chi2: ArrayLike, df: ArrayLike, size: ArrayLike, *, level: ArrayLike = 0.95
) -> Estimate:
    """Cohen's w in the population (φ, for a 2 × 2 table), under a flat prior.

    χ² is taken to be noncentral, with noncentrality `size` w². That holds in large samples.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_chi2(4.53, 1, 160), 3))
    [0.168 0.023 0.323]
    """
    value, freedom, total = _printed(chi2, df, size)
    checks.require(value <= checks.MAX_TRIALS, "chi2", value, "the limit for an estimate is 1E+15")
    # χ² / df is an F whose second df is too large to matter.
    return cohens_f(NoncentralF(value / freedom, freedom, floats(1e40), total), level)


def pearson_chi2(counts: Floats, shares: Floats | None = None) -> tuple[float, float, Floats]:
    """χ², its df and the expected counts: of a table's independence, or of a fit to `shares`."""
    if shares is None:
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    else:
        expected = shares * counts.sum()
    df = np.prod(np.subtract(counts.shape, 1))
    return float(((counts - expected) ** 2 / expected).sum()), float(df), expected
