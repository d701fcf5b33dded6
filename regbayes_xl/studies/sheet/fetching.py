"""Answers the one formula of a sheet, of any stored format."""

from collections.abc import Mapping
from dataclasses import replace

from regbayes_xl.studies import Outcome, Study, study_named
from regbayes_xl.studies.frame.cells import Cells, NamedCells, format_2_cells
from regbayes_xl.studies.frame.running import evaluate_again
from regbayes_xl.studies.sheet.codebook import BadStatement, read_codebook
from regbayes_xl.studies.sheet.page import STATE, page_cells
from regbayes_xl.studies.sheet.variables import VARIABLES, variables_cells
from regbayes_xl.values import Grid


def cells_for(
    name: str, wanted: Mapping[str, int], inputs: Mapping[str, object], table: Grid, variables: Grid
) -> Cells:
    if name == VARIABLES:
        return Cells(variables_cells(table, variables))
    outcome = _outcome(study_named(name), inputs, table, variables)
    if STATE in wanted:
        return NamedCells(outcome, page_cells(outcome, wanted))
    return NamedCells(outcome, format_2_cells(outcome, inputs))


def _outcome(study: Study, inputs: Mapping[str, object], table: Grid, variables: Grid) -> Outcome:
    try:
        return evaluate_again(study, inputs, table, read_codebook(variables))
    except BadStatement as error:
        return replace(evaluate_again(study, inputs, table), findings=None, error=error, faults={})
