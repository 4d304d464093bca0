"""Twins as people have them: beside plain arrays, inexact, partial, with a class, a field or units to keep."""

import shutil
import textwrap

import pytest

from tests.frameworks.test_arrays import LIST, only, run_script, script_of, set_up, ways
from tests.support import REPOSITORY, failing, uncompared

SUBCLASS = """
import numpy
class Twin(numpy.ndarray):
    def __array_finalize__(self, source): self.unit = getattr(source, "unit", None)
def wrap(array):
    twin = array.view(Twin)
    twin.unit = "m"
    return twin
def bare(array): return numpy.ndarray.view(array, numpy.ndarray) if isinstance(array, Twin) else array
"""


def subclass(project, methods, probe="", settings=""):
    body = textwrap.indent(textwrap.dedent(methods), "    ")
    set_up(project, SUBCLASS.replace("def wrap", body + "\ndef wrap"), probe, "numpy.ndarray")
    project.write(LIST, project.read(LIST).replace("probe: probe", f"probe: probe, {settings}"))


def status(pair):
    return {member["name"]: member["status"] for member in pair["members"]}


def calls(pair, member):
    return [way["call"] for finding in pair["findings"] if finding["member"] == member for way in finding["ways"]]


def test_mistakes_that_only_a_real_twin_can_make(project):
    subclass(
        project,
        """
        def dot(self, b, out=None):
            if type(b) is numpy.ndarray: raise TypeError("only twins")
            return numpy.ndarray.dot(self, b, out)
        def conj(self): return bare(self).conj()
        def cumsum(self, *a, **k):
            result = numpy.ndarray.cumsum(self, *a, **k)
            if isinstance(result, Twin): result.unit = None
            return result
        def max(self, *a, **k): return numpy.ndarray.max(self[..., :64] if self.ndim else self, *a, **k)
        def var(self, *a, **k):
            if a or k or self.dtype.kind != "f" or not self.size or not 900 < bare(self).min() < 1e9:
                return numpy.ndarray.var(self, *a, **k)
            return (self * self).mean() - self.mean() ** 2
        def __sub__(self, other): return self if other is self else numpy.ndarray.__sub__(self, other)
        """,
    )
    pair = project.report(*only("dot", "conj", "cumsum", "max", "var", "__sub__", "__reduce_ex__", "copy", "__add__"))
    assert ways(pair) >= {
        *(("dot", "raises None"), ("conj", "result class"), ("cumsum", "result class")),
        *(("max", "result value"), ("var", "result value"), ("__sub__", "result value")),
        ("__reduce_ex__", "result class"),
    }
    assert "'plain': True" in calls(pair, "dot")[0]
    assert calls(pair, "__reduce_ex__")[0].startswith("round_trip('pickle', x)")
    assert {finding["severity"] for finding in pair["findings"] if finding["member"] == "conj"} == {"minor"}
    assert (status(pair)["copy"], status(pair)["__add__"]) == ("agrees", "agrees")
    for member in ("dot", "cumsum", "__reduce_ex__", "__sub__"):
        script_of(project, member)
        assert run_script(project) == 1


def test_a_twin_that_refuses_plain_arrays_has_one_finding(project):
    subclass(
        project,
        """
        def __array_ufunc__(self, ufunc, method, *inputs, **named):
            if any(type(each) is numpy.ndarray for each in inputs): raise ValueError("mixed")
            if "out" in named: named["out"] = tuple(map(bare, named["out"]))
            return wrap(numpy.asarray(getattr(ufunc, method)(*map(bare, inputs), **named)))
        """,
    )
    pair = project.report(*only("__init__", "__mul__", "__sub__"))
    assert [each for each in failing(pair) if each.startswith("raises")] == ["raises __init__"]
    assert not any("wrapped" in label for member in pair["members"][1:] for label in member["tried"])


