"""Two independent groups, averaged over equal and unequal variances."""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from regbayes import checks
from regbayes.effects.t_tests import (
    bayes_factor_t,
    bayes_factor_t_interval,
    estimate_t,
    rounded_log_bf01,
    t_densities,
    t_prior,
)
from regbayes.errors import KindError
from regbayes.estimates import Densities, Estimate
from regbayes.evidence import Evidence, mixed, placed
from regbayes.glossary import documented
from regbayes.likelihoods.noncentral_t import NoncentralT
from regbayes.likelihoods.two_variances import LogMean, TwoGroups, log_share_density
from regbayes.numerics.arrays import Floats, Index, arrays_in, floats, in_blocks, row_by_row
from regbayes.numerics.distributions import Component, mixture_quantiles
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import mesh
from regbayes.priors import Prior
from regbayes.priors.base import Piece
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side, as_side

VARIANCES: Final = ("averaged", "unequal", "equal")
# The weights' logarithms grow with the size, and past this their rounding would show.
MAX_SIZE: Final = 1e7
_MAX_SD_RATIO: Final = 1e12
_MAX_PARTS: Final = 600


class WelchStatistic(NamedTuple):
    """Welch's t, and Satterthwaite's degrees of freedom."""

    t: Floats
    df: Floats


def _groups(summaries: tuple[ArrayLike, ...], variances: str) -> TwoGroups:
    size1, mean1, sd1, size2, mean2, sd2 = summaries
    sizes = checks.count("size1", size1, least=1), checks.count("size2", size2, least=1)
    means = checks.bounded("mean1", mean1), checks.bounded("mean2", mean2)
    sds = checks.not_negative("sd1", sd1), checks.not_negative("sd2", sd2)
    checks.paired(*sizes, *means, *sds)
    widest = np.maximum(*sds)
    checks.require(widest > 0, "sd1", sds[0], "the scores must vary in at least one group")
    for number, size, sd in zip("12", sizes, sds, strict=True):
        rule = "a group of one has no SD; check the order: size, mean, SD"
        checks.require((size > 1) | (sd == 0), f"sd{number}", sd, rule)
        if variances != "equal":
            rule = 'the limit is 10,000,000 unless variances is "equal"'
            checks.require(size <= MAX_SIZE, f"size{number}", size, rule)
            rule = 'each group must vary, unless variances is "equal"'
            checks.require((size == 1) | (sd * _MAX_SD_RATIO > widest), f"sd{number}", sd, rule)
    first, second = ((n - 1) * (sd / widest) ** 2 for n, sd in zip(sizes, sds, strict=True))
    total = first + second
    difference = (means[0] - means[1]) / widest / np.sqrt(total)
    groups = TwoGroups(*sizes, first / total, second / total, difference)
    rule = "the limit is 1E+08 standard errors from mean2"
    checks.require(abs(_student(groups)[0]) <= checks.MAX_Z, "mean1", means[0], rule)
    return groups


def _student(groups: TwoGroups) -> tuple[Floats, Floats, Floats]:
    """The first arguments of the equal-variance functions."""
    return groups.given(floats(0))[0].t, groups.size1, groups.size2


def _smooth(prior: Prior, groups: TwoGroups, *others: Floats) -> SmoothPrior:
    belief = placed(prior, floats(0), groups.given(floats(0))[0], *others)
    if not isinstance(belief, SmoothPrior):
        raise KindError("Unequal variances need a prior with a width, such as a Cauchy prior.")
    return belief


def _log_marginal(groups: TwoGroups, variances: str, log_mean: LogMean, *items: object) -> Floats:
    def block(groups: TwoGroups, *own: object) -> Floats:
        found = groups.log_marginal(log_mean, *own)
        if variances == "averaged":
            found = np.logaddexp(found, log_mean(groups.given(floats(0))[0], *own))
        return found

    # The first item gives even a single case a row.
    found = in_blocks(lambda _, *own: block(*own), np.zeros(1), groups, *items, size=16)
    return found if arrays_in(groups, *items) else found[0]


def _no_effect(test: NoncentralT) -> Floats:
    return 0 * test.t


def _on_side(test: NoncentralT, prior: Prior, side: Side) -> Floats:
    return -in_blocks(rounded_log_bf01, test, prior, side, size=512)


def _inside(test: NoncentralT, prior: SmoothPrior, low: Floats, high: Floats) -> Floats:
    return _between(test, prior, low, high).log_mean


def _outside(test: NoncentralT, prior: SmoothPrior, low: Floats, high: Floats) -> Floats:
    # Beyond an open end there is nothing, which an empty interval at 0 stands for.
    has_low, has_high = low > -checks.LARGEST, high < checks.LARGEST
    below = np.where(has_low, -np.inf, 0)[()], np.where(has_low, low, 0)[()]
    above = np.where(has_high, high, 0)[()], np.where(has_high, np.inf, 0)[()]
    return mixed([_between(test, prior, *ends) for ends in (below, above)]).log_mean


