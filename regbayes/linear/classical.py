"""The classical test of each term, and its effect size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes.effects.linear_models import cohens_f
from regbayes.effects.p_values import log_p_value_f
from regbayes.estimates import Estimate
from regbayes.likelihoods.noncentral_f import NoncentralF
from regbayes.linear.strata import Stratum
from regbayes.numerics.arrays import Floats, floats


class FTest(NamedTuple):
    """A type III F test. `f` is NaN where the term's error does not vary.

    `df1` and `df2` are uncorrected. `epsilon` is Greenhouse and Geisser's correction for
    sphericity, which is 1 unless the term has more than one contrast within participants.
    """

    f: float
    df1: int
    df2: int
    epsilon: float = 1.0

    @property
    def corrected_df(self) -> tuple[float, float]:
        return self.df1 * self.epsilon, self.df2 * self.epsilon

    @property
    def log_p(self) -> float:
        """ln of the p-value, corrected for sphericity."""
        return np.nan if np.isnan(self.f) else float(log_p_value_f(self.f, *self.corrected_df))


def f_tests(strata: Sequence[Stratum]) -> list[FTest]:
    """In the order of the terms."""
    found = {}
    for stratum in strata:
        if not stratum.terms:
            continue
        inverse = np.linalg.inv(np.linalg.qr(stratum.predictors, mode="r"))
        covariance, columns = inverse @ inverse.T, stratum.scores.shape[1]
        varies = stratum.error > 1e-22 * stratum.participants
        noise = stratum.error / stratum.error_df if varies else np.nan
        scatter = stratum.residuals.T @ stratum.residuals
        epsilon = 1.0
        if varies and columns > 1:
            epsilon = float(np.trace(scatter) ** 2 / (columns * np.vdot(scatter, scatter)))
        for term in stratum.terms:
            own = stratum.owners == term
            coefficients = stratum.coefficients[own]
            scaled = np.linalg.solve(covariance[np.ix_(own, own)], coefficients)
            f = float(np.vdot(scaled, coefficients)) / coefficients.size / noise
            found[term] = FTest(f, coefficients.size, stratum.error_df, epsilon)
    return [found[term] for term in sorted(found)]


def effect_sizes(tests: Sequence[FTest], level: ArrayLike) -> Estimate:
    """Each test's partial η², as in `estimate_f`, on the corrected degrees of freedom."""
    f, df1, df2 = np.array([(test.f, *test.corrected_df) for test in tests]).T
    known = f * df1 <= 1e15
    shares: Floats = np.full((3, len(tests)), np.nan)
    if known.any():
        f, df1, df2 = f[known], df1[known], df2[known]
        found = floats(cohens_f(NoncentralF(f, df1, df2, df1 + df2 + 1), level))
        shares[:, known] = found**2 / (1 + found**2)
    return Estimate(*shares)
