"""Regression and ANOVA."""

from dataclasses import replace
from typing import Any

import regbayes
from regbayes.effects.linear_models import DEFAULT_WIDTHS, MAX_ANOVA_GROUPS
from regbayes.linear.order import MAX_ORDERED
from regbayes.numerics.arrays import Floats
from regbayes_xl.cells.arguments import Argument, Kind
from regbayes_xl.formulas.common import BF01, INTERVAL, LEVEL, advising, choice, optional
from regbayes_xl.formulas.registry import formula

_MODEL = (
    Argument("r2", "The model's unadjusted R², from 0 to below 1."),
    Argument("size", "The number of observations.", Kind.COUNT),
    Argument("predictors", "The number of predictors, not counting the intercept.", Kind.COUNT),
)
_SMALLER = (
    optional("r2_null", "The unadjusted R² of a smaller model, nested in this one.", 0.0),
    optional("predictors_null", "The number of predictors in that smaller model.", 0.0, Kind.COUNT),
)
_GROUPS = (
    Argument(
        "sizes",
        f"A column of the sizes of up to {MAX_ANOVA_GROUPS:,} groups.",
        Kind.COUNT,
        data_set=True,
    ),
    Argument("means", "A column of each group's mean.", data_set=True),
    Argument("sds", "A column of each group's standard deviation (STDEV.S).", data_set=True),
)
_PRINTED = (
    Argument("f", "The F statistic."),
    Argument(
        "df1", "Its first degrees of freedom: the groups less 1, or the predictors.", Kind.COUNT
    ),
    Argument("df2", "Its second degrees of freedom.", Kind.COUNT),
)
ANOVA_WIDTH = optional(
    "width", "The scale of the prior on the standardised effects.", DEFAULT_WIDTHS["anova"]
)
REGRESSION_WIDTH = optional(
    "width", "The scale of the prior on the standardised slopes.", DEFAULT_WIDTHS["regression"]
)
_EXAMPLE = "{10;10;10},{5.03;4.66;5.53},{0.58;0.79;0.44}"
_IF_RAW = (
    "Give each group's size, mean and SD. For raw scores, use BF_TERM on a column of scores and a "
    "column of groups."
)
_MAX_TESTS, _MAX_ESTIMATES = 50_000, 1000


@formula(
    "=BF_REGRESSION(0.15,100,3)",
    *_MODEL,
    REGRESSION_WIDTH,
    *_SMALLER,
    outputs=BF01,
    log_twin=True,
    max_cases=_MAX_TESTS,
)
def regression(**arguments: Any) -> Floats:
    """BF01 for a linear regression. Above 1 favours the smaller model, by default the intercept
    alone; below 1 favours the larger."""
    return regbayes.bayes_factor_regression(**arguments).log_bf01


@formula(
    "=BF_REGRESSION_ESTIMATE(0.15,100,3)",
    *(*_MODEL, *_SMALLER, LEVEL),
    outputs=INTERVAL,
    max_cases=_MAX_ESTIMATES,
)
def regression_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the true R², and its central credible interval, under a
    flat prior on Cohen's f. With a smaller model it is the partial R²."""
    return regbayes.estimate_regression(**arguments)


@formula(
    f"=BF_ANOVA({_EXAMPLE})",
    *_GROUPS,
    ANOVA_WIDTH,
    outputs=BF01,
    log_twin=True,
    max_cases=_MAX_TESTS,
)
def anova(**arguments: Any) -> Floats:
    """BF01 for a one-way ANOVA, balanced or not. Above 1 favours equal means; below 1 favours a
    difference."""
    with advising(_IF_RAW, "A size", "An SD"):
        return regbayes.bayes_factor_anova(**arguments).log_bf01


@formula(
    "=BF_ORDER({10;10;10},{4.66;5.03;5.53},{0.79;0.58;0.44})",
    replace(_GROUPS[0], help=f"A column of the sizes of up to {MAX_ORDERED} groups, lowest first."),
    *_GROUPS[1:],
    ANOVA_WIDTH,
    outputs=BF01,
    log_twin=True,
    max_cases=_MAX_ESTIMATES,
)
def order(**arguments: Any) -> Floats:
    """BF01 for a predicted order. Above 1 favours equal means; below 1 favours means that rise in
    the order given."""
    return regbayes.bayes_factor_order(**arguments).log_bf01


@formula(
    f"=BF_ANOVA_ESTIMATE({_EXAMPLE})", *_GROUPS, LEVEL, outputs=INTERVAL, max_cases=_MAX_ESTIMATES
)
def anova_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the share of variance between the groups (η²), and its
    central credible interval, under a flat prior on Cohen's f."""
    with advising(_IF_RAW, "A size", "An SD"):
        return regbayes.estimate_anova(**arguments)


@formula(
    "=BF_F(4.85,2,27)",
    *_PRINTED,
    choice(
        "design",
        '"anova" (one-way, equal groups) or "regression" (a whole model). A repeated-measures or '
        "factorial F is neither.",
        "anova",
    ),
    optional("width", "The prior's scale. If left out, that of BF_ANOVA or of BF_REGRESSION."),
    outputs=BF01,
    log_twin=True,
    max_cases=_MAX_TESTS,
)
def printed_f(**arguments: Any) -> Floats:
    """BF01 from a printed F. Above 1 favours no effect; below 1 favours an effect."""
    return regbayes.bayes_factor_f(**arguments).log_bf01


@formula("=BF_F_ESTIMATE(4.85,2,27)", *_PRINTED, LEVEL, outputs=INTERVAL, max_cases=_MAX_ESTIMATES)
def printed_f_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the share of variance explained (η², or R²), and its
    central credible interval, under a flat prior on Cohen's f."""
    return regbayes.estimate_f(**arguments)
