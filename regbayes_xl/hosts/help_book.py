"""The workbook behind Help: an index by task, then every formula with an example."""

import io
import math
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from regbayes.version import __version__
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.tasks import tasks

_TEXT_WIDTH = 100  # characters
_LINE_HEIGHT = 15  # points
_INTRODUCTION = (
    "Every Bayes factor is BF01: above 1 favours the null, and below 1 favours an effect. "
    "Arguments in [brackets] may be left out. Give a range in place of a number to get a range of "
    "results; in Calc and Excel 2016 or 2019, select their cells first and end with "
    "Ctrl+Shift+Enter. If a cell shows an error, select it and choose Explain error."
)
_HOW_TO_START = (
    "An analysis is a whole sheet, with its answer in words, charts and a report. A formula gives "
    "one number; follow its link for its arguments."
)
_EXAMPLE_COLUMN = 2  # hidden


def build_help(introduction: str = _INTRODUCTION, *, blank_sheet: bool = False) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        if blank_sheet:
            book.add_worksheet()
        index, sheet = book.add_worksheet("By task"), book.add_worksheet("Formulas")
        rows: dict[str, int] = {}
        sheet.hide_gridlines(2)
        sheet.fit_to_pages(1, 0)
        sheet.set_column(0, 0, 18)
        sheet.set_column(1, 1, _TEXT_WIDTH)
        sheet.set_column(_EXAMPLE_COLUMN, _EXAMPLE_COLUMN, None, None, {"hidden": True})
        title = book.add_format({"bold": True, "font_size": 16})
        topic_style = book.add_format({"bold": True, "font_size": 13, "font_color": "#1F4E79"})
        call_style = book.add_format({"bold": True, "bg_color": "#DDEBF7"})
        label_style = book.add_format({"italic": True, "valign": "top", "indent": 1})
        text_style = book.add_format({"text_wrap": True, "valign": "top"})

        def write_line(row: int, label: str, text: str) -> None:
            sheet.write_string(row, 0, label, label_style)
            sheet.write_string(row, 1, text, text_style)
            sheet.set_row(row, _LINE_HEIGHT * math.ceil(len(text) / _TEXT_WIDTH) + 1)

        sheet.write_string(0, 0, f"regbayes {__version__}", title)
        sheet.set_row(0, 24)
        write_line(1, "", introduction)
        row = 3
        for topic, formulas in groupby(FORMULAS.values(), lambda formula: formula.topic):
            sheet.write_string(row, 0, topic, topic_style)
            row += 1
            for formula in formulas:
                rows[formula.name] = row
                labels = [f"[{a.name}]" if a.optional else a.name for a in formula.arguments]
                sheet.merge_range(
                    row, 0, row, 1, f"{formula.name}({', '.join(labels)})", call_style
                )
                lines = [
                    ("Gives", formula.summary),
                    *zip(labels, (a.help for a in formula.arguments), strict=True),
                ]
                for offset, line in enumerate(lines, 1):
                    write_line(row + offset, *line)
                row += len(lines) + 1
                write_line(row, "Example", formula.example)
                sheet.write_formula(row, _EXAMPLE_COLUMN, f"=IF(0,{formula.example[1:]})", None, "")
                sheet.write_formula(row, 1, _as_typed_here(row), text_style, "")
                row += 2
        _write_index(book, index, rows)
    return buffer.getvalue()


def _write_index(book: Any, sheet: Any, rows: Mapping[str, int]) -> None:
    """`rows` says where each formula is described."""
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_column(0, 0, 62)
    sheet.set_column(1, 1, 16)
    sheet.set_column(2, 5, 23)
    sheet.write_string(0, 0, "What do you have?", book.add_format({"bold": True, "font_size": 16}))
    sheet.set_row(0, 24)
    sheet.write_string(1, 0, _HOW_TO_START)
    headers = ["You have", "Analysis", "Or the formulas", "", "", ""]
    sheet.write_row(3, 0, headers, book.add_format({"bold": True, "bg_color": "#DDEBF7"}))
    for row, (have, template, formulas) in enumerate(tasks(), 4):
        sheet.write_row(row, 0, [have, template])
        for column, name in enumerate(formulas, 2):
            sheet.write_url(row, column, f"internal:Formulas!A{rows[name] + 1}", string=name)


def _as_typed_here(row: int) -> str:
    """The example with the reader's own separators, cut from an IF that never calculates it."""
    text = f"_xlfn.FORMULATEXT({xl_rowcol_to_cell(row, _EXAMPLE_COLUMN)})"
    start = f'FIND("(",{text})+3'
    return f'="="&SUBSTITUTE(MID({text},{start},LEN({text})-({start})),"@","")'
