"""numpy.ndarray against sparse.COO."""

from __future__ import annotations

from typing import Any

import sparse

FORK = False  # Each new process would compile its kernels again.
SCENARIOS = 60


def wrap(array: Any) -> Any:
    if array.dtype not in ("float64", "float32", "int64", "bool"):
        raise NotImplementedError("each kernel takes seconds to compile for each dtype")
    return sparse.COO.from_numpy(array)
