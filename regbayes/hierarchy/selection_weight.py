"""The factor by which selection changes the likelihood, averaged over ω."""

import math
from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.special import expit, log_ndtr, ndtr

from regbayes.numerics.arrays import Floats, Index, floats, in_blocks
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature, mesh

FEW_STUDIES: Final = 40
_BLOCK_CELLS: Final = 2**15
_LEAST_POWER: Final = 1e-6


@dataclass(frozen=True)
class SelectionWeight:
    """`copies` of each standard error, whole numbers if the studies are few."""

    ses: Floats
    copies: Floats
    tails: int
    critical_z: float
    failures: int

    def log_at(self, tau: Floats, anchor: Place, offset: Floats) -> Floats:
        size = 1 + _BLOCK_CELLS // max(len(self.ses), 16)
        return in_blocks(self._log_block, anchor.real + offset, tau, size=size)

    def _log_block(self, mu: Floats, tau: Floats) -> Floats:
        ses = self.ses[:, None]
        sd = np.sqrt(ses**2 + tau**2)
        scores = [(sign * mu - self.critical_z * ses) / sd for sign in (1, -1)[: self.tails]]
        power = np.minimum(sum(map(ndtr, scores), floats(0)), 1)
        count = round(self.copies.sum())
        few = count <= FEW_STUDIES
        # The product of a few studies' powers must not underflow.
        faint = power.min(axis=0) < (math.exp(-600 / max(count, 10)) if few else _LEAST_POWER)
        result = np.empty(len(mu))
        if not faint.all():
            result[~faint] = (self._by_polynomial if few else self._over_omega)(power[:, ~faint])
        if faint.any():
            log_power = np.logaddexp.reduce([log_ndtr(score[:, faint]) for score in scores])
            result[faint] = self._over_log_omega(np.minimum(log_power, 0))
        return result

    def _by_polynomial(self, power: Floats) -> Floats:
        """The product of the chances is a polynomial in ω and 1 - ω, with no negative term.

        In ω's log odds all poles lie π from the axis, so one trapezoid rule serves every column.
        """
        powers, shape = np.repeat(power, self.copies.astype(int), axis=0), self.failures + 1
        count = len(powers)
        terms = np.zeros((count + 1, powers.shape[1]))
        terms[0] = 1
        for at, own in enumerate(powers, 1):
            terms[1 : at + 1] += own * terms[:at]
        step = (3 + count / 2.5) ** -0.5
        log_odds = np.arange(math.log(power.min() / count) - 28 / shape, 30, step)
        omega, rest, degree = expit(log_odds), expit(-log_odds), np.arange(count + 1)
        basis = rest[:, None] ** degree * omega[:, None] ** degree[::-1]
        basis[basis < 1e-290] = 0  # Subnormal numbers are slow.
        return floats(np.log((step * omega**shape * rest) @ (1 / (basis @ terms))))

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
