"""One checked workbook, in each format. Libraries load only for the format that needs them."""

import json
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Final

from regbayes_xl.problems import UserError
from regbayes_xl.progress import step
from regbayes_xl.reports.checks import check_results, stopping_at_unknowns
from regbayes_xl.reports.document import Document, Figure, Table
from regbayes_xl.reports.findings import named_values, study_blocks
from regbayes_xl.reports.outline import read_document, whole_sheet
from regbayes_xl.reports.source import Source
from regbayes_xl.reports.table_files import csv_bytes, latex_bytes
from regbayes_xl.studies.frame.running import evaluate_again
from regbayes_xl.templates.names import DATA, RESULTS_TABLE, STATEMENTS, STUDY_TABLE
from regbayes_xl.templates.reading import analyses, marked_sheets
from regbayes_xl.workbook.engine.printing import json_value
from regbayes_xl.workbook.package import reporting_damage

# Each of these modules has `render(document) -> bytes`.
_WRITERS: Final = {".docx": "word", ".pdf": "pdf", ".html": "web_page"}
FORMATS: Final = (".xlsx", *_WRITERS, ".json")


def check_format(target: Path) -> None:
    if target.suffix.lower() not in FORMATS:
        raise UserError(f"Cannot export to {target.name}. End its name in {', '.join(FORMATS)}.")


class Export:
    """Raises UserError unless every result on the chosen sheets is fresh and free of errors."""

    def __init__(self, xlsx: bytes, label: str, sheets: Sequence[str] = ()) -> None:
        step("Calculating the workbook")
        self._source = Source(xlsx, label, sheets)
        self.notes = self._source.notes
        with stopping_at_unknowns():
            check_results(self._source)
            found = analyses(self._source.calculated)
        asked = self._source.asked_for
        chosen = [each for each in found if each.sheet in asked or not asked or len(found) == 1]
        self._analyses = found
        self._outcomes = {
            each.sheet: evaluate_again(each.study, each.inputs, each.table, each.codebook)
            for each in chosen
        }
        for sheet, outcome in self._outcomes.items():
            where = f"{sheet}: " if len(found) > 1 else ""
            if outcome.findings is None:
                raise UserError(f"Nothing was exported: {where}{outcome.problem}")
            self.notes += [f"Warning: {where}{each}" for each in outcome.findings.warnings]

    @cached_property
    def document(self) -> Document:
        with stopping_at_unknowns(), reporting_damage(self._source.label):
            return self._from_findings() if self._outcomes else read_document(self._source)

    def _from_findings(self) -> Document:
        """--sheet picks analyses, the table's part of one, or sheets that the user added."""
        source, blocks = self._source, []
        results = source.calculated.locate(RESULTS_TABLE)
        own = {results.sheet: ["rows"]} if results else {}
        for each in (each for each in self._analyses if each.sheet in self._outcomes):
            own |= {
                each.sheet: ["page"] if results else ["page", "rows"],
                each.data_sheet: ["rows"],
            }
            parts = [part for name in source.asked_for for part in own.get(name, ())]
            blocks += study_blocks(
                self._outcomes[each.sheet], parts if source.asked_for else ["page", "rows"]
            )
        for name in source.asked_for:
            blocks += whole_sheet(source, source.book.sheets[name]) if name not in own else []
        return Document(source.book.title or next(iter(self._outcomes.values())).title, blocks)

    def render(self, extension: str) -> bytes:
        """Ask for .xlsx last, because that format is made by changing the workbook in memory."""
        extension = extension.lower()
        step(f"Writing the {extension} file")
        if extension in _WRITERS:
            writer = import_module(f"{__package__}.{_WRITERS[extension]}")
            return bytes(writer.render(self.document))
        with stopping_at_unknowns(), reporting_damage(self._source.label):
            if extension == ".json":
                return self._named_values()
            from regbayes_xl.reports.frozen import freeze

            return freeze(self._source)

    def _named_values(self) -> bytes:
        ours = tuple(f"{sheet}!" for sheet in marked_sheets(self._source.book))
        values: dict[str, object] = {
            name: json_value(grid)
            for name, grid in self._source.named_values(skipping=[STUDY_TABLE, DATA, STATEMENTS])
            if not name.startswith(ours)
        }
        if self._outcomes:
            inner = [name for name in values if name.startswith("study_") or name.endswith("_used")]
            values = {name: value for name, value in values.items() if name not in inner}
            each = {sheet: named_values(outcome) for sheet, outcome in self._outcomes.items()}
            values |= {"analyses": each} if len(self._analyses) > 1 else each.popitem()[1]
        lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in values.items())
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()

    def figure_files(self) -> dict[str, bytes]:
        from regbayes_xl.reports.figures import png_files, svg_bytes

        step("Drawing the figures")
        charts = [block.chart for block in self.document.blocks if isinstance(block, Figure)]
        if not charts:
            raise UserError("The report has no figures. Leave out --figures.")
        return {
            f"figure-{number}.{extension}": file
            for number, (chart, png) in enumerate(zip(charts, png_files(charts), strict=True), 1)
            for extension, file in (("svg", svg_bytes(chart)), ("png", png))
        }

    def table_files(self) -> dict[str, bytes]:
        tables = [block for block in self.document.blocks if isinstance(block, Table)]
        if not tables:
            raise UserError("The report has no tables. Leave out --tables.")
        return {
            f"table-{number}.{extension}": write(table)
            for number, table in enumerate(tables, start=1)
            for extension, write in (("csv", csv_bytes), ("tex", latex_bytes))
        }
