"""Call forms that a live object states: its own signature, and its `typing.overload` declarations."""

from __future__ import annotations

import contextlib
import inspect
import sys
import typing
from types import FunctionType, MethodType, WrapperDescriptorType
from typing import Any

from ..static import ADDRESS, VARIADIC, is_a, layers, namespace, python_layers
from . import bodies, c_methods, default_keys, forms
from .annotations import sites
from .forms import Form
from .site import UNTYPED, Site

_recorded_overloads: dict[tuple[str, str], dict[int, Any]] = {}


def record_overloads() -> None:
    """Before 3.11, `typing.overload` forgets what it is given."""
    if sys.version_info < (3, 11):
        original = typing.overload

        def overload(declared: Any) -> Any:
            for function in python_layers(declared)[-1:]:
                key = (function.__module__, function.__qualname__)
                _recorded_overloads.setdefault(key, {})[function.__code__.co_firstlineno] = function
            return original(declared)

        typing.overload = overload


def signature(function: Any, site: Site = UNTYPED, has_receiver: bool = False) -> Form | None:
    """With `has_receiver`, the first parameter is left out."""
    try:
        found = _as_called(layers(function))
    except Exception:
        return None
    parameters = [_parameter(each) for each in found.parameters.values()]
    source = "slot" if is_a(function, WrapperDescriptorType) else "live"
    is_all_positional = len(parameters) > 1 and parameters[-1]["kind"] == forms.POSITIONAL_ONLY
    if is_all_positional and c_methods.is_handed_keywords(function):
        source = "unsure-of-keywords"
    form = forms.form(parameters, annotation_text(found.return_annotation), source)
    if site.with_types:
        form = forms.with_types(form, sites.of_signature(found, function, site.owner, has_receiver))
    return forms.without_receiver(form) if has_receiver else form


def is_deprecated(function: Any) -> bool:
    """Whether it is marked as PEP 702 says."""
    if is_a(function, type):
        return "__deprecated__" in namespace(function)
    return any(isinstance(inspect.getattr_static(each, "__deprecated__", None), str) for each in layers(function))


def _stated(function: Any, follow_wrapped: bool = True) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # Annotations are evaluated only now, and may name what is imported under `TYPE_CHECKING` alone.
        for form in (Format.VALUE, Format.STRING):
            with contextlib.suppress(Exception):
                return inspect.signature(function, follow_wrapped=follow_wrapped, annotation_format=form)
    return inspect.signature(function, follow_wrapped=follow_wrapped)


def _as_called(stack: list[Any]) -> inspect.Signature:
    """The signature that a caller meets: a wrapper's own, unless it passes its arguments on."""
    outer, *inner = stack
    if not inner:
        return _stated(outer)
    if is_a(outer, MethodType):
        return _without(_as_called(inner), 0, 1)
    if type(outer) is not FunctionType:
        states_its_own = is_a(inspect.getattr_static(outer, "__signature__", None), inspect.Signature)
        return _stated(outer) if states_its_own else _as_called(inner)
    own = _stated(outer, follow_wrapped=False)
    if "__signature__" in vars(outer) or not outer.__code__.co_flags & VARIADIC:
        return own
    wrapped = _without(_as_called(inner), outer.__code__.co_argcount, bodies.supplied_arguments(outer))
    # The first may be the receiver, under any name.
    added = [each for each in list(own.parameters.values())[1:] if each.name not in wrapped.parameters]
    if any(each.kind <= each.POSITIONAL_OR_KEYWORD for each in added):
        return own
    parameters = [*wrapped.parameters.values(), *(each for each in added if each.kind is each.KEYWORD_ONLY)]
    return wrapped.replace(parameters=sorted(parameters, key=lambda each: each.kind))


def _without(found: inspect.Signature, start: int, count: int) -> inspect.Signature:
    """Less `count` positional parameters, from `start` on."""
    if not count:
        return found
    listed = enumerate(found.parameters.values())
    kept = [each for at, each in listed if not start <= at < start + count or each.kind > each.POSITIONAL_OR_KEYWORD]
    return found.replace(parameters=kept)


def overloads(function: Any, site: Site, has_receiver: bool) -> list[Form]:
    declared: list[Any] = []
    for inner in python_layers(function)[-1:]:
        registry = typing if sys.version_info >= (3, 11) else sys.modules.get("typing_extensions")
        declared = list(_recorded_overloads.get((inner.__module__, inner.__qualname__), {}).values())
        declared = declared or getattr(registry, "get_overloads", lambda _: [])(inner)
    found = [(each, signature(getattr(each, "__func__", each), site, has_receiver)) for each in declared]
    return [
        {**form, "deprecated": True} if site.with_types and is_deprecated(each) else form
        for each, form in found
        if form
    ]


def annotation_text(annotation: object) -> str | None:
    if annotation is inspect.Parameter.empty:
        return None
    if type(annotation) is str:
        return annotation
    try:
        return ADDRESS.sub("", inspect.formatannotation(annotation))
    except Exception:
        return None


def _parameter(live: inspect.Parameter) -> dict[str, Any]:
    default = None if live.default is live.empty else default_keys.from_value(live.default)
    return forms.parameter(live.name, forms.KINDS[live.kind], default, annotation_text(live.annotation))
