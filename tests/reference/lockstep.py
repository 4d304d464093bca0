"""Runs random operations on real PyTorch and on every twin, side by side."""

import numpy as np
import pytest
import torch
from hypothesis import strategies as st

from attrcheck import reference as ref
from tests.reference import strategies as some
from tests.reference.twins import TwinMaker, metadata_of


def assert_matches(ours, theirs, *, strides=True):
    assert (ours.shape, f"torch.{ours.dtype}") == (tuple(theirs.shape), str(theirs.dtype))
    assert ours.requires_grad == theirs.requires_grad
    if strides:
        assert (ours.stride(), ours.is_contiguous()) == (theirs.stride(), theirs.is_contiguous())
    tolerance = {ref.float16: 4e-3, ref.float32: 1e-5, ref.float64: 1e-12}.get(ours.dtype)
    if tolerance is None:
        assert ours.tolist() == theirs.tolist()
    else:
        np.testing.assert_allclose(ours.data.numpy(), theirs.detach().numpy(), rtol=tolerance, atol=tolerance)


class Lockstep:
    """One tensor held four ways: by torch, then by each twin."""

    def __init__(self, draw):
        self.draw = draw
        self.makers = [TwinMaker(kind) for kind in (ref.Tensor, ref.Value, ref.ShardedTensor)]
        self.tensors = self.fresh(some.shapes, some.dtypes)

    def fresh(self, shape, dtype):
        """A new tensor in all four forms, often with two dimensions swapped in memory."""
        array = self.draw(some.arrays(shape, dtype))
        axes = self.draw(some.dims(array.ndim)), self.draw(some.dims(array.ndim))
        array = array.swapaxes(*axes).copy() if array.ndim else array
        requires_grad = array.dtype.kind == "f" and self.draw(st.booleans())
        # By way of a list, since NumPy gives an empty array strides of its own.
        ours, theirs = (
            library.tensor(
                array.ravel().tolist(), dtype=getattr(library, array.dtype.name), requires_grad=requires_grad
            ).reshape(array.shape)
            for library in (ref, torch)
        )
        spec = self.draw(some.specs(array.shape))
        return [form.transpose(*axes) for form in (theirs, *[maker.convert(ours, spec) for maker in self.makers])]

    def apply(self, operation, others=(None,) * 4):
        """Runs `operation(tensor, library, other)` on each form. They all raise, or all agree."""
        calls = list(zip(self.tensors, (torch, ref, ref, ref), others, strict=True))
        try:
            expected = operation(*calls[0])
        except RuntimeError:
            for call in calls[1:]:
                with pytest.raises(RuntimeError):
                    operation(*call)
            return
        results = [operation(*call) for call in calls[1:]]
        for maker, result in zip(self.makers, results, strict=True):
            settled = maker.settle(result)
            assert_matches(settled, expected)
            assert metadata_of(result) == metadata_of(settled)
        for shard in results[-1].local_shards():
            place = shard.metadata
            assert (shard.tensor.shape, shard.tensor.device) == (place.shard_sizes, place.placement)
            assert shard.tensor.dtype is results[-1].dtype
        # Go on from the same values, or a last-digit difference would grow from step to step.
        expected.data.copy_(torch.from_dlpack(results[0].data))
        self.tensors = [expected, *results]

    @property
    def shape(self):
        return self.tensors[1].shape

    def with_tensor(self):
        operation = self.draw(some.arithmetic)
        others = self.fresh(some.broadcastable(self.shape), some.dtypes)
        if self.draw(st.booleans()):
            others[2:] = [others[1]] * 2
        if self.draw(st.booleans()):
            self.apply(lambda tensor, _, other: operation(tensor, other), others)
        else:
            self.apply(lambda tensor, _, other: operation(other, tensor), others)

    def with_number(self):
        operation, number = self.draw(some.arithmetic), self.draw(some.numbers)
        if self.draw(st.booleans()):
            self.apply(lambda tensor, *_: operation(tensor, number))
        else:
            self.apply(lambda tensor, *_: operation(number, tensor))

    def matmul(self):
        # torch lets bool through when there is nothing to multiply.
        if self.tensors[1].dtype is not ref.bool:
            others = self.fresh(some.multipliable(self.shape), st.just(str(self.tensors[1].dtype)))
            self.apply(lambda tensor, _, other: tensor @ other, others)

    def unary(self):
        name = self.draw(st.sampled_from(["neg", "abs", "exp", "contiguous", "clone"]))
        self.apply(lambda tensor, *_: getattr(tensor, name)())

    def reduce(self):
        name, keepdim = self.draw(st.sampled_from(["sum", "mean"])), self.draw(st.booleans())
        dim = self.draw(some.dims(len(self.shape)) | st.lists(some.dims(len(self.shape)), max_size=2) | st.none())
        dtype = self.draw(st.sampled_from(["", "", "float64"]))
        self.apply(lambda tensor, library, _: getattr(tensor, name)(dim, keepdim, dtype=getattr(library, dtype, None)))

    def reshape(self):
        shape = self.draw(some.reshapes(self.shape))
        self.apply(lambda tensor, *_: tensor.reshape(shape))

    def transpose(self):
        axes = self.draw(some.dims(len(self.shape))), self.draw(some.dims(len(self.shape)))
        self.apply(lambda tensor, *_: tensor.transpose(*axes))

    def cast(self):
        # From a float to an integer, rounding errors become whole units and overflow is undefined.
        floats = st.sampled_from(["float16", "float32"])
        dtype = self.draw(floats if self.tensors[1].dtype.is_floating_point else some.dtypes)
        self.apply(lambda tensor, library, _: tensor.to(getattr(library, dtype)))
