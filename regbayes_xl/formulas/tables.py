"""Tables of counts."""

from typing import Any

import numpy as np

import regbayes
from regbayes import checks
from regbayes.numerics.arrays import Floats
from regbayes.tables.chi2 import DEFAULT_CHI2_WIDTH
from regbayes_xl.cells.arguments import Argument, Fault, Kind, Layout
from regbayes_xl.formulas.common import BF01, INTERVAL, LEVEL, SIDE, choice, optional
from regbayes_xl.formulas.registry import formula
from regbayes_xl.values import CellError

_TABLE = Argument(
    "counts",
    "The table's counts, without labels or totals.",
    Kind.COUNT,
    data_set=True,
    layout=Layout.TABLE,
)
_CATEGORIES = Argument("counts", "A column of each category's count.", Kind.COUNT, data_set=True)
_CONCENTRATION = optional(
    "concentration", "The Dirichlet prior's count in each cell. Larger expects a smaller effect.", 1
)
_PLAN = choice(
    "plan",
    'Which totals were fixed beforehand: "rows", "columns", "joint" (the grand total), '
    '"poisson" (none) or "hypergeometric" (both margins, 2 × 2).',
    "rows",
)
_PRINTED = (
    Argument("chi2", "The χ² statistic."),
    Argument("df", "Its degrees of freedom.", Kind.COUNT),
    Argument("size", "The number of observations: the total of the counts.", Kind.COUNT),
)


@formula(
    "=BF_TABLE({50,48;21,41})",
    _TABLE,
    _PLAN,
    *(SIDE, _CONCENTRATION),
    outputs=BF01,
    log_twin=True,
    max_cases=10_000,
)
def table(counts: Floats, **options: Any) -> Floats:
    """BF01 for a contingency table. Above 1 favours independence; below 1 favours an association.
    The side "greater" means an odds ratio above 1, in a 2 × 2 table."""
    return regbayes.bayes_factor_table(counts, **options).log_bf01


@formula(
    "=BF_TABLE_ESTIMATE({50,48;21,41})",
    *(_TABLE, SIDE, _CONCENTRATION, LEVEL),
    outputs=INTERVAL,
    max_cases=200,
)
def table_estimate(counts: Floats, **options: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of a 2 × 2 table's log odds ratio if there is an
    association, and its central credible interval. EXP turns them into odds ratios."""
    return regbayes.estimate_table(counts, **options)


@formula(
    "=BF_TABLE_RATES({10,3;4,8;6,6})",
    _TABLE,
    optional("column", "Which column, counting only those that hold counts.", 1, Kind.COUNT),
    *(_CONCENTRATION, LEVEL),
    outputs=INTERVAL,
    row_per_datum=True,
)
def table_rates(counts: Floats, column: Floats, **options: Any) -> tuple[Floats, ...]:
    """A row for each row of a table: the posterior median of its share in one column if there is an
    association, and its central credible interval."""
    chosen = checks.count("column", column, least=1)
    checks.require(chosen <= counts.shape[1], "column", chosen, "the table has fewer columns")
    return tuple(each[:, int(chosen) - 1] for each in regbayes.table_proportions(counts, **options))


@formula(
    "=BF_TABLE_CELLS({30,10,10;10,20,20;12,18,20})",
    *(_TABLE, _PLAN, _CONCENTRATION),
    outputs=("Row", "Column", "Count", "Expected", "Residual", "BF01", "ln BF01"),
    headed=True,
)
def table_cells(counts: Floats, **options: Any) -> list[tuple[float, ...]]:
    """A table with a row for each cell: its adjusted residual, and BF01 for its row and column
    against the rest. Above 1 favours independence there; below 1 favours an association."""
    expected, residual, log_bf01 = regbayes.table_cells(counts, **options)
    numbers = (
        *np.indices(counts.shape) + 1.0,
        counts,
        expected,
        residual,
        np.exp(log_bf01),
        log_bf01,
    )
    return list(zip(*map(np.ravel, numbers), strict=True))


@formula(
    "=BF_FIT({315;108;101;32},{9;3;3;1})",
    _CATEGORIES,
    Argument(
        "expected",
        "A column of the proportions under the null, on any scale. Equal if left out.",
        optional=True,
        data_set=True,
    ),
    _CONCENTRATION,
    outputs=BF01,
    log_twin=True,
    max_cases=10_000,
    infinite=Fault(
        CellError.NUM, "BF01 is exactly 0: a category that is expected never to occur has a count."
    ),
)
def fit(**arguments: Any) -> Floats:
    """BF01 for goodness of fit. Above 1 favours the expected proportions; below 1 favours other
    proportions."""
    return regbayes.bayes_factor_fit(**arguments).log_bf01


@formula(
    "=BF_FIT_ESTIMATE({315;108;101;32})",
    *(_CATEGORIES, _CONCENTRATION, LEVEL),
    outputs=INTERVAL,
    row_per_datum=True,
)
def fit_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """A row for each category: the posterior median of its proportion if the expected ones are
    wrong, and its central credible interval."""
    return regbayes.estimate_fit(**arguments)


@formula(
    "=BF_CHI2(4.53,1,160)",
    *_PRINTED,
    optional("width", "The scale of the Cauchy prior on Cohen's w.", DEFAULT_CHI2_WIDTH),
    outputs=BF01,
    log_twin=True,
    max_cases=20_000,
)
def printed_chi2(**arguments: Any) -> Floats:
    """BF01 from a printed χ², under a Cauchy prior on Cohen's w. Above 1 favours the null; below
    1 favours an effect. With the counts at hand, prefer BF_TABLE or BF_FIT."""
    return regbayes.bayes_factor_chi2(**arguments).log_bf01


@formula("=BF_CHI2_ESTIMATE(4.53,1,160)", *_PRINTED, LEVEL, outputs=INTERVAL, max_cases=1000)
def printed_chi2_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of Cohen's w (φ, for a 2 × 2 table), and its central
    credible interval, under a flat prior."""
    return regbayes.estimate_chi2(**arguments)
