"""Results as journals and programs print them."""

import math
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from regbayes_xl.formulas import FORMULAS
from regbayes_xl.tidy import PRINTED_RESULTS, Status
from regbayes_xl.tidy.printed.prose import read_printed
from regbayes_xl.tidy.printed.results import with_p_ranges
from tests.tidy.tables import asked, read


def parts(entry):
    s = entry.statistic
    test = (s.kind, s.value, s.df1, s.df2, s.size) if s else ()
    return (*(part for part in test if part is not None), entry.relation, entry.p)


def only(text):
    (entry,) = with_p_ranges(read_printed(text))
    return entry


T, F = ("t", 2.14, 38, "=", 0.039), ("F", 4.58, 1, 38, "=", 0.039)
CHI2 = ("chi2", 4.26, 1, 90, "=", 0.039)
SPELLINGS = {
    "t(38) = 2.14, p = .039": T,
    "t(38)=2.14,p=0.039": T,
    "t (38) = 2.14; P = 0.039": T,
    "(T[38] = 2.14, p = .039, d = 0.68).": T,
    "t38 = 2.14, P = 0·039": T,
    "t₃₈ = 2.14, p = 3.9 × 10⁻²": T,
    "𝑡(38)\u2009=\u20092.14, 𝑝\xa0=\xa0.039": T,
    "t(df = 38) = 2,14, p = ,039": T,
    "t(1, 38) = 2.14, p = .039": T,
    "t = 2.14, df = 38, p-value = 0.039": T,
    "t = 2.14, p = .039, d.f. = 38": T,
    "*t*(38) = 2.14, *p* = .039": T,
    "<i>t</i><sub>(38)</sub> = 2.14, <i>p</i> &#61; .039": T,
    r"$t_{38} = 2.14$, $p = .039$": T,
    "t(38) = 2.14, 95% CI [0.1, 1.3], r = .33, p = .039": T,
    "t(38) = 2.14, two-tailed p = .039": T,
    "p = .039, t(38) = 2.14": T,
    "t(37.5) = −2.14, p < .05": ("t", -2.14, 37.5, "<", 0.05),
    "t(37,5) = – 2,14, p ≤ 0,05": ("t", -2.14, 37.5, "<", 0.05),
    "t(2,345) = 2.14, p < .05": ("t", 2.14, 2345, "<", 0.05),
    "t(1,118) = 2.14, p < .05": ("t", 2.14, "<", 0.05),
    "t = 12, df = 98, p-value < 2.2e-16": ("t", 12, 98, "<", 2.2e-16),
    "F(1, 38) = 4.58, MSE = 1,204.5, p = .039, ηp² = .11": F,
    "F(1,38) = 4.58, η2 p = .11, p = .039": F,
    "F1,38 = 4.58, P = 0.039": F,
    "F1(1; 38) = 4,58; p = 0,039": F,
    "F = 4.58, d.f. = 1, 38, P = 0.039": F,
    "F = 4.58, num df = 1, denom df = 38, p-value = 0.039": F,
    "F-statistic: 4.58 on 1 and 38 DF,  p-value: 0.039": F,
    "F(2, 1,204) = 1,234.5, p < .001": ("F", 1234.5, 2, 1204, "<", 0.001),
    "F(1.45, 55.2) = 4.58, p = .02": ("F", 4.58, 1.45, 55.2, "=", 0.02),
    "χ²(1, N = 90) = 4.26, p = .039": CHI2,
    "χ2 (1, n=90) = 4.26, p = .039": CHI2,
    "X2(1) = 4.26, N = 90, p = .039": CHI2,
    r"$\chi^2(1, N = 90) = 4.26$, $p = .039$": CHI2,
    "Chi-square = 4.26, df = 1, N = 90, p = .039": CHI2,
    "X-squared = 4.26, df = 1, p-value = 0.039": ("chi2", 4.26, 1, "=", 0.039),
    "χ²₁ = 4.26, P = 0.039": ("chi2", 4.26, 1, "=", 0.039),
    "χ2(2, N = 1,204) = 9, p = .01": ("chi2", 9, 2, 1204, "=", 0.01),
    "r(38) = .33, p = .039": ("r", 0.33, 38, "=", 0.039),
    "r = −.33, n = 40, p = .039": ("r", -0.33, 38, 40, "=", 0.039),
    "r = .33, p = .039": ("r", 0.33, "=", 0.039),
    "b = 0.4, SE = 0.19, Z = 2.06, p = .039": ("z", 2.06, "=", 0.039),
    "t(38) = 2.14": ("t", 2.14, 38, "", None),
    "F(1, 38) < 1, n.s.": ("F", 1, 1, 38, "", None),
    "Spearman's r(38) = .33, p = .039": ("=", 0.039),
    "rs(38) = .33, p = .039": ("=", 0.039),
    "U = 112, r = .33, p = .039": ("=", 0.039),
    "x = 4, y = -22, z = 18, p = .039": ("=", 0.039),
    "a p-value of 0.039": ("=", 0.039),
    "p < 10^(−10)": ("<", 1e-10),
    "P < 10⁻⁴": ("<", 1e-4),
    "pMantel < .01": ("<", 0.01),
    "pH = 0.7": ("", None),
    "power = .80": ("", None),
    "P(H1) = .5": ("", None),
    "ηp2 = .04": ("", None),
}


