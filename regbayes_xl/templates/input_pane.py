"""The left of an analysis's page: its columns, then its settings, then those that few need."""

from collections.abc import Collection, Iterator
from typing import Any, Final

from regbayes_xl.studies import Outcome, Template
from regbayes_xl.studies.frame.cells import FLAG
from regbayes_xl.studies.frame.inputs import Input, Numbers, Texts
from regbayes_xl.studies.frame.template import WHERE, Group
from regbayes_xl.studies.sheet import boxes
from regbayes_xl.templates import styles
from regbayes_xl.templates.fetching import Fetcher
from regbayes_xl.templates.sheets import Options, Sheet
from regbayes_xl.values import Cell
from regbayes_xl.workbook.addresses import Area

# It is a fact about the data set, and so has its cell on the Variables sheet.
PARTICIPANT: Final = "column_participant"
MOST_HEADERS: Final = 200
_LABEL, _CELL, _IN_USE, _HINT = 1, 2, 3, 4
_COLUMNS_IN_A_STACK, _FILTERS_IN_A_STACK = 3, 2
_ABOUT_THE_DESIGN: Final = ("design", "within", "holds", "measure")
_LEADING_SLOTS, _ADVICE_ROWS = 3, 3


def _page_groups(template: Template, in_use: Collection[str]) -> Iterator[Group]:
    slots = [entry for entry in template.column_inputs.values() if entry.name != PARTICIPANT]
    rare = [entry for entry in slots[_LEADING_SLOTS:] if entry.name not in in_use]
    rare = rare if len(rare) > 1 else []
    design = [entry for entry in template.option_inputs if entry.name in _ABOUT_THE_DESIGN]
    others = [entry for entry in template.option_inputs if entry.name not in _ABOUT_THE_DESIGN]
    if template.shape:
        yield Group("Your columns", [*(entry for entry in slots if entry not in rare), *design])
    yield from template.groups
    if template.shape:
        yield Group("Rows to keep", [WHERE])
        yield Group("For other kinds of table", [*rare, *others])


