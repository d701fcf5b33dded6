"""Many subjects or studies whose rates may differ.

Each group's log-odds effect comes from Normal(μ, τ), with μ ~ Normal(0, mean_sd) cut to the side,
and τ ~ half-normal(spread_sd).
"""

from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence
from regbayes.hierarchy.counts import Groups
from regbayes.hierarchy.group_effects import effect_quantiles
from regbayes.hierarchy.mean import MeanPrior
from regbayes.hierarchy.posterior import SpreadPosterior, central, mean_posterior
from regbayes.hierarchy.spread import SpreadIntegral, SpreadPrior, log_given
from regbayes.hierarchy.surface import Cover, Surface
from regbayes.numerics.arrays import Floats
from regbayes.numerics.distributions import mixture_quantiles
from regbayes.priors import Normal
from regbayes.sides import Side, as_side

TESTS: Final = ("any", "mean", "spread")
MAX_GROUPS: Final = 2000
MAX_GROUP_TRIALS: Final = 1e12
MAX_PRIORS: Final = 200
MIN_SD: Final = 1e-9
MAX_SD: Final = 10.0
# With more trials, a polynomial that is wide enough for so many priors loses digits to rounding.
_MAX_TRIALS_FOR_EVERY_PRIOR: Final = 1e8
_MAX_TRIALS_FOR_SEVERAL_PRIORS: Final = 2e9

Numbers = tuple[float, ...]


class GroupAverage(NamedTuple):
    """`rate` is that of a group whose effect is μ. `spread` is τ, on the log odds."""

    rate: Estimate
    spread: Estimate


