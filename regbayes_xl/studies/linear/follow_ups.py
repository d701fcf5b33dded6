"""Which levels differ, simple effects, and a predicted order, as tables and sentences."""

import math
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

import numpy as np

from regbayes.linear.classical import FTest
from regbayes.linear.follow_ups import Order, Pairs, SimpleEffect
from regbayes.linear.order import MAX_ORDERED
from regbayes_xl import tidy
from regbayes_xl.studies.evidence.everyday_test import Method
from regbayes_xl.studies.frame.findings import Column, Fact, Prose, Section, Table, Values
from regbayes_xl.studies.frame.inputs import BadInput, Input, Text
from regbayes_xl.studies.frame.user_inputs import UserInputs
from regbayes_xl.studies.linear.terms import briefly, factor_column, test_columns, times
from regbayes_xl.studies.prose import references
from regbayes_xl.studies.prose.naming import named
from regbayes_xl.studies.prose.verdict import Shown
from regbayes_xl.wording import about, listed, quoted, strength

ORDER: Final = Input("order", "Predicted order", "Such as low<medium<high.", Text())
_MOST_PAIRED: Final = 20


class Compared(NamedTuple):
    """The pairs of levels, as sections, and what the method must say of them."""

    sections: list[Section]
    notes: list[Method]


def compared(
    factors: Sequence[tidy.Factor],
    pairs_of: Callable[[int], Pairs],
    shown: Shown,
    width: float,
    places: int,
    basis: str = "",
) -> Compared:
    """A factor with two levels has no pair to add to its own test."""
    labels: list[str] = []
    found, sections = [], list[Section]()
    for at, factor in enumerate(factors):
        if len(factor.levels) > _MOST_PAIRED:
            text = f"Pairs are compared for up to {_MOST_PAIRED} levels, and {named(factor.name)}"
            sections.append(Prose(f"pairs{at}", "Which levels differ", f"{text} has more."))
        elif len(factor.levels) > 2:
            found.append(pairs := pairs_of(at))
            prefix = f"{factor.name}: " if len(factors) > 1 else ""
            each = zip(pairs.first.tolist(), pairs.second.tolist(), strict=True)
            labels += [f"{prefix}{factor.levels[a]} − {factor.levels[b]}" for a, b in each]
    if not found:
        return Compared(sections, [])
    after = np.concatenate([pairs.log_posterior_odds for pairs in found])
    before = [pairs.log_prior_odds for pairs in found for _ in pairs.first]
    columns = [
        Column("Pair", labels),
        Column("Difference", np.concatenate([p.differences for p in found]), "number", places),
        factor_column(shown.name, shown, np.concatenate([pairs.log_bf01 for pairs in found])),
        factor_column("Prior odds", shown, before),
        factor_column("Odds now", shown, after),
        Column("Evidence", [briefly(each) for each in after]),
    ]
    tests = f"t tests{basis}, under a Cauchy prior (scale {about(width * 2**0.5)})"
    note = (
        f"These are {tests}. The prior odds allow for the number of pairs, and the last column"
        f" judges the odds now, at 3 to 1, for or against a difference. Odds above 1 favour"
        f" {'no difference' if shown.sign > 0 else 'a difference'}."
    )
    method = f"Pairs of levels were compared by {tests}, with the prior odds of Westfall et al."
    table = Table("pairs", "Which levels differ", columns, note)
    return Compared([table, *sections], [Method(f"{method} (1997).", references.WESTFALL)])


def simple_table(
    factors: Sequence[tidy.Factor], effects: Sequence[SimpleEffect], shown: Shown
) -> Table:
    labels, logs, tests = [], [], []
    for factor, at, found in effects:
        where = ", ".join(f"{factors[k].name} {factors[k].levels[code]}" for k, code in at.items())
        labels.append(f"{factors[factor].name} at {where}")
        logs.append(next(iter(found.log_bf01_terms.values())) if found else math.nan)
        tests.append(next(iter(found.f_tests.values())) if found else FTest(math.nan, 0, 0))
    columns = [
        Column("Effect", labels),
        factor_column(shown.name, shown, logs),
        Column("Evidence", [briefly(each) for each in logs]),
        *test_columns(tests),
    ]
    note = (
        "For the interactions that have support. Each is a one-way ANOVA on the participants' means"
        " at those levels, with no allowance for the number of tests. Evidence for one effect and"
        " not another does not itself show that they differ."
    )
    return Table("simple", "Simple effects", columns, note)


class Prediction(NamedTuple):
    factor: int
    rising: list[int]
    words: str


def prediction(given: UserInputs, factors: Sequence[tidy.Factor]) -> Prediction | None:
    """From "low<medium<high", or the same with ">", perhaps after the factor's name and a colon."""
    if not (typed := given.get(ORDER)):
        return None
    fits = []
    for at, factor in enumerate(factors):
        name, colon, rest = typed.partition(":")
        is_named = colon and _plain(name) in (_plain(factor.name), _plain(factor.header))
        levels = [_plain(level) for level in factor.levels]
        for sign, step in (("<", 1), (">", -1)):
            parts = [_plain(part) for part in (rest if is_named else typed).split(sign)][::step]
            if sorted(parts) == sorted(levels) and len(set(parts)) == len(parts):
                rising = [levels.index(part) for part in parts]
                words = " < ".join(factor.levels[level] for level in rising)
                fits.append(Prediction(at, rising, f"{named(factor.name)} ({words})"))
    if not fits:
        example = quoted("<".join(max(factors, key=lambda each: len(each.levels)).levels), 60)
        raise BadInput(ORDER, f"Name each level of one factor once, as in {example}.")
    if len(fits) > 1:
        names = listed([f"“{factors[each.factor].name}:”" for each in fits], "or")
        raise BadInput(ORDER, f"Several factors have those levels. Start with {names}.")
    if len(fits[0].rising) > MAX_ORDERED:
        raise BadInput(ORDER, f"An order can have up to {MAX_ORDERED} levels.")
    return fits[0]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


class Ordered(NamedTuple):
    """Both comparisons are always given: means that differ in another order beat equal ones too."""

    predicted: Prediction
    found: Order
    shown: Shown

    @property
    def sentence(self) -> str:
        def against(log_bf01: float, rival: str) -> str:
            if not strength(log_bf01):
                return f"as well as {rival}"
            return f"{'worse' if log_bf01 > 0 else 'better'} than {rival} ({times(log_bf01)})"

        equal, free = self.found
        joiner = "and" if equal * free > 0 else "but"
        return (
            f"The predicted order for {self.predicted.words} fits"
            f" {against(equal, 'equal means')}, {joiner} {against(free, 'means in any order')}."
        )

    @property
    def facts(self) -> list[Fact]:
        shown = self.shown
        return [
            Fact(
                f"{shown.name}: the order{ending}",
                shown.number(log_bf01),
                f"Above 1 favours {rival if shown.sign > 0 else f'the order over {rival}'}.",
            )
            for ending, rival, log_bf01 in (
                ("", "equal means", self.found.log_bf01),
                (", or any", "any order", self.found.log_bf_any),
            )
        ]


def order_values(ordered: Ordered | None) -> Values:
    equal, free = ordered.found if ordered else (None, None)
    return {"log_bf01_order": equal, "log_bf01_order_any": free}
