"""What a table's rows and columns mean. One set of rules reads a pasted table and a file."""

from regbayes_xl.tidy.categories import CATEGORIES, Categories
from regbayes_xl.tidy.choices import Account, Answer, Ask, Choices, Option, Question, Role
from regbayes_xl.tidy.codebook import KINDS, Codebook, Variable
from regbayes_xl.tidy.counts import (
    COUNT_LOG,
    COUNT_ROWS,
    TWO_GROUP_COUNTS,
    CountLog,
    CountRows,
    TwoGroupCounts,
)
from regbayes_xl.tidy.data import Factor, Factorial, Measure, Measures, Predictors, Summaries
from regbayes_xl.tidy.describing import Described, describe
from regbayes_xl.tidy.effects import EFFECTS, Effects
from regbayes_xl.tidy.group_summaries import GROUP_SUMMARIES, GroupSummaries
from regbayes_xl.tidy.pairs import PAIRS, Pairs
from regbayes_xl.tidy.printed import PRINTED_RESULTS, PrintedResults
from regbayes_xl.tidy.results import Design, Printed, Statistic, Status
from regbayes_xl.tidy.scores import SCORES, Scores
from regbayes_xl.tidy.shape import Shape, headers, values_under

__all__ = [
    "CATEGORIES",
    "COUNT_LOG",
    "COUNT_ROWS",
    "EFFECTS",
    "GROUP_SUMMARIES",
    "KINDS",
    "PAIRS",
    "PRINTED_RESULTS",
    "SCORES",
    "TWO_GROUP_COUNTS",
    "Account",
    "Answer",
    "Ask",
    "Categories",
    "Choices",
    "Codebook",
    "CountLog",
    "CountRows",
    "Described",
    "Design",
    "Effects",
    "Factor",
    "Factorial",
    "GroupSummaries",
    "Measure",
    "Measures",
    "Option",
    "Pairs",
    "Predictors",
    "Printed",
    "PrintedResults",
    "Question",
    "Role",
    "Scores",
    "Shape",
    "Statistic",
    "Status",
    "Summaries",
    "TwoGroupCounts",
    "Variable",
    "describe",
    "headers",
    "values_under",
]
