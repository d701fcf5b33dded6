"""Answers the one formula of a sheet, of any stored format."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.studies import Outcome, Template, template_named
from regbayes_xl.studies.frame.cells import FLAG, Cells, NamedCells, format_2_cells
from regbayes_xl.studies.frame.running import evaluate_again
from regbayes_xl.studies.sheet.codebook import BadStatement, read_codebook
from regbayes_xl.studies.sheet.page import STATE, page_cells
from regbayes_xl.studies.sheet.variables import VARIABLES, variables_cells
from regbayes_xl.values import Grid

# Not an input that users see: a sheet sets it when a name of its own has lost its cells.
DATA_ARE_LOST: Final = "data_are_lost"
_LOST: Final = (
    "This sheet has lost its data: the data sheet, all of its cells, or its Variables sheet were "
    "deleted. Undo that, or choose regbayes > Reconnect formulas."
)


def cells_for(
    name: str, wanted: Mapping[str, int], inputs: Mapping[str, object], table: Grid, variables: Grid
) -> Cells:
    is_lost = bool(inputs.get(DATA_ARE_LOST))
    if name == VARIABLES:
        return Cells(
            {"variables.status": FLAG + _LOST} if is_lost else variables_cells(table, variables)
        )
    template = template_named(name)
    try:
        if is_lost:
            outcome = _stopped(template, inputs, [], UserError(_LOST))
        else:
            outcome = evaluate_again(template, inputs, table, read_codebook(variables))
    except BadStatement as error:
        outcome = _stopped(template, inputs, table, error)
    if STATE in wanted:
        return NamedCells(outcome, page_cells(outcome, wanted))
    return NamedCells(outcome, format_2_cells(outcome, inputs))


def _stopped(
    template: Template, inputs: Mapping[str, object], table: Grid, error: UserError
) -> Outcome:
    outcome = evaluate_again(template, inputs, table)
    return replace(outcome, findings=None, error=error, faults={}, is_example=False)
