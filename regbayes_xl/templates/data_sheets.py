"""The two sheets that analyses share: the user's table, and what the user says of it."""

from typing import Final

from regbayes_xl import tidy
from regbayes_xl.studies.frame.cells import FLAG, Cells
from regbayes_xl.studies.sheet import codebook as words
from regbayes_xl.studies.sheet import variables as shown
from regbayes_xl.templates import styles
from regbayes_xl.templates.fetching import Fetcher
from regbayes_xl.templates.input_pane import MOST_HEADERS
from regbayes_xl.templates.names import STATEMENTS
from regbayes_xl.templates.page import ROW_PIXELS
from regbayes_xl.templates.sheets import Sheet, address, top_left
from regbayes_xl.values import Grid
from regbayes_xl.workbook.addresses import Area

_PASTE_HERE: Final = {
    "validate": "any",
    "input_title": "Paste your table here",
    "input_message": (
        "Paste it as it is, with its header.\nThe Variables sheet shows what was read,\n"
        "and each analysis lets you choose its columns."
    ),
    "show_error": False,
}
_AS_READ: Final = {
    "headers": ("Column", shown.HEADER),
    "kinds": ("Read as", shown.KIND),
    "missing": ("Missing", shown.MISSING),
    "holds": ("Range or levels", shown.HOLDS),
}
_STATEMENT_PIXELS: Final = [130, 80, 130, 206, 104]
_LEFT, _TOP = len(_AS_READ) + 1, 3
_LEAST_ROWS, _SPARE_ROWS, _LEAST_FILTERS = 100, 20, 3
_SUBTITLE: Final = (
    "What holds for every analysis of these data. Nothing here changes the data sheet, and all of "
    "it may be left blank."
)
_HINTS: Final = {
    words.PARTICIPANT: "The column that says whose row it is, or none.",
    words.MISSING: "For every column, such as: 99; -99",
    words.WHERE: "Such as age>=18, acc=1 or diet!=C",
}
_EXAMPLES: Final = ("Choose its column", "", "", "1=low; 2=high", "99; -99, or none")


def data_sheet(name: str, grid: Grid) -> Sheet:
    sample = grid[:50]
    widths = [
        min(max(16 + 7 * max(len(str(row[at] or "")) for row in sample if at < len(row)), 80), 280)
        for at in range(max(map(len, sample), default=0))
    ]
    sheet = Sheet(name, widths, table=grid)
    if not grid:
        sheet.validations.append((sheet.area(1, 1), _PASTE_HERE))
    return sheet


def variables_sheet(name: str, table: Grid, codebook: tidy.Codebook) -> tuple[Sheet, Area]:
    """Also gives the cells that hold the user's statements."""
    sheet = Sheet(name, [box.pixels for _, box in _AS_READ.values()] + _STATEMENT_PIXELS)
    filters = [*codebook.where, *[""] * max(_LEAST_FILTERS - len(codebook.where), 1)]
    settings = [
        [words.PARTICIPANT, codebook.participant],
        [words.MISSING, words.codes_text(codebook.missing)],
        *([words.AND if at else words.WHERE, text] for at, text in enumerate(filters)),
    ]
    rows = words.variable_rows(codebook, table)
    rows += [[""] * len(words.HEADERS)] * max(_LEAST_ROWS - len(rows), _SPARE_ROWS)
    statements: Grid = [[*row] for row in (*settings, [], [], words.HEADERS, *rows)]
    area = sheet.area(_TOP, _LEFT, len(statements), len(words.HEADERS))
    fetcher = Fetcher(sheet, Cells(shown.variables_cells(table, statements)), reads_data=True)

    sheet.put(sheet.area(1, 1), "Variables", styles.TITLE)
    sheet.put(sheet.area(2, 1), _SUBTITLE, styles.SUBTITLE)
    status = fetcher.text("variables.status", shown.STATUS, fetcher.failure)
    banner = sheet.put(sheet.area(_TOP, 1, 3, len(_AS_READ)), status, styles.PARAGRAPH)
    flagged = f'=LEFT({address(top_left(banner))},1)="{FLAG[0]}"'
    sheet.highlights.append((banner, flagged, styles.ASKED))
    _settings(sheet, fetcher, settings)
    _variables(sheet, fetcher, rows, area.bottom - len(rows) + 1)
    sheet.define(STATEMENTS, area)
    fetcher.finish(shown.VARIABLES)

    sheet.row_pixels = dict.fromkeys(range(1, area.bottom + 1), ROW_PIXELS) | {1: 30, 2: 26}
    sheet.selected = sheet.area(_TOP, _LEFT + 1)
    sheet.printed = sheet.area(1, 1, area.bottom - _SPARE_ROWS, area.right)
    return sheet, area


def _settings(sheet: Sheet, fetcher: Fetcher, settings: list[list[str]]) -> None:
    for row, (label, value) in enumerate(settings, _TOP):
        sheet.put(sheet.area(row, _LEFT), label, styles.PLAIN)
        sheet.put(sheet.area(row, _LEFT + 1, 1, 2), value or None, styles.INPUT_TEXT)
        sheet.put(sheet.area(row, _LEFT + 3), _HINTS.get(label), styles.WIDE_HINT)
    participant = sheet.area(_TOP, _LEFT + 1)
    sheet.offer(participant, fetcher.choices("choices.participants", MOST_HEADERS))
    sheet.define("participant", participant)


def _variables(sheet: Sheet, fetcher: Fetcher, rows: list[list[str]], top: int) -> None:
    for column, (key, (header, _)) in enumerate(_AS_READ.items(), 1):
        is_count = key == "missing"
        sheet.put(
            sheet.area(top - 1, column), header, styles.COUNT_HEADER if is_count else styles.HEADER
        )
        cells = fetcher.fetch(f"variables.{key}", len(rows)).shown()
        sheet.put(
            sheet.area(top, column, len(rows)), cells, styles.COUNT if is_count else styles.ROW
        )
    for at, (header, example) in enumerate(zip(words.HEADERS, _EXAMPLES, strict=True)):
        sheet.put(sheet.area(top - 2, _LEFT + at), example or None, styles.HINT)
        sheet.put(sheet.area(top - 1, _LEFT + at), header, styles.HEADER)
        for row, cells_of_row in enumerate(rows, top):
            sheet.put(sheet.area(row, _LEFT + at), cells_of_row[at] or None, styles.STATEMENT)
    sheet.offer(sheet.area(top, _LEFT, len(rows)), fetcher.choices("choices.headers", MOST_HEADERS))
    sheet.offer(sheet.area(top, _LEFT + 1, len(rows)), tidy.KINDS)
    flagged = f'=LEFT($D{top},1)="{FLAG[0]}"'
    sheet.highlights += [
        (sheet.area(top, len(_AS_READ), len(rows)), flagged, styles.ASKED),
        (sheet.area(top, _LEFT, len(rows)), flagged, styles.ASKED_CELL),
    ]
