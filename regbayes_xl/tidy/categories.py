"""Counts by category: from one row for each case, a list of counts, or the table itself."""

import re
from dataclasses import dataclass
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import survey
from regbayes_xl.tidy.choices import (
    DECIMAL,
    DOUBTFUL,
    Account,
    Answer,
    Option,
    Question,
    Role,
    setting,
)
from regbayes_xl.tidy.column import sums_by
from regbayes_xl.tidy.condensing import Condensed
from regbayes_xl.tidy.doubts import doubt_numbered_header
from regbayes_xl.tidy.layout import Form
from regbayes_xl.tidy.opening import drop_remarks
from regbayes_xl.tidy.packed_cells import COUNT_AND_SHARE
from regbayes_xl.tidy.roles import PARTICIPANT
from regbayes_xl.tidy.shape import Shape
from regbayes_xl.tidy.sums import drop_sums
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import names, plain, quoted_list, text_of
from regbayes_xl.tidy.totals import drop_summaries, names_total
from regbayes_xl.tidy.trial_logs import drop_other_screens
from regbayes_xl.values import Grid
from regbayes_xl.wording import counted

_ROWS: Final = Role("rows", "Rows", ("row",))
_COLUMNS: Final = Role("columns", "Columns", ("column",))
_COUNT: Final = Role(
    "count", "Count", names("count, counts, freq, frequency, observed, n, number, cases"), "count"
)
_LAYOUT: Final = Option(
    "layout",
    "Each row is",
    "cases: one case, with its categories. counts: a row of the table of counts.",
    ("cases", "counts"),
)
_ALL_COUNTS: Final = setting(_LAYOUT, "counts", "every number is a count")
_EACH_A_CASE: Final = setting(_LAYOUT, "cases", "each row is one case, and numbers are categories")
_NOT_COUNTS: Final = re.compile(r"%|percent|proportion|expected|residual")
_LARGEST_TABLE: Final = 1_000_000


@dataclass(frozen=True)
class Categories:
    """With one column of `counts`, there is one variable, and `column_title` is empty."""

    row_title: str
    column_title: str
    row_names: list[str]
    column_names: list[str]
    counts: Floats
    account: Account
    # The same people answered twice: the table is square, with its categories in one order.
    paired: bool = False
    # For one variable, from a column of the table, on any scale.
    expected: Floats | None = None


def _categories(table: Table) -> Categories:
    layout = table.option(_LAYOUT)
    if not table.is_chosen(_COLUMNS) and not table.is_chosen(_COUNT) and layout != "cases":
        numeric = [at for at in table.free() if survey.is_numeric(table, at)]
        numeric = [at for at in numeric if at not in table.filtered and not _is_share(table, at)]
        if _is_table_of_counts(table, numeric):
            return _from_table(table, numeric)
    if layout != "cases":
        counts = [at for at in table.candidates(_COUNT) if survey.is_numeric(table, at)]
        for at in counts[: _COUNT.name not in table.used]:
            may_number = plain(table.headers[at]) in ("n", "number", "cases")
            if not (may_number and survey.counts_up(table.loosely(at))):
                table.used[_COUNT.name] = at
    if table.is_chosen(_COLUMNS) or not table.is_chosen(_ROWS):
        _find_variables(table)
    return _from_cases(table)


def _is_share(table: Table, at: int) -> bool:
    return bool(_NOT_COUNTS.search(plain(table.headers[at])))


def _is_table_of_counts(table: Table, numeric: list[int]) -> bool:
    if table.option(_LAYOUT) == "counts":
        return True
    if not numeric or table.candidates(PARTICIPANT):
        return False
    words = [table.used[_ROWS.name]] if table.is_chosen(_ROWS) else survey.wordy(table)
    labels = [at for at in words if _names_each_row(table, at)]
    values = np.array([table.loosely(at, counts=True) for at in numeric])
    distinct = max(len(np.unique(column[~np.isnan(column)])) for column in values)
    like_codes = (
        len(table) >= 6 and distinct <= len(table) / 2 and np.nanmax(values, initial=0) < 10
    )
    if words:
        # Beside a variable that is filled in for each row, a column of names lists the cases.
        has_variable = any(not table.missing(at).any() for at in words if at not in labels)
        has_counts = bool(table.candidates(_COUNT))
        if not labels or (has_variable and (len(numeric) == 1 or has_counts)):
            return False
        if like_codes and len(table) <= 30 and not has_counts:
            raise Question(
                "The table holds only small numbers, which could be counts or categories.",
                [_EACH_A_CASE, _ALL_COUNTS],
            )
        return has_counts or not like_codes
    if table.candidates(_COUNT) and len(numeric) > 1:
        return False
    if like_codes or len(table) > 30 or len(numeric) < 2:
        return False
    if len(table) == 1 or not table.has_header or not table.headers[numeric[0]]:
        return True
    first = table.shown(numeric[0])
    answers = [
        _ALL_COUNTS,
        Answer("column", _ROWS.name, table.name(numeric[0]), f"{first} labels the rows of counts"),
        _EACH_A_CASE,
    ]
    if len(numeric) > 2 and (np.diff(values[0]) > 0).all():
        answers[:2] = answers[1::-1]
    raise Question("The table holds only numbers, which could be counts or categories.", answers)


