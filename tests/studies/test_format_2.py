"""Workbooks saved with release 0.2.0 fetch their findings by name, and must still get them."""

from pathlib import Path

import pytest

from regbayes_xl.values import CellError
from regbayes_xl.workbook.engine import recalculate
from tests.reports.exported import opened
from tests.studies.books import typed_in

SAVED = sorted((Path(__file__).parents[1] / "format2").glob("*.xlsx"))
# What the changelog says to type, for the numbers of release 0.2.0.
OLD_SETTINGS = {
    "many-studies": {"prior": "logistic", "prior_width": 0.3},
    "planning": {"side": "greater", "prior": "peaked", "prior_width": 0.1},
    "meta-analysis": {"tails": 2.0},
    "p-values": {"design": "independent"},
}


def is_filled(value):
    return value not in (None, "", " ", "#N/A", CellError.NA)


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_every_finding_that_it_showed_is_still_given(path):
    saved = opened(path.read_bytes(), stored=True)["Findings"]
    today = recalculate(typed_in(path.read_bytes(), **OLD_SETTINGS.get(path.stem, {})))
    now = today.grid(today.used_area("Findings"))
    names = [name for name, count, *_ in now[1:] if name for _ in range(int(count))]
    then = [cell.value for cell in saved["G"][1:]]
    for at, (name, old, row) in enumerate(zip(names, then, now[1:], strict=False)):
        if name in ("headline", "paragraph", "warnings") and name == names[at - 1]:
            continue  # A later piece of a text, which may now be shorter.
        if name.startswith("value.") and isinstance(old, int | float):
            assert row[6] == pytest.approx(old, rel=1e-5, abs=0), name
        assert is_filled(row[6]) or not is_filled(old), name
    assert sum(map(is_filled, then)) > 100
