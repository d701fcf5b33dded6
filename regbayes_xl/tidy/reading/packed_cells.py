"""Several numbers in one cell, as papers print them: 5/20, 12 (40%), 5.1 (1.2), 0.3 [0.1, 0.5]."""

import re
from collections.abc import Sequence
from typing import Final, Literal, NamedTuple

from regbayes_xl.tidy.reading.numbers import written
from regbayes_xl.tidy.reading.text import NO_VALUE, text_of
from regbayes_xl.values import Cell
from regbayes_xl.wording import capitalised

_WHOLE: Final = r"\d(?:[\d,.' ]{0,20}\d)?"
_NUMBER: Final = r"[-−–]?[\d.,]{0,20}\d"
_LIMIT: Final = r"[-−–]?(?:\d{1,20}(?:[.,]\d{1,20})?|\.\d{1,20})"
_LIMITS: Final = rf"({_LIMIT})(?:, |,(?=[-−–]|\d*\.)| ?; ?| to | ?[-–] ?)({_LIMIT})"
# Not NFKC, which would join a footnote's raised digit to the number.
_NARROWED: Final = str.maketrans("（）／％", "()/%")

FRACTION: Final = re.compile(
    rf"({_WHOLE})(?: ?/ ?| (?:out )?of )({_WHOLE})(?: ?\({_NUMBER} ?%?\))?"
)
MEAN_AND_SPREAD: Final = re.compile(rf"({_NUMBER}) ?(?:\( ?±?|±|\+/?-) ?({_NUMBER})\)?")
_COUNT_AND_SHARE: Final = re.compile(rf"({_WHOLE}) ?\({_NUMBER} ?%?\)")
_WITH_INTERVAL: Final = re.compile(rf"({_LIMIT}) ?[(\[] ?{_LIMITS} ?[)\]]?")
_INTERVAL: Final = re.compile(rf"[(\[]? ?{_LIMITS} ?[)\]]?")

_SAYS_FRACTION: Final = re.compile(
    r"(?i)\b(?:n|no\.?|k|x|r|events?|hits?|correct|cases|deaths|successes|responders)"
    r"(?: ?/ ?| (?:out )?of )(?:n|total(?: no\b\.?)?|trials|patients|participants)(?!\w)|/ ?total"
)
_SAYS_SHARE: Final = re.compile(r"(?i)(?:(?<=\w)[ ,:]+(?:n|no\.?))? ?\(%\)")
_SAYS_SPREAD: Final = re.compile(
    r"(?i)(?P<mean>\b(?:mean|m)\b)? ?(?:\( ?±?|±|\+/?-) ?(?P<spread>s\.?d|s\.?e|sem)\b\.?\)?"
)
_SAYS_INTERVAL: Final = re.compile(r"(?i)(?:[(\[,] ?)?(?:(\d\d) ?%? ?)?(?:\bci\b|\w* ?interval).*")

Part = Literal["", "events", "total", "count", "mean", "sd", "se", "lower", "upper"]


class Packing(NamedTuple):
    """`cell` has a group for each of the `parts`. `stem` is what the header says besides."""

    cell: re.Pattern[str]
    parts: tuple[Part, ...]
    stem: str
    level: str = "95"

    def numbers(self, cell: Cell) -> Sequence[Cell]:
        """A cell that is not packed stands for the first part."""
        found = self.cell.fullmatch(_narrowed(cell)) if isinstance(cell, str) else None
        return found.groups() if found else [cell, *[None] * (len(self.parts) - 1)]

    def name(self, index: int) -> str:
        part = self.parts[index]
        if part in ("lower", "upper"):
            return f"{part.capitalize()} limit ({self.level}%)"
        if part in ("", "count"):
            return self.stem or "Effect"
        noun = part.upper() if part in ("sd", "se") else part
        return f"{self.stem} {noun}" if self.stem else capitalised(noun)


def _narrowed(cell: Cell) -> str:
    return text_of(cell)[:200].translate(_NARROWED)


def looks_packed(cell: str) -> bool:
    patterns = (FRACTION, MEAN_AND_SPREAD, _COUNT_AND_SHARE, _WITH_INTERVAL)
    return any(pattern.fullmatch(_narrowed(cell)) for pattern in patterns)


def packing_of(header: str, first_cells: Sequence[Cell]) -> Packing | None:
    """Only a header can say whether 5.1 (1.2) holds an SD, a standard error or a percentage."""
    texts = [_narrowed(c) for c in first_cells if isinstance(c, str) and not written(c)]
    texts = [text for text in texts if text.lower() not in NO_VALUE]
    header = _narrowed(header)

    def holds(pattern: re.Pattern[str]) -> bool:
        return 0 < len(texts) <= 2 * sum(bool(pattern.fullmatch(text)) for text in texts)

    def stem(marker: re.Pattern[str]) -> str:
        rest = re.sub(r"[(\[] ?%? ?[)\]]", "", marker.sub(" ", header))
        return " ".join(rest.split()).strip(" ,:;-–")

    if said := _SAYS_INTERVAL.search(header):
        if holds(_WITH_INTERVAL):
            parts: tuple[Part, ...] = ("", "lower", "upper")
            return Packing(_WITH_INTERVAL, parts, stem(_SAYS_INTERVAL), said[1] or "95")
        if holds(_INTERVAL):
            return Packing(_INTERVAL, ("lower", "upper"), "", said[1] or "95")
    if holds(FRACTION):
        return Packing(FRACTION, ("events", "total"), stem(_SAYS_FRACTION))
    if holds(_COUNT_AND_SHARE) and (_SAYS_SHARE.search(header) or "%" in texts[0]):
        return Packing(_COUNT_AND_SHARE, ("count",), stem(_SAYS_SHARE) or "Count")
    if holds(MEAN_AND_SPREAD) and (said := _SAYS_SPREAD.search(header)):
        spread: Part = "sd" if "d" in said["spread"].lower() else "se"
        first: Part = "mean" if said["mean"] or spread == "sd" else ""
        return Packing(MEAN_AND_SPREAD, (first, spread), stem(_SAYS_SPREAD))
    return None
