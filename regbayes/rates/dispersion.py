"""Whether rows of counts vary too much to be added up."""

import numpy as np
from scipy.special import chdtrc

from regbayes.numerics.arrays import Floats, Index


def overdispersion(hits: Floats, totals: Floats, groups: Index, *, in_time: bool) -> float:
    """How many times the variance of the groups' totals is that of one rate in each group.

    It is 1 unless chance is unlikely to explain the excess. `totals` are trials, or times at risk.
    """
    rows = np.bincount(groups)[groups]
    whole = np.maximum(np.bincount(groups, totals), 1e-300)[groups]
    rates, shares = np.bincount(groups, hits)[groups] / whole, totals / whole
    # A residual varies less than its count, since the row helped to fix the rate.
    variances = totals * rates * (1 if in_time else 1 - rates) * (1 - shares)
    if not (variances := variances[rows > 1]).any():
        return 1.0
    ratio = float(((hits - totals * rates)[rows > 1] ** 2).sum() / variances.sum())
    # Satterthwaite's degrees of freedom, with those that the groups' own rates use up.
    df = variances.sum() ** 2 / (variances**2 / (1 - shares[rows > 1] + 1e-12)).sum()
    return ratio if chdtrc(df, df * ratio) < 0.01 else 1.0
