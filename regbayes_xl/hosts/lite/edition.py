"""Makes the edition of a workbook that xlwings Lite calculates.

Lite's storage is undocumented. What is written here is as its build 18 saved workbooks, versions
included, which later builds still open.
"""

import json
import posixpath
import re
from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import Final
from xml.sax.saxutils import quoteattr

from xlsxwriter.utility import quote_sheetname

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.lite.guards import PREFIX, guarded
from regbayes_xl.hosts.lite.script import main_script, part
from regbayes_xl.templates.names import OWN_MARK
from regbayes_xl.templates.sheet_names import SheetNames
from regbayes_xl.values import SHEET_COLUMNS, SHEET_ROWS
from regbayes_xl.workbook.addresses import Position, cell_name
from regbayes_xl.workbook.calls import calls_ours
from regbayes_xl.workbook.editing import add_hidden_sheet, find_cells
from regbayes_xl.workbook.package import CONTENT_TYPES, Package, add_child, links_part

_EXTENTS_SHEET: Final = "Extents"
_WHOLE_SHEET: Final = re.compile(r".+!\$?1:\$?1048576")
_COPY: Final = re.compile(r"\$[A-Z]+\$\d+")
_OFFICE_LINKS: Final = "http://schemas.microsoft.com/office/2011/relationships"
_STANDARD_LINKS: Final = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_METADATA: Final = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
_NO_LINKS: Final = (
    b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
)


def lite_edition(xlsx: bytes) -> bytes:
    """Takes a workbook that regbayes wrote. Its stored results stay as they are."""
    package = Package(xlsx)
    workbook = package.xml(package.workbook)
    taken = SheetNames(each.attrib["name"] for each in workbook.iterfind("{*}sheets/{*}sheet"))
    extents = _Extents(taken.take(_EXTENTS_SHEET))
    for at, sheet in enumerate(package.linked(package.workbook, "worksheet")):
        own = workbook.iterfind(f"{{*}}definedNames/{{*}}definedName[@localSheetId='{at}']")
        names = {name.attrib["name"]: name.text or "" for name in own}
        for formula in package.xml(sheet).iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
            cell = formula.getparent()
            if cell is None or not formula.text:
                continue
            if OWN_MARK in names and _COPY.fullmatch(formula.text) and cell.get("t") != "str":
                # Some Excels take Lite's #N/A for text, and a chart would draw that point at 0.
                formula.text = f"IF(ISTEXT({formula.text}),NA(),{formula.text})"
            if not calls_ours(formula.text):
                continue
            formula.text = guarded(formula.text, partial(extents.used_part, names=names))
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

    Each is a binary search, down a column of cells, for the least size that holds every filled
    cell. Ranges are cut from the whole sheet by INDEX, so deleting rows cannot break them.
    """

    def __init__(self, sheet: str) -> None:
        self._sheet = sheet
        self._formulas: dict[Position, str] = {}
        self._columns = count(1)
        self._sizes: dict[str, tuple[str, str]] = {}

    def used_part(self, argument: str, names: Mapping[str, str]) -> str:
        """Any argument that is not a whole sheet, or the name of one, is given back as it is."""
        whole = names.get(argument, argument)
        if not _WHOLE_SHEET.fullmatch(whole):
            return argument
        if whole not in self._sizes:
            self._sizes[whole] = (
                self._least(whole, _corner(whole, "{}", f"COLUMNS({whole})"), SHEET_ROWS),
                self._least(whole, _corner(whole, str(SHEET_ROWS), "{}"), SHEET_COLUMNS),
            )
        return _corner(argument, *self._sizes[whole])

    def _least(self, whole: str, cells: str, most: int) -> str:
        """`cells` has {} in place of the size. Each row has the largest size found too small."""
        column, row, step, too_small = next(self._columns), 1, most // 2, "0"
        while step:
            tried = f"{too_small}+{step}"
            holds_all = f"COUNTA({tried.join(cells.rsplit('{}', 1))})=COUNTA({whole})"
            self._formulas[row, column] = f"IF({holds_all},{too_small},{tried})"
            row, step, too_small = row + 1, step // 2, cell_name(row, column)
        return f"{quote_sheetname(self._sheet)}!{too_small}+1"

    def add_to(self, package: Package) -> None:
        if self._formulas:
            add_hidden_sheet(package, self._sheet, {})
            sheet = package.xml(package.linked(package.workbook, "worksheet")[-1])
            for position, cell in find_cells(sheet, self._formulas).items():
                add_child(cell, "f", self._formulas[position])


def _corner(whole: str, rows: str, columns: str) -> str:
    return f"INDEX({whole},1,1):INDEX({whole},{rows},{columns})"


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
