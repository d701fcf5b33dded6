"""Several groups for a one-way ANOVA: raw scores, long or wide, or sizes, means and SDs."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats, Index
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import survey
from regbayes_xl.tidy.choices import (
    DECIMAL,
    DOUBTFUL,
    HIT,
    Account,
    Answer,
    Option,
    Question,
    Role,
    setting,
)
from regbayes_xl.tidy.condensing import Condensed
from regbayes_xl.tidy.doubts import settle_doubt
from regbayes_xl.tidy.groups import named_group
from regbayes_xl.tidy.layout import Form, Layout, is_number
from regbayes_xl.tidy.measures import (
    SCORE,
    hidden_participant,
    looks_like_codes,
    means_by,
    named_score,
    names_occasions,
    read_scores,
    score_columns,
)
from regbayes_xl.tidy.opening import drop_remarks
from regbayes_xl.tidy.packed_cells import MEAN_AND_SPREAD
from regbayes_xl.tidy.roles import GROUP, PARTICIPANT, rank
from regbayes_xl.tidy.shape import Shape
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import names, quoted, quoted_list, text_of
from regbayes_xl.tidy.totals import drop_summaries
from regbayes_xl.tidy.unpacking import refuse_unnamed_pairs
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted

_SIZE: Final = Role("size", "Size", names("n, size, count, sample size, valid, cases"), "count")
_MEAN: Final = Role("mean", "Mean", names("mean, m, average, avg, means"), "number", ("mean",))
_SD: Final = Role(
    "sd",
    "SD",
    names("sd, std deviation, standard deviation, std dev, stdev, std, st dev, s, sds"),
    "number",
    ("sd",),
)
_SE: Final = Role("se", "SE", names("se, sem, std error, standard error"), "number")
_VARIANCE: Final = Role("variance", "Variance", ("var",), "number")
_SUMMARIES: Final = (_SIZE, _MEAN, _SD)
_DESIGN: Final = Option(
    "design",
    "Design",
    "independent: the groups are different people, even where rows or labels tie them together.",
    ("independent",),
)
_INDEPENDENT: Final = setting(_DESIGN, "independent", "the groups are different people after all")
_ONE_WAY: Final = (
    "This test is for groups of different people. For two conditions of the same people, use a "
    "paired t test."
)


@dataclass(frozen=True)
class GroupSummaries:
    """A group of one has an SD of 0. `scores` is None if the table held only summaries."""

    names: list[str]
    sizes: Floats
    means: Floats
    sds: Floats
    scores: list[Floats] | None
    account: Account


def _group_summaries(table: Table) -> GroupSummaries:
    if not table.is_chosen(SCORE):
        table = _turned_if_across(table)
        spread = any(map(table.candidates, (_SD, _VARIANCE, _SE)))
        if any(map(table.is_chosen, _SUMMARIES)) or (table.candidates(_MEAN) and spread):
            return _from_summaries(table)
        if table.candidates(_SIZE):
            refuse_unnamed_pairs(table)
            if table.candidates(_MEAN):
                raise table.which(_SD, [])
    person = table.find(PARTICIPANT)
    group, score = named_group(table), named_score(table)
    others = score_columns(table)
    words = survey.wordy(table)
    factors = [at for at in survey.factors(table, 2, max(len(table) - 1, 2)) if at in words]
    factors = [at for at in factors if at not in others]
    if group is None and score is None and len(others) > 1:
        codes = [a for a in others if any(looks_like_codes(table, a, b) for b in others[:6])]
        codes = [
            *factors,
            *(codes if len(others) == 2 or (len(others) < 5 and len(table) > 11) else []),
        ]
        if not codes or table.option(_DESIGN):
            return _wide(table, others, person)
        wide = setting(_DESIGN, "independent", "each column of numbers is one group's scores")
        raise table.which(GROUP, codes, others=[wide])
    if score is None:
        if len(others) != 1:
            raise table.which(SCORE, others)
        score = table.used[SCORE.name] = others[0]
    if group is None:
        among = factors or survey.factors(table, 2, len(table) // 2)
        if len(among) != 1:
            raise table.which(GROUP, among)
        group = table.used[GROUP.name] = among[0]
    return _long(table, score, group, person)


def _turned_if_across(table: Table) -> Table:
    """Papers and JASP put each group in a column, with rows for its size, mean and SD."""
    if len(table) > 30 or not table.has_header or table.used:
        return table
    rows = [table.row(at) for at in range(len(table))]
    if not all(any(rank(role, text_of(row[0])) for row in rows) for role in _SUMMARIES):
        return table
    found = [any(rank(role, text_of(row[0])) for role in _SUMMARIES) for row in rows]
    if 4 * sum(found) < len(rows) or any(is_number(row[0]) for row in rows) or not found[0]:
        return table
    turned: Grid = [list(column) for column in zip(table.headers, *rows, strict=True)]
    turned[0][0] = GROUP.label
    across = Table(turned, Layout(0, 1), table.choices)
    across.role_words = table.role_words
    across.notes = [*table.notes, "Each column is a group, so rows and columns change places here."]
    return across


def _from_summaries(table: Table) -> GroupSummaries:
    spread = next((role for role in (_SD, _VARIANCE, _SE) if table.find(role) is not None), _SD)
    table.role_words[spread.name] = spread.words
    found = {role: table.find(role) for role in (_MEAN, _SIZE, spread)}
    for role, at in found.items():
        if at is None:
            raise table.which(role, survey.measures(table))
    columns = [table.used[role.name] for role in found]
    group = table.find(GROUP)
    if group is None and (words := survey.wordy(table) or table.free([0])):
        group = table.used[GROUP.name] = max(words, key=lambda at: len(table.levels(at).names))
    drop_remarks(table)
    drop_summaries(table, columns[1:2], counts=True, beside=columns)
    table.leave_out(np.logical_and.reduce([table.missing(at) for at in columns]), "no numbers")
    table.require_rows()
    _drop_pooled(table, columns)
    means, sizes, sds = (
        table.numbers(columns[0]),
        table.counts(columns[1]),
        table.numbers(columns[2]),
    )
    sds[(sizes == 1) & np.isnan(sds)] = 0
    for at, values in zip(columns, (means, sizes, sds), strict=True):
        table.refuse(np.isnan(values), at, "has no number. Fill it in, or delete the row.")
    table.refuse(sizes < 1, columns[1], "is too few for a group.")
    table.refuse(sds < 0, columns[2], "must not be below 0.")
    if spread is _VARIANCE:
        sds = np.sqrt(sds)
    elif spread is _SE:
        sds = sds * np.sqrt(sizes)
        table.notes.append("Each SD is the standard error times the square root of the size.")
    labels = table.texts(group) if group is not None else [""] * len(table)
    if group is not None:
        again = [bool(label) and label in labels[:at] for at, label in enumerate(labels[:2000])]
        fault = "names a group for the second time. Keep the rows of one measure only."
        table.refuse(np.array(again), group, fault)
    labels = [label or f"Row {row}" for label, row in zip(labels, table.row_numbers(), strict=True)]
    return _summaries(table, labels, sizes, means, sds, None)


def _drop_pooled(table: Table, columns: list[int]) -> None:
    """A row for everyone has the other rows' total size and their weighted mean."""
    means, sizes = table.loosely(columns[0]), table.loosely(columns[1], counts=True)
    if len(table) < 3 or table.is_condensed or np.isnan(means + sizes).any():
        return
    edge = np.isin(np.arange(len(table)), (0, len(table) - 1)) & (2 * sizes == sizes.sum())
    if edge.sum() == 1 and sizes.sum() > 0:
        pooled = np.average(means[~edge], weights=sizes[~edge])
        if abs(pooled - means[edge][0]) <= 0.02 * np.ptp(means):
            row = table.row_number(edge.argmax())
            cause = f"Row {row} has the size and mean of all the other rows together."
            settle_doubt(table, edge, cause, "a total", "a group")


