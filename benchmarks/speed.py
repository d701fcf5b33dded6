"""Times regbayes beside scipy, pingouin and R's BayesFactor, on the same inputs and one core.

It prints Markdown tables, and the inputs at which the other tools go wrong.

Run from the project's root:  python -m benchmarks.speed
It needs the `bench` extra, and Rscript with BayesFactor (Debian's r-cran-bayesfactor).
"""

import compileall
import json
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pingouin
from scipy.special import betaln

import regbayes
from regbayes_xl.formulas import FORMULAS
from regbayes_xl.values import SHEET_ROWS, WholeColumns
from tests.formulas.test_every_formula import example_values

GANZFELD = 122, 355, 0.25
FIVE_LOOKS = [37_836, 62_388, 86_958, 111_528, 136_080]
RANDOM = np.random.default_rng(1990)


def seconds(work: Callable[[], object], budget: float = 0.5) -> float:
    """The best of as many runs as fit the budget, and at least three."""
    taken: list[float] = []
    deadline = time.perf_counter() + budget
    while len(taken) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return min(taken)


def memory(work: Callable[[], object]) -> str:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB" if peak >= 1e6 else "< 1 MB"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"


def shown(duration: float) -> str:
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1e3:.3g} ms"


def table(*headers: str) -> None:
    print(f"\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def studies(count: int) -> tuple[np.ndarray, np.ndarray]:
    trials = np.rint(10 ** RANDOM.uniform(1, 9, count))
    z = RANDOM.normal(0, 2, count)
    return np.clip(np.rint(trials / 2 + z * np.sqrt(trials) / 2), 0, trials), trials


def run_r(**inputs: np.ndarray) -> dict[str, list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, values in inputs.items():
            values.tofile(Path(folder, name))
        script = Path(__file__).with_name("peers.R")
        lines = subprocess.check_output(["Rscript", script, folder], text=True).splitlines()
    return {name: list(map(float, values)) for name, *values in map(str.split, lines)}


def start_up_times() -> list[float]:
    """The commands take turns, so that a busy moment slows them all alike."""
    for package in ("regbayes", "regbayes_xl"):
        compileall.compile_dir(package, quiet=1)  # as pip has done for scipy
    commands = [
        ["-c", "import scipy.special"],
        ["-c", "import regbayes; regbayes.bayes_factor(122, 355, 0.25)"],
        ["-m", "regbayes_xl", "calc", "=BAYESFACTOR(122,355,0.25)"],
    ]
    runs = [partial(subprocess.check_output, [sys.executable, *each]) for each in commands]
    return np.min([[seconds(run, budget=0) for run in runs] for _ in range(3)], axis=0).tolist()


def against_peers() -> None:
    hits, trials = studies(10**6)
    widths, scores = np.geomspace(0.01, 2, 200), np.linspace(-5, 5, 200)
    x = RANDOM.normal(0.4, 1, 50)
    y = 0.4 * x + RANDOM.normal(-0.2, 1, 50)
    r = run_r(hits=hits, trials=trials, widths=widths, scores=scores, x=x, y=y)
    groups, counts = np.split(x, [12, 32]), [[50, 48], [21, 41]]
    t_test, table_test = regbayes.bayes_factor_t, regbayes.bayes_factor_table

    def proportion(width: object) -> regbayes.Evidence:
        return regbayes.bayes_factor(*GANZFELD, prior=regbayes.Logistic(width))

    def anova(width: object) -> regbayes.Evidence:
        summaries = [(len(each), each.mean(), each.std(ddof=1)) for each in groups]
        return regbayes.bayes_factor_anova(*zip(*summaries, strict=True), width=width)

    regression = partial(regbayes.bayes_factor_regression, 0.15, 100, 3)
    table("Work", "regbayes", "BayesFactor", "Times as fast", "Difference in ln BF")
    for label, name, work in [
        ("A proportion", "proportion", partial(proportion, 0.5)),
        ("A t statistic", "t", partial(t_test, 2.3, 30)),
        ("The same, one-sided", "one_sided_t", partial(t_test, 2.3, 30, side="greater")),
        ("A t test from scores", "raw_t", lambda: t_test(*regbayes.t_statistic(x, y))),
        (
            "An interval null",
            "interval",
            partial(regbayes.bayes_factor_t_interval, 1.1, -0.2, 0.2, 60),
        ),
        (
            "A correlation from scores",
            "correlation",
            lambda: regbayes.bayes_factor_correlation(np.corrcoef(x, y)[0, 1], 50),
        ),
        ("A regression", "regression", regression),
        ("An unbalanced ANOVA from scores", "anova", partial(anova, 0.5)),
        ("A printed F", "f", partial(regbayes.bayes_factor_f, 4.85, 2, 27)),
        ("A table", "table", partial(table_test, counts)),
        ("The same, Poisson", "poisson_table", partial(table_test, counts, plan="poisson")),
        ("200 priors, a proportion", "proportion_curve", partial(proportion, widths)),
        ("200 priors, t", "t_curve", partial(t_test, 2.3, 30, width=widths)),
        (
            "200 priors, one-sided t",
            "one_sided_curve",
            partial(t_test, 2.3, 30, side="greater", width=widths),
        ),
        ("200 priors, a regression", "regression_curve", partial(regression, width=widths)),
        ("200 priors, an ANOVA", "anova_curve", partial(anova, widths)),
        (
            "200 priors, a table",
            "table_curve",
            partial(table_test, counts, concentration=1 + widths),
        ),
        ("200 t statistics", "t_column", partial(t_test, scores, 30)),
    ]:
        ours, (theirs, log_bf10) = seconds(work), r[name]
        apart = abs(np.ravel(work().log_bf01)[-1] + log_bf10)
        row(label, shown(ours), shown(theirs), times(theirs / ours), f"{apart:.0e}")

    table("Work", "regbayes", "Beside", "Its time", "Times as fast")

    def compare(work: str, ours: float, peer: str, theirs: float) -> None:
        row(work, shown(ours), peer, shown(theirs), times(theirs / ours))

    for label, work, name, args in [
        ("One count of hits", partial(regbayes.bayes_factor, *GANZFELD), "binom", GANZFELD),
        ("One t statistic", partial(t_test, 2.3, 30), "ttest", (2.3, 30)),
        (
            "One correlation",
            partial(regbayes.bayes_factor_correlation, 0.3, 83),
            "pearson",
            (0.3, 83),
        ),
    ]:
        peer = partial(getattr(pingouin, f"bayesfactor_{name}"), *args)
        compare(label, seconds(work), f"`pingouin.bayesfactor_{name}`", seconds(peer))
    million = partial(regbayes.bayes_factor, hits, trials, prior=regbayes.Beta(2, 3))
    one_pass = seconds(partial(betaln, hits + 2, trials - hits + 3))
    compare("1e6 rows, beta prior, two-sided", seconds(million), "one `betaln` pass", one_pass)
    one_sided = seconds(partial(million, side="greater"))
    compare("The same, one-sided", one_sided, "R's `pbeta`", r["pbeta"][0])
    bare, first, calc = start_up_times()
    compare("Process start to first result", first, "importing `scipy.special`", bare)
    compare("The same, by `regbayes calc`", calc, "importing `scipy.special`", bare)
    failures(r)


def failures(r: dict[str, list[float]]) -> None:
    with np.errstate(all="ignore"):
        overflow = np.log(pingouin.bayesfactor_binom(1075, 1075, a=1e4, b=1e4))
        huge_r = np.log(float(pingouin.bayesfactor_pearson(0.3, 20_000)))
        try:
            huge_t = np.log(float(pingouin.bayesfactor_ttest(40, 100_000)))
        except ZeroDivisionError:
            huge_t = np.nan
    table("Input", "Tool", "Its ln BF10", "regbayes")
    for label, tool, theirs, ours in [
        (
            "900 of 1000, logistic 0.5, greater",
            "`proportionBF`",
            r["far_proportion"][1],
            regbayes.bayes_factor(900, 1000, prior=regbayes.Logistic(0.5), side="greater"),
        ),
        (
            "t = −8, n = 100, greater",
            "`ttest.tstat`",
            r["far_t"][1],
            regbayes.bayes_factor_t(-8, 100, side="greater"),
        ),
        (
            "t = 5.1, n = 12, interval ±0.2",
            "`ttest.tstat`",
            r["far_interval"][1],
            regbayes.bayes_factor_t_interval(5.1, -0.2, 0.2, 12),
        ),
        (
            "F = 1, 1,000 groups of 1,000",
            "`oneWayAOV.Fstat`",
            r["huge_f"][1],
            regbayes.bayes_factor_f(1, 999, 999_000),
        ),
        (
            "2 × 2 counts of 1e14, one 3e7 higher",
            "`contingencyTableBF`",
            r["huge_table"][1],
            regbayes.bayes_factor_table([[1e14 + 3e7, 1e14], [1e14, 1e14]], plan="joint"),
        ),
        (
            "1075 of 1075, Beta(1e4, 1e4)",
            "pingouin",
            overflow,
            regbayes.bayes_factor(1075, 1075, prior=regbayes.Beta(1e4, 1e4)),
        ),
        (
            "r = 0.3, n = 20,000",
            "pingouin",
            huge_r,
            regbayes.bayes_factor_correlation(0.3, 20_000),
        ),
        ("t = 40, n = 100,000", "pingouin", huge_t, regbayes.bayes_factor_t(40, 100_000)),
    ]:
        row(label, tool, "Fails" if np.isnan(theirs) else f"{theirs:.4f}", f"{-ours.log_bf01:.4f}")


def examples() -> None:
    """The manual's example of each formula, through the cell layer."""
    cells = []
    for name, formula in FORMULAS.items():
        # These keep their last results, so a repeat says nothing. Other benchmarks time them.
        remembers = name.startswith(
            ("BF_GROUP", "BF_META", "BF_RANKS", "BF_STUDY", "BF_TERM", "BF_PREDICTOR")
        )
        if not formula.twin_of and not remembers:
            work = partial(formula, *example_values(formula))
            cells += [f"`{name}`", shown(seconds(work, budget=0.05))]
    table(*["Formula", "Time"] * 3)
    for start in range(0, len(cells), 6):
        row(*[*cells[start : start + 6], *[""] * 4][:6])


def single_formulas() -> None:
    def cell(name: str, *values: object) -> Callable[[], object]:
        assert not FORMULAS[name](*values).reason
        return partial(FORMULAS[name], *values)

    hits, trials = ([[value] for value in column.tolist()] for column in studies(100_000))
    blanks = [[None]] * (SHEET_ROWS - len(hits))
    looks = [[look] for look in FIVE_LOOKS]
    scores = RANDOM.normal(0, 1, (2, 100_000, 1)).tolist()
    table("Work", "Time", "Peak memory")
    for label, work in [
        ("`BF_NORMAL`, Cauchy prior", cell("BF_NORMAL", 0.09, 0.025, "two", "cauchy", 0.1)),
        ("`BF_T`, one-sided", cell("BF_T", 3.5, 20, 0, "greater")),
        ("`BF_T`, informed", cell("BF_T", 2.5, 40, 0, "two", 0.102, "t", 0.35, 3)),
        ("`BF_TTEST`, two columns of 100,000", cell("BF_TTEST", *scores)),
        ("`BF_T_SIZE`, one-sided", cell("BF_T_SIZE", 0.5, 6, 0.95, 0.1, 2, "greater")),
        (
            "`BF_T_SIZE`, informed",
            cell("BF_T_SIZE", 0.35, 10, 0.8, 0, 2, "greater", 0.102, "t", 0.35, 3),
        ),
        ("`BF_AB`", cell("BF_AB", 54, 2170, 5, 2314)),
        ("`BF_TRIALS`, true rate 0.5002", cell("BF_TRIALS", 0.5, 0.5002, 10, 0.8)),
        ("`BF_STOPPING`, five looks to 136,080", cell("BF_STOPPING", looks, 0.5, 0.505, 10)),
        ("`BF_STOPPING_P`, the same", cell("BF_STOPPING_P", looks, 0.5, 0.5, 0.05)),
        ("100,000 rows through the cell layer", cell("BAYESFACTOR", hits, trials)),
        (
            "The same as `A:A`, cut by the host",
            cell("BAYESFACTOR", *map(WholeColumns, (hits, trials))),
        ),
        ("The same with all 1,048,576 rows", cell("BAYESFACTOR", hits + blanks, trials + blanks)),
    ]:
        row(label, shown(seconds(work)), memory(work))


def scaling() -> None:
    hits, trials = studies(10**6)
    table("Prior", "1e5 rows", "1e6 rows", "Ratio", "Peak memory")
    for word, family in regbayes.PRIORS.items():
        prior = family(*(0.1, 0.5)[: len(family.parameters)])
        small, large = (
            partial(regbayes.bayes_factor, hits[:count], trials[:count], prior=prior)
            for count in (10**5, 10**6)
        )
        tenth, whole = seconds(small), seconds(large)
        row(word, shown(tenth), shown(whole), f"{whole / tenth:.1f}", memory(large))


if __name__ == "__main__":
    libraries = {name: version(name) for name in ("numpy", "scipy", "pingouin")}
    print(platform.machine(), f"Python {platform.python_version()}", json.dumps(libraries))
    against_peers()
    examples()
    single_formulas()
    scaling()
