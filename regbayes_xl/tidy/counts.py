"""Tables of hits and trials: by study or subject, in order of time, or in two groups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import survey
from regbayes_xl.tidy.choices import DECIMAL, DOUBTFUL, FIRST_GROUP, HIT, Account, Role
from regbayes_xl.tidy.column import sums_by
from regbayes_xl.tidy.condensing import Condensed
from regbayes_xl.tidy.groups import named_group, second_is_first, two_groups
from regbayes_xl.tidy.hit_columns import HITS, MISSES, TRIALS, find_hits
from regbayes_xl.tidy.hits import TRIALS_PER_ROW, read_hits
from regbayes_xl.tidy.layout import Form
from regbayes_xl.tidy.opening import drop_remarks
from regbayes_xl.tidy.packed_cells import COUNT_AND_SHARE, FRACTION
from regbayes_xl.tidy.roles import GROUP, PARTICIPANT, PARTICIPANTS, rank
from regbayes_xl.tidy.running_totals import COUNTS
from regbayes_xl.tidy.shape import Shape
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import names, quoted, quoted_list, text_of
from regbayes_xl.tidy.totals import drop_summaries
from regbayes_xl.tidy.trial_logs import read_outcomes
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted

_STUDY: Final = Role(
    "label",
    "Study or subject",
    (*names("authors, author, study"), *PARTICIPANTS[:-1], *names("name, label, lab, site, id")),
)
_RUN: Final = Role("label", "Run or trial", names("run, session, block, date, study, label"))
_PEOPLE: Final = Role(
    "trials", "Trials", names("users, participants, patients, people, impressions, visits"), "count"
)
_PACKED: Final = "Outcomes in order (H is a hit, m a miss)"
_PACK: Final = 1000


@dataclass(frozen=True)
class CountRows:
    labels: list[str]
    hits: Floats
    trials: Floats
    account: Account


@dataclass(frozen=True)
class CountLog:
    """One element for each look. `labels` is empty if the table has none."""

    labels: Sequence[str]
    hits: Floats
    trials: Floats
    account: Account


@dataclass(frozen=True)
class TwoGroupCounts:
    names: tuple[str, str]
    hits: Floats
    trials: Floats
    account: Account
    outcome: str = ""
    # The name of the column of time at risk, if `trials` holds that.
    exposure: str = ""


def _totals(hits: Floats, trials: Floats) -> str:
    return f"{counted(hits.sum(), 'hit')} in {counted(trials.sum(), 'trial')}"


def _trial_columns(table: Table) -> list[int]:
    """Columns of outcomes such as Q1, Q2 and Q3, which give each subject's trials in one row."""
    if table.choices.columns.keys() - {_STUDY.name} or any(map(table.candidates, (HITS, TRIALS))):
        return []
    stems: dict[str, list[int]] = {}
    for at in table.free():
        if re.search(r"\d", table.headers[at]):
            stems.setdefault(re.sub(r"\d+", "", table.headers[at]), []).append(at)
    runs = [run for run in stems.values() if len(run) > 2]
    runs = [run for run in runs if all(survey.holds_outcomes(table, at) for at in run)]
    return runs[0] if len(runs) == 1 else []


def _count_across(table: Table, columns: list[int]) -> CountRows:
    label = table.find(_STUDY)
    table.used |= {f"hits#{at}": at for at in columns}
    drop_remarks(table)
    drop_summaries(table, columns, counts=True)
    table.leave_out(np.logical_and.reduce([table.missing(at) for at in columns]), "no outcome")
    table.require_rows()
    outcomes = np.array([read_outcomes(table, at) for at in columns])
    hits, trials = np.nansum(outcomes, axis=0), np.isfinite(outcomes).sum(axis=0) * 1.0
    table.notes.append(f"Each of the {len(columns):,} columns of outcomes is one trial.")
    if absent := int(np.isnan(outcomes).sum()):
        table.notes.append(f"Left out {counted(absent, 'trial')} with no outcome.")
    return _by_label(table, label, hits, trials, are_outcomes=False)


def _count_rows(table: Table) -> CountRows:
    if across := _trial_columns(table):
        return _count_across(table, across)
    find_hits(table)
    label = table.find(_STUDY)
    is_guess = label is None
    if label is None and (texts := survey.wordy(table)):
        label = table.used[_STUDY.name] = texts[0]
    hits, trials, are_outcomes = read_hits(table, label, in_order=False)
    if are_outcomes and not table.is_chosen(_STUDY):
        table.used.pop(_STUDY.name, None)
        if people := [at for at in table.candidates(PARTICIPANT) if table.repeats(at)]:
            label = people[0]
        elif is_guess or label is None or not table.repeats(label):
            among = [at for at in table.free() if table.repeats(at)]
            among = [at for at in among if not survey.counts_up(table.loosely(at))]
            if not among:
                raise UserError(
                    "Each row is one trial, and no column says whose. Add one headed "
                    '"participant", or give each row its trials.'
                )
            raise table.which(_STUDY, among, "Each row is one trial, and no header says whose")
        table.used[_STUDY.name] = label
    return _by_label(table, label, hits, trials, are_outcomes)


