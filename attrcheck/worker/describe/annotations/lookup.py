"""What a name in an annotation refers to: a live object, or a definition in a file that need not have been run."""

from __future__ import annotations

import ast
import builtins
import functools
import importlib
import importlib.util
import os
import sys
import typing
from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

from ...static import class_attribute, is_a, names
from .. import scopes

MISSING: Any = object()
TYPING_MODULES = ("typing", "typing_extensions")
VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")
SPECIAL_FORMS = {
    *("Annotated", "Any", "ClassVar", "Concatenate", "Final", "Generic", "Literal", "LiteralString", "Never"),
    *("NoReturn", "NotRequired", "Optional", "Protocol", "ReadOnly", "Required", "Self", "TypeAlias", "TypeGuard"),
    *("TypeIs", "TypedDict", "Union", "Unpack"),
}
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_ACTS_ON_IMPORT = ("__main__", "antigravity", "idlelib", "test", "this")


class Context(NamedTuple):
    """Where an annotation was written."""

    module: str
    kind: str = "source"  # or stub, or docstring
    live: Mapping[str, Any] | None = None  # the globals, which may belong to no importable module
    local: Mapping[str, Any] = {}  # type parameters, and what the enclosing class defines


class Module(NamedTuple):
    name: str


class Special(NamedTuple):
    """One of `typing`'s special forms, whether or not this Python has it."""

    name: str


class Definition(NamedTuple):
    """A class, an assignment or a type parameter that is known only from a file."""

    context: Context
    name: str  # qualified
    node: Any


def name_in(context: Context, name: str) -> Any:
    if name in context.local:
        return context.local[name]
    if context.kind == "stub":
        found = _in_file(scopes.of_stub(context.module), "stub", name, set())
        return vars(builtins).get(name, MISSING) if found is MISSING else found
    live = module_globals(context.module) if context.live is None else context.live
    if name not in live and name in vars(builtins):
        return vars(builtins)[name]
    found = _in_module(context.module, name, set(), live)
    if found is MISSING and context.kind == "docstring":
        # Generated docstrings spell out full names, and import nothing.
        return Module(name) if name in sys.modules else _in_module("typing", name, set())
    return found


def attribute_of(holder: Any, name: str) -> Any:
    if is_a(holder, ModuleType):
        holder = Module(ModuleType.__getattribute__(holder, "__name__"))
    if type(holder) is Module:
        return _in_package(holder.name, name, set())
    if type(holder) is Definition and isinstance(holder.node, ast.ClassDef):
        node = _binding(scopes.of_class(holder.node), name)
        return Definition(holder.context, f"{holder.name}.{name}", node) if node else MISSING
    found = class_attribute(holder, name) if is_a(holder, type) else None
    return MISSING if found is None else found


def in_source(module: str, name: str) -> Any:
    """The definition in the module's source, whatever the live module holds."""
    return _in_file(scopes.of_source(module), "source", name, set())


def in_stub(cls: type) -> Definition | None:
    """A live class as its module's stub declares it."""
    module, name = names(cls)
    scope = scopes.of_stub(module)
    node = scope and _binding(scope, name)
    return Definition(Context(module, "stub"), name, node) if isinstance(node, ast.ClassDef) else None


def home_of_quoted(context: Context, text: str) -> str | None:
    """The module that defines an imported alias which has this text in quotes. `typing` keeps no record of it."""
    return next((home for home, spelt in _imported_aliases(context.module) if repr(text) in spelt), None)


@functools.cache
def _imported_aliases(module: str) -> list[tuple[str, str]]:
    """The home and the repr of each alias that the module imports, or that those homes import in turn."""
    found, waiting = [], [module]
    for importer in waiting:
        scope = scopes.of_source(importer)
        for source, name in scope.imports.values() if scope else ():
            value = module_globals(source).get(name) if name and source in sys.modules else None
            if (type(value) is str or is_alias(value)) and source not in TYPING_MODULES:
                found.append((source, repr(value)))
                waiting += [] if source in waiting else [source]
    return found[::-1]  # The last to be reached is the first to have had it.


