"""numpy.ndarray against numpy.ma.MaskedArray, with nothing masked."""

from __future__ import annotations

from typing import Any

import numpy.ma

from .numpy_like import SAMPLES, SKIP, left, settle

__all__ = ["SAMPLES", "SKIP", "left", "right", "settle"]


def right(sample: Any) -> Any:
    return numpy.ma.MaskedArray(left(sample))