def _by_label(
    table: Table, label: int | None, hits: Floats, trials: Floats, are_outcomes: bool
) -> CountRows:
    if label is None:
        labels = [f"Row {number}" for number in table.row_numbers()]
    elif are_outcomes or _names_subjects(table, label):
        rows = table.kept
        table.require_labels(label, "label")
        kept = np.isin(rows, table.kept)
        labels, codes = table.levels(label)
        hits, trials = (sums_by(codes, counts[kept]) for counts in (hits, trials))
        table.notes.append(f"Rows with the same {table.shown(label)} were added together.")
    else:
        pairs = zip(table.texts(label), table.row_numbers(), strict=True)
        labels = [text or f"Row {number}" for text, number in pairs]
        if len(set(labels)) < len(labels):
            table.notes.append(f"Rows with the same {table.shown(label)} were kept apart.")
    among_all = f", from {counted(len(labels), 'subject')}" * (len(labels) != len(table))
    return CountRows(labels, hits, trials, table.account(_totals(hits, trials) + among_all))


def _names_subjects(table: Table, at: int) -> bool:
    """Two studies may share their authors, but two subjects do not share a name."""
    is_named = table.is_chosen(_STUDY) or rank(PARTICIPANT, table.headers[at])
    return bool(is_named) and not table.is_condensed and table.repeats(at)


def _labelled(labels: Sequence[str], hits: Floats, trials: Floats, title: str) -> Grid:
    rows = zip(labels, hits.tolist(), trials.tolist(), strict=True)
    return [[title, "Hits", "Trials"], *map(list, rows)]


def _condensed_rows(data: CountRows) -> Condensed:
    rows = _labelled(data.labels, data.hits, data.trials, _STUDY.label)
    return Condensed(("label", "hits", "trials"), rows)


def _count_log(table: Table) -> CountLog:
    if table.is_condensed and table.headers[0] == _PACKED:
        packed = [text_of(table.row(at)[0]) for at in range(len(table))]
        spoilt = np.array([not re.fullmatch("[Hm]+", text) for text in packed])
        table.refuse(spoilt, 0, "may hold only H for a hit and m for a miss.")
        hits = (np.frombuffer("".join(packed).encode(), np.uint8) == ord("H")) * 1.0
        trials = np.ones(len(hits))
        return CountLog([], hits, trials, table.account(_totals(hits, trials)))
    find_hits(table)
    label = table.find(_RUN)
    people = table.candidates(PARTICIPANT)
    hits, trials, _ = read_hits(
        table, label if label is not None else [*people, None][0], in_order=True
    )
    labels = table.texts(label) if label is not None else []
    return CountLog(labels, hits, trials, table.account(_totals(hits, trials)))


def _condensed_log(data: CountLog) -> Condensed:
    if not (data.trials == 1).all():
        rows = _labelled(data.labels or [""] * len(data.hits), data.hits, data.trials, _RUN.label)
        if data.labels:
            return Condensed(("label", "hits", "trials"), rows)
        return Condensed(("hits", "trials"), [row[1:] for row in rows])
    text = np.where(data.hits == 1, ord("H"), ord("m")).astype(np.uint8).tobytes().decode()
    packed: Grid = [[text[start : start + _PACK]] for start in range(0, len(text), _PACK)]
    return Condensed(("hits",), [[_PACKED], *packed])


