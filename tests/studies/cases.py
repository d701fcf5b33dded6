"""Seeded inputs for each study, ordinary and awkward, with the side on which the data lie."""

from typing import NamedTuple

import numpy as np

SIDES = ["two", "greater", "less"]


class Case(NamedTuple):
    inputs: dict
    table: list
    direction: float = 0
    width: str = "prior_width"


def pick(rng, *options):
    return options[rng.integers(len(options))]


def rate_prior(rng):
    return pick(
        rng,
        {},
        {"prior": "peaked", "prior_width": pick(rng, 0.001, 0.03, 0.2)},
        {"prior": "window", "prior_width": pick(rng, 0.01, 0.1, 0.6)},
        {"prior": "normal", "prior_width": pick(rng, 0.02, 0.3)},
        {"prior": "logistic", "prior_width": pick(rng, 0.1, 1.0)},
        {"prior": "cauchy", "prior_width": 0.05},
    )


def effect_prior(rng):
    return pick(
        rng,
        {},
        {"prior_width": pick(rng, 0.05, 1.0, 3.0)},
        {"prior": "normal", "prior_width": 0.4},
        {"prior": "t", "prior_width": 0.102, "prior_df": 3, "prior_centre": 0.35},
    )


def counts(rng, chance, sizes):
    trials = pick(rng, *sizes)
    rate = np.clip(chance + pick(rng, 0, 0, 0.02, -0.02, 0.15, -0.15, 1, -1), 0, 1)
    return int(rng.binomial(trials, rate)), trials


def single_study(rng):
    chance = pick(rng, 0.5, 0.25, 0.01)
    hits, trials = counts(rng, chance, (1, 12, 100, 355, 10_000, 10**8))
    inputs = {"hits": hits, "trials": trials, "chance": chance, "side": pick(rng, *SIDES)}
    return Case(inputs | rate_prior(rng), [], hits / trials - chance)


def many_studies(rng):
    chance, trials = pick(rng, 0.5, 0.25), pick(rng, 5, 40, 2000)
    shift = pick(rng, 0, 0.1, -0.1, -0.24)
    rates = np.clip(
        chance + shift + pick(rng, 0, 0.02) * rng.normal(size=pick(rng, 1, 3, 12)), 0, 1
    )
    hits = rng.binomial(trials, rates)
    table = [["Who", "Hits", "Trials"], *([f"S{n}", h, trials] for n, h in enumerate(hits))]
    gap = hits.mean() / trials - chance
    inputs = {"chance": chance, "side": pick(rng, *SIDES), "mean_sd": pick(rng, 0.5, 0.1)}
    return Case(inputs, table, gap if abs(gap) > 0.03 else np.nan, "mean_sd")


def sequential(rng):
    chance, size = pick(rng, 0.5, 0.25), pick(rng, 2, 30, 700)
    outcomes = rng.random(size) < chance + pick(rng, 0, 0.2, -0.2)
    inputs = {"chance": chance, "side": pick(rng, *SIDES), **rate_prior(rng)}
    return Case(inputs, [["Hit"], *([int(x)] for x in outcomes)], outcomes.mean() - chance)


def ab_test(rng):
    base = pick(rng, 0.001, 0.1, 0.5)
    (h1, n1), (h2, n2) = (counts(rng, base, (1, 20, 500, 50_000)) for _ in range(2))
    inputs = {"hits1": h1, "trials1": n1, "hits2": h2, "trials2": n2, "side": pick(rng, *SIDES)}
    return Case(inputs | {"prior_width": pick(rng, 1.0, 0.2)}, [], h1 / n1 - h2 / n2)


def t_test(rng):
    size, unit = pick(rng, 2, 3, 15, 400), pick(rng, 1e-6, 1, 1e6)
    first = unit * (rng.normal(size=size) + pick(rng, 0, 0.4, -0.4, 30, -30))
    second = unit * rng.normal(size=size) * pick(rng, 1, 5)
    design = pick(rng, "one", "paired", "independent")
    table = [["Before", "After"], *zip(first, second, strict=True)]
    gap = first.mean() - (design != "one") * second.mean()
    inputs = {"design": design, "side": pick(rng, *SIDES), **effect_prior(rng)}
    return Case(inputs, [row[: 1 + (design != "one")] for row in table], gap)


def correlation(rng):
    x = rng.normal(size=pick(rng, 3, 4, 25, 900))
    y = pick(rng, 0, 0.3, -0.3, 50, -50) * x + rng.normal(size=len(x))
    inputs = {"side": pick(rng, *SIDES), "prior_width": pick(rng, 1.0, 1 / 3)}
    return Case(inputs, [["Age", "Speed"], *zip(x, y, strict=True)], np.corrcoef(x, y)[0, 1])


