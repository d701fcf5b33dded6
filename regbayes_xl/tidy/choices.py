"""What a user states about one analysis of a table, and what they are asked or told in return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

from regbayes_xl.problems import UserError
from regbayes_xl.tidy.codebook import Codebook


@dataclass(frozen=True)
class Option:
    """A setting that says how a table is meant. With no `words`, it takes text or a number."""

    name: str
    label: str
    hint: str
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choices:
    """`columns` holds, by role, a header, a place such as "#3", or a list of those.

    `where` holds filters such as "rt>200". Whatever is blank is not stated.
    """

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    where: Sequence[str] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    codebook: Codebook = field(default_factory=Codebook)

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
    """On the command line, it is `--{kind} {statement}`. A filter or a sheet has no `name`."""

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
    """What was read. `columns` maps roles to headers, and `rows` is how many rows were used.

    `steps` are the notes that a paper's method must give: the filters, and any averaging.
    """

    columns: dict[str, str]
    rows: int
    left_out: list[str]
    notes: list[str]
    warnings: list[str]
    summary: str
    steps: list[str]


def setting(option: Option, value: str, meaning: str) -> Answer:
    return Answer("set", option.name, value, meaning)


DOUBTFUL: Final = Option(
    "doubtful_rows", "Doubtful rows", "Rows that may be totals.", ("skip", "keep")
)
DECIMAL: Final = Option("decimal", "Decimal mark", "Settles 1,250 or 1.250.", ("point", "comma"))
FIRST_ROW: Final = Option("first_row", "First row is", "If it could be either.", ("header", "data"))
