"""Planning a t test: the critical values of t, and how likely a study is to pass them."""

from dataclasses import dataclass, replace
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_ndtr, ndtri

from regbayes import checks
from regbayes.effects.t_tests import rounded_log_bf01, t_prior
from regbayes.evidence import placed, require_mass
from regbayes.glossary import documented
from regbayes.likelihoods import NormalEstimate
from regbayes.likelihoods.noncentral_t import NoncentralT
from regbayes.numerics.arrays import (
    Floats,
    Index,
    Mask,
    Rows,
    arrays_in,
    floats,
    in_blocks,
    row_by_row,
)
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature, log_integral
from regbayes.numerics.search import concave_ceiling, minimum, outer_brackets, root, tabulate
from regbayes.numerics.special import LOG_2, log_gamma_spread
from regbayes.planning.rules import between_tails, three_outcomes
from regbayes.priors import Prior
from regbayes.sides import Side, as_side

MAX_PLANNED_SIZE: Final = 1e9
MAX_EFFECT: Final = 100.0
# The searches run on asinh t. No design within the limits reaches past the last of these.
_NEAR = np.arcsinh([-5, -3, -1.5, 0, 1.5, 3, 5])
_FAR = np.arcsinh([10, 100, 1e4, 1e10])
_SIZES = (floats([2, 3, 5, 8, 14, 25, 50, 100, 200, 400, 1000]), np.rint(np.logspace(3.4, 9, 15)))


class Power(NamedTuple):
    """The probabilities of evidence for an effect, for the null, and for neither."""

    effect: Floats
    null: Floats
    neither: Floats


@dataclass(frozen=True)
class _Design(Rows):
    effect: Floats
    effect_sd: Floats
    samples: Floats
    prior: Prior
    side: Side
    log_threshold: Floats


def _design(
    effect: ArrayLike,
    effect_sd: ArrayLike,
    samples: ArrayLike,
    threshold: ArrayLike,
    prior: Prior,
    side: Side | str,
) -> _Design:
    mean, sd = checks.number("effect", effect), checks.not_negative("effect_sd", effect_sd)
    checks.require(abs(mean) <= MAX_EFFECT, "effect", mean, "the limit is ±100 standard deviations")
    checks.require(sd <= MAX_EFFECT, "effect_sd", sd, "the limit is 100 standard deviations")
    groups, bar = checks.number("samples", samples), checks.threshold(threshold)
    checks.require((groups == 1) | (groups == 2), "samples", groups, "must be 1 or 2")
    any_data, towards = NormalEstimate(floats(0), floats(1)), as_side(side)
    prior = placed(prior, floats(0), any_data, mean, sd, groups, bar)
    require_mass(in_blocks(type(prior).piece, prior, any_data, place(0.0), towards)[0])
    return _Design(mean, sd, groups, prior, towards, np.log(bar))


