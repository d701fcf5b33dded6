"""Reads a plan: a TOML file that lists the analyses of one data set."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final, NamedTuple

from regbayes_xl.problems import UserError
from regbayes_xl.studies import Template, template_named
from regbayes_xl.studies.frame.inputs import Texts
from regbayes_xl.studies.frame.template import WHERE
from regbayes_xl.tidy import KINDS, Codebook, Variable
from regbayes_xl.wording import listed, quoted
from regbayes_xl.workbook.package import MEGABYTE, read_file

MOST_ANALYSES: Final = 100
PARTICIPANT_ROLE: Final = "participant"


class Planned(NamedTuple):
    """`name` is empty if the plan gives none."""

    name: str
    template: Template
    inputs: dict[str, object]


class Plan(NamedTuple):
    title: str
    codebook: Codebook
    analyses: list[Planned]


def read_plan(path: Path) -> Plan:
    try:
        plan = tomllib.loads(read_file(path, MEGABYTE).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path.name} is not valid TOML, in UTF-8: {error}.") from None
    with about(f"In {path.name}"):
        _only(plan, "title", "participant", "where", "missing", "variables", "analysis")
        entries = plan.get("analysis")
        if not entries or not isinstance(entries, list):
            raise UserError("There is no analysis. Start each with a line [[analysis]].")
        if len(entries) > MOST_ANALYSES:
            raise UserError(f"A workbook takes up to {MOST_ANALYSES} analyses.")
        variables = _table(plan.get("variables", {}), "variables")
        codebook = Codebook(
            _text(plan.get("participant", ""), "participant"),
            _texts(plan.get("where", []), "where"),
            _texts(plan.get("missing", []), "missing"),
            tuple(_variable(header, said) for header, said in variables.items()),
        )
        analyses = [_analysis(number, entry) for number, entry in enumerate(entries, 1)]
        names = [each.name.casefold() for each in analyses]
        for each in analyses:
            if each.name and names.count(each.name.casefold()) > 1:
                raise UserError(f"Two analyses are named {quoted(each.name)}.")
        return Plan(_text(plan.get("title", ""), "title"), codebook, analyses)


def column_inputs(template: Template, columns: Mapping[str, list[str]]) -> dict[str, object]:
    """From the headers of each role."""
    inputs: dict[str, object] = {}
    for role, headers in columns.items():
        if (entry := template.column_inputs.get(role)) is None:
            roles = ", ".join(dict.fromkeys([*template.column_inputs, PARTICIPANT_ROLE]))
            raise UserError(f"There is no role {role!r} for a column. Use: {roles}.")
        if isinstance(entry.kind, Texts):
            inputs[entry.name] = headers
        elif len(headers) > 1:
            given = listed(list(map(quoted, headers)))
            raise UserError(f"In {template.name}, {role} takes one column, and is given {given}.")
        else:
            inputs[entry.name] = "".join(headers)
    return inputs


@contextmanager
def about(subject: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{subject}: {error}") from None


def _variable(header: str, said: object) -> Variable:
    with about(f"variables.{header}"):
        entry = _table(said, "It")
        _only(entry, "type", "name", "labels", "missing")
        kind = _text(entry.get("type", ""), "type").lower()
        if kind and kind not in KINDS:
            raise UserError(f"type is {listed(list(KINDS), 'or')}.")
        given = entry.get("labels", {})
        if isinstance(given, list):
            labels = {level: level for level in _texts(given, "labels")}
        else:
            rule = 'A label (a level such as "1.5" needs quotes)'
            labels = {key: _text(label, rule) for key, label in _table(given, "labels").items()}
        missing = _texts(entry["missing"], "missing") if "missing" in entry else None
        return Variable(header, kind, _text(entry.get("name", ""), "name"), labels, missing)


def _analysis(number: int, said: object) -> Planned:
    with about(f"analysis {number}"):
        entry = _table(said, "It")
        _only(entry, "name", "template", "columns", "set", "where")
        template = template_named(_text(entry.get("template", ""), "template"))
        inputs = {
            name.lower(): value for name, value in _table(entry.get("set", {}), "set").items()
        }
        template.require_inputs(inputs)
        columns = {
            role.lower(): list(_texts(headers, role))
            for role, headers in _table(entry.get("columns", {}), "columns").items()
        }
        if PARTICIPANT_ROLE in columns:
            raise UserError('The participant is one for all: put participant = "…" at the top.')
        where = _texts(entry.get("where", []), "where")
        if (columns or where) and not template.shape:
            raise UserError(f"{template.name} takes no data. Give its numbers under set.")
        inputs |= column_inputs(template, columns) | ({WHERE.name: list(where)} if where else {})
        return Planned(_text(entry.get("name", ""), "name"), template, inputs)


def _only(entry: Mapping[str, Any], *keys: str) -> None:
    for key in entry:
        if key not in keys:
            raise UserError(f"{key!r} is not known here. Use: {', '.join(keys)}.")


def _table(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"{what} must be a table, as in {{ name = value }}.")
    return value


def _text(value: object, what: str) -> str:
    if not isinstance(value, str | int | float):
        raise UserError(f"{what} must be one text or number.")
    return value.strip() if isinstance(value, str) else Texts().read(value)[0]


def _texts(value: object, what: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    return tuple(filter(None, (_text(each, f"Each of {what}") for each in items)))
