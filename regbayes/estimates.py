"""How large an effect is, if there is one: the posterior of any likelihood under any prior."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.evidence import log_shares, placed, require_mass
from regbayes.likelihoods import Likelihood
from regbayes.numerics.arrays import Floats, floats, how_many, in_blocks
from regbayes.numerics.places import Place, place
from regbayes.priors import Point, Prior
from regbayes.priors.base import Piece
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side


class Estimate(NamedTuple):
    """A posterior median, and the ends of its central credible interval."""

    median: Floats
    lower: Floats
    upper: Floats


class Densities(NamedTuple):
    """The density of an effect before and after the data."""

    prior: Floats
    posterior: Floats


def posterior_estimate(
    likelihood: Likelihood, prior: Prior, side: Side, level: ArrayLike, bias: ArrayLike = 0.0
) -> Estimate:
    """The effect under `prior`, cut to `side` of 0 and less the interval ±bias."""
    outside, margin = checks.outside(level), checks.not_negative("bias", bias)
    prior = placed(prior, floats(0), likelihood, outside, margin)
    log_mass, *found = in_blocks(_estimate, likelihood, prior, side, outside, margin, size=512)
    require_mass(log_mass)
    return Estimate(*map(checks.converged, found))


def _estimate(
    likelihood: Likelihood, prior: Prior, side: Side, outside: Floats, bias: Floats
) -> tuple[Floats, ...]:
    shares = [floats(0.5), outside, 1 - outside]
    if side is not Side.TWO or not how_many(bias > 0):
        return _on_one_piece(likelihood, prior, place(side.sign * bias), side, shares)

    edges = {part: place(part.sign * bias) for part in (Side.LESS, Side.GREATER)}
    pieces = []
    for part, edge in edges.items():
        log_mass, log_mean = prior.piece(likelihood, edge, part)
        pieces.append(Piece(log_mass, log_mean + likelihood.log_ratio(place(0.0), edge)))
    log_mass, (log_less, log_greater) = log_shares(pieces)
    if isinstance(prior, Point):
        return np.where(bias > 0, log_mass, 0)[()], *[prior.value] * 3
    less = np.exp(-np.logaddexp(0, log_greater - log_less))
    own = [
        np.where(share <= less, share / less, (share - less) / (1 - less))[()] for share in shares
    ]
    left, right = (_on_one_piece(likelihood, prior, edges[part], part, own)[1:] for part in edges)
    found = zip(shares, left, right, strict=True)
    return log_mass, *(np.where(share <= less, *both)[()] for share, *both in found)


def _on_one_piece(
    likelihood: Likelihood, prior: Prior, edge: Place, side: Side, shares: list[Floats]
) -> tuple[Floats, ...]:
    """-inf if the prior has no mass there, and then the quantiles."""
    if isinstance(prior, Point):
        return prior.piece(likelihood, edge, side).log_mass, *[prior.value] * len(shares)
    assert isinstance(prior, SmoothPrior)
    lower, upper = prior.interval(likelihood, edge, side)
    return np.log(floats(lower < upper)), *prior.quantiles(likelihood, edge, side, *shares)


def posterior_densities(
    at: Floats, likelihood: Likelihood, null: Floats, prior: Prior, side: Side
) -> Densities:
    """NaN marks a posterior density that could not be calculated."""
    prior = placed(prior, null, likelihood, at)
    # The whole prior can be measured from the data, where no term is huge.
    origin = likelihood.summit() if side is Side.TWO else place(null)
    log_mass, log_mean = in_blocks(type(prior).piece, prior, likelihood, origin, side)
    require_mass(log_mass + 0 * at)
    with np.errstate(all="ignore"):
        excluded = side.sign * (at - null) < 0
        log_prior = np.where(excluded, -np.inf, prior.log_density(at) - log_mass)
        posterior = np.exp(log_prior + likelihood.log_ratio(origin, place(at)) - log_mean)
        return Densities(np.exp(log_prior) + np.zeros_like(posterior), posterior)