class InputPane:
    """The columns that the outcome or the worked `example` uses are among the first."""

    def __init__(self, sheet: Sheet, fetcher: Fetcher, outcome: Outcome, example: Outcome) -> None:
        self._sheet, self._fetcher, self._outcome = sheet, fetcher, outcome
        in_use = {*outcome.typed, *outcome.given.used, *example.given.used}
        self._groups = list(_page_groups(outcome.template, in_use))
        self._has_told_of_lists = False

    def ask(self, area: Area, entry: Input[Any], style: Options, blank: Cell = None) -> None:
        """An input's cell, or its column of cells if it is a list."""
        values = [*self._typed(entry), *[blank] * area.height]
        self._sheet.define(entry.name, area._replace(right=area.left))
        for row, value in zip(range(area.top, area.bottom + 1), values, strict=False):
            self._sheet.put(area._replace(top=row, bottom=row), value, style)
            self._fetcher.send(entry.name, self._sheet.area(row, area.left), value)

    def _typed(self, entry: Input[Any]) -> list[Any]:
        typed = self._outcome.typed.get(entry.name, self._outcome.refused.get(entry.name))
        return list(typed) if isinstance(typed, tuple | list) else [] if typed is None else [typed]

    def groups(self, top: int, rows: int) -> int:
        """Gives the first row that is still free. Groups stand apart if `rows` leave room."""
        sheet, template, row = self._sheet, self._outcome.template, top
        own = {entry.name for group in template.groups for entry in group.inputs}
        leading = self._groups[: -1 if template.shape else None]
        needed = sum(2 + sum(map(self._height, group.inputs)) for group in leading)
        gap = 1 if needed - 1 <= rows else 0
        for group in self._groups:
            has_values = any(entry.name in own for entry in group.inputs)
            short = has_values and boxes.GROUP_HEADING.holds(group.heading)
            sheet.put(sheet.area(row, _LABEL, 1, 2 if short else 4), group.heading, styles.HEADING)
            if short:
                sheet.put(sheet.area(row, _IN_USE), "In use", styles.COLUMN_HEADING)
                sheet.put(sheet.area(row, _HINT), None, styles.HEADING)
            row += 1
            for entry in group.inputs:
                (self._setting if entry.name in own else self._choice)(row, entry)
                row += self._height(entry)
            row += gap
        flagged = f'=OR(LEFT($C{top},1)="{FLAG[0]}",LEFT($D{top},1)="{FLAG[0]}")'
        sheet.highlights.append((sheet.area(top, _CELL, row - top), flagged, styles.ASKED_CELL))
        sheet.highlights.append((sheet.area(top, _IN_USE, row - top, 2), flagged, styles.ASKED))
        sheet.selected = sheet.area(top + 1, _CELL)
        return row - gap

    def _height(self, entry: Input[Any]) -> int:
        if not isinstance(entry.kind, Texts):
            return 1
        least = _FILTERS_IN_A_STACK if entry is WHERE else _COLUMNS_IN_A_STACK
        return max(least, len(self._typed(entry)) + 1)

    def _label(self, row: int, entry: Input[Any]) -> None:
        label = self._fetcher.fetch(f"page.input.{entry.name}.label").shown(f'"{entry.label}"')
        self._sheet.put(self._sheet.area(row, _LABEL), label, styles.PLAIN)

    def _setting(self, row: int, entry: Input[Any]) -> None:
        sheet, fetch, prefix = self._sheet, self._fetcher.fetch, f"page.input.{entry.name}."
        self._label(row, entry)
        self.ask(sheet.area(row, _CELL), entry, styles.INPUT)
        sheet.put(sheet.area(row, _IN_USE), fetch(prefix + "used").shown(), styles.IN_USE)
        sheet.put(sheet.area(row, _HINT), fetch(prefix + "note").shown(), styles.HINT)
        sheet.define(f"{entry.name}_used", fetch(f"input.{entry.name}.used").area)
        tip = "" if boxes.HINT.holds(entry.hint) else entry.hint
        sheet.offer(sheet.area(row, _CELL), entry.kind.words, tip)

    def _choice(self, row: int, entry: Input[Any]) -> None:
        """Something about the table, which is typed as text and echoed in words."""
        sheet, rows = self._sheet, self._height(entry)
        cells = sheet.area(row, _CELL, rows)
        self._label(row, entry)
        self.ask(cells, entry, styles.INPUT_TEXT)
        note = self._fetcher.fetch(f"page.input.{entry.name}.note")
        sheet.put(sheet.area(row, _IN_USE), note.shown(), styles.WIDE_HINT)
        if entry in self._outcome.template.column_inputs.values():
            sheet.offer(cells, self._fetcher.choices("choices.headers", MOST_HEADERS))
            if rows > 1 and not self._has_told_of_lists:
                self._has_told_of_lists = True
                more = "One column in a cell, or several: age, sex or q1:q20"
                sheet.put(sheet.area(row + 1, _IN_USE), more, styles.WIDE_HINT)
        else:
            tip = "" if boxes.WIDE_HINT.holds(entry.hint) else entry.hint
            sheet.offer(cells, entry.kind.words, tip)

    def lists(self, top: int) -> int:
        sheet, template = self._sheet, self._outcome.template
        sheet.put(sheet.area(top, _LABEL, 1, 4), template.lists.heading, styles.HEADING)
        sheet.put(
            sheet.area(top + 1, _LABEL, _ADVICE_ROWS, 4), template.lists_advice, styles.ADVICE
        )
        row = bottom = top + 1 + _ADVICE_ROWS
        for column, entry in enumerate(template.lists.inputs, _CELL):
            assert isinstance(entry.kind, Numbers)
            sheet.put(sheet.area(row, column), entry.label, styles.LIST_HEADER)
            self.ask(sheet.area(row + 1, column, entry.kind.most), entry, styles.INPUT)
            bottom = max(bottom, row + 1 + entry.kind.most)
        return bottom
