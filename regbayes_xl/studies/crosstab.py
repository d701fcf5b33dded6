"""Counts in categories: whether two variables are associated, or one fits stated proportions."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

import regbayes
from regbayes import Estimate, Evidence, Side
from regbayes.numerics.arrays import Floats, floats
from regbayes.tables.chi2 import pearson_chi2
from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame.figures import BLUE, VERMILION, Axis, Figure, Look, Series
from regbayes_xl.studies.frame.findings import Column, Findings, Section, Table, estimate_columns
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.frame.inputs import NOT_NEGATIVE, BadInput, Choice, Input, Number, Text
from regbayes_xl.studies.frame.study import Example, Group, Study
from regbayes_xl.studies.shared import forest, references
from regbayes_xl.studies.shared.answer import ASSOCIATION_OR_NOT, Hypotheses
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.studies.shared.prior_range import Family, weighed
from regbayes_xl.studies.shared.settings import PRIOR_PROB, SHOW, side_input
from regbayes_xl.studies.shared.tested import Method, Size
from regbayes_xl.studies.shared.variance import with_chi2
from regbayes_xl.wording import about, as_typed, counted, listed, quoted, share, shortened

# By the formula's word: our own, and what it means.
_PLANS = {
    "rows": ("row totals", "each row's total fixed beforehand"),
    "columns": ("column totals", "each column's total fixed beforehand"),
    "joint": ("grand total", "only the number of cases fixed beforehand"),
    "poisson": ("nothing", "no total fixed beforehand"),
    "hypergeometric": ("both totals", "the row and column totals all fixed beforehand"),
}
_PLAN = Choice(
    tuple(word for word, _ in _PLANS.values()), lambda typed: _PLANS.get(typed.lower(), [typed])[0]
)
PLAN = Input(
    "plan", "What you fixed in advance", "How the cases were sampled.", _PLAN, "row totals"
)
SIDE = side_input("2 × 2 only. greater: odds ratio over 1.")
_FROM_1 = Number("Type a number, 1 or more.", 1, 1e6)
CONCENTRATION = Input(
    "concentration", "Prior concentration", "1 is flat; more expects equal shares.", _FROM_1, 1.0
)
EXPECTED = Input("expected", "Expected proportions", "Such as red=1; pink=2. Blank: equal.", Text())
_MOST_LABELS = 24
_GUNEL_DICKEY = Method("the test of Gunel and Dickey (1974)", references.GUNEL_DICKEY)
_GOOD = Method("the multinomial test of Good (1967)", references.GOOD)


def analyse(given: Given) -> Findings:
    table, concentration = given.table(tidy.CATEGORIES), given[CONCENTRATION]
    return (_association if table.column_title else _fit)(given, table, concentration)


def _family(evidence: Callable[[Floats, Side], Evidence], concentration: float) -> Family:
    noun = "width of the Dirichlet prior (1/√concentration)"
    return Family(lambda w, side: evidence(w**-2.0, side), noun, concentration**-0.5, 0.1, 1, 25)


def _association(given: Given, table: tidy.Categories, concentration: float) -> Findings:
    counts, side, word = table.counts, Side(given[SIDE]), given[PLAN]
    plan, fixed = next((plan, words) for plan, (own, words) in _PLANS.items() if own == word)
    given.describe(PLAN, hint=f"{fixed.capitalize()}.")
    _require_testable(table, side, plan)

    def evidence(values: Floats, towards: Side) -> Evidence:
        return regbayes.bayes_factor_table(counts, plan=plan, side=towards, concentration=values)

    total = float(counts.sum())
    totals = counts.sum(axis=1)[:, None]
    is_small = counts.shape == (2, 2)
    (chi2, df, expected), shares = pearson_chi2(counts), counts / totals
    # The cell furthest from independence, against the row that differs most from its own.
    furthest = 0 if is_small else ((counts - expected) / np.sqrt(expected)).argmax()
    row, column = divmod(int(furthest), counts.shape[1])
    other = next(at for at in shares[:, column].argsort() if at != row)
    first, outcome = quoted(table.row_names[row]), quoted(table.column_names[column])
    more, less = f"more {outcome} in {first}", f"less {outcome} in {first}"
    sided = Hypotheses("no association", "an association", more, less, more, less, verb="have")
    hypotheses, gap = (sided, shares[0, 0] - shares[1, 0]) if is_small else (ASSOCIATION_OR_NOT, 0)
    priors = weighed(given, _family(evidence, concentration), hypotheses, side, gap)
    prior = f"Dirichlet prior (concentration {as_typed(concentration)}), with {fixed}"
    tested = with_chi2(priors, chi2, df, total, prior, _GUNEL_DICKEY)
    if is_small:
        log_ratio = regbayes.estimate_table(counts, side=side, concentration=concentration)
        tested = replace(
            tested,
            log_p=regbayes.log_p_value_z(math.sqrt(chi2) * priors.answer.seen.sign, side=side),
            prior=f"{priors.answer.sided} {prior}",
            size=Size("odds ratio", Interval.of(log_ratio, math.exp)),
        )
    # A table of counts has no name for its columns.
    is_named = table.column_title != "Columns"
    titles = f" ({quoted(table.row_title)} by {quoted(table.column_title)})" * is_named
    cells = [(r, c) for r in table.row_names for c in table.column_names]
    found = regbayes.table_proportions(counts, concentration=concentration)
    return tested.findings(
        f"The share of {outcome} was {share(shares[row, column])} in {first} and"
        f" {share(shares[other, column])} in {quoted(table.row_names[other])}",
        f"{counted(total, 'case')} in a {counts.shape[0]} × {counts.shape[1]} table{titles}",
        sections=_cells(cells, counts, expected, found, expected / totals, "its row"),
    )


def _require_testable(table: tidy.Categories, side: Side, plan: str) -> None:
    if table.counts.shape != (2, 2) and side is not Side.TWO:
        raise BadInput(SIDE, "Only a 2 × 2 table has sides. Choose two.")
    if table.counts.shape != (2, 2) and plan == "hypergeometric":
        raise BadInput(PLAN, "That plan is for a 2 × 2 table only.")
    totals = [*table.counts.sum(axis=1), *table.counts.sum(axis=0)]
    for name, total in zip([*table.row_names, *table.column_names], totals, strict=True):
        if not total:
            raise UserError(f"{quoted(name)} has no cases. Delete it from the table.")


def _fit(given: Given, table: tidy.Categories, concentration: float) -> Findings:
    counts, names, typed = table.counts[:, 0], table.row_names, given.get(EXPECTED)
    stated, total = _stated(typed, names), float(table.counts.sum())
    if not total:
        raise UserError("The table has no cases.")

    def evidence(values: Floats, _: Side) -> Evidence:
        return regbayes.bayes_factor_fit(counts, stated, concentration=values)

    chi2, df, expected = pearson_chi2(counts, stated)
    null = "the stated proportions" if typed else "equal proportions"
    hypotheses = Hypotheses(null, "other proportions", short=("as stated", "other shares"))
    priors = weighed(given, _family(evidence, concentration), hypotheses)
    prior = f"Dirichlet prior (concentration {as_typed(concentration)})"
    furthest = int((abs(counts - expected) / np.sqrt(expected)).argmax())
    shares = [f"{about(part)} {quoted(name)}" for name, part in zip(names, stated, strict=True)]
    as_stated = f", expected as {listed(shares)}" * bool(typed and len(names) < 9)
    cells = [(n, "") for n in names]
    found = regbayes.estimate_fit(counts, concentration=concentration)
    return with_chi2(priors, chi2, df, total, prior, _GOOD).findings(
        f"The share of {quoted(names[furthest])} was {share(counts[furthest] / total)}, against"
        f" {share(stated[furthest])} expected",
        f"{counted(total, 'case')} in {len(names)} categories{as_stated}",
        sections=_cells(cells, counts, expected, found, stated, "all cases"),
    )


def _stated(typed: str | None, names: list[str]) -> Floats:
    """Numbers in the table's order, or each with its category's name."""
    if not typed:
        return np.full(len(names), 1 / len(names))
    marks = r"\s*[;,]\s*" if "=" in typed else r"[;,:\s]+"
    pieces = [piece.rpartition("=") for piece in re.split(marks, typed) if piece]
    try:
        weights = [NOT_NEGATIVE.read(number) for _, _, number in pieces]
    except ValueError:
        raise BadInput(EXPECTED, "Type numbers, such as 1; 2; 1.") from None
    wanted = [name.casefold() for name in names]
    keys = [name.strip().casefold() for name, _, _ in pieces]
    if any(keys) and sorted(keys) == sorted(wanted):
        weights = [weights[keys.index(name)] for name in wanted]
    elif any(keys) or len(weights) != len(names):
        raise BadInput(EXPECTED, f"Give one for each of {shortened(', '.join(names), 150)}.")
    if not all(weights):
        raise BadInput(EXPECTED, "Each must be above 0.")
    return floats(weights) / math.fsum(weights)


def _cells(
    cells: list[tuple[str, str]],
    counts: Floats,
    expected: Floats,
    found: Estimate,
    null: Floats,
    whole: str,
) -> list[Section]:
    columns = [
        Column("Row", [row for row, _ in cells]),
        Column("Column", [column for _, column in cells]),
        Column("Count", counts.ravel(), "count"),
        Column("Expected under the null", expected.ravel(), "number", 1),
        *estimate_columns(f"Share of {whole}", found, "rate"),
    ]
    note = "Shares are posterior medians, if the null is false."
    table = Table("cells", "Each cell", columns, note, sheet="Results")
    return [_shares_figure(cells, found, null.ravel(), whole), table]


def _shares_figure(
    cells: list[tuple[str, str]], found: Estimate, null: Floats, whole: str
) -> Figure:
    median, lower, upper = (np.ravel(each) for each in found)
    y, room, bars = forest.even_heights(len(cells)), forest.POINTS_ON_A_SHEET, (lower, upper)
    labels = [f"{shortened(r, 12)}: {shortened(c, 12)}" if c else r for r, c in cells]
    diamonds, squares = Look(VERMILION, marker="diamond", size=7), Look(BLUE, marker="square")
    series = [
        Series("null", "Under the null", null, y, diamonds, room=room),
        Series(
            "shares", "Estimated, with its 95% interval", median, y, squares, room=room, bars=bars
        ),
        *forest.row_tags(labels, y, np.concatenate([*bars, null]), _MOST_LABELS),
    ]
    caption = (
        f"Each cell's share of {whole} (square) with a 95% credible interval, and its share under"
        " the null (diamond)."
    )
    if len(cells) > _MOST_LABELS:
        caption += f" The {len(cells)} cells run downward as in the table."
    axes = Axis("Share"), forest.rows_axis("Category")
    return Figure("shares", "Each cell's share", caption, *axes, series, (190, 20), tall=True)


STUDY = Study(
    "crosstab",
    33,
    "Counts in categories: is there an association?",
    "Categories, or a table of counts",
    "Whether two variables are associated, or one fits stated proportions",
    [
        Group("Two variables", [PLAN, SIDE]),
        Group("Or one variable", [EXPECTED]),
        Group("The prior, and reading the result", [CONCENTRATION, SHOW, PRIOR_PROB]),
    ],
    analyse,
    Example(
        "a made-up trial of two therapies.",
        table=[("Therapy", "Improved", "Not improved"), ("New", 34, 16), ("Usual", 21, 29)],
    ),
    tidy.CATEGORIES,
)
