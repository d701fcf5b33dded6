"""Runs a study on whatever was typed and pasted, and never raises for a user's mistake."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final

import numpy as np

from regbayes import RegbayesError
from regbayes_xl.cells.arguments import is_blank
from regbayes_xl.cells.ranges import filled_height
from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame import asking
from regbayes_xl.studies.frame.findings import Findings, Prose
from regbayes_xl.studies.frame.format2 import is_format_2, upgraded
from regbayes_xl.studies.frame.inputs import BadInput
from regbayes_xl.studies.frame.template import Template
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.tidy import Account, Choices, Codebook, Question
from regbayes_xl.values import Grid
from regbayes_xl.wording import with_powers_of_ten

# Not an input that users see: a sheet sets it when a filter hides some of the table's rows.
HIDDEN_ROWS: Final = "rows_are_hidden"
_REMEMBERED_RUNS: Final = 32
_REMEMBERED_CELLS: Final = 1_000_000
_HIDDEN_WARNING: Final = (
    "Some rows of the table are hidden or filtered out, and they count like the others. To leave "
    "them out, delete them, or choose which rows to keep."
)


@dataclass
class Outcome:
    """Either `findings`, or the `error` that stopped them. `faults` are by input."""

    template: Template
    typed: dict[str, Any]
    grid: Grid
    choices: Choices
    is_example: bool
    given: UserInputs
    faults: dict[str, str] = field(default_factory=dict)
    refused: dict[str, object] = field(default_factory=dict)
    findings: Findings | None = None
    error: UserError | None = None
    codebook: Codebook = field(default_factory=Codebook)
    # The inputs that have cells, if the workbook is of format 2.
    old_cells: frozenset[str] | None = None

    @property
    def title(self) -> str:
        return str(self.typed.get("title", self.template.title))

    @property
    def problem(self) -> str:
        if isinstance(self.error, Question):
            return asking.worded(self.error, self.template, self.old_cells)
        return str(self.error or "")

    @property
    def subtitle(self) -> str:
        if self.is_example:
            return f"Worked example: {self.template.example.credit}"
        return self.given.account.summary if self.given.account else ""

    @property
    def ignored(self) -> list[str]:
        """Inputs that were filled in, and that the answer does not depend on."""
        own = (e.name for g in (*self.template.groups, self.template.lists) for e in g.inputs)
        unread = [name for name in own if name in self.typed and name not in self.given.used]
        return unread if self.findings else []


def _is_filled(value: object) -> bool:
    return not all(map(is_blank, value if isinstance(value, list) else [value]))


def evaluate(
    template: Template, inputs: Mapping[str, object], table: Grid, codebook: Codebook | None = None
) -> Outcome:
    typed, faults, half_filter = {}, {}, None
    old_cells = frozenset(inputs) if is_format_2(inputs) else None
    try:
        inputs, said = upgraded(template, inputs)
        codebook = (codebook or Codebook()).updated(said)
    except BadInput as error:
        half_filter = error
    for name, entry in template.inputs.items():
        value = inputs.get(name)
        if _is_filled(value):
            try:
                typed[name] = entry.kind.read(value)
            except (ValueError, TypeError):
                faults[name] = entry.kind.rule
    pasted = template.shape is not None and any(not is_blank(cell) for row in table for cell in row)
    is_example = not pasted and not any(template.inputs[name].datum for name in (*typed, *faults))
    grid = table if pasted else template.example_grid if is_example else []
    example = template.example.inputs if is_example else {}
    choices = template.choices({**example, **typed}, codebook)
    given = UserInputs(typed, example, grid, choices)
    outcome = Outcome(template, typed, grid, choices, is_example, given, faults)
    outcome.codebook, outcome.old_cells = codebook or Codebook(), old_cells
    outcome.refused = {name: inputs[name] for name in faults}
    try:
        for name, reason in faults.items():
            raise BadInput(template.inputs[name], reason)
        if half_filter:
            raise half_filter
        with np.errstate(all="ignore"):
            findings = template.analyse(given)
        outcome.findings = _completed(findings, given.account, pasted and inputs.get(HIDDEN_ROWS))
    except BadInput as error:
        outcome.error, faults[error.name] = error, error.reason
    except Question as question:
        outcome.error = question
        faults |= asking.flags(question)
    except UserError as error:
        outcome.error = error
    except RegbayesError as error:
        outcome.error = _at_its_input(outcome, error)
    return outcome


_recent: Final = deque[tuple[tuple[object, ...], Outcome]](maxlen=_REMEMBERED_RUNS)


def evaluate_again(
    template: Template, inputs: Mapping[str, object], table: Grid, codebook: Codebook | None = None
) -> Outcome:
    """Remembers recent runs: an export calculates the sheets, and then asks for their findings."""
    filled = {name: repr(value) for name, value in inputs.items() if _is_filled(value)}
    # Whole columns arrive with a blank row at the end, and a saved sheet without one.
    rows = table[: filled_height(table)] if template.shape else None
    key = template.name, filled, is_format_2(inputs), codebook or Codebook(), rows
    outcome = next((known for own, known in _recent if own == key), None)
    if outcome is None:
        outcome = evaluate(template, inputs, table, codebook)
        while _recent and sum(_cells(each) for _, each in _recent) > _REMEMBERED_CELLS:
            _recent.pop()
        _recent.appendleft((key, outcome))
    return outcome


def _cells(outcome: Outcome) -> int:
    return len(outcome.grid) * len(outcome.grid[0]) if outcome.grid else 0


def _at_its_input(outcome: Outcome, error: RegbayesError) -> UserError:
    """The core's argument often has an input of the same name."""
    entry = outcome.template.inputs.get(
        "prior_width" if error.argument == "width" else error.argument
    )
    if entry is None:
        return UserError(str(error))
    outcome.faults[entry.name] = reason = f"It {error.fault}"
    return BadInput(entry, reason)


def _completed(findings: Findings, account: Account | None, hidden_rows: object) -> Findings:
    warnings, sections = list(findings.warnings), list(findings.sections)
    method = findings.method_text
    if account:
        method = " ".join([method, *account.steps, *account.left_out])
        warnings = [*account.warnings, *warnings, *account.left_out]
        text = " ".join([account.summary, *account.notes, *account.left_out])
        sections.insert(0, Prose("read", "What was read", text))
    if hidden_rows:
        warnings.insert(0, _HIDDEN_WARNING)
    return replace(
        findings,
        headline=with_powers_of_ten(findings.headline),
        paragraph=with_powers_of_ten(" ".join(findings.paragraph.split())),
        method_text=with_powers_of_ten(" ".join(method.split())),
        warnings=[with_powers_of_ten(warning) for warning in warnings if warning],
        sections=sections,
    )
