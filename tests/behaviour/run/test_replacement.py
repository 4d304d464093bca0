"""When a probe's processes are replaced."""

import pytest

from attrcheck.behaviour.run.replacement import Death, Occasion, Traits, has_to_happen_again, is_due
from attrcheck.worker.execute.messages import CRASHED, HUNG, LEFT, RIGHT

ALWAYS = {Occasion.NEXT_STAGE, Occasion.FRESH_START, Occasion.UNFIT}


@pytest.mark.parametrize(
    ("traits", "expected"),
    [
        (Traits(), ALWAYS),
        (Traits(is_native=True), ALWAYS),
        (Traits(restarts_quickly=True), set(Occasion)),
        (Traits(restarts_quickly=True, is_native=True), set(Occasion) - {Occasion.NEXT_SEQUENCES}),
    ],
)
def test_a_costly_process_is_replaced_only_where_it_has_to_be(traits, expected):
    assert {occasion for occasion in Occasion if is_due(occasion, traits)} == expected


@pytest.mark.parametrize("side", [LEFT, RIGHT])
@pytest.mark.parametrize("is_native", [False, True])
class TestDeaths:
    def test_the_first_scenario_of_a_process_counts_at_once(self, side, is_native):
        for status in (CRASHED, HUNG):
            assert not has_to_happen_again(Death(status, "", side), True, Traits(is_native=is_native))

    def test_a_later_crash_has_to_repeat(self, side, is_native):
        assert has_to_happen_again(Death(CRASHED, "", side), False, Traits(is_native=is_native))


@pytest.mark.parametrize(
    ("side", "is_native", "expected"),
    [(LEFT, True, True), (RIGHT, True, False), (LEFT, False, False), (RIGHT, False, False)],
)
def test_a_later_hang_has_to_repeat_only_in_a_library_s_own_kernel(side, is_native, expected):
    assert has_to_happen_again(Death(HUNG, "", side), False, Traits(is_native=is_native)) == expected