def _between(test: NoncentralT, prior: SmoothPrior, low: Floats, high: Floats) -> Piece:
    ends = (np.where(abs(end) < checks.LARGEST, end, end * np.inf)[()] for end in (low, high))
    lower, upper = prior.within(*map(place, ends))
    return Piece(*in_blocks(SmoothPrior.between, prior, test, place(0.0), lower, upper, size=512))


@documented
def welch_statistic(
    size1: ArrayLike,
    mean1: ArrayLike,
    sd1: ArrayLike,
    size2: ArrayLike,
    mean2: ArrayLike,
    sd2: ArrayLike,
) -> WelchStatistic:
    """Welch's t for the first mean less the second, and its degrees of freedom.

    Returns
    -------
    WelchStatistic

    Examples
    --------
    >>> print("t({1:.1f}) = {0:.2f}".format(*regbayes.welch_statistic(8, 13, 6, 40, 10, 1.5)))
    t(7.2) = 1.41
    """
    sizes = checks.count("size1", size1, least=2), checks.count("size2", size2, least=2)
    groups = _groups((sizes[0], mean1, sd1, sizes[1], mean2, sd2), "equal")
    squares = groups.squares1, groups.squares2
    first, second = (each / (n * (n - 1)) for each, n in zip(squares, sizes, strict=True))
    df = (first + second) ** 2 / (first**2 / (sizes[0] - 1) + second**2 / (sizes[1] - 1))
    return WelchStatistic(groups.difference / np.sqrt(first + second), df)


