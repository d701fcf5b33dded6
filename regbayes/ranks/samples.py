"""Mann and Whitney's test and signed ranks, after van Doorn et al. (2020), with no sampling."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.effects.t_tests import t_prior
from regbayes.errors import InputError, KindError
from regbayes.estimates import Densities, Estimate, posterior_densities, posterior_estimate
from regbayes.evidence import Evidence, weigh, weigh_interval
from regbayes.glossary import documented
from regbayes.numerics.arrays import Floats, floats
from regbayes.priors import Prior
from regbayes.ranks.likelihood import OrderLikelihood, order_likelihood
from regbayes.sides import Side, as_side

MAX_RANKS: Final = 100_000


class RankStatistic(NamedTuple):
    """`statistic` is U, or the positive ranks' sum. `size2` is 0 for signed ranks.

    `inflation` is U's variance as the samples show it, over its variance if they have one shape.
    """

    statistic: float
    z: float
    rank_biserial: float
    size1: int
    size2: int
    inflation: float = 1.0


class _Tallies(NamedTuple):
    """The two samples' counts at each distinct value, or the two signs' at each distinct size."""

    first: Floats
    second: Floats
    signed: bool


def _tallies(x: ArrayLike, y: ArrayLike, paired: bool) -> _Tallies:
    with checks.data_set():
        first, second = np.atleast_1d(checks.bounded("x", x)), checks.bounded("y", y)
    if first.ndim > 1 or second.ndim > 1 or not first.size or not second.size:
        raise KindError("x must be a list of scores, and y another, or one number.")
    if paired and second.ndim and len(first) != len(second):
        raise KindError(f"Paired scores must match, but x has {len(first)} and y {len(second)}.")
    signed = paired or not second.ndim
    size = len(first) if signed else len(first) + len(second)
    if size > MAX_RANKS:
        raise InputError(f"There are {size:,} scores to rank; the limit is {MAX_RANKS:,}.")
    if signed:
        values, magnitudes = abs(first - second), np.maximum(abs(first), abs(second))
        in_first = first > second
    else:
        values = np.r_[first, second]
        magnitudes, in_first = abs(values), np.arange(size) < len(first)
    # Differences such as 0.3 - 0.2 and 0.4 - 0.3 are tied, though rounding parts them.
    noise = 2 * np.finfo(float).eps * magnitudes
    kept = np.flatnonzero(values > noise) if signed else np.arange(size)
    if not len(kept):
        raise InputError("Every difference is 0, so there is nothing to rank. Check the data.")
    order = kept[values[kept].argsort()]
    place = np.cumsum(np.r_[False, np.diff(values[order]) > noise[order[1:]] + noise[order[:-1]]])
    if not signed and not place[-1]:
        raise InputError("All the scores are tied, so there is nothing to rank. Check the data.")
    ups = floats(np.bincount(place, in_first[order]))
    return _Tallies(ups, np.bincount(place) - ups, signed)


def _likelihood(x: ArrayLike, y: ArrayLike, paired: bool) -> OrderLikelihood:
    return order_likelihood(*_tallies(x, y, paired))


def _placements(own: Floats, other: Floats) -> float:
    """The sum of squares of how many of the other sample lie below each score."""
    below = np.cumsum(other) - other / 2
    return float(own @ (below - own @ below / own.sum()) ** 2)


@documented
def rank_statistic(x: ArrayLike, y: ArrayLike = 0.0, *, paired: bool = False) -> RankStatistic:
    """The classical statistic of `bayes_factor_ranks`, and the rank-biserial correlation.

    z allows for ties, and has no continuity correction. Differences of 0 are left out.

    Returns
    -------
    RankStatistic

    Examples
    --------
    >>> found = regbayes.rank_statistic([3, 4, 4, 5, 5], [1, 2, 3, 3, 4])
    >>> print(f"U = {found.statistic}, z = {found.z:.2f}, r = {found.rank_biserial:.2f}")
    U = 22.0, z = 2.04, r = 0.76
    """
    first, second, signed = _tallies(x, y, paired)
    ties, size1, size2 = first + second, first.sum(), second.sum()
    ranks, size = np.cumsum(ties) - (ties - 1) / 2, size1 + size2
    if signed:
        statistic, most, variance = first @ ranks, size * (size + 1) / 2, ties @ ranks**2 / 4
        sizes, inflation = (int(size), 0), 1.0
    else:
        statistic, most = first @ ranks - size1 * (size1 + 1) / 2, size1 * size2
        variance = most * (ties @ (ranks - (size + 1) / 2) ** 2) / (size * (size - 1))
        sizes = int(size1), int(size2)
        inflation = (_placements(first, second) + _placements(second, first)) / variance
    z = (statistic - most / 2) / np.sqrt(variance)
    return RankStatistic(
        float(statistic), float(z), float(2 * statistic / most - 1), *sizes, inflation
    )


@documented
def bayes_factor_ranks(
    x: ArrayLike,
    y: ArrayLike = 0.0,
    *,
    paired: bool = False,
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Evidence:
    """The Bayes factor for the order of two samples, or for the signed ranks of `x` less `y`.

    Latent unit normals lie behind the scores, and the prior is on their standardised effect, as in
    `bayes_factor_t`. Tied scores may have come in any order. Differences of 0 are left out.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_ranks([3, 4, 4, 5, 5], [1, 2, 3, 3, 4]).bf10:.2f}")
    2.41
    """
    belief, towards = t_prior(prior, width), as_side(side)
    return Evidence(weigh(_likelihood(x, y, paired), floats(0), belief, towards))


@documented
def bayes_factor_ranks_interval(
    low: ArrayLike,
    high: ArrayLike,
    x: ArrayLike,
    y: ArrayLike = 0.0,
    *,
    paired: bool = False,
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Evidence:
    """As `bayes_factor_t_interval`, for the latent effect of `bayes_factor_ranks`.

    Returns
    -------
    Evidence
        BF01 above 1 favours an effect inside the interval.

    Examples
    --------
    >>> found = regbayes.bayes_factor_ranks_interval(-0.2, 0.2, [3, 4, 4, 5, 5], [1, 2, 3, 3, 4])
    >>> print(f"{found.bf10:.2f}")
    2.59
    """
    ends = checks.bounded("low", low), checks.bounded("high", high)
    return Evidence(weigh_interval(_likelihood(x, y, paired), t_prior(prior, width), *ends))


@documented
def estimate_ranks(
    x: ArrayLike,
    y: ArrayLike = 0.0,
    *,
    paired: bool = False,
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The latent standardised effect under the alternative of `bayes_factor_ranks`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_ranks([3, 4, 4, 5, 5], [1, 2, 3, 3, 4]), 2))
    [ 1.12 -0.15  3.06]
    """
    belief, towards = t_prior(prior, width), as_side(side)
    return posterior_estimate(_likelihood(x, y, paired), belief, towards, level)


@documented
def rank_densities(
    effect: ArrayLike,
    x: ArrayLike,
    y: ArrayLike = 0.0,
    *,
    paired: bool = False,
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Densities:
    """The prior and posterior density at `effect`, under the alternative of `bayes_factor_ranks`.

    Returns
    -------
    Densities

    Examples
    --------
    >>> before, after = regbayes.rank_densities(0, [3, 4, 4, 5, 5], [1, 2, 3, 3, 4])
    >>> print(f"{before / after:.2f}")
    2.41
    """
    at, data = checks.bounded("effect", effect), _likelihood(x, y, paired)
    before, after = posterior_densities(at, data, floats(0), t_prior(prior, width), as_side(side))
    return Densities(before, checks.converged(after))
