"""Runs in Pyodide: between the values that xlwings Lite passes and those of the formulas.

Lite passes a blank cell as 0. A guard, IF(r=0,r&"",r), sends a blank as empty text and a zero as
"0". So a bare 0 may be either, and is refused wherever the two would give different results.
"""

from collections.abc import Sequence
from typing import Any, Final

from regbayes_xl.cells.arguments import Argument, Kind
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.values import OMITTED, Cell, CellError, Value

Rows = list[list[Any]]

_FROM_TEXT: Final[dict[str, Cell]] = {"0": 0.0} | {error.value: error for error in CellError}
# Lite can show only these as errors. Any other name would stay text, which SUM skips.
_SHOWN: Final = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")


class ZeroOrBlank(ValueError):
    """Excel shows #VALUE!, and this message beside the cell."""

    def __init__(self, argument: str) -> None:
        super().__init__(
            f"{argument} holds a 0 or a blank, and xlwings Lite cannot tell which. In place of a "
            'reference such as A1:A9, write IF(A1:A9=0,A1:A9&"",A1:A9). For a plain zero, '
            'write "0".'
        )


def call(name: str, given: Sequence[Rows | None]) -> Rows:
    """An argument is a list of rows, or None if it was left out."""
    formula = FORMULAS[name]
    given = [None if _is_null(rows) else _without_nulls(rows) for rows in given]
    try:
        _refuse_bare_zeros(name, given)
    except ZeroOrBlank as doubt:
        if name == "BF_WHY":
            return [[str(doubt)]]
        raise
    grid = formula(*map(_read, given)).grid
    return [[_error_text(c) if isinstance(c, CellError) else c for c in row] for row in grid]


def _is_null(value: object) -> bool:
    """From 0.28, Pyodide gives JavaScript's null as a JsNull, which our xlwings passes on."""
    return value is None or type(value).__name__ == "JsNull"


def _without_nulls(rows: Any) -> Rows:
    return [[None if _is_null(cell) else cell for cell in row] for row in rows]


def _refuse_bare_zeros(name: str, given: Sequence[Rows | None]) -> None:
    if name == "BF_WHY":
        name, given = str(given[0] and given[0][0][0]).strip('"=() ').upper(), given[1:]
    arguments = FORMULAS[name].arguments if name in FORMULAS else ()
    for argument, rows in zip(arguments, given, strict=False):
        zeros = (cell == 0 and cell is not False for row in rows or () for cell in row)
        if not _zero_is_blank(argument) and any(zeros):
            raise ZeroOrBlank(argument.name)


def _zero_is_blank(argument: Argument) -> bool:
    is_setting = argument.optional and not argument.data_set and argument.kind is not Kind.ANY
    return is_setting and argument.blank_is_default and argument.zero_is_default


def _read(rows: Rows | None) -> Value:
    if rows is None:
        return OMITTED
    grid = [
        [float(cell) if type(cell) is int else _FROM_TEXT.get(cell, cell) for cell in row]
        for row in rows
    ]
    return grid[0][0] if len(grid) == len(grid[0]) == 1 else grid


def _error_text(error: CellError) -> str:
    return error.value if error.value in _SHOWN else CellError.VALUE.value
