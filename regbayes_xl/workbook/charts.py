"""Reads native scatter charts from the copies of their data that they hold."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from regbayes_xl.workbook.addresses import Address
from regbayes_xl.workbook.model import Sheet
from regbayes_xl.workbook.package import Element, Package, link_id
from regbayes_xl.workbook.reading import unescape

_UNITS_PER_POINT: Final = 12_700
_OPAQUE: Final = 100_000
_OFF: Final = ("0", "false")


class PlacedChart(NamedTuple):
    corner: Address
    part: str


@dataclass(frozen=True)
class Axis:
    title: str
    log: bool
    limits: tuple[float | None, float | None]
    reversed: bool
    number_format: str
    ticks: bool
    gridlines: bool


@dataclass(frozen=True)
class Label:
    """`position` is l, r, t, b or ctr. In the "margin", it ends `reach` points past the plot."""

    point: int
    text: str
    position: str
    reach: float = 0


@dataclass(frozen=True)
class Series:
    """A gap is NaN. A colour of None is left to the drawing program."""

    name: str
    x: list[float]
    y: list[float]
    colour: str | None
    line_width: float
    dash: str
    marker: str
    marker_size: float
    marker_fill: str | None
    marker_edge: str | None
    labels: list[Label]
    error_bars: dict[str, tuple[list[float], list[float]]]
    in_legend: bool


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: list[Series]


def placed_charts(package: Package, sheet: Sheet) -> list[PlacedChart]:
    """A sheet's charts in reading order."""
    charts = []
    for drawing in package.linked(sheet.part, "drawing"):
        parts = {link.id: link.target for link in package.links(drawing)}
        for anchor in package.xml(drawing):
            row, column = (int(anchor.findtext(f".//{{*}}{x}") or 0) + 1 for x in ("row", "col"))
            for frame in anchor.iter("{*}chart"):
                if (part := parts.get(link_id(frame) or "", "")) in package.parts:
                    charts.append(PlacedChart(Address(sheet.name, row, column), part))
    return sorted(charts)


def read_chart(root: Element) -> Chart | None:
    """None unless it is one scatter chart on one pair of axes."""
    plots = [e for e in root.iterfind("{*}chart/{*}plotArea/*") if str(e.tag).endswith("Chart")]
    if len(plots) != 1 or not str(plots[0].tag).endswith("}scatterChart"):
        return None
    axes = {_setting(axis, "axId"): axis for axis in root.iter("{*}valAx")}
    x_axis, y_axis = (_axis(axes[each.get("val")]) for each in plots[0].iterfind("{*}axId"))
    legend = root.find("{*}chart/{*}legend")
    unlisted = {_setting(e, "idx") for e in root.iter("{*}legendEntry") if _flag(e, "delete")}
    series = [
        _series(each, legend is not None and str(order) not in unlisted)
        for order, each in enumerate(plots[0].iterfind("{*}ser"))
    ]
    return Chart(_text(_find(root, "chart/title/tx")), x_axis, y_axis, series)


def _find(parent: Element | None, path: str) -> Element | None:
    steps = "/".join(f"{{*}}{step}" for step in path.split("/"))
    return None if parent is None else parent.find(steps)


def _setting(parent: Element | None, path: str) -> str | None:
    found = _find(parent, path)
    return None if found is None else found.get("val", "")


def _flag(parent: Element | None, path: str) -> bool:
    return _setting(parent, path) not in (None, *_OFF)


def _text(holder: Element | None) -> str:
    """Typed text, or the text of cells."""
    if holder is None:
        return ""
    lines = ["".join(run.text or "" for run in line.iter("{*}t")) for line in holder.iter("{*}p")]
    cells = " ".join(value.text or "" for value in holder.iter("{*}v"))
    return unescape("\n".join(lines) or cells).strip()


def _numbers(holder: Element | None) -> list[float] | None:
    """None where there is no list, or it is a list of texts."""
    points = next(holder.iter("{*}numCache", "{*}numLit"), None) if holder is not None else None
    if points is None:
        return None
    numbers = {int(p.attrib["idx"]): p.findtext("{*}v") or "#" for p in points.iterfind("{*}pt")}
    texts = (numbers.get(at, "#") for at in range(max(numbers, default=-1) + 1))
    return [float("nan" if text.startswith("#") else text) for text in texts]


