"""When a probe's processes are replaced with new ones. Nothing else decides that."""

import enum
from typing import NamedTuple

from attrcheck.worker.execute.messages import CRASHED, LEFT


class Occasion(enum.Enum):
    NEXT_MEMBER = enum.auto()  # a member's own calls begin, or its shrinking
    NEXT_SEQUENCES = enum.auto()  # its longer scenarios begin
    NEXT_STAGE = enum.auto()  # differences are about to be confirmed, or members probed again
    NEXT_WAY = enum.auto()  # another way of differing is about to be confirmed
    FRESH_START = enum.auto()  # a scenario has to be the first of its process, since another attempt has failed
    UNFIT = enum.auto()  # a process has died, is corrupted, or waits for a rank that has raised


class Traits(NamedTuple):
    """What the decisions depend on."""

    restarts_quickly: bool = False  # a new process is a fork that needs no `start()`
    is_native: bool = False  # the left twin is an array library, with compiled kernels and a large process
    has_own_code: bool = False  # of the user's, which may keep something from one member's calls for the next


class Death(NamedTuple):
    status: str  # crashed or hung
    text: str
    side: int = LEFT  # the twin that was running


def is_due(occasion: Occasion, traits: Traits) -> bool:
    """Whether processes that have run any scenario are replaced on this occasion."""
    if occasion in (Occasion.NEXT_STAGE, Occasion.FRESH_START, Occasion.UNFIT):
        return True
    if occasion == Occasion.NEXT_SEQUENCES:
        # An installed array's few longer scenarios take less time than a fork of its library does.
        return traits.restarts_quickly and (traits.has_own_code or not traits.is_native)
    return traits.restarts_quickly


def has_to_happen_again(death: Death, was_first_in_its_process: bool, traits: Traits) -> bool:
    """Whether a death counts only once it repeats in a new process, since an earlier call may have damaged the memory.

    A library's kernels also hang on a damaged heap. Any other hang may be a lock that was left held, which counts.
    """
    if was_first_in_its_process:
        return False
    return death.status == CRASHED or (traits.is_native and death.side == LEFT)
