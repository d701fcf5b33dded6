"""Studies for a meta-analysis: their effects, or the counts or means that give them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import effect_sizes, survey
from regbayes_xl.tidy.choices import DECIMAL, DOUBTFUL, Account, Role
from regbayes_xl.tidy.condensing import Condensed
from regbayes_xl.tidy.effect_columns import (
    EFFECT,
    EVENTS,
    LABEL,
    LOWER,
    MEANS,
    MEASURE,
    NON_EVENTS,
    RATIOS,
    ROLES,
    SCALE,
    SDS,
    SE,
    SIZES,
    UPPER,
    VARIANCE,
    header_says,
    unpack_forest,
)
from regbayes_xl.tidy.given_effects import SPREADS, given_effects
from regbayes_xl.tidy.layout import Form
from regbayes_xl.tidy.named_arms import take_named_arms
from regbayes_xl.tidy.packed_cells import COUNT_AND_SHARE, FRACTION, MEAN_AND_SPREAD
from regbayes_xl.tidy.shape import Shape
from regbayes_xl.tidy.study_rows import complete_rows, has_columns, keep_studies, take_columns
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import plain, quoted_list, row_list
from regbayes_xl.tidy.unpacking import refuse_unnamed_pairs
from regbayes_xl.values import Grid

_TWO_MEANS: Final = (MEANS[0], SDS[0], SIZES[0], MEANS[1], SDS[1], SIZES[1])


@dataclass(frozen=True)
class Effects:
    """Correlations are Fisher's z, and ratios are logarithms."""

    labels: list[str]
    effects: Floats
    ses: Floats
    measure: str
    account: Account


def _effects(table: Table) -> Effects:
    unpack_forest(table)
    take_named_arms(table)
    label = table.find(LABEL)
    if label is None and (words := survey.wordy(table)):
        label = table.used[LABEL.name] = max(words, key=lambda at: len(table.levels(at).names))
    effects, ses, measure = _route(table)(table)
    labels = _labels(table, label)
    noun = "study" if len(labels) == 1 else "studies"
    return Effects(labels, effects, ses, measure, table.account(f"{len(labels):,} {noun}"))


def _route(table: Table) -> Callable[[Table], tuple[Floats, Floats, str]]:
    """The user's columns decide, then effects whose kind is known, then the numbers behind them."""
    for roles, route in (
        ((*EVENTS, *NON_EVENTS), _from_counts),
        ((*MEANS, *SDS), _from_means),
        ((EFFECT, SE, VARIANCE, LOWER, UPPER), given_effects),
    ):
        if any(map(table.is_chosen, roles)):
            return route
    is_stated = has_columns(table, [EFFECT]) and any(has_columns(table, s) for s in SPREADS)
    is_revman = any(plain(header) in ("ci start", "data type") for header in table.headers)
    if is_stated and not is_revman:
        header = table.headers[table.candidates(EFFECT)[0]]
        if table.option(MEASURE) or header_says(header)[0]:
            return given_effects
    if has_columns(table, _count_roles(table)):
        return _from_counts
    if has_columns(table, _TWO_MEANS):
        return _from_means
    if not has_columns(table, [EFFECT]):
        refuse_unnamed_pairs(table)
        if has_columns(table, MEANS):
            raise UserError(
                "Two groups' means need each group's SD and size too, under headers such as "
                '"sd1" and "n1". An SD is the standard error times the root of the size.'
            )
    return given_effects


def _count_roles(table: Table) -> tuple[Role, ...]:
    has_sizes = any(map(table.is_chosen, SIZES)) or has_columns(table, (*EVENTS, *SIZES))
    by_rest = any(map(table.is_chosen, NON_EVENTS)) or (
        not has_sizes and has_columns(table, NON_EVENTS)
    )
    rest = NON_EVENTS if by_rest else SIZES
    return EVENTS[0], rest[0], EVENTS[1], rest[1]


