"""Files as people save them."""

import csv
import io

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from regbayes_xl import data_files
from regbayes_xl.data_files.workbooks import UNPACKED_LIMIT
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import COUNT_LOG, COUNT_ROWS, PRINTED_RESULTS
from regbayes_xl.tidy.reading.text import text_of
from tests.tidy import tables
from tests.workbook.workbooks import edited, parts, workbook, zipped

STUDIES = {"label": ["Müller 1", "B", "C"], "hits": [780, 3, 1000], "trials": [1600, 9, 2000]}
CLEAN = "Study,Trials,Hits\nMüller 1,1600,780\nB,9,3\nC,2000,1000\n"
CELLS = {"A1": "Study", "B1": "Trials", "C1": "Hits", "A2": "Müller 1", "B2": 1600, "C2": 780}
CELLS |= {"A3": "B", "B3": 9, "C3": 3, "A4": "C", "B4": 2000, "C4": 1000}


def read(content, shape=COUNT_ROWS, **settings):
    return tables.read(content, shape, **settings)


def columns(data):
    return {"label": data.labels, "hits": data.hits.tolist(), "trials": data.trials.tolist()}


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "byte-order mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows code page": CLEAN.encode("cp1252"),
    "letter case and padding": CLEAN.replace("Study,Trials,Hits", " STUDY , trials ,HITS "),
    "longer headers": CLEAN.replace("Trials,Hits", "Number of trials,Hits (n)"),
    "German": "Study;Trials;Hits\nMüller 1;1.600;780\nB;9;3\nC;2.000;1.000\n",
    "decimal commas": "sep=;\nStudy;Trials;Hits\nMüller 1;1600,0;780,0\nB;9,0;3,0\nC;2000,0;1000,0",
    "English": 'Study,Trials,Hits\nMüller 1,"1,600",780\nB,9,3\nC,"2,000","1,000"\n',
    "French and Swiss": "Study;Trials;Hits\nMüller 1;1\u202f600;780\nB;9;3\nC;2'000;1\xa0000\n",
    "exponents": CLEAN.replace("2000,1000", "2e+03,1.000E+03"),
    "title and blank rows": "Hits, and trials\n\n,,\n" + CLEAN.replace("\nB", "\n\n,,\nB"),
    "trailing commas": CLEAN.replace("0\n", "0,\n").replace("3\n", "3,\n"),
    "total": CLEAN + "TOTAL:,3609,1783\n",
    "total first": CLEAN.replace("Hits\n", "Hits\nTotal (3 studies),3609,1783\n"),
    "total with no label": CLEAN + ",3609,1783\n",
    "pooled row": CLEAN + "All studies,3609,1783\n",
    "footnote": CLEAN + "\nSource: the lab book\n",
    "header again": CLEAN.replace("\nC", "\nStudy,Trials,Hits\nC"),
    "quoted": 'study authors xi ni\r\n1 "Müller 1" 780 1600\r\n2 B 3 9\r\n3 C 1000 2000',
    "aligned": "person  id  same  flips\n Müller 1  1  780  1600\n B  1  3  9\n C  1  1000  2000",
    "R row names": '"study" "n" "hits"\n"1" "Müller 1" 1600 780\n"2" "B" 9 3\n"3" "C" 2000 1000\n',
    "aligned, with longer headers": "person   correct (n)   No. of trials\nMüller 1   780   1600\n"
    "B   3   9\nC   1000   2000\n* pilot\n",
    "mean above a footnote": CLEAN + "Mean,1203,594.3\nNotes\n",
    "other columns": CLEAN.replace("Hits", "Hits,Result").replace("0\n", "0,sig\n"),
    "Markdown": "|Study|Trials|Hits|\n|---|--:|--:|\n|Müller 1|1600|780|\n|B|9|3|\n|C|2000|1000|",
    "workbook": workbook(CELLS),
    "stale formula": workbook(CELLS | {"C4": "=B4/2"}),
    "macro beside it": workbook(CELLS | {"D2": "=MYMACRO()", "D9": "=MYMACRO()"}),
    "cover sheet": workbook(sheets={"About": {"A1": "Our data"}, "Counts": CELLS}),
    "false size": edited(workbook(CELLS), "xl/worksheets/sheet1.xml", ('"A1:C4"', '"A1"')),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    assert columns(read(SAME_AS_CLEAN[form])) == STUDIES


def test_every_row_left_out_is_named():
    table = read("Our studies\n" + CLEAN + "Total,3609,1783\nSource: the lab book\n")
    assert table.account.columns == {"label": "Study", "hits": "Hits", "trials": "Trials"}
    assert table.account.notes == ["Passed over row 1: above the table."]
    assert table.account.left_out == [
        "Left out row 7: text with no data.",
        "Left out row 6: a total.",
    ]


