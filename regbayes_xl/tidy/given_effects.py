"""Effects that a table states, put on the scale of the analysis with their standard errors."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from scipy.special import ndtri

from regbayes.numerics.arrays import Floats
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import effect_sizes, survey
from regbayes_xl.tidy.choices import Answer, Question, Role, setting
from regbayes_xl.tidy.doubts import settle_doubt
from regbayes_xl.tidy.effect_columns import (
    EFFECT,
    LOWER,
    MEASURE,
    RATIOS,
    SCALE,
    SE,
    SIZE,
    SIZES,
    UPPER,
    VARIANCE,
    header_says,
    measure_named,
)
from regbayes_xl.tidy.study_rows import complete_rows, has_columns, keep_studies, take_columns
from regbayes_xl.tidy.sums import rounding
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import plain, row_list

_MEANINGS: Final = {
    "smd": "standardised mean differences, such as d or g",
    "correlation": "correlations",
    **{measure: f"{kind} ratios, or their logarithms" for measure, kind in RATIOS.items()},
    "raw": "in units of their own",
}
_WITH_SE: Final = {
    "correlation": "correlations, as Fisher's z",
    **{measure: f"log {kind} ratios" for measure, kind in RATIOS.items()},
}

SPREADS: Final = ((SE,), (VARIANCE,), (LOWER, UPPER))


def _effect_column(table: Table) -> int:
    if EFFECT.name not in table.used:
        found = [at for at in table.candidates(EFFECT) if survey.is_numeric(table, at)]
        if not found and has_columns(
            table, (LOWER, UPPER)
        ):  # RevMan Web heads every effect "Mean".
            found = [at for at in table.free() if plain(table.headers[at]) == "mean"]
        if len(found) != 1:
            cause = "More than one column could be the effect" * bool(found)
            spreads = {at for spread in SPREADS for r in spread for at in table.candidates(r)}
            rest = [at for at in survey.measures(table) if at not in spreads]
            raise table.which(EFFECT, found or rest, cause)
        table.used[EFFECT.name] = found[0]
    return table.used[EFFECT.name]


def _spread_roles(table: Table, measure: str, scale: str) -> Sequence[Role]:
    known: list[Sequence[Role]] = list(SPREADS)
    if scale == "plain":
        # A ratio's standard error may be its own or its logarithm's; an interval is plain.
        known = [(SIZE,)] * (measure == "correlation") + [known[2], *known[:2]]
    elif measure in ("correlation", ""):
        known.append((SIZE,))
    known.append(SIZES)
    chosen = [roles for roles in [*known, (SIZE,)] if any(map(table.is_chosen, roles))]
    found = chosen or [
        r for r in known if has_columns(table, r) or (r is SIZES and all(map(table.candidates, r)))
    ]
    if found:
        return found[0]
    among = survey.measures(table)
    among = [
        at
        for at in among
        if not (table.loosely(at) < 0).any() and plain(table.headers[at]) != "year"
    ]
    if not among:
        raise UserError(
            "The table has no column for each effect's standard error, variance or interval. "
            'Add one headed "se".'
        )
    variances = [
        Answer("column", VARIANCE.name, table.name(at), f"take variances from {table.shown(at)}")
        for at in among[:3]
    ]
    raise table.which(SE, among[:3], others=variances)


def given_effects(table: Table) -> tuple[Floats, Floats, str]:
    effect = _effect_column(table)
    told, scale = header_says(table.headers[effect])
    if not told:
        told, scale = measure_named(table)
    measure = table.option(MEASURE) or told
    if measure == "raw" and told in ("log-risk", "log-hazard"):
        measure = told  # Workbooks of format 2 have no other word for these.
    if told and measure != told and measure != "raw":
        raise UserError(f"The column {table.shown(effect)} holds {told} effects, not {measure}.")
    scale = table.option(SCALE) or (scale if measure == told else "")
    if measure in RATIOS and not scale and _has_ratio_intervals(table, effect):
        scale = "plain"
    roles = _spread_roles(table, measure, scale)
    columns = [effect, *take_columns(table, roles)]
    keep_studies(table, columns, [])
    effects, *spread = complete_rows(table, [EFFECT, *roles])
    if not measure:
        possible = {SIZE: ["correlation"], SIZES[0]: ["smd"]}.get(roles[0], list(_MEANINGS))
        if (np.abs(effects) > 5).any() or (len(spread) == 2 and _is_lopsided(effects, *spread)):
            possible.sort(key=lambda each: each not in (RATIOS if effects.min() > 0 else ["raw"]))
        meanings = _MEANINGS | (_WITH_SE if roles[0] in (SE, VARIANCE) else {})
        raise Question(
            f"The header {table.shown(effect)} does not say what kind of effect it holds, and the "
            "prior depends on that.",
            [setting(MEASURE, each, f"the effects are {meanings[each]}") for each in possible],
        )
    if measure == "smd" or (measure == "raw" and scale != "plain"):
        scale = "transformed"
    scale = scale or _scale(table, measure, roles, effects, spread)
    effects, ses = _on_scale(table, measure, scale, roles, effects, spread)
    keep = _without_pooled(table, effects, ses)
    return effects[keep], ses[keep], measure


def _has_ratio_intervals(table: Table, effect: int) -> bool:
    """RevMan gives a ratio and its interval beside the standard error of its logarithm."""
    limits = [at for role in (LOWER, UPPER) for at in table.candidates(role)[:1]]
    values = np.array([table.loosely(at) for at in (effect, *limits)])
    values = values[:, np.nan_to_num(values).all(axis=0) & (np.abs(values) < 1e150).all(axis=0)]
    return len(limits) == 2 and values.size > 0 and _is_lopsided(*values)


def _is_lopsided(effects: Floats, lower: Floats, upper: Floats) -> bool:
    """Whether intervals are those of ratios: even about the effect only in logarithms."""
    if min(lower.min(), effects.min()) <= 0 or (upper <= lower).any():
        return False
    plain_skew = np.abs(upper + lower - 2 * effects) / (upper - lower)
    log_skew = np.abs(np.log(upper) + np.log(lower) - 2 * np.log(effects))
    log_skew /= np.maximum(np.log(upper) - np.log(lower), 1e-15)
    return bool(log_skew.mean() < plain_skew.mean() / 2)


def _scale(
    table: Table, measure: str, roles: Sequence[Role], effects: Floats, spread: list[Floats]
) -> str:
    """Whether effects under a header that does not say are plain, or already transformed."""
    numbers = np.concatenate([effects, *(spread if roles[0] is LOWER else [])])
    header = plain(table.headers[table.used[EFFECT.name]])
    is_ratio = measure in RATIOS
    if (numbers <= 0).any() if is_ratio else (np.abs(numbers) >= 1).any():
        return "transformed"
    if is_ratio and roles[0] is LOWER and _is_lopsided(effects, *spread):
        return "plain"
    if roles[0] is SIZE:
        return "plain"
    words = "Pearson's r", "Fisher's z"
    if is_ratio:
        words = f"{RATIOS[measure]} ratios", f"log {RATIOS[measure]} ratios"
    if roles[0] in (SE, VARIANCE):
        # A standard error belongs to the scale of the analysis.
        could_be_ratios = is_ratio and len(effects) > 3 and header not in ("yi", "te")
        (table.warnings if could_be_ratios else table.notes).append(
            f"The effects were taken for {words[1]}. If they are {words[0]}, set scale to plain."
        )
        return "transformed"
    raise Question(
        f"The column {table.shown(table.used[EFFECT.name])} could hold {words[0]} or {words[1]}.",
        [
            setting(SCALE, word, f"it holds {what}")
            for word, what in zip(SCALE.words, words, strict=True)
        ][::-1],
    )


def _on_scale(
    table: Table,
    measure: str,
    scale: str,
    roles: Sequence[Role],
    effects: Floats,
    spread: list[Floats],
) -> tuple[Floats, Floats]:
    columns = [table.used[role.name] for role in (EFFECT, *roles)]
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
    if roles[0] is SIZE:
        if measure != "correlation":
            raise UserError("A size alone gives the standard error only of a correlation.")
        table.refuse(spread[0] < 4, columns[1], "is too few: a correlation needs 4 pairs here.")
        return centre, 1 / np.sqrt(spread[0] - 3)
    for values, at in zip(spread, columns[1:], strict=True):
        table.refuse(values <= 0, at, "must be above 0.")
    if roles[0] is SIZES[0]:
        if measure != "smd":
            raise UserError("Two groups' sizes give the standard error only of d or g.")
        table.notes.append("Standard errors come from the effects and the groups' sizes.")
        return centre, effect_sizes.standardised_se(centre, *spread)
    ses = spread[0] if roles[0] is SE else np.sqrt(spread[0])
    if is_ratio:
        if not re.search("log|ln", plain(table.headers[columns[1]])):
            table.warnings.append(
                f"The column {table.shown(columns[1])} was taken to describe the logarithms."
            )
        return centre, ses
    return centre, ses / (1 - effects**2) if is_r else ses


def _without_pooled(table: Table, effects: Floats, ses: Floats) -> np.ndarray:
    """A pooled row has the weighted mean of the others, and their joint precision."""
    rows, weights = table.kept, (ses.min() / ses) ** 2
    slack = 2 * min(map(rounding, table.loosely(table.used[EFFECT.name])[:50]))
    for at in (0, len(table) - 1) if len(table) > 3 else ():
        rest = np.arange(len(table)) != at
        total = weights[rest].sum()
        if abs(total / max(weights[at], 1e-300) - 1) < 0.05 and abs(
            effects[at] - weights[rest] @ effects[rest] / total
        ) < min(0.1 * ses[at], slack):
            cause = f"Row {table.row_number(at)} equals the other rows pooled."
            settle_doubt(table, ~rest, cause, "a summary of studies", "a study")
            break
    return np.isin(rows, table.kept)
