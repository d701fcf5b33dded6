"""What Excel's ribbon and Calc's menu ask of Python.

A command gives text, a grid or nothing, and refuses by raising UserError. The workbook and report
writers are imported on first use, so that the first formula does not wait for them.

A draft is a file in a private folder, by which a workbook passes to or from the spreadsheet.
"""

import inspect
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any, Final, TypeVar

from regbayes_xl.actions.choosing import Replies
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.answers import LISTENER
from regbayes_xl.problems import UserError
from regbayes_xl.values import Grid
from regbayes_xl.workbook import calls

Command = TypeVar("Command", bound=Callable[..., Any])

COMMANDS: Final[dict[str, Callable[..., Any]]] = {}
_REPORT_KINDS: Final = {
    "docx": "Word document",
    "pdf": "PDF",
    "html": "Web page",
    "xlsx": "Values-only copy for a colleague",
    "json": "Named values",
}
_DRAFT_FOLDER: Final = "regbayes-draft-"


def command(function: Command) -> Command:
    COMMANDS[function.__name__] = function
    return function


def with_grids(read_grid: Callable[[Any], Grid]) -> dict[str, Callable[..., Any]]:
    """The commands for one host, which reads the cells of each argument that is a Grid."""

    def reading(function: Callable[..., Any]) -> Callable[..., Any]:
        kinds = [each.annotation for each in inspect.signature(function).parameters.values()]

        @wraps(function)
        def run(*arguments: Any) -> Any:
            given = zip(kinds, arguments, strict=True)
            return function(*(read_grid(value) if kind is Grid else value for kind, value in given))

        return run

    import_module(f"{__package__}.book_commands")
    return {name: reading(function) for name, function in COMMANDS.items()}


command(calls.plain_formula)
command(LISTENER.listen)


@command
def binding_report(entered: int, refused: str) -> str:
    if refused:
        raise UserError(
            f"{refused} could not be reconnected. If its sheet has a password, unprotect it and "
            "try again. If it is an array formula, select it, press F2, and then Ctrl+Shift+Enter."
        )
    return f"Formulas reconnected: {entered}." if entered else "Nothing here needs reconnecting."


@command
def draft_template(name: str) -> str:
    from regbayes_xl.actions.new import new

    return write_draft(f"{name}.xlsx", new(name).xlsx)


@command
def draft_help() -> str:
    from regbayes_xl.hosts.help_book import build_help

    return write_draft("regbayes help.xlsx", build_help())


@command
def draft_copy(book_name: str, suffix: str) -> str:
    """Where the spreadsheet is to save a copy of the workbook as it is on screen."""
    return write_draft(Path(book_name).stem + suffix)


@command
def discard_draft(draft: str) -> None:
    folder = Path(draft).parent
    if folder.name.startswith(_DRAFT_FOLDER):
        shutil.rmtree(folder, ignore_errors=True)


@command
def report_kinds() -> Grid:
    """For the Save As dialog: each kind of file's label and pattern."""
    return [[f"{label} (*.{kind})", f"*.{kind}"] for kind, label in _REPORT_KINDS.items()]


@command
def report_name(book_path: str) -> str:
    book = Path(book_path)  # a bare name if never saved, and a URL if kept online
    folder = book.parent if book.is_absolute() else Path()
    return str(folder / f"{book.stem.replace('.', ' ')} report")  # the dialog adds the extension


@command
def report_target(chosen: str) -> str:
    """A dialog adds its own kind's extension even to a name that the user typed with another."""
    typed = Path(chosen).with_suffix("")
    return str(typed) if typed.suffix[1:].lower() in _REPORT_KINDS else chosen


@command
def export_question(target: str, book_path: str) -> str:
    if Path(target) == Path(book_path):
        raise UserError("A report cannot replace the workbook that it is made from.")
    return f"{target} already exists. Replace it?" if Path(target).exists() else ""


@command
def export_draft(draft: str, target: str, replace: bool, sheets: str) -> str:
    """`sheets` has a "?" between their names, and is empty for the whole workbook."""
    from regbayes_xl.actions.export import export

    with _using_up(draft) as source:
        notes = export(
            source, Path(target), force=replace, sheets=sheets.split("?") if sheets else ()
        )
    return "\n\n".join([f"Exported to {target}.", *notes])


@command
def export_figures(draft: str, folder: str, replies: str) -> str:
    """The spreadsheet discards the draft, since it must outlast the choices."""
    from regbayes_xl.actions.export import export, figure_titles

    chosen, place = Replies(replies), Path(folder)
    if not (titles := figure_titles(Path(draft))):
        raise UserError("This workbook's report has no figures.")
    number = chosen.one("Which figure?", ["All of them", *titles]) or None
    replace = any(place.glob(f"figure-{number or '*'}.*"))
    if replace and chosen.one(f"{folder} already holds figures.", ["Replace them", "Keep them"]):
        return "Nothing was exported."
    notes = export(Path(draft), None, force=replace, figures=place, only_figure=number)
    return "\n\n".join([f"Exported to {folder}, as SVG and PNG.", *notes])


@command
def formula_to_insert(replies: str) -> str:
    """Its arguments' names are in quotes, so that none is taken for a cell or a user's own name."""
    formulas = sorted(FORMULAS.values(), key=lambda formula: formula.name)
    labels = [f"{each.name}: {each.summary}" for each in formulas]
    prompt = "Choose a formula, and replace each argument's name. Help lists the optional ones."
    formula = formulas[Replies(replies).one(prompt, labels)]
    names = (f'"{each.name}"' for each in formula.arguments if not each.optional)
    return f"={formula.name}({';'.join(names)})"


@contextmanager
def _using_up(draft: str) -> Iterator[Path]:
    try:
        yield Path(draft)
    finally:
        discard_draft(draft)


def write_draft(name: str, content: bytes = b"") -> str:
    draft = Path(tempfile.mkdtemp(prefix=_DRAFT_FOLDER), name)
    if content:
        draft.write_bytes(content)
    return str(draft)
