"""Takes the numbers out of what a study shows, to compare them with independent calculations."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from regbayes_xl.studies.frame.findings import Facts, Prose, Table

_NUMBER = re.compile(r"(?<![\w.])[-−]?(?:\d[\d,]*\d|\d|(?=\.\d))(?:\.\d+)?(?:E[+-]\d+)?%?")
_LEVELS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


class Quantile(NamedTuple):
    below: object  # The probability below a value.
    share: float


def interval(below):
    below = cache(below)
    return [Quantile(below, share) for share in (0.5, 0.025, 0.975)]


def agrees(text, *expected):
    """Every number in the text, in order, to the digits shown. "95%" names an interval."""
    text = re.sub(r" × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda m: f"E{int(m[1].translate(_LEVELS)):+}", text)
    numbers = _NUMBER.findall(re.sub(r"95% (?:credible )?interval| to 1\b(?![\d.,]\d)", " ", text))
    assert len(numbers) == len(expected), (numbers, text)
    for written, wanted in zip(numbers, expected, strict=True):
        number = Decimal(written.translate(_LEVELS).replace("%", "E-2"))
        value, half = float(number), 0.502 * 10.0 ** number.as_tuple().exponent
        if abs(value) >= 1000:  # Three figures are shown.
            half = max(half, 0.005 * abs(value))
        if isinstance(wanted, Quantile):
            assert wanted.below(value - half) <= wanted.share <= wanted.below(value + half), text
        else:
            assert abs(value - wanted) <= half, (written, wanted, text)


class Page:
    def __init__(self, found):
        self.headline, self.paragraph, self._sections = (
            found.headline,
            found.paragraph,
            found.sections,
        )

    def _section(self, kind, name):
        [section] = (s for s in self._sections if isinstance(s, kind) and s.name == name)
        return section

    def facts(self, name):
        """Each value by its label, with its note if that gives an interval."""
        section = self._section(Facts, name)
        rows = {main.label: main.text for main in section.main}
        for label, value, note in section.rows:
            rows[label.strip()] = f"{value} {note}" if note.startswith("95%") else value
        return rows

    def table(self, name):
        return {
            column.header: " | ".join(column.texts) for column in self._section(Table, name).columns
        }

    def range_of_factors(self):
        return re.search(r"Over widths.*?\.(?= |$)", self._section(Prose, "priors").text)[0]


def all_agree(shown, expected):
    """`expected` has a number or a list for every label that holds any."""
    assert {label for label, text in shown.items() if _NUMBER.search(text)} == set(expected)
    for label, wanted in expected.items():
        agrees(shown[label], *(wanted if hasattr(wanted, "__len__") else [wanted]))
