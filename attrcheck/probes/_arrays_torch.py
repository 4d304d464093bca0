"""What a probe with `wrap` is told of PyTorch. In the templates, `{0}` is the contents or the array."""

from __future__ import annotations

import contextlib
import copy
import io
import math
import pickle
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.fx.experimental import symbolic_shapes  # noqa: F401 - else the first backward pass of each restart loads it

torch.manual_seed(0)  # This reaches every device, and is too slow to call for each batch.
seed = torch.default_generator.manual_seed

CLASS = torch.Tensor
DTYPES = "float32 float64 float16 bfloat16 complex64 complex128 int64 int32 int16 int8 uint8 bool".split()  # noqa: SIM905
ARRAY, EMPTY = "torch.tensor({0}, dtype=torch.{dtype})", "torch.zeros({0}, dtype=torch.{dtype})"
DTYPE = "torch.{dtype}"
LAYOUTS = {
    "transposed": "{0}.mT.contiguous().mT",
    "stepped": "{0}.repeat_interleave(2, -1)[..., ::2]",
    "expanded": "{0}[:1].clone().expand({0}.shape)",
    "at an offset": "torch.cat([torch.zeros_like({0}), {0}])[len({0}) :]",
    "channels last": "{0}.contiguous(memory_format=torch.channels_last)",
    "conjugate": "{0}.conj().resolve_conj().conj()",
    "negated": "torch._neg_view({0}.neg())",
    "of an unknown subclass": "Unknown({0})",
}
# What is entered around the making of the arrays, and around the call.
CONTEXTS = {
    "inference_mode": ("", "torch.inference_mode()"),
    "all in inference_mode": ("torch.inference_mode()", "torch.inference_mode()"),
    "made in inference_mode": ("torch.inference_mode()", ""),
    "no_grad": ("", "torch.no_grad()"),
    "made in no_grad": ("torch.no_grad()", ""),
    "seeded": ("", "seeded()"),
}
# How the TypeError starts when `__torch_function__` or `__torch_dispatch__` has returned NotImplemented.
NOT_IMPLEMENTED = "no implementation found for", "Multiple dispatch failed for"
RANDOM_MEMBERS = ["uniform_", "normal_", "bernoulli_"]
TRACKING, COPYING = "{0}.requires_grad_()", "{0}.clone()"
# A condition is left out if the probe skips a member that it needs.
MEMBERS_USED = {"gradient": ["requires_grad_"], "copy": ["clone"], "write": ["__iadd__"]}


class Unknown(torch.Tensor):  # type: ignore[misc]
    """Stands for another library's subclass, which a twin has to leave to itself."""

    __torch_function__ = torch._C._disabled_torch_function_impl
    inner: Any

    def __new__(cls, inner: Any) -> Any:
        made = torch.Tensor._make_wrapper_subclass(cls, inner.shape, dtype=inner.dtype)
        made.inner = inner
        return made

    @classmethod
    def __torch_dispatch__(cls, function: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
        return function(*(each.inner if type(each) is cls else each for each in arguments), **(keywords or {}))


def unknown_subclass(twin: Any) -> str:
    """Only a subclass with its own `__torch_dispatch__` is asked about another's."""
    dispatch = getattr(twin, "__torch_dispatch__", torch.Tensor.__torch_dispatch__)
    return "of an unknown subclass" if dispatch is not torch.Tensor.__torch_dispatch__ else ""


@contextlib.contextmanager
def seeded() -> Iterator[None]:
    state = torch.get_rng_state()
    torch.default_generator.manual_seed(1)
    try:
        yield
    finally:
        torch.set_rng_state(state)


def has_no_data(tensor: Any) -> bool:
    return type(tensor) is torch.Tensor and bool(tensor.is_meta)


def strides(tensor: Any) -> Any:
    return tensor.stride() if tensor.layout == torch.strided and not tensor.is_nested else None


def _saved_and_loaded(tensor: Any) -> Any:
    file = io.BytesIO()
    torch.save(tensor, file)
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


def _in_a_module(tensor: Any) -> Any:
    module = torch.nn.Module()
    module.weight = torch.nn.Parameter(tensor, requires_grad=tensor.requires_grad)
    return module


# By name: the member that a round trip goes through, and the function that makes it.
ROUND_TRIPS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "pickle": ("__reduce_ex__", lambda tensor: pickle.loads(pickle.dumps(tensor))),
    "torch.save": ("__reduce_ex__", _saved_and_loaded),
    "copy": ("__reduce_ex__", copy.copy),
    "deepcopy": ("__deepcopy__", copy.deepcopy),
    "nn.Parameter": ("detach", lambda tensor: _in_a_module(tensor).weight),
    "state_dict": ("detach", lambda tensor: _in_a_module(tensor).state_dict()["weight"]),
    "Module.to": ("to", lambda tensor: _in_a_module(tensor).to(torch.float64).weight),
}


