"""Which cells of a table carry its association."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.glossary import documented
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.places import cross_difference
from regbayes.tables.contingency import bayes_factor_table, checked_table

MAX_CELLS: Final = 1000


class Cells(NamedTuple):
    """Each field has the table's shape. A cell in an empty row or column has a residual of 0."""

    expected: Floats
    residual: Floats
    log_bf01: Floats


def adjusted_residuals(counts: Floats) -> Floats:
    rows, columns, total = counts.sum(axis=1)[:, None], counts.sum(axis=0), floats(counts.sum())
    spread = np.sqrt(rows * columns * (total - rows) * (total - columns) / max(total, floats(1)))
    return floats(cross_difference(counts, total, rows, columns) / np.where(spread > 0, spread, 1))


@documented
def table_cells(table: ArrayLike, *, plan: str = "rows", concentration: float = 1.0) -> Cells:
    """Each cell's count under independence, its adjusted residual, and its own Bayes factor.

    The factor is `bayes_factor_table` for the 2 × 2 table of the cell's row against the other rows,
    and its column against the other columns. `table_proportions` gives each cell's estimate.

    Returns
    -------
    Cells

    Examples
    --------
    >>> found = regbayes.table_cells([[30, 10, 10], [10, 20, 20], [12, 18, 20]])
    >>> print(found.residual[0].round(1), found.log_bf01[0].round(1))
    [ 4.6 -2.2 -2.4] [-8.8 -0.9 -1.4]
    """
    counts = checked_table(table)
    if counts.size > MAX_CELLS:
        raise InputError(f"The table has {counts.size:,} cells; the limit is {MAX_CELLS:,}.")
    if checks.positive("concentration", concentration).ndim:
        raise KindError("concentration must be one number.")
    rows, columns, total = counts.sum(axis=1)[:, None], counts.sum(axis=0), floats(counts.sum())
    quarters = [counts, rows - counts, columns - counts, total - rows - columns + counts]
    log_bf01 = [
        bayes_factor_table(each, plan=plan, concentration=concentration).log_bf01
        for each in np.stack(quarters, axis=-1).reshape(-1, 2, 2)
    ]
    return Cells(
        rows * columns / max(total, floats(1)),
        adjusted_residuals(counts),
        np.reshape(log_bf01, counts.shape),
    )
