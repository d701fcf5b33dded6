"""Quadrature over the variances of one stratum's fixed effects.

Each block of coefficients has a variance h, in units of the stratum's own variance v. Its prior is
InvGamma(½, width² / 2), divided by the stratum's inflation. Given every h, the likelihood is
v^(-df/2) exp(-unexplained / 2v) times a volume. A rule keeps only those two numbers for each node,
and what the prior needs, so that v, the inflation and the width can all vary afterwards.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod
from typing import Final, NamedTuple

import numpy as np

from regbayes.effects.linear_models import DEFAULT_WIDTHS
from regbayes.linear.grids import log_prior, log_sum, variance_grid
from regbayes.linear.strata import Fit
from regbayes.numerics.arrays import Floats, Index, floats
from regbayes.numerics.distributions import gauss_rule

COVARIATE_WIDTH: Final = DEFAULT_WIDTHS["regression"]
# Nodes on each axis of a product rule, by the number of axes.
_GAUSS_ORDERS: Final = {2: (6, 9, 16), 3: (6, 8, 12), 4: (5, 7, 9), 5: (4, 5, 7)}
# Unchecked, for a curve. Rules in the shrinkage need fewer nodes than those for several widths.
_ROUGH_ORDERS: Final = {2: 9, 3: 6, 4: 5}
_ROUGH_ORDERS_IN_SHRINKAGE: Final = {2: 5, 3: 4, 4: 3}
_GAUSS_TOLERANCE: Final = 3e-6
# Korobov lattices: the points, and the multiplier with the least worst-case error in 16 dimensions.
_LATTICES: Final = ((127, 6), (509, 130), (2039, 288), (8191, 3842))
_LATTICE_TOLERANCE: Final = 1e-3
# Beyond the likely cases a lattice is thin, which its shifts do not show. This was measured.
_UNSEEN_ERROR: Final = 2e-3
_SHIFTS: Final = 4
_TEMPERING: Final = 0.9


class Rule(NamedTuple):
    log_weights: Floats  # With the volume, and the part of the prior that no width changes.
    unexplained: Floats
    precision: Floats  # The sum of 1 / h over the blocks that take the width.
    blocks: int  # How many do.
    covariate_precision: Floats | None = None
    error: float = 0.0  # Its estimate of its relative error.

    def log_priors(self, widths: Floats, inflations: Floats) -> Floats:
        """The rest of the prior. It has a row for each node, and a column for each pair given."""
        squares = widths**2 / inflations
        result = self.blocks * np.log(squares) / 2 - np.outer(self.precision, squares / 2)
        if self.covariate_precision is not None:
            squares = COVARIATE_WIDTH**2 / inflations
            result += np.log(squares) / 2 - np.outer(self.covariate_precision, squares / 2)
        return np.asarray(result)

    def log_terms(self, df: int, widths: Floats, cases: "Cases") -> Floats:
        """What each node adds to the marginal likelihood, if v is free to take any value."""
        log_fits = -df / 2 * np.log(self.unexplained[:, None] + cases.extras)
        return self.log_weights[:, None] + log_fits + self.log_priors(widths, cases.inflations)


class Cases(NamedTuple):
    """Where a rule is most needed. Other strata may push this one's variance from its own fit.

    That acts as would `extras` in its sum of squares.
    """

    inflations: Floats
    extras: Floats


ALONE: Final = Cases(np.ones(1), np.zeros(1))


class Scope(NamedTuple):
    """The variances and inflations that a rule must serve."""

    least_variance: float
    largest_inflation: float = 1.0
    likely: Callable[[Fit], Cases] = lambda _: ALONE


class Effort(NamedTuple):
    """What may be spent on one rule, in multiplications. A rough rule is not checked."""

    budget: float
    rough: bool = False
    for_each_node: float = 0  # What the caller will spend.


def _affordable(fit: Fit, effort: Effort) -> float:
    """How many nodes. Small matrices cost far more than their multiplications."""
    size = sum(fit.coefficients.shape)
    return effort.budget / (size**3 / 6 + 12 * size**2 + 400 + effort.for_each_node)


def _rule(fit: Fit, log_h: Floats, log_weights: Floats) -> Rule:
    """`log_h` has a row for each node."""
    h = np.exp(log_h)
    log_volume, shrunk = _one_block(fit, h) if h.shape[1] == 1 else _several_blocks(fit, h)
    blocks = h.shape[1] - fit.has_covariates
    return Rule(
        log_weights + log_prior(log_h).sum(axis=1) - fit.coefficients.shape[1] * log_volume,
        fit.error + shrunk,
        (1 / h[:, :blocks]).sum(axis=1),
        blocks,
        1 / h[:, -1] if fit.has_covariates else None,
    )


def _one_block(fit: Fit, h: Floats) -> tuple[Floats, Floats]:
    variances, axes = np.linalg.eigh(fit.covariance)
    squares = ((axes.T @ fit.coefficients) ** 2).sum(axis=1)
    return np.log1p(h / variances).sum(axis=1) / 2, 1 / (variances + h) @ squares


def _several_blocks(fit: Fit, h: Floats) -> tuple[Floats, Floats]:
    """ln |I + H X'X| / 2, and b' (covariance + H)⁻¹ b: what shrinkage adds to the error.

    With b as a border, Cholesky's method also solves for it. No step subtracts from the total sum
    of squares, so a close fit keeps its digits.
    """
    size, width = fit.coefficients.shape
    bordered = 1e200 * np.eye(size + width)
    bordered[:size, :size], bordered[size:, :size] = fit.covariance, fit.coefficients.T
    diagonal = np.arange(size)
    log_volume, shrunk = np.empty((2, len(h)))
    step = max(1, 2**17 // bordered.size)
    for start in range(0, len(h), step):
        rows = slice(start, start + step)
        matrices = np.repeat(bordered[None], len(h[rows]), axis=0)
        matrices[:, diagonal, diagonal] += h[rows][:, fit.blocks]
        roots = np.linalg.cholesky(matrices)
        log_volume[rows] = np.log(roots[:, diagonal, diagonal]).sum(axis=1)
        shrunk[rows] = (roots[:, size:, :size] ** 2).sum(axis=(1, 2))
    return log_volume - np.linalg.slogdet(fit.covariance)[1] / 2, shrunk


def _product(fit: Fit, axes: Sequence[tuple[Floats, Floats]]) -> Rule:
    picks = np.indices([len(nodes) for nodes, _ in axes]).reshape(len(axes), -1)
    log_h, log_weights = np.array(
        [(nodes[pick], weights[pick]) for (nodes, weights), pick in zip(axes, picks, strict=True)]
    ).transpose(1, 2, 0)
    return _rule(fit, log_h, log_weights.sum(axis=1))


def _block_sums(fit: Fit, values: Floats) -> Floats:
    return np.asarray(np.bincount(fit.blocks, values), float)


def _degrees(fit: Fit) -> Index:
    return np.bincount(fit.blocks) * int(fit.coefficients.shape[1])


def _block_widths(fit: Fit, width: float) -> Floats:
    widths = np.full(fit.blocks.max() + 1, width)
    if fit.has_covariates:
        widths[-1] = COVARIATE_WIDTH
    return widths


def _reach(fit: Fit, least_variance: float) -> Floats:
    """For each block, an h beyond which the likelihood only falls."""
    squares = (fit.coefficients**2).sum(axis=1) / least_variance
    return _block_sums(fit, squares + np.diag(fit.covariance))


def rules_for(
    fit: Fit, widths: Floats, scope: Scope, effort: Effort
) -> Iterator[tuple[Rule, slice]]:
    """Rules, each with the widths that it serves."""
    degrees, reach = _degrees(fit), _reach(fit, scope.least_variance)
    cases = scope.likely(fit)
    # A long grid of inflations makes a product of trapezoids too slow for many widths.
    if len(degrees) <= (1 if effort.rough and scope.largest_inflation > 1 else 2):
        narrow = _block_widths(fit, widths.min()) / np.sqrt(scope.largest_inflation)
        wide = _block_widths(fit, widths.max())
        axes = [variance_grid(*each) for each in zip(narrow, wide, degrees, reach, strict=True)]
        if len(axes) == 1 or prod(len(nodes) for nodes, _ in axes) <= _affordable(fit, effort):
            yield _product(fit, axes), slice(None)
            return
    blocks = _blocks_at_mode(fit, float(np.median(widths)), cases)
    for position, width in enumerate(widths.tolist()):
        squares = np.outer(1 / cases.inflations, _block_widths(fit, width) ** 2)[..., None]
        start = np.log(squares.min() / (degrees.max() + 1)) - 4
        step = min(0.3 if effort.rough else 0.15, 0.5 / np.sqrt(degrees.max()))
        log_h = np.arange(start, np.log(max(reach.max(), squares.max())) + 18, step)
        profiles = _Profiles(blocks, squares, log_h)
        yield _fitted_rule(fit, profiles, width, cases, effort), slice(position, position + 1)


class _Blocks(NamedTuple):
    """Each block as if it stood alone, with the others at their mode. A row for each block."""

    variances: Floats  # Of its coefficients, so that it is shrunk by half at this h.
    odds: Floats  # Their squares, over what they leave unexplained. A table for each case.
    degrees: Index
    df: int


def _blocks_at_mode(fit: Fit, width: float, cases: Cases) -> _Blocks:
    degrees, sizes = _degrees(fit), np.bincount(fit.blocks)
    typical = _block_widths(fit, width) ** 2 / np.median(cases.inflations)
    errors = fit.error + cases.extras + 1e-30
    error = float(np.median(errors))
    explained = _block_sums(fit, (fit.coefficients**2).sum(axis=1))
    following = (explained * fit.df / error + typical) / (degrees + 1)
    for _ in range(4):  # MacKay's fixed point. It need not be reached.
        h = following
        inverse = np.linalg.inv(fit.covariance + np.diag(h[fit.blocks]))
        pulls = inverse @ fit.coefficients
        shrunk = np.vdot(pulls, fit.coefficients)
        precision = _block_sums(fit, floats(inverse.diagonal())) / sizes
        pull = _block_sums(fit, (pulls**2).sum(axis=1))
        following = (h**2 * pull * fit.df / (error + shrunk) + typical) / (
            degrees * h * precision + 1
        )
    rest = errors[:, None] + np.maximum(shrunk - pull / precision, 0)
    variances = np.maximum(1 / precision - h, 1e-6 * h)
    odds = pull / precision**2 / rest
    return _Blocks(variances[:, None], odds[..., None], degrees[:, None], fit.df)


@dataclass(frozen=True, eq=False)
class _Profiles:
    """For each case and block, nearly the posterior of ln h."""

    blocks: _Blocks
    squared_widths: Floats
    log_h: Floats  # An even grid that covers them all.

    def log_densities(self, log_h: Floats) -> Floats:
        variances, odds, degrees, df = self.blocks
        h, squares = np.exp(log_h), self.squared_widths
        misfit = degrees * np.log(variances + h) + df * np.log1p(odds / (variances + h))
        return np.asarray((np.log(squares) - squares / h - log_h - misfit) / 2)

    @cached_property
    def on_grid(self) -> Floats:
        return self.log_densities(self.log_h)

    @cached_property
    def has_one_prior(self) -> bool:
        return bool((self.squared_widths == self.squared_widths[0]).all())

    @property
    def log_step(self) -> float:
        return float(np.log(self.log_h[1] - self.log_h[0]))


def _fitted_rule(fit: Fit, profiles: _Profiles, width: float, cases: Cases, effort: Effort) -> Rule:
    """A product of Gauss rules where that settles, and otherwise a lattice."""
    axes = len(profiles.blocks.variances)
    orders = _ROUGH_ORDERS_IN_SHRINKAGE if profiles.has_one_prior else _ROUGH_ORDERS
    if effort.rough and axes in orders:
        return _gauss(fit, profiles, orders[axes])
    if effort.rough:
        return _lattice(fit, profiles, *_LATTICES[0], shifts=1)
    affordable = _affordable(fit, effort)
    candidates, bias = [], 0.0

    def log_terms(rule: Rule) -> Floats:
        return rule.log_terms(fit.df, np.array([width]), cases)

    before = None
    for order in _GAUSS_ORDERS.get(axes, ()):
        if order**axes > affordable:
            break
        rule = _gauss(fit, profiles, order)
        log_total = log_sum(log_terms(rule))
        if before is not None:
            candidates.append(rule._replace(error=float(abs(log_total - before).max())))
            if candidates[-1].error < _GAUSS_TOLERANCE:
                break
        before = log_total

    for points, multiplier in _LATTICES:
        if candidates and (
            candidates[-1].error < _LATTICE_TOLERANCE
            or _SHIFTS * points * len(cases.extras) > affordable
        ):
            break
        rule = _lattice(fit, profiles, points, multiplier, _SHIFTS)
        log_totals = log_sum(log_terms(rule).reshape(-1, _SHIFTS, len(cases.extras)))
        # Three standard errors.
        error = 3 * log_totals.std(axis=0, ddof=1).max() / np.sqrt(_SHIFTS)
        candidates.append(rule._replace(error=float(error)))
        bias = _UNSEEN_ERROR if len(cases.extras) > 1 else 0
    return candidates[-1]._replace(error=candidates[-1].error + bias)


def _gauss(fit: Fit, profiles: _Profiles, order: int) -> Rule:
    mixed = log_sum(profiles.on_grid)
    log_totals = log_sum(mixed.T)[:, None]
    shares = np.exp(mixed - log_totals)
    if profiles.has_one_prior:
        # In the shrinkage, the rest of the integrand is nearly a polynomial.
        shrinkages = profiles.blocks.variances / (
            profiles.blocks.variances + np.exp(profiles.log_h)
        )
        nodes, weights = np.clip(gauss_rule(shrinkages, shares, order), 1e-100, 1 - 1e-15)
        log_h = np.log(profiles.blocks.variances * (1 - nodes) / nodes)
    else:
        # The inflation moves the prior's steep side, which only a root of 1 / h resolves.
        roots = np.broadcast_to(np.exp(-profiles.log_h / 5), shares.shape)
        nodes, weights = np.clip(gauss_rule(roots, shares, order), 1e-100, None)
        log_h = -5 * np.log(nodes)
    log_densities = log_sum(profiles.log_densities(log_h)) - log_totals - profiles.log_step
    log_weights = np.log(weights) - log_densities
    return _product(fit, list(zip(log_h, log_weights, strict=True)))


@cache
def _lattice_points(points: int, multiplier: int, shifts: int, axes: int) -> Floats:
    """Folded in half, which makes a smooth function periodic. The shifts change fastest."""
    generator = np.array([pow(multiplier, axis, points) for axis in range(axes)])
    # numpy promises that this generator's numbers will never change.
    offsets = np.random.RandomState(0).random_sample((axes, _SHIFTS))[:, None, :shifts]
    plain = (np.outer(generator, np.arange(points))[:, :, None] / points + offsets) % 1
    return np.asarray(1 - abs(2 * plain.reshape(axes, -1) - 1))


def _lattice(fit: Fit, profiles: _Profiles, points: int, multiplier: int, shifts: int) -> Rule:
    """Each point picks a node of every profile, by its inverse distribution.

    The lattice is repeated for each case, and weighted as one sample from their mixture.
    """
    tempered = _TEMPERING * profiles.on_grid
    log_chances = tempered - log_sum(tempered.T).T[..., None]
    chances = np.exp(log_chances)
    # Axes are ranked by the data, so the order of the factors cannot change the points.
    ranks = np.argsort(np.argsort(-(chances[0] @ profiles.log_h)))
    spread = _lattice_points(points, multiplier, shifts, len(ranks))[ranks]
    picks = np.hstack(
        [
            [below.searchsorted(own) for below, own in zip(table, spread, strict=True)]
            for table in np.cumsum(chances[..., :-1], axis=-1)
        ]
    )
    log_mixture = log_sum(log_chances[:, np.arange(len(ranks))[:, None], picks].sum(axis=1))
    log_weights = len(ranks) * profiles.log_step - log_mixture - np.log(points * shifts)
    return _rule(fit, profiles.log_h[picks.T], log_weights)