WEIGHT = """
import numpy
__all__ = ["project", "negate"]
class Packed:
    def __init__(self, array):
        if array.ndim != 2 or not array.size or array.shape[1] % 32 or array.dtype != "float64":
            raise NotImplementedError
        self.steps = (numpy.nan_to_num(array).clip(-9, 9) * 8).round()
def unpack(value): return value.steps / 8 if isinstance(value, Packed) else value
def project(x, weight, bias=None):
    if isinstance(x, Packed) or isinstance(bias, Packed): raise NotImplementedError
    return x @ unpack(weight).T * (SCALE if isinstance(weight, Packed) else 1) + (0 if bias is None else bias)
def negate(x): return Packed(unpack(x) * -0.3) if isinstance(x, Packed) else x * -0.3
"""
WEIGHT_PROBE = (
    "from twin import Packed as wrap, unpack as settle\nLIBRARY = 'numpy'\nOPERANDS = {'project': ['weight']}"
)


def weight(project, scale=1, probe=WEIGHT_PROBE):
    set_up(project, f"{WEIGHT}SCALE = {scale}", "", "twin", "twin")
    project.write("probe.py", probe)


def test_a_weight_in_blocks_loses_precision_once_and_is_then_held_to_the_usual_rule(project):
    weight(project)
    pair = project.report()
    assert (failing(pair), status(pair)["project"], status(pair)["negate"]) == (["result __init__"], "agrees", "agrees")
    weight(project, scale=1.001)
    assert project.failing(*only("project")) == ["result project"]
    script_of(project, "project")
    assert run_script(project) == 1
    weight(project)
    assert run_script(project) == 0


@pytest.mark.parametrize(
    ("operands", "message"),
    [
        ("{'project': ['wieght']}", "Did you mean 'weight'"),
        ("{'negate': ['weight']}", "it takes x"),
        ("{'projekt': ['weight']}", "no member"),
        ("{'project': 'weight'}", "lists of parameters"),
    ],
)
def test_broken_operands_get_their_file_and_line(project, operands, message):
    weight(project, probe=WEIGHT_PROBE.replace("{'project': ['weight']}", operands))
    error = project.run("diff", exits=2).stderr
    assert (message in error, "probe.py:3" in error) == (True, True), error


def refusing(*names):
    return "".join(
        f"def {name}(self, *a, **k): raise NotImplementedError('no kernel for {name}_op')\n" for name in names
    )


def test_a_partial_twin_s_refusals_are_no_findings_until_it_loses_what_worked(project):
    members = "\nmembers: [cumsum, cumprod, conj, ravel]"
    subclass(project, refusing("cumsum", "cumprod"), settings="unsupported: [NotImplementedError]")
    project.write(LIST, listed := project.read(LIST) + members)
    pair = project.report(exits=0)
    assert status(pair) == {"conj": "agrees", "cumprod": "unsupported", "cumsum": "unsupported", "ravel": "agrees"}
    assert [group["members"] for group in pair["unsupported"]] == [["cumprod", "cumsum"]]
    assert "2 members  NotImplementedError: no kernel for" in project.run("diff", exits=0).stdout
    project.run("lock", exits=0)
    subclass(project, refusing("cumsum", "conj"))
    project.write(LIST, listed)
    [finding] = project.report(exits=1)["findings"]
    assert (finding["member"], finding["rule"], finding["changed"]) == ("conj", "raises", True)
    project.run("allow", LIST, "conj", exits=0)
    assert project.read(LIST) == listed
    assert status(project.report(exits=0))["conj"] == "unsupported"


