"""One sample, pairs or two groups, from raw scores."""

from dataclasses import replace

import numpy as np

import regbayes
from regbayes import Evidence, Side
from regbayes.effects.raw_scores import TStatistic, running_t
from regbayes.numerics.arrays import Floats, floats
from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame.figures import CURVES, Figure, Series
from regbayes_xl.studies.frame.findings import Call, Fact, Findings, Values
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.frame.inputs import NUMBER, BadInput, Input
from regbayes_xl.studies.frame.study import Example, Group, Study
from regbayes_xl.studies.shared import references
from regbayes_xl.studies.shared.answer import Answer, Hypotheses
from regbayes_xl.studies.shared.effect_prior import STANDARDISED, EffectPrior, EffectPriorInputs
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.studies.shared.posterior import posterior_figure
from regbayes_xl.studies.shared.prior_range import Family, weighed
from regbayes_xl.studies.shared.running import looks_to_draw, running_figure
from regbayes_xl.studies.shared.scores import Samples, outlier_warning
from regbayes_xl.studies.shared.settings import READING, side_input
from regbayes_xl.studies.shared.t_evidence import BF_T, t_tested
from regbayes_xl.studies.shared.tested import Method, Tested
from regbayes_xl.wording import as_typed, by_sign, counted, quoted

SIDE = side_input("greater: the first has the higher mean.")
TEST_VALUE = Input(
    "test_value", "Test value", "For one sample: its mean under the null.", NUMBER, 0.0
)
PRIOR = EffectPriorInputs("In standard deviations.")
LOW = Input("margin_low", "Lower margin", "In SDs: -0.2. Alone, non-inferiority.", NUMBER)
HIGH = Input("margin_high", "Upper margin", "With both margins: equivalence.", NUMBER)
_BF_T_INTERVAL = Call(
    "BF_T_INTERVAL",
    "t_value interval_low interval_high size1 size2 prior_width prior prior_centre prior_df",
)
_OPEN = 1e50
_NO_MARGINS = (-_OPEN, _OPEN)
_LOOKS = 50


def analyse(given: Given) -> Findings:
    side, prior, table = Side(given[SIDE]), PRIOR.read(given), given.table(tidy.SCORES)
    columns = [table.first] if table.second is None else [table.first, table.second]
    other = given[TEST_VALUE] if table.second is None else table.second
    paired, independent = table.design == "paired", table.design == "independent"
    scores = columns if independent else [table.first - other]
    if sum(map(len, scores)) <= len(scores):
        raise UserError("A t test needs at least 2 scores or pairs, or 3 scores in two groups.")
    if all(np.ptp(each) <= 1e-14 * abs(np.concatenate(columns)).max() for each in scores):
        what = "difference between the pairs" if paired else "score in a column"
        raise UserError(f"Every {what} is the same, so there is no variation to test against.")
    data = regbayes.t_statistic(table.first, other, paired=paired)
    samples = _samples(table.names, columns)

    against = as_typed(other) if isinstance(other, float) else quoted(table.names[1])
    tested = point = t_tested(
        given, data, prior, side, _hypotheses(quoted(table.names[0]), against)
    )
    difference = samples.number(float(samples.means[0] - np.mean(other)))
    facts = [Fact("Difference in means", difference, "As observed, in the scores' units.")]
    low, high = given.get(LOW), given.get(HIGH)
    margins = -_OPEN if low is None else low, _OPEN if high is None else high
    exact = point.priors.answer
    if margins != _NO_MARGINS:
        tested = _within_margins(given, point, data, prior, *margins)
        label, number = f"{exact.shown.name} for exactly zero", exact.shown.number(exact.log_bf01)
        facts.append(Fact(label, number, "Against no effect at all, with no margins."))
    analysed = {
        "one": f"one sample of {counted(data.size1, 'score')}",
        "paired": f"{counted(data.size1, 'pair')} of scores",
        "independent": f"two independent groups of {data.size1:,} and {data.size2:,}",
    }
    checked = [f"The column {quoted(name)}" for name in table.names]
    checked = ["The difference between the pairs"] if paired else checked
    values: Values = {"t_value": data.t, "size1": data.size1, "size2": data.size2, "df": data.df}
    values |= {"interval_low": margins[0], "interval_high": margins[1]}
    values |= {"log_bf01_zero": exact.log_bf01}
    return tested.findings(
        _seen(samples, data.t, against),
        analysed[table.design],
        [BF_T, _BF_T_INTERVAL],
        int(margins != _NO_MARGINS),
        facts=facts,
        spare=1,
        sections=[
            samples.table(spare=1),
            samples.figure(2),
            _posterior(data, prior, side, tested.size.estimate),
            _running(tested.priors.answer, table, scores, prior, margins),
        ],
        warnings=[
            samples.variance_warning("t test") if independent else "",
            outlier_warning(checked, scores, "t test"),
        ],
        values=values,
    )


