"""Probes that have only `wrap`, on the real libraries."""

import shutil
import subprocess
import sys
import textwrap

import pytest

from tests.support import failing, uncompared

LIST = "allowlists/pair.yaml"
WRAP = "def wrap(array): return array.as_subclass(Twin)\n"
# A member of a subclass of torch.Tensor with one mistake, and the rule and the aspect under which it shows.
MISTAKES = {
    "sort": ("self, dim=-1, descending=False, **more", "Tensor.sort(self, dim=dim, **more)", "result value"),
    "amax": ("self, *a, **k", "Tensor.amax(self.nan_to_num(0, 1e999, -1e999), *a, **k)", "result value"),
    "cos": ("self", "Tensor.cos(self.float() if self.dtype == torch.bfloat16 else self)", "result dtype"),
    "exp": (
        "self",
        "Tensor.exp(self.float()).double() if self.dtype == torch.double else Tensor.exp(self)",
        "result value",
    ),
    "argmax": ("self, *a, **k", "Tensor.argmax(self + 1e-4 * like(self), *a, **k)", "result value"),
    "neg": ("self", "Tensor.neg(self if self.numel() else self.flatten())", "result shape"),
    "abs": ("self", "Tensor.abs(self if self.storage_offset() == 0 else self * 2)", "result value"),
    "flatten": ("self, *a, **k", "Tensor.flatten(self, *a, **k).clone()", "result view"),
    "chunk": ("self, *a, **k", "tuple(each.clone() for each in Tensor.chunk(self, *a, **k))", "result view"),
    "unbind": ("self, *a, **k", "list(Tensor.unbind(self, *a, **k))", "result type"),
    "square": ("self", "self * self.detach() if self.requires_grad else Tensor.square(self)", "gradient value"),
    "mul": ("self, other", "Tensor.mul(self, other.detach() if torch.is_tensor(other) else other)", "gradient value"),
    "sin_": ("self", "Tensor.sin_(self.detach()) is None or self", "gradient value"),
    "sigmoid": ("self", "NoBackward.apply(Tensor.sigmoid(self))", "gradient None"),
}
TORCH = """
import torch
from torch import Tensor
def like(x): return torch.arange(x.numel()).reshape(x.shape)
class NoBackward(torch.autograd.Function):
    forward = staticmethod(lambda context, x: x.clone())
class Twin(Tensor):
    pass
"""


def set_up(project, source, probe, left="torch.Tensor", right="twin.Twin"):
    project.write("twin.py", source)
    project.write("probe.py", "from twin import *\n" + textwrap.dedent(probe))
    project.write(LIST, f"left: {left}\nright: {right}\nchecks: behaviour\nbehaviour: {{probe: probe}}")


def only(*members):
    return [f"--member={each}" for each in members]


def ways(pair):
    return {
        (each["member"], f"{each['rule']} {way.get('aspect')}") for each in pair["findings"] for way in each["ways"]
    }


def with_mistakes(*names):
    return TORCH + "".join(f"    def {name}({MISTAKES[name][0]}): return {MISTAKES[name][1]}\n" for name in names)


def script_of(project, member, *options):
    project.run("repro", LIST, member, "-o", "show.py", *options, exits=0)
    return project.read("show.py")


