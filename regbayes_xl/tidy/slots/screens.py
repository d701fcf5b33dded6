"""Programs log fixations, instructions and practice as rows too, often scored as misses."""

import math
import re
from typing import Final

import numpy as np

from regbayes.numerics.arrays import Floats
from regbayes_xl.tidy.choices import Option, setting
from regbayes_xl.tidy.reading.column import Mask
from regbayes_xl.tidy.reading.text import OUTCOMES, plain, quoted_list
from regbayes_xl.tidy.slots.filters import keeping
from regbayes_xl.tidy.slots.selection import Selection
from regbayes_xl.wording import counted

SCREENS: Final = Option("screens", "Other screens", "keep: practice and the like count.", ("keep",))

_MOST_SCREENS: Final = 40
_ABOUT_SCREENS: Final = re.compile(
    r"zone|screen|display|event|phase|stage|part$|task|block|procedure|running|routine|sender"
    r"|(?:trial|response|row) ?(?:type|code|kind)|^type$|practi[cs]e|^status$|^distribution"
)
_NOT_A_TRIAL: Final = re.compile(
    r"fixat|instruct|consent|debrief|feedback|welcome|timelimit|continue|preload|fullscreen"
    r"|\b(?:blank|iti|isi|break|rest|pause|fix|intro|training)\b"
)
_PRACTICE: Final = re.compile(r"\bprac(?:ti[cs]e|t|proc|list)?\b|\bwarm ?up|^(?:survey )?preview$")
_PRACTICE_FLAG: Final = re.compile(r"(?:is ?)?practi[cs]e(?: trial)?")
_FOLLOWS_OUTCOME: Final = re.compile(r"resp|answer|key|choice|feedback|time|error|correct")


def doubt_screens(table: Selection, hits: Floats | None = None) -> None:
    """Asks about the first unused column that sets some rows apart. It never drops one itself."""
    if table.is_condensed or table.option(SCREENS):
        return
    unused = [at for at in table.unused() if at not in table.filtered]
    unused.sort(key=lambda at: not _ABOUT_SCREENS.search(plain(table.headers[at])))
    for at in unused:
        odd, rows = _odd_levels(table, at, hits)
        if not odd and hits is not None and _is_unanswered(rows := table.missing(at), hits):
            odd = [""]
        if odd and not rows.all():
            says = "is blank" if odd == [""] else f"says {quoted_list(odd)}"
            cause = (
                f"The column {table.shown(at)} {says} in {counted(rows.sum(), 'row')}, from row "
                f"{table.row_number(rows.argmax())}, so those may not be trials of the task."
            )
            if hits is not None and not hits[rows].any():
                cause += " Every one would count as a miss."
            skip = keeping(table, at, "!=", odd, "leave out those rows")
            table.ask(cause, [skip, setting(SCREENS, "keep", "they are trials too")])
            return


def _surprise(rows: Mask, hits: Floats) -> float:
    """Minus the log probability that so many rows are all misses, at the rate of the others."""
    if hits[rows].any():
        return 0
    return -float(rows.sum()) * math.log1p(-hits.sum() / ((~rows).sum() + 1))


def _has_other_misses(rows: Mask, hits: Floats) -> bool:
    """A column that follows from the outcome leaves no misses anywhere else."""
    return bool(hits.sum() < (~rows).sum())


def _is_unanswered(blank: Mask, hits: Floats) -> bool:
    return blank.mean() >= 0.25 and _has_other_misses(blank, hits) and _surprise(blank, hits) > 9


def _odd_levels(table: Selection, at: int, hits: Floats | None) -> tuple[list[str], Mask]:
    header, found = plain(table.headers[at]), table.profile(at)
    about_screens = bool(_ABOUT_SCREENS.search(header))
    is_telling = about_screens or (hits is not None and not found.is_numeric)
    if found.distinct > _MOST_SCREENS or not is_telling:
        return [], np.zeros(len(table), bool)
    names, codes = table.levels(at)

    def is_odd(level: int) -> bool:
        words, rows = plain(names[level]), codes == level
        surprise = 0 if hits is None else _surprise(rows, hits)
        if _PRACTICE_FLAG.fullmatch(header):
            return bool(OUTCOMES.get(words, words == "1"))
        if _PRACTICE.search(words) or (_NOT_A_TRIAL.search(words) and (about_screens or surprise)):
            return True
        if about_screens:
            return rows.sum() > 3 and surprise > 6
        is_own = hits is not None and _has_other_misses(rows, hits)
        return is_own and surprise > 9 and not _FOLLOWS_OUTCOME.search(header)

    odd = list(filter(is_odd, range(len(names))))
    return [names[level] for level in odd], np.isin(codes, odd)
