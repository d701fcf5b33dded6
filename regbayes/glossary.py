"""What each argument means, once, so that a word means the same in every function."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, Final, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_ARRAY = "array_like"
_LIST = "sequence of float"

TERMS: Final = {
    "against": (
        "sequence of float",
        "One more column. If it is given, only the pairs with it are found.",
    ),
    "alpha": (_ARRAY, "The significance level."),
    "baseline_sd": (_ARRAY, "The prior SD of the two groups' average log odds, at most 100."),
    "bf01": (_ARRAY, "A Bayes factor, where above 1 favours the null."),
    "bias": (_ARRAY, "The null is flat within this distance, which the prior then leaves out."),
    "bias_prior": ("{'cauchy', 'normal'}", "The shape of the prior on the original's bias."),
    "bias_width": (_ARRAY, "The scale of the prior on the original's bias."),
    "chance": (_ARRAY, "The hit rate under the null, strictly between 0 and 1."),
    "chi2": (_ARRAY, "The χ² statistic."),
    "columns": (
        "2-D array_like",
        "A list of columns of the same length, with NaN for a missing value.",
    ),
    "concentration": (_ARRAY, "The Dirichlet prior's count in each cell. At 1 it is uniform."),
    "counts": (_LIST, "The count in each category."),
    "design": ("{'anova', 'regression'}", "One-way with equal groups, or a whole regression."),
    "df": (_ARRAY, "The degrees of freedom, which may be fractional."),
    "df1": (_ARRAY, "The numerator's degrees of freedom."),
    "df2": (_ARRAY, "The denominator's degrees of freedom."),
    "effect": (_ARRAY, "A true standardised effect (Cohen's d)."),
    "effect_sd": (_ARRAY, "The SD of a normal curve about `effect`, if that is uncertain."),
    "estimate": (_ARRAY, "The estimated effect, where 0 is no effect."),
    "events1": (_ARRAY, "The events in group 1."),
    "events2": (_ARRAY, "The events in group 2."),
    "expected": (_LIST, "The proportions under the null, on any scale. Equal if left out."),
    "exposure1": (_ARRAY, "The time at risk in group 1, such as person-years."),
    "exposure2": (_ARRAY, "The time at risk in group 2, in the same unit."),
    "f": (_ARRAY, "The F statistic."),
    "family": ("str", "The set of priors to search, as named above."),
    "gained": (_ARRAY, "The pairs that went from no to yes."),
    "high": (_ARRAY, "The largest standardised effect that counts as null. 1e50 is open."),
    "hits": (_ARRAY, "The number of successes."),
    "hits1": (_ARRAY, "The successes in group 1."),
    "hits2": (_ARRAY, "The successes in group 2."),
    "level": (_ARRAY, "The probability inside the credible interval."),
    "looks": (_LIST, "The running totals of trials at which the data are checked."),
    "lost": (_ARRAY, "The pairs that went from yes to no."),
    "low": (_ARRAY, "The smallest standardised effect that counts as null. -1e50 is open."),
    "mean1": (_ARRAY, "The first group's mean."),
    "mean2": (_ARRAY, "The second group's mean."),
    "means": (_LIST, "Each group's mean."),
    "method": ("{'pearson', 'kendall'}", "Pearson's r, or Kendall's τ-b."),
    "original": (_ARRAY, "The original study's estimate."),
    "original_se": (_ARRAY, "The original estimate's standard error."),
    "p": (_ARRAY, "The p-value."),
    "paired": ("bool", "Whether `x` and `y` are measured on the same units, in the same order."),
    "plan": (
        "{'rows', 'columns', 'joint', 'poisson', 'hypergeometric'}",
        "Which totals were fixed: the rows', the columns', the grand total, none, or both margins.",
    ),
    "power": (_ARRAY, "The wanted probability of reaching the threshold."),
    "predictors": (_ARRAY, "The number of predictors, not counting the intercept."),
    "predictors_null": (_ARRAY, "The number of predictors in the smaller model."),
    "prior": ("Prior", "The effects expected under the alternative."),
    "prior_class": ("type", "A prior that has a width, such as `Window`."),
    "prior_prob": (_ARRAY, "The probability of the null before the data."),
    "r": (_ARRAY, "The Pearson correlation, strictly between -1 and 1."),
    "r2": (_ARRAY, "The unadjusted R²."),
    "r2_null": (_ARRAY, "The unadjusted R² of a smaller model, nested in the larger."),
    "rate": (_ARRAY, "The hit rates at which to give the densities."),
    "replication": (_ARRAY, "The replication's estimate."),
    "replication_se": (_ARRAY, "The replication estimate's standard error."),
    "samples": (_ARRAY, "1 for one sample or pairs, and 2 for two groups of `size` each."),
    "sd1": (_ARRAY, "The first group's standard deviation, with n - 1 as the divisor."),
    "sd2": (_ARRAY, "The second group's standard deviation."),
    "sds": (_LIST, "Each group's standard deviation, with n - 1 as the divisor."),
    "se": (_ARRAY, "The estimate's standard error."),
    "side": ("{'two', 'greater', 'less'}", "The side of the null on which an effect would lie."),
    "size": (_ARRAY, "The number of observations, or of pairs."),
    "size1": (_ARRAY, "The observations in the first sample, or the number of pairs."),
    "size2": (_ARRAY, "The observations in the second sample; 0 for one sample, or pairs."),
    "size1_original": (_ARRAY, "`size1` of the original study."),
    "size1_replication": (_ARRAY, "`size1` of the replication."),
    "size2_original": (_ARRAY, "`size2` of the original study; 0 for one sample, or pairs."),
    "size2_replication": (_ARRAY, "`size2` of the replication; 0 for one sample, or pairs."),
    "size_ratio": (_ARRAY, "The replication's size over the original's."),
    "sizes": (_LIST, "The observations in each group."),
    "t": (_ARRAY, "The t statistic, with pooled variances if there are two samples."),
    "t_original": (_ARRAY, "The original study's t statistic."),
    "t_replication": (_ARRAY, "The replication's t statistic."),
    "table": ("2-D array_like", "The counts, with no totals."),
    "tails": (_ARRAY, "1 if the test and the priors are one-sided, or 2."),
    "tau": (_ARRAY, "Kendall's τ, from -1 to 1. With ties it is τ-b."),
    "threshold": (_ARRAY, "The evidence wanted, either way: 10 means BF01 of 10 or 1/10."),
    "total1": (_ARRAY, "The size of group 1."),
    "total2": (_ARRAY, "The size of group 2."),
    "trials": (_ARRAY, "The number of trials."),
    "trials1": (_ARRAY, "The trials in group 1."),
    "trials2": (_ARRAY, "The trials in group 2."),
    "true_rate": (_ARRAY, "The hit rate that is really at work."),
    "variances": ("{'averaged', 'unequal', 'equal'}", "Averaged gives the other two even odds."),
    "width": (_ARRAY, "The width of the prior described above."),
    "x": (_LIST, "The first sample's scores."),
    "y": ("sequence of float, or float", "The second sample, or one number to test `x` against."),
    "z": (_ARRAY, "The z-score."),
}


def documented(function: Function) -> Function:
    """Put the function's Parameters, from `TERMS`, before the Returns of its docstring."""
    if function.__doc__:  # `python -OO` strips them.
        lines = ["Parameters", "----------"]
        for name, parameter in inspect.signature(function).parameters.items():
            kind, meaning = TERMS[name]
            optional = ", optional" if parameter.default is not parameter.empty else ""
            lines += [f"{name} : {kind}{optional}", textwrap.indent(meaning, "    ")]
        summary, heading, rest = inspect.cleandoc(function.__doc__).partition("Returns\n---")
        function.__doc__ = summary + "\n".join(lines) + f"\n\n{heading}{rest}"
    return function
