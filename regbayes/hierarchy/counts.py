"""The groups' joint likelihood, as a function of the mean effect μ and the spread τ."""

from copy import copy

import numpy as np

from regbayes.hierarchy.shared_grid import log_averages
from regbayes.likelihoods import Binomial, log_odds_gap
from regbayes.likelihoods.logit_normal import Shifted, peak
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.distributions import gauss_rule
from regbayes.numerics.places import place

_BLOCK_CELLS = 2**19
_RARE = 30
_BIN = 2  # In the logarithm of the common count.
_NODES_IN_A_BIN = 11


def _condensed(hits: Floats, misses: Floats, copies: Floats) -> tuple[Binomial, Floats]:
    """Fewer groups, with the same joint likelihood to about 1e-12 of each.

    Groups with rare hits or misses are the costliest. Among those with the same rare count the
    likelihood is smooth in the other count's logarithm, so a Gauss rule stands for many.
    """
    flipped = hits > misses
    rare, common = np.minimum(hits, misses), np.maximum(hits, misses)
    bins = np.stack([flipped, rare, np.log1p(common) // _BIN])
    _, which, sizes = np.unique(bins, axis=1, return_inverse=True, return_counts=True)
    crowded = (sizes[which.ravel()] > _NODES_IN_A_BIN) & (rare <= _RARE)
    parts = [np.stack([hits, misses, copies])[:, ~crowded]]
    for number in np.unique(which.ravel()[crowded]):
        rows = np.flatnonzero(which.ravel() == number)
        nodes, shares = gauss_rule(np.log(common[rows]), copies[rows], _NODES_IN_A_BIN)
        counts = [np.full(len(nodes), rare[rows[0]]), np.exp(nodes)]
        parts.append(
            np.stack([*counts[:: -1 if flipped[rows[0]] else 1], shares * copies[rows].sum()])
        )
    up, down, weights = np.hstack(parts)
    return Binomial(up, up + down), weights


class Groups:
    """The distinct groups. Each likelihood is measured from the group's own rate."""

    def __init__(self, hits: Floats, trials: Floats, chance: float) -> None:
        distinct, self.index, self.copies = np.unique(
            hits + 1j * trials, return_inverse=True, return_counts=True
        )
        data = Binomial(distinct.real, distinct.imag)
        self.kernel = data.kernel(data.summit())
        self.effects = log_odds_gap(place(chance), data.summit())
        self.variances = 1 / (data.hits + 0.5) + 1 / (data.misses + 0.5)
        few, self._weights = _condensed(data.hits, data.misses, floats(self.copies))
        self._few_kernel = few.kernel(few.summit())
        self._few_effects = log_odds_gap(place(chance), few.summit())

    def moved(self, shift: float) -> "Groups":
        """Measured from a chance whose log odds are higher by `shift`."""
        other = copy(self)
        other.effects, other._few_effects = self.effects - shift, self._few_effects - shift
        return other

    def finest_se(self, effects: Floats) -> float:
        """The least standard error of any group, at any effect among these and the groups' own."""
        even = self.effects[0] - np.log(self.kernel.rate[0] / self.kernel.rest[0])
        among = np.concatenate([effects, self.effects])
        log_odds = np.clip(even, among.min(), among.max()) - even
        trials = (self.kernel.up + self.kernel.down).max() + 1
        return float(2 * np.cosh(log_odds / 2) / np.sqrt(trials))

    def log_each(self, mu: Floats, tau: Floats) -> Floats:
        means, spreads = (array.ravel() for array in np.broadcast_arrays(mu, tau))
        return log_averages(self.kernel, self.effects, means, spreads).reshape(*mu.shape, -1)

    def log_joint(self, mu: Floats, tau: Floats) -> Floats:
        means, spreads = (array.ravel() for array in np.broadcast_arrays(mu, tau))
        size, blocks = _BLOCK_CELLS // len(self._weights), []
        for start in range(0, len(means), size):
            rows = slice(start, start + size)
            found = log_averages(self._few_kernel, self._few_effects, means[rows], spreads[rows])
            blocks.append(found @ self._weights)
        return np.concatenate(blocks).reshape(np.broadcast(mu, tau).shape)

    def slopes(self, mu: Floats, tau: Floats) -> tuple[Floats, Floats]:
        """Each group's score and information about μ, approximately. They only guide the search."""
        top = peak(floats(0), tau[..., None], Shifted(self.kernel, mu[..., None] - self.effects))
        return top.score, top.information / (1 + tau[..., None] ** 2 * top.information)
