"""Runs a calculation over many rows, so that a bad row spoils only its own cells."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from regbayes.errors import KindError, RegbayesError
from regbayes.numerics.arrays import Index, Mask
from regbayes.refusals import refusals
from regbayes_xl.cells.arguments import Argument, Fault, Kind, Reading
from regbayes_xl.cells.ranges import Refusal, Shape
from regbayes_xl.values import Cell, CellError, Result

MAX_WORDINGS: Final = 1000


def fault_for(problem: RegbayesError) -> Fault:
    error = CellError.VALUE if isinstance(problem, KindError) else CellError.NUM
    return Fault(error, str(problem))


class Answers:
    """A line of outputs for each case, filled in as values and faults become known."""

    def __init__(self, shape: Shape, outputs: int) -> None:
        self.shape = shape
        self.cells = np.full((shape[0] * shape[1], outputs), CellError.NA, dtype=object)
        self.open: Mask = np.ones(len(self.cells), dtype=bool)
        self._first = (len(self.cells), "")

    def spoil(self, cases: Index, fault: Fault, output: int | slice = slice(None)) -> None:
        if len(cases):
            self.cells[cases, output] = fault.error
            self.open[cases] = False
            if cases[0] < self._first[0]:
                self._first = (int(cases[0]), fault.reason)

    def fill(self, cases: Index, outputs: Sequence[Any], undefined: Fault, infinite: Fault) -> None:
        for output, given in enumerate(outputs):
            values = np.asarray(given, dtype=object if isinstance(given, list) else None)
            values = np.broadcast_to(values, cases.shape)
            self.cells[cases, output] = values
            if values.dtype.kind == "f":
                self.spoil(cases[np.isnan(values)], undefined, output)
                self.spoil(cases[np.isinf(values)], infinite, output)

    def result(self) -> Result:
        case, reason = self._first
        if reason and len(self.cells) > 1:
            row, column = divmod(case, self.shape[1])
            where = [f"row {row + 1:,}", f"column {column + 1:,}"]
            shown = ", ".join(
                part for part, size in zip(where, self.shape, strict=True) if size > 1
            )
            reason = f"In {shown}: {reason}"
        several = self.cells.shape[1] > 1
        return Result((self.cells if several else self.cells.reshape(self.shape)).tolist(), reason)


def single_result(outputs: Sequence[Any], undefined: Fault, infinite: Fault) -> Result:
    cells: list[Cell] = []
    reason = ""
    for given in outputs:
        value = given[0] if isinstance(given, list) else np.asarray(given).item()
        if isinstance(value, float) and not math.isfinite(value):
            fault = undefined if math.isnan(value) else infinite
            value, reason = fault.error, reason or fault.reason
        cells.append(value)
    return Result([cells], reason)


def spread(values: NDArray[Any], own: Shape, shape: Shape) -> NDArray[Any]:
    return np.broadcast_to(values.reshape(own), shape).ravel()


def spoil_unreadable(answers: Answers, readings: Sequence[tuple[Reading, Shape]]) -> None:
    for passed_on in (True, False):
        for reading, own in readings:
            faults = [fault for fault in reading.faults if fault.passed_on == passed_on]
            if not faults:
                continue
            codes = np.full(len(reading.values), -1)
            for code, fault in enumerate(faults):
                codes[reading.faults[fault]] = code
            codes = np.where(answers.open, spread(codes, own, answers.shape), -1)
            for cases in _alike(np.flatnonzero(codes >= 0), codes):
                answers.spoil(cases, faults[codes[cases[0]]])


def _alike(cases: Index, codes: NDArray[Any]) -> list[Index]:
    ordered = cases[np.argsort(codes[cases], kind="stable")]
    return np.split(ordered, np.flatnonzero(np.diff(codes[ordered])) + 1) if len(cases) else []


def batches(
    arguments: Sequence[Argument], columns: Sequence[NDArray[Any]], cases: Index
) -> list[Index]:
    """Cases that share their words and their optional numbers' presence run together."""
    groups = [cases] if len(cases) else []
    for argument, column in zip(arguments, columns, strict=True):
        if len(column) == 1 or argument.kind is Kind.ANY:
            continue
        if argument.kind is Kind.WORD:
            numbering: dict[object, int] = {}
            codes = np.array([numbering.setdefault(word, len(numbering)) for word in column])
        elif argument.optional and argument.default is None:
            codes = np.isnan(column).astype(int)
        else:
            continue
        groups = [part for group in groups for part in _alike(group, codes)]
        if len(groups) > MAX_WORDINGS:
            reason = (
                f"{argument.name} holds over {MAX_WORDINGS:,} different words. Check its range."
            )
            raise Refusal(CellError.VALUE, reason)
    return groups


def values_for(
    arguments: Sequence[Argument], columns: Sequence[NDArray[Any]], cases: Index
) -> Iterator[tuple[str, object]]:
    for argument, column in zip(arguments, columns, strict=True):
        first = column[cases[0] if len(column) > 1 else 0]
        if argument.kind is Kind.ANY:
            yield argument.name, column[cases].tolist() if len(column) > 1 else [first] * len(cases)
        elif argument.kind is Kind.WORD:
            yield argument.name, first
        elif np.isnan(first):
            yield argument.name, None
        else:
            yield argument.name, column[cases] if len(column) > 1 else first


def run_batch(answers: Answers, cases: Index, attempt: Callable[[Index], None]) -> None:
    for refused, problem in refusals(attempt, cases):
        answers.spoil(refused, fault_for(problem))
