"""The add-in's VBA at work, in an interpreter: starting Python, Insert Function and the ribbon."""

import datetime
import json
import tempfile

import openpyxl
import pytest

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.excel import udfs
from regbayes_xl.hosts.excel.variants import read_argument
from regbayes_xl.reports.formats import FORMATS
from regbayes_xl.values import CellError
from tests.hosts.vba_excel import FIRST_ERROR_CODE

YES, NO = 6, 7


@pytest.fixture(autouse=True)
def drafts(tmp_path, monkeypatch):
    folder = tmp_path / "drafts"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir()), "a copy of the user's data was left behind"


def test_one_python_serves_every_workbook_and_the_current_folder_is_kept(excel, system):
    assert excel.evaluate("=POSTPROB(3)") == [[0.75]]
    excel.book = excel.model.add_workbook()
    assert excel.evaluate("=POSTPROB(1)") == [[0.5]]
    ((folder, _),) = system.starts
    assert folder != system.folder == "documents"


def test_python_starts_again_after_dying(excel, system):
    excel.evaluate("=POSTPROB(3)")
    system.running = False
    assert excel.evaluate("=POSTPROB(3)") == [[0.75]]
    assert len(system.starts) == 2


def test_a_broken_python_gives_errors_and_is_tried_only_now_and_then(excel, system):
    noon = datetime.datetime(2030, 1, 1, 12)
    excel.model.freeze_clock(noon)
    system.can_start = False
    assert excel.evaluate("=POSTPROB(3)") == [[CellError.NULL]]
    ((why,),) = excel.evaluate('=BF_WHY("POSTPROB",3)')
    assert "Access is denied." in why
    assert "regbayes doctor" in why
    assert len(system.starts) == 1
    system.can_start = True
    excel.model.freeze_clock(noon + datetime.timedelta(seconds=11))
    assert excel.evaluate("=POSTPROB(3)") == [[0.75]]


def test_a_python_exception_is_reported_and_not_taken_for_a_dead_server(excel, system, monkeypatch):
    monkeypatch.setitem(FORMULAS, "POSTPROB", lambda *_: 1 / 0)
    assert excel.evaluate("=POSTPROB(3)") == [[CellError.NULL]]
    excel.show("A1", "=POSTPROB(3)", "#NULL!")
    excel.click("Explain error")
    monkeypatch.delattr(udfs, "draft_help")
    excel.click("Help")
    assert "ZeroDivisionError" in excel.messages[0]
    assert "no attribute draft_help" in excel.messages[1]
    assert len(system.starts) == 1


def test_a_whole_sheet_crosses_as_its_used_range(excel, system, monkeypatch):
    excel.cells("B2:C3").vba_set("Value2", 3.0)
    expected = [[CellError.NA] * 3, *[[CellError.NA, 0.75, 0.75]] * 2]
    assert excel.evaluate("=POSTPROB($1:$1048576)") == expected


def test_a_whole_column_crosses_as_its_used_rows(excel, system, monkeypatch):
    excel.cells("A2:A4").vba_set("Value2", 3.0)
    sent, call = [], system.call_udf
    monkeypatch.setattr(system, "call_udf", lambda *a: sent.append(a[2]) or call(*a))
    assert excel.evaluate("=POSTPROB(A:A)") == [[CellError.NA], [0.75], [0.75], [0.75]]
    assert len(sent[0][1]) == 4


def test_a_union_of_ranges_is_refused_rather_than_cut_short(excel):
    excel.cells("A1:A4").vba_set("Value2", 3.0)
    assert excel.evaluate("=POSTPROB((A1:A2,A4))") == [[CellError.VALUE]]


@pytest.mark.parametrize(
    ("variant", "cell"),
    [
        (FIRST_ERROR_CODE + 2045, CellError.SPILL),
        (FIRST_ERROR_CODE + 2050, CellError.CALC),
        (FIRST_ERROR_CODE + 2099, CellError.VALUE),
        (122, 122.0),
    ],
)
def test_newer_errors_are_never_read_as_numbers(variant, cell):
    assert read_argument(variant) == cell


def test_a_cell_cannot_reach_the_ribbon_commands(excel, system):
    excel.model.evaluate('CallFormula("draft_help", Array())')
    assert not system.starts


