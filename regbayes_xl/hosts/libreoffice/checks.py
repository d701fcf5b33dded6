"""The links from LibreOffice to the formulas."""

from collections.abc import Iterator
from pathlib import Path

from regbayes_xl.hosts.diagnosis import Diagnosis, State
from regbayes_xl.hosts.libreoffice.installation import is_installed
from regbayes_xl.hosts.libreoffice.programs import as_text, find_office
from regbayes_xl.hosts.self_check import ALL_PASS

_INSTALL = "Close LibreOffice and run: regbayes install libreoffice"


def check(self_check: Path) -> Iterator[Diagnosis]:
    office = find_office()
    if office is None:
        yield Diagnosis(State.UNUSED, "LibreOffice", "not found")
    elif not (is_installed(office, []) or is_installed(office, ["--shared"])):
        yield Diagnosis(State.UNUSED, "LibreOffice", f"no extension in {office}", _INSTALL)
    else:
        yield Diagnosis(State.WORKS, "LibreOffice extension", f"installed in {office}")
        yield _check_cells(office, self_check)


def _check_cells(office: Path, self_check: Path) -> Diagnosis:
    link = "LibreOffice's cells"
    rows = as_text(office, self_check)
    if not rows:
        mend = "Close LibreOffice and try again. On Linux, check that Calc is installed."
        return Diagnosis(State.BROKEN, link, "could not open the self-check workbook", mend)
    if any(row[0] == ALL_PASS for row in rows):
        return Diagnosis(State.WORKS, link, "the self-check workbook passes")
    failed = [row for row in rows if row[0] == "FAIL"]
    if failed and all(row[3] == "#NULL!" or row[1] == "BF_WHY" for row in failed):
        return Diagnosis(State.BROKEN, link, "the extension's Python does not start", _INSTALL)
    labels = ", ".join(row[1] for row in failed[:3])
    return Diagnosis(State.BROKEN, link, f"the self-check fails at: {labels}", _INSTALL)