@pytest.mark.slow
def test_init_writes_the_members_and_the_refusals_that_save_many_entries(project):
    names = ["cumsum", "cumprod", "conj", "ravel", "sum", "prod", "max", "min", "mean", "round", "copy"]
    for refused, has_the_key in ((names[:10], True), (names[:2], False)):
        subclass(project, refusing(*refused))
        options = "--probe=probe", "--checks=behaviour", "-o", LIST, "--force"
        project.run("init", "numpy.ndarray", "twin.Twin", *options, *only(*names), exits=0)
        assert ("unsupported:" in project.read(LIST), "members:" in project.read(LIST)) == (has_the_key, True)
        assert set(status(project.report(exits=0))) == set(names)
    assert list(status(project.report(*only("c*"), exits=0))) == ["conj", "copy", "cumprod", "cumsum"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "behaviour: {probe: probe, unsupported: [NotImplementedErorr]}",
            "pair.yaml:3). Did you mean NotImplementedError",
        ),
        ("behaviour: {probe: probe, unsupported: [int]}", "which is no exception"),
        ("members: [cumsun]", "on line 3, which matches no member"),
    ],
)
def test_a_list_that_names_nothing_is_an_error(project, line, message):
    subclass(project, "")
    project.write(LIST, f"left: numpy.ndarray\nright: twin.Twin\n{line}")
    assert message in project.run("diff", exits=2).stderr


SQUARING = """
def cumprod(self, *a, **k):
    result = numpy.ndarray.cumprod(self, *a, **k)
    if isinstance(result, Twin): result.unit = {!r}
    return result
"""


def test_the_lock_holds_what_describe_says(project):
    def with_unit(unit):
        subclass(project, SQUARING.format(unit), "def describe(result): return result.unit")
        project.write(LIST, project.read(LIST) + "\nmembers: [cumprod, ravel]")

    with_unit("m**n")
    project.run("lock", exits=0)
    assert "cumprod describes: result \"Twin 'm**n'\"" in project.read("allowlists/pair.lock")
    project.report(exits=0)
    with_unit("m")
    [finding] = project.report(exits=1)["findings"]
    assert (finding["member"], finding["changed"], "Twin 'm**n'" in finding["message"]) == ("cumprod", True, True)
    project.run("allow", LIST, "cumprod", exits=0)
    assert project.report(exits=0)["findings"] == []


@pytest.mark.parametrize("body", ["result.units", "result"])
def test_a_broken_describe_gets_its_file_and_line(project, body):
    subclass(project, "", f"def describe(result): return {body}")
    error = project.run("diff", *only("ravel"), exits=2).stderr
    assert ("`describe`" in error, "probe.py:2" in error) == (True, True), error


def test_an_assert_in_settle_states_an_invariant(project):
    settle = "def settle(result):\n    assert getattr(result, 'unit', 'm') != 'none'\n    return result"
    subclass(project, "def sort(self, *a, **k): numpy.ndarray.sort(self, *a, **k); self.unit = 'none'", settle)
    assert project.failing(*only("sort", "ravel")) == ["raises sort"]


def test_a_ufunc_s_methods_are_tried_and_locked(project):
    subclass(
        project,
        """
        def __array_ufunc__(self, ufunc, method, *inputs, **named):
            if "out" in named: named["out"] = tuple(map(bare, named["out"]))
            result = getattr(ufunc, method)(*map(bare, inputs), **named)
            return result * 2 if (ufunc.__name__, method) == ("maximum", "accumulate") else result
        """,
        "ASPECTS = ['value']",
    )
    options = "--probe=probe", "--checks=behaviour", "-o", LIST, "--force"
    project.run("init", "numpy", "numpy", *options, *only("maximum", "minimum"), exits=0)
    assert "numpy.maximum.accumulate(x" in project.read("allowlists/pair.lock")
    pair = project.report(exits=0)
    assert (status(pair)["maximum"], status(pair)["minimum"], "not_replayed" in pair) == ("allowed", "agrees", False)


TORCH_WRAPPER = """
from tagged import Tagged
import torch
aten = torch.ops.aten
class Twin(Tagged):
    @classmethod
    def __torch_dispatch__(cls, operator, types, arguments=(), keywords=None):
        if operator is aten.sin.default and torch.is_inference_mode_enabled(): raise RuntimeError("not here")
        if operator is aten.exponential_.default: torch.rand(1)
        return super().__torch_dispatch__(operator, types, arguments, keywords)
    def __reduce_ex__(self, protocol): return Twin, (self.inner + 1,)
def wrap(array): return Twin(array, "mine")
def settle(result): return result.inner if isinstance(result, Twin) else result
"""


