"""What a worker tells of a package before any class is described."""

from collections.abc import Sequence
from typing import NamedTuple


class Module(NamedTuple):
    """A module, as its text shows it."""

    name: str
    classes: Sequence[str]
    bases: Sequence[str]  # the names that its classes may derive from
    pieces: Sequence[str]  # those of the sought pieces of names that it has; all of them, if it has no source


class Class(NamedTuple):
    """A class that the loaded modules hold."""

    number: int
    name: str  # its own module and qualified name
    offered: Sequence[str]  # the paths where it is defined, exported or given another name
    imported: Sequence[str]  # the paths where a module only imports it for its own use
    ancestors: Sequence[int]
    members: Sequence[str] = ()  # public names that it or a base of its package defines; read for `init` alone
    asynchronous: Sequence[str] = ()  # those of them that are `async def`

    @property
    def paths(self) -> list[str]:
        return [*self.offered, *self.imported]
