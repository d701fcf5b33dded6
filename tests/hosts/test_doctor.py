"""`regbayes doctor` names each broken link and its mend. The self-check can pass and can fail."""

import dataclasses
import math

import pytest

from regbayes_xl.cli import main
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.diagnosis import State
from regbayes_xl.hosts.excel import checks
from regbayes_xl.hosts.excel.addin import build_addin
from regbayes_xl.hosts.excel.launch import Launch
from regbayes_xl.hosts.libreoffice import checks as libreoffice_checks
from regbayes_xl.hosts.self_check import ALL_PASS, build_self_check
from regbayes_xl.problems import UserError
from regbayes_xl.values import Result
from regbayes_xl.workbook.engine import recalculate


def verdicts(workbook):
    calculated = recalculate(workbook)
    rows = calculated.grid(calculated.used_area("Self-check"))
    return rows[1][0], {row[1]: row[0] for row in rows if row[0] in ("PASS", "FAIL")}


def test_the_self_check_passes_for_every_formula():
    summary, by_check = verdicts(build_self_check())
    assert summary == ALL_PASS
    assert by_check.keys() >= FORMULAS.keys()


def test_the_self_check_fails_on_a_wrong_number(monkeypatch):
    workbook, honest = build_self_check(), type(FORMULAS["LOGBF"]).__call__

    def wrong(formula, *values):
        return Result([[math.pi]]) if formula.name == "LOGBF" else honest(formula, *values)

    monkeypatch.setattr(type(FORMULAS["LOGBF"]), "__call__", wrong)
    summary, by_check = verdicts(workbook)
    assert by_check["LOGBF"] == "FAIL"
    assert by_check["BAYESFACTOR"] == "PASS"
    assert "FAIL" in summary


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """An installation in Excel that works, but for the call, which needs Windows."""
    launch = Launch(tmp_path / "Scripts" / "python.exe", tmp_path, "1.2.3")
    for bits in (32, 64):
        launch.dll(bits).touch()
    (tmp_path / "regbayes.xlam").write_bytes(build_addin(launch))
    monkeypatch.setattr(Launch, "current", lambda: launch)
    monkeypatch.setattr(checks, "installed_path", lambda: tmp_path / "regbayes.xlam")
    monkeypatch.setattr(checks, "call_once", lambda *_: 1.2890625)
    return launch


def broken():
    (finding,) = [finding for finding in checks.check() if finding.state is State.BROKEN]
    return f"{finding.link}: {finding.detail}. {finding.mend}"


def test_a_sound_installation_has_four_working_links(launch):
    assert [finding.state for finding in checks.check()] == [State.WORKS] * 4


def test_a_damaged_add_in(launch):
    checks.installed_path().write_bytes(b"not a workbook")
    assert "is damaged. Close Excel and run: regbayes install excel" in broken()


def test_an_add_in_for_another_python(launch):
    other = dataclasses.replace(launch, python=launch.dll_folder / "old" / "python.exe")
    checks.installed_path().write_bytes(build_addin(other))
    assert "starts another Python" in broken()


def test_an_add_in_for_another_xlwings(launch):
    older = dataclasses.replace(launch, xlwings_version="1.2.2")
    checks.installed_path().write_bytes(build_addin(older))
    assert "another xlwings than 1.2.3" in broken()


def test_an_add_in_that_lacks_a_new_formula(launch, monkeypatch):
    with monkeypatch.context() as older:
        older.delitem(FORMULAS, list(FORMULAS)[-1])
        checks.installed_path().write_bytes(build_addin(launch))
    assert "another release" in broken()


def test_a_missing_dll(launch):
    launch.dll(32).unlink()
    assert "--force-reinstall xlwings==1.2.3" in broken()


def test_a_server_that_does_not_start(launch, monkeypatch):
    def fail(*_):
        raise UserError("Python process exited\nearly")

    monkeypatch.setattr(checks, "call_once", fail)
    assert "Excel's server: Python process exited early" in broken()


def test_with_nothing_connected_it_fails_but_writes_the_workbook(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(checks, "installed_path", lambda: tmp_path / "regbayes.xlam")
    monkeypatch.setattr(libreoffice_checks, "find_office", lambda: None)
    assert main(["doctor", "--to", str(tmp_path)]) == 1
    assert "Run: regbayes install excel" in capsys.readouterr().out
    assert (tmp_path / "regbayes-self-check.xlsx").exists()
    assert main(["doctor", "--to", str(tmp_path)]) == 1
    assert "--force" in capsys.readouterr().err
