"""Hits and trials for each row, from counts, running totals or single outcomes."""

from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy.choices import DOUBTFUL, Answer, Option, setting
from regbayes_xl.tidy.designs.outcomes import BLANKS, HIT, MOST_OUTCOMES, outcomes, without_outcome
from regbayes_xl.tidy.designs.running_totals import COUNTS, from_running_totals
from regbayes_xl.tidy.reading import vocabulary
from regbayes_xl.tidy.reading.numbers import written
from regbayes_xl.tidy.reading.text import plain, quoted, text_of
from regbayes_xl.tidy.reading.vocabulary import for_counts, rank, says_running
from regbayes_xl.tidy.slots import values
from regbayes_xl.tidy.slots.bare_sums import drop_sums
from regbayes_xl.tidy.slots.roles import Reading, Role, Slots
from regbayes_xl.tidy.slots.screens import SCREENS, doubt_screens
from regbayes_xl.tidy.slots.selection import Selection
from regbayes_xl.tidy.slots.suggestions import lists_combinations
from regbayes_xl.tidy.slots.summary_rows import drop_summaries

HITS: Final = Role(
    "hits", "Hits", "hits", vocabulary.HITS, parts=("events", "count"), partners=("trials",)
)
TRIALS: Final = Role("trials", "Trials", "count", vocabulary.TRIALS, parts=("total", "count"))
MISSES: Final = replace(HITS, name="misses", label="Misses", usual=vocabulary.MISSES)
WEIGHT: Final = Role("count", "Count of each outcome", "count", vocabulary.FREQUENCIES)
TRIALS_PER_ROW: Final = Option("trials_per_row", "Trials in each row", "If no column has them.")
HIT_OPTIONS: Final = (HIT, TRIALS_PER_ROW, COUNTS, BLANKS, DOUBTFUL, SCREENS)
OUT_OF_WHAT: Final = "What are the hits out of?"

_NOES: Final = replace(MISSES, usual=for_counts("no"))
_ONE_A_ROW: Final = setting(TRIALS_PER_ROW, "1", "each row is one trial")


class Hits(NamedTuple):
    hits: Floats
    trials: Floats
    are_outcomes: bool = False


def _trials_per_row(table: Selection) -> float | None:
    if not (text := table.option(TRIALS_PER_ROW)):
        return None
    number = written(text)
    size = number.given("") if number and not number.unit else 0.0
    if not (1 <= size <= values.LARGEST_COUNT and size.is_integer()):
        raise UserError(f"trials_per_row is {quoted(text)}, but must be a whole number above 0.")
    return size


def _holds_outcomes(table: Selection, at: int) -> bool:
    """Known ones, or few enough to ask which is the hit."""
    found = table.profile(at)
    if table.data.headings[at].packing:
        return False
    if found.holds_outcomes or (table.option(HIT) and not says_running(table.headers[at])):
        return True
    if found.is_numeric:
        return found.distinct <= 2 and bool((table.loosely(at) <= 1).any())
    return found.distinct <= MOST_OUTCOMES


def _stands_alone(table: Selection, slots: Slots) -> bool:
    columns = slots.get(HITS.name) or slots[MISSES.name]
    is_sized = _trials_per_row(table) or table.option(COUNTS) == "cumulative"
    return len(columns) == 1 and bool(is_sized or _holds_outcomes(table, columns[0]))


def _is_only_outcome(table: Selection, slots: Slots) -> bool:
    """Beside a group, a column of other words could as well be the group."""
    is_known = table.profile(slots[HITS.name][0]).holds_outcomes or table.option(HIT)
    return _stands_alone(table, slots) and bool(is_known or "group" not in slots)


def _has_trials(table: Selection, slots: Slots) -> bool:
    """Not a column that numbers the rows, nor one beside outcomes that are words."""
    (trials,), counted = slots[TRIALS.name], slots.get(HITS.name) or slots[MISSES.name]
    if TRIALS.name in table.stated or table.data.headings[trials].part:
        return True
    found = table.profile(trials)
    is_numbering = found.kind == "label" and found.is_numeric and _holds_outcomes(table, counted[0])
    return table.profile(counted[0]).is_numeric and not is_numbering and not table.option(HIT)


def _is_marked_fraction(table: Selection, slots: Slots) -> bool:
    """Under any other header, 5/20 may be a date, or trial 5 of 20."""
    heading = table.data.headings[slots[HITS.name][0]]
    if not heading.packing or not table.data.headings[slots[TRIALS.name][0]].part:
        return False
    return heading.packing.stem != heading.header or bool(rank(vocabulary.SCORES, heading.header))


