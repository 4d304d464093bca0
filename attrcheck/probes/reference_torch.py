"""The reference Tensor against torch.Tensor."""

from __future__ import annotations

from typing import Any

import torch

from attrcheck import reference as ref

from ._reference import ARGUMENTS, SAMPLES, SCENARIOS
from ._reference import eager as left

__all__ = ["ARGUMENTS", "CALLS", "SAMPLES", "SCENARIOS", "SKIP", "left", "right", "settle"]

CALLS = {"to": [("cpu",), (left,)], "set_": [(left,)]}
SKIP = {"data_ptr": "Returns an address."}
_NAMED_ALIKE = (type(ref.float32), type(ref.strided), ref.Device, torch.dtype, torch.layout, torch.device)


def right(sample: tuple[str, Any]) -> Any:
    return torch.tensor(sample[1], dtype=getattr(torch, sample[0]))


def settle(result: Any) -> Any:
    if isinstance(result, (ref.Tensor, torch.Tensor)):
        return {"data": result.numpy(), "stride": result.stride()}
    return str(result).removeprefix("torch.") if isinstance(result, _NAMED_ALIKE) else result
