"""The exceptions with which a partial twin refuses a call, from their names in the allow-list."""

from __future__ import annotations

import builtins
import difflib
import pkgutil
from collections.abc import Iterator, Sequence

from ..targets import TargetError


def classes(names: Sequence[str], place: str) -> tuple[type[BaseException], ...]:
    """A name is a built-in one, a dotted path, or that of a class which is loaded. `place` is where it is listed."""
    found: list[type[BaseException]] = []
    for name in names:
        named = _named(name)
        if not named:
            near = difflib.get_close_matches(name, [cls.__name__ for cls in _subclasses(BaseException)], 1)
            hint = f". Did you mean {near[0]}?" if near else ""
            raise TargetError(f"`unsupported` has {name}, which is no exception ({place}){hint}")
        found += named
    return tuple(found)


def _named(name: str) -> list[type[BaseException]]:
    try:
        candidate = pkgutil.resolve_name(name) if "." in name else getattr(builtins, name)
    except (ImportError, AttributeError, ValueError):
        return [cls for cls in _subclasses(BaseException) if cls.__name__ == name]
    return [candidate] if isinstance(candidate, type) and issubclass(candidate, BaseException) else []


def _subclasses(cls: type[BaseException]) -> Iterator[type[BaseException]]:
    yield cls
    for subclass in cls.__subclasses__():
        yield from _subclasses(subclass)
