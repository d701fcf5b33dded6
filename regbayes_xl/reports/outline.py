"""Reads a report's content from the cells that a workbook's outline names.

Users can write one, and release 0.1.0's templates have one. Without it, each sheet is a section.
"""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import PurePath
from typing import Final, Literal

from regbayes_xl.problems import UserError
from regbayes_xl.reports import chart_data
from regbayes_xl.reports.document import Block, Document, Entry, Figure, PrintedTable, Text
from regbayes_xl.reports.source import Source
from regbayes_xl.workbook.addresses import Address, Area
from regbayes_xl.workbook.charts import read_chart
from regbayes_xl.workbook.model import Sheet
from regbayes_xl.workbook.number_formats import format_value

TABLE_CELL_LIMIT: Final = 150_000
_BLANK: Final = Entry("")
_UNPRINTABLE: Final = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_STYLES: Final[dict[str, Literal["title", "headline", "heading", "paragraph"]]] = {
    "title": "title",
    "headline": "headline",
    "heading": "heading",
    "text": "paragraph",
}


def read_document(source: Source) -> Document:
    blocks: list[Block] = []
    parts = [(part.kind, part.area) for part in source.outline if part.area]
    for kind, area in parts:
        blocks += _blocks(source, kind, area)
    outlined = {area.sheet for _, area in parts}
    for sheet in source.sheets:
        wanted = sheet.name in source.asked_for or (sheet.visible and not parts)
        if wanted and sheet.name not in outlined:
            blocks += whole_sheet(source, sheet)
    blocks = list(_tidied(blocks))
    if not blocks:
        raise UserError(f"{source.label} has nothing to report.")
    require_room(blocks)
    titles = [block.text for block in blocks if isinstance(block, Text) and block.style == "title"]
    if not titles:
        titles = [_UNPRINTABLE.sub("", PurePath(source.label).stem)]
        blocks.insert(0, Text("title", titles[0]))
    return Document(titles[0], blocks)


def require_room(blocks: Sequence[Block]) -> None:
    cells = sum(len(b.rows) * len(b.rows[0]) for b in blocks if isinstance(b, PrintedTable))
    if cells > TABLE_CELL_LIMIT:
        raise UserError(
            f"The sheets' tables have {cells:,} cells, and the limit is {TABLE_CELL_LIMIT:,}. "
            "Export to .xlsx, or choose fewer sheets."
        )


def _blocks(source: Source, kind: str, area: Area) -> list[Block]:
    if kind == "charts":
        return list(_figures(source, area))
    rows = [row for row in _entries(source, area) if any(entry.text for entry in row)]
    if kind in _STYLES:
        return [Text(_STYLES[kind], entry.text) for row in rows for entry in row if entry.text]
    if kind == "facts":
        rows = [[row[0], *(entry for entry in row[1:] if entry.text)] for row in rows]
        return _table([row for row in rows if len(row) > 1], header=False)
    rows = [[e for e, head in zip(row, rows[0], strict=True) if head.text] for row in rows]
    return _table(rows, header=True) if len(rows) > 1 else []


def whole_sheet(source: Source, sheet: Sheet) -> list[Block]:
    """Runs of lone cells become paragraphs, and runs of fuller rows become tables."""
    blocks: list[Block] = [Text("heading", sheet.name)]
    area = source.calculated.used_area(sheet.name)
    rows = [
        [entry if sheet.shows(row, at) else _BLANK for at, entry in enumerate(line, start=1)]
        for row, line in enumerate(_entries(source, area), start=1)
        if row not in sheet.hidden_rows
    ]
    for filled, run in groupby(rows, lambda row: any(entry.text for entry in row)):
        lines = list(run) if filled else []
        while lines and len(texts := [entry.text for entry in lines[0] if entry.text]) == 1:
            if len(lines) > 1 and all(sum(bool(e.text) for e in line) == 1 for line in lines[:3]):
                break
            blocks.append(Text("paragraph", texts[0]))
            del lines[0]
        columns = [c for c in zip(*lines, strict=True) if any(entry.text for entry in c)]
        header = len(lines) > 1 and all(entry.number is None for entry in lines[0])
        blocks += _table([list(row) for row in zip(*columns, strict=True)], header=header)
    return [*blocks, *_figures(source, None, sheet.name)]


def _entries(source: Source, area: Area) -> list[list[Entry]]:
    book = source.book
    rows = []
    for row, line in enumerate(source.cells(area), area.top):
        entries = [_BLANK] * len(line)
        for at, value in enumerate(line):
            if value is not None and value != "":
                code = book.number_format(Address(area.sheet, row, area.left + at))
                text = _UNPRINTABLE.sub("", format_value(value, code, book.dates_from_1904))
                entries[at] = Entry(text.strip(), value if isinstance(value, float) else None)
        rows.append(entries)
    return rows


def _table(rows: list[list[Entry]], *, header: bool) -> list[Block]:
    width = max(map(len, rows), default=0)
    return (
        [PrintedTable([row + [_BLANK] * (width - len(row)) for row in rows], header)]
        if rows
        else []
    )


def _figures(source: Source, area: Area | None, sheet: str = "") -> Iterator[Figure]:
    for placed in source.charts:
        if area.holds(placed.corner) if area else placed.corner.sheet == sheet:
            root = deepcopy(source.package.xml(placed.part))
            chart_data.refresh(source, placed, root)
            if chart := read_chart(root):
                yield Figure(
                    chart, chart.title or f"{chart.y.title or 'y'} against {chart.x.title or 'x'}"
                )
            else:
                source.notes.append(
                    f"The chart at {placed.corner} is left out, because only plain scatter charts "
                    "can be redrawn. The .xlsx export keeps it."
                )


def _tidied(blocks: list[Block]) -> Iterator[Block]:
    """Drop headings with nothing under them."""
    for block, following in zip(blocks, [*blocks[1:], Text("heading", "")], strict=False):
        if not all(isinstance(b, Text) and b.style == "heading" for b in (block, following)):
            yield block
