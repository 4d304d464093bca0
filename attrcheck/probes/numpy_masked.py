"""numpy.ndarray against numpy.ma.MaskedArray, with nothing masked."""

from __future__ import annotations

from typing import Any

import numpy.ma

from .numpy_like import SAMPLES, SKIP, left, settle

__all__ = ["ARGUMENTS", "SAMPLES", "SCENARIOS", "SKIP", "left", "right", "settle"]

SCENARIOS = 120
ARGUMENTS: dict[str, list[Any]] = {"uic": []}  # With it, `setflags` lets go of the base, and the data is freed.


def right(sample: Any) -> Any:
    return numpy.ma.MaskedArray(left(sample))
