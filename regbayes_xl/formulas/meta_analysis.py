"""Meta-analysis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import regbayes
from regbayes.errors import KindError
from regbayes.hierarchy import meta, meta_selection, subgroups
from regbayes.hierarchy.meta_inputs import MAX_STUDIES
from regbayes.hierarchy.spread import SPREAD_PRIORS
from regbayes.numerics.arrays import Floats
from regbayes_xl.cells.arguments import Argument, Kind, Layout
from regbayes_xl.cells.named_columns import Column
from regbayes_xl.formulas.common import (
    BF01,
    CENTRE,
    EFFECT_SHAPE,
    INTERVAL,
    LEVEL,
    PRIOR_DF,
    SIDE,
    choice,
    optional,
    quoted,
    with_effect_prior,
)
from regbayes_xl.formulas.registry import formula

_EXAMPLE = "({0.25;0.41;0.08;0.33},{0.12;0.2;0.1;0.15})"
_STUDIES = (
    Argument(
        "effects", f"A column of estimates, for up to {MAX_STUDIES:,} studies.", data_set=True
    ),
    Argument("ses", "A column of their standard errors.", data_set=True),
)
_SPREAD = optional(
    "spread", "The scale of the prior on τ, the SD of the true effects.", meta.DEFAULT_SPREAD
)
_PRIORS = (
    SIDE,
    optional(
        "width",
        "The scale of the prior on the mean. The default suits standardised differences.",
        float(meta.DEFAULT_PRIOR.width),
    ),
    _SPREAD,
    EFFECT_SHAPE,
    replace(CENTRE, help="The mean effect at the prior's centre. Default 0."),
    PRIOR_DF,
    choice("spread_prior", f"The shape of the prior on τ: {quoted(SPREAD_PRIORS)}.", "invgamma"),
)
_SELECTION = (
    Argument(
        "tails",
        "2 if either direction can be significant, 1 if only a positive effect, -1 if only a "
        "negative one. Left out, five rules are averaged.",
        optional=True,
        default=0.0,
    ),
    optional("alpha", "The p-value up to which a study is significant, with those tails.", 0.05),
    optional("width", "The SD of the normal prior on the mean.", 1),
    _SPREAD,
)


@formula(
    f"=BF_META{_EXAMPLE}",
    *_STUDIES,
    choice(
        "test",
        'The null is a mean of 0, in the "fixed" or "random" effects model or "averaged" over '
        'both. For "heterogeneity" it is that all studies share one effect.',
        "averaged",
    ),
    *_PRIORS,
    outputs=BF01,
    log_twin=True,
    max_cases=meta.MAX_PRIORS,
)
def meta_analysis(**arguments: Any) -> Floats:
    """BF01 for a meta-analysis. Above 1 favours the null; below 1 favours an effect, or
    heterogeneity."""
    return regbayes.bayes_factor_meta(**with_effect_prior(arguments)).log_bf01


@formula(
    f"=BF_META_ESTIMATE{_EXAMPLE}",
    *_STUDIES,
    *_PRIORS,
    LEVEL,
    outputs=INTERVAL,
    table_rows=("Mean, fixed effect", "Mean, random effects", "Mean, averaged", "Spread τ"),
)
def estimate(**arguments: Any) -> Floats:
    """Four rows of a posterior median and credible interval: the mean under the fixed, random and
    averaged models, then τ under random effects. It assumes that there is an effect."""
    return np.transpose(regbayes.estimate_meta(**with_effect_prior(arguments)))


@formula(
    f"=BF_META_STUDIES{_EXAMPLE}",
    *_STUDIES,
    *_PRIORS,
    LEVEL,
    outputs=("Shrunken effect", "Lower", "Upper"),
    row_per_datum=True,
)
def studies(**arguments: Any) -> tuple[Floats, ...]:
    """A row for each study: its effect under the random-effects model, shrunk toward the others
    (the posterior median), and its credible interval."""
    return regbayes.meta_studies(**with_effect_prior(arguments))


@formula(
    f"=BF_META_SELECTION{_EXAMPLE}",
    *_STUDIES,
    choice(
        "test",
        'What the null lacks: an "effect", publication "bias", or "heterogeneity".',
        "effect",
    ),
    *_SELECTION,
    outputs=BF01,
    log_twin=True,
    max_cases=meta_selection.MAX_CASES,
)
def selection(**arguments: Any) -> Floats:
    """BF01 for a meta-analysis, allowing for publication bias. Above 1 favours the null; below 1
    favours an effect, bias or heterogeneity."""
    return regbayes.bayes_factor_meta_selection(**arguments).log_bf01


@formula(
    f"=BF_META_ADJUSTED{_EXAMPLE}",
    *_STUDIES,
    *_SELECTION,
    LEVEL,
    outputs=INTERVAL,
    table_rows=("Adjusted mean",),
)
def adjusted(**arguments: Any) -> tuple[Floats, ...]:
    """The mean effect's posterior median and credible interval, adjusted for publication bias as
    far as the data suggest it. It assumes that there is an effect."""
    return regbayes.estimate_meta_selection(**arguments)


_GROUPED_EXAMPLE = (
    '({"d";0.55;0.61;0.08;0.03},{"se";0.12;0.2;0.1;0.15},{"setting";"lab";"lab";"field";"field"})'
)
_GROUPED = tuple(
    Argument(
        name, f"A column of {what}, with its header.", kind, data_set=True, layout=Layout.NAMED
    )
    for name, what, kind in (
        ("effects", "the studies' estimates", Kind.NUMBER),
        ("ses", "their standard errors", Kind.NUMBER),
        ("groups", "each study's subgroup", Kind.WORD),
    )
)


def _single_columns(*given: Sequence[Column]) -> list[Any]:
    if any(len(columns) > 1 for columns in given):
        raise KindError("effects, ses and groups must each be one column.")
    return [columns[0].values for columns in given]


@formula(
    f"=BF_META_SUBGROUPS{_GROUPED_EXAMPLE}",
    *_GROUPED,
    optional(
        "difference",
        "The SD of the normal prior on the difference between two subgroups' means.",
        subgroups.DEFAULT_DIFFERENCE,
    ),
    *(_PRIORS[1], _SPREAD),
    outputs=BF01,
    log_twin=True,
    max_cases=subgroups.MAX_PRIORS,
)
def subgroups_differ(
    effects: Sequence[Column],
    ses: Sequence[Column],
    groups: Sequence[Column],
    width: Floats,
    **options: Any,
) -> Floats:
    """BF01 for the subgroups of a meta-analysis. Above 1 favours one mean effect for all; below 1
    favours means that differ."""
    data = _single_columns(effects, ses, groups)
    return regbayes.bayes_factor_subgroups(*data, prior=regbayes.Cauchy(width), **options).log_bf01


@formula(
    f"=BF_META_MEANS{_GROUPED_EXAMPLE}",
    *(*_GROUPED, _PRIORS[1], _SPREAD, LEVEL),
    outputs=("Subgroup", "Studies", "BF01", "ln BF01", *INTERVAL),
    headed=True,
)
def subgroup_means(
    effects: Sequence[Column],
    ses: Sequence[Column],
    groups: Sequence[Column],
    width: float,
    **options: Any,
) -> list[tuple[object, ...]]:
    """A table with a row for each subgroup, analysed alone: BF_META, and the averaged mean with its
    interval. BF01 above 1 favours a mean of 0; below 1 favours an effect."""
    data = _single_columns(effects, ses, groups)
    found = regbayes.subgroup_means(*data, prior=regbayes.Cauchy(width), **options)
    return [
        (each.label, float(each.studies), np.exp(each.log_bf01), each.log_bf01, *each.mean)
        for each in found
    ]