def is_alias(value: object) -> bool:
    module, kind = names(type(value))
    return module in TYPING_MODULES or kind in ("GenericAlias", "UnionType", "_CallableGenericAlias")


def is_subscripted(value: object) -> bool:
    """Whether a live object is such as `list[T]` or `T | None`."""
    return is_alias(value) and not is_a(value, type) and type(getattr(value, "__args__", None)) is tuple


def maker(node: Any) -> str:
    """The name of the function that an assignment calls, such as `TypeVar`."""
    value = getattr(node, "value", None)
    return ast.unparse(value.func).rpartition(".")[2].lstrip("_") if isinstance(value, ast.Call) else ""


def at_home(value: Any, context: Context) -> Context:
    """Where a live type variable or `type` alias was written."""
    module = getattr(value, "__module__", None)
    is_elsewhere = module != context.module and module in sys.modules and module not in TYPING_MODULES
    return Context(module) if module and is_elsewhere else context


def forget() -> None:
    _imported_aliases.cache_clear()


def type_parameters(node: Any, context: Context) -> dict[str, Definition]:
    """Those of `def f[T]`, `class C[T]` or `type A[T]`."""
    found: dict[str, Definition] = {}
    for each in getattr(node, "type_params", ()):
        # A default may name an earlier one.
        found[each.name] = Definition(context._replace(local={**context.local, **found}), each.name, each)
    return found


@functools.cache
def is_standard(top: str) -> bool:
    """Whether a top-level module is the standard library's, and not a namesake that shadows it."""
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return False
    origin = (spec and spec.origin) or ""
    return origin in ("built-in", "frozen") or (origin.startswith(_STANDARD_LIBRARY) and "-packages" not in origin)


def module_globals(module: str) -> Mapping[str, Any]:
    if module not in sys.modules and is_standard(module.partition(".")[0]):
        try:
            return {} if set(module.split(".")).intersection(_ACTS_ON_IMPORT) else vars(importlib.import_module(module))
        except ImportError:
            return {}
    try:
        # A lazy module imports itself on any ordinary attribute access.
        return object.__getattribute__(sys.modules[module], "__dict__")  # type: ignore[no-any-return]
    except (KeyError, AttributeError):
        return {}


def _in_package(module: str, name: str, seen: set[object]) -> Any:
    found = _in_module(module, name, seen)
    return Module(f"{module}.{name}") if found is MISSING and scopes.is_module(f"{module}.{name}") else found


def _in_module(module: str, name: str, seen: set[object], live: Mapping[str, Any] | None = None) -> Any:
    if module in TYPING_MODULES and (name in SPECIAL_FORMS or name in vars(typing)):
        return Special(name) if name in SPECIAL_FORMS else vars(typing)[name]
    value = (module_globals(module) if live is None else live).get(name, MISSING)
    # `else: Tensor = Any` often follows an import under `TYPE_CHECKING`.
    is_stand_in = (value is None or value is object or value is typing.Any) and name not in ("Any", "object")
    if (value is not MISSING and not is_stand_in) or (module, name) in seen or not module:
        return value
    seen.add((module, name))
    found = _in_file(scopes.of_source(module), "source", name, seen)
    if found is MISSING:
        found = _in_file(scopes.of_stub(module), "stub", name, seen)
    return value if found is MISSING else found


def _in_file(scope: scopes.Scope | None, kind: str, name: str, seen: set[object]) -> Any:
    if scope is None:
        return MISSING
    if name in scope.imports:
        module, original = scope.imports[name]
        return _in_package(module, original, seen) if original else Module(module)
    if node := _binding(scope, name):
        live = module_globals(scope.module).get(name)
        is_live_class = isinstance(node, ast.ClassDef) and is_a(live, type) and live not in (object, typing.Any)
        return live if is_live_class else Definition(Context(scope.module, kind), name, node)
    found = (_in_module(module, name, seen) for module in scope.star_imports)
    return next((each for each in found if each is not MISSING), MISSING)


def _binding(scope: scopes.Scope, name: str) -> Any:
    defined = scope.definitions.get(name, [None])[0]
    return defined if isinstance(defined, ast.ClassDef) else scope.assignments.get(name)
