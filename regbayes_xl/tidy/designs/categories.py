"""Counts by category: from one row for each case, a list of counts, or the table itself."""

import re
from dataclasses import replace
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy.choices import DOUBTFUL, Answer, Option, setting
from regbayes_xl.tidy.data import Categories
from regbayes_xl.tidy.designs.count_tables import (
    COUNT,
    ROWS,
    TOTAL,
    cell_counts,
    from_table,
    is_all_counts,
)
from regbayes_xl.tidy.reading.column import sums_by
from regbayes_xl.tidy.reading.condensing import Condensed
from regbayes_xl.tidy.reading.text import label_key, plain, quoted, quoted_list
from regbayes_xl.tidy.reading.vocabulary import FREQUENCIES, for_labels, for_numbers
from regbayes_xl.tidy.slots import values
from regbayes_xl.tidy.slots.filling import fill
from regbayes_xl.tidy.slots.participant import participant
from regbayes_xl.tidy.slots.roles import PARTICIPANT, Reading, Role, Slots
from regbayes_xl.tidy.slots.screens import SCREENS, doubt_screens
from regbayes_xl.tidy.slots.selection import Selection
from regbayes_xl.tidy.slots.shape import Shape
from regbayes_xl.tidy.slots.suggestions import (
    holds_categories,
    likely_sets,
    lists_combinations,
    suggested,
)
from regbayes_xl.tidy.slots.summary_rows import doubt_totals, drop_summaries, names_total
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted

_COLUMNS: Final = Role(
    "columns", "Columns", "category", for_labels("column"), called="second variable"
)
_EXPECTED: Final = Role(
    "expected", "Expected", "number", for_numbers("expected, expected count, expected n")
)
_LAYOUT: Final = Option(
    "layout", "Each row is", "One case, or a row of counts.", ("cases", "counts")
)
_DESIGN: Final = Option(
    "design", "Design", "paired: one question, asked twice.", ("independent", "paired")
)
_SHARES: Final = re.compile(r"%|percent|proportion|residual")
_LARGEST_TABLE: Final = 1_000_000


def _lists_each_once(table: Selection, slots: Slots) -> bool:
    pairs = zip(
        *(table.codes(slots[role.name][0]).tolist() for role in (ROWS, _COLUMNS)), strict=True
    )
    return len(slots[COUNT.name]) == 1 and len(set(pairs)) == len(table)


def _is_bare(table: Selection, slots: Slots) -> bool:
    """With a header and no labels, the first column may well be the labels."""
    is_said = table.option(_LAYOUT) == "counts"
    return is_said or len(table) == 1 or (not table.data.header_row and len(table) <= 30)


_ONE_VARIABLE: Final = Reading((ROWS,), unaided=True)
_CASES: Final = Reading((ROWS, _COLUMNS), unaided=True)
_LIST: Final = Reading((ROWS, _COLUMNS, COUNT), unaided=True, fits=_lists_each_once, offered=False)
_TABLE: Final = Reading((replace(ROWS, takes="label"), COUNT), unaided=True, fits=is_all_counts)
_BARE: Final = Reading((COUNT,), unaided=True, fits=_is_bare, fewest=2, offered=False)


def _categories(table: Selection) -> Categories:
    layout = table.option(_LAYOUT)
    if layout != "cases":
        _take_own_headers(table)
    readings = [] if layout == "counts" and not table.columns(_COLUMNS) else [_CASES, _ONE_VARIABLE]
    if table.columns(COUNT) or layout != "cases":
        labels = [
            at for at in suggested(table, _TABLE.roles[0]) if table.profile(at).kind == "label"
        ]
        is_listed = table.columns(COUNT) and not any(
            holds_categories(table, at) for at in table.unused() if not table.profile(at).is_numeric
        )
        if (
            labels
            and not table.columns(_COLUMNS)
            and (
                len(table.columns(COUNT)) > 1
                or (is_listed and not table.profile(labels[0]).is_numeric)
            )
        ):
            table.slots.setdefault(ROWS.name, labels[:1])
        is_short = len(table) <= 30 or (bool(labels) and not table.usual(PARTICIPANT))
        readings += [_LIST, replace(_TABLE, offered=is_short)]
        # Counts that are chosen alone may still have labels beside them.
        has_words = any(
            table.profile(at).filled and not table.profile(at).is_numeric for at in table.unused()
        )
        readings += [_BARE] if not has_words or len(table) == 1 else []
    fill(table, readings, "Which column holds the second variable, or the counts?")
    if len(table.columns(COUNT, TOTAL)) > 1 or not table.columns(ROWS):
        if table.columns(_COLUMNS, _EXPECTED):
            raise UserError(
                "Several columns of counts are the table itself, and take no other column."
            )
        return _result(table, *from_table(table))
    return _from_rows(table)


