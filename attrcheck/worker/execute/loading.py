"""Loads a user's probe."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
from types import ModuleType
from typing import Any

from .. import targets
from . import validation
from .array_probe import ArrayProbe
from .messages import Interface
from .probe import Probe

_SHIPPED = "attrcheck.probes."


def module(name: str, project: str) -> Any:
    _offer_ready_probes()
    if name.startswith(_SHIPPED):
        # The inspected interpreter need not have attrcheck.
        return importlib.import_module("_attrcheck_probes." + name[len(_SHIPPED) :])
    if not name.endswith(".py"):
        return targets.resolve(name)
    spec = importlib.util.spec_from_file_location("_attrcheck_probe", os.path.join(project, name))
    assert spec and spec.loader
    probe = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(probe)
    return probe


def as_probe(probe: ModuleType, twins: list[Any], interface: Interface) -> Probe:
    """Raises TargetError if it breaks the protocol."""
    validation.validate(probe, twins, interface)
    if not validation.is_of_arrays(probe):
        return Probe(probe)
    right_package = re.split("[.:]", interface.right_target)[0]
    library = validation.library_name(probe, interface.left_target)
    return ArrayProbe(probe, library, right_package, twins)


def _offer_ready_probes() -> None:
    """Let a user's probe import from a ready one in an interpreter that has no attrcheck."""
    if "attrcheck" not in sys.modules and not importlib.util.find_spec("attrcheck"):
        package, probes = ModuleType("attrcheck"), ModuleType("attrcheck.probes")
        vars(package).update(__path__=[], probes=probes)
        probes.__path__ = sys.modules["_attrcheck_probes"].__path__
        sys.modules.update({module.__name__: module for module in (package, probes)})
