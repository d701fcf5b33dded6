"""Which counts of hits end a study, and how likely they are."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.evidence import placed, require_mass
from regbayes.likelihoods import Binomial
from regbayes.numerics.arrays import Floats, Rows, amend, arrays_in, floats, in_blocks, take
from regbayes.numerics.chebyshev import (
    chebyshev_error,
    chebyshev_fit,
    chebyshev_nodes,
    chebyshev_value,
)
from regbayes.numerics.places import Place, place
from regbayes.numerics.search import concave_ceiling, minimum, outer_brackets, root, tabulate
from regbayes.priors import Prior
from regbayes.rates.p_values import log_tail
from regbayes.sides import Side, as_side

# A Bayes factor that equals the threshold, as small counts often do, has reached it.
_TIE = 1e-12
_KNOTS = 16
_SKETCH = np.array([-np.inf, -4, -2.5, -1, -0.25, 0.25, 1, 2.5, 4, np.inf])


class Span(NamedTuple):
    """The hits from `first` to `last`; none if first > last."""

    first: Floats
    last: Floats


@dataclass(frozen=True)
class Rule(Rows):
    """Stop at BF01 ≥ threshold or BF01 ≤ 1 / threshold.

    ln BF01 is concave in the hits under every prior, so the hits above any level form one span.
    """

    chance: Floats
    prior: Prior
    side: Side
    log_threshold: Floats

    def short_of_effect(self, trials: Floats) -> Span:
        return self._above(trials, _TIE - self.log_threshold)

    def for_chance(self, trials: Floats) -> Span:
        return self._above(trials, self.log_threshold - _TIE)

    def spans(self, trials: Floats) -> tuple[Span, Span]:
        """Both of those. A short list needs only one search."""
        if len(trials) > 4 * _KNOTS and not arrays_in(self):
            return self.short_of_effect(trials), self.for_chance(trials)
        twice = np.tile(np.arange(len(trials)), 2)
        levels = np.repeat([-1, 1], len(trials)) * (take(self.log_threshold, twice) - _TIE)
        first, last = (end.reshape(2, -1) for end in self[twice]._above(trials[twice], levels))
        return Span(first[0], last[0]), Span(first[1], last[1])

    def _above(self, trials: Floats, log_level: Floats) -> Span:
        edges, doubt = _edges(trials, self, log_level)
        nearest = np.rint(edges)
        checks.converged(edges.sum())
        inside = np.array([nearest[0] >= edges[0], nearest[1] <= edges[1]])
        way, rows = np.nonzero((abs(edges - nearest) <= doubt) & (edges[0] <= edges[1]))
        if len(rows):
            problem = (trials[rows], self[rows], take(log_level, rows))
            inside[way, rows] = in_blocks(_settled_surplus, nearest[way, rows], *problem) > 0
        return Span(nearest[0] + ~inside[0], nearest[1] - ~inside[1])


def bayes_rule(chance: ArrayLike, threshold: ArrayLike, prior: Prior, side: Side | str) -> Rule:
    null, bar = checks.probability("chance", chance), checks.threshold(threshold)
    no_data, towards = Binomial(floats(0), floats(0)), as_side(side)
    prior = placed(prior, null, no_data, bar)
    require_mass(in_blocks(type(prior).piece, prior, no_data, place(null), towards)[0])
    return Rule(null, prior, towards, np.log(bar))


def true_place(true_rate: ArrayLike) -> Place:
    """Rates of 0 and 1 move inward by less than any result can show, to keep logarithms finite."""
    rate = checks.proportion("true_rate", true_rate)
    return np.where(rate < 1, place(np.maximum(rate, 1e-200)), place(1.0, floats(-1e-200)))[()]


def _surplus(hits: Floats, trials: Floats, rule: Rule, log_level: Floats) -> Floats:
    # One hit more changes ln BF01 by far more than rounding can.
    problem = (Binomial(hits, trials), place(rule.chance), rule.side)
    found = -rule.prior.rounded_piece(*problem).log_mean - log_level
    return amend(found, np.isnan(found), _exact_surplus, hits, trials, rule, log_level)


def _settled_surplus(*problem: Any) -> Floats:
    """Right in sign even where BF01 equals the threshold."""
    found = _surplus(*problem)
    return amend(found, abs(found) < 1e-9, _exact_surplus, *problem)


def _exact_surplus(hits: Floats, trials: Floats, rule: Rule, log_level: Floats) -> Floats:
    data = Binomial(hits, trials)
    return -rule.prior.piece(data, place(rule.chance), rule.side).log_mean - log_level


def _edges(trials: Floats, rule: Rule, log_level: Floats) -> tuple[Floats, Floats]:
    """The span's two ends as real numbers, and how far off they may be.

    The ends move smoothly with the trials, so for a long rising list only a few are searched for.
    """
    sparse = len(trials) and trials[-1] > 2 * trials[0]
    if arrays_in(rule, log_level) or len(trials) <= _KNOTS * (16 if sparse else 4):
        edges = in_blocks(_searched_edges, trials, rule, log_level, 0.2, size=1024)
        return edges, np.ones(len(trials))
    if not sparse:
        middle, half = (trials[-1] + trials[0]) / 2, (trials[-1] - trials[0]) / 2
        sizes = middle + half * chebyshev_nodes(_KNOTS)
        knots = in_blocks(_searched_edges, sizes, rule, log_level, 1e-8)
        series = chebyshev_fit(knots)
        doubt = 10 * chebyshev_error(series).max() + 1e-6
        if doubt < 0.01 + 1e-14 * middle:
            edges = chebyshev_value(series[:, None], (trials - middle) / half)
            # An end that sits at no hits or all hits throughout needs no check.
            pinned = np.array([[np.all(knots[0] == 0)], [np.all(knots[1] == sizes)]])
            edges = np.where(pinned, [0 * trials - 0.25, trials + 0.25], edges)
            return edges, np.full(len(trials), doubt)
    halves = [_edges(part, rule, log_level) for part in np.array_split(trials, 2)]
    return np.hstack([edges for edges, _ in halves]), np.hstack([doubt for _, doubt in halves])


def _searched_edges(
    trials: Floats, rule: Rule, log_level: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """`tolerance` is in hits."""
    problem = (trials, rule, log_level)
    hits, values = _sketch(*problem)
    above = values > 0
    inner, outer = outer_brackets(above)
    ends = np.where(above.any(axis=1), [0 * trials, trials], np.array([[1.0], [0.0]]))
    where = _, row = np.nonzero((outer >= 0) & (outer < len(_SKETCH)))
    if len(row):
        own = tuple(take(item, row) for item in problem)
        columns = np.array([inner[where], outer[where]])
        start, stop = _score(hits[row, columns], trials[row], rule[row])
        known = tuple(np.arcsinh(values[row, columns]))
        found = root(_tamed_surplus, start, stop, *own, tolerance=tolerance, at_ends=known)
        ends[where] = _hits(found, trials[row], rule[row])
    first, last = np.where(np.isnan(values).any(axis=1), np.nan, ends)
    return first, last


def _sketch(trials: Floats, rule: Rule, log_level: Floats) -> tuple[Floats, Floats]:
    """A few counts of hits for each row, with one inside the span if there is a span."""
    problem = (trials, rule, log_level)
    hits = (trials * rule.chance)[:, None] + _sd(trials, rule)[:, None] * _SKETCH
    hits = np.clip(hits, 0, trials[:, None])
    values = tabulate(_surplus, hits, *problem)
    if rule.side is not Side.TWO:
        return hits, values
    if len(
        rows := np.flatnonzero((values.max(axis=1) <= 0) & ~(concave_ceiling(hits, values) < 0))
    ):
        own = (take(item, rows) for item in problem)
        summit, lowest = minimum(lambda *each: -_surplus(*each), hits[rows], *own)
        nearest = abs(hits[rows, 1:-1] - summit[:, None]).argmin(axis=1) + 1
        hits[rows, nearest], values[rows, nearest] = summit, -lowest
        order = np.argsort(hits, axis=1)
        return np.take_along_axis(hits, order, 1), np.take_along_axis(values, order, 1)
    return hits, values


def _sd(trials: Floats, rule: Rule) -> Floats:
    return floats(np.sqrt(trials * rule.chance * (1 - rule.chance)) + 1)


def _score(hits: Floats, trials: Floats, rule: Rule) -> Floats:
    """A root can be a millionth of the way along its bracket, so the search compresses both axes.

    A step of 1 in this score is at most one hit.
    """
    return floats(np.arcsinh((hits - trials * rule.chance) / _sd(trials, rule)) * (2 * trials + 2))


def _hits(score: Floats, trials: Floats, rule: Rule) -> Floats:
    z = np.sinh(score / (2 * trials + 2))
    return np.clip(trials * rule.chance + _sd(trials, rule) * z, 0, trials)


def _tamed_surplus(score: Floats, trials: Floats, rule: Rule, log_level: Floats) -> Floats:
    return np.arcsinh(_surplus(_hits(score, trials, rule), trials, rule, log_level))


def slices(starts: list[Floats], trials: Floats, rate: Place) -> Floats:
    """The probabilities below the first count, from each to the next, and from the last on."""
    cuts = np.array(np.broadcast_arrays(*starts))
    below = np.exp(in_blocks(log_tail, cuts - 1, trials, rate, Side.LESS))
    return between_tails(below, np.exp(in_blocks(log_tail, cuts, trials, rate, Side.GREATER)))


def between_tails(below: Floats, above: Floats) -> Floats:
    """Each slice is a difference of the tails that are small, so a tiny one keeps its digits."""
    inner = np.where(above[:-1] < 0.5, -np.diff(above, axis=0), np.diff(below, axis=0))
    return np.concatenate([below[:1], np.maximum(inner, 0), above[-1:]])


def three_outcomes(five_slices: Floats) -> tuple[Floats, Floats, Floats]:
    """Evidence for an effect lies at both ends, for the null in the middle, and neither between."""
    effect, neither = np.minimum(five_slices[:2] + five_slices[:2:-1], 1)
    return effect, five_slices[2], neither
