"""What the Variables sheet shows: each column as it was read, beside what the user says of it."""

from typing import Final

from regbayes_xl import tidy
from regbayes_xl.studies.frame.cells import FLAG
from regbayes_xl.studies.sheet.codebook import HEADERS, BadStatement, parts_of, read_codebook
from regbayes_xl.studies.sheet.measure import Box
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted, quoted

# BF_STUDY takes this in place of a template's name.
VARIABLES: Final = "variables"
HEADER, KIND, MISSING, HOLDS = Box(140), Box(70), Box(60), Box(280)
STATUS: Final = Box(HEADER.pixels + KIND.pixels + MISSING.pixels + HOLDS.pixels - 20, lines=3)


def variables_cells(table: Grid, statements: Grid) -> dict[str, object]:
    """A row shows the column that it names, or else the next that no row names."""
    faults, problem = {}, ""
    try:
        codebook = read_codebook(statements)
    except BadStatement as error:
        codebook, problem, faults[error.row] = tidy.Codebook(), error.reason, error.reason
    columns = tidy.describe(table, codebook)
    headers, rows = [column.header for column in columns], parts_of(statements)[1]
    places = {header: at for at, header in enumerate(headers)}
    named = [
        places.get(row[0] if row[0] in places or not row[0] else tidy.header_of(table, row[0]))
        for row in rows
    ]
    others = iter(sorted(set(range(len(columns))) - set(named)))
    shown: list[tuple[str, str, int | None, str]] = []
    for at, (row, place) in enumerate(zip(rows, named, strict=True)):
        if place is None and row[0] and any(row[1:]):
            if columns:
                problem = faults[at] = f"The data have no column {quoted(row[0])}."
        elif place is None:
            place = next(others, None)
        column = None if place is None else columns[place]
        if column and at in faults and not row[0]:
            problem = faults[at] = f"Choose {quoted(column.header)} under “{HEADERS[0]}” too."
        holds = FLAG + faults[at] if at in faults else column.holds if column else ""
        if column is None:
            shown.append(("", "", None, HOLDS.fitted(holds)))
        else:
            header = HEADER.fitted(column.header)
            shown.append((header, column.kind, column.missing, HOLDS.fitted(holds)))
    status = FLAG + problem if problem else _status(len(columns), len(list(others)))
    names = ("headers", "kinds", "missing", "holds")
    return {
        "variables.status": STATUS.fitted(status),
        "choices.headers": headers,
        "choices.participants": ["none", *headers],
        **{f"variables.{name}": [row[at] for row in shown] for at, name in enumerate(names)},
    }


def _status(columns: int, unlisted: int) -> str:
    if not columns:
        return "Once the data sheet holds a table, its columns are listed here."
    read = f"Read {counted(columns, 'column')}."
    if unlisted:
        return f"{read} {unlisted:,} find no room here. To see one, name it under “Applies to”."
    return read
