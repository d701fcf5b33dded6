"""The inputs that many studies ask for."""

from typing import Final

from regbayes import Side
from regbayes.sides import as_side
from regbayes_xl.studies.frame.inputs import PROBABILITY, Choice, Input, Number, choice
from regbayes_xl.studies.frame.template import Group

_SIDES: Final = Choice(tuple(side.value for side in Side), lambda typed: as_side(typed).value)
_ABOVE_1: Final = Number("Type a number above 1.", low=1, strictly=True)

SHOW: Final = choice(
    "show", "Show the factor as", "BF01 is for the null; BF10 against it.", ("BF01", "BF10")
)
PRIOR_PROB: Final = Input(
    "prior_prob",
    "P(null) before the data",
    "It does not affect the Bayes factor.",
    PROBABILITY,
    0.5,
)
READING: Final = Group("Reading the result", [SHOW, PRIOR_PROB])
THRESHOLD: Final = Input(
    "threshold", "Evidence threshold", "10 means 10 to 1, either way.", _ABOVE_1, 10.0
)
POWER: Final = Input("power", "Power", "How sure you want to be of reaching it.", PROBABILITY, 0.8)


def side_input(hint: str = "two: either sign. greater, less: one sign.") -> Input[str]:
    return Input("side", "Side", hint, _SIDES, "two")


def alpha_input(hint: str) -> Input[float]:
    return Input("alpha", "Significance level", hint, PROBABILITY, 0.05)
