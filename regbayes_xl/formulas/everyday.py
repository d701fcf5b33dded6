"""Estimates, correlations and two rates."""

from typing import Any

import numpy as np

import regbayes
from regbayes.errors import InputError, KindError
from regbayes.numerics.arrays import Floats
from regbayes.priors import Prior
from regbayes.priors.base import with_width
from regbayes.rates.two_rates import DEFAULT_BASELINE_SD
from regbayes_xl.cells.arguments import Argument, Fault, Kind, Layout
from regbayes_xl.formulas.common import (
    BF01,
    INTERVAL,
    LEVEL,
    SIDE,
    advising,
    make_prior,
    optional,
    prior_family,
    quoted,
    required,
)
from regbayes_xl.formulas.registry import formula
from regbayes_xl.values import CellError

_LINE_PRIORS = {word: prior for word, prior in regbayes.PRIORS.items() if not prior.rates_only}
_WIDTH_PRIORS = quoted(word for word, prior in _LINE_PRIORS.items() if prior.has_width)
_ESTIMATE = (
    Argument("estimate", "The estimated effect, where 0 is no effect."),
    Argument("se", "Its standard error."),
    required(SIDE),
)
_DF = optional("df", "The standard error's degrees of freedom. Leave out for a normal estimate.")
_NORMAL = (
    *_ESTIMATE,
    Argument("prior", f"The effects expected if there is one: {quoted(_LINE_PRIORS)}.", Kind.WORD),
    Argument("param1", "The prior's width, or the point's value, on the estimate's own scale."),
    optional("param2", "The prior's centre (0 if left out)."),
    optional("bias", "How large an effect the method alone might produce.", 0.0),
    _DF,
)


def _line_prior(word: str, param1: Floats, param2: Floats | None) -> Prior:
    prior_family(word).require_any_scale()
    return make_prior(word, param1, param2)


@formula(
    '=BF_NORMAL(0.0937,0.0252,"two","window",0.1)',
    *_NORMAL,
    outputs=BF01,
    log_twin=True,
    max_cases=200_000,
)
def normal(prior: str, param1: Floats, param2: Floats | None, **data: Any) -> Floats:
    """BF01 for an estimate with a standard error. Above 1 favours no effect; below 1 favours an
    effect."""
    return regbayes.bayes_factor_normal(prior=_line_prior(prior, param1, param2), **data).log_bf01


@formula(
    '=BF_NORMAL_ESTIMATE(0.0937,0.0252,"two","normal",0.1)',
    *(*_NORMAL, LEVEL),
    outputs=INTERVAL,
    max_cases=10_000,
)
def normal_estimate(
    prior: str, param1: Floats, param2: Floats | None, **data: Any
) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the true effect if there is one, and the two ends of its
    central credible interval."""
    return regbayes.estimate_normal(prior=_line_prior(prior, param1, param2), **data)


@formula(
    '=BF_REGION(12,5,"greater","normal",10,28)',
    *_ESTIMATE,
    Argument("prior", f"The shape of the prior, centred on 0: {_WIDTH_PRIORS}.", Kind.WORD),
    Argument("width", "Your own prior's width, on the estimate's scale."),
    _DF,
    optional("threshold", "The factor, either way, that counts as a verdict.", 3),
    outputs=("Smallest width", "Largest width"),
    max_cases=100,
    undefined=Fault(
        CellError.NA, "Every wider prior also favours the null: there is no upper end."
    ),
    infinite=Fault(CellError.NUM, "The verdict changes only at a width above 1E+50."),
)
def region(prior: str, width: Floats, **data: Any) -> tuple[Floats, ...]:
    """Two cells: the ends of the unbroken run of prior widths, around yours, in which BF_NORMAL
    keeps its verdict: for an effect, for the null, or neither. No lower end is 0; no upper end is
    #N/A."""
    with_width(prior_family(prior))
    return regbayes.verdict_region(prior=_line_prior(prior, width, None), **data)


_IF_RAW = "For two columns of raw values, use BF_PEARSON."
_CORRELATION = (
    Argument("r", "The Pearson correlation, strictly between -1 and 1."),
    Argument("size", "The number of pairs, at least 3.", Kind.COUNT),
    SIDE,
    optional("width", "The stretched beta prior's width. At 1 it is uniform.", 1),
)


@formula("=BF_CORREL(0.3,83)", *_CORRELATION, outputs=BF01, log_twin=True, max_cases=50_000)
def correlation(**arguments: Any) -> Floats:
    """BF01 for a Pearson correlation. Above 1 favours no correlation; below 1 favours one."""
    with advising(_IF_RAW, "r ", "size "):
        return regbayes.bayes_factor_correlation(**arguments).log_bf01


