"""One likelihood weighed under two priors: the null's and the alternative's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.glossary import documented
from regbayes.likelihoods import Likelihood
from regbayes.numerics.arrays import (
    Floats,
    arrays_in,
    floats,
    how_many,
    in_blocks,
    once_for_each_pair,
    shown_numbers,
    take,
)
from regbayes.numerics.places import Place, clipped, gap, place
from regbayes.priors import Prior, Window
from regbayes.priors.base import SAME_EDGE, Piece
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side


@dataclass(frozen=True, eq=False)
class Evidence:
    """A Bayes factor, or an array of them. Work from `log_bf01` where the others overflow.

    Parameters
    ----------
    log_bf01 : float or ndarray
        The natural logarithm of BF01. Above 0 favours the null.

    Examples
    --------
    >>> evidence = regbayes.bayes_factor(70_000, 100_000)
    >>> print(evidence.bf01, f"{evidence.log_bf01:.1f} {evidence.log_posterior_null(0.99):.1f}")
    0.0 -8222.7 -8218.1
    """

    log_bf01: Floats

    def __repr__(self) -> str:
        return f"Evidence(log_bf01={shown_numbers(floats(self.log_bf01))})"

    @property
    def bf01(self) -> Floats:
        """How many times likelier the data are under the null. Above 1 favours the null."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_bf01)

    @property
    def bf10(self) -> Floats:
        """The reciprocal. Above 1 favours an effect."""
        return Evidence(-self.log_bf01).bf01

    def log_posterior_null(self, prior_prob: ArrayLike = 0.5) -> Floats:
        """ln P(null given the data), where `prior_prob` is P(null) beforehand."""
        before = checks.probability("prior_prob", prior_prob)
        checks.paired(self.log_bf01, before)
        return floats(0 - np.logaddexp(0, np.log1p(-before) - np.log(before) - self.log_bf01))

    def posterior_null(self, prior_prob: ArrayLike = 0.5) -> Floats:
        """P(null given the data), where `prior_prob` is P(null) beforehand."""
        return np.exp(self.log_posterior_null(prior_prob))


@documented
def posterior_null(bf01: ArrayLike, prior_prob: ArrayLike = 0.5) -> Floats:
    """P(null given the data). `Evidence.posterior_null` does the same where BF01 overflows.

    Returns
    -------
    float or ndarray

    Examples
    --------
    >>> print(regbayes.posterior_null(3, 0.25))
    0.5
    """
    factor, before = checks.number("BF01", bf01), checks.probability("prior_prob", prior_prob)
    checks.require(factor >= 0, "BF01", factor, "a Bayes factor cannot be negative")
    checks.paired(factor, before)
    return factor * before / (factor * before + (1 - before))


def placed(prior: Prior, null: Floats, likelihood: Likelihood, *others: Floats) -> Prior:
    if not isinstance(prior, Prior):
        raise KindError(f"prior is {prior!r}, but must be a prior such as regbayes.Uniform().")
    checks.paired(null, *others, *arrays_in(prior, likelihood))
    return prior.placed(null, likelihood)


def require_mass(log_mass: Floats) -> None:
    empty = log_mass == -np.inf
    if how_many(empty):
        raise InputError(
            "The prior has no mass left on this side of the null and outside any bias. "
            "Widen or move the prior, change side, or lower bias.",
            empty,
        )


def weigh(
    likelihood: Likelihood, null: Floats, prior: Prior, side: Side, bias: ArrayLike = 0.0
) -> Floats:
    """ln BF01 of a null that is flat on null ± bias, against the prior on the rest of `side`."""
    margin = checks.not_negative("bias", bias)
    prior = placed(prior, null, likelihood, margin)
    run = once_for_each_pair if isinstance(prior, SmoothPrior) else in_blocks
    log_mass, log_bf01 = run(_weigh_block, likelihood, null, prior, side, margin)
    require_mass(log_mass)
    return checks.converged(log_bf01)


def _weigh_block(
    likelihood: Likelihood, null: Floats, prior: Prior, side: Side, bias: Floats
) -> tuple[Floats, Floats]:
    biased = bias > 0
    if how_many(biased) == biased.size:
        return _weigh_biased(likelihood, null, prior, side, bias)
    log_mass, log_mean = prior.piece(likelihood, place(null), side)
    log_bf01 = 0 - log_mean
    if how_many(biased):
        log_mass, log_bf01 = (
            np.array(np.broadcast_to(a, bias.shape)) for a in (log_mass, log_bf01)
        )
        log_mass[biased], log_bf01[biased] = _weigh_biased(
            likelihood[biased], take(null, biased), prior[biased], side, bias[biased]
        )
    return log_mass, log_bf01