def _wide(table: Table, columns: list[int], person: int | None) -> GroupSummaries:
    table.used |= {f"score#{at}": at for at in columns}
    values = read_scores(table, columns)
    named = [person] if person is not None else survey.wordy(table)
    named = [at for at in named if at == person or len(table.levels(at).names) == len(table)]
    if named and (np.isfinite(values).sum(axis=0) > 1).any():
        _doubt_repeats(
            table, f"Each row is one {table.shown(named[0])}, with a score in several columns."
        )
    elif names_occasions([table.headers[at] for at in columns]):
        _doubt_repeats(table, "The headers name occasions, so a row may be one person's scores.")
    table.notes.append("Each column was taken for a separate group of people.")
    for at, column in zip(columns, values, strict=True):
        last = len(column) - int(np.isnan(column[::-1]).argmin())
        gaps = np.isnan(column) & (np.arange(len(column)) < last)
        table.tell_left_out(gaps, f"no value under {table.shown(at)}, in that column only")
    scores = [column[~np.isnan(column)] for column in values]
    return _from_scores(table, [table.title(at) for at in columns], scores)


def _doubt_repeats(table: Table, cause: str, others: tuple[Answer, ...] = ()) -> None:
    if not table.option(_DESIGN):
        raise Question(f"{cause} {_ONE_WAY}", [*others, _INDEPENDENT])
    table.warnings.append(
        f"{cause} The groups were taken for different people. If they are the same people, this "
        "is the wrong test."
    )


