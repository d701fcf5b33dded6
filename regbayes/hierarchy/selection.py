"""Normal estimates, of which the significant ones were likelier to be published.

A study that is not significant is published with the relative chance ω ~ Uniform(0, 1). Its density
gains the factor ω, and every study's is divided by power + ω (1 - power), its chance of appearing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from scipy.special import ndtri

from regbayes.hierarchy.mean import Slices
from regbayes.hierarchy.normal import Bells, Estimates
from regbayes.hierarchy.selection_weight import FEW_STUDIES, SelectionWeight
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.distributions import gauss_rule
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import remembering

# Power is smooth in the standard error. So where many studies' lie this close in logarithm, a
# Gauss rule of a few stands for them all, and the cost stops growing with the studies.
_BIN: Final = 0.35
_NODES_IN_A_BIN: Final = 5


def _condensed(ses: Floats, copies: Floats) -> tuple[Floats, Floats]:
    if copies.sum() <= FEW_STUDIES:
        return ses, copies
    bins, rules = np.log(ses / ses[0]) // _BIN, []
    for number in np.unique(bins):
        own, counts = ses[bins == number], copies[bins == number]
        if len(own) > _NODES_IN_A_BIN:
            nodes, shares = gauss_rule(np.log(own), counts, _NODES_IN_A_BIN)
            own, counts = np.exp(nodes), shares * counts.sum()
        rules.append([own, counts])
    nodes, weights = np.hstack(rules)
    return nodes, weights


class Rule(NamedTuple):
    """What counts as significant. `tails` is 2, or else the sign of the one tail."""

    tails: int
    alpha: float


def usual_rules(alpha: float) -> list[Rule]:
    """Two tails alone cannot explain why every published study points the same way."""
    one_tailed = [Rule(sign, cut) for sign in (1, -1) for cut in (alpha, alpha / 2)]
    return [Rule(2, alpha), *one_tailed]


class Selected:
    tolerance = 1e-7

    def __init__(self, effects: Floats, ses: Floats, rule: Rule) -> None:
        self._unselected = Estimates(effects, ses)
        self.effects, self.variances = effects, ses**2
        signs = (1, -1) if rule.tails == 2 else (rule.tails,)
        critical_z = -ndtri(rule.alpha / len(signs))
        failures = int(np.sum(np.outer(signs, effects).max(axis=0) < critical_z * ses))
        distinct, copies = np.unique(ses, return_counts=True)
        self._whole, self._condensed = (
            remembering(SelectionWeight(*errors, signs, critical_z, failures).log_at)
            for errors in ((distinct, floats(copies)), _condensed(distinct, floats(copies)))
        )

    def slices(self, tau: Floats) -> "_Weighted":
        bells = self._unselected.slices(tau)
        # Studies that clash at τ = 0 put a kink in the weight, and that one τ costs little.
        log_weight = self._condensed if tau.any() else self._whole
        return _Weighted(bells.mode, bells.width, bells, tau, log_weight)

    def log_no_mean(self, tau: Floats) -> Floats:
        return floats(self.slices(tau).log_at(place(0 * tau), 0 * tau[None])[0])


@dataclass(frozen=True)
class _Weighted(Slices):
    tolerance = 1e-8
    mode: Floats
    width: Floats
    bells: Bells
    tau: Floats
    log_weight: Callable[[Floats, Place, Floats], Floats]

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        return self.bells.log_at(anchor, offset) + self.log_weight(self.tau, anchor, offset)