def _weigh_biased(
    likelihood: Likelihood, null: Floats, prior: Prior, side: Side, bias: Floats
) -> tuple[Floats, Floats]:
    edges: dict[Side, Place] = {}
    pieces: dict[Side, Piece] = {}
    for part, limit in zip((Side.LESS, Side.GREATER), likelihood.support, strict=True):
        edge = place(null, part.sign * bias)
        room = part.sign * gap(edge, place(limit)) > SAME_EDGE * bias
        edges[part] = np.where(room, edge, place(null))[()]
        if side in (Side.TWO, part):
            log_mass, log_mean = prior.piece(likelihood, edges[part], part)
            pieces[part] = Piece(np.where(room, log_mass, -np.inf), log_mean)

    # Measured from the null's best point, a large likelihood that both share never appears.
    best = clipped(likelihood.feature().peak, edges[Side.LESS], edges[Side.GREATER])
    log_null = Window(1.0).widened(bias).placed(null, likelihood).piece(likelihood, best, Side.TWO)
    log_mass, log_mean = mixed(
        [
            Piece(piece.log_mass, piece.log_mean + likelihood.log_ratio(best, edges[part]))
            for part, piece in pieces.items()
        ]
    )
    return log_mass, log_null.log_mean - log_mean


def weigh_interval(likelihood: Likelihood, prior: Prior, low: Floats, high: Floats) -> Floats:
    """ln BF01 of the prior inside [low, high] against the prior outside. ±1E+50 is an open end."""
    prior = placed(prior, floats(0), likelihood, low, high)
    if not isinstance(prior, SmoothPrior):
        raise KindError("An interval needs a prior with a width, such as a Cauchy prior.")
    checks.require(low < high, "low", low, "must be below high")
    ends = (low > -checks.LARGEST) | (high < checks.LARGEST)
    checks.require(ends, "low", low, "only one end of the interval can be open")
    log_mass, log_bf01 = in_blocks(_weigh_interval, likelihood, prior, low, high, size=2048)
    rule = "the prior must have some mass inside the interval, and some outside it"
    checks.require(log_mass != -np.inf, "low", low, rule)
    return checks.converged(log_bf01)


def _weigh_interval(
    likelihood: Likelihood, prior: SmoothPrior, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    # Each region is integrated by itself: one less the other would lose a small one altogether.
    origin = clipped(likelihood.summit(), place(low), place(high))
    has_low, has_high = low > -checks.LARGEST, high < checks.LARGEST
    ends = np.broadcast_arrays(
        *(
            np.where(has_low, low, -np.inf),
            np.where(has_low, -np.inf, 0),
            np.where(has_high, high, 0),
        ),
        *(
            np.where(has_high, high, np.inf),
            np.where(has_low, low, 0),
            np.where(has_high, np.inf, 0),
        ),
    )
    lower, upper = prior.within(*place(np.reshape(ends, (2, 3, -1))))
    found = in_blocks(SmoothPrior.between, prior, likelihood, origin, lower, upper)
    shape = np.broadcast(low, high, *arrays_in(likelihood, prior)).shape
    inside, *flanks = (Piece(*each) for each in found.swapaxes(0, 1).reshape(3, 2, *shape))
    outside = mixed(flanks)
    return np.minimum(inside.log_mass, outside.log_mass), inside.log_mean - outside.log_mean


def log_shares(pieces: list[Piece]) -> tuple[Floats, list[Floats]]:
    """The pieces' whole mass, and what each adds to the mean likelihood."""
    masses = np.array(np.broadcast_arrays(*(piece.log_mass for piece in pieces)))
    top = masses.max(axis=0)
    log_sum = np.logaddexp.reduce(masses - top, axis=0)
    shares = [
        np.where(mass == -np.inf, -np.inf, (mass - top) - log_sum + piece.log_mean)
        for mass, piece in zip(masses, pieces, strict=True)
    ]
    return np.where(top == -np.inf, top, top + log_sum), shares


def mixed(pieces: list[Piece]) -> Piece:
    log_mass, shares = log_shares(pieces)
    return Piece(log_mass, np.logaddexp.reduce(np.broadcast_arrays(*shares), axis=0))
