"""What the readers of typed files share: cells, and a grid within the limit."""

import math
from collections.abc import Iterable
from datetime import datetime, time
from typing import Any

from regbayes_xl.problems import UserError
from regbayes_xl.tidy.reading.splitting import CELL_LIMIT
from regbayes_xl.values import Cell, CellError, Grid


def as_cell(value: Any) -> Cell:
    if value is None or isinstance(value, bool | CellError):
        return value
    if isinstance(value, int | float):
        if abs(value) < 1e308:
            return float(value)
        return None if isinstance(value, float) and math.isnan(value) else CellError.NUM
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value).strip() or None


def require_room(width: int, height: int) -> None:
    if width * height > CELL_LIMIT:
        raise UserError(f"The table has more than the limit of {CELL_LIMIT:,} cells.")


def squared(rows: Iterable[list[Cell]]) -> Grid:
    """Without the blanks at the ends of the rows and of the table."""
    grid: Grid = []
    width = height = 0
    for row in rows:
        while row and row[-1] is None:
            row.pop()
        grid.append(row)
        width, height = max(width, len(row)), len(grid) if row else height
        require_room(width, height)
    del grid[height:]
    for row in grid:
        row += [None] * (width - len(row))
    return grid
