"""Scores for a t test: one sample, pairs or two groups, in a long table or a wide one."""

from dataclasses import dataclass
from typing import Final, Literal

import numpy as np

from regbayes.numerics.arrays import Floats, Index
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import survey
from regbayes_xl.tidy.choices import (
    DECIMAL,
    DOUBTFUL,
    FIRST_GROUP,
    HIT,
    Account,
    Answer,
    Option,
    Question,
    Role,
    setting,
)
from regbayes_xl.tidy.column import Mask
from regbayes_xl.tidy.condensing import Condensed
from regbayes_xl.tidy.groups import named_group, second_is_first, two_groups
from regbayes_xl.tidy.hit_columns import HITS, MISSES
from regbayes_xl.tidy.layout import Form
from regbayes_xl.tidy.measures import (
    SCORE,
    hidden_participant,
    looks_like_codes,
    means_by,
    named_score,
    names_later_occasion,
    names_occasions,
    read_scores,
    score_columns,
)
from regbayes_xl.tidy.roles import GROUP, PARTICIPANT
from regbayes_xl.tidy.shape import Shape
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import plain, quoted, quoted_list
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted

_SCORE2: Final = Role("score2", "Paired score", ("score 2",), "number")
_DESIGN: Final = Option(
    "design",
    "Design",
    "one: a single sample. paired: the same people twice. independent: two groups of people.",
    ("one", "paired", "independent"),
)
_PAIRED: Final = setting(_DESIGN, "paired", "each row is one participant, measured twice")
_INDEPENDENT: Final = setting(_DESIGN, "independent", "the two groups are different people")


@dataclass(frozen=True)
class Scores:
    """For independent groups, `order` says of each score in turn whether it is in the first."""

    design: Literal["one", "paired", "independent"]
    names: tuple[str, ...]
    first: Floats
    second: Floats | None
    order: Mask | None
    account: Account
    # The names of the score and of the groups' column, where the table has them.
    outcome: str = ""
    factor: str = ""


def _scores(table: Table) -> Scores:
    design = table.option(_DESIGN)
    person = table.find(PARTICIPANT)
    is_wide = table.is_chosen(_SCORE2)
    if is_wide and table.is_chosen(GROUP):
        raise UserError("Choose either a paired score or a group, and not both.")
    if design == "one" and (is_wide or table.is_chosen(GROUP)):
        raise UserError("A design of one sample takes neither a paired score nor a group.")
    group = None if is_wide or design == "one" else named_group(table)
    if group is None and design != "one" and not table.is_chosen(SCORE):
        is_wide = table.find(_SCORE2) is not None
    score = named_score(table)
    others = score_columns(table)
    is_row_each = person is None or not table.repeats(person)
    could_pair = (
        is_row_each and not table.is_chosen(GROUP) and len(others) + (score is not None) == 2
    )
    if group is not None and design == "paired" and could_pair:
        del table.used[GROUP.name]
        group = None
    if score is None:
        if {"mean", "sd"} <= set(map(plain, table.headers)):
            raise UserError(
                "The table holds means and SDs, and a t test here takes raw scores. The anova "
                "template takes each group's size, mean and SD, for two groups as well."
            )
        if len(others) == 2 and group is None and not is_wide and design != "one":
            return _wide(table, others, person, _wide_design(table, others, person))
        if len(others) != 1:
            raise _which_score(table, others, could_pair and group is not None)
        score = table.used[SCORE.name] = others.pop()
    if is_wide:
        return _wide(table, [score, table.used[_SCORE2.name]], person, design or "paired")
    if group is None and design != "one":
        group = _unnamed_group(table, score, others)
    if group is not None:
        return _long(table, score, group, person)
    if design in ("paired", "independent"):
        if len(others) != 1:
            raise table.which(_SCORE2, others) if others else table.which(GROUP, [])
        return _wide(table, [score, others[0]], person, design)
    (values,) = _by_person(table, [score], person)
    account = table.account(counted(len(values), "score"))
    return Scores("one", (table.title(score),), values, None, None, account)


def _which_score(table: Table, among: list[int], could_pair: bool) -> UserError:
    cause = "No header says which column holds the score, or which two are a pair"
    cause = cause if len(among) > 1 and GROUP.name not in table.used else ""
    return table.which(SCORE, among or survey.factors(table, 2, 2), cause, [_PAIRED] * could_pair)


