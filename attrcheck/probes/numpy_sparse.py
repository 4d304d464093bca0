"""numpy.ndarray against sparse.COO."""

from __future__ import annotations

from typing import Any

import sparse

from .numpy_like import SAMPLES, SKIP, left, settle

__all__ = ["FORK", "SAMPLES", "SCENARIOS", "SKIP", "left", "right", "settle"]

FORK = False  # Each new process would compile its kernels again.
SCENARIOS = 60


def right(sample: Any) -> Any:
    return sparse.COO.from_numpy(left(sample))
