"""Tables of hits and trials: by study or subject, or in order of time."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy.choices import Answer, Question
from regbayes_xl.tidy.codebook import NOBODY
from regbayes_xl.tidy.data import CountLog, CountRows
from regbayes_xl.tidy.designs.hits import (
    HIT_OPTIONS,
    HITS,
    MISSES,
    OUT_OF_WHAT,
    TRIALS,
    WEIGHT,
    Hits,
    hit_readings,
    read_hits,
)
from regbayes_xl.tidy.designs.outcomes import outcomes
from regbayes_xl.tidy.reading.column import sums_by
from regbayes_xl.tidy.reading.condensing import Condensed
from regbayes_xl.tidy.reading.numbers import written
from regbayes_xl.tidy.reading.text import plain, text_of
from regbayes_xl.tidy.reading.vocabulary import PEOPLE, STUDIES, Usual, for_labels
from regbayes_xl.tidy.slots import values
from regbayes_xl.tidy.slots.filling import fill
from regbayes_xl.tidy.slots.participant import participant
from regbayes_xl.tidy.slots.roles import PARTICIPANT, Role
from regbayes_xl.tidy.slots.selection import Selection
from regbayes_xl.tidy.slots.shape import Shape
from regbayes_xl.tidy.slots.suggestions import suggested
from regbayes_xl.tidy.slots.summary_rows import drop_summaries
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted

_STUDY: Final = Role(
    "label", "Study or subject", "label", Usual(STUDIES.headers + PEOPLE.headers, labels=True)
)
_RUN: Final = Role("label", "Run or trial", "label", for_labels("run, session, block, date, study"))
_ITEMS: Final = replace(HITS, several=True)
_PACKED: Final = "Outcomes in order (H is a hit, m a miss)"
_PACK: Final = 1000


def _totals(hits: Floats, trials: Floats) -> str:
    return f"{counted(hits.sum(), 'hit')} in {counted(trials.sum(), 'trial')}"


def _count_rows(table: Selection) -> CountRows:
    if not table.columns(_STUDY, PARTICIPANT):
        _take_label(table)
    fill(table, hit_readings(table, _ITEMS), OUT_OF_WHAT)
    named = table.columns(_STUDY, PARTICIPANT)
    if len(table.columns(HITS)) > 1:
        found = _across(table)
    else:
        found = read_hits(table, named[0] if named else None, in_order=False)
    hits, trials, rows = found.hits, found.trials, table.kept
    if (whose := _whose(table, found.are_outcomes)) is None:
        labels = values.row_labels(table, table.at(_STUDY))
    else:
        values.require_labels(table, whose, is_category=False)
        labels, codes = table.levels(whose)
        kept = np.isin(rows, table.kept) if len(rows) > len(table) else slice(None)
        hits, trials = sums_by(codes, hits[kept]), sums_by(codes, trials[kept])
        table.notes.append(f"Rows with the same {table.shown(whose)} were added together.")
    _warn_of_other_chances(table)
    among = f", from {counted(len(labels), 'subject')}" if len(labels) != len(table) else ""
    return CountRows(labels, hits, trials, table.account(_totals(hits, trials) + among))


def _warn_of_other_chances(table: Selection) -> None:
    typed = written(table.choices.options.get("chance", ""))
    for at in (at for at in table.unused() if plain(table.headers[at]) == "chance"):
        if typed and (np.abs(table.loosely(at) - typed.value) > 0.005).any():
            table.warnings.append(
                f"The column {table.shown(at)} gives another chance rate than the one in use, and "
                "this analysis takes one for all rows. Keep only the rows that share it."
            )


def _take_label(table: Selection) -> None:
    """People come before the study that they were in."""
    people = [at for at in table.usual(PARTICIPANT)[:1] if table.profile(at).repeated]
    if found := people or table.usual(_STUDY):
        table.slots[_STUDY.name] = found[:1]
        return
    words = [at for at in suggested(table, _STUDY) if table.profile(at).kind == "label"]
    words = [
        at
        for at in words
        if not table.profile(at).is_numeric and not table.profile(at).holds_outcomes
    ]
    counts = table.usual(HITS) + table.usual(TRIALS) + table.usual(MISSES)
    if words := [at for at in words if at not in counts]:
        table.slots[_STUDY.name] = words[:1]


def _whose(table: Selection, are_outcomes: bool) -> int | None:
    """The column by which rows are added together, if any."""
    label = table.at(_STUDY)
    if table.is_condensed:
        return None
    if _STUDY.name not in table.stated and (person := table.at(PARTICIPANT)) is not None:
        label = table.slots.setdefault(_STUDY.name, table.slots.pop(PARTICIPANT.name))[0]
        return person if table.profile(person).repeated or are_outcomes else None
    if label is not None and table.profile(label).repeated:
        is_nobody = PARTICIPANT.name in table.stated and _STUDY.name not in table.stated
        names_people = bool(table.usual(PARTICIPANT, [label])) and not is_nobody
        if _STUDY.name in table.stated or are_outcomes or names_people:
            return label
        if not is_nobody and all(table.profile(at).repeated for at in table.usual(_STUDY)):
            cause = f"Labels repeat under {table.shown(label)}."
            added = Answer("column", _STUDY.name, table.name(label), "add up the rows of each")
            table.ask(
                cause, [Answer("column", PARTICIPANT.name, NOBODY, "keep every row apart"), added]
            )
        return None
    if not are_outcomes:
        return participant(table) if label is None else None
    table.slots.pop(_STUDY.name, None)
    among = [at for at in suggested(table, _STUDY) if table.profile(at).repeated]
    if not among or _STUDY.name in table.stated:
        raise UserError(
            'Each row is one trial, and no column says whose. Add one headed "participant", or '
            "give each row its trials. For one series of trials, use the sequential template."
        )
    answers = [
        Answer(
            "column", _STUDY.name, table.name(at), f"add up the trials of each {table.shown(at)}"
        )
        for at in among[:12]
    ]
    raise Question("Each row is one trial. Which column says whose?", answers)


def _across(table: Selection) -> Hits:
    """Columns of outcomes, such as Q1 to Q20, give one subject's trials in each row."""
    columns = table.columns(HITS)
    if table.columns(TRIALS, MISSES):
        raise UserError("Several columns of outcomes are the trials, and take no column of those.")
    table.leave_out(table.missing(*columns), "no outcome")
    drop_summaries(table, columns)
    found = np.array([outcomes(table, at) for at in columns])
    table.notes.append(f"Each of the {len(columns):,} columns of outcomes is one trial.")
    if absent := int(np.isnan(found).sum()):
        table.notes.append(f"Left out {counted(absent, 'trial')} with no outcome.")
    return Hits(np.nansum(found, axis=0), np.isfinite(found).sum(axis=0) * 1.0)


