"""The first look at which running totals of hits and trials reach a threshold."""

import math
from itertools import pairwise

import numpy as np

from regbayes.numerics.arrays import Floats, Index, Mask
from regbayes.priors import Prior
from regbayes.rates.binomial import bayes_factor
from regbayes.rates.p_values import log_p_value
from regbayes.sides import Side


def _stretches(count: int) -> list[slice]:
    """Growing, so that a search which ends early is cheap."""
    edges = [0, *(500 * 4**n for n in range(12) if 500 * 4**n < count), count]
    return [slice(*pair) for pair in pairwise(edges)]


def first_crossing(
    hits: Floats, trials: Floats, chance: float, side: Side, prior: Prior, threshold: float
) -> int | None:
    for looks in _stretches(len(hits)):
        logs = bayes_factor(hits[looks], trials[looks], chance, prior=prior, side=side).log_bf01
        if (past := abs(logs) >= math.log(threshold) - 1e-12).any():
            return int(looks.start + past.argmax())
    return None


def first_significant(
    hits: Floats, trials: Floats, chance: float, side: Side, alpha: float
) -> int | None:
    def significant(looks: Index, side: Side) -> Mask:
        log_p = log_p_value(hits[looks], trials[looks], chance, side=side)
        return log_p <= math.log(alpha) + 1e-12

    for stretch in _stretches(len(hits)):
        looks = np.arange(stretch.start, stretch.stop)
        if side is Side.TWO and len(looks) > 500:
            # A two-sided p is costly, and never below the smaller tail.
            looks = looks[significant(looks, Side.GREATER) | significant(looks, Side.LESS)]
        for batch in np.array_split(looks, len(looks) // 5000 + 1):
            if len(batch) and (past := significant(batch, side)).any():
                return int(batch[past.argmax()])
    return None