@formula("=BF_CORREL_ESTIMATE(0.3,83)", *_CORRELATION, LEVEL, outputs=INTERVAL, max_cases=10_000)
def correlation_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the true correlation if there is one, and the two ends
    of its central credible interval."""
    with advising(_IF_RAW, "r ", "size "):
        return regbayes.estimate_correlation(**arguments)


_PAIRS = tuple(
    Argument(name, help, data_set=True, layout=Layout.RAW)
    for name, help in (
        ("x", "A column of values. A row with a blank is skipped."),
        ("y", "A second column, of the same length."),
    )
)
_EXAMPLE_PAIRS = "({1;2;3;4;5;6},{2.1;1.8;3.9;3.2;5.5;4.9})"


def _pearson(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    if np.shape(x) != np.shape(y) or not np.ndim(x):
        raise KindError(
            "x and y must be columns of the same length, with a pair in each row. For a reported "
            "r, use BF_CORREL."
        )
    found = regbayes.correlations([x, y])
    if found.size[0] < 3:
        raise InputError("A correlation needs at least 3 rows that have both values.")
    if np.isnan(found.coefficient[0]):
        raise InputError("A column does not vary, so there is no correlation.")
    if not found.testable[0]:
        raise InputError("The points lie on one straight line, so the evidence has no limit.")
    return found.coefficient[0], found.size[0]


@formula(
    f"=BF_PEARSON{_EXAMPLE_PAIRS}",
    *(*_PAIRS, *_CORRELATION[2:]),
    outputs=BF01,
    log_twin=True,
    max_cases=50_000,
)
def pearson(x: Floats, y: Floats, **prior: Any) -> Floats:
    """BF_CORREL from two columns of raw values. Above 1 favours no correlation; below 1 favours
    one."""
    return regbayes.bayes_factor_correlation(*_pearson(x, y), **prior).log_bf01


@formula(
    f"=BF_PEARSON_ESTIMATE{_EXAMPLE_PAIRS}",
    *(*_PAIRS, *_CORRELATION[2:], LEVEL),
    outputs=INTERVAL,
    max_cases=10_000,
)
def pearson_estimate(x: Floats, y: Floats, **prior: Any) -> tuple[Floats, ...]:
    """Three cells: BF_CORREL_ESTIMATE from two columns of raw values."""
    return regbayes.estimate_correlation(*_pearson(x, y), **prior)


MAX_SPARSE_AB = 2500
_TWO_RATES = (
    Argument("hits1", "The successes in group 1.", Kind.COUNT),
    Argument("trials1", "The trials in group 1.", Kind.COUNT),
    Argument("hits2", "The successes in group 2.", Kind.COUNT),
    Argument("trials2", "The trials in group 2.", Kind.COUNT),
    SIDE,
    optional("width", "The SD of the normal prior on the log odds ratio, at most 100.", 1),
    optional(
        "baseline_sd",
        "The prior SD of the groups' average log odds, from 0.01 to 100. JASP uses 1.",
        DEFAULT_BASELINE_SD,
    ),
)


@formula("=BF_AB(10,27,5,25)", *_TWO_RATES, outputs=BF01, log_twin=True, max_cases=10_000)
def two_rates(**arguments: Any) -> Floats:
    """BF01 for two rates. Above 1 favours equal rates; below 1 favours a difference. The side
    "greater" means that rate 1 is the higher."""
    hits = np.broadcast_arrays(arguments["hits1"], arguments["hits2"])
    misses = (arguments["trials1"] - hits[0], arguments["trials2"] - hits[1])
    # Few events give a lopsided likelihood, which costs ten times as much.
    if np.count_nonzero(np.min(np.broadcast_arrays(*hits, *misses), axis=0) < 10) > MAX_SPARSE_AB:
        raise InputError(
            f"The limit is {MAX_SPARSE_AB:,} cases in which a group has under 10 hits, or under 10 "
            "misses. Use smaller ranges."
        )
    return regbayes.bayes_factor_ab(**arguments).log_bf01


@formula("=BF_AB_ESTIMATE(10,27,5,25)", *_TWO_RATES, LEVEL, outputs=INTERVAL, max_cases=500)
def two_rates_estimate(**arguments: Any) -> tuple[Floats, ...]:
    """Three cells: the posterior median of the log odds ratio of rate 1 to rate 2 if they differ,
    and the two ends of its central credible interval. EXP turns them into odds ratios."""
    return regbayes.estimate_ab(**arguments)


@formula(
    "=BF_RATEDIFF(54,2170,5,2314)",
    Argument("events1", "The events in group 1.", Kind.COUNT),
    Argument("total1", "The size of group 1.", Kind.COUNT),
    Argument("events2", "The events in group 2.", Kind.COUNT),
    Argument("total2", "The size of group 2.", Kind.COUNT),
    outputs=("Difference", "Standard error"),
)
def rate_difference(
    events1: Floats, total1: Floats, events2: Floats, total2: Floats
) -> tuple[Floats, ...]:
    """Two cells: rate 1 minus rate 2, and its unpooled standard error."""
    return regbayes.rate_difference(events1, total1, events2, total2)