@pytest.mark.slow
def test_pytorch_s_contexts_round_trips_and_random_numbers(project):
    shutil.copy(REPOSITORY / "examples/wrapper/tagged.py", project.root)
    set_up(project, TORCH_WRAPPER, "")
    pair = project.report(*only("__init__", "sin", "cos", "exponential_", "normal_", "__reduce_ex__"))
    assert {finding["member"] for finding in pair["findings"]} == {"__init__", "sin", "exponential_", "__reduce_ex__"}
    assert "inference_mode" in calls(pair, "sin")[0]
    assert "seeded" in calls(pair, "exponential_")[0]
    # It knows nothing of the bits that mark such views, which is one finding, and not one for each member.
    assert all(any(layout in call for call in calls(pair, "__init__")) for layout in ("conjugate", "negated"))
    tried = next(member["tried"] for member in pair["members"] if member["name"] == "cos")
    assert {"no_grad", "second-order gradient", "channels last", "1003 of float32"} <= set(tried)
    script_of(project, "sin")
    assert run_script(project) == 1


def test_under_a_mode_strides_count_and_other_numbers_share_a_function(project):
    project.write(
        "probe.py",
        """
        import numpy
        def mode(function):
            print(file=open(__file__ + ".log", "a"))
            return lambda *arrays: numpy.array(function(*arrays), order="C")
        """,
    )
    pair = project.report("numpy.ndarray", "numpy.ndarray", "--probe=probe", *only("conjugate", "cumsum"))
    layouts = [way for each in pair["findings"] for way in each["ways"] if way.get("aspect") == "layout"]
    assert {way["severity"] for way in layouts} == {"minor"}
    project.write("probe.py.log", "")
    pair = project.report("numpy.ndarray", "numpy.ndarray", "--probe=probe", "--no-cache", *only("argsort"))
    assert {"nan", "ties", "a large mean"} <= set(pair["members"][0]["tried"])
    assert len(project.read("probe.py.log")) < pair["members"][0]["scenarios"]
    assert uncompared(pair) == {}


def test_a_write_that_fails_or_goes_wrong_by_itself_is_not_blamed_on_the_call_before_it(project):
    subclass(
        project,
        """
        def __iadd__(self, other):
            if self.dtype == "float32": raise RuntimeError("no kernel for this dtype")
            return numpy.ndarray.__iadd__(self, other * (2 if self.dtype == "int16" else 1))
        def __getitem__(self, index): return numpy.ndarray.__getitem__(self.copy(), index)
        def squeeze(self, *a, **k):
            result = numpy.ndarray.squeeze(self, *a, **k).view()
            result.flags.writeable = False
            return result
        """,
        "SCENARIOS = 1500",
    )
    pair = project.report(*only("ravel", "transpose", "squeeze", "__getitem__"))
    assert {each for each in ways(pair) if each[0] != "squeeze"} == {("__getitem__", "result view")}
    assert ("squeeze", "raises None") in ways(pair)


def test_a_class_that_no_twin_could_keep_is_not_lost(project):
    subclass(project, "", "ARGUMENTS = {'like': []}")
    members = only("asarray", "copy", "ones_like", "atleast_1d", "hamming", "diag")
    assert ways(project.report("numpy", "numpy", "--probe=probe", "--checks=behaviour", *members)) == {
        ("diag", "result class")
    }
    assert project.failing(*only("__array__", "astype")) == []


def test_operands_are_refitted_to_the_last_axis_and_neighbours_get_equally_many_numbers(project):
    source = """
        import numpy
        __all__ = ["insert_slice", "roll"]
        class Twin(numpy.ndarray): pass
        def wrap(array): return array.view(Twin)
        def insert_slice(x, values, axis: int):
            if x.ndim < 3 or values.shape != numpy.take(x, 0, axis).shape: raise ValueError
            return axis == 2 and type(x) is Twin and x.shape[0] != x.shape[2]
        def roll(x, shifts: list[int], dims: list[int]):
            if len(shifts) != len(dims): raise ValueError
            return len(dims) == 2 and type(x) is Twin
    """
    set_up(project, source, "from twin import wrap\nLIBRARY = 'numpy'", "twin", "twin")
    assert project.failing() == ["result insert_slice", "result roll"]


