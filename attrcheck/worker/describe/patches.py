"""Notices when one pair's import may have changed the twins of another that shares the process."""

from __future__ import annotations

import importlib.machinery
import sys
from collections.abc import Callable, Iterable
from types import FunctionType, ModuleType
from typing import Any

from ..static import is_a, mro, names, namespace

_ADDED_BY_PYTHON = ("__annotate__", "__annotate_func__", "__annotations__", "__annotations_cache__", "__slotnames__")
_OF_FUNCTIONS = ["__code__", "__defaults__", "__kwdefaults__", "__dict__"]
if sys.version_info < (3, 14):  # Later versions evaluate annotations when they are read.
    _OF_FUNCTIONS.append("__annotations__")


class Patches:
    """Records each class and module as its own package left it. Whatever differs from that later was patched."""

    def __init__(self, packages: list[str]) -> None:
        self._packages = set(packages)
        self._states: dict[int, tuple[object, int]] = {}
        self._imported: set[str] = set()  # the modules that a target named, and that were not loaded until then
        self._unfinished: list[str] = []
        if packages:
            self._record_after_each_import()

    def importing(self, target: str, resolve: Callable[[str], Any]) -> Any:
        absent = _modules_named([target]) - sys.modules.keys()
        found = resolve(target)
        self._imported |= absent & sys.modules.keys()
        return found

    def may_come_from_another_pair(self, targets: list[str], twins: Iterable[Any]) -> bool:
        if not self._packages or self._imported <= _modules_named(targets):
            return False
        holders = [holder for twin in twins for holder in (mro(twin) if is_a(twin, type) else [twin])]
        return any(self._states[id(each)][1] != _state(each) for each in holders if id(each) in self._states)

    def _record_after_each_import(self) -> None:
        loader = importlib.machinery.SourceFileLoader
        original = loader.exec_module

        def exec_module(this: importlib.machinery.SourceFileLoader, module: ModuleType) -> None:
            name = this.name
            # A package that is still being imported will record its modules when it ends.
            if name.partition(".")[0] not in self._packages or name.startswith(tuple(self._unfinished)):
                return original(this, module)
            self._unfinished.append(name + ".")
            try:
                original(this, module)
            finally:
                self._unfinished.remove(name + ".")
            return self._record(name, "__path__" in vars(module))

        loader.exec_module = exec_module  # type: ignore[method-assign, assignment]

    def _record(self, name: str, is_package: bool) -> None:
        inside = [each for each in list(sys.modules) if each.startswith(name + ".")] if is_package else []
        holders: dict[int, Any] = {}
        for module in filter(lambda each: is_a(each, ModuleType), map(sys.modules.get, [name, *inside])):
            classes = [base for value in list(vars(module).values()) if is_a(value, type) for base in mro(value)]
            holders.update((id(each), each) for each in (module, *classes))
        for identity, holder in holders.items():
            is_own = not is_a(holder, type) or (names(holder)[0] + ".").startswith(name + ".")
            if is_own or identity not in self._states:
                self._states[identity] = (holder, _state(holder))


def _modules_named(targets: list[str]) -> set[str]:
    parts = [target.replace(":", ".").split(".") for target in targets]
    return {".".join(each[: end + 1]) for each in parts for end in range(len(each))}


def _state(holder: Any) -> int:
    """A hash of what a class or a module holds, and of what can be assigned on its functions."""
    stored = namespace(holder) if is_a(holder, type) else vars(holder)
    found: list[object] = []
    for name, value in list(stored.items()):
        # Importing a submodule binds it in its package, and Python adds these when it first needs them.
        if is_a(value, ModuleType) or name in _ADDED_BY_PYTHON:
            continue
        function = value.__func__ if type(value) in (staticmethod, classmethod) else value
        found += [name, id(value)]
        for part in _OF_FUNCTIONS if type(function) is FunctionType else ():
            held = getattr(function, part)
            found += map(id, held.values() if type(held) is dict else held if type(held) is tuple else [held])
    return hash(tuple(found))
