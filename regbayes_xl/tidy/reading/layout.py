"""Finds a table's header among titles, export details and further header rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from typing import Final, NamedTuple

from regbayes_xl.tidy.reading.numbers import written
from regbayes_xl.tidy.reading.packed_cells import looks_packed
from regbayes_xl.tidy.reading.text import NO_VALUE, OPPOSITES, OUTCOMES, text_of
from regbayes_xl.tidy.reading.vocabulary import is_known
from regbayes_xl.values import Cell

SAMPLE_ROWS: Final = 200
RULE: Final = re.compile(r"(?=.*[-=_:]{3})[-=_:+| ]+|```\w*")

_NEARLY_A_NUMBER: Final = re.compile(r"(?:[^\W\d]+\.? |[~<>≈≤≥] ?)?-?[\d.,]+ ?\S{0,8}")
_DATE: Final = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.{0,25}")
_QUALTRICS: Final = re.compile(r"""\{["']ImportId["']""")
_SHORT: Final = re.compile(r"[^\W\d]{3,}(?: [^\W\d]+){0,2}")

Row = Sequence[Cell]


class ReadAs(NamedTuple):
    """What a user can say of a table's form. `is_datum` knows results in prose, if it is that.

    `decimal` is the decimal mark, and `first_row` is "header" or "data".
    """

    is_datum: Callable[[str], bool] | None = None
    decimal: str = ""
    first_row: str = ""


class Layout(NamedTuple):
    """Indexes in the grid of the header, which is -1 if there is none, and of the first data."""

    header: int
    start: int
    named: int = 0


def is_number(cell: Cell) -> bool:
    return written(cell) is not None if isinstance(cell, str) else isinstance(cell, float | int)


def is_blank(row: Row) -> bool:
    return not any(cell is not None and (type(cell) is not str or cell.strip()) for cell in row)


def find_layout(grid: Sequence[Row], read_as: ReadAs) -> Layout:
    top = _Top(grid, read_as.is_datum)
    layout = top.layout() if top.rows else Layout(-1, 0)
    if read_as.first_row == "data" and layout.header >= 0:
        return Layout(-1, layout.header)
    if read_as.first_row == "header" and layout.header < 0:
        first = next((index for index in top.indexes if index >= layout.start), 0)
        return Layout(first, first + 1)
    return layout


class _Top:
    """The first rows of a grid that are not blank."""

    def __init__(self, grid: Sequence[Row], is_datum: Callable[[str], bool] | None) -> None:
        filled = ((index, row) for index, row in enumerate(grid) if not is_blank(row))
        top = [pair for pair in islice(filled, SAMPLE_ROWS) if not _is_ruled(pair[1])]
        self.indexes, self.rows = [index for index, _ in top], [row for _, row in top]
        self.is_datum = is_datum

    @cached_property
    def usual_filled(self) -> int:
        filled = sorted(len(row) - row.count(None) - row.count("") for row in self.rows)
        return filled[len(filled) * 2 // 3]

    def layout(self) -> Layout:
        best: tuple[tuple[int, ...], int] | None = None
        data_above = data_under_best = block = 0
        for at, row in enumerate(self.rows):
            gap = at > 0 and self.indexes[at] > self.indexes[at - 1] + 1
            block += gap and data_under_best <= 5
            merit = self._merit(at)
            if merit is None and self._holds_prose_datum(row):
                break
            if merit is None:
                full = 2 * sum(cell is not None for cell in row) > self.usual_filled
                data_above += full
                data_under_best += full and best is not None
                if best and best[0][0] and data_under_best >= (1 if best[0][2] > 1 else 12):
                    break
                continue
            # Under rows that look like data, only its names or a gap can show a header.
            if data_above and at == len(self.rows) - 1:
                continue
            if data_above and not merit[2] and not (gap and 2 * at < len(self.rows) - 1):
                continue
            if best and (
                row == self.rows[best[1]]
                or (data_under_best and best[0][:3] >= merit[:3] and merit[2])
            ):
                continue
            if best and best[0] == (*merit, block) and best[1] == at - 1:
                block += self._heads_categories(at)
            if best and (*merit, block) <= best[0]:
                continue
            # Among categories, a word such as "student" is one of them.
            is_set_apart = not best or gap or merit[3] > best[0][3] or best[0][:4] == merit
            if is_set_apart or self._heads_numbers(at):
                best, data_under_best = ((*merit, block), at), 0
        if self.is_datum and self.usual_filled == 1 and not (best and best[0][2]):
            is_short = best and best[1] == 0 and _SHORT.fullmatch(text_of(self.rows[0][0]))
            return Layout(self.indexes[0], self.indexes[0] + 1) if is_short else Layout(-1, 0)
        if best is None or not (best[0][0] or best[0][2]):
            return self._without_header(best[1] if best else -1)
        at = self._last_header_row(best[1])
        return Layout(self.indexes[best[1]], self.indexes[at] + 1, best[0][2])

    def _heads_numbers(self, at: int) -> bool:
        words = ((column, text_of(cell)) for column, cell in enumerate(self.rows[at]))
        return any(
            word and not self._recurs(at, column, word) and self._over_numbers(at, column)
            for column, word in words
        )

    def _heads_categories(self, at: int) -> bool:
        """Whether a row's word stands over labels that each recur, where it does not."""
        words = [(column, text_of(cell)) for column, cell in enumerate(self.rows[at])]
        if self.is_datum or any(_explains(word) for _, word in words):
            return False
        below = (Counter(self._below(at, column)) for column, _ in words)
        return any(min(times.values(), default=0) > 1 for times in below) and not any(
            self._recurs(at, column, word) or not word for column, word in words
        )

    def _holds_prose_datum(self, row: Row) -> bool:
        is_datum = self.is_datum
        texts = (cell for cell in row if isinstance(cell, str) and not is_number(cell))
        return is_datum is not None and any(map(is_datum, texts))

    def _without_header(self, title: int) -> Layout:
        if len(self.rows) > 2 and _are_years(self.rows[0]) and not _are_years(self.rows[1]):
            return Layout(self.indexes[0], self.indexes[0] + 1)
        return Layout(-1, self.indexes[title] + 1 if title >= 0 else 0)

    def _below(self, at: int, column: int) -> list[Cell]:
        """Without the row's own copies, if it is like a header that joined files repeat."""
        own, rows = self.rows[at], self.rows[at + 1 :]
        if copies := rows.count(own):
            others = [row for row in rows if row != own]
            is_rare = 5 * copies < len(rows) and sum(cell is not None for cell in own) > 1
            if is_rare or (others and any(map(is_number, others[0]))):
                rows = others
        return [row[column] for row in rows if column < len(row) and row[column] is not None]

    def _is_number(self, cell: Cell) -> bool:
        if not isinstance(cell, str):
            return is_number(cell)
        is_datum = self.is_datum
        if is_number(cell) or looks_packed(cell):
            return True
        return bool(_DATE.fullmatch(cell) or (is_datum and is_datum(cell)))

    def _over_numbers(self, at: int, column: int) -> bool:
        below = [c for c in self._below(at, column)[:30] if text_of(c).lower() not in NO_VALUE]
        values = sum(self._is_number(c) or text_of(c).lower() in OUTCOMES for c in below)
        return values > 0 and 2 * values >= len(below) - 2

    def _recurs(self, at: int, column: int, word: str) -> bool:
        below = set(self._below(at, column))
        if word.lower() not in OUTCOMES:
            return self.rows[at][column] in below
        kin = {each for pair in OPPOSITES if word.lower() in pair for each in pair}
        return any(text_of(cell).lower() in kin for cell in below)

    def _merit(self, at: int) -> tuple[int, ...] | None:
        """How like a header a row is, or None if it is like data."""
        row = self.rows[at]
        numbers = sum(map(self._is_number, row))
        if numbers and at > 12:
            return None
        texts = {c: text_of(cell) for c, cell in enumerate(row) if not self._is_number(cell)}
        words = {c: word for c, word in texts.items() if word}
        named = {c: is_known(word) for c, word in words.items()}
        score = sum(named.values())
        if numbers and not score and not self._is_corner(at):
            return None
        if not score and all(word.lower() in NO_VALUE for word in words.values()) and not numbers:
            return None
        fresh = (c for c, word in words.items() if not self._recurs(at, c, word))
        if numbers:
            if words and not any(named[c] for c in fresh):
                return None
        else:
            new = list(fresh)
            if len(new) < len(words) and not any(
                named[c] or (words[c].lower() not in NO_VALUE and self._over_numbers(at, c))
                for c in new
            ):
                return None
        filled = len(set(words.values())) + numbers
        is_wide = 2 * filled > self.usual_filled or (filled > 1 and 2 * filled == self.usual_filled)
        is_wide |= self.usual_filled == 2 and row[0] is None
        return is_wide, not numbers or score > 1, score, filled

    def _is_corner(self, at: int) -> bool:
        """Numbers can head a table of counts, if the cell over its row labels is empty."""
        below = self._below(at, 0)
        return (
            at == 0
            and not text_of(self.rows[0][0])
            and len(below) == len(self.rows) - 1 > 1
            and not any(map(is_number, below))
        )

    def _last_header_row(self, header: int) -> int:
        """Units, or Qualtrics' questions and codes, may stand between the header and the data."""
        under = range(header + 1, min(header + 4, len(self.rows)))
        for at in under:
            if any(isinstance(cell, str) and _QUALTRICS.match(cell) for cell in self.rows[at]):
                return at
        last = header
        for at in under:
            row = self.rows[at]
            if any(map(self._is_number, row)) or self.is_datum:
                break
            words = {c: word for c, cell in enumerate(row) if (word := text_of(cell))}
            heads = [
                word
                for c, word in words.items()
                if word.lower() not in NO_VALUE and self._over_numbers(at, c)
            ]
            if (
                not heads
                or any(self._recurs(at, c, word) for c, word in words.items())
                or any(_NEARLY_A_NUMBER.fullmatch(w) or w.lower() in OUTCOMES for w in heads)
                or (len(heads) == 1 and not _explains(heads[0]))
            ):
                break
            last = at
        return last


def _explains(word: str) -> bool:
    """Whether one word under a header is a unit or a question, rather than a faulty value."""
    units = r"[(\[].*[)\]]|[mµncdk]?[smgl]|sec|min|h|hz|%|n|count|years?|points?|pts|units?|.{25,}"
    return word.endswith("?") or bool(re.fullmatch(units, word, re.IGNORECASE))


def _is_ruled(row: Row) -> bool:
    return all(c is None or (isinstance(c, str) and (not c or RULE.fullmatch(c))) for c in row)


def _are_years(row: Row) -> bool:
    numbers = Counter(text_of(cell) for cell in row if is_number(cell))
    return len(numbers) > 1 and all(re.fullmatch(r"(19|20)\d\d", text) for text in numbers)
