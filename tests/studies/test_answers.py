"""Each template's answer on public data, read back from its export.

R marks ln BF10 from BayesFactor 0.9.12, whose own error is up to 1e-4.
"""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from tests.oracles import designs
from tests.oracles.meta_grids import Meta
from tests.studies import oracles
from tests.studies.books import book, exported_values

# Student (1908): extra hours of sleep.
DRUG_1 = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
DRUG_2 = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
SLEEP = [
    ["Patient", "Drug", "Extra"],
    *([f"P{n}", "A", x] for n, x in enumerate(DRUG_2)),
    *([f"P{n}", "B", x] for n, x in enumerate(DRUG_1)),
]
# Snedecor (1948): chicks' weights.
CHICKS = [
    ["Feed", "N", "Mean", "SD"],
    ["casein", 12, 323.5833333333, 64.4338396882],
    ["horsebean", 10, 160.2, 38.6258405158],
    ["linseed", 12, 218.75, 52.2356983472],
    ["meatmeal", 11, 276.9090909091, 64.9006233336],
    ["soybean", 14, 246.4285714286, 54.1290683825],
    ["sunflower", 12, 328.9166666667, 48.8363842257],
]
# Snee (1974): hair and eye colour.
HAIR = [
    ["Hair", "Brown", "Blue", "Hazel", "Green"],
    ["Black", 68, 20, 15, 5],
    ["Brown", 119, 84, 54, 29],
    ["Red", 26, 17, 14, 14],
    ["Blond", 7, 94, 10, 16],
]
# Colditz et al. (1994): tuberculosis with and without the BCG vaccine, in the first six trials.
BCG = [
    (4, 119, 11, 128),
    (6, 300, 29, 274),
    (3, 228, 11, 209),
    (62, 13536, 248, 12619),
    (33, 5036, 47, 5761),
    (180, 1361, 372, 1079),
]


def answer(name, table=(), /, **inputs):
    return exported_values(book(name, table, **inputs))


@pytest.mark.parametrize(
    ("name", "table", "inputs", "from_r"),
    [
        ("t-test", [], {}, 2.84832680915),
        ("t-test", SLEEP, {"column_participant": "Patient"}, 2.84832680915),
        ("t-test", SLEEP, {"column_participant": "Patient", "side": "greater"}, 3.53854876895),
        ("t-test", [row[1:] for row in SLEEP], {"variances": "equal"}, 0.235803198418),
        ("t-test", [["Extra"], *zip(DRUG_2)], {"test_value": 1}, 0.369162980082),
        ("anova", [], {}, 1.3602056634),
        ("anova", CHICKS, {}, 16.4594038271),
        ("crosstab", HAIR, {}, 56.8194281438),
        ("crosstab", HAIR, {"plan": "joint"}, 57.5077769896),
        ("crosstab", HAIR, {"plan": "poisson"}, 61.0666536432),
        (
            "effect-estimate",
            [],
            {"r_squared": 0.666542459509, "size": 11, "predictors": 1},
            2.7421217,
        ),
    ],
)
def test_against_bayesfactor(name, table, inputs, from_r):
    values = answer(name, table, **inputs)
    assert values["log_bf01"] == pytest.approx(-from_r, abs=1e-4)
    assert values["bayes_factor"] == pytest.approx(math.exp(-from_r), rel=1e-4, abs=0)


def test_counts():
    for name, expected in (
        ("single-study", oracles.beta_log_bf01(52_263_471, 104_490_000, 0.5, 1, 1)),
        ("ganzfeld", oracles.window_log_bf01(122, 355, 0.25, 0.1)),
        ("sequential", oracles.beta_log_bf01(2993, 6000, 0.5, 1, 1)),
        ("ab-test", oracles.two_rates_log_bf01(168, 2400, 127, 2450, 1)),
        ("effect-estimate", oracles.t_log_bf01(2.35, 24, 23, 0.5**0.5)),
    ):
        assert answer(name)["log_bf01"] == pytest.approx(expected, abs=1e-6), name


def test_many_studies():
    hits, trials = (8, 3, 10, 12, 18, 15, 12, 10, 3, 15), (22, 9, 35, 50, 50, 50, 36, 20, 7, 50)
    values = answer("many-studies")
    found = [values[f"log_bf01_{test}"] for test in ("any", "mean", "spread")]
    assert found == pytest.approx(oracles.hierarchy(hits, trials, 0.25, 0.5, 0.25), abs=1e-6)


