"""Make a workbook from a template, calculated and ready to open."""

import argparse
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regbayes_xl.problems import UserError

if TYPE_CHECKING:
    from regbayes_xl.tidy import Answer, Question


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("template", metavar="TEMPLATE", help="such as single-study; see --list")
    parser.add_argument("output", type=Path, metavar="OUT.xlsx")
    pairs: dict[str, Any] = {"action": "extend", "nargs": "+", "type": _pair, "default": []}
    parser.add_argument("--set", metavar="NAME=VALUE", help="fill a named input cell", **pairs)
    parser.add_argument(
        "--data", type=Path, metavar="FILE", help="fill the table from CSV, TSV, text or .xlsx"
    )
    parser.add_argument(
        "--column",
        metavar="ROLE=HEADER",
        help="say which column is which; #3 is the third",
        **pairs,
    )
    parser.add_argument("--where", metavar="HEADER=VALUE", help="keep only these rows", **pairs)
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of an .xlsx data file to read")
    parser.add_argument(
        "--from",
        dest="old",
        type=Path,
        metavar="OLD.xlsx",
        help="carry over the inputs and data of a workbook of any release",
    )
    parser.add_argument(
        "--lite", action="store_true", help="for Excel on a Mac or the web, through xlwings Lite"
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.add_argument(
        "--list",
        action=_List,
        nargs="?",
        metavar="TEMPLATE",
        help="list the templates, or one template's inputs and columns, and stop",
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"{text!r} needs a name, an equals sign and a value")
    return name.strip(), value


class _List(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        name = values or namespace.template
        lines = _inputs(name) if name else _templates()
        width = max(len(key) for key, _ in lines)
        sys.stdout.write("".join(f"{key:<{width}}  {words}\n" for key, words in lines))
        parser.exit()


def _templates() -> list[tuple[str, str]]:
    from regbayes_xl.studies import STUDIES

    return [("YOU HAVE", "USE"), *((each.have, each.name) for each in STUDIES.values())]


def _inputs(template: str) -> list[tuple[str, str]]:
    from regbayes_xl.studies import study_named

    study, lines = study_named(template), []
    groups = (*study.groups, study.lists)
    for entry in (study.title_input, *(e for g in groups for e in g.inputs), *study.option_inputs):
        words = f" One of: {', '.join(entry.kind.words)}." * bool(entry.kind.words)
        default = f"{entry.default:g}" if isinstance(entry.default, float) else entry.default
        usual = f" Default: {default}." * bool(default and entry is not study.title_input)
        lines.append((f"--set {entry.name}=", f"{entry.label.strip()}. {entry.hint}{words}{usual}"))
    return lines + [
        (f"--column {role}=", entry.label) for role, entry in study.column_inputs.items()
    ]


def _option(answer: "Answer") -> list[str]:
    return [f"--{answer.kind}", f"{answer.name}={answer.value}" if answer.name else answer.value]


def _for_windows(words: list[str]) -> str:
    """Unlike subprocess.list2cmdline, it quotes what the shell itself would act on, such as |."""
    return " ".join(
        word if re.fullmatch(r"[\w.:=/\\-]+", word) else '"' + word.replace('"', '""') + '"'
        for word in words
    )


def _settling(question: "Question", arguments: list[str]) -> str:
    """Ends in a command that can be pasted."""
    quoted = _for_windows if sys.platform == "win32" else shlex.join
    first, *others = question.answers
    options = "; ".join(
        quoted(_option(each)) + f" ({each.meaning.rstrip('.')})" * bool(each.meaning)
        for each in others
    )
    instead = f" Other choices for the last option: {options}." * bool(others)
    meaning = f" ({first.meaning.rstrip('.')})" * bool(first.meaning)
    command = quoted(["regbayes", *arguments, *_option(first)])
    return f"{question.cause}{instead} To settle it{meaning}, run: {command}"


def run(args: argparse.Namespace) -> int:
    from regbayes_xl.actions.new import new
    from regbayes_xl.outputs import check_outputs, write_outputs
    from regbayes_xl.progress import showing_progress
    from regbayes_xl.studies import study_named
    from regbayes_xl.tidy import Question
    from regbayes_xl.workbook.package import WORKBOOK_LIMIT, read_file

    study_named(args.template)
    if args.output.suffix.lower() != ".xlsx":
        raise UserError(f"A workbook's name ends in .xlsx, and {args.output.name!r} does not.")
    inputs = [path for path in (args.data, args.old) if path]
    check_outputs([args.output], force=args.force, inputs=inputs)
    try:
        with showing_progress():
            made = new(
                args.template,
                settings=dict(args.set),
                data=args.data,
                sheet=args.sheet,
                columns=dict(args.column),
                where=args.where,
                carry_from=read_file(args.old, WORKBOOK_LIMIT) if args.old else None,
                label=args.old.name if args.old else "",
            )
    except Question as question:
        raise UserError(_settling(question, args.typed)) from None
    if args.lite:
        from regbayes_xl.hosts.lite.edition import lite_edition

        made = made._replace(xlsx=lite_edition(made.xlsx))
    write_outputs({args.output: made.xlsx}, force=args.force, inputs=inputs)
    for line in made.account:
        print(line, file=sys.stderr, flush=True)
    print(made.headline)
    for warning in made.warnings:
        print("Warning:", warning)
    print("Wrote", args.output)
    return 0
