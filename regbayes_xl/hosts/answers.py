"""Answers a spreadsheet's calls within a time limit, and turns any failure into its real cause."""

from collections.abc import Callable, Iterable
from typing import Any, Final

from regbayes_xl.actions.choosing import OpenChoice
from regbayes_xl.actions.explain import Listener
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.time_limit import TooSlow, time_limit
from regbayes_xl.problems import UserError
from regbayes_xl.values import CellError, Grid, Result, Value

FORMULA_SECONDS: Final = 60
COMMAND_SECONDS: Final = 600
LISTENER: Final = Listener()


def answer_formula(name: str, arguments: Iterable[Value]) -> Grid:
    """`arguments` may be read lazily, and raise UserError for a range that is too large."""
    try:
        with time_limit(FORMULA_SECONDS):
            result = FORMULAS[name](*arguments)
    except (Exception, TooSlow) as failure:
        cause = _cause(failure, FORMULA_SECONDS)
        error = CellError.NUM if isinstance(failure, UserError) else CellError.NULL
        result = Result([[cause]]) if name == "BF_WHY" else Result([[error]], cause)
    LISTENER.hear(name, result)
    return result.grid


def answer_command(command: Callable[..., Any], arguments: Iterable[Any]) -> Grid | str:
    """A grid, or bare text for the spreadsheet to show as a refusal."""
    try:
        with time_limit(COMMAND_SECONDS):
            answer = command(*arguments)
    except OpenChoice as choice:
        how = "choose several" if choice.several else "choose one"
        labels: Grid = [["", label] for label in choice.labels]
        return [[how, choice.prompt], *labels]
    except (Exception, TooSlow) as failure:
        return _cause(failure, COMMAND_SECONDS)
    return answer if isinstance(answer, list) else [[answer or ""]]


def _cause(failure: BaseException, seconds: int) -> str:
    if isinstance(failure, TooSlow):
        return f"regbayes gave up after {seconds} seconds. Try less data."
    if isinstance(failure, UserError | OSError):
        return str(failure)
    return f"This is a fault in regbayes, not in your workbook: {failure!r:.180}"
