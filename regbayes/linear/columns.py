"""The checks on raw columns: numbers, and labels that name categories."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regbayes import checks
from regbayes.errors import InputError, KindError
from regbayes.numerics.arrays import Floats, Index

NARROWEST: Final = 1e-3
WIDEST: Final = 1e3
# A column with less than this share of its variation to itself is a copy of others.
COLLINEAR: Final = 1e-10


class Categories(NamedTuple):
    """A column of labels: the levels in the order wanted, and each row's position among them."""

    levels: Sequence[str]
    codes: Index


Labels = Categories | Iterable[Hashable]


def numbers(name: str, values: ArrayLike, rows: int | None = None) -> Floats:
    with checks.data_set():
        column = checks.bounded(name, values)
    if column.ndim != 1 or not len(column):
        raise KindError(f"{name} must be a list of numbers.")
    _require_rows(name, len(column), rows)
    return column


def categories(name: str, labels: Labels, rows: int) -> Categories:
    """Levels come in the order in which they first appear. Unused ones are dropped."""
    if isinstance(labels, Categories):
        _require_rows(name, len(labels.codes), rows)
        used = np.bincount(labels.codes, minlength=len(labels.levels)) > 0
        levels = [level for level, kept in zip(labels.levels, used, strict=True) if kept]
        return Categories(levels, (np.cumsum(used) - 1)[labels.codes])
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise KindError(f"{name} must be a list of labels.")
    cells = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
    _require_rows(name, len(cells), rows)
    try:
        positions = {label: position for position, label in enumerate(dict.fromkeys(cells))}
    except TypeError:
        raise KindError(f"{name} must be a list of labels.") from None
    if any(label is None or label != label for label in positions):
        raise KindError(f"{name} has a missing label. Fill it in, or leave out its row.")
    codes = np.fromiter(map(positions.__getitem__, cells), np.intp, rows)
    return Categories([_text(label) for label in positions], codes)


def prior_widths(width: ArrayLike) -> Floats:
    result = checks.positive("width", width)
    in_range = (result >= NARROWEST) & (result <= WIDEST)
    checks.require(in_range, "width", result, f"must be from {NARROWEST:g} to {WIDEST:,g}")
    return result


def one_width(width: ArrayLike) -> float:
    result = prior_widths(width)
    if result.ndim:
        raise KindError("width must be one number. Use the result's `curve` for several.")
    return float(result)


def standardised(name: str, column: Floats) -> tuple[Floats, float]:
    """The column with mean 0 and mean square 1, and the SD that it was divided by."""
    shifted = column - column.flat[0]  # This keeps the digits of 1e9 + x.
    centred = shifted - shifted.sum() / shifted.size
    largest = abs(centred).max()
    if largest <= 4 * np.finfo(float).eps * abs(column.flat[0]):
        raise InputError(f"{name} is the same in every row, so it can show nothing.")
    scaled = centred / largest
    spread = np.sqrt(np.vdot(scaled, scaled) / scaled.size)
    return scaled / spread, float(largest * spread)


class Copy(NamedTuple):
    """A column that earlier ones determine."""

    position: int
    name: str
    sources: str

    def refusal(self) -> InputError:
        return InputError(
            f"{self.name} is collinear with {self.sources}, so their effects cannot be told "
            "apart. Leave one of them out."
        )


def first_copy(matrix: Floats, names: Sequence[str]) -> Copy | None:
    triangle = np.asarray(np.linalg.qr(matrix / np.linalg.norm(matrix, axis=0), mode="r"))
    copies = np.flatnonzero(np.diag(triangle) ** 2 < COLLINEAR)
    if not len(copies):
        return None
    first = int(copies[0])
    slopes = np.linalg.solve(triangle[:first, :first], triangle[:first, first])
    sources = dict.fromkeys(names[at] for at in np.flatnonzero(abs(slopes) > 1e-4).tolist())
    others = " and ".join(name for name in sources if name and name != names[first])
    return Copy(first, names[first], others)


def named(
    argument: str, name: str, choices: Sequence[str], loosely: Callable[[str], object]
) -> str:
    """The choice that is spelt exactly so, or else the only one that is `loosely` the same."""
    if name in choices:
        return name
    matches = [each for each in choices if loosely(each.strip()) == loosely(name.strip())]
    if len(matches) != 1:
        raise KindError(f'{argument} is "{name:.60}", but must be one of: {", ".join(choices)}.')
    return matches[0]


def _require_rows(name: str, length: int, rows: int | None) -> None:
    if rows is not None and length != rows:
        raise KindError(f"{name} has {length:,} rows, but the scores have {rows:,}.")


def _text(label: Hashable) -> str:
    return f"{label:.15g}" if isinstance(label, float) else str(label)
