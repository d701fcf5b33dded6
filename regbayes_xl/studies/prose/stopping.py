"""What checking the data along the way does to the rate of false alarms."""

from typing import Final

import numpy as np

import regbayes
from regbayes import Side
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame.findings import Table, text_columns
from regbayes_xl.studies.inputs.rate_prior import RatePrior
from regbayes_xl.wording import as_typed, counted, percent

_LOOKS: Final = (1, 5, 20)
# The stopping rules are exact recursions; this keeps them quick enough to feel live.
_LARGEST_STUDY: Final = 10_000


def even_looks(size: float, count: int) -> Floats:
    return np.unique(np.maximum(np.rint(size * np.arange(1, count + 1) / count), 1))


def false_alarms(
    trials: float, prior: RatePrior, side: Side, threshold: float, alpha: float
) -> Table:
    size, chance = float(np.clip(trials, _LOOKS[-1], _LARGEST_STUDY)), prior.chance

    def row(count: int) -> list[str]:
        design = even_looks(size, count), chance, chance
        by_p = regbayes.stopping_p(*design, alpha, side=side)
        by_factor = regbayes.stopping(*design, threshold, prior=prior.prior, side=side).effect
        risks = float(by_p), float(by_factor), 1 / threshold
        return [counted(count, "look"), *map(percent, risks)]

    headers = "Looks at the data", "Stop on p", "Stop on the factor", "Its ceiling"
    note = (
        f"The exact chance of stopping to claim an effect when there is none, in "
        f"{counted(size, 'trial')} with evenly spaced looks. More looks push the p-value's false "
        f"alarms toward 100%. The Bayes factor's can never pass 1 in {as_typed(threshold)}."
    )
    columns = text_columns(headers, [row(count) for count in _LOOKS])
    return Table("stopping", "What stopping early does: false alarms", columns, note)
