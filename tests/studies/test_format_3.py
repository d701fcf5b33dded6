"""Workbooks saved with release 0.3.0 fetch their findings by name, and must still get them."""

from pathlib import Path

import pytest

from regbayes_xl.workbook.engine import recalculate
from tests.reports.exported import opened

SAVED = sorted((Path(__file__).parents[1] / "format3").glob("*.xlsx"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_every_named_number_is_what_it_stored(path):
    saved, today = opened(path.read_bytes(), stored=True), recalculate(path.read_bytes())
    stored = {
        name: getattr(saved[sheet][address], "value", None)
        for name, defined in saved.defined_names.items()
        for sheet, address in defined.destinations
        if ":" not in address
    }
    numbers = {name: value for name, value in stored.items() if isinstance(value, int | float)}
    assert len(numbers) > 3
    assert {name: today.named(name)[0][0] for name in numbers} == pytest.approx(numbers, rel=1e-5)
