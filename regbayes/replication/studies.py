"""Two normal estimates of one effect."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.numerics.arrays import Floats, Rows
from regbayes.numerics.places import place
from regbayes.numerics.quadrature import Feature


@dataclass(frozen=True)
class Studies(Rows):
    original: Floats
    original_se: Floats
    replication: Floats
    replication_se: Floats

    @property
    def discord(self) -> Feature:
        """The bias that the two studies suggest, and its standard error."""
        return Feature(
            place(self.original, -self.replication), np.hypot(self.original_se, self.replication_se)
        )

    @property
    def pooled(self) -> tuple[Floats, Floats]:
        """The effect and its standard error, if neither study is biased."""
        error = self.original_se / np.hypot(1, self.original_se / self.replication_se)
        return self.pooled_z(self.original, self.original_se) * error, error

    def pooled_z(self, corrected: Floats, corrected_se: Floats) -> Floats:
        ratio = corrected_se / self.replication_se
        return (
            corrected / corrected_se + ratio * self.replication / self.replication_se
        ) / np.hypot(1, ratio)


def two_studies(
    original: ArrayLike, original_se: ArrayLike, replication: ArrayLike, replication_se: ArrayLike
) -> Studies:
    first = checks.estimate("original", original, "original_se", original_se)
    second = checks.estimate("replication", replication, "replication_se", replication_se)
    checks.paired(*first, *second)
    return Studies(*first, *second)