def _long(table: Table, score: int, group: int, person: int | None) -> GroupSummaries:
    (values,) = read_scores(table, [score])
    rows = table.kept
    table.require_labels(group, "group")
    repeats = person is not None and table.repeats(person)
    if person is not None and repeats:
        table.require_labels(person, "participant")
    values = values[np.isin(rows, table.kept)]
    labels, groups = table.levels(group, sort=True)
    if person is None and len(labels) > 1:
        if (hidden := hidden_participant(table, groups, len(labels))) is not None:
            _doubt_repeats(table, f"Each label under {table.shown(hidden)} is in every group.")
    elif person is not None and repeats:
        values, groups = _averaged(table, person, values, groups, len(labels))
    order = np.argsort(groups, kind="stable")
    return _from_scores(table, labels, np.split(values[order], np.cumsum(np.bincount(groups))[:-1]))


def _averaged(
    table: Table, person: int, values: Floats, groups: Index, count: int
) -> tuple[Floats, Index]:
    people, codes = table.levels(person)
    cells, cell_of = np.unique(codes * count + groups, return_inverse=True)
    if len(cells) > len(people):
        again = people[int((np.bincount(cells // count) > 1).argmax())]
        _doubt_repeats(table, f"The participant {quoted(again)} is in more than one group.")
    if len(cells) < len(values):
        table.notes.append(
            f"Each participant's rows were averaged: {len(values):,} give {len(cells):,} scores."
        )
    return means_by(cell_of, values, len(cells)), cells % count


def _from_scores(table: Table, labels: list[str], scores: list[Floats]) -> GroupSummaries:
    if empty := [label for label, each in zip(labels, scores, strict=True) if not len(each)]:
        raise UserError(f"The group {quoted(empty[0])} has no scores.")
    sizes = np.array([len(each) for each in scores], float)
    means = np.array([each.mean() for each in scores])
    sds = np.array([each.std(ddof=1) if len(each) > 1 else 0.0 for each in scores])
    if single := [label for label, size in zip(labels, sizes, strict=True) if size == 1]:
        table.warnings.append(
            f"Only one score has the group {quoted_list(single)}. Check the label."
        )
    return _summaries(table, labels, sizes, means, sds, scores)


def _summaries(
    table: Table,
    labels: list[str],
    sizes: Floats,
    means: Floats,
    sds: Floats,
    scores: list[Floats] | None,
) -> GroupSummaries:
    if len(labels) < 2:
        raise UserError(f"The table holds only the group {quoted(labels[0])}. Two are needed.")
    account = table.account(f"{counted(sizes.sum(), 'score')} in {len(labels):,} groups")
    return GroupSummaries(labels, sizes, means, sds, scores, account)


def _condensed(data: GroupSummaries) -> Condensed:
    if data.scores is None:
        numbers = np.column_stack([data.sizes, data.means, data.sds]).tolist()
        rows: Grid = [[name, *row] for name, row in zip(data.names, numbers, strict=True)]
        return Condensed(("group", "size", "mean", "sd"), [["Group", "Size", "Mean", "SD"], *rows])
    groups = zip(data.names, data.scores, strict=True)
    rows = [[name, value] for name, scores in groups for value in scores.tolist()]
    return Condensed(("group", "score"), [["Group", "Score"], *rows])


GROUP_SUMMARIES: Final = Shape(
    Form(
        (SCORE, GROUP, PARTICIPANT, *_SUMMARIES),
        (_DESIGN, HIT, DOUBTFUL, DECIMAL),
        packings=(MEAN_AND_SPREAD,),
    ),
    _group_summaries,
    _condensed,
)
