"""Two numbers in one cell, as papers print them: 5/20, 12 (40%) and 5.1 (1.2)."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

_WHOLE: Final = r"\d(?:[\d,.' ]{0,20}\d)?"
_NUMBER: Final = r"[-−–]?[\d.,]{0,20}\d"
_TO_STRIP: Final = " ,:;-–"
# Not NFKC, which would join a footnote's raised digit to the number.
_NARROWED: Final = str.maketrans("（）／％", "()/%")


@dataclass(frozen=True)
class Packing:
    """`cell` has a group for each number that is kept, and `marker` finds a header that says so.

    `nouns` gives the words for the new columns, from the marker if the header has one.
    """

    cell: re.Pattern[str]
    marker: re.Pattern[str]
    nouns: Callable[[re.Match[str] | None], tuple[str, ...]]

    def numbers(self, text: str) -> tuple[str, ...]:
        """Empty if the text is not packed in this way."""
        found = self.cell.fullmatch(text.translate(_NARROWED))
        return found.groups() if found else ()

    def marked(self, header: str) -> re.Match[str] | None:
        return self.marker.search(header.translate(_NARROWED))

    def stem(self, header: str) -> str:
        """What the header says besides the marker."""
        rest = re.sub(r"[(\[] ?%? ?[)\]]", "", self.marker.sub(" ", header.translate(_NARROWED)))
        return " ".join(rest.split()).strip(_TO_STRIP)


def _mean_and_spread(marker: re.Match[str] | None) -> tuple[str, ...]:
    """An estimate with its standard error keeps its own name, such as d."""
    if marker is None:
        return ()
    spread = marker["spread"].replace(".", "").upper()
    return "mean" if marker["mean"] or spread == "SD" else "", spread


FRACTION: Final = Packing(
    re.compile(rf"({_WHOLE})(?: ?/ ?| (?:out )?of )({_WHOLE})(?: ?\({_NUMBER} ?%?\))?"),
    re.compile(
        r"(?i)\b(?:n|no\.?|k|x|r|events?|hits?|correct|cases|deaths|successes|responders)"
        r"(?: ?/ ?| (?:out )?of )(?:n|total(?: no\b\.?)?|trials|patients|participants)(?!\w)"
    ),
    lambda _: ("events", "total"),
)
COUNT_AND_SHARE: Final = Packing(
    re.compile(rf"({_WHOLE}) ?\({_NUMBER} ?%?\)"),
    re.compile(r"(?i)(?:(?<=\w)[ ,:]+(?:n|no\.?))? ?\(%\)"),
    lambda _: ("",),
)
MEAN_AND_SPREAD: Final = Packing(
    re.compile(rf"({_NUMBER}) ?(?:\( ?±?|±|\+/?-) ?({_NUMBER})\)?"),
    re.compile(
        r"(?i)(?P<mean>\b(?:mean|m)\b)? ?(?:\( ?±?|±|\+/?-) ?(?P<spread>s\.?d|s\.?e|sem)\b\.?\)?"
    ),
    _mean_and_spread,
)