@checks.data_set()
def _data(hits: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    part, total = np.broadcast_arrays(*map(np.atleast_1d, checks.counts(hits, trials)))
    if part.ndim != 1 or not len(part):
        raise KindError("hits and trials must be lists with one count for each group.")
    if len(part) > MAX_GROUPS:
        raise InputError(f"There are {len(part):,} groups; the limit is {MAX_GROUPS:,}.")
    all_trials = total.sum()
    checks.require(
        all_trials <= MAX_GROUP_TRIALS, "The sum of trials", all_trials, "the limit is 1E+12"
    )
    return part, total


def _sd(name: str, value: ArrayLike) -> Floats:
    sd = checks.positive(name, value)
    rule = "must be between 1E-09 and 10; it is on the log odds, where 1 is already wide"
    checks.require((sd >= MIN_SD) & (sd <= MAX_SD), name, sd, rule)
    return sd


def _settings(chance: ArrayLike, mean_sd: ArrayLike, spread_sd: ArrayLike) -> tuple[Floats, ...]:
    null = checks.probability("chance", chance)
    return null, _sd("mean_sd", mean_sd), _sd("spread_sd", spread_sd)


# A sheet asks many things of the same data, so the costly steps are kept between calls.
@lru_cache(maxsize=8)
def _kept_surface(hits: bytes, trials: bytes, chance: float, cover: Cover) -> Surface:
    return Surface(Groups(np.frombuffer(hits), np.frombuffer(trials), chance), cover)


def _surface(
    hits: Floats, trials: Floats, chances: Floats, chance: float, mean_sds: Floats, side: Side
) -> Surface:
    """For `chance`. If it can be, it is shared with all of `chances`, and with every prior."""
    data, lowest = (hits.tobytes(), trials.tobytes()), chances.min()
    reach, shift = logit([chances.max(), chance]) - logit(lowest)
    # With no hits or no misses, only the prior bounds μ, and the widest is costly to cover.
    unbounded = not hits.any() or np.array_equal(hits, trials)
    if (unbounded and not reach) or trials.sum() * (1 + reach) > _MAX_TRIALS_FOR_EVERY_PRIOR:
        extremes = sorted({mean_sds.min(), mean_sds.max()})
        return _kept_surface(*data, chance, tuple((0.0, sd, side) for sd in extremes))
    # The likelihood is log-concave in μ, so these two posteriors enclose that of any prior.
    cover = ((reach, MAX_SD, Side.GREATER), (0.0, MAX_SD, Side.LESS))
    surface = _kept_surface(*data, lowest, cover)
    return surface.moved(shift) if shift else surface


def _mean_prior(mean_sds: Numbers | float, side: Side) -> MeanPrior:
    return MeanPrior(Normal(mean_sds, 0), side)


@lru_cache(maxsize=32)
def _log_marginal(
    surface: Surface, mean_sds: Numbers | None, side: Side, spread_sds: Numbers
) -> Floats:
    mean = None if mean_sds is None else _mean_prior(mean_sds, side)
    spread = SpreadPrior("halfnormal", np.array(spread_sds))
    return SpreadIntegral(surface, mean, spread).mesh().log_total


@lru_cache(maxsize=4)
def _spread_posterior(
    surface: Surface, mean_sd: float, side: Side, spread_sd: float
) -> SpreadPosterior:
    spread = SpreadPrior("halfnormal", np.array([spread_sd]))
    return SpreadPosterior(surface, _mean_prior(mean_sd, side), spread)


def _log_bf01(
    surface: Surface, mean_sds: Floats, side: Side, spread_sds: Floats, test: str
) -> Floats:
    if test == "mean":
        distinct, which = np.unique(spread_sds, return_inverse=True)
        log_null = _log_marginal(surface, None, Side.TWO, tuple(distinct))[which]
    else:
        mean = _mean_prior(tuple(mean_sds), side) if test == "spread" else None
        log_null = log_given(surface, mean, 0 * mean_sds, np.arange(len(mean_sds)))
    return log_null - _log_marginal(surface, tuple(mean_sds), side, tuple(spread_sds))


def bayes_factor_groups(
    hits: ArrayLike,
    trials: ArrayLike,
    chance: ArrayLike = 0.5,
    *,
    mean_sd: ArrayLike,
    spread_sd: ArrayLike,
    side: Side | str = "two",
    test: str = "any",
) -> Evidence:
    """The Bayes factor for subjects or studies whose rates may differ.

    Each group's effect, its log odds less those of chance, comes from Normal(μ, τ).

    Parameters
    ----------
    hits, trials : array_like
        One count for each group.
    chance : array_like, optional
        The rate when the effect is 0.
    mean_sd : array_like
        The SD of the normal prior on μ, at most 10.
    spread_sd : array_like
        The scale of the half-normal prior on τ, at most 10. The three settings broadcast.
    side : {"two", "greater", "less"}, optional
        Where μ lies under the alternative.
    test : {"any", "mean", "spread"}, optional
        The null: μ = τ = 0, μ = 0, or τ = 0. The alternative is always the full model.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> hits, trials = [12, 30, 9, 21], [40, 60, 45, 50]
    >>> found = regbayes.bayes_factor_groups(hits, trials, 0.25, mean_sd=0.5, spread_sd=0.5)
    >>> print(f"{found.bf10:.0f}")
    948
    """
    part, total = _data(hits, trials)
    towards, null = as_side(side), checks.word("test", test, TESTS)
    settings = _settings(chance, mean_sd, spread_sd)
    shape = checks.paired(*settings)
    chances, mean_sds, spread_sds = (np.broadcast_to(each, shape).ravel() for each in settings)

    keys = chances if total.sum() <= _MAX_TRIALS_FOR_SEVERAL_PRIORS else np.arange(len(chances))
    passes = [np.flatnonzero(keys == key) for key in np.unique(keys)]
    if len(chances) > MAX_PRIORS or len(passes) * max(len(part), 40) > MAX_GROUPS:
        raise InputError(
            f"The limit is {MAX_PRIORS} priors in one formula, and {MAX_GROUPS:,} groups over all "
            "values of chance (over all priors, past 2E+09 trials). Use smaller ranges."
        )
    log_bf01 = np.empty(len(chances))
    with np.errstate(all="ignore"):
        for rows in passes:
            surface = _surface(part, total, chances, chances[rows[0]], mean_sds[rows], towards)
            log_bf01[rows] = _log_bf01(surface, mean_sds[rows], towards, spread_sds[rows], null)
    return Evidence(checks.converged(log_bf01.reshape(shape)[()]) * total.any() + 0.0)


def _posterior(
    hits: ArrayLike, trials: ArrayLike, side: Side | str, *settings: ArrayLike
) -> tuple[Surface, SpreadPosterior, Floats]:
    """Also the log odds of chance."""
    part, total = _data(hits, trials)
    checked, towards = _settings(*settings), as_side(side)
    if checks.paired(*checked):
        raise KindError("chance, mean_sd and spread_sd must be single numbers.")
    chance, mean_sd, spread_sd = map(float, checked)
    surface = _surface(part, total, checked[0], chance, np.array([mean_sd]), towards)
    spread = _spread_posterior(surface, mean_sd, towards, spread_sd)
    checks.converged(spread.log_total)
    return surface, spread, logit(checked[0])


def group_rates(
    hits: ArrayLike,
    trials: ArrayLike,
    chance: float = 0.5,
    *,
    mean_sd: float,
    spread_sd: float,
    side: Side | str = "two",
    level: float = 0.95,
) -> Estimate:
    """Each group's rate, shrunk toward the others, under the full model.

    Parameters
    ----------
    hits, trials, chance, mean_sd, spread_sd, side
        As for `bayes_factor_groups`, but the settings are single numbers.
    level : float, optional
        The probability inside the central interval.

    Returns
    -------
    Estimate
        The posterior medians and intervals, with an element for each group.

    Examples
    --------
    >>> hits, trials = [12, 30, 9, 21], [40, 60, 45, 50]
    >>> rates = regbayes.group_rates(hits, trials, 0.25, mean_sd=0.5, spread_sd=0.5)
    >>> print(rates.median.round(2))
    [0.31 0.45 0.25 0.39]
    """
    probabilities = central(level)
    with np.errstate(all="ignore"):
        surface, spread, null = _posterior(hits, trials, side, chance, mean_sd, spread_sd)
        effects = effect_quantiles(surface, spread, probabilities)
    checks.converged(effects.sum())
    return Estimate(*expit(null + effects[:, surface.groups.index]))


def group_average(
    hits: ArrayLike,
    trials: ArrayLike,
    chance: float = 0.5,
    *,
    mean_sd: float,
    spread_sd: float,
    side: Side | str = "two",
    level: float = 0.95,
) -> GroupAverage:
    """The groups' average rate, and how far they spread about it, under the full model.

    The average is taken on the log odds: half of all such groups have a higher rate.

    Parameters
    ----------
    hits, trials, chance, mean_sd, spread_sd, side
        As for `bayes_factor_groups`, but the settings are single numbers.
    level : float, optional
        The probability inside each central interval.

    Returns
    -------
    GroupAverage
        `rate` and `spread`, each a posterior median with its interval.

    Examples
    --------
    >>> hits, trials = [12, 30, 9, 21], [40, 60, 45, 50]
    >>> found = regbayes.group_average(hits, trials, 0.25, mean_sd=0.5, spread_sd=0.5)
    >>> print("{:.2f} [{:.2f}, {:.2f}]".format(*found.rate))
    0.33 [0.21, 0.44]
    """
    probabilities = central(level)
    with np.errstate(all="ignore"):
        _, spread, null = _posterior(hits, trials, side, chance, mean_sd, spread_sd)
        mean = mixture_quantiles([mean_posterior(spread.nodes, spread.mean)], probabilities)
        tau = spread.quantiles(probabilities)
    checks.converged(mean.sum() + tau.sum())
    return GroupAverage(Estimate(*expit(null + mean)), Estimate(*tau))
