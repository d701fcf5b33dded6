"""What a user can say about a table, and what the table rules say back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from regbayes_xl.problems import UserError


@dataclass(frozen=True)
class Role:
    """A part that a column can play. `headers` are its usual names, the likeliest first.

    `endings` are the last words of names that programs make up, such as key_resp.corr.
    """

    name: str
    label: str
    headers: tuple[str, ...] = ()
    kind: Literal["label", "count", "number", "text"] = "label"
    endings: tuple[str, ...] = ()
    several: bool = False

    @property
    def words(self) -> str:
        """The label, for the middle of a sentence."""
        short = re.split(r" \(|,| as ", self.label)[0]
        return short if re.match("[A-Z]{2}", short) else short.lower()


@dataclass(frozen=True)
class Option:
    """A setting of the table rules. With no `words`, it takes free text or a number."""

    name: str
    label: str
    hint: str
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choices:
    """A column is given by its header, or by its place as in "#3". Blank choices are none.

    A row is kept if, for each column in `where`, it holds one of the values given.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    where: Sequence[tuple[str, str]] = ()
    options: Mapping[str, str] = field(default_factory=dict)

    def option(self, option: Option) -> str:
        value = self.options.get(option.name, "").strip()
        if not value or not option.words:
            return value
        if value.lower() not in option.words:
            words = ", ".join(option.words)
            raise UserError(f'{option.name} is "{value:.40}", but must be one of: {words}.')
        return value.lower()


@dataclass(frozen=True)
class Answer:
    """On the command line, it is `--{kind} {statement}`. A filter or a sheet may have no `name`."""

    kind: Literal["column", "where", "set", "missing", "sheet"]
    name: str
    value: str
    meaning: str

    @property
    def statement(self) -> str:
        return f"{self.name}={self.value}" if self.name else self.value


class Ask(NamedTuple):
    """One doubt. Each of its answers settles it, and they run from the likeliest."""

    cause: str
    answers: Sequence[Answer]


class Question(UserError):
    """The table can mean more than one thing. It needs one answer to each of the `asks`."""

    def __init__(self, cause: str, answers: Sequence[Answer], *more: Ask) -> None:
        self.asks = [Ask(cause, list(answers)), *more]
        self.cause = " ".join(ask.cause for ask in self.asks)
        self.answers = [answer for ask in self.asks for answer in ask.answers]
        super().__init__(self.cause)


@dataclass(frozen=True)
class Account:
    """What was read. `columns` maps roles to headers, and `rows` is how many rows were used."""

    columns: dict[str, str]
    rows: int
    left_out: list[str]
    notes: list[str]
    warnings: list[str]
    summary: str


def setting(option: Option, value: str, meaning: str) -> Answer:
    return Answer("set", option.name, value, meaning)


DOUBTFUL: Final = Option(
    "doubtful_rows",
    "Doubtful rows",
    "What to do with rows that may not be data, such as totals, practice or fixation screens.",
    ("skip", "keep"),
)
DECIMAL: Final = Option(
    "decimal", "Decimal mark", "Settles text such as 1,250 or 1.250.", ("point", "comma")
)
HIT: Final = Option("hit", "Word for a hit", "The outcome that is a hit. All others are misses.")
FIRST_GROUP: Final = Option(
    "first_group", "First group", "A difference is the first group minus the second."
)
