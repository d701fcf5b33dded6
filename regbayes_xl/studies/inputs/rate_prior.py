"""The inputs that choose a prior on a rate. They follow the core's list of priors by themselves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from regbayes import PRIORS, InputError, Peaked, Prior, Uniform
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame.inputs import NOT_NEGATIVE, PROBABILITY, BadInput, Choice, Input
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.inputs.settings import side_input
from regbayes_xl.wording import as_typed

SIDE: Final = side_input("two, or one side: greater or less.")
ASK_CHANCE: Final = "Type it: 0.5 for one in two, 0.25 for one in four."
_CENTRE: Final = "centre"


def chance_input(default: float | None = 0.5, *, datum: bool = False) -> Input[float]:
    hint = "With no effect: =1/4 for one in four."
    return Input("chance", "Chance rate", hint, PROBABILITY, default, datum)


def without_keywords(text: str) -> str:
    """A paper's readers do not know our names for the shapes."""
    for ours, usual in (
        ("peaked (beta) prior", "beta prior"),
        ("peaked prior", "beta prior"),
        ("window prior", "uniform prior"),
        ("drawn prior", "piecewise linear prior"),
    ):
        text = text.replace(ours, usual)
    return text


@dataclass(frozen=True)
class RatePrior:
    """The user's prior, and the family with a width that stands for it in charts."""

    word: str
    prior: Prior
    parameters: tuple[float, ...]
    chance: float
    detail: str = ""

    @property
    def words(self) -> str:
        values = (*self.parameters, self.chance)
        named = zip(self.prior.parameters, map(as_typed, values), strict=False)
        detail = self.detail or ", ".join(map(" ".join, named)).replace("value", "at")
        name = self.word.replace("cauchy", "Cauchy") + " prior"
        if self.word == "logistic":
            name += " on the log odds"
        return f"{name} ({detail})" if detail else name

    @property
    def for_paper(self) -> str:
        return without_keywords(
            self.words.replace("centre", "mode") if self.word == "peaked" else self.words
        )

    @property
    def form(self) -> int | None:
        """None if no formula can state it, for a formula reads 0 as a parameter left out."""
        return 0 if self.word != "drawn" and all(self.parameters) else None

    @property
    def short(self) -> str:
        return " ".join([self.word, ", ".join(map(as_typed, self.parameters))]).strip()

    @property
    def family(self) -> Any:
        # The uniform prior has no width of its own, but it is the widest peaked one.
        return type(self.prior) if self.prior.has_width else Peaked

    @property
    def width(self) -> float | None:
        if isinstance(self.prior, Uniform):
            return float(Peaked.max_width)
        return self.parameters[0] if self.prior.has_width else None

    @property
    def centre(self) -> float | None:
        return self.parameters[1] if self.prior.has_width and len(self.parameters) > 1 else None

    @property
    def noun(self) -> str:
        name = {"peaked": "peaked (beta)", "cauchy": "Cauchy"}.get(self.family.word)
        return f"{self.family.parameters[0]} of the {name or self.family.word} prior"

    @property
    def widest(self) -> float:
        return float(min(self.family.max_width, 10 if self.word == "logistic" else 1))

    def error(self, trials: float) -> float:
        """The standard error under chance, on the scale of the width."""
        variance = self.chance * (1 - self.chance)
        return math.sqrt((1 / variance if self.word == "logistic" else variance) / max(trials, 1))

    def narrowest(self, trials: float) -> float:
        return max(min(self.error(trials) / 3, self.widest / 100), 1e-50)

    def widened(self, widths: Floats) -> Prior:
        prior: Prior = self.family(widths, self.centre)
        return prior


class RatePriorInputs:
    """`extra` words join the drop-down, and are the study's own to interpret."""

    def __init__(
        self,
        default: str = "uniform",
        width: float | None = None,
        *,
        suffix: str = "",
        extra: Sequence[str] = (),
    ) -> None:
        label = f"Prior{suffix.replace('_', ' ')} on the rate"
        hint = "The rates that an effect would give."
        unused = "Not used by this prior."
        self.word = Input(f"prior{suffix}", label, hint, Choice((*PRIORS, *extra)), default)
        self.first = Input(f"prior_width{suffix}", "   its width", unused, NOT_NEGATIVE, width)
        self.second = Input(f"prior_centre{suffix}", "   its centre", unused, NOT_NEGATIVE)
        self.all: tuple[Input[Any], ...] = (self.word, self.first, self.second)

    def read(self, given: UserInputs, chance: float) -> RatePrior:
        word = given[self.word]
        family, values = PRIORS[word], []
        # A preset width belongs to the preset prior alone.
        read = given.get if word == given.preset(self.word) else given.typed
        entries = list(zip((self.first, self.second), family.parameters, strict=False))
        for entry, parameter in entries:
            hint = "How far from chance to expect the rate." if family.has_width else "Above 0."
            hint = "Blank centres it on chance." if parameter == _CENTRE else hint
            given.describe(entry, f"   its {parameter}", hint)
        for entry, parameter in entries:
            if (value := read(entry)) is not None:
                values.append(value)
            elif parameter != _CENTRE:
                raise BadInput(entry, f"The {word} prior needs its {parameter}.")
        try:
            return RatePrior(word, family(*values), tuple(values), chance)
        except InputError as problem:
            raise BadInput(self.first, str(problem).partition("'s ")[2] or str(problem)) from None
