import warnings

import pytest

from attrcheck import reference as ref
from tests.reference.twins import TwinMaker


@pytest.fixture(params=[ref.Tensor, ref.Value, ref.ShardedTensor], ids=lambda kind: kind.__name__)
def make(request):
    return TwinMaker(request.param)


@pytest.fixture(autouse=True)
def numpy_warnings_fail():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield
