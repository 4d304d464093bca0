"""numpy.ndarray against dask.array.Array, in uneven chunks."""

from __future__ import annotations

from typing import Any

import dask.array

from .numpy_like import SAMPLES, SKIP, left, settle

__all__ = ["SAMPLES", "SCENARIOS", "SKIP", "left", "right", "settle", "start"]

SCENARIOS = 60


def start() -> None:
    # Starting threads takes longer than these graphs do.
    dask.config.set(scheduler="synchronous")


def right(sample: Any) -> Any:
    return dask.array.from_array(left(sample), chunks=2)
