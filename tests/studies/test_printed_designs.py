"""A printed result gets a default factor only for a design that is given."""

import json
import math
import textwrap

import pytest

from regbayes_xl.cli import main
from regbayes_xl.studies import run
from regbayes_xl.tidy import Design
from regbayes_xl.tidy.printed.design_words import in_context
from regbayes_xl.tidy.printed.prose import read_printed
from tests.studies import oracles
from tests.studies.books import FILES, outcome

PAIRED = oracles.t_log_bf01(2.45, 24, 23, 0.5**0.5)
GROUPS = oracles.t_log_bf01(2.45, 13 * 12 / 25, 23, 0.5**0.5)
T, F = "t(23) = 2.45, p = .022", "F(1, 23) = 6.00, p = .022"
P, I, TERM = Design.PAIRED, Design.INDEPENDENT, Design.TERM  # noqa: E741


def table(found):
    [entries] = (s for s in found.sections if s.name == "entries" and hasattr(s, "columns"))
    return {column.header: column.texts for column in entries.columns}


def of_file(name):
    return run("p-values", [[line] for line in (FILES / name).read_text("utf-8").splitlines()])


@pytest.mark.parametrize(
    ("text", "designs"),
    [
        (f"A paired t test, {T}.", [P]),
        (f"It beat chance in a one-sample test, {T}.", [P]),
        (f"Recall differed, {T} (paired-samples t test).", [P]),
        (f"An unpaired t test gave {T}.", [I]),
        (f"We used independent-samples t tests. Recall differed, {T}.", [I]),
        (f"A paired t test gave {T}, and an independent t test gave {T}.", [P, I]),
        (f"We used paired t tests and two-sample t tests. Recall differed, {T}.", [None]),
        (f"Paired-associate learning, the independent variable, mattered, {T}.", [None]),
        (f"Tones were paired with shocks, and fear rose, {T}.", [None]),
        (f"In contrast, recall differed, {T}.", [None]),
        (f"We used paired t tests. Age was a predictor, b = 0.4, {T}.", [TERM]),
        (f"Welch's two-sample test gave {T}.", [TERM]),
        (f"Post hoc paired t tests gave {T}.", [P]),
        (f"Recall differed, {F}.", [None]),
        (f"A one-way ANOVA showed a main effect of group, {F}.", [I]),
        (f"We ran a one-way ANOVA. There was a main effect of group, {F}.", [I]),
        (f"A one-way repeated-measures ANOVA gave {F}.", [P]),
        (f"A one-way ANOVA with repeated measures gave {F}.", [TERM]),
        (f"There was a main effect of cue, {F}, and an interaction, {F}.", [TERM, TERM]),
        (f"We ran a 2 × 3 ANOVA. {'Nothing else was of note. ' * 30}Cue mattered, {F}.", [TERM]),
        (f"A one-way ANCOVA gave {F}.", [TERM]),
        (f"The regression model was significant, {F}.", [Design.REGRESSION]),
        ("The step added to the fit, ΔF(1, 23) = 6.00, p = .022.", [TERM]),
        ("A Kruskal-Wallis test gave χ2(2, N = 40) = 7.4, p = .025.", [TERM]),
    ],
)
def test_the_words_round_a_result(text, designs):
    assert [entry.design for entry in in_context(text, read_printed(text))] == designs


@pytest.mark.parametrize("width", [28, 45, 70, 1000])
def test_a_design_holds_for_its_own_paragraph_and_the_sentence_is_shown(width):
    text = f"All of these were paired t tests. Recall was better after sleep, {T}."
    lines = [
        *textwrap.wrap(text, width),
        "",
        *textwrap.wrap(f"Mood was better as well, {T}.", width),
    ]
    found = run("p-values", [[line or None] for line in lines])
    assert found.collections["log_bf01_results"] == [pytest.approx(PAIRED), None]
    assert table(found)["Label or sentence"][0] == f"Recall was better after sleep, {T}."


def test_with_no_design_there_is_a_range_and_no_single_factor():
    found = run("p-values", [["Result"], [T]])
    assert found.collections["log_bf01_results"] == [None]
    low, high = map(float, table(found)["Its range"][0].split(" to "))
    assert [low, high] == pytest.approx(sorted(map(math.exp, (PAIRED, GROUPS))), rel=0.02)
    assert "design is not given" in found.warnings[0]


