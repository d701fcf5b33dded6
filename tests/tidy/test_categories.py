import pytest

from regbayes_xl.problems import UserError
from regbayes_xl.tidy import CATEGORIES
from tests.tidy.tables import asked, lines, read

COUNTS = [[4, 1, 2], [3, 5, 0]]
CELLS = [(s, v, COUNTS[i][j]) for i, s in enumerate("FM") for j, v in enumerate(["l", "m", "r"])]
CASES = [(sex, vote) for sex, vote, count in CELLS for _ in range(count)]
TABLE = "sex,l,m,r\nF,4,1,2\nM,3,5,0\n"
FORMS = {
    "cases": lines("sex,vote", CASES[::-1]),
    "cases with ids": lines("id,sex,vote", [(n, *case) for n, case in enumerate(CASES)]),
    "cases with gaps": lines("sex,vote", [*CASES, ("F", "NA"), ("", "l")]),
    "cases in codes": lines("sex,vote", [("FM".index(s), "lmr".index(v)) for s, v in CASES]),
    "cases with no header": lines("F,l", CASES[1:]),
    "R's data frame": lines('"","Var1","Var2","Freq"', [(n, *c) for n, c in enumerate(CELLS, 1)]),
    "counts under any header": lines("sex,vote,people", CELLS),
    "R's margins": lines("sex,vote,Freq", [*CELLS, ("F", "Sum", 7), ("M", "Sum", 8)]),
    "table": TABLE,
    "headers like a count's": TABLE.replace("l,m,r", "Cases,Y,N"),
    "no corner": TABLE.replace("sex", ""),
    "numbered columns": TABLE.replace("sex,l,m,r", ",1,2,3"),
    "bare counts": "4,1,2\n3,5,0\n",
    "margins": "sex,l,m,r,Total\nF,4,1,2,7\nM,3,5,0,8\nTotal,7,6,2,15\n",
    "pandas' margins": "sex,l,m,r,All\nF,4,1,2,7\nM,3,5,0,8\nAll,7,6,2,15\n",
    "bare margins": "sex,l,m,r,\nF,4,1,2,7\nM,3,5,0,8\n,7,6,2,15\n",
    "SPSS": "sex * vote Crosstabulation,,,,,\nCount,,,,,\n,,vote,,,Total\n,,l,m,r,\n"
    "sex,F,4,1,2,7\n,M,3,5,0,8\nTotal,,7,6,2,15\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_of_two_variables(form):
    assert read(FORMS[form], CATEGORIES).counts.tolist() == COUNTS


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (lines("Party voted for", [(f"far {vote}",) for _, vote in CASES]), {}),
        (FORMS["cases"], {"rows": "vote"}),
        (lines("sex,vote,n", CELLS), {"rows": "vote"}),
        ("vote,observed,expected\nl,7,5\nm,6,5\nr,2,5\nTotal,15,15\n", {}),
        ("vote,Frequency,Percent\nl,7,46.7\nm,6,40\nr,2,13.3\n", {}),
        ("l,m,r\n7,6,2\n", {}),
    ],
    ids=range(6),
)
def test_one_variable(content, columns):
    data = read(content, CATEGORIES, **columns)
    assert (data.counts.tolist(), data.column_title) == ([[7], [6], [2]], "")


def test_a_measure_beside_each_case_is_not_a_count():
    data = read("name,sex,age\nAnn,F,20\nBo,M,31\nCy,M,22\nDi,M,45\n", CATEGORIES)
    assert data.counts.tolist() == [[1], [3]]


def test_numbered_columns_are_asked_about():
    answers = asked(TABLE.replace("l,m,r", "1,2,3"), CATEGORIES, "headers or data")
    assert answers["doubtful_rows=skip"].counts.tolist() == COUNTS


def test_genotypes_keep_their_case():
    data = read(lines("type", zip(["AA", "Aa", "aa", "Aa"])), CATEGORIES)
    assert dict(zip(data.row_names, data.counts[:, 0], strict=True)) == {"AA": 1, "Aa": 2, "aa": 1}


def test_margins_in_another_language_are_asked_about():
    content = "sex,l,m,r,Razem\nF,4,1,2,7\nM,3,5,0,8\nRazem,7,6,2,15\n"
    assert asked(content, CATEGORIES, "sum")["doubtful_rows=skip"].counts.tolist() == COUNTS


def test_a_first_column_of_numbers_is_asked_about():
    answers = asked("dose,l,m,r\n10,4,1,2\n20,3,5,0\n", CATEGORIES, "only numbers")
    assert next(iter(answers.values())).counts.tolist() == COUNTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.replace("5,0", "5,"), 'Row 3, column "r" has no count'),
        (TABLE.replace("5,0", "5,0.5"), "Row 3.*not a whole number"),
        (TABLE.replace("4", "4 or 5"), 'Row 2, column "l"'),
        ("sex,l,m,Total\nF,4,1,9\nM,3,5,8\n", "Row 2.*not the sum of its row"),
    ],
    ids=range(4),
)
def test_bad_counts_are_named(content, message):
    with pytest.raises(UserError, match=message):
        read(content, CATEGORIES)
