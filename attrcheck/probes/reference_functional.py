"""The reference Tensor's methods against the functions in `functional`."""

from attrcheck import reference as ref

from ._reference import ARGUMENTS, SAMPLES, SCENARIOS
from ._reference import eager as left
from ._reference import plain as settle

__all__ = ["ARGUMENTS", "CALLS", "SAMPLES", "SCENARIOS", "left", "right", "settle"]

CALLS = {"to": [(ref.float64,), ("cpu:0",)]}
right = left
