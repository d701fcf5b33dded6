"""Writes a figure as a native scatter chart."""

import math
from typing import Any, Final

from regbayes_xl.studies.frame.figures import GRIDLINE, Axis, Look, Series
from regbayes_xl.templates import styles
from regbayes_xl.templates.sheets import Fetched, Plot, Sheet, reference
from regbayes_xl.workbook.package import Element

_FONT: Final = {"name": styles.FONT["font_name"], "size": 8, "color": styles.INK, "bold": False}
_AXIS_LINE: Final = {"color": "#808080", "width": 0.75}
_INSET_PIXELS: Final = 8
_TOP_PIXELS: Final = 10
_AXIS_PIXELS: Final = 44
_LEGEND_LINE_PIXELS: Final = 18
_PIXELS_A_LETTER: Final = 5.6


def _numbers(fetched: Fetched) -> list[float | None]:
    return [value if isinstance(value, float) else None for value in fetched.values]


def _cells(fetched: Fetched) -> str:
    return f"={reference(fetched.area)}"


def _line(look: Look) -> dict[str, object]:
    if not look.line:
        return {"none": True}
    if look is GRIDLINE:
        # See-through, since Excel paints later series on top and LibreOffice earlier ones.
        return {"color": "#808080", "width": look.line, "transparency": 75}
    return {"color": look.colour, "width": look.line, "dash_type": look.dash}


def _series(series: Series, parts: dict[str, Fetched]) -> dict[str, object]:
    look = series.look
    paint = {"size": look.size, "border": {"color": look.colour}, "fill": {"color": look.colour}}
    options: dict[str, object] = {
        "name": _cells(parts["legend"]),
        "name_data": parts["legend"].values,
        "categories": _cells(parts["x"]),
        "categories_data": _numbers(parts["x"]),
        "values": _cells(parts["y"]),
        "values_data": _numbers(parts["y"]),
        "line": _line(look),
        "marker": {"type": look.marker, **(paint if look.marker != "none" else {})},
    }
    if series.tag:
        # A series' name is the one text that stays live in every spreadsheet's charts.
        others = [{"delete": True}] * (len(parts["x"].values) - 1)
        options["data_labels"] = {
            "series_name": True,
            "position": series.tag,
            "font": _FONT,
            "custom": [None, *others],
        }
    if series.bars:
        options["y_error_bars" if series.upright else "x_error_bars"] = {
            "type": "custom",
            "minus_values": _cells(parts["below"]),
            "minus_data": _numbers(parts["below"]),
            "plus_values": _cells(parts["above"]),
            "plus_data": _numbers(parts["above"]),
            "end_style": 0,
            "line": {"color": look.colour, "width": 1.25},
        }
    return options


def _axis(axis: Axis, *, gridlines: bool) -> dict[str, object]:
    return {
        "name": axis.title,
        "name_font": _FONT,
        "num_font": _FONT,
        "num_format": axis.number_format,
        "log_base": 10 if axis.log else None,
        "min": axis.limits[0],
        "max": axis.limits[1],
        "reverse": axis.reversed,
        "crossing": "max" if axis.reversed else "min",
        "label_position": "low" if axis.ticks else "none",
        "major_tick_mark": "outside" if axis.ticks else "none",
        "line": _AXIS_LINE if axis.ticks else {"none": True},
        "major_gridlines": {"visible": gridlines and axis.ticks, "line": _line(GRIDLINE)},
    }


def write_chart(workbook: Any, worksheet: Any, sheet: Sheet, plot: Plot) -> None:
    area, figure = plot.area, plot.figure
    # Two pixels short of the area, so that rounding never spills onto another printed page.
    width = sum(sheet.column_pixels[area.left - 1 : area.right]) - _INSET_PIXELS - 2
    height = sum(sheet.row_pixels[row] for row in range(area.top, area.bottom + 1)) - 2
    unlisted = [at for at, series in enumerate(figure.series) if series.tag or not series.listed]
    legend_lines = math.ceil((len(figure.series) - len(unlisted)) / (width // 170))
    bottom = _AXIS_PIXELS + _LEGEND_LINE_PIXELS * (
        legend_lines + 1 if figure.tall else legend_lines
    )
    native = workbook.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    for series, parts in zip(figure.series, plot.series, strict=True):
        native.add_series(_series(series, parts))
    native.set_size({"width": width, "height": height})
    native.set_title({"none": True})
    at_the_bottom = {"label_position": "high"} if figure.y.reversed else {}
    native.set_x_axis(_axis(figure.x, gridlines=False) | at_the_bottom)
    y_axis = _axis(figure.y, gridlines=True)
    if not figure.y.ticks:
        # Left to itself the title hugs the plot, on top of the tags that stand in for ticks.
        start = (_TOP_PIXELS + height - bottom - _PIXELS_A_LETTER * len(figure.y.title)) / 2
        y_axis["name_layout"] = {"x": 2 / width, "y": max(start, 1) / height}
    native.set_y_axis(y_axis)
    native.set_chartarea({"border": {"none": True}})
    # The margins hold tags, for which no spreadsheet makes room by itself.
    left, right = figure.margins
    layout = {
        "x": left / width,
        "y": _TOP_PIXELS / height,
        "width": 1 - (left + right) / width,
        "height": 1 - (_TOP_PIXELS + bottom) / height,
    }
    native.set_plotarea({"layout": layout})
    native.set_legend({"position": "bottom", "font": _FONT, "delete_series": unlisted})
    native.show_hidden_data()
    native.show_na_as_empty_cell()  # Or Excel joins a line across its gaps.
    description = f"{figure.y.title} against {figure.x.title}"
    placing = {"description": description, "x_offset": _INSET_PIXELS, "y_offset": 1}
    worksheet.insert_chart(area.top - 1, area.left - 1, native, placing)


def keep_tags_on_one_line(chart: Element) -> None:
    """XlsxWriter has no option for this, and wrapped tags run into their neighbours."""
    for body in chart.iterfind(".//{*}dLbls//{*}bodyPr"):
        body.set("wrap", "none")
