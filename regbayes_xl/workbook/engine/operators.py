"""Arithmetic, comparison and joining, on single cells."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Final

from regbayes_xl.values import CELL_LETTERS, Cell, CellError
from regbayes_xl.workbook.engine.library import library
from regbayes_xl.workbook.engine.operands import as_text, first_cell
from regbayes_xl.workbook.number_formats import COMPARISONS

_AMOUNT: Final = re.compile(r"[+-]?\$?[+-]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?%?")
_RANKS: Final = {float: 0, str: 1, bool: 2}


def as_number(cell: Cell) -> float | CellError:
    if isinstance(cell, str):
        return _read_number(cell)
    return cell if isinstance(cell, CellError) else float(cell or 0)


@lru_cache(maxsize=4096)
def _read_number(text: str) -> float | CellError:
    """As an English spreadsheet reads it: 25%, $1,200, (5), or a date."""
    text = text.strip(" ")
    if not any(map(str.isdigit, text)):
        return CellError.VALUE
    if text[0] + text[-1] == "()" and not re.search("[+-]", text):
        text = f"-{text[1:-1]}"
    if _AMOUNT.fullmatch(text):
        text = re.sub("[$,]", "", text)
    number = first_cell(library().call("VALUE", text))
    return number if isinstance(number, float) else CellError.VALUE


@lru_cache(maxsize=4096)
def text_order(text: str) -> tuple[list[tuple[bool, bool, str]], str]:
    """Signs come before digits and letters, É beside E, and letter case does not count."""
    lower = text.lower()
    bare = (c for c in unicodedata.normalize("NFD", lower) if not unicodedata.combining(c))
    return [(c.isalpha(), c.isalnum(), c) for c in bare], lower


def numeric(function: Callable[..., float | CellError]) -> Callable[..., Cell]:
    """Make a function of numbers into a function of cells."""

    @wraps(function)
    def on_cells(*cells: Cell) -> Cell:
        numbers = [cell if type(cell) is float else as_number(cell) for cell in cells]
        for number in numbers:
            if type(number) is CellError:
                return number
        try:
            result = function(*numbers)
        except ZeroDivisionError:
            return CellError.DIV0
        except (OverflowError, ValueError):
            return CellError.NUM
        if isinstance(result, CellError):
            return result
        return float(result) if math.isfinite(result) else CellError.NUM

    return on_cells


def _power(base: float, exponent: float) -> float | CellError:
    if base == 0 and exponent <= 0:
        return CellError.DIV0 if exponent else CellError.NUM
    return math.pow(base, exponent)


def _join(left: Cell, right: Cell) -> Cell:
    start, end = as_text(left), as_text(right)
    if isinstance(start, CellError):
        return start
    if isinstance(end, CellError):
        return end
    return start + end if len(start) + len(end) <= CELL_LETTERS else CellError.VALUE


def _comparison(test: Callable[[Any, Any], Any]) -> Callable[[Cell, Cell], Cell]:
    def compare(left: Any, right: Any) -> Cell:
        for cell in (left, right):
            if type(cell) is CellError:
                return cell
        if left is None:
            left = 0.0 if right is None else type(right)()
        if right is None:
            right = type(left)()
        if type(left) is not type(right):
            left, right = _RANKS[type(left)], _RANKS[type(right)]
        elif type(left) is str:
            order = str.lower if test in (operator.eq, operator.ne) else text_order
            left, right = order(left), order(right)
        elif left != right and math.isclose(left, right, rel_tol=1e-13):
            # Spreadsheets compare 15 digits, so that 0.1 + 0.2 = 0.3.
            left, right = float(f"{left:.15g}"), float(f"{right:.15g}")
        return bool(test(left, right))

    return compare


OPERATORS: Final[dict[str, Callable[..., Cell]]] = {
    "+": numeric(operator.add),
    "-": numeric(operator.sub),
    "*": numeric(operator.mul),
    "/": numeric(operator.truediv),
    "^": numeric(_power),
    "&": _join,
    "unary -": numeric(lambda number: 0.0 - number),
    "unary +": lambda cell: cell,
    "unary %": numeric(lambda number: number / 100),
    **{symbol: _comparison(test) for symbol, test in COMPARISONS.items()},
}
