"""Two surfaces with their members paired up."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from attrcheck.model.pair import Pair, Rename
from attrcheck.model.surface import Member, Surface


class Shared(NamedTuple):
    """A member that both twins have."""

    name: str  # on the left twin
    right_name: str
    left: Member
    right: Member
    renames: tuple[Rename, ...] = ()  # those of the pair that match this member
    kept: Member | None = None  # the right twin's `close`, where it is the `async-side` and `right` is its `aclose`

    @property
    def pairings(self) -> tuple["Shared", ...]:
        """The left twin's member against each spelling that the right twin has for it."""
        return (self, self._replace(right_name=self.name, right=self.kept, kept=None)) if self.kept else (self,)

    @property
    def names(self) -> tuple[str, str]:
        return self.name, self.right_name

    @property
    def members(self) -> tuple[Member, Member]:
        return self.left, self.right


class Twins(NamedTuple):
    pair: Pair
    left: Surface
    right: Surface
    shared: dict[str, Shared]  # by the left twin's name, sorted
    only_left: list[str]
    only_right: list[str]
    sizes: tuple[int, int]  # how many members of each twin were selected
    # In a package, each left twin and its right twin, by the module that defines it and its qualified name.
    counterparts: Mapping[str, str] = MappingProxyType({})

    @property
    def are_modules(self) -> bool:
        return self.left.kind == self.right.kind == "module"


class Lead(NamedTuple):
    """A shared member that gives one class on the left twin and another on the right: two more twins."""

    member: str
    left: str
    right: str
