"""The known files, through `regbayes new --data` and pasted into LibreOffice."""

import json
import re
import shlex
from typing import NamedTuple

import pytest

from regbayes_xl.actions.new import new
from regbayes_xl.cli import main
from regbayes_xl.studies import TEMPLATES
from tests.tidy.tables import FILES, pasted


class Case(NamedTuple):
    """`asks` is in the question, whose first answer a sheet gets as the `inputs`."""

    template: str
    expected: dict
    columns: dict = {}  # noqa: RUF012
    asks: str = ""
    inputs: dict = {}  # noqa: RUF012


def log(hits, trials, **rest):
    return Case("sequential", {"total_hits": hits, "total_trials": trials}, **rest)


def studies(hits, trials, rows, **rest):
    expected = {"total_hits": hits, "total_trials": trials, "row_count": rows}
    return Case("many-studies", expected, **rest)


def p_values(exact, thresholds, **rest):
    return Case("p-values", {"exact_count": exact, "threshold_count": thresholds}, **rest)


SKIP = {"doubtful_rows": "skip"}
SCREEN = {"where": "Zone Type=response_button_text"}
CASES = {
    "screen-events.csv": log(30, 40, asks="fixation", inputs=SCREEN),
    "running-totals.csv": log(60, 100, asks="running totals", inputs={"counts": "cumulative"}),
    "set-size.csv": log(30, 40, asks="one trial", inputs={"trials_per_row": "1"}),
    "trials-numbered.csv": log(30, 40),
    "na-rows.csv": log(3, 4),
    "three-header-rows.csv": log(3, 4, columns={"hits": "Q1"}),
    "one-named-column.csv": log(4, 6),
    "no-header.csv": log(6, 8, columns={"hits": "#3"}),
    "summary-row-first.csv": studies(
        180, 300, 3, columns={"hits": "Events 1", "trials": "Total 1"}, asks="sum", inputs=SKIP
    ),
    "subtotals.csv": studies(126, 400, 4),
    "cp1251-total.csv": studies(62, 200, 2, asks="sum", inputs=SKIP),
    "average-group.csv": studies(140, 400, 4),
    "trials-by-subject.csv": studies(18, 24, 3),
    "events-nonevents.csv": studies(16, 350, 3, columns={"hits": "tpos", "misses": "tneg"}),
    "bracketed-headers.csv": studies(42, 125, 3),
    "filtered.xlsx": studies(51, 200, 2, asks="hides row"),
    "comparator-column.csv": p_values(1, 3),
    "backslash-quotes.csv": p_values(2, 1, columns={"p": "Reported.P.value.O"}),
    "printed-p.csv": p_values(1, 4),
}


@pytest.mark.parametrize("name", CASES)
def test_a_data_file_and_the_command_that_settles_it(name, tmp_path, capsys):
    case, book, report = CASES[name], str(tmp_path / "my book.xlsx"), tmp_path / "out.json"
    command = ["new", case.template, book, "--data", str(FILES / name)]
    if case.template != "p-values":
        command += ["--set", "chance=0.5"]
    for role, header in case.columns.items():
        command += ["--column", f"{role}={header}"]
    if case.asks:
        assert main(command) == 1
        question, choices = re.split(r"Add(?: one of)?: ", capsys.readouterr().err, maxsplit=1)
        assert case.asks in question
        command += shlex.split(re.split(r" \(|; ", choices)[0])
    assert main(command) == 0
    assert main(["report", book, "-o", str(report)]) == 0
    found = json.loads(report.read_text())
    assert {key: found[key] for key in case.expected} == case.expected


@pytest.mark.parametrize("template", ["sequential", "many-studies", "p-values"])
def test_pasted_into_libreoffice(office, template):
    corner = f"{TEMPLATES[template].data_sheet}!A1"
    with office.open(new(template).xlsx) as book:
        if template != "p-values":
            book.set("chance", 0.5)
        for name, case in CASES.items():
            if case.template != template or name.endswith(".xlsx"):
                continue
            # Calc's own import decides what becomes a number, where it can split the file.
            if name == "cp1251-total.csv":
                cells = pasted((FILES / name).read_text("cp1252").replace(";", ","))
            elif name in ("printed-p.csv", "backslash-quotes.csv"):
                cells = [[line] for line in (FILES / name).read_text("utf-8").splitlines()]
            else:
                with office.open(FILES / name) as source:
                    cells = source.grid("A1:H90")
            book.set(corner, cells)
            columns = {f"column_{role}": header for role, header in case.columns.items()}
            for entry, value in columns.items():
                book.set(entry, value)
            book.calculate_changes()
            assert case.asks in book.value("input_problem"), name
            for entry, value in case.inputs.items():
                book.set(entry, value)
            book.calculate_changes()
            assert {key: book.value(key) for key in case.expected} == case.expected, name
            for entry in columns | case.inputs:
                book.set(entry, None)
            book.set(corner, [[None] * 8] * 90)
