"""Hits in two groups, out of trials or in time at risk, in a long table or side by side."""

from dataclasses import replace
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes.rates.dispersion import overdispersion
from regbayes_xl.problems import UserError
from regbayes_xl.tidy.choices import Option
from regbayes_xl.tidy.data import TwoGroupCounts
from regbayes_xl.tidy.designs.counts import labelled
from regbayes_xl.tidy.designs.hits import (
    HIT_OPTIONS,
    HITS,
    MISSES,
    OUT_OF_WHAT,
    TRIALS,
    WEIGHT,
    Hits,
    filled_counts,
    hit_readings,
    read_hits,
    require_within_trials,
)
from regbayes_xl.tidy.designs.outcomes import HIT, outcomes
from regbayes_xl.tidy.designs.running_totals import COUNTS, from_running_totals
from regbayes_xl.tidy.designs.two_groups import (
    FIRST_GROUP,
    keep_two_groups,
    second_is_first,
    two_groups,
)
from regbayes_xl.tidy.reading.column import sums_by
from regbayes_xl.tidy.reading.condensing import Condensed
from regbayes_xl.tidy.reading.text import quoted, quoted_list
from regbayes_xl.tidy.reading.vocabulary import GROUPS, for_counts, for_numbers
from regbayes_xl.tidy.slots import values
from regbayes_xl.tidy.slots.bare_sums import drop_sums
from regbayes_xl.tidy.slots.filling import fill
from regbayes_xl.tidy.slots.participant import doubt_one_row_each, participant, people
from regbayes_xl.tidy.slots.roles import PARTICIPANT, Reading, Role, Slots
from regbayes_xl.tidy.slots.selection import Selection
from regbayes_xl.tidy.slots.shape import Shape
from regbayes_xl.tidy.slots.summary_rows import drop_summaries
from regbayes_xl.wording import about, as_typed

_GROUP: Final = Role("group", "Group", "group", GROUPS)
_HITS2: Final = replace(
    HITS,
    name="hits2",
    label="Second group's hits",
    usual=for_counts("hits 2"),
    partners=("trials2",),
)
_TRIALS2: Final = replace(
    TRIALS, name="trials2", label="Second group's trials", usual=for_counts("trials 2")
)
_EXPOSURE: Final = Role(
    "exposure",
    "Time at risk",
    "number",
    for_numbers("person years, person time, patient years, pyears, pyrs"),
)
_UNLIKE_ROWS: Final = Option(
    "unlike_rows", "Unlike rows", "add: pool rows whose rates differ.", ("add",)
)
# Beyond this, about one true null in fifteen would reach 3 to 1 for a difference.
_MOST_EXCESS: Final = 1.75
_DESIGN: Final = Option(
    "design", "Design", "Two columns of outcomes are other people.", ("independent",)
)


def _are_two_outcomes(table: Selection, slots: Slots) -> bool:
    return all(table.profile(slots[role.name][0]).holds_outcomes for role in (HITS, _HITS2))


_IN_TIME: Final = Reading((HITS, _EXPOSURE, _GROUP), exact=True, offered=False)
_TWO_OUTCOMES: Final = Reading((HITS, _HITS2), unaided=True, fits=_are_two_outcomes)
_TWO_COUNTS: Final = Reading((HITS, TRIALS, _HITS2, _TRIALS2))


def _two_rates(table: Selection) -> TwoGroupCounts:
    side_by_side = [_TWO_COUNTS]
    if sum(
        table.profile(at).holds_outcomes for at in range(len(table.headers))
    ) > 1 or table.option(HIT):
        side_by_side.append(_TWO_OUTCOMES)
    readings = [
        _IN_TIME,
        *hit_readings(table, beside=(_GROUP,)),
        *side_by_side,
        Reading(_IN_TIME.roles),
    ]
    fill(table, readings, OUT_OF_WHAT)
    if (group := table.at(_GROUP)) is None:
        return _side_by_side(table)
    exposure = table.at(_EXPOSURE)
    found = (
        read_hits(table, group, in_order=False) if exposure is None else _in_time(table, exposure)
    )
    rows = table.kept
    values.require_labels(table, group)
    keep_two_groups(table, group, "crosstab")
    person = participant(table) if len(table) > 2 else None
    kept = np.isin(rows, table.kept) if len(rows) > len(table) else slice(None)
    hits, trials = found.hits[kept], found.trials[kept]
    if exposure is None and len(table) > 2 and trials.max() > 1:
        doubt_one_row_each(table)
    if person is not None:
        _require_independent(table, person, np.ones(len(table)) if exposure is not None else trials)
    names, codes = two_groups(table, group)
    if (exposure is not None or not found.are_outcomes) and len(table) > 2:
        _doubt_pooling(table, overdispersion(hits, trials, codes, in_time=exposure is not None))
        table.warnings.append(
            "The rows of each group were added together. If they are different people or sites "
            "whose rates differ, the evidence is overstated."
        )
    counted = table.columns(HITS)
    return replace(
        _compared(table, names, sums_by(codes, hits), sums_by(codes, trials)),
        outcome=table.title(counted[0]) if counted else "",
        exposure="" if exposure is None else table.title(exposure),
    )


