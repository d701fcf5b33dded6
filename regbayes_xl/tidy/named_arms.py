"""Two groups whose headers carry their own names, as "Aspirin events" does."""

from typing import Final

from regbayes_xl.tidy.choices import Role
from regbayes_xl.tidy.effect_columns import EFFECT, EVENTS, GROUP_WORDS, LABEL, MEANS, SDS, SIZES
from regbayes_xl.tidy.roles import rank
from regbayes_xl.tidy.table import Table
from regbayes_xl.tidy.text import plain

_DESIGNS: Final = ((EVENTS, SIZES), (MEANS, SDS, SIZES))


def take_named_arms(table: Table) -> None:
    """The treated group is the one chosen, or else the one that is not a control."""
    if table.candidates(EFFECT):
        return
    chosen = {role: at for role, at in table.used.items() if role != LABEL.name}
    for design in _DESIGNS:
        found = [_by_name(table, first) for first, _ in design]
        arms = [name for name in found[0] if all(name in each for each in found)]
        if len(arms) != 2 or all(table.candidates(role) for pair in design for role in pair):
            continue
        leads = [found[0][name] for name in arms]
        places = [_place(table, design[0], *arm) for arm in zip(arms, leads, strict=True)]
        if places[0] == places[1] and not chosen:
            raise table.which(design[0][0], leads, "No header says which group was treated")
        ordered = arms if places[0] < places[1] else arms[::-1]
        taken = {
            role.name: columns[name]
            for pair, columns in zip(design, found, strict=True)
            for role, name in zip(pair, ordered, strict=True)
        }
        if places[0] != places[1] and chosen.items() <= taken.items():
            table.used |= taken
            return


def _by_name(table: Table, role: Role) -> dict[str, int]:
    """The columns whose header is a name, with one of the role's words before or after it."""
    found: dict[str, int] = {}
    for at, header in enumerate(table.headers):
        words = plain(header).split()
        for word, name in ((words[-1:], words[:-1]), (words[:1], words[1:])):
            if name and rank(role, f"treatment {word[0]}"):
                found.setdefault(" ".join(name), at)
    return found


def _place(table: Table, pair: tuple[Role, Role], name: str, lead: int) -> int:
    """Below 0 for the treated group, above 0 for the control, and 0 if nothing tells."""
    for number, role in enumerate(pair):
        if table.used.get(role.name) == lead:
            return 4 * number - 2
    words = {word for word in name.split() if len(word) > 1} or {name}
    return bool(words & set(GROUP_WORDS[2])) - bool(words & set(GROUP_WORDS[1]))
