"""A regression's coefficients, averaged over its models.

Given a model and the shrinkage s = g / (1 + g), a coefficient has a t distribution. So its
posterior is a mixture of those, with a spike at 0 from the models that lack it.
"""

from typing import Final, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from regbayes.linear.subsets import Subsets
from regbayes.numerics.arrays import Floats, Index
from regbayes.numerics.search import root

_MOST_PARTS: Final = 200_000
_BIN: Final = 0.05  # In standard deviations, and in the logarithm of the variance.


class Coefficient(NamedTuple):
    """A posterior mean and SD, and a central credible interval, whose end may be exactly 0."""

    mean: float
    sd: float
    lower: float
    upper: float


def averaged(
    subsets: Subsets, g: Floats, posterior: Floats, df: int, outside: float
) -> list[Coefficient]:
    """`posterior` is the probability of each model and g. The outcome's sum of squares is 1."""
    shrinkage = g / (1 + g)
    # s(1 - sR²), as the part that does not depend on the model, and the part that does.
    own, shared = shrinkage**2, shrinkage / (1 + g)
    means = posterior @ shrinkage @ subsets.slopes
    spreads = posterior @ shared + subsets.unexplained * (posterior @ own)
    squares = posterior @ own @ subsets.slopes**2 + spreads @ subsets.variances / (df - 2)
    sds = np.sqrt(np.maximum(squares - means**2, 0))

    models, nodes, weights = _main_parts(posterior)
    noise = (shared[nodes] + subsets.unexplained[models] * own[nodes]) / df
    parts, found = shrinkage[nodes], []
    for column, (mean, sd) in enumerate(zip(means.tolist(), sds.tolist(), strict=True)):
        variances = subsets.variances[:, column][models] * noise
        inside = variances > 0
        centres = subsets.slopes[:, column][models[inside]] * parts[inside]
        interval = _interval(centres, variances[inside], weights[inside], df, outside)
        found.append(Coefficient(mean, sd, *interval))
    return found


def _main_parts(posterior: Floats) -> tuple[Index, Index, Floats]:
    """Each part that has much weight, and an even sample of the rest, which stand for them."""
    flat = posterior.ravel()
    kept = np.flatnonzero(flat > 1e-12)
    weights = flat[kept]
    if len(kept) > _MOST_PARTS:
        light = np.flatnonzero(weights < 1 / _MOST_PARTS)
        counts = np.diff(np.rint(np.cumsum(weights[light]) * _MOST_PARTS), prepend=0)
        weights[light] = counts / _MOST_PARTS
        kept, weights = kept[weights > 0], weights[weights > 0]
    models, nodes = np.divmod(kept, posterior.shape[1])
    return models, nodes, weights / weights.sum()


def _merged(
    centres: Floats, variances: Floats, weights: Floats, df: int
) -> tuple[Floats, Floats, Floats]:
    """Parts that are nearly alike become one, with their mean and variance."""
    rows = np.rint(np.log(variances) / _BIN)
    places = np.rint(centres / (_BIN * np.exp(rows * _BIN / 2)))
    _, bins = np.unique((rows - rows.min()) + (np.ptp(rows) + 1) * places, return_inverse=True)
    totals = np.bincount(bins, weights)
    middles = np.bincount(bins, weights * centres) / totals
    spreads = variances + (centres - middles[bins]) ** 2 * (df + 1) / (df + 3)
    return middles, np.bincount(bins, weights * spreads) / totals, np.asarray(totals, float)


def _interval(
    centres: Floats, variances: Floats, weights: Floats, df: int, outside: float
) -> tuple[float, float]:
    if weights.sum() <= outside:
        return 0.0, 0.0
    centres, variances, weights = _merged(centres, variances, weights, df)
    scales = np.sqrt(variances)
    # The upper end is the lower end of the mirror image.
    signs = np.array([1.0, -1.0])

    def below(x: Floats, sign: Floats) -> Floats:
        return np.asarray(stdtr(df, (x[:, None] - sign[:, None] * centres) / scales) @ weights)

    negative, spike = below(np.zeros(2), signs), 1 - weights.sum()
    wanted = np.where(negative >= outside, outside, outside - spike)
    open_ = (negative >= outside) | (negative + spike < outside)
    ends = np.zeros(2)
    if open_.any():
        signs, wanted = signs[open_], wanted[open_]
        each = signs[:, None] * centres + stdtrit(df, wanted / weights.sum())[:, None] * scales
        ends[open_] = signs * root(
            lambda x, sign, share: below(x, sign) - share,
            each.min(axis=1),
            each.max(axis=1),
            signs,
            wanted,
            tolerance=1e-7 * float(weights @ scales),
        )
    return float(ends[0]), float(ends[1])
