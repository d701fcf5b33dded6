"""The steps by which a spreadsheet changes its open workbook."""

from pathlib import Path

import pytest

from regbayes_xl.hosts.answers import answer_command
from regbayes_xl.hosts.book_commands import add_analysis, import_data, reconnect_data
from regbayes_xl.hosts.commands import discard_draft
from tests.reports.exported import opened

TABLE = [[None, "arm", None, "score"], *([None, "ab"[n % 2], None, n * 1.5] for n in range(9))]
TIED = "*Data*Variables*$E$3:$I$110?"


def taken(answer):
    (_, path, *_), *steps = answer
    draft = opened(Path(path).read_bytes())
    discard_draft(path)
    return draft, [tuple(filter(None, step)) for step in steps]


def test_selected_columns_count_from_the_sheets_edge_and_share_its_variables_sheet():
    survey = f"Data?Variables*variables{TIED}"
    draft, steps = taken(add_analysis("t-test", survey, "Data", TABLE, [], "4:4 2:2", ""))
    [sheet] = draft
    assert (sheet["B6"].value, sheet["B7"].value) == ("score", "arm")
    assert ("tie", sheet.title, "regbayes_variables", "Variables", "$E$3:$I$110") in steps


def test_from_an_analysis_it_reads_that_ones_data_and_ignores_the_selection():
    survey = f"Notes?Data?Variables*variables{TIED}Mine*anova{TIED}"
    draft, steps = taken(add_analysis("t-test", survey, "Mine", TABLE, [], "2:4", ""))
    assert draft["t-test"]["B6"].value is None
    assert ("tie", "t-test", "regbayes_data", "Data") in steps


def test_a_workbook_with_no_data_sheet_gets_one():
    draft, _ = taken(add_analysis("anova", "Study*single-study?", "Study", [], [], "", ""))
    assert draft.sheetnames == ["Data", "Variables", "anova"]


def test_import_keeps_prose_in_lines_for_the_template_that_reads_it(tmp_path):
    lines = [
        f"Group {n} was faster, t(38) = 2.{n}4, p = .0{5 - n}, as expected." for n in (1, 2, 3)
    ]
    (tmp_path / "results.txt").write_text("\n".join(lines))
    survey = f"Summary*p-values{TIED}Data?Variables*variables{TIED}"
    draft, steps = taken(
        import_data(str(tmp_path / "results.txt"), survey, "Summary", [], [], "", "")
    )
    assert ("fill", "Data") in steps
    assert [row[0] for row in draft["Data"].values] == lines


@pytest.mark.parametrize("reply", ["3;", "1 2;", "first;"])
def test_a_reply_must_be_one_of_the_choices(reply):
    survey = "One?Two?Test*t-test***?"
    assert answer_command(reconnect_data, [survey, ""])[0][0] == "choose one"
    assert answer_command(reconnect_data, [survey, reply]).startswith("Choose")
