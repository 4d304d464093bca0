"""The records that the checker and the executing worker exchange. `wire.py` carries them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ..scenarios.scenario import Scenario
from ..scenarios.source import Spelling
from ..scenarios.values import Value

LEFT, RIGHT = 0, 1
RETURNED, RAISED, CRASHED, HUNG = "returned", "raised", "crashed", "hung"
ASPECTS = ("value", "shape", "dtype", "view", "type", "gradient", "class", "layout")


# What is known before any member is probed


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
    other: str  # the right twin's framework, if it is another one
    dtypes: Sequence[str]
    array: str  # the template that makes an array
    empty: str  # and an empty one
    dtype: tuple[str, str]  # and a dtype, on each twin
    layouts: dict[str, str]
    tracking: str  # the template that asks for an array's gradient; empty if the twins have none
    copying: str
    members_used: dict[str, Sequence[str]]  # the twins' members that `gradient`, `copy` and `write` call
    companions: dict[str, dict[str, str]]  # by member: a parameter that means nothing without another
    canonical: Sequence[str]  # the members whose results the library brings into one form
    variants: Sequence[Value]  # the probe's own
    has_second_gradients: bool = False
    contexts: Mapping[str, tuple[str, str]] = MappingProxyType(
        {}
    )  # by name, the `with` blocks around the making and around the call
    round_trips: Mapping[str, str] = MappingProxyType({})  # by name, the member that each goes through
    random_members: Sequence[str] = ()  # that fill an array with random numbers
    unknown_subclass: str = ""  # the layout that makes another library's subclass, if the twin has to bear one


class StatedCall(NamedTuple):
    """A call in the probe's CALLS."""

    arguments: tuple[Value, ...] = ()
    keywords: tuple[tuple[str, Value], ...] = ()
    method: str = ""  # see Step


class StatedSample(NamedTuple):
    value: Value
    position: int  # in SAMPLES
    first_items: tuple[Any, ...]  # of a list or tuple that is no literal as a whole


class Outline(NamedTuple):
    """A probe's tables and settings."""

    samples: list[StatedSample]
    arguments: dict[str, list[Value]]
    calls: dict[str, list[StatedCall | None]]  # None stands for the guessed calls
    method_calls: dict[str, list[StatedCall]]  # by member, the library's calls of its own methods
    operands: dict[str, list[str]]  # the probe's OPERANDS
    own_keys: frozenset[str]  # of those two, the keys that the probe's author wrote, and not the library's module
    skip: dict[str, str]
    settled: list[str]  # the keys of SETTLE
    scenarios: int | None
    hooks: list[str]  # which of `wrap` or `right`, `settle`, `describe`, `start` and `mode` it has
    aspects: list[str]
    file: str
    places: dict[str, str]  # for the name of each value that is no literal, an expression for it in the probe
    sightings: dict[str, list[tuple[str, str]]]  # for each such name, every place and the bare text of the value
    lines: dict[str, str]  # the file and line of some of its names
    library: Library | None  # if it is a probe of arrays
    forks: str = ""  # when its processes are copied: `before start`, `after start`, or never
    restarts_quickly: bool = False
    has_own_code: bool = False  # the twins have source that is not installed


class ShownMember(NamedTuple):
    """A member through which an instance is seen."""

    names: tuple[str, str]
    is_called: bool


class View(NamedTuple):
    """How instances are seen where `settle` leaves them as they are."""

    members: tuple[ShownMember, ...] = ()
    has_private_attributes: bool = False
    left_out: tuple[str, ...] = ()  # the fields that already differ between new instances
    unlike_samples: tuple[Any, ...] = ()  # those whose new instances differ as a whole


class NewInstances(NamedTuple):
    """What the two instances of one sample are like before any step."""

    are_seen: bool  # something of them can be compared, and that agrees
    left_out: list[str]  # the fields that differ
    has_fields: bool  # they are seen through their members or attributes
    dtype: str  # empty unless it is an array
    shape: tuple[int, ...] | None
    length: int | None
    leaves: list[Any]  # the first numbers and strings that it holds


class TwinTraits(NamedTuple):
    """What sets a twin of an array apart from an ideal one."""

    is_inexact: bool = False  # `wrap` changes the numbers, so the left twin gets `settle(wrap(array))`
    kept_fields: tuple[str, ...] | None = None  # what its copy keeps; None if that is not even its class
    has_no_data: bool = False  # it is a meta tensor
    is_floating: bool = True  # its usual dtype is


# One twin's run


class Baseline(NamedTuple):
    """What a scenario does on one twin alone, in as much detail as the search needs."""

    status: str
    is_reached: bool = True  # whether it got as far as the last step
    path: int = 0  # a digest of the lines of the twin's code that ran
    text: str = ""  # the result or the exception, if that was asked for
    # If it raised:
    error: str = ""  # the exception's class
    cause: int = 0  # a digest of how its message opens
    is_deliberate: bool = False  # a `raise` statement raised it
    # If it returned:
    result: int = 0  # a digest of the result
    state: int = 0  # a digest of what can be seen of the first instance
    stored: str = ""  # a digest of what that instance stores
    state_shape: tuple[int, ...] | None = None  # if the instance is an array
    result_is: str = ""  # `twin`, `container` for a plain list, set or dict, `value`, or empty for None
    result_type: str = ""  # an array's dtype, or else the name of a type
    result_shape: tuple[int, ...] | None = None
    literal: Value | None = None  # the result, if that was asked for and can be written down
    returns_an_instance: bool = False  # as a member does that works in place
    is_erased: bool = False  # the member's function in SETTLE has made None of a result
    holds_an_operand: bool = False  # a further instance, or its text, has become an element
    description: str = ""  # the result's class and what `describe` says, if that was asked for


