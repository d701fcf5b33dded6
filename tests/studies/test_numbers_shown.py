"""Each number of a headline, a result and every table, against an independent calculation."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from regbayes_xl.studies import run
from tests.oracles import designs, grids
from tests.oracles.meta_grids import Meta
from tests.oracles.two_variances import TwoVariances
from tests.studies import oracles
from tests.studies.shown import Page, Quantile, agrees, all_agree, interval

WIDTH = 0.5**0.5


def main_facts(bf01):
    return {"BF01": bf01, "BF10": 1 / bf01, "P(null) after the data": bf01 / (1 + bf01)}


def lowest(log_bf01, narrowest, widest):
    bounds = math.log(narrowest), math.log(widest)
    return math.exp(
        optimize.minimize_scalar(
            lambda x: log_bf01(math.exp(x)), bounds=bounds, options={"xatol": 0.02}
        ).fun
    )


def uniform(hits, trials, chance):
    return np.exp(oracles.beta_log_bf01(hits, trials, chance, 1, 1))


def floor(hits, trials, chance):
    return lowest(partial(oracles.window_log_bf01, hits, trials, chance), 0.02, 0.5)


def test_the_check_itself_can_fail():
    agrees("t(9) = −2.50, 1.5 × 10⁻⁷ and 12%", 9, -2.504, 1.46e-7, 0.118)
    for wrong in (2.5, -2.51):
        with pytest.raises(AssertionError):
            agrees("−2.50", wrong)


@pytest.mark.parametrize("name", ["single-study", "ganzfeld"])
def test_one_study(name):
    page = Page(run(name, hits=31, trials=80, chance=0.25, prior="uniform"))
    bf01, p, after = uniform(31, 80, 0.25), stats.binomtest(31, 80, 0.25).pvalue, stats.beta(32, 50)
    rate, least = interval(after.cdf), floor(31, 80, 0.25)
    agrees(page.headline, 31, 80, 31 / 80, 0.25, bf01, 1 / bf01)
    agrees(page.paragraph, 31, 80, 31 / 80, p, bf01, *rate)
    others = {"Floor: the lowest BF01": least, "Hit rate, if an effect": rate, "p-value": p}
    others["Lowest BF01 of any prior"] = stats.binom.pmf(31, 80, 0.25) / stats.binom.pmf(
        31, 80, 31 / 80
    )
    all_agree(page.facts("result"), main_facts(bf01) | others | {"Floor ÷ p-value": least / p})
    before = np.array([0.99, 0.5, 0.1])
    null = before * bf01 / (before * bf01 + 1 - before)
    all_agree(
        page.table("readers"), {"Before": before, "After": null, "P(an effect) after": 1 - null}
    )
    sides = null[1], (1 - null[1]) * after.sf(0.25), (1 - null[1]) * after.cdf(0.25)
    labels = "P(chance)", "P(above chance)", "P(below chance)"
    all_agree(page.facts("sides"), dict(zip(labels, sides, strict=True)))
    peaked = partial(oracles.peaked_log_bf01, 31, 80, 0.25)
    ends = 0.001, 12**-0.5
    agrees(page.range_of_factors(), *ends, lowest(peaked, *ends), math.exp(peaked(0.001)))


@pytest.mark.slow
def test_many_studies():
    hits, trials = np.array([12, 9, 21, 14]), np.array([30, 40, 35, 50])
    table = [["Who", "Hits", "Trials"], *zip("ABCD", hits, trials, strict=True)]
    page = Page(run("many-studies", table, chance=0.25))
    anyone, mean, spread = np.exp(oracles.hierarchy(hits, trials, 0.25, 0.5, 0.25))
    # The posterior on a grid: the mean, the spread, and each one's own departure.
    means, spreads = np.linspace(-2, 3, 501), np.linspace(0, 1.5, 41)
    nodes, weights = np.polynomial.hermite_e.hermegauss(30)
    rates = special.expit(special.logit(0.25) + means[:, None, None] + spreads[:, None] * nodes)
    each = [stats.binom.pmf(h, n, rates) @ weights for h, n in zip(hits, trials, strict=True)]
    joint = np.prod(each, axis=0) * stats.halfnorm.pdf(spreads, scale=0.25)
    density = np.trapezoid(joint, spreads) * stats.norm.pdf(means, scale=0.5)
    below = integrate.cumulative_trapezoid(density, means, initial=0)
    average = interval(
        lambda rate: np.interp(special.logit(rate) - special.logit(0.25), means, below / below[-1])
    )
    agrees(page.headline, 4, *average, 0.25, 0.5, mean, 1 / mean, spread, anyone)
    agrees(page.paragraph, 56, 155, 4, *average, mean, spread, anyone)
    others = {"Average hit rate": average, "BF01: do they differ?": spread}
    all_agree(page.facts("result"), main_facts(mean) | others | {"BF01: any off chance?": anyone})
    pooled = {"BF01": uniform(56, 155, 0.25), "Floor: the lowest BF01": floor(56, 155, 0.25)}
    all_agree(page.facts("pooled"), pooled | {"p-value": stats.binomtest(56, 155, 0.25).pvalue})
    own, model = uniform(hits, trials, 0.25), grids.Hierarchy(hits, trials, 0.25, "two", 0.5, 0.25)
    shown = page.table("rows")
    counts = {"Hits": hits, "Trials": trials, "Hit rate": hits / trials}
    shrunken = {header: shown.pop(header) for header in ("Shrunken rate", "95% from", "95% to")}
    all_agree(shown, counts | {"BF01 (for chance)": own, "BF10 (for an effect)": 1 / own})
    third = " | ".join(column.split(" | ")[2] for column in shrunken.values())
    agrees(third, *interval(partial(model.probability_below, 2)))


def test_evidence_as_it_accumulates():
    page = Page(
        run("sequential", [["Hits", "Trials"], [9, 20], [15, 20], [16, 20], [14, 20]], chance=0.5)
    )
    hits, trials = np.array([9, 24, 40, 54]), np.array([20, 40, 60, 80])
    paths = {"uniform": uniform(hits, trials, 0.5)}
    paths |= {
        f"peaked {sd}": np.exp(oracles.peaked_log_bf01(hits, trials, 0.5, sd)) for sd in (0.1, 0.01)
    }
    p = np.array([stats.binomtest(*each).pvalue for each in zip(hits, trials, strict=True)])
    bf01, rate = paths["uniform"][-1], interval(stats.beta(55, 27).cdf)
    first = [trials[path <= 0.1][0] for path in list(paths.values())[:2]]
    agrees(page.headline, 54, 80, 54 / 80, 0.5, bf01, 1 / bf01, 10, first[0])
    agrees(page.paragraph, 54, 80, bf01, *rate, 10, first[0])
    others = {"Floor: the lowest BF01": floor(54, 80, 0.5), "Hit rate, if an effect": rate}
    all_agree(page.facts("result"), main_facts(bf01) | others | {"p-value": p[-1]})
    totals = {
        "Run or trial": [1, 2, 3, 4],
        "Hits so far": hits,
        "Trials so far": trials,
        "p-value": p,
    }
    all_agree(page.table("looks"), totals | {f"BF01, {name}": path for name, path in paths.items()})
    crossings = {"Prior": [0.1, 0.01, 0.05], "At trial": [*first, trials[p <= 0.05][0]]}
    ends = [path[-1] for path in paths.values()]
    all_agree(page.table("crossings"), crossings | {"BF01 at the end": ends})

    def false_alarms(decide):
        return [designs.follow(range(step, 81, step), 0.5, decide)[0] for step in (80, 16, 4)]

    alarms = {
        "Stop on p": false_alarms(lambda n: designs.p_decisions(n, 0.5, "two", 0.05)),
        "Stop on the factor": false_alarms(
            lambda n: designs.decisions(designs.beta_log_bfs(n, 0.5, "two", 1, 1), 10)
        ),
    }
    all_agree(
        page.table("stopping"), alarms | {"Looks at the data": [1, 5, 20], "Its ceiling": [0.1] * 3}
    )


def test_two_groups():
    rng = np.random.default_rng(5)
    first, second = rng.normal(10, 1.5, 14).round(1), rng.normal(12.5, 3, 11).round(1)
    table = [["group", "recall"], *(["Drug", x] for x in first), *(["Sham", x] for x in second)]
    page, prior = Page(run("t-test", table)), stats.cauchy(0, WIDTH)
    groups = [f(each) for each in (first, second) for f in (len, np.mean, stats.tstd)]
    model, welch = TwoVariances(*groups), stats.ttest_ind(first, second, equal_var=False)
    bf01, whole = math.exp(model.log_bf01(prior)), model.log_area(prior)
    effect = interval(lambda value: math.exp(model.log_area(prior, high=value) - whole))
    seen = *groups[1:3], 14, *groups[4:], 11, welch.df, welch.statistic
    assert "lower in the Drug group" in page.headline
    agrees(page.headline, *seen, WIDTH, bf01, 1 / bf01)
    agrees(page.paragraph, *seen, welch.pvalue, bf01, *effect)
    equal = oracles.t_log_bf01(stats.ttest_ind(first, second).statistic, 14 * 11 / 25, 23, WIDTH)
    others = {
        "Standardised effect": effect,
        "p-value": welch.pvalue,
        "Lowest BF01, two-sided": lowest(lambda w: model.log_bf01(stats.cauchy(0, w)), 0.3, 3),
        "BF01, equal variances": math.exp(equal),
        "Difference in means": first.mean() - second.mean(),
    }
    all_agree(page.facts("result"), main_facts(bf01) | others)
    all_agree(
        page.table("summary"), {"Size": groups[::3], "Mean": groups[1::3], "SD": groups[2::3]}
    )


@pytest.mark.parametrize("show", ["BF01", "BF10"])
def test_a_reported_t(show):
    page, size = Page(run("effect-estimate", t_value=-2.6, size1=20, size2=25, show=show)), 100 / 9
    at_width = partial(oracles.t_log_bf01, -2.6, size, 43)
    bf01, p, least = math.exp(at_width(WIDTH)), 2 * stats.t.sf(2.6, 43), lowest(at_width, 0.1, 10)

    def area(upper):
        def density(effect):
            return stats.nct.pdf(-2.6, 43, effect * size**0.5) * stats.cauchy.pdf(effect, 0, WIDTH)

        return integrate.quad(density, -3, upper)[0]

    effect, way = interval(lambda value: area(value) / area(1.5)), 1 if show == "BF01" else -1
    agrees(page.headline, 43, -2.6, WIDTH, bf01**way, 1 / bf01)
    agrees(page.paragraph, 43, -2.6, p, bf01**way, *effect)
    bound = "Lowest BF01, two-sided" if way > 0 else "Highest BF10, two-sided"
    others = {"Standardised effect": effect, "p-value": p, bound: least**way}
    all_agree(page.facts("result"), main_facts(bf01) | others)
    agrees(page.range_of_factors(), 0.1, 10, *sorted([least**way, math.exp(way * at_width(10))]))


def five_rules(effects, errors):
    """BF01 for the effect and for the bias, and the mean's distribution, on plain grids."""
    effects, errors, means = np.array(effects), np.array(errors), np.linspace(-4, 4, 801)
    log_spreads, step = np.linspace(-5, 5, 41, retstep=True)
    spreads = np.r_[0, np.exp(log_spreads)]
    masses = np.r_[1, stats.invgamma.pdf(spreads[1:], 1, scale=0.15) * spreads[1:] * step]
    mu, sd = means[:, None, None], np.hypot(errors, spreads[:, None])
    plain, weight = stats.norm.pdf(effects, mu, sd).prod(axis=-1), 0
    nodes, weights = np.polynomial.legendre.leggauss(24)
    for signs, tail in [((1, -1), 0.025), *(((way,), a) for way in (1, -1) for a in (0.05, 0.025))]:
        edge = stats.norm.isf(tail) * errors
        power = sum(special.ndtr((way * mu - edge) / sd) for way in signs)
        failures = np.all([way * effects < edge for way in signs], axis=0).sum()
        for root, share in zip((nodes + 1) / 2, weights / 2, strict=True):
            chances = (power + root**2 * (1 - power)).prod(axis=-1)
            weight = weight + share * 2 * root * root ** (2 * failures) / chances / 5
    curves = np.array([plain @ masses, (plain * weight) @ masses])
    below = integrate.cumulative_trapezoid(curves * stats.norm.pdf(means), means, initial=0)
    nulls, others = curves[:, 400], below[:, -1]
    factors = {"effect": nulls.sum() / others.sum(), "bias": np.divide(*(nulls + others))}
    return factors, lambda value: np.interp(value, means, below.sum(axis=0) / others.sum())