def _two_group_counts(table: Table) -> TwoGroupCounts:
    if wide := _outcome_columns(table):
        return _side_by_side(table, wide)
    group = named_group(table)
    if group is None and not table.is_chosen(HITS) and not table.candidates(HITS):
        texts = [at for at in survey.wordy(table) if not survey.holds_outcomes(table, at)]
        if len(texts) == 1 and len(table.levels(texts[0]).names) == 2 and not table.option(HIT):
            group = table.used[GROUP.name] = texts[0]
    find_hits(table)
    if not {TRIALS.name, MISSES.name} & table.used.keys() and len(table) < 20:
        for at in table.candidates(_PEOPLE)[:1]:
            table.used[TRIALS.name] = at
    person = table.find(PARTICIPANT)
    if group is None:
        texts = survey.wordy(table)
        among = survey.factors(table, 2, 2) if len(table) > 3 else texts[:1]
        among = among or [at for at in texts if at not in table.filtered] or table.free()
        among = [at for at in among if table.has_values(at)]
        if not among and person is not None and len(table) == 2:
            among, person = [table.used.pop(PARTICIPANT.name)], None
        if len(among) != 1:
            raise table.which(GROUP, among)
        group = table.used[GROUP.name] = among[0]
    hits, trials, are_outcomes = read_hits(table, group, in_order=False)
    rows = table.kept
    table.require_labels(group, "group")
    kept = np.isin(rows, table.kept)
    hits, trials = hits[kept], trials[kept]
    (first, second), codes = two_groups(table, group)
    if person is not None and len(table) > 2:
        people = table.levels(person)
        if len(people.names) < trials[people.codes >= 0].sum():
            _warn_of_repeats(table, person, len(people.names))
    elif not are_outcomes and len(table) > 2:
        table.warnings.append(
            "The rows of each group were added together. If they are different people or sites "
            "whose rates differ, the evidence is overstated."
        )
    return _compared(table, [first, second], sums_by(codes, hits), sums_by(codes, trials))


def _warn_of_repeats(table: Table, at: int, people: int) -> None:
    table.warnings.append(
        f"The trials are repeated measures of the same people ({people:,} under "
        f"{table.shown(at)}), but this test takes each trial for a different person, so it can "
        "overstate the evidence. A t test of each person's rate allows for that."
    )


def _compared(table: Table, groups: list[str], hits: Floats, trials: Floats) -> TwoGroupCounts:
    totals = " and ".join(
        f"{h:,.0f} of {n:,.0f} in {quoted(name)}"
        for name, h, n in zip(groups, hits, trials, strict=True)
    )
    return TwoGroupCounts((groups[0], groups[1]), hits, trials, table.account(totals))


def _outcome_columns(table: Table) -> list[int]:
    """Two columns of outcomes and nothing else are the two groups, side by side."""
    if table.used or not table.has_header or any(map(table.candidates, (HITS, GROUP, TRIALS))):
        return []
    filled = [a for a in table.free() if table.has_values(a) and not survey.is_numbering(table, a)]
    if len(filled) != 2 or not all(survey.holds_outcomes(table, at) for at in filled):
        return []
    # With equal lengths, one column may just as well be the group of the other.
    lengths = {int((~table.missing(at)).sum()) for at in filled}
    initials = {re.sub(r"\b[ab12]$", "", table.headers[at].lower()) for at in filled}
    is_control = any(table.headers[at].lower() == "control" for at in filled)
    return filled if len(lengths) == 2 or len(initials) == 1 or is_control else []


def _side_by_side(table: Table, columns: list[int]) -> TwoGroupCounts:
    if second_is_first(table, [table.title(at) for at in columns]):
        columns = columns[::-1]
    table.used |= {f"hits#{at}": at for at in columns}
    drop_remarks(table)
    drop_summaries(table, columns, counts=True)
    outcomes = np.array([read_outcomes(table, at) for at in columns])
    if (person := table.find(PARTICIPANT)) is not None:
        _warn_of_repeats(table, person, len(table.levels(person).names))
    groups = [table.title(at) for at in columns]
    table.notes.append(f"The columns {quoted_list(groups)} are the two groups.")
    return _compared(table, groups, np.nansum(outcomes, 1), np.isfinite(outcomes).sum(1) * 1.0)


def _condensed_groups(data: TwoGroupCounts) -> Condensed:
    rows = _labelled(data.names, data.hits, data.trials, GROUP.label)
    return Condensed(("group", "hits", "trials"), rows, {FIRST_GROUP.name: data.names[0]})


_PACKINGS: Final = (FRACTION, COUNT_AND_SHARE)
_OPTIONS: Final = (HIT, TRIALS_PER_ROW, COUNTS, DOUBTFUL, DECIMAL)
COUNT_ROWS: Final = Shape(
    Form((HITS, TRIALS, MISSES, _STUDY), _OPTIONS, packings=_PACKINGS), _count_rows, _condensed_rows
)
COUNT_LOG: Final = Shape(
    Form((HITS, TRIALS, MISSES, _RUN), _OPTIONS, packings=_PACKINGS), _count_log, _condensed_log
)
TWO_GROUP_COUNTS: Final = Shape(
    Form(
        (HITS, TRIALS, MISSES, GROUP, PARTICIPANT),
        (FIRST_GROUP, HIT, TRIALS_PER_ROW, COUNTS, DOUBTFUL, DECIMAL),
        packings=_PACKINGS,
    ),
    _two_group_counts,
    _condensed_groups,
)
