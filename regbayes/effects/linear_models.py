"""Regression and one-way ANOVA, and the printed F of either."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.effects.g_prior import log_best_fit, log_mean_over_g, log_mean_shrinkage
from regbayes.errors import InputError, KindError
from regbayes.estimates import Estimate, posterior_estimate
from regbayes.evidence import Evidence
from regbayes.glossary import documented
from regbayes.likelihoods.noncentral_f import NoncentralF
from regbayes.numerics.arrays import Floats, amend, floats, in_blocks
from regbayes.priors.smooth import FLAT
from regbayes.sides import Side

DEFAULT_WIDTHS: Final = {"anova": 0.5, "regression": 2**0.5 / 4}
MAX_PREDICTORS: Final = 1_000_000
MAX_ANOVA_GROUPS: Final = 10_000
# Groups of one size share their terms, so the cost is in the different sizes.
MAX_ANOVA_WORK: Final = 200_000


class FStatistic(NamedTuple):
    """The first three arguments of `estimate_f` and `log_p_value_f`."""

    f: float
    df1: int
    df2: int


def _predictors(name: str, value: ArrayLike, least: int = 1) -> Floats:
    count = checks.count(name, value, least)
    checks.require(count <= MAX_PREDICTORS, name, count, f"the limit is {MAX_PREDICTORS:,}")
    return count


def _r2(name: str, value: ArrayLike) -> Floats:
    share = checks.number(name, value)
    rule = "must be at least 0 and below 1: give the unadjusted R², and write 25% as 0.25"
    checks.require((share >= 0) & (share < 1), name, share, rule)
    return share


def _models(
    r2: ArrayLike,
    size: ArrayLike,
    predictors: ArrayLike,
    r2_null: ArrayLike,
    predictors_null: ArrayLike,
) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    full, total, count = (
        _r2("r2", r2),
        checks.count("size", size),
        _predictors("predictors", predictors),
    )
    null, fewer = _r2("r2_null", r2_null), _predictors("predictors_null", predictors_null, least=0)
    checks.paired(full, total, count, null, fewer)
    checks.require(total >= count + 2, "size", total, "must be at least predictors + 2")
    checks.require(fewer < count, "predictors_null", fewer, "must be below predictors")
    rule = "a nested model cannot explain more than the larger one"
    checks.require(null <= full, "r2_null", null, rule)
    rule = "a model with no predictors explains nothing: give predictors_null too"
    checks.require((fewer > 0) | (null == 0), "r2_null", null, rule)
    return full, total, count, null, fewer


@documented
def bayes_factor_regression(
    r2: ArrayLike,
    size: ArrayLike,
    predictors: ArrayLike,
    *,
    width: ArrayLike = DEFAULT_WIDTHS["regression"],
    r2_null: ArrayLike = 0.0,
    predictors_null: ArrayLike = 0,
) -> Evidence:
    """The Bayes factor for a smaller linear model, by default the intercept alone.

    The standardised slopes have a multivariate Cauchy (Zellner-Siow) prior of scale `width`.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_regression(0.05, 100, 3).bf01:.2f}")
    5.09
    """
    models, scale = (
        _models(r2, size, predictors, r2_null, predictors_null),
        checks.positive("width", width),
    )
    checks.paired(*models, scale)
    return Evidence(0 - checks.converged(in_blocks(_log_bf10_nested, *models, scale, size=256)))


def _log_bf10_nested(
    full: Floats, size: Floats, count: Floats, null: Floats, fewer: Floats, width: Floats
) -> Floats:
    def log_shrunk(r2: Floats, predictors: Floats, size: Floats, width: Floats) -> Floats:
        return log_mean_shrinkage(r2 / (1 - r2), predictors, size - 1 - predictors, size * width**2)

    log_smaller = amend(floats(0), fewer > 0, log_shrunk, null, fewer, size, width)
    log_gain = log_best_fit((full - null) / (1 - full), count, size - 1 - count)
    return log_gain + (log_shrunk(full, count, size, width) - log_smaller)


@documented
def bayes_factor_f(
    f: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    *,
    design: str = "anova",
    width: ArrayLike | None = None,
) -> Evidence:
    """The Bayes factor for a printed F: `bayes_factor_anova` or `bayes_factor_regression`.

    `width` is as there, with the same defaults. A repeated-measures or factorial F is another
    model, for which this is not the Bayes factor.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_f(5.29, 1, 38).bf10:.2f}")
    2.35
    """
    name = checks.word("design", design, DEFAULT_WIDTHS)
    ratio, first = checks.not_negative("f", f), _predictors("df1", df1)
    second = checks.count("df2", df2, least=1)
    scale = checks.positive("width", DEFAULT_WIDTHS[name] if width is None else width)
    checks.paired(ratio, first, second, scale)
    gain = (first + second + 1) * scale**2 / (first + 1 if name == "anova" else 1)
    model = (ratio * first / second, first, second)
    log_mean = checks.converged(in_blocks(log_mean_shrinkage, *model, gain, size=256))
    return Evidence(0 - (log_best_fit(*model) + log_mean))


class _Groups(NamedTuple):
    sizes: Floats
    deviations: Floats  # Each mean less the grand mean, over the root of the sum of squares within.

    @property
    def odds(self) -> Floats:
        return floats(self.sizes @ self.deviations**2)

    @property
    def degrees(self) -> tuple[Floats, Floats]:
        return floats(len(self.sizes) - 1), self.sizes.sum() - floats(len(self.sizes))


@checks.data_set()
def summarised_groups(sizes: ArrayLike, means: ArrayLike, sds: ArrayLike) -> _Groups:
    counts = checks.listed("sizes", checks.count("A size", sizes, least=1), 2, MAX_ANOVA_GROUPS)
    centres, spreads = checks.bounded("A mean", means), checks.not_negative("An SD", sds)
    if not counts.shape == centres.shape == spreads.shape:
        raise KindError("sizes, means and sds must be lists of the same length.")
    checks.require((counts > 1) | (spreads == 0), "An SD", spreads, "a group of one has no SD")
    checks.count("The total size", counts.sum())
    within = np.hypot.reduce(np.sqrt(counts - 1) * spreads)
    shifted = centres - centres[counts.argmax()]
    if not within > checks.SMALLEST * abs(shifted).max():
        raise InputError(
            "The scores do not vary within the groups. Some group needs a size above 1 and an SD "
            "above 0."
        )
    return _Groups(counts, (shifted - counts @ shifted / counts.sum()) / within)


@documented
def f_statistic(sizes: ArrayLike, means: ArrayLike, sds: ArrayLike) -> FStatistic:
    """The F of a one-way ANOVA.

    Returns
    -------
    FStatistic

    Examples
    --------
    >>> f, df1, df2 = regbayes.f_statistic([10, 10, 10], [5.03, 4.66, 5.53], [0.58, 0.79, 0.44])
    >>> print(f"F({df1}, {df2}) = {f:.2f}")
    F(2, 27) = 4.96
    """
    groups = summarised_groups(sizes, means, sds)
    df1, df2 = groups.degrees
    return FStatistic(float(groups.odds * df2 / df1), int(df1), int(df2))


@documented
def bayes_factor_anova(
    sizes: ArrayLike,
    means: ArrayLike,
    sds: ArrayLike,
    *,
    width: ArrayLike = DEFAULT_WIDTHS["anova"],
) -> Evidence:
    """The Bayes factor for equal means in a one-way ANOVA, balanced or not.

    The groups' standardised effects have a multivariate Cauchy prior of scale `width`.

    Returns
    -------
    Evidence

    Examples
    --------
    >>> print(f"{regbayes.bayes_factor_anova([12, 30], [10, 8.5], [2, 2.2]).bf10:.2f}")
    1.60
    """
    groups, scale = summarised_groups(sizes, means, sds), checks.positive("width", width)
    distinct, kind, alike = np.unique(groups.sizes, return_inverse=True, return_counts=True)
    if len(distinct) * scale.size > MAX_ANOVA_WORK:
        raise InputError(
            f"The limit is {MAX_ANOVA_WORK:,} different sizes times widths. Use fewer."
        )
    centres = np.bincount(kind, groups.deviations) / alike
    scatter = np.bincount(kind, (groups.deviations - centres[kind]) ** 2)
    df1, df2 = groups.degrees

    def log_shrinkage(g: Floats) -> Floats:
        growth = g[..., None] * distinct
        weights = distinct / (1 + growth)
        total = weights @ alike
        middle = weights @ (alike * centres) / total
        between = (weights * (centres - middle[..., None]) ** 2) @ alike + weights @ scatter
        log_volume = np.log1p(growth) @ alike + np.log(total / (df1 + df2 + 1))
        return floats(-(log_volume + (df1 + df2) * np.log1p(between)) / 2)

    reach = 1 + (df1 + df2) * (groups.deviations @ groups.deviations)
    log_mean = in_blocks(
        lambda gain: log_mean_over_g(log_shrinkage, gain, reach, df1),
        scale**2,
        size=max(1, 512 // len(distinct)),
    )
    return Evidence(0 - (log_best_fit(groups.odds, df1, df2) + checks.converged(log_mean)))


def cohens_f(data: NoncentralF, level: ArrayLike) -> Estimate:
    """Under a flat prior. The tests' own priors expect an effect in every one of df1 directions.

    With many directions that would put the whole interval above the sample's own effect size.
    """
    return posterior_estimate(data, FLAT, Side.GREATER, level)


@documented
def estimate_f(
    f: ArrayLike, df1: ArrayLike, df2: ArrayLike, *, level: ArrayLike = 0.95
) -> Estimate:
    """The share of variance explained in the population (η², or R²), from an F statistic.

    It is λ / (λ + df1 + df2 + 1), where λ is the noncentrality, under a flat prior on Cohen's f.
    For one term of a larger between-subjects model it is the partial share.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_f(44.8, 5, 66), 3))
    [0.754 0.654 0.821]
    """
    ratio, first = checks.not_negative("f", f), _predictors("df1", df1)
    second = checks.count("df2", df2, least=1)
    checks.paired(ratio, first, second)
    rule = "the limit for an estimate is 1E+15 over df1"
    checks.require(ratio * first <= checks.MAX_TRIALS, "F", ratio, rule)
    found = cohens_f(NoncentralF(ratio, first, second, first + second + 1), level)
    return Estimate(*(each**2 / (1 + each**2) for each in found))


@documented
def estimate_anova(
    sizes: ArrayLike, means: ArrayLike, sds: ArrayLike, *, level: ArrayLike = 0.95
) -> Estimate:
    """The share of variance that lies between the groups (η²), as in `estimate_f`.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_anova([12, 30], [10, 8.5], [2, 2.2]), 3))
    [0.092 0.001 0.283]
    """
    return estimate_f(*f_statistic(sizes, means, sds), level=level)


@documented
def estimate_regression(
    r2: ArrayLike,
    size: ArrayLike,
    predictors: ArrayLike,
    *,
    r2_null: ArrayLike = 0.0,
    predictors_null: ArrayLike = 0,
    level: ArrayLike = 0.95,
) -> Estimate:
    """The true R² at these predictors' values, as in `estimate_f`.

    With a smaller model it is the partial R²: the share of what that model leaves unexplained.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> print(np.round(regbayes.estimate_regression(0.82, 51, 4), 3))
    [0.803 0.701 0.865]
    """
    full, total, count, null, fewer = _models(r2, size, predictors, r2_null, predictors_null)
    df1, df2 = count - fewer, total - 1 - count
    return estimate_f((full - null) / (1 - full) * df2 / df1, df1, df2, level=level)