def round_trip(name: str, tensor: Any) -> Any:
    return ROUND_TRIPS[name][1](tensor)


def as_plain(result: Any) -> Any:
    if type(result).__name__ == "Unknown" and hasattr(result, "inner"):
        return result.inner
    if type(result) is not torch.Tensor:
        return result
    return (
        result.dequantize() if result.is_quantized else result if result.layout == torch.strided else result.to_dense()
    )


def as_base_class(tensor: Any) -> Any:
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        return tensor  # It may hold no data of its own.
    with torch._C.DisableTorchFunctionSubclass():
        return torch.Tensor.as_subclass(tensor, torch.Tensor)


def second_gradients(result: Any, sources: list[Any], settle: Any, wrap: Any) -> list[Any]:
    return gradients(gradients(result, sources, settle, wrap, create_graph=True), sources, settle, wrap)


def gradients(result: Any, sources: list[Any], settle: Any, wrap: Any, create_graph: bool = False) -> list[Any]:
    outputs, weights = [], []
    for at, given in enumerate(result if isinstance(result, (tuple, list)) else [result]):
        output = settled if getattr(settled := settle(given), "requires_grad", False) else given
        if isinstance(output, torch.Tensor) and output.requires_grad:
            uneven = [(7 * each + 3 * at) % 11 / 4 - 1.125 for each in range(math.prod(output.shape))]
            weight = torch.tensor(uneven, dtype=output.dtype).reshape(output.shape)
            outputs.append(output)
            weights.append(weight if output is settled else wrap(weight))
    found: Any = [None] * len(sources)
    if outputs:
        found = torch.autograd.grad(outputs, sources, weights, allow_unused=True, create_graph=create_graph)
    return [torch.zeros(x.shape, dtype=x.dtype) if grad is None else grad for x, grad in zip(sources, found)]


def _floats(*shape: int) -> Any:
    return torch.tensor([((7 * at + 3) % 23 + 1) / 10 * (-1) ** at for at in range(math.prod(shape))]).reshape(shape)


def _of_svd(result: Any) -> Any:
    """Singular vectors have arbitrary signs. Their product with the values has none."""
    if not isinstance(result, tuple):
        return result
    left, values, right = result
    # `linalg.svd` gives the conjugate transpose of what `svd` does.
    right = right if hasattr(result, "Vh") else right.mH
    count = values.shape[-1]
    product = (left[..., :count] * values[..., None, :]) @ right[..., :count, :] if left.numel() else left
    return [values, product, left.shape, right.shape]


def _of_qr(result: Any) -> Any:
    q, r = result
    return [r.abs(), q @ r if q.numel() else q, q.shape]


def _of_eig(result: Any) -> Any:
    """An eigenvector may have any phase, which leaves the matrix that they all make up as it is."""
    values, vectors = result
    return [values, vectors.abs(), (vectors * values[..., None, :]) @ vectors.mH]


