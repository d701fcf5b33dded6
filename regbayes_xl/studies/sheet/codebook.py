"""A codebook as the cells of the Variables sheet, and back. Saved sheets depend on these words.

A few labelled settings come first, then a row of headers, then a row for each variable.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame.inputs import Texts
from regbayes_xl.tidy import KINDS, Codebook, Variable, describe, header_of
from regbayes_xl.values import Cell, CellError, Grid
from regbayes_xl.wording import listed, quoted

PARTICIPANT, MISSING, WHERE, AND = "Participant", "Missing codes", "Keep rows where", "and where"
HEADERS: Final = ("Applies to", "Type", "Name in reports", "Labels, in order", "Missing codes")
NO_CODES: Final = "none"
_QUOTED: Final = r'"(?:[^"]|"")*"'
_SPECIAL: Final = re.compile(r'[;,="]')


class BadStatement(UserError):
    """`row` counts the variables' rows from 0."""

    def __init__(self, row: int, reason: str) -> None:
        super().__init__(f"On the Variables sheet: {reason}")
        self.row, self.reason = row, reason


def read_codebook(grid: Grid) -> Codebook:
    settings, rows = parts_of(grid)
    said = {label: [text for key, text in settings if key == label] for label, _ in settings}
    variables: dict[str, Variable] = {}
    for at, row in enumerate(rows):
        if any(row[1:]):
            if row[0] in variables:
                raise BadStatement(at, f"{quoted(row[0])} has two rows. Keep one.")
            variables[row[0]] = _variable(at, *row)
    return Codebook(
        "".join(said.get(PARTICIPANT, ())),
        tuple(filter(None, [*said.get(WHERE, ()), *said.get(AND, ())])),
        _codes("".join(said.get(MISSING, ()))),
        tuple(variables.values()),
    )


def parts_of(grid: Grid) -> tuple[list[tuple[str, str]], list[list[str]]]:
    """The settings with their labels, and the variables' rows, as texts."""
    width = len(HEADERS)
    rows = [[*map(_text, row[:width]), *[""] * (width - len(row))] for row in grid]
    top = next((at for at, row in enumerate(rows) if row[0] == HEADERS[0]), len(rows))
    return [(row[0], row[1]) for row in rows[:top]], rows[top + 1 :]


def _text(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return (cell or "").strip()
    return cell.value if isinstance(cell, CellError) else Texts().read(cell)[0]


def _variable(row: int, header: str, kind: str, name: str, labels: str, codes: str) -> Variable:
    if not header:
        # By its place alone, a statement would pass to another column when one is inserted.
        raise BadStatement(row, f"A row does not name its column under “{HEADERS[0]}”.")
    if kind and kind.lower() not in KINDS:
        raise BadStatement(row, f"The type of {quoted(header)} is {listed(list(KINDS), 'or')}.")
    levels: dict[str, str] = {}
    for item in _items(labels):
        level, *label = map(_unquoted, _split(item, "="))
        if len(label) > 1 or not level or level in levels:
            reason = f"Give each level of {quoted(header)} once, as in: 1=low; 2=high."
            raise BadStatement(row, reason)
        levels[level] = "".join(label) or level
    return Variable(header, kind.lower(), name, levels, _codes(codes) if codes else None)


def _codes(text: str) -> tuple[str, ...]:
    return () if text.lower() == NO_CODES else tuple(map(_unquoted, _items(text)))


def _items(text: str) -> list[str]:
    """Parted by semicolons or, if there are none, by commas."""
    items = _split(text, ";")
    return list(filter(None, items if len(items) > 1 else _split(text, ",")))


def _split(text: str, mark: str) -> list[str]:
    """Except inside quotes."""
    pieces = [""]
    for token in re.findall(f"{_QUOTED}|.", text, re.DOTALL):
        if token == mark:
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces]


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


def _written(text: str) -> str:
    if _SPECIAL.search(text) or text.lower() == NO_CODES:
        return '"' + text.replace('"', '""') + '"'
    return text


def codes_text(codes: Iterable[str]) -> str:
    return "; ".join(map(_written, codes))


def _labels_text(labels: Mapping[str, str]) -> str:
    return "; ".join(
        _written(level) if label == level else f"{_written(level)}={_written(label)}"
        for level, label in labels.items()
    )


def variable_rows(codebook: Codebook, table: Grid) -> list[list[str]]:
    """A row for each of the table's columns, in its order, and then any other that is spoken of."""
    variables = {each.header: Variable(each.header) for each in describe(table, Codebook())}
    for each in codebook.variables:
        key = (
            each.header
            if each.header in variables
            else header_of(table, each.header) or each.header
        )
        variables[key] = variables.get(key, each).updated(each)
    return [
        [
            header,
            each.kind,
            each.name,
            _labels_text(each.labels),
            "" if each.missing is None else codes_text(each.missing) or NO_CODES,
        ]
        for header, each in variables.items()
    ]
