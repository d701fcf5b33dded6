"""Reads the inputs and the table of a workbook of release 0.1.0, as today's analyses take them."""

from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.studies import TEMPLATES, Template
from regbayes_xl.templates.reading import Analysis, named_inputs_of
from regbayes_xl.tidy import Codebook
from regbayes_xl.values import Grid
from regbayes_xl.workbook.engine import Calculated

# A name that only one of release 0.1.0's templates had, and the headers of its table.
_MARKS: Final = {
    "drawn_rates": ("single-study", {}),
    "mean_sd": (
        "many-studies",
        {"row_labels": "Study", "row_hits": "Hits", "row_trials": "Trials"},
    ),
    "trials_per_row": (
        "sequential",
        {"row_labels": "Run", "row_hits": "Hits", "row_trials": "Trials"},
    ),
    "row_p": ("p-values", {"row_labels": "Label", "row_p": "p"}),
    "bias_prior": ("replication", {}),
    "true_rate": ("planning", {}),
    "t_value": ("effect-estimate", {}),
    "hits1": ("ab-test", {}),
}
# Its tables could be read in one way only: each row counted, and held its own counts.
_READING: Final = {"counts": "each", "doubtful_rows": "keep"}
_ROLES: Final = {"row_labels": "label", "row_hits": "hits", "row_trials": "trials", "row_p": "p"}


def format_1_analysis(workbook: Calculated) -> Analysis | None:
    found = next((each for mark, each in _MARKS.items() if mark in workbook.names), None)
    # Later formats have some of the same names, but no outline for their report.
    has_outline = any(name.startswith("report_") for name in workbook.names)
    if found is None or not has_outline or "input_problem" not in workbook.names:
        return None
    template, headers = TEMPLATES[found[0]], found[1]
    inputs = named_inputs_of(workbook, template.inputs)
    _drop_idle_examples(template, inputs)
    table = _table(workbook, headers, inputs.pop("trials_per_row", ""))
    if table:
        inputs |= {name: word for name, word in _READING.items() if name in template.inputs}
        inputs |= {f"column_{_ROLES[name]}": header for name, header in headers.items()}
    return Analysis(template.page, template, inputs, table, Codebook())


def _drop_idle_examples(template: Template, inputs: dict[str, object]) -> None:
    """Its example left values that the answer ignored, and that would now count or be flagged."""
    if template.name == "effect-estimate" and inputs["estimate"] == "":
        del inputs["prior"]
    if template.name == "replication" and inputs["original"] != "" != inputs["replication"]:
        del inputs["per"]
    if template.name == "single-study" and str(inputs["prior"]).strip().lower() != "drawn":
        examples = (
            TEMPLATES[name].example.inputs["drawn_rates"] for name in ("single-study", "ganzfeld")
        )
        rates = inputs["drawn_rates"]
        if isinstance(rates, list) and tuple(filter(None, rates)) in examples:
            del inputs["drawn_rates"], inputs["drawn_heights"]


def _table(workbook: Calculated, headers: dict[str, str], trials_per_row: object) -> Grid:
    if not headers:
        return []
    area = workbook.locate(next(iter(headers)))
    if area is None:
        raise UserError("The workbook's table has been deleted.")
    # Down to the sheet's last row, since what lay below the table stopped its calculation.
    below = area._replace(
        right=area.left + len(headers) - 1, bottom=workbook.used_area(area.sheet).bottom
    )
    rows = [
        list(row) for row in workbook.grid(below) if any(cell not in (None, "") for cell in row)
    ]
    if isinstance(trials_per_row, float):
        for row in rows:
            row[-1] = trials_per_row if row[-1] is None else row[-1]
    return [list(headers.values()), *rows]