def _take_own_headers(table: Selection) -> None:
    """Those of a frequency table, as statistics programs print it."""
    if not table.columns(COUNT):
        own = [
            at for at in table.usual(COUNT) if plain(table.headers[at]) in FREQUENCIES.headers[:5]
        ]
        if (
            len(own) == 1
            and table.profile(own[0]).holds_counts
            and not table.stated - {PARTICIPANT.name}
        ):
            table.slots[COUNT.name] = own
    shares = [at for at in table.unused() if _SHARES.search(plain(table.headers[at]))]
    table.aside = {at for at in shares if not table.data.headings[at].packing}
    if table.aside and not any(
        table.profile(at).is_numeric or table.profile(at).repeated
        for at in range(len(table.headers))
        if at not in table.aside
    ):
        raise UserError("The table holds percentages, and this test needs the counts behind them.")
    table.aside |= set(table.usual(_EXPECTED))


def _from_rows(table: Selection) -> Categories:
    variables, count = table.columns(ROWS, _COLUMNS), table.at(COUNT)
    if count is None:
        if table.columns(TOTAL, _EXPECTED):
            raise UserError("A total or an expected value needs a column of counts beside it.")
        _doubt_counts(table)
        _doubt_last_total(table, variables)
    else:
        _doubt_second_number(table, count)
        _drop_margins(table, variables, count)
        drop_summaries(table, [count], totals_only=True)
    for at in variables:
        values.require_labels(table, at)
    if count is None:
        doubt_screens(table)
        _require_independent(table)
    weights = np.ones(len(table)) if count is None else cell_counts(table, count)
    # A list of counts is in its author's order, but cases come in any order.
    rows, codes = table.levels(variables[0], sort=count is None)
    columns, title = [COUNT.label], ""
    if len(variables) == 2:
        columns, across = table.levels(variables[1], sort=count is None)
        codes, title = codes * len(columns) + across, table.title(variables[1])
    if len(rows) * len(columns) > _LARGEST_TABLE:
        raise UserError(
            f"The columns hold {len(rows):,} and {len(columns):,} categories, which is above the "
            f"limit of {_LARGEST_TABLE:,} cells. Check that they are categories."
        )
    expected = (
        _expected(table, len(variables), len(rows))
        if count is not None or table.columns(_EXPECTED)
        else None
    )
    counts = sums_by(codes, weights, len(rows) * len(columns)).reshape(len(rows), -1)
    return replace(
        _result(table, table.title(variables[0]), title, rows, columns, counts), expected=expected
    )


def _expected(table: Selection, variables: int, categories: int) -> Floats | None:
    if variables == 1 and not table.columns(_EXPECTED) and (own := table.usual(_EXPECTED)):
        table.slots[_EXPECTED.name] = own[:1]
    if (at := table.at(_EXPECTED)) is None:
        return None
    if variables > 1 or categories < len(table):
        raise UserError("Expected values are for one variable, with one row for each category.")
    expected = values.numbers(table, at)
    table.refuse(~(expected > 0), at, "must be a number above 0, as an expected count or share.")
    return expected


def _doubt_counts(table: Selection) -> None:
    """Where each category has one row, the rows are hardly cases."""
    if table.option(_LAYOUT) or table.is_condensed:
        return
    spare = [at for at in suggested(table, COUNT) if lists_combinations(table, at)][:8]
    sets = [[at] for at in spare] + (
        [] if table.columns(_COLUMNS) else likely_sets(table, COUNT, spare)
    )
    answers = [
        Answer(
            "column",
            COUNT.name,
            ", ".join(map(table.name, each)),
            f"{quoted_list(map(table.title, each), 4)} counts the cases",
        )
        for each in sorted(sets, key=lambda each: -len(each))
    ]
    if answers:
        cause = "Each combination of categories has one row, so a column may hold its count."
        table.ask(cause, [*answers, setting(_LAYOUT, "cases", "a row is one case")])


