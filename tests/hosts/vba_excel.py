"""Runs the VBA of a built regbayes.xlam in pyOpenVBA's interpreter and its model of Excel.

This is not Excel. What the VBA asks of Windows goes to a `system`: `LocalSystem` here, or the real
DLL and COM server in `wine.py`. The few members of Excel that the model lacks are recorded.
"""

import inspect
import re
import zipfile
from pathlib import Path

from lxml import etree
from pyopenvba import ExcelFile
from pyopenvba.apps.excel import Application, ExcelApplication, Range, Workbook
from pyopenvba.apps.excel._model import Workbooks, Worksheet
from pyopenvba.apps.excel._sheet_copy import copy_sheet
from pyopenvba.formula._values import ExcelError
from pyopenvba.interpreter import (
    EMPTY,
    MISSING,
    VBAArray,
    VBAErrorValue,
    VBAInt,
    VBAObject,
    VBARuntimeError,
    member,
    method,
)
from pyopenvba.interpreter._objects import MemberSpec

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.excel import udfs
from regbayes_xl.values import OMITTED, CellError

# From Microsoft's XlCVError and winerror.h, apart from the add-in's own table.
EXCEL_ERRORS = {
    2000: CellError.NULL,
    2007: CellError.DIV0,
    2015: CellError.VALUE,
    2023: CellError.REF,
    2029: CellError.NAME,
    2036: CellError.NUM,
    2042: CellError.NA,
    2045: CellError.SPILL,
}
FIRST_ERROR_CODE = -2146828288
PARAMETER_NOT_FOUND = -2147352572
PYTHON_RAISED = -2147467259
WRONG_ARGUMENTS = (449, 450)
LAST_CALL = re.compile(rf"(.*)\b({'|'.join(FORMULAS)})\((.*)", re.DOTALL)


class ServerGone(Exception):
    pass


class LocalSystem:
    """Stands in for Windows and xlwings, and calls the UDFs in this process."""

    def __init__(self):
        self.folder = "documents"
        self.starts = []
        self.running = False
        self.can_start = True

    def load_library(self, path):
        return True

    def get_folder(self):
        return self.folder

    def set_folder(self, folder):
        self.folder = folder
        return True

    def activate(self, command, mode):
        if mode == 1:
            self.starts.append((self.folder, command))
        self.running = mode == 1 and self.can_start
        return 0 if self.running or mode == -1 else 1

    def call_udf(self, module, name, arguments):
        if not self.running:
            raise ServerGone
        assert module == udfs.__name__
        values = [OMITTED if a == PARAMETER_NOT_FOUND else a for a in arguments]
        if not hasattr(udfs, name):
            raise VBARuntimeError(PYTHON_RAISED, f"Unexpected Python Error: no attribute {name}")
        (row,) = getattr(udfs, name)(*values)
        return row if len(row) > 1 else row[0]


def rows_of(array):
    if array.dimensions == 1:
        return [array.items]
    height = array.bounds[0][1] - array.bounds[0][0] + 1
    return [array.items[r::height] for r in range(height)]


def to_com(value):
    """What pywin32 makes of a Variant."""
    if isinstance(value, VBAArray):
        rows = tuple(tuple(map(to_com, row)) for row in rows_of(value))
        return rows[0] if value.dimensions == 1 else rows
    if isinstance(value, VBAErrorValue):
        return FIRST_ERROR_CODE + value.number
    if value is MISSING:
        return PARAMETER_NOT_FOUND
    if isinstance(value, VBAInt):
        return int(value)
    return None if value is EMPTY else value


def from_com(value):
    if isinstance(value, list | tuple):
        return VBAArray([(0, len(value) - 1)], items=[from_com(item) for item in value])
    return VBAInt(value, "Long") if type(value) is int else value


class Native(VBAObject):
    """The other side of native.bas, and the server object that the DLL gives."""

    def __init__(self, system):
        self.system = system
        self.buffers = {}

    @method
    def LoadLibrary(self, path):
        return float(self.system.load_library(path))

    @method
    def RememberFolder(self, buffer):
        self.buffers[buffer] = self.system.get_folder()

    @method
    def SetFolder(self, path):
        return float(self.system.set_folder(self.buffers.get(path, path)))

    @method
    def Activate(self, command, mode):
        return float(self.system.activate(command, int(mode)))

    @method
    def CallUDF(self, module, name, arguments):
        try:
            return from_com(self.system.call_udf(module, name, to_com(arguments)))
        except ServerGone as gone:
            raise VBARuntimeError(462, f"The server is unavailable. {gone}") from gone


