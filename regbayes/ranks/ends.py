"""Where each block's highest latent score lies, roughly: Laplace's picture of the chain.

Arrays have a row for each block, and a column for each shift. The two samples' latent scores are
unit normals with means ±shift.
"""

from typing import Final, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from regbayes.numerics.arrays import Floats, floats
from regbayes.ranks.blocks import Blocks

FAR: Final = 60.0  # Stands for infinity.
_ROOT_2PI: Final = float(np.sqrt(2 * np.pi))


class Ends(NamedTuple):
    """The last block's end is the top of the scale, so only `lengths` has a row for it."""

    at: Floats
    lengths: Floats
    sd: Floats
    sd_from_below: Floats  # Given the lower blocks alone.
    # Given its end, the length x of each block above the first has a density like
    # x^power exp(-stiffness x² / 2 + slope x). The slope gains `stretch` times the end's move.
    power: Floats
    stiffness: Floats
    stretch: Floats


def normal_mass(low: Floats, high: Floats) -> Floats:
    flip = np.where(high > 0, -1.0, 1.0)
    return floats(np.maximum(abs(ndtr(flip * high) - ndtr(flip * low)), 1e-300))


def null_ends(sizes: Floats, top: float) -> Floats:
    return floats(ndtri(ndtr(top) * np.cumsum(sizes)[:-1] / (sizes.sum() + 1)))


def _derivatives(blocks: Blocks, shift: Floats, edges: Floats) -> Floats:
    """Each block's slopes in its start and end, and its three curvatures, with their sign changed.

    One member of each block but the last sits at its end. A factor of the block's length puts the
    peak near the mean, even for a block of one.
    """
    first, second = blocks.first[:, None], blocks.second[:, None]
    start, end = edges[:-1], edges[1:]
    has_end = np.arange(len(first))[:, None] < len(first) - 1
    from_first = (second == 0) | ((first > 0) & (shift > 0))
    found = np.zeros((5, *start.shape))
    for count, mean in (
        (first - (from_first & has_end), shift),
        (second - (~from_first & has_end), -shift),
    ):
        low, high = start - mean, end - mean
        mass = _ROOT_2PI * normal_mass(low, high)
        below, above = np.exp(-low * low / 2) / mass, np.exp(-high * high / 2) / mass
        terms = [-below, above, below * (below - low), above * (above + high), -below * above]
        found += count * np.array(terms)
    found[1] -= has_end * (end - np.where(from_first, shift, -shift))
    found[3] += has_end
    inverse = 1 / (end - start)[1:-1]
    found[:, 1:-1] += np.array([-inverse, inverse, inverse**2, inverse**2, -(inverse**2)])
    return found


def likeliest_ends(blocks: Blocks, shift: Floats, top: float) -> Ends:
    """Newton's method. The logarithm is concave, and its Hessian tridiagonal. NaN if it fails."""
    edges = np.r_[-FAR, null_ends(blocks.sizes, top), top][:, None] + 0 * shift
    for _ in range(100):
        by_start, by_end, at_start, at_end, across = _derivatives(blocks, shift, edges)
        slopes, pivots, links = by_end[:-1] + by_start[1:], at_end[:-1] + at_start[1:], across[1:-1]
        step = slopes.copy()
        for row, link in enumerate(links):
            ratio = link / pivots[row]
            pivots[row + 1] -= ratio * link
            step[row + 1] -= ratio * step[row]
        step /= pivots
        ratios = links / pivots[:-1]
        for row in reversed(range(len(links))):
            step[row] -= ratios[row] * step[row + 1]
        unsettled = ~((step * slopes).sum(axis=0) < 0.01)
        if not unsettled.any():
            break
        shrinking = -np.diff(step, axis=0, prepend=0, append=0) / np.diff(edges, axis=0)
        edges[1:-1] += step / np.maximum(1, shrinking.max(axis=0) / 0.8)
    variances = 1 / pivots
    for row in reversed(range(len(links))):
        variances[row] += ratios[row] ** 2 * variances[row + 1]
    lengths = np.diff(edges, axis=0)
    # A long block's probability grows more slowly than a power of its length.
    power = np.clip((pivots - 1) * lengths[1:] ** 2, 1, blocks.sizes[1:, None])
    return Ends(
        np.where(unsettled, np.nan, edges[1:-1]),
        lengths,
        np.sqrt(variances),
        np.maximum(pivots - at_start[1:], 1) ** -0.5,
        power,
        np.maximum(pivots - power / lengths[1:] ** 2, 1),
        pivots + across[1:],
    )
