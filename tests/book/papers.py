"""A paper's data and plan, and ways to edit and read a workbook as a user would."""

import csv
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from regbayes_xl.actions.new import new
from regbayes_xl.actions.plans import read_plan
from regbayes_xl.workbook.addresses import parse_position
from regbayes_xl.workbook.editing import find_cells, set_value
from regbayes_xl.workbook.package import Package
from regbayes_xl.workbook.reading import read_book

DATA = Path(__file__).parents[1] / "tables" / "one-study-many-questions.csv"
PLAN = """
title = "Experiment 1"
participant = "id"
where = ["age>=20"]

[variables.stress]
name = "Stress"
labels = { 2 = "tense; very", 1 = "calm" }
missing = [-99]

[[analysis]]
name = "Recall: by stress"
template = "t-test"
columns = { score = "recall", group = "stress" }
set = { variances = "equal" }

[[analysis]]
template = "correlation"
columns = { x = "iq", y = "wm" }
where = ["gender=2"]

[[analysis]]
name = "Pilot"
template = "single-study"
set = { hits = 7, trials = 10 }
"""


def column(name, **levels):
    """Of those whom the plan keeps."""
    with DATA.open() as file:
        rows = [row for row in csv.DictReader(file) if float(row["age"]) >= 20]
    return [float(row[name]) for row in rows if all(row[k] == v for k, v in levels.items())]


@cache
def paper():
    with TemporaryDirectory() as folder:
        Path(folder, "plan.toml").write_text(PLAN)
        return new(read_plan(Path(folder, "plan.toml")), data=DATA).xlsx


def with_cells(xlsx, sheet, cells):
    """`cells` are by address. Every stored value is left stale."""
    package = Package(xlsx)
    root = package.xml(read_book(package).sheets[sheet].part)
    values = {parse_position(address): value for address, value in cells.items()}
    for position, element in find_cells(root, values).items():
        value = values[position]
        set_value(element, float(value) if isinstance(value, int) else value)
    return package.to_bytes()


def as_cells(rows, top=1):
    return {
        f"{letter}{row}": value
        for row, values in enumerate(rows, top)
        for letter, value in zip("ABCDEFGH", values, strict=False)
    }
