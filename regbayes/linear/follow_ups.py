"""After an ANOVA: which levels differ, simple effects, and a predicted order."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import log
from typing import NamedTuple

import numpy as np

from regbayes.effects.g_prior import log_best_fit, log_mean_shrinkage
from regbayes.errors import InputError
from regbayes.linear.anova import Anova, analysed
from regbayes.linear.design import Design
from regbayes.linear.means import (
    Groups,
    levels_of_participants,
    participants_means,
    summarised,
    within_groups,
)
from regbayes.linear.order import Means, log_bf01_any_order, log_bf01_order
from regbayes.numerics.arrays import Floats, Index, Mask


class Pairs(NamedTuple):
    """A t test for each pair of levels, first less second. NaN marks one that cannot be made."""

    first: Index
    second: Index
    differences: Floats
    log_bf01: Floats
    log_prior_odds: float  # Of no difference. They give even odds that all the levels are equal.

    @property
    def log_posterior_odds(self) -> Floats:
        return self.log_bf01 + self.log_prior_odds


def _pairs(levels: int, tests: Sequence[tuple[float, float, float, float]], width: float) -> Pairs:
    """Each test is a difference, its error's sum of squares and df, and its effective size."""
    differences, squares, df, sizes = np.transpose(tests)
    usable = (df >= 1) & (sizes > 0) & (squares > 1e-24 * sizes * differences**2) & (squares > 0)
    odds = (sizes * differences**2)[usable] / squares[usable]
    model = odds, np.ones(len(odds)), df[usable]
    log_bf01 = np.full(len(tests), np.nan)
    if usable.any():
        # Two levels at ±width / √2 are √2 × width apart.
        gain = sizes[usable] * 2 * width**2
        log_bf01[usable] = -log_best_fit(*model) - log_mean_shrinkage(*model, gain)
    equal = 0.5 ** (2 / levels)  # Westfall, Johnson and Utts (1997).
    return Pairs(*np.triu_indices(levels, 1), differences, log_bf01, log(equal / (1 - equal)))


def pairs_of_groups(groups: Groups, width: float) -> Pairs:
    sizes, means, sds = groups
    squares = (sizes - 1) * sds**2
    tests = [
        (
            means[a] - means[b],
            squares[a] + squares[b],
            sizes[a] + sizes[b] - 2,
            1 / (1 / sizes[a] + 1 / sizes[b]),
        )
        for a, b in combinations(range(len(sizes)), 2)
    ]
    return _pairs(len(sizes), tests, width)


def pairs_of(design: Design, factor: int, width: float) -> Pairs:
    """On each participant's means over the other factors, adjusted for any covariates."""
    levels, count = len(design.factors[factor].levels), len(design.groups)
    if design.factors[factor].within:
        means = participants_means(design, [factor])
        gaps = [means[:, a] - means[:, b] for a, b in combinations(range(levels), 2)]
        return _pairs(levels, [(x.mean(), count * x.var(), count - 1, count) for x in gaps], width)
    scores, codes = participants_means(design, []), levels_of_participants(design, factor)
    if not design.covariate_names:
        return pairs_of_groups(summarised(scores, codes), width)
    tests = []
    for a, b in combinations(range(levels), 2):
        rows = (codes == a) | (codes == b)
        tests.append(_adjusted(scores[rows], codes[rows] == a, design.covariates[rows]))
    return _pairs(levels, tests, width)


def _adjusted(
    scores: Floats, is_first: Mask, covariates: Floats
) -> tuple[float, float, float, float]:
    """The covariates' slopes have a flat prior, so they can be projected out."""
    table = np.column_stack([is_first, scores, covariates])
    table = table - table.mean(axis=0)
    known = table[:, 2:] / np.maximum(abs(table[:, 2:]).max(axis=0), 1e-300)
    slopes, _, rank, _ = np.linalg.lstsq(known, table[:, :2])
    group, score = (table[:, :2] - known @ slopes).T
    size = float(group @ group)
    if size < 1e-9:
        return np.nan, 0, 0, 0
    difference = float(group @ score) / size
    left = score - difference * group
    return difference, float(left @ left), len(scores) - 2 - int(rank), size


class SimpleEffect(NamedTuple):
    """One factor, at one level of each of some others. `found` is None if it cannot be tested."""

    factor: int
    at: dict[int, int]
    found: Anova | None


def simple_effects(
    design: Design, factor: int, others: Sequence[int], width: float
) -> Iterator[SimpleEffect]:
    """Each is a one-way ANOVA on the participants' means at those levels."""
    for levels in product(*(range(len(design.factors[other].levels)) for other in others)):
        at = dict(zip(others, levels, strict=True))
        try:
            found = analysed(_one_way(design, factor, at), width, random_slopes=True)
        except InputError:
            found = None
        yield SimpleEffect(factor, at, found)


def _one_way(design: Design, factor: int, at: dict[int, int]) -> Design:
    own = design.factors[factor]
    repeated = [other for other in at if design.factors[other].within]
    rows = np.ones(len(design.groups), dtype=bool)
    for other in at.keys() - repeated:
        rows &= levels_of_participants(design, other) == at[other]
    means = participants_means(design, [*repeated, factor] if own.within else repeated)[rows]
    for other in repeated:
        means = means[:, at[other]]
    scores = means.reshape(len(means), -1)
    if own.within:
        return Design((own,), scores, np.zeros(len(scores), np.intp), (), scores[:, :0])
    groups = levels_of_participants(design, factor)[rows]
    return Design((own,), scores, groups, design.covariate_names, design.covariates[rows])


class Order(NamedTuple):
    """ln BF01 for equal means against the order, and for means in any order against it."""

    log_bf01: float
    log_bf_any: float


def order_of_groups(groups: Groups, rising: Sequence[int], width: float) -> Order:
    sizes, means, sds = groups
    squares = float((sizes - 1) @ sds**2)
    return _order(sizes, means, squares, int(sizes.sum()) - len(sizes), rising, width)


def order_of(design: Design, factor: int, rising: Sequence[int], width: float) -> Order:
    """Of a factor's unweighted means, against its own error. Other effects have flat priors."""
    counts, levels = np.bincount(design.groups), len(rising)
    if design.factors[factor].within:
        means = participants_means(design, [factor])
        values = np.array([summarised(each, design.groups).means.mean() for each in means.T])
        residuals = within_groups(means - means.mean(axis=1, keepdims=True), design.groups)
        sizes = np.full(levels, len(counts) ** 2 / (1 / counts).sum())
        df = (len(means) - len(counts)) * (levels - 1)
    else:
        means = participants_means(design, [])
        level_of = np.empty(len(counts), np.intp)
        level_of[design.groups] = levels_of_participants(design, factor)
        each = len(counts) / levels
        values = np.bincount(level_of, summarised(means, design.groups).means) / each
        residuals = within_groups(means[:, None], design.groups)
        sizes, df = each**2 / np.bincount(level_of, 1 / counts), len(means) - len(counts)
    squares = float(np.vdot(residuals, residuals))
    if squares <= 1e-22 * design.scores.size * design.scores.var():
        raise InputError("The participants' means do not vary, so an order cannot be tested.")
    return _order(sizes, values, squares, df, rising, width)


def _order(
    sizes: Floats, values: Floats, squares: float, df: int, rising: Sequence[int], width: float
) -> Order:
    scaled = (values - values[0]) / np.sqrt(squares)
    means = Means(sizes[list(rising)], scaled[list(rising)], df + len(sizes) - 1)
    log_bf01 = float(log_bf01_order(means, np.array([width]))[0])
    return Order(log_bf01, log_bf01 - log_bf01_any_order(means, width))
