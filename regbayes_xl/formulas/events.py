"""Rates in time, and change in paired answers."""

from typing import Any

import regbayes
from regbayes.numerics.arrays import Floats
from regbayes_xl.cells.arguments import Argument, Kind
from regbayes_xl.formulas.common import BF01, INTERVAL, LEVEL, SIDE, optional
from regbayes_xl.formulas.registry import formula

_IN_TIME = (
    Argument("events1", "The events in group 1.", Kind.COUNT),
    Argument("exposure1", "The time at risk in group 1, such as person-years."),
    Argument("events2", "The events in group 2.", Kind.COUNT),
    Argument("exposure2", "The time at risk in group 2, in the same unit."),
    SIDE,
    optional("width", "The SD of the normal prior on the log of the rate ratio, at most 100.", 1),
)
_CHANGES = (
    Argument("gained", "The pairs that went from no to yes.", Kind.COUNT),
    Argument("lost", "The pairs that went from yes to no.", Kind.COUNT),
    SIDE,
    optional("concentration", "The beta prior's count for each way. At 1 it is uniform.", 1),
)


@formula("=BF_POISSON(41,28010,15,19017)", *_IN_TIME, outputs=BF01, log_twin=True, max_cases=50_000)
def poisson(**arguments: Any) -> Floats:
    """BF01 for two rates in time. Above 1 favours equal rates; below 1 favours a difference. The
    side "greater" means that rate 1 is the higher."""
    return regbayes.bayes_factor_poisson(**arguments).log_bf01


@formula(
    "=BF_POISSON_ESTIMATE(41,28010,15,19017)", *_IN_TIME, LEVEL, outputs=INTERVAL, max_cases=10_000
)
def poisson_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the logarithm of rate 1 over rate 2 if they differ, and
    the two ends of its central credible interval. EXP turns them into rate ratios."""
    return regbayes.estimate_poisson(**arguments)


@formula("=BF_CHANGE(3,17)", *_CHANGES, outputs=BF01, log_twin=True)
def change(**arguments: Any) -> Floats:
    """BF01 for paired yes-or-no answers, as in McNemar's test. Above 1 favours no net change; below
    1 favours a change. The side "greater" means more gained than lost."""
    return regbayes.bayes_factor_change(**arguments).log_bf01


@formula("=BF_CHANGE_ESTIMATE(3,17)", *_CHANGES, LEVEL, outputs=INTERVAL, max_cases=10_000)
def change_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the paired log odds ratio, gained to lost, and the two
    ends of its central credible interval. EXP turns them into odds ratios."""
    return regbayes.estimate_change(**arguments)
