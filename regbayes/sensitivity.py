"""How a Bayes factor depends on the width of its prior, for any model: floors and flips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from regbayes import checks
from regbayes.evidence import Evidence
from regbayes.numerics.arrays import Floats
from regbayes.refusals import where_accepted

# This close to a level a sign may be rounding error, as when BF01 tends to 1 at width 0.
_NOISE: Final = 1e-10
_MAX_ROUNDS: Final = 14
_ZOOM: Final = np.linspace(0, 1, 8)[1:-1]


class Extreme(NamedTuple):
    width: float
    log_bf01: float


class Region(NamedTuple):
    """Widths with one verdict: 1 for the null, -1 for the alternative, 0 for neither."""

    lower: float
    upper: float
    verdict: int


def verdict(log_bf01: float, threshold: float = 3.0) -> int:
    """1 if BF01 reaches `threshold`, -1 if BF10 does, and otherwise 0.

    Parameters
    ----------
    log_bf01 : float
        The natural logarithm of BF01.
    threshold : float, optional
        The factor, either way, that counts as a verdict.

    Returns
    -------
    int

    Examples
    --------
    >>> regbayes.verdict(regbayes.bayes_factor(122, 355, 0.25).log_bf01)
    -1
    """
    return int(np.sign(log_bf01)) if abs(log_bf01) >= np.log(threshold) else 0


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """What `sensitivity` found between its narrowest and widest prior.

    Attributes
    ----------
    widths, log_bf01 : ndarray
        The curve, evenly spaced in the logarithm of the width.
    lowest, highest : Extreme
        The width and ln BF01 of its floor, and of its ceiling.
    crossings : dict
        For each level of BF01, the widths at which the curve passes it, in order.
    regions : list of Region
        The unbroken runs of widths with one verdict, in order.
    """

    widths: Floats
    log_bf01: Floats
    lowest: Extreme
    highest: Extreme
    crossings: dict[float, list[float]]
    regions: list[Region]

    def region(self, width: float) -> Region:
        """The run of widths around `width` that share its verdict."""
        return next((each for each in self.regions if width <= each.upper), self.regions[-1])


def sensitivity(
    evidence_at: Callable[[Floats], Evidence],
    narrowest: float,
    widest: float,
    *,
    threshold: float = 3.0,
    levels: Sequence[float] = (),
    points: int = 41,
    tolerance: float = 1e-5,
) -> Sensitivity:
    """Follow a Bayes factor over the widths of a family of priors.

    Parameters
    ----------
    evidence_at : callable
        Gives the evidence for an array of widths. Widths that it refuses are left out.
    narrowest, widest : float
        The range of widths.
    threshold : float
        The factor, either way, that counts as a verdict.
    levels : sequence of float
        Values of BF01 to find, besides 1, `threshold` and its reciprocal.
    points : int
        The points of the curve. Floors and flips are searched for between them.
    tolerance : float
        The relative error allowed in a crossing, and in the floor.

    Returns
    -------
    Sensitivity

    Examples
    --------
    >>> import regbayes
    >>> def windows(width):
    ...     return regbayes.bayes_factor(122, 355, 0.25, prior=regbayes.Window(width))
    >>> found = sensitivity(windows, 0.001, 1)
    >>> print(f"{found.lowest.width:.3f} {found.lowest.log_bf01:.3f} {found.region(0.1).lower:.4f}")
    0.126 -6.241 0.0177
    """
    low, high = checks.positive("narrowest", narrowest), checks.positive("widest", widest)
    checks.require(high > low, "widest", high, "must be above narrowest")
    bar = checks.number("threshold", threshold)
    checks.require(bar > 1, "threshold", bar, "must be above 1")

    def curve(log_widths: Floats) -> tuple[Floats, Floats]:
        widths = np.clip(np.exp(log_widths), low, high)
        logs = where_accepted(lambda some: evidence_at(some).log_bf01, widths)
        if np.count_nonzero(accepted := ~np.isnan(logs)) < 4:
            return log_widths, evidence_at(widths).log_bf01  # Which raises the reason.
        return log_widths[accepted], logs[accepted]

    grid, on_grid = x, y = curve(np.linspace(np.log(low), np.log(high), points))
    wanted = [1 / threshold, 1.0, threshold, *levels]
    log_levels = np.log(wanted)
    for round_number in range(_MAX_ROUNDS):
        turns = _turns(x, y, log_levels)
        passes = [_passes(x, y, log_level) for log_level in log_levels]
        rough = {
            step
            for found in (*turns, *(each for level in passes for each in level))
            if found.error > tolerance or not round_number
            for step in found.steps
        }
        if not rough:
            break
        steps = np.array(sorted(rough))
        fresh_x, fresh_y = curve((x[steps, None] + np.diff(x)[steps, None] * _ZOOM).ravel())
        x, order = np.unique(np.concatenate([x, fresh_x]), return_index=True)
        y = np.concatenate([y, fresh_y])[order]

    def width_at(log_width: float) -> float:
        return float(np.clip(np.exp(log_width), low, high))

    ends = [(x[at], y[at]) for at in (y.argmin(), y.argmax())] + [(t.x, t.y) for t in turns]
    lowest, highest = (pick(ends, key=lambda point: point[1]) for pick in (min, max))
    crossings = {
        level: [width_at(each.x) for each in found]
        for level, found in zip(wanted, passes, strict=True)
    }
    first, last = (float(low) if x[0] == np.log(low) else width_at(x[0])), width_at(x[-1])
    last = float(high) if x[-1] == np.log(high) else last
    regions: list[Region] = []
    now = verdict(y[0], threshold)
    changes = [(width, -1) for width in crossings[1 / threshold]]
    for width, beyond in sorted(changes + [(width, 1) for width in crossings[threshold]]):
        regions.append(Region(regions[-1].upper if regions else first, width, now))
        now = 0 if now else beyond
    regions.append(Region(regions[-1].upper if regions else first, last, now))
    return Sensitivity(
        np.clip(np.exp(grid), low, high),
        on_grid,
        Extreme(width_at(lowest[0]), float(lowest[1])),
        Extreme(width_at(highest[0]), float(highest[1])),
        crossings,
        regions,
    )


class _Found(NamedTuple):
    """A point of the curve, how far off it may be, and the steps in which to look closer."""

    x: float
    y: float
    error: float
    steps: tuple[int, ...]


def _turns(x: Floats, y: Floats, log_levels: Floats) -> list[_Found]:
    """The turning points that are the curve's extremes, or that may hide a pair of crossings."""
    rise = np.diff(y)
    size = np.maximum(abs(rise[:-1]), abs(rise[1:]))
    turning = (rise[:-1] * rise[1:] <= 0) & (size > _NOISE * np.maximum(1, abs(y[1:-1])))
    found = []
    for at in (np.flatnonzero(turning) + 1).tolist():
        if y[at] not in (y.min(), y.max()) and abs(y[at] - log_levels).min() > 2 * size[at - 1]:
            continue
        left, right = x[at] - x[at - 1], x[at + 1] - x[at]
        bend = (rise[at] / right - rise[at - 1] / left) / (left + right)
        slope = rise[at - 1] / left + bend * left
        gain = -slope * slope / (4 * bend)
        # The parabola's own error is a small share of its height over these two steps.
        error = size[at - 1] * max(left, right) / max(1, abs(y[at]))
        found.append(_Found(x[at] - slope / (2 * bend), y[at] + gain, error, (at - 1, at)))
    return found


