"""Calculations over many rows, some of which may be refused."""

from collections.abc import Callable

import numpy as np

from regbayes.errors import RegbayesError
from regbayes.numerics.arrays import Floats, Index


def refusals(attempt: Callable[[Index], None], rows: Index) -> list[tuple[Index, RegbayesError]]:
    """Runs `attempt` on the rows that it accepts, and gives the others with their reasons.

    Each error names all the rows that break one rule, so few attempts are needed.
    """
    refused = []
    while len(rows):
        try:
            attempt(rows)
            break
        except RegbayesError as problem:
            bad = np.broadcast_to(problem.rows, rows.shape)
            refused.append((rows[bad], problem))
            rows = rows[~bad]
    return refused


def where_accepted(compute: Callable[..., Floats], *columns: Floats) -> Floats:
    """`compute(*columns)`, with NaN for the rows that it refuses."""
    result = np.full(len(columns[0]), np.nan)

    def attempt(rows: Index) -> None:
        result[rows] = compute(*(column[rows] for column in columns))

    refusals(attempt, np.arange(len(result)))
    return result