@pytest.mark.parametrize("refuses_hidden_macros", [False, True])
def test_every_formula_is_in_insert_function(excel, system, refuses_hidden_macros):
    excel.refuses_hidden_macros = refuses_hidden_macros
    excel.run("ThisWorkbook.Workbook_Open")
    excel.idle()
    assert excel.function_help == {
        f"'regbayes.xlam'!{f.name}": ("regbayes", f.summary, [a.help for a in f.arguments])
        for f in FORMULAS.values()
    }
    assert excel.addin.is_addin
    assert not system.starts


def test_with_no_workbook_at_the_start_the_first_one_brings_insert_function(excel):
    excel.book.vba_get("Close")
    excel.model.application.active_book = None
    excel.run("ThisWorkbook.Workbook_Open")
    assert excel.scheduled == []
    for expected in (1, 0):
        excel.run("ThisWorkbook.ExcelApp_WorkbookActivate", excel.model.add_workbook())
        assert len(excel.scheduled) == expected
        excel.idle()
    assert len(excel.function_help) == len(FORMULAS)


def test_help_lists_every_formula_and_argument(excel):
    excel.click("Help")
    assert excel.messages == []
    excel.book = excel.model.application.vba_get("ActiveWorkbook")
    assert excel.book.active_sheet.name == "By task"
    excel.book.sheets_[1].vba_get("Activate")
    text = set(excel.cells("B1:B3000").vba_get("Formula").items)
    for formula in FORMULAS.values():
        assert {formula.summary, *(a.help for a in formula.arguments)} <= text


@pytest.fixture
def unsaved(excel):
    excel.cells("A1").vba_set("Value2", 3.0)
    excel.cells("A2").vba_set("Formula", "=POSTPROB(A1)")
    excel.model.evaluate('ActiveWorkbook.Names.Add("answer", "=Sheet1!$A$2").Name')


@pytest.mark.usefixtures("unsaved")
class TestExport:
    def test_it_takes_the_workbook_as_it_is_on_screen(self, excel, tmp_path):
        excel.save_as = str(tmp_path / "out.xlsx")
        excel.click("Export report")
        assert excel.messages == [f"Exported to {excel.save_as}."]
        assert openpyxl.load_workbook(excel.save_as).active["A2"].value == 0.75
        ((_, kinds),) = excel.save_dialogs
        assert set(kinds.split(",")[1::2]) == {f"*{suffix}" for suffix in FORMATS}

    def test_cancelling_does_nothing(self, excel):
        excel.click("Export report")
        assert len(excel.save_dialogs) == 1
        assert excel.messages == []

    @pytest.mark.parametrize(("answer", "kept"), [(NO, {}), (YES, {"answer": 0.75})])
    def test_it_asks_before_replacing(self, excel, tmp_path, answer, kept):
        target = tmp_path / "out.json"
        target.write_text("{}")
        excel.save_as = str(target)
        excel.model.answer_dialogs(answer)
        excel.click("Export report")
        assert "Replace it?" in excel.messages[0]
        assert json.loads(target.read_text()) == kept

    def test_it_never_replaces_the_workbook(self, excel, tmp_path):
        excel.save_as = str(excel.model.save(tmp_path / "study.xlsx", workbook=excel.book))
        excel.open(excel.save_as)
        excel.click("Export report")
        assert "cannot replace" in excel.messages[0]

    def test_an_error_stops_it_and_is_named(self, excel, tmp_path, system):
        excel.cells("A1").vba_set("Value2", -3.0)
        excel.save_as = str(tmp_path / "out.xlsx")
        excel.click("Export report")
        assert "A2" in excel.messages[0]
        assert not (tmp_path / "out.xlsx").exists()
        assert len(system.starts) == 1

    def test_an_old_file_format_is_refused_before_the_dialog(self, excel):
        excel.file_format = 56
        excel.click("Export report")
        assert ".xlsx" in excel.messages[0]
        assert excel.save_dialogs == []


@pytest.mark.parametrize(
    ("formula", "shown", "told"),
    [
        ("=POSTPROB(BAYESFACTOR(356,355))", "#NUM!", "356"),
        ("=1/0", "#DIV/0!", "Trace Error"),
        ("=BAYESFACTER(1,2)", "#NAME?", "spelling"),
        ("=POSTPROB(3)", 0.75, "no error"),
    ],
)
def test_explain_error(excel, formula, shown, told):
    excel.evaluate("=POSTPROB(-77)")  # another cell's reason must not be given
    excel.show("A1", formula, shown)
    excel.click("Explain error")
    (message,) = excel.messages
    assert told in message
    assert "77" not in message