def anova(rng):
    spread = pick(rng, 0, 0.5, 40)
    table = [
        [f"Diet {chr(65 + group)}", score]
        for group in range(pick(rng, 2, 3, 20))
        for score in rng.normal(spread * group, size=pick(rng, 2, 9, 60))
    ]
    return Case({"prior_width": pick(rng, 0.5, 1.0)}, [["Group", "Score"], *table])


def regression(rng):
    x = rng.normal(size=(pick(rng, 8, 30, 900), pick(rng, 1, 3, 6)))
    y = pick(rng, 0, 0.3, 20) * x[:, 0] + rng.normal(size=len(x))
    names = ["Age", "Sleep", "Income", "Height", "Weight", "Stress"][: x.shape[1]]
    inputs = {"column_y": "Speed", "column_x": names, "prior_width": pick(rng, 0.25, 1.0)}
    return Case(inputs, [["Speed", *names], *np.column_stack([y, x])])


def crosstab(rng):
    rows, columns = pick(rng, (2, 2), (2, 2), (3, 4), (9, 9), (4, 1))
    means = pick(rng, 2, 30, 1e5) * np.exp(pick(rng, 0, 0.5) * rng.normal(size=(rows, columns)))
    cells = rng.poisson(means) + 1
    header = ["Arm", *(f"Outcome {chr(65 + n)}" for n in range(columns))]
    table = [header, *([f"Arm {chr(65 + n)}", *row] for n, row in enumerate(cells))]
    inputs = {"column_rows": "Arm", "column_count": header[1:]}
    if columns > 1:
        inputs["plan"] = pick(rng, "rows", "columns", "joint", "poisson")
    if cells.shape != (2, 2):
        return Case(inputs, table, width="")
    if inputs["plan"] in ("rows", "columns"):
        inputs["side"] = pick(rng, *SIDES)
    return Case(inputs, table, cells[0, 0] * cells[1, 1] - cells[0, 1] * cells[1, 0], "")


def effect_estimate(rng):
    value, size = pick(rng, 0, 0.5, -0.5, 2.5, -2.5, -6, 80), pick(rng, 5, 64, 20_000)
    side = {"side": pick(rng, *SIDES)}
    r = round(float(np.tanh(value / size**0.5)) * 0.99, 3)
    return pick(
        rng,
        Case({"t_value": value, "size1": size, **side, **effect_prior(rng)}, [], value),
        Case({"t_value": value, "size1": size, "size2": 9, **side}, [], value),
        Case({"estimate": value, "standard_error": 1, "prior_width": 2, **side}, [], value),
        Case({"correlation": r, "pairs": size, **side}, [], r),
        Case({"f_value": value**2, "df_effect": 3, "df_error": size}, []),
        Case({"chi_square": value**2, "df": 2, "size": 10_000 + size}, []),
        Case({"r_squared": r**2, "size": size, "predictors": 2}, []),
    )


def meta_analysis(rng):
    errors = rng.uniform(0.05, 0.3, size=pick(rng, 2, 6, 30))
    mean = pick(rng, 0, 0.4, -0.4, 3)
    effects = rng.normal(mean, np.hypot(errors, pick(rng, 0, 0.1)))
    table = [["Study", "SMD", "SE"], *zip(map(str, range(1, 99)), effects, errors, strict=False)]
    table = [table[0], *([f"Trial {n}", *row] for n, *row in table[1:])]
    inputs = {"side": pick(rng, *SIDES), "selection": pick(rng, "no", "no", "yes")}
    return Case(inputs | effect_prior(rng), table, mean or np.nan)


def replication(rng):
    unit = pick(rng, 1e-3, 1, 1e4)
    original, again = pick(rng, 0.5, 2.5, -2.5, 40), pick(rng, 0.1, 2.5, -2.5, 40, -9)
    inputs = {"original": original * unit, "original_se": unit}
    inputs |= {"replication": again * unit, "replication_se": unit * pick(rng, 0.5, 1)}
    return Case(inputs, [], np.nan, "")


TESTS = {
    "single-study": single_study,
    "ganzfeld": single_study,
    "many-studies": many_studies,
    "sequential": sequential,
    "ab-test": ab_test,
    "t-test": t_test,
    "correlation": correlation,
    "anova": anova,
    "regression": regression,
    "crosstab": crosstab,
    "effect-estimate": effect_estimate,
    "meta-analysis": meta_analysis,
    "replication": replication,
}


def case(name, seed):
    rng = np.random.default_rng([seed, *name.encode()])
    made = TESTS[name](rng)
    return made._replace(inputs=made.inputs | {"show": pick(rng, "BF01", "BF10")})
