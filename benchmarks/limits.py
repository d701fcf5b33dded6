"""Times each formula on the most cases that it accepts, with costly settings.

Run from the project's root:  python -m benchmarks.limits [--share 0.1] [--only TEXT]
A share below 1 runs that part of the cases, and scales the time up.
"""

import argparse
import time
from collections.abc import Iterator

import numpy as np

from regbayes_xl.cells.ranges import MAX_CELLS
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.formulas.common import MAX_INTEGRALS
from regbayes_xl.formulas.everyday import MAX_SPARSE_AB
from regbayes_xl.values import CellError

RANDOM = np.random.default_rng(2)
INFORMED = 0.1, "t", 0.35, 3.0


class Spread:
    """A column of numbers, evenly spread in the logarithm, with one for each case."""

    def __init__(self, low: float, high: float, whole: bool = False) -> None:
        self.ends, self.whole = np.log([low, high]), whole

    def cells(self, count: int) -> list[list[float]]:
        values = np.exp(RANDOM.uniform(*self.ends, (count, 1)))
        return (values.round() if self.whole else values).tolist()


def inputs() -> Iterator[tuple[str, int | None, tuple[object, ...]]]:
    """A formula, its cases if the settings lower their limit, and its arguments."""
    few, size = Spread(1, 20, whole=True), Spread(20, 1e4, whole=True)
    t, width, level = Spread(0.1, 20), Spread(1e-3, 2), Spread(0.5, 0.999)
    template, cauchy = (few, size, 0.25), ("cauchy", Spread(1e-3, 1))
    looks = np.arange(100.0, 10_001, 100)[:, None].tolist()
    drawing = np.linspace(0, 1, 1000)[:, None].tolist(), Spread(1, 2).cells(1000)
    groups = Spread(2, 2000, whole=True).cells(10_000), t.cells(10_000), t.cells(10_000)
    table = RANDOM.poisson(20.0, (300, 300)).astype(float).tolist()
    scores = t.cells(2**20), t.cells(2**20)

    yield "LOGBF", None, (*template, "greater", "peaked", Spread(1e-3, 0.2))
    yield "LOGBF", MAX_INTEGRALS, (*template, "two", *cauchy)
    yield "LOGBF", MAX_INTEGRALS // 3, (*template, "two", *cauchy, 0.0, 0.01)
    yield "POSTPROB_SIDES", MAX_INTEGRALS // 2, (*template, 0.5, *cauchy)
    yield "BF_DENSITY", MAX_INTEGRALS, (0.3, *template, "two", *cauchy)
    yield "LOGMINBF", None, template
    yield "BF_CROSSINGS", None, (*template, "two", "cauchy", 3.0)
    yield "BF_LOGPVALUE", None, (few, Spread(20, 1e12, whole=True), 0.25)
    yield "BF_ESTIMATE", None, (*template, "two", "logistic", width)
    yield "LOGBF_CUSTOM", 200, (*template, *drawing)
    yield "BF_CUSTOM_ESTIMATE", None, (few, size, *(each[::100] for each in drawing))
    yield "LOGMINBF_Z", None, (t,)
    yield "LOGBF_NORMAL", None, (t, 1.0, "two", "cauchy", width, 0.0, 0.1, 9.0)
    yield "BF_NORMAL_ESTIMATE", None, (t, 1.0, "two", "cauchy", width, 0.0, 0.1, 9.0)
    yield "BF_REGION", None, (t, 1.0, "two", "cauchy", width, 9.0)
    yield "LOGBF_CORREL", None, (Spread(0.01, 0.99), Spread(3, 100, whole=True), "two", width)
    yield "BF_CORREL_ESTIMATE", None, (Spread(0.01, 0.99), Spread(3, 100, whole=True))
    yield "LOGBF_AB", None, (Spread(10, 20, whole=True), 30.0, 10.0, size)
    yield "LOGBF_AB", MAX_SPARSE_AB, (0.0, size, few, size)
    yield "BF_AB_ESTIMATE", None, (0.0, size, few, size)
    yield "LOGBF_T", None, (t, size, 0.0, "less", width)
    yield "LOGBF_T", None, (t, few, 3.0, "two", *INFORMED)
    yield "BF_T_ESTIMATE", None, (t, few, 3.0, "two", *INFORMED)
    yield "LOGBF_T_INTERVAL", None, (t, -0.1, 0.1, few, 3.0, *INFORMED)
    yield "LOGBF_TTEST", None, (*scores, "independent", "less", width)
    yield "LOGBF_REGRESSION", None, (0.3, 1e5, size, width, 0.2, 10.0)
    yield "LOGBF_F", None, (t, size, 1e5, "anova", width)
    yield "LOGBF_ANOVA", 100, (*groups, width)
    yield "BF_F_ESTIMATE", None, (t, few, size)
    yield "BF_CHI2_ESTIMATE", None, (t, few, size, level)
    yield "LOGBF_TABLE", 111, (table, "poisson", "two", Spread(1, 100))
    yield "LOGBF_TABLE", None, ([[5.0, 0.0], [2.0, 9.0]], "rows", "less", Spread(0.6, 100))
    yield "BF_TABLE_ESTIMATE", None, ([[5.0, 0.0], [2.0, 9.0]], "two", Spread(0.6, 3))
    yield "BF_TABLE_RATES", 1, (table,)
    yield "BF_FIT_ESTIMATE", 1, (size.cells(100_000),)
    yield "REP_BIAS", None, (t, 1.0, 2.0, 1.0, width)
    yield "LOGBF_REPLICATION_T", None, (t, 2.0, few, size, 3.0, 3.0)
    yield "LOGBF_SCEPTICAL", None, (t, 1.0, t, 0.5)
    yield "BF_POWER", None, (size, 0.25, 0.3, Spread(2, 30), "two", *cauchy)
    yield "BF_TRIALS", None, (0.5, Spread(0.5001, 0.5003), 10.0, 0.8, "two", "cauchy", 0.1)
    yield "BF_STOPPING", None, (looks, 0.5, Spread(0.5, 0.52), 10.0, "two", "cauchy", 0.1)
    yield "BF_STOPPING_P", None, (looks, 0.5, Spread(0.5, 0.52), 0.05)
    yield "BF_T_POWER", None, (size, 0.3, 10.0, 0.1, 2.0, "two", *INFORMED)
    yield "BF_T_SIZE", None, (0.0, Spread(3, 30), 0.8, 0.0, 2.0, "two", *INFORMED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1.0, help="the share of cases to run")
    parser.add_argument("--only", default="", help="run the formulas whose name holds this text")
    args = parser.parse_args()
    print("| Formula | Settings | Cases | Processor time |\n|---|---|--:|--:|")
    for name, cases, values in inputs():
        if args.only not in name:
            continue
        formula = FORMULAS[name]
        cases = cases or min(formula.max_cases, MAX_CELLS // len(formula.outputs))
        count = max(round(cases * args.share), 1)
        cells = [each.cells(count) if isinstance(each, Spread) else each for each in values]
        start = time.process_time()
        result = formula(*cells)
        taken = (time.process_time() - start) * cases / count
        assert not any(CellError.NUM in row for row in result.grid), (name, result.reason)
        words = ", ".join(each for each in values if isinstance(each, str))
        print(f"| `{name}` | {words} | {cases:,} | {taken:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
