"""Meta-analysis: estimates from Normal(μ, se² + τ²).

Four models have equal prior weight: μ is 0 or has a prior, and τ is 0 (a fixed effect) or has a
prior (random effects).
"""

from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence, weigh
from regbayes.hierarchy import meta_inputs as inputs
from regbayes.hierarchy.mean import MeanPrior
from regbayes.hierarchy.normal import Estimates
from regbayes.hierarchy.posterior import SpreadPosterior, central, fixed_node, mean_posterior
from regbayes.hierarchy.spread import SPREAD_PRIORS, SpreadIntegral, SpreadPrior, log_given
from regbayes.hierarchy.study_effects import effect_quantiles
from regbayes.likelihoods import NormalEstimate
from regbayes.numerics.arrays import Floats, arrays_in, floats, in_blocks
from regbayes.numerics.distributions import mixture_quantiles
from regbayes.priors import Cauchy, Normal, Prior, StudentT
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side, as_side

TESTS: Final = ("averaged", "fixed", "random", "heterogeneity")
MAX_PRIORS: Final = 1000
DEFAULT_PRIOR: Final = Cauchy(np.sqrt(0.5))
DEFAULT_SPREAD: Final = 0.15


class MetaEstimate(NamedTuple):
    """The mean effect under three models, and `spread`, which is τ under random effects."""

    fixed: Estimate
    random: Estimate
    averaged: Estimate
    spread: Estimate


def checked_model(
    effects: ArrayLike, ses: ArrayLike, prior: Prior, spread: ArrayLike, spread_prior: str
) -> tuple[Estimates, SmoothPrior, SpreadPrior]:
    sizes, errors = inputs.studies(effects, ses)
    if not isinstance(prior, Cauchy | Normal | StudentT):
        raise KindError(f"prior is {prior!r}, but must be a Cauchy, Normal or StudentT prior.")
    placed = prior.placed(floats(0), NormalEstimate(sizes, errors))
    inputs.require_same_units("width", placed.width, errors)
    inputs.require_same_units("centre", placed.centre, errors, may_be_small=True)
    word = checks.word("spread_prior", spread_prior, SPREAD_PRIORS)
    return (
        Estimates(sizes, errors),
        placed,
        SpreadPrior(word, inputs.scale("spread", spread, errors)),
    )


def bayes_factor_meta(
    effects: ArrayLike,
    ses: ArrayLike,
    *,
    test: str = "averaged",
    side: Side | str = "two",
    prior: Prior = DEFAULT_PRIOR,
    spread: ArrayLike = DEFAULT_SPREAD,
    spread_prior: str = "invgamma",
) -> Evidence:
    """The Bayes factor for a meta-analysis's mean effect, or for its heterogeneity.

    The default priors suit standardised mean differences.

    Parameters
    ----------
    effects, ses : array_like
        Each study's estimate and its standard error.
    test : {"averaged", "fixed", "random", "heterogeneity"}, optional
        The null is a mean of 0, averaged over the fixed-effect and random-effects models or in one
        of them. For "heterogeneity" it is τ = 0, averaged over the models with and without a mean.
    side : {"two", "greater", "less"}, optional
        Where the mean lies under the alternative.
    prior : Cauchy, Normal or StudentT, optional
        The prior on the mean. Its parameters broadcast with `spread`, so a curve is one call.
    spread : array_like, optional
        The scale of the prior on τ, the SD of the studies' true effects.
    spread_prior : {"invgamma", "halfnormal", "halfcauchy"}, optional
        Its family. The inverse gamma has shape 1.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> effects, ses = [0.25, 0.41, 0.08, 0.33], [0.12, 0.2, 0.1, 0.15]
    >>> found = regbayes.bayes_factor_meta(effects, ses, prior=regbayes.Cauchy([0.3, 0.7]))
    >>> print(found.bf10.round(1))
    [6.9 4.1]
    """
    studies, placed, (word, scales) = checked_model(effects, ses, prior, spread, spread_prior)
    towards, null = as_side(side), checks.word("test", test, TESTS)
    shape = checks.paired(scales, *arrays_in(placed))
    if (count := int(np.prod(shape))) > MAX_PRIORS:
        raise InputError(f"There are {count:,} priors; the limit is {MAX_PRIORS:,}.")
    if null == "fixed":
        pooled = studies.slices(np.zeros(1))[0]
        log_bf01 = weigh(NormalEstimate(pooled.mode, pooled.width), floats(0), placed, towards)
        return Evidence(log_bf01 + 0 * scales)
    data = studies.effects.tobytes(), studies.ses.tobytes()
    spreads = np.broadcast_to(scales, shape)
    found = _log_marginals(*data, spreads.tobytes(), shape, word, placed, towards)
    fixed0, fixed1, random0, random1 = found
    models = {
        "averaged": ([fixed0, random0], [fixed1, random1]),
        "random": ([random0], [random1]),
        "heterogeneity": ([fixed0, fixed1], [random0, random1]),
    }
    checks.converged(found.sum(axis=0))
    return Evidence(inputs.log_odds(*models[null]))


