"""A question about a table, worded for a sheet: each choice with the cell that takes it."""

import re
from collections.abc import Collection, Sequence
from typing import Final

from regbayes_xl.studies.frame import format2
from regbayes_xl.studies.frame.template import WHERE, Template
from regbayes_xl.tidy import Answer, Ask, Question
from regbayes_xl.wording import capitalised, listed, quoted

_MOST_COLUMNS: Final = 5
_STRAIGHT_QUOTES: Final = re.compile(r'"([^"]*)"')
_PARTICIPANT: Final = "column_participant"


def input_for(answer: Answer) -> str:
    """The name of the input that takes the answer. A missing code has none."""
    names = {"column": f"column_{answer.name}", "set": answer.name, "where": WHERE.name}
    return names.get(answer.kind, "")


def flags(question: Question) -> dict[str, str]:
    """A short note for each cell that would answer, by its input's name."""
    notes: dict[str, str] = {}
    for ask in question.asks:
        names = list(dict.fromkeys(filter(None, map(input_for, ask.answers))))
        for at, name in enumerate(names):
            note = "Answer here." if len(names) == 1 else "Or here." if at else "Answer here, or…"
            notes.setdefault(name, note)
    return notes


def worded(question: Question, template: Template, old_cells: Collection[str] | None) -> str:
    """`old_cells` are the inputs that a workbook of format 2 has cells for."""
    asks = [_worded(ask, template, old_cells) for ask in question.asks]
    if len(asks) == 1:
        return asks[0]
    return " ".join(f"({number}) {text}" for number, text in enumerate(asks, 1))


def _worded(ask: Ask, template: Template, old_cells: Collection[str] | None) -> str:
    by_cell: dict[str, list[Answer]] = {}
    for answer in ask.answers:
        by_cell.setdefault(input_for(answer), []).append(answer)
    ways = []
    for name, answers in by_cell.items():
        if old_cells is not None and name not in old_cells:
            typed = _choices(answers, list(map(format2.spare_cell_text, answers)))
            ways.append(f"beside a “holds” that has no column above it, type {typed}")
        elif not name:
            typed = _choices(answers, [answer.value or "none" for answer in answers])
            column = quoted(answers[0].name)
            ways.append(f"on the Variables sheet, give {column} the missing code {typed}")
        else:
            label = template.inputs[name].label
            label = label if old_cells is None else format2.LABELS.get(label, label)
            sheet = " on the Variables sheet" if name == _PARTICIPANT and old_cells is None else ""
            verb = "type" if name == WHERE.name else "choose"
            choices = _choices(answers, [answer.value for answer in answers])
            ways.append(f"beside “{label}”{sheet}, {verb} {choices}")
    advice = "; or ".join(ways)
    return _STRAIGHT_QUOTES.sub(r"“\1”", f"{ask.cause} {capitalised(advice)}.")


def _choices(answers: Sequence[Answer], texts: Sequence[str]) -> str:
    """A column speaks for itself, unless it is to name people."""
    if answers[0].kind == "column" and input_for(answers[0]) != _PARTICIPANT:
        more = ["another"] if len(texts) > _MOST_COLUMNS else []
        return listed([*(quoted(text, 60) for text in texts[:_MOST_COLUMNS]), *more], "or")
    pairs = zip(texts, answers, strict=True)
    return listed([f"“{text}” ({answer.meaning})" for text, answer in pairs], "or")
