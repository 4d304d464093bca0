"""What typeshed's stubs say of the standard library's classes, which show neither their variables nor all their bases.

The stubs are read when a comparison first needs one.
"""

import _collections_abc
import ast
import collections.abc
import functools
import sys
import types
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from attrcheck.model.surface import ClassFacts, Type
from attrcheck.rules.types import normal

if TYPE_CHECKING:
    import typeshed_client

_UNKNOWN = Type("unresolved")
_SPECIAL_FORMS = {"Any": normal.ANY, "Self": normal.SELF, "LiteralString": Type("class", "builtins.str")}
_NOT_BASES = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")
# Classes such as `builtins.mappingproxy`, which cannot be imported by their own names.
_IMPORTABLE_AS = {
    f"{cls.__module__}.{cls.__qualname__}": f"{module.__name__}.{name}"
    for module in (_collections_abc, types)
    for name, cls in vars(module).items()
    if isinstance(cls, type) and cls.__module__ == "builtins"
}


class Method(NamedTuple):
    result: Type
    takes_variables: bool = False


class _Definition(NamedTuple):
    module: str
    name: str
    node: Any


@functools.cache
def facts(name: str) -> ClassFacts | None:
    """None for a class that is not the standard library's."""
    if not (defined := _class_named(name)):
        return None
    module, written = defined.module, defined.node.bases
    bases = [_type(module, each) for each in written]
    listing = [node for node, base in zip(written, bases, strict=True) if base.name in _NOT_BASES and base.arguments]
    variables = {each.name: each for node in listing or written for each in _variables(module, node)}
    defaults = ((each.module, _keywords(each).get("default")) for each in variables.values())
    return ClassFacts(
        tuple(base for base in bases if base.kind == "class" and base.name not in _NOT_BASES),
        tuple((name, _variance(each)) for name, each in variables.items()),
        is_structural=any(base.name == "typing.Protocol" for base in bases),
        defaults=tuple(_type(home, node) for home, node in defaults if node),
    )


@functools.cache
def members(name: str) -> dict[str, Method | None] | None:
    """Those that a class defines itself, with None for one that it sets to None. None if typeshed lacks the class."""
    if not (defined := _class_named(name)):
        return None
    listed = _resolver().get_module(_path(defined.module)).names[defined.name].child_nodes or {}
    return {key: _method(defined.module, each.ast) for key, each in listed.items() if key != "__slots__"}


@functools.cache
def lookup_order(name: str) -> list[str]:
    """The class and its bases, depth first, with each base after all that derive from it."""
    found = [name, *(each for base in (facts(name) or ClassFacts()).bases for each in lookup_order(base.name))]
    return list(dict.fromkeys(reversed(found)))[::-1]


@functools.cache
def _resolver() -> "typeshed_client.Resolver":
    import typeshed_client

    return typeshed_client.Resolver(typeshed_client.get_search_context(search_path=[]))


def _path(module: str) -> "typeshed_client.ModulePath":
    import typeshed_client

    return typeshed_client.ModulePath(tuple(module.split(".")))


def _class_named(name: str) -> _Definition | None:
    module, _, last = _IMPORTABLE_AS.get(name, name).rpartition(".")
    if module.partition(".")[0] not in sys.stdlib_module_names or not module.replace(".", "_").isidentifier():
        return None
    found = _find(module, last)
    return found if isinstance(found, _Definition) and isinstance(found.node, ast.ClassDef) else None


def _find(module: str, name: str) -> _Definition | str | None:
    """The definition of a name that a module has, or the name of the module that it stands for."""
    import typeshed_client

    found = _resolver().get_name(_path(module), name)
    if isinstance(found, typeshed_client.ImportedInfo):
        # The library names the module that was imported from, which may itself have imported the name.
        return _find(".".join(found.source_module), found.info.name)
    if not isinstance(found, typeshed_client.NameInfo):
        return ".".join(found) if found else None
    if isinstance(found.ast, ast.Assign) and isinstance(found.ast.value, ast.Name | ast.Attribute):
        return _referent(module, found.ast.value)
    return _Definition(module, name, found.ast)


def _referent(module: str, node: ast.AST) -> _Definition | str | None:
    if isinstance(node, ast.Attribute):
        holder = _referent(module, node.value)
        return _find(holder, node.attr) if isinstance(holder, str) else None
    return _find(module, node.id) or _find("builtins", node.id) if isinstance(node, ast.Name) else None


def _live_name(defined: _Definition) -> str:
    """The name that the worker gives the class: that in the top-level module, where this exports it."""
    if defined.module in ("typing", "_collections_abc"):
        name = defined.name.removeprefix("Abstract")
        if name in vars(collections.abc):
            return f"collections.abc.{name}"
    public = defined.module.partition(".")[0].lstrip("_")
    return f"{public if _find(public, defined.name) == defined else defined.module}.{defined.name}"


def _type(module: str, node: ast.AST | None) -> Type:
    if isinstance(node, ast.Constant):
        return normal.NONE if node.value is None else normal.ELLIPSIS
    if isinstance(node, ast.BinOp):
        return normal.union(_type(module, each) for each in (node.left, node.right))
    if isinstance(node, ast.Subscript):
        head = _type(module, node.value)
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return head._replace(arguments=tuple(_type(module, each) for each in items)) if head.kind == "class" else head
    found = node and _referent(module, node)
    if not isinstance(found, _Definition):
        return _UNKNOWN
    if found.module in ("typing", "typing_extensions"):
        if found.name in _SPECIAL_FORMS:
            return _SPECIAL_FORMS[found.name]
        if found.name in ("Generic", "Protocol"):
            return Type("class", f"typing.{found.name}")
    if isinstance(found.node, ast.ClassDef):
        return Type("class", _live_name(found))
    return Type("variable", found.name) if _is_variable(found) else _UNKNOWN


def _is_variable(defined: _Definition) -> bool:
    value = getattr(defined.node, "value", None)
    return isinstance(value, ast.Call) and ast.unparse(value.func).endswith(("TypeVar", "ParamSpec"))


def _variables(module: str, node: ast.AST) -> Iterator[_Definition]:
    """Yield them in the order in which they are written."""
    found = _referent(module, node)
    if isinstance(found, _Definition) and _is_variable(found):
        yield found
    for child in () if found else ast.iter_child_nodes(node):
        yield from _variables(module, child)


def _keywords(variable: _Definition) -> dict[str | None, ast.expr]:
    return {each.arg: each.value for each in variable.node.value.keywords}


def _variance(variable: _Definition) -> str:
    return next((way for way in ("covariant", "contravariant") if way in _keywords(variable)), "invariant")


def _method(module: str, node: Any) -> Method | None:
    if overloads := getattr(node, "definitions", None):
        methods = {_method(module, each) for each in overloads}
        return methods.pop() if len(methods) == 1 else Method(_UNKNOWN)
    if isinstance(node, ast.FunctionDef):
        return Method(_type(module, node.returns), any(_variables(module, node.args)))
    is_unset = isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "ClassVar[None]"
    return None if is_unset else Method(_UNKNOWN)
