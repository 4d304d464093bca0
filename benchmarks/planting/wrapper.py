"""A `__torch_dispatch__` wrapper with a field of its own, and mistakes in it that only a real twin can make."""

import contextlib
import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only

from planting.mistakes import Arguments, Keywords, Mistake, as_if_contiguous

PLANTED = {each[0]: Mistake(*each) for each in json.loads(os.environ.get("MISTAKES", "[]"))}


class Tagged(torch.Tensor):
    """Written as PyTorch's docs advise. It makes the mistakes in PLANTED, each in the operator of that name."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner: torch.Tensor, tag: str | None = None) -> Any:
        return cls._make_wrapper_subclass(cls, inner.shape, inner.stride(), inner.storage_offset(), dtype=inner.dtype)

    def __init__(self, inner: torch.Tensor, tag: str | None = None) -> None:
        self.inner, self.tag = inner, tag

    def __repr__(self) -> str:
        return f"Tagged({self.inner!r}, {self.tag!r})"

    @classmethod
    def __torch_dispatch__(cls, operator: Any, types: Any, arguments: Arguments = (), keywords: Any = None) -> Any:
        call = Call(operator, arguments, keywords or {})
        mistake = PLANTED.get(operator.overloadpacket.__name__)
        return KINDS[mistake.kind].wrong(call) if mistake else call.faithfully()


class Call(NamedTuple):
    operator: Any
    arguments: Arguments
    keywords: Keywords

    @property
    def tensors(self) -> list[torch.Tensor]:
        return [each for each in tree_leaves((self.arguments, self.keywords)) if isinstance(each, torch.Tensor)]

    def unwrapped(self, change: Callable[[torch.Tensor, int], torch.Tensor] = lambda tensor, _: tensor) -> Any:
        """Run it on the inner tensors. `change` gets each with its position."""
        positions = iter(range(len(self.tensors)))

        def inner(tensor: torch.Tensor) -> torch.Tensor:
            return change(tensor.inner if isinstance(tensor, Tagged) else tensor, next(positions))

        arguments, keywords = tree_map_only(torch.Tensor, inner, (self.arguments, self.keywords))
        return self.operator(*arguments, **keywords)

    def wrapped(self, result: Any, keeps_tag: bool = True) -> Any:
        tag = next(each.tag for each in self.tensors if isinstance(each, Tagged)) if keeps_tag else None
        wrapped = tree_map_only(torch.Tensor, lambda each: Tagged(each, tag), result)
        return return_and_correct_aliasing(self.operator, self.arguments, self.keywords, wrapped)

    def faithfully(self) -> Any:
        return self.wrapped(self.unwrapped())


def wrap(tensor: torch.Tensor) -> Tagged:
    return Tagged(tensor, "mine")


def settle(result: Any) -> Any:
    return result.inner if isinstance(result, Tagged) else result


def _failing_if(is_so: Callable[[Call], bool]) -> Callable[[Call], Any]:
    def wrong(call: Call) -> Any:
        if is_so(call):
            raise RuntimeError("a planted mistake")
        return call.faithfully()

    return wrong


def _without_a_tail(call: Call) -> Any:
    """A kernel that works in blocks of 32, and reads zeros for what is left over."""

    def cut(tensor: torch.Tensor, _: int) -> torch.Tensor:
        length = tensor.shape[-1] if tensor.ndim else 0
        return tensor * (torch.arange(length) < length // 32 * 32) if length > 32 else tensor

    return call.wrapped(call.unwrapped(cut))


def _with_the_first_dtype(call: Call) -> Any:
    dtype = call.tensors[0].dtype
    return call.wrapped(call.unwrapped(lambda each, _: each.to(dtype) if each.is_floating_point() else each))


def _misreading_later_strides(call: Call) -> Any:
    return call.wrapped(call.unwrapped(lambda each, position: as_if_contiguous(each) if position else each))


class Kind(NamedTuple):
    wrong: Callable[[Call], Any]
    # How one of PyTorch's samples is made to show it: its tensors as operands, and what is entered around the call.
    operands: Callable[[list[torch.Tensor]], list[torch.Tensor]] = lambda tensors: [*map(wrap, tensors)]
    context: Callable[[], Any] = contextlib.nullcontext


def _later_ones(change: Callable[[torch.Tensor], torch.Tensor]) -> Callable[[list[torch.Tensor]], list[torch.Tensor]]:
    return lambda tensors: [wrap(tensors[0]), *(wrap(change(each)) for each in tensors[1:])]


KINDS = {
    "fails on one array twice": Kind(
        _failing_if(lambda call: len(set(map(id, call.tensors))) < len(call.tensors)),
        lambda tensors: [wrap(tensors[0])] * len(tensors),
    ),
    "a later operand's dtype ignored": Kind(
        _with_the_first_dtype, _later_ones(lambda each: each.double() if each.is_floating_point() else each)
    ),
    "a later operand's strides ignored": Kind(
        _misreading_later_strides, _later_ones(lambda each: torch.stack([each, each + 1], -1)[..., 0])
    ),
    "fails beside a plain tensor": Kind(
        _failing_if(lambda call: any(type(each) is torch.Tensor and each.ndim for each in call.tensors)),
        lambda tensors: [wrap(tensors[0]), *tensors[1:]],
    ),
    "fails under inference_mode": Kind(
        _failing_if(lambda _: torch.is_inference_mode_enabled()), context=torch.inference_mode
    ),
    "a long input's tail lost": Kind(
        _without_a_tail,
        lambda tensors: [wrap(each.repeat_interleave(35, -1) if each.ndim else each) for each in tensors],
    ),
    "class lost": Kind(lambda call: call.unwrapped()),
    "field lost": Kind(lambda call: call.wrapped(call.unwrapped(), keeps_tag=False)),
}
