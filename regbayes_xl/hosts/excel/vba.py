"""The add-in's VBA modules, from the files in addin_parts/ and the registry."""

import re
import textwrap

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.formulas.registry import Formula
from regbayes_xl.hosts.excel.launch import UDF_MODULE, Launch
from regbayes_xl.hosts.parts import Parts

_PIECES_PER_LINE = 20  # a line holds 1,023 characters, and a statement 25 lines
part = Parts("excel/addin_parts")


def modules(launch: Launch) -> dict[str, str]:
    """Each module's source, by its file name."""
    formulas = FORMULAS.values()
    calls = "\n".join(f"    Describe_{name}" for name in FORMULAS)
    return {
        "ThisWorkbook.cls": part("ThisWorkbook.cls"),
        "PythonServer.cls": part(
            "PythonServer.cls",
            dll32=launch.dll(32).name,
            dll64=launch.dll(64).name,
            dll_folder=literal(str(launch.dll_folder)),
            python_folder=literal(str(launch.python.parent)),
            command=literal(launch.command),
            udf_module=literal(UDF_MODULE),
        ),
        "Bridge.bas": part("Bridge.bas"),
        "Binding.bas": part("Binding.bas", names=_name_list()),
        "OpenBook.bas": part("OpenBook.bas"),
        "Ribbon.bas": part("Ribbon.bas"),
        "Formulas.bas": part("Formulas.bas") + "".join(map(_wrapper, formulas)),
        "FunctionHelp.bas": part("FunctionHelp.bas", calls=calls) + "".join(map(_help, formulas)),
    }


def literal(text: str) -> str:
    """An expression in ASCII, which reads the same in every code page."""
    pieces = []
    for plain, other in re.findall(r"([ -~]+)|(.)", text, re.DOTALL):
        if plain:
            pieces.append('"' + plain.replace('"', '""') + '"')
        else:
            units = re.findall("....", other.encode("utf-16-be").hex().upper())
            pieces += [f"ChrW(&H{unit})" for unit in units]
    starts = range(0, len(pieces), _PIECES_PER_LINE)
    return " & _\n        ".join(" & ".join(pieces[i : i + _PIECES_PER_LINE]) for i in starts)


def _wrapper(formula: Formula) -> str:
    return part(
        "formula.bas",
        name=formula.name,
        parameters=", ".join(
            f"Optional {a.name}" if a.optional else a.name for a in formula.arguments
        ),
        arguments=", ".join(argument.name for argument in formula.arguments),
    )


def _help(formula: Formula) -> str:
    hints = [f"    hints({i}) = {literal(a.help)}" for i, a in enumerate(formula.arguments)]
    return part(
        "formula_help.bas",
        name=formula.name,
        summary=literal(formula.summary),
        hints="\n".join(hints),
        last=len(hints) - 1,
    )


def _name_list() -> str:
    """An expression for "|NAME|NAME|"."""
    lines = textwrap.wrap(" ".join(FORMULAS), width=900)
    return " & _\n    ".join(f'"|{line.replace(" ", "|")}|"' for line in lines)
