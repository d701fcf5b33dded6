"""What an older workbook holds, as today's analyses take it."""

from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.studies import Template
from regbayes_xl.studies.frame.format2 import upgraded
from regbayes_xl.studies.frame.running import HIDDEN_ROWS
from regbayes_xl.studies.sheet.fetching import DATA_ARE_LOST
from regbayes_xl.templates.format1 import format_1_analysis
from regbayes_xl.templates.input_pane import PARTICIPANT
from regbayes_xl.templates.reading import Analysis, analyses
from regbayes_xl.tidy import Codebook
from regbayes_xl.values import CellError
from regbayes_xl.workbook.engine import Calculated

_TWINS: Final = {"single-study", "ganzfeld"}


def carried_over(workbook: Calculated, label: str, template: Template | None) -> list[Analysis]:
    """Every analysis. If a `study` is named, the workbook must have one of it."""
    found = analyses(workbook)
    if old := format_1_analysis(workbook):
        found.insert(0, old)
    if not found:
        raise UserError(f"{label} is not a regbayes template. Start from a new template.")
    found = [_filled_in(analysis, label) for analysis in found]
    names = list(dict.fromkeys(analysis.template.name for analysis in found))
    if template is None or template.name in names:
        return found
    if len(found) == 1 and {template.name, *names} == _TWINS:
        return [_as_twin(found[0], template)]
    raise UserError(f"{label} is a workbook of {', '.join(names)}. Name that template instead.")


def _filled_in(analysis: Analysis, label: str) -> Analysis:
    given, codebook = upgraded(analysis.template, analysis.inputs)
    inputs: dict[str, object] = {}
    for name, value in given.items():
        cells = value if isinstance(value, list) else [value]
        if error := next((cell for cell in cells if isinstance(cell, CellError)), None):
            raise UserError(f"In {label}, {name} is {error.value}. Mend it there first.")
        if name not in (HIDDEN_ROWS, DATA_ARE_LOST) and any(
            cell not in ("", None) for cell in cells
        ):
            inputs[name] = value
    codebook = codebook.updated(Codebook(participant=str(inputs.pop(PARTICIPANT, ""))))
    return analysis._replace(inputs=inputs, codebook=analysis.codebook.updated(codebook))


def _as_twin(analysis: Analysis, template: Template) -> Analysis:
    """The two differ only in their defaults, so those are written out."""
    names = ["chance"] if "prior" in analysis.inputs else ["chance", "prior", "prior_width"]
    defaults = {name: analysis.template.inputs[name].default for name in names}
    return analysis._replace(template=template, inputs=defaults | analysis.inputs)
