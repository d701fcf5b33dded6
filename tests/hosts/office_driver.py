"""Runs under LibreOffice's Python, and does there what `office.py` asks in JSON lines."""

import json
import sys
import time
import traceback

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import DisposedException

FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "ods": "calc8", "pdf": "calc_pdf_Export"}
ASK_ABOUT_MACROS = 3  # MacroExecMode.USE_CONFIG, as when a user opens a file
OOXML = 5  # FormulaLanguage.OOXML
EXCEL_REFERENCES = 3  # AddressConvention.XL_OOX
ERROR_RESULTS = 4  # FormulaResult.ERROR


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext(
        "com.sun.star.bridge.UnoUrlResolver", local
    )
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


class Driver:
    def __init__(self, context):
        self.context = context
        self.desktop = self.service("com.sun.star.frame.Desktop")
        self.books = []
        self.parsers = {}

    def service(self, name):
        return self.context.ServiceManager.createInstanceWithContext(name, self.context)

    def cells(self, book, reference):
        document = self.books[book]
        if document.NamedRanges.hasByName(reference):
            return document.NamedRanges.getByName(reference).ReferredCells
        name, _, address = reference.rpartition("!")
        sheets = document.Sheets
        sheet = sheets.getByName(name.strip("'")) if name else sheets.getByIndex(0)
        if sheet.NamedRanges.hasByName(address):
            return sheet.NamedRanges.getByName(address).ReferredCells
        return sheet.getCellRangeByName(address)

    def parser(self, book):
        if book not in self.parsers:
            create = self.books[book].createInstance
            mapper = create("com.sun.star.sheet.FormulaOpCodeMapper")
            parser = self.parsers[book] = create("com.sun.star.sheet.FormulaParser")
            parser.OpCodeMap = mapper.getAvailableMappings(OOXML, 0x7FFFFFFF)
            parser.FormulaConvention = EXCEL_REFERENCES
        return self.parsers[book]

    def open(self, url):
        options = properties(Hidden=True, MacroExecutionMode=ASK_ABOUT_MACROS)
        self.books.append(self.desktop.loadComponentFromURL(url, "_blank", 0, options))
        return len(self.books) - 1

    def show(self, url):
        commas = {"FilterOptions": "44,34,76"} if url.endswith(".csv") else {}
        options = properties(MacroExecutionMode=ASK_ABOUT_MACROS, **commas)
        self.desktop.loadComponentFromURL(url, "_blank", 0, options)

    def on_screen(self):
        self.books.append(self.desktop.CurrentComponent)
        return len(self.books) - 1

    def dialog_text(self):
        def texts(element):
            context = element.AccessibleContext
            yield context.AccessibleName
            for child in range(context.AccessibleChildCount):
                yield from texts(context.getAccessibleChild(child))

        return " ".join(texts(self.service("com.sun.star.awt.Toolkit").ActiveTopWindow))

    def close(self, book):
        self.books[book].close(True)

    def save(self, book, url):
        self.books[book].storeToURL(url, properties(FilterName=FILTERS[url.rpartition(".")[2]]))

    def recalculate(self, book):
        self.books[book].calculateAll()

    def calculate_changes(self, book):
        for sheet in self.books[book].Sheets:
            sheet.queryFormulaCells(0)

    def names(self, book):
        return self.books[book].NamedRanges.ElementNames

    def sheets(self, book):
        return self.books[book].Sheets.ElementNames

    def get(self, book, reference, name_errors):
        cells = self.cells(book, reference)
        rows = [list(row) for row in cells.DataArray]
        for r, row in enumerate(rows if name_errors else ()):
            for c, value in enumerate(row):
                if value is None:
                    row[c] = {"error": cells.getCellByPosition(c, r).String}
        return rows

    def text(self, book, reference):
        return self.cells(book, reference).getCellByPosition(0, 0).String

    def set(self, book, reference, rows):
        corner = self.cells(book, reference).RangeAddress
        left, top = corner.StartColumn, corner.StartRow
        sheet = self.books[book].Sheets.getByIndex(corner.Sheet)
        block = sheet.getCellRangeByPosition(
            left, top, left + len(rows[0]) - 1, top + len(rows) - 1
        )
        block.DataArray = tuple(tuple("" if v is None else v for v in row) for row in rows)

    def enter(self, book, reference, formula):
        cells = self.cells(book, reference)
        corner = cells.getCellByPosition(0, 0)
        parser = self.parser(book)
        tokens = parser.parseFormula(formula.lstrip("="), corner.CellAddress)
        if cells.Rows.Count == cells.Columns.Count == 1:
            corner.setTokens(tokens)
        else:
            cells.setArrayTokens(tokens)

    def type(self, book, reference, text):
        view = self.books[book].CurrentController
        view.select(self.cells(book, reference))
        self.service("com.sun.star.frame.DispatchHelper").executeDispatch(
            view.Frame, ".uno:EnterString", "", 0, properties(StringName=text)
        )

    def errors(self, book):
        return [
            block.AbsoluteName
            for sheet in self.books[book].Sheets
            for block in sheet.queryFormulaCells(ERROR_RESULTS)
        ]

    def charts(self, book):
        return [
            [
                {
                    data.Values.Role: {
                        "cells": data.Values.SourceRangeRepresentation,
                        "values": data.Values.Data,
                    }
                    for data in series.DataSequences
                }
                for system in chart.EmbeddedObject.FirstDiagram.CoordinateSystems
                for kind in system.ChartTypes
                for series in kind.DataSeries
            ]
            for sheet in self.books[book].Sheets
            for chart in sheet.Charts
        ]

    def insert_rows(self, book, sheet, before, count):
        self.books[book].Sheets.getByName(sheet).Rows.insertByIndex(before - 1, count)

    def rename_sheet(self, book, old, new):
        self.books[book].Sheets.getByName(old).Name = new

    def add_sheet(self, book, name):
        self.books[book].Sheets.insertNewByName(name, 0)

    def select(self, book, references):
        document = self.books[book]
        blocks = [self.cells(book, reference) for reference in references]
        chosen = document.createInstance("com.sun.star.sheet.SheetCellRanges")
        chosen.addRangeAddresses(tuple(block.RangeAddress for block in blocks), False)
        document.CurrentController.setActiveSheet(blocks[0].Spreadsheet)
        document.CurrentController.select(chosen if len(blocks) > 1 else blocks[0])

    def copy_sheet(self, book, old, new):
        view = self.books[book].CurrentController
        view.setActiveSheet(self.books[book].Sheets.getByName(old))
        last = 32767
        options = properties(
            DocName=self.books[book].Title.rpartition(".")[0], Index=last, Copy=True
        )
        self.service("com.sun.star.frame.DispatchHelper").executeDispatch(
            view.Frame, ".uno:Move", "", 0, options
        )
        view.ActiveSheet.Name = new

    def remove_sheet(self, book, name):
        self.books[book].Sheets.removeByName(name)

    def macros(self, new):
        libraries = self.service("com.sun.star.script.ApplicationScriptLibraryContainer")
        libraries.loadLibrary("Standard")
        library = libraries.getByName("Standard")
        for name, source in new.items():
            library.insertByName(name, source)
        libraries.storeLibraries()
        return {name: library.getByName(name) for name in library.ElementNames}

    def quit(self):
        try:
            return self.desktop.terminate()
        except DisposedException:
            return True


def main():
    driver = Driver(connect(sys.argv[1]))
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            answer = {"value": getattr(driver, method)(*arguments)}
        except Exception:
            answer = {"failure": traceback.format_exc()}
        print(json.dumps(answer), flush=True)


main()