def _doubt_pooling(table: Selection, excess: float) -> None:
    if excess > _MOST_EXCESS:
        cause = (
            f"The rows of a group have different rates: they vary {about(excess, 2)} times as much "
            "as chance would make them, so adding them up overstates the evidence. For people or "
            "sites, compare their rates with the t-test template. For strata, use meta-analysis."
        )
        table.settle(_UNLIKE_ROWS, cause, {"add": "add them up all the same"})


def _in_time(table: Selection, exposure: int) -> Hits:
    columns = table.columns(HITS, _EXPOSURE)
    table.leave_out(table.missing(*columns), "no counts")
    drop_summaries(table, columns)
    drop_sums(table, columns, table.at(_GROUP))
    times = values.numbers(table, exposure)
    table.refuse(~(times > 0), exposure, "must be a number above 0, as a time at risk.")
    return Hits(filled_counts(table, columns[0]), times)


def _require_independent(table: Selection, at: int, trials: Floats) -> None:
    if sums_by(people(table), trials).max() > 1:
        raise UserError(
            f"Participants under {table.shown(at)} have several trials each, and this test takes "
            "every trial for a different person. Use the t-test template, which compares each "
            "participant's rate."
        )


def _side_by_side(table: Selection) -> TwoGroupCounts:
    pairs = [table.columns(HITS, TRIALS), table.columns(_HITS2, _TRIALS2)]
    if second_is_first(table, [table.title(each[0]) for each in pairs]):
        pairs.reverse()
    table.leave_out(table.missing(*pairs[0], *pairs[1]), "no counts")
    drop_summaries(table, pairs[0] + pairs[1])
    if (
        len(pairs[0]) == 1
        and not table.missing(pairs[0][0]).any()
        and not table.missing(pairs[1][0]).any()
    ):
        cause = (
            "Each row has both outcomes, so it may be one person's. For that, use the crosstab "
            "template with a paired design."
        )
        table.settle(_DESIGN, cause, {"independent": "the two columns are different people"})
    elif len(pairs[0]) == 2 and table.option(COUNTS) != "cumulative":
        drop_sums(table, pairs[0] + pairs[1], None)
    names = [table.title(each[0]) for each in pairs]
    table.notes.append(f"The columns {quoted_list(names)} are the two groups.")
    hits, trials = np.array([_group_totals(table, each) for each in pairs]).T
    return _compared(table, names, hits, trials)


def _group_totals(table: Selection, columns: list[int]) -> tuple[float, float]:
    """One group may end before the other."""
    rows = table.kept
    table.kept = rows[~table.missing(*columns)]
    table.require_rows()
    if len(columns) == 1:
        hits, trials = outcomes(table, columns[0]), np.ones(len(table))
    else:
        hits, trials = (filled_counts(table, at) for at in columns)
        headers = [table.headers[at] for at in columns]
        hits, trials = from_running_totals(table, headers, hits, trials, None, True) or (
            hits,
            trials,
        )
        require_within_trials(table, hits, trials)
    table.kept = rows
    return hits.sum(), trials.sum()


def _compared(table: Selection, groups: list[str], hits: Floats, trials: Floats) -> TwoGroupCounts:
    word = "over" if table.columns(_EXPOSURE) else "of"
    totals = " and ".join(
        f"{h:,.0f} {word} {as_typed(n) if n % 1 else f'{n:,.0f}'} in {quoted(name)}"
        for name, h, n in zip(groups, hits, trials, strict=True)
    )
    return TwoGroupCounts((groups[0], groups[1]), hits, trials, table.account(totals))


def _condensed(data: TwoGroupCounts) -> Condensed:
    rows = labelled(data.names, data.hits, data.trials, _GROUP.label)
    rows[0][1:] = data.outcome or HITS.label, data.exposure or TRIALS.label
    roles = ("group", "hits", "exposure" if data.exposure else "trials")
    return Condensed(roles, rows, {FIRST_GROUP.name: data.names[0]})


TWO_GROUP_COUNTS: Final = Shape(
    (HITS, _GROUP, TRIALS, MISSES, _EXPOSURE, _HITS2, _TRIALS2, WEIGHT, PARTICIPANT),
    (FIRST_GROUP, _DESIGN, _UNLIKE_ROWS, *HIT_OPTIONS),
    _two_rates,
    _condensed,
)