def _colour(look: Element | None) -> str | None:
    if _find(look, "noFill") is not None:
        return "none"
    code = _setting(look, "solidFill/srgbClr")
    opacity = int(_setting(look, "solidFill/srgbClr/alpha") or _OPAQUE) / _OPAQUE
    return f"#{code.upper()}{round(255 * opacity):02X}" if code else None


def _axis(axis: Element) -> Axis:
    low, high = (_setting(axis, f"scaling/{end}") for end in ("min", "max"))
    number_format = _find(axis, "numFmt")
    # openpyxl drops the setting that hides the numbers, but keeps the one that hides the line.
    usual = "none" if _colour(_find(axis, "spPr/ln")) == "none" else "nextTo"
    return Axis(
        title=_text(_find(axis, "title/tx")),
        log=_setting(axis, "scaling/logBase") is not None,
        limits=(float(low) if low else None, float(high) if high else None),
        reversed=_setting(axis, "scaling/orientation") == "maxMin",
        number_format="General" if number_format is None else number_format.get("formatCode", ""),
        ticks=(_setting(axis, "tickLblPos") or usual) != "none" and not _flag(axis, "delete"),
        gridlines=_find(axis, "majorGridlines") is not None,
    )


def _series(series: Element, listed: bool) -> Series:
    name = _text(_find(series, "tx"))
    y = _numbers(_find(series, "yVal")) or []
    x = _numbers(_find(series, "xVal"))
    x = [float(at + 1) for at in range(len(y))] if x is None else x
    count = min(len(x), len(y))
    line = _find(series, "spPr/ln")
    width = (line.get("w") if line is not None else None) or 2 * _UNITS_PER_POINT
    bars = {
        _setting(bar, "errDir") or "y": (
            _bar_lengths(_find(bar, "minus"), count),
            _bar_lengths(_find(bar, "plus"), count),
        )
        for bar in series.iterfind("{*}errBars")
        if _setting(bar, "errValType") == "cust"
    }
    return Series(
        name=name,
        x=x[:count],
        y=y[:count],
        colour=_colour(line),
        line_width=int(width) / _UNITS_PER_POINT,
        dash=_setting(line, "prstDash") or _custom_dash(_find(line, "custDash")),
        marker=_setting(series, "marker/symbol") or "auto",
        marker_size=float(_setting(series, "marker/size") or 5),
        marker_fill=_colour(_find(series, "marker/spPr")),
        marker_edge=_colour(_find(series, "marker/spPr/ln")),
        labels=_labels(_find(series, "dLbls"), name, count),
        error_bars=bars,
        in_legend=listed and bool(name),
    )


def _custom_dash(pattern: Element | None) -> str:
    """LibreOffice saves dashes as lengths, in thousandths of a percent of the line's width."""
    lengths = [] if pattern is None else [int(dash.get("d", "0").rstrip("%")) for dash in pattern]
    if len(set(lengths)) > 1:
        return "dashDot"
    return "solid" if not lengths else "dash" if lengths[0] > 150_000 else "sysDot"


def _bar_lengths(holder: Element | None, count: int) -> list[float]:
    lengths = _numbers(holder) or [0.0]
    return lengths * count if len(lengths) == 1 else (lengths + [0.0] * count)[:count]


def _labels(shared: Element | None, name: str, count: int) -> list[Label]:
    if shared is None or _flag(shared, "delete"):
        return []
    own = {_setting(label, "idx"): label for label in shared.iterfind("{*}dLbl")}
    labels = []
    for point in range(count):
        label = own.get(str(point), shared)
        text = _text(_find(label, "tx")) or (name if _flag(label, "showSerName") else "")
        if text and not _flag(label, "delete"):
            position = _setting(label, "dLblPos") or _setting(shared, "dLblPos") or "r"
            labels.append(Label(point, text, position))
    return labels
