"""When a test of normal data is doubtful, and a test of ranks would do."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.evidence.scores import outlier_warning
from regbayes_xl.wording import quoted

_MOST_SCALE_POINTS: Final = 7


def rank_advice(
    names: Sequence[str],
    columns: Sequence[Floats],
    test: str,
    method: str,
    differences: Floats | None = None,
) -> str:
    """For pairs, it is their `differences` that must be free of outliers."""
    advice = f"To use only the order of the scores, set Method to {method}."
    called = [quoted(name) for name in names]
    if differences is None:
        outliers = outlier_warning(called, columns, test)
    else:
        outliers = outlier_warning(["The difference between the pairs"], [differences], test)
    if outliers:
        return f"{outliers} {advice}"
    for name, scores in zip(called, columns, strict=True):
        distinct = len(np.unique(scores))
        if 1 < distinct <= _MOST_SCALE_POINTS and len(scores) >= max(2 * distinct, 10):
            return (
                f"{name} has only {distinct} distinct values, as a rating does. The {test} takes"
                f" them for normal measurements. {advice}"
            )
    return ""
