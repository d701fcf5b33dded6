"""Times the table rules, and `regbayes new` on a long log. Exits with 1 if a limit is missed.

python benchmarks/tables.py
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from regbayes_xl import tidy
from regbayes_xl.values import Grid

PARTICIPANTS = 1000
SECONDS, MEGABYTES, GROWTH = 10, 500, 12
HEADER = "participant,trial,condition,rt,correct"


def log(trials: int) -> Grid:
    rng = np.random.default_rng(1)
    people = np.arange(trials) * min(PARTICIPANTS, trials // 10) // trials
    hits = rng.random(trials) < rng.beta(30, 25, PARTICIPANTS)[people]
    numbers = np.arange(trials) - np.searchsorted(people, people) + 1.0
    times = rng.lognormal(6.3, 0.3, trials).round(1)
    columns = (people.tolist(), numbers.tolist(), times.tolist(), (hits * 1.0).tolist())
    rows: Grid = [
        [f"P{person:04}", number, ("easy", "hard")[int(number) % 2], rt, hit]
        for person, number, rt, hit in zip(*columns, strict=True)
    ]
    return [list(HEADER.split(",")), *rows]


def write_log(path: Path, trials: int) -> None:
    with path.open("w") as file:
        for row in log(trials):
            file.write(",".join(f"{c:g}" if isinstance(c, float) else str(c) for c in row) + "\n")


def quickest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def on_a_sheet() -> None:
    print(f"{'Reading a grid':<20}{'20 rows':>10}{'10,000 rows':>14}")
    cases: dict[str, tuple[tidy.Shape[Any], dict[str, str]]] = {
        "many-studies": (tidy.COUNT_ROWS, {}),
        "sequential": (tidy.COUNT_LOG, {}),
        "ab-test": (tidy.TWO_GROUP_COUNTS, {}),
        "t-test": (tidy.SCORES, {"score": "rt"}),
        "correlation": (tidy.MEASURES, {"x": "trial", "y": "rt"}),
        "anova": (tidy.FACTORIAL, {"score": "rt", "group": "participant"}),
        "crosstab": (tidy.CATEGORIES, {"rows": "condition", "columns": "correct"}),
    }
    grids = [log(20), log(10_000)]
    for name, (shape, columns) in cases.items():
        report(name, shape, tidy.Choices(columns), grids)
    results: list[Grid] = [
        [["p"], *([f"t({n + 9}) = {1 + n % 300 / 100:.2f}, p = .039"] for n in range(rows))]
        for rows in (20, 10_000)
    ]
    report("p-values", tidy.PRINTED_RESULTS, tidy.Choices(), results)
    studies: list[Grid] = [
        [["study", "d", "se"], *([f"S{n}", n % 7 / 10, 0.1 + n % 5 / 20] for n in range(rows))]
        for rows in (20, 10_000)
    ]
    report("meta-analysis", tidy.EFFECTS, tidy.Choices(), studies)


def report(name: str, shape: tidy.Shape[Any], choices: tidy.Choices, grids: list[Grid]) -> None:
    small, large = (1000 * quickest(partial(shape.read, grid, choices)) for grid in grids)
    print(f"{name:<20}{small:>7.1f} ms{large:>11.0f} ms")


def from_a_file(trials: int, folder: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the whole command."""
    data = folder / f"{trials}.csv"
    # A child's peak starts from its parent's, so the log is made in a process of its own.
    subprocess.run([sys.executable, __file__, str(data), str(trials)], check=True)
    command = ["new", "many-studies", str(data.with_suffix(".xlsx")), "--data", str(data)]
    command += ["--set", "chance=0.5"]
    child = subprocess.Popen(
        [sys.executable, "-m", "regbayes_xl", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"regbayes {' '.join(command)} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> int:
    on_a_sheet()
    print(f"\nregbayes new many-studies --data, {PARTICIPANTS:,} participants")
    with tempfile.TemporaryDirectory() as folder:
        costs = {trials: from_a_file(trials, Path(folder)) for trials in (100_000, 1_000_000)}
    for trials, (seconds, megabytes) in costs.items():
        print(f"{trials:>10,} trials{seconds:>8.1f} s{megabytes:>7.0f} MB")
    (short, _), (seconds, megabytes) = costs.values()
    return int(seconds > SECONDS or megabytes > MEGABYTES or seconds > GROWTH * short)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_log(Path(sys.argv[1]), int(sys.argv[2]))
    else:
        sys.exit(main())
