"""Builds regbayes.xlam, with no help from Excel. The same installation gives the same bytes."""

import io
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

from pyopenvba import ExcelFile
from pyopenvba.cfb import CFB
from pyopenvba.vba import VBAModuleKind

from regbayes.version import __version__
from regbayes_xl.hosts.excel.launch import Launch
from regbayes_xl.hosts.excel.vba import modules, part
from regbayes_xl.hosts.menu import ITEMS, Item, template_items

ADDIN_NAME = "regbayes.xlam"
_PROJECT = "xl/vbaProject.bin"
# MS-OVBA 2.3.4.1: version 0xFFFF and no cache, so that every Office compiles the source.
_NO_COMPILED_CODE = bytes.fromhex("CC 61 FF FF 00 00 00")


def build_addin(launch: Launch) -> bytes:
    parts = _macro_package(launch) | {
        "_rels/.rels": part("root.rels").encode(),
        "docProps/core.xml": part("core.xml", version=__version__).encode(),
        "customUI/customUI.xml": _ribbon().encode(),
    }
    project = CFB.from_bytes(parts[_PROJECT])
    project.write_stream_in_storage("VBA", "_VBA_PROJECT", _NO_COMPILED_CODE)
    parts[_PROJECT] = project.to_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for name, content in parts.items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _macro_package(launch: Launch) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, ADDIN_NAME)
        with ExcelFile.create_new(path) as addin:
            project = addin.vba_project()
            project.delete_module("Module1")
            for file_name, text in modules(launch).items():
                name, source = Path(file_name).stem, text.replace("\n", "\r\n")
                if name in addin.module_names():
                    addin.set_module(name, source)
                elif file_name.endswith(".cls"):
                    project.add_module(name, source, kind=VBAModuleKind.other)
                else:
                    project.add_module(name, source)
            addin.save()
        with zipfile.ZipFile(path) as package:
            return {name: package.read(name) for name in package.namelist()}


def _ribbon() -> str:
    return part(
        "customUI.xml", controls="".join(_control(item) for item in ITEMS if item.for_excel)
    )


def _control(item: Item) -> str:
    looks = f'size="large" imageMso="{item.office_icon}" {_wording(item)}'
    if not item.lists_templates:
        return f'<button id="regbayes_{item.name}" {looks} onAction="RegbayesClick"/>'
    templates = "".join(
        f'<button id="regbayes_{item.name}{number}" tag={quoteattr(template.name)} '
        f'{_wording(template)} onAction="RegbayesClick"/>'
        for number, template in enumerate(template_items())
    )
    return f'<menu id="regbayes_{item.name}" {looks}>{templates}</menu>'


def _wording(item: Item) -> str:
    return f"label={quoteattr(item.label)} supertip={quoteattr(item.tip)}"
