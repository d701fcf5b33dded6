"""A design's means: of its cells, and of each factor's levels."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from regbayes.linear.design import Design, shape_of
from regbayes.numerics.arrays import Floats, Index


class Groups(NamedTuple):
    """A group of one has an SD of 0."""

    sizes: Floats
    means: Floats
    sds: Floats

    @property
    def margins(self) -> Floats:
        """Half of each mean's own 95% interval, under a flat prior."""
        return np.asarray(
            stdtrit(np.maximum(self.sizes - 1, 1), 0.975) * self.sds / np.sqrt(self.sizes)
        )


def summarised(scores: Floats, codes: Index) -> Groups:
    sizes, shifted = np.bincount(codes).astype(float), scores - scores[0]
    means = np.bincount(codes, shifted) / sizes
    squares = np.bincount(codes, (shifted - means[codes]) ** 2)
    return Groups(sizes, scores[0] + means, np.sqrt(squares / np.maximum(sizes - 1, 1)))


class Cells(NamedTuple):
    """Cells are numbered over all the factors in their order, the last changing fastest."""

    of_scores: Index  # The cell of each of the design's scores, row by row.
    groups: Groups
    margins: Floats  # With repeated measures, those of Morey (2008).
    adjusted: Floats  # The means, as they would be at the covariates' means.


def cells_of(design: Design) -> Cells:
    scores, shape = design.scores, shape_of(design.factors)
    order = np.argsort([factor.within for factor in design.factors], kind="stable")
    numbers = np.arange(prod(shape)).reshape(shape).transpose(order).reshape(-1, scores.shape[1])
    cells = numbers[design.groups].ravel()
    groups = summarised(scores.ravel(), cells)
    margins, repeats = groups.margins, scores.shape[1]
    if repeats > 1:
        centred = scores - scores.mean(axis=1, keepdims=True)
        margins = summarised(centred.ravel(), cells).margins * np.sqrt(repeats / (repeats - 1))
    adjusted = summarised(without_covariates(design).ravel(), cells).means
    return Cells(cells, groups, margins, adjusted)


def within_groups(columns: Floats, groups: Index) -> Floats:
    """Each column less its groups' means."""
    return np.column_stack([x - summarised(x, groups).means[groups] for x in columns.T])


def without_covariates(design: Design) -> Floats:
    """The scores, as they would be at the covariates' means."""
    if not design.covariate_names:
        return design.scores
    standard = (design.covariates - design.covariates.mean(axis=0)) / design.covariates.std(axis=0)
    centred = within_groups(np.column_stack([standard, design.scores.mean(axis=1)]), design.groups)
    slopes = np.linalg.lstsq(centred[:, :-1], centred[:, -1:])[0]
    return np.asarray(design.scores - standard @ slopes)


def level_means(design: Design, cell_means: Floats, factor: int) -> Floats:
    """Every cell counts equally, whatever its size."""
    table = np.moveaxis(cell_means.reshape(shape_of(design.factors)), factor, 0)
    return np.asarray(table.reshape(len(table), -1).mean(axis=1))


def levels_of_participants(design: Design, factor: int) -> Index:
    """For a factor between participants."""
    position = design.between.index(design.factors[factor])
    return np.asarray(np.unravel_index(design.groups, shape_of(design.between))[position])


def participants_means(design: Design, kept: Sequence[int]) -> Floats:
    """A row for each participant, and an axis for each of these within factors."""
    table = design.scores.reshape(-1, *shape_of(design.within))
    axes = [1 + design.within.index(design.factors[factor]) for factor in kept]
    table = np.moveaxis(table, axes, range(1, 1 + len(axes)))
    return np.asarray(table.mean(axis=tuple(range(1 + len(axes), table.ndim))))
