"""From a grid to a table, with the user's columns taken and the user's rows kept."""

import re
from collections.abc import Sequence
from operator import itemgetter, methodcaller
from typing import Final

import numpy as np

from regbayes_xl.problems import UserError
from regbayes_xl.tidy import condensing
from regbayes_xl.tidy.choices import Choices
from regbayes_xl.tidy.column import Mask
from regbayes_xl.tidy.layout import RULE, Form, Row, find_layout, is_blank, is_number
from regbayes_xl.tidy.splitting import split_lines
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import NO_VALUE, listing, quoted, quoted_list, row_list, text_of
from regbayes_xl.tidy.unpacking import unpack
from regbayes_xl.values import Grid

# What a file's reader leaves in place of a row that the user hid.
HIDDEN_MARK: Final = "# Hidden in the original"

_COMMENT: Final = re.compile(r"#\s*[^\W\d]{2}(?!.*[!?]$)|##|# [^\W\d]")
_SENTENCE: Final = re.compile(r"[^\W\d]{2}\W* .*[^\W\d]{2}")
_SEPARATED: Final = re.compile(r"[,;\t|]|\S +\S")


def open_table(grid: Grid, form: Form, choices: Choices) -> Table:
    """The table under its header, without blank rows, ruled lines and repeated headers."""
    choices = _tidied(choices, form)
    if len(widths := set(map(len, grid))) > 1:
        width = max(widths)
        grid = [[*row, *[None] * (width - len(row))] for row in grid]
    if all(map(is_blank, grid)):
        raise UserError("The table is empty.")
    if condensing.is_condensed(grid):
        table = condensing.reopened(grid, choices)
    else:
        grid = _split_if_lines(grid, form, choices)
        table = Table(grid, find_layout(grid, form, choices), choices)
    table.role_words = {role.name: role.words for role in form.roles}
    _drop_furniture(table)
    _warn_of_shifted_rows(table, form)
    unpack(table, form)
    return table


def _tidied(choices: Choices, form: Form) -> Choices:
    columns = {role.strip().lower(): h.strip() for role, h in choices.columns.items() if h.strip()}
    roles = [role.name for role in form.roles]
    if unknown := sorted(columns.keys() - roles):
        raise UserError(f"There is no role {unknown[0]!r} for a column. Use: {', '.join(roles)}.")
    for option in form.options:
        choices.option(option)
    where = [(header.strip(), value.strip()) for header, value in choices.where if header.strip()]
    return Choices(columns, where, choices.options)


def _split_if_lines(grid: Grid, form: Form, choices: Choices) -> Grid:
    """A paste can leave each line of a CSV file whole, in the first column."""
    if not all(is_blank(row[1:]) for row in grid):
        return grid
    top = [row[0] for row in grid[:200] if row[0] is not None]
    if 2 * sum(isinstance(c, str) and bool(_SEPARATED.search(c)) for c in top) <= len(top):
        return grid
    cells = [row[0] for row in grid]
    lines = [c.replace("\n", " ") + "\n" if isinstance(c, str) else text_of(c) for c in cells]
    split = split_lines(lines, form, choices)
    return split if len(split[0]) > 1 else grid


def _filled(table: Table) -> np.ndarray:
    blanks = map(methodcaller("count", None), table.body)
    return table.width - np.fromiter(blanks, np.intp, len(table.body))


def _drop_furniture(table: Table) -> None:
    table.kept = np.flatnonzero(_filled(table))
    if not len(table):
        return
    headed = [at for at, header in enumerate(table.headers) if header]
    key = headed[0] if headed else 0
    header = [text.casefold() for text in table.headers]
    cells = list(map(itemgetter(key), table.body))
    odd = {None} | {
        cell
        for cell in {cell for cell in cells if type(cell) is str}
        if (text := cell.strip()).casefold() in ("", header[key]) or text[0] in "#-=_:+`|"
    }
    is_odd = np.fromiter(map(odd.__contains__, cells), bool, len(cells))
    kinds = {int(at): _furniture(table.body[at], header) for at in table.kept[is_odd[table.kept]]}
    for kind in dict.fromkeys(filter(None, kinds.values())):
        rows = np.isin(table.kept, [at for at, found in kinds.items() if found == kind])
        if kind in ("blank", "rule"):
            table.kept = table.kept[~rows]
        else:
            table.leave_out(rows, kind)


