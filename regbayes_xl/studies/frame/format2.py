"""The inputs of a workbook of format 2, as today's analyses take them.

It has three pairs of cells for filters, and no cell for much that is asked today. So a filter's
value, with no column above it, may hold answers: "participant=id; missing=q1=9; design=paired".
"""

from collections.abc import Mapping
from typing import Final

from regbayes_xl.cells.arguments import is_blank
from regbayes_xl.studies.frame.inputs import BadInput, Input, Text
from regbayes_xl.studies.frame.template import WHERE, Template
from regbayes_xl.tidy import Answer, Codebook

FILTERS: Final = {f"where_column{end}": f"where_value{end}" for end in ("", "_2", "_3")}
LABELS: Final = {"Second score": "Paired score", "Total size": "Size, with r"}
FILTER_CELLS: Final = (*FILTERS, *FILTERS.values())


def is_format_2(inputs: Mapping[str, object]) -> bool:
    return any(name in inputs for name in FILTER_CELLS)


def upgraded(
    template: Template, inputs: Mapping[str, object]
) -> tuple[dict[str, object], Codebook]:
    """Raises BadInput if a filter is half filled in."""
    if not is_format_2(inputs):
        return dict(inputs), Codebook()
    current = {name: value for name, value in inputs.items() if name not in FILTER_CELLS}
    codebook, where = Codebook(), []
    for cells in FILTERS.items():
        column, value = (_text(inputs.get(name)) for name in cells)
        if column and value:
            where.append(f"{column}={value}")
        elif column or (value and "=" not in value):
            blank = Input(cells[1] if column else cells[0], "Rows to keep", "", Text())
            raise BadInput(blank, "To keep only some rows, choose both a column and a value.")
        for answer in filter(str.strip, "" if column else value.split(";")):
            name, _, said = (part.strip() for part in answer.partition("="))
            if name == "missing":
                codebook = codebook.with_missing(said.replace(", ", ";"))
            elif name == WHERE.name:
                where.append(said)
            elif name in template.column_inputs:
                current[template.column_inputs[name].name] = said
            elif name in template.inputs:
                current[name] = said
            else:
                raise BadInput(Input(cells[1], "Rows to keep", "", Text()), f"No setting {name}.")
    if where:
        current[WHERE.name] = where
    # That cell was labelled "Paired score".
    if _text(inputs.get("column_score2")) and not _text(current.get("design")):
        current["design"] = "paired"
    return current, codebook


def _text(value: object) -> str:
    return "" if is_blank(value) or not isinstance(value, str | float) else Text().read(value)


def spare_cell_text(answer: Answer) -> str:
    """For an answer that has no cell of its own."""
    if answer.kind in ("column", "set"):
        return answer.statement
    return f"{answer.kind}={answer.statement.replace(';', ',')}"
