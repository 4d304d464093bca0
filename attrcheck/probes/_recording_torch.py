"""How `attrcheck run` sees the calls of a PyTorch program. `worker/record/log.py` says what such a module has."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import torch

CLASS = torch.Tensor
TAKE_GRADIENTS = ("backward", "grad")
_OWN_FOLDER = os.path.join(os.path.dirname(torch.__file__), "")
_ACTIONS = {"__get__": "read", "__set__": "assign"}


def install(note: Callable[..., None]) -> None:
    class Watching(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        """PyTorch leaves the mode while it runs this, so the calls that a call is made of are not seen."""

        def __torch_function__(self, function: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
            holder, name, action = _member(function)
            caller = sys._getframe(1)
            # The framework's own checks and bookkeeping are no part of the program.
            is_internal = action != "call" or (name.startswith("_") and not name.endswith("__"))
            if not (is_internal and caller.f_code.co_filename.startswith(_OWN_FOLDER)):
                note(holder, name, action, arguments, keywords or {}, caller)
            return function(*arguments, **(keywords or {}))

    Watching().__enter__()


@functools.cache
def _member(function: Any) -> tuple[str, str, str]:
    """Return its module, which is empty for a tensor's own member, its name, and what is done with it."""
    name = getattr(function, "__name__", "")
    if name in _ACTIONS:
        attribute = function.__self__
        return "", getattr(attribute, "__name__", None) or attribute.fget.__name__, _ACTIONS[name]
    if getattr(CLASS, name, None) is function:
        return "", name, "call"
    if isinstance(function, (torch._ops.OpOverload, torch._ops.OpOverloadPacket)):
        dotted = f"torch.ops.{function}"
    elif getattr(torch.nn.functional, name, None) is function:
        dotted = f"torch.nn.functional.{name}"
    elif getattr(torch, name, None) is function:
        dotted = f"torch.{name}"
    else:
        dotted = torch.overrides.resolve_name(function) or f"{function.__module__}.{name}"
    holder, _, name = dotted.rpartition(".")
    return "" if holder == "torch.Tensor" else holder, name, "call"


def metadata(tensor: Any) -> tuple[object, tuple[int, ...], bool] | None:
    if type(tensor) not in (CLASS, torch.nn.Parameter) or tensor.is_meta or tensor.is_nested or tensor.is_quantized:
        return None
    if tensor.layout is not torch.strided:
        return None
    return tensor.dtype, tensor.shape, tensor.requires_grad and torch.is_grad_enabled()


def numbers(tensor: Any) -> list[Any]:
    return list(tensor.detach().flatten().tolist())


def source_of(option: object) -> str | None:
    if isinstance(option, (torch.dtype, torch.memory_format, torch.layout)):
        return str(option)
    return f"torch.device({str(option)!r})" if isinstance(option, torch.device) else None


def changes_its_receiver(name: str) -> bool:
    return name == "__setitem__" or (name.endswith("_") and (name.startswith("__i") or not name.endswith("__")))
