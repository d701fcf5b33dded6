"""The rules look for totals, codes and headers. Ordinary random data must seldom look like any."""

import random
from collections import Counter

import pytest

from regbayes_xl import tidy
from regbayes_xl.tidy import Choices, Question

NAMES = ["Max", "Min", "M", "N", "Ann", "Bo", "Cy", "Di", "All saints", "Mean Joe", "T", "F", "SD"]


def people(rng, count):
    style = rng.randrange(3)
    if style == 0 and count <= len(NAMES):
        return rng.sample(NAMES, count)
    return [float(n + 1) if style == 1 else f"s{n}" for n in range(count)]


def measure(rng):
    return rng.choice(
        [
            lambda: float(rng.randint(1, 7)),
            lambda: float(rng.randint(40, 100)),
            lambda: round(rng.gauss(0, 2), 1),
            lambda: round(rng.lognormvariate(6.3, 0.4)) * 1.0,
        ]
    )


def studies(rng):
    sizes = rng.choice([[20], [10, 20, 40], range(10, 200)])
    rows = []
    for name in people(rng, rng.randint(2, 12)):
        trials = rng.choice(sizes)
        rows.append([name, float(sum(rng.random() < 0.4 for _ in range(trials))), float(trials)])
    truth = [row[1] for row in rows]
    return "COUNT_ROWS", [["subject", "hits", "trials"], *rows], lambda d: d.hits.tolist() == truth


def log(rng):
    rate, blocks = rng.choice([0.25, 0.5, 0.8]), rng.randint(1, 4)
    rows = [
        [float(block), float(trial), rng.choice(["left", "right"]), float(rng.random() < rate)]
        for block in range(1, blocks + 1)
        for trial in range(1, 13)
    ]
    grid, truth = [["block", "trial", "side", "correct"], *rows], [row[3] for row in rows]
    return "COUNT_LOG", grid, lambda data: data.hits.tolist() == truth


def two_groups(rng):
    draw, names = (
        measure(rng),
        rng.choice([("F", "M"), (1.0, 2.0), ("Average", "High"), ("N", "Y")]),
    )
    groups = [*names, *names, *rng.choices(names, k=rng.randint(0, 20))]
    rng.shuffle(groups)
    rows = [[who, g, draw()] for who, g in zip(people(rng, len(groups)), groups, strict=True)]
    truth = [[row[2] for row in rows if row[1] == name] for name in names]
    grid = [["id", "group", "recall"], *rows]
    return "SCORES", grid, lambda data: [data.first.tolist(), data.second.tolist()] == truth


def pairs(rng):
    draw = measure(rng)
    rows = [[name, draw(), draw()] for name in people(rng, rng.randint(3, 20))]
    grid, truth = [["subject", "before", "after"], *rows], [row[2] for row in rows]
    if rng.random() < 0.5:
        return "SCORES", grid, lambda data: data.second.tolist() == truth, {"design": "paired"}
    return "MEASURES", grid, lambda data: data.y.values.tolist() == truth


def columns_of_groups(rng):
    draw = measure(rng)
    rows = [[draw(), draw(), draw()] for _ in range(rng.randint(3, 15))]
    truth = [list(column) for column in zip(*rows, strict=True)]
    grid = [["low", "mid", "high"], *rows]

    def is_right(data):
        return [data.score[data.factors[0].codes == at].tolist() for at in range(3)] == truth

    return "FACTORIAL", grid, is_right, {"design": "independent"}


def cases(rng):
    first = rng.choice([["M", "F"], ["yes", "no"], ["Total", "Partial", "None"], [1.0, 2.0]])
    second = rng.choice([["Poor", "Average", "Good"], ["yes", "no"], [0.0, 1.0]])
    rows = [[a, b] for a in first for b in second]
    rows += rng.choices(rows, k=rng.randint(3, 40))
    rng.shuffle(rows)
    truth = sorted(Counter(map(tuple, rows)).values())
    return (
        "CATEGORIES",
        [["kind", "view"], *rows],
        lambda d: sorted(d.counts.flat) == truth,
        {"design": "independent"},
    )


def counts(rng):
    width, top = rng.randint(2, 4), rng.choice([12, 60])
    truth = [[float(rng.randint(1, top)) for _ in range(width)] for _ in range(rng.randint(2, 5))]
    rows = [[name, *row] for name, row in zip("FMabc", truth, strict=False)]
    grid = [[None, *["Yes", "No", "Maybe", "Other"][:width]], *rows]
    return "CATEGORIES", grid, lambda data: data.counts.tolist() == truth


def effects(rng):
    names = people(rng, rng.randint(2, 12))
    rows = [[n, round(rng.gauss(0.3, 0.2), 2), round(rng.uniform(0.05, 0.4), 2)] for n in names]
    truth = [row[1] for row in rows]
    return "EFFECTS", [["study", "g", "se"], *rows], lambda data: data.effects.tolist() == truth


MAKERS = [studies, log, two_groups, pairs, columns_of_groups, cases, counts, effects]


@pytest.mark.parametrize("make", MAKERS)
def test_a_clean_table_is_never_misread_and_is_seldom_asked_about(make):
    rng, questions = random.Random(1), 0
    for _ in range(200):
        shape, grid, is_right, *design = make(rng)
        try:
            assert is_right(getattr(tidy, shape).read(grid, Choices(options=dict(*design)))), grid
        except Question:
            questions += 1
    assert questions <= 4
