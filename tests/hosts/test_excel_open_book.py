"""The ribbon's commands that change the open workbook, in the VBA interpreter, not Excel."""

import json

import pytest
from scipy import stats

from regbayes_xl.actions.new import new
from regbayes_xl.actions.plans import Plan, Planned
from regbayes_xl.reports.formats import Export
from regbayes_xl.studies import TEMPLATES
from regbayes_xl.tidy import Codebook
from tests.hosts.workbooks import workbook
from tests.workbook import workbooks

ARMS, SCORES = [1, 1, 1, 2, 2, 2, 2], [3, 5, 4, 8, 6, 9, 7.5]
CELLS = {"A1": "age", "B1": "arm", "C1": "score"}
for row, (arm, score) in enumerate(zip(ARMS, SCORES, strict=True), 2):
    CELLS |= {f"A{row}": 20 + row**2, f"B{row}": arm, f"C{row}": score}


def sheets(excel):
    return [sheet.name for sheet in excel.book.sheets_]


def refers_to(excel, sheet, name):
    text = excel.model.evaluate(f'ActiveWorkbook.Worksheets("{sheet}").Names("{name}").RefersTo')
    return text.replace("'", "")


def values(excel, tmp_path):
    saved = excel.model.save(tmp_path / "saved.xlsx", workbook=excel.book)
    return json.loads(Export(saved.read_bytes(), "saved.xlsx").render(".json"))


@pytest.mark.slow
def test_add_analysis_takes_the_selected_columns_and_lost_data_are_tied_again(excel, tmp_path):
    (tmp_path / "own.xlsx").write_bytes(workbook(CELLS, {"side": "=Sheet1!$A$2"}, sheets=["Spare"]))
    excel.open(tmp_path / "own.xlsx")
    excel.cells("B:C").vba_get("Select")
    excel.click("Add analysis", "t-test")
    assert excel.messages == []
    assert sheets(excel) == ["Sheet1", "Spare", "Variables", "t-test arm score"]
    assert excel.book.active_sheet.name == "t-test arm score"
    assert len(excel.model.application.workbooks_.books) == 3, "the draft is still open"
    assert refers_to(excel, "t-test arm score", "regbayes_data") == "=Sheet1!$1:$1048576"
    found = values(excel, tmp_path)
    welch = stats.ttest_ind(SCORES[:3], SCORES[3:], equal_var=False).statistic
    assert f"{welch:.2f}".replace("-", "−") in found["headline"]
    assert refers_to(excel, "t-test arm score", "regbayes_variables").startswith("=Variables!$E$3:")

    excel.model.evaluate('ActiveWorkbook.Worksheets("Sheet1").Delete')
    excel.model.answer_dialogs("1")
    excel.click("Reconnect formulas")
    assert "Which sheet holds the data" in excel.messages[0] and "1  Spare" in excel.messages[0]
    for sheet in ("Variables", "t-test arm score"):
        assert refers_to(excel, sheet, "regbayes_data") == "=Spare!$1:$1048576"


@pytest.mark.slow
def test_import_fills_a_templates_empty_sheet_and_keeps_its_settings(excel, tmp_path):
    excel.click("New from template", "sequential")
    excel.book = excel.model.application.vba_get("ActiveWorkbook")
    excel.cells("chance").vba_set("Value2", 0.25)
    (tmp_path / "runs.csv").write_text("hits,trials\n3,10\n2,9\n")
    excel.to_open = [tmp_path / "runs.csv"]
    excel.click("Import data")
    assert excel.messages == []
    assert sheets(excel) == ["Summary", "Log", "Variables"]
    found = values(excel, tmp_path)
    assert (found["chance"], found["total_hits"], found["total_trials"]) == (0.25, 5, 19)


def test_import_asks_for_the_sheet_and_adds_it_beside_the_users(excel, tmp_path):
    excel.cells("A1").vba_set("Value2", "mine")
    both = {"One": CELLS, "Other": CELLS | {"C2": 77}}
    (tmp_path / "two.xlsx").write_bytes(workbooks.workbook(sheets=both))
    excel.to_open = [tmp_path / "two.xlsx"]
    excel.model.answer_dialogs("2")
    excel.click("Import data")
    assert "2  Other" in excel.messages[0]
    assert sheets(excel) == ["Sheet1", "two", "Variables"]
    assert excel.cells("C2").vba_get("Value2") == 77
    assert excel.book.sheets_[0].vba_get("Range", ["A1"]).vba_get("Value2") == "mine"


@pytest.mark.slow
def test_chosen_sheets_and_figures_are_exported(excel, tmp_path):
    tests = [Planned(name, TEMPLATES["ab-test"], {"prior_width": 2}) for name in ("One", "Two")]
    (tmp_path / "two.xlsx").write_bytes(new(Plan("", Codebook(), tests)).xlsx)
    excel.open(tmp_path / "two.xlsx")
    excel.save_as = str(tmp_path / "out.json")
    excel.model.answer_dialogs("4")
    excel.click("Export chosen sheets")
    assert list(json.loads((tmp_path / "out.json").read_text())["analyses"]) == ["Two"]

    excel.save_as = tmp_path
    excel.model.answer_dialogs("99")
    excel.click("Export figures")
    assert excel.messages[-1].startswith("Choose by number")
    excel.model.answer_dialogs("3")
    excel.click("Export figures")
    assert {path.name for path in tmp_path.glob("figure*")} == {"figure-2.svg", "figure-2.png"}
