"""A result's class, and what the probe's `describe` says of it, as the text that a lock holds."""

from __future__ import annotations

from typing import Any

from ..scenarios.values import leaves, spell
from ..targets import explain_failure
from .probe import Probe

_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_MOST_ITEMS = 8


def of(result: Any, probe: Probe, twin: type) -> str:
    """Raises TargetError if `describe` fails on a twin. On anything else it may, since it is written for twins."""
    if isinstance(result, (list, tuple)) and not isinstance(result, twin):
        return f"({', '.join(of(item, probe, twin) for item in result[:_MOST_ITEMS])})"
    name = type(result).__name__
    if "describe" not in probe.hooks:
        return name
    try:
        data = probe.module.describe(result)
    except Exception as error:
        if isinstance(result, twin):
            raise probe.source.error("describe", f"`describe` failed on a {name}: {explain_failure(error)}") from None
        return name
    if unplain := [type(leaf).__name__ for leaf in leaves(data) if type(leaf) not in _PLAIN]:
        advice = "It must return plain data, such as `str(result.units)`"
        raise probe.source.error("describe", f"`describe` returns a {unplain[0]}. {advice}")
    return name if data is None else f"{name} {spell(data)}"
