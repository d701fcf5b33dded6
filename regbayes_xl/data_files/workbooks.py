"""The sheet of an .xlsx file that holds the table."""

import io
import warnings
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import cache, partial
from itertools import chain, islice, repeat, takewhile
from typing import Any, Final

import openpyxl
from lxml import etree
from openpyxl.worksheet.formula import ArrayFormula

from regbayes_xl.problems import UserError
from regbayes_xl.progress import step
from regbayes_xl.tidy.choices import Answer, Choices, Option, Question, setting
from regbayes_xl.tidy.layout import SAMPLE_ROWS, Form, find_layout, is_blank, is_number
from regbayes_xl.tidy.opening import HIDDEN_MARK
from regbayes_xl.tidy.splitting import CELL_LIMIT
from regbayes_xl.tidy.text import listing, row_list
from regbayes_xl.values import SHEET_ROWS, Cell, CellError, Grid
from regbayes_xl.workbook.addresses import Area, parse_area
from regbayes_xl.workbook.engine import Calculated, Unevaluable, recalculate
from regbayes_xl.workbook.package import MEGABYTE, open_archive, remove, reporting_damage

UNPACKED_LIMIT: Final = 300 * MEGABYTE
HIDDEN_ROWS: Final = Option(
    "hidden_rows",
    "Hidden rows",
    "What to do with the rows of a workbook that are hidden or filtered out.",
    ("skip", "keep"),
)
_SHEETS_OFFERED: Final = 4
_ERRORS: Final = {error.value: error for error in CellError}


def sheet_grid(data: bytes, name: str, form: Form, choices: Choices, wanted: str | None) -> Grid:
    open_archive(data, name, UNPACKED_LIMIT).close()
    # openpyxl warns of each feature that it would lose on saving, and nothing is saved.
    with reporting_damage(name), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        calculated = cache(partial(recalculate, data))
        sheet = _chosen(book.worksheets, name, form, choices, wanted, calculated)
        grid = _squared(_rows(sheet, calculated))
        hidden = [row for row in _hidden_rows(sheet) if row <= len(grid)]
    if all(map(is_blank, grid)):
        raise UserError(f"{name} is empty.")
    start = find_layout(grid, form, choices).start
    if hidden := [row for row in hidden if row > start and not is_blank(grid[row - 1])]:
        _settle_hidden(grid, hidden, choices)
    return grid


def _chosen(
    sheets: list[Any],
    name: str,
    form: Form,
    choices: Choices,
    wanted: str | None,
    calculated: Callable[[], Calculated],
) -> Any:
    if wanted is not None:
        if found := [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]:
            return found[0]
        known = ", ".join(sheet.title for sheet in sheets)
        raise UserError(f"{name} has no sheet named {wanted!r}. It has: {known}.")
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(visible) == 1:
        return visible[0]

    def likeness(sheet: Any) -> int:
        top = _squared(islice(_rows(sheet, calculated), SAMPLE_ROWS))
        layout = find_layout(top, form, choices)
        body = [row for row in top[layout.start :] if not is_blank(row)]
        has_numbers = sum(any(map(is_number, row)) for row in body) > 1
        return bool(body) + (has_numbers or len(body) > 9) + 2 * min(layout.named, 2) * bool(body)

    merits = list(map(likeness, visible))
    best = [sheet for sheet, merit in zip(visible, merits, strict=True) if merit == max(merits)]
    if len(best) > 1 and max(merits):
        titles = [sheet.title for sheet in best]
        answers = [Answer("sheet", "", title, "") for title in titles[:_SHEETS_OFFERED]]
        raise Question(f"{name} has data on the sheets {listing(titles, 20)}.", answers)
    return best[0]


def _rows(sheet: Any, calculated: Callable[[], Calculated]) -> Iterator[list[Cell]]:
    # An array formula is written in its first cell alone. The others may hold placeholders.
    arrays: list[Area] = []

    def worked_out(row: int, column: int) -> Cell:
        # A formula's stored value may be missing or stale.
        try:
            return _as_cell(calculated().value(sheet.title, row, column))
        except Unevaluable:
            return CellError.NAME

    def value(cell: Any) -> Cell:
        if cell.data_type == "e":
            return _ERRORS.get(cell.value, CellError.VALUE)
        if cell.data_type != "f":
            return _as_cell(cell.value)
        if isinstance(cell.value, ArrayFormula) and ":" in cell.value.ref:
            arrays.append(parse_area(sheet.title, cell.value.ref))
        return worked_out(cell.row, cell.column)

    # Some programs state a wrong size, which openpyxl would believe.
    sheet.reset_dimensions()
    unwritten = takewhile(lambda _: arrays, repeat(()))
    for number, cells in enumerate(chain(sheet.iter_rows(), unwritten), start=1):
        if number > SHEET_ROWS:
            raise ValueError("a row beyond the end of the sheet")
        if number % 10_000 == 0:
            step(f"Reading row {number:,}")
        row = list(map(value, cells))
        for area in arrays:
            row += [None] * (area.right - len(row))
            columns = range(area.left, area.right + 1)
            row[area.left - 1 : area.right] = [worked_out(number, at) for at in columns]
        arrays[:] = (area for area in arrays if area.bottom > number)
        while row and row[-1] is None:
            row.pop()
        yield row


def _squared(rows: Iterator[list[Cell]]) -> Grid:
    grid: Grid = []
    width = height = 0
    for row in rows:
        grid.append(row)
        width, height = max(width, len(row)), len(grid) if row else height
        if width * height > CELL_LIMIT:
            raise UserError(f"The table has more than the limit of {CELL_LIMIT:,} cells.")
    del grid[height:]
    for row in grid:
        row += [None] * (width - len(row))
    return grid


def _as_cell(value: Any) -> Cell:
    if value is None or isinstance(value, bool | CellError):
        return value
    if isinstance(value, int | float):
        return float(value) if abs(value) < 1e308 else CellError.NUM
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value).strip() or None


def _hidden_rows(sheet: Any) -> list[int]:
    """openpyxl's quick reader does not say which rows are hidden."""
    hidden, number = [], 0
    with sheet._get_source() as source:
        for _, row in etree.iterparse(source, tag="{*}row", resolve_entities=False):
            number = int(row.get("r") or number + 1)
            if row.get("hidden") in ("1", "true"):
                hidden.append(number)
            row.clear()
            if (previous := row.getprevious()) is not None:
                remove(previous)
    return hidden


def _settle_hidden(grid: Grid, hidden: list[int], choices: Choices) -> None:
    rows = row_list(hidden)
    if not (answer := choices.option(HIDDEN_ROWS)):
        raise Question(
            f"The workbook hides {rows}, by a filter or by hand.",
            [
                setting(HIDDEN_ROWS, "skip", f"leave out {rows}"),
                setting(HIDDEN_ROWS, "keep", "read every row"),
            ],
        )
    for row in hidden if answer == "skip" else ():
        grid[row - 1] = [HIDDEN_MARK, *[None] * (len(grid[0]) - 1)]
