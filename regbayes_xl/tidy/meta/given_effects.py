"""Effects that a table states, put on the scale of the analysis with their standard errors."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from scipy.special import ndtri

from regbayes.effects import sizes
from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy.meta.columns import (
    EFFECT,
    LOWER,
    MEASURE,
    RATIOS,
    SCALE,
    SE,
    SIZE,
    SIZES,
    UPPER,
    measure_told,
)
from regbayes_xl.tidy.meta.study_rows import study_numbers, without_pooled
from regbayes_xl.tidy.reading.text import plain, row_list
from regbayes_xl.tidy.slots.roles import Role
from regbayes_xl.tidy.slots.selection import Selection

MEASURES: Final = {
    "smd": "standardised mean differences, such as d or g",
    "correlation": "correlations",
    **{measure: f"{kind} ratios, or their logarithms" for measure, kind in RATIOS.items()},
    "raw": "in units of their own",
}


def given_effects(table: Selection, roles: Sequence[Role]) -> tuple[Floats, Floats, str]:
    """`roles` are those that give the standard error."""
    (effect,) = table.columns(EFFECT)
    told, scale = measure_told(table, effect)
    effects, *spread = study_numbers(table, [EFFECT, *roles])
    measure = table.option(MEASURE) or told or _asked_measure(table, roles, effects)
    if measure == "raw" and told in ("log-risk", "log-hazard"):
        measure = told  # Workbooks of format 2 have no other word for these.
    if told and measure not in (told, "raw"):
        raise UserError(f"The column {table.shown(effect)} holds {told} effects, not {measure}.")
    scale = table.option(SCALE) or (scale if measure == told or not told else "")
    if measure == "smd" or (measure == "raw" and scale != "plain"):
        scale = "transformed"
    scale = scale or _scale(table, measure, roles, effects, spread)
    effects, ses = _on_scale(table, measure, scale, roles, effects, spread)
    return *without_pooled(table, effect, effects, ses), measure


def _asked_measure(table: Selection, roles: Sequence[Role], effects: Floats) -> str:
    possible = {SIZE: ["correlation", "smd"], SIZES[0]: ["smd"]}.get(roles[0], list(MEASURES))
    if roles[0] is SIZE and np.abs(effects).max() >= 1:
        possible = ["smd"]
    if roles[0] is LOWER and has_ratio_intervals(table, table.slots[EFFECT.name][0]):
        possible.sort(key=lambda each: each not in RATIOS)
    elif np.abs(effects).max() > 5:
        possible.sort(key=lambda each: each != "raw")
    cause = (
        f"The header {table.shown(table.slots[EFFECT.name][0])} does not say what kind of effect "
        "it holds, and the prior depends on that."
    )
    return table.settle(MEASURE, cause, {each: MEASURES[each] for each in possible})


def has_ratio_intervals(table: Selection, effect: int) -> bool:
    """Whether the intervals are even about the effects only in logarithms, as a ratio's are."""
    limits = [
        at for role in (LOWER, UPPER) for at in (table.columns(role) or table.usual(role))[:1]
    ]
    found = np.array([table.loosely(at) for at in (effect, *limits)])
    found = found[:, np.nan_to_num(found).all(axis=0) & (np.abs(found) < 1e150).all(axis=0)]
    if len(limits) < 2 or not found.size or found.min() <= 0 or (found[2] <= found[1]).any():
        return False

    def skew(effects: Floats, lower: Floats, upper: Floats) -> float:
        return float(
            (np.abs(upper + lower - 2 * effects) / np.maximum(upper - lower, 1e-15)).mean()
        )

    return skew(*np.log(found)) < skew(*found) / 2


