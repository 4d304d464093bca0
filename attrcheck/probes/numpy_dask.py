"""numpy.ndarray against dask.array.Array, in uneven chunks."""

from __future__ import annotations

from typing import Any

import dask.array

SCENARIOS = 60
# Starting threads takes longer than these graphs do.
dask.config.set(scheduler="synchronous")


def wrap(array: Any) -> Any:
    return dask.array.from_array(array, chunks=2)