def run_script(project):
    shutil.rmtree(project.root / "__pycache__", ignore_errors=True)
    done = subprocess.run([sys.executable, "show.py"], cwd=project.root, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, project.read("show.py") + done.stderr
    return done.returncode


def test_each_kind_of_mistake_is_found_as_itself(project):
    set_up(project, with_mistakes(*MISTAKES), WRAP)
    faithful = ("add", "sum", "matmul", "reshape", "topk", "cumsum_", "svd")
    pair = project.report(*only(*MISTAKES, *faithful))
    assert ways(pair) >= {(name, each[2]) for name, each in MISTAKES.items()}
    assert {each["name"] for each in pair["members"] if each["status"] == "agrees"} == set(faithful)
    assert not {"result square", "gradient abs"} & set(failing(pair))


@pytest.mark.parametrize(
    ("member", "rule"), [("abs", "result"), ("chunk", "result"), ("mul", "gradient"), ("sigmoid", "gradient")]
)
@pytest.mark.slow
def test_a_script_has_literal_inputs_and_passes_after_the_fix(project, member, rule):
    set_up(project, with_mistakes(member), WRAP)
    script = script_of(project, member, "--rule", rule)
    assert ("torch.tensor(" in script, "attrcheck" in script, run_script(project)) == (True, False, 1)
    project.write("twin.py", TORCH)
    assert run_script(project) == 0


@pytest.mark.slow
def test_a_lock_holds_each_aspect_and_replays_its_arrays(project):
    members = only("flatten", "square", "cos")
    needed = {"flatten", "square", "cos", "tolist", "__array__", "shape", "dtype", "requires_grad_", "__iadd__"}
    skip = f"SKIP = set(dir(Twin)) - {needed}"
    set_up(project, with_mistakes("flatten", "square", "cos"), WRAP + skip)
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    project.run("lock", exits=0)
    assert all(each in project.read("allowlists/pair.lock") for each in ("iadd(v, 1)", "square gradient", "bfloat16"))
    project.write("twin.py", project.read("twin.py").replace("Tensor.cos(self.float()", "Tensor.cos(self.float() * 2"))
    assert [
        (each["member"], each.get("changed")) for each in project.report(*members)["findings"] if not each["allowed"]
    ] == [("cos", True)]


@pytest.mark.slow
def test_functions_of_one_module_and_whole_calls_with_arrays(project):
    source = """
        import torch
        class Twin(torch.Tensor):
            @classmethod
            def __torch_function__(cls, function, types, arguments=(), keywords=None):
                name, keywords = getattr(function, "__name__", ""), dict(keywords or {})
                if name == "mse_loss": keywords["reduction"] = keywords["reduction"].replace("sum", "mean")
                result = super().__torch_function__(function, types, arguments, keywords)
                return -result if name == "conv2d" or (name == "linear" and result.shape == (7,)) else result
    """
    probe = WRAP + "CALLS = {'linear': [(torch.ones(4), torch.ones(7, 4))]}"
    set_up(project, source, probe, "torch.nn.functional", "torch.nn.functional")
    pair = project.report(*only("conv2d", "mse_loss", "linear", "relu", "max_pool2d", "scaled_dot_product_attention"))
    # Where the loss is NaN, only the gradient tells a sum from a mean.
    assert set(failing(pair)) - {"gradient mse_loss"} == {"result conv2d", "result linear", "result mse_loss"}
    assert uncompared(pair) == {}
    assert pair["findings"][0]["call"].startswith("conv2d(x, y")
    script_of(project, "mse_loss")
    assert run_script(project) == 1


NUMPY = """
import numpy
class Twin:
    def __init__(self, array, chunks=1): self.array, self.chunks = array, chunks
    def sum(self, axis=None): return self.array.sum(axis)
    def __neg__(self): return Twin(-self.array)
    def __add__(self, other):
        is_twin = isinstance(other, Twin)
        return Twin(self.array + (other.array * (other.chunks == self.chunks) if is_twin else other))
"""
SETTLE = "def settle(result): return result.array if isinstance(result, Twin) else result\n"


def numpy_twin(project, probe, source=NUMPY):
    set_up(project, source, SETTLE + textwrap.dedent(probe), "numpy.ndarray")


def test_each_operand_gets_its_own_variant(project):
    numpy_twin(project, "wrap, VARIANTS = Twin, [1, 2]")
    pair = project.report(*only("__add__", "__neg__"))
    assert [each for each in failing(pair) if each.startswith("result")] == ["result __add__"]
    assert all(f"'variant': {each}" in pair["findings"][-1]["call"] for each in (1, 2))
    script_of(project, "__add__")
    assert run_script(project) == 1


def test_no_condition_calls_a_skipped_member(project):
    source = NUMPY + "    def __iadd__(self, other): open(__file__ + '.called', 'w').close()"
    for probe, is_called in (("SKIP = ['__iadd__']", False), ("", True)):
        numpy_twin(project, f"wrap = Twin\n{probe}", source)
        project.run("diff", *only("__neg__"), exits=0)
        assert (project.root / "twin.py.called").exists() == is_called


def test_a_refused_kind_is_one_finding_or_is_left_out(project):
    probe = """
        def wrap(array):
            if array.dtype.kind == "c" or not array.size: raise NotImplementedError
            if array.dtype == "float16": raise TypeError("no halves")
            return Twin(numpy.nan_to_num(array, posinf=numpy.inf, neginf=-numpy.inf).astype(array.dtype))
    """
    numpy_twin(project, probe)
    pair = project.report(*only("__init__", "__neg__"))
    assert failing(pair) == ["raises __init__", "result __init__"]
    assert all(kind in uncompared(pair)["__init__"] for kind in ("complex128", "empty", "float16", "nan"))


def test_what_a_lazy_result_declares_counts(project):
    declaring = """
    shape = property(lambda self: self.array.shape)
    dtype = property(lambda self: getattr(self, "declared", self.array.dtype))
    def conj(self):
        result = Twin(self.array.conj())
        result.declared = numpy.dtype("float32")
        return result
"""
    numpy_twin(project, "wrap = Twin", NUMPY + declaring)
    assert ways(project.report(*only("conj", "__neg__"))) == {("conj", "result dtype")}


def test_a_quantised_twin_agrees_with_or_without_a_tolerance(project):
    probe = """
        def wrap(array):
            if array.dtype != "float64" or not (abs(array) < 10).all(): raise NotImplementedError
            return Twin(numpy.asarray((array * 128).round() / 128))
    """
    numpy_twin(project, probe)
    assert "__neg__" not in uncompared(project.report(*only("__neg__"), exits=0))
    numpy_twin(project, textwrap.dedent(probe) + "TOLERANCE = {'*': (0, 0.01)}")
    assert "__neg__" not in uncompared(project.report(*only("__neg__"), exits=0))


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "fault"), [("crash", "os.abort()"), ("hang", "time.sleep(60)")])
def test_a_script_shows_a_backward_pass_that_never_comes_back(project, rule, fault):
    source = with_mistakes("sigmoid").replace("x.clone())", "x.clone())\n    backward = staticmethod(lambda _, x: @)")
    set_up(project, "import os, time" + source.replace("@", fault), WRAP)
    project.write(LIST, project.read(LIST).replace("probe: probe", "probe: probe, timeout: 5"))
    script_of(project, "sigmoid", "--rule", rule)
    assert run_script(project) == 1
    project.write("twin.py", TORCH)
    assert run_script(project) == 0


