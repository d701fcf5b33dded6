"""Makes a workbook from a template, with a user's inputs and data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from regbayes_xl.problems import UserError
from regbayes_xl.progress import step
from regbayes_xl.studies import Outcome, Study, evaluate, study_named
from regbayes_xl.studies.frame.inputs import BadInput
from regbayes_xl.studies.frame.study import CONDITIONS
from regbayes_xl.templates.building import build
from regbayes_xl.tidy import Choices, Question
from regbayes_xl.values import Grid

# A spreadsheet sends its whole table to the study at each edit.
LIVE_CELLS: Final = 200_000


class Made(NamedTuple):
    """`account` says what was read and what was assumed."""

    xlsx: bytes
    headline: str
    warnings: list[str]
    account: list[str]


def new(
    template: str,
    *,
    settings: Mapping[str, str] = {},
    data: Path | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] = {},
    where: Sequence[tuple[str, str]] = (),
    carry_from: bytes | None = None,
    label: str = "The old workbook",
) -> Made:
    """Raises UserError unless there is an answer, and a Question if an option would settle it."""
    study, table = study_named(template), Grid()
    inputs: dict[str, object] = {}
    if carry_from is not None:
        from regbayes_xl.templates.reading import carried_over
        from regbayes_xl.workbook.engine import recalculate

        _, inputs, table = carried_over(recalculate(carry_from), study, label)
    given = {name.strip().lower(): text.strip() for name, text in settings.items()}
    if (data or columns or where) and not study.shape:
        raise UserError(f"{study.name} takes no data file. Give its numbers with --set.")
    if (columns or where or sheet) and not (data or table):
        raise UserError("--column, --where and --sheet describe a data file. Give one with --data.")
    for role, header in columns.items():
        if (entry := study.column_inputs.get(role.strip().lower())) is None:
            roles = ", ".join(study.column_inputs)
            raise UserError(f"There is no role {role!r} for a column. Use: {roles}.")
        given[entry.name] = header
    for pair, condition in zip(CONDITIONS, where, strict=False):
        given |= {entry.name: text for entry, text in zip(pair, condition, strict=True)}
    file_options = _file_options(given) if data else {}
    study.require_inputs(given)
    inputs = (_without_table_choices(study, inputs) if data else inputs) | given
    if data:
        inputs, table = _read(study, data, sheet, inputs, where, file_options)

    outcome = evaluate(study, inputs, table)
    if outcome.error:
        raise outcome.error
    for name in outcome.ignored:
        if name in given:
            raise UserError(f"{name} would be ignored: it is not used with your other inputs.")
    return _made(outcome)


def import_data(workbook: bytes, data: Path) -> Made:
    """The same template and settings around another table. A question then shows on its sheet."""
    from regbayes_xl.templates.reading import carried_over, study_of
    from regbayes_xl.workbook.engine import recalculate

    calculated = recalculate(workbook)
    study, inputs, _ = carried_over(calculated, study_of(calculated), "This workbook")
    if not study.shape:
        raise UserError(f"{study.name} takes no table. Type its numbers on the sheet.")
    kept = {
        n: v for n, v in _without_table_choices(study, inputs).items() if not study.inputs[n].datum
    }
    try:
        return _made(evaluate(study, *_read(study, data, None, kept, (), {})))
    except Question as question:
        # It is about the file, so no cell of the workbook could settle it.
        advice = f"Copy the rows that you want, and paste them on the {study.data_sheet} sheet."
        raise UserError(f"{question.cause} {advice}") from None


def _file_options(given: dict[str, str]) -> dict[str, str]:
    """Takes out the options that are about the file, and so have no cell."""
    from regbayes_xl.data_files import OPTIONS

    return {option.name: given.pop(option.name) for option in OPTIONS if option.name in given}


def _without_table_choices(study: Study, inputs: Mapping[str, object]) -> dict[str, object]:
    about_table = {e.name for group in study.table_groups for e in group.inputs}
    return {name: value for name, value in inputs.items() if name not in about_table}


def _read(
    study: Study,
    path: Path,
    sheet: str | None,
    inputs: dict[str, object],
    where: Sequence[tuple[str, str]],
    file_options: Mapping[str, str],
) -> tuple[dict[str, object], Grid]:
    from regbayes_xl.data_files import read_grid

    assert study.shape
    typed = {}
    for entry in (e for group in study.table_groups for e in group.inputs if inputs.get(e.name)):
        try:
            typed[entry.name] = entry.kind.read(inputs[entry.name])
        except ValueError:
            raise BadInput(entry, entry.kind.rule) from None
    own = study.choices(typed)
    choices = Choices(own.columns, where or own.where, {**own.options, **file_options})
    step(f"Reading {path.name}")
    table = read_grid(path, study.shape, choices, sheet)
    if sum(map(len, table)) <= LIVE_CELLS and len(where) <= len(CONDITIONS):
        return inputs, table
    return _without_table_choices(study, inputs), study.shape.condensed(table, choices)


def _made(outcome: Outcome) -> Made:
    step("Building the workbook")
    findings, account, used = outcome.findings, outcome.given.account, outcome.given.used
    lines = [account.summary, *account.notes] if account else []
    lines = [outcome.subtitle] if outcome.is_example else lines
    if "chance" in used and "chance" not in outcome.typed and not outcome.is_example:
        lines.append(
            f"Took the chance rate to be {used['chance']}. If it is not, add --set chance=RATE."
        )
    headline = findings.headline if findings else outcome.problem
    return Made(build(outcome), headline, list(findings.warnings) if findings else [], lines)