def _names_each_row(table: Table, at: int) -> bool:
    labels, codes = table.levels(at)
    return len(labels) == (codes >= 0).sum() > 1 and len(labels) >= len(table) / 2


def _from_table(table: Table, numeric: list[int]) -> Categories:
    label = table.used.get(_ROWS.name)
    if label is None:
        words = survey.wordy(table)
        if words:
            label = max(reversed(words), key=lambda at: len(table.levels(at).names))
        elif table.has_header and numeric and not table.headers[numeric[0]]:
            label = numeric[0]
    numeric = [at for at in numeric if at != label]
    numeric = [at for at in numeric if plain(table.headers[at]) in _COUNT.headers[:5]][
        :1
    ] or numeric
    if label is not None:
        table.used[_ROWS.name] = label
    if not numeric:
        raise table.which(_COUNT, [])
    doubt_numbered_header(table, numeric)
    if table.has_header:
        drop_remarks(table)
    drop_summaries(table, numeric, counts=True)
    table.leave_out(np.logical_and.reduce([table.missing(at) for at in numeric]), "no counts")
    table.require_rows()
    numeric = _without_margin(table, numeric)
    if len(numeric) > 1 or label is None or not table.texts(label)[-1]:
        drop_sums(table, numeric, label)
    table.used |= {f"count#{at}": at for at in numeric}
    counts = np.column_stack([_counts(table, at) for at in numeric])
    texts = table.texts(label) if label is not None else [""] * len(table)
    rows = [text or f"Row {row}" for text, row in zip(texts, table.row_numbers(), strict=True)]
    columns = [table.title(at) for at in numeric]
    title = (table.headers[label] if label is not None else "") or "Rows"
    if len(rows) == 1:
        return _result(table, "Category", "", columns, [_COUNT.label], counts.T)
    return _result(table, title, "Columns" * (len(columns) > 1), rows, columns, counts)


def _counts(table: Table, at: int) -> Floats:
    counts = table.counts(at)
    table.refuse(np.isnan(counts), at, "has no count. Write 0 if there were none.")
    return counts


def _without_margin(table: Table, numeric: list[int]) -> list[int]:
    if len(numeric) < 2:
        return numeric
    values = np.nan_to_num([table.loosely(at, counts=True) for at in numeric])
    for place in (-1, 0):
        at, rest = numeric[place], numeric[:-1] if place else numeric[1:]
        adds_up = bool((2 * values[place] == values.sum(axis=0)).all())
        is_worded = names_total(table.headers[at])
        is_worded |= plain(table.headers[at]) in ("all", "n") and adds_up and len(rest) > 1
        if not is_worded and not (adds_up and len(rest) > 1):
            continue
        if is_worded and not adds_up:
            wrong = 2 * values[place] != values.sum(axis=0)
            fault = "is not the sum of its row. Give each category a column, and check the counts."
            table.refuse(wrong, at, fault)
        answer = "skip" if is_worded or not table.headers[at] else table.option(DOUBTFUL)
        if not answer:
            raise Question(
                f"The column {table.shown(at)} is the sum of the others, so it may be a total.",
                [
                    setting(DOUBTFUL, "skip", "leave out the totals"),
                    setting(DOUBTFUL, "keep", "it is a category"),
                ],
            )
        if answer == "skip":
            table.notes.append(f"Passed over the column {table.shown(at)}: a total.")
            return rest
    return numeric


def _find_variables(table: Table) -> None:
    if table.candidates(_ROWS) and table.candidates(_COLUMNS):
        table.find(_ROWS)
        table.find(_COLUMNS)
    open_roles = [role for role in (_ROWS, _COLUMNS) if role.name not in table.used]
    if not open_roles:
        return
    has_counts = _COUNT.name in table.used
    free = [at for at in table.free() if table.has_values(at) and not _is_share(table, at)]
    free = [at for at in free if not survey.is_numbering(table, at)]
    varied = [at for at in free if len(table.levels(at).names) > 1]
    words = survey.wordy(table)
    if not has_counts and len(varied) == 3:
        _doubt_counts(table, varied, words)
    most = len(table) if has_counts or len(varied) == 1 else max(min(len(table) - 1, 100), 2)
    among = [at for at in varied if len(table.levels(at).names) <= most] or free
    if not among or len(among) > len(open_roles):
        cause = (
            "More than two columns hold categories, and no header says which gives the rows"
            if len(open_roles) == 2
            else ""
        )
        raise table.which(open_roles[0], among, cause)
    table.used |= {role.name: at for role, at in zip(open_roles, among, strict=False)}