@documented
def t_power(
    size: ArrayLike,
    effect: ArrayLike,
    threshold: ArrayLike,
    *,
    effect_sd: ArrayLike = 0.0,
    samples: ArrayLike = 2,
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Power:
    """The exact probabilities that `bayes_factor_t` reaches the threshold, one way or the other.

    Returns
    -------
    Power
        P(BF01 ≤ 1 / threshold), P(BF01 ≥ threshold), and P(neither).

    Examples
    --------
    >>> print(np.round(regbayes.t_power(146, 0.5, 6), 3))
    [0.921 0.    0.079]
    """
    each = checks.count("size", size, least=2)
    checks.require(each <= MAX_PLANNED_SIZE, "size", each, "the limit is 1E+09")
    design = _design(effect, effect_sd, samples, threshold, t_prior(prior, width), side)
    checks.paired(each, *arrays_in(design))
    # The critical values are the costly part, and every true effect shares them.
    test = replace(design, effect=floats(0), effect_sd=floats(0))
    found = in_blocks(
        _outcomes, each, design, *in_blocks(_critical, each, test, size=128), size=128
    )
    checks.converged(found.sum(axis=0))
    return Power(*found)


def _critical(size: Floats, design: _Design) -> tuple[Floats, ...]:
    """The four values of t, in order, at which the verdict changes."""
    shape = np.broadcast(size, *arrays_in(design)).shape
    sizes = np.broadcast_to(size, shape).ravel()
    (low, high), (first, last) = _spans(sizes, design, -design.log_threshold, design.log_threshold)
    # With no span for the null, the two flanks meet anywhere inside the undecided span.
    first, last = (np.where(first < last, end, high) for end in (first, last))
    return tuple(each.reshape(shape) for each in (low, first, last, high))


def _outcomes(size: Floats, design: _Design, *critical: Floats) -> tuple[Floats, ...]:
    shape = np.broadcast(size, *critical, *arrays_in(design)).shape
    t = np.array([np.broadcast_to(each, shape).ravel() for each in critical])
    five_slices = between_tails(*_tails(t, size, design))
    return tuple(each.reshape(shape) for each in three_outcomes(five_slices))


def _log_bf01(x: Floats, size: Floats, design: _Design) -> Floats:
    data = NoncentralT(np.sinh(x), design.samples * (size - 1), size / design.samples)
    return rounded_log_bf01(data, design.prior, design.side)


def _spans(sizes: Floats, design: _Design, *log_levels: Floats) -> Floats:
    """For each level, the first and last t at which BF01 is above it; both 0 if there is none.

    BF10 is a mixture of exponentials in t / √(df + t²), so those values of t form one span.
    """
    levels = np.array([np.broadcast_to(level, len(sizes)) for level in log_levels])
    grid, values = _sketch(sizes, design, levels)
    above = values > levels[..., None]
    columns = grid.shape[1]
    inner, outer = outer_brackets(above)
    ends = np.where(np.expand_dims(above.any(axis=2), 1), np.array([[-np.inf], [np.inf]]), 0.0)
    where = level, _, row = np.nonzero((outer >= 0) & (outer < columns))

    def surplus(x: Floats, log_level: Floats, size: Floats, own: _Design) -> Floats:
        return np.arcsinh(_log_bf01(x, size, own) - log_level)

    if len(row):
        bracket = grid[row, inner[where]], grid[row, outer[where]]
        own = (levels[level, row], sizes[row], design[row])
        known = np.arcsinh(values[row, [inner[where], outer[where]]] - own[0])
        ends[where] = np.sinh(root(surplus, *bracket, *own, tolerance=1e-11, at_ends=tuple(known)))
    checks.converged(floats(abs(ends).sum() + abs(values).sum()))
    return ends


def _sketch(sizes: Floats, design: _Design, levels: Floats) -> tuple[Floats, Floats]:
    """ln BF01 at enough values of asinh t to bracket every crossing of the levels."""
    near = tabulate(_log_bf01, np.tile(_NEAR, (len(sizes), 1)), sizes, design)
    grid = np.tile(np.r_[-_FAR[::-1], _NEAR, _FAR], (len(sizes), 1))
    values = np.pad(near, [(0, 0), (len(_FAR), len(_FAR))], mode="edge")
    unreached = (near.max(axis=1) <= levels).any(axis=0)
    for way, end, far in ((-1, 0, slice(len(_FAR))), (1, -1, slice(-len(_FAR), None))):
        # On the wrong side of a one-sided test, BF01 only rises.
        unfinished = (near[:, end] > levels).any(axis=0) & (design.side.sign != -way)
        rising = unreached & (near[:, end] >= near.max(axis=1) - 1e-9)
        if len(rows := np.flatnonzero(unfinished | rising)):
            values[rows, far] = tabulate(_log_bf01, grid[rows, far], sizes[rows], design[rows])

    peak = values.argmax(axis=1)
    lopsided = design.side is Side.TWO and np.any(getattr(design.prior, "centre", 1) != 0)
    df = design.samples * (sizes - 1)

    def in_doubt(rows: Index, x: Floats, heights: Floats) -> Mask:
        """Whether the peak may yet pass a level that these points stay below."""
        t, own = np.sinh(x), levels[:, rows]
        ceiling = concave_ceiling(t / np.sqrt(df[rows, None] + t * t), heights)
        doubts: Mask = ((heights.max(axis=1) <= own) & ~(ceiling < own)).any(axis=0)
        return doubts

    rows = np.flatnonzero(in_doubt(np.arange(len(sizes)), grid, values) & lopsided)
    if len(rows):
        around = np.clip(peak[rows, None] + np.arange(-1, 2), 0, grid.shape[1] - 1)
        x, lowest = minimum(
            lambda *each: -_log_bf01(*each),
            grid[rows[:, None], around],
            sizes[rows],
            design[rows],
            matters=lambda own, x, depths: in_doubt(rows[own], x, -depths),
        )
        grid[rows, peak[rows]], values[rows, peak[rows]] = x, -lowest
    return grid, values


def _tails(t: Floats, sizes: Floats, design: _Design) -> tuple[Floats, Floats]:
    """The probabilities below and above each t, which has a column for each size."""
    size = sizes / design.samples
    stretch = np.sqrt(1 + size * design.effect_sd**2)
    edge, shift, df = np.broadcast_arrays(
        t / stretch, design.effect * np.sqrt(size) / stretch, design.samples * (sizes - 1)
    )
    # Only the tail that leaves out the centre is integrated, so a small one keeps its digits.
    way, finite = np.where(edge > shift, 1, -1), np.isfinite(edge)
    tail = np.zeros(edge.shape)
    if finite.any():
        items = (way * edge)[finite], (way * shift)[finite], df[finite] / 2
        middle = Feature(place(0.0), 0.5 / np.sqrt(items[2]))
        log_area = log_integral(_log_beyond, items, [middle], place(-200.0), place(10.0))
        tail[finite] = np.exp(log_area + LOG_2 - log_gamma_spread(items[2]))
    return np.where(way < 0, tail, 1 - tail), np.where(way > 0, tail, 1 - tail)


def _log_beyond(anchor: Place, offset: Floats, edge: Floats, shift: Floats, half: Floats) -> Floats:
    """The density of the logarithm of the sample's SD, times the chance of passing the edge."""
    log_sd = anchor.real + offset
    return half * (2 * log_sd - np.expm1(2 * log_sd)) + log_ndtr(shift - edge * np.exp(log_sd))


@documented
def t_size(
    effect: ArrayLike,
    threshold: ArrayLike,
    power: ArrayLike,
    *,
    effect_sd: ArrayLike = 0.0,
    samples: ArrayLike = 2,
    side: Side | str = "two",
    prior: Prior | None = None,
    width: ArrayLike | None = None,
) -> Floats:
    """The smallest size, of each sample, at which `t_power` reaches `power`.

    The evidence sought is for the null if `effect` and `effect_sd` are both 0, and otherwise for
    an effect.

    Returns
    -------
    float or ndarray

    Examples
    --------
    >>> print(regbayes.t_size(0.5, 6, 0.95, side="greater"))
    144.0
    """
    wanted = checks.probability("power", power)
    design = _design(effect, effect_sd, samples, threshold, t_prior(prior, width), side)
    checks.paired(wanted, *arrays_in(design))
    needed = checks.converged(row_by_row(_size_needed, wanted, design))
    rule = (
        "no study within the limit of 1E+09 in a sample has that power. The effect may be too "
        "small, or too often on the wrong side or outside the prior"
    )
    checks.require(needed < np.inf, "power", wanted, rule)
    return needed


def _power(sizes: Floats, design: _Design) -> Floats:
    for_null = design.effect == 0 and design.effect_sd == 0
    [span] = _spans(sizes, design, design.log_threshold * (1 if for_null else -1))
    below, above = _tails(span, sizes, design)
    return checks.converged(below[1] - below[0] if for_null else below[0] + above[1])


def _size_needed(wanted: Floats, design: _Design) -> Floats:
    sizes, powers = np.empty(0), np.empty(0)
    fresh, stages = np.empty(0), list(_SIZES)
    while True:
        if len(fresh):
            sizes, order = np.unique(np.r_[sizes, fresh], return_index=True)
            powers = np.r_[powers, _power(fresh, design)][order]
        first = int(np.r_[powers >= wanted, True].argmax())
        proposed = [_near_humps(sizes[: first + 1], powers[: first + 1], wanted)]
        if first == len(sizes):
            proposed.append(floats(stages.pop(0) if stages else []))
        elif first:
            step = slice(first - 1, first + 1)
            proposed.append(_near_crossing(sizes[step], powers[step], wanted))
        fresh = np.setdiff1d(np.rint(np.concatenate(proposed)), sizes)
        if not len(fresh):
            return floats(np.r_[sizes, np.inf][first])


def _near_crossing(sizes: Floats, powers: Floats, wanted: Floats) -> Floats:
    """The power's normal score is nearly straight in the root of the size."""
    scores = ndtri(np.clip(powers, 1e-9, 1 - 1e-9))
    guess, length = np.interp(ndtri(wanted), scores, np.sqrt(sizes)) ** 2, sizes[1] - sizes[0]
    offsets = np.r_[0.5, length * np.array([0.005, 0.03, 0.15])]
    return floats(np.clip(np.r_[guess + offsets, guess - offsets, sizes.mean()], *sizes))


def _near_humps(sizes: Floats, powers: Floats, wanted: Floats) -> Floats:
    """The power can rise and fall again, and may reach its target between two sizes."""
    rise = np.diff(powers)
    height = np.maximum(rise[:-1], -rise[1:])
    humps = np.flatnonzero((rise[:-1] > 0) & (rise[1:] < 0) & (powers[1:-1] + height > wanted))
    return floats(np.linspace(sizes[humps], sizes[humps + 2], 9).ravel())
