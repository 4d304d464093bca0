"""From an annotation, as a live object or as source text, to a Term."""

from __future__ import annotations

import ast
import dataclasses
import enum
import functools
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

from ...static import ADDRESS, is_a, names, namespace
from . import lookup, terms
from .lookup import MISSING, Context, Definition, Special
from .terms import ANY, NONE, Term

# Aliases that refer to each other can unfold into a type of any size.
_MAX_STEPS = _MAX_SIZE = 5000
_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")
_QUALIFIERS = ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")
_CONSTANTS = {"Any": ANY, "Self": terms.SELF, "NoReturn": Term("class", "typing.Never")}
# Classes to a type checker, and functions in most versions of Python.
_LOCK_FACTORIES = {id(threading.Lock): "threading.Lock", id(threading.RLock): "threading.RLock"}
# Each class that a Term has named: the live class or NewType, or its Definition.
named_classes: dict[str, Any] = {}
unimported: set[str] = set()  # the modules of those that were read from a file, and not imported
_by_text: dict[tuple[str, int, str, str], tuple[Term, object]] = {}
_by_identity: dict[int, tuple[Term, object]] = {}


class _TooLargeError(Exception):
    pass


def term_of(annotation: object, context: Context) -> Term:
    """Never raises: what cannot be understood is an unresolved Term."""
    key = None
    try:
        if type(annotation) is str and not (context.local and any(name in annotation for name in context.local)):
            key = (context.module, id(context.live), context.kind, annotation)
            if key in _by_text:
                return _by_text[key][0]
        term = _Evaluation().of(annotation, context)
        if term.arguments and _size(term) > _MAX_SIZE:
            raise _TooLargeError
    except Exception:
        term = _unresolved(annotation)
    if key:
        _by_text[key] = (term, context.live)  # Holding the globals keeps their id from being reused.
    return term


def class_name(cls: type) -> str:
    """The standard library's classes go by their public module, since their private ones change between versions."""
    module, name = names(cls)
    public = module.partition(".")[0].lstrip("_")
    if public != module and public in sys.modules and lookup.is_standard(public):
        module = public if vars(sys.modules[public]).get(name) is cls else module
    return f"{module}.{name}"


def forget() -> None:
    for memo in (named_classes, unimported, _by_text, _by_identity):
        memo.clear()
    for cached in (_parse, _size):
        cached.cache_clear()
    terms.forget()
    lookup.forget()


@functools.cache
def _parse(text: str) -> ast.expr:
    # The brackets admit line breaks, and the comma the star of `*args: *Ts`.
    items: list[ast.expr] = ast.parse(f"({text.strip()}\n,)", mode="eval").body.elts  # type: ignore[attr-defined]
    [node] = items
    return node


@functools.cache
def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.arguments))


def _unresolved(value: Any) -> Term:
    if is_a(value, ast.AST):
        return terms.unresolved(ast.unparse(value))
    try:
        return terms.unresolved(value if type(value) is str else ADDRESS.sub("", repr(value)))
    except Exception:
        return terms.unresolved(type(value).__name__)


def _special_name(value: Any) -> str | None:
    if type(value) is Special:
        return value.name
    module, name = names(value if is_a(value, type) else type(value))
    if module not in lookup.TYPING_MODULES:
        return None
    if not is_a(value, type):
        name = "" if hasattr(value, "__origin__") else getattr(value, "_name", None) or getattr(value, "__name__", "")
    return name if name in lookup.SPECIAL_FORMS else None


def _literal(value: Any) -> Term:
    if is_a(value, enum.Enum):
        return Term("literal", f"{type(value).__name__}.{value.name}", (_class(class_name(type(value)), type(value)),))
    return NONE if value is None else Term("literal", repr(value))


def _class(name: str, definition: Any) -> Term:
    named_classes[name] = definition
    return Term("class", name)


