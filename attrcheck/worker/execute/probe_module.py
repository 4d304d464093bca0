"""Loading a user's probe, and holding it to the protocol."""

from __future__ import annotations

import importlib
import importlib.util
import linecache
import os
import re
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from .. import targets
from ..targets import TargetError
from . import arrays
from .messages import ASPECTS

_SHIPPED = "attrcheck.probes."
_MAX_SCENARIOS, _MAX_VARIANTS = 100_000, 16
# What each value of a table has to be, and how to say so.
_TABLES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "ARGUMENTS": (lambda value: isinstance(value, (list, tuple, range)), 'lists, as in `{"dim": [0, -1]}`'),
    "CALLS": (lambda value: isinstance(value, (list, tuple)), 'lists, as in `{"reshape": [(2, 12)]}`'),
    "SKIP": (lambda value: True, 'reasons, as in `{"drop_all": "Deletes data."}`'),
    "SETTLE": (callable, 'functions, as in `{"unique*": sorted}`'),
    "TOLERANCE": (
        lambda value: (
            isinstance(value, (list, tuple))
            and [isinstance(each, (int, float)) and each >= 0 for each in value] == [1, 1]
        ),
        'a relative and an absolute tolerance, as in `{"*": (1e-2, 1e-3)}`',
    ),
}


def load(name: str, home: str, twins: list[str], is_module: bool) -> ModuleType:
    _offer_ready_probes()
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
    has_mode = hasattr(probe, "mode")
    is_of_arrays = (hasattr(probe, "wrap") or has_mode) and not hasattr(probe, "SAMPLES")
    for factory in () if is_of_arrays else ("left",) if has_mode else ("left", "right"):
        if not callable(getattr(probe, factory, None)):
            purpose = f"to make an instance of the {factory} twin. A probe of arrays has `wrap(array)`, and no SAMPLES"
            raise error(probe, factory, f"it has no function `{factory}(sample)`, {purpose}")
    for optional in ("settle", "start", "mode", "wrap" if is_of_arrays else "right"):
        if not callable(getattr(probe, optional, len)):
            raise error(probe, optional, f"`{optional}` must be a function")
    if not is_of_arrays and not (isinstance(getattr(probe, "SAMPLES", None), (list, tuple)) and probe.SAMPLES):
        raise error(probe, "SAMPLES", "it needs `SAMPLES`, a list with at least one sample")
    for name, (holds, advice) in _TABLES.items():
        table = getattr(probe, name, {})
        table = dict.fromkeys(table, "") if name == "SKIP" and isinstance(table, (list, set, tuple)) else table
        if not isinstance(table, Mapping) or not all(isinstance(key, str) and holds(table[key]) for key in table):
            raise error(probe, name, f"`{name}` must map names to {advice}")
    count = getattr(probe, "SCENARIOS", 1)
    if type(count) is not int or not 1 <= count <= _MAX_SCENARIOS:
        raise error(probe, "SCENARIOS", f"`SCENARIOS` must be a whole number from 1 to {_MAX_SCENARIOS:,}")
    listed = getattr(probe, "ASPECTS", ASPECTS)
    if not isinstance(listed, (list, tuple, set)) or not listed or not {*aspects(probe)} <= {*ASPECTS}:
        raise error(probe, "ASPECTS", f"`ASPECTS` must be a list of some of {', '.join(map(repr, ASPECTS))}")
    return _of_arrays(probe, twins).completed(is_module) if is_of_arrays else probe


def aspects(probe: ModuleType) -> list[str]:
    return sorted(str(each).strip().lower() for each in getattr(probe, "ASPECTS", ASPECTS))


def hooks(probe: ModuleType) -> list[str]:
    """Return which of the optional functions the probe's author has written."""
    written = made.probe if (made := arrays.of(probe)) else probe
    return [name for name in ("wrap" if made else "right", "settle", "start", "mode") if hasattr(written, name)]


def _of_arrays(probe: ModuleType, twins: list[str]) -> arrays.Arrays:
    left_package, right_package = (re.split("[.:]", each)[0] for each in twins)
    library = getattr(probe, "LIBRARY", left_package)
    if not isinstance(library, str) or library.strip().lower() not in arrays.LIBRARIES:
        choices = ", ".join(map(repr, arrays.LIBRARIES))
        name = next(each for each in ("LIBRARY", "wrap", "mode") if hasattr(probe, each))
        raise error(probe, name, f"`LIBRARY` must say whose arrays the left twin has: one of {choices}")
    if (
        not isinstance(getattr(probe, "VARIANTS", ()), (list, tuple))
        or len(getattr(probe, "VARIANTS", ())) > _MAX_VARIANTS
    ):
        raise error(probe, "VARIANTS", f"`VARIANTS` must be a list of at most {_MAX_VARIANTS} values")
    if hasattr(probe, "VARIANTS") and not hasattr(probe, "wrap"):
        raise error(probe, "VARIANTS", "`VARIANTS` are given to `wrap(array, variant)`, and there is none")
    return arrays.Arrays(probe, library.strip().lower(), right_package)


def check_settle(probe: ModuleType, wait: Callable[[Any], Any]) -> None:
    """Raises TargetError if `settle` loses plain results, so that they would all agree."""
    try:
        is_lossy = hasattr(probe, "settle") and wait(probe.settle(1)) == wait(probe.settle(2))
    except Exception:
        return
    if is_lossy is True:
        message = "`settle` makes 1 and 2 the same, so no result could differ. It should return anything else as it is"
        raise error(probe, "settle", message)


def _offer_ready_probes() -> None:
    """Let a user's probe import from a ready one in an interpreter that has no attrcheck."""
    if "attrcheck" not in sys.modules and not importlib.util.find_spec("attrcheck"):
        package, probes = ModuleType("attrcheck"), ModuleType("attrcheck.probes")
        vars(package).update(__path__=[], probes=probes)
        probes.__path__ = sys.modules["_attrcheck_probes"].__path__
        sys.modules.update({each.__name__: each for each in (package, probes)})


def where(probe: ModuleType, name: str) -> str:
    """Return the file and line at which the probe defines a name, in brackets."""
    if made := arrays.of(probe):
        probe, name = made.probe, "wrap" if name in ("left", "right", "SAMPLES") else name
    code = getattr(getattr(probe, name, None), "__code__", None)
    if code and (not made or code.co_filename == getattr(probe, "__file__", None)):
        return f" ({code.co_filename}:{code.co_firstlineno})"
    path = getattr(probe, "__file__", None) or ""
    defines = re.compile(rf"(?:\w+, *)*{name}\b[^(]*=|.*import .*\b{name}\b")
    lines = [number for number, line in enumerate(linecache.getlines(path), 1) if defines.match(line)]
    return f" ({path}:{lines[-1] if lines else 1})" if path else ""


def error(probe: ModuleType, name: str, message: str) -> TargetError:
    return TargetError(message + where(probe, name))
