"""How often each template's default analysis reaches 3 to 1 the wrong way, on simulated data.

Run from the project's root:  python -m benchmarks.error_rates [--runs 200] [--only TEXT]

To add a row, register a function with `@scenario`. It draws one data set, with a medium effect if
`effect` is 1 and with none if it is 0, and returns the table and the inputs that a user would give.
"""

import argparse
import math
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from regbayes_xl.problems import UserError
from regbayes_xl.studies import Findings, run

Data = tuple[list[Any], dict[str, Any]]
Draw = Callable[[np.random.Generator, int], Data]

MODERATE = math.log(3)
MOST_FALSE_EFFECTS = 0.1


def headline_factor(found: Findings) -> float:
    """ln BF01 of the answer that the headline opens with."""
    is_adjusted = "allowing for publication bias" in found.headline.partition(". ")[0]
    return found.values["log_bf01_adjusted" if is_adjusted else "log_bf01"]


class Scenario(NamedTuple):
    template: str
    label: str
    draw: Draw
    factor: Callable[[Findings], float]


SCENARIOS: list[Scenario] = []


def scenario(template: str, label: str, factor=headline_factor) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        SCENARIOS.append(Scenario(template, label, draw, factor))
        return draw

    return register


def skewed(rng, size):
    """Exponential, with mean 0 and SD 1."""
    return rng.exponential(size=size) - 1


def long_table(*groups):
    rows = ([f"Group {chr(65 + at)}", x] for at, scores in enumerate(groups) for x in scores)
    return [["group", "score"], *rows]


GROUPS = {"column_group": "group", "column_score": "score", "column_participant": "none"}


@scenario("single-study", "100 trials; a rate of 0.65 for 0.5")
def _(rng, effect):
    return [], {"hits": rng.binomial(100, 0.5 + 0.15 * effect), "trials": 100}


@scenario("ganzfeld", "100 trials; 0.35 for 0.25")
def _(rng, effect):
    return [], {"hits": rng.binomial(100, 0.25 + 0.1 * effect), "trials": 100}


@scenario("sequential", "10 looks at 20 trials, judged at the end; 0.65")
def _(rng, effect):
    hits = rng.binomial(20, 0.5 + 0.15 * effect, 10)
    return [["hits", "trials"], *([each, 20] for each in hits)], {"chance": 0.5}


@scenario("many-studies", "20 people who differ (SD 0.5 in log odds), 100 trials each; 0.4")
def _(rng, effect):
    hits = rng.binomial(100, stats.logistic.cdf(rng.normal(0.4 * effect, 0.5, 20)))
    return [["hits", "trials"], *([each, 100] for each in hits)], {"chance": 0.5}


@scenario("ab-test", "200 and 2,000, at a rate of 0.05; odds ratio 2.5")
def _(rng, effect):
    first, second = rng.binomial([200, 2000], [0.05 + 0.066 * effect, 0.05])
    return [], {"hits1": first, "trials1": 200, "hits2": second, "trials2": 2000}


@scenario("ab-test", "20 + 20 people who differ, 50 trials each; odds ratio 2.5")
def _(rng, effect):
    hits = rng.binomial(50, stats.logistic.cdf(rng.normal([[0.9 * effect], [0]], 0.7, (2, 20))))
    rows = ([group, each, 50] for group, own in zip("AB", hits, strict=True) for each in own)
    return [["group", "hits", "trials"], *rows], {}


@scenario("ab-test", "Person-time, 40 events expected in each; rate ratio 1.6")
def _(rng, effect):
    first, second = rng.poisson([40 * 1.6**effect, 40])
    return [], {"hits1": first, "exposure1": 1000, "hits2": second, "exposure2": 1000}


@scenario("ab-test", "Person-time of 50 + 50 people who differ, 2 events each; rate ratio 1.6")
def _(rng, effect):
    years = rng.uniform(0.5, 1.5, (2, 50))
    events = rng.poisson(years * rng.exponential([[2 * 1.6**effect], [2]], (2, 50)))
    rows = zip("A" * 50 + "B" * 50, events.flat, years.flat, strict=True)
    columns = {"column_group": "group", "column_hits": "events", "column_exposure": "years"}
    return [["group", "events", "years"], *rows], columns


