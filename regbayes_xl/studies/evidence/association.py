"""The evidence in a correlation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final, NamedTuple

import regbayes
from regbayes import Estimate, Evidence, Side
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.evidence.everyday_test import EverydayTest, Method, Size
from regbayes_xl.studies.frame.findings import Call
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.prose import references
from regbayes_xl.studies.prose.interval import Interval
from regbayes_xl.studies.prose.prior_range import Family, over_priors
from regbayes_xl.studies.prose.verdict import Claims, Hypotheses
from regbayes_xl.wording import as_typed, bare, by_sign, decimals

BF_CORREL: Final = Call("BF_CORREL", "correlation pairs side prior_width")
BF_KENDALL: Final = Call("BF_KENDALL", "correlation pairs side prior_width")
_HYPOTHESES: Final = Hypotheses(
    "no association", "a correlation", "a positive correlation", "a negative correlation"
)


class Coefficient(NamedTuple):
    """`seen` is its symbol in a sample, and `symbol` in the population."""

    quantity: str
    seen: str
    symbol: str
    evidence: Callable[..., Evidence]
    estimate: Callable[..., Estimate]
    method: Method

    def statistic(self, value: float, pairs: float) -> str:
        # Enough decimals that the figure is neither 0 nor 1 unless the value is.
        places = next((n for n in range(2, 12) if 0 < abs(round(value, n)) < 1), 2)
        number = bare(decimals(value, places))
        if self.seen == "r":
            return f"r({pairs - 2:,.0f}) = {number}"
        return f"{self.seen} = {number}, n = {pairs:,.0f}"

    def prior(self, width: float) -> str:
        carried = "" if self.seen == "r" else ", carried over to τ"
        return f"stretched beta prior on the correlation (width {as_typed(width)}){carried}"


PEARSON: Final = Coefficient(
    "correlation",
    "r",
    "ρ",
    regbayes.bayes_factor_correlation,
    regbayes.estimate_correlation,
    Method("Jeffreys's test (Ly et al., 2016)", references.LY),
)
KENDALL: Final = Coefficient(
    "rank correlation",
    "τb",
    "τ",
    regbayes.bayes_factor_kendall,
    regbayes.estimate_kendall,
    Method("the test of Kendall's τ of van Doorn et al. (2018)", references.VAN_DOORN_KENDALL),
)


def sign_word(value: float) -> str:
    return by_sign(value, "positive", "negative", "exactly zero")


def between(first: str, second: str) -> Hypotheses:
    ways = "not correlated", "correlated", "positively correlated", "negatively correlated"
    return replace(_HYPOTHESES, claims=Claims(*(f"{first} and {second} are {w}" for w in ways)))


def correlation_tested(
    given: UserInputs,
    r: float,
    pairs: float,
    width: float,
    side: Side,
    hypotheses: Hypotheses = _HYPOTHESES,
    kind: Coefficient = PEARSON,
    log_p: Floats | None = None,
) -> EverydayTest:
    """Without `log_p`, the p-value is that of Pearson's r."""

    def evidence(widths: Floats, towards: Side) -> Evidence:
        return kind.evidence(r, pairs, width=widths, side=towards)

    family = Family(evidence, "width of the stretched beta prior", width, 0.1 / pairs, 2, 33)
    priors = over_priors(given, family, hypotheses, side, r)
    own = Interval.of(kind.estimate(r, pairs, width=width, side=side), bounded=True)
    is_default = width == 1 and side is Side.TWO
    free = own if is_default else Interval.of(kind.estimate(r, pairs))
    return EverydayTest(
        priors,
        kind.statistic(r, pairs),
        regbayes.log_p_value_correlation(r, pairs, side=side) if log_p is None else log_p,
        f"{priors.answer.sided} {kind.prior(width)}",
        Size(kind.quantity, own, own.cut_warning(free, priors.answer), symbol=kind.symbol),
        kind.method,
    )
