"""Arguments that many formulas share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from regbayes import checks
from regbayes.effects.t_tests import DEFAULT_T_WIDTH
from regbayes.errors import InputError, KindError
from regbayes.numerics.arrays import Floats, arrays_in
from regbayes.priors import PRIORS, Cauchy, Normal, Prior, StudentT
from regbayes.priors.smooth import SmoothPrior
from regbayes_xl.cells.arguments import Argument, Kind
from regbayes_xl.values import SHEET_ROWS


def optional(
    name: str, help: str, default: float | None = None, kind: Kind = Kind.NUMBER
) -> Argument:
    text = help if default is None else f"{help} Default {default:.4g}."
    return Argument(name, text, kind, optional=True, default=default)


def choice(name: str, help: str, default: str) -> Argument:
    return Argument(name, f'{help} Default "{default}".', Kind.WORD, optional=True, default=default)


def required(argument: Argument) -> Argument:
    return argument.required()


def quoted(words: Iterable[str]) -> str:
    *most, last = (f'"{word}"' for word in words)
    return f"{', '.join(most)} or {last}"


MAX_INTEGRALS = SHEET_ROWS
BF01 = ("BF01",)
HITS = Argument("hits", "The number of successes.", Kind.COUNT)
TRIALS = Argument("trials", "The number of trials.", Kind.COUNT)
CHANCE = replace(
    optional("chance", "The hit rate under the null, between 0 and 1.", 0.5),
    blank_is_default=False,
    zero_is_default=False,
)
PRIOR_PROB = replace(
    optional("prior_prob", "The probability of the null before the data, between 0 and 1.", 0.5),
    zero_is_default=False,
)
SIDE = choice("side", 'Where an effect would lie: "two" (either side), "greater" or "less".', "two")
PRIOR = choice("prior", f"The rates expected if there is an effect: {quoted(PRIORS)}.", "uniform")
PARAM1 = optional(
    "param1",
    "The prior's first number: "
    + ", ".join(
        f"{prior.parameters[0]} ({word})" for word, prior in PRIORS.items() if prior.parameters
    )
    + ".",
)
PARAM2 = optional("param2", "The prior's centre, as a rate (chance if left out), or b for beta.")
ANY_PRIOR = (PRIOR, PARAM1, PARAM2)

INTERVAL = ("Median", "Lower", "Upper")
LEVEL = optional("level", "The probability inside the interval.", 0.95)
THRESHOLD = Argument("threshold", "The evidence wanted, either way: 10 means BF01 of 10 or 1/10.")
POWER = Argument("power", "The wanted probability of reaching that evidence, such as 0.8.")

_EFFECT_PRIORS = ("cauchy", "normal", "t")
WIDTH = optional("width", "The scale of the prior on the standardised effect.", DEFAULT_T_WIDTH)
EFFECT_SHAPE = choice("prior", f"The prior's shape: {quoted(_EFFECT_PRIORS)}.", "cauchy")
CENTRE = optional("centre", "The standardised effect at the prior's centre.", 0.0)
PRIOR_DF = optional("prior_df", 'The degrees of freedom of a "t" prior.')
EFFECT_PRIOR = (WIDTH, EFFECT_SHAPE, CENTRE, PRIOR_DF)


def effect_prior(width: Floats, prior: str, centre: Floats, prior_df: Floats | None) -> Prior:
    word = checks.word("prior", prior, _EFFECT_PRIORS)
    scale, middle = checks.positive("width", width), checks.bounded("centre", centre)
    if word == "t":
        if prior_df is None:
            raise KindError("The t prior needs prior_df, its degrees of freedom, above 0.")
        return StudentT(scale, middle, df=checks.degrees("prior_df", prior_df))
    # A Cauchy curve is a t curve with one degree of freedom, so that much may be stated.
    if prior_df is not None and np.any(superfluous := (prior_df != 1) | (word != "cauchy")):
        reason = f'The {word} prior takes no prior_df. Leave it out, or choose the prior "t".'
        raise KindError(reason, superfluous)
    return (Cauchy if word == "cauchy" else Normal)(scale, middle)


def with_effect_prior(arguments: dict[str, Any]) -> dict[str, Any]:
    """With the four arguments of EFFECT_PRIOR made into one."""
    numbers = [arguments.pop(each.name) for each in EFFECT_PRIOR]
    return {**arguments, "prior": effect_prior(*numbers)}


@contextmanager
def advising(advice: str, *arguments: str) -> Iterator[None]:
    """Add to the reason why any of these arguments is refused."""
    try:
        yield
    except InputError as problem:
        if str(problem).startswith(arguments):
            problem.args = (f"{problem} {advice}",)
        raise


def prior_family(word: str) -> type[Prior]:
    return PRIORS[checks.word("prior", word, PRIORS)]


def limit_integrals(prior: Prior, pieces: int, *cases: Floats, for_null: int = 0) -> None:
    """Beta and point priors have closed forms. The others take an integral for each piece."""
    each = for_null + pieces * isinstance(prior, SmoothPrior)
    count = max(map(np.size, (*cases, *arrays_in(prior))))
    if count * each > MAX_INTEGRALS:
        raise InputError(
            f"There are {count:,} cases; with this prior and these settings the limit is "
            f"{MAX_INTEGRALS // each:,} in one formula. Use smaller ranges."
        )


def make_prior(word: str, param1: Floats | None, param2: Floats | None) -> Prior:
    family = prior_family(word)
    needed = 1 if family.has_width else len(family.parameters)
    given = (param1, param2)
    for index, value in enumerate(given):
        if value is None and index < needed:
            meaning = family.parameters[index]
            raise KindError(f"The {word} prior needs param{index + 1}, its {meaning}, above 0.")
        if value is not None and index >= len(family.parameters):
            raise KindError(f"The {word} prior takes no param{index + 1}. Leave it out.")
    return family(*given[: len(family.parameters)])
