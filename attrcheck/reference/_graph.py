"""The graph twin, and the program that records and runs it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import methodcaller
from typing import TYPE_CHECKING, NamedTuple, overload

from . import _infer
from ._device import Device
from ._dims import Dim, Dims, broadcast_names, unpack_sizes
from ._dtypes import DType
from ._eager import Tensor, wrap_number
from ._meta import TensorMeta, declare
from ._twin import NUMBER_TYPES, Destination, Operand, Twin, destination, refused_operand, summary

if TYPE_CHECKING:
    from typing_extensions import Self


class _Step(NamedTuple):
    """An input's name, or a function of the results of earlier steps."""

    action: str | Callable[..., Tensor]
    operands: tuple[int, ...] = ()


class Program:
    """A record of operations on inputs that arrive later."""

    __slots__ = ("_inputs", "_steps")

    def __init__(self) -> None:
        self._inputs: dict[str, TensorMeta] = {}
        self._steps: list[_Step] = []

    def input(
        self,
        name: str,
        shape: Sequence[int],
        *,
        dtype: DType | None = None,
        names: Sequence[str | None] | None = None,
        device: Device | str | None = None,
        requires_grad: bool = False,
    ) -> Value:
        """Declares a contiguous tensor that `run` takes under `name`."""
        if not isinstance(name, str):
            raise TypeError(f"An input's name must be a string, not {type(name).__name__}")
        if name in self._inputs:
            raise ValueError(f"This program already has an input named {name!r}")
        self._inputs[name] = declare(unpack_sizes([shape]), dtype, device, names, requires_grad)
        return Value(self, _Step(name), self._inputs[name])

    @overload
    def run(self, fetch: Value, /, **feeds: Tensor) -> Tensor: ...
    @overload
    def run(self, fetch: Sequence[Value], /, **feeds: Tensor) -> list[Tensor]: ...
    def run(self, fetch: Value | Sequence[Value], /, **feeds: Tensor) -> Tensor | list[Tensor]:
        """Computes one value or several. Only the steps they depend on run, and only their inputs must be fed."""
        if not isinstance(fetch, Sequence):
            return self.run([fetch], **feeds)[0]
        if not all(isinstance(value, Value) and value._program is self for value in fetch):
            raise ValueError("run() can fetch only values of this program")
        inputs = {name: self._conformed(name, feed) for name, feed in feeds.items()}
        last_reader = self._last_readers([value._index for value in fetch])
        results: dict[int, Tensor] = {}
        for index in sorted(last_reader):
            action, operands = self._steps[index]
            if not isinstance(action, str):
                results[index] = action(*[results[operand] for operand in operands])
            elif action in inputs:
                results[index] = inputs[action]
            else:
                raise ValueError(f"Input {action!r} was not fed")
            for operand in set(operands):
                if last_reader[operand] == index:
                    del results[operand]
        return [results[value._index] for value in fetch]

    def _last_readers(self, fetched: list[int]) -> dict[int, int]:
        """For each step that is needed, the step after which its result can be freed."""
        last_reader = dict.fromkeys(fetched, len(self._steps))
        for index in range(max(fetched, default=-1), -1, -1):
            if index in last_reader:
                for operand in self._steps[index].operands:
                    last_reader.setdefault(operand, index)
        return last_reader

    def _conformed(self, name: str, feed: Tensor) -> Tensor:
        """The feed exactly as it was declared, so that all that was inferred from the declaration comes true."""
        if name not in self._inputs:
            raise ValueError(f"This program has no input named {name!r}; its inputs are {list(self._inputs)}")
        if not isinstance(feed, Tensor):
            raise TypeError(f"Input {name!r} must be fed a Tensor, not {type(feed).__name__}")
        declared = self._inputs[name]
        for field in ("shape", "dtype", "device"):
            wanted, got = getattr(declared, field), getattr(feed, field)
            if wanted != got:
                raise RuntimeError(f"Input {name!r} was declared with {field} {wanted}, but was fed {got}")
        broadcast_names(declared.names, feed.names)
        return (feed.clone() if feed.is_pinned() else feed).contiguous()._view(declared)


