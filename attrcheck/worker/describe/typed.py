"""The parts of a description that only the types check and the behaviour planner need."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from typing import Any

from ..static import annotations_of, has_slot, is_a, names
from . import forms, live, stubs
from .annotations import bare, classes, evaluate, sites, terms
from .annotations.lookup import Context
from .annotations.terms import Term
from .forms import Form
from .instances import Attribute
from .site import Site

# Where `property`, `cached_property` and their look-alikes keep the getter.
_GETTERS = ("fget", "func", "__wrapped__", "wrapped")
_MATCHED_BY_PLACE = ({forms.POSITIONAL_ONLY}, set(forms.KINDS[:2]))


def from_stub(form: Form, declared: stubs.Declaration, has_receiver: bool) -> Form:
    """Give a live signature the types that it lacks: those of its stub, joined over the stub's overloads."""
    found: dict[str, list[Term]] = {}
    for node in declared.functions:
        types = declared.types(node, has_receiver)
        listed = stubs.parameters(node)[stubs.is_bound(node, has_receiver) :]
        for name, stub_name in [("return", "return"), *_matched(form["parameters"], listed)]:
            found.setdefault(name, []).extend([types[stub_name]] if stub_name in types else [])
    stated = {each["name"]: each.get("type") for each in form["parameters"]} | {"return": form.get("return_type")}
    lacking = {name for name, text in stated.items() if text is None or "?" in text}
    return forms.with_types(form, {name: terms.union(each) for name, each in found.items() if each and name in lacking})


def from_docstring(form: Form, site: Site) -> Form:
    context = Context(names(site.owner)[0] if site.owner else site.module, "docstring")
    stated = {each["name"]: each.get("annotation") for each in form["parameters"]} | {"return": form.get("returns")}
    return forms.with_types(form, {name: evaluate.term_of(text, context) for name, text in stated.items() if text})


def of_data(value: Any, site: Site, attribute: Attribute | None = None) -> dict[str, Any]:
    """The type of a property, an attribute or a module's variable, and whether it is deprecated."""
    getter = _getter(value) if site.owner else None
    term = sites.result_of(getter, site.owner) if getter and site.owner else None
    term = term or _declared(site, attribute)
    declared = next(stubs.find(site.stub_paths(), follow_source=False), None)
    term = term or (declared and declared.data_type())
    is_deprecated = (getter and live.is_deprecated(getter)) or (declared and declared.is_deprecated)
    return {**({"type": terms.text(term)} if term else {}), **({"deprecated": True} if is_deprecated else {})}


def of_surface(target: Any, members: dict[str, Any], listed: set[int]) -> dict[str, Any]:
    """The classes that the members' types name, and their possible twins."""
    if is_a(target, type):
        _type_class_valued_fields(target, members)
    mentioned = set().union(*map(terms.classes_in, set(_type_texts(members))))
    if is_a(target, type):
        name = evaluate.class_name(target)
        mentioned |= terms.class_names(evaluate.term_of(target, Context("")))
    else:
        name = target.__name__
    is_deprecated = is_a(target, type) and live.is_deprecated(target)
    namesakes = classes.namesakes(name, mentioned, listed)
    return {
        "classes": classes.table(mentioned.union(namesakes)),
        "namesakes": namesakes,
        "type_format": terms.FORMAT,
        **({"deprecated": True} if is_deprecated else {}),
    }


def forget() -> None:
    for module in (bare, classes, evaluate, sites):
        module.forget()


def _type_class_valued_fields(cls: type, members: dict[str, Any]) -> None:
    """In `factory: type[Base] = Plain`, the member is a class, and its type is still what the annotation says."""
    for name, member in members.items():
        term = sites.of_declared(cls, name) if member["kind"] == "class" else None
        if term and "builtins.type" in terms.class_names(term):
            members[name] = {**member, "type": terms.text(term)}


def _matched(live_parameters: list[dict[str, Any]], listed: list[Any]) -> Iterator[tuple[str, str]]:
    """Each live parameter's name with the stub's for it: the same, else that in its place where names mean nothing."""
    stub_names = {node.arg for node, _, _ in listed}
    for at, each in enumerate(live_parameters):
        if each["name"] in stub_names:
            yield each["name"], each["name"]
        elif each["kind"] in (forms.VAR_POSITIONAL, forms.VAR_KEYWORD):
            yield from ((each["name"], node.arg) for node, kind, _ in listed if kind == each["kind"])
        elif at < len(listed) and {each["kind"], listed[at][1]} in _MATCHED_BY_PLACE:
            yield each["name"], listed[at][0].arg


def _getter(value: Any) -> Any:
    if is_a(value, property):
        return value.fget
    if not has_slot(value, "__get__"):
        return None
    stored = (inspect.getattr_static(value, name, None) for name in _GETTERS)
    return next(filter(inspect.isfunction, stored), None)


def _declared(site: Site, attribute: Attribute | None) -> Term | None:
    if site.cls is None:
        module = sys.modules.get(site.module)
        declared = annotations_of(module) if module else {}
        if site.name not in declared:
            return None
        annotation, context = declared[site.name], Context(site.module)
        return bare.of_data(annotation, evaluate.term_of(annotation, context), site.name, context)
    term = sites.of_declared(site.cls, site.name)
    if term is None and attribute and attribute.function and attribute.line:
        return sites.of_assignment(attribute.function, attribute.owner, site.name, attribute.line)
    return term


def _type_texts(members: dict[str, Any]) -> Iterator[str]:
    for member in members.values():
        if "type" in member:
            yield member["type"]
        for form in (*member.get("signatures", ()), *member.get("overloads", ())):
            if "return_type" in form:
                yield form["return_type"]
            yield from (each["type"] for each in form["parameters"] if "type" in each)
