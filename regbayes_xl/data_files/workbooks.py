"""The sheet of an .xlsx file that holds the table."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import chain, islice, repeat, takewhile
from typing import Any, Final

import openpyxl
from lxml import etree
from openpyxl.worksheet.formula import ArrayFormula

from regbayes_xl.data_files.grids import as_cell, squared
from regbayes_xl.problems import UserError
from regbayes_xl.progress import step
from regbayes_xl.tidy import Codebook, Variable
from regbayes_xl.tidy.choices import Answer, Choices, Option, Question, setting
from regbayes_xl.tidy.reading.layout import SAMPLE_ROWS, ReadAs, find_layout, is_blank, is_number
from regbayes_xl.tidy.reading.other_rows import HIDDEN_MARK
from regbayes_xl.tidy.reading.text import listing, row_list
from regbayes_xl.values import SHEET_COLUMNS, SHEET_ROWS, Cell, CellError, Grid
from regbayes_xl.workbook.addresses import Area, parse_area
from regbayes_xl.workbook.engine import Calculated, Unevaluable, recalculate
from regbayes_xl.workbook.package import (
    MEGABYTE,
    local_name,
    open_archive,
    remove,
    reporting_damage,
)

UNPACKED_LIMIT: Final = 300 * MEGABYTE
HIDDEN_ROWS: Final = Option(
    "hidden_rows",
    "Hidden rows",
    "What to do with the rows of a workbook that are hidden or filtered out.",
    ("skip", "keep"),
)
_SHEETS_OFFERED: Final = 4
ERRORS: Final = {error.value: error for error in CellError}


def sheet_grid(
    data: bytes, name: str, read_as: ReadAs, choices: Choices, wanted: str | None
) -> tuple[Grid, Codebook]:
    open_archive(data, name, UNPACKED_LIMIT).close()
    # openpyxl warns of each feature that it would lose on saving, and nothing is saved.
    with reporting_damage(name), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        calculated = cache(partial(recalculate, data))

        def top(title: str) -> Grid:
            return squared(islice(_rows(book[title], calculated), SAMPLE_ROWS))

        visible = {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}
        sheet = book[chosen_sheet(visible, top, name, read_as, wanted)]
        grid = squared(_rows(sheet, calculated))
        rows, columns = _hidden(sheet)
        hidden = [row for row in rows if row <= len(grid)]
    if all(map(is_blank, grid)):
        raise UserError(f"{name} is empty.")
    start = find_layout(grid, read_as).start
    if hidden := [row for row in hidden if row > start and not is_blank(grid[row - 1])]:
        _settle_hidden(grid, hidden, choices)
    # As a label, a hidden column is never chosen unasked.
    labels = [Variable(f"#{at}", kind="label") for at in columns if at <= len(grid[0])]
    return grid, Codebook(variables=tuple(labels))


def chosen_sheet(
    sheets: Mapping[str, bool],
    top_of: Callable[[str], Grid],
    name: str,
    read_as: ReadAs,
    wanted: str | None,
) -> str:
    """`sheets` says of each title whether it is visible, and `top_of` gives its first rows."""
    if wanted is not None:
        if found := [title for title in sheets if title.casefold() == wanted.casefold()]:
            return found[0]
        raise UserError(f"{name} has no sheet named {wanted!r}. It has: {', '.join(sheets)}.")
    visible = [title for title in sheets if sheets[title]] or list(sheets)
    if len(visible) == 1:
        return visible[0]

    def likeness(title: str) -> int:
        top = top_of(title)
        layout = find_layout(top, read_as)
        body = [row for row in top[layout.start :] if not is_blank(row)]
        if not body:
            return 0
        has_numbers = sum(any(map(is_number, row)) for row in body) > 1
        return 1 + (has_numbers or len(body) > 9) + 2 * min(layout.named, 2)

    merits = list(map(likeness, visible))
    best = [title for title, merit in zip(visible, merits, strict=True) if merit == max(merits)]
    if len(best) > 1 and max(merits):
        answers = [Answer("sheet", "", title, "") for title in best[:_SHEETS_OFFERED]]
        raise Question(f"{name} has data on the sheets {listing(best, 20)}.", answers)
    return best[0]


def _rows(sheet: Any, calculated: Callable[[], Calculated]) -> Iterator[list[Cell]]:
    # An array formula is written in its first cell alone. The others may hold placeholders.
    arrays: list[Area] = []

    def worked_out(row: int, column: int) -> Cell:
        # A formula's stored value may be missing or stale.
        try:
            return as_cell(calculated().value(sheet.title, row, column))
        except Unevaluable:
            return CellError.NAME

    def value(cell: Any) -> Cell:
        if cell.data_type == "e":
            return ERRORS.get(cell.value, CellError.VALUE)
        if cell.data_type != "f":
            return as_cell(cell.value)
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
        yield row


def _hidden(sheet: Any) -> tuple[list[int], list[int]]:
    """The hidden rows and columns, which openpyxl's quick reader does not tell."""
    rows: list[int] = []
    columns: list[int] = []
    number = 0
    with sheet._get_source() as source:
        for _, line in etree.iterparse(source, tag=("{*}row", "{*}col"), resolve_entities=False):
            is_hidden = line.get("hidden") in ("1", "true")
            if local_name(line) == "col":
                if is_hidden:
                    columns += range(
                        int(line.attrib["min"]), min(int(line.attrib["max"]), SHEET_COLUMNS) + 1
                    )
                continue
            number = int(line.get("r") or number + 1)
            if is_hidden:
                rows.append(number)
            line.clear()
            if (previous := line.getprevious()) is not None:
                remove(previous)
    return rows, columns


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