class RibbonControl(VBAObject):
    vba_type_name = "IRibbonControl"

    def __init__(self, element):
        self.element = element

    @member
    def ID(self):
        return self.element.get("id")

    @member
    def Tag(self):
        return self.element.get("tag", "")


class FolderPicker(VBAObject):
    def __init__(self, folder):
        self.folder = folder

    @method
    def Show(self):
        return -1.0 if self.folder else 0.0

    @method
    def SelectedItems(self, index):
        return str(self.folder)


def provide(kind, name):
    """Gives the model a member, whose function gets the VbaExcel, the object and the arguments."""

    def register(function):
        def call(target, *arguments):
            return function(target.vba_get("Application").vba_excel, target, *arguments)

        parameters = tuple(inspect.signature(function).parameters)[2:]
        kind._vba_members[name.lower()] = MemberSpec(name, "method", call, parameters=parameters)

    return register


@provide(Application, "OnTime")
def _(excel, _, EarliestTime, Procedure):
    if excel.leaving_protected_view:
        raise VBARuntimeError(1004, "Method 'OnTime' of object '_Application' failed.")
    excel.scheduled.append(Procedure)


@provide(Application, "MacroOptions")
def _(excel, _, Macro, Description, Category, ArgumentDescriptions):
    if excel.refuses_hidden_macros and excel.addin.is_addin:
        raise VBARuntimeError(1004, "Cannot edit a macro on a hidden workbook.")
    excel.function_help[Macro] = (Category, Description, ArgumentDescriptions.items)


@provide(Application, "GetSaveAsFilename")
def _(excel, _, InitialFilename, FileFilter, FilterIndex, Title):
    excel.save_dialogs.append((InitialFilename, FileFilter))
    return excel.save_as


@provide(Application, "GetOpenFilename")
def _(excel, _, FileFilter, FilterIndex, Title, MultiSelect):
    return excel.to_open and from_com([str(path) for path in excel.to_open])


@provide(Application, "FileDialog")
def _(excel, _, fileDialogType):
    assert int(fileDialogType) == 4  # msoFileDialogFolderPicker
    return FolderPicker(excel.save_as)


@provide(Workbooks, "Add")
def _(excel, books, Template):
    return books.Add() if Template is MISSING else books.Open(Template)


@provide(Worksheet, "Copy")
def _(excel, sheet, Before, After):
    """The model copies cells and names, but no chart, validation or format of another book."""
    for cell in sheet.cells_.values():
        cell.style = None
    sheet.shapes_, sheet.validations, sheet.part_name = [], [], ""
    sheet.dims = type(sheet.dims)(sheet)
    return copy_sheet(sheet, Before, After)


@provide(Worksheet, "Delete")
def _(excel, sheet):
    """The model leaves the names alone. Excel drops the sheet's own, and spoils the others."""
    own, names = re.compile(rf"=?'?{re.escape(sheet.name)}'?!"), sheet.book.names_
    names.entries[:] = [entry for entry in names.entries if not own.match(entry.name)]
    for entry in names.entries:
        entry.refers_to = own.sub("=#REF!", entry.refers_to)
    sheet.book.sheets_.remove(sheet)
    return True


@provide(Workbook, "FileFormat")
def _(excel, book):
    return VBAInt(excel.file_format, "Long")


@provide(Workbook, "SaveCopyAs")
def _(excel, book, Filename):
    excel.model.save(Filename, workbook=book)


@provide(Workbook, "LinkSources")
def _(excel, book, Type):
    return VBAArray([(1, len(excel.links))], items=list(excel.links)) if excel.links else EMPTY


@provide(Workbook, "ChangeLink")
def _(excel, book, Name, NewName, Type):
    excel.links[excel.links.index(Name)] = NewName


@provide(Range, "Calculate")
def _(excel, cells):
    formula = cells.vba_get("Cells", [1, 1]).vba_get("Formula")
    if LAST_CALL.match(formula):
        excel.evaluate(formula)


Workbook.vba_add_member(
    MemberSpec(
        "IsAddin",
        "property",
        getter=lambda book: getattr(book, "is_addin", False),
        setter=lambda book, value: setattr(book, "is_addin", value),
    )
)


def split_arguments(text):
    """The arguments up to the bracket that closes the call, and the text after it."""
    arguments, depth = [""], 0
    for token in re.finditer(r'"[^"]*"|.', text):
        depth += (token[0] in "({") - (token[0] in ")}")
        if depth < 0:
            return arguments, text[token.end() :]
        if token[0] == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token[0]
    raise ValueError(f"unclosed call: {text}")


