"""Builds regbayes.oxt from the files in oxt/ and the registry.

It is in Basic alone. LibreOffice 7.4 takes its own Python's home from the PATH, and with conda or
pyenv there it aborts on loading any extension that uses Python.
"""

import io
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Final
from xml.sax.saxutils import escape

from regbayes.version import __version__
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.hosts.interpreter import module_arguments
from regbayes_xl.hosts.libreoffice.cell_values import MOST_CELLS
from regbayes_xl.hosts.menu import ITEMS, Item, template_items
from regbayes_xl.hosts.parts import Parts

IDENTIFIER: Final = "org.regbayes.calc"
LIBRARY: Final = "regbayes"
_source: Final = Parts("libreoffice/oxt")
_MODULES: Final = ("Setup", "Link", "Cells", "Binding", "Choosing", "Sheets", "Menu")


def build_extension() -> bytes:
    """The extension, tied to the running interpreter."""
    launcher = " ".join(module_arguments(f"{__package__}.launcher"))
    values = {
        "identifier": IDENTIFIER,
        "version": __version__,
        "items": _menu(),
        "names": "|".join(FORMULAS),
        "most_cells": MOST_CELLS,
        "python": f'"{_python().as_uri()}"',
        "launcher": f'"{launcher}"',
        "mend": '"Install regbayes again, or run regbayes doctor in a terminal."',
    }
    plain = ("META-INF/manifest.xml", "description.xml", "Events.xcu", "Addons.xcu")
    functions = (_source("basic/function.bas", name=name) for name in FORMULAS)
    files = {
        **{name: _source(name, **values) for name in plain},
        **{f"{LIBRARY}/{m}.xba": _module(m, _source(f"basic/{m}.bas", **values)) for m in _MODULES},
        f"{LIBRARY}/script.xlb": _library(_MODULES),
        f"{LIBRARY}/dialog.xlb": _library(()),
        "formulas.bas": _source("basic/Formulas.bas") + "".join(functions),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def _python() -> Path:
    """On Windows, the twin that opens no console window."""
    windowless = Path(sys.executable).with_name("pythonw.exe")
    return windowless if windowless.exists() else Path(sys.executable)


def _module(name: str, code: str) -> str:
    return (
        '<script:module xmlns:script="http://openoffice.org/2000/script" '
        f'script:name="{name}" script:language="StarBasic">{escape(code)}</script:module>'
    )


def _library(modules: Iterable[str]) -> str:
    elements = "".join(f'<library:element library:name="{name}"/>' for name in modules)
    return (
        '<library:library xmlns:library="http://openoffice.org/2000/library" '
        f'library:name="{LIBRARY}" library:readonly="true">{elements}</library:library>'
    )


def _menu() -> str:
    return _submenu(_entry(item.label, _action(item)) for item in ITEMS)


def _action(item: Item) -> str:
    if not item.lists_templates:
        return _click(item.name)
    return _submenu(_entry(each.label, _click(item.name, each.name)) for each in template_items())


def _submenu(entries: Iterable[str]) -> str:
    """The office orders a menu's entries by their names."""
    nodes = (
        f'<node oor:name="m{number:03}" oor:op="replace">{entry}</node>'
        for number, entry in enumerate(entries)
    )
    return f'<node oor:name="Submenu">{"".join(nodes)}</node>'


def _entry(label: str, action: str) -> str:
    return _property("Title", label) + action


def _click(*arguments: str) -> str:
    quoted = ",".join(f'"{argument}"' for argument in arguments)
    return _property("URL", f"macro:///{LIBRARY}.Menu.RegbayesClick({quoted})")


def _property(name: str, value: str) -> str:
    return f'<prop oor:name="{name}"><value>{escape(value)}</value></prop>'
