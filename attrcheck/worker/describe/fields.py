"""Constructors that a library makes from a class's fields: those of dataclasses, attrs, pydantic and their like."""

from __future__ import annotations

import contextlib
import inspect
from types import FunctionType
from typing import Any

from ..static import class_attribute, has_slot, is_a, mro, namespace, python_layers
from . import default_keys, forms, keywords, live
from .annotations import sites, terms
from .forms import Form
from .inference import Instance, Live
from .site import Site

# pydantic's names for its table of fields, the newest first.
_MODEL_FIELDS = ("__pydantic_fields__", "model_fields", "__fields__")
_PLACEHOLDERS = ("<factory>", "NOTHING", "_Nothing.NOTHING")


def completed(cls: type, form: Form, site: Site) -> Form:
    """A constructor's form with the fields that its `**data` hides, and the defaults that factories make."""
    kinds = [each["kind"] for each in form["parameters"]]
    if kinds in ([], [forms.VAR_POSITIONAL, forms.VAR_KEYWORD]):
        form = _stated_by_class(cls, site) or form
    elif kinds[-1] == forms.VAR_KEYWORD and _model_fields(cls):
        *named, rest = form["parameters"]
        listed = _as_passed_on(cls, _model_parameters(cls, site)).items()
        added = [each for name, each in listed if all(name != other["name"] for other in form["parameters"])]
        form = {**form, "parameters": [*named, *added, rest]}
    if not any(map(_has_placeholder, form["parameters"])):
        return form
    factories = _factories(cls)
    parameters = [
        {**each, "default": default_keys.from_factory(factories.get(each["name"]))} if _has_placeholder(each) else each
        for each in form["parameters"]
    ]
    return {**form, "parameters": parameters}


def _has_placeholder(parameter: dict[str, Any]) -> bool:
    return parameter.get("default", {}).get("text") in _PLACEHOLDERS


def _stated_by_class(cls: type, site: Site) -> Form | None:
    is_stated = class_attribute(cls, "__signature__") is not None or has_slot(cls, "__signature__")
    with contextlib.suppress(Exception):
        if is_stated and is_a(cls.__signature__, inspect.Signature):  # type: ignore[attr-defined]
            return live.signature(cls, site)
    return None


def _model_fields(cls: type) -> dict[str, Any]:
    tables = (namespace(base).get(name) for base in mro(cls) for name in _MODEL_FIELDS)
    found = next((each for each in tables if type(each) is dict), {})
    return {name: field for name, field in found.items() if has_slot(field, "get_default")}


def _as_passed_on(cls: type, listed: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """The fields as a caller meets them. One that a subclass's `__init__` may supply has no default that is known."""
    stack = python_layers(class_attribute(cls, "__init__"))
    if not stack or _is_the_librarys(stack[-1]):
        return listed
    fate = keywords.of(Live(class_attribute(cls, "__init__"), Instance(cls)))
    if not fate.lost_in:
        return {}  # Its keywords never reach the library.
    is_known = all(map(_is_the_librarys, fate.lost_in)) and not fate.is_updated
    return {
        name: each if is_known and name not in fate.edited else {**each, "default": {"text": "...", "key": None}}
        for name, each in listed.items()
    }


def _is_the_librarys(function: Any) -> bool:
    return type(function) is FunctionType and function.__module__.partition(".")[0] == "pydantic"


def _model_parameters(cls: type, site: Site) -> dict[str, dict[str, Any]]:
    found = {}
    for name, field in _model_fields(cls).items():
        is_required = field.is_required() if has_slot(field, "is_required") else field.required
        default = None if is_required else default_keys.from_value(field.default)
        if field.default_factory:
            default = default_keys.from_factory(field.default_factory)
        keyword = _keyword(name, field)
        found[keyword] = forms.parameter(keyword, forms.KEYWORD_ONLY, default)
        if site.with_types and (term := sites.of_declared(cls, name)):
            found[keyword]["type"] = terms.text(term)
    return found


def _keyword(name: str, field: Any) -> str:
    aliases = (getattr(field, each, None) for each in ("validation_alias", "alias"))
    return next((each for each in aliases if isinstance(each, str) and each.isidentifier()), name)


def _factories(cls: type) -> dict[str, Any]:
    found = {}
    for name, field in (class_attribute(cls, "__dataclass_fields__") or {}).items():
        found[name] = field.default_factory
    for field in class_attribute(cls, "__attrs_attrs__") or ():
        found[getattr(field, "alias", None) or field.name.lstrip("_")] = getattr(field.default, "factory", None)
    for name, field in _model_fields(cls).items():
        found[_keyword(name, field)] = field.default_factory
    return found