def _unnamed_group(table: Table, score: int, others: list[int]) -> int | None:
    """A column of two labels is the group if the table holds nothing else. Otherwise, ask."""
    found = [at for at in survey.factors(table, 2, 2) if len(table) > 3]
    found = [at for at in found if not survey.is_numbering(table, at)]
    found = [at for at in found if at not in (*table.candidates(HITS), *table.candidates(MISSES))]
    words = survey.wordy(table)
    repeated = [at for at in survey.factors(table, 3, min(len(table) // 2, 12)) if at in words]
    rest = [at for at in table.free() if table.has_values(at) and at not in table.filtered]
    rest = [at for at in rest if not survey.is_numbering(table, at)]
    design = table.option(_DESIGN)
    if len(found) == 1 and (design or (found == rest and found[0] in words)):
        table.used[GROUP.name] = found[0]
        return found[0]
    if len(rest) == 1 and rest == repeated:
        found = rest
    # The second of two columns of scores, when only the first has a usual header.
    twins = [
        at
        for at in others
        if plain(table.headers[score]) in plain(table.headers[at]).split()
        or names_later_occasion(table.headers[at])
    ]
    if design and not found:
        return None
    if not found and not (twins and not table.is_chosen(SCORE)):
        return None
    answers = [
        Answer("column", GROUP.name, table.name(at), f"compare the groups under {table.shown(at)}")
        for at in found[:5]
    ] + [
        Answer("column", _SCORE2.name, table.name(at), f"pair it with {table.shown(at)}")
        for at in twins[:2]
    ]
    if not design:
        answers.append(setting(_DESIGN, "one", "take all the scores as one sample"))
    shown = quoted_list(table.title(at) for at in [*found, *twins])
    raise Question(
        f"No header says what to compare {table.shown(score)} by. It could be {shown}.", answers
    )


def _wide_design(table: Table, columns: list[int], person: int | None) -> str:
    design = table.option(_DESIGN)
    if design:
        return design
    if names_occasions([table.headers[at] for at in columns]):
        return "paired"
    codes = [at for at, beside in (columns, columns[::-1]) if looks_like_codes(table, at, beside)]
    if person is not None and not codes:
        return "paired"
    given = [~table.missing(at) for at in columns]
    lengths = [int(each.sum()) for each in given]
    is_stacked = all(each[:length].all() for each, length in zip(given, lengths, strict=True))
    alone = not any(table.has_values(at) for at in table.free() if at not in columns)
    if not (given[0] & given[1]).any() or (
        alone and is_stacked and abs(lengths[0] - lengths[1]) > 0 and not codes
    ):
        return "independent"
    answers = [
        Answer("column", GROUP.name, table.name(at), f"{table.shown(at)} names each row's group")
        for at in codes
    ]
    raise Question(
        f"The columns {table.shown(columns[0])} and {table.shown(columns[1])} could be two scores "
        "of the same people, or the scores of two separate groups"
        f"{', or a group and its score' * bool(codes)}.",
        [*answers, _PAIRED, _INDEPENDENT],
    )


def _people(table: Table, person: int, values: list[Floats]) -> tuple[Index, int, list[Floats]]:
    """Each row's participant, how many there are, and the values of the rows that have one."""
    rows = table.kept
    if table.repeats(person):
        table.require_labels(person, "participant")
        labels, codes = table.levels(person)
        return codes, len(labels), [each[np.isin(rows, table.kept)] for each in values]
    return np.arange(len(table)), len(table), values


def _tell_averaged(table: Table, people: int) -> None:
    table.notes.append(
        f"Each participant's rows were averaged: {len(table):,} rows from "
        f"{counted(people, 'participant')}."
    )


def _by_person(table: Table, columns: list[int], person: int | None) -> list[Floats]:
    values = read_scores(table, columns)
    if person is None:
        return values
    codes, count, values = _people(table, person, values)
    if count == len(table):
        return values
    _tell_averaged(table, count)
    return [means_by(codes, each, count) for each in values]


def _wide(table: Table, columns: list[int], person: int | None, design: str) -> Scores:
    table.used |= {SCORE.name: columns[0], _SCORE2.name: columns[1]}
    if second_is_first(table, [table.title(at) for at in columns]):
        columns = columns[::-1]
    titles = [table.title(at) for at in columns]
    values = np.array(_by_person(table, columns, person))
    if design == "paired":
        lacking = np.isnan(values[0] + values[1])
        if len(lacking) == len(table):
            table.leave_out(lacking, "only one score of the pair")
        else:
            _tell_unpaired(table, table.levels(table.used[PARTICIPANT.name]).codes, lacking)
        return _paired(table, titles, values[:, ~lacking])
    given = ~np.isnan(values.T)
    for at, column in zip(columns, values, strict=True):
        last = len(column) - int(np.isnan(column[::-1]).argmin())
        if len(column) == len(table):
            gaps = np.isnan(column) & (np.arange(len(column)) < last)
            table.tell_left_out(gaps, f"no value under {table.shown(at)}, in that column only")
    return _independent(table, titles, values.T[given], np.nonzero(given)[1] == 0)


def _tell_unpaired(table: Table, people: Index, lacking: Mask) -> None:
    table.leave_out(lacking[people], "a participant with scores in only one condition")


def _long(table: Table, score: int, group: int, person: int | None) -> Scores:
    (values,) = read_scores(table, [score])
    rows = table.kept
    table.require_labels(group, "group")
    values = values[np.isin(rows, table.kept)]
    design = table.option(_DESIGN)
    if person is None:
        titles, groups = two_groups(table, group)
        hidden = None if design == "independent" else hidden_participant(table, groups, 2)
        if hidden is None and design == "paired":
            cause = "Pairs need a column that says whose each score is"
            raise table.which(PARTICIPANT, survey.factors(table, 2, len(table) // 2 + 1), cause)
        if hidden is None:
            return _independent(table, titles, values, groups == 0)
        if not design:
            pairs = f"pair the scores by {table.shown(hidden)}"
            raise Question(
                f"Each label under {table.shown(hidden)} is in both groups, so the scores may be "
                "pairs.",
                [Answer("column", PARTICIPANT.name, table.name(hidden), pairs), _INDEPENDENT],
            )
        person = table.used[PARTICIPANT.name] = hidden
    people, count, (values,) = _people(table, person, [values])
    titles, groups = two_groups(table, group)
    cells = people * 2 + groups
    means = means_by(cells, values, 2 * count)
    if np.isfinite(means).sum() < len(table):
        _tell_averaged(table, count)
    pairs_of = means.reshape(count, 2).T
    lacking = np.isnan(pairs_of[0] + pairs_of[1])
    if not design and 0 < (~lacking).sum() <= count / 2:
        row = table.row_number(int((~lacking)[people].argmax()))
        raise Question(
            f"{(~lacking).sum():,} of the {count:,} participants are in both groups, such as the "
            f"one in row {row}, and the rest are in one.",
            [
                setting(_DESIGN, "independent", "the same label in each group is two people"),
                setting(_DESIGN, "paired", "use only the participants who are in both"),
            ],
        )
    if design == "paired" or (not design and not lacking.all()):
        if lacking.all():
            raise UserError(f"No participant under {table.shown(person)} is in both groups.")
        _tell_unpaired(table, people, lacking)
        table.notes.append(f"The scores were paired by {table.shown(person)}.")
        return _paired(table, titles, pairs_of[:, ~lacking])
    if not lacking.all():
        table.warnings.append(
            f"The same labels under {table.shown(person)} are in both groups, and were taken for "
            "different people."
        )
    arrival = cells[np.sort(np.unique(cells, return_index=True)[1])]
    return _independent(table, titles, means[arrival], arrival % 2 == 0)


def _paired(table: Table, titles: list[str], pairs: Floats) -> Scores:
    if not pairs.shape[1]:
        raise UserError(f"No row has a score under both {quoted_list(titles)}.")
    account = table.account(f"{counted(pairs.shape[1], 'pair')} of {quoted_list(titles)}")
    return Scores("paired", tuple(titles), pairs[0], pairs[1], None, account)


def _independent(table: Table, titles: list[str], values: Floats, order: Mask) -> Scores:
    first, second = values[order], values[~order]
    sizes = f"{counted(len(first), 'score')} in {quoted(titles[0])} and {len(second):,} in"
    account = table.account(f"{sizes} {quoted(titles[1])}")
    return Scores("independent", tuple(titles), first, second, order, account)


def _condensed(data: Scores) -> Condensed:
    options: dict[str, str] = {_DESIGN.name: data.design}
    if data.second is None:
        return Condensed(("score",), [[data.names[0]], *data.first[:, None].tolist()], options)
    if data.order is None:
        pairs: Grid = np.column_stack([data.first, data.second]).tolist()
        return Condensed(("score", "score2"), [list(data.names), *pairs], options)
    values = np.empty(len(data.order))
    values[data.order], values[~data.order] = data.first, data.second
    rows: Grid = [[data.names[not f], v] for f, v in zip(data.order, values.tolist(), strict=True)]
    options[FIRST_GROUP.name] = data.names[0]
    return Condensed(("group", "score"), [[GROUP.label, SCORE.label], *rows], options)


SCORES: Final = Shape(
    Form((SCORE, _SCORE2, GROUP, PARTICIPANT), (_DESIGN, FIRST_GROUP, HIT, DOUBTFUL, DECIMAL)),
    _scores,
    _condensed,
)
