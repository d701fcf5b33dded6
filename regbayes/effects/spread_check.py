"""Whether a correlation stands out only because one measure's spread changes with the other.

The Bayes factor takes the spread about the line to be constant. Where it is widest at the extremes,
chance correlations are larger than that model allows.
"""

from typing import Final

import numpy as np
from scipy.special import chdtrc, stdtr

from regbayes.numerics.arrays import Floats

_SPREAD_CHANGES: Final = 0.01
_SIGNIFICANT: Final = 0.05
_LEAST_INFLATION: Final = 1.5


def owed_to_spread(x: Floats, y: Floats) -> bool:
    """True if the spread clearly changes, and a test that allows for that finds no slope."""
    x, y = ((each - each.mean()) / each.std() for each in (x, y))
    return _slope_is_doubtful(x, y) or _slope_is_doubtful(y, x)


def _slope_is_doubtful(x: Floats, y: Floats) -> bool:
    size, slope = len(x), float(np.mean(x * y))
    squares = (y - slope * x) ** 2
    # MacKinnon and White's HC3, beside the usual variance of the slope.
    leverage = np.minimum((1 + x * x) / size, 0.99)
    robust = float(np.sum(x * x * squares / (1 - leverage) ** 2)) / size**2
    if robust < _LEAST_INFLATION * squares.sum() / (size - 2) / size:
        return False
    # Koenker's test: the squared residuals against x and its square.
    curve = np.c_[np.ones(size), x, x * x]
    fitted = curve @ np.linalg.lstsq(curve, squares)[0]
    changes = chdtrc(2, size * fitted.var() / squares.var()) < _SPREAD_CHANGES
    return bool(changes and 2 * stdtr(size - 2, -abs(slope) / np.sqrt(robust)) > _SIGNIFICANT)
