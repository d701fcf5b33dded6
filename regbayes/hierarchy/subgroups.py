"""Whether the subgroups of a meta-analysis differ.

Study i of subgroup g is Normal(μ + α_g, se² + τ²). Under the null every α is 0. Under the
alternative they are independent and normal. Each hypothesis gives even odds to τ = 0 and to the
prior on τ, as the test of the mean does.
"""

from collections.abc import Hashable, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.estimates import Estimate
from regbayes.evidence import Evidence
from regbayes.hierarchy import meta_inputs as inputs
from regbayes.hierarchy.mean import MeanPrior
from regbayes.hierarchy.meta import (
    DEFAULT_PRIOR,
    DEFAULT_SPREAD,
    bayes_factor_meta,
    checked_model,
    estimate_meta,
)
from regbayes.hierarchy.normal import Bells, Estimates
from regbayes.hierarchy.spread import SpreadIntegral, SpreadPrior
from regbayes.numerics.arrays import Floats, Index, arrays_in, floats, in_blocks
from regbayes.numerics.places import Place
from regbayes.priors import Prior
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side

MAX_SUBGROUPS: Final = 30
MAX_PRIORS: Final = 200
DEFAULT_DIFFERENCE: Final = float(DEFAULT_PRIOR.width) / 2


def _bells(subgroups: Sequence[Estimates], tau: Floats, difference: Floats) -> Bells:
    """Given τ each subgroup is one estimate of μ + α, so averaging over α only widens it."""
    distinct, which = np.unique(tau, return_inverse=True)
    parts = [subgroup.slices(distinct) for subgroup in subgroups]
    modes = np.array([part.mode for part in parts])[:, which]
    variances = np.array([part.width for part in parts])[:, which] ** 2
    weights = 1 / (variances + difference**2 / 2)
    precision = weights.sum(axis=0)
    mode = (weights * modes).sum(axis=0) / precision
    misfit = (np.log(weights * variances) - weights * (modes - mode) ** 2).sum(axis=0) / 2
    log_height = np.sum([part.log_height for part in parts], axis=0)[which] + misfit
    return Bells(mode, precision**-0.5, log_height)


def bayes_factor_subgroups(
    effects: ArrayLike,
    ses: ArrayLike,
    subgroups: Sequence[Hashable],
    *,
    difference: ArrayLike = DEFAULT_DIFFERENCE,
    prior: Prior = DEFAULT_PRIOR,
    spread: ArrayLike = DEFAULT_SPREAD,
    spread_prior: str = "invgamma",
) -> Evidence:
    """The Bayes factor for one mean effect in all subgroups, against a mean for each.

    Parameters
    ----------
    effects, ses, prior, spread, spread_prior
        As for `bayes_factor_meta`. The subgroups share one τ.
    subgroups : sequence
        Each study's subgroup, as a label or a number.
    difference : array_like, optional
        The SD of the normal prior on the difference between two subgroups' means.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> effects, ses = [0.55, 0.61, 0.08, 0.03], [0.12, 0.2, 0.1, 0.15]
    >>> found = regbayes.bayes_factor_subgroups(effects, ses, ["lab", "lab", "field", "field"])
    >>> print(f"{found.bf10:.1f}")
    17.5
    """
    studies, placed, (word, scale) = checked_model(effects, ses, prior, spread, spread_prior)
    members = _members(subgroups, len(studies.effects)).values()
    parts = [Estimates(studies.effects[own], studies.ses[own]) for own in members]
    sds = inputs.scale("difference", difference, studies.ses)
    shape = checks.paired(sds, scale, *arrays_in(placed))
    if (count := int(np.prod(shape))) > MAX_PRIORS:
        raise InputError(f"There are {count:,} priors; the limit is {MAX_PRIORS}.")

    def log_marginal(prior: SmoothPrior, scales: Floats, differences: Floats) -> Floats:
        mean, spreads = MeanPrior(prior, Side.TWO), SpreadPrior(word, scales + 0 * differences)

        def log_given(tau: Floats, rows: Index) -> Floats:
            return _bells(parts, tau, differences[rows]).log_marginal(mean[rows])

        def log_integrand(row: Index, anchor: Place, offset: Floats) -> Floats:
            tau = np.maximum(anchor.real + offset, 0)
            log_values = log_given(tau.ravel(), np.broadcast_to(row, tau.shape).ravel())
            return log_values.reshape(tau.shape) + spreads.log_density(row, tau)

        fixed = log_given(0 * differences, np.arange(len(differences)))
        random = SpreadIntegral(studies, mean, spreads).mesh(log_integrand).log_total
        return floats(np.logaddexp(fixed, random))

    # The null is the same model, with no room for a difference.
    both = np.array([np.zeros(shape), np.broadcast_to(sds, shape)])
    null, alternative = in_blocks(log_marginal, placed, scale, both)
    checks.converged(null + alternative)
    return Evidence(inputs.log_odds([null], [alternative]))


class Subgroup(NamedTuple):
    label: Hashable
    studies: int
    log_bf01: float
    mean: Estimate


def subgroup_means(
    effects: ArrayLike,
    ses: ArrayLike,
    subgroups: Sequence[Hashable],
    *,
    side: Side | str = "two",
    prior: Prior = DEFAULT_PRIOR,
    spread: float = DEFAULT_SPREAD,
    spread_prior: str = "invgamma",
    level: float = 0.95,
) -> list[Subgroup]:
    """A meta-analysis of each subgroup alone, with its own τ, in the order of first appearance.

    Parameters
    ----------
    effects, ses, side, prior, spread, spread_prior, level
        As for `estimate_meta`.
    subgroups : sequence
        Each study's subgroup, as a label or a number.

    Returns
    -------
    list of Subgroup
        Its `label`, its number of `studies`, `log_bf01` for a mean of 0, and its `mean`. Both are
        averaged over the fixed-effect and random-effects models.

    Examples
    --------
    >>> effects, ses = [0.55, 0.61, 0.08, 0.03], [0.12, 0.2, 0.1, 0.15]
    >>> for each in regbayes.subgroup_means(effects, ses, ["lab", "lab", "field", "field"]):
    ...     print(each.label, np.round(each.mean, 2))
    lab [0.55 0.25 0.8 ]
    field [ 0.06 -0.16  0.27]
    """
    sizes, errors = inputs.studies(effects, ses)
    model: dict[str, Any] = {
        "side": side,
        "prior": prior,
        "spread": spread,
        "spread_prior": spread_prior,
    }
    found = []
    for label, own in _members(subgroups, len(sizes)).items():
        mean = estimate_meta(sizes[own], errors[own], **model, level=level).averaged
        log_bf01 = bayes_factor_meta(sizes[own], errors[own], **model).log_bf01
        found.append(Subgroup(label, len(own), float(log_bf01), mean))
    return found


def _members(subgroups: Sequence[Hashable], count: int) -> dict[Hashable, list[int]]:
    if len(subgroups) != count:
        raise KindError("subgroups must be a list with one label for each study.")
    members: dict[Hashable, list[int]] = {}
    for at, label in enumerate(subgroups):
        members.setdefault(label, []).append(at)
    if not 2 <= len(members) <= MAX_SUBGROUPS:
        raise InputError(
            f"The number of subgroups is {len(members):,}, but must be from 2 to {MAX_SUBGROUPS}."
        )
    return members
