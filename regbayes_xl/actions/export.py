"""Writes a workbook's report to files."""

from collections.abc import Sequence
from pathlib import Path

from regbayes_xl.outputs import check_outputs, write_outputs
from regbayes_xl.reports.formats import Export, check_format
from regbayes_xl.reports.stamps import left_behind
from regbayes_xl.workbook.package import WORKBOOK_LIMIT, read_file


def _opened(source: Path, sheets: Sequence[str]) -> Export:
    return Export(read_file(source, WORKBOOK_LIMIT), source.name, sheets)


def figure_titles(source: Path, sheets: Sequence[str] = ()) -> list[str]:
    """Such as "Figure 2: The data", in order, to choose `only_figure` from."""
    return [f"{each.label}: {each.title}" for each in _opened(source, sheets).document.figures]


def export(
    source: Path,
    target: Path | None,
    *,
    force: bool,
    sheets: Sequence[str] = (),
    figures: Path | None = None,
    tables: Path | None = None,
    only_figure: int | None = None,
) -> list[str]:
    """Write the report in the format of `target`'s extension, and return notes for the user.

    `figures` and `tables` are folders for those parts as files of their own. A whole set of them
    clears away what is left of an earlier set.
    """
    if target:
        check_format(target)
        check_outputs([target], force=force, inputs=[source])
    report = _opened(source, sheets)
    files: dict[Path, bytes] = {}
    stale: list[Path] = []
    if figures:
        files |= {figures / name: data for name, data in report.figure_files(only_figure).items()}
        if only_figure is None:
            stale += left_behind(figures, "figure", files)
    if tables:
        files |= {tables / name: data for name, data in report.table_files().items()}
        stale += left_behind(tables, "table", files)
    if target:
        files[target] = report.render(target.suffix)
    write_outputs(files, force=force, inputs=[source])
    for path in stale:
        path.unlink()
    return report.notes
