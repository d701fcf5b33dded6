"""What the data say about a parameter, always relative to a chosen origin so nothing is huge."""

from abc import ABC, abstractmethod
from decimal import Decimal
from typing import ClassVar

import numpy as np

from regbayes.numerics.arrays import Floats, Rows, amend, floats
from regbayes.numerics.decimals import decimal, exactly, is_balanced
from regbayes.numerics.places import Place
from regbayes.numerics.quadrature import Feature


class Curve(Rows, ABC):
    """A likelihood over its value at an origin."""

    @abstractmethod
    def log_at(self, anchor: Place, offset: Floats) -> Floats:
        """The logarithm at anchor + offset."""


class Likelihood(Rows, ABC):
    support: ClassVar[tuple[float, float]] = (-np.inf, np.inf)

    @abstractmethod
    def feature(self) -> Feature: ...

    @abstractmethod
    def about(self, origin: Place) -> Curve: ...

    def summit(self) -> Place:
        """A point near the peak that can serve as an origin."""
        return self.feature().peak

    def log_ratio(self, origin: Place, target: Place) -> Floats:
        return self.about(origin).log_at(target, floats(0))


class Elementary(Likelihood):
    """A likelihood with a plain formula, which can be measured from any origin."""

    @abstractmethod
    def exact_log(self, x: Decimal) -> Decimal:
        """For a single row, up to a constant."""

    @abstractmethod
    def largest_term(self, origin: Place, target: Place) -> Floats: ...

    def log_ratio(self, origin: Place, target: Place) -> Floats:
        rounded = super().log_ratio(origin, target)
        balanced = is_balanced(self.largest_term(origin, target), rounded)
        return amend(rounded, balanced, exactly(_exact_log_ratio), self, origin, target)


def _exact_log_ratio(likelihood: Elementary, origin: Place, target: Place) -> Decimal:
    return likelihood.exact_log(decimal(target)) - likelihood.exact_log(decimal(origin))


class AboutZero(Likelihood, Curve):
    """A likelihood that is only ever measured from 0."""

    def about(self, origin: Place) -> Curve:
        return self
