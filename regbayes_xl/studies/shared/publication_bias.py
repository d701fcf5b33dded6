"""What a meta-analysis shows if significant studies were likelier to be published."""

import math
from collections.abc import Callable
from typing import Any, Final, NamedTuple

import numpy as np

import regbayes
from regbayes import Estimate
from regbayes_xl.studies.frame.figures import CURVES, LEVEL, Axis, Figure, Series, circles
from regbayes_xl.studies.frame.findings import Fact, Facts, Values
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.frame.inputs import ONE_OR_TWO, Choice, Input
from regbayes_xl.studies.shared.answer import ZERO_OR_NOT, Answer, Hypotheses
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.tidy import Effects
from regbayes_xl.wording import about

_NO_OR_YES: Final = Choice(("no", "yes"))
SELECTION: Final = Input(
    "selection", "Allow for publication bias", "no is quicker with many studies.", _NO_OR_YES, "yes"
)
TAILS: Final = Input(
    "tails", "   tails of its p < .05", "1 if only positive results get published.", ONE_OR_TWO, 2.0
)
_BIAS: Final = Hypotheses("no publication bias", "publication bias")
_TITLE: Final = "Allowing for publication bias"


class Adjusted(NamedTuple):
    facts: Facts
    values: Values
    words: str = ""
    warning: str = ""


def allowed_for(
    given: Given,
    answer: Answer,
    table: Effects,
    width: float,
    spread: float,
    reported: Callable[[Estimate], Interval],
) -> Adjusted:
    if (is_off := given[SELECTION] == "no") or len(table.effects) < 2:
        why = "Switched off." if is_off else "It needs at least 2 studies."
        return Adjusted(Facts("selection", _TITLE, [Fact("Not worked out", "", why)]), {})
    data = table.effects, table.ses
    model: dict[str, Any] = {"tails": given[TAILS], "width": width, "spread": spread}
    effect, bias = (
        answer.about(regbayes.bayes_factor_meta_selection(*data, test=test, **model), hypotheses)
        for test, hypotheses in (("effect", ZERO_OR_NOT), ("bias", _BIAS))
    )
    mean = reported(regbayes.estimate_meta_selection(*data, **model))
    rows = [
        effect.fact("the effect", "Two-sided. "),
        bias.fact("the bias"),
        mean.fact("Adjusted mean"),
    ]
    prior = f"a two-sided normal prior on the mean (SD {about(width)})"
    words = (
        f"{_TITLE} with a selection model (after Iyengar & Greenhouse, 1988), in which a study with"
        f" {'one' if model['tails'] == 1 else 'two'}-tailed p > .05 is published with a uniformly"
        f" distributed relative probability, and with {prior}, {effect.brief}; the adjusted mean"
        f" was {mean.apa}."
    )
    warning = ""
    if answer.log_bf01 <= -math.log(3) < effect.log_bf01:
        warning = f"{_TITLE}, with {prior}, the verdict changes. {effect.brief}."
    elif bias.log_bf01 <= -math.log(3):
        warning = f"The studies show signs of selection. {bias.brief}."
    logs = {"log_bf01_selection": effect.log_bf01, "log_bf01_bias": bias.log_bf01}
    return Adjusted(
        Facts("selection", _TITLE, rows), logs | mean.values("adjusted"), words, warning
    )


def funnel(table: Effects, mean: float, axis: Axis) -> Figure:
    deepest, order = 1.1 * float(table.ses.max()), np.argsort(table.ses)
    x, y = 1.96 * deepest * np.array([-1, 0, 1]), (deepest, 0, deepest)
    series = [
        Series("significant", "p = .05", x, y, LEVEL),
        Series("funnel", "95% around the mean", mean + x, y, CURVES[1]),
        Series("studies", "Studies", table.effects[order], table.ses[order], circles(), room=200),
    ]
    caption = (
        "Each study's effect against its standard error (circles). With one shared effect and no"
        " selection, 95% lie inside the dashed funnel. Those outside the dotted one have"
        " two-tailed p < .05."
    )
    y_axis = Axis("Standard error", limits=(0, None), reversed=True)
    return Figure("funnel", "The funnel", caption, axis, y_axis, series)
