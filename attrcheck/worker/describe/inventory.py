"""The classes that the loaded modules of a package hold, and the paths that reach each."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from ..static import full_name, is_a, is_public, mro, names, namespace
from . import bodies

_at: dict[str, type] = {}


def classes(roots: list[str], with_members: bool) -> list[list[Any]]:
    """Return the fields of `discovery.inventory.Class` for each class."""
    packages = {root.partition(".")[0] for root in roots}
    below = tuple(root + "." for root in roots)
    found: dict[int, tuple[type, list[str], list[str]]] = {}
    for module_name, module in sorted(sys.modules.items()):
        if not (module_name + ".").startswith(below) or not is_a(module, ModuleType):
            continue
        for name, cls, is_offered in _held(module_name, module, packages):
            _at[f"{module_name}.{name}"] = cls
            _, offered, imported = found.setdefault(id(cls), (cls, [], []))
            (offered if is_offered else imported).append(f"{module_name}.{name}")
    numbers = {identity: number for number, identity in enumerate(found)}
    return [
        [
            numbers[id(cls)],
            full_name(cls),
            offered,
            imported,
            [numbers[id(base)] for base in mro(cls)[1:] if id(base) in numbers],
            *(_members(cls, packages) if with_members else ([], [], [])),
        ]
        for cls, offered, imported in found.values()
    ]


def at(path: str) -> type:
    """Return the class at a path that `classes` gave."""
    return _at[path]


def _held(module_name: str, module: ModuleType, packages: set[str]) -> Iterator[tuple[str, type, bool]]:
    held = dict(vars(module))
    listed: Any = held.get("__all__")
    exported = {name for name in listed if type(name) is str} if is_a(listed, list, tuple) else set()
    # A lazy module makes its exports on demand.
    for name in sorted(exported - held.keys()) if "__getattr__" in held or type(module) is not ModuleType else ():
        with contextlib.suppress(Exception):
            held[name] = getattr(module, name)
    for name, value in held.items():
        if not is_a(value, type) or type(name) is not str or not name.isidentifier():
            continue
        home, own_name = names(value)
        if name in exported or _belongs(value, home, packages):
            is_moved = _stated_place(home, own_name) is not value
            is_offered = name in exported or home == module_name or "__path__" in held or is_moved
            yield name, value, is_offered


def _belongs(cls: type, home: str, packages: set[str]) -> bool:
    """Whether the class is the package's own. A compiled one may name a private module of the package's, or none."""
    top = home.partition(".")[0]
    is_named_after = any(top.lstrip("_") == package for package in packages)
    return is_named_after or top in packages or (home == "builtins" and _is_compiled_for_a_package(cls))


def _is_compiled_for_a_package(cls: type) -> bool:
    is_heap_type = vars(type)["__flags__"].__get__(cls) & (1 << 9)
    return bool(is_heap_type) and _stated_place(*names(cls)) is not cls


def _stated_place(module: str, name: str) -> object:
    return getattr(sys.modules.get(module), "__dict__", {}).get(name)


def _members(cls: type, packages: set[str]) -> tuple[list[str], list[str], list[str]]:
    own = [base for base in reversed(mro(cls)) if base is cls or _belongs(base, names(base)[0], packages)]
    stored = {name: value for base in own for name, value in namespace(base).items() if is_public(name)}
    asynchronous = []
    for name, value in stored.items():
        with contextlib.suppress(Exception):
            asynchronous += [name] if bodies.is_async(value) else []
    return sorted(stored), sorted(asynchronous), sorted(stored.keys() & namespace(cls).keys())