ARGUMENTS = {
    "approximate": ["none", "tanh"],
    "dropout_p": [],  # With it, attention is random.
    "interpolation": ["linear", "lower", "higher", "midpoint", "nearest"],
    "memory_format": [torch.contiguous_format, torch.preserve_format, torch.channels_last],
    "reduce": ["sum", "prod", "mean", "amax", "amin", "add", "multiply"],
    "reduction": ["none", "mean", "sum"],
    "rounding_mode": ["floor", "trunc"],
}
# The old spellings of `reduction`.
FUNCTION_ARGUMENTS = {**ARGUMENTS, "reduce": [], "size_average": []}
CALLS: dict[str, list[Any]] = {
    **{name: [()] for name in ("cdouble", "cfloat")},
    "lu_solve": [(torch.tensor([[1.8, -0.2], [0.25, -1.05]]), torch.tensor([2, 2], dtype=torch.int32))],
}
_IMAGES = {1: _floats(2, 2, 5), 2: _floats(2, 1, 4, 5), 3: _floats(1, 1, 2, 3, 5)}
# Results of pooling those by 2, with their indices. No kernel runs on import, since its threads would hang a fork.
_POOLED = {
    1: (_floats(2, 2, 2), torch.tensor([[[0, 2], [1, 3]], [[1, 2], [0, 3]]])),
    2: (_floats(2, 1, 2, 2), torch.tensor([[[[6, 2], [10, 18]]], [[[0, 8], [16, 12]]]])),
    3: (_floats(1, 1, 1, 1, 2), torch.tensor([[[[[6, 22]]]]])),
}
_WAVE = torch.tensor([complex(*pair) for pair in _floats(12, 2).tolist()])
_POOLINGS = [(2,), (2, 2, 0, 1, True, True), (2, 1, 1)]
_CLASSES = _floats(2, 3), torch.tensor([2, 0])
_KERNELS = {1: _floats(2, 2, 2), 2: _floats(2, 1, 2, 2), 3: _floats(2, 1, 2, 2, 2)}
# These have no signature, or need operands that a search would seldom find.
FUNCTION_CALLS: dict[str, list[Any]] = {
    **{f"max_pool{count}d": [(image, *each) for each in _POOLINGS] for count, image in _IMAGES.items()},
    **{f"adaptive_max_pool{count}d": [(image, 2), (image, 3, True)] for count, image in _IMAGES.items()},
    **{
        f"max_unpool{count}d": [(*pooled, 2), (*pooled, 2, 2, 0, [*_IMAGES[count].shape])]
        for count, pooled in _POOLED.items()
    },
    "fractional_max_pool2d": [(_IMAGES[2], 2, 2, None, False, torch.full((2, 1, 2), 0.3))],
    "fractional_max_pool3d": [(_floats(1, 1, 3, 3, 4), 2, 1, None, False, torch.full((1, 1, 3), 0.3))],
    "avg_pool3d": [(_IMAGES[3], 2), (_IMAGES[3], 2, 2, 1)],
    "ctc_loss": [(_floats(4, 2, 3), torch.tensor([[1, 2], [2, 1]]), (4, 3), (2, 1))],
    **{f"conv{count}d": [(image, _KERNELS[count], _floats(2), 1, 1), ...] for count, image in _IMAGES.items()},
    "conv2d": [(_floats(2, 1, 2, 4), _KERNELS[2], None, 2), (_IMAGES[2], _KERNELS[2], _floats(2), 1, 1), ...],
    **{name: [_CLASSES, (*_CLASSES, _floats(3).abs()), ...] for name in ("cross_entropy", "nll_loss")},
    "stft": [(_floats(2, 9), 4, 2, 4, _floats(4), True, "reflect", False, None, True), (_WAVE, 4)],
    "istft": [(_WAVE.reshape(3, 4), 4), (_WAVE.reshape(2, 3, 2), 4, 2, 4, _floats(4))],
    "native_group_norm": [(_floats(2, 4, 3), _floats(4), _floats(4), 2, 4, 3, 2, 0.1)],
    "fold": [(_floats(1, 4, 4), (3, 3), (2, 2))],
    "multi_head_attention_forward": [
        (*[_floats(3, 1, 2)] * 3, 2, 1, _floats(6, 2), _floats(6), None, None, False, 0.0, _floats(2, 2), _floats(2))
    ],
}
SKIP = {
    **dict.fromkeys(("new", "new_empty*", "empty*", "resize*_"), "May return uninitialised memory."),
    **dict.fromkeys(("data_ptr", "const_data_ptr", "_cdata"), "Returns an address."),
    "index": "It is for first-class dimensions, and never returns on a tensor that has no dimensions.",
}
# These bring a result into a form that is the same for every right answer.
CANONICAL = {"svd": _of_svd, "qr": _of_qr, "eig": _of_eig, "eigh": _of_eig}
# For each rule in `worker/execute/unspecified.py`, the members that it holds for.
UNSPECIFIED = {
    "indices of ties": "sort argsort topk kthvalue mode median nanmedian",
    "order unless sorted": "topk",
    "winner of a repeated index": "index_copy index_copy_ index_put index_put_ put put_ scatter scatter_ __setitem__",
    "shift out of range": "__[lr]shift__ __i[lr]shift__ bitwise_*_shift bitwise_*_shift_",
    "reflected shift out of range": "__r[lr]shift__",
    "cast out of range": "to type type_as long int short char byte copy_ fill_ __setitem__ *_tensor asarray",
    "cast by an option": "*",
}
