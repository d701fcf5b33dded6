"""Help's index: what a user has, with the template for it and the formulas to start from."""

from collections.abc import Iterator
from typing import Final, NamedTuple

_FORMULAS: Final = {
    "single-study": "BAYESFACTOR POSTPROB MINBF BF_ESTIMATE",
    "many-studies": "BF_GROUPS BF_GROUP_RATES BF_GROUP_AVERAGE",
    "sequential": "BAYESFACTOR BF_STOPPING",
    "ab-test": "BF_AB BF_AB_ESTIMATE BF_POISSON",
    "t-test": "BF_TTEST BF_WELCH BF_RANKS BF_T_INTERVAL",
    "correlation": "BF_PEARSON BF_KENDALL BF_CORRELATIONS",
    "anova": "BF_TERMS BF_ANOVA BF_ORDER",
    "regression": "BF_PREDICTORS BF_REGRESSION",
    "crosstab": "BF_TABLE BF_FIT BF_CHANGE",
    "effect-estimate": "BF_T BF_F BF_CHI2 BF_NORMAL",
    "p-values": "MINBF_P BF_READ_RESULT",
    "meta-analysis": "BF_META BF_META_ESTIMATE BF_META_ADJUSTED",
    "replication": "BF_REPLICATION BF_REPLICATION_T REP_POWER",
    "planning": "BF_TRIALS BF_POWER",
    "planning-t": "BF_T_SIZE BF_T_POWER",
}


class Task(NamedTuple):
    have: str
    template: str
    formulas: list[str]


def tasks() -> Iterator[Task]:
    from regbayes_xl.studies import TEMPLATES

    for name, template in TEMPLATES.items():
        if name in _FORMULAS:
            yield Task(template.have, name, _FORMULAS[name].split())
    yield Task("A Bayes factor to put in words", "", ["BF_TEXT", "POSTPROB"])
    yield Task("A cell that shows an error", "", ["BF_WHY"])
