"""Kendall's τ, after van Doorn et al. (2018)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.effects.correlation import stretched_beta
from regbayes.estimates import Estimate, posterior_estimate
from regbayes.evidence import Evidence, weigh
from regbayes.glossary import documented
from regbayes.likelihoods import AboutZero
from regbayes.numerics.arrays import Floats, Index, Mask, floats
from regbayes.numerics.places import Place, place
from regbayes.numerics.quadrature import Feature
from regbayes.priors.smooth import SmoothPrior
from regbayes.sides import Side, as_side


def _tau(fisher: Floats) -> Floats:
    """The τ of normal scores whose correlation is tanh(fisher)."""
    return floats(np.arctan(np.tanh(fisher / 2)) * (4 / np.pi))


@dataclass(frozen=True)
class _Kendall(AboutZero):
    """On Fisher's scale, where the prior on τ is that of Pearson's correlation."""

    z: Floats
    se: Floats

    def feature(self) -> Feature:
        edge = np.maximum(1 - self.se, 0)
        peak = np.arcsinh(np.tan(np.clip(self.z * self.se, -edge, edge) * (np.pi / 2)))
        return Feature(place(peak), self.se * np.cosh(peak) * (np.pi / 2))

    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        step = _tau(anchor.real + offset) / self.se
        return step * (self.z - step / 2)


def _model(tau: ArrayLike, size: ArrayLike, width: ArrayLike) -> tuple[_Kendall, SmoothPrior]:
    seen, pairs = checks.number("tau", tau), checks.count("size", size, least=3)
    checks.require(abs(seen) <= 1, "tau", seen, "must be from -1 to 1")
    wide = checks.positive("width", width)
    checks.paired(seen, pairs, wide)
    return _Kendall(seen / untied_se(pairs), 1 / (1.5 * np.sqrt(pairs))), stretched_beta(wide)


def untied_se(size: Floats) -> Floats:
    """τ's standard error with no association and no ties."""
    return np.sqrt((2 * size + 5) / (4.5 * size * (size - 1)))


def untied_size(se: Floats) -> Floats:
    """The inverse of `untied_se`, to the nearest whole number."""
    a = 4.5 * se**2
    return np.rint((a + 2 + np.sqrt((a + 2) ** 2 + 20 * a)) / (2 * a))


@documented
def bayes_factor_kendall(
    tau: ArrayLike, size: ArrayLike, *, side: Side | str = "two", width: ArrayLike = 1.0
) -> Evidence:
    """The Bayes factor for Kendall's τ, from the normal curve that its statistic approaches.

    The prior is that of `bayes_factor_correlation`, carried over to τ.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_kendall(0.28, 40).bf10:.2f}")
    4.76
    """
    data, prior = _model(tau, size, width)
    return Evidence(weigh(data, floats(0), prior, as_side(side)))


@documented
def estimate_kendall(
    tau: ArrayLike,
    size: ArrayLike,
    *,
    side: Side | str = "two",
    width: ArrayLike = 1.0,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The true τ under the alternative of `bayes_factor_kendall`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_kendall(0.28, 40), 3))
    [0.26  0.057 0.463]
    """
    found = posterior_estimate(*_model(tau, size, width), as_side(side), level)
    return Estimate(*map(_tau, found))


class Concordance(NamedTuple):
    """τ-b, and its standard error with no association. NaN where a column does not vary."""

    tau: Floats
    se: Floats


def dense_ranks(values: Floats) -> Index:
    """From 0. A missing value gets the length of the column, which is above them all."""
    return np.where(np.isnan(values), len(values), np.unique(values, return_inverse=True)[1])


def concordance(xs: Index, ys: Index) -> Concordance:
    """Of each row of `dense_ranks` with its partner, on the cases that have both."""
    count = xs.shape[1]
    missing = (xs == count) | (ys == count)
    size = count - missing.sum(axis=1).astype(float)
    # An index has only 32 bits in a browser.
    keys = np.where(missing, count, xs).astype(np.int64) * (count + 1) + np.where(
        missing, count, ys
    )
    keys.sort(axis=1)
    firsts, seconds = np.divmod(keys, count + 1)
    known = np.arange(count) < size[:, None]
    ties = [_ties(each, known) for each in (firsts, np.sort(seconds, axis=1), keys)]
    (pairs_x, triples_x), (pairs_y, triples_y), (pairs_both, _) = ties
    pairs, triples = size * (size - 1) / 2, size * (size - 1) * (size - 2) / 3
    surplus = pairs - pairs_x - pairs_y + pairs_both - 2 * _inversions(seconds)
    untied = (pairs - pairs_x) * (pairs - pairs_y)
    with np.errstate(all="ignore"):
        variance = untied / pairs + (triples - triples_x) * (triples - triples_y) / (3 * triples)
        return Concordance(np.clip(surplus / np.sqrt(untied), -1, 1), np.sqrt(variance / untied))


def _ties(ordered: Index, known: Mask) -> tuple[Floats, Floats]:
    """The sums of t(t - 1) / 2 and of t(t - 1)(t - 2) / 3 over each row's runs of t equals."""
    at = np.arange(ordered.shape[1])
    opens = np.diff(ordered, axis=1, prepend=-1) != 0
    earlier = np.where(known, at - np.maximum.accumulate(np.where(opens, at, 0), axis=1), 0.0)
    return earlier.sum(axis=1), (earlier * (earlier - 1)).sum(axis=1)


def _inversions(rows: Index) -> Floats:
    """The pairs out of order in each row, by merging ever longer halves."""
    count = rows.shape[1]
    keys = np.full((len(rows), 1 << (count - 1).bit_length()), 2 * count, dtype=np.int32)
    keys[:, :count] = 2 * rows
    total, half = np.zeros(len(rows)), 1
    while half < count:
        # The last bit marks the later half. Each of those moves left once for each inversion.
        merged = keys.reshape(len(rows), -1, 2 * half)
        merged[..., half:] += 1
        merged.sort(axis=2)
        later = merged & 1
        merged -= later
        places = np.arange(2.0 * half)
        total += merged.shape[1] * places[half:].sum() - later.sum(axis=1) @ places
        half *= 2
    return total