def test_a_column_comes_first_then_the_words_then_the_setting():
    rows = [
        ["a", T, "paired"],
        ["b", f"Paired {T}", None],
        ["c", T, None],
        ["Interaction", F, None],
    ]
    rows += [["e", f"Paired {T}", "Independent samples t-test"]]
    found = run("p-values", [["Label", "p", "Design"], *rows], design="independent")
    expected = [*map(pytest.approx, (PAIRED, PAIRED, GROUPS)), None, pytest.approx(GROUPS)]
    assert found.collections["log_bf01_results"] == expected


def test_a_word_that_is_no_design_is_refused():
    assert "is not a design" in outcome("p-values", [["p", "design"], [T, "crossover"]]).problem


def test_a_large_table_gets_the_prior_that_does_not_grow():
    found = run("p-values", [["Result"], ["χ²(9, N = 300) = 38.41, p < .0001"]])
    assert found.collections["log_bf01_results"] == [pytest.approx(-7.095334485524485)]


@pytest.mark.parametrize(
    ("name", "agrees", "factors"),
    [
        ("text-within-f.txt", ["yes", "yes"], [None, None]),
        ("text-r-squared.txt", [""], [None]),
        ("text-split-digits.txt", [""], [None]),
        ("text-prefixed-statistic.txt", ["yes"], [None]),
        ("console-design.txt", ["yes"], [oracles.t_log_bf01(2.0521, 12, 11, 0.5**0.5)]),
    ],
)
def test_texts_that_are_easily_misread(name, agrees, factors, tmp_path):
    assert table(of_file(name))["p agrees"] == agrees
    book, report = str(tmp_path / "book.xlsx"), tmp_path / "report.json"
    assert main(["new", "p-values", book, "--data", str(FILES / name)]) == 0
    assert main(["report", book, "-o", str(report)]) == 0
    assert json.loads(report.read_text())["log_bf01_results"] == pytest.approx(factors)


@pytest.mark.parametrize(
    ("text", "statistic"),
    [
        ("r2 = .09, p = .03", None),
        ("r² = .09, p = .03", None),
        ("r2(38) = .09, p = .03", None),
        ("t(40) = 2. 31, p = .03", None),
        ("t2 = 2.31, p = .03", ("t", 2.31, None)),
        ("partial r(57) = .28, p = .03", ("r", 0.28, 57)),
        ("partial r = .28, n = 60, p = .03", None),
        ("Δχ2(2) = 7.01, p = .03", ("chi2", 7.01, 2)),
    ],
)
def test_what_is_a_statistic(text, statistic):
    [entry] = read_printed(text)
    found = entry.statistic
    assert (found and (found.kind, found.value, found.df1), entry.p) == (statistic, 0.03)


def test_a_p_with_a_space_inside_is_not_read():
    [entry] = read_printed("t(40) = 2.31, p = .02 6")
    assert entry.p is None


def test_an_anova_table_from_r(tmp_path):
    found = table(of_file("console-anova-table.txt"))
    assert found["As printed"] == ["F(2, 15) = 5.245, p = 0.0187"]
    assert (found["p agrees"], found["Design"][0][:8]) == (["yes"], "3 groups")
    data = str(FILES / "console-anova-table.txt")
    assert main(["new", "p-values", str(tmp_path / "book.xlsx"), "--data", data]) == 0


def test_the_terms_of_a_larger_table_get_only_their_floors():
    lines = [
        "> summary(aov(len ~ supp * dose))",
        "            Df Sum Sq Mean Sq F value   Pr(>F)    ",
        "supp         1  205.4   205.4  15.572 0.000231 ***",
        "dose         2 2426.4  1213.2  92.000  < 2e-16 ***",
        "supp:dose    2  108.3    54.2   4.107 0.021860 *  ",
        "Residuals   54  712.1    13.2                     ",
    ]
    found = run("p-values", [[line] for line in lines])
    assert table(found)["p agrees"] == ["yes"] * 3
    assert found.collections["log_bf01_results"] == [None] * 3