class _Evaluation:
    """The work on one annotation."""

    def __init__(self) -> None:
        self._unfolding: set[object] = set()
        self._steps = 0
        self._names_looked_up = 0

    def of(self, value: Any, context: Context) -> Term:
        if known := _by_identity.get(id(value)):
            return known[0]
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise _TooLargeError
        if type(value) is str:
            return self._of_text(value, context)
        if is_a(value, ast.AST):
            return self._of_node(value, context)
        before = self._names_looked_up
        term = self._of_object(value, context)
        # `typing` shares one `List["Cursor"]` between modules, in which it means different things.
        if self._names_looked_up == before:
            _by_identity[id(value)] = (term, value)
        return term

    def _of_text(self, text: str, context: Context) -> Term:
        is_quoted_part = self._steps > 1
        term = self.of(_parse(text), context)
        # The quotes may be those of an alias from another module, whose names this one lacks.
        if is_quoted_part and terms.has_unresolved(term) and (home := lookup.home_of_quoted(context, text)):
            return self.of(_parse(text), Context(home))
        return term

    def _of_node(self, node: Any, context: Context) -> Term:
        if isinstance(node, ast.Constant):
            return self.of(node.value, context)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return terms.union([self.of(node.left, context), self.of(node.right, context)])
        if isinstance(node, ast.Starred):
            return Term("class", "typing.Unpack", (self.of(node.value, context),))
        if isinstance(node, ast.Subscript):
            items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            term = self._subscripted(self._referent(node.value, context), items, context, node.value)
        elif (value := self._referent(node, context)) is not MISSING:
            term = self._once(node, "", lambda: self.of(value, context))
        elif isinstance(node, ast.Attribute) and node.attr in ("args", "kwargs"):
            term = self.of(node.value, context)
            term = Term("variable", f"{term.name}.{node.attr}") if term.kind == "variable" else terms.unresolved("")
        else:
            return _unresolved(node)
        return _unresolved(node) if term.kind == "unresolved" else term

    def _referent(self, node: Any, context: Context) -> Any:
        self._names_looked_up += 1
        if isinstance(node, ast.Attribute):
            return lookup.attribute_of(self._referent(node.value, context), node.attr)
        return lookup.name_in(context, node.id) if isinstance(node, ast.Name) else MISSING

    def _once(self, key: object, name: str, unfold: Callable[[], Term]) -> Term:
        """Unfold an alias, leaving its mentions of itself unresolved."""
        if key in self._unfolding:
            self._names_looked_up += 1
            return terms.unresolved(name)
        self._unfolding.add(key)
        try:
            return unfold()
        finally:
            self._unfolding.remove(key)

    def _of_object(self, value: Any, context: Context) -> Term:
        if value is None or value is ...:
            return NONE if value is None else terms.ELLIPSIS
        if special := _special_name(value):
            is_bare = special in _QUALIFIERS or special in ("Literal", "Optional", "Union")
            return terms.unresolved(special) if is_bare else _CONSTANTS.get(special, Term("class", f"typing.{special}"))
        if type(value) is Definition:
            self._names_looked_up += 1
            return self._once(value.node, value.name, lambda: self._of_definition(value))
        if name := _LOCK_FACTORIES.get(id(value)):
            return Term("class", name)
        if is_a(value, type):
            return self._of_class(value, context)
        if is_a(value, dataclasses.InitVar):
            return self.of(value.type, context)
        module, kind = names(type(value))
        if module in (*lookup.TYPING_MODULES, "annotationlib", "collections.abc", "types") or kind == "function":
            return self._of_construct(value, kind, context)
        return _unresolved(value)

    def _of_class(self, cls: type, context: Context) -> Term:
        # pydantic makes a class of its own for each `Page[Item]`.
        generic = namespace(cls).get("__pydantic_generic_metadata__")
        if isinstance(generic, dict) and generic.get("origin"):
            return self._subscripted(generic["origin"], generic["args"], context)
        return self._with_defaults(_class(class_name(cls), cls), cls)

    def _with_defaults(self, term: Term, cls: type) -> Term:
        """Fill in the arguments that the class's type variables have defaults for (PEP 696)."""
        parameters = namespace(cls).get("__parameters__")
        for variable in parameters[len(term.arguments) :] if type(parameters) is tuple else ():
            if not getattr(variable, "has_default", bool)():
                break
            default = functools.partial(self.of, variable.__default__, Context(names(cls)[0]))
            term = term._replace(arguments=(*term.arguments, self._once(id(variable), variable.__name__, default)))
        return term

    def _of_construct(self, value: Any, kind: str, context: Context) -> Term:
        """An object that `typing` made."""
        if kind == "ForwardRef":
            home = getattr(value, "__forward_module__", None)
            self._names_looked_up += 1
            return self.of(value.__forward_arg__, Context(home) if isinstance(home, str) else context)
        if kind in _VARIABLES or kind == "TypeAliasType":
            return self._once(id(value), value.__name__, lambda: self._of_named(value, kind, context))
        if kind in ("ParamSpecArgs", "ParamSpecKwargs"):
            return Term("variable", f"{value.__origin__.__name__}.{kind.removeprefix('ParamSpec').lower()}")
        if kind in ("UnionType", "Union"):
            return terms.union(self.of(each, context) for each in value.__args__)
        if kind in ("NewType", "function") and hasattr(value, "__supertype__"):
            # Python 3.9 does not record a NewType's module, so it is left out on every version.
            return _class(f"typing.NewType.{value.__name__}", value)
        if not hasattr(value, "__origin__"):
            return _unresolved(value)
        if kind == "_AnnotatedAlias" or not hasattr(value, "__args__"):
            return self.of(value.__origin__, context)
        return self._subscripted(value.__origin__, value.__args__, context)

    def _of_named(self, value: Any, kind: str, context: Context) -> Term:
        """A type variable or a `type` alias. Their parts are evaluated late, and may name what was never imported."""
        module = getattr(value, "__module__", None)
        if module != context.module and module in sys.modules and module not in lookup.TYPING_MODULES:
            context = Context(module)
        try:
            if kind == "TypeAliasType":
                return self.of(value.__value__, context)
            bound = getattr(value, "__bound__", None)
            limits = getattr(value, "__constraints__", ()) or ([] if bound in (None, type(None)) else [bound])
        except (NameError, AttributeError) as error:
            defined = lookup.in_source(context.module, value.__name__)
            if type(defined) is Definition:
                return self.of(defined, context)
            if kind == "TypeAliasType":
                return terms.unresolved(value.__name__)
            # All that is known of the bound is the name that it lacks.
            return Term("variable", value.__name__, (terms.unresolved(getattr(error, "name", None) or str(error)),))
        return self._variable(value.__name__, limits, context)

    def _variable(self, name: str, limits: Sequence[Any], context: Context) -> Term:
        return Term("variable", name, (terms.union(self.of(each, context) for each in limits),) if limits else ())

    def _of_definition(self, definition: Definition) -> Term:
        context, name, node = definition
        if isinstance(node, ast.ClassDef):
            if context.module not in sys.modules:
                unimported.add(context.module)
            return _class(f"{context.module}.{name}", definition)
        if type(node).__name__ in _VARIABLES:
            bound = getattr(node, "bound", None)
            return self._variable(name, getattr(bound, "elts", [bound] if bound else []), context)
        value = node.value
        if isinstance(node, ast.AnnAssign) and not (value and ast.unparse(node.annotation).endswith("TypeAlias")):
            return terms.unresolved(name)
        if isinstance(value, ast.Call):
            maker = ast.unparse(value.func).rpartition(".")[2].lstrip("_")
            if maker in _VARIABLES:
                bounds = [each.value for each in value.keywords if each.arg == "bound"]
                return self._variable(name, value.args[1:] or bounds, context)
            if maker == "NewType":
                return _class(f"typing.NewType.{name}", definition)
            value = value.args[1] if maker == "TypeAliasType" else value
        return self.of(value, context._replace(local=lookup.type_parameters(node, context)))

    def _subscripted(self, head: Any, items: Sequence[Any], context: Context, spelt: Any = None) -> Term:
        special = _special_name(head)
        if special == "Literal":
            return terms.union(self._of_literal(each, context) if spelt else _literal(each) for each in items)
        if special in _QUALIFIERS or head is dataclasses.InitVar:
            return self.of(items[0], context)
        if head is MISSING:
            return terms.unresolved("")
        arguments = self._arguments(items, context)
        if special in ("Union", "Optional"):
            return terms.union([*arguments, *[NONE] * (special == "Optional")])
        base = self._once((id(head), "[]"), "", lambda: self.of(head, context))
        if base.kind == "class" and (is_a(head, type) or not base.arguments):
            term = base._replace(arguments=arguments or (terms.NO_ITEMS,))
            return self._with_defaults(term, head) if is_a(head, type) else term
        return terms.substitute(base, dict(zip(self._alias_parameters(head, base), arguments)))

    def _alias_parameters(self, alias: Any, meaning: Term) -> list[str]:
        """The names of a generic alias's variables, in the order in which it takes arguments."""
        if type(alias) is not Definition:
            declared = getattr(alias, "__type_params__", None) or getattr(alias, "__parameters__", ())
            return [each.__name__ for each in declared if hasattr(each, "__name__")] or terms.variable_names(meaning)
        source = ast.unparse(alias.node).replace("[", " ").replace("]", " ").replace(",", " ").split()
        return sorted(terms.variable_names(meaning), key=[*source, *terms.variable_names(meaning)].index)

    def _arguments(self, items: Sequence[Any], context: Context) -> tuple[Term, ...]:
        """The parameter list of a `Callable` is spliced in, before its result."""
        found: list[Term] = []
        for item in items:
            if is_a(item, ast.List, ast.Tuple, list, tuple) and type(item) is not Definition:
                found += self._arguments(getattr(item, "elts", item), context)
            else:
                term = self.of(item, context)
                found += term.arguments if term.name == "typing.Concatenate" else [term]
        return tuple(found)

    def _of_literal(self, node: Any, context: Context) -> Term:
        try:
            return _literal(ast.literal_eval(node))
        except ValueError:
            holder = self._referent(node.value, context) if isinstance(node, ast.Attribute) else MISSING
        if is_a(holder, enum.EnumMeta) and node.attr in holder.__members__:
            return _literal(holder[node.attr])
        if type(holder) is Definition and isinstance(holder.node, ast.ClassDef):
            return Term("literal", f"{holder.node.name}.{node.attr}", (self.of(holder, context),))
        return self.of(node, context)
