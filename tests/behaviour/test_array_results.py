"""What an array library leaves unspecified is excused, and nothing beside it. One run serves each library."""

import ast

import numpy
import pytest

from tests.behaviour.test_verdicts import agreeing
from tests.support import Project, failing

LIST = "allowlists/pair.yaml"
NUMPY_TWIN = """
    import numpy
    from numpy import add, equal, logical_and, maximum, sqrt
    def clip(a, a_min=numpy._NoValue, a_max=numpy._NoValue, *more, **named):
        return numpy.clip(a, a_max, a_min, *more, **named)
    def argsort(a, axis=-1, kind=None, *more, **named):
        order = numpy.argsort(a, axis, kind, *more, **named)
        if kind != "stable" or axis is None or not numpy.ndim(a): return order
        return numpy.shape(a)[axis] - 1 - numpy.argsort(numpy.flip(a, axis), axis, kind)
    def partition(a, kth, axis=-1, *more, **named):
        numpy.partition(a, kth, axis, *more, **named)
        return numpy.sort(a, axis)
    def pad(array, pad_width, mode="constant", **named):
        if isinstance(mode, str) and mode == "empty":
            numpy.pad(array, pad_width, mode, **named)
            return numpy.pad(array, pad_width, constant_values=7)
        return numpy.pad(array, pad_width, mode, **named)
"""
LINALG_TWIN = """
    import numpy
    def eigh(a, UPLO="L"):
        found = numpy.linalg.eigh(a, UPLO)
        return found._replace(eigenvalues=abs(found.eigenvalues))
    def qr(a, mode="reduced"):
        found = numpy.linalg.qr(a, mode)
        return found._replace(Q=-found.Q) if hasattr(found, "Q") else found
    def svd(a, *more, **named):
        found = numpy.linalg.svd(a, *more, **named)
        return found._replace(U=-found.U, Vh=-found.Vh) if hasattr(found, "U") else found
"""
TORCH_TWIN = """
    import torch
    from torch import Tensor
    class Twin(Tensor):
        def sqrt(self): return Tensor.sqrt(self) * (1.1 if self.dtype == torch.bfloat16 else 1)
        def mode(self, *a, **k):
            found = Tensor.mode(self, *a, **k)
            if a or k or not self.numel(): return found
            return type(found)(Tensor.min(self, -1)) if len(set(self.flatten().tolist())) < self.numel() else found
        def index_copy(self, dim, index, source):
            found = Tensor.index_copy(self, dim, index, source)
            if not (index.dim() and source.dim()): return found
            return Tensor.index_copy(self, dim, index.flip(0), source.flip(dim))
        def __lshift__(self, other):
            found = Tensor.__lshift__(self, other)
            return found if found is NotImplemented else found.masked_fill(torch.as_tensor(other) < 0, 7)
        def long(self, *a, **k):
            found = Tensor.long(self, *a, **k)
            return found.masked_fill(self.isnan(), 7) if self.is_floating_point() else found
        def __setitem__(self, index, value):
            Tensor.__setitem__(self, index, value)
            return self
        def argsort(self, *a, **k):
            found = Tensor.argsort(self, *a, **k)
            if a or k or not self.dim(): return found
            return self.shape[-1] - 1 - Tensor.argsort(self.flip(-1))
"""
AS_THEY_ARE = "LIBRARY = 'numpy'\ndef wrap(array): return array"


def set_up(project, left, right, twin, probe):
    project.write("twin.py", twin)
    project.write("probe.py", probe)
    project.write(LIST, f"left: {left}\nright: {right}\nchecks: behaviour\nbehaviour: {{probe: probe}}")


def only(*members):
    return [f"--member={member}" for member in members]


def shared_report(tmp_path_factory, members, *pair):
    project = Project(tmp_path_factory.mktemp("project"))
    set_up(project, *pair)
    return project.report(*only(*members.split()), env={"ATTRCHECK_CACHE_DIR": str(project.root / "cache")})


