"""Times meta-analysis and the model for many groups, in CPU seconds, each on data of its own.

Run from the project's root:  python -m benchmarks.hierarchy
"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
from scipy.special import expit

import regbayes
from regbayes.hierarchy import groups
from regbayes.hierarchy.meta_inputs import MAX_STUDIES
from regbayes.numerics.arrays import Floats

Data = tuple[Floats, Floats]
SEEDS = count()


def studies(size: int) -> Data:
    """Of those that are not significant, one in five is published."""
    generator = np.random.default_rng(next(SEEDS))
    ses = generator.uniform(0.05, 0.4, 10 * size)
    effects = generator.normal(0.2, np.hypot(0.15, ses))
    published = (abs(effects) > 1.96 * ses) | (generator.random(len(ses)) < 0.2)
    return effects[published][:size], ses[published][:size]


def subjects(size: int, trials: int) -> Data:
    generator = np.random.default_rng(next(SEEDS))
    totals = generator.integers(trials // 2, trials * 3 // 2, size)
    return generator.binomial(totals, expit(generator.normal(0.2, 0.3, size))) * 1.0, totals * 1.0


def rare_events() -> Data:
    """The costliest data found: few hits, in groups of sizes too varied to condense."""
    generator = np.random.default_rng(next(SEEDS))
    totals = np.rint(10 ** generator.uniform(1.5, 5.2, groups.MAX_GROUPS))
    return generator.integers(0, 26, len(totals)) * 1.0, totals


def meta_curve(points: int, effects: Floats, ses: Floats) -> None:
    regbayes.bayes_factor_meta(effects, ses, prior=regbayes.Cauchy(np.geomspace(0.01, 3, points)))


def whole_page(hits: Floats, trials: Floats) -> None:
    """The three tests, two curves over the prior's width, the average and each group's rate."""
    priors = {"spread_sd": 0.5, "side": "greater"}
    for test in groups.TESTS:
        regbayes.bayes_factor_groups(hits, trials, mean_sd=0.5, test=test, **priors)
    for test in ("mean", "any"):
        widths = np.geomspace(0.01, 3, 17)
        regbayes.bayes_factor_groups(hits, trials, mean_sd=widths, test=test, **priors)
    regbayes.group_average(hits, trials, mean_sd=0.5, **priors)
    regbayes.group_rates(hits, trials, mean_sd=0.5, **priors)


def row(label: str, make: Callable[[], Data], work: Callable[[Floats, Floats], object]) -> None:
    times = []
    for data in (make() for _ in range(3)):
        start = time.process_time()
        work(*data)
        times.append(time.process_time() - start)
    data = make()
    tracemalloc.start()
    work(*data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"| {label} | {np.median(times):.3f} s | {peak / 1e6:.0f} MB |", flush=True)


def main() -> None:
    print("| Work | Time | Memory |\n|---|--:|--:|")
    for name, work in (
        ("`BF_META`", regbayes.bayes_factor_meta),
        ("`BF_META` for 40 widths", partial(meta_curve, 40)),
        ("`BF_META_ESTIMATE`", regbayes.estimate_meta),
        ("`BF_META_STUDIES`", regbayes.meta_studies),
        ("`BF_META_SELECTION`", regbayes.bayes_factor_meta_selection),
        ("`BF_META_ADJUSTED`", regbayes.estimate_meta_selection),
    ):
        for size in (50, 1000, MAX_STUDIES):
            row(f"{name}, {size:,} studies", partial(studies, size), work)
    one_test = partial(regbayes.bayes_factor_groups, mean_sd=0.5, spread_sd=0.5)
    for name, task in (("`BF_GROUPS`", one_test), ("All of them, with two curves", whole_page)):
        for size, trials in ((10, 100), (1000, 1000), (groups.MAX_GROUPS, 1000)):
            row(f"{name}, {size:,} groups of {trials:,}", partial(subjects, size, trials), task)
    sds = np.geomspace(groups.MIN_SD, groups.MAX_SD, groups.MAX_PRIORS)
    extremes = partial(regbayes.bayes_factor_groups, mean_sd=sds, spread_sd=sds[::-1])
    for name, task in (("`BF_GROUPS`", one_test), ("200 priors over the whole range", extremes)):
        row(f"{name}, {groups.MAX_GROUPS:,} groups with rare events", rare_events, task)


if __name__ == "__main__":
    main()
