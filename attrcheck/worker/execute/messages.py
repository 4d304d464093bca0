"""What the checker and the executing worker say to each other about scenarios. It crosses as JSON lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

LEFT, RIGHT = 0, 1
RETURNED, RAISED, CRASHED, HUNG = "returned", "raised", "crashed", "hung"
ASPECTS = ("value", "shape", "dtype", "view", "type", "gradient")
DECLINED = "declined"  # the probe's `mode` has left the scenario out
PROTECTED = "touches-files"  # the scenario would have cost the user a file
# Parts of an outcome, beside the result and the variables: a gradient's ending, and what a lazy result says of itself.
GRAD, DECLARED = ".grad", "declared"
# The steps of a Look that a script spells to suit its probe.
SETTLE, SETTLE_EACH, ITEMS = "settle(@)", "settle each(@)", "list(@)"


class Program(NamedTuple):
    """A scenario's steps as a Python function, which scenarios on other samples and with other values share."""

    sources: Sequence[str]  # in each twin's spelling
    instances: Sequence[str]  # the function's first parameters
    earlier_values: int  # its other parameters are the steps' values, and so many belong to steps before the last
    names: Sequence[str]  # of the last step's member, on each twin
    receiver: str  # the variable that the last step is taken on, or empty if that step writes to a result


class Interface(NamedTuple):
    """What the checker knows of the twins, for validating the probe."""

    left_target: str
    right_target: str
    members: Sequence[str]  # of either twin
    parameters: Sequence[str]  # the names that ARGUMENTS can give values for
    variadic_keywords: Sequence[str]  # the names of `**kwargs`
    signatures: dict[str, Any]  # where a member's are exact: for each, its parameters' name, kind and whether required


class Library(NamedTuple):
    """What the checker knows of an array probe's library. `probes/_arrays_torch.py` shows the templates."""

    name: str
    dtypes: Sequence[str]
    making: Sequence[str]  # the templates for an array and for an empty one
    layouts: dict[str, str]
    tracking: Sequence[str]  # empty if the library has no gradients
    ties: dict[str, str]
    settled: Sequence[str]  # the keys of SETTLE that the library gave
    variants: Sequence[str]  # the probe's own, as expressions
    writers: Sequence[str]  # the members through which a result is written to
    other: str  # the right twin's framework, if it is another one


class View(NamedTuple):
    """How instances are seen where `settle` leaves them as they are."""

    members: Sequence[Sequence[Any]] = ()  # each one's name on the left twin and on the right, and whether it is called
    has_private_attributes: bool = False
    left_out: Sequence[str] = ()  # the fields that already differ between new instances
    unlike_samples: Sequence[str] = ()  # those whose new instances differ as a whole


class Glimpse(NamedTuple):
    """What a scenario does on one twin alone."""

    status: str
    error: str = ""  # the exception's class
    is_reached: bool = True  # whether it got as far as the last step
    is_deliberate: bool = False  # a `raise` statement raised the exception
    path: int = 0  # a digest of the lines of the twin's code that ran
    outcome: int = 0  # a digest of the result and the instance's state
    state: int = 0  # a digest of the instance's state
    sort: str = ""  # the result's type, or its dtype and shape
    text: str = ""  # the result or the exception, if that was asked for
    cause: int = 0  # a digest of how the exception's message opens
    is_erased: bool = False  # the member's function in SETTLE has made None of a result


class Look(NamedTuple):
    """How a script sees a disagreement."""

    steps: Sequence[str] = ()  # expressions that lead from an outcome to what differs; `@` is the one before
    check: str = "actual == expected"  # true once the twins agree there


class Disagreement(NamedTuple):
    """One way in which two outcomes differ."""

    rule: str
    kind: str  # with `side` and `values`, what the lock holds of it
    side: int | None
    values: Sequence[str]
    seen: Sequence[Sequence[Any]]  # each twin's status, what it gave or raised, and the ranks if not all
    part: str = ""  # what differs, if not the result: a variable or an argument
    look: Look = Look()
    varies: int | None = None  # the twin on which it varies between runs, if on one
    is_of_containers: bool = False  # only the class that holds the values differs
    field: str = ""  # where in the result it lies, as in `['n']`
    answer: str = ""  # what the right twin has there


class Effect(NamedTuple):
    """What a scenario that agreed leaves for a next step."""

    state: int  # a digest of what can be seen of the instance
    stored: Sequence[str]  # a digest of what it stores, on each twin
    array: Sequence[Any] | None  # its dtype and shape
    result_is: str  # `twin`, `container` for a plain list, set or dict, `value`, or empty for None
    result_array: Sequence[Any] | None
    makeup: str  # the classes that the right twin's result is built from
    stored_unlike: str  # a variable in which the twins store unlike things, though no step has shown that
    is_exact: bool  # the result and the instance, where they are arrays, are the same to the last bit


class Trial(NamedTuple):
    """What a scenario comes to on both twins."""

    returned: Sequence[bool]
    disagreements: Sequence[Disagreement] = ()
    agrees: bool = False
    doubt: Sequence[str] = ()  # why the results could not be compared: a kind of fact, then its values
    varying: Sequence[Sequence[str]] = ((), ())  # on each twin, the places that varied between runs
    effect: Effect | None = None