@pytest.mark.parametrize("text", SPELLINGS)
def test_spellings(text):
    assert parts(only(text)) == SPELLINGS[text]


@pytest.mark.parametrize(
    ("printed", "p", "status"),
    [
        (0.02, 0.02, "Exact"),
        (3e-05, 3e-05, "Exact"),
        ("P = .030*", 0.03, "Exact"),
        ("(p=0,03)", 0.03, "Exact"),
        ("2.5 × 10⁻⁵", 2.5e-5, "Exact"),
        ("p = 0.5 E -3", 0.0005, "Exact"),
        ("p > = .1", 0.1, "At its threshold: the true floor is no lower"),
        (2019.0, "", "Not a p-value"),
        ("5%", 0.05, "Exact"),
        ("t(38) = 2.14, p = .039", 0.039, "Exact"),
        ("ps < .001", 0.001, "At its threshold: no true bound"),
        ("≤ 0.05", 0.05, "At its threshold: no true bound"),
        ("＜.01", 0.01, "At its threshold: no true bound"),
        (">0.1", 0.1, "At its threshold: the true floor is no lower"),
        ("p = .000", "", "Rounded to 0: no bound"),
        ("prep > .99", "", "p-rep, which is not a p-value"),
        ("1.5", "", "Not between 0 and 1"),
        ("-0.2", "", "Not between 0 and 1"),
        (".01 < p < .05", "", "Not a p-value"),
        ("0.01 0.02", "", "Not a p-value"),
        ("p = .01 and p = .02", "", "Not a p-value"),
        ("r = .3", "", "Not a p-value"),
        ("t(38) = 2.14", "", "Not a p-value"),
        (True, "", "Not a p-value"),
        (None, "", "Blank"),
    ],
)
def test_saved_workbooks_get_the_words_that_they_compare(printed, p, status):
    assert FORMULAS["BF_READ_P"](printed).grid == [[p, status]]