@documented
def bayes_factor_welch(
    size1: ArrayLike,
    mean1: ArrayLike,
    sd1: ArrayLike,
    size2: ArrayLike,
    mean2: ArrayLike,
    sd2: ArrayLike,
    *,
    variances: str = "averaged",
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Evidence:
    """The Bayes factor for two independent groups whose variances may differ.

    The prior is as in `bayes_factor_t`. The effect is the difference over the root of the groups'
    mean variance, weighted by their sizes.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> groups = 8, 13, 6, 40, 10, 1.5
    >>> print(f"{regbayes.bayes_factor_welch(*groups).bf10:.2f}")
    1.01
    >>> print(f"{regbayes.bayes_factor_welch(*groups, variances='equal').bf10:.2f}")
    6.72
    """
    model, towards = checks.word("variances", variances, VARIANCES), as_side(side)
    groups, belief = _groups((size1, mean1, sd1, size2, mean2, sd2), model), t_prior(prior, width)
    if model == "equal":
        return bayes_factor_t(*_student(groups), side=towards, prior=belief)
    log_effect = _log_marginal(groups, model, _on_side, _smooth(belief, groups), towards)
    log_bf01 = _log_marginal(groups, model, _no_effect) - log_effect
    return Evidence(_checked(log_bf01, lambda: bayes_factor_t(0, 2, side=towards, prior=belief)))


def _checked(result: Floats, equal_variances: Callable[[], object]) -> Floats:
    """A prior with no mass where it is needed fails here too, and the plain test says why."""
    if not np.isfinite(result).all():
        equal_variances()
    return checks.converged(result)


@documented
def bayes_factor_welch_interval(
    low: ArrayLike,
    high: ArrayLike,
    size1: ArrayLike,
    mean1: ArrayLike,
    sd1: ArrayLike,
    size2: ArrayLike,
    mean2: ArrayLike,
    sd2: ArrayLike,
    *,
    variances: str = "averaged",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Evidence:
    """`bayes_factor_t_interval` for two groups whose variances may differ.

    Returns
    -------
    Evidence
        BF01 above 1 favours an effect inside the interval.

    Examples
    --------
    >>> groups = 300, 50, 8, 150, 50.2, 14
    >>> print(f"{regbayes.bayes_factor_welch_interval(-0.2, 0.2, *groups).bf01:.0f}")
    49
    """
    model = checks.word("variances", variances, VARIANCES)
    groups, belief = _groups((size1, mean1, sd1, size2, mean2, sd2), model), t_prior(prior, width)
    t, *sizes = _student(groups)
    # This also checks the margins against the prior.
    equal = bayes_factor_t_interval(t, low, high, *sizes, prior=belief)
    if model == "equal":
        return equal
    items = _smooth(belief, groups), floats(low), floats(high)
    inside, outside = (_log_marginal(groups, model, part, *items) for part in (_inside, _outside))
    return Evidence(checks.converged(inside - outside))


def _parts(
    groups: TwoGroups, variances: str, prior: SmoothPrior, side: Side
) -> tuple[NoncentralT, Floats]:
    """For one case: t tests, and their log weights, whose mixture is the effect's likelihood."""
    found = groups.mesh(1, _on_side, prior, side)
    nodes = found.rule()[0][:, found.panels.log_mass > found.log_total[0] - 25]
    if not nodes.size:
        return groups.given(np.zeros(1))[0], np.full(1, np.nan)
    # Neighbouring tests must overlap, or their mixture would have a bump for each.
    trial, step = np.linspace(nodes.min(), nodes.max(), 200, retstep=True)
    bells = groups.given(trial)[0].feature()
    drift = (abs(np.diff(bells.peak.real)) / bells.width[1:]).max()
    count = 200 * max(drift, step / min(float(groups.width), 0.6)) / 0.7
    log_odds, step = np.linspace(trial[0], trial[-1], 2 + int(min(count, _MAX_PARTS)), retstep=True)
    log_priors = log_share_density(log_odds) + np.log(step)
    if variances == "averaged":
        log_odds, log_priors = np.r_[log_odds, 0], np.r_[log_priors, 0]
    tests, log_nulls = groups.given(log_odds)
    return tests, log_priors + log_nulls


def _quantiles(
    groups: TwoGroups, variances: str, prior: SmoothPrior, side: Side, outside: Floats
) -> tuple[Floats, ...]:
    tests, log_weights = _parts(groups, variances, prior, side)
    curves = tests.about(place(0.0))

    def log_f(row: Index, anchor: Place, offset: Floats) -> Floats:
        return prior.log_density(anchor.real + offset) + curves[row].log_at(anchor, offset)

    features, ends = [tests.feature(), *prior.features()], prior.interval(tests, place(0.0), side)
    whole = Component(log_f, mesh(log_f, features, *ends, len(log_weights), 1e-10), log_weights)
    return tuple(mixture_quantiles([whole], [0.5, float(outside), float(1 - outside)]))


@documented
def estimate_welch(
    size1: ArrayLike,
    mean1: ArrayLike,
    sd1: ArrayLike,
    size2: ArrayLike,
    mean2: ArrayLike,
    sd2: ArrayLike,
    *,
    variances: str = "averaged",
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The standardised effect under the alternative of `bayes_factor_welch`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_welch(8, 13, 6, 40, 10, 1.5), 2))
    [ 0.6  -0.47  2.05]
    """
    model, towards = checks.word("variances", variances, VARIANCES), as_side(side)
    groups, belief = _groups((size1, mean1, sd1, size2, mean2, sd2), model), t_prior(prior, width)
    if model == "equal":
        return estimate_t(*_student(groups), side=towards, prior=belief, level=level)
    outside = checks.outside(level)
    smooth = _smooth(belief, groups, outside)
    found = row_by_row(_quantiles, groups, model, smooth, towards, outside)
    return Estimate(*_checked(found, lambda: estimate_t(0, 2, side=towards, prior=belief)))


@documented
def welch_densities(
    effect: ArrayLike,
    size1: ArrayLike,
    mean1: ArrayLike,
    sd1: ArrayLike,
    size2: ArrayLike,
    mean2: ArrayLike,
    sd2: ArrayLike,
    *,
    variances: str = "averaged",
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Densities:
    """The prior and posterior density at `effect`, under the alternative of `bayes_factor_welch`.

    Only `effect` may be an array.

    Returns
    -------
    Densities

    Examples
    --------
    At no effect, the posterior over the prior is BF01.

    >>> before, after = regbayes.welch_densities(0, 8, 13, 6, 40, 10, 1.5)
    >>> print(f"{before / after:.2f}")
    1.01
    """
    model, towards = checks.word("variances", variances, VARIANCES), as_side(side)
    groups, belief = _groups((size1, mean1, sd1, size2, mean2, sd2), model), t_prior(prior, width)
    equal = t_densities(effect, *_student(groups), side=towards, prior=belief)
    if model == "equal":
        return equal
    smooth = _smooth(belief, groups)
    if arrays_in(groups, smooth):
        raise KindError("The densities need single numbers for the groups and the prior.")
    with np.errstate(all="ignore"):
        tests, log_weights = _parts(groups, model, smooth, towards)
        log_total = logsumexp(log_weights + _on_side(tests, smooth, towards))
        curves = tests.about(place(0.0))

        def log_likelihood(at: Floats) -> Floats:
            log_parts = curves.log_at(place(0.0), at[..., None]) + log_weights
            return floats(logsumexp(log_parts, axis=-1))

        log_gain = in_blocks(log_likelihood, floats(effect), size=128) - log_total
        return Densities(equal.prior, checks.converged(np.exp(np.log(equal.prior) + log_gain)))
