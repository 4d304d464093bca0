"""attrcheck as the guard of its own twins."""

import re
import shutil

import pytest

from tests.support import REPOSITORY

PLANT = """
import attrcheck.reference as ref
from attrcheck.reference import ShardedTensor
from attrcheck.reference import Tensor
from attrcheck.reference import Value
from attrcheck.probes.reference_{pair} import *

def patch(cls, name, change):
    original = getattr(cls, name)
    setattr(cls, name, lambda self, *args, **kwargs: change(self, original, *args, **kwargs))
{fault}
"""
FAULTS = [
    ("static", "patch(Value, 'exp', lambda x, f: f(x).to(ref.float64))", "result exp"),
    ("static", "patch(Value, 'sum', lambda x, f, dim=None, keepdim=False: f(x, dim))", "result sum"),
    ("static", "Value.__rsub__ = Value.__sub__", "result __rsub__"),
    ("static", "patch(Value, 'to', lambda x, f, *args: x)", "result to"),
    ("static", "Value.get_device = lambda x: -1", "result get_device"),
    (
        "static",
        "patch(Value, 'mul', lambda x, f, y: f(x, y) if isinstance(y, Value) else f(x.to('cpu'), y))",
        "result mul",
    ),
    ("sharded", "ShardedTensor.get_shape = lambda x: x.local_shards()[0].tensor.shape", "result get_shape"),
    ("sharded", "ShardedTensor.numel = lambda x: x.local_shards()[0].tensor.numel()", "result numel"),
    ("sharded", "patch(ShardedTensor, 'neg', lambda x, f: f(x) if x.dtype is not ref.int64 else 1 / 0)", "raises neg"),
    ("sharded", "patch(ShardedTensor, 'mean', lambda x, f, *a, **k: f(x, *a, **k) * 1.01)", "result mean"),
    ("torch", "Tensor.__setitem__ = lambda x, index, value: None", "result __setitem__"),
]


@pytest.mark.parametrize(("pair", "fault", "finding"), FAULTS, ids=[finding for *_, finding in FAULTS])
@pytest.mark.slow
def test_a_planted_fault_is_caught(project, pair, fault, finding):
    project.write("planted.py", PLANT.format(pair=pair, fault=fault))
    shipped = (REPOSITORY / f"allowlists/reference-{pair}.yaml").read_text()
    project.write("allowlists/pair.yaml", re.sub("probe: .*", "probe: planted", shipped))
    assert finding in project.failing("--checks", "behaviour", exits=1)


@pytest.fixture
def copied(project):
    shutil.copytree(REPOSITORY / "attrcheck/reference", project.root / "reference")
    shipped = (REPOSITORY / "allowlists/reference-static.yaml").read_text()
    project.write("allowlists/pair.yaml", shipped.replace("attrcheck.reference.", "reference."))
    project.run("diff", exits=0)
    return project


@pytest.mark.parametrize(
    ("changed", "finding"),
    [
        ("def log(self): ...\n    def exp(self)", "only-right log"),
        ("def exp(self, out=None)", "parameter-only-right exp(out)"),
    ],
)
def test_a_new_member_or_parameter_fails(copied, changed, finding):
    copied.write("reference/_graph.py", copied.read("reference/_graph.py").replace("def exp(self)", changed))
    assert copied.failing(exits=1) == [finding]


def test_sync_restores_a_deleted_method(copied):
    source = copied.read("reference/_graph.py")
    method = re.search(r"(    def sum\(.*?:\n).*?\n\n", source, re.DOTALL)
    copied.write("reference/_graph.py", source.replace(method[0], ""))
    assert copied.failing() == ["only-left sum"]
    copied.run("sync", "allowlists/pair.yaml", "--write", exits=0)
    assert method[1] in copied.read("reference/_graph.py")
    assert copied.failing() == ["placeholder sum"]
