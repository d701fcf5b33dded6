"""The current value of every cell, while a workbook is being calculated."""

from functools import lru_cache
from itertools import chain, product
from operator import itemgetter
from typing import Final, NamedTuple, cast

from regbayes_xl.values import SHEET_COLUMNS, Cell, CellError, Grid
from regbayes_xl.workbook.addresses import Address, Area, Position
from regbayes_xl.workbook.engine.operands import Tall, Unevaluable, check_size
from regbayes_xl.workbook.model import Book

# A range that runs further than this past the last row in use is kept short.
_SPARE_ROWS: Final = 1000


class Pending(NamedTuple):
    """Stands in a cell until the formula at `owner` has been calculated."""

    owner: Address


class NotReady(Exception):
    """These formulas must be calculated first."""

    def __init__(self, owners: list[Address]) -> None:
        self.owners = owners


class Explained(NamedTuple):
    """Why one of our formulas gave an error, and the cell in which it did."""

    reason: str
    cell: Address | None


class Gathered(NamedTuple):
    """An area's cells, the first explanation among them, and whether any is `Cells.changed`."""

    grid: Grid
    explained: Explained | None
    changed: bool


State = Cell | Pending | Unevaluable


class Cells:
    def __init__(self, book: Book, arrays: dict[Address, Area]) -> None:
        self.arrays = arrays
        self.reasons: dict[Address, Explained] = {}
        self.states: dict[str, dict[Position, State]] = {}
        # Cells whose value is not the stored one, which the stored values of others rest on.
        self.changed: dict[str, set[Position]] = {name: set() for name in book.sheets}
        for name, sheet in book.sheets.items():
            self.states[name] = dict(sheet.constants)
            self.states[name].update((at, Pending(Address(name, *at))) for at in sheet.formulas)
        for owner, area in arrays.items():
            self.states[area.sheet].update(dict.fromkeys(area.positions(), Pending(owner)))
        self.used = {
            sheet: Area(
                sheet, 1, 1, *(max(map(itemgetter(axis), cells), default=1) for axis in (0, 1))
            )
            for sheet, cells in self.states.items()
        }
        # A table that many formulas look into is gathered once.
        self.grid = lru_cache(maxsize=32)(self._gather)

    def cell(self, address: Address) -> Cell:
        state = self.states[address.sheet].get(address[1:])
        if isinstance(state, Pending):
            raise NotReady([state.owner])
        if isinstance(state, Unevaluable):
            raise state.with_traceback(None)
        return state

    def trimmed(self, area: Area) -> Area:
        """Whole rows, without the columns after the last in use."""
        if area.width < SHEET_COLUMNS:
            return area
        return area._replace(right=self.used[area.sheet].right)

    def _gather(self, area: Area) -> Gathered:
        first_unused = max(self.used[area.sheet].bottom + 1, area.top + 1)
        is_tall = area.bottom > first_unused + _SPARE_ROWS
        rows = range(area.top, (first_unused if is_tall else area.bottom) + 1)
        columns = range(area.left, area.right + 1)
        check_size(len(rows), len(columns))
        state = self.states[area.sheet].get
        grid = [[state((row, column)) for column in columns] for row in rows]
        kinds = set(map(type, chain.from_iterable(grid)))
        if Pending in kinds:
            owners = (c.owner for c in chain.from_iterable(grid) if isinstance(c, Pending))
            raise NotReady(list(dict.fromkeys(owners)))
        if Unevaluable in kinds:
            problem = next(c for c in chain.from_iterable(grid) if isinstance(c, Unevaluable))
            raise problem.with_traceback(None)
        explained = None
        if CellError in kinds:
            addresses = (Address(area.sheet, row, column) for row in rows for column in columns)
            explained = next(filter(None, map(self.reasons.get, addresses)), None)
        cells = cast(Grid, grid)
        changed = self.changed[area.sheet]
        any_changed = bool(changed) and not changed.isdisjoint(product(rows, columns))
        return Gathered(Tall(cells, area.height) if is_tall else cells, explained, any_changed)
