"""Ranks and correlation matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import regbayes
from regbayes.effects.correlation_matrix import MAX_COLUMNS, METHODS
from regbayes.numerics.arrays import Floats
from regbayes_xl.cells.arguments import Argument, Fault, Kind, Layout
from regbayes_xl.cells.named_columns import Column
from regbayes_xl.formulas.common import BF01, INTERVAL, LEVEL, SIDE, WIDTH, choice, optional, quoted
from regbayes_xl.formulas.registry import formula
from regbayes_xl.formulas.t_tests import SCORES, samples
from regbayes_xl.values import CellError

_RATINGS = "({3;4;4;5;5;2;4},{1;2;3;3;4;2})"
_STRETCHED = optional("width", "The width of BF_CORREL's prior, which is carried over to τ.", 1)
_KENDALL = (
    Argument("tau", "Kendall's τ, or τ-b if there are ties. BF_CORRELATIONS finds it."),
    Argument("size", "The number of pairs, at least 3.", Kind.COUNT),
    *(SIDE, _STRETCHED),
)


@formula(
    f"=BF_RANKS{_RATINGS}", *SCORES, SIDE, WIDTH, outputs=BF01, log_twin=True, max_cases=10_000
)
def ranks(side: str, width: Floats, **scores: Any) -> Floats:
    """BF01 for Mann and Whitney's test, or for signed ranks with one column or pairs. Above 1
    favours no effect; below 1 favours an effect. The side "greater" means that x is the higher."""
    return regbayes.bayes_factor_ranks(**samples(**scores), side=side, width=width).log_bf01


@formula(
    f"=BF_RANKS_ESTIMATE{_RATINGS}", *SCORES, SIDE, WIDTH, LEVEL, outputs=INTERVAL, max_cases=1000
)
def ranks_estimate(side: str, width: Floats, level: Floats, **scores: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the standardised effect on the normal scale behind the
    ranks, and the two ends of its central credible interval."""
    return regbayes.estimate_ranks(**samples(**scores), side=side, width=width, level=level)


@formula(f"=BF_RANKS_STATISTIC{_RATINGS}", *SCORES, outputs=("U or W", "z", "Rank-biserial r"))
def ranks_statistic(**scores: Any) -> tuple[float, ...]:
    """Three cells: Mann and Whitney's U for x, or the sum W of the positive ranks; its z-score,
    allowing for ties; and the rank-biserial correlation."""
    return regbayes.rank_statistic(**samples(**scores))[:3]


@formula("=BF_KENDALL(0.28,40)", *_KENDALL, outputs=BF01, log_twin=True, max_cases=20_000)
def kendall(**arguments: Any) -> Floats:
    """BF01 for Kendall's τ. Above 1 favours no association; below 1 favours one."""
    return regbayes.bayes_factor_kendall(**arguments).log_bf01


@formula("=BF_KENDALL_ESTIMATE(0.28,40)", *_KENDALL, LEVEL, outputs=INTERVAL, max_cases=10_000)
def kendall_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the true τ if there is an association, and the two ends
    of its central credible interval."""
    return regbayes.estimate_kendall(**arguments)


@formula(
    '=BF_CORRELATIONS({"age","sleep","mood";21,8,5;34,7,6;45,6,3;52,6.5,4;60,5,2})',
    Argument(
        "columns",
        f"Up to {MAX_COLUMNS} columns of scores, each with its header. A pair uses the rows that "
        "have both.",
        data_set=True,
        layout=Layout.NAMED,
        has_gaps=True,
    ),
    choice("method", f"The coefficient: {quoted(METHODS)}.", "pearson"),
    SIDE,
    optional("width", "The stretched beta prior's width. At 1 it is uniform.", 1),
    LEVEL,
    outputs=("First", "Second", "Size", "Coefficient", "BF01", "ln BF01", *INTERVAL),
    headed=True,
    undefined=Fault(
        CellError.NUM,
        "A pair of columns cannot be tested: it has under 3 rows, or one of them does not vary, or "
        "they lie on a straight line.",
    ),
)
def correlations(
    columns: Sequence[Column], method: str, level: float, **prior: Any
) -> list[tuple[object, ...]]:
    """A table with a row for each pair of columns: its size, r or τ-b, BF01, and the posterior
    median and interval. BF01 above 1 favours no correlation; below 1 favours one."""
    found = regbayes.correlations(np.array([each.values for each in columns]), method=method)
    evidence, estimate = found.evidence(**prior), found.estimate(**prior, level=level)
    names = ([columns[at].name for at in side] for side in (found.first, found.second))
    numbers = (found.size, found.coefficient, evidence.bf01, evidence.log_bf01, *estimate)
    return list(zip(*names, *numbers, strict=True))
