"""Eager views, indexing and promotion, held to real PyTorch."""

import operator
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from attrcheck import reference as ref
from tests.reference import strategies as some
from tests.reference.lockstep import assert_matches


def draw_view(draw, shape=some.shapes):
    """The same random view in both libraries, and the tensors that they view."""
    array = draw(some.arrays(shape))
    bases = ref.tensor(array), torch.tensor(array)
    axes = draw(some.dims(array.ndim)), draw(some.dims(array.ndim))
    views = [base.transpose(*axes) for base in bases]
    index = draw(some.indices(views[0].shape))
    return views[0][index], views[1][index], bases


@settings(max_examples=300)
@given(st.data())
def test_views_have_torchs_geometry(data):
    ours, theirs, _ = draw_view(data.draw)
    assert_matches(ours, theirs)
    assert ours.storage_offset() == theirs.storage_offset()


@settings(max_examples=300)
@given(st.data())
def test_operations_on_views_copy_when_torch_does(data):
    ours, theirs, _ = draw_view(data.draw)
    calls = [("reshape", data.draw(some.reshapes(ours.shape))), ("contiguous",), ("clone",), ("exp",), ("mul", 2.5)]
    for call in calls:
        operation = operator.methodcaller(*call)
        try:
            expected = operation(theirs)
        except RuntimeError:
            with pytest.raises(RuntimeError):
                operation(ours)
            continue
        result = operation(ours)
        assert_matches(result, expected)
        assert (result.storage() is ours.storage()) == (expected.untyped_storage() is theirs.untyped_storage())
    assert_matches(ours * ours.sum(-1, True), theirs * theirs.sum(-1, True))


@settings(max_examples=300)
@given(st.data())
def test_lists_and_masks_read_and_write_what_torch_does(data):
    ours, theirs, bases = draw_view(data.draw)
    index = data.draw(some.indices(ours.shape, picks=True))
    assert_matches(ours[index], theirs[index], strides=False)
    values = data.draw(some.arrays(st.just(ours[index].shape[1:]), st.just(str(ours.dtype))))
    ours[index], theirs[index] = ref.tensor(values), torch.tensor(values)
    assert_matches(*bases)


@pytest.mark.parametrize("operation", [operator.add, operator.truediv])
@pytest.mark.parametrize("shapes", [((2,), (2,)), ((2,), ()), ((), (2,)), ((), ())], ids=str)
def test_every_pair_of_dtypes_promotes_as_in_torch(operation, shapes):
    for dtypes in product(some.DTYPES, repeat=2):
        arrays = [np.full(shape, 3).astype(dtype) for shape, dtype in zip(shapes, dtypes, strict=True)]
        assert_matches(operation(*map(ref.tensor, arrays)), operation(*map(torch.tensor, arrays)))


@pytest.mark.parametrize("data", [1, 1.5, True, [], [[]], [1, 2.5], [True, 2], [np.float64(1)], np.ones((2, 3)).T])
def test_tensor_infers_what_torch_does(data):
    assert_matches(ref.tensor(data), torch.tensor(data))
