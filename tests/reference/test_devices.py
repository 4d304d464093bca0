"""Devices, and the implementation that caches one."""

import struct
import sys

import pytest

from attrcheck import reference as ref


def test_spellings():
    assert ref.Device("cpu:1") == ref.Device("cpu", 1) == ref.Device(ref.Device("cpu:1"))
    assert len({ref.Device(name) for name in ("cpu", "cpu:0", "cpu:1", "meta")}) == 4
    assert (ref.Device("cpu:12").type, ref.Device("cpu:12").index, ref.Device("meta").index) == ("cpu", 12, None)


@pytest.mark.parametrize("name", ["cuda", "cuda:0", "cpu:-1", "cpu:", "meta:0", "CPU", ""])
def test_other_devices_are_refused(name):
    with pytest.raises(RuntimeError, match=f"Unsupported device '{name}'"):
        ref.ones(1, device=name)


def test_a_scalar_goes_to_the_tensors_device(make):
    result = make.settle(2 / make.ones(2, device="cpu:3") + 1)
    assert (result.get_device(), result.tolist()) == (3, [3, 3])


@pytest.mark.parametrize("method", ["add", "matmul"])
def test_operands_on_two_devices(make, method):
    with pytest.raises(RuntimeError, match="cpu:0 and cpu:1"):
        getattr(make.ones(2, device="cpu:0"), method)(make.ones(2, device="cpu:1"))


def test_meta_computes_shapes_without_memory(make):
    huge = make.ones(10**6, 10**6, device="meta")
    result = make.settle((huge @ huge + 1).transpose(0, 1).reshape(-1, 10).mean(0))
    assert (result.shape, result.get_device_type(), result.data_ptr()) == ((10,), "meta", 0)
    with pytest.raises(RuntimeError, match="no data"):
        result.tolist()
    with pytest.raises(RuntimeError, match="no data"):
        huge.to("cpu")


def test_both_ways_to_build_an_impl_give_one_empty_dimension():
    stored = ref.TensorImpl(ref.Storage(16, "cpu:1"), ref.int32)
    bare = ref.TensorImpl.without_storage(ref.int32, "cpu:1")
    for impl in (stored, bare):
        assert (impl.shape, impl.dtype, impl.device) == ((0,), ref.int32, ref.Device("cpu:1"))
        assert (ref.Tensor(impl) + 1).tolist() == []
    assert (stored.storage.nbytes(), bare.storage) == (16, None)


@pytest.mark.parametrize("arguments", [(), (ref.float32, "cpu"), (None, ref.float32), (ref.Storage(), ref.int8, "cpu")])
def test_there_is_no_third_way(arguments):
    with pytest.raises(TypeError):
        ref.TensorImpl(*arguments)


def test_the_cached_device_follows_the_storage():
    impl = ref.TensorImpl.without_storage(ref.float32, "cpu")
    tensor = ref.Tensor(impl)
    impl.set_storage(ref.Storage(8, "cpu:2"))
    assert impl.device == impl.storage.device == tensor.device == ref.Device("cpu:2")
    source = ref.TensorImpl(ref.Storage(8, "meta"), ref.int8)
    impl.share_data(source)
    assert impl.storage is source.storage
    assert (impl.device, tensor.get_device_type(), tensor.get_dtype()) == (ref.Device("meta"), "meta", ref.int8)


def test_nothing_else_can_part_the_device_from_the_storage():
    impl = ref.TensorImpl(ref.Storage(8), ref.float32)
    for owner, name in ((impl, "device"), (impl, "storage"), (impl.storage, "device")):
        with pytest.raises(AttributeError):
            setattr(owner, name, getattr(owner, name))


def test_set_storage_refuses_one_too_small_for_the_view():
    impl = ref.TensorImpl(ref.Storage(), ref.float32)
    ref.Tensor(impl).set_(ref.ones(4))
    with pytest.raises(RuntimeError, match="needs 16 bytes"):
        impl.set_storage(ref.Storage(8, "cpu:1"))
    assert (impl.device, ref.Tensor(impl).tolist()) == (ref.Device("cpu"), [1] * 4)


@pytest.mark.parametrize("source", [ref.ones(5, device="cpu:1"), ref.Storage(20, "cpu:1")], ids=["tensor", "storage"])
def test_set_refuses_another_device_and_changes_nothing(source):
    tensor = ref.tensor([1.0, 2.0])
    storage = tensor.storage()
    with pytest.raises(RuntimeError, match=r"on cpu to .* cpu:1"):
        tensor.set_(source)
    assert (tensor.storage(), tensor.device, tensor.tolist()) == (storage, ref.Device("cpu"), [1, 2])


@pytest.mark.parametrize("use", [lambda tensor: tensor.device, ref.Tensor.get_device, lambda tensor: tensor + 1])
def test_an_undefined_tensor_has_no_device(use):
    with pytest.raises(RuntimeError, match="does not have a device"):
        use(ref.Tensor())


def test_the_size_of_an_impl():
    class OneSlot:
        __slots__ = ("only",)

    impl = ref.TensorImpl.without_storage(ref.float32, "cpu")
    assert not hasattr(impl, "__dict__")
    assert 1 + (sys.getsizeof(impl) - sys.getsizeof(OneSlot())) // struct.calcsize("P") == 10
