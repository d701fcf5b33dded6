"""The usual headers of each field, and how a header is matched with them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Final

from regbayes_xl.tidy.reading.text import names, plain

_REMARK: Final = re.compile(r"[(\[][^)\]]*[)\]]")
_NOT_A_COUNT: Final = re.compile(r"%|percent|rate|prop|thousand|million|000|expect|mean|\bk\b")
_COUNTING: Final = re.compile(r"^(?:number|num|nr|no|n|total)(?: of)? | (?:count|total|n|number)$")
_NAMING: Final = re.compile(r" ?(?:id|name|no|nr|num|number|code|label)$")
_RUNNING: Final = re.compile(r"\b(?:cum|cumul|cumulative|running(?: total)?|so far|to date)\b")
_RUNNING_RANK: Final = 1000


@dataclass(frozen=True, eq=False)
class Usual:
    """`headers` run from the likeliest. `endings` end made-up names, such as key_resp.corr."""

    headers: tuple[str, ...] = ()
    counts: bool = False
    labels: bool = False
    endings: tuple[str, ...] = ()

    @cached_property
    def places(self) -> dict[str, int]:
        ranked = reversed(list(enumerate(self.headers)))
        return {plain(header).replace(" ", ""): place for place, header in ranked}


def for_numbers(headers: str, endings: tuple[str, ...] = ()) -> Usual:
    return Usual(names(headers), endings=endings)


def for_counts(headers: str, endings: tuple[str, ...] = ()) -> Usual:
    return Usual(names(headers), counts=True, endings=endings)


def for_labels(headers: str, endings: tuple[str, ...] = ()) -> Usual:
    return Usual(names(headers), labels=True, endings=endings)


PEOPLE: Final = for_labels(
    "participant, subject, participants, subjects, participant private id, participant public id, "
    "subj, sub, ppt, pp, pid, sid, prolific pid, person, patient, respondent, observer, user, "
    "visitor, worker, student, child, animal, mouse, rat, vp, proband, response id, id"
)
STUDIES: Final = for_labels(
    "study or subgroup, author, authors, study, studlab, slab, name, label, paper, lab, site"
)
GROUPS: Final = for_labels(
    "group, condition, cond, treatment, arm, variant, variation, version, grp, trt, gruppe, groupe",
    ("group", "condition"),
)
SCORES: Final = for_numbers(
    "score, scores, value, dv, outcome, result, measure, measurement, rating, rt, reaction time, "
    "response time, correct, accuracy, acc, hit",
    ("corr", "acc", "rt"),
)
HITS: Final = for_counts(
    "hits, hit, successes, correct, events, xi, same, heads, k, x, outcome, result, success, "
    "is correct, corr, acc, accuracy, conversions, converted, treffer, yes",
    ("corr", "acc"),
)
TRIALS: Final = for_counts(
    "trials, sessions, attempts, flips, ni, n, size, total, sample size, visitors, tosses, users, "
    "participants, patients, people, impressions, visits"
)
MISSES: Final = for_counts(
    "misses, miss, failures, incorrect, wrong, errors, tails, error, err, is error, mistakes"
)
FREQUENCIES: Final = for_counts("count, counts, freq, frequency, observed, n, number, cases")
P_VALUES: Final = for_numbers(
    "p, p value, p values, reported p, reported p value, pval, sig, sig 2 tailed, two sided p, "
    "pr t, pr f, pr z, pr chisq, p unc, p t, p z"
)
# Headers that are never a measurement's, so that 1,600 under one is a whole number.
COUNTED: Final = for_counts(
    "hits, successes, correct, events, xi, same, heads, conversions, trials, attempts, flips, ni, "
    "n, total, visitors, misses, failures, count, freq, frequency, ai, bi, ci, di, n1i, n2i"
)
_STATISTICS: Final = for_numbers(
    "mean, sd, se, std deviation, std error, variance, effect, estimate, yi, vi, sei, ri, lower, "
    "upper, df, statistic, test, source"
)
_KNOWN: Final = (
    *(PEOPLE, STUDIES, GROUPS, SCORES, HITS, TRIALS, MISSES, FREQUENCIES, P_VALUES, _STATISTICS),
)


def is_known(header: str) -> bool:
    """A word that also names an outcome or a category says nothing of a row that holds it."""
    return header.lower() not in ("yes", "x", "k") and any(rank(each, header) for each in _KNOWN)


def says_running(header: str) -> bool:
    return bool(_RUNNING.search(plain(header)))


@lru_cache(maxsize=16384)
def rank(usual: Usual, header: str) -> tuple[int, int] | None:
    """The header's place among the usual ones, and how loosely it is spelt."""
    whole, short = plain(header), plain(_REMARK.sub("", header[:200]))
    spellings = [whole]
    if not usual.counts:
        spellings += [short, _NAMING.sub("", short)] if usual.labels else [short]
    elif not _NOT_A_COUNT.search(whole):
        spellings += [_COUNTING.sub("", whole), _COUNTING.sub("", short)]
    elif "%" in whole:
        return None
    for loosely, spelling in enumerate(spellings):
        if (place := usual.places.get(spelling.replace(" ", ""))) is not None:
            return place, loosely
    if usual.counts and says_running(header):
        found = rank(usual, _RUNNING.sub("", whole))
        return found and (found[0] + _RUNNING_RANK, found[1])
    return (len(usual.places), 0) if short.rpartition(" ")[2] in usual.endings else None


def matching(usual: Usual, columns: Mapping[int, Sequence[str]]) -> list[int]:
    """The columns, given with their names, that have a usual one. Only one, if it stands out."""
    ranks = {at: [r for name in each if (r := rank(usual, name))] for at, each in columns.items()}
    ranked = sorted((min(found), at) for at, found in ranks.items() if found)
    if ranked and ranked[0][0][0] == 0 and not usual.labels:
        ranked = [match for match in ranked if match[0] == ranked[0][0]]
    own_counts = [match for match in ranked if match[0][0] < _RUNNING_RANK]
    return [at for _, at in own_counts or ranked]
