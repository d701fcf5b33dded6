"""SPSS and Stata files: the values as they are coded, and what the file says of them."""

import io
from collections import Counter
from typing import Any, Final

import pyreadstat

from regbayes_xl.data_files.formats import Format, damaged
from regbayes_xl.data_files.grids import as_cell, require_room
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import Codebook, Variable
from regbayes_xl.tidy.reading.splitting import CELL_LIMIT
from regbayes_xl.tidy.reading.text import text_of
from regbayes_xl.values import Cell, Grid

# A longer label is a question's wording, which would not do as a name in a sentence.
_NAME_LETTERS: Final = 40
_DAMAGE: Final = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError)


def labelled_grid(data: bytes, name: str, kind: Format) -> tuple[Grid, Codebook]:
    def read(**options: Any) -> Any:
        file = io.BytesIO(data)
        try:
            if kind is Format.STATA:  # Its missing codes are never values, so they come as blanks.
                return pyreadstat.read_dta(file, output_format="dict", **options)
            return pyreadstat.read_sav(file, output_format="dict", user_missing=True, **options)
        except _DAMAGE as error:
            raise damaged(name, kind) from error

    _, about = read(metadataonly=True)
    width = len(about.column_names)
    require_room(width, about.number_rows or 0)
    # A file need not state its length.
    columns, about = read(row_limit=CELL_LIMIT // max(width, 1) + 1)
    cells = {header: list(map(as_cell, values)) for header, values in columns.items()}
    height = max(map(len, cells.values()), default=0)
    require_room(width, height)
    if not height:
        raise UserError(f"{name} is empty.")
    titles = Counter(about.column_labels)
    variables = []
    for header, title in zip(about.column_names, about.column_labels, strict=True):
        usable = title and titles[title] == 1 and len(title) <= _NAME_LETTERS
        missing = _missing_codes(cells[header], about.missing_ranges.get(header, ()))
        labels = _labels(about.variable_value_labels.get(header, {}), missing)
        variable = Variable(header, "", title.strip() if usable else "", labels, missing or None)
        if variable != Variable(header):
            variables.append(variable)
    grid: Grid = [list(cells), *map(list, zip(*cells.values(), strict=True))]
    return grid, Codebook(variables=tuple(variables))


def _missing_codes(cells: list[Cell], ranges: list[dict[str, Any]]) -> tuple[str, ...]:
    """A range of codes stands for those of its values that occur."""
    codes = [each["lo"] for each in ranges if each["lo"] == each["hi"]]
    for each in ranges:
        if each["lo"] != each["hi"]:
            numbers = {cell for cell in cells if isinstance(cell, float)}
            codes += sorted(number for number in numbers if each["lo"] <= number <= each["hi"])
    return tuple(dict.fromkeys(text_of(as_cell(code)) for code in codes if code != ""))


def _labels(stated: dict[Any, str], missing: tuple[str, ...]) -> dict[str, str]:
    labels = {text_of(as_cell(level)): label.strip() for level, label in stated.items()}
    labels = {level: label for level, label in labels.items() if label and level not in missing}
    # Two codes stay two levels, even if they share a label.
    times = Counter(labels.values())
    return {
        level: label if times[label] == 1 else f"{label} ({level})"
        for level, label in labels.items()
    }
