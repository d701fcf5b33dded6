"""One factor between participants, from scores or from each group's size, mean and SD."""

from dataclasses import replace
from functools import partial
from typing import Final

import numpy as np

import regbayes
from regbayes.linear.classical import FTest
from regbayes.linear.follow_ups import order_of_groups, pairs_of_groups
from regbayes.linear.means import Groups, summarised
from regbayes.linear.spread import of_groups
from regbayes.numerics.arrays import Floats, Index
from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from regbayes_xl.studies.evidence.everyday_test import Method
from regbayes_xl.studies.evidence.scores import Samples, outlier_warning
from regbayes_xl.studies.evidence.variance import ANOVA, f_tested
from regbayes_xl.studies.frame.figures import Figure
from regbayes_xl.studies.frame.findings import Findings, Values
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.linear.follow_ups import Ordered, compared, order_values, prediction
from regbayes_xl.studies.linear.means_figure import Plotted, means_figure
from regbayes_xl.studies.linear.prior_chart import prior_figure
from regbayes_xl.studies.linear.spread import IN_GROUPS, spread_warning
from regbayes_xl.studies.linear.terms import Term
from regbayes_xl.studies.prose.naming import level_names, levels_together, named
from regbayes_xl.studies.prose.verdict import Claims
from regbayes_xl.wording import capitalised, counted, places_for

FORMAT_2_LABELS: Final = 16
_NAMED_LEVELS: Final = 4
OWN_INTERVAL: Final = "its own 95% interval under a flat prior"
ORDER_METHOD: Final = Method("For the predicted order, the prior was cut to that order.", "")


def outcome_of(data: tidy.Factorial) -> str:
    return named(data.outcome) if data.outcome else "the score"


def differences(outcome: str, factor: tidy.Factor, noun: str) -> Claims:
    """A few levels are named, and many are counted."""
    count, is_generic = len(factor.levels), factor.name.lower() in ("", "group", "condition")
    if count <= _NAMED_LEVELS:
        levels = levels_together("" if is_generic else factor.name, factor.levels, noun)
    else:
        levels = f"the {count:,} {'' if is_generic else f'{named(factor.name)} '}{noun}s"
    among = f"{'between' if count == 2 else 'among'} {levels}"
    return Claims(f"{outcome} does not differ {among}", f"{outcome} differs {among}")


def places_of(samples: Samples) -> int:
    return int(np.clip(places_for(float(samples.sds.max() / samples.sizes.max() ** 0.5)), 0, 12))


def range_of_means(samples: Samples, names: list[str]) -> str:
    """It completes "the means"."""
    means = samples.means
    if means.min() == means.max():
        return f"were all {samples.number(means[0])}"
    lowest, highest = (
        f"{samples.number(means[at])} in {names[at]}" for at in (means.argmin(), means.argmax())
    )
    return f"ran from {lowest} to {highest}"


def split(scores: Floats, codes: Index) -> list[Floats]:
    return np.split(scores[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])


def one_way(given: UserInputs, data: tidy.Factorial, width: float) -> Findings:
    [factor] = data.factors
    if isinstance(data.score, tidy.Summaries):
        groups, scores, codes = Groups(*data.score), np.empty(0), np.empty(0, np.intp)
    else:
        scores, codes = data.score, factor.codes
        groups = summarised(scores, codes)
    sizes, means, sds = groups
    if len(sizes) < 2 or sizes.sum() <= len(sizes):
        raise UserError("An ANOVA needs at least 2 groups, and more scores than groups.")
    if sds.max() <= 1e-14 * abs(means).max():
        raise UserError(
            "Within each group every score is the same, so there is no variation to test against."
        )
    samples = Samples(factor.levels, *groups, split(scores, codes) if len(scores) else None)
    f, effect_df, error_df = map(float, regbayes.f_statistic(*groups))
    claims = differences(outcome_of(data), factor, "group")
    design = ANOVA._replace(hypotheses=replace(ANOVA.hypotheses, claims=claims))
    evidence = partial(regbayes.bayes_factor_anova, *groups)
    tested = f_tested(given, (f, effect_df, error_df), design, width, evidence)
    answer = tested.priors.answer
    term = Term(factor.name, "a difference", answer, FTest(f, int(effect_df), int(error_df)))
    spread = spread_warning(
        given, [term], lambda: [of_groups(groups, scores - means[codes])], IN_GROUPS
    )

    pairs = compared(
        [factor],
        lambda _: pairs_of_groups(groups, width),
        answer.shown,
        width,
        places_of(samples),
        " with equal variances",
    )
    ordered, notes = None, pairs.notes
    if predicted := prediction(given, [factor]):
        ordered = Ordered(predicted, order_of_groups(groups, predicted.rising, width), answer.shown)
        notes = [*notes, ORDER_METHOD]
    names = level_names(factor.name, factor.levels)
    plotted = Plotted(means, groups.margins, scores, codes)
    by_term = {factor.header: answer.log_bf01}
    values: Values = {
        "f_value": f,
        "df_effect": effect_df,
        "df_error": error_df,
        **order_values(ordered),
    }
    outliers = (
        outlier_warning([capitalised(x) for x in names], samples.scores, "ANOVA")
        if samples.scores
        else ""
    )
    found = replace(tested, notes=notes).findings(
        f"The means {range_of_means(samples, names)}",
        f"{counted(sizes.sum(), 'score')} in {len(sizes):,} independent groups",
        facts=ordered.facts if ordered else (),
        sections=[
            means_figure(data.outcome, [factor], plotted, OWN_INTERVAL),
            samples.table("Results"),
            *pairs.sections,
        ],
        warnings=[spread, samples.variance_warning("ANOVA"), outliers],
        values=values,
    )

    def stored_figures() -> list[Figure]:
        return [tested.priors.figure(), samples.figure(FORMAT_2_LABELS, data.outcome, factor.name)]

    order = f" {ordered.sentence}" if ordered else ""
    return replace(
        found,
        headline=found.headline + order,
        paragraph=found.paragraph + order,
        sections=[prior_figure([factor.name], [tested.priors]), *found.sections[1:]],
        collections={
            "log_bf01_terms": by_term,
            "log_bf01_terms_all_models": by_term,
            "log_bf01_models": {"null": 0.0, **by_term},
        },
        format_2_figures=stored_figures,
    )
