"""Starts the probe, and learns how the state of its instances can be seen."""

from typing import Any, NamedTuple

from attrcheck.behaviour.arrays import array
from attrcheck.behaviour.prepare import eligibility, kinds
from attrcheck.behaviour.prepare.outline import Outline, Sample
from attrcheck.behaviour.run.ranks import Death
from attrcheck.behaviour.run.runner import Runner
from attrcheck.model.scenario import CALL, INSTANCE, READ, Step, on_sample
from attrcheck.model.twins import Shared, Twins
from attrcheck.patterns import matches
from attrcheck.worker.execute.messages import View

# A member's scenarios at an effort of 1, unless the probe sets SCENARIOS.
USUAL_BUDGET, _COSTLY_BUDGET = 150, 21
_CONTENTS = ("__iter__", "__aiter__")
_SAMPLES_READ = 16
Described = dict[str, dict[str, Any]]  # by sample, as `worker/execute/describing.py` gives it


class Context(NamedTuple):
    """What is known of a pair and its probe before any member is probed."""

    twins: Twins
    outline: Outline
    samples: dict[str, Sample]
    view: View
    shows_every_change: bool
    budget: int
    kinds: kinds.Kinds

    @property
    def is_of_modules(self) -> bool:
        return self.twins.left.kind == self.twins.right.kind == "module"

    @property
    def is_between_frameworks(self) -> bool:
        return bool(self.outline.library and self.outline.library.other)


def prepare(twins: Twins, runner: Runner) -> Context:
    """Raises CheckError if the probe fails."""
    assert twins.pair.runtime.probe
    outline = runner.ranks.start()
    runner.has_mode = "mode" in outline.hooks
    surveyed = kinds.survey(runner, outline, outline.library) if outline.library else kinds.Kinds([], [], [], {})
    if twins.pair.members and not any(matches(pattern, "__init__") for pattern in twins.pair.members):
        narrowing = {scenario: kind for scenario, kind in surveyed.faults.items() if kind in surveyed.left_out}
        surveyed = surveyed._replace(faults=narrowing)
    made = [{"text": text, "parts": [{"text": text, "kind": "tuple"}], "position": 0} for text in surveyed.samples]
    outline = outline._replace(samples=outline.samples or made)
    described, shows_every_change = _choose_view(runner, twins, outline)
    runner.view = runner.view._replace(
        left_out=sorted({name for each in described.values() for name in each["left_out"]}),
        unlike_samples=[sample for sample, each in described.items() if not each["is_seen"]],
    )
    samples = {}
    for stated, trial in zip(outline.samples, runner.compare([*map(on_sample, described)]), strict=True):
        each = described[text := stated["text"]]
        length, shape = each["length"] if type(each["length"]) is int else None, each["shape"]
        facts = tuple(each["leaves"]), length, None if shape is None else tuple(shape), each["dtype"]
        if outline.library:
            facts = (), None, array.parse(text).shape, array.parse(text).dtype
        samples[text] = Sample(text, tuple(stated["parts"]), *facts, trial and trial.effect)
    is_costly = twins.pair.runtime.probe.processes > 1 or "mode" in outline.hooks
    budget = outline.scenarios or (_COSTLY_BUDGET if is_costly else USUAL_BUDGET)
    return Context(twins, outline, samples, runner.view, shows_every_change, budget, surveyed)


def _choose_view(runner: Runner, chosen: Twins, outline: Outline) -> tuple[Described, bool]:
    """Give the runner its view. Return the new instances as it shows them, and whether it shows every change."""
    described = _describe(runner, outline)
    if outline.library or any(each["is_seen"] for each in described.values()):
        return described, not any(each["fields"][0] for each in described.values())
    # With no `settle` for them, instances are seen through the members that are read and agree.
    readable = [each for each in runner.twins.shared.values() if _may_be_read(each, chosen, outline)]
    members = [(*each.names, each.left.is_callable) for each in readable if _agrees(runner, each, outline)]
    runner.view = View(members)
    if any(name in _CONTENTS for name, *_ in members):
        return _describe(runner, outline), True
    # Failing their contents, twins that store the very same attributes are compared by those.
    runner.view = View(members, has_private_attributes=True)
    described = _describe(runner, outline)
    if all(each["is_seen"] and not each["left_out"] for each in described.values()):
        return described, True
    runner.view = View(members)
    return _describe(runner, outline), False


def _describe(runner: Runner, outline: Outline) -> Described:
    described = runner.describe([on_sample(each["text"]) for each in outline.samples])
    for sample, each in zip(outline.samples, described, strict=True):
        if isinstance(each, Death):
            status, text, side = each
            factory = ("left", "right")[side]
            what = f"`{factory}` {status} on SAMPLES[{sample['position']}], or reading its instance did"
            what = f"`wrap` {status} on {sample['text']}" if outline.library else what
            raise runner.ranks.error(f"{what}: {text}", factory)
    return {sample["text"]: each for sample, each in zip(outline.samples, described, strict=True)}


def _may_be_read(shared: Shared, chosen: Twins, outline: Outline) -> bool:
    if eligibility.why_untouched(shared, outline):
        return False
    if eligibility.is_called(shared, outline):
        return shared.name in ("__len__", *_CONTENTS)
    # Outside `--member` no property is run.
    return shared.name in chosen.shared or all(each.kind in ("attribute", "value") for each in shared.members)


def _agrees(runner: Runner, shared: Shared, outline: Outline) -> bool:
    step = Step(CALL if eligibility.is_called(shared, outline) else READ, INSTANCE, shared.name)
    trials = runner.compare([on_sample(each["text"], step) for each in outline.samples[:_SAMPLES_READ]])
    return all(each and each.agrees for each in trials) and any(each and each.returned[0] for each in trials)
