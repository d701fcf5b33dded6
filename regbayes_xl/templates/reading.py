"""Finds a workbook's analyses, of stored format 2 or 3, with what the user gave each."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from regbayes_xl.formulas.study import named_inputs
from regbayes_xl.problems import UserError
from regbayes_xl.studies import TEMPLATES, Template
from regbayes_xl.studies.frame.format2 import FILTER_CELLS
from regbayes_xl.studies.frame.running import HIDDEN_ROWS
from regbayes_xl.studies.sheet.codebook import read_codebook
from regbayes_xl.studies.sheet.variables import VARIABLES
from regbayes_xl.templates.names import (
    DATA,
    INPUTS_LEFT_OF_MARK,
    MARK,
    STATEMENTS,
    STUDY_NAME,
    STUDY_TABLE,
)
from regbayes_xl.tidy import Codebook
from regbayes_xl.values import Cell, Grid
from regbayes_xl.workbook.addresses import Area, Position
from regbayes_xl.workbook.model import Book


class Values(Protocol):
    """A workbook's current values: calculated here, or by Excel for the Lite edition."""

    book: Book

    @property
    def names(self) -> list[str]: ...

    def value(self, sheet: str, row: int, column: int) -> Cell: ...

    def grid(self, area: Area) -> Grid: ...

    def used_area(self, sheet: str) -> Area: ...

    def locate(self, text: str, sheet: str = "") -> Area | None: ...

    def named(self, name: str) -> Grid: ...


class Analysis(NamedTuple):
    """`sheet` holds its page. The last two name the sheets that it reads, if it has them."""

    sheet: str
    template: Template
    inputs: dict[str, object]
    table: Grid
    codebook: Codebook
    data_sheet: str = ""
    variables_sheet: str = ""


def marked_sheets(book: Book) -> dict[str, Position]:
    """The analyses' and Variables sheets of format 3, each with the place of its mark."""
    return {
        sheet.name: position
        for sheet in book.sheets.values()
        for position, value in sheet.constants.items()
        if value == MARK
    }


def analyses(workbook: Values) -> list[Analysis]:
    """In the order of their sheets. Those of one data sheet share one `table`."""
    found = [_of_format_2(workbook)] if _is_format_2(workbook) else []
    tables: dict[str, Grid] = {}
    for sheet, (row, column) in marked_sheets(workbook.book).items():
        if (name := workbook.value(sheet, row, column + 1)) == VARIABLES:
            continue
        template, left = _study(name), column - INPUTS_LEFT_OF_MARK
        pairs = workbook.grid(
            Area(sheet, row + 1, left, workbook.used_area(sheet).bottom, left + 1)
        )
        inputs = named_inputs([pair for pair in pairs if pair[0]])
        if not template.shape:
            found.append(Analysis(sheet, template, inputs, [], Codebook()))
            continue
        data, statements = (workbook.locate(each, sheet) for each in (DATA, STATEMENTS))
        if data is None or statements is None:
            raise UserError(
                f"{sheet} has lost its data sheet or its Variables sheet. Choose "
                "regbayes > Reconnect formulas."
            )
        if data.sheet not in tables:
            tables[data.sheet] = workbook.grid(workbook.used_area(data.sheet))
        codebook = read_codebook(workbook.grid(statements))
        table = tables[data.sheet]
        found.append(
            Analysis(sheet, template, inputs, table, codebook, data.sheet, statements.sheet)
        )
    order = list(workbook.book.sheets)
    return sorted(found, key=lambda analysis: order.index(analysis.sheet))


def _study(name: Cell) -> Template:
    if not isinstance(name, str) or name not in TEMPLATES:
        raise UserError(
            f"The workbook is of the template {name!r}, which this release of regbayes lacks. "
            "Upgrade regbayes."
        )
    return TEMPLATES[name]


def _is_format_2(workbook: Values) -> bool:
    """One of these names alone may be a user's own."""
    return {STUDY_NAME, "study_needs"} <= set(workbook.names)


def _of_format_2(workbook: Values) -> Analysis:
    template = _study(workbook.named(STUDY_NAME)[0][0])
    inputs = named_inputs_of(workbook, [*template.inputs, *FILTER_CELLS, "column_participant"])
    page = workbook.locate("headline")
    sheet = page.sheet if page else next(iter(workbook.book.sheets))
    if not template.shape:
        return Analysis(sheet, template, inputs, [], Codebook())
    if (area := workbook.locate(STUDY_TABLE)) is None:
        raise UserError("The workbook's data sheet has been deleted. Start from a new template.")
    table = workbook.grid(workbook.used_area(area.sheet))
    hidden = workbook.book.sheets[area.sheet].hidden_rows
    inputs[HIDDEN_ROWS] = float(
        sum(row[0] is not None for n, row in enumerate(table, 1) if n in hidden)
    )
    return Analysis(sheet, template, inputs, table, Codebook(), area.sheet)


def named_inputs_of(workbook: Values, names: Iterable[str]) -> dict[str, object]:
    """Formats 1 and 2 have a name of the whole workbook for each input."""
    return named_inputs(
        [
            [name, "" if row[0] is None else row[0]]
            for name in dict.fromkeys(names)
            if name in workbook.names
            for row in workbook.named(name)
        ]
    )