def test_studies_that_only_look_like_totals_or_comments_are_kept():
    table = read(
        "Study,Trials,Hits\nTotal recall,10,4\nAll saints,10,5\n# 3,20,9\n=1+1,5,1\nTotal war,9,2"
    )
    assert table.labels == ["Total recall", "All saints", "# 3", "=1+1", "Total war"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("1600", "1,600"), "Row 2 has 4 cells"),
        (CLEAN.replace("9,3", "9,"), 'Row 3, column "Hits" is blank'),
        (CLEAN.replace("9,3", "9,n/a"), 'Row 3, column "Hits": "n/a" is not a count'),
        (CLEAN.replace("9,3", "9,0.34"), "Row 3.*not a whole number"),
        (CLEAN.replace("9,3", "9,-3"), "Row 3.*not a whole number"),
        (CLEAN.replace("9,3", "9,33%"), "Row 3.*not a count"),
        (CLEAN.replace("9,3", "9,yes"), "Row 3.*among counts above 1"),
        (CLEAN.replace("9,3", '"9,5",3'), "Row 3.*not a whole number"),
        (CLEAN.replace("2000", "1.23457E+11"), "Row 4.*lost digits"),
        (CLEAN.replace("2000", "1e99"), "Row 4.*limit"),
        (CLEAN.replace("\nB", '\n"B'), "Row 3 opens a quotation"),
        (CLEAN + "Insieme,3609,1783\n", "Row 5.*sum of the rows above"),
        ("Study;Trials;Hits\nA;22.000;8.000\n", "Row 2.*could be 8 or 8000"),
        ("Study Trials Hits\nPilot 1 22 8\nB 9 3\n", "Row 2 has 4 cells"),
        (
            "Study,Trials,Hits (%)\nA,50,34\n",
            "Which column holds the hits",
        ),
        ("Study,Hits,Hits,Trials\nA,1,2,9\n", "Which column holds the hits"),
        ("Study,Hits,n,total\nA,1,2,9\n", "What are the hits out of"),
        ("Study,Trials,Hits\n", "no rows of data"),
        ("\n\n", "is empty"),
        (b"\x7fBIN\r\n\x1a\n\0\0\0", "cannot be read as text"),
        (workbook(CELLS)[:900], "is damaged"),
        (workbook(CELLS | {"C3": "=MYMACRO()"}), 'Row 3, column "Hits": "#NAME'),
        (workbook(CELLS | {"B2": 1.625}), "Row 2.*not a whole number"),
        (workbook(sheets={"2023": CELLS, "2024": CELLS}), "has data on the sheets 2023 and 2024"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_is_wrong_or_ambiguous_is_named(content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_quotation_that_only_another_separator_would_leave_open():
    table = read('run,hit\n"First ",1\n' + "later,0\n" * 20_000, COUNT_LOG)
    assert table.hits.tolist() == [1] + [0] * 20_000
    with pytest.raises(UserError, match=r"Row 2 .*quotation"):
        read('run,hit\n"First,1\n' + "later,0\n" * 20_000, COUNT_LOG)


def test_columns_and_sheets_can_be_chosen():
    table = read("who,hits,right,of\nA,9,1,2\n", hits="Right", trials="of", label="who")
    assert columns(table) == {"label": ["A"], "hits": [1], "trials": [2]}
    data = workbook(sheets={"2023": CELLS, "2024": CELLS | {"C3": 4}})
    assert read(data, sheet="2024").hits.tolist() == [780, 4, 1000]
    with pytest.raises(UserError, match='no column "wins"'):
        read(CLEAN, hits="wins")
    with pytest.raises(UserError, match="both hits and trials"):
        read(CLEAN, hits="Hits", trials="Hits")
    with pytest.raises(UserError, match="no role 'wins'"):
        read(CLEAN, wins="Hits")


@pytest.mark.parametrize(
    "content",
    [
        "trial,hit\n1,1\n2,0\n3,1\n",
        "trial,hit\n1,hit\n2,miss\n3,hit\n",
        "Outcome\nTRUE\nFalse\ntrue\n",
        "Result\nHit\nMISS\nhit\n",
        "1\n0\n1\n",
        "n,hit\n1,1\n2,0\n3,1\n",
        workbook({"A1": "hit", "A2": True, "A3": False, "A4": True}),
    ],
    ids=range(7),
)
def test_a_log_of_outcomes(content):
    assert read(content, COUNT_LOG).hits.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hit\nmiss\nhit\n", "could be the header"),
        ("trial,hit\n1,1\n2,\n3,1\n", "a blank may be a miss"),
        ("date,hit\n1 Jan 2024,1\n2 Jan 2024,x\n", "Row 3.*not a known outcome"),
        ("1,0\n2,1\n", "Which column holds the hits"),
        ("outcome\nT\nH\n", 'Row 3.*"H"'),
    ],
)
def test_an_ambiguous_log(content, message):
    with pytest.raises(UserError, match=message):
        read(content, COUNT_LOG)