@pytest.mark.slow
def test_a_meta_analysis():
    data = effects, errors = [-0.6, 0.1, -0.45, -0.3], [0.2, 0.1, 0.15, 0.25]
    page = Page(run("meta-analysis", [["Study", "d", "se"], *zip("ABCD", *data, strict=True)]))
    model = Meta(*data, "two", WIDTH, 0.15, "cauchy", 0, 1, "invgamma")
    factors = {name: math.exp(each) for name, each in model.log_bfs().items()}
    adjusted, adjusted_below = five_rules(*data)
    bf01, spread = factors["averaged"], factors["heterogeneity"]
    means = [interval(partial(model.mean_below, models=each)) for each in ([0, 1], [0], [1])]
    tau, mean = interval(model.spread_below), interval(adjusted_below)
    agrees(page.headline, 0, 4, *means[0], 0, WIDTH, bf01, bf01, spread, 1 / spread)
    agrees(page.paragraph, 4, *means[0], 0, bf01, spread, tau[0], *mean, 0, adjusted["effect"])
    others = {"BF01: allowing for bias": adjusted["effect"], "Mean effect": means[0]}
    others |= {"BF01: heterogeneity": spread, "SD between studies, τ": tau}
    others["Lowest BF01, two-sided"] = lowest(
        lambda w: Meta(*data, "two", w, 0.15, "cauchy", 0, 1, "invgamma").log_bfs()["averaged"],
        0.05,
        0.3,
    )
    all_agree(page.facts("result"), main_facts(bf01) | others)
    models = page.table("models")
    assert models["Model"] == "Averaged | Fixed effect | Random effects"
    columns = {
        "BF01": [bf01, factors["fixed"], factors["random"]],
        "Mean effect": [m[0] for m in means],
    }
    all_agree(models, columns | {"95% interval": [end for each in means for end in each[1:]]})
    bias = {"BF01: the effect": adjusted["effect"], "BF01: the bias": adjusted["bias"]}
    all_agree(page.facts("selection"), bias | {"Adjusted mean": mean})
    shrunken = {
        header: [Quantile(partial(model.study_below, at), share) for at in range(4)]
        for header, share in (("Shrunken effect", 0.5), ("95% from", 0.025), ("95% to", 0.975))
    }
    all_agree(page.table("studies"), {"Effect": effects, "Standard error": errors} | shrunken)


