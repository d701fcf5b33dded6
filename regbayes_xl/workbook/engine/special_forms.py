"""Functions that return references, look at their caller, or skip some of their arguments."""

from collections.abc import Callable
from typing import Final, Protocol

from regbayes_xl.values import SHEET_COLUMNS, SHEET_ROWS, Cell, CellError, Omitted
from regbayes_xl.workbook.addresses import Area, Position
from regbayes_xl.workbook.engine.cells import Cells, Explained
from regbayes_xl.workbook.engine.operands import (
    Data,
    Operand,
    Unevaluable,
    as_grid,
    as_truth,
    elementwise,
    first_cell,
    full_grid,
)
from regbayes_xl.workbook.engine.operators import as_number
from regbayes_xl.workbook.engine.syntax import Call, Constant, Name, Node, parse
from regbayes_xl.workbook.model import Book

Argument = Node | None
Form = Callable[..., Operand]

_FALSE: Final = Constant(False)
_ZERO: Final = Constant(0.0)
_AGGREGATES: Final = (
    *("AVERAGE", "COUNT", "COUNTA", "MAX", "MIN", "PRODUCT", "STDEV.S", "STDEV.P", "SUM", "VAR.S"),
    *("VAR.P", "MEDIAN", "MODE.SNGL", "LARGE", "SMALL", "PERCENTILE.INC", "QUARTILE.INC"),
    *("PERCENTILE.EXC", "QUARTILE.EXC"),
)


class Evaluator(Protocol):
    """What a special form needs of the formula that is being evaluated."""

    book: Book
    cells: Cells
    caller: Area
    shift: Position
    variables: dict[str, Operand]
    explained: Explained | None
    may_differ: bool

    def operand(self, node: Argument, array: bool) -> Operand: ...

    def value(self, node: Argument, array: bool) -> Data: ...

    def intersect(self, operand: Operand) -> Operand: ...

    def read(self, operand: Operand) -> Data: ...

    def apply(self, name: str, values: list[Data | Omitted]) -> Data: ...


def _whole(cell: Cell) -> int | CellError:
    number = as_number(cell)
    return number if isinstance(number, CellError) else int(number)


def _pick(
    run: Evaluator,
    array: bool,
    selector: Data,
    place: Callable[[Cell], int | CellError],
    branches: tuple[Argument, ...],
) -> Operand:
    """The branch at `place(selector)`. If that is one value, no other branch is evaluated."""
    if not isinstance(selector, list):
        at = place(selector)
        return at if isinstance(at, CellError) else run.operand(branches[at] or _ZERO, array)
    values = [run.value(branch or _ZERO, array) for branch in branches]

    def choose(cell: Cell, *options: Cell) -> Cell:
        at = place(cell)
        return at if isinstance(at, CellError) else options[at]

    return elementwise(choose, [selector, *values])


def _if(
    run: Evaluator, array: bool, test: Argument, yes: Argument, no: Argument = _FALSE
) -> Operand:
    def place(cell: Cell) -> int | CellError:
        truth = as_truth(cell)
        return truth if isinstance(truth, CellError) else int(not truth)

    return _pick(run, array, run.value(test, array), place, (yes, no))


def _choose(run: Evaluator, array: bool, index: Argument, *options: Argument) -> Operand:
    def place(cell: Cell) -> int | CellError:
        at = _whole(cell)
        if isinstance(at, CellError):
            return at
        return at - 1 if 1 <= at <= len(options) else CellError.VALUE

    return _pick(run, array, run.value(index, array), place, options)


def _replacing(*errors: CellError) -> Form:
    def replace(run: Evaluator, array: bool, attempt: Argument, fallback: Argument) -> Operand:
        explained = run.explained
        value = run.value(attempt, array)
        if not any(isinstance(c, CellError) and c in errors for row in as_grid(value) for c in row):
            return value
        run.explained = explained
        other = run.value(fallback or _ZERO, array)
        if not isinstance(value, list):
            return other
        return elementwise(lambda cell, new: new if cell in errors else cell, [value, other])

    return replace


def _let(run: Evaluator, array: bool, *arguments: Argument) -> Operand:
    names = [name for name in arguments[:-1:2] if isinstance(name, Name)]
    if not names or len(arguments) != 2 * len(names) + 1:
        raise Unevaluable("has a LET whose names and values do not pair up")
    outer = run.variables
    run.variables = dict(outer)
    try:
        for name, value in zip(names, arguments[1::2], strict=True):
            run.variables[name.name.lower()] = run.operand(value, True)
        return run.operand(arguments[-1], array)
    finally:
        run.variables = outer


def _size(operand: Operand) -> tuple[int, int]:
    if isinstance(operand, Area):
        return operand.height, operand.width
    grid = full_grid(operand)
    return len(grid), len(grid[0])


def _extent(axis: int) -> Form:
    def count(run: Evaluator, array: bool, source: Argument) -> Operand:
        operand = run.operand(source, True)
        return operand if isinstance(operand, CellError) else float(_size(operand)[axis])

    return count


