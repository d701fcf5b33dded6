"""The evidence in a correlation."""

from typing import Final

import regbayes
from regbayes import Evidence, Side
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame.findings import Call
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.shared import references
from regbayes_xl.studies.shared.answer import Hypotheses
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.studies.shared.prior_range import Family, weighed
from regbayes_xl.studies.shared.tested import Method, Size, Tested
from regbayes_xl.wording import as_typed, bare, by_sign, decimals

BF_CORREL: Final = Call("BF_CORREL", "correlation pairs side prior_width")
_HYPOTHESES: Final = Hypotheses(
    "no association", "a correlation", "a positive correlation", "a negative correlation"
)


def sign_word(value: float) -> str:
    return by_sign(value, "positive", "negative", "exactly zero")


def correlation_tested(given: Given, r: float, pairs: float, width: float, side: Side) -> Tested:
    def evidence(widths: Floats, towards: Side) -> Evidence:
        return regbayes.bayes_factor_correlation(r, pairs, width=widths, side=towards)

    family = Family(evidence, "width of the stretched beta prior", width, 0.1 / pairs, 2, 33)
    priors = weighed(given, family, _HYPOTHESES, side, r)
    own = Interval.of(regbayes.estimate_correlation(r, pairs, width=width, side=side), bounded=True)
    is_flat = width == 1 and side is Side.TWO
    free = own if is_flat else Interval.of(regbayes.estimate_correlation(r, pairs))
    # Enough decimals that the figure is neither 0 nor 1 unless r is.
    places = next((n for n in range(2, 12) if 0 < abs(round(r, n)) < 1), 2)
    return Tested(
        priors,
        f"r({pairs - 2:,.0f}) = {bare(decimals(r, places))}",
        regbayes.log_p_value_correlation(r, pairs, side=side),
        f"{priors.answer.sided} stretched beta prior on the correlation (width {as_typed(width)})",
        Size("correlation", own, own.cut_warning(free, priors.answer), symbol="ρ"),
        Method("Jeffreys's test (Ly et al., 2016)", references.LY),
    )