def test_p_values_stay_as_printed():
    def printed(content):
        return [(entry.text, entry.p) for entry in read(content, PRINTED_RESULTS).entries]

    content = 'Study;Reported p\n1;0,02\n2;<.05\n3;\n4;prep = .92\n5;"""sig"""\n6;0\n7;1E-400\n'
    assert printed(content) == [
        *[("0,02", 0.02), ("<.05", 0.05), ("prep = .92", None)],
        *[('"sig"', None), ("0", None), ("1E-400", None)],
    ]
    assert printed("p\n0,02\n0,5\n") == [("0,02", 0.02), ("0,5", 0.5)]
    assert printed("0,02\n0,5\n") == [("0,02", 0.02), ("0,5", 0.5)]
    assert printed("0.02\n< .05\n") == [("0.02", 0.02), ("< .05", 0.05)]


def test_oversized_files_are_refused_before_they_are_read(tmp_path):
    huge = tmp_path / "huge.csv"
    with huge.open("wb") as file:
        file.truncate(data_files.FILE_LIMIT + 1)
    with pytest.raises(UserError, match="limit of 100 MB"):
        read(huge)
    with pytest.raises(UserError, match="limit of 2,500,000 lines"):
        read("hit\n" + "1\n" * data_files.LINE_LIMIT)
    with pytest.raises(UserError, match="limit of 30,000,000 cells"):
        read("hit" + ",x" * 999 + "\n" + ("1" + "," * 999 + "\n") * 200 + "1\n" * 30_000)
    bomb = zipped(parts(workbook(CELLS)) | {"xl/padding.xml": bytes(UNPACKED_LIMIT)})
    with pytest.raises(UserError, match="unpacks to more than the limit"):
        read(bomb)


labels = (
    st.text(st.characters(categories=("L", "N", "P", "S")), max_size=12)
    .map("S{}".format)
    .map(text_of)
)
studies = st.tuples(labels, st.integers(0, 10**10), st.integers(0, 10**10)).map(
    lambda row: (row[0], row[1], row[1] + row[2] + 2)
)


@settings(max_examples=80)
@given(
    rows=st.lists(studies, min_size=1, max_size=3),
    separator=st.sampled_from(",;\t"),
    thousands=st.sampled_from(["", ",", " ", "'", "."]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.booleans(),
)
def test_any_table_reads_back_or_is_refused_as_ambiguous(
    rows, separator, thousands, ending, encoding, title
):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=ending)
    writer.writerows([["Table 1"], []] * title + [["Study", "Hits", "Trials"]])
    for label, *counts in rows:
        writer.writerow([label, *(f"{count:,}".replace(",", thousands) for count in counts)])
    if (separator, thousands) == (",", "."):
        return  # Where commas part the cells, a point is a decimal point.
    try:
        found = columns(
            read(
                file.getvalue().encode(encoding),
                options={"doubtful_rows": "keep", "counts": "each"},
                participant="none",
            )
        )
    except UserError as refusal:
        assert "could be" in str(refusal)
        assert thousands in (",", ".")
    else:
        assert list(zip(*found.values(), strict=True)) == rows


def ends_well(content, shape):
    try:
        table = read(content, shape)
    except UserError as refusal:
        assert "\n" not in str(refusal)
    else:
        assert table.account.rows > 0
        assert all(n >= 0 and n.is_integer() for n in getattr(table, "hits", ()))


PIECES = ["hits", "trials", "p", "study", "Total", "hit", "1", "20", "1,000", "1.5", "e9", "-", "#"]
PIECES += [",", ";", "\t", " ", "\n", "\n", '"', "\r", "\0", "é", "²", "٣", "<", "|"]


@settings(max_examples=300)
@given(
    start=st.sampled_from(["", "study,hits,trials\n", "hits trials\n", "p\n", "hit\n"]),
    pieces=st.lists(st.sampled_from(PIECES), max_size=25),
    shape=st.sampled_from([COUNT_ROWS, COUNT_LOG, PRINTED_RESULTS]),
)
def test_any_text_ends_in_a_table_or_one_line(start, pieces, shape):
    ends_well(start + "".join(pieces), shape)


@settings(max_examples=100)
@given(content=st.binary(max_size=60), start=st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04"]))
def test_any_bytes_end_in_a_table_or_one_line(content, start):
    ends_well(start + content, COUNT_LOG)


@settings(max_examples=100)
@given(data=st.data())
def test_any_damage_to_a_workbook_ends_in_a_table_or_one_line(data):
    files = parts(SAME_AS_CLEAN["stale formula"])
    name = data.draw(st.sampled_from(sorted(files)))
    at = data.draw(st.integers(0, len(files[name])))
    patch = data.draw(st.sampled_from([b"", b"9", b"x", b"-", b"<", b"99999999"]))
    files[name] = files[name][:at] + patch + files[name][at + data.draw(st.integers(0, 3)) :]
    ends_well(zipped(files), COUNT_ROWS)


def test_an_array_formula_is_calculated_in_all_of_its_cells():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Hits", "Trials"])
        sheet.write_array_formula("A2:A4", "{={3;4;5}*2}")
        sheet.write_column("B2", [20, 20, 20])
    assert tables.totals(read(file.getvalue())) == (24, 60)
