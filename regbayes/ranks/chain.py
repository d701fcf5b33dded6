"""The probability of an observed order, as a chain of integrals over the ends of its blocks.

The density of a block's end, given the blocks below, has a smooth logarithm. That is held as a
polynomial through Hermite's nodes about where the end lies, so its errors fall where there is no
mass. The next end's density is an integral over the next block's length.
"""

from functools import cache
from typing import Final, NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import log_ndtr

from regbayes.numerics.arrays import Floats, floats
from regbayes.numerics.rules import legendre_rule
from regbayes.numerics.special import LOG_2PI
from regbayes.ranks.blocks import Blocks
from regbayes.ranks.ends import FAR, Ends, normal_mass

# Hermite's and Legendre's orders. An end with few neighbours has a wide, skewed distribution.
_CROWDED: Final = (12, 32)
_SPARSE: Final = (14, 56)
_SPARSE_SD: Final = 0.14
_LAST_ORDER: Final = 128


class _Hermite(NamedTuple):
    """The nodes, and matrices from the values there to the powers of a polynomial."""

    nodes: Floats
    to_powers: Floats
    to_edge: Floats  # Of the parabola through the highest three, in the distance past the last.


@cache
def _hermite(order: int) -> _Hermite:
    nodes = hermegauss(order)[0]
    whole, edge = (np.vander(x, increasing=True) for x in (nodes, nodes[-3:] - nodes[-1]))
    return _Hermite(nodes, floats(np.linalg.inv(whole)), floats(np.linalg.inv(edge)))


def _polynomial(values: Floats, x: Floats) -> Floats:
    middle = values[len(values) // 2]
    powers = _hermite(len(values)).to_powers @ (values - middle)
    total = x * powers[-1]
    for coefficient in powers[-2:0:-1]:
        total += coefficient
        total *= x
    return floats(total + (middle + powers[0]))


def _past_the_nodes(values: Floats, distance: Floats) -> Floats:
    """What a concave parabola adds beyond the outermost nodes, where a polynomial would swing."""
    to_edge = _hermite(len(values)).to_edge
    total = floats(0)
    for way, outer in ((1, values[-3:]), (-1, values[2::-1])):
        _, slope, curve = to_edge @ outer
        past = np.maximum(way * distance, 0)
        total = total + past * (slope + past * np.minimum(curve, 0))
    return total


def _log_all_below(blocks: Blocks, shift: Floats, end: Floats) -> Floats:
    """That these blocks lie below `end` in any order. It levels off as no polynomial does."""
    samples = (blocks.first.sum(), shift), (blocks.second.sum(), -shift)
    share = 1 - 1 / blocks.sizes.sum()  # One of them is at the end itself.
    return floats(sum(share * count * log_ndtr(end - mean) for count, mean in samples if count))


def _log_block(block: Blocks, shift: Floats, start: Floats, end: Floats, ending: bool) -> Floats:
    """That a block lies between `start` and `end`; if `ending`, the density of its end there."""
    if ending and block.sizes == 1:
        return floats(-((end - (block.first - block.second) * shift) ** 2 + LOG_2PI) / 2)
    log_mass, hazard = floats(0), floats(0)
    for count, mean in ((block.first, shift), (block.second, -shift)):
        if count:
            mass = normal_mass(start - mean, end - mean)
            log_mass = log_mass + count * np.log(mass)
            hazard = hazard + count * np.exp(-((end - mean) ** 2 + LOG_2PI) / 2) / mass
    if block.disorder:
        length = end - start
        tilt = length * (shift * (block.first - block.second) / block.sizes - (start + end) / 2)
        x = shift * length
        log_mass = log_mass + x * (block.lean + tilt * block.bend + x * (block.scatter / 2))
    return log_mass + np.log(np.maximum(hazard, 1e-300)) if ending else log_mass


def _lengths(ends: Ends, row: int, moved: Floats) -> tuple[Floats, Floats]:
    """The shortest and longest that the block above `row` can be, when its end has moved."""
    power, stiffness, usual = ends.power[row], ends.stiffness[row], ends.lengths[row + 1]
    slope = stiffness * usual - power / usual + ends.stretch[row] * moved
    root = np.sqrt(slope**2 + 4 * stiffness * power)
    peak = np.where(slope > 0, (root + slope) / (2 * stiffness), 2 * power / (root - slope))
    sd = (power / peak**2 + stiffness) ** -0.5
    # The highest of many normal scores has a long tail, and so has the length of a small block.
    reach = sd * (6.5 + 20 * sd)
    return np.maximum(peak - reach, 0), peak + np.minimum(reach + 12 * sd**2 / peak, 8)


def log_chain(blocks: Blocks, ends: Ends, shift: Floats, top: float) -> Floats:
    """For each shift. There must be at least two blocks."""
    rules = [_SPARSE if sd > _SPARSE_SD else _CROWDED for sd in ends.sd.max(axis=1)]
    nodes = [_hermite(order).nodes[:, None] for order, _ in rules]
    scales = np.sqrt(ends.sd * ends.sd_from_below)
    end = ends.at[0] + scales[0] * nodes[0]
    values = _log_block(blocks[0], shift, floats(-FAR), end, ending=True)
    for row, (at, scale) in enumerate(zip(ends.at, scales, strict=True)):
        block, ending = blocks[row + 1], row + 1 < len(scales)
        if ending:
            moved = scales[row + 1] * nodes[row + 1]
            end, (least, most) = ends.at[row + 1] + moved, _lengths(ends, row, moved)
            low, high = end - most, end - least
        else:
            end, reach = np.full((1, len(shift)), top), np.minimum(20 * ends.sd[row], 9)
            low, high = (at - reach)[None], np.minimum(at + reach, end)
        along, weights = legendre_rule(rules[row][1] if ending else _LAST_ORDER)
        start = low + (high - low) * along
        x = (start - at) / scale
        inside = np.clip(x, nodes[row][0, 0], nodes[row][-1, 0])
        if rules[row] is _SPARSE:
            below = blocks[: row + 1]
            rest = values - _log_all_below(below, shift, at + scale * nodes[row])
            log_values = _polynomial(rest, inside)
            log_values += _log_all_below(below, shift, at + scale * inside)
        else:
            log_values = _polynomial(values, inside)
        log_values += _past_the_nodes(values, x - inside)
        log_values += _log_block(block, shift, start, end, ending)
        largest = log_values.max(axis=0)
        area = weights @ np.exp(log_values - largest).reshape(len(weights), -1)
        values = largest + np.log((high - low) * area.reshape(largest.shape))
    return floats(values[0])