def _doubt_counts(table: Table, varied: list[int], words: list[int]) -> None:
    """Two columns of words that list each pair once are followed by its count."""
    numeric = [at for at in varied if at not in words]
    if len(numeric) != 1 or table.option(_LAYOUT) == "cases":
        return
    first, second = (table.levels(at).codes for at in varied if at in words)
    is_crossed = 2 * len(table) > len(set(first)) * len(set(second))
    if is_crossed and len(set(zip(first.tolist(), second.tolist(), strict=True))) == len(table):
        table.used[_COUNT.name] = numeric[0]
        varied.remove(numeric[0])


def _from_cases(table: Table) -> Categories:
    variables = [table.used[role.name] for role in (_ROWS, _COLUMNS) if role.name in table.used]
    count = table.used.get(_COUNT.name)
    if count is None and len(variables) == 2 and not table.is_condensed:
        spare = survey.measures(table)
        pairs = set(zip(*(table.codes(at).tolist() for at in variables), strict=True))
        if spare and len(pairs) == len(table) > 3 and not table.option(_LAYOUT):
            cause = "Each pair of categories has one row, so a column may hold its count"
            raise table.which(
                _COUNT, spare, cause, [setting(_LAYOUT, "cases", "a row is one case")]
            )
    drop_remarks(table, variables)
    if count is not None:
        _drop_margins(table, variables)
        drop_summaries(table, [count], counts=True)
    else:
        _drop_last_total(table)
        drop_other_screens(table)
    for at in variables:
        table.require_labels(at, f"category under {table.shown(at)}")
    weights = np.ones(len(table)) if count is None else _counts(table, count)
    # A list of counts is in its author's order, but cases come in any order.
    rows, codes = table.levels(variables[0], sort=count is None)
    columns, title = [_COUNT.label], ""
    if len(variables) == 2:
        columns, across = table.levels(variables[1], sort=count is None)
        codes, title = codes * len(columns) + across, table.title(variables[1])
    if len(rows) * len(columns) > _LARGEST_TABLE:
        raise UserError(
            f"The columns hold {len(rows):,} and {len(columns):,} categories, which is above the "
            f"limit of {_LARGEST_TABLE:,} cells. Check that they are categories."
        )
    for person in table.candidates(PARTICIPANT)[:1]:
        if table.repeats(person):
            table.warnings.append(
                f"Some participants under {table.shown(person)} have several rows, but this test "
                "takes each row for a different person, so it can overstate the evidence."
            )
    counts = sums_by(codes, weights, len(rows) * len(columns)).reshape(len(rows), -1)
    return _result(table, table.title(variables[0]), title, rows, columns, counts)


def _drop_margins(table: Table, variables: list[int]) -> None:
    """In a list of counts, as R's addmargins gives it, a margin is one more category."""
    for at in variables if not table.is_condensed else ():
        labels, codes = table.levels(at)
        counts = np.nan_to_num(table.loosely(table.used[_COUNT.name], counts=True))
        for level, label in enumerate(labels):
            is_worded = names_total(label) or label.lower() == "all"
            if is_worded and len(labels) > 2 and 2 * counts[codes == level].sum() == counts.sum():
                table.leave_out(codes == level, "a total")
                break


def _drop_last_total(table: Table) -> None:
    found = [at for at, cell in enumerate(table.row(-1)) if names_total(text_of(cell))]
    if found and len(table) > 3 and (table.codes(found[0]) == table.codes(found[0])[-1]).sum() == 1:
        table.leave_out(np.arange(len(table)) == len(table) - 1, "a total")


def _result(
    table: Table,
    row_title: str,
    column_title: str,
    rows: list[str],
    columns: list[str],
    counts: Floats,
) -> Categories:
    for title, found in ((row_title, rows), (column_title, columns)):
        if title and len(found) < 2:
            raise UserError(
                f"{quoted_list([title])} holds only {quoted_list(found)}. Two are needed."
            )
    size = f"{len(rows):,} by {len(columns):,}" if column_title else f"{len(rows):,}"
    account = table.account(f"{counted(counts.sum(), 'case')} in {size} categories")
    return Categories(row_title, column_title, rows, columns, counts, account)


def _condensed(data: Categories) -> Condensed:
    rows: Grid = [[data.row_title, data.column_title, _COUNT.label]]
    for name, counts in zip(data.row_names, data.counts.tolist(), strict=True):
        rows += [[name, *cell] for cell in zip(data.column_names, counts, strict=True)]
    if data.column_title:
        return Condensed(("rows", "columns", "count"), rows)
    return Condensed(("rows", "count"), [row[::2] for row in rows])


CATEGORIES: Final = Shape(
    Form((_ROWS, _COLUMNS, _COUNT), (_LAYOUT, DOUBTFUL, DECIMAL), packings=(COUNT_AND_SHARE,)),
    _categories,
    _condensed,
)
