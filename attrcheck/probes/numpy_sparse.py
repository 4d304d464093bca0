"""numpy.ndarray against sparse.COO."""

from __future__ import annotations

from typing import Any

import sparse

from .numpy_like import SAMPLES, SKIP, left, settle

__all__ = ["SAMPLES", "SKIP", "left", "right", "settle"]


def right(sample: Any) -> Any:
    return sparse.COO.from_numpy(left(sample))
