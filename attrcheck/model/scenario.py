"""A scenario: the steps that are taken on each twin, and whose outcomes are compared."""

import itertools
import re
from typing import NamedTuple

MAKE, CALL, READ, ASSIGN, CLEAR = "make", "call", "read", "assign", "clear"
# The variables for the instance under test, and for the result of the step before.
INSTANCE, RESULT = "x", "v"
_EMPTY = ("[]", "()", "{}", "''", "b''")
_GIVEN = re.compile(r"""given\(('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\)""")


class Step(NamedTuple):
    """One statement. Samples and arguments are expressions that `worker/execute/expressions.py` accepts."""

    action: str  # `clear` empties a plain list, set or dict that the step before returned
    on: str  # the variable that is made, or whose member is used
    name: str = ""  # the left twin's name for the member or, for `make`, the sample
    arguments: tuple[str, ...] = ()
    keywords: tuple[tuple[str, str], ...] = ()

    def spell(self) -> str:
        """Return the step as Python."""
        if self.action == MAKE:
            return f"{self.on} = make({self.name})"
        if self.action == CLEAR:
            return f"{self.on}.clear()"
        if self.action == READ:
            return f"{self.on}.{self.name}"
        if self.action == ASSIGN:
            return f"{self.on}.{self.name} = {self.arguments[0]}"
        if (self.name, len(self.arguments), self.keywords) == ("__getitem__", 1, ()):
            return f"{self.on}[{self.arguments[0]}]"
        listed = [*self.arguments, *(f"{name}={value}" for name, value in self.keywords)]
        return f"{self.on}.{self.name}({', '.join(listed)})"


class Scenario(NamedTuple):
    """The steps that make instances, then those that use them. It goes to JSON as nested lists."""

    steps: tuple[Step, ...]

    @property
    def makes(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.action == MAKE)

    @property
    def uses(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.action != MAKE)

    @property
    def members(self) -> set[str]:
        """The members that it calls, reads or assigns."""
        values = [value for step in self.steps for value in (*step.arguments, *dict(step.keywords).values())]
        reads_dtype = any(re.search(r"\b[a-z]\d*\.dtype\b", _GIVEN.sub("", value)) for value in values)
        return {step.name for step in self.uses if step.action != CLEAR} | ({"dtype"} if reads_dtype else set())

    @property
    def given_values(self) -> set[str]:
        """Its expressions of the form `given('text')`."""
        return {match[0] for step in self.steps for match in _GIVEN.finditer(step.spell())}

    @property
    def size(self) -> tuple[int, int, int]:
        """Orders scenarios from the easiest to read to the hardest."""
        uses = self.uses
        arguments = sum(len(step.arguments) + len(step.keywords) for step in uses)
        samples = sum(sample_size(step.name) for step in self.makes)
        return len(uses), arguments, samples + sum(len(step.spell()) for step in uses)

    def statements(self) -> list[str]:
        """Return the steps that use the instances, as Python."""
        uses = self.uses
        kept = [after.on == RESULT != step.on for step, after in itertools.pairwise(uses)]
        return [f"{RESULT} = " * is_kept + step.spell() for step, is_kept in zip(uses, [*kept, False], strict=False)]


def sample_size(sample: str) -> int:
    """An empty sample counts as long. A reader takes it for the cause, so it is shown only if no other will do."""
    return len(sample) + 1000 * (sample in _EMPTY)


def readable(source: str) -> str:
    """Replace each `given('text')`, which names one of the probe's values, with the text."""
    import ast

    return _GIVEN.sub(lambda match: str(ast.literal_eval(match[1])), source)


def substitute_given(source: str, replacements: dict[str, str]) -> str:
    return _GIVEN.sub(lambda match: replacements.get(match[0], match[0]), source)
