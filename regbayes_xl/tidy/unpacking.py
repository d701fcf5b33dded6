"""Gives each number of a packed cell a column of its own, under a header that the roles know."""

import re
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from regbayes_xl.tidy.choices import Role
from regbayes_xl.tidy.layout import Form, is_number
from regbayes_xl.tidy.packed_cells import COUNT_AND_SHARE, FRACTION, MEAN_AND_SPREAD, Packing
from regbayes_xl.tidy.roles import place_of, rank
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import NO_VALUE, quoted, quoted_list, text_of
from regbayes_xl.wording import capitalised

_SAMPLE: Final = 50
_SCORE: Final = re.compile(r"(?i)\b(?:scores?|marks?|performance|proportion|rate)\b")


class _Packed(NamedTuple):
    at: int
    packing: Packing
    stem: str
    nouns: tuple[str, ...]


def unpack(table: Table, form: Form) -> None:
    """The first number stays in place, and the second goes in a new column at the end."""
    if not (found := _packed(table, form)):
        return
    places = {each.at for each in found}
    # A choice by the old header now means the first number, which is never the total.
    columns = {
        role.name: f"#{at[0] + 1}"
        for role in form.roles
        if len(at := _chosen(table, role)) == 1 and at[0] in places and not rank(role, "total")
    }
    table.choices = replace(table.choices, columns={**table.choices.columns, **columns})
    others = [header for at, header in enumerate(table.headers) if at not in places]
    table.body = [list(row) for row in table.body]
    for each in found:
        is_alone = [other.packing for other in found].count(each.packing) == 1
        _split(table, each, _names(each, form, others, is_alone))
        if is_alone and each.packing is FRACTION and _counts_a_part(form.roles[0]):
            _keep_own_total(table, form, each.at)


def _keep_own_total(table: Table, form: Form, at: int) -> None:
    """The 5 of 5/20 is out of 20, whatever another column of trials may hold."""
    parts = filter(_counts_a_part, form.roles)
    if any(at in (_chosen(table, role) or table.candidates(role)) for role in parts):
        totals = {role.name: f"#{table.width}" for role in form.roles if rank(role, "total")}
        table.choices = replace(table.choices, columns={**totals, **table.choices.columns})


def _chosen(table: Table, role: Role) -> list[int]:
    return (
        place_of(table.choices.columns[role.name], table.headers) if table.is_chosen(role) else []
    )


def _counts_a_part(role: Role) -> bool:
    return role.kind == "count" and not rank(role, "total")


def _holds(table: Table, at: int, packing: Packing) -> list[str]:
    """The first cells that are packed so, if the column is."""
    cells = (table.body[row][at] for row in table.kept[:_SAMPLE])
    texts = [text_of(cell) for cell in cells if isinstance(cell, str) and not is_number(cell)]
    texts = [text for text in texts if text.lower() not in NO_VALUE]
    packed = list(filter(packing.numbers, texts))
    return packed if 2 * len(packed) >= len(texts) else []


def _packed(table: Table, form: Form) -> list[_Packed]:
    """The columns that are surely packed. Elsewhere, 5/20 may be a date, or trial 5 of 20."""
    found = []
    for packing in form.packings:
        held = {at: _holds(table, at, packing) for at in range(table.width) if table.headers[at]}
        held = {at: cells for at, cells in held.items() if cells}
        if packing is not COUNT_AND_SHARE and _is_beside_the_data(table, form, list(held)):
            continue
        for at, cells in held.items():
            marker = packing.marked(header := table.headers[at][:200])
            if marker or _shows_itself(table, form, at, packing, cells, len(held) > 1):
                found.append(_Packed(at, packing, packing.stem(header), packing.nouns(marker)))
    return sorted({each.at: each for each in found}.values(), key=lambda each: each.at)


def _is_beside_the_data(table: Table, form: Form, packed: list[int]) -> bool:
    """Beside a column of effects, hits or scores, such cells describe something else, like age."""
    if not packed or any(at in packed for role in form.roles for at in _chosen(table, role)):
        return False
    main = form.roles[0]
    return any(at not in packed for at in _chosen(table, main) or table.candidates(main))


def _shows_itself(
    table: Table, form: Form, at: int, packing: Packing, cells: list[str], has_twin: bool
) -> bool:
    """For a column whose header has no marker."""
    header, has_share = table.headers[at], bool(re.search("[%％]", cells[0]))
    if packing is MEAN_AND_SPREAD or (packing is COUNT_AND_SHARE and not has_share):
        return False
    counts = _counts_a_part if packing is FRACTION else lambda role: role.kind == "count"
    for role in form.roles:
        if at in _chosen(table, role):
            return counts(role)
    if any(rank(role, header) for role in filter(counts, form.roles)):
        return True
    if packing is COUNT_AND_SHARE:
        # Categories, such as doses, would repeat.
        return has_twin or len(set(cells)) == len(cells)
    is_an_arm = has_twin and any(rank(role, "control events") for role in form.roles)
    return has_share or bool(_SCORE.search(header)) or (is_an_arm and "/" not in header)


def _names(each: _Packed, form: Form, others: list[str], is_alone: bool) -> list[str]:
    """Plain ones, such as Mean and SD, unless they could be taken for another column's."""
    roles = [role for role in form.roles if any(rank(role, noun) for noun in each.nouns)]
    is_plain = is_alone and not any(rank(role, header) for role in roles for header in others)
    names = [
        capitalised(noun) if noun and (is_plain or not each.stem) else f"{each.stem} {noun}".strip()
        for noun in each.nouns
    ]
    # "Errors" must not become events, which would count as hits.
    parts = filter(_counts_a_part, form.roles)
    return [each.stem, *names[1:]] if any(rank(role, each.stem) for role in parts) else names


def _split(table: Table, each: _Packed, names: list[str]) -> None:
    at, header = each.at, table.headers[each.at]
    if each.packing is FRACTION:
        table.refuse(
            np.array([type(table.body[row][at]) is float for row in table.kept]),
            at,
            "is one number among cells such as 5/20. If the spreadsheet made a date of it, format "
            "the column as text, and paste again.",
        )
    for row in table.body:
        cell = row[at]
        parts = each.packing.numbers(text_of(cell)) if isinstance(cell, str) else ()
        row[at], *second = parts or (cell, None)[: len(names)]
        row += second
    table.headers[at] = names[0] or header
    table.headers += names[1:]
    table.width = len(table.headers)
    if len(names) > 1:
        table.notes.append(f"Split {quoted(header)} into {quoted_list(names)}.")


def refuse_unnamed_pairs(table: Table) -> None:
    """5.1 ± 1.2 could hold an SD or a standard error, and only its header can say which."""
    for at in table.free():
        if cells := _holds(table, at, MEAN_AND_SPREAD):
            table.refuse(
                np.array([text_of(table.body[row][at]) == cells[0] for row in table.kept]),
                at,
                "holds two numbers. If they are a mean and its SD or standard error, add (SD) or "
                "(SE) to the header.",
            )


def fraction_columns(table: Table) -> list[int]:
    """Those that were left whole, and would be split if they were chosen."""
    return [at for at in range(table.width) if table.headers[at] and _holds(table, at, FRACTION)]
