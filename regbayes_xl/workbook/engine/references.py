"""Finds the cells that a reference, a name or a table's column stands for."""

import re
from typing import Final

from regbayes_xl.values import SHEET_COLUMNS, SHEET_ROWS, CellError
from regbayes_xl.workbook.addresses import Address, Area, Position
from regbayes_xl.workbook.engine.operands import Unevaluable
from regbayes_xl.workbook.engine.syntax import Edge, Reference, TableReference
from regbayes_xl.workbook.model import Book, DefinedName

_BRACKETED: Final = re.compile(r"\[((?:'.|[^\]'])*)\]", re.DOTALL)


class References:
    def __init__(self, book: Book) -> None:
        self._sheets = {name.lower(): name for name in book.sheets}
        self._names = {(name.sheet, name.name.lower()): name for name in book.names}
        self._tables = book.tables

    def sheet(self, name: str) -> str | None:
        return self._sheets.get(name.lower())

    def name(self, name: str, sheet: str | None) -> DefinedName | None:
        """A sheet's own name hides the workbook's."""
        return self._names.get((sheet, name.lower())) or self._names.get((None, name.lower()))

    def area(self, reference: Reference, here: str, shift: Position) -> Area | CellError:
        sheet = self.sheet(reference.sheet or here)
        if not self._sheets:
            raise Unevaluable("refers to cells, and there is no workbook here: type their values")
        if sheet is None:
            return CellError.REF
        top, bottom = _span(reference.top, reference.bottom, shift[0], SHEET_ROWS)
        left, right = _span(reference.left, reference.right, shift[1], SHEET_COLUMNS)
        return Area(sheet, top, left, bottom, right)

    def whole_table(self, name: str) -> Area | None:
        table = self._tables.get(name.lower())
        return table.area if table else None

    def table_area(self, reference: TableReference, here: Address) -> Area | CellError:
        table = self._tables.get(reference.table.lower()) or next(
            (t for t in self._tables.values() if not reference.table and t.area.holds(here)), None
        )
        if table is None:
            return CellError.REF
        selection = reference.selection.strip()
        items = ["#this row"] if selection.startswith("@") else []
        selection = selection.removeprefix("@")
        if selection:
            items += _BRACKETED.findall(selection) if selection[0] == "[" else [selection]
        area = table.area
        top, bottom = area.top + table.header_rows, area.bottom - table.totals_rows
        spans = {
            "#all": (area.top, area.bottom),
            "#data": (top, bottom),
            "#headers": (area.top, top - 1),
            "#totals": (bottom + 1, area.bottom),
            "#this row": (here.row, here.row),
        }
        headers = {name.lower(): area.left + at for at, name in enumerate(table.columns)}
        rows, columns = [], []
        for item in map(str.lower, items):
            if item == "#this row" and not top <= here.row <= bottom:
                return CellError.VALUE
            if item in spans:
                rows.append(spans[item])
            elif (header := re.sub("'(.)", r"\1", item)) in headers:
                columns.append(headers[header])
            else:
                raise Unevaluable(f"refers to [{item}], which is no column of {reference.table}")
        if rows:
            top, bottom = min(first for first, _ in rows), max(last for _, last in rows)
        left, right = min(columns, default=area.left), max(columns, default=area.right)
        return Area(area.sheet, top, left, bottom, right) if top <= bottom else CellError.REF


def _span(first: Edge, last: Edge, shift: int, size: int) -> tuple[int, int]:
    """Relative references wrap round the sheet, which is how a name looks up or to the left."""
    start = first.number if first.fixed else (first.number + shift - 1) % size + 1
    end = last.number if last.fixed else (last.number + shift - 1) % size + 1
    return (start, end) if start <= end else (end, start)
