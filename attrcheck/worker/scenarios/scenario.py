"""A scenario: new instances, and a few steps that are taken on them. It is run once on each twin."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .values import Array, DtypeOf, RowOf, Sample, Value, Variable

# What a step does. `clear` empties the container that the step before returned, and `write` adds 1 to such an array.
CALL, READ, ASSIGN, CLEAR, WRITE = "call", "read", "assign", "clear", "write"
# `overwrite` assigns to the first row of the first instance, and leaves the result of the step before as the result.
# `trip` takes the instance on one of the library's ROUND_TRIPS, such as pickling, which goes through the step's member.
OVERWRITE, TRIP = "overwrite", "trip"
# What a step is taken on, besides a further instance: the first instance, an earlier result, or the twins as modules.
# A recorded program's step may also be taken on one of the array library's modules, by its dotted name.
INSTANCE, RESULT, MODULE = "x", "v", "module"
VARIABLES = (INSTANCE, "y", "z", "w", "u", "t", "s", *(f"y{number}" for number in range(2, 1000)))
CONSTRUCTOR = "__init__"  # A scenario with no step only makes its instances, and belongs to this member.


class Step(NamedTuple):
    """One use of a method, a function or an attribute."""

    action: str
    on: str
    name: str = ""  # the left twin's name for the member; `clear` and `write` use none
    arguments: tuple[Value, ...] = ()  # for `write`, the index of the array among several results
    keywords: tuple[tuple[str, Value], ...] = ()
    method: str = ""  # of the member, which is then called in its place, as `reduce` is in `add.reduce(x)`

    @property
    def values(self) -> tuple[Value, ...]:
        return (*self.arguments, *(value for _, value in self.keywords))

    @property
    def variables(self) -> list[str]:
        """Those that it uses, the one that it is taken on first."""
        return [self.on, *(name for value in self.values for name in value.variables)]

    def with_values(self, change: Callable[[Value], Value]) -> Step:
        keywords = tuple((name, change(value)) for name, value in self.keywords)
        return self._replace(arguments=tuple(map(change, self.arguments)), keywords=keywords)

    def renamed(self, names: dict[str, str]) -> Step:
        def rename(leaf: Any) -> Any:
            if type(leaf) is Variable:
                return Variable(names.get(leaf.name, leaf.name))
            if type(leaf) in (DtypeOf, RowOf):
                return type(leaf)(names.get(leaf.variable, leaf.variable))
            return leaf

        return self._replace(on=names.get(self.on, self.on)).with_values(lambda value: value.mapped(rename))


class Scenario(NamedTuple):
    samples: tuple[Sample, ...]  # one for each instance, in the order of VARIABLES
    steps: tuple[Step, ...] = ()

    @property
    def variables(self) -> Sequence[str]:
        return VARIABLES[: len(self.samples)]

    @property
    def arrays(self) -> list[Array]:
        return [sample for sample in self.samples if isinstance(sample, Array)]

    @property
    def context(self) -> str:
        first = self.samples[0]
        return first.context if isinstance(first, Array) else ""

    @property
    def has_a_wrapped_operand(self) -> bool:
        """With none, both twins would run the very same code."""
        return not all(isinstance(sample, Array) and sample.is_plain for sample in self.samples)

    @property
    def has_a_plain_receiver(self) -> bool:
        """Whether its method is called on a plain array, and so is the left twin's on both sides."""
        first = self.samples[0]
        return isinstance(first, Array) and first.is_plain and any(step.on == INSTANCE for step in self.steps[:1])

    @property
    def ends_in_a_write(self) -> bool:
        """Whether its last step is a write of attrcheck's own, which shows whether a result is a view."""
        return bool(self.steps) and self.steps[-1].action in (WRITE, OVERWRITE)

    @property
    def members(self) -> set[str]:
        """The members that it calls, reads or assigns."""
        return {step.name for step in self.steps if step.name}

    @property
    def member(self) -> str:
        """The member of its last step that has one."""
        for step in reversed(self.steps):
            if step.name:
                return step.name
        return CONSTRUCTOR

    @property
    def step_of_the_result(self) -> Step:
        return self.steps[-2 if self.steps[-1].action == OVERWRITE else -1]

    @property
    def values(self) -> list[Value]:
        """Its arguments, its samples that are no arrays, and the variants of those that are."""
        held = [sample.variant if isinstance(sample, Array) else sample for sample in self.samples]
        return [*filter(None, held), *(value for step in self.steps for value in step.values)]

    @property
    def complexity(self) -> tuple[int, int, int]:
        """Orders scenarios from the easiest to read to the hardest."""
        arguments = [value for step in self.steps for value in step.values]
        length = sum(map(_length, self.samples)) + sum(len(value.text) for value in arguments)
        return len(self.steps), len(arguments), length

    def keeps_result_of(self, position: int) -> bool:
        """Whether the next step is taken on this one's result, which is then kept in `v`."""
        if position + 1 == len(self.steps) or self.steps[position].on == RESULT:
            return False
        following = self.steps[position + 1]
        return following.on == RESULT or following.action == OVERWRITE

    def with_values(self, change: Callable[[Value], Value]) -> Scenario:
        samples: list[Sample] = []
        for sample in self.samples:
            if not isinstance(sample, Array):
                samples.append(change(sample))
            else:
                samples.append(sample.replace(variant=change(sample.variant)) if sample.variant else sample)
        return Scenario(tuple(samples), tuple(step.with_values(change) for step in self.steps))

    def with_steps(self, steps: Sequence[Step]) -> Scenario:
        """Return it with other steps, and without the further instances that those do not use."""
        used = {INSTANCE, *(name for step in steps for name in step.variables)}
        kept = {name: sample for name, sample in zip(VARIABLES, self.samples) if name in used}
        names = dict(zip(kept, VARIABLES))
        return Scenario(tuple(kept.values()), tuple(step.renamed(names) for step in steps))

    def then(self, later: Scenario, on: str) -> Scenario:
        """Return it with another scenario's steps last. Those take `on` for their first instance."""
        names = {INSTANCE: on, **dict(zip(later.variables[1:], VARIABLES[len(self.samples) :]))}
        return Scenario(self.samples + later.samples[1:], (*self.steps, *(step.renamed(names) for step in later.steps)))

    def after(self, earlier: Scenario) -> Scenario:
        """Return it with another scenario's steps first, on instances of their own."""
        names = dict(zip(earlier.variables, VARIABLES[len(self.samples) :]))
        return Scenario(self.samples + earlier.samples, (*(step.renamed(names) for step in earlier.steps), *self.steps))


def _length(sample: Sample) -> int:
    """An empty sample counts as long. A reader takes it for the cause, so it is shown only if no other will do."""
    if isinstance(sample, Array):
        is_empty = not sample.size
    else:
        is_empty = type(sample.data) in (list, tuple, dict, str, bytes) and not sample.data
    return len(sample.text) + (1000 if is_empty else 0)
