"""An observed order, as blocks of neighbours that the chain takes in one step each.

Tied values are a block. So is a run from one sample, since its own order says nothing. In a long
series, close neighbours from both samples are joined too, and their order inside the block becomes
a correction: two terms of a series in the block's length.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from regbayes.numerics.arrays import Floats, Index, Rows, floats


@dataclass(frozen=True)
class Blocks(Rows):
    """From lowest to highest. An observation's sign is +1 in the first sample, and else -1."""

    first: Floats
    second: Floats
    # With x the block's length times the samples' shift, the order inside it adds
    # x (lean + tilt bend + x scatter / 2), where tilt is the log density's rise across the block.
    lean: Floats
    bend: Floats
    scatter: Floats
    disorder: Floats  # How large the terms that are left out can be. 0 for an exact block.

    @property
    def sizes(self) -> Floats:
        return self.first + self.second


def runs(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """The counts at each distinct value, with each run from one sample added up."""
    kind = np.sign(first) - np.sign(second)
    starts = np.flatnonzero(np.r_[True, (kind[1:] != kind[:-1]) | (kind[1:] == 0)])
    return np.add.reduceat(first, starts), np.add.reduceat(second, starts)


def joined(first: Floats, second: Floats, starts: Index) -> Blocks:
    """A block for the runs from each of `starts` to the next."""
    sizes = first + second
    ups, downs = np.add.reduceat(first, starts), np.add.reduceat(second, starts)
    total = ups + downs
    counts = total.astype(np.intp)
    opening = np.cumsum(counts) - counts

    def mean(values: Floats) -> Floats:
        return floats(np.add.reduceat(values, opening) / total)

    # The sum of sign × position is a weighted sum of the block's spacings, which are Dirichlet.
    signs = np.repeat((first - second) / sizes, sizes.astype(np.intp))
    centred = signs - np.repeat((ups - downs) / total, counts)
    weights = centred - np.cumsum(centred)
    lean = mean(weights)
    weights -= np.repeat(lean, counts)
    variance = mean(weights**2)
    bend = -mean(weights * (np.arange(len(signs)) - np.repeat(opening, counts)))
    # Ties may come in any order, which the plain block has already allowed for all its members.
    shuffled = np.add.reduceat(_shuffled(first, second), starts) - _shuffled(ups, downs)
    scatter = (variance + shuffled / total) / (total + 1)
    several = np.diff(np.r_[starts, len(first)]) > 1
    disorder = np.sqrt(ups * downs / total) + np.sqrt(variance)
    parts = (np.where(several, each, 0) for each in (lean, bend / (total + 1), scatter, disorder))
    return Blocks(ups, downs, *parts)


def _shuffled(first: Floats, second: Floats) -> Floats:
    size = first + second
    return first * second * (size + 1) * (size + 2) / (3 * size)


def log_null(blocks: Blocks, signed: bool) -> float:
    """What the chain should give for these blocks when there is no effect."""
    size = blocks.sizes.sum()
    log_chance = gammaln(blocks.sizes + 1).sum() - gammaln(size + 1)
    return float(log_chance - size * np.log(2) if signed else log_chance)
