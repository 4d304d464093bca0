"""Loading a user's probe, and holding it to the protocol."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from .. import targets
from ..targets import TargetError
from .plain import shorten

_SHIPPED = "attrcheck.probes."


def load(name: str, home: str) -> ModuleType:
    if name.startswith(_SHIPPED):
        # The inspected interpreter need not have attrcheck.
        probe = importlib.import_module("_attrcheck_probes." + name[len(_SHIPPED) :])
    elif name.endswith(".py"):
        spec = importlib.util.spec_from_file_location("_attrcheck_probe", os.path.join(home, name))
        assert spec and spec.loader
        probe = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(probe)
    else:
        probe = targets.resolve(name)
    for factory in ("left", "right"):
        if not callable(getattr(probe, factory, None)):
            raise TargetError(f"it has no function `{factory}(sample)`, to make an instance of the {factory} twin")
    for optional in ("settle", "start"):
        if not callable(getattr(probe, optional, len)):
            raise TargetError(f"`{optional}` must be a function")
    if not isinstance(getattr(probe, "SAMPLES", None), (list, tuple)) or not probe.SAMPLES:
        raise TargetError("it needs `SAMPLES`, a list with at least one sample")
    return probe


def outline(probe: ModuleType) -> dict[str, Any]:
    """The probe's tables as text. The values themselves stay here, and are asked for by position."""

    def spell(value: object) -> str:
        if is_factory(probe, value):
            return "y"
        if type(value) is list and any(is_factory(probe, item) for item in value):
            return "[" + ", ".join(map(spell, value)) + "]"
        return shorten(value)

    calls = _table(probe, "CALLS", '{"reshape": [(2, 12)]}')
    for member, listed in calls.items():
        if not all(isinstance(call, tuple) for call in listed):
            raise TargetError(f"each call in `CALLS[{member!r}]` must be a tuple of arguments, as in `[(1,), (1, 2)]`")
    skip = getattr(probe, "SKIP", {})
    if not isinstance(skip, (Mapping, list, set, tuple)) or not all(isinstance(name, str) for name in skip):
        raise TargetError('`SKIP` must map names to reasons, as in `{"drop_all": "Deletes data."}`')
    arguments = _table(probe, "ARGUMENTS", '{"dim": [0, -1]}')
    return {
        "samples": [shorten(sample) for sample in probe.SAMPLES],
        "arguments": {name: [spell(value) for value in values] for name, values in arguments.items()},
        "calls": {member: [[spell(value) for value in call] for call in listed] for member, listed in calls.items()},
        "skip": {name: str(skip[name]) if isinstance(skip, Mapping) else "" for name in skip},
    }


def is_factory(probe: ModuleType, value: object) -> bool:
    """Among arguments, `left` or `right` stands for a second instance."""
    return value is probe.left or value is probe.right


def _table(probe: ModuleType, name: str, example: str) -> Mapping[str, Any]:
    table = getattr(probe, name, {})
    is_table = isinstance(table, Mapping) and all(isinstance(key, str) for key in table)
    if not is_table or not all(isinstance(values, (list, tuple, range)) for values in table.values()):
        raise TargetError(f"`{name}` must map names to lists, as in `{example}`")
    return table
