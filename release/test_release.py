"""What build.py put in dist/. This takes minutes, so it is apart from tests/:

python release/build.py && pytest -n 0 release
"""

import subprocess
import time
import zipfile
from pathlib import Path

import pytest

from regbayes.version import __version__
from regbayes_xl.hosts.menu import template_items
from tests.hosts.pyodide import stored
from tests.hosts.wine import Wine

RELEASE = Path(__file__).parents[1] / "dist" / f"regbayes-{__version__}"
ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\regbayes"
TEMPLATES = {f"{item.name}.xlsx" for item in template_items()}


@pytest.fixture
def wine(tmp_path):
    system = Wine(tmp_path)
    yield system
    system.close()


def test_the_lite_workbooks_carry_the_main_py_that_is_beside_them():
    with zipfile.ZipFile(f"{RELEASE}-mac-and-web.zip") as archive:
        workbooks = TEMPLATES | {"blank.xlsx", "paper.xlsx", "self-check.xlsx"}
        assert set(archive.namelist()) == workbooks | {"main.py"}
        scripts = {stored(archive.read(name), "main.py") for name in workbooks}
        assert scripts == {archive.read("main.py").decode()}


def test_the_installer_installs_upgrades_and_uninstalls(wine):
    def start(*command):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # Windows programs write to a pipe in the system's code page.
        return subprocess.Popen(
            ["wine", *command], env=wine.environment, encoding="cp1252", **pipes
        )

    def run(*command):
        process = start(*command)
        output = "".join(process.communicate(timeout=900))
        return process.returncode, output

    home = wine.profile / "AppData/Local/Programs/regbayes"
    menu = wine.profile / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/regbayes"
    installer, python = f"{RELEASE}-windows.exe", home / "python/python.exe"

    assert run(installer, "/S")[0] == 0
    assert {path.name for path in (home / "templates").iterdir()} == TEMPLATES
    assert (menu / "regbayes templates.lnk").exists()
    assert __version__ in run("reg", "query", ENTRY, "/v", "DisplayVersion")[1]

    stale, mine = home / "python/Lib/site-packages/older.py", home / "templates/my study.xlsx"
    stale.touch()
    mine.touch()
    wine.addin.write_bytes(b"an older release")
    with start(python, "-c", "print(flush=True); input()") as in_use:
        in_use.stdout.readline()
        assert run(installer, "/S")[0] != 0
        assert stale.exists()
    assert run(installer, "/S")[0] == 0
    assert not stale.exists()

    status, said = run("cmd", "/c", r"%LOCALAPPDATA%\Programs\regbayes\regbayes.cmd", "doctor")
    assert status == 0, said
    assert "BAYESFACTOR(7,10) gave 1.2891" in said
    for report in ("report.docx", "report.pdf"):
        book, target = home / "templates/single-study.xlsx", wine.folder / report
        status, said = run(python, "-I", "-m", "regbayes_xl", "report", book, "-o", target)
        assert status == 0, said
        assert target.exists()

    run(home / "uninstall.exe", "/S")  # which goes on in a copy of itself
    deadline = time.monotonic() + 300
    while run("reg", "query", ENTRY)[0] == 0:
        assert time.monotonic() < deadline
        time.sleep(1)
    assert set(home.rglob("*")) == {mine.parent, mine}
    assert not wine.addin.exists()
    assert not menu.exists()
