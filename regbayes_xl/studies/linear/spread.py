"""Stops an analysis whose support for a term comes from an unequal spread."""

from collections.abc import Callable, Sequence
from typing import Final

from regbayes.linear.spread import Inflation
from regbayes_xl.studies.frame.inputs import choice
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.linear.terms import Term
from regbayes_xl.tidy import Answer, Question
from regbayes_xl.wording import about, listed

VARIANCES: Final = choice(
    "variances", "Variances", "equal: go on, even if they mislead.", ("checked", "equal")
)
IN_GROUPS: Final = (
    "the smaller groups vary more than the larger",
    "Compare two groups at a time in the t-test template, which allows for that, or analyse the"
    " scores' logarithms.",
)
IN_REGRESSION: Final = (
    "the residuals are larger where a predictor is extreme",
    "Try the logarithm of the outcome or predictor, or Kendall's τ in the correlation template.",
)


def spread_warning(
    given: UserInputs,
    terms: Sequence[Term],
    inflations: Callable[[], Sequence[Inflation]],
    words: tuple[str, str],
) -> str:
    """Raises a Question if the spread alone could explain a term, unless told to go on."""
    goes_on = given[VARIANCES] == "equal"
    if not any(term.verdict < 0 for term in terms):
        return ""
    phrases, ratios, is_explained = [], [], False
    for term, inflation in zip(terms, inflations(), strict=True):
        explains = inflation.explains(term.answer.log_bf01, term.test)
        if explains or inflation.overturns(term.answer.log_bf01, term.test):
            phrases.append(term.phrase)
            ratios.append(inflation.ratio)
            is_explained |= explains
    if not phrases:
        return ""
    cause, advice = words
    problem = (
        f"The evidence for {listed(phrases)} rests on equal variances, but {cause}. That"
        f" makes F up to {about(max(ratios), 2)} times too large, so the evidence is doubtful."
    )
    if goes_on or not is_explained:
        return problem
    meaning = "assume equal variances, and get the usual answer with this warning"
    raise Question(f"{problem} {advice}", [Answer("set", VARIANCES.name, "equal", meaning)])