@pytest.mark.parametrize(("damaged", "is_compared"), [("ours", True), ("twin", False)])
def test_a_hang_after_an_earlier_call_casts_doubt_only_on_the_right(project, damaged, is_compared):
    sources = dict.fromkeys(("ours", "twin"), "def negate(x): return -x")
    sources[damaged] = textwrap.dedent("""
        import time
        def negate(x):
            time.sleep(getattr(time, 'damage', 0))
            time.damage = 60 * (x.dtype == 'int16' and x.shape == (2, 3))
            return -x
    """)
    sources = {name: f"{source}\ndef same(x): return x" for name, source in sources.items()}
    project.write("ours.py", sources["ours"])
    set_up(project, sources["twin"], "LIBRARY = 'numpy'\ndef wrap(array): return array", "ours", "twin")
    project.write(LIST, project.read(LIST).replace("probe: probe", "probe: probe, timeout: 1"))
    assert ("negate" not in uncompared(project.report(exits=0))) == is_compared


@pytest.mark.parametrize(
    ("error", "mistake", "wrap_fails", "expected"),
    [
        ("IndexError", "", True, []),
        ("IndexError", " + (x.dtype == 'int16')", True, ["result pick"]),
        ("RuntimeError", "", True, ["error pick"]),
        ("RuntimeError", "", False, ["error pick"]),
    ],
)
def test_an_error_that_spoils_the_process_decides_no_later_call(project, error, mistake, wrap_fails, expected):
    project.write("ours.py", "def pick(x, index: int): return x.reshape(-1)[index]\ndef same(x): return x")
    source = f"""
        import os
        def pick(x, index: int):
            if hasattr(os, 'failed'):
                raise RuntimeError('device-side assert')
            if type(index) is int and x.size and not -x.size <= index < x.size:
                os.failed = True
                raise {error}('device-side assert')
            return x.reshape(-1)[index]{mistake}
        def same(x): return x
    """
    probe = f"""
        import os
        LIBRARY = 'numpy'
        def wrap(array):
            if {wrap_fails} and array.size and hasattr(os, 'failed'):
                raise RuntimeError('device-side assert')
            return array
    """
    set_up(project, source, probe, "ours", "twin")
    pair = project.report()
    assert (sorted(set(failing(pair))), "pick" in uncompared(pair)) == (expected, False)