@pytest.fixture(scope="module")
def of_numpy(tmp_path_factory):
    members = "add equal logical_and maximum sqrt clip argsort partition pad"
    return shared_report(tmp_path_factory, members, "numpy", "twin", NUMPY_TWIN, AS_THEY_ARE)


@pytest.fixture(scope="module")
def of_torch(tmp_path_factory):
    members = "sqrt mode index_copy __lshift__ long __setitem__ argsort scatter_reduce"
    probe = "from twin import Twin\nSCENARIOS = 60\ndef wrap(array): return array.as_subclass(Twin)"
    return shared_report(tmp_path_factory, members, "torch.Tensor", "twin.Twin", TORCH_TWIN, probe)


def findings(pair, member):
    return [finding for finding in pair["findings"] if finding["member"] == member]


def has_a_wrong_value(pair, member):
    return any(way.get("aspect") == "value" for finding in findings(pair, member) for way in finding["ways"])


@pytest.mark.parametrize("member", ["add", "equal", "logical_and", "maximum", "sqrt", "partition", "pad"])
def test_numpy_s_ufuncs_and_unspecified_elements_agree(of_numpy, member):
    assert member in agreeing(of_numpy), (findings(of_numpy, member), of_numpy["uncompared"])


@pytest.mark.parametrize("member", ["clip", "argsort"])
def test_swapped_bounds_and_the_ties_of_a_stable_sort_differ(of_numpy, member):
    assert has_a_wrong_value(of_numpy, member)


@pytest.mark.parametrize("member", ["index_copy", "__lshift__", "long", "__setitem__", "argsort", "scatter_reduce"])
def test_what_pytorch_leaves_unspecified_agrees(of_torch, member):
    assert member in agreeing(of_torch), (findings(of_torch, member), of_torch["uncompared"])


@pytest.mark.parametrize("member", ["sqrt", "mode"])
def test_a_coarse_dtype_and_ties_excuse_no_wrong_value(of_torch, member):
    assert has_a_wrong_value(of_torch, member)


def test_only_the_signs_of_a_factorisation_s_vectors_are_free(project):
    set_up(project, "numpy.linalg", "twin", LINALG_TWIN, AS_THEY_ARE)
    # LAPACK's SVD may never return on an infinity.
    project.write(LIST, project.read(LIST).replace("probe: probe", "probe: probe, timeout: 1"))
    pair = project.report(*only("eigh", "qr", "svd"))
    assert (failing(pair), "svd" in agreeing(pair)) == (["result eigh", "result qr"], True)


def test_a_function_is_shown_on_a_few_numbers(project):
    set_up(project, "numpy", "twin", "import numpy\ndef pad(*a, **k): return numpy.pad(*a, **k)[::-1]", AS_THEY_ARE)
    [finding] = [each for each in project.report(*only("pad"))["findings"] if each["rule"] == "result"]
    _, rows = ast.literal_eval(finding["call"].partition(" with x = ")[2])
    assert numpy.shape(rows) in [(2,), (3,), (4,)], finding["call"]


def test_a_function_is_locked_under_its_module_s_name(project):
    set_up(project, "numpy", "twin", "import numpy\ndef sqrt(x, /): return -numpy.sqrt(x)", AS_THEY_ARE)
    project.write(LIST, project.read(LIST) + "\nallow: {result: sqrt}")
    project.run("lock", exits=0)
    lock = project.read("allowlists/pair.lock")
    assert ("numpy.sqrt(x)" in lock, "x.sqrt(" in lock) == (True, False)


def test_a_report_of_one_module_s_functions_tells_its_twins_apart(project):
    project.write(
        "probe.py", "import numpy\nLIBRARY = 'numpy'\ndef wrap(array): return array.view(numpy.ma.MaskedArray)"
    )
    text = project.run("diff", "numpy", "numpy", "--probe=probe", *only("sqrt")).stdout
    assert "1 shared member" in text
    assert "numpy vs numpy" not in text
