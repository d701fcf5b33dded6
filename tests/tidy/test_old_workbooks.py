"""A workbook of format 2 that relied on a guess asks at one of its own cells, and is then right."""

from pathlib import Path

import pytest
from pytest import approx

from regbayes_xl.studies import TEMPLATES, evaluate
from tests.reports.exported import opened
from tests.tidy.tables import pasted
from tests.tidy.test_cases import CASES, TABLES

SAVED = Path(__file__).parents[1] / "format2"
SPARE = "beside a “holds” that has no column above it"
# What its user had filled in, the cell and the words that the question names, and the answer.
ASKED = {
    "ids-restart.csv": (
        {"column_score": "score", "column_group": "group"},
        ("beside “participant”", "“none”"),
        {"column_participant": "none"},
    ),
    "last-pair-missing.csv": ({}, ("beside “design”", "“paired”"), {"design": "paired"}),
    "repeated-pairs.csv": (
        {"column_x": "stress", "column_y": "sleep"},
        (SPARE, "“participant=id”"),
        {"where_value": "participant=id"},
    ),
    "missing-code.csv": (
        {"doubtful_rows": "skip"},
        (SPARE, "“missing=q2=9”"),
        {"where_value": "missing=q1=9", "where_value_2": "missing=q2=9"},
    ),
    "paired-categories.csv": ({}, (SPARE, "“design=paired”"), {"where_value_3": "design=paired"}),
    "effects-per-study.csv": (
        {},
        (SPARE, "“same_study=average”"),
        {"where_value": "same_study=average"},
    ),
    "three-groups.csv": (
        {"column_score": "score", "column_group": "diet"},
        (SPARE, "“where=diet=a|b”"),
        {"where_value": "where=diet=A|B"},
    ),
}


def run(name, **typed):
    template = CASES[name]["template"]
    findings = opened((SAVED / f"{template}.xlsx").read_bytes())["Findings"]
    cells = {cell.value: "" for cell in findings["D"][1:] if cell.value}
    assert typed.keys() <= cells.keys()
    return evaluate(TEMPLATES[template], cells | typed, pasted((TABLES / name).read_text()))


@pytest.mark.parametrize("name", ASKED)
def test_it_asks_at_a_cell_that_it_has(name):
    filled, words, answer = ASKED[name]
    assert all(each in run(name, **filled).problem.lower() for each in words)
    found = run(name, **filled, **answer).findings.values["log_bf01"]
    assert found == approx(float(CASES[name]["right"]), abs=1e-4)


def test_its_paired_score_and_its_filters_mean_what_they_did():
    name = "before-after-change.csv"
    paired = run(name, column_score="before", column_score2="after").findings
    assert paired.values["log_bf01"] == approx(float(CASES[name]["right"]), abs=1e-4)
    name, filled = "three-groups.csv", ASKED["three-groups.csv"][0]
    kept = run(name, **filled, where_column="diet", where_value="A|B").findings
    assert kept.values["log_bf01"] == approx(float(CASES[name]["right"]), abs=1e-4)
