"""Tables that are easy to misread. tests/tables/cases.csv has their right answers."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from pytest import approx

from regbayes_xl.cli import main
from regbayes_xl.data_files import read_data
from regbayes_xl.problems import UserError
from regbayes_xl.studies import TEMPLATES
from regbayes_xl.tidy import Choices, Question
from tests.tidy.tables import FILES, answered, by_first_answers
from tests.tidy.test_in_workbooks import CASES as KNOWN_FILES

TABLES = Path(__file__).parents[1] / "tables"
CASES = {
    row["file"]: row for row in csv.DictReader((TABLES / "cases.csv").read_text().splitlines())
}
PATHS = {name: (TABLES / name, case["template"]) for name, case in CASES.items()}
PATHS |= {name: (FILES / name, case.template) for name, case in KNOWN_FILES.items()}
PATHS["one-study"] = TABLES / "one-study-many-questions.csv", "t-test"
del PATHS["filtered.xlsx"]


def reported(case, options, folder):
    """None if the command stops."""
    book, report = str(folder / "book.xlsx"), folder / "out.json"
    data = ["--data", str(TABLES / case["file"])]
    if main(["new", case["template"], book, "--force", *data, *shlex.split(options)]):
        return None
    assert main(["report", book, "-o", str(report), "--force"]) == 0
    return json.loads(report.read_text())[case["name"]]


@pytest.mark.parametrize("name", CASES)
def test_it_asks_or_is_right_and_is_right_once_the_reading_is_stated(name, tmp_path):
    case = CASES[name]
    right = approx(float(case["right"]), abs=1e-4) if case["right"] else None
    assert reported(case, case["first"], tmp_path) in (None, right)
    assert reported(case, f"{case['first']} {case['stated']}", tmp_path) == right


def opened(name):
    path, template = PATHS[name]
    shape = TEMPLATES[template].shape
    grid, codebook = read_data([path], shape, Choices())
    return shape, grid, Choices(codebook=codebook)


@pytest.mark.parametrize("name", PATHS)
def test_two_rounds_of_questions_are_enough(name):
    data, _ = by_first_answers(*opened(name), rounds=2)
    assert data.account.rows


@pytest.mark.parametrize("name", PATHS)
def test_every_choice_settles_what_it_was_offered_for(name):
    shape, grid, chosen = opened(name)
    for _ in range(2):
        try:
            shape.read(grid, chosen)
        except Question as question:
            asks = question.asks
        else:
            return
        for answer in (answer for ask in asks for answer in ask.answers):
            try:
                shape.read(grid, answered(chosen, answer))
            except Question as further:
                assert answer not in further.answers
            except UserError as refusal:
                pytest.fail(f"{answer.statement}: {refusal}")
        chosen = answered(chosen, *(ask.answers[0] for ask in asks))
