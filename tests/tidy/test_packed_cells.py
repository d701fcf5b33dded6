"""Tables as papers print them, with two numbers in a cell. Expected values are worked out here."""

import math

import pytest
from pytest import approx

from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from tests.tidy.tables import asked, choices, lines, pasted, read, totals

COUNTS = [("Ames", 5, 20), ("Boyd", 7, 25), ("Cruz", 12, 1300)]
TRIALS = [("Ames", 5, 20, 9, 21), ("Boyd", 7, 25, 12, 24)]
LOG_ODDS = [math.log(a * (n - c) / ((m - a) * c)) for _, a, m, c, n in TRIALS]


def table(header, row, rows):
    return lines(header, [[row.format(*each)] for each in rows])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Study,Events/Total", "{},{}/{}"),
        ('Study,"Cured, n/N (%)"', "{},{}/{} (25.0)"),
        ("Study,Hits", '{},"{} of {:,}"'),
        ("Subject,Score", "{},{} / {}"),
        ("Study,Hits,Trials", "{},{} (25%),{}"),
        ('Study,"Events, n (%)",N', "{},{} (25.0),{}"),
        ("Study,Female n/N,Correct,Flips", "{},3/9,{},{}"),
        ("Study,Correct n/N,Trials", "{},{}/{},2000"),
        ("Study,M/F,Hits,Trials", "{},3/9,{},{}"),
        ("Table 2. Results\nStudy,n/N", "{},{}/{}"),
    ],
)
def test_counts(header, row):
    data = read(table(header, row, COUNTS), tidy.COUNT_ROWS)
    assert list(zip(data.labels, data.hits, data.trials, strict=True)) == COUNTS


def test_the_account_and_the_drop_downs_name_the_new_columns():
    grid = pasted(table("Study,n/N", "{},{}/{}", COUNTS) + "Diaz,NR\nTotal,24/1345\n")
    data = read(grid, tidy.COUNT_ROWS)
    assert totals(data) == (24, 1345)
    assert data.account.notes == ['Took "Total" from within "n/N".']
    assert tidy.headers(grid, tidy.COUNT_ROWS, choices()) == ["Study", "n/N", "Total"]
    assert grid[1] == ["Ames", "5/20"]


@pytest.mark.parametrize("header", ["Errors", "Errors/Total", "Incorrect (n/N)"])
def test_errors_out_of_a_total_are_misses(header):
    assert totals(read(table(f"Study,{header}", "{},{}/{}", COUNTS), tidy.COUNT_ROWS)) == (
        1345 - 24,
        1345,
    )


def test_a_column_can_be_chosen_by_its_own_header():
    content = table("Study,Day,Quiz", "{0},1/12,{1}/{2}", COUNTS)
    assert totals(read(content, tidy.COUNT_ROWS, hits="Quiz")) == (24, 1345)


def test_a_fraction_that_a_spreadsheet_made_into_a_date_is_refused():
    with pytest.raises(UserError, match=r'Row 2, column "n/N": "46527" .* a date'):
        read(pasted("Study,n/N\nAmes,46527\nBoyd,15/33\n"), tidy.COUNT_ROWS)


@pytest.mark.parametrize(
    ("content", "shape"),
    [
        ("Date\n5/20\n5/21\n5/22\n", tidy.COUNT_LOG),
        ("Study,Trials\nA,18/20\nB,19/20\n", tidy.COUNT_ROWS),
        ("Study,r,Female n/N\nA,0.3,12/49\nB,0.2,10/58\n", tidy.EFFECTS),
        ("Study,d,Age mean (SE)\nA,0.3,40 (3)\nB,0.2,41 (4)\n", tidy.EFFECTS),
        ("Study,r,M/F\nA,0.3,12/18\nB,0.2,10/30\n", tidy.EFFECTS),
    ],
)
def test_cells_about_something_else_do_not_stand_in_for_a_missing_column(content, shape):
    with pytest.raises(UserError, match=r"no column|Which column"):
        read(content, shape)


def test_nor_do_they_displace_the_data():
    log = "Trial,Response\n1/4,hit\n2/4,miss\n3/4,hit\n4/4,hit\n"
    assert totals(read(log, tidy.COUNT_LOG)) == (3, 4)
    rows = [(group, score, "40 (3)") for group in "AB" for score in (1, 2, 6)]
    assert (
        read(lines("Group,Score,Age M (SD)", rows), tidy.FACTORIAL).score.tolist() == [1, 2, 6] * 2
    )
    cases = [(dose, word) for dose in ("1 (25%)", "1 (50%)") for word in ("yes", "no", "no")]
    assert read(lines("Dose,Outcome", cases), tidy.CATEGORIES).counts.tolist() == [[2, 1], [2, 1]]


