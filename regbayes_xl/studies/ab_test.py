"""Two rates compared."""

import math

import regbayes
from regbayes import Evidence, Side
from regbayes.numerics.arrays import Floats
from regbayes_xl import tidy
from regbayes_xl.studies.frame.findings import Call, Fact, Findings, Statements
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.frame.inputs import COUNT, SIZE, BadInput, Input, Number, datum
from regbayes_xl.studies.frame.study import Example, Group, Study
from regbayes_xl.studies.shared.answer import Hypotheses
from regbayes_xl.studies.shared.interval import Interval
from regbayes_xl.studies.shared.prior_range import Family, weighed
from regbayes_xl.studies.shared.references import KASS_VAIDYANATHAN
from regbayes_xl.studies.shared.settings import READING, side_input
from regbayes_xl.wording import about, as_typed, bare, by_sign, capitalised, figures, quoted

HITS = [datum(f"hits{n}", f"Group {n}: hits", "Successes or events.", COUNT) for n in (1, 2)]
TRIALS = [datum(f"trials{n}", f"Group {n}: trials", "Everyone in the group.", SIZE) for n in (1, 2)]
SIDE = side_input("greater: group 1 has the higher rate.")
_SD = Number("Type a number above 0, and at most 100.", 1e-50, 100)
WIDTH = Input("prior_width", "Prior width", "SD of the log odds ratio. 1 is wide.", _SD, 1.0)
BASELINE = Input("baseline_sd", "Baseline prior", "SD of the shared log odds.", _SD, 10.0)
_COUNTS = [HITS[0], TRIALS[0], HITS[1], TRIALS[1]]
_BF_AB = Call("BF_AB", "hits1 trials1 hits2 trials2 side prior_width baseline_sd")


def analyse(given: Given) -> Findings:
    side, width, baseline = Side(given[SIDE]), given[WIDTH], given[BASELINE]
    names, counts = _groups(given)
    hits1, trials1, hits2, trials2 = counts
    difference = hits1 / trials1 - hits2 / trials2

    def evidence(sds: Floats, towards: Side) -> Evidence:
        return regbayes.bayes_factor_ab(*counts, side=towards, width=sds, baseline_sd=baseline)

    def log_ratio(sd: float, towards: Side) -> Interval:
        found = regbayes.estimate_ab(*counts, side=towards, width=sd, baseline_sd=baseline)
        return Interval.of(found)

    # Half a count each way keeps the scale of the chart finite when a group has no hits.
    cells = (hits1, trials1 - hits1, hits2, trials2 - hits2)
    narrowest = min(0.1, math.sqrt(sum(1 / (cell + 0.5) for cell in cells)) / 3)
    family = Family(evidence, "prior SD of the log odds ratio", width, narrowest, 5, points=25)
    priors = weighed(given, family, _hypotheses(names[0]), side, difference)
    answer, estimate = priors.answer, log_ratio(width, side)
    ratio = Interval(math.exp(estimate.median), math.exp(estimate.lower), math.exp(estimate.upper))
    # With an empty cell the data alone set no limit on the ratio.
    cut = estimate.cut_warning(log_ratio(30, Side.TWO), answer) if min(cells) else ""

    first, second = _described(counts)
    relation = by_sign(difference, "higher than", "lower than", "the same as")
    seen = f"The rate in {names[0]}, {first}, is {relation} that in {names[1]}, {second}"
    prior = f"a {answer.sided} normal prior on the log odds ratio (SD {as_typed(width)})"
    full_prior = f"{prior}, and a normal prior on the shared log odds (SD {as_typed(baseline)})"
    basis = answer.assuming("given a difference")
    facts = [
        ratio.fact("Odds ratio", f", {basis}"),
        estimate.fact("Its logarithm"),
        Fact("Rate 1 − rate 2", figures(difference), "As observed."),
        priors.floor_fact,
    ]
    rows = [
        (capitalised(names[0]), f"{first}."),
        (capitalised(names[1]), f"{second}."),
        ("Equal rates (H0)", "The two groups have the same rate."),
        ("A difference (H1)", f"There is {answer.alternative}."),
        ("Priors", f"{capitalised(full_prior)}."),
    ]
    tested = Statements("tested", "What was tested", rows)
    return Findings(
        answer.headline(seen, prior),
        f"The outcome occurred in {bare(first)} in {names[0]}, and in {bare(second)} in"
        f" {names[1]}. We compared equal rates with an alternative under {full_prior}, after Kass"
        f" and Vaidyanathan (1992). {answer.for_paper} {capitalised(basis)}, the odds ratio was"
        f" {ratio.apa}. {priors.for_paper}",
        priors.values | ratio.values("odds_ratio") | {"rate_difference": difference},
        [priors.figure(), answer.result(facts, [_BF_AB]), tested, priors.prose()],
        priors.warnings(cut.replace("the estimate", "the estimate of the log odds ratio")),
        [KASS_VAIDYANATHAN],
    )


def _hypotheses(name: str) -> Hypotheses:
    greater, less = f"a higher rate in {name}", f"a lower rate in {name}"
    upward, downward = f"{name} higher", f"{name} lower"
    return Hypotheses("equal rates", "a difference", greater, less, upward, downward, verb="put")


def _described(counts: list[float]) -> list[str]:
    """Each rate has enough figures to tell it from the other."""
    groups = [(hits, trials, hits / trials) for hits, trials in (counts[:2], counts[2:])]
    digits = next((n for n in range(3, 12) if about(groups[0][2], n) != about(groups[1][2], n)), 3)
    return [
        f"{hits:,.0f} of {trials:,.0f} ({about(rate, digits)})" for hits, trials, rate in groups
    ]


def _groups(given: Given) -> tuple[list[str], list[float]]:
    if given.has_table:
        if typed := next((entry for entry in _COUNTS if given.has(entry)), None):
            raise BadInput(typed, "Clear this, or the pasted table.")
        table = given.table(tidy.TWO_GROUP_COUNTS)
        read = table.hits[0], table.trials[0], table.hits[1], table.trials[1]
        counts = [given.settle(entry, float(n)) for entry, n in zip(_COUNTS, read, strict=True)]
        for entry, name, trials in zip(TRIALS, table.names, table.trials, strict=True):
            if not trials:
                raise BadInput(entry, f"{quoted(name, 20)} has no trials.")
        return [quoted(name, 24) for name in table.names], counts
    counts = [given[entry] for entry in _COUNTS]
    for entry, hits, trials in zip(HITS, counts[::2], counts[1::2], strict=True):
        if hits > trials:
            raise BadInput(entry, "There cannot be more hits than trials.")
    return ["group 1", "group 2"], counts


STUDY = Study(
    "ab-test",
    22,
    "Two rates: the same or different?",
    "Hits and trials in two groups, or a log of them",
    "The Bayes factor for equal rates, and the odds ratio",
    [
        Group("Your data (or paste a table on the Data sheet)", _COUNTS),
        Group("The difference that you would expect", [SIDE, WIDTH, BASELINE]),
        READING,
    ],
    analyse,
    Example(
        "a made-up test of two web pages.",
        {"hits1": 168.0, "trials1": 2400.0, "hits2": 127.0, "trials2": 2450.0},
    ),
    tidy.TWO_GROUP_COUNTS,
    page="Two rates",
)
