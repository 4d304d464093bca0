"""Where a member was found, and how much to read of it."""

from __future__ import annotations

from typing import NamedTuple

from ..static import bases_from, names

StubPath = tuple[str, list[str]]  # a module, and the names that lead to a definition in it


class Site(NamedTuple):
    name: str = ""
    with_types: bool = False
    module: str = ""  # for a module's member
    cls: type | None = None  # for a class's member: the class that is described
    owner: type | None = None  # and the class, perhaps a base, that stores the member

    def stub_paths(self) -> list[StubPath]:
        """Where a stub may declare the member, the nearest first."""
        if self.cls is None or self.owner is None:
            return [(self.module, [self.name])]
        return [stub_path(base, self.name) for base in bases_from(self.cls, self.owner)[:-1]]


UNTYPED = Site()


def stub_path(cls: type, name: str) -> StubPath:
    module, qualified_name = names(cls)
    return module, [*qualified_name.split("."), name]
