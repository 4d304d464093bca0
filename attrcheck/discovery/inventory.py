"""What a worker tells of a package before any class is described."""

from collections.abc import Sequence
from typing import NamedTuple

from attrcheck.model.package import Unimported


class Class(NamedTuple):
    """A class that the loaded modules hold."""

    number: int
    name: str  # its own module and qualified name
    offered: Sequence[str]  # the paths where it is defined or exported
    imported: Sequence[str]  # the paths where a module only imports it for its own use
    ancestors: Sequence[int]
    members: Sequence[str] = ()  # public names that it or a base of its package defines; read for `init` alone
    asynchronous: Sequence[str] = ()  # those of them that are `async def`
    defined: Sequence[str] = ()  # those of them that it does not just inherit

    @property
    def paths(self) -> list[str]:
        return [*self.offered, *self.imported]


class Inventory(NamedTuple):
    classes: list[Class]
    unimported: list[Unimported]
