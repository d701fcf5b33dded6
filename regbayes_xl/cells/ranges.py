"""How ranges pair up."""

from collections.abc import Sequence
from itertools import chain
from typing import Final, NamedTuple

from regbayes_xl.cells.arguments import Argument, Fault, is_blank
from regbayes_xl.values import SHEET_ROWS, Cell, CellError, Grid, Omitted, Value, WholeColumns

MAX_CELLS: Final = 2**21
Shape = tuple[int, int]


class Refusal(Exception):
    """A problem that spoils the whole result."""

    def __init__(self, error: CellError, reason: str) -> None:
        super().__init__(reason)
        self.fault = Fault(error, reason)


class Block(NamedTuple):
    cells: list[Cell | Omitted]
    shape: Shape
    written_shape: Shape  # Differs for a whole column, which is cut after its last filled row.


def filled_height(grid: Grid) -> int:
    height, stride = len(grid), 4096
    while stride:
        tail = grid[max(height - stride, 0) : height]
        if tail and all(map(is_blank, tail[0])) and tail.count(tail[0]) == len(tail):
            height -= len(tail)
        else:
            stride //= 8
    return height


def as_blocks(values: Sequence[Value]) -> list[Block]:
    """Whole columns are all cut at the last row that any of them fills."""
    whole = [
        value
        for value in values
        if isinstance(value, WholeColumns) or (isinstance(value, list) and len(value) == SHEET_ROWS)
    ]
    height = max([1, *map(filled_height, whole)])
    blocks = []
    for value in values:
        if not isinstance(value, list):
            blocks.append(Block([value], (1, 1), (1, 1)))
            continue
        width = max(len(value[0]), 1) if value else 1
        is_whole = any(value is column for column in whole)
        rows = height if is_whole else max(len(value), 1)
        if rows * width > MAX_CELLS:
            raise too_many_cells(rows * width)
        cells: list[Cell | Omitted] = list(chain.from_iterable(value[:rows]))
        cells += [None] * (rows * width - len(cells))
        blocks.append(Block(cells, (rows, width), (SHEET_ROWS if is_whole else rows, width)))
    return blocks


def too_many_cells(count: int) -> Refusal:
    reason = f"This takes {count:,} cells; the limit is {MAX_CELLS:,}. Use smaller ranges."
    return Refusal(CellError.NUM, reason)


def sizes_text(arguments: Sequence[Argument], blocks: Sequence[Block]) -> str:
    return "; ".join(
        f"{argument.name} is {block.written_shape[0]:,} by {block.written_shape[1]:,}"
        for argument, block in zip(arguments, blocks, strict=True)
        if block.written_shape != (1, 1)
    )


def result_shape(arguments: Sequence[Argument], blocks: Sequence[Block]) -> Shape:
    shapes = sorted({block.written_shape for block in blocks} - {(1, 1)})
    row_and_column = len(shapes) == 2 and shapes[0][0] == 1 and shapes[1][1] == 1
    if len(shapes) > 1 and not row_and_column:
        raise Refusal(
            CellError.VALUE,
            f"The ranges do not pair up: {sizes_text(arguments, blocks)}. "
            "Use ranges of one shape, or a column against a row.",
        )
    rows, columns = zip((1, 1), *(block.shape for block in blocks), strict=True)
    return max(rows), max(columns)