def _row(run: Evaluator, array: bool, source: Argument = None) -> Operand:
    area = run.operand(source, array) if source else run.caller
    if not isinstance(area, Area):
        return _not_a_reference(area)
    if array and area.height > 1:
        return [[float(row)] for row in range(area.top, area.bottom + 1)]
    return float(area.top)


def _column(run: Evaluator, array: bool, source: Argument = None) -> Operand:
    area = run.operand(source, array) if source else run.caller
    if not isinstance(area, Area):
        return _not_a_reference(area)
    if array and area.width > 1:
        return [[float(column) for column in range(area.left, area.right + 1)]]
    return float(area.left)


def _not_a_reference(data: Data) -> CellError:
    return data if isinstance(data, CellError) else CellError.VALUE


def _index(
    run: Evaluator, array: bool, source: Argument, row: Argument, column: Argument = None
) -> Operand:
    table = run.operand(source, True)
    if isinstance(table, CellError):
        return table
    height, width = _size(table)
    if column is None and height == 1:
        row, column = None, row
    cells = table if isinstance(table, Area) else full_grid(table)

    def part(row_cell: Cell, column_cell: Cell) -> Operand:
        down, across = _whole(row_cell), _whole(column_cell)
        if isinstance(down, CellError) or isinstance(across, CellError):
            return down if isinstance(down, CellError) else as_number(column_cell)
        if down < 0 or across < 0:
            return CellError.VALUE
        if down > height or across > width:
            return CellError.REF
        top, bottom = (down - 1, down) if down else (0, height)
        left, right = (across - 1, across) if across else (0, width)
        if isinstance(cells, Area):
            start, edge = cells.top, cells.left
            return Area(cells.sheet, start + top, edge + left, start + bottom - 1, edge + right - 1)
        rows = [line[left:right] for line in cells[top:bottom]]
        return rows[0][0] if len(rows) == len(rows[0]) == 1 else rows

    places = [run.value(row, array), run.value(column, array)]
    if not any(isinstance(place, list) for place in places):
        return part(*map(first_cell, places))
    if isinstance(cells, Area):
        # Reading every cell now spares a new start for each one that is not ready.
        cells = full_grid(run.read(cells))
    return elementwise(lambda *place: first_cell(run.read(part(*place))), places)


def _offset(
    run: Evaluator,
    array: bool,
    source: Argument,
    down: Argument,
    across: Argument,
    height: Argument = None,
    width: Argument = None,
) -> Operand:
    area = run.operand(source, array)
    if not isinstance(area, Area):
        return _not_a_reference(area)
    numbers = []
    for node, default in ((down, 0), (across, 0), (height, area.height), (width, area.width)):
        value = as_grid(run.value(node, array) if node else float(default))
        if len(value) * len(value[0]) > 1:
            raise Unevaluable("gives OFFSET an array, which regbayes cannot evaluate")
        if isinstance(number := _whole(value[0][0]), CellError):
            return number
        numbers.append(number)
    if min(numbers[2:]) < 0:
        raise Unevaluable("gives OFFSET a negative size, which regbayes cannot evaluate")
    top, left = area.top + numbers[0], area.left + numbers[1]
    bottom, right = top + numbers[2] - 1, left + numbers[3] - 1
    inside = 1 <= top <= bottom <= SHEET_ROWS and 1 <= left <= right <= SHEET_COLUMNS
    return Area(area.sheet, top, left, bottom, right) if inside else CellError.REF


def _indirect(run: Evaluator, array: bool, address: Argument) -> Operand:
    text = run.value(address, array)
    if isinstance(text, list):
        raise Unevaluable("gives INDIRECT an array, which regbayes cannot evaluate")
    if not isinstance(text, str) or not text:
        return text if isinstance(text, CellError) else CellError.REF
    node = parse(text)
    shift, run.shift = run.shift, (0, 0)
    try:
        area = None if isinstance(node, Call) else run.operand(node, array)
    finally:
        run.shift = shift
    return area if isinstance(area, Area) else CellError.REF


def _combining(start: Callable[[int, int], int], end: Callable[[int, int], int]) -> Form:
    def combine(run: Evaluator, array: bool, left: Argument, right: Argument) -> Operand:
        a, b = run.operand(left, array), run.operand(right, array)
        if not isinstance(a, Area):
            return _not_a_reference(a)
        if not isinstance(b, Area):
            return _not_a_reference(b)
        if a.sheet != b.sheet:
            return CellError.VALUE
        corner = start(a.top, b.top), start(a.left, b.left)
        area = Area(a.sheet, *corner, end(a.bottom, b.bottom), end(a.right, b.right))
        return area if min(area.height, area.width) > 0 else CellError.NULL

    return combine


def _union(run: Evaluator, array: bool, *areas: Argument) -> Operand:
    raise Unevaluable(
        "joins values with a comma outside a function, which regbayes cannot evaluate"
    )