def test_a_second_step_does_not_magnify_the_rounding_of_the_first(project):
    source = """
        import torch
        class Twin(torch.Tensor):
            def ceil(self):
                whole = torch.Tensor.ceil(self)
                return whole * (1 - 2**-23) if whole.dtype == torch.float32 else whole
    """
    set_up(project, source, WRAP)
    pair = project.report(*only("ceil", "floor", "int", "frac"))
    assert (failing(pair), [*uncompared(pair)]) == ([], [])


def test_a_twin_that_is_no_tensor_still_has_its_gradient_taken(project):
    source = """
        import torch
        class Twin:
            def __init__(self, array): self.array = array
            def exp(self): return Twin(self.array.exp())
            def square(self): return Twin(self.array * self.array.detach())
    """
    set_up(project, source, SETTLE + "wrap = Twin")
    # The product of two bools is a bool, and a bool's square is not.
    assert project.failing(*only("exp", "square")) == ["result square", "gradient square"]
    script_of(project, "square", "--rule", "gradient")
    assert run_script(project) == 1


def test_paddle_s_arrays_and_gradients(project):
    project.write("ours.py", "from paddle import exp, square\n__all__ = ['exp', 'square']")
    source = "from paddle import exp\n__all__ = ['exp', 'square']\ndef square(x, name=None): return x * x.detach()"
    set_up(project, source, "LIBRARY = 'paddle'\ndef wrap(array): return array", "ours", "twin")
    pair = project.report(*only("exp", "square"))
    assert (
        "gradient square" in failing(pair),
        "exp" in {*uncompared(pair), *(each["member"] for each in pair["findings"])},
    ) == (True, False)


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ("\n\ndef wrap(array): return missing", "probe.py:5"),
        ("def wrap(array): return array", "it returned a numpy.ndarray"),
        ("wrap = 1", "`wrap` must be a function"),
        ("wrap = Twin\ndel settle", "cannot be read as an array"),
        ("wrap, LIBRARY = Twin, 'jax'", "`LIBRARY` must say"),
        ("wrap, VARIANTS = Twin, 2", "`VARIANTS` must be a list"),
        ("VARIANTS = [1]\ndef wrap(array): return Twin(array)", "takes 1 positional argument"),
    ],
)
def test_a_bad_probe_gets_its_file_and_line(project, probe, message):
    numpy_twin(project, probe)
    error = project.run("diff", exits=2).stderr
    assert (message in error, "probe.py:" in error) == (True, True), error


@pytest.mark.parametrize("skip", ["['tolist']", "{'to*': 'Unwanted.'}"])
def test_arrays_are_compared_though_tolist_is_skipped(project, skip):
    source = TORCH + "    def neg(self): return Tensor.neg(self) * 2\n    def tolist(self): __import__('os').abort()"
    set_up(project, source, f"{WRAP}SKIP = {skip}")
    assert project.failing(*only("neg")) == ["result neg"]


@pytest.mark.parametrize("passed", ["array.detach()", "array * 2 - array.detach()"])
def test_a_twin_that_gets_every_gradient_wrong_is_one_finding(project, passed):
    source = f"""
        class Twin:
            def __init__(self, array): self.array = {passed} if array.requires_grad else array
            def exp(self): return Twin(self.array.exp())
    """
    set_up(project, source, SETTLE + "wrap = Twin")
    assert project.failing(*only("exp")) == ["gradient __init__"]
    set_up(project, source, SETTLE + "wrap = Twin\nASPECTS = ['value']")
    assert project.failing(*only("exp")) == []


