"""Tries a started probe's functions on plain inputs, and refuses one under which nothing could differ."""

from __future__ import annotations

import contextlib
import importlib
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..scenarios.values import Array
from ..static import full_name, is_a
from .array_probe import ArrayProbe
from .probe import Probe


def rehearse(probe: Probe, twins: list[Any], wait: Callable[[Any], Any]) -> None:
    """Raises TargetError, with the probe's file and line."""
    hooks = probe.hooks
    if "settle" in hooks:
        _check_settle(probe, wait)
    if "mode" in hooks:
        _check_mode(probe)
        if "wrap" not in hooks and "right" not in hooks:
            _check_that_the_mode_makes_the_twin(probe, twins)
    elif isinstance(probe, ArrayProbe) and twins[0] is twins[1] and is_a(twins[0], ModuleType):
        _check_that_wrap_changes_the_array(probe)


def _check_settle(probe: Probe, wait: Callable[[Any], Any]) -> None:
    try:
        is_lossy = wait(probe.settle(1)) == wait(probe.settle(2))
    except Exception:
        return
    if is_lossy is True:
        message = "`settle` makes 1 and 2 the same, so no result could differ. It should return anything else as it is"
        raise probe.source.error("settle", message)


def _identity(x: Any) -> Any:
    return x


def _check_mode(probe: Probe) -> None:
    try:
        decorated = probe.mode(_identity)
    except Exception:
        return  # A mode may decline a function.
    if not callable(decorated):
        message = f"`mode` returns {decorated!r}, and must return the function that runs the right twin's steps"
        raise probe.source.error("mode", message)
    if why := importlib.import_module("_attrcheck_probes._compilers").why_switched_off(probe.module):
        raise probe.source.error("mode", f"`mode` would compile nothing, and compare a twin with itself: {why}")


def _check_that_the_mode_makes_the_twin(probe: Probe, twins: list[Any]) -> None:
    """With no `wrap` or `right`, a right twin that is a class of its own can exist only within the mode."""
    left, right = twins
    if not is_a(right, type) or right is left or not (is_a(left, type) and issubclass(right, left)):
        return
    seen: list[type] = []

    def note_class(x: Any) -> Any:
        seen.append(type(x))
        return x

    is_of_arrays = isinstance(probe, ArrayProbe)
    with contextlib.suppress(Exception):
        probe.mode(note_class)(_an_instance(probe))
    if seen and not any(issubclass(cls, right) for cls in seen):
        maker = "wrap(array)" if is_of_arrays else "right(sample)"
        message = f"`mode` never makes a {full_name(right)}, so that twin would not be probed. Define `{maker}` too"
        raise probe.source.error("mode", message)


def _an_instance(probe: Probe) -> Any:
    return probe.warm_up_arrays()[0] if isinstance(probe, ArrayProbe) else probe.module.left(probe.module.SAMPLES[0])


def _check_that_wrap_changes_the_array(probe: ArrayProbe) -> None:
    """One module is both twins, so only the operands set them apart."""
    if inspect.isgeneratorfunction(probe.module.wrap):
        return  # It may hold a context open around the call.
    array = Array("float32", (2, 2), (0.1, 0.2, 0.3, 0.4))
    before = _summary(probe.plain_array(array))
    for variant in [[variant] for variant in getattr(probe.module, "VARIANTS", ())] or [[]]:
        try:
            if _summary(probe.wrap(probe.plain_array(array), *variant)) != before:
                return
        except Exception:
            return
    message = "`wrap` returns a plain array, so each function would be compared with itself. Return the twin's"
    raise probe.source.error("wrap", message)


def _summary(array: Any) -> object:
    strides = array.stride() if callable(getattr(array, "stride", None)) else getattr(array, "strides", None)
    return type(array), repr(array), strides, sorted(getattr(array, "__dict__", ()))
