"""What `regbayes doctor` learns about one link between a spreadsheet and the formulas."""

from dataclasses import dataclass
from enum import Enum


class State(Enum):
    WORKS = "ok"
    BROKEN = "FAILED"
    UNUSED = "not set up"


@dataclass(frozen=True)
class Diagnosis:
    state: State
    link: str
    detail: str
    mend: str = ""