def _furniture(row: Row, header: list[str]) -> str:
    if any(type(cell) is float for cell in row) and not any(map(is_number, header)):
        return ""
    texts = [text_of(cell) for cell in row]
    filled = list(filter(None, texts))
    if not filled:
        return "blank"
    if filled == [HIDDEN_MARK]:
        return "hidden in the original"
    if all(map(RULE.fullmatch, filled)):
        return "rule"
    is_again = [text.casefold() for text in texts] == header
    if is_again and (len(filled) > 1 or filled[0].lower() not in ("hit", "correct", "success")):
        return "the header again"
    is_comment = _COMMENT.match(filled[0]) and filled[0].lower() not in NO_VALUE
    return "a comment" if is_comment and not any(map(is_number, filled)) else ""


def _warn_of_shifted_rows(table: Table, form: Form) -> None:
    """A paste that splits one cell in two pushes the row's last value past the last header."""
    beyond = max((at + 1 for at, header in enumerate(table.headers) if header), default=table.width)
    if beyond == table.width or not len(table):
        return
    column, is_value = table.column(beyond), form.is_datum or is_number
    values = ~np.isnan(column.values(".")) | column.having(is_value)
    if (rows := values[table.codes(beyond)]).any() and rows.mean() < 0.5:
        table.warnings.append(
            f"There is a value past the last header in {row_list(table.row_numbers(rows))}. Check "
            "that the cells there are in the right columns."
        )


def apply_choices(table: Table) -> None:
    table.require_rows()
    for role, wanted in table.choices.columns.items():
        at = table.place(wanted)
        if twin := next((other for other, place in table.used.items() if place == at), None):
            raise UserError(f"The column {table.shown(at)} cannot be both {twin} and {role}.")
        table.used[role] = at
    wanted_in: dict[int, list[str]] = {}
    for header, value in table.choices.where:
        wanted_in.setdefault(table.place(header), []).append(value)
    before, keep, told = len(table), np.ones(len(table), bool), []
    for at, values in wanted_in.items():
        keep &= np.logical_or.reduce([_holding(table, at, value) for value in values])
        either = quoted_list((each for value in values for each in value.split("|")), last="or")
        told.append(f"{table.shown(at)} is {either}")
        table.filtered.add(at)
    if told:
        if not keep.any():
            raise UserError(f"There is no row where {listing(told)}.")
        table.kept = table.kept[keep]
        table.notes.append(f"Kept the {len(table):,} of {before:,} rows where {listing(told)}.")


def _holding(table: Table, at: int, value: str) -> Mask:
    rows: Mask = table.column(at).matches(value)[table.codes(at)]
    if rows.any():
        return rows
    if "|" in value:
        return np.asarray(np.logical_or.reduce([_holding(table, at, v) for v in value.split("|")]))
    raise UserError(
        f"No row has {quoted(value)} in the column {table.shown(at)}. "
        f"It holds {quoted_list(table.levels(at).names) or 'nothing'}."
    )


def drop_remarks(table: Table, categories: Sequence[int] = ()) -> None:
    """Leave out footnotes and headings: rows whose one cell is text, and is not a faulty value."""
    filled = _filled(table)[table.kept]
    lone = np.flatnonzero(filled == 1) if table.width > 1 else np.arange(len(table))[-5:]
    remarks = np.zeros(len(table), bool)
    at_foot = len(table) - 1
    for position in lone[::-1]:
        row = table.row(position)
        at, cell = next((at, cell) for at, cell in enumerate(row) if cell is not None)
        if not isinstance(cell, str) or is_number(cell) or not re.search(r"[^\W\d]", cell):
            continue
        if at in categories:
            remarks[position] = position == at_foot and bool(
                re.match(r"(?i)\W*(?:notes?|source|n\.?b)\b[.:]|.{60}", cell)
            )
        else:
            remarks[position] = bool(_SENTENCE.search(cell))
        at_foot -= int(remarks[position])
    table.leave_out(remarks, "text with no data")
    table.require_rows()
