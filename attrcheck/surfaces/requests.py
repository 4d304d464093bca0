"""What is asked of workers, and which requests share one."""

from collections.abc import Mapping
from typing import NamedTuple

from attrcheck.model.pair import Pair, TwinPattern
from attrcheck.system.interpreter import Interpreter

# How much of each member is read. A reply for one purpose also serves those before it.
PURPOSES = ("names", "signatures", "types")


class Request(NamedTuple):
    """A pair's targets, or a whole package's patterns."""

    python: Interpreter
    targets: tuple[str, ...]
    patterns: tuple[TwinPattern, ...] = ()
    exclude: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return repr(self[1:])

    @property
    def packages(self) -> set[str]:
        names = [*self.targets, *(side for pattern in self.patterns for side in pattern)]
        return {name.replace(":", ".").partition(".")[0] for name in names}


class Job(NamedTuple):
    """The requests that share a worker: pairs with a top-level package in common, or one whole package."""

    requests: tuple[Request, ...]
    purpose: str

    @property
    def python(self) -> Interpreter:
        return self.requests[0].python

    @property
    def packages(self) -> list[str]:
        return sorted({package for request in self.requests for package in request.packages})


def purpose_of(pair: Pair) -> str:
    if {"types", "behaviour"} & set(pair.checks):
        return "types"
    # Without renames, a name that both twins have is no finding of the names check.
    return "names" if pair.checks == ("names",) and not pair.renames else "signatures"


def jobs(purposes: Mapping[Request, str]) -> list[Job]:
    leaders: dict[object, object] = {}

    def leader(key: object) -> object:
        while leaders.setdefault(key, key) != key:
            leaders[key] = leaders[leaders[key]]
            key = leaders[key]
        return key

    for request in purposes:
        for package in () if request.patterns else request.packages:
            leaders[leader(request)] = leader((request.python, package))
    groups: dict[object, list[Request]] = {}
    for request in purposes:
        groups.setdefault(leader(request), []).append(request)
    return [Job(tuple(group), max((purposes[each] for each in group), key=PURPOSES.index)) for group in groups.values()]