def test_member_does_not_hide_that_wrap_fails_on_most_arrays(project):
    numpy_twin(project, "def wrap(array): return Twin(array) if array.shape == (3,) else int(None)")
    assert project.failing(*only("__neg__")) == ["raises __init__"]


def test_a_kind_of_array_that_is_no_longer_taken_fails_the_lock(project):
    numpy_twin(project, "wrap = Twin")
    project.run("allow", LIST, "--reason", "Known.", exits=0)
    project.run("lock", exits=0)
    numpy_twin_list = project.read(LIST)
    numpy_twin(
        project, "def wrap(array):\n    if array.dtype == 'int8': raise NotImplementedError\n    return Twin(array)"
    )
    project.write(LIST, numpy_twin_list)
    assert "unchecked __init__" in project.failing()


@pytest.mark.parametrize(
    ("targets", "probe", "variables", "message"),
    [
        ("numpy.ndarray numpy.ma.MaskedArray", "def mode(f): return f", {}, "never makes a numpy.ma.MaskedArray"),
        ("numpy numpy", "def wrap(array): return array.copy()", {}, "returns a plain array"),
        ("numpy.ndarray numpy.ndarray", "def mode(f): f", {}, "`mode` returns None"),
        ("numpy.ndarray numpy.ndarray", "def wrap(a): return a\nleft = wrap", {}, "`left` would never be called"),
        ("numpy.ndarray numpy.ndarray", "def wrap(a): return a\nSETTLE = {'sum': lambda _: None}", {}, "makes None"),
        (
            "torch.Tensor torch.Tensor",
            "import torch\nmode = torch.compile",
            {"TORCHDYNAMO_DISABLE": "1"},
            "compile nothing",
        ),
    ],
)
def test_a_probe_under_which_nothing_could_differ_is_refused(project, targets, probe, variables, message):
    project.write("probe.py", probe)
    error = project.run("diff", *targets.split(), "--probe=probe", *only("sum"), env=variables, exits=2).stderr
    assert (message in error, "probe.py:" in error) == (True, True), error


def test_a_stated_call_runs_as_it_is_under_a_mode(project):
    probe = """
        import numpy
        CALLS = {"dot": [(numpy.array([7.0, 8.0, 9.0]),), ...]}
        def mode(function):
            return lambda *given: function(*given) + (given[-1].tolist() == [7.0, 8.0, 9.0] and given[-1].dtype == "f8")
    """
    project.write("probe.py", probe)
    assert project.failing("numpy.ndarray", "numpy.ndarray", "--probe=probe", *only("dot")) == ["result dot"]


def test_a_fresh_lock_of_functions_is_replayed_whole_and_passes(project):
    source = """
        import numpy
        __all__ = ["add", "total"]
        def add(x, y, out=None): return numpy.add(x, y{}, out=out)
        def total(x, dtype=None): return numpy.sum(x, dtype=dtype){}
    """
    project.write("ours.py", source.format("", ""))
    project.write("theirs.py", source.format(" * 2", " + (x.ndim == 1)"))
    project.write("probe.py", "LIBRARY = 'numpy'\ndef wrap(array): return array")
    project.run("init", "ours", "theirs", "--probe=probe", "-o", LIST, exits=0)
    assert "ours.total(x, dtype=dtype(" in project.read("allowlists/pair.lock")
    assert "not_replayed" not in project.report(exits=0)


def test_numpy_s_own_tests_are_not_run(project):
    project.write("probe.py", "from numpy.ma import MaskedArray as wrap")
    assert "skips" in uncompared(project.report("numpy", "numpy", "--probe=probe", *only("test", "transpose")))["test"]


@pytest.mark.slow
def test_our_own_tables_start_no_thread_before_a_fork(project):
    set_up(project, TORCH, WRAP + "FORK = True")
    pair = project.report(*only("matmul", "softmax"), env={"OMP_NUM_THREADS": "2"}, exits=0)
    assert uncompared(pair) == {}


