"""The inputs that choose a prior on an effect, which may be informed."""

from dataclasses import dataclass
from typing import Any, Final

from regbayes import PRIORS, Prior, StudentT
from regbayes.numerics.arrays import Floats
from regbayes_xl.studies.frame.inputs import NUMBER, POSITIVE, BadInput, Choice, Input
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.wording import about, as_typed

DEFAULT_WIDTH: Final = 0.5**0.5
STANDARDISED: Final = "standardised effect"
_NAMES: Final = {
    "cauchy": ("Cauchy", "scale"),
    "normal": ("normal", "SD"),
    "t": ("t", "scale"),
    "window": ("uniform", "half-width"),
}


@dataclass(frozen=True)
class EffectPrior:
    word: str
    width: float
    centre: float = 0.0
    df: float | None = None

    def widened(self, width: Floats | float) -> Prior:
        if self.df:
            return StudentT(width, self.centre, df=self.df)
        family: Any = PRIORS[self.word]
        prior: Prior = family(width, self.centre)
        return prior

    @property
    def prior(self) -> Prior:
        return self.widened(self.width)

    @property
    def noun(self) -> str:
        name, width = _NAMES[self.word]
        return f"{width} of the {name} prior"

    def on(self, quantity: str) -> str:
        name, width = _NAMES[self.word]
        details = [f"{width} {about(self.width, 3 if self.width == DEFAULT_WIDTH else 4)}"]
        details += [f"centre {as_typed(self.centre)}"] if self.centre else []
        details += [f"{as_typed(self.df)} degrees of freedom"] if self.df else []
        return f"{name} prior on the {quantity} ({', '.join(details)})"


class EffectPriorInputs:
    def __init__(self, width_hint: str, *extra: str) -> None:
        shapes = Choice(("cauchy", "normal", "t", *extra))
        self.word = Input(
            "prior", "Prior on the effect", "Its shape, if there is an effect.", shapes
        )
        self.width = Input("prior_width", "   its width", width_hint, POSITIVE)
        self.centre = Input("prior_centre", "   its centre", "For an informed prior.", NUMBER, 0.0)
        self.df = Input("prior_df", "   its degrees of freedom", "For the t prior only.", POSITIVE)
        self.all: tuple[Input[Any], ...] = (self.word, self.width, self.centre, self.df)

    def read(
        self, given: UserInputs, width: float | None = DEFAULT_WIDTH, word: str = "cauchy"
    ) -> EffectPrior:
        """With no default `width`, the user must give one."""
        word = given.otherwise(self.word, word)
        if width is None and not given.has(self.width):
            raise BadInput(self.width, "Type the size of effect that you would expect.")
        df = given.need(self.df, "The t prior needs this.") if word == "t" else None
        return EffectPrior(word, given.otherwise(self.width, width or 0), given[self.centre], df)