def _samples(names: tuple[str, ...], columns: list[Floats]) -> Samples:
    rows = [(len(x), x.mean(), x.std(ddof=1) if len(x) > 1 else 0) for x in columns]
    sizes, means, sds = floats(rows).T
    return Samples(names, sizes, means, sds, columns)


def _hypotheses(first: str, second: str) -> Hypotheses:
    greater, less = f"{first} being above {second}", f"{first} being below {second}"
    upward, downward = f"{first} above {second}", f"{first} below {second}"
    return Hypotheses("no effect", "a difference", greater, less, upward, downward, verb="put")


def _seen(samples: Samples, t: float, against: str) -> str:
    first, *second = (
        f"{quoted(name)} (M = {samples.number(mean)}, SD = {samples.number(sd)})"
        if size > 1
        else f"{quoted(name)} ({samples.number(mean)})"
        for name, size, mean, sd in zip(*samples[:4], strict=True)
    )
    relation = by_sign(t, "higher than", "lower than", "equal to")
    return f"The mean of {first} was {relation} {f'that of {second[0]}' if second else against}"


def _within_margins(
    given: Given, point: Tested, data: TStatistic, prior: EffectPrior, low: float, high: float
) -> Tested:
    if point.priors.answer.side is not Side.TWO:
        raise BadInput(SIDE, "With margins choose two: they set the sides.")
    if high <= low:
        raise BadInput(HIGH, "This must be above the lower margin.")
    if low > -_OPEN and high < _OPEN:
        inside = f"equivalence (an effect between {as_typed(low)} and {as_typed(high)} SDs)"
        outside, short = "an effect outside the margins", ("equivalence", "a larger effect")
    else:
        way, back, edge = ("above", "below", low) if high == _OPEN else ("below", "above", high)
        inside = f"non-inferiority (an effect {way} {as_typed(edge)} SDs)"
        outside, short = f"an effect {back} that margin", ("non-inferiority", "inferiority")

    def evidence(widths: Floats, _: Side) -> Evidence:
        belief = prior.widened(widths)
        return regbayes.bayes_factor_t_interval(data.t, low, high, *data[1:], prior=belief)

    family = Family(evidence, prior.noun, prior.width, 0.1, 10, points=33)
    words = "the interval Bayes factor of Morey and Rouder (2011)"
    return replace(
        point,
        priors=weighed(given, family, Hypotheses(inside, outside, short=short)),
        prior=f"{prior.on(STANDARDISED)}, split at the margins",
        method=Method(words, references.MOREY_ROUDER),
    )


def _posterior(data: TStatistic, prior: EffectPrior, side: Side, estimate: Interval) -> Figure:
    def densities(effects: Floats) -> regbayes.Densities:
        return regbayes.t_densities(effects, *data, prior=prior.prior, side=side)

    room = 0.7 * (estimate.upper - estimate.lower)
    ends = min(estimate.lower, 0) - room, max(estimate.upper, 0) + room
    bulk = prior.centre - 3 * prior.width, prior.centre + 3 * prior.width
    return posterior_figure(densities, STANDARDISED, estimate, ("No effect", 0), ends, bulk)


def _running(
    answer: Answer,
    table: tidy.Scores,
    scores: list[Floats],
    prior: EffectPrior,
    margins: tuple[float, float],
) -> Figure:
    """The test of the first scores in the table's order, for ever more of them."""
    in_first = np.ones(len(scores[0]), bool) if len(scores) == 1 else np.asarray(table.order)
    running = running_t(scores, in_first)
    usable = np.flatnonzero(~np.isnan(running[0]))
    looks = usable[looks_to_draw(len(usable), most=_LOOKS)]
    t, *sizes = (each[looks] for each in running)
    if margins == _NO_MARGINS:
        logs = regbayes.bayes_factor_t(t, *sizes, prior=prior.prior, side=answer.side)
    else:
        logs = regbayes.bayes_factor_t_interval(t, *margins, *sizes, prior=prior.prior)
    counts = floats(looks + 1)
    curve = Series("curve", answer.shown.name, counts, logs.log_bf01, CURVES[0], room=_LOOKS)
    words = (
        "adding the scores in the table's order (solid), which means nothing if it has been sorted."
    )
    return running_figure(answer, counts, [curve], 3, "Scores or pairs", words)


_HYOSCINE = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
_HYOSCYAMINE = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
STUDY = Study(
    "t-test",
    30,
    "A difference in means: t test",
    "Scores from one sample, from pairs or from two groups",
    "The Bayesian t test and the effect's size; equivalence and non-inferiority",
    [
        Group("The effect that you would expect", [SIDE, TEST_VALUE, *PRIOR.all]),
        Group("Or test whether the effect is within margins", [LOW, HIGH]),
        READING,
    ],
    analyse,
    Example(
        "ten patients' extra hours of sleep under two drugs (Student, 1908).",
        {"design": "paired"},
        [("Patient", "Drug 2", "Drug 1"), *zip(range(1, 11), _HYOSCINE, _HYOSCYAMINE, strict=True)],
    ),
    tidy.SCORES,
)
