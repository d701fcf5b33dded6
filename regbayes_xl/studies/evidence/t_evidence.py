"""The evidence in a t statistic, and in an estimate with its standard error."""

import math
from typing import Final

import regbayes
from regbayes import Evidence, Normal, Side
from regbayes.effects.raw_scores import TStatistic
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.evidence.everyday_test import EverydayTest, Method, Size
from regbayes_xl.studies.evidence.t_models import TModel, student
from regbayes_xl.studies.frame.findings import Call
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.inputs.effect_prior import STANDARDISED, EffectPrior
from regbayes_xl.studies.prose import references
from regbayes_xl.studies.prose.interval import Interval
from regbayes_xl.studies.prose.prior_range import Family, over_priors
from regbayes_xl.studies.prose.verdict import ZERO_OR_NOT, Hypotheses
from regbayes_xl.wording import as_typed, decimals

BF_T: Final = Call("BF_T", "t_value size1 size2 side prior_width prior prior_centre prior_df")
_DEFAULT: Final = Method("the Bayesian t test of Rouder et al. (2009)", references.ROUDER_T)
_INFORMED: Final = Method("the Bayesian t test of Gronau et al. (2020)", references.GRONAU_T)


def t_tested(
    given: UserInputs,
    data: TStatistic,
    prior: EffectPrior,
    side: Side,
    hypotheses: Hypotheses,
    model: TModel | None = None,
) -> EverydayTest:
    """The statistic is Student's, and so is the model unless another is given."""
    own_model = model or student(*data)

    def evidence(widths: Floats, towards: Side) -> Evidence:
        return own_model.evidence(prior=prior.widened(widths), side=towards)

    error = math.sqrt(sum(1 / size for size in data[1:] if size))
    ends = min(error / 3, 0.1), max(10, abs(data.t) * error)
    family = Family(evidence, prior.noun, prior.width, *ends, points=33)
    priors = over_priors(given, family, hypotheses, side, data.t)
    own = Interval.of(own_model.estimate(prior=prior.prior, side=side))
    free = Interval.of(own_model.estimate(prior=Normal(1000 * (1 + abs(data.t)))))
    return EverydayTest(
        priors,
        f"t({data.df:,.0f}) = {decimals(data.t)}",
        regbayes.log_p_value_t(data.t, data.df, side=side),
        f"{priors.answer.sided} {prior.on(STANDARDISED)}",
        Size(STANDARDISED, own, own.cut_warning(free, priors.answer), symbol="δ"),
        _INFORMED if prior.word != "cauchy" or prior.centre else _DEFAULT,
    )


def estimate_tested(
    given: UserInputs, value: float, se: float, df: float | None, prior: EffectPrior, side: Side
) -> EverydayTest:
    def evidence(widths: Floats, towards: Side) -> Evidence:
        belief = prior.widened(widths)
        return regbayes.bayes_factor_normal(value, se, prior=belief, side=towards, df=df)

    score, reach = value / se, max(se, abs(value))
    family = Family(evidence, prior.noun, prior.width, se / 5, min(30 * reach, 1e50), points=33)
    priors = over_priors(given, family, ZERO_OR_NOT, side, value)
    own = Interval.of(regbayes.estimate_normal(value, se, prior=prior.prior, side=side, df=df))
    wide = Normal(min(1e4 * reach, 1e50))
    free = Interval.of(regbayes.estimate_normal(value, se, prior=wide, df=df))
    if df:
        symbol, log_p = f"t({as_typed(df)})", regbayes.log_p_value_t(score, df, side=side)
    else:
        symbol, log_p = "z", regbayes.log_p_value_z(score, side=side)
    return EverydayTest(
        priors,
        f"{symbol} = {decimals(score)}",
        log_p,
        f"{priors.answer.sided} {prior.on('effect')}",
        Size("effect", own, own.cut_warning(free, priors.answer, has_edge=prior.word == "window")),
        Method(f"a {'t' if df else 'normal'} likelihood (Dienes, 2014)", references.DIENES),
    )