def argument_value(sheet, text):
    if len(text) > 255 and text.startswith("{"):  # more than Evaluate takes, unlike a cell
        rows = [list(map(float, row.split(","))) for row in text.strip("{}").split(";")]
        items = [cell for column in zip(*rows, strict=True) for cell in column]
        return VBAArray([(1, len(rows)), (1, len(rows[0]))], items=items)
    return sheet.Evaluate(text) if text else MISSING


class VbaExcel:
    def __init__(self, addin_path, system):
        self.scheduled, self.links, self.save_dialogs = [], [], []
        self.function_help = {}
        self.refuses_hidden_macros = self.leaving_protected_view = False
        self.save_as = self.to_open = False
        self.file_format = 51

        with zipfile.ZipFile(addin_path) as package:
            self.ribbon = etree.fromstring(package.read("customUI/customUI.xml"))
        self.model = ExcelApplication()
        self.model.application.vba_excel = self
        self.addin = self.model.add_workbook()
        self.addin.name, self.addin.is_addin = Path(addin_path).name, True
        with ExcelFile(addin_path) as addin:
            modules = addin.vba_modules()
        del modules["Sheet1"]
        for name, source in modules.items():
            kind = {"ThisWorkbook": "document", "PythonServer": "class"}.get(name, "standard")
            code = re.sub(r"(?m)^(Attribute|Private Declare) .*|WithEvents", "", source)
            self.model.add_module(code, name=name, kind=kind)
        native = Path(__file__).with_name("native.bas").read_text()
        stand_ins = self.model.add_module(native, name="StandIns")
        stand_ins.initialise()
        stand_ins.variables["native"].set(Native(system))
        self.book = self.model.add_workbook()

    @property
    def messages(self):
        return [prompt for _, prompt, _, _ in self.model.dialogs]

    def run(self, procedure, *arguments):
        return self.model.interpreter.run(procedure, list(arguments))

    def idle(self):
        """Runs what OnTime has scheduled."""
        while self.scheduled:
            book, procedure = self.scheduled.pop(0).split("!")
            assert book == f"'{self.addin.name}'"
            self.run(procedure)

    def open(self, path):
        self.book = self.model.open_workbook(path)
        self.run("ThisWorkbook.ExcelApp_WorkbookOpen", self.book)
        self.leaving_protected_view = False
        self.run("ThisWorkbook.ExcelApp_WorkbookActivate", self.book)
        self.idle()

    def click(self, label, template=None):
        (button,) = self.ribbon.xpath("//*[@label=$label]", label=label)
        if template:
            (button,) = button.xpath("*[@tag=$tag]", tag=template)
        self.run(button.get("onAction"), RibbonControl(button))

    def cells(self, address):
        return self.book.active_sheet.vba_get("Range", [address])

    def show(self, address, formula, value):
        """Enters a formula with the value that Excel would have calculated."""
        cells = self.cells(address)
        cells.vba_set("Formula", formula)
        cell = self.book.active_sheet.cell(cells.first.top, cells.first.left)
        cell.value, cell.stale = ExcelError(value) if isinstance(value, str) else value, False

    def evaluate(self, formula):
        """The grid that a formula gives. The model cannot call VBA from a cell, so this does."""
        sheet = self.book.active_sheet
        text = formula.removeprefix("=")
        while call := LAST_CALL.match(text):
            texts, after = split_arguments(call[3])
            arguments = [argument_value(sheet, a) for a in texts]
            try:
                result = self.run(call[2], *arguments)
            except VBARuntimeError as failure:
                if failure.number not in WRONG_ARGUMENTS:
                    raise
                result = VBAErrorValue(2015)
            if not call[1] and not after:
                break
            rows = rows_of(result) if isinstance(result, VBAArray) else [[result]]
            spare = self.cells(f"Z{1 + 10 * len(call[1])}").vba_get(
                "Resize", [len(rows), len(rows[0])]
            )
            spare.vba_set("Value2", result)
            text = call[1] + spare.vba_get("Address") + after
        else:
            result = sheet.Evaluate(text)
        if isinstance(result, Range):
            result = result.vba_get("Value2")
        rows = rows_of(result) if isinstance(result, VBAArray) else [[result]]
        return [
            [EXCEL_ERRORS[c.number] if isinstance(c, VBAErrorValue) else c for c in row]
            for row in rows
        ]
