"""Workbooks saved with release 0.2.0 fetch their findings by name, and must still get them."""

from pathlib import Path

import pytest

from regbayes_xl.values import CellError
from regbayes_xl.workbook.engine import recalculate
from tests.reports.exported import opened

SAVED = sorted((Path(__file__).parents[1] / "format2").glob("*.xlsx"))


def is_filled(value):
    return value not in (None, "", " ", "#N/A", CellError.NA)


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_every_finding_that_it_showed_is_still_given(path):
    saved, today = (
        opened(path.read_bytes(), stored=True)["Findings"],
        recalculate(path.read_bytes()),
    )
    now = today.grid(today.used_area("Findings"))
    names = [name for name, count, *_ in now[1:] if name for _ in range(int(count))]
    then = [cell.value for cell in saved["G"][1:]]
    for name, old, row in zip(names, then, now[1:], strict=False):
        if name.startswith("value.") and isinstance(old, int | float):
            assert row[6] == pytest.approx(old, rel=1e-5, abs=0), name
        assert is_filled(row[6]) or not is_filled(old), name
    assert sum(map(is_filled, then)) > 100
