"""Shows a value as a number format asks, in English conventions.

formualizer's TEXT ignores exponents and conditions, which Bayes factors need most.
"""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Final

from regbayes_xl.values import Cell, CellError

BUILT_IN_FORMATS: Final = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    37: "#,##0 ;(#,##0)",
    38: "#,##0 ;(#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)",
    45: "mm:ss",
    46: "[h]:mm:ss",
    48: "##0.0E+0",
    49: "@",
}
COMPARISONS: Final = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_TOKEN: Final = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION: Final = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?[\d.]+(?:e[+-]?\d+)?)\]", re.IGNORECASE)
_DATE_PART: Final = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)\]", re.IGNORECASE)
_PADDING: Final = {"0": "0", "?": " ", "#": ""}
_EXACT: Final = Context(prec=800, rounding=ROUND_HALF_UP)


def general(number: float, digits: int = 15) -> str:
    """A number as a formula turns it into text."""
    rounded = Decimal(f"{number + 0.0:.{digits}g}")
    plain = f"{rounded:f}"
    return plain if len(plain.lstrip("-")) <= digits + 5 else f"{number:.{digits}G}"


def date_serial(moment: datetime, from_1904: bool) -> float:
    return (moment - _epoch(from_1904)) / timedelta(days=1)


def format_value(value: Cell, code: str = "General", from_1904: bool = False) -> str:
    if value is None:
        return ""
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    sections = _sections(code)
    if isinstance(value, str):
        if len(sections) < 4 and "@" not in sections[-1]:
            return value
        return "".join(value if token == "@" else _literal(token) for token in sections[-1])
    tokens, signed = _pick_section(sections, value)
    if any(_DATE_PART.fullmatch(token) for token in tokens):
        return _date(value, tokens, from_1904)
    if not any(token in _PADDING for token in tokens):
        plain = general(value if signed else abs(value), 15 if 1e10 <= abs(value) < 1e15 else 10)
        return "".join(
            plain if token.lower() in ("general", "@") else _literal(token) for token in tokens
        )
    text = _number(Decimal(f"{abs(value):.15g}"), tokens)
    return f"-{text}" if signed and value < 0 and text != _number(Decimal(0), tokens) else text


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _pick_section(sections: list[list[str]], number: float) -> tuple[list[str], bool]:
    """The section for this number, and whether it leaves the minus sign to us."""
    numeric = [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]
    tests = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in numeric]
    if any(tests):
        for tokens, test in zip(numeric, tests, strict=True):
            if test is None:
                return tokens, True
            if COMPARISONS[test[1]](number, float(test[2])):
                return tokens, not (test[1].startswith("<") and float(test[2]) <= 0)
        return ["General"], True
    if number < 0 and len(numeric) > 1:
        return numeric[1], False
    return numeric[2 if number == 0 and len(numeric) > 2 else 0], True


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1]
        case "_":
            return " "
        case "*":
            return ""
        case "[":
            return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return token


def _number(size: Decimal, tokens: list[str]) -> str:
    size = size.scaleb(2 * tokens.count("%"))
    if fraction := re.search(r"([#0] )?[?#0]+/(\?+|[1-9]\d*)", "".join(tokens)):
        return _fraction(size, bool(fraction[1]), fraction[2])
    mark = next((at for at, token in enumerate(tokens) if token.upper() in ("E+", "E-")), None)
    if mark is None:
        return _fixed(size, tokens)
    whole, decimals = (sum(t in _PADDING for t in side) for side in _split(tokens[:mark]))
    rounded, exponent = size, 0
    for _ in range(2 if size else 0):  # Rounding can carry 9.99 over to 10.0.
        exponent = rounded.adjusted() - rounded.adjusted() % max(whole, 1)
        rounded = _EXACT.quantize(size, Decimal(1).scaleb(exponent - decimals))
    sign = "-" if exponent < 0 else "+" if tokens[mark][1] == "+" else ""
    mantissa = _fixed(rounded.scaleb(-exponent), tokens[:mark])
    return mantissa + tokens[mark][0] + sign + _fixed(Decimal(abs(exponent)), tokens[mark + 1 :])


def _fraction(size: Decimal, mixed: bool, denominator: str) -> str:
    if denominator.isdigit():
        below = int(denominator)
        above = round(size * below)
    else:
        above, below = (
            Fraction(size).limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
        )
    whole, above = divmod(above, below) if mixed else (0, above)
    if not above:
        return str(whole)
    return f"{whole} {above}/{below}" if whole else f"{above}/{below}"


def _split(tokens: list[str]) -> tuple[list[str], list[str]]:
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point:]


def _fixed(size: Decimal, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _PADDING]
    if not places:
        return "".join(map(_literal, tokens))
    end = places[-1] + 1
    while tokens[end : end + 1] == [","]:  # Each trailing comma divides by a thousand.
        size, end = size.scaleb(-3), end + 1
    inner = tokens[places[0] : places[-1] + 1]
    before, after = _split([*tokens[: places[0]], *(t for t in inner if t != ","), *tokens[end:]])
    rounded = _EXACT.quantize(size, Decimal(1).scaleb(-sum(t in _PADDING for t in after)))
    whole, _, decimals = f"{rounded:f}".partition(".")

    digits = list(whole.lstrip("0").zfill(before.count("0")))
    if "," in inner:
        for at in range(len(digits) - 4, -1, -3):
            digits[at] += ","
    first = next((at for at, token in enumerate(before) if token in _PADDING), len(before))
    pieces = []
    for token in reversed(before[first:]):
        if token in _PADDING:
            pieces.append(digits.pop() if digits else _PADDING[token])
        else:
            pieces.append(_literal(token))
    pieces = [*map(_literal, before[:first]), *digits, *reversed(pieces)]

    remaining = iter(decimals.rstrip("0"))
    pieces += [next(remaining, _PADDING[t]) if t in _PADDING else _literal(t) for t in after]
    return "".join(pieces)


def _epoch(from_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)


def _date(serial: float, tokens: list[str], from_1904: bool) -> str:
    if not 0 <= serial < 2_950_000:
        return general(serial, 10)
    seconds = round(serial * 86400)
    # Serial numbers count a 29 February 1900 that never was.
    leap_day = not from_1904 and serial < 60
    moment = _epoch(from_1904) + timedelta(days=leap_day, seconds=seconds)
    lowered = [token.lower() for token in tokens]
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in lowered else moment.hour
    parts = [at for at, token in enumerate(tokens) if _DATE_PART.fullmatch(token)]
    units = "".join(lowered[at].strip("[")[0] for at in parts)
    pieces = [f"{moment:%p}" if token.lower() == "am/pm" else _literal(token) for token in tokens]
    for order, (at, unit) in enumerate(zip(parts, units, strict=True)):
        length = len(tokens[at])
        minutes = units[:order].endswith("h") or units[order + 1 :].startswith("s")
        if tokens[at][0] == "[":
            pieces[at] = str(seconds // {"h": 3600, "m": 60, "s": 1}[unit]).zfill(length - 2)
        elif unit == "y":
            pieces[at] = moment.strftime("%Y" if length > 2 else "%y")
        elif length > 2 and unit in "md":
            pieces[at] = moment.strftime({"m": ("%b", "%B"), "d": ("%a", "%A")}[unit][length > 3])
        else:
            month = moment.minute if minutes else moment.month
            number = {"d": moment.day, "m": month, "h": hour, "s": moment.second}[unit]
            pieces[at] = str(number).zfill(length)
    return "".join(pieces)
