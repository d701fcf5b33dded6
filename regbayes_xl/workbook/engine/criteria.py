"""COUNTIF and its relatives."""

import math
import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain, compress
from typing import Final

from regbayes_xl.values import Cell, CellError
from regbayes_xl.workbook.engine.operands import Data, Unevaluable, as_grid, first_cell
from regbayes_xl.workbook.engine.operators import OPERATORS, as_number

Test = Callable[[Cell], bool]

_OPERATOR: Final = re.compile(r"(<=|>=|<>|<|>|=|)(.*)", re.DOTALL)
_WILDCARD: Final = re.compile(r"~[*?~]|.", re.DOTALL)
_WORDS: Final[dict[str, Cell]] = {"TRUE": True, "FALSE": False} | {e.value: e for e in CellError}


def wildcard_test(pattern: str) -> Callable[[str], bool]:
    """Whether a whole text matches, in any letter case. * is any run, ? any character."""
    pieces = [""]
    for token in _WILDCARD.findall(pattern.lower()):
        if token == "*":
            pieces.append("")
        else:
            pieces[-1] += "." if token == "?" else re.escape(token[-1])
    # Each piece takes its first place and keeps it, so that many stars cannot take for ever.
    middle = "".join(f"(?>.*?{piece})" for piece in pieces[1:-1])
    ending = f".*{pieces[-1]}" if len(pieces) > 1 else ""
    matcher = re.compile(pieces[0] + middle + ending, re.DOTALL)
    return lambda text: matcher.fullmatch(text.lower()) is not None


def _equality(wanted: Cell, negated: bool) -> Test:
    if isinstance(wanted, str):
        matches = wildcard_test(wanted)
        return lambda cell: (isinstance(cell, str) and matches(cell)) != negated
    if not isinstance(wanted, float):
        return lambda cell: (cell is wanted) != negated

    def test(cell: Cell) -> bool:
        number = as_number(cell) if isinstance(cell, str) else cell
        equal = isinstance(number, float) and OPERATORS["="](number, wanted) is True
        if equal and negated and isinstance(cell, str):
            raise Unevaluable(
                f'tests the text "{cell}" against "<>" a number, on which spreadsheets disagree'
            )
        return equal != negated

    return test


@lru_cache(maxsize=256, typed=True)
def _test(criterion: Cell) -> Test:
    if isinstance(criterion, CellError):
        raise Unevaluable(f"has {criterion.value} for a criterion, on which spreadsheets disagree")
    if not isinstance(criterion, str):
        return _equality(0.0 if criterion is None else criterion, False)
    symbol, text = _OPERATOR.findall(criterion)[0]
    if not text and symbol in ("", "=", "<>"):
        blanks = (None,) if symbol else (None, "")
        return lambda cell: (cell in blanks) != (symbol == "<>")
    number = as_number(text)
    wanted = _WORDS.get(text.upper(), number if isinstance(number, float) else text)
    if symbol in ("", "=", "<>"):
        return _equality(wanted, symbol == "<>")
    return lambda cell: type(cell) is type(wanted) and OPERATORS[symbol](cell, wanted) is True


def _chosen(values: Data, *conditions: Data) -> list[Cell] | None:
    """The values in the places where each range meets its criterion; None if they do not pair."""
    grids = [as_grid(each) for each in (values, *conditions[::2])]
    if len(conditions) % 2 or len({(len(grid), len(grid[0])) for grid in grids}) > 1:
        return None
    verdicts = [
        map(lru_cache(None, typed=True)(_test(first_cell(criterion))), chain.from_iterable(grid))
        for grid, criterion in zip(grids[1:], conditions[1::2], strict=True)
    ]
    met = verdicts[0] if len(verdicts) == 1 else map(all, zip(*verdicts, strict=True))
    return list(compress(chain.from_iterable(grids[0]), met))


def _count(cells: Data, criterion: Data, *more: Data) -> Cell:
    found = _chosen(cells, cells, criterion, *more)
    return CellError.VALUE if found is None else float(len(found))


def _summary(
    summarise: Callable[[list[float]], Cell],
    values: Data,
    cells: Data,
    criterion: Data,
    *more: Data,
) -> Cell:
    found = _chosen(values, cells, criterion, *more)
    if found is None:
        return CellError.VALUE
    if error := next((cell for cell in found if isinstance(cell, CellError)), None):
        return error
    try:
        return summarise([cell for cell in found if isinstance(cell, float)])
    except OverflowError:
        return CellError.NUM


def _mean(numbers: list[float]) -> Cell:
    return math.fsum(numbers) / len(numbers) if numbers else CellError.DIV0


CRITERIA_FUNCTIONS: Final[dict[str, Callable[..., Data]]] = {
    "AVERAGEIFS": partial(_summary, _mean),
    "COUNTIF": lambda cells, criterion: _count(cells, criterion),
    "COUNTIFS": _count,
    "MAXIFS": partial(_summary, partial(max, default=0.0)),
    "MINIFS": partial(_summary, partial(min, default=0.0)),
    "SUMIFS": partial(_summary, math.fsum),
}
