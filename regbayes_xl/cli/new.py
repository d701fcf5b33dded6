"""Make a workbook from a template or a plan, calculated and ready to open."""

import argparse
import json
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regbayes_xl.problems import UserError

if TYPE_CHECKING:
    from regbayes_xl.tidy import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "template",
        metavar="TEMPLATE",
        help="such as single-study (see --list), or a PLAN.toml; with --from, it may be left out",
    )
    parser.add_argument("output", type=Path, nargs="?", metavar="OUT.xlsx")
    texts: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    pairs: dict[str, Any] = {**texts, "type": _pair}
    parser.add_argument("--set", metavar="NAME=VALUE", help="fill a named input cell", **pairs)
    parser.add_argument(
        "--data",
        metavar="FILE",
        help="the data: a file, or a folder or several files with one participant in each",
        type=Path,
        **texts,
    )
    parser.add_argument(
        "--column",
        metavar="ROLE=HEADER",
        help="say which column is which; #3 is the third; repeat a role that takes several",
        **pairs,
    )
    parser.add_argument(
        "--where", metavar="FILTER", help='keep only these rows: acc=1 "rt>200" "diet!=C"', **texts
    )
    parser.add_argument(
        "--missing",
        metavar="HEADER=CODE",
        help="a code for a missing value; CODE alone is for every column, and HEADER= means none",
        **texts,
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of an .xlsx data file to read")
    parser.add_argument(
        "--from",
        dest="old",
        type=Path,
        metavar="OLD.xlsx",
        help="carry over the analyses and data of a workbook of any release",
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
    from regbayes_xl.studies import TEMPLATES

    return [("YOU HAVE", "USE"), *((each.have, each.name) for each in TEMPLATES.values())]


def _inputs(name: str) -> list[tuple[str, str]]:
    from regbayes_xl.studies import template_named
    from regbayes_xl.studies.frame.inputs import Texts

    template, lines = template_named(name), []
    groups = (*template.groups, template.lists)
    for entry in (
        template.title_input,
        *(e for g in groups for e in g.inputs),
        *template.option_inputs,
    ):
        words = f" One of: {', '.join(entry.kind.words)}." if entry.kind.words else ""
        default = f"{entry.default:g}" if isinstance(entry.default, float) else entry.default
        usual = f" Default: {default}." if default and entry is not template.title_input else ""
        lines.append((f"--set {entry.name}=", f"{entry.label.strip()}. {entry.hint}{words}{usual}"))
    for role, entry in template.column_inputs.items():
        several = ". Repeat it for several." if isinstance(entry.kind, Texts) else ""
        lines.append((f"--column {role}=", entry.label + several))
    return lines


def _option(answer: "Answer") -> str:
    quoted = _for_windows if sys.platform == "win32" else shlex.join
    return quoted([f"--{answer.kind}", answer.statement])


def _in_a_plan(answer: "Answer") -> str:
    """What is said of the whole data set can also be an option."""
    value = json.dumps(answer.value, ensure_ascii=False)
    if answer.kind == "column" and answer.name == "participant":
        return f"participant = {value} at the top"
    if answer.kind in ("column", "set"):
        return f"{'columns' if answer.kind == 'column' else 'set'}.{answer.name} = {value}"
    if answer.kind == "where":
        return f"where = [{json.dumps(answer.statement, ensure_ascii=False)}]"
    return _option(answer)


def _for_windows(words: list[str]) -> str:
    """Unlike subprocess.list2cmdline, it quotes what the shell itself would act on, such as |."""
    return " ".join(
        word if re.fullmatch(r"[\w.:=/\\-]+", word) else '"' + word.replace('"', '""') + '"'
        for word in words
    )


def _advised(error: UserError, spelled: Callable[["Answer"], str]) -> str:
    """A question with each of its choices, none of which it picks."""
    from regbayes_xl.tidy import Question

    if not isinstance(error, Question):
        return str(error)
    asks = []
    for cause, answers in error.asks:
        choices = "; ".join(
            f"{spelled(each)} ({each.meaning.rstrip('.')})" if each.meaning else spelled(each)
            for each in answers
        )
        asks.append(f"{cause} {'Add one of' if len(answers) > 1 else 'Add'}: {choices}")
    if len(asks) == 1:
        return asks[0]
    return " ".join(f"[{number}] {ask}" for number, ask in enumerate(asks, 1))


def _template_and_output(args: argparse.Namespace) -> tuple[str | None, Path]:
    if args.output:
        return args.template, args.output
    if args.old and args.template.lower().endswith(".xlsx"):
        return None, Path(args.template)
    raise UserError("Name a template or a plan, and then the workbook to write, such as out.xlsx.")


def run(args: argparse.Namespace) -> int:
    from regbayes_xl.actions.new import Unanswered, new
    from regbayes_xl.actions.plans import read_plan
    from regbayes_xl.outputs import check_outputs, write_outputs
    from regbayes_xl.progress import showing_progress
    from regbayes_xl.studies import template_named
    from regbayes_xl.tidy import Question
    from regbayes_xl.workbook.package import WORKBOOK_LIMIT, read_file

    template, output = _template_and_output(args)
    plan = read_plan(Path(template)) if template and template.lower().endswith(".toml") else None
    if template and not plan:
        template_named(template)
    if output.suffix.lower() != ".xlsx":
        raise UserError(f"A workbook's name ends in .xlsx, and {output.name!r} does not.")
    inputs = [path for path in (*args.data, args.old) if path]
    check_outputs([output], force=args.force, inputs=inputs)
    columns: dict[str, list[str]] = {}
    for role, header in args.column:
        columns.setdefault(role, []).append(header)
    try:
        with showing_progress():
            made = new(
                plan or template,
                settings=dict(args.set),
                data=args.data,
                sheet=args.sheet,
                columns=columns,
                where=args.where,
                missing=args.missing,
                carry_from=read_file(args.old, WORKBOOK_LIMIT) if args.old else None,
                label=args.old.name if args.old else "",
            )
    except Question as question:
        raise UserError(_advised(question, _option)) from None
    except Unanswered as unanswered:
        named: dict[str, list[str]] = {}
        for name, error in unanswered.errors.items():
            named.setdefault(_advised(error, _in_a_plan), []).append(f"“{name}”")
        each = (f"In {', '.join(names)}: {advice}" for advice, names in named.items())
        raise UserError(" | ".join(each)) from None
    if args.lite:
        from regbayes_xl.hosts.lite.edition import lite_edition

        made = made._replace(xlsx=lite_edition(made.xlsx))
    write_outputs({output: made.xlsx}, force=args.force, inputs=inputs)
    for line in made.account:
        print(line, file=sys.stderr, flush=True)
    print(made.headline)
    for warning in made.warnings:
        print("Warning:", warning)
    print("Wrote", output)
    return 0
