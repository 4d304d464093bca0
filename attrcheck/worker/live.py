"""Call forms that a live object states: its own signature, and its `typing.overload` declarations."""

from __future__ import annotations

import inspect
import sys
import typing
from types import FunctionType, WrapperDescriptorType
from typing import Any

from . import defaults, forms
from .forms import Form
from .static import is_a, layers, python_layers

_VARIADIC = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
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


def signature(function: Any) -> Form | None:
    """The signature that a caller meets: a wrapper's own, unless it passes its arguments on."""
    added: list[inspect.Parameter] = []
    subject = function
    if type(function) is FunctionType:
        *wrappers, subject = layers(function)
        for wrapper in wrappers:
            if type(wrapper) is not FunctionType:
                continue
            if "__signature__" in vars(wrapper) or not wrapper.__code__.co_flags & _VARIADIC:
                subject = wrapper
                break
            if wrapper.__code__.co_kwonlyargcount:
                own = inspect.signature(wrapper, follow_wrapped=False).parameters.values()
                added += [each for each in own if each.kind is each.KEYWORD_ONLY]
    try:
        found = inspect.signature(subject, follow_wrapped=type(subject) is not FunctionType)
    except Exception:
        return None
    parameters = {each.name: each for each in [*found.parameters.values(), *added]}
    return forms.form(
        [_parameter(each) for each in sorted(parameters.values(), key=lambda each: each.kind)],
        annotation_text(found.return_annotation),
        "slot" if is_a(function, WrapperDescriptorType) else "live",
    )


def overloads(function: Any) -> list[Form]:
    declared: list[Any] = []
    for inner in python_layers(function)[-1:]:
        registry = typing if sys.version_info >= (3, 11) else sys.modules.get("typing_extensions")
        declared = list(_recorded_overloads.get((inner.__module__, inner.__qualname__), {}).values())
        declared = declared or getattr(registry, "get_overloads", lambda _: [])(inner)
    found = [signature(getattr(each, "__func__", each)) for each in declared]
    return [each for each in found if each]


def annotation_text(annotation: object) -> str | None:
    if annotation is inspect.Parameter.empty or annotation is None:
        return "None" if annotation is None else None
    try:
        return (
            annotation
            if isinstance(annotation, str)
            else defaults.ADDRESS.sub("", inspect.formatannotation(annotation))
        )
    except Exception:
        return None


def _parameter(live: inspect.Parameter) -> dict[str, Any]:
    default = None if live.default is live.empty else defaults.from_value(live.default)
    return forms.parameter(live.name, forms.KINDS[live.kind], default, annotation_text(live.annotation))