# A sheet asks several tests of the same data, and asks again when another input changes.
@lru_cache(maxsize=16)
def _log_marginals(
    effects: bytes,
    ses: bytes,
    spreads: bytes,
    shape: tuple[int, ...],
    word: str,
    prior: SmoothPrior,
    side: Side,
) -> Floats:
    """Of the fixed-effect model without and with a mean, and then of the random-effects model."""
    studies = Estimates(np.frombuffer(effects), np.frombuffer(ses))

    def block(prior: SmoothPrior, scales: Floats) -> tuple[Floats, ...]:
        means, rows = (None, MeanPrior(prior, side)), np.arange(len(scales))
        spread = SpreadPrior(word, scales)
        fixed = [log_given(studies, mean, 0 * scales, rows) for mean in means]
        return *fixed, *(SpreadIntegral(studies, mean, spread).mesh().log_total for mean in means)

    return in_blocks(block, prior, np.frombuffer(spreads).reshape(1, *shape), size=200)[:, 0]


def _posterior(
    studies: Estimates, prior: SmoothPrior, spread: SpreadPrior, side: Side | str
) -> SpreadPosterior:
    inputs.require_single(spread.scales, *arrays_in(prior))
    mean = MeanPrior(prior, as_side(side))
    posterior = SpreadPosterior(studies, mean, SpreadPrior(spread.word, spread.scales[None]))
    inputs.log_odds([checks.converged(posterior.log_total)], [posterior.log_total])
    return posterior


def estimate_meta(
    effects: ArrayLike,
    ses: ArrayLike,
    *,
    side: Side | str = "two",
    prior: Prior = DEFAULT_PRIOR,
    spread: float = DEFAULT_SPREAD,
    spread_prior: str = "invgamma",
    level: float = 0.95,
) -> MetaEstimate:
    """The mean effect and the spread between studies, if there is an effect.

    Parameters
    ----------
    effects, ses, side, prior, spread, spread_prior
        As for `bayes_factor_meta`, but the settings are single numbers.
    level : float, optional
        The probability inside each central interval.

    Returns
    -------
    MetaEstimate
        The mean under the `fixed`, `random` and `averaged` models, and `spread`. Each is a
        posterior median with its interval.

    Examples
    --------
    >>> found = regbayes.estimate_meta([0.25, 0.41, 0.08, 0.33], [0.12, 0.2, 0.1, 0.15])
    >>> print("{:.2f} [{:.2f}, {:.2f}]".format(*found.averaged))
    0.21 [0.06, 0.38]
    """
    studies, placed, scale = checked_model(effects, ses, prior, spread, spread_prior)
    probabilities = central(level)
    with np.errstate(all="ignore"):
        posterior = _posterior(studies, placed, scale, side)
        fixed, random = (
            mean_posterior(nodes, posterior.mean)
            for nodes in (fixed_node(studies, posterior.mean), posterior.nodes)
        )
        models = [fixed], [random], [fixed, random]
        found = [mixture_quantiles(parts, probabilities) for parts in models]
        found.append(posterior.quantiles(probabilities))
    checks.converged(floats(np.sum(found)))
    return MetaEstimate(*(Estimate(*each) for each in found))


def meta_studies(
    effects: ArrayLike,
    ses: ArrayLike,
    *,
    side: Side | str = "two",
    prior: Prior = DEFAULT_PRIOR,
    spread: float = DEFAULT_SPREAD,
    spread_prior: str = "invgamma",
    level: float = 0.95,
) -> Estimate:
    """Each study's true effect, shrunk toward the others, under the random-effects model.

    Parameters
    ----------
    effects, ses, side, prior, spread, spread_prior
        As for `bayes_factor_meta`, but the settings are single numbers.
    level : float, optional
        The probability inside the central interval.

    Returns
    -------
    Estimate
        The posterior medians and intervals, with an element for each study.

    Examples
    --------
    >>> found = regbayes.meta_studies([0.25, 0.41, 0.08, 0.33], [0.12, 0.2, 0.1, 0.15])
    >>> print(found.median.round(2))
    [0.23 0.27 0.15 0.26]
    """
    studies, placed, scale = checked_model(effects, ses, prior, spread, spread_prior)
    probabilities = central(level)
    with np.errstate(all="ignore"):
        found = effect_quantiles(studies, _posterior(studies, placed, scale, side), probabilities)
    checks.converged(found.sum())
    return Estimate(*found)
