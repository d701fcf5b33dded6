"""Tables as CSV and LaTeX."""

import csv
import io
import re
from typing import Final

from regbayes_xl.reports.document import SMALL_NUMBER, Entry, PrintedTable
from regbayes_xl.reports.typography import Run
from regbayes_xl.workbook.editing import number_text

_SIGNED_NUMBER: Final = re.compile(r"[+-][\d.,]+(?:E[+-]?\d+)?%?", re.IGNORECASE)
_LONGEST_FLOATING: Final = 40
_LINE_CHARACTERS: Final = 72
# A Greek letter by itself is a symbol, which pdfLaTeX can set though it knows no Greek text.
_GREEK: Final = {"β": "beta", "δ": "delta", "η": "eta", "ρ": "rho", "τ": "tau", "χ": "chi"}
_SYMBOL: Final = re.compile(f"(?<![Ά-ώ])[{''.join(_GREEK)}](?![Ά-ώ])")
_LATEX: Final = str.maketrans(
    {special: f"\\{special}" for special in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the \\ that ends a row, LaTeX would read these as its options.
        "[": "{[}",
        "*": "{*}",
        "\n": " ",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "−": "$-$",
        "≈": r"$\approx$",
        "×": r"$\times$",
        "÷": r"$\div$",
        "²": r"\textsuperscript{2}",
        "\N{NO-BREAK SPACE}": "~",
    }
)
_LATEX_STYLES: Final = {
    "plain": "%s",
    "italic": r"\textit{%s}",
    "below": r"\textsubscript{%s}",
    "above": r"\textsuperscript{%s}",
}


def csv_bytes(table: PrintedTable) -> bytes:
    """Numbers have full precision. The byte-order mark tells Excel that the text is UTF-8."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_csv_field, row) for row in table.rows)
    return file.getvalue().encode("utf-8-sig")


def _csv_field(entry: Entry) -> str:
    if entry.number is not None:
        return number_text(entry.number)
    runs_as_formula = entry.text.startswith(tuple("=+-@")) and not _SIGNED_NUMBER.fullmatch(
        entry.text
    )
    return f"'{entry.text}" if runs_as_formula else entry.text


def latex_bytes(table: PrintedTable) -> bytes:
    is_long = len(table.rows) > _LONGEST_FLOATING
    lines = [rf"% Needs \usepackage{{array,booktabs{',longtable' if is_long else ''}}}"]
    if table.title:
        lines.append(f"% {table.label}: {' '.join(table.title.split())}")
    for part in table.parts():
        if part.is_continued:
            lines.append(r"\par\medskip")
        lines += _latex_part(part, "longtable" if is_long else "tabular")
    return "".join(f"{line}\n" for line in lines).encode()


def _latex_part(table: PrintedTable, environment: str) -> list[str]:
    rows = [" & ".join(map(_latex_text, table.runs(at))) + r" \\" for at in range(len(table.rows))]
    if table.header:
        rows.insert(1, r"\midrule\endhead" if environment == "longtable" else r"\midrule")
    columns = _latex_columns(table)
    smaller = r"\footnotesize\setlength{\tabcolsep}{3pt}" if "p" in columns else ""
    return [
        rf"\begingroup{smaller}",
        rf"\begin{{{environment}}}{{{columns}}}",
        r"\toprule",
        *rows,
        r"\bottomrule",
        rf"\end{{{environment}}}",
        r"\endgroup",
    ]


def _latex_text(runs: list[Run]) -> str:
    text = "".join(_LATEX_STYLES[style] % words.translate(_LATEX) for words, style in runs)
    text = _SYMBOL.sub(lambda letter: rf"$\{_GREEK[letter[0]]}$", text)
    return SMALL_NUMBER.sub(r"\\mbox{\1}", text)


def _latex_columns(table: PrintedTable) -> str:
    """Natural widths if they fit a line, and otherwise shares of it."""
    natural = sum(max(len(e.text) for e in column) + 3 for column in zip(*table.rows, strict=True))
    if natural <= _LINE_CHARACTERS:
        return "".join("r" if numeric else "l" for numeric in table.numeric)
    return "".join(
        rf">{{\ragged{'left' if numeric else 'right'}\arraybackslash}}"
        rf"p{{\dimexpr {width / sum(table.widths) - 0.001:.3f}\linewidth-2\tabcolsep}}"
        for numeric, width in zip(table.numeric, table.widths, strict=True)
    )
