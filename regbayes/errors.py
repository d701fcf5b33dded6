"""What regbayes raises. Each error says which elements of an array it is about."""

import numpy as np
from numpy.typing import ArrayLike


class RegbayesError(Exception):
    """`rows` is true wherever the problem applies; the message describes the first such element.

    If one `argument` is at fault, the message begins with its name, and `fault` is the rest.
    """

    def __init__(self, fault: str, rows: ArrayLike = True, *, argument: str = "") -> None:
        super().__init__(f"{argument} {fault}" if argument else fault)
        self.argument, self.fault = argument, fault
        self.rows = np.asarray(rows, dtype=bool)


class InputError(RegbayesError, ValueError):
    """A number outside its range."""


class KindError(InputError):
    """Not a number, an unknown word, or shapes that do not pair up."""


class ConvergenceError(RegbayesError, ArithmeticError):
    """A calculation that did not reach its accuracy."""
