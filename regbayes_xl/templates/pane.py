"""A column of the page, in which a study's sections are stacked."""

import math
from typing import Final

from xlsxwriter.utility import xl_rowcol_to_cell

from regbayes_xl.studies.frame.cells import prefix_of
from regbayes_xl.studies.frame.figures import Figure
from regbayes_xl.studies.frame.findings import (
    Call,
    Facts,
    Headline,
    Prose,
    Section,
    Statements,
    Table,
)
from regbayes_xl.templates import styles
from regbayes_xl.templates.book import Book, Plot
from regbayes_xl.templates.sheets import Formula, Options, Sheet, corners
from regbayes_xl.values import Cell
from regbayes_xl.workbook.addresses import Area

ROW_PIXELS: Final = 17
CHART_ROWS: Final = 16
_TAG_PIXELS: Final = 13
# Arial's letters average under this many pixels at 9 points.
_LETTER_PIXELS: Final = 5.7
# How much longer than in the worked example a text may grow.
_GROWTH: Final = 1.7
_SPANS: Final = {2: (1, 5), 3: (1, 2, 3), 4: (1, 1, 2, 2), 5: (1, 1, 1, 1, 2), 6: (1,) * 6}


def first_cell(area: Area) -> str:
    return str(xl_rowcol_to_cell(*corners(area)[:2], row_abs=True, col_abs=True))


class Pane:
    def __init__(self, book: Book, sheet: Sheet, left: int, columns: int, row: int = 1) -> None:
        self.book, self.sheet, self.row = book, sheet, row
        self._left, self._columns = left, columns
        self._pixels = sheet.column_pixels[left - 1 : left - 1 + columns]

    def take(self, rows: int = 1) -> Area:
        self.row += rows
        return self.sheet.area(self.row - rows, self._left, rows, self._columns)

    def put(self, content: Cell | Formula, style: Options, rows: int = 1) -> Area:
        return self.sheet.put(self.take(rows), content, style)

    def split(self, *spans: int, rows: int = 1) -> list[Area]:
        line, starts = self.take(rows), [sum(spans[:at]) for at in range(len(spans))]
        return [
            self.sheet.area(line.top, line.left + start, rows, span)
            for start, span in zip(starts, spans, strict=True)
        ]

    def across(self, *cells: tuple[int, Cell | Formula, Options], rows: int = 1) -> list[Area]:
        areas = self.split(*(span for span, _, _ in cells), rows=rows)
        return [self.sheet.put(area, *cell[1:]) for area, cell in zip(areas, cells, strict=True)]

    def text(self, name: str, letters: float, style: Options = styles.PARAGRAPH) -> Area:
        size = float(style["font_size"]) / 9  # type: ignore[arg-type]
        lines = math.ceil(letters * _LETTER_PIXELS * size / sum(self._pixels))
        return self.put(
            self.book.text(name, int(1.3 * letters)), style, math.ceil(lines * size * 0.95)
        )

    def section(self, section: Section, chart_rows: int = CHART_ROWS) -> None:
        prefix = prefix_of(section)
        self.put(self.book.fetch(prefix + "title").shown(), styles.HEADING)
        match section:
            case Prose():
                self.text(prefix + "text", section.letters or _GROWTH * len(section.text))
            case Statements():
                self._statements(section, prefix)
            case Facts():
                self._facts(section, prefix)
            case Table():
                self._table(section, prefix)
            case Figure():
                # A tall chart has a line for each of its tags, above its axis and legend.
                tags = sum(series.tag == "left" for series in section.series)
                rows = 7 + math.ceil(tags * _TAG_PIXELS / ROW_PIXELS)
                self._figure(section, prefix, rows if section.tall else chart_rows)
        self.row += 1

    def _statements(self, section: Statements, prefix: str) -> None:
        labels, texts = (
            self.book.fetch(prefix + k, len(section.rows)) for k in ("labels", "texts")
        )
        for at, (_, text) in enumerate(section.rows):
            letters = min(max(_GROWTH * len(text), 100), 255)
            self.across(
                (1, labels.row(at).shown(), styles.ROW_TEXT),
                (5, texts.row(at).shown(), styles.ROW_TEXT),
                rows=math.ceil(letters * _LETTER_PIXELS / sum(self._pixels[1:])),
            )

    def _facts(self, section: Facts, prefix: str) -> None:
        for main in section.main:
            self._main_result(main, f"{prefix}{main.name}.")
        count = len(section.rows) + section.spare
        columns = [self.book.fetch(prefix + key, count) for key in ("labels", "values", "notes")]
        for at in range(count):
            label, value, note = (column.row(at).shown() for column in columns)
            self.across(
                (1, label, styles.ROW), (1, value, styles.ROW_VALUE), (4, note, styles.ROW_REMARK)
            )

    def _main_result(self, main: Headline, prefix: str) -> None:
        """Where no formula applies, or no cell can hold its result, the study's own is shown."""
        label, form, shown, note = (
            self.book.fetch(prefix + k) for k in ("label", "form", "shown", "note")
        )
        text = f'IFERROR({shown},"")'
        for number, call in reversed(list(enumerate(main.calls, 1))):
            text = f"IF(COUNTIF({form},{number}),{self._typed(call)},{text})"
        _, cell, _ = self.across(
            (1, label.shown(), styles.ROW),
            (1, Formula(text, shown.values), styles.MAIN_VALUE),
            (4, note.shown(), styles.ROW_REMARK),
        )
        self.book.name(main.name, cell)
        for least, style in [styles.NEARLY_CERTAIN] * main.is_probability + styles.THREE_FIGURES:
            self.sheet.highlights.append((cell, f"={first_cell(cell)}>={least:.6G}", style))

    def _typed(self, call: Call) -> str:
        inputs = self.book.study.inputs
        arguments = ",".join(name + "_used" * (name in inputs) for name in call.arguments.split())
        return f"{call.function}({arguments})" if call.function != "1/" else f"1/{arguments}"

    def _table(self, table: Table, prefix: str) -> None:
        rows, book = len(table) + table.spare, self.book
        spans = list(enumerate(_SPANS[len(table.columns)], 1))
        self.across(
            *(
                (
                    span,
                    book.fetch(f"{prefix}{at}.header").shown(),
                    styles.HEADER_RIGHT if at > 1 else styles.HEADER,
                )
                for at, span in spans
            )
        )
        for row in range(rows):
            self.across(
                *(
                    (
                        span,
                        book.fetch(f"{prefix}{at}.cells", rows).row(row).shown(),
                        styles.ROW_NUMBER if at > 1 else styles.ROW,
                    )
                    for at, span in spans
                )
            )
        if table.note:
            self.text(prefix + "note", _GROWTH * len(table.note), styles.CAPTION)

    def _figure(self, figure: Figure, prefix: str, rows: int) -> None:
        series = []
        for each in figure.series:
            room = each.room or max(len(each.x), 1)
            counts = {"legend": 1, "x": room, "y": room}
            counts |= dict.fromkeys(("below", "above") * bool(each.bars), room)
            series.append(
                {
                    part: self.book.plotted(f"{prefix}{each.key}.{part}", n)
                    for part, n in counts.items()
                }
            )
        self.book.plots.append(Plot(self.take(rows), figure, series))
        self.put(
            self.book.text(prefix + "caption", 500),
            styles.CAPTION,
            4 if sum(self._pixels) < 600 else 2,
        )
