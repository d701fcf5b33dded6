"""Lets a menu's command ask the user to choose, with no dialog of its own.

The command stops at its first open choice. The spreadsheet asks it, and runs the command again
with every reply so far.
"""

import re
from collections.abc import Sequence

from regbayes_xl.problems import UserError


class OpenChoice(Exception):
    def __init__(self, prompt: str, labels: Sequence[str], *, several: bool) -> None:
        super().__init__(prompt)
        self.prompt, self.labels, self.several = prompt, labels, several


class Replies:
    """Each reply ends in a semicolon, and holds the numbers of the chosen labels, from 1."""

    def __init__(self, text: str) -> None:
        self._replies = iter(text.split(";")[:-1])

    def one(self, prompt: str, labels: Sequence[str]) -> int:
        chosen = self._next(OpenChoice(prompt, labels, several=False))
        if len(chosen) > 1:
            raise UserError("Choose just one.")
        return chosen[0]

    def several(self, prompt: str, labels: Sequence[str]) -> list[int]:
        return self._next(OpenChoice(prompt, labels, several=True))

    def _next(self, choice: OpenChoice) -> list[int]:
        if (reply := next(self._replies, None)) is None:
            raise choice
        places = {str(at + 1): at for at in range(len(choice.labels))}
        numbers = re.findall(r"[^\s,]+", reply)
        if not numbers or not set(numbers) <= set(places):
            raise UserError(f"Choose by number, from 1 to {len(places)}.")
        return sorted({places[number] for number in numbers})
