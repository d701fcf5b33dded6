"""Makes the edition of a workbook that xlwings Lite calculates.

Lite's storage is undocumented. What is written here is as its build 18 saved workbooks, versions
included, which later builds still open.
"""

import json
import posixpath
from itertools import count
from typing import Final
from xml.sax.saxutils import quoteattr

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.lite.guards import PREFIX, guarded
from regbayes_xl.hosts.lite.script import main_script, part
from regbayes_xl.values import SHEET_COLUMNS, SHEET_ROWS
from regbayes_xl.workbook.addresses import Position, cell_name
from regbayes_xl.workbook.calls import calls_ours
from regbayes_xl.workbook.editing import add_hidden_sheet, find_cells
from regbayes_xl.workbook.package import CONTENT_TYPES, Package, add_child, links_part

_EXTENTS_SHEET: Final = "Extents"
_OFFICE_LINKS: Final = "http://schemas.microsoft.com/office/2011/relationships"
_STANDARD_LINKS: Final = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_METADATA: Final = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
_NO_LINKS: Final = (
    b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
)


def lite_edition(xlsx: bytes) -> bytes:
    """Takes a workbook that regbayes wrote. Its stored results stay as they are."""
    package, extents = Package(xlsx), _Extents()
    for sheet in package.linked(package.workbook, "worksheet"):
        for formula in package.xml(sheet).iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
            cell = formula.getparent()
            if cell is None or not formula.text or not calls_ours(formula.text):
                continue
            formula.text = guarded(formula.text, extents.used_part)
            # Lite's calls are dynamic arrays. One of a fixed size stays so, because an error must
            # fill all of its cells: were it to shrink, those that read it would show zeros.
            if formula.get("t") != "array":
                formula.attrib.update({"t": "array", "ref": cell.attrib["r"]})
                cell.set("cm", "1")
    extents.add_to(package)
    if not package.linked(package.workbook, "sheetMetadata"):
        link = f"{_STANDARD_LINKS}/sheetMetadata"
        _add_part(package, package.workbook, link, "xl/metadata.xml", _METADATA)
    _add_code(package)
    return package.to_bytes()


class _Extents:
    """Formulas that find how much of a sheet is in use, since Lite would be sent all of it.

    The height and width double until they hold every filled cell, so no row is ever left out.
    Ranges are cut from the whole sheet by INDEX, so deleting rows or columns cannot break them.
    """

    def __init__(self) -> None:
        self._formulas: dict[Position, str] = {}
        self._columns = count(1)

    def used_part(self, whole: str) -> str:
        def corner(row: object, column: object) -> str:
            return f"INDEX({whole},1,1):INDEX({whole},{row},{column})"

        heights = {2**n: corner(2**n, f"COLUMNS({whole})") for n in range(5, 20)}
        widths = {2**n: corner(SHEET_ROWS, 2**n) for n in range(1, 11)}
        return corner(
            self._least(whole, heights, SHEET_ROWS), self._least(whole, widths, SHEET_COLUMNS)
        )

    def _least(self, whole: str, sizes: dict[int, str], most: int) -> str:
        """A cell that gives the first size whose range holds all that the sheet does."""
        formula = str(most)
        for size, cells in reversed(sizes.items()):
            formula = f"IF(COUNTA({cells})=COUNTA({whole}),{size},{formula})"
        position = 1, next(self._columns)
        self._formulas[position] = formula
        return f"{_EXTENTS_SHEET}!{cell_name(*position)}"

    def add_to(self, package: Package) -> None:
        if self._formulas:
            add_hidden_sheet(package, _EXTENTS_SHEET, {})
            sheet = package.xml(package.linked(package.workbook, "worksheet")[-1])
            for position, cell in find_cells(sheet, self._formulas).items():
                add_child(cell, "f", self._formulas[position])


def _add_code(package: Package) -> None:
    settings = {
        "main.py": main_script(),
        "requirements.txt": part("requirements.txt"),
        "pyodideVersion": "0.27.5",
        "addinVersion": "1.0.0.0-18",
    }
    properties = "".join(
        f'<we:property name="{name}" value={quoteattr(json.dumps(text))}/>'
        for name, text in settings.items()
    )
    functions = "".join(
        f"<we:customFunctionIds>{PREFIX}{name}</we:customFunctionIds>" for name in FORMULAS
    )
    panes = "xl/webextensions/taskpanes.xml"
    for owner, kind, name in (
        ("", "webextensiontaskpanes", panes),
        (panes, "webextension", "xl/webextensions/webextension1.xml"),
    ):
        link, content_type = f"{_OFFICE_LINKS}/{kind}", f"application/vnd.ms-office.{kind}+xml"
        _add_part(
            package, owner, link, name, content_type, properties=properties, functions=functions
        )


def _add_part(
    package: Package, owner: str, link: str, name: str, content_type: str, **values: str
) -> None:
    """Its source is the file of the same name in parts/."""
    package.parts[name] = part(posixpath.basename(name), **values).encode()
    add_child(package.xml(CONTENT_TYPES), "Override", PartName=f"/{name}", ContentType=content_type)
    package.parts.setdefault(links_part(owner), _NO_LINKS)
    add_child(
        package.xml(links_part(owner)),
        "Relationship",
        Id=posixpath.basename(link),
        Type=link,
        Target=posixpath.relpath(name, posixpath.dirname(owner) or "."),
    )
