"""Each column as it was read, for the Variables sheet."""

from typing import NamedTuple

from regbayes_xl.problems import UserError
from regbayes_xl.tidy import survey
from regbayes_xl.tidy.choices import Choices
from regbayes_xl.tidy.codebook import Codebook
from regbayes_xl.tidy.layout import Form
from regbayes_xl.tidy.opening import open_table
from regbayes_xl.tidy.text import listing
from regbayes_xl.values import Grid


class Described(NamedTuple):
    """`header` is how a user chooses the column. `holds` is its range, or its levels."""

    header: str
    kind: str
    missing: int
    holds: str


def describe(grid: Grid, codebook: Codebook) -> list[Described]:
    try:
        table = open_table(grid, Form((), ()), Choices())
    except UserError:
        return []
    return [
        Described(
            table.name(at),
            "number" if survey.is_numeric(table, at) else "category",
            int(table.missing(at).sum()),
            listing(table.levels(at, sort=True).names),
        )
        for at in range(table.width)
    ]
