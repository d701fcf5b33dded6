"""The columns of a table of studies, as metafor, meta, RevMan and papers head them."""

import re
from typing import Final

from regbayes_xl.tidy.choices import Option
from regbayes_xl.tidy.reading.packed_cells import Part
from regbayes_xl.tidy.reading.text import names, plain
from regbayes_xl.tidy.reading.vocabulary import STUDIES, Usual, for_counts, for_numbers
from regbayes_xl.tidy.slots.roles import Role
from regbayes_xl.tidy.slots.selection import Selection

RATIOS: Final = {"log-odds": "odds", "log-risk": "risk", "log-hazard": "hazard"}
MEASURE: Final = Option(
    "measure",
    "Effects are",
    "smd: d or g. log-: ratios, or their logarithms.",
    ("smd", "correlation", *RATIOS, "raw"),
)
SCALE: Final = Option(
    "scale",
    "Effects given as",
    "plain: r or a ratio. transformed: z or its log.",
    ("plain", "transformed"),
)

# What an effect's header says: its measure, and whether it is on the scale of the analysis.
_HEADERS: Final = {
    ("smd", "transformed"): "d, g, smd, cohen s d, cohen d, hedges g, hedges s g, "
    "std mean difference, standardized mean difference, standardised mean difference, "
    "std diff in means",
    ("correlation", "transformed"): "fisher z, fisher s z, zr, zi, zcor",
    ("correlation", "plain"): "r, ri, correlation, cor, corr, pearson r, pearson s r",
    ("log-odds", "transformed"): "log or, ln or, lor, log odds ratio, log odds",
    ("log-odds", "plain"): "or, odds ratio",
    ("log-risk", "transformed"): "log rr, ln rr, log risk ratio, log relative risk",
    ("log-risk", "plain"): "rr, risk ratio, relative risk",
    ("log-hazard", "transformed"): "log hr, ln hr, log hazard ratio",
    ("log-hazard", "plain"): "hr, hazard ratio",
    ("raw", "transformed"): "md, mean difference, mean diff, wmd",
}
_SAYS: Final = {
    name.replace(" ", ""): says for says, listed in _HEADERS.items() for name in names(listed)
}
_GENERAL: Final = names(
    "yi, effect, effect size, es, te, effect estimate, estimate, giv mean, y, b, beta"
)

EFFECT: Final = Role(
    "effect",
    "Effect",
    "number",
    Usual((*_GENERAL, *(name for text in _HEADERS.values() for name in names(text)))),
    parts=("",),
    partners=("se", "lower", "upper"),
)
_SES: Final = (
    "se, sei, sete, std error, std err, stderr, giv se, se d, se g, se es, se z, se log or"
)
SE: Final = Role("se", "Standard error", "number", for_numbers(_SES, ("se",)), parts=("se",))
_VARIANCES: Final = "vi, variance, var, v, sampling variance, var d, var g, vd, vg, var es"
VARIANCE: Final = Role(
    "variance", "Variance", "number", for_numbers(_VARIANCES, ("var", "variance"))
)
T_VALUE: Final = Role("t", "t of two groups", "number", for_numbers("t, t value, ti, tval"))


def _limit(name: Part, label: str, words: str, whole: str) -> Role:
    forms = (
        "{}",
        "ci {}",
        "{} ci",
        "{} limit",
        "{} bound",
        "95 % ci {}",
        "{} 95 % ci",
        "{} 95",
        "ci95 {}",
        "{} 95 %",
        "95 % {}",
        "{} 95 ci",
        "{} cl",
    )
    headers = [form.format(word) for word in names(words) for form in forms]
    usual = Usual((*headers, *names(whole)))
    return Role(name, label, "number", usual, parts=(name,), partners=("upper",))


LOWER: Final = _limit(
    "lower", "Lower 95% limit", "lower, low, lb, ll, lo, l", "ci start, conf low, llci"
)
UPPER: Final = _limit(
    "upper", "Upper 95% limit", "upper, high, ub, ul, hi, u", "ci end, conf high, ulci"
)
SIZE: Final = Role("size", "Total size", "count", for_counts("ni, n, sample size, total, n total"))
LABEL: Final = Role(
    "label", "Study", "label", Usual((*STUDIES.headers, "trial", "id"), labels=True)
)
SUBGROUP: Final = Role("subgroup", "Subgroup", "category")

GROUP_WORDS: Final = {
    1: names("1, e, t, exp, experimental, treatment, treat, treated, trt, tx, intervention, int"),
    2: names("2, c, ctrl, ctl, con, cont, control, controls, placebo, comparison"),
}


def _both(
    label: str, words: str, own: tuple[str, str], part: Part, partner: str = ""
) -> list[Role]:
    """A role for each group. `own` are metafor's names for the two."""
    name, counts, roles = label.lower().replace("-", ""), part not in ("mean", "sd"), []
    for group, whole in enumerate(own, 1):
        pairs = [(word, tag) for word in names(words) for tag in GROUP_WORDS[group]]
        headers = [*names(whole), *(f"{a} {b}" for pair in pairs for a, b in (pair, pair[::-1]))]
        # metafor and meta have other uses for these.
        headers = [header for header in headers if header not in ("s e", "t e", "s t", "c m")]
        roles.append(
            Role(
                f"{name}{group}",
                f"{label} {group}",
                "count" if counts else "number",
                Usual(tuple(headers), counts=counts),
                parts=(part, "count") if counts else (part,),
                partners=(f"{partner}{group}",) if partner else (),
            )
        )
    return roles


EVENTS: Final = _both(
    "Events",
    "events, event, cases, hits, deaths, successes, x",
    ("ai, tpos", "ci, cpos"),
    "events",
    "size",
)
NON_EVENTS: Final = _both(
    "Non-events", "non events, no events, misses", ("bi, tneg", "di, cneg"), "count"
)
SIZES: Final = _both("Size", "n, total, size, trials", ("n1i", "n2i"), "total")
MEANS: Final = _both("Mean", "mean, m", ("m1i", "m2i"), "mean", "sd")
SDS: Final = _both("SD", "sd, std dev, stdev", ("sd1i", "sd2i"), "sd")
ROLES: Final = (
    *(EFFECT, SE, VARIANCE, LOWER, UPPER, SIZE, T_VALUE, LABEL, SUBGROUP),
    *(role for group in (0, 1) for role in (EVENTS[group], NON_EVENTS[group], SIZES[group])),
    *(role for group in (0, 1) for role in (MEANS[group], SDS[group])),
)


def header_says(header: str) -> tuple[str, str]:
    """The measure and scale that a header names, as in "g" or "Effect size (Hedges' g)"."""
    for part in (header, *re.split(r"[()\[\]]", header)):
        if says := _SAYS.get(plain(part).replace(" ", "")):
            return says
    return "", ""


def measure_told(table: Selection, effect: int) -> tuple[str, str]:
    """The measure and scale that the effects' header names, or a column gives on every row."""
    heading = table.data.headings[effect]
    for name in (heading.header, *heading.aliases):
        if (says := header_says(name))[0]:
            return says
    # metafor and meta keep their effects on the scale of the analysis.
    is_own = plain(heading.header) in ("yi", "te")
    for at in table.unused():
        is_named = plain(table.headers[at]) in ("measure", "effect measure", "sm")
        if is_named and len(labels := table.levels(at).names) == 1:
            measure, scale = header_says(labels[0])
            return measure, "transformed" if is_own and measure != "correlation" else scale
    return "", "transformed" if is_own else ""
