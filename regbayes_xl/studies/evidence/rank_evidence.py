"""The evidence in the order of some scores, and their medians."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

import numpy as np

import regbayes
from regbayes import Evidence, Normal, Side
from regbayes.numerics.arrays import Floats
from regbayes.ranks.samples import RankStatistic
from regbayes_xl.studies.evidence.everyday_test import EverydayTest, Method, Size
from regbayes_xl.studies.evidence.scores import Samples, thinning_words
from regbayes_xl.studies.evidence.t_models import TModel
from regbayes_xl.studies.frame.figures import Figure
from regbayes_xl.studies.frame.findings import Column, Table
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.inputs.effect_prior import EffectPrior
from regbayes_xl.studies.prose import references
from regbayes_xl.studies.prose.interval import Interval
from regbayes_xl.studies.prose.prior_range import Family, over_priors
from regbayes_xl.studies.prose.verdict import Hypotheses
from regbayes_xl.wording import about, as_typed, counted, decimals

LATENT: Final = "latent standardised effect"
_NOTE: Final = Method(
    "The latent effect is that of normal scores which would give the same order. Tied scores could"
    " have come in any order, and the likelihood was integrated numerically, with no sampling.",
    "",
)
_FLAT_SD: Final = 1000.0
_UNLIKE: Final = 1.4


def ranks(x: Floats, y: Floats | float, paired: bool) -> TModel:
    data: dict[str, Any] = {"x": x, "y": y, "paired": paired}
    return TModel(
        partial(regbayes.bayes_factor_ranks, **data),
        partial(regbayes.bayes_factor_ranks_interval, **data),
        partial(regbayes.estimate_ranks, **data),
        partial(regbayes.rank_densities, **data),
    )


def ranks_tested(
    given: UserInputs,
    data: RankStatistic,
    model: TModel,
    prior: EffectPrior,
    side: Side,
    hypotheses: Hypotheses,
) -> EverydayTest:
    def evidence(widths: Floats, towards: Side) -> Evidence:
        return model.evidence(prior=prior.widened(widths), side=towards)

    error = math.sqrt(sum(1 / size for size in (data.size1, data.size2) if size))
    family = Family(evidence, prior.noun, prior.width, min(error / 3, 0.1), 10, points=33)
    priors = over_priors(given, family, hypotheses, side, data.z)
    own = Interval.of(model.estimate(prior=prior.prior, side=side))
    free = Interval.of(model.estimate(prior=Normal(_FLAT_SD)))
    warning = own.cut_warning(free, priors.answer)
    if abs(free.median) > _FLAT_SD / 10:
        warning = (
            "No score lies against the direction of the others, so the ranks set no limit on the"
            " size of the effect. The far end of its interval comes from the prior."
        )
    if data.inflation > _UNLIKE:
        warning += (
            " The groups differ in spread, and the test takes them to have one shape, so it can"
            " overstate the evidence for a difference. The t test allows for unequal variances."
        )
    symbol, name = ("U", "rank-sum") if data.size2 else ("W", "signed-rank")
    return EverydayTest(
        priors,
        f"{symbol} = {as_typed(data.statistic)}, z = {decimals(data.z)}",
        regbayes.log_p_value_z(data.z, side=side),
        f"{priors.answer.sided} {prior.on(LATENT)}",
        Size(LATENT, own, warning.strip(), symbol="δ"),
        Method(f"the Bayesian {name} test of van Doorn et al. (2020)", references.VAN_DOORN_RANKS),
        [_NOTE],
    )


def differences_of_zero(count: int, ranked: int, *, paired: bool) -> tuple[str, str]:
    """A sentence for the method, and a warning if they are many."""
    if not count:
        return "", ""
    left_out = f"{counted(count, 'score')} at the test value"
    if paired:
        left_out = f"{counted(count, 'pair')} with no difference"
    words = f"The signed ranks leave out {left_out}"
    warning = f"{words}, so the effect is that of the other {ranked:,}."
    return f"{words}.", warning if 3 * count >= ranked else ""


class Quartiles:
    """Of each column."""

    def __init__(self, samples: Samples, columns: Sequence[Floats]) -> None:
        self._samples = samples
        found = np.array([np.percentile(each, [25, 50, 75]) for each in columns])
        self.lower, self.median, self.upper = found.T

    def number(self, value: float) -> str:
        """A rating's median needs none of a mean's decimals."""
        exact = about(value, 12)
        return min(exact, self._samples.number(value), key=len)

    def table(self) -> Table:
        columns = [
            Column("Scores of", list(self._samples.names)),
            Column("Size", self._samples.sizes, "count"),
            Column("Median", list(map(self.number, self.median))),
            Column(
                "Quartiles",
                [
                    f"{self.number(a)} to {self.number(b)}"
                    for a, b in zip(self.lower, self.upper, strict=True)
                ],
            ),
        ]
        return Table("summary", "The data in summary", columns)

    def in_place_of_means(self, figure: Figure) -> Figure:
        medians: dict[str, Any] = {
            "label": "Median, with the quartiles",
            "x": self.median,
            "bars": (self.lower, self.upper),
        }
        series = [replace(s, **medians) if s.key == "means" else s for s in figure.series]
        caption = "Each score (circles), and each median (square) with a bar between the quartiles."
        return replace(
            figure, series=series, caption=caption + thinning_words(int(self._samples.sizes.sum()))
        )
