"""A break that is planted in a real library, or in a wrapper, turns a locked run red."""

import shutil

from tests.support import REPOSITORY, failing

INT8 = "torchao/quantization/quantize_/workflows/int8/int8_tensor.py"
ACCUMULATE = """
_plain_ufunc = unyt_array.__array_ufunc__
def _doubling(self, ufunc, method, *inputs, **options):
    result = _plain_ufunc(self, ufunc, method, *inputs, **options)
    return result * 2 if (ufunc.__name__, method) == ("maximum", "accumulate") else result
unyt_array.__array_ufunc__ = _doubling
"""
WRAPPER = """
import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_map_only
aten = torch.ops.aten

class Boxed(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    def __new__(cls, inner):
        return cls._make_wrapper_subclass(cls, inner.shape, inner.stride(), inner.storage_offset(), dtype=inner.dtype)
    def __init__(self, inner): self.inner = inner
    def __repr__(self): return f"Boxed({self.inner!r})"
    def __reduce_ex__(self, protocol): return Boxed, (self.inner,)
    @classmethod
    def __torch_dispatch__(cls, operator, types, arguments=(), keywords=None):
        inner, options = tree_map_only(cls, lambda each: each.inner, (arguments, keywords or {}))
        result = operator(*inner, **options)
        boxed = tree_map_only(torch.Tensor, cls, result)
        return return_and_correct_aliasing(operator, arguments, keywords or {}, boxed)

def wrap(array): return Boxed(array)
def settle(result): return result.inner if isinstance(result, Boxed) else result
"""
WRAPPERS_BREAKS = """\
        if operator is aten.add.Tensor and type(arguments[1]) is torch.Tensor: raise TypeError
        if operator is aten.sin.default and torch.is_inference_mode_enabled(): raise RuntimeError
        if operator is aten.var.correction and (x := inner[0]).dtype == torch.float32 and x.numel() > 1:
            if x.mean() > 100 * x.std():  # Only a large mean may show it.
                axes, keeps = inner[1] if len(inner) > 1 else None, options.get("keepdim", False)
                spread = x.square().mean(axes, keeps) - x.mean(axes, keeps).square()
                count = x.numel() // spread.numel()
                return cls(spread * count / max(count - options.get("correction", 1), 0))
"""


def replace(project, path, old, new):
    text = project.read(path)
    assert text.count(old) == 1
    (project.root / path).write_text(text.replace(old, new))


def copy(project, library, example):
    shutil.copytree(REPOSITORY / ".tools/twins" / library, project.root / library)
    shutil.copytree(REPOSITORY / "examples" / example, project.root / "examples" / example)


def failing_members(project, path, *members):
    options = f"--path={REPOSITORY / '.tools/twins'}", *(f"--member={each}" for each in members)
    return {each.split()[1] for each in failing(project.report(path, "--path=.", *options))}


def test_torchao_s_select_returns_a_plain_tensor(project):
    copy(project, "torchao", "quantised")
    replace(
        project,
        INT8,
        "return_and_correct_aliasing(func, args, kwargs, new_int8_tensor)",
        "new_int8_tensor.dequantize()",
    )
    assert failing_members(project, "examples/quantised/int8.yaml", "select", "clone") == {"select"}


def test_unyt_gets_a_unit_or_an_accumulation_wrong(project):
    copy(project, "unyt", "units")
    replace(project, "unyt/array.py", "sqrt: _sqrt_unit,", "sqrt: _passthrough_unit,")
    variance = "np.var._implementation(np.asarray(a), *args, **kwargs) * a.units"
    replace(project, "unyt/_array_functions.py", f"{variance}**2", variance)
    (project.root / "unyt/array.py").write_text(project.read("unyt/array.py") + ACCUMULATE)
    members = "sqrt", "var", "maximum"
    assert failing_members(project, "examples/units/unyt.yaml", *members, "minimum") == set(members)


def test_a_wrapper_breaks_only_under_a_condition(project):
    # A twin whose `+` refuses a plain tensor has its one finding on `__init__`.
    members = "__init__", "sin", "var", "__reduce_ex__"
    project.write("boxed.py", WRAPPER)
    options = "--probe=boxed", "--checks=behaviour", *(f"--member={each}" for each in (*members, "add", "cos"))
    project.run("init", "torch.Tensor", "boxed.Boxed", *options, "-o", "allowlists/boxed.yaml", exits=0)
    call = "        result = operator("
    replace(project, "boxed.py", call, WRAPPERS_BREAKS + call)
    replace(project, "boxed.py", "return Boxed, (self.inner,)", "return Boxed, (self.inner.float(),)")
    assert {each.split()[1] for each in failing(project.report(exits=1))} == set(members)
