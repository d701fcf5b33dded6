"""Reads a table from text or bytes, as a file or as a paste."""

import csv
import io
import tempfile
from dataclasses import replace
from functools import reduce
from pathlib import Path

import pytest

from regbayes_xl.data_files import read_data
from regbayes_xl.tidy import Choices, Codebook, Question

FILES = Path(__file__).parents[1] / "files"


def choices(where=(), options=None, missing=(), **columns):
    filters = [f"{h}={v}" for h, v in where.items()] if isinstance(where, dict) else list(where)
    return Choices(
        columns, filters, options or {}, reduce(Codebook.with_missing, missing, Codebook())
    )


def answered(chosen, *answers):
    for answer in answers:
        pair = {answer.name: answer.value}
        change = {
            "column": {"columns": {**chosen.columns, **pair}},
            "where": {"where": [*chosen.where, answer.statement]},
            "set": {"options": {**chosen.options, **pair}},
            "missing": {"codebook": chosen.codebook.with_missing(answer.statement)},
        }
        chosen = replace(chosen, **change[answer.kind])
    return chosen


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
    """What each answer to the question gives, by the answer's statement, in order."""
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
        outcomes[answer.statement] = outcome
    return outcomes


def told(content, shape, *statements, **settings):
    """The data, once the questions have been given those of their own choices, in two rounds."""
    chosen, unused = choices(**settings), list(statements)
    for _ in range(2):
        if not unused:
            break
        with pytest.raises(Question) as raised:
            read_with(content, shape, chosen)
        offered = {answer.statement: answer for answer in raised.value.answers}
        taken = [offered[each] for each in unused if each in offered]
        assert taken, f"{raised.value} {list(offered)}"
        chosen, unused = answered(chosen, *taken), [each for each in unused if each not in offered]
    assert not unused
    return read_with(content, shape, chosen)


def by_first_answers(shape, grid, chosen, rounds=2):
    """The data and the choices of a user who takes each question's first answer."""
    for _ in range(rounds):
        try:
            return shape.read(grid, chosen), chosen
        except Question as question:
            chosen = answered(chosen, *(ask.answers[0] for ask in question.asks))
    return shape.read(grid, chosen), chosen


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
