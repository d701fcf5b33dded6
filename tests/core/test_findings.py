"""What the papers claim, and the inputs at which other tools go wrong."""

import math

import numpy as np
import pytest
from scipy import stats

import regbayes
from regbayes.effects.raw_scores import running_t
from regbayes_xl.formulas import FORMULAS
from tests.oracles import designs, grids, precise

FIVE_LOOKS = [37_836, 62_388, 86_958, 111_528, 136_080]


def test_only_a_cauchy_prior_lets_a_discordant_replication_discredit_the_original():
    studies = 7.707, 1.54, 22.72, 3.48, 0.0154
    replication_alone = stats.norm.sf(22.72 / 3.48)
    no_bias = stats.norm.sf((7.707 / 1.54**2 + 22.72 / 3.48**2) / math.hypot(1 / 1.54, 1 / 3.48))
    cauchy = regbayes.replication_bias(*studies)
    normal = regbayes.replication_bias(*studies, bias_prior="normal")
    assert cauchy.mean < -4
    assert cauchy.prob_null == pytest.approx(replication_alone, rel=0.2, abs=0)
    assert abs(normal.mean) < 1e-3
    assert normal.prob_null == pytest.approx(no_bias, rel=0.01, abs=0)
    assert replication_alone > 100 * no_bias


@pytest.mark.parametrize("threshold", [3, 10, 100])
@pytest.mark.parametrize("prior", [regbayes.Uniform(), regbayes.Peaked(0.02), regbayes.Point(0.52)])
def test_under_the_null_bf10_ever_reaches_k_with_probability_at_most_one_in_k(prior, threshold):
    every_trial = np.arange(1, 3001)
    assert (
        0 < regbayes.stopping(every_trial, 0.5, 0.5, threshold, prior=prior).effect <= 1 / threshold
    )


def test_the_guarantee_holds_for_a_study_that_never_stops_for_chance():
    def only_for_an_effect(trials):
        log_bf01 = regbayes.bayes_factor(np.arange(trials + 1), trials).log_bf01
        return log_bf01 <= -math.log(10), np.zeros(trials + 1, dtype=bool)

    assert 0.05 < designs.follow(range(1, 1001), 0.5, only_for_an_effect)[0] <= 0.1


def test_a_p_value_rules_false_alarms_keep_growing():
    alarms = [
        regbayes.stopping_p(np.arange(1, n + 1) * 20, 0.5, 0.5, 0.05) for n in (1, 10, 100, 1000)
    ]
    assert alarms[0] <= 0.05
    assert np.all(np.diff(alarms) > 0.08)


def test_five_looks_at_this_fields_sizes():
    def by_bayes(trials):
        return designs.decisions(designs.beta_log_bfs(trials, 0.5, "two", 1, 1), 10)

    def by_p(trials):
        return designs.p_decisions(trials, 0.5, "two", 0.05)

    assert regbayes.stopping(FIVE_LOOKS, 0.5, 0.507, 10) == pytest.approx(
        designs.follow(FIVE_LOOKS, 0.507, by_bayes), rel=1e-9
    )
    assert regbayes.stopping_p(FIVE_LOOKS, 0.5, 0.5, 0.05) == pytest.approx(
        designs.follow(FIVE_LOOKS, 0.5, by_p)[0], rel=1e-9
    )


def test_a_single_huge_look_is_the_fixed_size_power():
    outcome = regbayes.stopping([10**9], 0.5, 0.50007, 10)
    assert outcome[:3] == pytest.approx(regbayes.evidence_power(10**9, 0.5, 0.50007, 10), abs=1e-11)


def test_trials_for_a_tiny_effect():
    needed = int(regbayes.trials_needed(0.5, 0.5002, 10, 0.8))

    def power(trials):
        hits = trials // 2 + round(2.4 * trials**0.5)
        while precise.log_bf(hits, trials, 0.5, "two", "uniform") > -math.log(10):
            hits += 1
        while precise.log_bf(hits - 1, trials, 0.5, "two", "uniform") <= -math.log(10):
            hits -= 1
        return stats.binom.sf(hits - 1, trials, 0.5002) + stats.binom.cdf(
            trials - hits, trials, 0.5002
        )

    assert power(needed - 1) < 0.8 <= power(needed)
    later = regbayes.evidence_power(needed + np.arange(40_000), 0.5, 0.5002, 10).effect
    assert later.min() >= 0.8


