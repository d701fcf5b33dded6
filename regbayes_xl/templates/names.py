"""The names and words by which a workbook's sheets are known as ours. They never change."""

from typing import Final

# Format 2: names of the whole workbook.
STUDY_NAME: Final = "study_name"
STUDY_TABLE: Final = "study_table"
RESULTS_TABLE: Final = "study_results"

# Format 3: a sheet's only references to other sheets are these two names of its own.
DATA: Final = "regbayes_data"
STATEMENTS: Final = "regbayes_variables"
# The cell above its BF_STUDY formula holds this mark, and has this name.
OWN_MARK: Final = "regbayes_sheet"
MARK: Final = "regbayes findings, format 3"
# The template's name stands just right of the mark, and the inputs' names this far to its left.
INPUTS_LEFT_OF_MARK: Final = 3
