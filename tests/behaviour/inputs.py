"""The two providers of inputs, for tests that start no process."""

from attrcheck.behaviour.inputs import conditions
from attrcheck.behaviour.inputs.array_operations import first_arrays
from attrcheck.behaviour.inputs.guess import SampleFacts
from attrcheck.behaviour.inputs.provider import USUAL_BUDGET, ArrayInputs, SampleInputs
from attrcheck.probes import _arrays_numpy as ready
from attrcheck.worker.execute.messages import Library
from attrcheck.worker.scenarios.values import Value

LIBRARY = Library(
    name="numpy",
    other="",
    dtypes=ready.DTYPES,
    array=ready.ARRAY,
    empty=ready.EMPTY,
    dtype=(ready.DTYPE, ready.DTYPE),
    layouts=ready.LAYOUTS,
    tracking="{0}",
    copying="{0}",
    members_used={"gradient": [], "copy": [], "write": []},
    companions={},
    canonical=[],
    variants=[Value(1), Value("a")],
)
CONDITIONS = conditions.of_library(LIBRARY)
ARRAYS = first_arrays("float32")


def array_inputs():
    facts = [SampleFacts(array, shape=array.shape, dtype=array.dtype) for array in ARRAYS]
    return ArrayInputs(facts, None, ArrayInputs.divide(USUAL_BUDGET, False), LIBRARY, CONDITIONS)


def sample_inputs(*samples, budget=USUAL_BUDGET):
    facts = [SampleFacts(Value(sample), length=len(sample)) for sample in samples]
    return SampleInputs(facts, None, SampleInputs.divide(budget, len(samples)))
