"""One yes-or-no question, asked twice."""

import math

import numpy as np

import regbayes
from regbayes import Evidence, Side
from regbayes.numerics.arrays import Floats, floats
from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from regbayes_xl.studies.evidence.categories import concentrations, variable
from regbayes_xl.studies.evidence.everyday_test import EverydayTest, Method, Size
from regbayes_xl.studies.figures.cell_shares import cell_shares
from regbayes_xl.studies.frame.findings import Column, Fact, Findings, Table
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.prose import references
from regbayes_xl.studies.prose.interval import Interval
from regbayes_xl.studies.prose.prior_range import over_priors
from regbayes_xl.studies.prose.verdict import Claims, Hypotheses
from regbayes_xl.wording import as_typed, capitalised, counted, decimals, number_text, quoted, share

_METHOD = Method(
    "the binomial likelihood of the pairs that changed (McNemar, 1947)", references.MCNEMAR
)


def counted_answer(table: tidy.Categories) -> int:
    """The place of the category whose share is spoken of."""
    words = [name.casefold() for name in table.row_names]
    return next((at for at, word in enumerate(words) if word in ("yes", "1", "true")), 0)


def change(given: UserInputs, table: tidy.Categories, side: Side, concentration: float) -> Findings:
    counts, names = table.counts, table.row_names
    if len(names) > 2:
        raise UserError(
            f"Change is tested for two answers, and these have {len(names):,}. Keep the rows with"
            " two of them, or recode them. For ratings, use the t-test template with Method ranks."
        )
    yes = counted_answer(table)
    gained, lost, total = float(counts[1 - yes, yes]), float(counts[yes, 1 - yes]), counts.sum()
    if not gained + lost:
        raise UserError(
            f"None of the {counted(total, 'pair')} changed. Only changes tell which way answers"
            " move, so there is nothing to test."
        )

    def evidence(values: Floats, towards: Side) -> Evidence:
        return regbayes.bayes_factor_change(gained, lost, side=towards, concentration=values)

    first = quoted(table.row_title) if variable(table.row_title) else "the first time"
    second = quoted(table.column_title) if variable(table.column_title) else "the second time"
    answer, other = quoted(names[yes]), quoted(names[1 - yes])
    family = concentrations(evidence, concentration, "beta")
    priors = over_priors(given, family, _hypotheses(answer, first, second), side, gained - lost)
    log_odds = regbayes.estimate_change(gained, lost, side=side, concentration=concentration)
    z = (gained - lost) / math.sqrt(gained + lost)
    tested = EverydayTest(
        priors,
        f"McNemar's χ²(1, N = {total:,.0f}) = {decimals(z * z)}",
        regbayes.log_p_value_z(z, side=side),
        f"{priors.answer.sided} beta prior on the share of changes that go each way"
        f" (concentration {as_typed(concentration)})",
        Size(
            "paired odds ratio",
            Interval.of(log_odds, math.exp),
            basis="if there is a net change",
            symbol="OR",
        ),
        _METHOD,
        [Method(f"The odds ratio is that of changes to {answer} over changes to {other}.", "")],
    )
    before, after = counts[yes].sum() / total, counts[:, yes].sum() / total
    exact = float(regbayes.log_p_value(gained, gained + lost, side=side))
    changes = floats([gained, lost])
    columns = [
        Column(f"{capitalised(second)}: {name}", own, "count")
        for name, own in zip(names, counts.T, strict=True)
    ]
    return tested.findings(
        f"The share of {answer} was {share(before)} for {first} and {share(after)} for {second}:"
        f" {gained:,.0f} changed to {answer} and {lost:,.0f} to {other}",
        f"{counted(total, 'pair')} of answers, of which {gained + lost:,.0f} changed",
        facts=[
            Fact(
                "Net change",
                f"{decimals(100 * (after - before), 1)} points",
                f"In the share of {answer}.",
            ),
            Fact("Exact p-value", number_text(exact), "Binomial, on the pairs that changed."),
        ],
        sections=[
            Table("answers", "The pairs of answers", [Column(capitalised(first), names), *columns]),
            *cell_shares(
                [(names[1 - yes], names[yes]), (names[yes], names[1 - yes])],
                changes,
                np.full(2, changes.mean()),
                regbayes.estimate_fit(changes, concentration=concentration),
                np.full(2, 0.5),
                "the changes",
                ("From", "To"),
                " to ",
            ),
        ],
        values={"gained": gained, "lost": lost},
    )


def _hypotheses(answer: str, first: str, second: str) -> Hypotheses:
    subject = f"the share of {answer}"
    claims = Claims(
        f"{subject} does not differ between {first} and {second}",
        f"{subject} differs between {first} and {second}",
        f"{subject} is higher for {second} than for {first}",
        f"{subject} is lower for {second} than for {first}",
    )
    ways = f"a rise in {answer}", f"a fall in {answer}"
    return Hypotheses("no net change", "a change", *ways, *ways, verb="show", claims=claims)
