import io
import json
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from regbayes_xl.cli import main
from regbayes_xl.progress import showing_progress, step
from regbayes_xl.workbook.engine import recalculate
from tests.workbook.test_calculation import uniform_bf01
from tests.workbook.workbooks import workbook, zipped

OFFICE_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        output, errors = capsys.readouterr()
        # On a busy computer, any command can be slow enough to show its progress.
        return status, output, [line for line in errors.splitlines() if "... (" not in line]

    return run


def test_calc_prints_one_json_value_a_line(run, monkeypatch):
    lines = '=BAYESFACTOR(7,10)\n\nbf_hits(0,10)\n={1,2;"a",TRUE}\n=BAYESFACTOR(11,10)\n=1+\n'
    monkeypatch.setattr(sys, "stdin", io.StringIO(lines))
    status, output, errors = run("calc", "--json")
    first, *rest = map(json.loads, output.splitlines())
    assert first == pytest.approx(uniform_bf01(7, 10), rel=1e-14)
    assert rest == [5, [[1, 2], ["a", True]], "#NUM!", "#NAME?"]
    assert status == 1
    assert [line.split(": ")[0] for line in errors] == ["=BAYESFACTOR(11,10)", "=1+"]


def test_calc_prints_a_grid_and_stays_quiet_about_handled_errors(run):
    assert run("calc", "={1,2;3,4}/4", "=IFERROR(LOGBF(2,1),0)") == (
        0,
        "0.25\t0.5\n0.75\t1\n0\n",
        [],
    )