def test_a_failure_of_the_call_hides_none_of_the_backward_pass(project):
    body = "NoBackward.apply(Tensor.sigmoid(self)) if self.numel() else NoBackward.backward(None)"
    set_up(project, TORCH + f"    def sigmoid(self): return {body}", WRAP)
    assert project.failing(*only("sigmoid")) == ["raises sigmoid", "gradient sigmoid"]


def test_a_backward_pass_need_not_work_where_the_result_is_wrong(project):
    set_up(project, TORCH + "    def sigmoid(self): return NoBackward.apply(Tensor.sigmoid(self)[None])", WRAP)
    assert project.failing(*only("sigmoid")) == ["result sigmoid"]


def test_dots_among_the_calls_keep_the_guessed_ones(project):
    source = NUMPY.replace("self.array.sum(axis)", "self.array.sum(axis) + (axis in (-1, (1, 0, 2)))")
    for calls, found in (("[(0,)]", []), ("[(0,), ...]", ["result sum"])):
        numpy_twin(project, f"wrap = Twin\nCALLS = {{'sum': {calls}}}", source)
        assert [each for each in project.failing(*only("sum")) if each.startswith("result")] == found


def test_what_was_tried_names_the_conditions_and_options(project):
    set_up(project, with_mistakes("amax"), WRAP)
    pair = project.report(*only("amax"))
    [member] = pair["members"]
    assert {"float16", "nan", "empty", "gradient", "keepdim=True", "transposed"} <= set(member["tried"])
    assert (member["untried"], "complex64" in member["tried"]) == ([], False)


def test_a_released_lock_is_replayed_though_its_probe_now_has_wrap(project):
    numpy_twin(project, "wrap, VARIANTS = Twin, [1, 2]", NUMPY + "    def max(self): return self.array.max() + 1")
    project.write(LIST, project.read(LIST) + "\nallow: {result: [max]}")
    lock = """
        version: 1
        checks: behaviour
        max result: result "value" | x = make(('float64', (3, 3), 2)); x.max()
        max agrees | x = make(('int64', [7, 7, 7, 7, 7, 7, 7], 2)) | x.max()
    """
    project.write("allowlists/pair.lock", lock)
    pair = project.report(*only("max"), exits=1)
    assert "not_replayed" not in pair
    assert "('int64', [7, 7, 7, 7, 7, 7, 7], {'variant': 2}): left returns" in pair["findings"][0]["message"]


@pytest.mark.slow
def test_masked_tensor_loses_a_view_and_a_backward_pass(project):
    probe = """
        import torch
        from torch.masked import MaskedTensor, masked_tensor
        def wrap(array): return masked_tensor(array, torch.ones_like(array, dtype=torch.bool))
        def settle(result): return result.get_data() if isinstance(result, MaskedTensor) else result
    """
    project.write("probe.py", probe)
    pair = project.report("torch.Tensor", "torch.masked.MaskedTensor", "--probe=probe", *only("flatten", "sigmoid"))
    assert ways(pair) >= {("flatten", "result view"), ("sigmoid", "gradient None")}


@pytest.mark.parametrize("library", ["torch", "paddle"])
def test_a_member_s_random_draws_depend_on_no_other(project, library):
    source = f"""
        import os, {library}
        def a(x): return {library}.rand([int(os.environ["DRAWS"])]) is None or x
        def b(x): return print({library}.rand([1]).item(), file=open(__file__ + ".log", "a")) or x
    """
    probe = f"LIBRARY, FORK, SCENARIOS = {library!r}, False, 10\ndef wrap(array): return array"
    set_up(project, textwrap.dedent(source), probe, "twin", "other")
    project.write("other.py", "from twin import a as _a, b as _b\ndef a(x): return _a(x)\ndef b(x): return _b(x)")
    logs = []
    for draws in "17":
        project.run("diff", "--no-cache", "--jobs=1", env={"DRAWS": draws}, exits=0)
        logs.append(project.read("twin.py.log").split())
        project.write("twin.py.log", "")
    assert logs[0] == logs[1]
    assert len(set(logs[0])) > 0.9 * len(logs[0]) > 10
