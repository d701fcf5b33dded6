"""One-way ANOVA, from raw scores or from each group's size, mean and SD."""

from functools import partial

import regbayes
from regbayes.numerics.arrays import floats
from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame.findings import Findings
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.frame.inputs import POSITIVE, Input
from regbayes_xl.studies.frame.study import Example, Group, Study
from regbayes_xl.studies.shared.scores import Samples, outlier_warning
from regbayes_xl.studies.shared.settings import READING
from regbayes_xl.studies.shared.variance import ANOVA, f_tested
from regbayes_xl.wording import counted, quoted

WIDTH = Input(
    "prior_width", "Prior width", "The groups' effects to expect, in SDs.", POSITIVE, ANOVA.width
)
_MOST_LABELS = 16


def analyse(given: Given) -> Findings:
    width, table = given[WIDTH], given.table(tidy.FACTORIAL)
    if len(table.factors) > 1 or table.participant or table.covariates:
        raise UserError("This release has no factorial or repeated-measures ANOVA, nor ANCOVA.")
    names, codes, scores = table.factors[0].levels, table.factors[0].codes, None
    if isinstance(table.score, tidy.Summaries):
        sizes, means, sds = table.score
    else:
        scores = [table.score[codes == level] for level in range(len(names))]
        rows = [(len(x), x.mean(), x.std(ddof=1) if len(x) > 1 else 0) for x in scores]
        sizes, means, sds = floats(rows).T
    total = float(sizes.sum())
    if len(names) < 2 or total <= len(names):
        raise UserError("An ANOVA needs at least 2 groups, and more scores than groups.")
    if sds.max() <= 1e-14 * abs(means).max():
        raise UserError(
            "Within each group every score is the same, so there is no variation to test against."
        )
    f, effect_df, error_df = map(float, regbayes.f_statistic(sizes, means, sds))
    evidence = partial(regbayes.bayes_factor_anova, sizes, means, sds)
    samples = Samples(names, sizes, means, sds, scores)
    lowest, highest = (
        f"{samples.number(means[at])} in {quoted(names[at])}"
        for at in (means.argmin(), means.argmax())
    )
    seen = f"ran from {lowest} to {highest}"
    if means.min() == means.max():
        seen = f"were all {samples.number(means[0])}"
    groups = [f"The group {quoted(name)}" for name in names]
    outliers = outlier_warning(groups, scores, "ANOVA") if scores else ""
    return f_tested(given, (f, effect_df, error_df), ANOVA, width, evidence).findings(
        f"The {len(names):,} means {seen}",
        f"{counted(total, 'score')} in {len(names):,} independent groups",
        sections=[samples.figure(_MOST_LABELS), samples.table("Results")],
        warnings=[samples.variance_warning("ANOVA"), outliers],
        values={"f_value": f, "df_effect": effect_df, "df_error": error_df},
    )


_WEIGHTS = {
    "Control": [4.17, 5.58, 5.18, 6.11, 4.50, 4.61, 5.17, 4.53, 5.33, 5.14],
    "Treatment 1": [4.81, 4.17, 4.41, 3.59, 5.87, 3.83, 6.03, 4.89, 4.32, 4.69],
    "Treatment 2": [6.31, 5.12, 5.54, 5.50, 5.37, 5.29, 4.92, 6.15, 5.80, 5.26],
}
STUDY = Study(
    "anova",
    32,
    "Several groups: do their means differ?",
    "Scores in several groups, or each group's size, mean and SD",
    "The one-way Bayesian ANOVA, and the share of variance",
    [
        Group("The effect that you would expect", [WIDTH]),
        READING,
    ],
    analyse,
    Example(
        "the dried weights of plants under three conditions (Dobson, 1983).",
        table=[("Group", "Weight"), *((name, x) for name, each in _WEIGHTS.items() for x in each)],
    ),
    tidy.FACTORIAL,
)
