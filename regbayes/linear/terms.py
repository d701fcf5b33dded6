"""The terms of a factorial design, the models that they make, and the evidence for each term."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from regbayes.linear.grids import log_product
from regbayes.numerics.arrays import Floats, Mask


class Sides(NamedTuple):
    """Terms by models: ln of each model's prior weight among those with the term, and without."""

    present: Floats
    absent: Floats


def sides(has: Mask, weights: Floats | Mask) -> Sides:
    present, absent = (has * weights).T, (~has * weights).T
    with np.errstate(divide="ignore"):
        return Sides(*(np.log(each / each.sum(axis=1)[:, None]) for each in (present, absent)))


@dataclass(frozen=True, eq=False)
class Models:
    """Terms run from main effects to the highest interaction, and then come the covariates."""

    terms: tuple[tuple[int, ...], ...]  # Each term's factors. The covariates are numbered on.
    has: Mask  # Models by terms. The first model is the null.
    matched: Sides  # Only the models with all of the term's lower terms, and none of its higher.
    every: Sides


@cache
def models_of(factors: int, covariates: int) -> Models:
    """Every model in which an interaction comes with all its lower terms."""
    terms = [each for order in range(factors) for each in combinations(range(factors), order + 1)]
    terms += [(factors + position,) for position in range(covariates)]
    lower = np.array([[set(other) < set(term) for other in terms] for term in terms])
    models: list[tuple[int, ...]] = [()]
    for position, needs in enumerate(lower):
        needed = set(np.flatnonzero(needs))
        models += [(*model, position) for model in models if needed <= set(model)]
    models.sort(key=lambda model: (len(model), model))
    has = np.array([[position in model for position in range(len(terms))] for model in models])
    matched = ~(~has @ lower.T) & ~(has @ lower)
    return Models(tuple(terms), has, sides(has, matched), sides(has, np.ones(has.shape)))


def log_bf01_terms(log_bf10: Floats, weights: Sides) -> Floats:
    """From models by widths, to terms by widths."""
    return log_product(weights.absent, log_bf10) - log_product(weights.present, log_bf10)


def shares(log_bf10: Floats, weights: Sides) -> Floats:
    """Terms by models: how far the term's ln BF01 moves with the model's ln BF10, at one width."""
    present, absent = (np.exp(side + log_bf10.T - log_product(side, log_bf10)) for side in weights)
    return np.asarray(present + absent)
