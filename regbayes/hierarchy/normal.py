"""Studies that each give a normal estimate of their own effect."""

from dataclasses import dataclass

import numpy as np
from scipy.special import voigt_profile

from regbayes.hierarchy.mean import MeanPrior, Slices
from regbayes.numerics.arrays import Floats, floats, in_blocks
from regbayes.numerics.places import Place
from regbayes.numerics.special import LOG_2PI
from regbayes.priors import Cauchy, Normal
from regbayes.sides import Side

_BLOCK_CELLS = 2**16


@dataclass(frozen=True)
class Bells(Slices):
    """Given τ, the studies amount to one estimate of μ: `mode`, with the standard error `width`."""

    mode: Floats
    width: Floats
    log_height: Floats

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        return self.log_height - ((anchor.real - self.mode + offset) / self.width) ** 2 / 2

    def log_marginal(self, mean: MeanPrior) -> Floats:
        prior, apart = mean.prior, self.mode - mean.prior.centre
        if mean.side is Side.TWO and isinstance(prior, Normal):
            total = np.hypot(self.width, prior.width)
            return floats(self.log_height + np.log(self.width / total) - (apart / total) ** 2 / 2)
        if mean.side is Side.TWO and isinstance(prior, Cauchy):
            # A normal curve averaged over a Cauchy one is Voigt's profile.
            density = voigt_profile(apart, self.width, prior.width)
            return floats(self.log_height + LOG_2PI / 2 + np.log(self.width * density))
        return super().log_marginal(mean)


class Estimates:
    tolerance = 1e-10

    def __init__(self, effects: Floats, ses: Floats) -> None:
        self.effects, self.ses, self.variances = effects, ses, ses**2

    def _pooled(self, tau: Floats) -> tuple[Floats, Floats, Floats]:
        weights = 1 / (self.variances + tau[:, None] ** 2)
        precision = weights.sum(axis=1)
        mode = weights @ self.effects / precision
        scatter = weights * (self.effects - mode[:, None]) ** 2
        return mode, precision**-0.5, (np.log(weights * self.variances) - scatter).sum(axis=1) / 2

    def slices(self, tau: Floats) -> Bells:
        return Bells(*in_blocks(self._pooled, tau, size=1 + _BLOCK_CELLS // len(self.effects)))

    def log_no_mean(self, tau: Floats) -> Floats:
        return self.slices(tau).log_at(np.zeros(1, complex), floats(0))
