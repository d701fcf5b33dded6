"""The one list of worksheet formulas. Hosts, help texts and the manual are generated from it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from regbayes.errors import RegbayesError
from regbayes.numerics.arrays import Floats, Index
from regbayes_xl.cells import ranges, rows
from regbayes_xl.cells.arguments import Argument, Fault, Kind
from regbayes_xl.cells.data_sets import read_data_sets
from regbayes_xl.cells.ranges import MAX_CELLS, Block, Refusal
from regbayes_xl.values import OMITTED, CellError, Result, Value

Compute = TypeVar("Compute", bound=Callable[..., Any])

UNDEFINED = Fault(CellError.NUM, "The result cannot be calculated for these numbers.")
INFINITE = Fault(CellError.NUM, "The result is infinite, or too large for a cell.")


@dataclass(frozen=True, repr=False)
class Formula:
    """A worksheet formula. Call it with cells and ranges; it never raises.

    `compute` takes the arguments by name. Numbers come as flat arrays of the good rows, or as one
    number for all of them; a word comes as one string; an optional number with no default may be
    None. It returns an array or a list of texts, or a tuple of those for several outputs.
    """

    name: str
    summary: str
    example: str
    topic: str
    arguments: tuple[Argument, ...]
    outputs: tuple[str, ...]
    compute: Callable[..., Any]
    max_cases: int = MAX_CELLS
    row_per_datum: bool = False  # The result has a row for each row of the data set.
    table_rows: tuple[str, ...] = ()  # The result is one table, with these rows.
    headed: bool = False  # `compute` gives the rows of one table, and `outputs` is its header.
    undefined: Fault = UNDEFINED
    infinite: Fault = INFINITE
    twin_of: str = ""

    def __repr__(self) -> str:
        return f"<Formula {self.name}>"

    def __call__(self, *values: Value) -> Result:
        try:
            return self._evaluate(values)
        except Refusal as refusal:
            return Result([[refusal.fault.error]], refusal.fault.reason)

    def _evaluate(self, values: Sequence[Value]) -> Result:
        count = len(self.arguments)
        if any(value is not OMITTED for value in values[count:]):
            names = ", ".join(argument.name for argument in self.arguments)
            raise Refusal(CellError.VALUE, f"{self.name} takes at most {count} arguments: {names}.")
        given = [*values[:count], *[OMITTED] * (count - len(values))]
        if not any(isinstance(value, list) for value in values) and self._row_wise:
            return self._single(given)
        (own, blocks), (listed, lists) = (self._part(given, data_set) for data_set in (False, True))
        shape = self._shape(own, blocks)
        readings = [
            (a.read(block.cells), block.shape) for a, block in zip(own, blocks, strict=True)
        ]
        answers = rows.Answers(shape, len(self.outputs))
        rows.spoil_unreadable(answers, readings)
        cases = np.flatnonzero(answers.open)
        if not len(cases):
            return answers.result()
        if len(cases) > self.max_cases:
            raise Refusal(
                CellError.NUM,
                f"{self.name} is given {len(cases):,} cases; its limit is {self.max_cases:,} "
                "in one formula. Use smaller ranges.",
            )

        fixed, data_rows = read_data_sets(listed, lists) if listed else ({}, cases)
        columns = [
            reading.values if own_shape == (1, 1) else rows.spread(reading.values, own_shape, shape)
            for reading, own_shape in readings
        ]

        def outputs_for(batch: Index) -> Sequence[Any]:
            return self._outputs(fixed | dict(rows.values_for(own, columns, batch)))

        if self.headed:
            return self._headed(lambda: outputs_for(cases))
        if self.row_per_datum or self.table_rows:
            lines = np.arange(len(self.table_rows)) if self.table_rows else data_rows
            return self._per_datum(lambda: outputs_for(cases), lines)
        for batch in rows.batches(own, columns, cases):
            rows.run_batch(
                answers,
                batch,
                lambda good: answers.fill(good, outputs_for(good), self.undefined, self.infinite),
            )
        return answers.result()

    @cached_property
    def _row_wise(self) -> bool:
        plain = all(not each.data_set and each.kind is not Kind.ANY for each in self.arguments)
        return plain and not self.table_rows

    def _single(self, given: Sequence[Any]) -> Result:
        """One case needs no arrays, which would cost several times the calculation itself."""
        cells = [each.read_cell(value) for each, value in zip(self.arguments, given, strict=True)]
        faults = [cell for cell in cells if isinstance(cell, Fault)]
        if not faults:
            named = {
                each.name: np.float64(cell) if isinstance(cell, float | int) else cell
                for each, cell in zip(self.arguments, cells, strict=True)
            }
            try:
                return rows.single_result(self._outputs(named), self.undefined, self.infinite)
            except RegbayesError as problem:
                faults = [rows.fault_for(problem)]
        first = min(faults, key=lambda fault: not fault.passed_on)
        return Result([[first.error] * len(self.outputs)], first.reason)

    def _outputs(self, arguments: dict[str, Any]) -> Sequence[Any]:
        with np.errstate(all="ignore"):
            found = self.compute(**arguments)
        return found if len(self.outputs) > 1 else [found]

    def _part(self, given: Sequence[Value], data_set: bool) -> tuple[list[Argument], list[Block]]:
        chosen = [i for i, argument in enumerate(self.arguments) if argument.data_set == data_set]
        return [self.arguments[i] for i in chosen], ranges.as_blocks([given[i] for i in chosen])

    def _shape(self, arguments: Sequence[Argument], blocks: Sequence[Block]) -> ranges.Shape:
        shape = ranges.result_shape(arguments, blocks)
        if (self.row_per_datum or self.table_rows or self.headed) and shape != (1, 1):
            reason = f"{self.name} gives several rows, so its settings must be single cells."
            raise Refusal(CellError.VALUE, reason)
        if len(self.outputs) > 1 and min(shape) > 1:
            reason = f"{self.name} gives a row of results for each case. Use columns, not a grid."
            raise Refusal(CellError.VALUE, reason)
        if shape[0] * shape[1] * len(self.outputs) > MAX_CELLS:
            raise ranges.too_many_cells(shape[0] * shape[1] * len(self.outputs))
        return shape

    def _headed(self, lines: Callable[[], Sequence[Any]]) -> Result:
        try:
            found = [rows.single_result(line, self.undefined, self.infinite) for line in lines()]
        except RegbayesError as problem:
            raise Refusal(*rows.fault_for(problem)[:2]) from problem
        reasons = [line.reason for line in found if line.reason]
        return Result([[*self.outputs], *(line.grid[0] for line in found)], "".join(reasons[:1]))

    def _per_datum(self, outputs: Callable[[], Sequence[Any]], data_rows: Index) -> Result:
        """Blank rows keep their place, so that each result stands beside its own label."""
        answers = rows.Answers((int(data_rows[-1]) + 1, 1), len(self.outputs))
        try:
            answers.fill(data_rows, outputs(), self.undefined, self.infinite)
        except RegbayesError as problem:
            raise Refusal(*rows.fault_for(problem)[:2]) from problem
        blank = np.setdiff1d(np.arange(len(answers.cells)), data_rows)
        answers.spoil(blank, Fault(CellError.NA, "The row is blank."))
        return answers.result()


FORMULAS: dict[str, Formula] = {}


def register(new: Formula) -> None:
    if new.name in FORMULAS:
        raise ValueError(f"There are two formulas named {new.name}.")
    FORMULAS[new.name] = new


def formula(
    example: str,
    *arguments: Argument,
    outputs: tuple[str, ...] = ("Result",),
    log_twin: bool | str = False,
    **options: Any,
) -> Callable[[Compute], Compute]:
    """Register a function as the formula that `example` calls. Its docstring is the help.

    With `log_twin` the function returns a logarithm, and makes two formulas: the named one, and a
    LOG twin that cannot overflow. `options` are further fields of `Formula`.
    """

    def decorate(compute: Compute) -> Compute:
        name = example[1 : example.index("(")]
        topic = (inspect.getmodule(compute).__doc__ or "").splitlines()[0].rstrip(".")
        summary = " ".join((compute.__doc__ or "").split())
        new = Formula(name, summary, example, topic, arguments, outputs, compute, **options)
        for each in _twins(new, log_twin) if log_twin else [new]:
            register(each)
        return compute

    return decorate


def _twins(in_logs: Formula, log_twin: bool | str) -> list[Formula]:
    name = in_logs.name
    twin = log_twin if isinstance(log_twin, str) else f"LOG{name}"

    def exponential(**arguments: object) -> Floats:
        result: Floats = np.exp(in_logs.compute(**arguments))
        return result

    too_large = Fault(
        CellError.NUM, f"The result is too large for a cell. Use {twin}, its logarithm."
    )
    meaning = (
        " Above 0 favours the null; below 0 favours an effect."
        if "BF01" in in_logs.outputs[0]
        else ""
    )
    return [
        replace(in_logs, compute=exponential, infinite=too_large),
        replace(
            in_logs,
            name=twin,
            summary=f"The natural logarithm of {name}, which never overflows.{meaning}",
            example=in_logs.example.replace(name, twin, 1),
            outputs=(f"ln {in_logs.outputs[0]}",),
            twin_of=name,
        ),
    ]