def test_a_replication():
    studies = {"original": -0.4, "original_se": 0.15, "replication": -0.1, "replication_se": 0.08}
    page = Page(run("replication", **studies, bias_prior="normal", bias_width=0.2))
    bf01 = stats.norm.pdf(-0.1, 0, 0.08) / stats.norm.pdf(-0.1, -0.4, math.hypot(0.15, 0.08))
    precisions = np.array([0.15, 0.08]) ** -2
    pooled = stats.norm(precisions @ [-0.4, -0.1] / precisions.sum(), precisions.sum() ** -0.5)
    null = 1 - oracles.null_with_normal_bias(*studies.values(), 0.2)
    seen = -0.4, 0.15, -0.4 / 0.15, -0.1, 0.08, -1.25
    agrees(page.headline, *seen, bf01, bf01, null)
    agrees(page.paragraph, *seen, bf01, *interval(pooled.cdf), null)
    result = {"BF01": bf01, "BF10": 1 / bf01, "Effect, trusting both": interval(pooled.cdf)}
    all_agree(page.facts("result"), result)
    after = {"Allowing for bias": null, "Trusting both": pooled.sf(0)}
    after |= {
        "The replication alone": stats.norm.sf(1.25),
        "The original alone": stats.norm.sf(8 / 3),
    }
    all_agree(
        page.facts("after"),
        after | {"Bias in the original": -0.3 * 0.04 / (0.04 + 0.15**2 + 0.08**2)},
    )

    def power(error):
        return stats.norm.cdf(-stats.norm.isf(0.05) * error, -0.4, math.hypot(0.15, error))

    # The z at which the pooled z-score equals the original's.
    even = (-8 / 3 * precisions.sum() ** 0.5 + 0.4 * precisions[0]) * 0.08
    before = {"Probability that it rejects": power(0.08), "at the original's size": power(0.15)}
    all_agree(page.facts("before"), before | {"Break-even z": even})


