"""Brute-force values for made-up data."""

import csv
import doctest
import json
from pathlib import Path

import numpy as np
import pytest

import regbayes

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cases.json").read_text(encoding="utf-8"))


def analysed(case):
    with (HERE / case["file"]).open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    table = dict(zip(header, np.transpose(rows), strict=True))
    return regbayes.factorial_anova(
        table[case["y"]].astype(float),
        {name: table[name] for name in case["between"] + case["within"]},
        participant=table.get(case["subject"]),
        covariates={name: table[name].astype(float) for name in case["covariates"]},
        random_slopes=case["random_slopes"],
    )


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_model_and_term(case):
    found = analysed(case)
    assert found.models == list(case["log_bf01_models"])
    for name in ("log_bf01_models", "log_bf01_terms", "log_bf01_terms_all_models"):
        tolerance = max(5 * case["reference_error"], 1e-5)
        assert getattr(found, name) == pytest.approx(case[name], abs=tolerance, rel=0)
    for term, expected in case["classical"].items():
        test = found.f_tests[term]._replace(epsilon=1.0)
        got = {"F": test.f, "df1": test.df1, "df2": test.df2, "p": np.exp(test.log_p)}
        assert got == pytest.approx(expected, rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_curve_follows_the_precise_values(case):
    found, widths = analysed(case), np.geomspace(0.05, 2, 25)
    curve = found.curve(widths)
    for position in (0, 7, 24):
        precise = found.at_width(widths[position]).log_bf01_terms
        assert {term: curve[term][position] for term in curve} == pytest.approx(precise, abs=0.01)


def test_the_manuals_examples_run():
    outcome = doctest.testfile(str(HERE.parents[1] / "docs/linear-models.md"), False)
    assert outcome.attempted
    assert not outcome.failed
