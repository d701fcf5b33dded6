"""Laws that tie the t test, the linear models, tables and replication together."""

import numpy as np
import pytest
from scipy import integrate, stats

import regbayes

SIDES = ["two", "greater", "less"]
RANDOM = np.random.default_rng(11)
T = RANDOM.normal(0, 4, 40)
SIZE1, SIZE2 = np.rint(10 ** RANDOM.uniform(0.3, 7, (2, 40)))
WIDTH = 10 ** RANDOM.uniform(-3, 1, 40)


def same(got, expected, tolerance=1e-9):
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


def test_two_groups_in_an_anova_are_a_t_test():
    for size1, size2, width in zip(SIZE1, SIZE2, WIDTH, strict=True):
        means, sds = RANDOM.normal(0, 3 / size1**0.5, 2), RANDOM.uniform(0.5, 2, 2)
        t = stats.ttest_ind_from_stats(means[0], sds[0], size1, means[1], sds[1], size2).statistic
        groups = [size1, size2], means, sds
        same(regbayes.f_statistic(*groups), [t * t, 1, size1 + size2 - 2])
        same(
            regbayes.bayes_factor_anova(*groups, width=width).log_bf01,
            regbayes.bayes_factor_t(t, size1, size2, width=width * 2**0.5).log_bf01,
        )


def test_equal_groups_give_the_printed_f():
    groups = [12] * 5, [1, 2, 1.5, 0.7, 1.1], [1, 1.2, 0.8, 1, 2]
    printed = regbayes.bayes_factor_f(*regbayes.f_statistic(*groups), width=WIDTH)
    same(regbayes.bayes_factor_anova(*groups, width=WIDTH).log_bf01, printed.log_bf01)


@pytest.mark.parametrize("side", SIDES)
def test_the_likelihood_and_the_normal_mixture_give_one_cauchy_result(side):
    by_mixture = regbayes.bayes_factor_t(T, SIZE1, SIZE2, side=side, width=WIDTH)
    directly = regbayes.bayes_factor_t(
        T, SIZE1, SIZE2, side=side, prior=regbayes.StudentT(WIDTH, df=1)
    )
    same(directly.log_bf01, by_mixture.log_bf01)


def test_a_normal_prior_stretches_the_central_t():
    df, stretch = SIZE1 - 1, np.sqrt(1 + SIZE1 * WIDTH**2)
    expected = stats.t.logpdf(T, df) - stats.t.logpdf(T, df, scale=stretch)
    same(regbayes.bayes_factor_t(T, SIZE1, prior=regbayes.Normal(WIDTH)).log_bf01, expected)


def test_a_point_prior_is_the_noncentral_density():
    expected = stats.t.logpdf(2.5, 11) - stats.nct.logpdf(2.5, 11, 0.4 * 12**0.5)
    same(regbayes.bayes_factor_t(2.5, 12, prior=regbayes.Point(0.4)).log_bf01, expected)


def test_a_narrow_interval_is_the_point_null_and_an_open_one_compares_the_sides():
    template = SIZE1, SIZE2
    narrow = regbayes.bayes_factor_t_interval(T / 2, -1e-25, 1e-25, *template).log_bf01
    same(narrow, regbayes.bayes_factor_t(T / 2, *template).log_bf01)
    above, below = (regbayes.bayes_factor_t(T, *template, side=side).log_bf01 for side in SIDES[1:])
    same(regbayes.bayes_factor_t_interval(T, -1e50, 0, *template).log_bf01, above - below)


@pytest.mark.parametrize("side", SIDES)
def test_the_t_densities_have_unit_area_and_give_the_bayes_factor(side):
    options = {"prior": regbayes.StudentT(0.2, 0.3, df=4), "side": side}
    u = np.linspace(-9 * (side != "greater"), 9 * (side != "less"), 4001)
    for density in regbayes.t_densities(np.sinh(u), 1.4, 9, 14, **options):
        same(integrate.simpson(density * np.cosh(u), x=u), 1, 1e-7)
    before, after = regbayes.t_densities(0, 1.4, 9, 14, **options)
    same(after / before, regbayes.bayes_factor_t(1.4, 9, 14, **options).bf01)


def test_under_a_very_wide_prior_the_replication_times_the_original_is_the_joint_factor():
    original, replication = RANDOM.normal(1, 1, (2, 40))
    se1, se2 = RANDOM.uniform(0.1, 2, (2, 40))
    variance = 1 / (se1**-2 + se2**-2)
    pooled, wide = variance * (original / se1**2 + replication / se2**2), regbayes.Normal(1e9)
    same(
        regbayes.bayes_factor_replication(original, se1, replication, se2).log_bf01
        + regbayes.bayes_factor_normal(original, se1, prior=wide).log_bf01,
        regbayes.bayes_factor_normal(pooled, variance**0.5, prior=wide).log_bf01,
    )


def test_the_joint_factor_of_two_t_tests_does_not_depend_on_their_order():
    def joint(first, second):
        later = regbayes.bayes_factor_replication_t(first[0], second[0], first[1], second[1])
        return later.log_bf01 + regbayes.bayes_factor_t(*first, width=1e9).log_bf01

    same(joint((T, SIZE1), (T[::-1], SIZE2)), joint((T[::-1], SIZE2), (T, SIZE1)))


@pytest.mark.parametrize("a", [0.3, 1, 40])
def test_a_fit_of_two_categories_is_the_binomial_test(a):
    found = regbayes.bayes_factor_fit([122, 233], [1, 3], concentration=a)
    same(found.log_bf01, regbayes.bayes_factor(122, 355, 0.25, prior=regbayes.Beta(a, a)).log_bf01)


def test_a_huge_table_on_one_side_is_normal_in_its_log_odds_ratio():
    table = [[1e14 + 3e7, 2e14], [1e14, 2e14]]
    z = np.log1p(3e-7) / np.sqrt(3e-14)
    two, above, below = (regbayes.bayes_factor_table(table, side=side).log_bf01 for side in SIDES)
    same([two - above, two - below], np.log(2 * stats.norm.cdf([z, -z])), 1e-6)


def test_effect_sizes_from_huge_statistics_are_normal():
    z = stats.norm.ppf([0.5, 0.025, 0.975])
    w = np.array(regbayes.estimate_chi2(1e12, 1, 1e14))
    same(w * 1e7 - 1e6, z, 1e-6)
    share = np.array(regbayes.estimate_f(1e10, 1, 1e12 - 2))
    same((np.sqrt(share / (1 - share)) * 1e6 - 1e5) / np.sqrt(1.005), z, 1e-5)


def test_an_ordinary_f_does_not_inflate_its_effect_size():
    """With no effect, ten predictors explain 1% of a thousand scores by luck alone."""
    found = regbayes.estimate_regression(0.01, 1000, 10)
    assert found.lower < 1e-4
    assert found.median < 0.005


def test_the_smallest_size_can_lie_on_a_hump():
    """On the wrong side, false alarms first rise with the size and then fall."""
    sizes = np.arange(2, 60)
    powers = regbayes.t_power(sizes, -0.05, 10, side="greater").effect
    assert 0 < powers.argmax() < len(sizes) - 1
    needed = regbayes.t_size(-0.05, 10, powers.max() * (1 - 1e-7), side="greater")
    assert needed == sizes[powers.argmax()]


def test_prior_and_width_are_not_both_given():
    with pytest.raises(regbayes.InputError, match="not both"):
        regbayes.bayes_factor_t(2, 10, prior=regbayes.Normal(1), width=1)
