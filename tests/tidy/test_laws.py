"""Once the columns are stated, the rows' order, the headers and other columns do not matter."""

import random

import pytest
from pytest import approx

from regbayes_xl.studies import TEMPLATES, evaluate
from regbayes_xl.tidy import Question

MISLEADING = ["id", "student", "group", "score", "Total", "n", "hits", "trials", "mean", "sd", "se"]
MISLEADING += ["count", "Expected", "condition", "participant", "x", "y", "after", "misses", "year"]


def people(rng):
    rows = []
    for who in range(1, 13):
        for cue in ("valid", "invalid") * 2:
            score = round(rng.gauss(500 + 9 * who + 20 * (cue == "valid"), 30))
            rows.append([f"s{who}", cue, "ab"[who % 2], score, round(rng.gauss(0, 1), 2)])
    return rows


def cases(rng):
    return [
        [rng.choice("fm"), rng.choice(["left", "right", "none"]), rng.randint(0, 1)]
        + [round(rng.gauss(10, 3), 1) for _ in range(3)]
        for _ in range(40)
    ]


def counts(rng):
    return [[f"lab {n}", rng.randint(8, 30), rng.randint(35, 60)] for n in range(6)]


def effects(rng):
    return [[f"lab {n}", round(rng.gauss(0.3, 0.2), 2), rng.uniform(0.1, 0.3)] for n in range(5)]


def printed(rng):
    return [[f"test {n}", f"t(38) = {rng.uniform(1, 3):.2f}", rng.random()] for n in range(4)]


CHANCE = {"chance": 0.5}
# The template, its table, the columns by role, its settings, and a value that it gives.
ANALYSES = {
    "two groups": ("t-test", cases, {"score": 4, "group": 1}, {}),
    "pairs": ("t-test", cases, {"score": 4, "score2": 5}, {"design": "paired"}),
    "one sample": ("t-test", cases, {"score": 4}, {"test_value": 9}),
    "trials": ("t-test", people, {"score": 4, "group": 2, "participant": 1}, {}),
    "one way": ("anova", cases, {"score": 4, "group": 2}, {}),
    "mixed": ("anova", people, {"score": 4, "group": [2, 3], "participant": 1}, {}),
    "wide": ("anova", cases, {"score": [4, 5, 6]}, {"design": "paired"}),
    "regression": ("regression", cases, {"y": 4, "x": [5, 2]}, {}),
    "correlation": ("correlation", people, {"x": 4, "y": 5, "participant": 1}, {}),
    "crosstab": ("crosstab", cases, {"rows": 1, "columns": 2}, {}),
    "fit": ("crosstab", counts, {"rows": 1, "count": 2}, {"layout": "counts"}),
    "ab-test": ("ab-test", cases, {"group": 1, "hits": 3}, {"trials_per_row": "1"}),
    "many-studies": ("many-studies", counts, {"label": 1, "hits": 2, "trials": 3}, CHANCE),
    "sequential": ("sequential", counts, {"hits": 2, "trials": 3}, CHANCE),
    "meta": ("meta-analysis", effects, {"label": 1, "effect": 2, "se": 3}, {"measure": "smd"}),
    "p-values": ("p-values", printed, {"label": 1, "p": 3}, {}),
}


def test_every_template_that_takes_a_table_is_among_them():
    assert {each[0] for each in ANALYSES.values()} == {n for n, s in TEMPLATES.items() if s.shape}


def answer(name, header, rows):
    template, _, columns, settings = ANALYSES[name]
    places = {
        f"column_{role}": at if isinstance(at, list) else [at] for role, at in columns.items()
    }
    inputs = {role: ", ".join(f"#{at}" for at in each) for role, each in places.items()}
    grid = [header, *([float(c) if isinstance(c, int) else c for c in row] for row in rows)]
    outcome = evaluate(TEMPLATES[template], inputs | settings, grid)
    if isinstance(outcome.error, Question):
        return None
    assert outcome.findings, outcome.problem
    values = outcome.findings.values
    return [values[key] for key in ("log_bf01", "exact_count", "total_hits") if key in values]


def extra_column(rng, size):
    make = rng.choice(
        [
            lambda at: at + 1,
            lambda at: at % 5 + 1,
            lambda at: rng.choice(["Total", "Mean", "practice", "M", "yes", None]),
            lambda at: rng.choice([0, 1]),
            lambda at: rng.choice([3, 99, 120]),
            lambda at: rng.gauss(0, 1),
        ]
    )
    return [make(at) for at in range(size)]


@pytest.mark.parametrize("name", ANALYSES)
def test_the_two_laws(name):
    rng = random.Random(name)
    rows = ANALYSES[name][1](rng)
    header = [f"column {letter}" for letter in "ABCDEF"[: len(rows[0])]]
    expected = answer(name, header, rows)
    assert expected
    for _ in range(2):
        assert answer(name, header, rng.sample(rows, len(rows))) == approx(expected, abs=1e-6)
    answered = 0
    for _ in range(6):
        wider = [[*row, cell] for row, cell in zip(rows, extra_column(rng, len(rows)), strict=True)]
        found = answer(name, rng.sample(MISLEADING, len(header) + 1), wider)
        assert found is None or found == approx(expected, abs=1e-6)
        answered += found is not None
    assert answered