def test_printed_results():
    texts = "Paired t(23) = 2.45, p = .022", "p = .003", "p < .05", "r(38) = -.10, p = .04"
    page = Page(run("p-values", [["Label", "p"], *zip("abcd", texts, strict=True)]))
    p = np.array([0.022, 0.003, 0.05, 0.04])
    floors = -math.e * p * np.log(p)
    nulls = floors / (1 + floors)
    t = [math.exp(oracles.t_log_bf01(x, 24, 23, WIDTH)) for x in (2.45, 2.455, 2.445)]
    r = [math.exp(oracles.correlation_log_bf01(x, 40)) for x in (0.1, 0.105, 0.095)]
    counts = 3, 0.05, sum(nulls[[0, 1, 3]] >= 0.1), 0.1, 0.5, 2, int(t[0] < 1 / 3), 3, int(r[0] > 3)
    agrees(page.headline, *counts)
    agrees(page.paragraph, 4, 3, 1, *counts)
    shown = page.table("entries")
    del shown["As printed"]
    columns = {"p read as": p, "Lowest BF01": floors, "Lowest P(null)": nulls, "Design": [24, 40]}
    all_agree(shown, columns | {"Default BF01": [t[0], r[0]], "Its range": [*t[1:], *r[1:]]})
    best = {"Lowest BF01": floors[2], "Highest BF10": 1 / floors[2], "Lowest P(null)": nulls[2]}
    all_agree(page.facts("alpha"), best)


