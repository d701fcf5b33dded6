"""Two columns of measurements."""

import numpy as np

from regbayes import Side
from regbayes_xl import tidy
from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame.figures import CURVES, Axis, Figure, Series, circles
from regbayes_xl.studies.frame.findings import Findings
from regbayes_xl.studies.frame.given import Given
from regbayes_xl.studies.frame.inputs import POSITIVE, Input
from regbayes_xl.studies.frame.study import Example, Group, Study
from regbayes_xl.studies.shared.association import BF_CORREL, correlation_tested, sign_word
from regbayes_xl.studies.shared.scores import even_sample, outlier_warning, thinning_words
from regbayes_xl.studies.shared.settings import READING, side_input
from regbayes_xl.wording import counted, quoted, shortened

SIDE = side_input("greater: a positive correlation.")
WIDTH = Input(
    "prior_width", "Prior width", "1 is flat from −1 to 1; less is narrower.", POSITIVE, 1.0
)


def analyse(given: Given) -> Findings:
    side, width, table = Side(given[SIDE]), given[WIDTH], given.table(tidy.MEASURES)
    if table.y is None or len(table.xs) > 1:
        raise UserError("This release has no matrix of correlations. Choose one x and one y.")
    x, y, names = (
        table.xs[0].values,
        table.y.values,
        [quoted(table.xs[0].name), quoted(table.y.name)],
    )
    if len(x) < 3:
        raise UserError(f"A correlation needs at least 3 pairs, and the table has {len(x)}.")
    for name, column in zip(names, (x, y), strict=True):
        if not np.ptp(column):
            raise UserError(f"Every value under {name} is the same, so it has no correlation.")
    r = float(np.corrcoef(x, y)[0, 1])
    if abs(r) > 1 - 1e-14:
        raise UserError(
            f"{names[0]} and {names[1]} lie exactly on a line, so the evidence is unbounded. Check "
            "that one column is not worked out from the other."
        )
    return correlation_tested(given, r, len(x), width, side).findings(
        f"The correlation of {names[0]} with {names[1]} was {sign_word(r)}",
        counted(len(x), "pair") + " of values",
        [BF_CORREL],
        sections=[_scatter(table.xs[0], table.y, r)],
        warnings=[outlier_warning([f"The column {name}" for name in names], [x, y], "test")],
        values={"correlation": r, "pairs": len(x)},
    )


def _scatter(first: tidy.Measure, second: tidy.Measure, r: float) -> Figure:
    (across, _, x), (up, _, y) = first, second
    ends, order = np.array([x.min(), x.max()]), np.argsort(x)[even_sample(len(x))]
    line = y.mean() + r * y.std() / x.std() * (ends - x.mean())
    series = [
        Series("pairs", "Pairs", x[order], y[order], circles(5), room=300),
        Series("line", "Least-squares line", ends, line, CURVES[1]),
    ]
    caption = (
        f"{quoted(up)} (up) against {quoted(across)} (across): each pair (circles), and the"
        f" least-squares line (dashed).{thinning_words(len(x))}"
    )
    axes = Axis("x", shortened(across, 70)), Axis("y", shortened(up, 70))
    return Figure("data", "The data", caption, *axes, series)


_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
_Y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
STUDY = Study(
    "correlation",
    31,
    "Two measures: are they related?",
    "Two columns of measurements",
    "The scatter, the correlation and the evidence for it",
    [
        Group("The correlation that you would expect", [SIDE, WIDTH]),
        READING,
    ],
    analyse,
    Example(
        "the first of Anscombe's (1973) four made-up data sets.",
        table=[("x", "y"), *zip(_X, _Y, strict=True)],
    ),
    tidy.MEASURES,
)
