"""ANOVA and regression from raw columns."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit

import regbayes
from regbayes.errors import InputError, KindError
from regbayes.linear.anova import Anova
from regbayes.linear.columns import one_width, prior_widths
from regbayes.linear.design import MAX_FACTORS
from regbayes.linear.regression import MAX_PREDICTORS, Regression
from regbayes.numerics.arrays import Floats
from regbayes_xl.cells.arguments import Argument, Kind, Layout
from regbayes_xl.cells.named_columns import Column
from regbayes_xl.formulas.common import BF01, choice
from regbayes_xl.formulas.linear_models import ANOVA_WIDTH, REGRESSION_WIDTH
from regbayes_xl.formulas.registry import formula

Columns = tuple[Column, ...]

_MAX_CASES = 500
_MAX_MODELS_TIMES_WIDTHS = 2000


def _columns(name: str, help: str, kind: Kind = Kind.NUMBER, *, optional: bool = False) -> Argument:
    return Argument(name, help, kind, optional=optional, data_set=True, layout=Layout.NAMED)


_ANOVA = (
    _columns("score", "A column of scores, with its header."),
    _columns("factors", f"Up to {MAX_FACTORS} columns of labels, with their headers.", Kind.WORD),
    _columns(
        "participant",
        "A column of whose each row is, with its header. A factor that varies within participants "
        "is a repeated measure. Rows in one cell are averaged. Those who lack a cell are left out.",
        Kind.WORD,
        optional=True,
    ),
    _columns("covariates", "Columns of measurements, with their headers.", optional=True),
    ANOVA_WIDTH,
    choice(
        "models",
        'The models compared: "matched", which differ only in that term, or "all".',
        "matched",
    ),
)
_ANOVA_EXAMPLE = (
    '{"recall";3;5;6;8;4;3;9;11},'
    '{"drug","dose";"no",1;"no",1;"no",2;"no",2;"yes",1;"yes",1;"yes",2;"yes",2}'
)
_REGRESSION = (
    _columns("outcome", "A column of the outcome, with its header."),
    _columns(
        "predictors",
        f"Up to {MAX_PREDICTORS} columns, with their headers. A column of words is a category.",
        Kind.ANY,
    ),
    REGRESSION_WIDTH,
)
_REGRESSION_EXAMPLE = (
    '{"mark";3;5;4;6;8;7;9;12},{"hours","age";1,21;2,19;3,25;4,20;5,22;6,19;7,24;8,21}'
)


def _only(name: str, columns: Columns) -> Any:
    if len(columns) != 1:
        raise KindError(f"{name} has {len(columns)} columns, but must have one.")
    return columns[0].values


# A sheet often has a formula for each term of the same data.
@lru_cache(maxsize=4)
def _anova(
    score: Columns, factors: Columns, participant: Columns | None, covariates: Columns | None
) -> Anova:
    return regbayes.factorial_anova(
        _only("score", score),
        dict(factors),
        participant=_only("participant", participant) if participant else None,
        covariates=dict(covariates or ()),
    )


@lru_cache(maxsize=4)
def _regression(outcome: Columns, predictors: Columns) -> Regression:
    return regbayes.multiple_regression(_only("outcome", outcome), dict(predictors))


@formula(
    f'=BF_TERM("dose",{_ANOVA_EXAMPLE})',
    Argument("term", 'A header, or an interaction such as "drug:dose", in quotes.', Kind.WORD),
    *_ANOVA,
    outputs=BF01,
    log_twin=True,
    max_cases=_MAX_CASES,
)
def anova_term(term: str, width: Floats, models: str, **data: Columns) -> Floats:
    """BF01 for one term of a factorial, repeated-measures or mixed ANOVA. Above 1 favours leaving
    the term out; below 1 favours an effect."""
    found, widths = _anova(**data), np.atleast_1d(prior_widths(width)).tolist()
    name = found.term(term)
    if len(set(widths)) > (most := _MAX_MODELS_TIMES_WIDTHS // len(found.models)):
        raise InputError(f"With this design, the limit is {most} widths in one formula.")
    return np.array([found.at_width(each).log_bf01_of(models)[name] for each in widths])


@formula(
    f"=BF_TERMS({_ANOVA_EXAMPLE})",
    *_ANOVA,
    outputs=(
        *("Term", "BF01", "F", "df1", "df2", "p", "Partial η²", "Lower", "Upper"),
        *("Sphericity ε", "Corrected p", "ln BF01", "Numerical error"),
    ),
    headed=True,
)
def anova_terms(width: Floats, models: str, **data: Columns) -> list[list[str | float]]:
    """A table of every term: BF01, where above 1 favours leaving it out; the classical test, also
    with Greenhouse and Geisser's correction; and the effect size with its 95% interval."""
    found = _anova(**data).at_width(float(width))
    sizes, errors = found.effect_sizes(), found.errors
    return [
        [
            *(term, _exp(log_bf01), test.f, float(test.df1), float(test.df2)),
            _exp(test._replace(epsilon=1.0).log_p),
            *map(float, sizes[term]),
            *(test.epsilon, _exp(test.log_p), log_bf01, errors[term]),
        ]
        for (term, log_bf01), test in zip(
            found.log_bf01_of(models).items(), found.f_tests.values(), strict=True
        )
    ]


def _exp(log_value: float) -> float:
    return float(np.exp(log_value))


@formula(
    f'=BF_PREDICTOR("hours",{_REGRESSION_EXAMPLE})',
    Argument("name", "The header of one of the predictors, in quotes.", Kind.WORD),
    *_REGRESSION,
    outputs=BF01,
    log_twin=True,
    max_cases=_MAX_CASES,
)
def predictor(name: str, width: Floats, **data: Columns) -> Floats:
    """BF01 for one predictor of a regression, over all subsets of them. Above 1 favours leaving it
    out; below 1 favours an effect."""
    found = _regression(**data)
    return found.curve(width)[found.term(name)]


@formula(
    f"=BF_PREDICTORS({_REGRESSION_EXAMPLE})",
    *_REGRESSION,
    outputs=("Predictor", "BF01", "Coefficient", "SD", "Lower", "Upper", "P(included)", "ln BF01"),
    headed=True,
)
def predictors(width: Floats, **data: Columns) -> list[list[str | float]]:
    """A table of every predictor: BF01, where above 1 favours leaving it out, and its coefficient
    averaged over all subsets, with a 95% interval. A category has a row for each later level."""
    found = replace(_regression(**data), width=one_width(width))
    rows: list[list[str | float]] = []
    for name, coefficients in found.coefficients().items():
        log_bf01 = found.log_bf01_terms[name]
        included = float(expit(-log_bf01))
        for label, coefficient in coefficients.items():
            shown = name if label == name else f"{name}: {label}"
            rows.append([shown, _exp(log_bf01), *coefficient, included, log_bf01])
    return rows