def _labels(table: Table, label: int | None) -> list[str]:
    texts = table.texts(label) if label is not None else [""] * len(table)
    years = [at for at in table.free() if plain(table.headers[at]) == "year"]
    if label is not None and years and not table.is_chosen(LABEL):
        pairs = zip(texts, table.texts(years[0]), strict=True)
        texts = [f"{text} {year}" if text and year not in text else text for text, year in pairs]
    again = sorted({text for text, count in Counter(texts).items() if text and count > 1})
    if again and not table.is_condensed:
        table.warnings.append(
            f"More than one row is labelled {quoted_list(again, 3)}. Each row counts as a separate "
            "study, so effects from the same participants overstate the evidence."
        )
    return [text or f"Row {row}" for text, row in zip(texts, table.row_numbers(), strict=True)]


def _only(table: Table, source: str, *measures: str) -> str:
    measure = table.option(MEASURE) or measures[0]
    if measure not in measures:
        allowed = " or ".join(measures)
        raise UserError(f"The table holds {source}, so the measure is {allowed}, not {measure}.")
    return measure


def _from_counts(table: Table) -> tuple[Floats, Floats, str]:
    roles = _count_roles(table)
    columns = take_columns(table, roles)
    keep_studies(table, columns, columns)
    measure = _only(table, "two groups' counts", "log-odds", "log-risk")
    cells = np.array(complete_rows(table, roles))
    if roles[1] in SIZES:
        cells[1::2] -= cells[::2]
    for group in (0, 2):
        table.refuse(cells[group + 1] < 0, columns[group], "is more than the size of its group.")
        empty = cells[group] + cells[group + 1] == 0
        table.refuse(empty, columns[group + 1], "leaves the group with nobody in it.")
    silent = (cells[0] + cells[2] == 0) | (cells[1] + cells[3] == 0)
    table.leave_out(silent, "nobody, or everybody, had the event, so there is no ratio")
    table.require_rows()
    cells = cells[:, ~silent]
    table.notes.append(
        f"Log {RATIOS[measure]} ratios are of {table.shown(columns[0])} against "
        f"{table.shown(columns[2])}."
    )
    if (zero := (cells == 0).any(axis=0)).any():
        rows = row_list(table.row_numbers(zero))
        table.notes.append(f"A count is 0 in {rows}, so 0.5 was added to all four counts there.")
    convert = effect_sizes.log_odds_ratio if measure == "log-odds" else effect_sizes.log_risk_ratio
    return *convert(cells), measure


def _from_means(table: Table) -> tuple[Floats, Floats, str]:
    columns = take_columns(table, _TWO_MEANS)
    keep_studies(table, columns, columns[2::3])
    measure = _only(table, "two groups' means", "smd", "raw")
    values = complete_rows(table, _TWO_MEANS)
    for group in (0, 3):
        table.refuse(values[group + 1] <= 0, columns[group + 1], "must be above 0, as an SD.")
        table.refuse(values[group + 2] < 2, columns[group + 2], "is too few to have an SD.")
    what = "Hedges's g" if measure == "smd" else "the difference"
    first, second = table.shown(columns[0]), table.shown(columns[3])
    table.notes.append(f"Each effect is {what} for {first} minus {second}.")
    convert = effect_sizes.hedges_g if measure == "smd" else effect_sizes.mean_difference
    return *convert(*values), measure


def _condensed(data: Effects) -> Condensed:
    studies = zip(data.labels, data.effects.tolist(), data.ses.tolist(), strict=True)
    rows: Grid = [["Study", "Effect", "SE"], *map(list, studies)]
    options = {MEASURE.name: data.measure, SCALE.name: "transformed"}
    return Condensed(("label", "effect", "se"), rows, options)


EFFECTS: Final = Shape(
    Form(
        ROLES,
        (MEASURE, SCALE, DOUBTFUL, DECIMAL),
        packings=(FRACTION, COUNT_AND_SHARE, MEAN_AND_SPREAD),
    ),
    _effects,
    _condensed,
)
