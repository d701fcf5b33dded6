"""R's ANOVA tables, whose results are spread over a header, a term's line and the residuals'."""

import re
from collections.abc import Sequence
from typing import Final

ANOVA_HEADER: Final = re.compile(r"(?:Df Sum Sq Mean Sq|Sum Sq Df) F value Pr\(>F\)")
_NUMBER: Final = r"\d[\d.]*(?:e[-+]?\d+)?"
_TERM: Final = re.compile(
    rf"(?P<name>\S+(?: [^\W\d]\S*)*) (?P<numbers>{_NUMBER}(?: {_NUMBER}){{2,3}})"
    rf" (?P<below>< ?)?(?P<p>{_NUMBER})(?: [*.]{{1,3}})?"
)
_RESIDUALS: Final = re.compile(rf"Residuals (?P<numbers>{_NUMBER}(?: {_NUMBER}){{1,2}})")


def anova_tables_as_prose(lines: Sequence[str]) -> dict[int, str]:
    """By line of such a table: a sentence for a term, and nothing for the others."""
    lines = [" ".join(line.split()) for line in lines]
    has_strata = any(line.startswith("Error: ") for line in lines)
    found: dict[int, str] = {}
    for start in (at for at, line in enumerate(lines) if ANOVA_HEADER.fullmatch(line)):
        terms, end = [], start + 1
        while end < len(lines) and (term := _TERM.fullmatch(lines[end])):
            terms.append(term)
            end += 1
        if end == len(lines) or not (residuals := _RESIDUALS.fullmatch(lines[end])):
            continue
        df_at = 0 if lines[start].startswith("Df") else 1
        df2 = residuals["numbers"].split()[df_at]
        is_alone = sum(term["name"] != "(Intercept)" for term in terms) == 1 and not has_strata
        found |= {start: "", end: ""}
        for at, term in enumerate(terms, start + 1):
            numbers, name = term["numbers"].split(), f"The term {term['name']}"
            if not is_alone or term["name"] == "(Intercept)":
                name += " of a larger model"
            elif numbers[df_at] != "1":  # With one, it may be two groups or a slope.
                name += " of a one-way ANOVA"
            p = f"p {'<' if term['below'] else '='} {term['p']}"
            found[at] = f"{name}: F({numbers[df_at]}, {df2}) = {numbers[-1]}, {p}."
    return found
