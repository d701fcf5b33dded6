"""Normal estimates, of which the significant ones were likelier to be published.

A study that is not significant is published with the relative chance ω ~ Uniform(0, 1). Its density
gains the factor ω, and every study's is divided by power + ω (1 - power), its chance of appearing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from regbayes.hierarchy.mean import Slices
from regbayes.hierarchy.normal import Bells, Estimates
from regbayes.numerics.arrays import Floats, Index, floats, in_blocks
from regbayes.numerics.distributions import gauss_rule
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature, mesh, remembering

_BLOCK_CELLS: Final = 2**15
_LEAST_POWER: Final = 1e-6
# Power is smooth in the standard error. So where many studies' lie this close in logarithm, a
# Gauss rule of a few stands for them all, and the cost stops growing with the studies.
_BIN: Final = 0.35
_NODES_IN_A_BIN: Final = 5


def _condensed(ses: Floats, copies: Floats) -> tuple[Floats, Floats]:
    bins, rules = np.log(ses / ses[0]) // _BIN, []
    for number in np.unique(bins):
        own, counts = ses[bins == number], copies[bins == number]
        if len(own) > _NODES_IN_A_BIN:
            nodes, shares = gauss_rule(np.log(own), counts, _NODES_IN_A_BIN)
            own, counts = np.exp(nodes), shares * counts.sum()
        rules.append([own, counts])
    nodes, weights = np.hstack(rules)
    return nodes, weights


@dataclass(frozen=True)
class _Weight:
    """The factor by which selection changes the likelihood, averaged over ω."""

    ses: Floats
    copies: Floats
    tails: int
    critical_z: float
    failures: int

    def log_at(self, tau: Floats, anchor: Place, offset: Floats) -> Floats:
        size = 1 + _BLOCK_CELLS // len(self.ses)
        return in_blocks(self._log_block, anchor.real + offset, tau, size=size)

    def _log_block(self, mu: Floats, tau: Floats) -> Floats:
        ses = self.ses[:, None]
        sd = np.sqrt(ses**2 + tau**2)
        scores = [(sign * mu - self.critical_z * ses) / sd for sign in (1, -1)[: self.tails]]
        power = np.minimum(sum(map(ndtr, scores), floats(0)), 1)
        faint = power.min(axis=0) < _LEAST_POWER
        result = np.empty(len(mu))
        if not faint.all():
            result[~faint] = self._over_omega(power[:, ~faint])
        if faint.any():
            log_power = np.logaddexp.reduce([log_ndtr(score[:, faint]) for score in scores])
            result[faint] = self._over_log_omega(np.minimum(log_power, 0))
        return result

    def _over_omega(self, power: Floats) -> Floats:
        def log_f(row: Index, anchor: Place, offset: Floats) -> Floats:
            omega, own = np.maximum(anchor.real + offset, 1e-300), power[:, None, row]
            chances = omega * (1 - own)
            chances += own
            log_chances = np.tensordot(self.copies, np.log(chances, out=chances), 1)
            return floats(self.failures * np.log(omega) - log_chances)

        # The integrand is log-concave in ln ω, so Newton's steps find its one peak.
        odds, shape = power / (1 - power), self.failures + 1
        typical = np.exp(self.copies @ np.log(np.minimum(odds, 100)) / self.copies.sum())
        omega = np.minimum(typical * shape / max(self.copies.sum() - shape, 1), 1)
        for _ in range(3):
            shares = omega / (omega + odds)
            slope = shape - self.copies @ shares
            curvature = self.copies @ (shares * (1 - shares)) + 1e-9
            omega = np.minimum(omega * np.exp(np.clip(slope / curvature, -2, 2)), 1)
        width = 2.5 * omega / np.sqrt(curvature + np.maximum(slope, 0) ** 2 / 9 + 1)
        features = [Feature(place(omega), width)]
        return mesh(log_f, features, place(0.0), place(1.0), len(omega), 1e-9).log_total

    def _over_log_omega(self, log_power: Floats) -> Floats:
        """For small powers, which spread the integrand over many orders of magnitude."""
        log_rest, shape = np.log1p(-np.exp(log_power)), self.failures + 1

        def log_f(row: Index, anchor: Place, offset: Floats) -> Floats:
            log_omega = anchor.real + offset
            first, second = log_power[:, None, row], log_omega + log_rest[:, None, row]
            log_chances = np.maximum(first, second)
            log_chances += np.log(1 + np.exp(-np.minimum(abs(first - second), 40)))
            return floats(shape * log_omega - np.tensordot(self.copies, log_chances, 1))

        # The slope starts at `shape`, and falls by 1 at each study's log odds of significance.
        turns = log_power - log_rest
        order = np.argsort(turns, axis=0)
        falling = self.copies[order].cumsum(axis=0) >= shape - 1e-6
        peak = np.where(falling, np.take_along_axis(turns, order, 0), 0).min(axis=0, initial=0)
        features = [Feature(place(peak), floats(3))]
        return mesh(log_f, features, place(-np.inf), place(0.0), len(peak), 1e-9).log_total


class Selected:
    tolerance = 1e-7

    def __init__(self, effects: Floats, ses: Floats, tails: int, alpha: float) -> None:
        self._unselected = Estimates(effects, ses)
        self.effects, self.variances = effects, ses**2
        critical_z = -ndtri(alpha / tails)
        failures = int(np.sum((effects if tails == 1 else abs(effects)) < critical_z * ses))
        distinct, copies = np.unique(ses, return_counts=True)
        self._whole, self._condensed = (
            remembering(_Weight(*rule, tails, critical_z, failures).log_at)
            for rule in ((distinct, floats(copies)), _condensed(distinct, floats(copies)))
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
