"""An everyday test, from its statistic to its findings, with an effect size and a prior width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from regbayes import Side
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame.findings import (
    Call,
    Fact,
    Findings,
    Section,
    Values,
    what_was_tested,
)
from regbayes_xl.studies.shared.answer import FROM_LOGARITHM, p_fact
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.studies.shared.prior_range import PriorRange
from regbayes_xl.wording import an, apa_probability, capitalised


class Method(NamedTuple):
    words: str  # They follow "using".
    reference: str


class Size(NamedTuple):
    """`basis` is what the estimate assumes. `warning` says if the prior cuts it off."""

    quantity: str
    estimate: Interval
    warning: str = ""
    basis: str = "if there is an effect"


@dataclass(frozen=True)
class Tested:
    """`statistic` is as a paper prints it. `prior` follows "a"."""

    priors: PriorRange
    statistic: str
    log_p: Floats
    prior: str
    size: Size
    method: Method

    def findings(
        self,
        seen: str,
        data: str,
        calls: Sequence[Call] = FROM_LOGARITHM,
        form: int | None = 0,
        *,
        facts: Sequence[Fact] = (),
        spare: int = 0,
        sections: Sequence[Section] = (),
        warnings: Sequence[str] = (),
        values: Values | None = None,
    ) -> Findings:
        """`seen` opens the headline and the paragraph. `data` describes what was analysed."""
        priors, prior, size, log_p = self.priors, an(self.prior), self.size, float(self.log_p)
        answer, basis = priors.answer, priors.answer.assuming(size.basis)
        tested = {
            "Data": f"{capitalised(data)}.",
            "Null (H0)": f"{capitalised(answer.hypotheses.null)}.",
            "Alternative (H1)": f"{capitalised(answer.alternative)}.",
            "Prior": f"{capitalised(prior)}.",
        }
        sided = f", {answer.sided}" * bool(answer.hypotheses.greater)
        rows = [
            size.estimate.fact(capitalised(size.quantity), f", {basis}"),
            p_fact(log_p, f"The classical test{sided}."),
            priors.floor_fact,
            *facts,
        ]
        observed = f"{seen}{',' * (not seen.endswith(' gave'))} {self.statistic}"
        one_sided = " (one-sided)" * (answer.side is not Side.TWO)
        paragraph = (
            f"We analysed {data}. {observed}, {apa_probability('p', log_p)}{one_sided}. We compared"
            f" {answer.hypotheses.null} with {answer.alternative} under {prior}, using"
            f" {self.method.words}. {answer.for_paper} {capitalised(basis)}, the {size.quantity} is"
            f" {size.estimate.apa}. {priors.for_paper}"
        )
        result = replace(answer.result(rows, calls, form), spare=spare)
        own = priors.values | size.estimate.values("effect") | {"p_value": math.exp(log_p)}
        return Findings(
            answer.headline(observed, prior),
            paragraph,
            own | (values or {}),
            [priors.figure(), result, what_was_tested(tested), priors.prose(), *sections],
            [*warnings, *priors.warnings(size.warning)],
            [self.method.reference],
        )