def test_calc_loads_no_workbook_or_drawing_library():
    script = (
        "import sys, regbayes_xl.cli as c; c.main(['calc', '=LOGBF(7,10)']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert b"formualizer" in loaded.split()
    assert not {b"lxml", b"openpyxl", b"matplotlib", b"xlsxwriter", b"regbayes_xl.tidy"} & set(
        loaded.split()
    )


def test_demo(run, tmp_path):
    status, output, _ = run("demo")
    assert status == 0
    assert "BF01 = 11.9" in output.splitlines()[0]
    written = {path.name for path in (tmp_path / "regbayes-demo").iterdir()}
    assert written == {"single-study.xlsx", "report.pdf", "report.xlsx"}
    status, _, [error] = run("demo")
    assert status == 1
    assert "--force" in error


def test_new_fills_inputs_and_tables_and_report_exports_them(run, tmp_path):
    (tmp_path / "data.csv").write_text("who;right;of\nA;7;10\nB;9;20\nTotal;16;30\n")
    columns = "--column", "hits=right", "--column", "trials=of", "--column", "label=who"
    status, output, notes = run(
        "new", "many-studies", "a.xlsx", "--set", "chance=25%", "--data", "data.csv", *columns
    )
    assert status == 0
    assert notes[0].startswith("Read 2 rows: 16 hits in 30 trials.")
    assert "Warning: Left out row 4" in output
    before = (tmp_path / "a.xlsx").read_bytes()
    assert run("report", "a.xlsx", "-o", "a.JSON", "--tables", "t", "--figures", "f")[0] == 0
    values = json.loads((tmp_path / "a.JSON").read_text())
    assert (values["chance"], values["total_hits"], values["total_trials"]) == (0.25, 16, 30)
    assert {path.suffix for path in tmp_path.glob("[tf]/*")} == {".csv", ".tex", ".svg", ".png"}
    assert (tmp_path / "a.xlsx").read_bytes() == before


def test_new_takes_several_settings_after_one_option(run, tmp_path):
    status, output, _ = run("new", "single-study", "a.xlsx", "--set", "hits=7", "trials=10")
    assert status == 0
    assert f"BF01 = {uniform_bf01(7, 10):.3g}" in output
    [[bf01]] = recalculate((tmp_path / "a.xlsx").read_bytes()).named("bayes_factor")
    assert bf01 == pytest.approx(uniform_bf01(7, 10))


def test_a_question_lists_the_options_that_settle_it(run):
    data = Path(__file__).parents[1] / "files" / "running-totals.csv"
    command = "new", "sequential", "my log.xlsx", "--data", str(data), "--set", "chance=0.5"
    status, _, [error] = run(*command)
    assert status == 1
    assert "--set counts=each" in error and "--set counts=cumulative" in error
    status, output, _ = run(*command, "--set", "counts=cumulative")
    assert status == 0 and "60 hits in 100 trials" in output


def test_a_workbook_with_data_on_two_sheets_asks_which(run, tmp_path):
    def sheet(hits):
        return {"A1": "Hits", "B1": "Trials", "A2": hits, "B2": 10, "A3": 5, "B3": 10}

    (tmp_path / "d.xlsx").write_bytes(workbook(sheets={"Lab A": sheet(3), "Lab B": sheet(9)}))
    command = "new", "sequential", "a.xlsx", "--data", "d.xlsx", "--set", "chance=0.5"
    _, _, [error] = run(*command)
    assert "--sheet 'Lab A'" in error and "--sheet 'Lab B'" in error
    status, output, _ = run(*command, "--sheet", "Lab A")
    assert status == 0 and "8 hits in 20 trials" in output


def test_on_windows_an_option_quotes_what_the_shell_would_act_on(run, tmp_path, monkeypatch):
    rows = "".join(f"{group},{n}\n" for group in ("a", "b&c", "d") for n in (1, 2, 4))
    (tmp_path / "my data.csv").write_text(f"Group,Score\n{rows}")
    monkeypatch.setattr("regbayes_xl.cli.new.sys", SimpleNamespace(platform="win32"))
    _, _, [error] = run("new", "t-test", "a.xlsx", "--data", "my data.csv")
    assert '--where "Group=a|b&c"' in error


def test_new_lists_templates_and_inputs(run):
    assert "many-studies" in run("new", "--list")[1]
    assert "--set chance=" in run("new", "--list", "many-studies")[1]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (None, "report in.xlsx -o out.pdf", "in.xlsx does not exist"),
        (b"", "report in.xlsx -o out.pdf", "in.xlsx is damaged"),
        (workbook({"A1": 1})[:-99], "report in.xlsx -o out.pdf", "in.xlsx is damaged"),
        (zipped({"mimetype": "a"}), "report in.xlsx -o out.pdf", "not an .xlsx workbook"),
        (OFFICE_FILE, "report in.xlsx -o out.pdf", "old .xls"),
        (
            OFFICE_FILE + "EncryptedPackage".encode("utf-16-le"),
            "report in.xlsx -o out.pdf",
            "is password-protected",
        ),
        (workbook({"A1": 1}), "report in.xlsx -o in.xlsx --force", "never changed"),
        (workbook({"A1": 1}), "report in.xlsx -o out.odt", ".docx"),
        (workbook({"A1": 1}), "report in.xlsx", "-o report.pdf"),
        (workbook({"A1": 1}), "report in.xlsx -o out.html --figures f", "no figures"),
        (workbook({"A1": "=LOGBF(2,1)"}), "report in.xlsx -o out.xlsx", "Data!A1 is #NUM!"),
        (b"hits,trials\n1,2\n", "new many-studies in.xlsx --data in.xlsx --force", "never changed"),
        (b"hits,trials\n1,x\n", "new many-studies out.xlsx --data in.xlsx", "Row 2"),
        (b"hits,trials\n1,2\n", "new single-study out.xlsx --data in.xlsx", "takes no data"),
        (None, "new nothing out.xlsx", "Choose from"),
        (None, "new single-study out.csv", "ends in .xlsx"),
        (None, "new single-study out.xlsx --set hits", "equals sign"),
        (None, "new single-study out.xlsx --set hits=9 --set trials=5", "hits"),
        (None, "new many-studies out.xlsx --column hits=x", "--data"),
        (None, "new single-study out.xlsx --set z_score=2.5", "Trials"),
        (None, "new t-test out.xlsx --set prior_df=3", "would be ignored"),
        (workbook({"A1": 1}), "new ab-test out.xlsx --from in.xlsx", "not a regbayes template"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_line_and_writes_nothing(run, tmp_path, content, arguments, message):
    if content is not None:
        (tmp_path / "in.xlsx").write_bytes(content)
    status, output, [error] = run(*arguments.split())
    assert status != 0
    assert message in error
    assert not output
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content] * (content is not None)


def test_long_work_shows_its_step(capsys):
    with showing_progress(interval=0.01):
        step("Reading row 10,000")
        time.sleep(0.3)
    assert "Reading row 10,000... (" in capsys.readouterr().err
    with showing_progress():
        step("Quick work")
    assert not capsys.readouterr().err
