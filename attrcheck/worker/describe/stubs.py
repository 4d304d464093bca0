"""Call forms and types from a package's `.pyi` files."""

from __future__ import annotations

import ast
import contextlib
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import default_keys, forms, scopes
from .annotations import evaluate, lookup, terms
from .annotations.terms import Term
from .forms import Form
from .scopes import FUNCTIONS, Scope
from .site import StubPath

_MAX_HOPS = 12
_PROPERTIES = {"property", "cached_property"}


class Declaration(NamedTuple):
    """What a stub says under one name."""

    scope: Scope
    nodes: list[Any]
    owner: ast.ClassDef | None

    @property
    def functions(self) -> list[Any]:
        """The overloads, else the one definition. A property has none."""
        functions = [node for node in self.nodes if isinstance(node, FUNCTIONS)]
        if any(scopes.decorators(node) & _PROPERTIES for node in functions):
            return []
        return [node for node in functions if "overload" in scopes.decorators(node)] or functions[:1]

    @property
    def is_async(self) -> bool:
        return bool(self.functions) and all(isinstance(node, ast.AsyncFunctionDef) for node in self.functions)

    @property
    def is_deprecated(self) -> bool:
        nodes = self.functions or [node for node in self.nodes[:1] if hasattr(node, "decorator_list")]
        return bool(nodes) and all("deprecated" in scopes.decorators(node) for node in nodes)

    def forms(self, has_receiver: bool, with_types: bool = False) -> list[Form]:
        described = []
        try:
            for node in self.functions:
                form = _form(node, self.scope)
                if with_types:
                    form = forms.with_types(form, self.types(node, has_receiver))
                    if len(self.functions) > 1 and "deprecated" in scopes.decorators(node):
                        form["deprecated"] = True
                described.append(forms.without_receiver(form) if is_bound(node, has_receiver) else form)
        except RecursionError:
            return []
        return described

    def types(self, node: Any, has_receiver: bool) -> dict[str, Term]:
        """The type of each annotated parameter of a function, and of its result under `return`."""
        listed = [each for each, _, _ in parameters(node)]
        declared = {**{each.arg: each.annotation for each in listed}, "return": node.returns}
        context = self._context(node)
        typed = {name: evaluate.term_of(each, context) for name, each in declared.items() if each}
        if "return" in typed and scopes.decorators(node) & {"contextmanager", "asynccontextmanager"}:
            typed["return"] = terms.managing(typed["return"], "asynccontextmanager" in scopes.decorators(node))
        return terms.with_self(typed, listed[0].arg) if listed and is_bound(node, has_receiver) else typed

    def data_type(self) -> Term | None:
        """The type of a variable or a property."""
        node = self.nodes[0]
        if isinstance(node, ast.AnnAssign):
            return evaluate.term_of(node.annotation, self._context(node))
        return self.types(node, True).get("return") if isinstance(node, FUNCTIONS) and not self.functions else None

    def _context(self, node: Any) -> lookup.Context:
        context = lookup.Context(self.scope.module, "stub")
        local = lookup.type_parameters(self.owner, context)
        if self.owner:
            holder = lookup.name_in(context, self.owner.name)
            nested = (each.name for each in self.owner.body if isinstance(each, ast.ClassDef))
            local.update({name: lookup.attribute_of(holder, name) for name in nested})
        return context._replace(local={**local, **lookup.type_parameters(node, context)})


def find(paths: list[StubPath], follow_source: bool = True) -> Iterator[Declaration]:
    """What is declared at each path. With `follow_source`, a module with no stub may re-export from one with."""
    for module, path in paths:
        with contextlib.suppress(RecursionError):
            scope = _scope_of(module) if follow_source else scopes.of_stub(module)
            if scope and (found := _find(scope, path, _MAX_HOPS, set())):
                yield found


def is_bound(node: Any, has_receiver: bool) -> bool:
    decorators = scopes.decorators(node)
    return "classmethod" in decorators or (has_receiver and "staticmethod" not in decorators)


def parameters(node: Any) -> list[tuple[ast.arg, str, Any]]:
    """Each parameter of a function with its kind and its default."""
    listed = node.args
    positional = [(each, forms.POSITIONAL_ONLY) for each in listed.posonlyargs]
    positional += [(each, forms.EITHER) for each in listed.args]
    padded = [None] * (len(positional) - len(listed.defaults)) + listed.defaults
    rows = [(each, kind, default) for (each, kind), default in zip(positional, padded)]
    rows += [(listed.vararg, forms.VAR_POSITIONAL, None)] if listed.vararg else []
    rows += [(each, forms.KEYWORD_ONLY, default) for each, default in zip(listed.kwonlyargs, listed.kw_defaults)]
    return rows + ([(listed.kwarg, forms.VAR_KEYWORD, None)] if listed.kwarg else [])


def _scope_of(module: str) -> Scope | None:
    if stub := scopes.of_stub(module):
        return stub
    # A `.py` file only shows where a name is re-exported from.
    source = scopes.of_source(module)
    return source and source._replace(definitions={}, assignments={})


def _find(scope: Scope, path: list[str], hops: int, seen: set[object]) -> Declaration | None:
    if not hops or (scope.module, *path) in seen:
        return None
    seen.add((scope.module, *path))
    name, *rest = path
    for candidate, inner_path in _leads(scope, name, rest):
        found = candidate and _find(candidate, inner_path, hops - 1, seen)
        if found:
            return found
    nodes, owner = _nodes(scope, name), None
    for inner in rest:
        if not nodes or not isinstance(nodes[0], ast.ClassDef):
            return None
        owner = nodes[0]
        members = scopes.of_class(owner)
        nodes = _nodes(members, inner)
        if nodes and isinstance(nodes[0], ast.Name):
            nodes = _nodes(members, nodes[0].id)
        for base in [] if nodes else owner.bases:
            found = _find(scope, [*ast.unparse(base).split("[")[0].split("."), inner], hops - 1, seen)
            if found:
                return found
    return Declaration(scope, nodes, owner) if nodes else None


def _nodes(scope: Scope, name: str) -> list[Any]:
    assigned = scope.assignments.get(name)
    return scope.definitions.get(name) or ([assigned] if isinstance(assigned, ast.AnnAssign) else [])


def _leads(scope: Scope, name: str, rest: list[str]) -> Iterator[tuple[Scope | None, list[str]]]:
    """Where else a name is defined: it may be an alias, imported, or a submodule."""
    if name in scope.definitions:
        if isinstance(scope.definitions[name][0], ast.Name):
            yield scope, [scope.definitions[name][0].id, *rest]
    elif name in scope.imports:
        module, original = scope.imports[name]
        if original:
            yield _scope_of(module), [original, *rest]
        if rest:
            yield _scope_of(f"{module}.{original}".rstrip(".")), rest
    else:
        for module in scope.star_imports:
            yield _scope_of(module), [name, *rest]
        if rest:
            yield _scope_of(f"{scope.module}.{name}"), rest


def _form(node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope) -> Form:
    def look_up(name: str) -> object:
        module, original = scope.imports.get(name, (name, "") if name in sys.modules else (scope.module, name))
        return vars(sys.modules[module])[original] if original else sys.modules[module]

    described = [
        forms.parameter(
            each.arg,
            kind,
            default_keys.from_source(ast.unparse(default), look_up) if default else None,
            ast.unparse(each.annotation) if each.annotation else None,
        )
        for each, kind, default in parameters(node)
    ]
    return forms.form(described, ast.unparse(node.returns) if node.returns else None, "stub")
