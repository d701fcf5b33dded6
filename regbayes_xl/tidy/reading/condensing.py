"""A small table that stands for a large one. Rows above its header say how it is to be read."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from regbayes_xl.tidy.choices import Account
from regbayes_xl.tidy.reading.layout import is_blank
from regbayes_xl.tidy.reading.text import text_of
from regbayes_xl.values import Grid

# Saved workbooks hold these words.
_TITLE: Final = "Condensed from a larger table"
_ORIGINAL: Final = "The original"
_COLUMN, _SETTING, _LEFT_OUT, _NOTE, _WARNING = "Column", "Setting", "Left out", "Note", "Warning"


class Condensed(NamedTuple):
    """`rows` begin with the header, and `roles` names what each of its columns is."""

    roles: tuple[str, ...]
    rows: Grid
    options: Mapping[str, str] = {}


class Preamble(NamedTuple):
    """What stands above a condensed table, whose header has the index `header`."""

    header: int
    columns: dict[str, list[str]]
    options: dict[str, str]
    summary: str
    notes: list[str]
    warnings: list[str]
    left_out: list[str]


def with_preamble(condensed: Condensed, account: Account) -> Grid:
    rows: Grid = [[_TITLE], [_ORIGINAL, account.summary]]
    rows += [[_LEFT_OUT, sentence] for sentence in account.left_out]
    rows += [[_NOTE, sentence] for sentence in account.notes]
    rows += [[_WARNING, sentence] for sentence in account.warnings]
    rows += [[_COLUMN, f"{role}=#{at}"] for at, role in enumerate(condensed.roles, 1)]
    rows += [[_SETTING, f"{name}={value}"] for name, value in condensed.options.items()]
    width = max(2, len(condensed.rows[0]))
    return [[*row, *[None] * (width - len(row))] for row in [*rows, [], *condensed.rows]]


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
    told = map(said, (_NOTE, _WARNING, _LEFT_OUT))
    return Preamble(gap + 1, columns, options, " ".join(said(_ORIGINAL)), *told)
