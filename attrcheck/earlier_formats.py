"""Reads what earlier releases stored in locks and snapshots. Other modules know only today's formats."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from attrcheck.model.lock import ANY_FIELD, UNCOMPARED, Line, Lock

if TYPE_CHECKING:
    from attrcheck.worker.scenarios.scenario import Scenario

_ADDRESS = r"0x[0-9a-fA-F]{6,}"
_TIME = r"datetime\((?:\d+, ){6}\d+[^()]*\)|\b1\d{9}\.\d+"
_BOOLEAN = re.compile(r"\b(?:True|False)\b")
_BEHAVIOUR_RULES = ("raises", "error", "result", "gradient", "crash", "hang")


# Locks of version 1


def lock_of_version_1(lock: Lock) -> Lock:
    """It names no field of a result, and of the members that were compared it shows only those that differed."""
    lines = [
        line._replace(fact=line.fact._replace(field=ANY_FIELD)) if line.rule in ("result", "gradient") else line
        for line in lock.lines
    ]
    uncompared = {line.about for line in lines if line.rule == UNCOMPARED and line.fact.kind == "behaviour"}
    probed = {line.about for line in lines if line.rule in _BEHAVIOUR_RULES} - uncompared
    lines += (Line.compared(cls, member, "behaviour") for cls, member in sorted(probed))
    listed = tuple(check for check in lock.checks if check == "behaviour")
    return Lock(lock.checks, tuple(lines), listed)


def are_stored_as(values: Sequence[str], stored: Sequence[str], are_types: bool) -> bool:
    """Whether a lock's values stand for these. Some version 1 locks hold them in a coarser form."""
    if values == stored or len(values) != len(stored):
        return values == stored
    return all(
        kept in (value, _coarse(value)) or (are_types and type_was_spelt(value, kept))
        for value, kept in zip(values, stored, strict=True)
    )


def _coarse(value: str) -> str:
    value = re.sub(r"\.\.\. #[0-9a-f]{8}$", "...", value.replace("<now>", "<time>").replace("<hex>", "<address>"))
    return re.sub(_TIME, "<time>", re.sub(_ADDRESS, "<address>", re.sub(" at 0x[0-9a-fA-F]+", "", value)))


def type_was_spelt(text: str, stored: str) -> bool:
    """Whether a lock that was written with type format 1 may hold `stored` for the type that is spelt `text`.

    It lacks the star of a tuple, and has the variables of an alias that was given no arguments.
    """

    def words(spelt: str) -> list[str]:
        spelt = re.sub(r"Unpack\[(?=tuple)|\bAny\b|\.\.\.", "", re.sub(r"\bT\d+\b", "T", spelt))
        return re.findall(r"[^][\s,|]+", spelt)

    unbound = re.sub(r"(?<=[\[,]) ?(?:T\d+\b|\(T\d+: [^()]*\))", "", stored)
    is_starred = "Unpack[tuple" in text and "Unpack[" not in stored
    return (is_starred and words(text) == words(stored)) or (unbound != stored and words(text) == words(unbound))


def former_names(values: Mapping[str, Sequence[Sequence[str]]]) -> dict[str, str]:
    """Some version 1 locks name one of the probe's values by its place in the probe, or by its bare text.

    `values` has, for each present name, every place and text of that value. Return the present name for each of those.
    """
    found: dict[str, str] = {}
    for name, sightings in values.items():
        for former in (alias for sighting in sightings for alias in sighting):
            if former not in values:
                found.setdefault(former, name)
    return found


def with_its_numbers(sample: Any, variants: Sequence[Any]) -> Any:
    """The ready probes once had samples as `numpy_like` has them: a dtype, a shape or lists, and perhaps a variant.

    Return such a sample as an array is written today, and any other as it is.
    """
    from attrcheck.probes._samples import contents

    if type(sample) is not tuple or len(sample) < 2 or type(sample[0]) is not str:
        return sample
    dtype, given, *rest = sample
    is_shape = type(given) is tuple and 0 not in given
    if not (is_shape or type(given) is list) or (rest and isinstance(rest[0], dict)):
        return sample
    return (dtype, contents(sample), *({"variant": variant} for variant in rest if variant in variants))


def on_the_module(scenario: "Scenario") -> "Scenario":
    """A function of two modules was written as a method of the first instance: `x.sqrt(x)`."""
    from attrcheck.worker.scenarios.scenario import INSTANCE, MODULE

    steps = (step._replace(on=MODULE) if step.on == INSTANCE and step.name else step for step in scenario.steps)
    return scenario._replace(steps=tuple(steps))


# Snapshots of version 1


def rekey_booleans(snapshot: Any, key_of: Callable[[str], str]) -> None:
    """Some files key `False` as 0 and `True` as 1. Their text still tells them apart."""
    for member in snapshot["members"].values():
        for form in (*member.get("signatures", ()), *member.get("overloads", ())):
            for default in filter(None, (parameter.get("default") for parameter in form["parameters"])):
                key = default.get("key") or default["text"]
                if len(_BOOLEAN.findall(default["text"])) > len(_BOOLEAN.findall(key)):
                    default["key"] = key_of(default["text"])
