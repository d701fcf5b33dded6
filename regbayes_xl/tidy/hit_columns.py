"""Which columns hold the hits, the trials and the misses."""

from typing import Final

from regbayes_xl.tidy import survey
from regbayes_xl.tidy.choices import HIT, Answer, Question, Role
from regbayes_xl.tidy.numbers import written
from regbayes_xl.tidy.roles import rank
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import names, plain, quoted, text_of
from regbayes_xl.tidy.unpacking import fraction_columns

HITS: Final = Role(
    "hits",
    "Hits",
    names(
        "hits, hit, successes, correct, events, xi, same, heads, k, x, outcome, result, success, "
        "is correct, corr, acc, accuracy, conversions, converted, treffer, yes"
    ),
    "count",
    endings=("corr", "acc"),
)
TRIALS: Final = Role(
    "trials",
    "Trials",
    names("trials, sessions, attempts, flips, ni, n, size, total, sample size, visitors, tosses"),
    "count",
)
MISSES: Final = Role(
    "misses",
    "Misses",
    names(
        "misses, miss, failures, incorrect, wrong, errors, tails, error, err, is error, mistakes"
    ),
    "count",
)

_SURE_HEADERS: Final = 8


def find_hits(table: Table) -> None:
    """Takes the columns that are chosen or that their headers or contents show, or else asks."""
    _refuse_doubtful_header(table)
    hits = _named_hits(table)
    if hits is None or not table.is_chosen(MISSES):
        table.find(TRIALS)
    if hits is None or not (TRIALS.name in table.used or table.option(HIT)):
        table.find(MISSES)
    headers = list(map(plain, table.headers))
    is_yes = hits is not None and headers[hits] == "yes"
    if is_yes and "no" in headers and TRIALS.name not in table.used:
        table.used.setdefault(MISSES.name, headers.index("no"))
    has_both = {TRIALS.name, MISSES.name} <= table.used.keys()
    if hits is None and not table.is_chosen(MISSES) and (not has_both or count_columns(table)):
        _find_unnamed(table)


def _named_hits(table: Table) -> int | None:
    """Beside "correct", a column such as "x" or "accuracy" may be something else."""
    found = [] if HITS.name in table.used else table.candidates(HITS)
    if len(found := [at for at in found if table.has_values(at)]) > 1:
        numeric = [at for at in found if survey.is_numeric(table, at)]
        binary = [at for at in found if survey.holds_outcomes(table, at)]
        sure = [at for at in found if (rank(HITS, table.headers[at]) or (0,))[0] < _SURE_HEADERS]
        if table.candidates(TRIALS) and len(sure) == 1 and not binary:
            table.used[HITS.name] = sure[0]
        elif table.candidates(TRIALS) and len(numeric) == 1 and not binary:
            table.used[HITS.name] = numeric[0]
        elif len(binary) == 1 and not table.candidates(TRIALS):
            table.used[HITS.name] = binary[0]
    return table.find(HITS)


def _find_unnamed(table: Table) -> None:
    filled = [at for at in table.free() if table.has_values(at)]
    others = [at for at in filled if not survey.is_numbering(table, at)]
    outcomes = [at for at in others if survey.holds_outcomes(table, at)]
    if hit := table.option(HIT):
        outcomes = [at for at in others if table.column(at).matches(hit).any()]
    misses = table.used.get(MISSES.name)
    if misses is not None and not outcomes and (not others or survey.holds_outcomes(table, misses)):
        return
    telling = [
        at
        for at in outcomes
        if (hit and not written(hit))
        or {"hit", "correct", "success"} & set(table.column(at).words.values())
    ]
    if not telling and (fractions := table.free(fraction_columns(table))):
        raise table.which(HITS, [*outcomes, *fractions])
    is_only_column = len(filled) == 1 and not table.used
    has_counts = misses is not None or TRIALS.name in table.used
    is_only_outcome = len(others) == 1 and others == outcomes and table.has_header
    if len(telling) == 1 or is_only_column or (is_only_outcome and not has_counts):
        table.used[HITS.name] = (telling or others or filled)[0]
        return
    words = survey.factors(table, 2, 2) if TRIALS.name not in table.used else []
    words = [at for at in words if table.repeats(at)]
    raise table.which(HITS, list(dict.fromkeys([*outcomes, *count_columns(table), *words])))


def count_columns(table: Table) -> list[int]:
    """The free columns that could hold counts."""

    def could_count(at: int) -> bool:
        values = table.loosely(at, counts=True)
        return "%" not in table.headers[at] and not ((values < 0) | (values % 1 > 0)).any()

    return list(filter(could_count, survey.measures(table)))


def _refuse_doubtful_header(table: Table) -> None:
    if table.has_header or table.is_chosen(HITS):
        return
    first = table.row(0)
    filled = [at for at, cell in enumerate(first) if text_of(cell)]
    word = text_of(first[filled[0]]) if len(filled) == 1 else ""
    if rank(HITS, word) and word.lower() != "yes":
        raise Question(
            f"Row {table.row_number(0)}: {quoted(word)} could be a header or the first trial.",
            [
                Answer("column", HITS.name, f"#{filled[0] + 1}", "it is the first trial"),
                Answer("column", HITS.name, word, "it is a header"),
            ],
        )