def _scale(
    table: Selection, measure: str, roles: Sequence[Role], effects: Floats, spread: list[Floats]
) -> str:
    """Whether effects under a header that does not say are plain, or already transformed."""
    (effect,) = table.columns(EFFECT)
    numbers = np.concatenate([effects, *(spread if roles[0] is LOWER else [])])
    is_ratio = measure in RATIOS
    if (numbers <= 0).any() if is_ratio else (np.abs(numbers) >= 1).any():
        return "transformed"
    if has_ratio_intervals(table, effect) if is_ratio else roles[0] is SIZE:
        return "plain"
    words = "Pearson's r", "Fisher's z"
    if is_ratio:
        words = f"{RATIOS[measure]} ratios", f"log {RATIOS[measure]} ratios"
    cause = f"The column {table.shown(effect)} could hold {words[0]} or {words[1]}."
    return table.settle(
        SCALE, cause, {"transformed": f"it holds {words[1]}", "plain": f"it holds {words[0]}"}
    )


def _on_scale(
    table: Selection,
    measure: str,
    scale: str,
    roles: Sequence[Role],
    effects: Floats,
    spread: list[Floats],
) -> tuple[Floats, Floats]:
    columns = table.columns(EFFECT, *roles)
    is_r, is_ratio = (
        scale == "plain" and (measure == "correlation") == each for each in (True, False)
    )

    def transformed(values: Floats, at: int) -> Floats:
        if is_r:
            table.refuse(np.abs(values) >= 1, at, "is not between -1 and 1, as a correlation is.")
            return np.arctanh(values)
        if is_ratio:
            table.refuse(values <= 0, at, "is not above 0, as a ratio is.")
            return np.log(values)
        return values

    centre = transformed(effects, columns[0])
    if is_r or is_ratio:
        table.notes.append(f"Effects were turned into {'Fisher’s z' if is_r else 'logarithms'}.")
    if roles[0] is LOWER:
        table.refuse(spread[1] <= spread[0], columns[2], "is not above the lower limit.")
        outside = (effects < spread[0]) | (effects > spread[1])
        table.refuse(outside, columns[0], "lies outside its own interval.")
        lower, upper = map(transformed, spread, columns[1:])
        stated = re.search(r"\b(80|90|99)\b", plain(table.headers[columns[1]]))
        level = int(stated[1]) if stated else 95
        table.notes.append(f"Standard errors come from the intervals, taken as {level}%.")
        if (uneven := np.abs(upper + lower - 2 * centre) > 0.3 * (upper - lower)).any():
            table.warnings.append(
                f"The effect is far from the middle of its interval in "
                f"{row_list(table.row_numbers(uneven))}. Check the numbers and the measure."
            )
        return centre, (upper - lower) / (2 * ndtri(0.5 + level / 200))
    if roles[0] is SIZE and measure == "smd":
        table.refuse(spread[0] < 4, columns[1], "is too few for two groups.")
        table.notes.append(
            "Each size was taken for two equal groups, which gives the standard error."
        )
        return centre, sizes.standardised_se(centre, spread[0] / 2, spread[0] / 2)
    if roles[0] is SIZE:
        if measure != "correlation":
            raise UserError("A size alone gives the standard error only of a correlation, d or g.")
        table.refuse(spread[0] < 4, columns[1], "is too few: a correlation needs 4 pairs here.")
        return centre, 1 / np.sqrt(spread[0] - 3)
    for values, at in zip(spread, columns[1:], strict=True):
        table.refuse(values <= 0, at, "must be above 0.")
    if roles[0] is SIZES[0]:
        if measure != "smd":
            raise UserError("Two groups' sizes give the standard error only of d or g.")
        table.notes.append("Standard errors come from the effects and the groups' sizes.")
        return centre, sizes.standardised_se(centre, *spread)
    ses = spread[0] if roles[0] is SE else np.sqrt(spread[0])
    if is_ratio:
        if not re.search("log|ln", plain(table.headers[columns[1]])):
            table.warnings.append(
                f"The column {table.shown(columns[1])} was taken to describe the logarithms."
            )
        return centre, ses
    return centre, ses / (1 - effects**2) if is_r else ses
