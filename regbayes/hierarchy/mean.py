"""The integral over the mean effect μ, at given values of the spread τ."""

from abc import ABC, abstractmethod

import numpy as np

from regbayes.numerics.arrays import Floats, Index, Rows, floats
from regbayes.numerics.places import Place, clipped, gap, place
from regbayes.numerics.quadrature import Feature, Integrand, Mesh, mesh
from regbayes.priors import Normal
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side


class Slices(Rows, ABC):
    """The likelihood of μ, with a row for each τ. It is roughly a bell at `mode`."""

    mode: Floats
    width: Floats
    tolerance = 1e-11

    def bounds(self) -> tuple[Floats, Floats]:
        return floats(-np.inf), floats(np.inf)

    @abstractmethod
    def log_at(self, anchor: Place, offset: Floats) -> Floats: ...

    def log_marginal(self, mean: "MeanPrior") -> Floats:
        return mean.mesh(self)[1].log_total


def limits(side: Side) -> tuple[float, float]:
    return 0 if side is Side.GREATER else -np.inf, 0 if side is Side.LESS else np.inf


class MeanPrior(Rows):
    """A prior on μ, cut to a side and normalised."""

    def __init__(self, prior: SmoothPrior, side: Side) -> None:
        self.prior, self.side = prior, side
        lower, upper = map(place, limits(side))
        self.top = clipped(place(prior.centre), lower, upper)
        self.log_area = prior.log_area(self.top, lower, upper)

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        start = gap(place(self.prior.centre), self.top)
        return self.prior.log_step(start, gap(self.top, anchor) + offset) - self.log_area

    def features(self, mode: Floats, width: Floats) -> list[Feature]:
        """Those of the posterior, when the likelihood is a bell."""
        prior = self.prior
        if not isinstance(prior, Normal):
            return [Feature(place(mode), width), *prior.features()]
        total = np.hypot(width, prior.width)
        peak = mode * (prior.width / total) ** 2 + prior.centre * (width / total) ** 2
        return [Feature(place(peak), width * prior.width / total)]

    def interval(self, lower: Floats | float, upper: Floats | float) -> tuple[Place, Place]:
        first, last = limits(self.side)
        return place(np.maximum(lower, first)), place(np.minimum(upper, last))

    def mesh(self, slices: Slices) -> tuple[Integrand, Mesh]:
        """The posterior at each τ, before it is normalised."""

        def log_f(row: Index, anchor: Place, offset: Floats) -> Floats:
            return log_joint(anchor, offset, slices[row], self[row])

        features, ends = self.features(slices.mode, slices.width), self.interval(*slices.bounds())
        return log_f, mesh(log_f, features, *ends, len(slices.mode), slices.tolerance)


def log_joint(anchor: Place, offset: Floats, slices: Slices, mean: MeanPrior) -> Floats:
    return mean.log_at(anchor, offset) + slices.log_at(anchor, offset)