def hit_readings(
    table: Selection, hits: Role = HITS, beside: tuple[Role, ...] = ()
) -> list[Reading]:
    """`beside` are the slots that the analysis needs as well."""
    per_row = _trials_per_row(table)
    stated_by = () if per_row or len(table.columns(HITS)) > 1 else (_ONE_A_ROW,)
    alone = [
        Reading((hits, *beside), exact=True, fits=_stands_alone, stated_by=stated_by),
        Reading(
            (hits, *beside), unaided=True, fits=_is_only_outcome, offered=False, stated_by=stated_by
        ),
        Reading(
            (MISSES, *beside), exact=True, fits=_stands_alone, offered=False, stated_by=stated_by
        ),
    ]
    if (
        per_row == 1
        and not table.columns(TRIALS)
        and not (table.columns(HITS) and table.columns(MISSES))
    ):
        return alone
    is_yes = any(plain(table.headers[at]) == "yes" for at in table.usual(HITS))
    counted = [
        Reading((HITS, TRIALS, *beside), exact=True, fits=_has_trials),
        Reading((HITS, TRIALS, *beside), unaided=True, fits=_is_marked_fraction, offered=False),
        Reading(
            (HITS, _NOES if is_yes else MISSES, *beside), exact=not (per_row or table.option(HIT))
        ),
        Reading((MISSES, TRIALS, *beside), exact=True, fits=_has_no_hits, offered=False),
        Reading((HITS, TRIALS, MISSES, *beside), offered=False),
    ]
    return counted + alone


def _has_no_hits(table: Selection, slots: Slots) -> bool:
    return not table.usual(HITS) and _has_trials(table, slots)


def read_hits(table: Selection, label: int | None, *, in_order: bool) -> Hits:
    """Once the slots are filled. Rows that are `in_order` are more likely to be running totals."""
    _take_weights(table)
    columns, per_row = table.columns(HITS, TRIALS, MISSES), _trials_per_row(table)
    is_sized = (per_row or 1) > 1 or table.option(COUNTS) == "cumulative"
    if len(columns) == 1 and not is_sized and _holds_outcomes(table, columns[0]):
        if (
            len(sizes := table.usual(TRIALS)) > 1
            and not per_row
            and table.profile(columns[0]).is_numeric
        ):
            answers = [_column_answer(table, TRIALS, at, "each row's trials") for at in sizes]
            table.ask(OUT_OF_WHAT, [*answers, _ONE_A_ROW])
        return _outcomes(table, columns[0])
    table.leave_out(table.missing(*columns), "no counts")
    drop_summaries(table, columns)
    if (marked := _marked_in_two_columns(table)) is not None:
        lacking = np.isnan(marked)
        table.leave_out(lacking, "no outcome")
        return _trials(table, marked[~lacking])
    hits, trials = _counts(table, per_row)
    if _doubt_one_a_row(table, hits, trials):
        return _trials(table, hits)
    headers = [table.headers[at] for at in columns]
    if (own := from_running_totals(table, headers, hits, trials, label, in_order)) is not None:
        hits, trials = own
    elif len(columns) > 1:
        drop_sums(table, columns, label)
        hits, trials = _counts(table, per_row)
    _doubt_trials(table, hits, trials)
    require_within_trials(table, hits, trials)
    return Hits(hits, trials)


def require_within_trials(table: Selection, hits: Floats, trials: Floats) -> None:
    if (excess := (hits > trials) | (hits < 0)).any():
        at = int(excess.argmax())
        count, noun = (hits[at], "hits") if hits[at] > 0 else (trials[at] - hits[at], "misses")
        raise UserError(
            f"Row {table.row_number(at)} has {count:,.0f} {noun} in {trials[at]:,.0f} trials. "
            "Check which column is which."
        )


def _take_weights(table: Selection) -> None:
    """Where each outcome has one row in each group, a column says how often it came up."""
    at, trials = table.at(HITS), table.at(TRIALS)
    if at is None or table.stated & {TRIALS.name, WEIGHT.name} or _trials_per_row(table):
        return
    if table.columns(MISSES) or not _holds_outcomes(table, at) or table.profile(at).distinct < 2:
        return
    spare = [
        each
        for each in [*table.columns(TRIALS), *table.unused()]
        if not table.profile(each).is_plain
    ]
    spare = [each for each in spare if lists_combinations(table, each)]
    named = [each for each in spare if rank(WEIGHT.headers, table.headers[each])]
    if len(named) == 1 and len(table) > 2:
        table.slots[WEIGHT.name] = named
        table.slots.pop(TRIALS.name, None)
    elif spare and trials is None:
        answers = [
            _column_answer(table, WEIGHT, each, "how often each outcome came up") for each in spare
        ]
        table.ask(
            "Each outcome has one row, so a column may hold its count.", [*answers, _ONE_A_ROW]
        )


def _column_answer(table: Selection, role: Role, at: int, holds: str) -> Answer:
    return Answer("column", role.name, table.name(at), f"{table.shown(at)} is {holds}")


