"""Results as papers print them."""

from typing import TYPE_CHECKING, Final

from regbayes_xl.cells.arguments import Argument, Kind
from regbayes_xl.formulas.registry import formula
from regbayes_xl.values import Cell

# The table rules load on first use, so that other formulas do not wait for them.
if TYPE_CHECKING:
    from regbayes_xl.tidy.printed.results import Printed

_MAX_CASES: Final = 200_000
_SEVERAL: Final = "More than one result"

Column = list[float | str]


def _or_empty(values: list[float | None]) -> Column:
    return ["" if value is None else value for value in values]


def _only_p(cell: Cell) -> tuple[float | None, str]:
    from regbayes_xl.tidy.printed.prose import read_printed
    from regbayes_xl.tidy.printed.results import Status

    found = [each for each in read_printed(cell) if each.status is not Status.NO_P]
    p, status = (found[0].p, found[0].status) if len(found) == 1 else (None, Status.UNREADABLE)
    return p, status.value


@formula(
    '=BF_READ_P("p < .05")',
    Argument("printed", 'A p-value as a paper prints it, such as "p = .03" or "<.001".', Kind.ANY),
    outputs=("p", "Status"),
    max_cases=_MAX_CASES,
)
def read_p(printed: list[Cell]) -> tuple[Column, list[str]]:
    """Reads a p-value as printed. Gives the number, or empty text if there is none, and whether it
    is exact, only a threshold, or something else."""
    readings = [_only_p(cell) for cell in printed]
    return _or_empty([p for p, _ in readings]), [status for _, status in readings]


def _row(entry: "Printed") -> list[float | str | None]:
    found, implied = entry.statistic, entry.recomputed() or (None, None)
    verdict = {True: "Consistent", False: "Inconsistent", None: ""}[entry.consistent()]
    test: list[float | str | None] = [None] * 5
    if found:
        kind = found.kind if found.relation == "=" else f"{found.kind} {found.relation}"
        test = [kind, found.value, found.df1, found.df2, found.size]
    return [*test, entry.p, entry.status.value, *implied, verdict]


@formula(
    '=BF_READ_RESULT("t(38) = 2.14, p = .039")',
    Argument("printed", "One t, F, χ², r or z, with its degrees of freedom and p.", Kind.ANY),
    outputs=("Test", "Value", "df1", "df2", "N", "p", "Status", "Lowest p", "Highest p", "Check"),
    max_cases=_MAX_CASES // 10,
)
def read_result(printed: list[Cell]) -> tuple[Column, ...]:
    """Reads a test's result as printed, and recomputes p, allowing for rounding. It is two-tailed
    unless the text says one-tailed. What is not printed is empty text."""
    from regbayes_xl.tidy.printed.prose import read_printed
    from regbayes_xl.tidy.printed.results import with_p_ranges

    found = [read_printed(cell) for cell in printed]
    entries = with_p_ranges([each[0] for each in found])
    several: list[float | str | None] = [*[None] * 6, _SEVERAL, *[None] * 3]
    rows = [_row(e) if len(each) == 1 else several for e, each in zip(entries, found, strict=True)]
    return tuple(
        ["" if cell is None else cell for cell in column] for column in zip(*rows, strict=True)
    )