@scenario("t-test", "Groups of 50; d = 0.5")
def _(rng, effect):
    return long_table(rng.normal(0.5 * effect, 1, 50), rng.normal(size=50)), GROUPS


@scenario("t-test", "Groups of 15 and 90, SDs 1.9 to 1; d = 0.5")
def _(rng, effect):
    return long_table(rng.normal(0.6 * effect, 1.9, 15), rng.normal(size=90)), GROUPS


@scenario("t-test", "Skewed groups of 15 and 90, SDs 1.9 to 1; d = 0.5")
def _(rng, effect):
    return long_table(0.6 * effect + 1.9 * skewed(rng, 15), skewed(rng, 90)), GROUPS


@scenario("t-test", "One skewed sample of 20; d = 0.5")
def _(rng, effect):
    return [["score"], *zip(0.5 * effect + skewed(rng, 20))], {}


@scenario("t-test", "15 + 15 people who differ, 20 trials each; d = 0.5")
def _(rng, effect):
    means = rng.normal(np.repeat([0.5 * effect, 0], 15), 1)
    rows = (
        [f"P{at}", "AB"[at // 15], x]
        for at, own in enumerate(means)
        for x in rng.normal(own, 1, 20)
    )
    return [["person", "group", "score"], *rows], GROUPS | {"column_participant": "person"}


def rating(scores):
    return np.clip(np.round(scores + 3), 1, 5)


RANKS = GROUPS | {"method": "ranks"}


@scenario("t-test", "Ranks: groups of 50 on five points; δ = 0.5")
def _(rng, effect):
    return long_table(*rating(rng.normal([[0.5 * effect], [0]], 1, (2, 50)))), RANKS


@scenario("t-test", "Ranks: groups of 15 and 90, SDs 1.9 to 1; d = 0.5")
def _(rng, effect):
    return long_table(rng.normal(0.6 * effect, 1.9, 15), rng.normal(size=90)), RANKS


@scenario("t-test", "Ranks: 30 pairs on five points; δ = 0.5")
def _(rng, effect):
    pairs = rating(rng.normal(size=(30, 1)) + rng.normal([0.5 * effect, 0], 0.5**0.5, (30, 2)))
    return [["first", "second"], *pairs.tolist()], {"method": "ranks", "design": "paired"}


@scenario("anova", "3 skewed groups of 30; f = 0.25")
def _(rng, effect):
    return long_table(*(0.31 * effect * way + skewed(rng, 30) for way in (-1, 0, 1))), GROUPS


@scenario("anova", "Groups of 15, 45 and 90, SDs 1.9, 1 and 1; f = 0.25")
def _(rng, effect):
    groups = zip((0.85 * effect, 0, 0), (1.9, 1, 1), (15, 45, 90), strict=True)
    return long_table(*(rng.normal(*each) for each in groups)), GROUPS


@scenario("anova", "Groups of 10, 60 and 60, SDs 3, 1 and 1; f = 0.25")
def _(rng, effect):
    groups = zip((1.2 * effect, 0, 0), (3, 1, 1), (10, 60, 60), strict=True)
    return long_table(*(rng.normal(*each) for each in groups)), GROUPS


@scenario("anova", "2 × 2 cells of 10 to 50, SD 2 in the smallest; an interaction of 1 SD")
def _(rng, effect):
    cells = zip(product("ab", "xy"), (effect, 0, 0, 0), (2, 1, 1, 1), (10, 30, 30, 50), strict=True)
    rows = ([*levels, x] for levels, *own in cells for x in rng.normal(*own))
    return [["one", "two", "score"], *rows], GROUPS | {"column_group": "one, two"}


@scenario("anova", "4 repeated measures of 25 people, far from spherical; f = 0.25")
def _(rng, effect):
    noise = rng.normal(size=(25, 4)) * [0.3, 0.3, 0.3, 2]
    scores = rng.normal(size=(25, 1)) + noise + effect * np.array([0, 0.25, 0.5, 0.75])
    inputs = {"column_score": "t1, t2, t3, t4", "design": "paired"}
    return [["t1", "t2", "t3", "t4"], *scores.tolist()], inputs


@scenario("regression", "5 predictors, 100 cases, skewed errors; R² = .13")
def _(rng, effect):
    x = rng.normal(size=(100, 5))
    y = 0.39 * effect * x[:, 0] + skewed(rng, 100)
    inputs = {"column_y": "y", "column_x": "a, b, c, d, e"}
    return [[*"abcdey"], *np.c_[x, y].tolist()], inputs


@scenario("regression", "2 predictors, 100 cases, a spread that grows with one; R² = .13")
def _(rng, effect):
    x = np.c_[skewed(rng, 100), rng.normal(size=100)]
    y = 0.39 * effect * x[:, 0] + rng.normal(size=100) * (x[:, 0] + 2) / 5**0.5
    return [[*"aby"], *np.c_[x, y].tolist()], {"column_y": "y", "column_x": "a, b"}


@scenario("correlation", "60 skewed pairs; ρ = .3")
def _(rng, effect):
    x = skewed(rng, 60)
    return [["x", "y"], *zip(x, 0.31 * effect * x + skewed(rng, 60), strict=True)], {}


@scenario("correlation", "100 pairs, a spread that grows with x; ρ = .3")
def _(rng, effect):
    x = skewed(rng, 100)
    y = 0.31 * effect * x + rng.normal(size=100) * (x + 2) / 5**0.5
    return [["x", "y"], *zip(x, y, strict=True)], {}


@scenario("correlation", "Kendall: 100 pairs, a spread that grows with x; ρ = .3")
def _(rng, effect):
    x = skewed(rng, 100)
    y = 0.31 * effect * x + rng.normal(size=100) * (x + 2) / 5**0.5
    return [["x", "y"], *zip(x, y, strict=True)], {"method": "kendall"}


@scenario("correlation", "Kendall: 60 pairs on five points; ρ = .3")
def _(rng, effect):
    x = rng.normal(size=60)
    pairs = zip(rating(x), rating(0.31 * effect * x + rng.normal(size=60)), strict=True)
    return [["x", "y"], *pairs], {"method": "kendall"}


@scenario(
    "correlation",
    "One pair in a matrix of 5 columns, 60 cases; ρ = .3",
    lambda f: f.collections["log_bf01_pairs"]["a:b"],
)
def _(rng, effect):
    scores = rng.normal(size=(60, 5))
    scores[:, 1] += 0.31 * effect * scores[:, 0]
    return [[*"abcde"], *scores.tolist()], {"column_x": "a:e"}


def counts(rng, effect, side, size):
    """A square table with Cohen's w = 0.3."""
    shares = 1 + 0.3 * effect * (side * np.eye(side) - 1) / (side - 1) ** 0.5
    return rng.multinomial(size, shares.ravel() / side**2).reshape(side, side)


def crosstab(cells):
    rows = ([f"R{r}", f"C{c}", count] for (r, c), count in np.ndenumerate(cells))
    columns = {"column_rows": "first", "column_columns": "second", "column_count": "count"}
    return [["first", "second", "count"], *rows], columns


@scenario("crosstab", "2 × 2, 100 cases; w = 0.3")
def _(rng, effect):
    return crosstab(counts(rng, effect, 2, 100))


@scenario("crosstab", "5 × 5, 300 cases; w = 0.3")
def _(rng, effect):
    return crosstab(counts(rng, effect, 5, 300))


def first_cell(found):
    return next(each for each in found.sections if each.name == "cells").columns[-1].values[0]


@scenario("crosstab", "One cell of a 3 × 3 table, 300 cases; w = 0.3", first_cell)
def _(rng, effect):
    return crosstab(counts(rng, effect, 3, 300))


@scenario("crosstab", "Paired: 100 people, of whom 30% change; odds ratio 2.5")
def _(rng, effect):
    gains = 0.3 * 2.5**effect / (1 + 2.5**effect)
    cells = rng.multinomial(100, [0.4, gains, 0.3 - gains, 0.3])
    _, columns = crosstab(cells.reshape(2, 2))
    rows = (
        [*answers, n] for answers, n in zip(product(("no", "yes"), repeat=2), cells, strict=True)
    )
    return [["first", "second", "count"], *rows], columns | {"design": "paired"}


@scenario("effect-estimate", "χ² of a 5 × 5 table, 300 cases; w = 0.3")
def _(rng, effect):
    chi2 = stats.chi2_contingency(counts(rng, effect, 5, 300)).statistic
    return [], {"chi_square": chi2, "df": 16, "size": 300}


@scenario("p-values", "A paired t of 30; d = 0.5", lambda f: f.collections["log_bf01_results"][0])
def _(rng, effect):
    t, p = stats.ttest_1samp(rng.normal(0.5 * effect, 1, 30), 0)
    return [["Result"], [f"A paired t test, t(29) = {t:.2f}, p = {max(p, 0.001):.3f}"]], {}


def studies(rng, mean, spread, count, others_published):
    """`others_published` is the chance of a study that is not significant and positive."""
    rows = []
    while len(rows) < count:
        se = rng.uniform(0.1, 0.3)
        estimate = rng.normal(mean, math.hypot(se, spread))
        if estimate > 1.96 * se or rng.random() < others_published:
            rows.append([f"Study {len(rows) + 1}", estimate, se])
    return [["study", "d", "se"], *rows], {"doubtful_rows": "keep"}


@scenario("meta-analysis", "12 studies that differ (τ = 0.2); d = 0.3")
def _(rng, effect):
    return studies(rng, 0.3 * effect, 0.2, 12, 1)


@scenario("meta-analysis", "20 studies, published only if significant and positive; d = 0.3")
def _(rng, effect):
    return studies(rng, 0.3 * effect, 0, 20, 0)


@scenario("meta-analysis", "12 studies (τ = 0.1), a tenth of the others published; d = 0.3")
def _(rng, effect):
    return studies(rng, 0.3 * effect, 0.1, 12, 0.1)


@scenario(
    "meta-analysis",
    "Subgroups: two of 10 studies (τ = 0.2); 0.3 apart",
    lambda f: f.values["log_bf01_subgroups"],
)
def _(rng, effect):
    means = {"lab": 0.2 + 0.3 * effect, "field": 0.2}
    rows = (
        [*row[1:], name]
        for name, mean in means.items()
        for row in studies(rng, mean, 0.2, 10, 1)[0][1:]
    )
    inputs = {"column_subgroup": "setting", "selection": "no", "doubtful_rows": "keep"}
    return [["d", "se", "setting"], *rows], inputs


@scenario("replication", "A significant original, and twice its size; d = 0.5")
def _(rng, effect):
    original = studies(rng, 0.5 * effect, 0, 1, 0)[0][1]
    error = original[2] / 2**0.5
    inputs = {"original": original[1], "original_se": original[2], "replication_se": error}
    return [], inputs | {"replication": rng.normal(0.5 * effect, error)}


def log_bf01(position: int, effect: int, seed: int) -> float:
    """NaN if the template stops, and asks or names another analysis."""
    template, label, draw, factor = SCENARIOS[position]
    table, inputs = draw(np.random.default_rng([seed, effect, *label.encode()]), effect)
    plain = {name: x if isinstance(x, str) else float(x) for name, x in inputs.items()}
    try:
        return factor(run(template, table, **plain))
    except UserError:
        return math.nan


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="data sets of each kind in a row")
    parser.add_argument("--only", default="", help="run the rows that hold this text")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    print("| Template | Data; the medium effect | False effect | False null | Stopped |")
    print("|---|---|--:|--:|--:|")
    too_many = 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for position, (template, label, *_) in enumerate(SCENARIOS):
            if args.only not in f"{template} {label}":
                continue
            cases = product([position], (0, 1), range(args.runs))
            found = pool.map(log_bf01, *zip(*cases, strict=True), chunksize=10)
            none, medium = logs = np.reshape(list(found), (2, -1))
            rates = np.mean(none <= -MODERATE), np.mean(medium >= MODERATE), np.isnan(logs).mean()
            too_many += rates[0] > MOST_FALSE_EFFECTS
            shares = " | ".join(f"{each:.1%}" for each in rates)
            print(f"| `{template}` | {label} | {shares} |", flush=True)
    return 1 if too_many else 0


if __name__ == "__main__":
    raise SystemExit(main())
