"""Whether a term owes its evidence to an unequal spread, which the models do not allow for.

A term's F is too large if the cases that weigh most in it also vary most, as a small group with a
large SD does. With equal groups every case weighs the same, and nothing is found.
"""

from math import log, log1p
from typing import Final, NamedTuple

import numpy as np

from regbayes.effects.p_values import log_p_value_f
from regbayes.linear.classical import FTest
from regbayes.linear.design import Design
from regbayes.linear.means import Groups, within_groups, without_covariates
from regbayes.linear.strata import Stratum, within_contrasts
from regbayes.numerics.arrays import Floats, Mask, floats

_CLEAR: Final = 2.0  # Standard errors.
_MATERIAL: Final = 1.25


class Inflation(NamedTuple):
    """How many times too large F is (Brown and Forsythe, 1974), and that ratio's chance error."""

    ratio: float = 1.0
    error: float = 0.0
    df: int = 1  # Of the variance that the term should have been tested against.

    def _matters(self, log_bf01: float, test: FTest) -> bool:
        is_clear = self.ratio > max(_MATERIAL, 1 + _CLEAR * self.error)
        return is_clear and log_bf01 < -log(3) and test.f > 0

    def overturns(self, log_bf01: float, test: FTest) -> bool:
        """Whether evidence of 3 to 1 for the term would fall short of that, with F put right."""
        if not self._matters(log_bf01, test):
            return False
        odds = test.f * test.df1 / test.df2
        loss = (test.df1 + test.df2) / 2 * (log1p(odds) - log1p(odds / self.ratio))
        return log_bf01 + loss > -log(3)

    def explains(self, log_bf01: float, test: FTest) -> bool:
        """Whether that evidence comes from an F which, once put right, chance often gives."""
        if not self._matters(log_bf01, test):
            return False
        # A few wide groups leave the numerator fewer degrees of freedom, as in Box's correction.
        df1 = max(1, test.df1 / self.ratio)
        return bool(log_p_value_f(test.f / self.ratio, df1, self.df) > log(0.05))


def _inflation(weights: Floats, variances: Floats, sizes: Floats, unevenness: float) -> Inflation:
    """For groups of cases. `unevenness` is the variance of one squared error, over its mean²."""
    pooled = float(sizes @ variances / sizes.sum())
    if not pooled > 0:
        return Inflation()
    shares = weights / weights.sum()
    contrast = shares - sizes / sizes.sum()
    error = np.sqrt(unevenness * (contrast**2 / sizes).sum())
    # Satterthwaite's, where a variance rests on more than one residual.
    parts = shares * np.where(sizes > 1, variances, pooled) + 1e-300
    df = max(1, round(1 / ((parts / parts.sum()) ** 2 / sizes).sum()))
    return Inflation(float(shares @ variances / pooled), float(error), df)


def _unevenness(squares: Floats) -> float:
    mean = squares.mean()
    return float(np.var(squares / mean)) if mean > 0 else 0.0


def _weights(predictors: Floats, own: Mask) -> Floats:
    """Each row's share in the sum of squares of these columns, given the others."""
    basis = np.linalg.qr(np.hstack([predictors[:, ~own], predictors[:, own]])).Q
    return np.asarray((basis[:, -own.sum() :] ** 2).sum(axis=1))


def of_groups(groups: Groups, residuals: Floats) -> Inflation:
    """With no `residuals`, the scores are taken to be normal."""
    usable = groups.sizes > 1
    sizes, sds = groups.sizes[usable], groups.sds[usable] / groups.sds.max()
    unevenness = _unevenness((residuals / groups.sds.max()) ** 2) if len(residuals) else 2.0
    return _inflation(1 - sizes / groups.sizes.sum(), sds**2, sizes - 1, unevenness)


def of_terms(design: Design, strata: list[Stratum]) -> dict[int, Inflation]:
    """By the term's position. Covariates and equal groups have none."""
    sizes = np.bincount(design.groups)
    usable, found = sizes > 1, dict[int, Inflation]()
    if not np.ptp(sizes):
        return found
    scores = within_groups(without_covariates(design), design.groups)
    scores /= abs(scores).max()
    for stratum, contrasts in zip(strata, within_contrasts(design), strict=True):
        squares = ((scores @ contrasts) ** 2).sum(axis=1)
        variances = np.bincount(design.groups, squares)[usable] / (sizes[usable] - 1)
        for term in (each for each in stratum.terms if each < stratum.first_covariate):
            weights = _weights(stratum.predictors, stratum.owners == term)[: len(sizes)]
            own = _inflation(
                weights[usable], variances, floats(sizes[usable] - 1), _unevenness(squares)
            )
            found[term] = own._replace(df=own.df * contrasts.shape[1])
    return found


def of_columns(predictors: Floats, outcome: Floats, sets: list[Mask]) -> list[Inflation]:
    """For each set of a regression's columns, in its full model. All are centred."""
    basis, triangle = np.linalg.qr(predictors)
    free = 1 - (basis**2).sum(axis=1) - 1 / len(outcome)
    usable = free > 1e-6
    squares = (outcome - basis @ (basis.T @ outcome))[usable] ** 2 / free[usable]
    inverse, ones, found = np.linalg.inv(triangle), np.ones(len(squares)), []
    for own in sets:
        weights = ((basis @ np.linalg.qr(inverse[own].T).Q) ** 2).sum(axis=1)
        found.append(_inflation(weights[usable], squares, ones, _unevenness(squares)))
    return found
