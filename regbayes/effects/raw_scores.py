"""From raw scores to a t statistic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.glossary import documented
from regbayes.numerics.arrays import Floats, Mask, floats


class TStatistic(NamedTuple):
    """The first three arguments of `bayes_factor_t`. `size2` is 0 for one sample, or pairs."""

    t: float
    size1: int
    size2: int

    @property
    def df(self) -> int:
        """The degrees of freedom."""
        return self.size1 - 1 + max(self.size2 - 1, 0)


@documented
def t_statistic(x: ArrayLike, y: ArrayLike = 0.0, *, paired: bool = False) -> TStatistic:
    """Student's t for `x` less `y`, with pooled variances if they are independent samples.

    Returns
    -------
    TStatistic

    Examples
    --------
    >>> found = regbayes.t_statistic([3, 3, 3, 3], [4, 6, 5, 7])
    >>> print(f"t({found.df}) = {found.t:.3f}, BF10 = {regbayes.bayes_factor_t(*found).bf10:.2f}")
    t(6) = -3.873, BF10 = 5.90
    """
    with checks.data_set():
        first, second = np.atleast_1d(checks.bounded("x", x)), checks.bounded("y", y)
    if first.ndim > 1 or second.ndim > 1:
        raise KindError("x must be a list of scores, and y another, or one number.")
    if paired and second.ndim and len(first) != len(second):
        raise KindError(f"Paired scores must match, but x has {len(first)} and y {len(second)}.")
    independent = second.ndim and not paired
    sizes = (len(first), len(second) if independent else 0)
    if sum(sizes) < (3 if independent else 2) or not first.size or not second.size:
        raise InputError("A t test needs 2 scores in one sample, 2 pairs, or 3 scores in two.")

    largest = max(abs(first).max(), abs(second).max() if second.ndim else 0) or 1.0
    if independent:
        (mean1, squares1), (mean2, squares2) = (_summary(each, largest) for each in (first, second))
        gap, squares = first[0] - second[0] + (mean1 - mean2), squares1 + squares2
    else:
        mean, squares = _summary(first - second if second.ndim else first, largest)
        gap = first[0] - second.flat[0] + mean
    found = TStatistic(0.0, *sizes)
    relative_sd = np.sqrt(squares / found.df)
    # Differences such as 0.3 - 0.2 and 0.4 - 0.3 vary by rounding alone.
    if relative_sd <= np.finfo(float).eps:
        what = "differences" if paired and second.ndim else "scores"
        raise InputError(f"The {what} do not vary, so there is no t statistic. Check the data.")
    error = relative_sd * np.sqrt(sum(1 / size for size in sizes if size))
    return found._replace(t=float(gap / largest / error))


def running_summaries(samples: Sequence[Floats], in_first: Mask) -> list[Floats]:
    """Each sample's size, mean and SD after each score in turn. A mean of no scores is NaN.

    `in_first` says of each score whether it is from the first of the one or two `samples`.
    """
    found: list[Floats] = []
    with np.errstate(all="ignore"):
        for sample, member in zip(samples, (in_first, ~in_first), strict=False):
            # Measured from the first score, so that the sums of squares keep their digits.
            offsets = np.zeros(len(member))
            offsets[member] = sample - sample[0]
            sizes, sums = np.cumsum(member).astype(float), np.cumsum(offsets)
            squares = np.cumsum(offsets**2) - sums**2 / sizes
            sds = np.sqrt(squares / (sizes - 1))
            found += [sizes, sample[0] + sums / sizes, np.where(sds > 1e-6 * sds[-1], sds, 0)]
    return found


def running_t(samples: Sequence[Floats], in_first: Mask) -> tuple[Floats, Floats, Floats]:
    """t and the two sizes after each score in turn. t is NaN until the scores vary."""
    found = running_summaries(samples, in_first)
    sizes, means, sds = found[::3], found[1::3], found[2::3]
    second_size, second_mean = (sizes[1], means[1]) if len(samples) > 1 else (0 * sizes[0], 0)
    squares = sum((size - 1) * sd**2 for size, sd in zip(sizes, sds, strict=True))
    with np.errstate(all="ignore"):
        variance = squares / (sum(sizes) - len(samples)) * sum(1 / size for size in sizes)
        t = (means[0] - second_mean) / np.sqrt(variance)
    return np.where(np.isfinite(t), t, np.nan), sizes[0], second_size


def _summary(scores: Floats, unit: float) -> tuple[Floats, Floats]:
    """The mean less the first score, which keeps the digits of 1e9 + x, and the sum of squares."""
    shifted = scores - scores[0]
    mean = floats(shifted.mean())
    return mean, floats((((shifted - mean) / unit) ** 2).sum())
