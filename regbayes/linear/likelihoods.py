"""One stratum's likelihood as a function of its variance, with its fixed effects integrated out."""

from collections.abc import Iterator

import numpy as np

from regbayes.linear.grids import log_prior, log_product, log_width_priors, variance_grid
from regbayes.linear.rules import Effort, Scope, rules_for
from regbayes.linear.strata import Stratum
from regbayes.numerics.arrays import Floats, Mask


def log_likelihoods(
    stratum: Stratum,
    subsets: Mask,
    log_variances: Floats,
    inflations: Floats,
    widths: Floats,
    scope: Scope,
    effort: Effort,
) -> Iterator[tuple[Floats, float]]:
    """For each subset of the terms: a table of inflations by widths by variances, and its error."""
    rates = np.exp(-log_variances) / 2
    log_scale = -stratum.df / 2 * log_variances
    shape = (len(inflations), len(widths), len(rates))
    if stratum.orthogonal and stratum.terms:
        present, absent = _orthogonal_terms(stratum, rates, inflations, widths, scope)
        log_noise = log_scale - stratum.error * rates
        for subset in subsets:
            yield present[subset].sum(axis=0) + (log_noise + ~subset @ absent), 0.0
        return
    effort = effort._replace(for_each_node=20 * (len(rates) + len(inflations)))
    for subset in subsets:
        if not subset.any():
            yield np.broadcast_to(log_scale - stratum.total * rates, shape), 0.0
            continue
        fit = stratum.fit(np.compress(subset, stratum.terms).tolist())
        table, error = np.empty(shape), 0.0
        for rule, served in rules_for(fit, widths, scope, effort):
            pairs = np.broadcast_arrays(widths[served], inflations[:, None])
            log_priors = rule.log_priors(*(each.ravel() for each in pairs))
            log_values = rule.log_weights - np.outer(rates, rule.unexplained)
            table[:, served] = log_product(log_values, log_priors).T.reshape(shape[0], -1, shape[2])
            error = max(error, rule.error)
        yield table + log_scale, error


def _orthogonal_terms(
    stratum: Stratum, rates: Floats, inflations: Floats, widths: Floats, scope: Scope
) -> tuple[Floats, Floats]:
    """Each term is then a factor of the likelihood: one if it is in the model, and one if not."""
    lengths = (stratum.predictors**2).sum(axis=0)
    explained = lengths * (stratum.coefficients**2).sum(axis=1)
    squared_widths = (widths**2 / inflations[:, None]).ravel()
    narrow, wide = np.sqrt(squared_widths.min()), widths.max()
    present = np.empty((len(stratum.terms), len(squared_widths), len(rates)))
    absent = np.empty((len(stratum.terms), len(rates)))
    for position, term in enumerate(stratum.terms):
        own = stratum.owners == term
        squares, length = explained[own].sum(), lengths[own][0]
        degrees = int(own.sum()) * stratum.scores.shape[1]
        reach = (1 + squares / scope.least_variance) / length
        log_h, log_weights = variance_grid(narrow, wide, degrees, reach)
        growth = 1 + length * np.exp(log_h)
        log_weights = log_weights + log_prior(log_h) - degrees / 2 * np.log(growth)
        log_values = log_weights - rates[:, None] * (squares / growth)
        present[position] = log_product(log_values, log_width_priors(log_h, squared_widths)).T
        absent[position] = -squares * rates
    return present.reshape(len(present), len(inflations), len(widths), len(rates)), absent
