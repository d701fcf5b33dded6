"""The ribbon's commands: those that Calc's menu has too, and Excel's own."""

from typing import Any, Final

from regbayes_xl.hosts import commands as shared
from regbayes_xl.hosts.answers import LISTENER
from regbayes_xl.hosts.excel.variants import read_cell, read_grid
from regbayes_xl.problems import UserError
from regbayes_xl.values import Grid
from regbayes_xl.wording import shortened
from regbayes_xl.workbook.calls import calls_ours, plain_formula

_PROMPT_LETTERS: Final = 1000
_SUFFIXES: Final = {51: ".xlsx", 52: ".xlsm", 53: ".xltm", 54: ".xltx"}  # by XlFileFormat


def explain(formula: str, value: Any) -> str:
    return LISTENER.explain(formula, read_cell(value))


def cells_to_bind(formulas: Any, plain_too: bool) -> Grid | None:
    """Rows and columns, from 1, of the formulas to enter again."""
    places: Grid = [
        [float(r), float(c)]
        for r, row in enumerate(read_grid(formulas), 1)
        for c, text in enumerate(row, 1)
        if isinstance(text, str)
        and text.startswith("=")
        and calls_ours(text)
        and (plain_too or plain_formula(text) != text)
    ]
    return places or None


def copy_suffix(file_format: int) -> str:
    if file_format not in _SUFFIXES:
        raise UserError("Save this workbook as an Excel Workbook (.xlsx) first, then try again.")
    return _SUFFIXES[file_format]


def numbered_choices(question: Any) -> str:
    """As the prompt of an InputBox."""
    (how, prompt), *rows = read_grid(question)
    advice = "Type their numbers, such as: 1 3" if how == "choose several" else "Type its number."
    text = f"{shortened(str(prompt), 300)} {advice}\n"
    letters = max((_PROMPT_LETTERS - len(text)) // len(rows) - 5, 4)
    return text + "".join(
        f"\n{number}  {shortened(str(label), letters)}" for number, (_, label) in enumerate(rows, 1)
    )


COMMANDS: Final = shared.with_grids(read_grid) | {
    each.__name__: each for each in (explain, cells_to_bind, copy_suffix, numbered_choices)
}
