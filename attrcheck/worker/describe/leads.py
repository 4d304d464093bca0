"""Members that lead from a pair to other twins, as `client.indices` leads to two more clients."""

from __future__ import annotations

import contextlib
import difflib
import functools
import linecache
import re
from types import ModuleType
from typing import Any

from ..static import annotations_of, full_name, is_a, is_public, mro, names, namespace, python_layers
from .annotations import evaluate, terms
from .annotations.lookup import Context
from .instances import Attribute, instance_attributes

_LEAST_LIKENESS = 0.6


def between(left: Any, right: Any) -> list[list[str]]:
    """Return each such member with the two classes that it gives."""
    twins = (left, right)
    stored = [_stored(twin) for twin in twins]
    packages = tuple(_module_of(twin).partition(".")[0] + "." for twin in twins)
    known = {full_name(base) for twin in twins if is_a(twin, type) for base in mro(twin)}

    def own_classes(value: Any) -> set[str]:
        return {each for each in _given(value) if each.startswith(packages)} - known

    found = []
    for name in sorted(filter(is_public, stored[0].keys() & stored[1].keys())):
        if stored[0][name] is stored[1][name] or name.startswith("_"):
            continue
        with contextlib.suppress(Exception):
            one = own_classes(stored[0][name])
            other = own_classes(stored[1][name]) if one else one
            alike = [[a, b] for a in sorted(one - other) for b in sorted(other - one) if _are_alike(a, b)]
            found += [[name, *classes] for classes in alike[:1]]
    return found


def _module_of(twin: Any) -> str:
    return names(twin)[0] if is_a(twin, type) else str(twin.__name__)


def _stored(twin: Any) -> dict[str, Any]:
    if not is_a(twin, type):
        return dict(vars(twin))
    on_class = {name: value for base in reversed(mro(twin)) for name, value in namespace(base).items()}
    return {**on_class, **instance_attributes(twin)}


def _given(value: Any) -> set[str]:
    """The dotted names of the classes that a member is, holds or returns."""
    if is_a(value, type):
        return {full_name(value)}
    if is_a(value, Attribute):
        return _assigned(value) or _named(value.annotation, names(value.owner)[0])
    getter = value.fget if is_a(value, property) else value.func if is_a(value, functools.cached_property) else value
    for function in python_layers(getter)[-1:]:
        return _named(annotations_of(function).get("return"), function.__globals__["__name__"]) or _made(function)
    return set()


def _named(annotation: object, module: str) -> set[str]:
    return terms.class_names(evaluate.term_of(annotation, Context(module))) if annotation else set()


def _assigned(attribute: Attribute) -> set[str]:
    if not attribute.function or not attribute.line:
        return set()
    line = linecache.getline(attribute.function.__code__.co_filename, attribute.line)
    called = re.search(r"= ([\w.]+)\(", line)
    first, *rest = called[1].split(".") if called else [""]
    value: Any = python_layers(attribute.function)[0].__globals__.get(first)
    for part in rest:
        value = vars(value).get(part) if is_a(value, ModuleType) else None
    return {full_name(value)} if is_a(value, type) else set()


def _made(function: Any) -> set[str]:
    """The classes that a function with no annotation names, apart from exceptions."""
    values = (function.__globals__.get(name) for name in function.__code__.co_names)
    return {full_name(value) for value in values if is_a(value, type) and not issubclass(value, BaseException)}


def _are_alike(one: str, other: str) -> bool:
    short = [re.sub("a?sync", "", each.rpartition(".")[2].lower()) for each in (one, other)]
    return difflib.SequenceMatcher(None, short[0], short[1]).ratio() >= _LEAST_LIKENESS
