"""The default Bayes factor that each printed statistic gives, if its design can be told."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Final, NamedTuple

import numpy as np

import regbayes
from regbayes.numerics.arrays import Floats
from regbayes.refusals import where_accepted
from regbayes_xl.tidy import Statistic

# Each takes the statistic, and its design's two sizes.
_MODELS: Final[dict[str, Callable[[Floats, Floats, Floats], regbayes.Evidence]]] = {
    "t": regbayes.bayes_factor_t,
    "F": regbayes.bayes_factor_f,
    "F as t": lambda f, size1, size2: regbayes.bayes_factor_t(np.sqrt(f), size1, size2),
    "chi2": regbayes.bayes_factor_chi2,
    "r": lambda r, size, _: regbayes.bayes_factor_correlation(np.minimum(r, 1 - 1e-12), size),
}


class _Design(NamedTuple):
    """`words` name the design assumed or, with no `model`, why there is no factor."""

    words: str
    model: str = ""
    sizes: tuple[float, float] = (0, 0)


def _design(statistic: Statistic, paired: bool) -> _Design:
    if not statistic.is_possible:
        return _Design("None: the statistic is incomplete or impossible")
    kind, df1, df2 = statistic.kind, statistic.df1 or 0, statistic.df2 or 0
    if statistic.relation != "=":
        return _Design("None: the statistic is only a bound")
    if df1 % 1 or df2 % 1:
        return _Design("None: corrected degrees of freedom")
    if kind == "z" or (kind == "chi2" and not statistic.size):
        return _Design("None: no sample size")
    if kind == "chi2":
        return _Design(f"N = {statistic.size:,.0f}", kind, (df1, statistic.size or 0))
    if kind == "r":
        return _Design(f"{df1 + 2:,.0f} pairs", kind, (df1 + 2, 0))
    if kind == "t" or df1 == 1:
        df, model = (df1, "t") if kind == "t" else (df2, "F as t")
        if paired:
            return _Design(f"{df + 1:,.0f} pairs, or one sample", model, (df + 1, 0))
        sizes = (df + 3) // 2, (df + 2) // 2
        return _Design(f"Groups of {sizes[0]:,.0f} and {sizes[1]:,.0f}", model, sizes)
    size, left_over = divmod(df1 + df2 + 1, df1 + 1)
    if left_over or paired:
        return _Design("None: not a one-way design of equal groups")
    return _Design(f"{df1 + 1:,.0f} groups of {size:,.0f}", kind, (df1, df2))


def default_factors(
    statistics: Sequence[Statistic | None], *, paired: bool
) -> tuple[Floats, list[str]]:
    """ln BF01 as printed and at each end of its rounding (NaN if none), and designs in words."""
    designs = [_design(each, paired) if each else _Design("") for each in statistics]
    logs, words = np.full((len(designs), 3), np.nan), [design.words for design in designs]
    for name, model in _MODELS.items():
        rows = [at for at, design in enumerate(designs) if design.model == name]
        cases = [(x, *designs[at].sizes) for at in rows for x in _magnitudes(statistics[at])]
        columns = np.reshape(cases, (-1, 3)).T
        found = where_accepted(lambda *own, f=model: f(*own).log_bf01, *columns)
        logs[rows] = found.reshape(-1, 3)
        for at in compress(rows, np.isnan(logs[rows]).any(axis=1)):
            logs[at], words[at] = np.nan, "None: the numbers are out of range"
    return logs, words


def _magnitudes(statistic: Statistic | None) -> tuple[float, float, float]:
    assert statistic
    ends = abs(statistic.low), abs(statistic.high)
    return abs(statistic.value), min(ends) * (statistic.low * statistic.high > 0), max(ends)
