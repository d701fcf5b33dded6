"""The links from Excel to the formulas, in the order in which they can break."""

import math
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pyopenvba import ExcelFile
from pyopenvba.exceptions import PyOpenVBAError

from regbayes_xl.hosts.diagnosis import Diagnosis, State
from regbayes_xl.hosts.excel.addin import build_addin
from regbayes_xl.hosts.excel.client import call_once
from regbayes_xl.hosts.excel.installation import installed_path
from regbayes_xl.hosts.excel.launch import Launch
from regbayes_xl.hosts.excel.vba import literal
from regbayes_xl.problems import UserError

_REINSTALL = "Close Excel and run: regbayes install excel"


def check() -> Iterator[Diagnosis]:
    try:
        path = installed_path()
    except UserError:
        yield Diagnosis(State.UNUSED, "Excel", "the add-in runs on Windows only")
        return
    if not path.exists():
        yield Diagnosis(State.UNUSED, "Excel", f"no {path}", "Run: regbayes install excel")
        return
    launch = Launch.current()
    yield from _check_addin(path, launch)
    missing = [dll for dll in (launch.dll(32), launch.dll(64)) if not dll.exists()]
    if missing:
        xlwings = f"xlwings=={launch.xlwings_version}"
        mend = f'Close Excel and run: "{sys.executable}" -m pip install --force-reinstall {xlwings}'
        yield Diagnosis(State.BROKEN, "xlwings DLL", f"{missing[0]} is missing", mend)
    else:
        yield Diagnosis(State.WORKS, "xlwings DLL", str(launch.dll(64)))
        yield _check_call(launch)


def _check_addin(path: Path, launch: Launch) -> Iterator[Diagnosis]:
    try:
        with ExcelFile(path) as addin:
            source = addin.get_module("PythonServer").replace("\r\n", "\n")
    except (PyOpenVBAError, zipfile.BadZipFile, KeyError):
        yield Diagnosis(State.BROKEN, "Excel add-in", f"{path} is damaged", _REINSTALL)
        return
    if f"= {literal(str(launch.python.parent))}\n" not in source:
        other = f"the add-in starts another Python than {launch.python}"
        yield Diagnosis(State.BROKEN, "Excel's Python", other, _REINSTALL)
    elif launch.dll(64).name not in source:
        stale = f"built for another xlwings than {launch.xlwings_version}"
        yield Diagnosis(State.BROKEN, "Excel add-in", stale, _REINSTALL)
    elif path.read_bytes() != build_addin(launch):
        stale = "built by another release of regbayes"
        yield Diagnosis(State.BROKEN, "Excel add-in", stale, _REINSTALL)
    else:
        yield Diagnosis(State.WORKS, "Excel add-in", str(path))
        yield Diagnosis(State.WORKS, "Excel's Python", str(launch.python))


def _check_call(launch: Launch) -> Diagnosis:
    try:
        answer = call_once(launch, "BAYESFACTOR", 7.0, 10.0)
    except Exception as failure:  # whatever it is, it is the finding
        answer = " ".join(str(failure).split())
    if isinstance(answer, float) and math.isclose(answer, 11 * math.comb(10, 7) / 2**10):
        return Diagnosis(State.WORKS, "Excel's server", f"BAYESFACTOR(7,10) gave {answer:.4f}")
    mend = (
        "Install regbayes again, with its Windows installer or in a virtual environment outside "
        "conda. If it still fails, ask whether security software stops Python from starting."
    )
    return Diagnosis(State.BROKEN, "Excel's server", str(answer), mend)
