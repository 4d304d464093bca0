"""torch.Tensor against a meta tensor, which has a shape, a dtype and strides, and no values."""

from typing import Any

ASPECTS = ["shape", "dtype", "layout"]
SKIP = dict.fromkeys(("device", "is_cpu", "is_meta", "get_device"), "It says where the tensor is.")


def wrap(array: Any) -> Any:
    return array.to("meta")