@pytest.mark.parametrize("side", ["greater", "less"])
@pytest.mark.parametrize(
    ("t", "size"), [(-5, 30), (1e6, 3), (1e30, 3), (40, 100_000), (-300, 100_000), (2, 100_000)]
)
def test_one_sided_t(t, size, side):
    expected = precise.log_bf_t(t, size, 0, side, 0.5**0.5) if abs(t) < 1e20 else None
    found = regbayes.bayes_factor_t(t, size, side=side).log_bf01
    if expected is None:
        # With three observations BF10 grows in proportion to t, and the wrong side levels off.
        expected = precise.log_bf_t(1e12, size, 0, side, 0.5**0.5) - (side == "greater") * math.log(
            1e18
        )
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("side", ["greater", "less"])
@pytest.mark.parametrize(
    ("r", "size"), [(-0.856, 64), (0.999999, 3), (0.01, 100_000), (-0.6, 100_000)]
)
def test_one_sided_correlation(r, size, side):
    found = regbayes.bayes_factor_correlation(r, size, side=side).log_bf01
    assert found == pytest.approx(precise.log_bf_correlation(r, size, side, 1), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("hits", "trials"),
    [([0], [10]), ([10, 0, 50_003_000], [10, 10, 10**8]), ([3, 0, 3], [10, 0, 10])],
    ids=["one group with no hits", "10 and 1e8 trials side by side", "twins and an empty group"],
)
def test_awkward_groups(hits, trials):
    for test, expected in grids.Hierarchy(hits, trials, 0.5, "two", 1, 0.5).log_bfs().items():
        found = regbayes.bayes_factor_groups(hits, trials, mean_sd=1, spread_sd=0.5, test=test)
        assert found.log_bf01 == pytest.approx(expected, abs=1e-6)


def test_a_thousand_large_groups_match_the_normal_model():
    """With 1e9 trials each, a group's log odds are normal to 1e-9, so μ integrates by hand."""
    generator, trials = np.random.default_rng(7), 10**9
    hits = generator.binomial(trials, 0.5 + generator.normal(1e-6, 1e-5, 1000))
    effects, variance = np.log(hits / (trials - hits)), 4 / trials

    def log_marginal(tau):
        total = variance + tau**2
        scatter = -((effects - effects.mean()) ** 2).sum() / (2 * total) - 999 / 2 * np.log(total)
        return scatter + stats.norm.logpdf(effects.mean(), 0, np.sqrt(0.01**2 + total / 1000))

    tau = np.linspace(0, 2e-4, 20_001)
    weights = np.exp(log_marginal(tau) - log_marginal(0)) * stats.halfnorm.pdf(tau, scale=0.01)
    found = regbayes.bayes_factor_groups(hits, trials, mean_sd=0.01, spread_sd=0.01, test="spread")
    assert found.log_bf01 == pytest.approx(-np.log(np.trapezoid(weights, tau)), rel=1e-6)


def test_pooling_overstates_the_evidence_when_people_differ():
    generator = np.random.default_rng(3)
    trials = generator.integers(2000, 15_000, 30)
    hits = generator.binomial(trials, generator.normal(0.51, 0.015, 30))
    pooled = regbayes.bayes_factor(hits.sum(), trials.sum(), prior=regbayes.Logistic(0.1))
    mean = regbayes.bayes_factor_groups(hits, trials, mean_sd=0.1, spread_sd=0.1, test="mean")
    assert pooled.bf10 > 1e8 * mean.bf10


@pytest.mark.parametrize("side", ["greater", "less"])
def test_a_lopsided_prior_whose_mean_is_exactly_chance(side):
    found = regbayes.bayes_factor(0, 1, 0.25, prior=regbayes.Beta(250, 750), side=side)
    assert found.log_bf01 == pytest.approx(precise.log_bf(0, 1, 0.25, side, "beta", 250, 750))


def test_the_floor_for_hits_barely_above_chance():
    template = 115_324, 5_623_413, 21 / 1024
    reached = precise.log_bf(*template, "greater", "window", 2.7e-8)
    assert regbayes.min_bayes_factor(*template, side="greater").log_bf01 <= reached + 1e-10 < 0


def test_a_window_far_from_chance_with_the_data_midway():
    template = 500_000_000_003, 10**12, 0.25
    found = regbayes.bayes_factor(*template, prior=regbayes.Window(0.125, 0.875)).log_bf01
    assert found == pytest.approx(
        precise.log_bf(*template, "two", "window", 0.125, 0.875), abs=1e-8
    )


@pytest.mark.parametrize("family", [regbayes.Window, regbayes.Normal, regbayes.Logistic])
def test_planning_under_a_narrow_prior_away_from_chance(family):
    """So narrow a prior acts as a point, whose Bayes factor has a closed form."""
    needed = regbayes.trials_needed(0.25, 0.33, 10, 0.8, prior=family(1e-7, 0.33))
    assert needed == regbayes.trials_needed(0.25, 0.33, 10, 0.8, prior=regbayes.Point(0.33))


def test_two_huge_rates_on_the_wrong_side():
    """The likelihood then falls exponentially from ψ = 0, at half the gap in surplus hits."""
    found = regbayes.bayes_factor_ab(0, 1e15, 3e14, 1e15, side="greater").log_bf01
    assert found == pytest.approx(math.log(1.5e14 / stats.halfnorm.pdf(0)), abs=1e-6)


def test_group_rates_under_a_very_sharp_prior_on_the_mean():
    model = [2, 120, 1], [3, 257, 57], 0.5, "less", 2e-7, 0.056
    rates = regbayes.group_rates(*model[:3], side="less", mean_sd=model[4], spread_sd=model[5])
    assert grids.Hierarchy(*model).probability_below(2, rates.lower[2]) == pytest.approx(
        0.025, abs=1e-4
    )


def test_a_drawn_ramp_is_a_beta_prior():
    ramp = [[0.0], [0.4], [1.0]], [[0.0], [2.0], [5.0]]
    posterior = stats.beta(2 + 12, 1 + 23)
    [estimate] = FORMULAS["BF_CUSTOM_ESTIMATE"](12, 35, *ramp, 0.9).grid
    assert estimate == pytest.approx(posterior.ppf([0.5, 0.05, 0.95]), rel=1e-10)
    [densities] = FORMULAS["BF_CUSTOM_DENSITY"](0.3, 12, 35, *ramp).grid
    assert densities == pytest.approx([0.6, posterior.pdf(0.3)], rel=1e-10)


def test_a_bayes_factor_equal_to_the_threshold_has_reached_it_among_many_trials():
    """Against 1/4, a point at 3/4 gives BF10 = 3^(hits - misses)."""
    found = regbayes.evidence_power(100_002, 0.25, 0.5, 9, prior=regbayes.Point(0.75))
    assert found.neither == pytest.approx(stats.binom.pmf(50_001, 100_002, 0.5), rel=1e-9)


@pytest.mark.parametrize("side", ["two", "greater", "less"])
@pytest.mark.parametrize(
    "counts", [(0, 500, 0, 50_000), (10, 27, 5, 25), (3e11, 1e12, 2e11, 1e12), (0, 9, 9, 9)]
)
def test_a_curve_for_two_rates_is_its_points_one_by_one(counts, side):
    widths = np.geomspace(1e-6, 100, 5)
    alone = [regbayes.bayes_factor_ab(*counts, side=side, width=w).log_bf01 for w in widths]
    curve = regbayes.bayes_factor_ab(*counts, side=side, width=widths).log_bf01
    assert curve == pytest.approx(alone, rel=1e-8, abs=1e-8)


def test_equal_rare_rates_in_unequal_groups_are_no_evidence():
    assert regbayes.bayes_factor_ab(0, 500, 0, 50_000).bf01 == pytest.approx(1, abs=0.01)
    assert regbayes.bayes_factor_ab(0, 500, 0, 50_000, baseline_sd=1).bf10 > 400


def test_the_running_t_is_that_of_the_scores_so_far():
    generator = np.random.default_rng(4)
    scores, in_first = 1e6 + generator.normal(size=30), np.arange(30) % 3 > 0
    t, size1, size2 = running_t([scores[in_first], scores[~in_first]], in_first)
    assert np.isnan(t[:2]).all()
    for count in (3, 11, 30):
        first, second = (scores[:count][each[:count]] - 1e6 for each in (in_first, ~in_first))
        assert (size1[count - 1], size2[count - 1]) == (len(first), len(second))
        assert t[count - 1] == pytest.approx(stats.ttest_ind(first, second).statistic, rel=1e-7)