def test_the_formula_for_a_whole_result():
    low, high = (approx(2 * stats.t.sf(t, 38)) for t in (2.145, 2.135))
    assert FORMULAS["BF_READ_RESULT"]([["t(38) = 2.14, p = .01"], ["p<.1, p<.2"]]).grid == [
        ["t", 2.14, 38, "", "", 0.01, "Exact", low, high, "Inconsistent"],
        [*[""] * 6, "More than one result", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("text", "two_tailed", "one_tailed"),
    [
        ("t(38) = 2.14, p = .039", True, False),
        ("t(38) = 2.14, p = .019", False, True),
        ("t(38) = 2.14, p = .019, one-tailed", True, True),
        ("t(38) = 2.1, p = .046", True, False),
        ("t(38) = 2.10, p = .046", False, False),
        ("t(38) = 1.90, p < .05", False, True),
        ("t(38) = 1.90, ns", True, True),
        ("t(38) = 2.90, ns", False, True),
        ("t(38) = 9.1, p = .000", True, True),
        ("F(2, 38) = 2.70, p < .05", False, False),
        ("F(2, 38) < 1, p > .3", True, True),
        ("F(2, 38) < 1, p = .02", False, False),
        ("ts(38) > 2.1, ps < .05", True, True),
        ("r(8) = 1.00, p < .001", True, True),
        ("t(38) = 2.14, pHolm = .12", None, None),
        ("t(38) = 2.14, p = .12 (Bonferroni-corrected)", None, None),
        ("t = 2.14, p = .12", None, None),
        ("r(38) = 1.4, p = .12", None, None),
        ("t(0) = 2, p = .12", None, None),
    ],
)
def test_whether_p_agrees_with_its_statistic(text, two_tailed, one_tailed):
    entry = only(text)
    assert (entry.consistent(), entry.consistent(1)) == (two_tailed, one_tailed)


PARAGRAPH = (
    "Recall was better after sleep, t(38) = 2.14, p = .039, d = 0.68, but did not depend on age "
    "(F(2, 57) = 0.41), although mood mattered (p = .01). Errors differed (U = 80, p = .02; "
    "z = 2.33, p = .02, r = .37). See p. 12."
)
IN_PARAGRAPH = [
    T,
    ("F", 0.41, 2, 57, "", None),
    ("=", 0.01),
    ("=", 0.02),
    ("z", 2.33, "=", 0.02),
]


@pytest.mark.parametrize("width", [30, 34, 39, 44, 48, 52, 60, 72, 80, 1000])
@pytest.mark.parametrize("title", ["", "Results\n\n", "Experiment 2, and what it showed\n"])
def test_prose_whatever_its_line_breaks(width, title):
    text = title + textwrap.fill(PARAGRAPH, width) + "\n\nDiscussion\n\nIt held, t(9) = 3, p < .05."
    expected = [*IN_PARAGRAPH, ("t", 3, 9, "<", 0.05)]
    for content in (text, [[line or None] for line in text.split("\n")]):
        assert list(map(parts, read(content, PRINTED_RESULTS).entries)) == expected


EXPORTS = {
    "statcheck": '"source","test_type","df1","df2","test_comp","test_value","p_comp","reported_p",'
    '"computed_p","raw"\n"a","t",NA,38,"=",2.14,"=",0.039,0.0388,"t(38) = 2.14, p = .039"\n'
    '"b","F",1,38,"=",4.58,"<",0.05,0.0388,"F(1, 38) = 4.58, p < .05"\n',
    "older statcheck": "Source;Statistic;df1;df2;Test.Comparison;Value;Reported.Comparison;"
    "Reported.P.Value;Computed\na;t;NA;38;=;2,14;=;0,039;0,0388\nb;F;1;38;=;4,58;<;0,05;0,0388\n",
    "whole results": 'Paper,Finding\na,"t(38) = 2.14, p = .039"\nb,"F(1, 38) = 4.58, p < .05"\n',
    "statistic beside p": 'Study,Test,p\na,t(38) = 2.14,.039\nb,"F(1, 38) = 4.58",< .05\n',
}


@pytest.mark.parametrize("form", EXPORTS)
def test_tables_of_results(form):
    entries = read(EXPORTS[form], PRINTED_RESULTS).entries
    assert list(map(parts, entries)) == [T, ("F", 4.58, 1, 38, "<", 0.05)]
    assert [(entry.label, entry.consistent()) for entry in entries] == [("a", True), ("b", True)]


def test_a_bare_number_in_a_programs_output_is_not_a_p_value():
    content = (
        "\tTest of a correlation\nt = 2.14, df = 38, p-value = 0.039\n"
        "alternative hypothesis: the correlation is not zero\n      cor\n0.328\n"
    )
    assert list(map(parts, read(content, PRINTED_RESULTS).entries)) == [T]


@pytest.mark.parametrize("header", ["study,sign,p", "study,p_comp,p"])
def test_signs_in_words(header):
    content = f"{header}\na,less than,.05\nb,gt,.05\nc,,.03\n"
    assert [e.relation for e in read(content, PRINTED_RESULTS).entries] == ["<", ">", "="]


def test_a_table_from_jasp():
    content = (
        "Independent Samples T-Test\n\tt\tdf\tp\tCohen's d\nrecall\t2.140\t38\t0.039\t0.68\n"
        "errors\t-5.100\t38\t< .001\tᵃ\nNote.  Student's t-test.\n"
    )
    entries = read(content, PRINTED_RESULTS).entries
    assert list(map(parts, entries)) == [T, ("t", -5.1, 38, "<", 0.001)]
    assert [entry.label for entry in entries] == ["recall", "errors"]


def test_a_total_is_not_a_p_value_but_a_total_score_has_one():
    content = "scale,p\nVerbal,0.01\nSpatial,0.02\nTotal,"
    assert len(read(content + "0.03", PRINTED_RESULTS).entries) == 2
    assert len(read(content + "<.001", PRINTED_RESULTS).entries) == 3
    skip, keep = asked(content + "0.004", PRINTED_RESULTS, "Row 4").values()
    assert (len(skip.entries), len(keep.entries)) == (2, 3)


def correlation_p(r, df, _):
    return 2 * stats.t.sf(abs(r) * (df / (1 - r * r)) ** 0.5, df)


KINDS = {
    "t({0})": (st.floats(-8, 8), lambda t, df, _: 2 * stats.t.sf(abs(t), df)),
    "F({0}, {1})": (st.floats(0, 20), stats.f.sf),
    "χ²({0}, N = {1})": (st.floats(0, 60), lambda x, df, _: stats.chi2.sf(x, df)),
    "r({0})": (st.floats(-0.99, 0.99), correlation_p),
    "z": (st.floats(-6, 6), lambda z, *_: 2 * stats.norm.sf(abs(z))),
}


@settings(max_examples=150)
@given(st.data(), st.sampled_from(sorted(KINDS)), st.integers(1, 60), st.integers(2, 900))
def test_a_rightly_rounded_result_is_consistent_and_a_wrong_one_is_not(data, name, df1, df2):
    value = data.draw(KINDS[name][0])
    p, places = KINDS[name][1](value, df1, df2), data.draw(st.integers(1, 3))
    start = f"{name.format(df1, df2)} = {value:.{places}f}, p = "
    entry = only(f"{start}{p:.3f}")
    assert entry.consistent()
    low, high = entry.recomputed()
    assert low * (1 - 1e-9) <= p <= high * (1 + 1e-9)
    if high < 0.9:
        assert only(f"{start}{high + 0.002:.3f}").consistent() is False


PIECES = [*"tFrzpχ²()[],;.=<>−- 0159Ne%×^\n⁻½", "df", "10", "ns", "one-tailed", "e999", "&#0;"]
PIECES += ["t(38) = ", "F(1, ", ", p = ", "N = ", "r(", ".05", "1,000", "9" * 30, "<i>", "*"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_gives_sound_entries(text):
    for entry in with_p_ranges(read_printed(text)):
        has_p = entry.status in (Status.EXACT, Status.BELOW, Status.ABOVE)
        assert has_p == (entry.p is not None) == bool(entry.relation)
        assert entry.p is None or 0 < entry.p <= 1
        if entry.statistic:
            assert entry.statistic.low <= entry.statistic.value <= entry.statistic.high
            assert abs(entry.statistic.value) < math.inf
        if implied := entry.recomputed():
            assert 0 <= implied[0] <= implied[1] * (1 + 1e-9) <= 1 + 2e-9
