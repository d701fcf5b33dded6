"""What users write on a first try gives the right number, or an error that says what to write."""

import pytest
from scipy import stats

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.values import CellError
from regbayes_xl.workbook.engine import evaluate_formula
from tests.studies import oracles

SCORES = [5.1, 4.2, 6.3, 5.1, 5.8, 4.9, 7.2, 3.8, 5.0]
CODES = [1.0, 2.0, 1.0, 2.0, 1.0, 2.0, 1.0, 2.0, 2.0]
T = stats.ttest_ind([5.1, 6.3, 5.8, 7.2], [4.2, 5.1, 4.9, 3.8, 5.0]).statistic
LOG_BF01 = oracles.t_log_bf01(T, 20 / 9, 7, 0.5**0.5)


def call(name, *arguments):
    return FORMULAS[name](*([[x] for x in a] if isinstance(a, list) else a for a in arguments))


@pytest.mark.parametrize("name", ["BF_TTEST", "BF_TTEST_ESTIMATE", "BF_RANKS"])
@pytest.mark.parametrize(
    "columns", [(SCORES, CODES), (CODES, SCORES), (SCORES, [f"g{code}" for code in CODES])]
)
def test_group_codes_are_not_taken_for_scores(name, columns):
    result = call(name, *columns)
    assert result.grid[0][0] is CellError.VALUE
    assert '"grouped"' in result.reason


def test_two_values_are_scores_if_the_design_says_so():
    found = call("BF_TTEST_STATISTIC", SCORES, CODES, "independent").grid[0][0]
    assert found == pytest.approx(stats.ttest_ind(SCORES, CODES).statistic)


@pytest.mark.parametrize(
    ("first", "second"), [(1.0, 2.0), (2.0, 10.0), ("drug", "Placebo "), (False, True), (0.0, "1")]
)
def test_a_column_of_labels_and_the_order_of_its_groups(first, second):
    labels = [first if code == 1 else second for code in CODES]
    columns = [*SCORES[::-1], None, 9.0], [*labels[::-1], "other", None]
    assert call("BF_TTEST_STATISTIC", *columns, "grouped").grid == [pytest.approx([T, 4, 5])]
    assert call("LOGBF_TTEST", *columns, "grouped").grid == [[pytest.approx(LOG_BF01)]]


def test_three_groups_are_sent_to_an_anova_and_an_error_passes_through():
    assert "BF_TERM" in call("BF_TTEST", SCORES, [*CODES[1:], 3.0], "grouped").reason
    result = call("BF_TTEST", SCORES, [*CODES[1:], CellError.DIV0], "grouped")
    assert result.grid == [[CellError.DIV0]]


def test_false_in_a_computed_column_is_skipped():
    scores, codes = ("{" + ";".join(map(str, each)) + "}" for each in (SCORES, CODES))
    result = evaluate_formula(f"=LOGBF_TTEST(IF({codes}=1,{scores}),IF({codes}=2,{scores}))")
    assert result.grid == [[pytest.approx(LOG_BF01)]]
    assert call("BF_TTEST", [True, False, 2.0, 3.0]).grid == [[CellError.VALUE]]


@pytest.mark.parametrize("first", [[1.0, 3.0, 4.0], [2.5, 3.0, 4.0]])
def test_raw_columns_in_an_anova_of_summaries(first):
    result = call("BF_ANOVA", first, [4.0, 5.0, 6.0], [2.0, 1.0, 3.0])
    assert result.grid == [[CellError.NUM]]
    assert "BF_TERM" in result.reason


def test_raw_columns_of_a_correlation():
    other = [2.88, 1.9, 3.1, 2.2, 3.9, 2.0, 4.4, 2.5, 1.7]
    assert "BF_PEARSON" in call("BF_CORREL", SCORES, other).reason
    expected = oracles.correlation_log_bf01(stats.pearsonr(SCORES, other).statistic, 9)
    found = call("LOGBF_PEARSON", [*SCORES, None, 1.0], [*other, 2.0, False])
    assert found.grid == [[pytest.approx(expected)]]
    assert "BF_CORREL" in call("BF_PEARSON", 0.3, 83.0).reason
    assert "straight line" in call("BF_PEARSON", SCORES, SCORES).reason
    assert "does not vary" in call("BF_PEARSON", SCORES, [1.0] * 9).reason
