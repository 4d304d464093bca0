"""Lines up two lists of types that may each have a part of any length: a tuple's items, or a callable's parameters."""

from collections.abc import Sequence
from typing import NamedTuple

from attrcheck.model.surface import Type
from attrcheck.rules.types.normal import ANY, ELLIPSIS, NO_ITEMS, starred_tuple


class Items(NamedTuple):
    first: tuple[Type, ...]
    repeated: Type | None = None  # comes any number of times
    last: tuple[Type, ...] = ()

    @property
    def least(self) -> int:
        return len(self.first) + len(self.last)

    def of_length(self, length: int) -> tuple[Type, ...] | None:
        if length < self.least or (length > self.least and not self.repeated):
            return None
        return (*self.first, *[self.repeated or ANY] * (length - self.least), *self.last)


def of_tuple(arguments: Sequence[Type]) -> Items:
    if not arguments or arguments[-1] == ELLIPSIS:
        return Items((), (*arguments, ANY)[0])
    return of_list([each for each in arguments if each != NO_ITEMS])


def of_list(types: Sequence[Type]) -> Items:
    for at, each in enumerate(types):
        if starred := starred_tuple(each):
            return Items(tuple(types[:at]), (*starred.arguments, ANY)[0], tuple(types[at + 1 :]))
    return Items(tuple(types))


def lengths(given: Items, wanted: Items) -> range:
    """The lengths that `given` may have, as far as a longer one could still line up in a new way."""
    return range(given.least, given.least + (wanted.least + 2 if given.repeated else 1))
