"""Many groups' likelihoods, each averaged over many normal curves on the log odds.

On one grid of log odds these are a product of two matrices, which is far quicker than an integral
for each pair. Pairs that the grid does not resolve are integrated by themselves.
"""

from typing import Final

import numpy as np

from regbayes.likelihoods.logit_normal import Shifted, log_mean_likelihood
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.rules import from_thirds, trapezoid_total
from regbayes.numerics.special import LOG_2PI, Kernel

# Two factors above this have a product that is not subnormal.
_LOG_LEAST: Final = -350.0
_MOST_NODES: Final = 2000


def log_averages(kernel: Kernel, effects: Floats, mu: Floats, tau: Floats) -> Floats:
    """A row for each curve Normal(mu, tau), and a column for each group."""
    found = np.full((len(mu), len(effects)), np.nan)
    if tau.min() > 0 and len(grid := _grid(kernel, effects, mu, tau)):
        found = _by_trapezoids(kernel, effects, mu, tau, *grid)
    curve, group = np.nonzero(np.isnan(found))
    if len(curve):
        shifted = Shifted(kernel[group], mu[curve] - effects[group])
        found[curve, group] = log_mean_likelihood(floats(0), tau[curve], shifted)
    return found


def _grid(kernel: Kernel, effects: Floats, mu: Floats, tau: Floats) -> Floats:
    """Nodes and weights, which spread out far from the data. Empty if they would not pay."""
    information = (kernel.up + kernel.down) * kernel.rate * kernel.rest
    step = 0.3 / np.sqrt(information.max() + tau.min() ** -2 + 3)
    middle, scale = (effects.max() + effects.min()) / 2, max(np.ptp(effects) / 2, 30 * step)
    # Each product peaks between its curve and its group, and falls at least as fast as the curve.
    reach = abs(np.concatenate([mu, effects]) - middle).max() + 9 * tau.max()
    count = np.ceil(np.arcsinh(reach / scale) * scale / step)
    if not 2 * count <= min(_MOST_NODES, 40 * len(mu), 60 * len(effects)):
        return np.empty(0)
    stretch = np.arange(-count, count + 1) * step / scale
    return np.array([middle + scale * np.sinh(stretch), step * np.cosh(stretch)])


def _by_trapezoids(
    kernel: Kernel, effects: Floats, mu: Floats, tau: Floats, nodes: Floats, weights: Floats
) -> Floats:
    """NaN where the grid is too coarse, or the product too small."""
    log_curves = -(((nodes - mu[:, None]) / tau[:, None]) ** 2) / 2
    parts = []
    for third in (slice(start, None, 3) for start in range(3)):
        log_groups = Shifted(kernel, -effects).log_at(nodes[third, None])
        parts.append((weights[third] * _exp(log_curves[:, third])) @ _exp(log_groups))
    total = trapezoid_total(from_thirds(np.array(parts)), 1e-4, np.exp(_LOG_LEAST + 40))
    return np.log(total / tau[:, None]) - LOG_2PI / 2


def _exp(logs: Floats) -> Floats:
    return np.exp(logs, out=np.zeros(logs.shape), where=logs > _LOG_LEAST)
