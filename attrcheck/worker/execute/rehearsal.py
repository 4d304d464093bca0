"""Tries a started probe's functions on plain inputs, and refuses one under which nothing could differ."""

from __future__ import annotations

import contextlib
import importlib
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..static import full_name, is_a
from . import arrays, probe_module


def rehearse(probe: ModuleType, twins: list[Any], wait: Callable[[Any], Any]) -> None:
    """Raises TargetError, with the probe's file and line."""
    hooks = probe_module.hooks(probe)
    if "settle" in hooks:
        _check_settle(probe, wait)
    if "mode" in hooks:
        _check_mode(probe)
        if "wrap" not in hooks and "right" not in hooks:
            _check_that_the_mode_makes_the_twin(probe, twins)
    elif "wrap" in hooks and twins[0] is twins[1] and is_a(twins[0], ModuleType):
        _check_that_wrap_changes_the_array(probe)


def _check_settle(probe: ModuleType, wait: Callable[[Any], Any]) -> None:
    try:
        is_lossy = wait(probe.settle(1)) == wait(probe.settle(2))
    except Exception:
        return
    if is_lossy is True:
        message = "`settle` makes 1 and 2 the same, so no result could differ. It should return anything else as it is"
        raise probe_module.error(probe, "settle", message)


def _identity(x: Any) -> Any:
    return x


def _check_mode(probe: ModuleType) -> None:
    try:
        decorated = probe.mode(_identity)
    except Exception:
        return  # A mode may decline a function.
    if not callable(decorated):
        message = f"`mode` returns {decorated!r}, and must return the function that runs the right twin's steps"
        raise probe_module.error(probe, "mode", message)
    if why := importlib.import_module("_attrcheck_probes._compilers").why_switched_off(probe_module.as_written(probe)):
        raise probe_module.error(probe, "mode", f"`mode` would compile nothing, and compare a twin with itself: {why}")


def _check_that_the_mode_makes_the_twin(probe: ModuleType, twins: list[Any]) -> None:
    """With no `wrap` or `right`, a right twin that is a class of its own can exist only within the mode."""
    left, right = twins
    if not is_a(right, type) or right is left or not (is_a(left, type) and issubclass(right, left)):
        return
    seen: list[type] = []

    def note_class(x: Any) -> Any:
        seen.append(type(x))
        return x

    made = arrays.of(probe)
    with contextlib.suppress(Exception):
        probe.mode(note_class)(made.plain_and_tracked()[0] if made else probe.left(probe.SAMPLES[0]))
    if seen and not any(issubclass(cls, right) for cls in seen):
        maker = "wrap(array)" if made else "right(sample)"
        message = f"`mode` never makes a {full_name(right)}, so that twin would not be probed. Define `{maker}` too"
        raise probe_module.error(probe, "mode", message)


def _check_that_wrap_changes_the_array(probe: ModuleType) -> None:
    """One module is both twins, so only the operands set them apart."""
    made, written = arrays.of(probe), probe_module.as_written(probe)
    assert made
    if inspect.isgeneratorfunction(written.wrap):
        return  # It may hold a context open around the call.
    sample = "float32", [[0.1, 0.2], [0.3, 0.4]]
    before = _summary(made.left(sample))
    for marks in [{"variant": variant} for variant in getattr(written, "VARIANTS", ())] or [{}]:
        try:
            if _summary(made.wrap(made.left(sample), marks)) != before:
                return
        except Exception:
            return
    message = "`wrap` returns a plain array, so each function would be compared with itself. Return the twin's"
    raise probe_module.error(probe, "wrap", message)


def _summary(array: Any) -> object:
    strides = array.stride() if callable(getattr(array, "stride", None)) else getattr(array, "strides", None)
    return type(array), repr(array), strides, sorted(getattr(array, "__dict__", ()))