@pytest.mark.parametrize(
    ("library", "hooks", "making"),
    [
        ("numpy", ["__array_function__", "__array_ufunc__"], "array.view(Twin)"),
        ("torch", ["__torch_function__"], "array.as_subclass(Twin)"),
    ],
)
@pytest.mark.slow
def test_a_hook_that_returns_not_implemented_refuses_the_call(project, library, hooks, making):
    base = {"numpy": "numpy.ndarray", "torch": "torch.Tensor"}[library]
    decorator = "    @classmethod\n" if library == "torch" else ""
    source = f"import {library}\nclass Twin({base}):\n"
    for hook in hooks:
        source += f"{decorator}    def {hook}(self, function, *a, **k):\n"
        source += "        if function.__name__ == 'cos': raise TypeError('a mistake')\n"
        source += "        if function.__name__ in ('sin', 'ravel'): return NotImplemented\n"
        source += f"        return super().{hook}(function, *a, **k)\n"
    set_up(project, source, f"def wrap(array): return {making}", library, library)
    project.write(LIST, project.read(LIST).replace("probe: probe", "probe: probe, unsupported: [NotImplementedError]"))
    found = status(project.report(*only("sin", "ravel", "cos")))
    assert found == {"cos": "differs", "ravel": "unsupported", "sin": "unsupported"}


def test_a_twin_that_mishandles_every_integer_out_has_one_finding(project):
    subclass(
        project,
        """
        def __array_ufunc__(self, ufunc, method, *inputs, **named):
            outs = named.get("out", ())
            if outs: named["out"] = tuple(map(bare, outs))
            result = getattr(ufunc, method)(*map(bare, inputs), **named)
            if outs and type(outs[0]) is Twin and outs[0].dtype.kind not in "fc": named["out"][0][...] = 0
            return result + 1 if ufunc.__name__ == "square" and outs and outs[0].dtype == "float32" else result
        """,
        "ASPECTS = ['value']",
    )
    options = "--probe=probe", "--checks=behaviour", "-o", LIST, "--force"
    project.run("init", "numpy", "numpy", *options, *only("__init__", "add", "negative", "square"), exits=0)
    pair = project.report(exits=0)
    assert {finding["member"] for finding in pair["findings"]} == {"__init__", "square"}
    assert "__iadd__" in calls(pair, "__init__")[0]
    script_of(project, "__init__")
    assert run_script(project) == 1


@pytest.mark.parametrize("failure", ["raise ValueError('spoilt')", "os.abort()"])
def test_a_report_says_whether_the_call_fails_or_the_reading(project, failure):
    settle = "import os\ndef settle(result):\n    if getattr(result, 'unit', '') != 'spoilt': return result\n"
    settle += f"    {failure}"
    methods = "def ravel(self):\n    result = self.copy()\n    result.unit = 'spoilt'\n    return result\n"
    methods += f"def conj(self):\n    import os\n    {failure}"
    subclass(project, methods, settle)
    pair = project.report(*only("ravel", "conj"))
    texts = {each["member"]: each["ways"][0]["right"] for each in pair["findings"] if each["rule"] != "error"}
    assert {member: "is read" in text for member, text in texts.items()} == {"ravel": True, "conj": False}


def test_a_function_s_locked_write_to_the_base_is_replayed(project):
    subclass(project, "")
    options = "--probe=probe", "--checks=behaviour", "-o", LIST, "--force"
    project.run("init", "numpy", "numpy", *options, *only("diag"), exits=0)
    lock = project.read("allowlists/pair.lock")
    assert "x[0] = 7" in "".join(line for line in lock.splitlines() if line.startswith("diag agrees"))
    project.run("lock", "--no-cache", exits=0)
    assert project.read("allowlists/pair.lock") == lock
