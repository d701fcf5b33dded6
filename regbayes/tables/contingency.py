"""Independence in a table of counts, after Gunel and Dickey (1974).

Every plan's Bayes factor is a ratio of gamma functions. Their large parts add up to one deviance,
which is found from exact residuals; what is left are rising factorials of a few steps.
"""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import KindError
from regbayes.estimates import Estimate, posterior_estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.likelihoods import Binomial
from regbayes.likelihoods.odds_ratio import LogOddsRatio
from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.beta_tails import BetaAt
from regbayes.numerics.places import Place, cross_difference, place
from regbayes.numerics.quadrature import Feature, log_integral
from regbayes.numerics.special import (
    LOG_2,
    Kernel,
    deviance,
    log_beta_spread,
    log_gamma_spread,
    log_rising,
)
from regbayes.priors import Window
from regbayes.sides import Side, as_side
from regbayes.tables.dirichlet import cell_counts, for_each_prior, prior_count, row_shares

PLANS: Final = ("rows", "columns", "joint", "poisson", "hypergeometric")
# No table within the limits has any posterior mass beyond these log odds.
_FAR = 200.0
_FLAT_SD = floats(1e8)
_ONE_SIDED_TERMS = 200


def checked_table(table: ArrayLike, only_two_by_two: str = "") -> Floats:
    counts = cell_counts(table)
    if counts.ndim != 2 or min(counts.shape) < 2:
        raise KindError("The table needs at least 2 rows and 2 columns of counts, and no totals.")
    if only_two_by_two and counts.shape != (2, 2):
        rows, columns = counts.shape
        raise KindError(f"The table is {rows} by {columns}, but {only_two_by_two} needs 2 by 2.")
    return counts


def _prior_count(concentration: ArrayLike, cells: int) -> Floats:
    """The null's prior has 1 + cells (concentration - 1) counts in a margin of so many cells."""
    count = prior_count(concentration)
    rule = f"must be above {1 - 1 / cells:.4g} for this table and plan, or the null has no prior"
    checks.require(cells * (count - 1) + 1 > 1e-9, "concentration", count, rule)
    return count


@documented
def bayes_factor_table(
    table: ArrayLike,
    *,
    plan: str = "rows",
    side: Side | str = "two",
    concentration: ArrayLike = 1.0,
) -> Evidence:
    """The Bayes factor for independence of a table's rows and columns.

    One side, and the hypergeometric plan, need a 2 × 2 table. The greater side is an odds ratio
    above 1.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_table([[50, 48], [21, 41]], plan='joint').bf10:.2f}")
    2.67
    """
    name, towards = checks.word("plan", plan, PLANS), as_side(side)
    both_fixed, one_sided = name == "hypergeometric", towards is not Side.TWO
    counts = checked_table(
        table, "one side" if one_sided else ("the hypergeometric plan" if both_fixed else "")
    )
    counts = counts.T if name == "columns" else counts
    each = _prior_count(concentration, len(counts) if name in PLANS[:2] else max(counts.shape))
    terms = counts.size + _ONE_SIDED_TERMS * one_sided
    if both_fixed and np.any(each != 1):
        terms += int(_rival_tables(counts))

    def log_bf01(a: Floats) -> Floats:
        log_density = _log_density_at_independence(counts, a)
        if both_fixed:
            log_rest = _log_hypergeometric(counts, a, log_density)
        else:
            log_rest = _log_margins(counts, a, name) - _log_density_at_independence(0 * counts, a)
        if not one_sided:
            return log_density + log_rest
        # Against the data, the tail over the density stays moderate where both underflow.
        sign, log_ratio = _log_far_tail(counts, a)
        log_near = np.log1p(-np.exp(log_density + log_ratio))
        return log_rest - LOG_2 + np.where(sign == towards.sign, log_density - log_near, -log_ratio)

    return Evidence(for_each_prior(log_bf01, each, terms) * (counts.sum() > 0) + 0.0)


