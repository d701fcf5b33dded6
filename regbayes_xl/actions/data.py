"""Reads a user's data files, for a new workbook or an open one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

from regbayes_xl.tidy import Choices, Codebook, Shape
from regbayes_xl.values import SHEET_COLUMNS, SHEET_ROWS, Grid

# The most that a data sheet takes, since a spreadsheet sends all of it at each edit.
SHARED_CELLS: Final = 1_000_000


class DataFiles(NamedTuple):
    """`options` are the settings that are about the files, and so have no cell."""

    paths: Sequence[Path] = ()
    sheet: str | None = None
    options: Mapping[str, str] = {}


def file_options(settings: Mapping[str, str]) -> dict[str, str]:
    from regbayes_xl.data_files import OPTIONS

    return {option.name: settings[option.name] for option in OPTIONS if option.name in settings}


def is_too_large(table: Grid) -> bool:
    widths = list(map(len, table))
    return (
        sum(widths) > SHARED_CELLS
        or len(table) > SHEET_ROWS
        or max(widths, default=0) > SHEET_COLUMNS
    )


def read_data(
    files: DataFiles, shape: Shape[Any] | None = None, choices: Choices | None = None
) -> tuple[Grid, Codebook]:
    """The table, and what its files say of their columns."""
    from regbayes_xl import data_files

    choices = choices or Choices()
    choices = Choices(choices.columns, choices.where, {**choices.options, **files.options})
    return data_files.read_data(files.paths, shape, choices, files.sheet)
