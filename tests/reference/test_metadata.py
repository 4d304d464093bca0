"""What every twin says about itself."""

import pytest

from attrcheck import reference as ref

NAMES = ("N", None, "C")


def test_sizes_and_strides(make):
    twin = make.ones(2, 3, 5, dtype=ref.float64)
    assert twin.shape == twin.size() == (2, 3, 5)
    assert twin.stride() == (15, 5, 1)
    assert (twin.size(1), twin.stride(1), twin.size(-1), twin.stride(dim=-3)) == (3, 5, 5, 15)
    assert (twin.ndim, twin.dim(), twin.numel(), twin.nelement(), twin.element_size()) == (3, 3, 30, 30, 8)


def test_defaults(make):
    twin = make.ones(2, 3)
    assert (twin.dtype, twin.layout, twin.device) == (ref.float32, ref.strided, ref.Device("cpu"))
    assert (twin.names, twin.requires_grad) == ((None, None), False)
    assert (twin.is_contiguous(), twin.is_pinned(), twin.get_device(), twin.get_device_index()) == (True, False, -1, -1)


def test_getters(make):
    twin = make.ones(2, 3, dtype=ref.int16, device="cpu:1")
    expected = {"dtype": ref.int16, "device_type": "cpu", "device_index": 1, "rank": 2, "shape": (2, 3)}
    for name, value in expected.items():
        assert getattr(twin, f"get_{name}")() == getattr(ref.functional, f"get_{name}")(twin) == value


def test_no_dimensions_and_no_elements(make):
    scalar, hollow = make(2.5), make.ones(2, 0, 3)
    assert (scalar.shape, scalar.stride(), scalar.numel()) == ((), (), 1)
    assert (hollow.stride(), hollow.numel(), hollow.transpose(0, 2).is_contiguous()) == ((3, 3, 1), 0, True)
    with pytest.raises(IndexError, match="no dimensions"):
        scalar.size(0)


@pytest.mark.parametrize("name", ["shape", "dtype", "layout", "requires_grad", "device", "names"])
def test_properties_are_read_only(make, name):
    twin = make.ones(2)
    with pytest.raises(AttributeError):
        setattr(twin, name, getattr(twin, name))


def test_lookup_by_name(make):
    twin = make.convert(ref.empty(2, 3, 5, names=NAMES))
    assert (twin.size("N"), twin.size("C"), twin.stride("N"), twin.stride("C")) == (2, 5, 15, 1)


@pytest.mark.parametrize("method", ["size", "stride"])
@pytest.mark.parametrize(
    ("names", "dim", "error", "message"),
    [
        (NAMES, None, RuntimeError, "Please look up dimensions by name"),
        (NAMES, "channels", RuntimeError, "Name 'channels' not found in "),
        (None, "N", RuntimeError, "Name 'N' not found in "),
        (NAMES, 3, IndexError, "out of range"),
        (None, -4, IndexError, "out of range"),
        (None, True, TypeError, "must be an int"),
        (None, 1.0, TypeError, "must be an int"),
    ],
)
def test_bad_lookups(make, method, names, dim, error, message):
    twin = make.ones(2, 3, 5, names=names)
    with pytest.raises(error, match=message):
        getattr(twin, method)(dim)
    with pytest.raises(error, match=message):
        getattr(ref.functional, method)(twin, dim)


@pytest.mark.parametrize(
    ("operation", "names", "shape"),
    [
        (lambda twin: (1 - twin).exp().abs().neg().clone().to(ref.float64), NAMES, (2, 3, 5)),
        (lambda twin: twin * ref.ones(3, 1, names=("H", None)), ("N", "H", "C"), (2, 3, 5)),
        (lambda twin: twin.sum("N"), (None, "C"), (3, 5)),
        (lambda twin: twin.mean(("C", 1), keepdim=True), NAMES, (2, 1, 1)),
        (lambda twin: twin.transpose("N", "C").contiguous(), ("C", None, "N"), (5, 3, 2)),
        (lambda twin: twin.reshape(2, 15), ("N", None), (2, 15)),
        (lambda twin: twin.reshape(6, 1, 5), (None, None, "C"), (6, 1, 5)),
        (lambda twin: twin @ ref.ones(5, 4, names=("C", "out")), ("N", None, "out"), (2, 3, 4)),
    ],
)
def test_names_follow_operations(make, operation, names, shape):
    result = operation(make.ones(2, 3, 5, names=NAMES))
    assert (result.names, result.shape, make.settle(result).names) == (names, shape, names)


def test_clashing_names(make):
    twin = make.ones(2, 2, names=("N", None))
    with pytest.raises(RuntimeError, match="'N' does not match 'C'"):
        twin + make.ones(2, 2, names=("C", None))
    for combine in (twin.add, twin.matmul):
        with pytest.raises(RuntimeError, match="'N' would stand for two dimensions"):
            combine(make.ones(2, 2, names=(None, "N")))


@pytest.mark.parametrize(
    ("size", "options", "error", "message"),
    [
        ((2, 2), {"names": ("N", "N")}, RuntimeError, "two dimensions"),
        ((2, 2), {"names": ("N",)}, RuntimeError, "1 names"),
        ((2, 2), {"names": "NC"}, TypeError, "not a string"),
        ((2,), {"names": ("a b",)}, RuntimeError, "identifier"),
        ((-1,), {}, RuntimeError, "negative dimension"),
        ((2.0,), {}, TypeError, "must be an int"),
        ((), {}, TypeError, "Missing the sizes"),
        ((2,), {"dtype": "float32"}, TypeError, "dtype must be one of"),
        ((2,), {"dtype": ref.int32, "requires_grad": True}, RuntimeError, "Only floating point"),
        ((2,), {"device": "meta", "pin_memory": True}, RuntimeError, "Cannot pin"),
    ],
)
def test_factories_refuse(size, options, error, message):
    with pytest.raises(error, match=message):
        ref.zeros(*size, **options)