# Both twins' runs

AGREES, DIFFERS, FLAKY, NO_VERDICT = "agrees", "differs", "flaky", "no verdict"
# Why there is no verdict. `formats/behaviour_sentences.py` has a sentence for each.
DECLINED = "declined"  # the probe's `mode` has left the scenario out
PROTECTED = "touches-files"  # it would have cost the user a file
INCOMPARABLE = "unlike-results"
TOO_LARGE = "too-large"
ABOUT_THE_OBJECT = "about-the-object"
SETTLING_RAISES = "settling-raises"


class Reason(NamedTuple):
    kind: str
    detail: str = ""


RESULT_PART, INSTANCE_PART, ARGUMENT_PART = "result", "instance", "argument"
GRADIENT_PART, DECLARED_PART, LAYOUT_PART = "gradient", "declared", "layout"


class Part(NamedTuple):
    """What is looked at after a scenario: the result, an instance, an argument or an instance's gradient.

    The `declared` part is what a lazy result says of its own shape and dtype, and `layout` has its strides.
    """

    kind: str
    name: str = ""  # a variable, or an argument as people read it


THE_RESULT = Part(RESULT_PART)


class WayKey(NamedTuple):
    """Tells one way of differing from another. It is what the lock holds of a way."""

    kind: str
    side: int | None = None  # the twin that fails, if just one does
    values: tuple[str, ...] = ()  # such as the aspect, or the exceptions' classes
    field: str = ""  # where in the result it lies, as in `['n']`


class Seen(NamedTuple):
    """What one twin did in a scenario."""

    status: str
    text: str  # the value, or the error
    ranks: tuple[int, ...] = ()  # where it was not on every rank


# The steps of a Look that a script spells to suit its probe.
SETTLE, SETTLE_EACH, ITEMS = "settle({})", "settle each({})", "list({})"
STRIDES = "[stride for stride, length in zip(strides({0}), {0}.shape) if length > 1]"


class Look(NamedTuple):
    """How a script sees a difference."""

    steps: tuple[str, ...] = ()  # templates that lead from an outcome to what differs
    check: str = "actual == expected"  # true once the twins agree there


class Difference(NamedTuple):
    """One way in which the twins differ in one scenario."""

    rule: str
    key: WayKey
    seen: tuple[Seen, Seen]
    part: Part = THE_RESULT
    look: Look = Look()
    answer: str = ""  # what the right twin has where it differs
    varies: int | None = None  # the twin on which it varies between runs, if on one
    is_of_containers: bool = False  # only the class that holds the values differs
    is_own_error: bool = False  # the right twin has raised a class of its own package
    is_refusal: bool = False  # the right twin has raised one of the allow-list's `unsupported`


class Comparison(NamedTuple):
    """What a scenario comes to on both twins."""

    status: str
    returned: tuple[bool, bool] = (False, False)
    differences: tuple[Difference, ...] = ()  # empty though it differs, where each is of a way that is known already
    reason: Reason | None = None  # why it has no verdict, or why a part of it has none
    varying: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())  # on each twin, the places that vary
    stores_alike: bool = True  # nothing shows that the twins store unlike things after it
    is_exact: bool = True  # the result and the instance, where they are arrays, are the same to the last bit


class Location(NamedTuple):
    """A line of the right twin's own source."""

    file: str
    line: int
    is_a_function: bool = False  # it is the first of a function's code, which may be a decorator's


class Footprint(NamedTuple):
    """What some runs have depended on."""

    functions: frozenset[tuple[str, int]]  # of the user's own code, by file and first line
    modules: tuple[str, ...]  # the files of the user's modules that have been imported
    outside: str  # how they have reached outside the process, if they have
    has_threads: bool  # which may run a function after the footprint is taken
    files: frozenset[str]  # that were read or tested
    folders: frozenset[str]  # that were listed
    imported: frozenset[str]  # the files that imports have read
    import_folders: frozenset[str]  # and the folders that they have listed
    sought: frozenset[str]  # and the names that they have looked for


# Requests

BASELINE, COMPARE, DESCRIBE, TRAITS, LOCATE, CONSTANTS = (
    "baseline",
    "compare",
    "describe",
    "traits",
    "locate",
    "constants",
)


class Settings(NamedTuple):
    """How the twins are called and seen. A process is told once."""

    view: View
    spellings: tuple[dict[str, Spelling], dict[str, Spelling]]
    async_side: int | None
    traits: TwinTraits = TwinTraits()


class Request(NamedTuple):
    task: str
    scenarios: Sequence[Scenario] = ()
    settings: Settings | None = None
    # For `baseline`:
    side: int = LEFT
    wants_text: bool = False
    wants_description: bool = False
    # For `compare`:
    repeats: int = 0  # run each scenario so many more times, whatever it shows
    is_thorough: bool = False  # look into every difference, and not only into the first few of each way
    known: frozenset[WayKey] = frozenset()  # ways that need no further example
    until: tuple[WayKey, str] | None = None  # stop at the first scenario that shows this way, with this cause
    # For `constants`:
    names: tuple[str, str] = ("", "")
