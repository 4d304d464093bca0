"""What was found in a whole package."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrcheck.model.pair import TwinPattern
from attrcheck.model.surface import Surface


class Unpaired(NamedTuple):
    """A public class that should have a twin."""

    name: str
    side: int
    expected: str | None  # the twin's name, where the pattern tells it
    base: str | None  # the ancestor that has a twin, where the class fits no pattern that asks for one
    file: str | None = None
    line: int | None = None
    locked_as: str | None = None  # the left twin's name, where the lock says that the class had a twin


class Unimported(NamedTuple):
    """A module that may hold twins, and was not read."""

    module: str
    error: str | None  # None for a script, which is not run
    classes: tuple[str, ...]  # those that its source defines


class Package(NamedTuple):
    pairs: tuple[tuple[str, str], ...]
    unpaired: tuple[Unpaired, ...]
    unimported: tuple[Unimported, ...]
    unread_classes: tuple[str, ...]  # those in the unimported modules, and those whose twins would be there
    unmatched: tuple[TwinPattern, ...]
    surfaces: Mapping[str, Surface]
    errors: Mapping[str, str]  # why a class has no surface
    versions: Mapping[str, str]
    lone: Sequence[Sequence[object]]  # the classes in no pair, as the fields of `discovery.inventory.Class`
    variants: tuple[tuple[str, str], ...] = ()  # the pairs such as `Frame` and `LazyFrame`, which have no `async-side`