def _passes(x: Floats, y: Floats, log_level: float) -> list[_Found]:
    above = y - log_level
    clear = np.flatnonzero(abs(above) > _NOISE)
    found = []
    for index in np.flatnonzero(above[clear[:-1]] * above[clear[1:]] < 0).tolist():
        start, stop = int(clear[index]), int(clear[index + 1])
        near = np.argsort(abs(x - (x[start] + x[stop]) / 2))[:4]
        guesses = _inverse_interpolations(x[near].tolist(), above[near].tolist())
        inside = len(guesses) == 3 and x[start] <= guesses[-1] <= x[stop]
        best = guesses[-1] if inside else (x[start] + x[stop]) / 2
        error = abs(guesses[-1] - guesses[-2]) if inside else x[stop] - x[start]
        found.append(_Found(best, log_level, error, (start,)))
    return found


def _inverse_interpolations(x: list[float], y: list[float]) -> list[float]:
    """Where y is 0, through two of the points, then three, then four (Neville's scheme)."""
    guesses: list[float] = []
    for reach in range(1, len(x)) if len(set(y)) == len(y) else ():
        x = [
            (y[at + reach] * x[at] - y[at] * x[at + 1]) / (y[at + reach] - y[at])
            for at in range(len(x) - 1)
        ]
        guesses.append(x[0])
    return guesses
