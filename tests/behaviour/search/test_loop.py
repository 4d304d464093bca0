"""The search loop, on a left twin that is only a function from an argument to a baseline."""

import itertools

import pytest

from attrcheck.behaviour.inputs.guess import SENSELESS, STATED, TYPED, UNTYPED, Guess, Wanted
from attrcheck.behaviour.inputs.provider import Share
from attrcheck.behaviour.search.calls import Argument, Call, Overload, Parameter
from attrcheck.behaviour.search.corpus import Candidate
from attrcheck.behaviour.search.loop import Search, until
from attrcheck.worker.execute.messages import RAISED, RETURNED, Baseline
from attrcheck.worker.scenarios.scenario import CALL
from attrcheck.worker.scenarios.values import Value
from tests.behaviour.inputs import sample_inputs

PARAMETER = Parameter("n", Wanted(("n",)), position=0)
OVERLOAD = Overload("f", CALL, (PARAMETER,))
ACCEPTED, TRIPPED = Baseline(RETURNED), Baseline(RAISED, error="TypeError")
REFUSED = Baseline(RAISED, error="ValueError", is_deliberate=True)


def call(data, origin=TYPED, sample=(1, 2)):
    guess = data if data is SENSELESS else Guess.of(data, origin)
    return Candidate.of(Call(OVERLOAD, Value(sample), (Argument(PARAMETER, guess),)))


def arguments(candidates):
    return [candidate.scenario.steps[0].arguments[0].data for candidate in candidates]


class Harness:
    def __init__(self, left=lambda argument: ACCEPTED, **options):
        self.search = Search("f", [OVERLOAD], sample_inputs((1, 2), ()), **options)
        self.left, self.ran = left, []

    def run_left(self, scenarios):
        given = [scenario.steps[0].arguments[0].data for scenario in scenarios]
        self.ran += given
        return list(map(self.left, given))

    def compared(self, *waves, share=None):
        return arguments(self.search.run(lambda search: iter(waves), share, self.run_left))


def test_a_scenario_runs_once_and_each_of_its_candidates_gets_the_baseline():
    harness, repeated = Harness(), call(1)
    assert harness.compared([call(1), call(1), call(2)], [call(2), call(3)]) == [1, 2, 3]
    assert harness.compared([repeated]) == []
    assert (harness.ran, repeated.baseline) == ([1, 2, 3], ACCEPTED)


def test_a_wave_runs_in_the_order_in_which_its_calls_were_first_proposed():
    harness = Harness()
    assert harness.compared([call(3), call(1), call(2), call(3)]) == harness.ran == [3, 1, 2]


def test_a_mutation_sees_each_wave_s_baselines_before_it_makes_the_next():
    def count_until_refused(search):
        for number in range(9):
            yield [candidate := call(number)]
            if not candidate.is_accepted:
                return

    harness = Harness(lambda number: ACCEPTED if number < 2 else REFUSED)
    assert arguments(harness.search.run(count_until_refused, None, harness.run_left)) == [0, 1, 2]
    assert arguments(harness.search.accepted()) == [0, 1]


@pytest.mark.parametrize("baseline", [None, Baseline(RAISED, is_reached=False)])
def test_what_never_reached_the_call_is_neither_compared_nor_learnt(baseline):
    harness = Harness(lambda number: baseline if number else ACCEPTED)
    assert harness.compared([call(0), call(1)]) == arguments(harness.search.calls) == [0]


def test_only_a_call_that_shows_something_new_is_mutated_further():
    harness = Harness(lambda argument: REFUSED if argument == 0 else Baseline(RETURNED, path=argument == 3))
    harness.compared([call(0), call(1), call(2), call(3), call("a"), call(4, sample=()), call(5, STATED)])
    assert arguments(harness.search.bases[OVERLOAD]) == [1, 3, "a", 4, 5]


@pytest.mark.parametrize(
    ("origin", "baseline", "expected"),
    [(UNTYPED, TRIPPED, [1]), (UNTYPED, REFUSED, [1, "a"]), (TYPED, TRIPPED, [1, "a"])],
)
def test_a_guess_that_the_left_twin_merely_trips_over_is_left_out(origin, baseline, expected):
    harness = Harness(lambda argument: ACCEPTED if argument == 1 else baseline)
    assert harness.compared([call(1, origin), call("a", origin)]) == expected


def test_guesses_for_an_ignored_parameter_are_left_out():
    harness = Harness()
    assert harness.compared([call(1, UNTYPED), call(2, STATED)], [call(SENSELESS)]) == [2]
    assert arguments(harness.search.accepted()) == [2]


def test_between_frameworks_only_accepted_and_plausible_calls_are_compared():
    harness = Harness(lambda argument: REFUSED if argument == 2 else ACCEPTED, is_between_frameworks=True)
    assert harness.compared([call(1), call(2), call("wild", UNTYPED)]) == [1]


def test_a_share_keeps_every_stated_value_and_each_cause_of_an_error():
    harness = Harness(lambda number: ACCEPTED if number >= 0 else REFUSED._replace(cause=number == -9))
    wave = [*map(call, range(-9, 20)), *(call(number, STATED) for number in (20, 21, 22))]
    assert harness.compared(wave, share=Share(2, 2)) == [-9, -8, 20, 21, 22]


def test_a_share_goes_to_calls_that_take_other_paths():
    harness = Harness(lambda number: Baseline(RETURNED, path=number == 17))
    chosen = harness.compared([call(number) for number in range(20)], share=Share(2))
    assert (len(chosen), 17 in chosen) == (2, True)


def test_a_call_on_an_empty_sample_or_with_a_wild_guess_comes_last():
    candidates = [call(1, sample=()), call("wild", UNTYPED), call(2)]
    assert arguments(Harness().search.most_telling_first(candidates)) == [2, "wild", 1]


def test_a_goal_is_tried_until_it_is_met_or_its_attempts_run_out():
    goals = [iter([None, call(1), call(2), call(3)]), map(call, itertools.count(10)), iter([call(20)])]
    waves = until(lambda candidate: arguments([candidate]) == [2], goals, most=3)
    assert list(map(arguments, waves)) == [[1, 10, 20], [2, 11], [12]]
