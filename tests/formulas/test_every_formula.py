"""What must hold for each formula in the registry, including any added later."""

import ast
import math
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regbayes_xl.cells.arguments import Kind
from regbayes_xl.formulas import FORMULAS, PRIORS
from regbayes_xl.manual import formula_reference
from regbayes_xl.values import OMITTED, CellError

every_formula = pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
CELL_ADDRESS = re.compile(r"[A-Z]{1,3}\d+|R\d*C\d*|[RC]", re.IGNORECASE)
STATISTICS = ("r", "r2", "df1", "df2", "sd1", "sd2", "chi2")  # Known by no other name.

NUMBERS = st.sampled_from(
    [0.0, 1.0, 2.0, 3.0, -1.0, 0.5, 0.25, 1 - 2**-53, 1e-9, 1e-50, 5e-324, 1e8, 1e15, 1e50, 1e308]
) | st.floats(-3, 3)
WORDS = st.sampled_from(
    [
        *PRIORS,
        "two",
        "greater",
        "less",
        "any",
        "mean",
        "spread",
        "unimodal",
        "eqlogq",
        "symmetric",
        "t",
        "paired",
        "regression",
        "columns",
        "poisson",
        "hypergeometric",
    ]
)
ODDITIES = st.sampled_from([None, "", True, "x", "25%", "1,5", math.nan, CellError.DIV0])


def example_values(formula):
    inside = formula.example[formula.example.index("(") + 1 : -1]
    listed = re.sub(r"\{(.*?)\}", lambda found: f"[[{found[1].replace(';', '],[')}]]", inside)
    values = ast.literal_eval(f"[{listed}]")
    return values + [OMITTED] * (len(formula.arguments) - len(values))


def close_to(cells, tolerance):
    return [pytest.approx(x, rel=tolerance, abs=0) if isinstance(x, float) else x for x in cells]


def cells_for(argument):
    usual = WORDS if argument.kind is Kind.WORD else NUMBERS
    return st.one_of(usual, usual, usual, ODDITIES)


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "formulas.md"
    assert page.read_text(encoding="utf-8") == formula_reference(), "python -m regbayes_xl.manual"


@every_formula
def test_the_example_works_and_the_help_fits_excel(formula):
    result = formula(*example_values(formula))
    assert not result.reason
    assert len(result.grid[0]) == len(formula.outputs)
    assert not CELL_ADDRESS.fullmatch(formula.name)
    for text in (formula.summary, *(argument.help for argument in formula.arguments)):
        assert 10 < len(text) <= 255
    for argument in formula.arguments:
        assert argument.name not in ("scale", "type", "null", "date", "to")
        assert not CELL_ADDRESS.fullmatch(argument.name) or argument.name in STATISTICS


@every_formula
def test_a_bayes_factors_help_gives_its_direction(formula):
    if "BF01" in formula.outputs[0]:
        assert "favour" in formula.summary
        assert formula.twin_of or any(each.twin_of == formula.name for each in FORMULAS.values())
    else:
        assert not formula.name.startswith("LOG") or formula.name == "LOGBF_TEXT"


# A LOG twin runs the same calculation.
@pytest.mark.parametrize(
    "formula", [each for each in FORMULAS.values() if not each.twin_of], ids=lambda each: each.name
)
@settings(max_examples=25)
@given(st.data())
def test_any_input_ends_in_a_number_or_an_explained_error(formula, data):
    values = example_values(formula)
    for position in data.draw(st.sets(st.integers(0, len(values) - 1), min_size=1, max_size=3)):
        cells = cells_for(formula.arguments[position])
        table = st.lists(st.lists(cells, min_size=1, max_size=1), min_size=1, max_size=4)
        values[position] = data.draw(cells | cells | table)
    result = formula(*values)
    found = [cell for row in result.grid for cell in row]
    assert all(isinstance(cell, str | CellError) or math.isfinite(cell) for cell in found)
    assert bool(result.reason) == any(isinstance(cell, CellError) for cell in found)
    assert "converge" not in result.reason


@pytest.mark.parametrize(
    "formula",
    [
        each
        for each in FORMULAS.values()
        if not (
            each.row_per_datum
            or each.table_rows
            or each.headed
            or each.name in ("BF_WHY", "BF_STUDY")
        )
    ],
    ids=lambda each: each.name,
)
@settings(max_examples=4)
@given(st.data())
def test_a_range_gives_what_its_cells_give_one_by_one(formula, data):
    values = example_values(formula)
    free = [i for i, argument in enumerate(formula.arguments) if not argument.data_set]
    for position in data.draw(st.sets(st.sampled_from(free), min_size=1, max_size=2)):
        own = values[position]
        near = (
            st.sampled_from([own, 2 * own, own / 2])
            if isinstance(own, int | float)
            else st.nothing()
        )
        cells = near | near | cells_for(formula.arguments[position])
        values[position] = [[data.draw(cells)] for _ in range(3)]
    together = formula(*values).grid
    for row in range(3):
        own = [v[row][0] if i in free and isinstance(v, list) else v for i, v in enumerate(values)]
        [alone] = formula(*own).grid
        assert together[row] == close_to(
            alone, 1e-6 if re.search("GROUP|META", formula.name) else 1e-9
        )


@pytest.mark.parametrize("word", PRIORS)
@pytest.mark.parametrize("side", ["two", "less"])
@pytest.mark.parametrize("name", ["LOGBF", "BF_ESTIMATE"])
def test_a_range_gives_what_its_cells_give_under_every_prior(name, side, word):
    rows = [(0, 50, 0.5, 0.1, 0), (122, 355, 0.25, 0.2, 0.01), (5e11 + 1e6, 1e12, 0.5, 1e-6, 1e-7)]
    count = len(PRIORS[word].parameters)

    def call(hits, trials, chance, width, last):
        parameters = [width, width, 0, 0][2 - count :][:2] if count else [0, 0]
        return FORMULAS[name](hits, trials, chance, side, word, *parameters, last).grid

    together = call(*([[value] for value in values] for values in zip(*rows, strict=True)))
    assert together == [close_to(call(*row)[0], 1e-11) for row in rows]
