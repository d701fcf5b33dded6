"""The workbook being exported: calculated, and with the user's choice of sheets."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Final, NamedTuple

from regbayes_xl.problems import UserError
from regbayes_xl.reports.dependence import Dependence
from regbayes_xl.templates.reading import analyses, marked_sheets
from regbayes_xl.values import Grid, Result
from regbayes_xl.workbook.addresses import Address, Area
from regbayes_xl.workbook.charts import PlacedChart, placed_charts
from regbayes_xl.workbook.engine import Calculated, Unevaluable
from regbayes_xl.workbook.model import DefinedName
from regbayes_xl.workbook.package import Package, reporting_damage
from regbayes_xl.workbook.reading import read_book

_OUTLINE_NAME: Final = re.compile(r"report_(\d+)_(title|headline|heading|text|facts|table|charts)")


@contextmanager
def stopping_at_unknowns(result: Address | None = None) -> Iterator[None]:
    try:
        yield
    except Unevaluable as problem:
        feeds = f" It feeds {result}." if result and result != problem.cell else ""
        raise UserError(
            f"Nothing was exported: {problem}{feeds} Correct it, replace it with its value, or "
            "recalculate and save the workbook in Excel or LibreOffice, with regbayes installed."
        ) from None


class Part(NamedTuple):
    """One entry of a template's outline. `area` is None if its cells have been deleted."""

    order: int
    kind: str
    name: str
    area: Area | None


class Source:
    def __init__(self, xlsx: bytes, label: str, sheets: Sequence[str]) -> None:
        self.label = label
        self.package = Package(xlsx, label)
        self.book = read_book(self.package)
        self.asked_for = [self._sheet_named(name) for name in sheets]
        # A document is made from the findings, and needs none of our sheets' thousands of formulas.
        self.marked = marked_sheets(self.book)
        self.calculated = Calculated(self.book, on_demand=self.marked)
        with stopping_at_unknowns():
            self.analyses = analyses(self.calculated)
        kept = self.asked_for or self._without_raw_data()
        self.sheets = [sheet for sheet in self.book.sheets.values() if sheet.name in kept]
        self.left_out = self.book.sheets.keys() - set(kept)
        self.notes = list(self._notes_on_stored_values())

    def _without_raw_data(self) -> Collection[str]:
        """Any sheet beside an analysis of a table may hold the user's data."""
        data = {each.data_sheet for each in self.analyses if each.data_sheet}
        if not data:
            return self.book.sheets.keys()
        if self.marked:
            return {each.sheet for each in self.analyses}
        # In format 2 the one analysis has several sheets.
        return self.book.sheets.keys() - data

    def _notes_on_stored_values(self) -> Iterator[str]:
        if cell := self.calculated.out_of_date:
            where = f"the value stored in {cell}" if cell.sheet not in self.left_out else "a value"
            yield (
                f"In {self.label}, {where} does not follow from the cells that it reads, "
                "so every formula was calculated afresh."
            )
        if cells := [cell for cell in self.calculated.disputed if cell.sheet not in self.left_out]:
            more = f" and {len(cells) - 1:,} more" if len(cells) > 1 else ""
            yield (
                f"Spreadsheets can differ on {cells[0]}{more}. The export has what yours stored,"
                " where regbayes would calculate otherwise."
            )

    def _sheet_named(self, wanted: str) -> str:
        for name in self.book.sheets:
            if name.casefold() == wanted.casefold():
                return name
        known = ", ".join(self.book.sheets)
        raise UserError(f"{self.label} has no sheet named {wanted!r}. It has: {known}.")

    @cached_property
    def outline(self) -> list[Part]:
        """What a template puts in its report, in order. Other workbooks have no outline."""
        names = (_OUTLINE_NAME.fullmatch(name.lower()) for name in self.calculated.names)
        parts = sorted(
            Part(int(name[1]), name[2], name[0], self.calculated.locate(name[0]))
            for name in filter(None, names)
        )
        return [part for part in parts if not part.area or part.area.sheet not in self.left_out]

    @cached_property
    def charts(self) -> list[PlacedChart]:
        with reporting_damage(self.label):
            return [chart for sheet in self.sheets for chart in placed_charts(self.package, sheet)]

    def cells(self, area: Area) -> Grid:
        """An area's values, down to the sheet's last row in use at most."""
        last = self.calculated.used_area(area.sheet).bottom
        return self.calculated.grid(area._replace(bottom=max(area.top, min(area.bottom, last))))

    def named_values(self, skipping: Sequence[str] = ()) -> Iterator[tuple[str, Grid]]:
        """A name that belongs to one sheet is given as Sheet!name."""
        elsewhere = Dependence(self.book, self.left_out)
        for name in self.book.names:
            if (
                name.name.lower().startswith("_xl")
                or name.name in skipping
                or elsewhere.is_lost(name)
            ):
                continue
            key = name.name if name.sheet is None else f"{name.sheet}!{name.name}"
            yield key, self.value_of(name).grid

    def value_of(self, name: DefinedName) -> Result:
        try:
            return self.calculated.evaluate(name.name, name.sheet or "")
        except Unevaluable as problem:
            if problem.cell:
                raise
            raise UserError(f"Nothing was exported: the name {name.name} {problem.why}.") from None
