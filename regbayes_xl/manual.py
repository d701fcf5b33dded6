"""Writes the formula reference from the registry: `python -m regbayes_xl.manual`."""

from importlib.resources import files
from pathlib import Path
from string import Template

from regbayes_xl.cells.ranges import MAX_CELLS
from regbayes_xl.formulas import FORMULAS, PRIORS
from regbayes_xl.formulas.registry import Formula
from regbayes_xl.values import Cell
from regbayes_xl.workbook.engine import evaluate_formula


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e15 else f"{cell:.4G}"
    return f'"{cell}"'


def _entry(formula: Formula) -> str:
    names = (f"[{each.name}]" if each.optional else each.name for each in formula.arguments)
    first_row = ", ".join(map(_shown, evaluate_formula(formula.example).grid[0]))
    has_rows = formula.row_per_datum or formula.table_rows or formula.headed
    several = " in its first row" if has_rows else ""
    notes = [f"`{formula.example}` gives {first_row}{several}."]
    if formula.table_rows:
        notes.append(f"The rows are: {'; '.join(formula.table_rows)}.")
    notes += [
        f"`{twin.name}` takes the same arguments and gives the natural logarithm."
        for twin in FORMULAS.values()
        if twin.twin_of == formula.name
    ]
    if formula.max_cases < MAX_CELLS:
        notes.append(f"Limit: {formula.max_cases:,} cases in one formula.")
    lines = [
        f"### {formula.name}\n",
        f"`{formula.name}({', '.join(names)})`\n",
        f"{formula.summary}\n",
        "| Argument | Meaning |\n|---|---|",
        *(f"| `{each.name}` | {each.help} |" for each in formula.arguments),
        f"\n{' '.join(notes)}\n",
    ]
    return "\n".join(lines)


def formula_reference() -> str:
    topics: dict[str, list[Formula]] = {}
    for formula in FORMULAS.values():
        if not formula.twin_of:
            topics.setdefault(formula.topic, []).append(formula)
    contents = (
        f"| {topic} | {', '.join(f'[{each.name}](#{each.name.lower()})' for each in members)} |"
        for topic, members in topics.items()
    )
    priors = (
        f"| `{word}` | {' | '.join([*prior.parameters, '', ''][:2])} | {prior.shape} |"
        for word, prior in PRIORS.items()
    )
    sections = (
        f"## {topic}\n\n" + "\n".join(map(_entry, members)) for topic, members in topics.items()
    )
    page = Template(files(__package__).joinpath("manual.md").read_text(encoding="utf-8"))
    return page.substitute(
        contents="\n".join(contents),
        priors="\n".join(priors),
        sections="\n".join(sections).rstrip(),
    )


if __name__ == "__main__":
    Path("docs/formulas.md").write_text(formula_reference(), encoding="utf-8", newline="\n")
