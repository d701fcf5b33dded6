"""How cells look."""

from typing import Final

from regbayes_xl.templates.sheets import Options

# Column widths follow this font. A scheme would bring back the theme's.
FONT: Final[Options] = {"font_name": "Arial", "font_size": 10, "font_scheme": "none"}

NAVY: Final = "#17365D"
INK: Final = "#1A1A1A"
GREY: Final = "#595959"
RULE: Final = "#D9D9D9"

PLAIN: Final[Options] = {"font_size": 9, "font_color": INK, "valign": "vcenter"}
FREE: Final[Options] = {**PLAIN, "locked": False}
TITLE: Final[Options] = {**PLAIN, "font_size": 14, "bold": True, "font_color": NAVY, "shrink": True}
TITLE_INPUT: Final[Options] = {**TITLE, "locked": False, "num_format": "@"}
SUBTITLE: Final[Options] = {**PLAIN, "font_color": GREY, "italic": True}
ADVICE: Final[Options] = {**SUBTITLE, "text_wrap": True, "valign": "top"}
HEADLINE: Final[Options] = {
    **PLAIN,
    "font_size": 10,
    "bold": True,
    "font_color": NAVY,
    "bg_color": "#E8F0F8",
    "text_wrap": True,
    "indent": 1,
}
WARNINGS: Final[Options] = {**PLAIN, "font_size": 8, "text_wrap": True, "indent": 1}
HEADING: Final[Options] = {
    **PLAIN,
    "bold": True,
    "font_color": NAVY,
    "bottom": 1,
    "bottom_color": NAVY,
    "shrink": True,
}
PARAGRAPH: Final[Options] = {**PLAIN, "text_wrap": True, "valign": "top"}
CAPTION: Final[Options] = {**PARAGRAPH, "font_size": 7.5, "font_color": GREY}
LABEL: Final[Options] = {**PLAIN, "shrink": True}
HINT: Final[Options] = {**LABEL, "font_size": 8, "font_color": GREY, "indent": 1}
IN_USE: Final[Options] = {**LABEL, "font_color": GREY, "italic": True, "align": "right"}
# Unshrunk, a long fraction is rounded to the width of its cell.
IN_USE_NUMBER: Final[Options] = {**IN_USE, "shrink": False}
IN_USE_COUNT: Final[Options] = {**IN_USE, "num_format": "#,##0"}
ROW: Final[Options] = {**LABEL, "bottom": 1, "bottom_color": RULE}
ROW_TEXT: Final[Options] = {**PLAIN, "bottom": 1, "bottom_color": RULE, "text_wrap": True}
ROW_NUMBER: Final[Options] = {**ROW, "align": "right"}
ROW_VALUE: Final[Options] = {**ROW_NUMBER, "bold": True}
ROW_REMARK: Final[Options] = {**ROW, **HINT}
HEADER: Final[Options] = {**ROW, "bold": True, "bg_color": "#F2F2F2"}
HEADER_RIGHT: Final[Options] = {**HEADER, "align": "right"}
TALL_HEADER: Final[Options] = {**HEADER, "shrink": False, "text_wrap": True, "indent": 1}
TALL_HEADER_RIGHT: Final[Options] = {**TALL_HEADER, "align": "right", "indent": 0}
INPUT: Final[Options] = {
    **LABEL,
    "font_color": "#0033A0",
    "bg_color": "#FFF9E0",
    "border": 1,
    "border_color": "#C9B870",
    "align": "right",
    "locked": False,
}
INPUT_TEXT: Final[Options] = {**INPUT, "align": "left", "num_format": "@"}
ALARM: Final[Options] = {"font_color": "#B00020", "bold": True}
CAUTION: Final[Options] = {"font_color": "#5C3A00", "bg_color": "#FFEFD0"}

_WIDE_RANGE: Final = "[<0.001]0.00E+00;[<1000]0.0000;0.00E+00"
MAIN_VALUE: Final[Options] = {**ROW_VALUE, "num_format": _WIDE_RANGE}
# Conditional formats give a main result the three figures that the sentences give it.
THREE_FIGURES: Final[list[tuple[float, Options]]] = [
    (1e7, {"num_format": "0.00E+00"}),
    (99.95, {"num_format": "#,##0"}),
    *((9.995 * 10.0**-n, {"num_format": "0." + "0" * (n + 1)}) for n in range(6)),
]
NEARLY_CERTAIN: Final = (0.9995, {"num_format": '"> 0.999"'})
TABLE_CELLS: Final[dict[str, Options]] = {
    "text": {**ROW, "indent": 1},
    "count": {**ROW_NUMBER, "num_format": "#,##0"},
    "rate": {**ROW_NUMBER, "num_format": "0.0000"},
    "number": {**ROW_NUMBER, "num_format": "#,##0.000"},
    "log": {**ROW_NUMBER, "num_format": _WIDE_RANGE},
}
