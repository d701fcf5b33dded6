"""Several files, with one participant in each, as one table."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final

from regbayes_xl.data_files.formats import ENDINGS
from regbayes_xl.data_files.grids import require_room, squared
from regbayes_xl.problems import UserError
from regbayes_xl.tidy import Codebook, Variable
from regbayes_xl.tidy.reading.layout import Layout, is_blank
from regbayes_xl.tidy.reading.other_rows import HIDDEN_MARK
from regbayes_xl.tidy.reading.text import in_order, listing, text_of
from regbayes_xl.values import Cell, Grid

PARTICIPANT: Final = "participant"
FILE_COUNT_LIMIT: Final = 5000
_OWN_COLUMN: Final = "participant in file"


def files_in(folder: Path) -> list[Path]:
    """Hidden files, and the lock files of open workbooks, are not data."""
    try:
        found = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in ENDINGS and path.name[0] not in ".~" and path.is_file()
        ]
    except OSError as error:
        raise UserError(f"Cannot read {folder}: {error.strerror}.") from error
    if not found:
        raise UserError(f"{folder} holds no data files. Those end in {', '.join(ENDINGS)}.")
    return sorted(found, key=lambda path: in_order(path.name))


def stacked(
    paths: Sequence[Path],
    read: Callable[[Path], tuple[Grid, Codebook]],
    layout_of: Callable[[Grid], Layout],
) -> tuple[Grid, Codebook]:
    """Columns are matched by their headers. One that a file lacks is blank in its rows."""
    places: dict[tuple[str, int], int] = {}
    spellings: dict[tuple[str, int], str] = {}
    rows: Grid = []
    codebook, hidden = Codebook(), set()
    for path, person in zip(paths, _names(paths), strict=True):
        grid, own = read(path)
        header, start, *_ = layout_of(grid)
        if header < 0:
            raise UserError(f"{path.name} has no row of headers, so its columns cannot be matched.")
        texts = list(map(text_of, grid[header]))
        keys = _keys(texts)
        if places and 2 * sum(key in places for key in keys) <= min(len(keys), len(places)):
            raise UserError(
                f"{path.name} has other columns than {paths[0].name}: "
                f"{listing(texts, 6)}. Give only the participants' files."
            )
        targets = [places.setdefault(key, len(places) + 1) for key in keys]
        spellings = dict(zip(keys, texts, strict=True)) | spellings
        if all(map(is_blank, grid[start:])):
            raise UserError(f"{path.name} has no rows of data. Leave it out, or mend it.")
        require_room(len(places) + 1, len(rows) + len(grid))
        for cells in grid[start:]:
            if not is_blank(cells) and cells[0] != HIDDEN_MARK:
                row: list[Cell] = [person, *[None] * len(places)]
                for target, cell in zip(targets, cells, strict=False):
                    row[target] = cell
                rows.append(row)
        by_place = {f"#{at}": target for at, target in enumerate(targets, start=1)}
        hidden |= {by_place[each.header] for each in own.variables if each.header in by_place}
        named = tuple(each for each in own.variables if each.header not in by_place)
        codebook = _merged(codebook, Codebook(variables=named), path)

    headers: list[Cell] = [PARTICIPANT, *(spellings[key] for key in places)]
    clashes = [at for at in places.values() if text_of(headers[at]).casefold() == PARTICIPANT]
    for at in clashes:
        headers[at] = _OWN_COLUMN
    table = squared([headers, *rows])
    # If the files' own column tells people apart in another way, the user must say which is right.
    agreed = all(_is_one_to_one({(row[0], row[at]) for row in table[1:]}) for at in clashes)
    unasked = sorted(hidden.union(clashes) if agreed else hidden)
    labels = tuple(Variable(f"#{at + 1}", kind="label") for at in unasked)
    return table, codebook.updated(Codebook(PARTICIPANT if agreed else "", variables=labels))


def _names(paths: Sequence[Path]) -> list[str]:
    if len(paths) > FILE_COUNT_LIMIT:
        raise UserError(f"There are {len(paths):,} files; the limit is {FILE_COUNT_LIMIT:,}.")
    for names in ([path.stem for path in paths], [f"{p.parent.name}/{p.stem}" for p in paths]):
        [(commonest, times)] = Counter(names).most_common(1)
        if times == 1:
            return names
    twins = [path.name for path, name in zip(paths, names, strict=True) if name == commonest]
    raise UserError(f"{listing(twins, 4)} would be the same participant. Give only one of them.")


def _keys(headers: list[str]) -> list[tuple[str, int]]:
    """Each header in any letter case, and how often it has come before."""
    seen: Counter[str] = Counter()
    keys = []
    for text in map(str.casefold, headers):
        keys.append((text, seen[text]))
        seen[text] += 1
    return keys


def _merged(earlier: Codebook, newer: Codebook, path: Path) -> Codebook:
    known = {each.header: each for each in earlier.variables}
    variables = []
    for new in newer.variables:
        old = known.get(new.header, new)
        if any(old.labels.get(level, label) != label for level, label in new.labels.items()):
            raise UserError(f"{path.name} labels the codes of {new.header} unlike the other files.")
        missing = tuple(dict.fromkeys((*(old.missing or ()), *(new.missing or ())))) or None
        labels = {**old.labels, **new.labels}
        variables.append(Variable(new.header, new.kind, new.name, labels, missing))
    return earlier.updated(Codebook(variables=tuple(variables)))


def _is_one_to_one(pairs: set[tuple[Cell, Cell]]) -> bool:
    filled = [pair for pair in pairs if pair[1] is not None]
    return all(len(set(side)) == len(filled) for side in zip(*filled, strict=True))