def test_it_asks_before_it_takes_fractions_under_any_other_header():
    data = asked(table("Study,Quiz", "{},{}/{}", COUNTS), tidy.COUNT_ROWS, "the hits")["hits=Quiz"]
    assert totals(data) == (24, 1345)


def test_means_with_standard_errors_are_not_offered_as_effects():
    content = "Study,Treatment mean (SE),Control mean (SE)\nA,5.1 (0.2),4.2 (0.1)\n"
    with pytest.raises(UserError, match="need each group's SD and size"):
        read(content, tidy.EFFECTS)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Study,Treatment n/N,Control n/N", "{},{}/{},{}/{}"),
        ("Study,Treatment,Control", "{},{}/{} (25%),{}/{} (43%)"),
        (",Control,Treatment\nStudy,n/N,n/N", "{0},{3}/{4},{1}/{2}"),
        ("Study,Placebo (n/N),Aspirin (n/N)", "{0},{3}/{4},{1}/{2}"),
        ("Study,Aspirin events,Aspirin total,Placebo events,Placebo total", "{},{},{},{},{}"),
        (
            "Study,Events (usual care),N (usual care),Events treated,N treated",
            "{0},{3},{4},{1},{2}",
        ),
    ],
)
def test_two_groups_counts(header, row):
    assert read(table(header, row, TRIALS), tidy.EFFECTS).effects == approx(LOG_ODDS)


def test_it_asks_which_of_two_named_groups_was_treated():
    content = table("Study,Aspirin n/N,Heparin n/N", "{},{}/{},{}/{}", TRIALS)
    first, second = asked(content, tidy.EFFECTS, "which group was treated").values()
    assert first.effects == approx(LOG_ODDS)
    assert -second.effects == approx(LOG_ODDS)


def test_two_groups_means():
    content = (
        "Study,Yoga n,Yoga mean (SD),Control n,Control mean (SD)\n"
        "Ames,20,5.1 (1.2),20,−4.2 (1.1)\nBoyd,22,5.9 (1.4),21,5 (1.5)\n"
    )
    data = read(content, tidy.EFFECTS, options={"measure": "raw"})
    assert data.effects == approx([9.3, 0.9])
    assert data.ses[0] == approx(math.sqrt((1.2**2 + 1.1**2) / 20))


def test_an_effect_with_its_standard_error():
    data = read("Study,Mean difference (SE)\nAmes,0.30 (0.12)\nBoyd,-.41 (.2)\n", tidy.EFFECTS)
    assert (data.effects.tolist(), data.ses.tolist()) == ([0.3, -0.41], [0.12, 0.2])


@pytest.mark.parametrize(
    ("content", "sds"),
    [
        ("Group,n,Mean (SD)\nA,16,5.1 (1.2)\nB,25,5.9 (1.4)\n", [1.2, 1.4]),
        ("Group,n,Mean （SD）\nA,16,5.1（1.2）\nB,25,5.9 (1.4)\n", [1.2, 1.4]),
        ("Group;N;Age, M ± SD\nA;16;5,1 ± 1,2\nB;25;5,9 ± 1,4\n", [1.2, 1.4]),
        ("Group,n,Mean +/- SEM\nA,16,5.1 +/- 1.2\nB,25,5.9 +/- 1.4\n", [4.8, 7]),
    ],
)
def test_groups_means_and_spreads(content, sds):
    data = read(content, tidy.FACTORIAL).score
    assert (data.means.tolist(), data.sds.tolist()) == ([5.1, 5.9], approx(sds))


@pytest.mark.parametrize("shape", [tidy.FACTORIAL, tidy.EFFECTS])
def test_a_spread_that_no_header_names_is_refused(shape):
    with pytest.raises(UserError, match=r'Row 2, column "Score": "5.1 ± 1.2" .*\(SD\) or \(SE\)'):
        read("Group,n,Score\nA,16,5.1 ± 1.2\nB,25,5.9 ± 1.4\n", shape)


def test_a_table_of_counts_with_their_percentages():
    content = "Group,Yes,No\nDrug,12 (40%),18 (60%)\nPlacebo,0,30 (100 %)\n"
    assert read(content, tidy.CATEGORIES).counts.tolist() == [[12, 18], [0, 30]]
