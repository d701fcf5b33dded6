"""Each file stands for a kind of export that is easy to misread."""

import pytest

from regbayes_xl.tidy import COUNT_LOG, COUNT_ROWS, PRINTED_RESULTS, Status
from tests.tidy.tables import FILES, asked, pasted, read, totals


@pytest.fixture(params=["file", "cells", "zeros as text", "whole lines"])
def table(request):
    def table(name):
        if request.param == "file":
            return FILES / name
        text = (FILES / name).read_text("cp1251" if "1251" in name else "utf-8")
        if request.param == "whole lines":
            return [[line] for line in text.splitlines()]
        return pasted(text.replace(";", ","), 0.0 if request.param == "cells" else "0")

    return table


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("screen-events.csv", {"where": {"Zone Type": "response_button_text"}}, (30, 40)),
        ("running-totals.csv", {"options": {"counts": "cumulative"}}, (60, 100)),
        ("running-totals.csv", {"options": {"counts": "each"}}, (334, 550)),
        ("set-size.csv", {"options": {"trials_per_row": "1"}}, (30, 40)),
        ("trials-numbered.csv", {}, (30, 40)),
        ("na-rows.csv", {}, (3, 4)),
        ("three-header-rows.csv", {"hits": "Q1"}, (3, 4)),
        ("one-named-column.csv", {}, (4, 6)),
        ("one-named-column.csv", {"options": {"hit": "0"}}, (2, 6)),
        ("no-header.csv", {"hits": "#3"}, (6, 8)),
    ],
)
def test_logs(table, name, settings, expected):
    assert totals(read(table(name), COUNT_LOG, **settings)) == expected


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("subtotals.csv", {}, (126, 400, 4)),
        ("average-group.csv", {}, (140, 400, 4)),
        ("trials-by-subject.csv", {}, (18, 24, 3)),
        ("events-nonevents.csv", {"hits": "tpos", "misses": "tneg"}, (16, 350, 3)),
        ("bracketed-headers.csv", {}, (42, 125, 3)),
        ("below.csv", {}, (42, 400, 4)),
        ("identical-rows.csv", {}, (190, 200, 2)),
    ],
)
def test_studies(table, name, settings, expected):
    data = read(table(name), COUNT_ROWS, **settings)
    assert (*totals(data), len(data.labels)) == expected


def test_fixation_screens_are_asked_about(table):
    answers = asked(table("screen-events.csv"), COUNT_LOG, '"Zone Type" says "fixation" in 40 rows')
    assert {answer: totals(data) for answer, data in answers.items()} == {
        "Zone Type!=fixation": (30, 40),
        "screens=keep": (30, 80),
    }


def test_a_set_size_is_asked_about(table):
    assert totals(asked(table("set-size.csv"), COUNT_LOG, "one trial")["trials_per_row=1"]) == (
        30,
        40,
    )


def test_running_totals_are_asked_about(table):
    answers = asked(table("running-totals.csv"), COUNT_LOG, "running totals")
    assert list(answers) == ["counts=cumulative", "counts=each"]
    assert answers["counts=cumulative"].hits.tolist() == [7, 5, 7, 5, 6, 7, 5, 6, 7, 5]


def test_a_total_above_its_studies(table):
    columns = {"hits": "Events 1", "trials": "Total 1"}
    answers = asked(table("summary-row-first.csv"), COUNT_ROWS, "Row 2.*rows below", **columns)
    assert totals(answers["doubtful_rows=skip"]) == (180, 300)
    assert answers["doubtful_rows=skip"].labels == ["Trial A", "Trial B", "Trial C"]


def test_a_total_in_another_language(table):
    if isinstance(content := table("cp1251-total.csv"), list):
        assert totals(read(content, COUNT_ROWS)) == (62, 200)
    else:
        assert totals(asked(content, COUNT_ROWS, "Row 4.*sum")["doubtful_rows=skip"]) == (62, 200)


def test_filtered_rows():
    skip, keep = asked(FILES / "filtered.xlsx", COUNT_ROWS, "hides row").values()
    assert len(skip.labels) == len(keep.labels) - 1
    assert "hidden in the original" in skip.account.left_out[0]


def test_missing_outcomes_are_named(table):
    account = read(table("na-rows.csv"), COUNT_LOG).account
    assert account.left_out == ["Left out rows 2, 3 and 8 (3 rows): no outcome."]
    assert account.summary == (
        'Read 4 rows: 3 hits in 4 trials. Took hits from "correct". Left out 3 rows.'
    )


@pytest.mark.parametrize(
    ("name", "columns", "relations"),
    [
        ("comparator-column.csv", {}, "<<>="),
        ("backslash-quotes.csv", {"p": "Reported.P.value.O"}, "=<="),
        ("printed-p.csv", {}, "<<<<="),
    ],
)
def test_p_values(table, name, columns, relations):
    content = table(name)
    if name == "backslash-quotes.csv" and isinstance(content, list) and len(content[0]) > 1:
        content = [content[0][:3], content[1][:3], [2.0, "faster", "<.05"], content[3][:3]]
    entries = read(content, PRINTED_RESULTS, **columns).entries
    assert "".join(entry.relation for entry in entries) == relations
    assert sum(entry.status is Status.EXACT for entry in entries) == relations.count("=")
