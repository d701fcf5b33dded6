"""The two models behind a t test: one variance, or a variance for each of two groups."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

import regbayes
from regbayes import Densities, Estimate, Evidence
from regbayes.numerics.arrays import Floats

_NAMES: Final = ("size1", "mean1", "sd1", "size2", "mean2", "sd2")


class TModel(NamedTuple):
    """Each takes `prior` by name. `within` takes two margins, and the others `side`."""

    evidence: Callable[..., Evidence]
    within: Callable[..., Evidence]
    estimate: Callable[..., Estimate]
    densities: Callable[..., Densities]


def student(t: Floats | float, size1: Floats | int, size2: Floats | int) -> TModel:
    return TModel(
        partial(regbayes.bayes_factor_t, t, size1, size2),
        partial(regbayes.bayes_factor_t_interval, t, size1=size1, size2=size2),
        partial(regbayes.estimate_t, t, size1, size2),
        partial(regbayes.t_densities, t=t, size1=size1, size2=size2),
    )


def welch(summaries: Sequence[Floats | float], variances: str) -> TModel:
    data: dict[str, Any] = dict(zip(_NAMES, summaries, strict=True), variances=variances)
    return TModel(
        partial(regbayes.bayes_factor_welch, **data),
        partial(regbayes.bayes_factor_welch_interval, **data),
        partial(regbayes.estimate_welch, **data),
        partial(regbayes.welch_densities, **data),
    )
