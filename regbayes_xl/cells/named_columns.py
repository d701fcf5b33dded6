"""Raw data in columns that pair up, each under its header."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regbayes.numerics.arrays import Index
from regbayes_xl.cells.arguments import Argument, Fault, Kind, is_blank
from regbayes_xl.cells.ranges import Block, Refusal, sizes_text
from regbayes_xl.cells.text import number_from_text
from regbayes_xl.values import Cell, CellError, Omitted


class Column(NamedTuple):
    """It can be hashed, so that formulas on the same data can share their work."""

    name: str
    values: tuple[float, ...] | tuple[str, ...]


def read_named(
    given: Sequence[tuple[Argument, Block]],
) -> tuple[dict[str, tuple[Column, ...]], Index]:
    """Each argument's columns, and the rows below the header that are not blank.

    An argument of words has labels. In one that takes any cell, a column has numbers or labels.
    """
    arguments, blocks = zip(*given, strict=True)
    for argument, block in given:
        for position, cell in enumerate(block.cells):
            if isinstance(cell, CellError):
                row = position // block.shape[1]
                raise _refusal(argument.required().read_cell(cell), row)
    if len({block.written_shape[0] for block in blocks}) > 1 or blocks[0].written_shape[0] < 2:
        sizes = sizes_text(arguments, blocks) or "these are single cells"
        reason = f"Give columns of the same length, each with its header: {sizes}."
        raise Refusal(CellError.VALUE, reason)

    columns = [
        (argument, block.cells[start :: block.shape[1]])
        for argument, block in given
        for start in range(block.shape[1])
    ]
    blank = np.array([[is_blank(cell) for cell in cells] for _, cells in columns])
    rows = np.flatnonzero(~blank[:, 1:].all(axis=0)) + 1
    if not len(rows):
        raise Refusal(CellError.NA, f"{arguments[0].name} is blank. {arguments[0].help}")
    found: dict[str, tuple[Column, ...]] = {argument.name: () for argument in arguments}
    for (argument, cells), gaps in zip(columns, blank, strict=True):
        name = _header(argument, cells[0], found[argument.name])
        if gaps[rows].any() and not argument.has_gaps:
            reason = f"{name} is blank. Fill in the cell, or clear the whole row."
            raise _refusal(Fault(CellError.NA, reason), rows[gaps[rows]][0])
        kept = [cells[row] for row in rows.tolist()]
        found[argument.name] += (Column(name, _values(argument, name, kept, rows)),)
    return found, rows


def _refusal(fault: Cell | Fault, row: int) -> Refusal:
    assert isinstance(fault, Fault)
    return Refusal(fault.error, f"In row {row + 1:,} of the range, {fault.reason}")


def _header(argument: Argument, cell: Cell | Omitted, earlier: Sequence[Column]) -> str:
    if not isinstance(cell, str) or is_blank(cell) or number_from_text(cell) is not None:
        reason = f"Each column of {argument.name} must start with its name. Include the header row."
        raise Refusal(CellError.VALUE, reason)
    name = cell.strip()
    if any(name.casefold() == other.name.casefold() for other in earlier):
        raise Refusal(CellError.VALUE, f'{argument.name} has two columns named "{name:.40}".')
    return name


def _values(
    argument: Argument, name: str, cells: list[Cell | Omitted], rows: Index
) -> tuple[float, ...] | tuple[str, ...]:
    if argument.kind is Kind.WORD:
        return _labels(cells)
    each = Argument(name, argument.help, optional=argument.has_gaps, zero_is_default=False)
    reading = each.read(cells)
    unread = sum(map(len, reading.faults.values()))
    if argument.kind is Kind.ANY and unread == len(cells) and all(map(_is_word, cells)):
        return _labels(cells)
    for fault, positions in reading.faults.items():
        raise _refusal(fault, rows[positions[0]])
    return tuple(reading.values.tolist())


def _is_word(cell: Cell | Omitted) -> bool:
    """Text such as "1,5" is not: a column of decimal commas must never become a category."""
    return any(map(str.isalpha, str(cell)))


def _labels(cells: list[Cell | Omitted]) -> tuple[str, ...]:
    """As in a spreadsheet's own comparisons, letter case makes no difference."""
    texts = [f"{cell:.15g}" if type(cell) is float else str(cell).strip() for cell in cells]
    spellings: dict[str, str] = {}
    return tuple(spellings.setdefault(text.casefold(), text) for text in texts)
