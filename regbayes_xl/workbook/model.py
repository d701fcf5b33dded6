"""What a workbook holds, apart from its looks."""

from dataclasses import dataclass, field

from regbayes_xl.values import Cell
from regbayes_xl.workbook.addresses import Address, Area, Position


@dataclass(frozen=True, slots=True)
class CellFormula:
    """`text` is written for the cell `origin`; a shared formula's other cells shift it.

    An array formula fills `array`. If it `spills`, that is only the size it had when last saved.
    """

    text: str
    origin: Position
    array: Area | None = None
    spills: bool = False


@dataclass
class Sheet:
    """A formula's stored value, which may be stale, is in `stored` and never in `constants`."""

    name: str
    part: str = ""
    visible: bool = True
    constants: dict[Position, Cell] = field(default_factory=dict)
    formulas: dict[Position, CellFormula] = field(default_factory=dict)
    stored: dict[Position, Cell] = field(default_factory=dict)
    styles: dict[Position, int] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def shows(self, row: int, column: int) -> bool:
        return row not in self.hidden_rows and column not in self.hidden_columns


@dataclass(frozen=True)
class DefinedName:
    name: str
    text: str
    sheet: str | None = None


@dataclass(frozen=True)
class ListTable:
    """A range that was formatted as a table. `area` includes its header and totals rows."""

    area: Area
    columns: tuple[str, ...]
    header_rows: int
    totals_rows: int


@dataclass
class Book:
    """`tables` is keyed by lower-case name, and `number_formats` by a cell's style.

    `was_calculated` says that, by the file's own account, the stored values are current.
    """

    sheets: dict[str, Sheet] = field(default_factory=dict)
    names: list[DefinedName] = field(default_factory=list)
    tables: dict[str, ListTable] = field(default_factory=dict)
    number_formats: dict[int, str] = field(default_factory=dict)
    dates_from_1904: bool = False
    was_calculated: bool = False
    title: str = ""

    def number_format(self, cell: Address) -> str:
        return self.number_formats.get(self.sheets[cell.sheet].styles.get(cell[1:], 0), "General")
