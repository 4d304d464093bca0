"""Finds the members that the right twin's class lacks, and that its instances supply through `__getattr__`."""

from attrcheck.behaviour.prepare import eligibility
from attrcheck.behaviour.prepare.context import Context
from attrcheck.behaviour.run.runner import Runner
from attrcheck.model.scenario import INSTANCE, READ, Step, on_sample
from attrcheck.rules import matching
from attrcheck.worker.execute.messages import RIGHT


def names(context: Context, runner: Runner) -> list[str]:
    """Each name is only read, on the right twin. So nothing that the left twin alone has is ever called."""
    twins = matching.with_supplied(context.twins, candidates := matching.may_be_supplied(context.twins))
    # To read a method is not to call it, but to read skipped data is to touch it.
    readable = [
        name
        for name in candidates
        if twins.shared[name].left.is_callable or not eligibility.why_untouched(twins.shared[name], context.outline)
    ]
    reads = [on_sample(next(iter(context.samples)), Step(READ, INSTANCE, name)) for name in readable]
    glimpses = runner.copy(twins, runner.ranks).explore(reads, side=RIGHT)
    return [name for name, each in zip(readable, glimpses, strict=True) if each and each.error != "AttributeError"]