def _posterior(counts: Floats, a: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The cells plus `a`, their row and column totals, and their surplus over independence."""
    (height, width), a = counts.shape, a[:, None, None]
    rows, columns, total = counts.sum(axis=1)[:, None], counts.sum(axis=0), floats(counts.sum())
    by_prior = total + counts.size * counts - height * rows - width * columns
    surplus = cross_difference(counts, total, rows, columns) + a * by_prior
    return counts + a, rows + width * a, columns + height * a, surplus / (total + counts.size * a)


def _log_density_at_independence(counts: Floats, a: Floats) -> Floats:
    """Of the log odds ratios, under the Dirichlet posterior."""
    cells, rows, columns, surplus = _posterior(counts, a)
    total = rows.sum(axis=1, keepdims=True)
    flat = [each.reshape(len(a), -1) for each in (rows, columns, total, cells)]
    spreads = log_gamma_spread(np.hstack(flat))
    margins = sum(counts.shape)
    misfit = deviance(cells, rows * columns / total, surplus).sum(axis=(1, 2))
    return floats(spreads[:, :margins].sum(axis=1) - spreads[:, margins:].sum(axis=1) - misfit)


def _log_margins(counts: Floats, a: Floats, plan: str) -> Floats:
    """What the plan adds to the density at independence: after the data, less before them."""
    both = np.array([counts, 0 * counts])
    starts, steps, signs = [], [], []
    for free in [both] if plan in PLANS[:2] else [both, both.swapaxes(1, 2)]:
        height, width = free.shape[1:]
        margin = free.sum(axis=1)[:, None] + (height * (a[:, None] - 1) + 1)
        starts += [margin.sum(axis=2, keepdims=True), margin]
        steps += [width * (height - 1)] + [height - 1] * width
        signs += [1] + [-1] * width
    found = log_rising(np.concatenate(starts, axis=2), floats(steps)) @ signs
    if plan == "poisson":
        df = (len(counts) - 1) * (counts.shape[1] - 1)
        weight = both.sum(axis=(1, 2))[:, None] + counts.size * a
        found += df * np.log(weight) - log_rising(weight - df, df)
    return floats(found[0] - found[1])


def _rival_tables(counts: Floats) -> Floats:
    """How many tables have these margins."""
    return floats(min(*counts.sum(axis=0), *counts.sum(axis=1)) + 1)


def _log_hypergeometric(counts: Floats, a: Floats, log_density: Floats) -> Floats:
    """ln BF01 less `log_density`: the table's probability over its share of the prior weights."""
    margins = np.concatenate([counts.sum(axis=0), counts.sum(axis=1)])
    log_rest = np.log(counts.sum() + np.arange(1, 4)).sum() - np.log1p(margins).sum()
    log_rest += _log_density_at_independence(counts, np.ones(1)) - log_density
    if np.all(a == 1):
        return floats(log_rest + np.log(_rival_tables(counts)))
    (first, second), (third, fourth) = counts
    behind = min(first, fourth)
    shifts, lift = np.arange(-behind, min(second, third)), a[:, None] - 1
    log_steps = np.log1p(lift / (first + shifts + 1)) + np.log1p(lift / (fourth + shifts + 1))
    log_steps -= np.log1p(lift / (second - shifts)) + np.log1p(lift / (third - shifts))
    log_weights = np.cumsum(np.hstack([0 * lift, log_steps]), axis=1)
    top = log_weights.max(axis=1)
    log_sum = np.log(np.exp(log_weights - top[:, None]).sum(axis=1))
    return floats(log_rest + log_sum + (top - log_weights[:, int(behind)]))


def _log_far_tail(counts: Floats, a: Floats) -> tuple[Floats, Floats]:
    """The sign of the log odds ratio, and the posterior's other side over its density at 0.

    That is the mean, over the pooled log odds, of one row's tail over its density. The vaguer row
    gives the smoother integrand.
    """
    cells, rows, columns, surplus = _posterior(counts, a)
    case = np.arange(len(a))
    row = (cells.prod(axis=2) / rows[..., 0]).argmin(axis=1)
    short = surplus[case, row].argmin(axis=1)
    up, down = columns[case, 0, short], columns[case, 0, 1 - short]
    pooled = Kernel(up, down, up / (up + down), down / (up + down), floats(0))
    own = (cells[case, row, short], cells[case, row, 1 - short], surplus[case, row, short])
    middle = Feature(place(0.0), np.sqrt(1 / up + 1 / down))
    log_area = log_integral(_log_tail_joint, (pooled, *own), [middle], place(-_FAR), place(_FAR))
    return np.where(row == short, -1.0, 1.0), log_area - log_beta_spread(up, down)


def _log_tail_joint(
    anchor: Place, offset: Floats, pooled: Kernel, up: Floats, down: Floats, surplus: Floats
) -> Floats:
    log_odds = anchor.real + offset
    raised = pooled.rate * np.exp(log_odds)
    rate, rest = raised / (pooled.rest + raised), pooled.rest / (pooled.rest + raised)
    excess = surplus - (up + down) * np.expm1(log_odds) * pooled.rate * rest
    tail = BetaAt(up, down, rate, rest, excess).upper_tail()
    return pooled.log_ratio_by_odds(log_odds) + tail.log_ratio


@documented
def estimate_table(
    table: ArrayLike,
    *,
    side: Side | str = "two",
    concentration: ArrayLike = 1.0,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The log odds ratio of a 2 × 2 table, under the Dirichlet prior of `bayes_factor_table`.

    For a larger table, see `table_proportions`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(np.exp(regbayes.estimate_table([[50, 48], [21, 41]])), 2))
    [2.   1.05 3.89]
    """
    counts, each = checked_table(table, "an odds ratio"), _prior_count(concentration, 2)
    # A beta prior on a rate is so many more hits and misses, under a flat prior on its log odds.
    first, second = (Binomial(row[0] + each, row.sum() + 2 * each) for row in counts)
    data = LogOddsRatio(first, second, _FLAT_SD)
    return posterior_estimate(data, Window(_FAR), as_side(side), level)


@documented
def table_proportions(
    table: ArrayLike, *, concentration: ArrayLike = 1.0, level: ArrayLike = 0.95
) -> Estimate:
    """Each cell's true share of its row, under the Dirichlet prior of `bayes_factor_table`.

    Returns
    -------
    Estimate
        Each field has the table's shape.

    Examples
    --------
    >>> regbayes.table_proportions([[10, 3], [4, 8], [6, 6]]).median[:, 0].round(2)
    array([0.74, 0.35, 0.5 ])
    """
    return row_shares(checked_table(table), concentration, level)
