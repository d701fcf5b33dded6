"""Change in paired yes-or-no answers. Only the pairs that changed tell which way it goes."""

from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.likelihoods import BinomialLogOdds
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.special import Kernel
from regbayes.priors import Beta
from regbayes.priors.smooth import FLAT
from regbayes.rates.binomial import bayes_factor
from regbayes.rates.log_odds import estimate_log_odds
from regbayes.sides import Side, as_side
from regbayes.tables.dirichlet import prior_count


def _checked(
    gained: ArrayLike, lost: ArrayLike, concentration: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    numbers = checks.count("gained", gained), checks.count("lost", lost), prior_count(concentration)
    checks.paired(*numbers)
    checks.count("gained + lost", numbers[0] + numbers[1])
    return numbers


@documented
def bayes_factor_change(
    gained: ArrayLike, lost: ArrayLike, *, side: Side | str = "two", concentration: ArrayLike = 1.0
) -> Evidence:
    """The Bayes factor for no net change in paired answers: McNemar's question.

    Under the null a change is as likely either way. Under the alternative the share of gains is
    Beta(concentration, concentration). The greater side has more gains.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_change(3, 17).bf10:.1f}")
    43.8
    """
    up, down, each = _checked(gained, lost, concentration)
    return bayes_factor(up, up + down, prior=Beta(each, each), side=side)


@documented
def estimate_change(
    gained: ArrayLike,
    lost: ArrayLike,
    *,
    side: Side | str = "two",
    concentration: ArrayLike = 1.0,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The paired log odds ratio, gains to losses, under the alternative of `bayes_factor_change`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(np.exp(regbayes.estimate_change(3, 17)), 2))
    [0.21 0.06 0.57]
    """
    up, down, each = _checked(gained, lost, concentration)
    checks.require(each >= 0.01, "concentration", each, "an estimate needs at least 0.01")
    # A beta prior on the share is so many more gains and losses, under a flat prior on log odds.
    half = floats(0.5)
    data = BinomialLogOdds(Kernel(up + each, down + each, half, half, (up - down) / 2))
    return estimate_log_odds(data, FLAT, as_side(side), level)
