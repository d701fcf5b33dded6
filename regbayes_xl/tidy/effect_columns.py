"""The columns of a table of studies, as metafor, meta, RevMan and papers head them."""

import re
from typing import Final

from regbayes_xl.tidy.choices import Option, Role
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import names, plain, text_of

RATIOS: Final = {"log-odds": "odds", "log-risk": "risk", "log-hazard": "hazard"}
MEASURE: Final = Option(
    "measure",
    "Effects are",
    "smd: d or g. correlation: r or z. log-odds, log-risk, log-hazard: ratios or their logs.",
    ("smd", "correlation", *RATIOS, "raw"),
)
SCALE: Final = Option(
    "scale",
    "Effects given as",
    "plain: r, or a ratio. transformed: Fisher's z, or a ratio's logarithm.",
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
    (*_GENERAL, *(n for text in _HEADERS.values() for n in names(text))),
    "number",
)
SE: Final = Role(
    "se",
    "Standard error",
    names("se, sei, sete, std error, std err, stderr, giv se, se d, se g, se es, se z, se log or"),
    "number",
    ("se",),
)
VARIANCE: Final = Role(
    "variance",
    "Variance",
    names("vi, variance, var, v, sampling variance, var d, var g, vd, vg, var es"),
    "number",
    ("var", "variance"),
)


def _limit(name: str, label: str, words: str, whole: str) -> Role:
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
    return Role(name, label, (*headers, *names(whole)), "number")


LOWER: Final = _limit(
    "lower", "Lower 95% limit", "lower, low, lb, ll, lo, l", "ci start, conf low, llci"
)
UPPER: Final = _limit(
    "upper", "Upper 95% limit", "upper, high, ub, ul, hi, u", "ci end, conf high, ulci"
)
SIZE: Final = Role("size", "Size, with r", names("ni, n, sample size, total, n total"), "count")
LABEL: Final = Role(
    "label",
    "Study",
    names(
        "study or subgroup, author, authors, study, studlab, slab, name, label, trial, paper, id"
    ),
)

GROUP_WORDS: Final = {
    1: names("1, e, t, exp, experimental, treatment, treat, treated, trt, tx, intervention, int"),
    2: names("2, c, ctrl, ctl, con, cont, control, controls, placebo, comparison"),
}


def _of_group(group: int, name: str, label: str, words: str, whole: str, counts: bool) -> Role:
    pairs = [(word, tag) for word in names(words) for tag in GROUP_WORDS[group]]
    headers = [*names(whole), *(f"{a} {b}" for pair in pairs for a, b in (pair, pair[::-1]))]
    # metafor and meta have other uses for these.
    headers = [header for header in headers if header not in ("s e", "t e", "s t", "c m")]
    return Role(
        f"{name}{group}", f"{label} {group}", tuple(headers), "count" if counts else "number"
    )


def _both(
    name: str, label: str, words: str, first: str, second: str, counts: bool
) -> tuple[Role, Role]:
    return (
        _of_group(1, name, label, words, first, counts),
        _of_group(2, name, label, words, second, counts),
    )


EVENTS: Final = _both(
    "events",
    "Events",
    "events, event, cases, hits, deaths, successes, x",
    "ai, tpos",
    "ci, cpos",
    True,
)
NON_EVENTS: Final = _both(
    "nonevents", "Non-events", "non events, no events, misses", "bi, tneg", "di, cneg", True
)
SIZES: Final = _both("size", "Size", "n, total, size, trials", "n1i", "n2i", True)
MEANS: Final = _both("mean", "Mean", "mean, m", "m1i", "m2i", False)
SDS: Final = _both("sd", "SD", "sd, std dev, stdev", "sd1i", "sd2i", False)
ROLES: Final = (
    *(EFFECT, SE, VARIANCE, LOWER, UPPER, SIZE, LABEL),
    *(role for group in (0, 1) for role in (EVENTS[group], NON_EVENTS[group], SIZES[group])),
    *(role for group in (0, 1) for role in (MEANS[group], SDS[group])),
)


_LIMIT: Final = r"[-−–]?(?:\d+(?:[.,]\d+)?|\.\d+)"
_INTERVAL: Final = re.compile(
    rf"(?:(?P<effect>{_LIMIT}) ?(?=[(\[]))?[(\[]? ?(?P<lower>{_LIMIT})"
    rf"(?:, |,(?=[-−–]|\d*\.)| ?; ?| to | ?[-–] ?)(?P<upper>{_LIMIT}) ?[)\]]?"
)


def header_says(header: str) -> tuple[str, str]:
    """The measure and scale that a header names, as in "g" or "Effect size (Hedges' g)"."""
    for part in (header, *re.split(r"[()\[\]]", header)):
        if says := _SAYS.get(plain(part).replace(" ", "")):
            return says
    return "", ""


def measure_named(table: Table) -> tuple[str, str]:
    """The measure that a column gives on every row, beside effects on the scale of the analysis."""
    for at in table.free():
        is_named = plain(table.headers[at]) in ("measure", "effect measure", "sm")
        is_usual = plain(table.headers[table.used[EFFECT.name]]) in ("yi", "te")
        if is_named and len(labels := table.levels(at).names) == 1:
            measure, scale = header_says(labels[0])
            is_logged = is_usual and measure != "correlation"
            return measure, "transformed" if measure and is_logged else scale
    return "", ""


def unpack_forest(table: Table) -> None:
    """A forest plot heads both groups alike, and prints an interval in one cell."""
    headers = list(map(plain, table.headers))
    above = list(filter(None, (plain(text_of(cell)) for cell in table.over_header)))
    groups = [
        number
        for text in above
        for number in (1, 2)
        if set(text.split()) & set(GROUP_WORDS[number])
    ]
    for word in ("events", "total", "mean", "sd", "n", "m"):
        if headers.count(word) == 2:
            twins = [at for at, header in enumerate(headers) if header == word]
            for number, at in enumerate(twins[::-1] if groups[:1] == [2] else twins, 1):
                table.headers[at] = f"{table.headers[at]} {number}"
    if table.candidates(LOWER) or table.is_chosen(LOWER):
        return
    for at, header in enumerate(headers):
        if not re.search(r"\bci\b|interval", header):
            continue
        texts = [text_of(row[at]) for row in table.body]
        found = [_INTERVAL.fullmatch(text) if len(text) < 80 else None for text in texts]
        if not any(found):
            continue
        level = "".join(re.findall(r" ?\b(?:80|90|99)\b", header)[:1]).strip()
        parts = {"lower": f"Lower limit ({level or 95}%)", "upper": f"Upper limit ({level or 95}%)"}
        if any(each and each["effect"] for each in found):
            said = re.split(r" ?[(\[,]| \d\d ?%", table.headers[at])[0]
            parts["effect"] = said if header_says(said)[0] else "Effect"
            table.headers[at] = ""
            table.used = {role: place for role, place in table.used.items() if place != at}
        for part, name in parts.items():
            table.add_column(name, [m[part] if m else t for m, t in zip(found, texts, strict=True)])
        return
