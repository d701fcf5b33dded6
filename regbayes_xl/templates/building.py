"""Analyses and their data as a workbook."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Final, NamedTuple

from xlsxwriter.utility import quote_sheetname

from regbayes_xl.studies import Outcome
from regbayes_xl.templates.data_sheets import data_sheet, variables_sheet
from regbayes_xl.templates.input_pane import PARTICIPANT
from regbayes_xl.templates.names import DATA, OWN_MARK, STATEMENTS
from regbayes_xl.templates.page import analysis_sheet
from regbayes_xl.templates.sheets import Book, Sheet, reference
from regbayes_xl.templates.writer import write
from regbayes_xl.tidy import Codebook
from regbayes_xl.values import SHEET_ROWS, Grid

VARIABLES_SHEET: Final = "Variables"


class DataSet(NamedTuple):
    """A data sheet and its Variables sheet, by their names, and the analyses that read them."""

    sheet: str
    variables_sheet: str
    table: Grid
    codebook: Codebook
    readers: Sequence[str]


def whole_sheet(name: str) -> str:
    """Analyses are given all of it, so that no reference breaks when rows are sorted or added."""
    return f"{quote_sheetname(name)}!$1:${SHEET_ROWS}"


def lay_out(analyses: Mapping[str, Outcome], data_sets: Sequence[DataSet], title: str = "") -> Book:
    """`analyses` are by the names of their sheets."""
    pages = {name: analysis_sheet(name, outcome) for name, outcome in analyses.items()}
    shared: list[Sheet] = []
    for data in data_sets:
        variables, statements = variables_sheet(data.variables_sheet, data.table, data.codebook)
        shared += [data_sheet(data.sheet, data.table), variables]
        for sheet in (variables, *(pages[name] for name in data.readers)):
            sheet.names |= {DATA: whole_sheet(data.sheet), STATEMENTS: reference(statements)}
    if len(pages) != 1:
        return Book([*shared, *pages.values()], {}, len(shared) if pages else 0, title)
    # Scripts find the cells of a lone analysis by the workbook's own names.
    [page], inner = pages.values(), (DATA, STATEMENTS, OWN_MARK)
    names = {name: text for name, text in page.names.items() if name not in inner}
    return Book([page, *shared], names, 0, title)


def build(outcome: Outcome) -> bytes:
    """One analysis's workbook. It stores its values, for previews and for Protected View."""
    template, codebook = outcome.template, outcome.codebook
    if PARTICIPANT in outcome.typed:
        codebook = replace(codebook, participant=outcome.typed[PARTICIPANT])
    table = [] if outcome.is_example else outcome.grid
    data = DataSet(template.data_sheet, VARIABLES_SHEET, table, codebook, [template.page])
    return write(lay_out({template.page: outcome}, [data] if template.shape else []))
