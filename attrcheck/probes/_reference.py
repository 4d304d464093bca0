"""What the probes of the reference twins share."""

from __future__ import annotations

from typing import Any

import numpy

from attrcheck import reference as ref

Sample = tuple[str, Any]
SAMPLES: list[Sample] = [
    ("float32", [[2.0, 0.5, -0.25], [0.5, 3.0, 0.75], [1.25, -0.75, 1.5]]),
    ("float64", [[[0.5, 1.0]], [[-1.5, 2.0]]]),
    ("int64", [2, 0, -1, 3, 4]),
    ("bool", [True, False]),
    ("float32", [0.5]),
]
SCENARIOS = 120
# The planner needs none. It is here for probes that import it from a ready one.
ARGUMENTS: dict[str, list[Any]] = {}


def eager(sample: Sample, **options: Any) -> ref.Tensor:
    return ref.tensor(sample[1], dtype=getattr(ref, sample[0]), **options)


def plain(result: Any) -> Any:
    """A tensor's values, with all the metadata that results are held to."""
    if not isinstance(result, ref.Tensor):
        return result
    return {"data": numpy.array(result), "device": str(result.device), "names": result.names}
