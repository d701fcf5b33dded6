"""What a study asks for. One rule reads a cell, `--set` and a Python argument."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Generic, TypeVar

from regbayes_xl.cells.text import number_from_text
from regbayes_xl.problems import UserError
from regbayes_xl.values import CellError
from regbayes_xl.wording import listed

T = TypeVar("T")


class Kind(ABC, Generic[T]):
    rule: str
    words: tuple[str, ...] = ()  # For a drop-down.

    @abstractmethod
    def read(self, typed: object) -> T:
        """Raises ValueError if it breaks the rule."""


@dataclass(frozen=True)
class Number(Kind[float]):
    rule: str
    low: float = -1e50
    high: float = 1e50
    strictly: bool = False
    whole: bool = False

    def read(self, typed: object) -> float:
        number = _number(typed, self.whole)
        if self.whole and abs(number - round(number)) < 1e-9:
            number = float(round(number))
        at_an_end = self.strictly and number in (self.low, self.high)
        if not self.low <= number <= self.high or at_an_end or (self.whole and number % 1):
            raise ValueError(self.rule)
        return number


def _number(typed: object, whole: bool) -> float:
    if isinstance(typed, str):
        above, slash, below = typed.partition("/")
        parts = number_from_text(above, count=whole), number_from_text(below) if slash else 1
        typed = parts[0] / parts[1] if parts[0] is not None and parts[1] else None
    if typed is None or isinstance(typed, bool | CellError | Sequence):
        raise ValueError("not a number")
    if not math.isfinite(number := float(typed)):  # type: ignore[arg-type]
        raise ValueError("not a number")
    return number


@dataclass(frozen=True)
class Numbers(Kind[tuple[float, ...]]):
    """A short list: a column of cells on the sheet, and "1 2 3" for `--set`."""

    each: Number
    most: int

    def __post_init__(self) -> None:
        vars(self)["rule"] = f"List up to {self.most} numbers, with no gaps. {self.each.rule}"

    def read(self, typed: object) -> tuple[float, ...]:
        if isinstance(typed, str):
            typed = re.split(r"[;,\s]+", typed.strip())
        items = list(typed) if isinstance(typed, Sequence) else [typed]
        while items and items[-1] in (None, ""):
            items.pop()
        if len(items) > self.most:
            raise ValueError(self.rule)
        return tuple(map(self.each.read, items))


@dataclass(frozen=True)
class Choice(Kind[str]):
    """`meaning` turns another spelling into one of the `words`."""

    words: tuple[str, ...]
    meaning: Callable[[str], str] = str

    def __post_init__(self) -> None:
        vars(self)["rule"] = f"Choose {listed(list(self.words), 'or')}."

    def read(self, typed: object) -> str:
        spelling = self.meaning(Text().read(typed)).lower()
        return self.words[[word.lower() for word in self.words].index(spelling)]


@dataclass(frozen=True)
class Text(Kind[str]):
    rule: str = "Type at most 200 characters."
    words: tuple[str, ...] = ()

    def read(self, typed: object) -> str:
        if isinstance(typed, bool):
            return str(typed).upper()
        text = f"{typed:.15g}" if isinstance(typed, int | float) else typed
        if not isinstance(text, str) or len(text) > 200:
            raise ValueError(self.rule)
        return text.strip()


@dataclass(frozen=True)
class Texts(Kind[tuple[str, ...]]):
    """A stack of cells on the sheet, of which any may be blank."""

    rule: str = "Type at most 2,000 characters in each cell."

    def read(self, typed: object) -> tuple[str, ...]:
        items = typed if isinstance(typed, list | tuple) else [typed]
        texts = [
            each.strip() if isinstance(each, str) else Text().read(each)
            for each in items
            if each is not None
        ]
        if any(len(text) > 2000 for text in texts):
            raise ValueError(self.rule)
        return tuple(filter(None, texts))


NUMBER: Final = Number("Type a number.")
POSITIVE: Final = Number("Type a number above 0.", low=0, strictly=True)
NOT_NEGATIVE: Final = Number("Type a number, 0 or more.", low=0)
PROBABILITY: Final = Number("Type a number between 0 and 1.", 0, 1, strictly=True)
COUNT: Final = Number("Type a whole number from 0 to 1E+15.", 0, 1e15, whole=True)
SIZE: Final = Number("Type a whole number from 1 to 1E+15.", 1, 1e15, whole=True)
ONE_OR_TWO: Final = Number("Type 1 or 2.", 1, 2, whole=True)


@dataclass(frozen=True)
class Input(Generic[T]):
    """`name` is its defined name and its `--set` name. Giving a `datum` ends the worked example."""

    name: str
    label: str
    hint: str
    kind: Kind[T]
    default: T | None = None
    datum: bool = False

    @property
    def called(self) -> str:
        # An indented label, such as "its width", leans on the row above it.
        label = (
            self.name.replace("_", " ").capitalize()
            if "  its " in self.label
            else self.label.strip()
        )
        return label if label.lower() == self.name else f"{label} ({self.name})"


def datum(name: str, label: str, hint: str, kind: Kind[T]) -> Input[T]:
    return Input(name, label, hint, kind, datum=True)


def choice(name: str, label: str, hint: str, words: Iterable[str]) -> Input[str]:
    """The first word is the default."""
    kind = Choice(tuple(words))
    return Input(name, label, hint, kind, kind.words[0])


class BadInput(UserError):
    """The reason stands beside the input's cell, so it is short."""

    def __init__(self, entry: Input[T], reason: str) -> None:
        super().__init__(f"{entry.called}: {reason}")
        self.name, self.reason = entry.name, reason
