"""What each kind of analysis is given, once its table has been read."""

from dataclasses import dataclass
from typing import NamedTuple

from regbayes.numerics.arrays import Floats, Index
from regbayes_xl.tidy.choices import Account


class Factor(NamedTuple):
    """`name` is for reports, and `header` for scripts. `codes` index the `levels`, row by row."""

    name: str
    header: str
    levels: list[str]
    codes: Index


class Measure(NamedTuple):
    name: str
    header: str
    values: Floats


class Summaries(NamedTuple):
    """Each group's size, mean and SD. A group of one has an SD of 0."""

    sizes: Floats
    means: Floats
    sds: Floats


@dataclass(frozen=True)
class Factorial:
    """A long table, with one row for each participant in each of their cells.

    `score` is `Summaries` if the table held only those, and then the one factor has a row for each
    group. `participant` is None unless a factor varies within people, who may still lack a cell.
    `outcome` is empty if nothing names the score, as in a wide table.
    """

    outcome: str
    score: Floats | Summaries
    factors: list[Factor]
    participant: Factor | None
    covariates: list[Measure]
    account: Account


@dataclass(frozen=True)
class Predictors:
    """Complete rows, one for each participant. A category is a `Factor`."""

    outcome: Measure
    predictors: list[Measure | Factor]
    controls: list[Measure | Factor]
    account: Account


@dataclass(frozen=True)
class Measures:
    """One `x` with `y` is a pair, and has complete rows. Otherwise NaN marks a missing value.

    Several `xs` are each correlated with `y` or, if it is None, with each other.
    """

    xs: list[Measure]
    y: Measure | None
    account: Account
