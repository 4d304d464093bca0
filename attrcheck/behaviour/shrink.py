"""Makes a difference's scenario as short as it can be, and checks that the difference repeats."""

import re
from collections.abc import Iterator, Sequence

from attrcheck.behaviour.ranks import is_disruptive
from attrcheck.behaviour.runner import Runner
from attrcheck.model.finding import Difference
from attrcheck.model.scenario import CALL, INSTANCE, Scenario, Step, sample_size
from attrcheck.rules.behaviour.trials import Baseline, is_repeat, judge

# The sides to run. They are mixed up, lest a result that alternates look steady.
_VALUE_REPEATS = (0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1)
_VARIABLE = re.compile(r"\b[s-z]\d*\b")


class Shrinker:
    def __init__(self, runner: Runner, baseline: Baseline, samples: Sequence[str], repeats: int) -> None:
        self._runner, self._baseline, self._repeats = runner, baseline, repeats
        self._samples = sorted(samples, key=sample_size)

    def shrink(self, difference: Difference, tries: int) -> Difference:
        tried = {difference.scenario}
        while len(tried) <= tries:
            candidate = next((each for each in self._smaller(difference.scenario) if each not in tried), None)
            if candidate is None:
                break
            tried.add(candidate)
            trial = self._runner.trial(candidate)
            found = judge(trial, self._baseline).difference
            if found and found.way == difference.way and self.starts_alike(candidate):
                difference = found
            elif any(map(is_disruptive, trial.sides)):
                break
        return difference

    def shows_again(self, difference: Difference) -> bool:
        found = judge(self._runner.trial(difference.scenario), self._baseline).difference
        return found is not None and found.way == difference.way

    def is_steady(self, difference: Difference) -> bool:
        """Whether each twin does the same every time."""
        if difference.rule != "result" or difference.way.values[0] != "value":
            return all(self.shows_again(difference) for _ in range(self._repeats))
        sides = _VALUE_REPEATS[: 4 + 3 * self._repeats]
        outcomes = self._runner.repeat(difference.scenario, sides)
        again = zip(sides[2:], outcomes[2:], strict=True)
        return all(is_repeat(outcomes[side], each, difference) for side, each in again) and self.shows_again(difference)

    def starts_alike(self, scenario: Scenario) -> bool:
        """Whether the steps before the last agree. If not, the difference is theirs."""
        if len(scenario.uses) < 2:
            return True
        return not judge(self._runner.trial(Scenario(scenario.steps[:-1])), self._baseline).difference

    def _smaller(self, scenario: Scenario) -> Iterator[Scenario]:
        makes, uses = scenario.makes, scenario.uses
        if uses and uses[-1].on != INSTANCE and uses[-1].action == CALL:
            yield _tidied(makes, (uses[-1]._replace(on=INSTANCE),))
        for at, step in enumerate(uses):
            if at + 1 < len(uses) and uses[at + 1].on == step.on:
                yield _tidied(makes, uses[:at] + uses[at + 1 :])
            for keyword in step.keywords:
                fewer = step._replace(keywords=tuple(each for each in step.keywords if each != keyword))
                yield _tidied(makes, (*uses[:at], fewer, *uses[at + 1 :]))
        for at, make in enumerate(makes):
            for sample in (each for each in self._samples if sample_size(each) < sample_size(make.name)):
                yield Scenario((*makes[:at], make._replace(name=sample), *makes[at + 1 :], *uses))


def _tidied(makes: tuple[Step, ...], uses: tuple[Step, ...]) -> Scenario:
    """Leave out the instances that no step uses any more."""
    named = {INSTANCE, *_VARIABLE.findall(" ".join(step.spell() for step in uses))}
    return Scenario((*(step for step in makes if step.on in named), *uses))