def _doubt_second_number(table: Selection, count: int) -> None:
    """One chosen count may be a part of a total beside it, or be held against another column."""
    others = [
        at for at in table.unused() if table.profile(at).kind == "number" and at not in table.aside
    ]
    is_said = table.columns(_COLUMNS, _EXPECTED) or table.option(_LAYOUT) or table.usual(_EXPECTED)
    if (
        len(others) != 1
        or is_said
        or table.is_condensed
        or table.profile(table.slots[ROWS.name][0]).repeated
    ):
        return
    (at,) = others
    own, other = table.loosely(count, counts=True), table.loosely(at)
    name, shown = table.name(at), table.shown(at)
    answers = []
    if table.profile(at).holds_counts:
        answers = [
            Answer(
                "column",
                COUNT.name,
                f"{table.name(count)}, {name}",
                f"{shown} is a second category",
            )
        ]
        if not (other < own).any():
            answers.insert(0, Answer("column", TOTAL.name, name, f"{shown} is each row's total"))
    if (other > 0).all():
        answers.append(Answer("column", _EXPECTED.name, name, f"{shown} is what was expected"))
    if answers:
        table.ask(
            f"What is the column {shown}?",
            [*answers, setting(_LAYOUT, "counts", "it is to be left out")],
        )


def _require_independent(table: Selection) -> None:
    at = participant(table)
    if at is not None and table.profile(at).repeated:
        raise UserError(
            f"Participants under {table.shown(at)} have several rows, and this test needs one "
            "case from each. Use t-test or anova, which average each participant's outcomes. For "
            "a question that was asked twice, give each answer a column, and set design to paired."
        )


def _drop_margins(table: Selection, variables: list[int], count: int) -> None:
    """In a list of counts, as R's addmargins gives it, a margin is one more category."""
    for at in variables if not table.is_condensed else ():
        labels, codes = table.levels(at)
        counts = np.nan_to_num(table.loosely(count, counts=True))
        for level, label in enumerate(labels):
            is_worded = names_total(label) or label.lower() == "all"
            if is_worded and len(labels) > 2 and 2 * counts[codes == level].sum() == counts.sum():
                table.leave_out(codes == level, "a total")
                break


def _doubt_last_total(table: Selection, variables: list[int]) -> None:
    for at in dict.fromkeys([*variables, 0]):
        codes = table.codes(at)
        rows = table.column(at).having(names_total)[codes]
        if len(table) > 3 and rows[-1] and rows.sum() == 1:
            cause = (
                f"{table.cell(-1, at)} says {quoted(table.value(-1, at))}, so it may be no case."
            )
            doubt_totals(table, rows, cause)


def _result(
    table: Selection,
    row_title: str,
    column_title: str,
    rows: list[str],
    columns: list[str],
    counts: Floats,
) -> Categories:
    row_keys, column_keys = ([label_key(name) for name in each] for each in (rows, columns))
    design = table.option(_DESIGN)
    if column_title and set(row_keys) == set(column_keys):
        cause = "The two variables have the same categories, so they may be one question twice."
        meanings = {
            "independent": "two variables: test their association",
            "paired": "the same question twice: test the change",
        }
        design = table.settle(_DESIGN, cause, meanings)
    if design == "paired":
        if not column_title or not set(row_keys) & set(column_keys):
            raise UserError("A paired design needs two columns that have the same categories.")
        names = dict(zip(column_keys, columns, strict=True)) | dict(
            zip(row_keys, rows, strict=True)
        )
        keys = list(dict.fromkeys(row_keys + column_keys))
        square = np.zeros((len(keys), len(keys)))
        square[np.ix_([keys.index(k) for k in row_keys], [keys.index(k) for k in column_keys])] = (
            counts
        )
        rows = columns = [names[key] for key in keys]
        counts = square
    for title, found in ((row_title, rows), (column_title, columns)):
        if title and len(found) < 2:
            raise UserError(f"{quoted(title)} holds only {quoted_list(found)}. Two are needed.")
    size = f"{len(rows):,} by {len(columns):,}" if column_title else f"{len(rows):,}"
    account = table.account(f"{counted(counts.sum(), 'case')} in {size} categories")
    return Categories(row_title, column_title, rows, columns, counts, account, design == "paired")


def _condensed(data: Categories) -> Condensed:
    rows: Grid = [[data.row_title, data.column_title, COUNT.label]]
    for name, counts in zip(data.row_names, data.counts.tolist(), strict=True):
        rows += [[name, *cell] for cell in zip(data.column_names, counts, strict=True)]
    if data.column_title:
        design = {_DESIGN.name: "paired" if data.paired else "independent"}
        return Condensed(("rows", "columns", "count"), rows, design)
    if data.expected is None:
        return Condensed(("rows", "count"), [row[::2] for row in rows])
    expected = [_EXPECTED.label, *data.expected.tolist()]
    return Condensed(
        ("rows", "count", "expected"),
        [[*row[::2], own] for row, own in zip(rows, expected, strict=True)],
    )


CATEGORIES: Final = Shape(
    (ROWS, _COLUMNS, COUNT, TOTAL, _EXPECTED, PARTICIPANT),
    (_DESIGN, _LAYOUT, DOUBTFUL, SCREENS),
    _categories,
    _condensed,
)