def _outcomes(table: Selection, at: int) -> Hits:
    table.leave_out(without_outcome(table, at), "no outcome")
    drop_summaries(table, table.columns(WEIGHT) or [at])
    found = outcomes(table, at)
    found = found if table.columns(HITS) or table.option(HIT) else 1 - found
    if (weight := table.at(WEIGHT)) is None:
        return _trials(table, found)
    sizes = values.counts(table, weight)
    table.refuse(np.isnan(sizes), weight, "has no count. Write 0 if there were none.")
    return Hits(found * sizes, sizes, are_outcomes=True)


def _trials(table: Selection, hits: Floats) -> Hits:
    doubt_screens(table, hits)
    return Hits(hits, np.ones(len(hits)), are_outcomes=True)


def _binary(table: Selection, at: int) -> Floats | None:
    found = table.column(at).outcomes[table.codes(at)]
    return found if (~np.isnan(found) | table.missing(at)).all() else None


def _marked_in_two_columns(table: Selection) -> Floats | None:
    """Each row's outcome, where one column marks the hits and another the misses."""
    columns = table.columns(HITS, MISSES)
    if len(columns) < 2 or table.columns(TRIALS) or table.option(COUNTS) == "cumulative":
        return None
    hit, miss = (_binary(table, at) for at in columns)
    if hit is None or miss is None or ((hit == 1) & (miss == 1)).any():
        return None
    if MISSES.name not in table.stated and ((hit == 0) & (miss != 1)).any():
        return None
    return np.where(hit == 1, 1.0, np.where(miss == 1, 0.0, np.nan))


def _doubt_one_a_row(table: Selection, hits: Floats, trials: Floats) -> bool:
    """Beside 0s and 1s, a column headed n or errors may be a set size, or anything else."""
    if (trials == 1).all() and np.isin(hits, (0, 1)).all():
        return not table.is_condensed
    others = [
        role for role in (TRIALS, MISSES) if table.columns(role) and role.name not in table.stated
    ]
    if (
        not np.isin(hits, (0, 1)).all()
        or not table.columns(HITS)
        or not others
        or table.option(COUNTS)
    ):
        return False
    (beside,), (at,) = table.columns(others[0]), table.columns(HITS)
    if table.data.headings[beside].part or len(table) < 3:
        return False
    table.ask(
        f"The column {table.shown(at)} holds only 0 and 1, so each row may be one trial, whatever "
        f"{table.shown(beside)} says.",
        [_ONE_A_ROW, _column_answer(table, others[0], beside, f"each row's {others[0].name}")],
    )
    return True


def _doubt_trials(table: Selection, hits: Floats, trials: Floats) -> None:
    """A column such as N may count people, if hits and misses add up to something else."""
    at = table.at(TRIALS)
    if at is None or TRIALS.name in table.stated or table.option(COUNTS):
        return
    for misses in table.usual(MISSES)[:1] if "trials" not in plain(table.headers[at]) else ():
        if (differs := np.abs(hits + table.loosely(misses, counts=True) - trials) > 0).any():
            table.ask(
                f"In row {table.row_number(differs.argmax())}, the hits and {table.shown(misses)} "
                f"do not add up to {table.shown(at)}.",
                [
                    _column_answer(table, MISSES, misses, "the misses"),
                    _column_answer(table, TRIALS, at, "the trials"),
                ],
            )


def filled_counts(table: Selection, at: int, otherwise: float | None = None) -> Floats:
    found = _binary(table, at)
    found = values.counts(table, at) if found is None else found
    if otherwise:
        found = np.nan_to_num(found, nan=otherwise)
    if (blank := np.isnan(found)).any():
        fault = "is not a count" if text_of(table.value(blank.argmax(), at)) else "is blank"
        table.refuse(blank, at, f"{fault}. Fill in the count, or delete the row.")
    return found


def _counts(table: Selection, per_row: float | None) -> tuple[Floats, Floats]:
    found = {
        role: filled_counts(table, at, per_row if role is TRIALS else None)
        for role in (HITS, TRIALS, MISSES)
        for at in table.columns(role)
    }
    if TRIALS not in found and HITS in found and MISSES in found:
        found[TRIALS] = found[HITS] + found[MISSES]
    elif TRIALS not in found:
        if not per_row and table.option(COUNTS) != "cumulative":
            _refuse_bare_counts(table, next(iter(found.values())))
        found[TRIALS] = np.full(len(table), per_row or 1.0)
    return found[HITS] if HITS in found else found[TRIALS] - found[MISSES], found[TRIALS]


def _refuse_bare_counts(table: Selection, hits: Floats) -> None:
    first = int((hits > 1).argmax())
    where = table.cell(first, table.columns(HITS, MISSES)[0])
    cause = f"{where} holds {hits[first]:,.0f}, but no header says of how many trials."
    if len(hits) > 2 and np.isin(np.diff(hits, prepend=0), (0, 1)).all():
        table.ask(
            cause, [setting(COUNTS, "cumulative", "it is a running total, with one trial a row")]
        )
    raise UserError(f'{cause} Add a column headed "trials", or set trials_per_row.')
