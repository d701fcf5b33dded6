"""The estimate of a count's log odds, less those of the null."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regbayes.estimates import Estimate, posterior_estimate
from regbayes.likelihoods import AboutZero, BinomialLogOdds
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature
from regbayes.numerics.special import Kernel
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side


@dataclass(frozen=True)
class _Rebased(AboutZero):
    """Up to a constant, which no estimate needs. The kernel's rate lies `base` above the null."""

    kernel: Kernel
    base: Floats

    def feature(self) -> Feature:
        peak, width = BinomialLogOdds(self.kernel).feature()
        return Feature(place(peak.real + self.base), width)

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        return self.kernel.log_ratio_by_odds((anchor.real - self.base) + offset)


def estimate_log_odds(
    data: BinomialLogOdds, prior: SmoothPrior, side: Side, level: ArrayLike
) -> Estimate:
    """Measured from the null, a huge count's likelihood would keep no digits where it peaks."""
    null, peak = data.kernel, data.feature().peak.real
    with np.errstate(all="ignore"):
        is_likelier = data.log_at(place(peak), floats(0)) + prior.log_kernel(peak) > 1
    moves = is_likelier & (side.sign * peak >= 0)
    base = np.where(moves, peak, 0.0)[()]
    raised = null.rate * np.exp(base)
    rate, rest = raised / (null.rest + raised), null.rest / (null.rest + raised)
    excess = np.where(moves, null.up * rest - null.down * rate, null.excess)[()]
    rebased = _Rebased(Kernel(null.up, null.down, rate, rest, excess), base)
    return posterior_estimate(rebased, prior, side, level)
