"""Random programs give the same results on real PyTorch and on every twin."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reference.lockstep import Lockstep

STEPS = ["with_tensor", "with_number", "matmul", "unary", "reduce", "reshape", "transpose", "cast"]


@pytest.mark.parametrize("last", STEPS)
@settings(max_examples=120)
@given(data=st.data())
def test_chains_of_operations(last, data):
    lockstep = Lockstep(data.draw)
    for step in [*data.draw(st.lists(st.sampled_from(STEPS), max_size=3)), last]:
        getattr(lockstep, step)()
