"""Two rates in time. Given the total of events, the first group's count is binomial."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincinv

from regbayes import checks
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence, weigh
from regbayes.glossary import documented
from regbayes.likelihoods import BinomialLogOdds
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.places import cross_difference
from regbayes.numerics.special import Kernel
from regbayes.priors import Normal
from regbayes.rates.log_odds import estimate_log_odds
from regbayes.rates.two_rates import MAX_WIDTH
from regbayes.sides import Side, as_side


def _model(
    events1: ArrayLike,
    exposure1: ArrayLike,
    events2: ArrayLike,
    exposure2: ArrayLike,
    width: ArrayLike,
) -> tuple[BinomialLogOdds, Normal, Floats]:
    first, second = checks.count("events1", events1), checks.count("events2", events2)
    time1, time2 = checks.positive("exposure1", exposure1), checks.positive("exposure2", exposure2)
    sd = checks.positive("width", width)
    checks.require(sd <= MAX_WIDTH, "width", sd, "the limit is 100 on the log of the ratio")
    checks.paired(first, time1, second, time2, sd)
    total = time1 + time2
    excess = cross_difference(first, time2, second, time1) / total
    kernel = Kernel(first, second, time1 / total, time2 / total, excess)
    return BinomialLogOdds(kernel), Normal(sd), first + second


@documented
def bayes_factor_poisson(
    events1: ArrayLike,
    exposure1: ArrayLike,
    events2: ArrayLike,
    exposure2: ArrayLike,
    *,
    side: Side | str = "two",
    width: ArrayLike = 1.0,
) -> Evidence:
    """The Bayes factor for equal rates in time, against a log ratio from Normal(0, width).

    The greater side has rate 1 the higher. With no events, BF01 is 1.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_poisson(41, 28010, 15, 19017).bf10:.2f}")
    2.36
    """
    data, prior, events = _model(events1, exposure1, events2, exposure2, width)
    return Evidence(np.where(events > 0, weigh(data, floats(0), prior, as_side(side)), 0.0)[()])


@documented
def estimate_poisson(
    events1: ArrayLike,
    exposure1: ArrayLike,
    events2: ArrayLike,
    exposure2: ArrayLike,
    *,
    side: Side | str = "two",
    width: ArrayLike = 1.0,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The logarithm of rate 1 over rate 2, under the alternative of `bayes_factor_poisson`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(np.exp(regbayes.estimate_poisson(41, 28010, 15, 19017)), 2))
    [1.78 1.03 3.21]
    """
    data, prior, _ = _model(events1, exposure1, events2, exposure2, width)
    return estimate_log_odds(data, prior, as_side(side), level)


def event_rates(events: Floats, exposure: Floats) -> Estimate:
    """Each rate by itself, with its 95% interval, under a flat prior."""
    return Estimate(*(floats(gammaincinv(events + 1, p) / exposure) for p in (0.5, 0.025, 0.975)))


def poisson_z(events1: float, exposure1: float, events2: float, exposure2: float) -> float:
    """The score test's statistic. There must be some events."""
    surplus = events1 * exposure2 - events2 * exposure1
    return float(surplus / np.sqrt((events1 + events2) * exposure1 * exposure2))