def labelled(labels: Sequence[str], hits: Floats, trials: Floats, title: str) -> Grid:
    rows = zip(labels, hits.tolist(), trials.tolist(), strict=True)
    return [[title, "Hits", "Trials"], *map(list, rows)]


def _condensed_rows(data: CountRows) -> Condensed:
    rows = labelled(data.labels, data.hits, data.trials, _STUDY.label)
    return Condensed(("label", "hits", "trials"), rows)


def _count_log(table: Selection) -> CountLog:
    if table.is_condensed and table.headers[0] == _PACKED:
        packed = [text_of(row[0]) for row in table.data.body]
        spoilt = np.array([not re.fullmatch("[Hm]+", text) for text in packed])
        table.refuse(spoilt, 0, "may hold only H for a hit and m for a miss.")
        hits = (np.frombuffer("".join(packed).encode(), np.uint8) == ord("H")) * 1.0
        trials = np.ones(len(hits))
        return CountLog([], hits, trials, table.account(_totals(hits, trials)))
    if not table.columns(_RUN) and (runs := table.usual(_RUN)):
        table.slots[_RUN.name] = runs[:1]
    people = table.usual(PARTICIPANT)
    table.aside = set(people)
    fill(table, hit_readings(table), OUT_OF_WHAT)
    label = table.at(_RUN)
    hits, trials, _ = read_hits(table, [*table.columns(_RUN), *people, None][0], in_order=True)
    _warn_of_other_chances(table)
    labels = [] if label is None else values.texts(table, label)
    return CountLog(labels, hits, trials, table.account(_totals(hits, trials)))


def _condensed_log(data: CountLog) -> Condensed:
    if not (data.trials == 1).all():
        rows = labelled(data.labels or [""] * len(data.hits), data.hits, data.trials, _RUN.label)
        if data.labels:
            return Condensed(("label", "hits", "trials"), rows)
        return Condensed(("hits", "trials"), [row[1:] for row in rows])
    text = np.where(data.hits == 1, ord("H"), ord("m")).astype(np.uint8).tobytes().decode()
    packed: Grid = [[text[start : start + _PACK]] for start in range(0, len(text), _PACK)]
    return Condensed(("hits",), [[_PACKED], *packed])


COUNT_ROWS: Final = Shape(
    (_ITEMS, TRIALS, MISSES, _STUDY, WEIGHT, PARTICIPANT), HIT_OPTIONS, _count_rows, _condensed_rows
)
COUNT_LOG: Final = Shape(
    (HITS, TRIALS, MISSES, _RUN, WEIGHT), HIT_OPTIONS, _count_log, _condensed_log
)
