"""The inputs and the table of one run, as a study reads them."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from regbayes_xl.problems import UserError
from regbayes_xl.studies.frame.inputs import BadInput, Input
from regbayes_xl.tidy import Account, Choices, Shape
from regbayes_xl.tidy.slots.shape import Accounted
from regbayes_xl.values import Grid

T = TypeVar("T")
Data = TypeVar("Data", bound=Accounted)


class UserInputs:
    """A blank input takes the example's value while the example lasts, and else its default.

    It notes what was read, so that the sheet can show each value in use, and so that an input
    which changes nothing is never passed over in silence.
    """

    def __init__(
        self, typed: Mapping[str, Any], example: Mapping[str, Any], grid: Grid, choices: Choices
    ) -> None:
        self._typed, self._example, self._grid, self._choices = typed, example, grid, choices
        self.used: dict[str, Any] = {}
        self.descriptions: dict[str, tuple[str, str]] = {}
        self.account: Account | None = None

    @property
    def has_table(self) -> bool:
        return bool(self._grid)

    def has(self, *entries: Input[Any]) -> bool:
        return any(entry.name in self._typed or entry.name in self._example for entry in entries)

    def typed(self, entry: Input[T]) -> T | None:
        """What the user gave, whatever the example or the default."""
        value = self._typed.get(entry.name)
        if value is not None:
            self.used[entry.name] = value
        return value

    def preset(self, entry: Input[T]) -> T | None:
        return cast(T | None, self._example.get(entry.name, entry.default))

    def peek(self, entry: Input[T]) -> T | None:
        """The value, for something other than the answer."""
        return cast(T | None, self._typed.get(entry.name, self.preset(entry)))

    def get(self, entry: Input[T]) -> T | None:
        if (value := self.peek(entry)) is not None:
            self.used[entry.name] = value
        return value

    def __getitem__(self, entry: Input[T]) -> T:
        return self.need(entry, "This is needed too.")

    def need(self, entry: Input[T], reason: str) -> T:
        if (value := self.get(entry)) is None:
            raise BadInput(entry, reason)
        return value

    def otherwise(self, entry: Input[T], default: T) -> T:
        """For an input whose default depends on other inputs."""
        value = self.get(entry)
        return self.settle(entry, default if value is None else value)

    def settle(self, entry: Input[T], value: T) -> T:
        self.used[entry.name] = value
        return value

    def describe(self, entry: Input[Any], label: str = "", hint: str = "") -> None:
        self.descriptions[entry.name] = label or entry.label, hint or entry.hint

    def table(self, shape: Shape[Data]) -> Data:
        if not self._grid:
            raise UserError("Paste your table, with its header, on the next sheet.")
        data = shape.read(self._grid, self._choices)
        self.account = data.account
        self.used |= {
            each.name: word for each in shape.options if (word := self._choices.option(each))
        }
        self.used |= {f"column_{role}": headers for role, headers in data.account.columns.items()}
        return data
