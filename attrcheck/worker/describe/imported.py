"""Tells the names that a module only imports for its own use from those that it offers."""

from __future__ import annotations

import sys
from types import FunctionType

from . import scopes


def is_from_another_package(module: str, name: str, value: object) -> bool:
    """Follows the name through the package's own modules. `import x as x` offers it, as it does in a stub."""
    if type(value) is FunctionType and value.__module__ == module:
        return False
    package, seen = _package(module), set()
    while _package(module) == package:
        scope = scopes.of_source(module)
        if scope is None or (module, name) in seen or name in scope.definitions or name in scope.assignments:
            return False
        seen.add((module, name))
        sources = [scope.imports[name]] if name in scope.imports else [(each, name) for each in scope.star_imports]
        holding = [(source, original) for source, original in sources if _holds(source, original, value)]
        if not holding or name in scope.re_exports:
            return False
        module, name = holding[-1]
    return True


def _package(module: str) -> str:
    """A compiled core, such as `_json`, belongs to its namesake."""
    return module.partition(".")[0].lstrip("_")


def _holds(module: str, name: str, value: object) -> bool:
    stored = getattr(sys.modules.get(module), "__dict__", {})
    # A module may make a name on demand, and then does not store it.
    return stored[name] is value if name in stored else "__getattr__" in stored
