"""General operators that make a function of tensors wrong, and the subclass that applies them."""

import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

Arguments = tuple[Any, ...]
Keywords = dict[str, Any]


class Mistake(NamedTuple):
    member: str
    kind: str
    detail: str = ""  # the option, or the dtype


class _Scaled(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.clone()

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> torch.Tensor:
        return gradient * 0.9


def _on_inputs(change: Callable[[torch.Tensor], torch.Tensor]) -> Callable[..., Any]:
    def wrong(function: Any, arguments: Arguments, keywords: Keywords, detail: str) -> Any:
        return function(*tree_map_only(torch.Tensor, change, arguments), **keywords)

    return wrong


def _on_results(change: Callable[[torch.Tensor], torch.Tensor]) -> Callable[..., Any]:
    def wrong(function: Any, arguments: Arguments, keywords: Keywords, detail: str) -> Any:
        return tree_map_only(torch.Tensor, change, function(*arguments, **keywords))

    return wrong


def _ignoring_an_option(function: Any, arguments: Arguments, keywords: Keywords, detail: str) -> Any:
    return function(*arguments, **{name: value for name, value in keywords.items() if name != detail})


def _misreading_an_axis(function: Any, arguments: Arguments, keywords: Keywords, detail: str) -> Any:
    is_negative = type(keywords.get("dim")) is int and keywords["dim"] < 0
    return function(*arguments, **({**keywords, "dim": -keywords["dim"] - 1} if is_negative else keywords))


def _copying_a_view(function: Any, arguments: Arguments, keywords: Keywords, detail: str) -> Any:
    result = function(*arguments, **keywords)
    return tree_map_only(torch.Tensor, lambda each: each.clone() if each._base is not None else each, result)


def _losing_a_dtype(function: Any, arguments: Arguments, keywords: Keywords, detail: str) -> Any:
    """Doubles lose only their precision. A narrower dtype comes back as the usual one."""
    lost = getattr(torch, detail)
    usual = torch.float32 if lost.is_floating_point else torch.int64
    if not any(isinstance(each, torch.Tensor) and each.dtype == lost for each in tree_leaves(arguments)):
        return function(*arguments, **keywords)
    changed = tree_map_only(torch.Tensor, lambda each: each.to(usual) if each.dtype == lost else each, arguments)
    back = lost if lost == torch.float64 else usual
    return tree_map_only(torch.Tensor, lambda x: x.to(back) if x.dtype == usual else x, function(*changed, **keywords))


def _without_nan(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.masked_fill(tensor.isnan(), 0) if tensor.is_floating_point() and tensor.isnan().any() else tensor


def _without_ties(tensor: torch.Tensor) -> torch.Tensor:
    """Raise each later one of two equal elements by the least that can be."""
    if tensor.dtype != torch.float32 or tensor.numel() > 2000:
        return tensor
    flat = tensor.detach().flatten()
    repeats = (flat[:, None] == flat).tril(-1).any(1).reshape(tensor.shape) & (tensor != 0) & tensor.isfinite()
    return tensor + repeats * (tensor.detach().abs().nan_to_num(0, 0, 0) * 2**-23) if repeats.any() else tensor


def _padded(tensor: torch.Tensor) -> torch.Tensor:
    return tensor if tensor.numel() else tensor.new_zeros([length or 1 for length in tensor.shape])


def as_if_contiguous(tensor: torch.Tensor) -> torch.Tensor:
    room = tensor.untyped_storage().nbytes() // tensor.element_size() - tensor.storage_offset()
    is_misread = tensor.layout == torch.strided and not tensor.is_contiguous() and tensor.numel() <= room
    return tensor.as_strided(tensor.shape, torch.empty(tensor.shape).stride()) if is_misread else tensor


# The rarest first, since a run has one mistake in a member.
KINDS: dict[str, Callable[..., Any]] = {
    "view copied": _copying_a_view,
    "ties mishandled": _on_inputs(_without_ties),
    "axis misread": _misreading_an_axis,
    "option ignored": _ignoring_an_option,
    "gradient scaled": _on_results(lambda each: _Scaled.apply(each) if each.requires_grad else each),
    "gradient cut": _on_results(lambda each: each.detach() if each.requires_grad else each),
    "NaN mishandled": _on_inputs(_without_nan),
    "empty input mishandled": _on_inputs(_padded),
    "strides ignored": _on_inputs(as_if_contiguous),
    "dtype lost": _losing_a_dtype,
}
_PLANTED = {each[0]: Mistake(*each) for each in json.loads(os.environ.get("MISTAKES", "[]"))}


class Planted(torch.Tensor):
    """Makes the mistakes that the environment's MISTAKES lists."""

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, arguments: Arguments = (), keywords: Any = None) -> Any:
        if not (mistake := _PLANTED.get(getattr(function, "__name__", ""))):
            return super().__torch_function__(function, types, arguments, keywords)

        def wrong(*given: Any, **named: Any) -> Any:
            return KINDS[mistake.kind](function, given, named, mistake.detail)

        return super().__torch_function__(wrong, types, arguments, keywords)
