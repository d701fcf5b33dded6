"""A workbook that shows PASS or FAIL for every formula, error and spill in the user's spreadsheet.

It tests the way from a cell to Python and back, so a formula's example must give what it gives
here in Python. No result is stored in the file: only a spreadsheet that calculates can pass.
"""

import io
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from regbayes.version import __version__
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.lite.guards import PREFIX
from regbayes_xl.values import Cell, CellError, Grid
from regbayes_xl.workbook.engine import evaluate_formula

ALL_PASS: Final = "Every check passes."

_BF: Final = 0.006909683540471661  # 122 hits in 355 trials, at a chance of 0.25
_INPUTS: Final = {"A1": 122, "A2": 400, "A3": 122, "B2": "many", "B3": True, "C2": 0}
_ERROR_TYPES: Final = {CellError.DIV0: 2, CellError.VALUE: 3, CellError.NUM: 6, CellError.NA: 7}
_FIRST_ROW: Final = 5
_FIRST_RESULT: Final = 3


class Check(NamedTuple):
    label: str
    formula: str
    expected: Grid
    spills: bool = False


def _checks(lite: bool) -> Iterator[Check]:
    def hits(label: str, argument: str, *column: Cell, spills: bool = False) -> Check:
        return Check(label, f"=BAYESFACTOR({argument},355,0.25)", [[c] for c in column], spills)

    yield hits("A cell", "Inputs!A1", _BF)
    yield hits("Out of range: #NUM!", "Inputs!A2", CellError.NUM)
    yield hits("An error passes through", "Inputs!B1", CellError.DIV0)
    yield hits("Text: #VALUE!", "Inputs!B2", CellError.VALUE)
    yield hits("TRUE: #VALUE!", "Inputs!B3", CellError.VALUE)
    yield hits("Blank: #N/A", "Inputs!C1", CellError.NA)
    yield hits("A spill with one bad row", "Inputs!A1:A3", _BF, CellError.NUM, _BF, spills=True)
    yield Check("A zero", "=BAYESFACTOR(Inputs!C2,3)", [[0.5]])
    if lite:  # as a user would type them, with no guard
        for label, cells in (("hits", "Inputs!C1,10"), ("chance", "7,10,Inputs!C1")):
            typed = f"=1*ISERROR({PREFIX}BAYESFACTOR({cells}))"
            yield Check(f"Blank {label}, unguarded", typed, [[1.0]])
    else:
        yield Check("A whole column", "=INDEX(BAYESFACTOR(Inputs!A:A,355,0.25),3,1)", [[_BF]])
    yield Check("A skipped argument", '=BAYESFACTOR(122,355,0.25,,"uniform")', [[_BF]])
    yield Check("A column against a row", "=POSTPROB({1;3},{0.5,0.25})", [[0.5, 0.25], [0.75, 0.5]])
    for formula in FORMULAS.values():
        yield Check(formula.name, formula.example, evaluate_formula(formula.example).grid)


def build_self_check(*, lite: bool = False) -> bytes:
    checks = list(_checks(lite))
    width = max(len(check.expected[0]) for check in checks)
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Self-check")
        inputs = book.add_worksheet("Inputs")
        for address, value in _INPUTS.items():
            inputs.write(address, value)
        inputs.write_formula("B1", "=1/0", None, "")
        row = _FIRST_ROW
        for check in checks:
            _write_check(sheet, row, check, width)
            row += len(check.expected)
        _write_frame(book, sheet, row, width, len(checks), lite)
    return buffer.getvalue()


def _write_check(sheet: Any, row: int, check: Check, width: int) -> None:
    sheet.write_string(row, 1, check.label)
    sheet.write_string(row, 2, check.formula.replace(PREFIX, ""))
    bottom, right = row + len(check.expected) - 1, _FIRST_RESULT + len(check.expected[0]) - 1
    if (bottom, right) == (row, _FIRST_RESULT):
        sheet.write_formula(row, _FIRST_RESULT, check.formula, None, "")
    else:
        write = sheet.write_dynamic_array_formula if check.spills else sheet.write_array_formula
        write(row, _FIRST_RESULT, bottom, right, check.formula, None, "")
    tests = []
    for r, cells in enumerate(check.expected, row):
        for c, cell in enumerate(cells, _FIRST_RESULT):
            sheet.write(r, c + width, cell.value if isinstance(cell, CellError) else cell)
            tests.append(_test(xl_rowcol_to_cell(r, c), xl_rowcol_to_cell(r, c + width), cell))
    verdict = f'=IF(IFERROR(AND({",".join(tests)}),FALSE),"PASS","FAIL")'
    sheet.write_formula(row, 0, verdict, None, "")


def _test(got: str, wanted: str, expected: Cell) -> str:
    if isinstance(expected, CellError):
        return f"ERROR.TYPE({got})={_ERROR_TYPES[expected]}"
    if isinstance(expected, float):
        return f"ISNUMBER({got}),ABS({got}-{wanted})<=1E-9*ABS({wanted})"
    return f"EXACT({got},{wanted})"


def _write_frame(book: Any, sheet: Any, end: int, width: int, count: int, lite: bool) -> None:
    verdicts = f"A{_FIRST_ROW + 1}:A{end}"
    failing = f'{count}-COUNTIF({verdicts},"PASS")'
    mend = "Open xlwings Lite, and trust this workbook." if lite else "Run regbayes doctor."
    advice = f" of {count} checks FAIL. {mend}"
    large = book.add_format({"bold": True, "font_size": 14})
    sheet.write_string("A1", f"regbayes {__version__} self-check", large)
    sheet.write_formula("A2", f'=IF({failing}=0,"{ALL_PASS}",({failing})&"{advice}")', large, "")
    sheet.write_string("A3", "If no verdict shows above, click Enable Editing.")
    if lite:  # It differs between the web and the desktop, and either is allowed for.
        why = f'{PREFIX}BF_WHY("BAYESFACTOR",Inputs!C1,10)'
        arrives = f'IF(ISNUMBER(SEARCH("cannot tell",{why})),"0","a blank")'
        sheet.write_formula("A4", f'="Here a blank cell arrives as "&{arrives}&"."', None, "")
    padding = [""] * (width - 1)
    headers = ["Verdict", "Check", "Formula", "Result", *padding, "Expected", *padding]
    sheet.write_row(_FIRST_ROW - 1, 0, headers, book.add_format({"bold": True, "bottom": 1}))
    for word, text, fill in (("PASS", "#006100", "#C6EFCE"), ("FAIL", "#9C0006", "#FFC7CE")):
        colours = book.add_format({"font_color": text, "bg_color": fill})
        rule = {"type": "cell", "criteria": "==", "value": f'"{word}"', "format": colours}
        sheet.conditional_format(verdicts, rule)
    sheet.set_column(1, 1, 24)
    sheet.set_column(2, 2, 66)
    left = book.add_format({"align": "left"})
    sheet.set_column(_FIRST_RESULT, _FIRST_RESULT + 2 * width - 1, 13, left)
    sheet.freeze_panes(_FIRST_ROW, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
