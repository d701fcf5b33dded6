"""From raw rows to one score for each participant and cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes.errors import InputError, KindError
from regbayes.linear import columns
from regbayes.linear.columns import Categories, Labels
from regbayes.numerics.arrays import Floats, Index

MAX_FACTORS: Final = 4
MAX_CELLS: Final = 400
# Groups that are unequal, or have covariates, cost far more. By the factors between participants.
MAX_UNEQUAL_GROUPS: Final = {2: 200, 3: 200, 4: 81}
MAX_GROUPS_WITH_COVARIATES: Final = 54
# By the number of factors. Each covariate doubles the number of models.
MAX_COVARIATES: Final = {1: 6, 2: 5, 3: 3, 4: 1}


class Factor(NamedTuple):
    name: str
    levels: Sequence[str]
    within: bool


@dataclass(frozen=True, eq=False)
class Design:
    """Cells are numbered with the last factor changing fastest."""

    factors: tuple[Factor, ...]
    scores: Floats  # A row for each participant, and a column for each within cell.
    groups: Index  # Each participant's between cell.
    covariate_names: tuple[str, ...]
    covariates: Floats  # A row for each participant.
    left_out: tuple[str, ...] = ()  # The participants who lack a cell.
    averaged: bool = False  # Whether some score is the mean of several rows.

    @property
    def between(self) -> list[Factor]:
        return [factor for factor in self.factors if not factor.within]

    @property
    def within(self) -> list[Factor]:
        return [factor for factor in self.factors if factor.within]


def shape_of(factors: Sequence[Factor]) -> tuple[int, ...]:
    return tuple(len(factor.levels) for factor in factors)


def cell_name(factors: Sequence[Factor], cell: int) -> str:
    codes = np.unravel_index(cell, shape_of(factors))
    parts = zip(factors, codes, strict=True)
    return " and ".join(f"{factor.name} = {factor.levels[int(code)]}" for factor, code in parts)


def read_design(
    score: ArrayLike,
    factors: Mapping[str, Labels],
    participant: Labels | None,
    covariates: Mapping[str, ArrayLike],
) -> Design:
    scores = columns.numbers("score", score)
    rows = len(scores)
    _require_names(factors, covariates)
    labelled = {name: columns.categories(name, labels, rows) for name, labels in factors.items()}
    _require_levels(labelled)
    measured = np.empty((rows, len(covariates)))
    for position, (name, values) in enumerate(covariates.items()):
        measured[:, position] = columns.numbers(name, values, rows)

    if participant is None:
        own = tuple(Factor(name, each.levels, within=False) for name, each in labelled.items())
        groups = _cells(own, labelled, rows)
        design = Design(own, scores[:, None], groups, tuple(covariates), measured)
    else:
        people = columns.categories("participant", participant, rows)
        design = _by_participant(scores, labelled, people, tuple(covariates), measured)
    return design


def _require_names(factors: Mapping[str, Labels], covariates: Mapping[str, ArrayLike]) -> None:
    if not isinstance(factors, Mapping) or not isinstance(covariates, Mapping) or not factors:
        raise KindError('Give factors and covariates by name, as in {"dose": [1, 1, 2, 2]}.')
    if len(factors) > MAX_FACTORS:
        raise InputError(f"There are {len(factors)} factors; the limit is {MAX_FACTORS}.")
    if len(covariates) > (most := MAX_COVARIATES[len(factors)]):
        raise InputError(
            f"There are {len(covariates)} covariates; with {len(factors)} "
            f"{'factor' if len(factors) == 1 else 'factors'} the limit is {most}."
        )
    for name in covariates:
        if name in factors:
            raise KindError(f"{name} cannot be both a factor and a covariate.")


def _require_levels(labelled: Mapping[str, Categories]) -> None:
    for name, (levels, _) in labelled.items():
        if len(levels) < 2:
            raise InputError(f"{name} has only one level, {levels[0]}. A factor needs two or more.")
    if (cells := prod(len(each.levels) for each in labelled.values())) > MAX_CELLS:
        sizes = " and ".join(f"{name} has {len(each.levels):,}" for name, each in labelled.items())
        raise InputError(
            f"The design has {cells:,} cells, as {sizes} levels; the limit is {MAX_CELLS}. "
            "A measurement belongs among the covariates."
        )


def _cells(factors: Sequence[Factor], labelled: Mapping[str, Categories], rows: int) -> Index:
    cells = np.zeros(rows, np.intp)
    for factor in factors:
        cells = cells * len(factor.levels) + labelled[factor.name].codes
    return cells


def _by_participant(
    scores: Floats,
    labelled: Mapping[str, Categories],
    people: Categories,
    covariate_names: tuple[str, ...],
    measured: Floats,
) -> Design:
    factors = tuple(
        Factor(name, each.levels, _is_within(name, each, people)) for name, each in labelled.items()
    )
    within = [factor for factor in factors if factor.within]
    count, width = len(people.levels), prod(shape_of(within))
    cells = _cells(within, labelled, len(scores))
    slots = people.codes * width + cells
    counts = np.bincount(slots, minlength=count * width).reshape(count, width)
    complete = (counts > 0).all(axis=1)
    if not complete.any():
        rarest = int((counts > 0).sum(axis=0).argmin())
        raise InputError(
            f"No participant has a score in every cell. Only {(counts[:, rarest] > 0).sum():,} of "
            f"{count:,} have one for {cell_name(within, rarest)}."
        )

    def cell_means(column: Floats) -> Floats:
        totals = np.bincount(slots, column - column[0], count * width).reshape(count, width)
        means: Floats = column[0] + totals[complete] / counts[complete]
        return means

    covariates = np.empty((complete.sum(), len(covariate_names)))
    for position, name in enumerate(covariate_names):
        means = cell_means(measured[:, position])
        if np.ptp(means, axis=1).max() > 1e-9 * np.ptp(means):
            raise InputError(
                f"The covariate {name} changes from one of a participant's cells to another. "
                "With repeated measures, a covariate needs one value for each participant."
            )
        covariates[:, position] = means[:, 0]
    groups = np.empty(count, np.intp)
    groups[people.codes] = _cells([f for f in factors if not f.within], labelled, len(scores))
    left_out = tuple(people.levels[at] for at in np.flatnonzero(~complete).tolist())
    averaged = bool(counts[complete].max() > 1)
    return Design(
        factors,
        cell_means(scores),
        groups[complete],
        covariate_names,
        covariates,
        left_out,
        averaged,
    )


def _is_within(name: str, column: Categories, people: Categories) -> bool:
    some_level = np.empty(len(people.levels), np.intp)
    some_level[people.codes] = column.codes
    changing = np.flatnonzero(np.bincount(people.codes, some_level[people.codes] != column.codes))
    # A mistyped group would otherwise leave out everyone but the participants who have it.
    if 0 < len(changing) < len(people.levels) / 2:
        named = ", ".join(people.levels[at] for at in changing[:5].tolist())
        raise InputError(
            f"{name} changes within {len(changing):,} of the {len(people.levels):,} participants "
            f"({named}{', ...' if len(changing) > 5 else ''}), and not within the rest, so it is "
            "neither between nor within participants. Mend or leave out some rows."
        )
    return len(changing) > 0


def require_enough(design: Design) -> None:
    cells = prod(shape_of(design.between))
    counts = np.bincount(design.groups, minlength=cells)
    if not counts.all():
        after = " once those who lack a cell are left out" if design.left_out else ""
        raise InputError(
            f"There is an empty cell: nobody has {cell_name(design.between, int(counts.argmin()))}"
            f"{after}. Every combination of levels needs scores. Leave out a level or a factor."
        )
    if design.covariate_names and cells > MAX_GROUPS_WITH_COVARIATES:
        raise InputError(
            f"The design has {cells} groups; with covariates the limit is "
            f"{MAX_GROUPS_WITH_COVARIATES}."
        )
    most = MAX_UNEQUAL_GROUPS.get(len(design.between), MAX_CELLS)
    if cells > most and counts.min() < counts.max():
        raise InputError(
            f"The design has {cells} unequal groups; with {len(design.between)} factors the limit "
            f"is {most}."
        )
    needed = cells + len(design.covariate_names) + 1
    if len(design.groups) < needed:
        what = "participants with every cell" if design.within else "scores"
        raise InputError(
            f"There are too few {what}: {len(design.groups):,}, where this design needs at least "
            f"{needed:,} to tell its effects from noise."
        )
