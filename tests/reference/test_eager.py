"""What only the eager twin has: memory that can be viewed, read and written."""

import copy
import pickle

import numpy as np
import pytest
import torch

from attrcheck import reference as ref
from tests.reference.twins import counting, metadata_of


@pytest.fixture(params=[None, ("N", "C")], ids=["unnamed", "named"])
def matrix(request):
    return counting(2, 3, names=request.param)


def test_reading(matrix):
    assert matrix.tolist() == matrix.numpy().tolist() == matrix.data.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert matrix[1, -1].item() == 5
    with pytest.raises(RuntimeError, match="one element"):
        matrix.item()


def test_storage(matrix):
    column = matrix[:, 1]
    assert column.storage() is matrix.storage()
    assert (column.storage_type(), column.storage().nbytes(), column.storage_offset()) == (ref.Storage, 24, 1)
    assert column.data_ptr() == matrix.data_ptr() + 4 == matrix.numpy().ctypes.data + 4
    assert matrix[2:].data_ptr() == 0


def test_views_share_memory_and_copies_do_not(matrix):
    flipped = matrix.transpose(0, 1)
    views = [flipped, matrix.reshape(6), matrix[0], matrix.data]
    copies = [flipped.reshape(6), flipped.contiguous(), matrix.clone(), matrix[[0]], matrix.to("cpu:0")]
    matrix[0, 0] = 9
    assert [tensor.numpy().flat[0] for tensor in views + copies] == [9] * 4 + [0] * 5


@pytest.mark.parametrize("export", [ref.Tensor.numpy, np.asarray, np.from_dlpack, torch.from_dlpack])
def test_exports_share_memory(matrix, export):
    exported = export(matrix.transpose(0, 1)[1:])
    matrix[1, 2] = 50
    assert exported.tolist() == [[1, 4], [2, 50]]


def test_numpy_can_ask_for_a_copy(matrix):
    assert not np.shares_memory(np.array(matrix), matrix.numpy())
    assert np.asarray(matrix, dtype=np.int8).dtype == np.int8


def test_requires_grad_guards_the_memory():
    weights = ref.ones(2, requires_grad=True)
    with pytest.raises(RuntimeError, match="requires grad"):
        weights.numpy()
    with pytest.raises(BufferError, match="requires grad"):
        np.from_dlpack(weights)
    with pytest.raises(RuntimeError, match="in place"):
        weights[:1][0] = 2
    weights.data[0] = 2
    result = ref.zeros(2)
    result[0], result[1] = weights[1], weights[0]
    assert (result.numpy(force=True).tolist(), result.requires_grad) == ([1, 2], True)


def test_pinning_stays_with_the_storage():
    pinned = ref.ones(2, 2, pin_memory=True)
    assert [tensor.is_pinned() for tensor in (pinned, pinned[0], pinned.clone(), -pinned)] == [True, True, False, False]


def test_set(matrix):
    source = counting(8)
    assert matrix.set_(source.storage(), 1, (2, 2), (4, 2)) is matrix
    assert (matrix.tolist(), matrix.get_shape(), matrix.storage_offset()) == ([[1, 3], [5, 7]], (2, 2), 1)
    assert matrix.set_(source.storage()).shape == (8,)
    assert matrix.set_(source[6:]).tolist() == [6, 7]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((ref.Storage(8), 1, (2,), (1,)), RuntimeError, "needs 12 bytes"),
        ((ref.Storage(8), 1, (2,), (-1,)), RuntimeError, "Invalid view"),
        ((ref.Storage(8), 1), TypeError, "together"),
        ((ref.ones(2, dtype=ref.int32),), RuntimeError, "float32 to one of int32"),
        (([1.0],), TypeError, "a Storage or a Tensor"),
    ],
)
def test_a_refused_set_changes_nothing(matrix, arguments, error, message):
    before = metadata_of(matrix), matrix.tolist()
    with pytest.raises(error, match=message):
        matrix.set_(*arguments)
    assert (metadata_of(matrix), matrix.tolist()) == before


@pytest.mark.parametrize(
    ("index", "names"),
    [
        (np.s_[0], ("H", "W")),
        (np.s_[..., None, 1:], ("N", "H", None, "W")),
        (np.s_[:, [0, 1]], ("N", None, "W")),
        (np.s_[[0], :, [1]], (None, "H")),
        (ref.ones(2, 3, dtype=ref.bool), (None, "W")),
        (ref.tensor(1), ("H", "W")),
    ],
)
def test_names_follow_indexing(index, names):
    assert counting(2, 3, 4, names=("N", "H", "W"))[index].names == names


@pytest.mark.parametrize("index", [2, -3, (0, 0, 0), 1.5, "N", [2], [True], (..., ...)], ids=str)
def test_bad_indices(matrix, index):
    with pytest.raises(IndexError):
        matrix[index]


def test_slices_only_step_forward(matrix):
    with pytest.raises(ValueError, match="greater than zero"):
        matrix[::-1]


def test_assignment_broadcasts_casts_and_may_overlap(matrix):
    matrix[:, 1:] = matrix[:, :2]
    matrix[0] = ref.tensor([[7]])
    assert matrix.tolist() == [[7, 7, 7], [3, 3, 4]]
    with pytest.raises(RuntimeError, match="Cannot assign"):
        matrix[0] = ref.ones(2, 3)


def test_tensor_copies_its_data():
    array = np.arange(3)
    tensor = ref.tensor(array[::-1])
    array[0] = 9
    assert tensor.tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("data", "dtype", "error"),
    [(["a"], None, TypeError), (np.ones(1, np.uint32), None, TypeError), ([300], ref.uint8, RuntimeError)],
)
def test_tensor_refuses(data, dtype, error):
    with pytest.raises(error):
        ref.tensor(data, dtype=dtype)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda tensor: pickle.loads(pickle.dumps(tensor))])
def test_deep_copies_stand_alone(matrix, duplicate):
    double = duplicate(matrix)
    matrix[0, 0] = 9
    assert (metadata_of(double), double[0].tolist()) == (metadata_of(matrix), [0, 1, 2])


def test_repr():
    assert (
        repr(ref.tensor([1, 2], names=["N"])) == "Tensor([1, 2], shape=(2,), dtype=int64, device='cpu', names=('N',))"
    )
    assert repr(ref.ones(2, device="meta")) == "Tensor(..., shape=(2,), dtype=float32, device='meta')"
    assert repr(ref.Tensor()) == "Tensor()"
