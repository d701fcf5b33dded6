"""The rate itself, if there is an effect: its density before and after the data, and quantiles."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtri, ndtri_exp

from regbayes import checks
from regbayes.estimates import Densities, Estimate, posterior_densities
from regbayes.evidence import placed, require_mass
from regbayes.glossary import documented
from regbayes.likelihoods import Binomial
from regbayes.numerics.arrays import Floats, arrays_in, floats, in_blocks, take
from regbayes.numerics.places import Place, place
from regbayes.numerics.search import root, tabulate
from regbayes.priors import Point, Prior
from regbayes.priors.smooth import SmoothPrior
from regbayes.rates.binomial import UNIFORM, log_sides, study
from regbayes.sides import Side, as_side

_MAX_LOG_ODDS = -float(np.log(checks.SMALLEST))


@documented
def estimate_rate(
    hits: ArrayLike,
    trials: ArrayLike,
    chance: ArrayLike = 0.5,
    *,
    prior: Prior = UNIFORM,
    side: Side | str = "two",
    level: ArrayLike = 0.95,
) -> Estimate:
    """The posterior median of the rate under the alternative, and its central interval.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_rate(122, 355), 3))
    [0.344 0.296 0.395]
    """
    data, null = study(hits, trials, chance)
    towards, outside = as_side(side), (1 - checks.probability("level", level)) / 2
    prior = placed(prior, null, data, outside)
    log_mass, log_mean = in_blocks(type(prior).piece, prior, data, place(null), towards)
    require_mass(log_mass)
    checks.require(log_mean != -np.inf, "hits", data.hits, "the prior rules these data out")
    if isinstance(prior, Point):
        value = prior.value + 0 * (log_mean + outside)
        return Estimate(value, value, value)
    found = in_blocks(_quantiles, data, null, prior, towards, outside, size=1024)
    return Estimate(*map(checks.converged, found))


def _rate(log_odds: Floats) -> Place:
    high = log_odds > 0
    return place(floats(high), np.where(high, -expit(-log_odds), expit(log_odds)))


def _log_beyond(at: Place, data: Binomial, prior: Prior, side: Side) -> Floats:
    """ln P(the rate is below `at`) on the lesser side, else above it, under the uncut prior."""
    _, above, below = log_sides(data, at, prior)
    log_odds = below - above if side is Side.LESS else above - below
    return -np.logaddexp(0, -log_odds)


def _z_past_target(
    log_odds: Floats, data: Binomial, prior: Prior, side: Side, log_side: Floats, target: Floats
) -> Floats:
    """On the scale of a normal score the posterior's tail is nearly straight in the log odds."""
    log_tail = np.minimum(_log_beyond(_rate(log_odds), data, prior, side) - log_side, 0)
    return ndtri_exp(log_tail) - target


def _quantiles(
    data: Binomial, chance: Floats, prior: Prior, side: Side, outside: Floats
) -> tuple[Floats, ...]:
    if isinstance(prior, SmoothPrior) and np.all(outside > 1e-6):
        return prior.quantiles(data, place(chance), side, floats(0.5), outside, 1 - outside)
    # Other priors have their own ways to a tail's mass, so its ends are searched for.
    log_side = floats(0) if side is Side.TWO else _log_beyond(place(chance), data, prior, side)
    shape = np.broadcast(chance, outside, *arrays_in(data, prior)).shape
    edge, middle, sd, low_end = (
        np.broadcast_to(each, shape).reshape(-1, 1)
        for each in (
            np.log(chance / (1 - chance)),
            np.log((data.hits + 0.5) / (data.misses + 0.5)),
            np.sqrt(1 / (data.hits + 0.5) + 1 / (data.misses + 0.5)),
            ndtri(outside) * (1 if side is Side.LESS else -1),
        )
    )
    # The posterior is usually near the data or near chance, so the search starts from both.
    steps = sd * np.array([-np.inf, -30, -4, -1, 0, 1, 4, 30, np.inf])
    grid = np.clip(
        np.sort(np.hstack([middle + steps, edge + steps[:, 2:-2]])),
        edge if side is Side.GREATER else -_MAX_LOG_ODDS,
        edge if side is Side.LESS else _MAX_LOG_ODDS,
    )
    problem = (data, prior, side, log_side)
    rows, targets = (
        np.tile(np.arange(len(grid)), 3),
        np.concatenate([0 * low_end, low_end, -low_end]),
    )
    past = tabulate(_z_past_target, grid, *problem, floats(0))[rows] - targets
    step = np.clip((past < 0 if side is Side.LESS else past > 0).sum(axis=1), 1, grid.shape[1] - 1)
    own = (take(item, rows) for item in problem)
    bracket = grid[rows, step - 1], grid[rows, step]
    known = past[np.arange(len(rows)), step - 1], past[np.arange(len(rows)), step]
    log_odds = root(_z_past_target, *bracket, *own, targets.ravel(), tolerance=1e-13, at_ends=known)
    log_odds[np.isnan(past).any(axis=1)] = np.nan
    return tuple(np.where(log_odds <= -_MAX_LOG_ODDS, 0, expit(log_odds)).reshape((3, *shape)))


@documented
def rate_densities(
    rate: ArrayLike,
    hits: ArrayLike,
    trials: ArrayLike,
    chance: ArrayLike = 0.5,
    *,
    prior: Prior = UNIFORM,
    side: Side | str = "two",
) -> Densities:
    """The prior and posterior density at `rate`, under the alternative.

    Returns
    -------
    Densities

    Examples
    --------
    >>> print(np.round(regbayes.rate_densities(0.35, 122, 355), 2))
    [ 1.   15.37]
    """
    data, null = study(hits, trials, chance)
    at = checks.proportion("rate", rate)
    before, after = posterior_densities(at, data, null, prior, as_side(side))
    impossible = (at == 0) & (data.hits > 0) | (at == 1) & (data.misses > 0)
    return Densities(before, checks.converged(np.where(impossible, 0, after)[()]))
