"""Reads a user's data files, for a new workbook or an open one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from regbayes_xl.tidy import Choices, Codebook, Shape
from regbayes_xl.values import Grid


class DataFiles(NamedTuple):
    """`options` are the settings that are about the files, and so have no cell."""

    paths: Sequence[Path] = ()
    sheet: str | None = None
    options: Mapping[str, str] = {}


def file_options(settings: Mapping[str, str]) -> dict[str, str]:
    from regbayes_xl.data_files import OPTIONS

    return {option.name: settings[option.name] for option in OPTIONS if option.name in settings}


def read_data(files: DataFiles, shape: Shape[Any], choices: Choices) -> tuple[Grid, Codebook]:
    """The table, and what its files say of their columns."""
    from regbayes_xl import data_files

    choices = Choices(choices.columns, choices.where, {**choices.options, **files.options})
    return data_files.read_data(files.paths, shape, choices, files.sheet)
