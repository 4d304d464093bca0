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
from . import aliases, lookup, terms
from .lookup import MISSING, VARIABLES, Context, Definition, Special
from .terms import ANY, NONE, Term

# Aliases that refer to each other can unfold into a type of any size.
_MAX_STEPS = _MAX_SIZE = 5000
_QUALIFIERS = ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")
_CONSTANTS = {"Any": ANY, "Self": terms.SELF, "NoReturn": Term("class", "typing.Never")}
# Classes to a type checker, and functions in most versions of Python.
_LOCK_FACTORIES = {id(threading.Lock): "threading.Lock", id(threading.RLock): "threading.RLock"}
# As an argument, the class of `...` is not the `...` of `tuple[int, ...]`.
_ELLIPSIS_TYPE = Term("class", "types.EllipsisType")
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


def _is_ellipsis(item: Any) -> bool:
    return item is ... or (is_a(item, ast.Constant) and item.value is ...)


def _has_default(variable: Any) -> bool:
    return bool(getattr(variable, "has_default", bool)())


def _changes_arguments(variable: Any) -> bool:
    """Whether a class with this variable may have other arguments than those that are written."""
    return _has_default(variable) or type(variable).__name__ == "ParamSpec"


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
        if isinstance(node, (ast.List, ast.Tuple)):
            return self._parameter_list(node.elts, context)
        if isinstance(node, ast.Starred):
            return terms.unpacked(self.of(node.value, context))
        if isinstance(node, ast.Subscript):
            items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            term = self._subscripted(self._referent(node.value, context), items, context, node.value)
        elif (value := self._referent(node, context)) is not MISSING:
            term = self._once(node, "", lambda: self._of_referent(value, context))
        elif isinstance(node, ast.Attribute) and node.attr in ("args", "kwargs"):
            term = self.of(node.value, context)
            term = Term("variable", f"{term.name}.{node.attr}") if term.kind == "variable" else terms.unresolved("")
        else:
            return _unresolved(node)
        return _unresolved(node) if term.kind == "unresolved" else term

    def _of_referent(self, value: Any, context: Context) -> Term:
        return self._of_alias(value, (), context) if aliases.is_alias(value) else self.of(value, context)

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
        if type(value) in (list, tuple):
            return self._parameter_list(value, context)
        if aliases.is_alias(value) and not lookup.is_subscripted(value):
            return self._of_alias(value, (), context)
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
        return self._completed(_class(class_name(cls), cls), cls)

    def _completed(self, term: Term, cls: type) -> Term:
        parameters = namespace(cls).get("__parameters__")
        if type(parameters) is not tuple or not any(map(_changes_arguments, parameters)):
            return term
        return terms.completed(term, [self.of(each, Context(names(cls)[0])) for each in parameters])

    def _of_construct(self, value: Any, kind: str, context: Context) -> Term:
        """An object that `typing` made."""
        if kind == "ForwardRef":
            home = getattr(value, "__forward_module__", None)
            self._names_looked_up += 1
            return self.of(value.__forward_arg__, Context(home) if isinstance(home, str) else context)
        if kind in VARIABLES:
            return self._once(id(value), value.__name__, lambda: self._of_variable(value, kind, context))
        if kind in ("ParamSpecArgs", "ParamSpecKwargs"):
            return Term("variable", f"{value.__origin__.__name__}.{kind.removeprefix('ParamSpec').lower()}")
        if kind in ("UnionType", "Union"):
            return terms.union(self.of(each, context) for each in value.__args__)
        if kind in ("NewType", "function") and hasattr(value, "__supertype__"):
            return self._of_new_type(value.__name__, value.__supertype__, value, context)
        if not hasattr(value, "__origin__"):
            return _unresolved(value)
        if kind == "_AnnotatedAlias" or not hasattr(value, "__args__"):
            return self.of(value.__origin__, context)
        term = self._subscripted(value.__origin__, value.__args__, context)
        # Any other alias would hand the question on to its class.
        return terms.unpacked(term) if kind == "GenericAlias" and getattr(value, "__unpacked__", 0) is True else term

    def _of_new_type(self, name: str, supertype: Any, definition: Any, context: Context) -> Term:
        """Python 3.9 does not record a NewType's module, so on every version its base tells it from a namesake."""
        base = self.of(supertype, context)
        base_name = base.name.rpartition(".")[2] if base.kind == "class" else "object"
        return _class(f"typing.NewType.{base_name}.{name}", definition)

    def _of_variable(self, value: Any, kind: str, context: Context) -> Term:
        """Its parts are evaluated late, and may name what was never imported."""
        context = lookup.at_home(value, context)
        try:
            bound = getattr(value, "__bound__", None)
            limits = getattr(value, "__constraints__", ()) or ([] if bound in (None, type(None)) else [bound])
        except (NameError, AttributeError) as error:
            defined = lookup.in_source(context.module, value.__name__)
            if type(defined) is Definition:
                return self.of(defined, context)
            # All that is known of the bound is the name that it lacks.
            return Term("variable", value.__name__, (terms.unresolved(getattr(error, "name", None) or str(error)),))
        try:
            default = [value.__default__] if _has_default(value) else []
        except (NameError, AttributeError) as error:
            default = [getattr(error, "name", None) or value.__name__]
        return self._variable(kind, value.__name__, limits, default, context)

    def _variable(self, kind: str, name: str, limits: Sequence[Any], default: Sequence[Any], context: Context) -> Term:
        """`limits` are its bound or its constraints, and `default` has one item or none."""
        arguments = [terms.ELLIPSIS] if kind == "ParamSpec" else sorted(self.of(each, context) for each in limits)
        defaults = tuple(self.of(each, context) for each in default)
        return Term("variable", name, tuple(arguments), kind == "TypeVarTuple", defaults)

    def _of_definition(self, definition: Definition) -> Term:
        """A class, a type variable or a NewType."""
        context, name, node = definition
        if isinstance(node, ast.ClassDef):
            if context.module not in sys.modules:
                unimported.add(context.module)
            return _class(f"{context.module}.{name}", definition)
        if (kind := type(node).__name__) in VARIABLES:
            bound, default = getattr(node, "bound", None), getattr(node, "default_value", None)
            limits = getattr(bound, "elts", [bound] if bound else [])
            return self._variable(kind, name, limits, [default] if default else [], context)
        call = node.value
        if lookup.maker(node) == "NewType":
            return self._of_new_type(name, call.args[1], definition, context)
        bound, default = ([each.value for each in call.keywords if each.arg == key] for key in ("bound", "default"))
        return self._variable(lookup.maker(node), name, call.args[1:] or bound, default, context)

    def _subscripted(self, head: Any, items: Sequence[Any], context: Context, spelt: Any = None) -> Term:
        special = _special_name(head)
        if special == "Literal":
            return terms.union(self._of_literal(each, context) if spelt else _literal(each) for each in items)
        if special in _QUALIFIERS or head is dataclasses.InitVar:
            return self.of(items[0], context)
        if head is MISSING:
            return terms.unresolved("")
        if special in ("Union", "Optional"):
            return terms.union([*(self.of(each, context) for each in items), *[NONE] * (special == "Optional")])
        return self._with_arguments(head, self._arguments(items, context) or (terms.NO_ITEMS,), context)

    def _with_arguments(self, head: Any, arguments: Sequence[Term], context: Context) -> Term:
        if aliases.is_alias(head):
            return self._of_alias(head, arguments, context)
        base = self._once((id(head), "[]"), "", lambda: self.of(head, context))
        if base.kind != "class":
            return base
        # Before Python 3.11, the argument of `tuple[()]` is an empty tuple.
        if base.name == terms.TUPLE and arguments[0].name == terms.PARAMETERS:
            arguments = (terms.NO_ITEMS,)
        term = terms.applied(base, arguments)
        return self._completed(term, head) if is_a(head, type) else term

    def _of_alias(self, alias: Any, arguments: Sequence[Term], context: Context) -> Term:
        """What an alias stands for, with these arguments or with none."""

        def unfold() -> Term:
            written, declared, home = aliases.parts(alias, context)
            if declared is None and isinstance(written, (ast.Name, ast.Attribute)) and arguments:
                return self._with_arguments(self._referent(written, home), arguments, home)  # only another name
            meaning = self.of(written, home)
            if declared is None and meaning.kind == "variable":
                return meaning
            variables = [self.of(each, home) for each in declared or ()]
            if declared is None:
                variables = aliases.variables_in_order(meaning, written)
            return terms.substitute(meaning, terms.bind(variables, arguments)) if variables else meaning

        if type(alias) is Definition:
            self._names_looked_up += 1
            return self._once(alias.node, alias.name, unfold)
        return self._once((id(alias), "alias"), getattr(alias, "__name__", ""), unfold)

    def _arguments(self, items: Sequence[Any], context: Context) -> tuple[Term, ...]:
        found = [self.of(each, context) for each in items]
        return tuple(
            _ELLIPSIS_TYPE if term == terms.ELLIPSIS and not _is_ellipsis(item) else term
            for item, term in zip(items, found)
        )

    def _parameter_list(self, items: Sequence[Any], context: Context) -> Term:
        return terms.applied(Term("class", terms.PARAMETERS), self._arguments(items, context))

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
