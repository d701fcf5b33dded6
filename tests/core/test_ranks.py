"""What rank tests, correlation matrices and their kin must do at the edges."""

import math
from itertools import combinations

import numpy as np
import pytest
from scipy import integrate, special, stats

import regbayes
from regbayes.numerics.places import place
from regbayes.ranks import samples
from regbayes.ranks.likelihood import order_likelihood
from tests.oracles import ranks

RNG = np.random.default_rng(5)
X, Y = RNG.normal(0.5, 1, 30), RNG.normal(0, 1, 24)


def log_ratio(counts, effect, signed=False):
    first, second = np.array(counts, float).T
    return order_likelihood(first, second, signed).log_at(place(0.0), np.float64(effect))


def test_only_the_order_matters_and_swapping_the_samples_swaps_the_sides():
    found = regbayes.bayes_factor_ranks(X, Y, side="greater").log_bf01
    assert regbayes.bayes_factor_ranks(np.exp(X)[::-1], np.exp(Y), side="greater").log_bf01 == found
    assert regbayes.bayes_factor_ranks(Y, X, side="less").log_bf01 == pytest.approx(found, abs=1e-6)


def test_the_orders_of_a_small_sample_have_probabilities_that_add_up_to_one():
    orders = [[(at in ups, at not in ups) for at in range(6)] for ups in combinations(range(6), 2)]
    assert np.mean([np.exp(log_ratio(each, 0.9)) for each in orders]) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("effect", [0.2, 1.5])
def test_a_long_series_whose_neighbours_are_joined_agrees_with_brute_force(signed, effect):
    x, y = np.random.default_rng(1).normal([[effect], [0]], 1, (2, 700))
    counts = ranks.tallies(np.round(x, 3), None if signed else np.round(y, 3))
    expected = ranks.log_ratio_by_lattice(counts, effect if signed else effect / 2, signed)
    assert log_ratio(counts, effect, signed) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("sizes", [(3, 3), (1, 199), (100, 100), (5000, 5000)])
def test_samples_far_apart_reach_the_most_that_an_order_can_say(sizes):
    counts = [(0, sizes[1]), (sizes[0], 0)]
    assert log_ratio(counts, 40) == pytest.approx(
        math.log(math.comb(sum(sizes), sizes[0])), abs=1e-5
    )


@pytest.mark.parametrize("counts", [[(0, 1), (9000, 10_730), (2, 4)], [(5, 1), (1, 0), (700, 9)]])
@pytest.mark.parametrize("signed", [False, True])
def test_a_lone_score_beside_a_vast_tie_keeps_the_nulls_own_probability(counts, signed):
    first, second = np.array(counts[:: -1 if signed else 1], float).T
    assert abs(order_likelihood(first, second, signed).log_at_zero) < 1e-4


def test_signs_alone_are_a_binomial_count():
    def joint(effect):
        up = special.ndtr(effect)
        return (2 * up) ** 9 * (2 - 2 * up) ** 3 * stats.cauchy.pdf(effect, scale=0.5**0.5)

    found = regbayes.bayes_factor_ranks([4] * 9 + [2] * 3 + [3] * 5, 3)
    assert found.bf10 == pytest.approx(integrate.quad(joint, -9, 9)[0], rel=1e-6)


def test_differences_that_rounding_parts_are_tied():
    before, after = np.array([[2, 3, 7, 11, 4, 9], [3, 2, 8, 13, 6, 9]])
    assert regbayes.rank_statistic(after / 10, before / 10, paired=True) == regbayes.rank_statistic(
        after - before
    )


def test_the_interval_and_the_densities_agree_with_brute_force():
    log_bf01, below = ranks.posterior(X[:8], Y[:7], "two", 1)
    inside, before = below(0.4) - below(-0.2), np.diff(stats.cauchy.cdf([-0.2, 0.4]))[0]
    found = regbayes.bayes_factor_ranks_interval(-0.2, 0.4, X[:8], Y[:7], width=1)
    assert found.bf01 == pytest.approx(inside / (1 - inside) * (1 - before) / before, rel=1e-5)
    prior, posterior = regbayes.rank_densities(0, X[:8], Y[:7], width=1)
    assert np.log(posterior / prior) == pytest.approx(log_bf01, abs=1e-5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: regbayes.bayes_factor_ranks([3, 3], [3, 3, 3]), "All the scores are tied"),
        (lambda: regbayes.bayes_factor_ranks([1, 2], [1, 2], paired=True), "Every difference is 0"),
        (lambda: regbayes.bayes_factor_ranks(np.ones(samples.MAX_RANKS + 1)), "limit is 100,000"),
        (lambda: regbayes.bayes_factor_poisson(1, 0, 2, 5), "exposure1 is 0"),
        (lambda: regbayes.correlations([[1, 2, 3], [1, 2]]), "same length"),
        (lambda: regbayes.correlations(np.ones((101, 3))), "limit is 100"),
        (lambda: regbayes.bayes_factor_subgroups([1, 2], [1, 1], "aa"), "subgroups is 1"),
    ],
)
def test_what_cannot_be_tested_is_refused_by_its_cause(call, message):
    with pytest.raises(regbayes.InputError, match=message):
        call()


def test_an_estimate_keeps_its_digits_when_a_huge_count_goes_all_one_way():
    # The odds are a ratio of two gamma variables, and the huge one is all but constant.
    expected = np.log(6e10 / stats.gamma(0.2).ppf([0.5, 0.975, 0.025]))
    assert regbayes.estimate_change(6e10, 0, concentration=0.2) == pytest.approx(expected, abs=1e-8)


def test_no_events_and_no_changes_are_no_evidence():
    assert regbayes.bayes_factor_poisson(0, 10, 0, 900, side="less").log_bf01 == 0
    assert regbayes.bayes_factor_change(0, 0).log_bf01 == 0


@pytest.mark.parametrize("method", ["pearson", "kendall"])
def test_a_constant_or_sparse_column_spoils_only_its_own_pairs(method):
    sparse = np.r_[1.0, 2.0, np.full(22, np.nan)]
    found = regbayes.correlations([np.full(24, 0.1), sparse, X[:24]], Y, method=method)
    assert found.size.tolist() == [24, 2, 24]
    assert np.isnan(found.evidence().log_bf01).tolist() == [True, True, False]


def test_kendalls_p_value_allows_for_ties():
    x, y = np.round(X[:24]), np.round(X[:24] + Y)
    found = regbayes.correlations([x, y], method="kendall")
    assert np.exp(found.log_p_value()) == pytest.approx([stats.kendalltau(x, y).pvalue], rel=1e-10)
