"""`regbayes install excel`, `doctor` and the real xlwings DLL and server, on Windows Python."""

import json

import pytest

from regbayes_xl.hosts.excel.launch import UDF_MODULE
from tests.hosts.vba_excel import VbaExcel
from tests.hosts.wine import AWKWARD, WindowsSystem

pytestmark = pytest.mark.slow

PROCESS_ID = "__import__('os').getpid()"
HOLD_OPEN = "import sys; f = open(sys.argv[1]); print(flush=True); sys.stdin.read()"


def test_one_fixed_python_serves_restarts_and_ends_with_excel(windows):
    # What xlwings' own add-in would obey or import, beside the workbook and in the current folder.
    for name in ("xlwings.py", "numpy.py", "regbayes_xl.py", "sitecustomize.py", "python.exe"):
        (windows.documents / name).write_text("raise SystemExit('imported from the wrong place')")
    (windows.documents / "xlwings.conf").write_text('"INTERPRETER_WIN","nowhere.exe"')

    with WindowsSystem(windows) as system:
        excel = VbaExcel(windows.addin, system)
        assert excel.evaluate("=POSTPROB(3)") == [[0.75]]
        assert system.get_folder().endswith("documents")
        assert system.ask_server("__import__('sys').executable") == windows.python
        assert "documents" not in system.ask_server("str(__import__('sys').path)")
        first = system.ask_server(PROCESS_ID)

        excel.book = excel.model.add_workbook()
        assert excel.evaluate("=POSTPROB(1)") == [[0.5]]
        assert system.ask_server(PROCESS_ID) == first

        system.end_process(first)
        assert excel.evaluate("=POSTPROB(3)") == [[0.75]]
        second = system.ask_server(PROCESS_ID)
        assert second != first
    running = windows.run("-c", "import win32process; print(list(win32process.EnumProcesses()))")
    assert second not in json.loads(running.stdout)


def test_the_ribbon_commands_cross_com(windows):
    target = rf"C:\{AWKWARD}\documents\report.html"
    with WindowsSystem(windows) as system:
        excel = VbaExcel(windows.addin, system)
        excel.show("B2", "=BAYESFACTOR(356,355)", "#NUM!")
        excel.cells("B2").vba_get("Select")
        excel.click("Explain error")
        excel.click("Reconnect formulas")
        assert "356" in excel.messages[0]
        assert excel.messages[1] == "Formulas reconnected: 1."

        _, _, draft = system.call_udf(UDF_MODULE, "draft_template", ["ganzfeld"])
        _, _, told = system.call_udf(UDF_MODULE, "export_draft", [draft, target, False, ""])
        assert told.splitlines()[0] == f"Exported to {target}."
    assert "122 hits in 355" in (windows.documents / "report.html").read_text(encoding="utf-8")


def test_doctor_makes_a_real_call(windows):
    done = windows.regbayes("doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "BAYESFACTOR(7,10) gave 1.2891" in done.stdout


def test_installing_upgrades_copes_with_an_open_excel_and_uninstalls(windows):
    current = windows.addin.read_bytes()
    path = windows.install().stdout.splitlines()[0].removeprefix("Already up to date: ")
    try:
        with windows.start("-c", HOLD_OPEN, path) as excel:
            excel.stdout.readline()
            assert "Already up to date" in windows.install().stdout
            windows.addin.write_bytes(b"an older release")
            for command in ("install", "uninstall"):
                refused = windows.regbayes(command, "excel")
                assert refused.returncode == 1
                assert "Close every Excel window" in refused.stderr
        assert list(windows.addin.parent.iterdir()) == [windows.addin]
        assert "Installed" in windows.install().stdout
        assert windows.addin.read_bytes() == current
        assert windows.regbayes("uninstall", "excel").returncode == 0
        assert list(windows.addin.parent.iterdir()) == []
    finally:
        windows.addin.write_bytes(current)
