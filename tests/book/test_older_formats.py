"""Workbooks of releases 0.1.0 and 0.2.0, with users' own data, calculate, export and carry over."""

import math
from functools import cache
from pathlib import Path

import pytest
from scipy import stats

from regbayes_xl.actions.new import new
from tests.book.papers import as_cells, with_cells
from tests.reports.exported import opened
from tests.studies.books import exported_values, typed_in
from tests.studies.oracles import beta_log_bf01, correlation_log_bf01

TESTS = Path(__file__).parents[1]
# Each run is longer than the last, so the counts look like running totals.
RISING = [["Mon", 6, 10], ["Tue", 11, 20], ["Wed", 19, 30], ["Thu", 22, 40], ["Fri", 31, 50]]
SUMMED = [["Ann", 10, 20], ["Bo", 5, 10], ["Cy", 15, 30]]  # The last looks like their total.
X, Y = [1, 2, 3, 4, 5, 6, 7], [2, 1, 4, 3, 7, 8, 6]
ARMS = [
    ["site", "arm", "score"],
    *(["A", "uv"[n % 2], x * y] for n, (x, y) in enumerate(zip(X, Y, strict=False))),
]


def format_1(name, sheet, rows):
    old = (TESTS / "format1" / f"{name}.xlsx").read_bytes()
    cleared = with_cells(old, sheet, as_cells([*rows, *[[None] * 3] * 70], top=5))
    return typed_in(cleared, chance=0.25)


def format_2(name, sheet, rows, **inputs):
    old = (TESTS / "format2" / f"{name}.xlsx").read_bytes()
    return typed_in(with_cells(old, sheet, as_cells(rows)), **inputs)


@cache
def cases():
    products = [x * y for x, y in zip(X, Y, strict=True)]
    return {
        "1 sequential": (
            format_1("sequential", "Log", RISING),
            {"total_hits": 89, "total_trials": 150},
        ),
        "1 many-studies": (
            format_1("many-studies", "Studies", SUMMED),
            {"total_hits": 30, "total_trials": 60},
        ),
        "2 sequential": (
            format_2(
                "sequential",
                "Log",
                [["Day", "Hits", "Trials"], *RISING],
                chance=0.25,
                counts="each",
            ),
            {"bayes_factor": math.exp(beta_log_bf01(89, 150, 0.25, 1, 1))},
        ),
        "2 t-test": (
            format_2(
                "t-test",
                "Data",
                [*ARMS, ["B", "u", 999]],
                column_score="score",
                column_group="arm",
                where_column="site",
                where_value="A",
            ),
            {"t_value": stats.ttest_ind(products[::2], products[1::2], equal_var=False).statistic},
        ),
        "2 correlation": (
            format_2(
                "correlation",
                "Data",
                [["a", "b"], *zip(X, Y, strict=False)],
                column_x="a",
                column_y="b",
            ),
            {"bayes_factor": math.exp(correlation_log_bf01(stats.pearsonr(X, Y).statistic, 7))},
        ),
        "2 single-study": (
            format_2("single-study", "Study", [], hits=9.0, trials=20.0, chance=0.25),
            {"bayes_factor": math.exp(beta_log_bf01(9, 20, 0.25, 1, 1))},
        ),
    }


each_case = pytest.mark.parametrize(
    "case",
    [
        "1 sequential",
        "1 many-studies",
        "2 sequential",
        "2 t-test",
        "2 correlation",
        "2 single-study",
    ],
)


@each_case
def test_it_exports_and_carries_over_whole(case):
    old, expected = cases()[case]
    renewed = new(case[2:], carry_from=old).xlsx
    for values in map(exported_values, (old, renewed)):
        assert {key: values[key] for key in expected} == pytest.approx(expected, rel=1e-6, abs=0)


@each_case
def test_it_calculates_in_libreoffice(office, case):
    old, expected = cases()[case]
    with office.open(old) as book:
        book.recalculate()
        found = {key: book.value(key) for key in expected}
    assert found == pytest.approx(expected, rel=1e-6, abs=0)


def test_a_log_that_looks_like_running_totals_keeps_its_rows():
    renewed = new(None, carry_from=cases()["1 sequential"][0]).xlsx
    assert [list(row) for row in opened(renewed)["Log"].values][1:] == RISING
