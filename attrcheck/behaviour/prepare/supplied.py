"""Finds the members that the right twin's class lacks, and that its instances supply through `__getattr__`."""

from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.run.runner import Runner
from attrcheck.model.twins import Twins
from attrcheck.rules import matching
from attrcheck.worker.execute.messages import RIGHT, Outline
from attrcheck.worker.scenarios.scenario import INSTANCE, READ, Scenario, Step
from attrcheck.worker.scenarios.values import Sample


def names(twins: Twins, outline: Outline, sample: Sample, runner: Runner) -> list[str]:
    """Return the missing names that a right instance supplies. Each is only read, so none is ever called."""
    missing = matching.may_be_supplied(twins)
    shared = matching.with_supplied(twins, missing).shared
    # To read a method is not to call it, but to read skipped data is to touch it.
    readable = [
        name
        for name in missing
        if shared[name].left.is_callable or not eligibility.why_untouched(shared[name], outline)
    ]
    baselines = runner.baselines([Scenario((sample,), (Step(READ, INSTANCE, name),)) for name in readable], side=RIGHT)
    return [name for name, read in zip(readable, baselines, strict=True) if read and read.error != "AttributeError"]
