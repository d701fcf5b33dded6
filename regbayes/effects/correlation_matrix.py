"""The correlation of each pair among several columns, on the rows that have both."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.effects.correlation import bayes_factor_correlation, estimate_correlation
from regbayes.effects.p_values import log_p_value_correlation, log_p_value_z
from regbayes.errors import InputError, KindError
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.numerics.arrays import Floats, Index, Mask, floats
from regbayes.ranks.kendall import (
    bayes_factor_kendall,
    concordance,
    dense_ranks,
    estimate_kendall,
    untied_se,
    untied_size,
)
from regbayes.sides import Side, as_side

METHODS: Final = ("pearson", "kendall")
MAX_COLUMNS: Final = 100
MAX_WORK: Final = 20_000_000  # Pairs of columns, times rows.
_BLOCK_CELLS: Final = 2**18


class Correlations(NamedTuple):
    """An element for each pair of columns. `coefficient` is NaN if one of them does not vary.

    The methods give NaN for a pair that is not `testable`.
    """

    method: str
    first: Index
    second: Index
    size: Floats
    coefficient: Floats  # Pearson's r, or Kendall's τ-b.
    se: Floats  # τ-b's with no association, given the ties. NaN for Pearson's r.

    @property
    def testable(self) -> Mask:
        """Three rows are needed. Points on one straight line have no finite Bayes factor."""
        most = 1 if self.method == "kendall" else 1 - 1e-14
        return (self.size >= 3) & (abs(self.coefficient) <= most)

    def _spread(self, found: Floats) -> Floats:
        result = np.full(len(self.size), np.nan)
        result[self.testable] = found
        return result

    def _tested(self) -> tuple[Floats, Floats]:
        return self.coefficient[self.testable], self.size[self.testable]

    def evidence(self, *, side: Side | str = "two", width: float = 1.0) -> Evidence:
        test = bayes_factor_kendall if self.method == "kendall" else bayes_factor_correlation
        return Evidence(self._spread(test(*self._tested(), side=side, width=width).log_bf01))

    def estimate(
        self, *, side: Side | str = "two", width: float = 1.0, level: float = 0.95
    ) -> Estimate:
        find = estimate_kendall if self.method == "kendall" else estimate_correlation
        found = find(*self._tested(), side=side, width=width, level=level)
        return Estimate(*map(self._spread, found))

    def log_p_value(self, *, side: Side | str = "two") -> Floats:
        if self.method == "kendall":
            return self._spread(
                log_p_value_z((self.coefficient / self.se)[self.testable], side=side)
            )
        return self._spread(log_p_value_correlation(*self._tested(), side=side))

    def as_if_untied(self) -> "Correlations":
        """With the numbers of untied pairs that would give τ the same standard errors."""
        if self.method != "kendall":
            return self
        return self._replace(size=np.where(self.testable, np.maximum(untied_size(self.se), 3), 0))

    def false_alarms(self, *, side: Side | str = "two", width: float = 1.0) -> float:
        """About how many pairs would reach 3 to 1 for a correlation, if there were none."""
        size = np.rint(np.median(self.size[self.testable]))
        se = untied_se(size) if self.method == "kendall" else 1 / np.sqrt(size - 1)
        seen = (as_side(side).sign or 1) * np.linspace(0, min(8 * se, 0.999), 50)
        trial = self._replace(size=size + 0 * seen, coefficient=seen, se=se + 0 * seen)
        log_bf10 = -trial.evidence(side=side, width=width).log_bf01
        log_p = np.interp(np.log(3), log_bf10, trial.log_p_value(side=side), right=-np.inf)
        return float(np.exp(log_p) * self.testable.sum())


@documented
def correlations(
    columns: ArrayLike, against: ArrayLike | None = None, *, method: str = "pearson"
) -> Correlations:
    """Each pair of columns, or each column with `against`, on the rows that have both.

    Returns
    -------
    Correlations
        The pairs' `first` and `second` column, `size` and `coefficient`, and the methods
        `evidence`, `estimate` and `log_p_value`. `against` counts as the last column.

    Examples
    --------
    >>> columns = [[1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 6, np.nan], [6, 4, 5, 2, 3, 1]]
    >>> found = regbayes.correlations(columns, method="kendall")
    >>> print(found.size, found.coefficient.round(2), found.evidence().bf10.round(2))
    [5. 6. 5.] [ 0.6  -0.73 -0.2 ] [1.21 2.67 0.58]
    """
    word, table = checks.word("method", method, METHODS), _table(columns, against)
    count, rows = table.shape
    first, second = np.triu_indices(count, 1)
    if against is not None:
        first, second = np.arange(count - 1), np.full(count - 1, count - 1)
    if len(first) * rows > MAX_WORK:
        raise InputError(
            f"There are {len(first):,} pairs of columns with {rows:,} rows each; the limit is "
            f"{MAX_WORK:,} in all. Use fewer columns."
        )
    ranks = np.array([dense_ranks(column) for column in table]) if word == "kendall" else None
    found, step = np.full((3, len(first)), np.nan), max(1, _BLOCK_CELLS // rows)
    for start in range(0, len(first), step):
        block = slice(start, start + step)
        x, y = table[first[block]], table[second[block]]
        whole = ~(np.isnan(x) | np.isnan(y))
        found[0, block] = whole.sum(axis=1)
        if ranks is None:
            found[1, block] = _pearson(x, y, whole)
        else:
            found[1:, block] = concordance(ranks[first[block]], ranks[second[block]])
    return Correlations(word, first, second, *found)


def _table(columns: ArrayLike, against: ArrayLike | None) -> Floats:
    wanted = KindError("Give at least two columns of numbers, all of the same length.")
    try:
        table = (
            floats(columns) if against is None else np.vstack([floats(columns), floats(against)])
        )
    except (TypeError, ValueError):
        raise wanted from None
    if table.ndim != 2 or len(table) < 2 or not table.size:
        raise wanted
    if len(table) > MAX_COLUMNS:
        raise InputError(f"There are {len(table):,} columns; the limit is {MAX_COLUMNS}.")
    with checks.data_set():
        checks.bounded("A score", table[~np.isnan(table)])
    return table


def _pearson(x: Floats, y: Floats, whole: Mask) -> Floats:
    def unit(rows: Floats) -> Floats:
        # Measured from one of its own values, a constant column is exactly 0.
        start = np.take_along_axis(rows, whole.argmax(axis=1)[:, None], axis=1)
        shifted = np.where(whole, rows - start, 0)
        shifted /= abs(shifted).max(axis=1, keepdims=True)
        mean = shifted.sum(axis=1, keepdims=True) / whole.sum(axis=1, keepdims=True)
        centred = np.where(whole, shifted - mean, 0)
        return floats(centred / np.linalg.norm(centred, axis=1, keepdims=True))

    with np.errstate(all="ignore"):
        return floats(np.clip((unit(x) * unit(y)).sum(axis=1), -1, 1))