def check_plan(page, planned, truth, real, none):
    """`real` and `none` are the probabilities of evidence for an effect, and for none."""
    agrees(page.paragraph, planned, 3, 3, truth, *real, *none[::-1])
    rows = {"Right answer": [real[0], none[1]], "Undecided": [1 - sum(real), 1 - sum(none)]}
    all_agree(page.table("prospects"), rows | {"Misleading evidence": [real[1], none[0]]})


def test_a_plan_for_a_rate():
    page = Page(run("planning", chance=0.5, true_rate=0.7, planned_trials=40, threshold=3))

    def outcomes(trials, rate, threshold=3):
        return oracles.outcomes(trials, 0.5, rate, threshold, 12**-0.5, "two")

    def needed(rate, threshold=3):
        """The size from which the power stays at 80%."""
        sizes = range(1, 260)
        return 1 + max(n for n in sizes if outcomes(n, rate, threshold)[rate == 0.5] < 0.8)

    agrees(page.headline, needed(0.7), 0.7, 0.5, 0.8, 3)
    check_plan(page, 40, 0.7, outcomes(40, 0.7), outcomes(40, 0.5))
    sizes = {"To show an effect": needed(0.7), "To show that there is none": needed(0.5)}
    sceptic = {"To move the sceptic": needed(0.7, 99), "BF10 that they need": 99}
    all_agree(page.facts("needed"), sizes | sceptic | {"Their P(chance) afterwards": 33 / 34})


def test_a_plan_for_a_t_test():
    page = Page(run("planning-t", effect=0.8, planned_size=40, threshold=3))

    def outcomes(size, effect):
        df = 2 * size - 2
        t = stats.nct(df, effect * (size / 2) ** 0.5)
        high, low = (
            optimize.brentq(lambda x, y=level: oracles.t_log_bf01(x, size / 2, df, WIDTH) - y, 0, 6)
            for level in (-math.log(3), math.log(3))
        )
        return t.sf(high) + t.cdf(-high), t.cdf(low) - t.cdf(-low)

    sizes = [int(text) for text in page.facts("needed").values()]
    for size, effect in zip(sizes, (0.8, 0), strict=True):
        assert outcomes(size, effect)[effect == 0] >= 0.8 > outcomes(size - 1, effect)[effect == 0]
    agrees(page.headline, sizes[0], 0.8, 0.8, 3, WIDTH)
    check_plan(page, 40, 0.8, outcomes(40, 0.8), outcomes(40, 0))
