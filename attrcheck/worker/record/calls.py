"""What a recording holds. Each distinct call has a file of its own, so that neither process needs them all at once."""

from __future__ import annotations

from typing import NamedTuple

from ..scenarios.scenario import Scenario

MAX_ELEMENTS = 2**22  # in all the operands of one call
MAX_OPTIONS = 16  # calls on one line that differ only in arguments other than tensors and floats
TOTALS_FILE = "totals"
# Why a call was not kept. `formats/behaviour_sentences.py` has a sentence for each.
TOO_LARGE, TOO_MANY, UNWRITABLE = "operands-too-large", "too-many-options", "unwritable-argument"


class Call(NamedTuple):
    member: str
    file: str  # of the innermost frame outside installed packages; empty if there is none
    line: int
    scenario: Scenario | None  # its arrays are marked as taking a gradient wherever the program's could
    labels: tuple[str, ...] = ()  # for each array, the program's own name for it if it has one
    why_not_kept: tuple[str, ...] = ()  # a kind, and the values for its sentence


class Totals(NamedTuple):
    made: int  # calls, the repeated ones included
    distinct: int
    takes_gradients: bool