class Value(Twin):
    """A tensor that a `Program` will compute: it has all its metadata, and no data. `Program.input` makes one."""

    __slots__ = ("_impl", "_index", "_program")
    _impl: TensorMeta

    def __init__(self, program: Program, step: _Step, meta: TensorMeta) -> None:
        self._program = program
        self._impl = meta
        self._index = len(program._steps)
        program._steps.append(step)

    def add(self, other: Operand) -> Self:
        return self._record_elementwise("add", other)

    def sub(self, other: Operand) -> Self:
        return self._record_elementwise("sub", other)

    def mul(self, other: Operand) -> Self:
        return self._record_elementwise("mul", other)

    def div(self, other: Operand) -> Self:
        return self._record_elementwise("div", other)

    def matmul(self, other: Twin) -> Self:
        right = self._lift(other)
        return self._record(_infer.matmul(self._impl, right._impl), Tensor.matmul, right)

    def neg(self) -> Self:
        return self._record(_infer.unary("neg", self._impl), Tensor.neg)

    def abs(self) -> Self:
        return self._record(_infer.unary("abs", self._impl), Tensor.abs)

    def exp(self) -> Self:
        return self._record(_infer.unary("exp", self._impl), Tensor.exp)

    def sum(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self:
        result, axes = _infer.reduction("sum", self._impl, dim, keepdim, dtype)
        return self._record(result, methodcaller("sum", axes, keepdim, dtype=dtype))

    def mean(self, dim: Dims = None, keepdim: bool = False, *, dtype: DType | None = None) -> Self:
        result, axes = _infer.reduction("mean", self._impl, dim, keepdim, dtype)
        return self._record(result, methodcaller("mean", axes, keepdim, dtype=dtype))

    def reshape(self, *shape: int | Sequence[int]) -> Self:
        result, _ = _infer.reshape(self._impl, unpack_sizes(shape))
        return self._record(result, methodcaller("reshape", result.shape))

    def transpose(self, dim0: Dim, dim1: Dim) -> Self:
        return self._record(_infer.transpose(self._impl, dim0, dim1), methodcaller("transpose", dim0, dim1))

    def contiguous(self) -> Self:
        return self if self.is_contiguous() else self._record(_infer.contiguous(self._impl), Tensor.contiguous)

    def clone(self) -> Self:
        return self._record(_infer.clone(self._impl), Tensor.clone)

    def to(
        self, device: Destination = None, dtype: DType | None = None, non_blocking: bool = False, copy: bool = False
    ) -> Self:
        target = destination(self, device, dtype)
        if target == (self.device, self.dtype) and not copy:
            return self
        return self._record(_infer.to(self._impl, *target), methodcaller("to", *target, copy=True))

    def __repr__(self) -> str:
        return f"Value({summary(self)})"

    def _accepts(self, other: object) -> bool:
        return isinstance(other, (Value, Tensor, NUMBER_TYPES))

    def _lift(self, other: Operand) -> Self:
        if isinstance(other, type(self)):
            if other._program is not self._program:
                raise RuntimeError("Cannot combine values of two different programs")
            return other
        if isinstance(other, Tensor):
            # Copied, so that the program sees the tensor as an eager operation would have seen it.
            constant = other.clone()
        elif isinstance(other, NUMBER_TYPES):
            constant = wrap_number(other, self.device)
        else:
            raise refused_operand(self, other)
        return type(self)(self._program, _Step(lambda: constant), constant._meta)

    def _record(self, result: TensorMeta, action: Callable[..., Tensor], *others: Value) -> Self:
        operands = (self._index, *[other._index for other in others])
        return type(self)(self._program, _Step(action, operands), result)

    def _record_elementwise(self, operation: str, other: Operand) -> Self:
        right = self._lift(other)
        return self._record(_infer.elementwise(operation, self._impl, right._impl), getattr(Tensor, operation), right)