def test_correlation():
    values = answer("correlation", [["First", "Second"], *zip(DRUG_1, DRUG_2, strict=True)])
    classical = stats.pearsonr(DRUG_1, DRUG_2)
    assert values["log_bf01"] == pytest.approx(oracles.correlation_log_bf01(classical[0], 10))
    assert values["p_value"] == pytest.approx(classical[1])


def test_a_fit_to_stated_proportions():
    peas, ratio = np.array([315, 108, 101, 32]), np.array([9, 3, 3, 1])  # Mendel (1866)
    table = [["Seed", "Count"], *zip("ABCD", peas, strict=True)]
    values = answer("crosstab", table, expected="9:3:3:1")
    null = stats.multinomial.logpmf(peas, peas.sum(), ratio / 16)
    other = stats.dirichlet_multinomial.logpmf(peas, np.ones(4), peas.sum())
    assert values["log_bf01"] == pytest.approx(null - other)
    assert values["p_value"] == pytest.approx(stats.chisquare(peas, ratio / 16 * peas.sum())[1])


def test_meta_analysis():
    a, b, c, d = np.array(BCG).T
    effects, errors = np.log(a * d / (b * c)), np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    table = [["events1", "nonevents1", "events2", "nonevents2"], *BCG]
    values = answer("meta-analysis", table, prior_width=1, spread=0.3)
    model = Meta(effects, errors, "two", 1, 0.3, "cauchy", 0, 1, "invgamma")
    expected = model.log_bfs()
    assert values["log_bf01"] == pytest.approx(expected["averaged"], abs=1e-6)
    for test in ("fixed", "random", "heterogeneity"):
        assert values[f"log_bf01_{test}"] == pytest.approx(expected[test], abs=1e-6)
    log_ratio = math.log(values["effect_median"])
    assert model.mean_below(log_ratio, (0, 1)) == pytest.approx(0.5, abs=1e-4)


def test_replication():
    studies = {"original": 0.4, "original_se": 0.15, "replication": 0.1, "replication_se": 0.08}
    values = answer("replication", **studies, bias_prior="normal", bias_width=0.2)
    expected = stats.norm.logpdf(0.1, 0, 0.08) - stats.norm.logpdf(0.1, 0.4, math.hypot(0.15, 0.08))
    assert values["log_bf01"] == pytest.approx(expected)
    assert values["posterior_null"] == pytest.approx(
        oracles.null_with_normal_bias(*studies.values(), 0.2)
    )


def test_p_values():
    entries = ["t(38) = 2.14, p = .039", "t(28) = 1.90, p = .030", "p < .05", "n.s."]
    values = answer("p-values", [["Result"], *zip(entries)])
    counts = [values[f"{kind}_count"] for kind in ("exact", "threshold", "inconsistent")]
    assert counts == [2, 1, 1]
    assert values["floor_at_alpha"] == pytest.approx(-math.e * 0.05 * math.log(0.05))


def test_planning():
    values = answer("planning", side="greater", prior="peaked", prior_width=0.1)
    trials = values["trials_needed"]
    power, misleading = oracles.outcomes(trials, 0.25, 0.33, 10, 0.1, "greater")
    assert (values["hit_power"], values["false_chance"]) == pytest.approx((power, misleading))
    assert power >= 0.8 > oracles.outcomes(trials - 1, 0.25, 0.33, 10, 0.1, "greater")[0]


def test_planning_a_stopping_rule():
    values = answer("planning", chance=0.5, true_rate=0.65, planned_trials=120, looks=3)

    def decide(trials):
        return designs.decisions(designs.beta_log_bfs(trials, 0.5, "two", 1, 1), 10)

    real, none = (designs.follow([40, 80, 120], rate, decide) for rate in (0.65, 0.5))
    assert (values["hit_power"], values["false_effect"]) == pytest.approx((real[0], none[0]))


def test_planning_a_t_test():
    def power(size):
        df, scale = 2 * size - 2, 0.5**0.5
        edge = optimize.brentq(
            lambda t: oracles.t_log_bf01(t, size / 2, df, scale) + math.log(10), 1, 6
        )
        spread = stats.nct(df, 0.5 * (size / 2) ** 0.5)
        return spread.sf(edge) + spread.cdf(-edge)

    values = answer("planning-t")
    size = values["size_needed"]
    assert values["hit_power"] == pytest.approx(power(size), rel=1e-6)
    assert power(size) >= 0.8 > power(size - 1)
