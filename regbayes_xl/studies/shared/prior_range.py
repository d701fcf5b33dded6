"""How the answer depends on the width of the prior: in words, as a warning and as a chart."""

import math
from collections.abc import Callable, Sequence
from typing import Final

from regbayes import Evidence, Side
from regbayes.numerics.arrays import Floats
from regbayes.refusals import where_accepted
from regbayes.sensitivity import Region, sensitivity, verdict
from regbayes_xl.studies.frame import figures
from regbayes_xl.studies.frame.figures import Axis, Figure, Series
from regbayes_xl.studies.frame.findings import Fact, Prose
from regbayes_xl.studies.shared import log_scale
from regbayes_xl.studies.shared.answer import Answer
from regbayes_xl.wording import about, listed

# A colleague might as well have chosen a prior half or twice as wide.
_NEARBY: Final = 2


class PriorRange:
    """`evidence_at` takes widths and a side. `noun` is what the width is called.

    `width` is None if the user's prior is not of this family. With `sides`, the chart has a
    two-sided and a one-sided curve.
    """

    def __init__(
        self,
        answer: Answer,
        evidence_at: Callable[[Floats, Side], Evidence],
        noun: str,
        width: float | None,
        narrowest: float,
        widest: float,
        *,
        sides: bool = True,
        points: int = 41,
        levels: Sequence[float] = (),
    ) -> None:
        self.answer, self.noun, self.width = answer, noun, width
        self._evidence_at, self._sides, self._points = evidence_at, sides, points
        own = [width] if width else []
        low, high = min([narrowest, *own]), max([widest, *own])
        self.ends = log_scale.decades_around(low, high)
        self.found = sensitivity(
            lambda widths: evidence_at(widths, answer.side),
            low if width == low or narrowest > widest / 30 else max(self.ends[0], 1e-50),
            high,
            levels=levels,
            points=points,
        )
        self._verdict = verdict(answer.log_bf01)

    @property
    def one_side(self) -> Side:
        """The side of the one-sided curve."""
        chosen = self.answer.seen if self.answer.side is Side.TWO else self.answer.side
        return Side.GREATER if chosen is Side.TWO else chosen

    @property
    def kept(self) -> list[Region]:
        """The widths that give the user's verdict."""
        same = [region for region in self.found.regions if region.verdict == self._verdict]
        if self.width is None or not same:
            return same
        log_width = math.log(self.width)
        return [
            min(
                same,
                key=lambda r: max(math.log(r.lower) - log_width, log_width - math.log(r.upper)),
            )
        ]

    def _span(self, region: Region) -> str:
        first, last = self.found.regions[0].lower, self.found.regions[-1].upper
        if (region.lower, region.upper) == (first, last):
            return f"from {about(first)} to {about(last)} (every width considered)"
        lower = about(region.lower) + " (the narrowest considered)" * (region.lower == first)
        upper = about(region.upper) + " (the widest considered)" * (region.upper == last)
        return f"from {lower} to {upper}"

    def _favoured(self, sign: float) -> str:
        return self.answer.hypotheses.null if sign > 0 else self.answer.alternative

    def _says(self, outcome: int) -> str:
        if not outcome:
            return "the evidence is below 3 to 1 either way"
        if outcome > 0 and self.answer.against_side:
            return f"the evidence against {self.answer.alternative} is at least 3 to 1"
        return f"the evidence for {self._favoured(outcome)} is at least 3 to 1"

    @property
    def keeps(self) -> str:
        says = self._says(self._verdict)
        if not self.kept:
            return f"There is no {self.noun}, among those considered, at which {says}."
        spans = listed([self._span(region) for region in self.kept])
        return f"{says[0].upper()}{says[1:]} for any {self.noun} {spans}."

    @property
    def ranges(self) -> str:
        found, shown = self.found, self.answer.shown
        low, high = (found.lowest.log_bf01, found.highest.log_bf01)[:: shown.sign]
        return (
            f"Over widths from {about(found.widths[0])} to {about(found.widths[-1])}, "
            f"{shown.name} ranges from {shown.number(low)} to {shown.number(high)}."
        )

    @property
    def flips(self) -> str:
        widths, curve = self.found.crossings[1.0], self.found.log_bf01
        leaning = next((value for value in curve if abs(value) > 1e-10), 0)
        if not leaning:
            return "No width favours either hypothesis."
        if not widths and leaning > 0 and self.answer.against_side:
            return f"No width considered favours {self.answer.alternative}."
        if not widths:
            return f"Every width considered favours {self._favoured(leaning)}."
        if len(widths) > 1:
            return (
                f"The direction flips at widths of {listed([about(width) for width in widths])}; "
                f"the narrowest priors favour {self._favoured(leaning)}."
            )
        return (
            f"The direction flips at a width of {about(widths[0])}: narrower priors favour "
            f"{self._favoured(leaning)}, and wider ones favour {self._favoured(-leaning)}."
        )

    @property
    def for_paper(self) -> str:
        return f"{self.keeps} {self.ranges}"

    @property
    def warning(self) -> str:
        reach = _NEARBY * self.width if self.width else math.inf
        for region in self.found.regions:
            if region.verdict * self._verdict < 0 and region.lower < reach:
                return (
                    f"The verdict depends on the prior: with the {self.noun} "
                    f"{self._span(region)}, {self._says(region.verdict)}."
                )
        for region in self.found.regions if self.width else ():
            near = region.lower < reach and region.upper > reach / _NEARBY**2
            if near and region.verdict != self._verdict:
                narrower = region.upper < reach / _NEARBY * (1 + 1e-4)
                edge = (
                    f"below {about(region.upper)}" if narrower else f"above {about(region.lower)}"
                )
                return (
                    f"The verdict depends on the prior: with the {self.noun} just {edge}, "
                    f"{self._says(region.verdict)}."
                )
        return ""

    @property
    def log_floor(self) -> float:
        own = [self.answer.log_bf01] if self.width else []
        return min([self.found.lowest.log_bf01, *own])

    @property
    def floor_fact(self) -> Fact:
        shown, widths = self.answer.shown, self.found.widths
        # The chart has the other side's curve too, which may go further.
        sided = ", two-sided" if self.answer.side is Side.TWO else ", one-sided"
        return Fact(
            f"{'Lowest' if shown.sign > 0 else 'Highest'}"
            f" {shown.name}{sided if self._sides else ' charted'}",
            shown.number(self.log_floor),
            f"Over widths from {about(widths[0])} to {about(widths[-1])}.",
        )

    @property
    def values(self) -> dict[str, float | str | None]:
        kept = self.kept[0] if len(self.kept) == 1 else None
        return {
            "log_floor": self.log_floor,
            "same_verdict_from": kept.lower if kept else None,
            "same_verdict_to": kept.upper if kept else None,
        }

    def prose(self, *more: str) -> Prose:
        is_settled = self._verdict and len(self.found.regions) == 1
        flips = "" if is_settled else self.flips
        text = " ".join(filter(None, [self.keeps, flips, self.ranges, *more]))
        return Prose("priors", "Other priors", text)

    def curves(self, widths: Floats | None = None, x: Floats | None = None) -> list[Series]:
        """On the main chart's widths, unless others are given."""
        hypotheses, series = self.answer.hypotheses, []
        grid = self.found.widths if widths is None else widths
        sides = (Side.TWO, self.one_side) if self._sides else (self.answer.side,)
        for key, side, look in zip(("two", "one"), sides, figures.CURVES, strict=False):
            known = widths is None and side is self.answer.side
            logs = self.found.log_bf01 if known else self._where_defined(grid, side)
            label = hypotheses.sided(side).capitalize() if self._sides else self.answer.shown.name
            if key == "one":
                # A long legend would run into the axis's title.
                where, brief = hypotheses.where(side), "higher" if side.sign > 0 else "lower"
                label = f"One-sided ({where if len(where) <= 14 else brief})"
            room = self._points if widths is None else 0
            series.append(Series(key, label, grid if x is None else x, logs, look, room=room))
        return series

    def _where_defined(self, widths: Floats, side: Side) -> Floats:
        """A prior may have no mass on one side, or outside an allowance for bias."""
        return where_accepted(lambda some: self._evidence_at(some, side).log_bf01, widths)

    def figure(self, extra: Sequence[Series] = (), extra_words: str = "") -> Figure:
        answer, hypotheses = self.answer, self.answer.hypotheses
        own = "Your prior" if self.width else "Your prior (no width)"
        series = [
            *self.curves(),
            *extra,
            log_scale.level("own_level", "", self.ends, answer.log_bf01, figures.LEVEL),
            log_scale.mark("own", own, self.width or self.ends[1], answer.log_bf01),
        ]
        lines = (
            f"two-sided (solid) and one-sided, {hypotheses.where(self.one_side)} (dashed)"
            if self._sides
            else "as the solid curve"
        )
        caption = (
            f"{answer.shown.name} against the {self.noun}, {lines}. The diamond and the dotted "
            f"line mark the prior used. {extra_words}"
        )
        x_axis = Axis(
            "Width of the prior (log scale)",
            f"{self.noun[0].upper()}{self.noun[1:]} (log scale)",
            figures.SMALL_NUMBERS,
            log=True,
        )
        title = f"How {answer.shown.name} depends on the prior"
        figure = Figure("priors", title, caption.strip(), x_axis, Axis("Bayes factor"), series)
        return log_scale.bayes_factor_figure(figure, self.ends, answer.shown, *hypotheses.tags)

    def below(self, level: float) -> str:
        """Where the evidence for an effect passes a level that was among `levels`."""
        widths, shown = self.found.crossings[level], self.answer.shown
        bound = f"below {about(level)}" if shown.sign > 0 else f"above {about(1 / level)}"
        passes = f"{shown.name} {bound} ({about(1 / level)} to 1 for an effect)"
        if not widths:
            every = self.found.lowest.log_bf01 < math.log(level)
            return f"{'Every' if every else 'No'} width considered brings {passes}."
        edges = [self.found.widths[0]] * int(self.found.log_bf01[0] < math.log(level)) + widths
        spans = [
            f"from {about(start)} " + (f"to {about(stop[0])}" if stop else "upward")
            for start, *stop in (edges[at : at + 2] for at in range(0, len(edges), 2))
        ]
        return f"Widths {listed(spans)} bring {passes}."
