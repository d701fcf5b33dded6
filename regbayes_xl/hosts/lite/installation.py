"""Lite has nothing to install. These are the files that a user without a terminal needs."""

from pathlib import Path
from typing import Final

from regbayes_xl.hosts.help_book import build_help
from regbayes_xl.hosts.lite.edition import lite_edition
from regbayes_xl.hosts.lite.script import main_script
from regbayes_xl.hosts.menu import template_workbooks
from regbayes_xl.hosts.self_check import build_self_check
from regbayes_xl.outputs import write_outputs

_INTRODUCTION: Final = (
    "This workbook carries regbayes, and needs the free xlwings Lite from Home > Add-ins. Type "
    "formulas on the first sheet. Every Bayes factor is BF01: above 1 favours the null, and below "
    "1 favours an effect. Arguments in [brackets] may be left out. Lite cannot tell a blank cell "
    "from 0, so data that hold either give #VALUE!. In place of a reference such as A1:A9, write "
    'IF(A1:A9=0,A1:A9&"",A1:A9); for a plain zero, write "0". BF_WHY explains any error.'
)
_FOR_RAW_DATA: Final = (
    *("t-test", "anova", "correlation", "regression", "crosstab"),
    *("ab-test", "many-studies", "sequential"),
)


def blank_workbook() -> bytes:
    return lite_edition(build_help(_INTRODUCTION, blank_sheet=True))


def paper_workbook() -> bytes:
    """Lite cannot add a sheet with its charts, so here each analysis of raw data has one ready."""
    from regbayes_xl.actions.new import new
    from regbayes_xl.actions.plans import Plan, Planned
    from regbayes_xl.studies import TEMPLATES
    from regbayes_xl.tidy import Codebook

    analyses = [Planned("", TEMPLATES[name], {}) for name in _FOR_RAW_DATA]
    return lite_edition(new(Plan("", Codebook(), analyses)).xlsx)


def self_check_workbook() -> bytes:
    return lite_edition(build_self_check(lite=True))


def write_to(folder: Path, *, force: bool) -> str:
    files = {f"{name}.xlsx": lite_edition(xlsx) for name, xlsx in template_workbooks()} | {
        "paper.xlsx": paper_workbook(),
        "blank.xlsx": blank_workbook(),
        "self-check.xlsx": self_check_workbook(),
        "main.py": main_script().encode(),
    }
    write_outputs({folder / name: content for name, content in files.items()}, force=force)
    return (
        f"Wrote every template, paper.xlsx, blank.xlsx, self-check.xlsx and main.py to {folder}\n"
        "In Excel, add xlwings Lite from Home > Add-ins, then open self-check.xlsx."
    )
