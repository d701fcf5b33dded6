"""The integral over the spread τ."""

from collections.abc import Callable
from typing import Final, NamedTuple, Protocol

import numpy as np

from regbayes.hierarchy.mean import MeanPrior, Slices
from regbayes.numerics.arrays import Floats, Index
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature, Integrand, Mesh, mesh
from regbayes.numerics.special import LOG_2, LOG_2PI

# The log density of τ over its scale.
SPREAD_PRIORS: Final[dict[str, Callable[[Floats], Floats]]] = {
    "invgamma": lambda x: np.where(x > 0, -2 * np.log(x) - 1 / x, -np.inf),
    "halfnormal": lambda x: LOG_2 - (LOG_2PI + x * x) / 2,
    "halfcauchy": lambda x: np.log(2 / np.pi) - np.log1p(x * x),
}


class Model(Protocol):
    """A likelihood of μ and τ. `effects` and `variances` need only be roughly those of the data."""

    effects: Floats
    variances: Floats
    tolerance: float

    def slices(self, tau: Floats) -> Slices: ...

    def log_no_mean(self, tau: Floats) -> Floats:
        """At μ = 0."""


class SpreadPrior(NamedTuple):
    word: str
    scales: Floats  # One for each row.

    def log_density(self, row: Index | int, tau: Floats) -> Floats:
        return SPREAD_PRIORS[self.word](tau / self.scales[row]) - np.log(self.scales[row])


def log_given(model: Model, mean: MeanPrior | None, tau: Floats, rows: Index) -> Floats:
    """The likelihood of each τ, with μ averaged over that row's prior. With no prior, μ is 0."""
    distinct, which = np.unique(tau, return_inverse=True)
    if mean is None:
        return model.log_no_mean(distinct)[which]
    return model.slices(distinct)[which].log_marginal(mean[rows])


class SpreadIntegral:
    """For several priors at once, all on the same nodes so that they share the work."""

    def __init__(self, model: Model, mean: MeanPrior | None, spread: SpreadPrior) -> None:
        self.model, self.mean, self.spread = model, mean, spread

    def log_integrand(self, row: Index, anchor: Place, offset: Floats) -> Floats:
        tau = np.maximum(anchor.real + offset, 0)
        rows = np.broadcast_to(row, tau.shape).ravel()
        log_values = log_given(self.model, self.mean, tau.ravel(), rows).reshape(tau.shape)
        return log_values + self.spread.log_density(row, tau)

    def mesh(self, log_integrand: Integrand | None = None) -> Mesh:
        scales = self.spread.scales
        finest = min(np.sqrt(self.model.variances.min()), scales.min())
        reach = 4 * scales.max() if self.spread.word == "halfnormal" else np.inf
        # Precise groups that agree and rough ones that differ give two modes: look at both.
        widest = np.clip(abs(self.model.effects).max(), finest, reach)
        # Many groups fix τ closely, and a needless look far beyond them is costly.
        share = min(0.5, 3 / np.sqrt(len(self.model.effects)))
        features = [Feature(place(0.0), finest), Feature(place(widest), widest * share)]
        log_f = log_integrand or self.log_integrand
        return mesh(log_f, features, place(0.0), place(np.inf), len(scales), self.model.tolerance)
