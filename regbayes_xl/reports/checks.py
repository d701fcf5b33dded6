"""Stops an export whose results are errors, or cannot be known."""

import re
from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.reports.chart_data import charted_areas
from regbayes_xl.reports.source import Source, stopping_at_unknowns
from regbayes_xl.values import CellError
from regbayes_xl.workbook.addresses import Address, Area
from regbayes_xl.workbook.calls import calls_ours
from regbayes_xl.workbook.engine.lineage import Lineage
from regbayes_xl.workbook.model import Sheet
from regbayes_xl.workbook.package import reporting_damage

_INPUT: Final = re.compile(r"(?P<label>[^:]*?)(?: \((?P<name>\w+)\))?: ")


def check_results(source: Source) -> None:
    working = _check_inputs(source)
    for part in source.outline:
        if part.area and part.kind != "charts":
            _check_area(source, part.area)
    own = [sheet for sheet in source.sheets if sheet.name not in source.marked]
    with reporting_damage(source.label):
        charted = charted_areas(source) if own else []
    for area in charted if source.outline else ():
        _check_area(source, area, gaps=[area])
    # A template's working cells hold errors on purpose, and `input_problem` speaks for them.
    sheets = [s for s in own if not working or (s.visible and s.name != working)]
    _check_formulas(source, sheets, charted)
    _check_names(source)
    for part in source.outline:
        if not part.area and not source.left_out:
            source.notes.append(f"The cells of {part.name} have been deleted, so it is left out.")


def _check_inputs(source: Source) -> str | None:
    """Stop at a template's bad input. Returns the name of the template's working sheet."""
    if not any(name.lower() == "input_problem" for name in source.calculated.names):
        return None
    area = source.calculated.locate("input_problem")
    # A workbook that began as one template keeps that sheet's names when it gains other analyses.
    if source.marked and (area is None or (area.sheet in source.marked and source.analyses[1:])):
        return None
    if area is None:
        raise UserError(
            "Nothing was exported: the cell named input_problem has been deleted, "
            "and with it the template's checks. Start again from a new template."
        )
    problem = source.calculated.value(*area.corner)
    if problem and isinstance(problem, str):
        raise UserError(f"Nothing was exported: {_with_address(source, problem)}")
    _check_area(source, area)
    return area.sheet


def _with_address(source: Source, problem: str) -> str:
    """A problem with an input begins "Hits: " or "Chance rate (chance): ". Add its address."""
    if found := _INPUT.match(problem):
        name = (found["name"] or found["label"]).lower().replace(" ", "_")
        if name in source.calculated.names and (area := source.calculated.locate(name)):
            return f"{found['label']} ({name}, in {area.corner}): {problem[found.end() :]}"
    return problem


def _check_formulas(source: Source, sheets: list[Sheet], charted: list[Area]) -> None:
    calculated = source.calculated
    cells = (Address(sheet.name, *position) for sheet in sheets for position in sheet.formulas)
    suspects = [cell for cell in cells if not calculated.is_sound(calculated.filled_by(cell))]
    if not suspects:
        return
    lineage = Lineage(calculated)
    for cell in suspects:
        if calculated.explanation(cell) or lineage.is_result(cell):
            _check_area(source, calculated.filled_by(cell), gaps=charted)


def _check_names(source: Source) -> None:
    """A name can call our formulas too. Its #N/A may be a chart's gap, or a blank beside A1."""
    for name in source.book.names:
        if calls_ours(name.text) and name.sheet not in source.left_out:
            result = source.value_of(name)
            cells = {cell for row in result.grid for cell in row}
            if errors := [e for e in CellError if e in cells and e is not CellError.NA]:
                problem = f"the name {name.name} is {errors[0].value}. {result.reason}"
                raise UserError(f"Nothing was exported: {problem}")


def _check_area(source: Source, area: Area, gaps: list[Area] | None = None) -> None:
    """#N/A is allowed inside `gaps`, where it is how a chart's line is broken."""
    with stopping_at_unknowns(area.corner if area.is_cell else None):
        grid = source.cells(area)
    for row, line in enumerate(grid, area.top):
        for column, value in enumerate(line, area.left):
            if not isinstance(value, CellError):
                continue
            cell = Address(area.sheet, row, column)
            if value is CellError.NA and any(gap.holds(cell) for gap in gaps or ()):
                continue
            cause = "Correct it, or the cells that feed it."
            if explained := source.calculated.explanation(cell):
                elsewhere = explained.cell and not source.calculated.filled_by(
                    explained.cell
                ).holds(cell)
                origin = f"It comes from {explained.cell}. " if elsewhere else ""
                cause = origin + explained.reason
            raise UserError(f"Nothing was exported: {cell} is {value.value}. {cause}")
