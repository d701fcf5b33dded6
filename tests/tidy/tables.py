"""Reads a table from text or bytes, as a file or as a paste."""

import csv
import io
import tempfile
from pathlib import Path

import pytest

from regbayes_xl.data_files import read_data
from regbayes_xl.tidy import Choices, Question

FILES = Path(__file__).parents[1] / "files"


def choices(where=(), options=None, **columns):
    return Choices(columns, list(dict(where).items()), options or {})


def answered(chosen, answer):
    pair = {answer.name: answer.value}
    return Choices(
        {**chosen.columns, **pair} if answer.kind == "column" else chosen.columns,
        [*chosen.where, *pair.items()] if answer.kind == "where" else chosen.where,
        {**chosen.options, **pair} if answer.kind == "set" else chosen.options,
    )


def grid_of(content, shape, chosen=None, sheet=None):
    if isinstance(content, Path):
        return read_data([content], shape, chosen or Choices(), sheet).grid
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_data([path], shape, chosen or Choices(), sheet).grid


def read_with(content, shape, chosen, sheet=None):
    grid = content if isinstance(content, list) else grid_of(content, shape, chosen, sheet)
    return shape.read(grid, chosen)


def read(content, shape, where=(), options=None, sheet=None, **columns):
    return read_with(content, shape, choices(where, options, **columns), sheet)


def asked(content, shape, match, where=(), options=None, **columns):
    """What each answer to the question gives, by the answer's `name=value`, in order."""
    chosen = choices(where, options, **columns)
    with pytest.raises(Question, match=match) as raised:
        read_with(content, shape, chosen)
    outcomes = {}
    for answer in raised.value.answers:
        try:
            outcome = read_with(content, shape, answered(chosen, answer))
        except Question as further:
            assert further.cause != raised.value.cause
            outcome = further
        outcomes[f"{answer.name}={answer.value}"] = outcome
    return outcomes


def pasted(text, zero=0.0):
    """The grid that an English spreadsheet makes of CSV text."""

    def cell(text):
        if text.upper() in ("TRUE", "FALSE"):
            return text.upper() == "TRUE"
        try:
            return float(text) or zero if text[-1:].isdigit() else text or None
        except ValueError:
            return text

    rows = [list(map(cell, row)) for row in csv.reader(io.StringIO(text))]
    width = max(map(len, rows))
    return [row + [None] * (width - len(row)) for row in rows]


def lines(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def totals(data):
    return data.hits.sum(), data.trials.sum()
