"""Logical devices."""

from __future__ import annotations

import re
from dataclasses import dataclass

_SPELLING = re.compile(r"cpu(?::(0|[1-9][0-9]*))?|meta")


@dataclass(frozen=True, slots=True, init=False)
class Device:
    """`cpu`, a separate logical device `cpu:N`, or `meta`, which holds no data."""

    type: str
    index: int | None

    def __init__(self, type: str | Device, index: int | None = None) -> None:
        if not isinstance(type, str | Device):
            raise TypeError(f"A device is a Device or a string such as 'cpu:1', not {type!r}")
        spelling = str(type) if index is None else f"{type}:{index}"
        match = _SPELLING.fullmatch(spelling)
        if match is None:
            raise RuntimeError(f"Unsupported device {spelling!r}: expected 'cpu', 'cpu:N' or 'meta'")
        object.__setattr__(self, "type", spelling.partition(":")[0])
        object.__setattr__(self, "index", None if match[1] is None else int(match[1]))

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        return f"Device({str(self)!r})"


CPU = Device("cpu")
META = Device("meta")


def as_device(device: Device | str | None, default: Device = CPU) -> Device:
    if device is None:
        return default
    return device if isinstance(device, Device) else Device(device)


def common_device(first: Device, second: Device) -> Device:
    if first != second:
        raise RuntimeError(f"Expected all tensors to be on the same device, but found {first} and {second}")
    return first
