"""What a user says of a data set, for all of its analyses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Final

KINDS: Final = ("number", "category", "label")
NOBODY: Final = "none"


@dataclass(frozen=True)
class Variable:
    """One column, by its header or by its place as in "#3". Whatever is blank stays as it was read.

    `labels` renames levels, and puts them in its own order. `missing` lists the codes for a missing
    value; an empty list says that the column has none, so that NA and 99 are values.
    """

    header: str
    kind: str = ""
    name: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    missing: tuple[str, ...] | None = None

    def updated(self, newer: "Variable") -> "Variable":
        return Variable(
            self.header,
            newer.kind or self.kind,
            newer.name or self.name,
            newer.labels or self.labels,
            self.missing if newer.missing is None else newer.missing,
        )


@dataclass(frozen=True)
class Codebook:
    """`participant` is a column, or "none". `missing` holds the codes of every column."""

    participant: str = ""
    where: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    variables: tuple[Variable, ...] = ()

    def updated(self, newer: "Codebook") -> "Codebook":
        """Filters and codes add up. Otherwise, what `newer` says stands."""
        variables: dict[str, Variable] = {}
        for each in (*self.variables, *newer.variables):
            variables[each.header] = variables.get(each.header, each).updated(each)
        return Codebook(
            newer.participant or self.participant,
            tuple(dict.fromkeys((*self.where, *newer.where))),
            tuple(dict.fromkeys((*self.missing, *newer.missing))),
            tuple(variables.values()),
        )

    def with_missing(self, statement: str) -> "Codebook":
        """With one more of HEADER=CODE, HEADER= for no code, or CODE for every column."""
        header, equals, code = (part.strip() for part in statement.rpartition("="))
        if not header:
            return replace(self, missing=(*self.missing, code)) if code else self
        earlier = next((each.missing for each in self.variables if each.header == header), None)
        codes = (*(earlier or ()), code) if equals and code else ()
        return self.updated(Codebook(variables=(Variable(header, missing=codes),)))
