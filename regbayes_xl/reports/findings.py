"""A template's report, drawn from its study's findings."""

import math
from collections.abc import Collection

import numpy as np

from regbayes_xl.reports.document import Block, Entry, Figure, Table, Text
from regbayes_xl.reports.typography import in_a_picture
from regbayes_xl.studies import Findings, Outcome
from regbayes_xl.studies.frame import figures, findings
from regbayes_xl.studies.frame.study import LISTS
from regbayes_xl.workbook import charts

_DASHES = {"solid": "solid", "dash": "dash", "dash_dot": "dashDot", "square_dot": "sysDot"}


def named_values(outcome: Outcome) -> dict[str, object]:
    """Each input as it was used, and each finding, with no limit on its length or its range."""
    found = outcome.findings
    assert found
    values = {
        **{
            name: outcome.given.used.get(name, outcome.typed.get(name))
            for name in outcome.study.inputs
        },
        **found.values,
        **found.collections,
        "title": outcome.title,
        "headline": found.headline,
        "paragraph": found.paragraph,
        "method_text": found.method_text,
        "warnings": " ".join(found.warnings),
        "what_was_read": next(
            (s.text for s in found.sections if isinstance(s, findings.Prose) and s.name == "read"),
            None,
        ),
    }
    return {name: _plain(value) for name, value in values.items()}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [[_plain(each)] for each in value]
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return "#NUM!"
    return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)


def study_blocks(outcome: Outcome, parts: Collection[str]) -> list[Block]:
    """`parts` are "page" and "rows"."""
    found = outcome.findings
    assert found
    sections = [s for s in found.sections if s.name != LISTS]
    drawn = [_figure(s) for s in sections if isinstance(s, figures.Figure) and _has_points(s)]
    long_tables = [s for s in sections if isinstance(s, findings.Table) and s.sheet]
    blocks: list[Block] = [Text("title", outcome.title)]
    if "page" in parts:
        blocks += [Text("note", outcome.subtitle)] * outcome.is_example
        blocks += [Text("headline", found.headline), *(Text("warning", w) for w in found.warnings)]
        blocks += drawn[:1]
        for section in sections:
            if not isinstance(section, figures.Figure) and not any(
                section is t for t in long_tables
            ):
                blocks += _section(section)
        blocks += [*drawn[1:], *_closing(found)]
    for table in long_tables if "rows" in parts else ():
        blocks += _section(table)
    return blocks


def _closing(found: Findings) -> list[Block]:
    blocks: list[Block] = [
        Text("heading", found.paragraph_title),
        Text("paragraph", found.paragraph),
    ]
    blocks += [Text("heading", "References")] * bool(found.references)
    return blocks + [Text("reference", each) for each in sorted(set(found.references))]


def _section(section: findings.Section) -> list[Block]:
    heading = Text("heading", section.title)
    match section:
        case findings.Prose():
            return [heading, Text("paragraph", section.text)]
        case findings.Statements():
            rows = [list(map(Entry, row)) for row in section.rows]
            return [heading, Table(rows, header=False, symbols=True)]
        case findings.Facts():
            rows = [
                [Entry(main.label), _entry_from_log(main.text, main.log_value), Entry(main.note)]
                for main in section.main
            ]
            rows += [list(map(Entry, fact)) for fact in section.rows]
            return [heading, Table(rows, header=False, symbols=True)] if rows else []
        case findings.Table() if len(section):
            columns = [column for column in section.columns if column.header and any(column.texts)]
            cells = (
                [
                    Entry(text, column.number(value))
                    for text, value in zip(column.texts, column.values, strict=True)
                ]
                for column in columns
            )
            rows = [
                [Entry(column.header) for column in columns],
                *map(list, zip(*cells, strict=True)),
            ]
            table = Table(rows, header=True, symbols=not section.sheet)
            return [heading, *[Text("note", section.note)] * bool(section.note), table]
    return []


def _entry_from_log(text: str, log_value: float) -> Entry:
    return Entry(text, math.exp(log_value) if abs(log_value) < findings.LARGEST_LOG else None)


def _has_points(figure: figures.Figure) -> bool:
    return any(len(series.x) for series in figure.series)


def _figure(figure: figures.Figure) -> Figure:
    axes = (
        charts.Axis(
            in_a_picture(axis.exact_title or axis.title),
            axis.log,
            axis.limits,
            axis.reversed,
            axis.number_format,
            axis.ticks,
            gridlines=axis is figure.y,
        )
        for axis in (figure.x, figure.y)
    )
    series = [_series(each) for each in figure.series if len(each.x)]
    title = figure.title + "." * (not figure.title.endswith("?"))
    return Figure(
        charts.Chart(figure.title, next(axes), next(axes), series), f"{title} {figure.caption}"
    )


def _series(series: figures.Series) -> charts.Series:
    look, label = series.look, in_a_picture(series.label)
    x, y = np.asarray(series.x, dtype=float), np.asarray(series.y, dtype=float)
    bars = {}
    if lengths := series.bar_lengths:
        bars["y" if series.upright else "x"] = (lengths[0].tolist(), lengths[1].tolist())
    position = {"left": "l", "right": "r", "above": "t", "below": "b", None: ""}[series.tag]
    return charts.Series(
        name=label,
        x=x.tolist(),
        y=np.where(np.isfinite(y), y, np.nan).tolist(),
        colour=look.colour if look.line else "none",
        line_width=look.line,
        dash=_DASHES[look.dash],
        marker=look.marker,
        marker_size=look.size,
        marker_fill=look.colour,
        marker_edge=look.colour,
        labels=[charts.Label(0, label, position)] * bool(position),
        error_bars=bars,
        in_legend=series.listed and not series.tag and bool(label),
    )
