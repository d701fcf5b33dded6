"""Rewrites a formula for xlwings Lite, which would take each blank cell for 0: see runtime.py."""

import re
from collections.abc import Callable
from typing import Final

from openpyxl.formula import Tokenizer
from openpyxl.formula.tokenizer import Token

from regbayes_xl.formulas import FORMULAS

PREFIX: Final = "_xldudf_"
_NEVER_ZERO: Final = re.compile(r'|"([^"]|"")*"|TRUE|FALSE|-?[0.]*[1-9][\d.]*(E[-+]?\d+)?')


def guarded(formula: str, used_part: Callable[[str], str] = str) -> str:
    """`formula` has no "=". `used_part` cuts an argument that is a whole sheet to size.

    A call that has Lite's spelling already is left as it is.
    """
    # For each open bracket: its opening text, then what it holds between separators.
    nesting = [["", ""]]
    for token in Tokenizer(f"={formula}").items:
        if token.subtype == Token.OPEN:
            nesting.append([token.value, ""])
        elif token.subtype == Token.CLOSE:
            opening, *arguments = nesting.pop()
            if opening[:-1].upper() in FORMULAS:
                opening = PREFIX + opening.upper()
                arguments = [_guard(argument.strip(), used_part) for argument in arguments]
            nesting[-1][-1] += opening + ",".join(arguments) + token.value
        elif token.subtype == Token.ARG:
            nesting[-1].append("")
        else:
            nesting[-1][-1] += token.value
    return ",".join(nesting[0][1:])


def _guard(argument: str, used_part: Callable[[str], str]) -> str:
    if _NEVER_ZERO.fullmatch(argument):
        return argument
    if argument == "0":
        return '"0"'
    argument = used_part(argument)
    operand = argument if re.fullmatch(r"[\w$!:.]+", argument) else f"({argument})"
    return f'IF({operand}=0,{operand}&"",{argument})'
