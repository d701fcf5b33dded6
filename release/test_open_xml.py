"""Every kind of Office file that regbayes writes passes Microsoft's Open XML SDK.

It checks the schemas, but neither formulas nor VBA.
"""

import json
import subprocess

import pytest

from regbayes_xl.cli import main
from regbayes_xl.hosts.help_book import build_help
from regbayes_xl.hosts.lite.installation import blank_workbook, self_check_workbook
from regbayes_xl.hosts.menu import template_items
from regbayes_xl.hosts.self_check import build_self_check
from regbayes_xl.workbook.package import Package, add_child
from tests.hosts.tools import tool


def is_about_gaps(error):
    """The SDK rejects Excel's own way to show #N/A as a gap: dotnet/Open-XML-SDK, issue 1877."""
    return error["xPath"] == "/c:chartSpace[1]/c:chart[1]/c:extLst[1]/c:ext[1]" and (
        "'uri' attribute" in error["description"] or "dataDisplayOptions16" in error["description"]
    )


def faults(*paths):
    command = tool("node_modules/.bin/ooxml-validator", "node")
    runs = [subprocess.Popen([command, path], stdout=subprocess.PIPE) for path in paths]
    return [
        f"{path.name}{error['path']} {error['xPath']}: {error['description']}"
        for path, run in zip(paths, runs, strict=True)
        for error in json.loads(run.communicate()[0])["errors"]
        if not is_about_gaps(error)
    ]


@pytest.mark.parametrize("name", [item.name for item in template_items()])
def test_a_template_its_lite_edition_and_their_exports(name, tmp_path):
    book, lite = str(tmp_path / "book.xlsx"), str(tmp_path / "lite.xlsx")
    assert main(["new", name, book]) == main(["new", name, lite, "--lite"]) == 0
    for source, target in ((book, "values.xlsx"), (book, "word.docx"), (lite, "lite values.xlsx")):
        assert main(["report", source, "-o", str(tmp_path / target)]) == 0
    assert faults(*tmp_path.iterdir()) == []


def test_the_add_in_and_the_other_workbooks(tmp_path):
    assert main(["install", "excel", "--to", str(tmp_path)]) == 0
    for build in (build_help, build_self_check, blank_workbook, self_check_workbook):
        (tmp_path / f"{build.__name__}.xlsx").write_bytes(build())
    assert faults(*tmp_path.iterdir()) == []


def test_the_validator_can_fail(tmp_path):
    package = Package(build_help())
    add_child(package.xml(package.workbook), "nonsense")
    (tmp_path / "bad.xlsx").write_bytes(package.to_bytes())
    assert "nonsense" in "".join(faults(tmp_path / "bad.xlsx"))
