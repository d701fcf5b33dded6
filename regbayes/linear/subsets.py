"""Least squares for every subset of the predictors at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regbayes.numerics.arrays import Floats, Mask


class Subsets(NamedTuple):
    """A row for each model. A column that is not in a model has a slope and a variance of 0."""

    has: Mask  # Which of the optional blocks it has.
    unexplained: Floats  # 1 - R².
    slopes: Floats
    variances: Floats  # The diagonal of (X'X)⁻¹.


def all_subsets(products: Floats, fixed: int, blocks: Sequence[int]) -> Subsets:
    """`products` holds `fixed` columns that every model has, then the blocks, then the outcome.

    Each block doubles the models, by one sweep of all the matrices so far. A column is dropped
    once it has had its turn, so the matrices narrow as they multiply.
    """
    matrices, variances = products[None], np.zeros((1, len(products) - 1))
    has = np.zeros((1, 0), dtype=bool)
    matrices, variances = _swept(matrices, variances, 0, fixed)
    start = fixed
    for size in blocks:
        left_out = matrices[:, :, size:].copy()
        left_out[:, start : start + size] = 0
        taken, new_variances = _swept(matrices, variances, start, size)
        matrices, variances = np.vstack([left_out, taken]), np.vstack([variances, new_variances])
        has = np.column_stack([np.vstack([has, has]), np.repeat([False, True], len(has))])
        start += size
    return Subsets(has, matrices[:, -1, 0], matrices[:, :-1, 0], variances)


def _swept(matrices: Floats, variances: Floats, start: int, size: int) -> tuple[Floats, Floats]:
    for row in range(start, start + size):
        column, pivots = matrices[:, :, 0], matrices[:, row, :1]
        own = matrices[:, row, 1:] / pivots
        variances = variances.copy()
        variances[:, :row] += column[:, :row] ** 2 / pivots
        variances[:, row] = 1 / pivots[:, 0]
        matrices = matrices[:, :, 1:] - column[:, :, None] * own[:, None, :]
        matrices[:, row] = own
    return matrices, variances
