"""The figure of an effect's prior and posterior."""

from collections.abc import Callable, Sequence

import numpy as np

from regbayes import Densities
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame import figures
from regbayes_xl.studies.frame.figures import Axis, Figure, Series
from regbayes_xl.studies.prose.interval import Interval
from regbayes_xl.wording import as_typed, capitalised, listed

_CROWD = 31


def posterior_figure(
    densities: Callable[[Floats], Densities] | None,
    quantity: str,
    estimate: Interval,
    null: tuple[str, float],
    ends: tuple[float, float],
    prior_bulk: tuple[float, float],
    margins: Sequence[float] | None = None,
) -> Figure:
    """Points crowd where a curve may be narrow: around the posterior, and in `prior_bulk`."""
    span = estimate.upper - estimate.lower
    crowds = (ends, prior_bulk, (estimate.lower - 0.7 * span, estimate.upper + 0.7 * span))
    # Either side of the null, so that a one-sided curve drops straight down.
    edge = null[1] + (ends[1] - ends[0]) * np.array([-1e-6, 1e-6])
    x = np.sort(np.clip(np.concatenate([*(np.linspace(*c, _CROWD) for c in crowds), edge]), *ends))
    prior, posterior = densities(x) if densities else (x * np.nan, x * np.nan)
    heights = np.concatenate([[1e-300 if densities else 1], prior, posterior])
    top, bar = 1.08 * heights[np.isfinite(heights)].max(), (estimate.lower, estimate.upper)
    series = [
        Series("null", null[0], (null[1], null[1]), (0, top), figures.LEVEL),
        Series("prior", "Prior", x, prior, figures.CURVES[1]),
        Series("posterior", "Posterior", x, posterior, figures.CURVES[0]),
        Series("interval", "95% credible interval", bar, (top, top), figures.INTERVAL),
    ]
    curves = (
        f"The prior (dashed) and posterior (solid) of the {quantity}, under the alternative. The "
        f"bar is the 95% credible interval, {estimate.ends}."
        if densities
        else "The prior is a single point, marked by the square, so there are no curves to draw."
    )
    lines = f"The dotted line is {null[0].lower()}."
    if margins is not None:
        across = np.ravel([(each, each, np.nan) for each in margins])
        up = np.tile([0, top, np.nan], len(margins))
        series.append(Series("margins", "", across, up, figures.CURVES[2], listed=False, room=6))
    if margins:
        at = listed([as_typed(each) for each in margins])
        lines += f" Dash-dotted: the {'margins' if len(margins) > 1 else 'margin'}, at {at}."
    return Figure(
        "posterior",
        f"The {quantity}, before and after the data",
        f"{curves} {lines}",
        Axis(capitalised(quantity)),
        Axis("Probability density", limits=(0, None)),
        series,
    )
