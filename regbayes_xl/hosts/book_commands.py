"""The commands that change the open workbook: see actions/open_book.py.

A spreadsheet describes its workbook in one text, with marks that no sheet's name may hold: a "?"
after each sheet, and a "*" between its fields. These are its name, then, if it is one of ours, its
template, and then, if it reads data, its data sheet, its Variables sheet and the cells there.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from regbayes_xl.actions.choosing import Replies
from regbayes_xl.hosts.commands import command, write_draft
from regbayes_xl.values import Grid

if TYPE_CHECKING:
    from regbayes_xl.actions.open_book import Change, OpenBook


@command
def data_in_view(survey: str, in_view: str) -> Grid:
    """Where to find what the other commands take: the data sheet, and the Variables' cells."""
    book = _open_book(survey, in_view)
    variables = book.variables_of(data := book.data_in_view)
    return [[data, variables.name, variables.statements] if variables else [data, "", ""]]


@command
def add_analysis(
    template: str,
    survey: str,
    in_view: str,
    table: Grid,
    statements: Grid,
    selection: str,
    replies: str,
) -> Grid:
    """`selection` has the first and last column of each selected block, as in "2:2 5:7"."""
    from regbayes_xl.actions.open_book import Change
    from regbayes_xl.studies import template_named

    spans = (map(int, span.split(":")) for span in selection.split())
    columns = {column for first, last in spans for column in range(first, last + 1)}
    change = Change(_open_book(survey, in_view, table, statements))
    change.add_analysis(template_named(template), sorted(columns))
    return _steps(change)


@command
def import_data(
    paths: str,
    survey: str,
    in_view: str,
    table: Grid,
    statements: Grid,
    selection: str,
    replies: str,
) -> Grid:
    """`paths` has a line for each file."""
    from regbayes_xl.actions.open_book import Change

    change = Change(_open_book(survey, in_view, table, statements))
    change.import_data([Path(path) for path in paths.splitlines()], Replies(replies))
    return _steps(change)


@command
def reconnect_data(survey: str, replies: str) -> Grid:
    from regbayes_xl.actions.open_book import Change

    change = Change(_open_book(survey, ""))
    change.reconnect(Replies(replies))
    return _steps(change)


@command
def sheets_to_export(survey: str, replies: str) -> str:
    names = [sheet.name for sheet in _open_book(survey, "").sheets]
    prompt = "Which sheets go into the report? Your raw data go in only if you choose their sheet."
    return "?".join(names[at] for at in Replies(replies).several(prompt, names))


def _open_book(
    survey: str, in_view: str, table: Grid | None = None, statements: Grid | None = None
) -> "OpenBook":
    from regbayes_xl.actions.open_book import OpenBook, OpenSheet

    sheets = []
    for name, *fields in (each.split("*") for each in survey.split("?")[:-1]):
        sheets.append(OpenSheet(name, bool(fields), len(fields) > 1, *fields))
    return OpenBook(sheets, in_view, table or [], statements or [])


def _steps(change: "Change") -> Grid:
    """The first row names the draft, if there is one."""
    draft = change.draft
    first = ["draft", write_draft("sheets.xlsx", draft) if draft else "", "", "", ""]
    return [[*row] for row in (first, *change.steps)]