def _single(run: Evaluator, array: bool, source: Argument) -> Operand:
    operand = run.intersect(run.operand(source, True))
    return operand if isinstance(operand, Area) else first_cell(operand)


def _spill(run: Evaluator, array: bool, source: Argument) -> Operand:
    anchor = run.operand(source, array)
    if not isinstance(anchor, Area):
        return CellError.REF
    return run.cells.arrays.get(anchor.corner, CellError.REF)


def _aggregate(
    run: Evaluator, array: bool, function: Argument, option: Argument, *sources: Argument
) -> Operand:
    code, skips = (_whole(first_cell(run.value(node, array))) for node in (function, option))
    if isinstance(code, CellError) or isinstance(skips, CellError):
        return CellError.VALUE
    if not (1 <= code <= len(_AGGREGATES) and 0 <= skips <= 7 and len(sources) > (code > 13)):
        return CellError.VALUE
    ranked = code > 13
    cells = [
        [cell]
        for source in (sources[:1] if ranked else sources)
        for cell in _unskipped(run, run.operand(source, True), skips < 4, skips % 2 == 1)
        if not (skips & 2 and isinstance(cell, CellError))
    ]
    cells += [[None], [None]]
    ranks = [run.value(sources[1], array)] if ranked else []
    name = _AGGREGATES[code - 1]
    return elementwise(lambda *rank: first_cell(run.apply(name, [cells, *rank])), ranks)


def _unskipped(run: Evaluator, source: Operand, nested: bool, hidden: bool) -> list[Cell]:
    """The cells, less `nested` subtotals and `hidden` rows."""
    grid = as_grid(run.read(source))
    if not isinstance(source, Area):
        return [cell for row in grid for cell in row]
    sheet = run.book.sheets[source.sheet]
    # Calc skips hidden rows and nested subtotals by rules of its own.
    run.may_differ |= bool(sheet.hidden_rows)
    cells = []
    for row, line in enumerate(grid, source.top):
        for column, cell in enumerate(line, source.left):
            formula = sheet.formulas.get((row, column))
            text = formula.text.upper() if formula and nested else ""
            is_subtotal = "SUBTOTAL(" in text or "AGGREGATE(" in text
            if not is_subtotal and not (hidden and row in sheet.hidden_rows):
                cells.append(cell)
    return cells


def _subtotal(run: Evaluator, array: bool, function: Argument, *sources: Argument) -> Operand:
    code = _whole(first_cell(run.value(function, array)))
    if isinstance(code, CellError) or not (1 <= code <= 11 or 101 <= code <= 111):
        return CellError.VALUE
    for area in (run.operand(source, True) for source in sources if code < 100):
        hidden = run.book.sheets[area.sheet].hidden_rows if isinstance(area, Area) else ()
        # These codes skip rows that a filter hid and count those hidden by hand. Both look alike.
        if isinstance(area, Area) and any(area.top <= row <= area.bottom for row in hidden):
            raise Unevaluable(f"takes a SUBTOTAL over hidden rows: use code {code + 100} for that")
    return _aggregate(run, array, Constant(float(code % 100)), Constant(1.0), *sources)


def _on_one_criterion(name: str) -> Form:
    """SUMIF takes as many values as it tests, however large a range it is given for them."""

    def form(
        run: Evaluator, array: bool, source: Argument, criterion: Argument, values: Argument = None
    ) -> Operand:
        tested = run.operand(source, array)
        summed = run.operand(values, array) if values else tested
        if isinstance(summed, Area):
            height, width = _size(tested)
            summed = summed._replace(bottom=summed.top + height - 1, right=summed.left + width - 1)
        ranges, wanted = [run.read(summed), run.read(tested)], run.value(criterion, array)
        return elementwise(lambda cell: first_cell(run.apply(name, [*ranges, cell])), [wanted])

    return form


SPECIAL_FORMS: Final[dict[str, Form]] = {
    " ": _combining(max, min),
    ",": _union,
    ":": _combining(min, max),
    "unary #": _spill,
    "unary @": _single,
    "AGGREGATE": _aggregate,
    "ANCHORARRAY": _spill,
    "AVERAGEIF": _on_one_criterion("AVERAGEIFS"),
    "CHOOSE": _choose,
    "COLUMN": _column,
    "COLUMNS": _extent(1),
    "IF": _if,
    "IFERROR": _replacing(*CellError),
    "IFNA": _replacing(CellError.NA),
    "INDEX": _index,
    "INDIRECT": _indirect,
    "ISREF": lambda run, array, source: isinstance(run.operand(source, array), Area),
    "LET": _let,
    "OFFSET": _offset,
    "ROW": _row,
    "ROWS": _extent(0),
    "SINGLE": _single,
    "SUBTOTAL": _subtotal,
    "SUMIF": _on_one_criterion("SUMIFS"),
}
