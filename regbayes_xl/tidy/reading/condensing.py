"""A small table that stands for a large one. Rows above its header say how it is to be read."""

import json
from collections.abc import Mapping
from typing import Final, NamedTuple, cast

from regbayes_xl.problems import UserError
from regbayes_xl.tidy.choices import Account
from regbayes_xl.tidy.reading.layout import is_blank
from regbayes_xl.tidy.reading.text import text_of
from regbayes_xl.values import CELL_LETTERS, Cell, Grid

# Saved workbooks hold these words.
_TITLE: Final = "Condensed from a larger table"
_ORIGINAL: Final = "The original"
_COLUMN, _SETTING, _LEFT_OUT, _NOTE, _WARNING = "Column", "Setting", "Left out", "Note", "Warning"
_STEP: Final = "For the method"
_BUNDLED: Final = "Each cell lists many rows"

# A spreadsheet sends a few long cells far sooner than many short ones.
_MOST_PLAIN_ROWS: Final = 50_000
_LONGEST_NUMBER: Final = 24


class Condensed(NamedTuple):
    """`rows` begin with the header, and `roles` names what each of its columns is."""

    roles: tuple[str, ...]
    rows: Grid
    options: Mapping[str, str] = {}


class Preamble(NamedTuple):
    """What stands above a condensed table, whose header has the index `header`."""

    header: int
    is_bundled: bool
    columns: dict[str, list[str]]
    options: dict[str, str]
    summary: str
    notes: list[str]
    warnings: list[str]
    left_out: list[str]
    steps: list[str]


def with_preamble(condensed: Condensed, account: Account) -> Grid:
    rows: Grid = [[_TITLE], [_ORIGINAL, account.summary]]
    rows += [[_LEFT_OUT, sentence] for sentence in account.left_out]
    rows += [[_NOTE, sentence] for sentence in account.notes]
    rows += [[_STEP, sentence] for sentence in account.steps]
    rows += [[_WARNING, sentence] for sentence in account.warnings]
    rows += [[_COLUMN, f"{role}=#{at}"] for at, role in enumerate(condensed.roles, 1)]
    rows += [[_SETTING, f"{name}={value}"] for name, value in condensed.options.items()]
    header, *body = condensed.rows
    if len(body) > _MOST_PLAIN_ROWS:
        rows.append([_BUNDLED])
        body = _bundled(body)
    width = max(2, len(header))
    return [[*row, *[None] * (width - len(row))] for row in [*rows, [], header, *body]]


def _bundled(body: Grid) -> Grid:
    labels = {cell for row in body for cell in row if type(cell) is str}
    longest = max([_LONGEST_NUMBER, *(len(json.dumps(label)) for label in labels)])
    size = (CELL_LETTERS - 2) // (longest + 1)
    blocks = (zip(*body[at : at + size], strict=True) for at in range(0, len(body), size))
    return [[json.dumps(cells, separators=(",", ":")) for cells in block] for block in blocks]


def unbundled(grid: Grid, preamble: Preamble) -> Grid:
    if not preamble.is_bundled:
        return grid
    rows, shared = grid[: preamble.header + 1], dict[Cell, Cell]()
    for number, row in enumerate(grid[len(rows) :], len(rows) + 1):
        try:
            columns = [json.loads(str(cell), parse_int=float) if cell else None for cell in row]
            size = max(len(each) for each in columns if each) if any(columns) else 0
            filled = [
                list(map(shared.setdefault, each, each)) if each else [None] * size
                for each in columns
            ]
            # The collector soon leaves tuples alone, and would search lists again and again.
            rows += cast(Grid, zip(*filled, strict=True))
        except (ValueError, TypeError):
            raise UserError(
                f"Row {number} of the condensed table was changed. Import the data again."
            ) from None
    return rows


def preamble_of(grid: Grid) -> Preamble | None:
    if grid[0][0] != _TITLE or len(grid[0]) < 2:
        return None
    gap = next((at for at, row in enumerate(grid[:-1]) if is_blank(row)), None)
    if gap is None:
        return None

    def said(kind: str) -> list[str]:
        return [text_of(row[1]) for row in grid[:gap] if row[0] == kind]

    columns: dict[str, list[str]] = {}
    for role, _, place in (text.partition("=") for text in said(_COLUMN)):
        columns.setdefault(role, []).append(place)
    options = {name: value for name, _, value in (text.partition("=") for text in said(_SETTING))}
    told = map(said, (_NOTE, _WARNING, _LEFT_OUT, _STEP))
    return Preamble(
        gap + 1, bool(said(_BUNDLED)), columns, options, " ".join(said(_ORIGINAL)), *told
    )
