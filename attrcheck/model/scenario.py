"""A scenario: a few steps on new instances, which are taken on each twin. `behaviour/run/` makes a function of it."""

import itertools
import re
from typing import NamedTuple

CALL, READ, ASSIGN, CLEAR, WRITE = "call", "read", "assign", "clear", "write"
# The variables for the instance under test, and for the result of the step before.
INSTANCE, RESULT = "x", "v"
_EMPTY = ("[]", "()", "{}", "''", "b''")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_GIVEN = re.compile(rf"given\(({_STRING.pattern})\)")
_VARIABLE = re.compile(r"\b[s-z]\d*\b")


class Step(NamedTuple):
    """One use of a method, a function or an attribute. Arguments are what `worker/execute/expressions.py` accepts."""

    action: str  # `clear` empties the list, set or dict that the step before gave, and `write` adds 1 to such an array
    on: str  # the variable whose member is used
    name: str = ""  # the left twin's name for the member; `clear` and `write` use none
    arguments: tuple[str, ...] = ()
    keywords: tuple[tuple[str, str], ...] = ()

    @property
    def values(self) -> tuple[str, ...]:
        return (*self.arguments, *(value for _, value in self.keywords))

    def spell(self) -> str:
        """Return the step as Python."""
        if self.action == CLEAR:
            return f"{self.on}.clear()"
        if self.action == WRITE:
            return f"iadd({self.on}{''.join(f'[{each}]' for each in self.arguments)}, 1)"
        if self.action == READ:
            return f"{self.on}.{self.name}"
        if self.action == ASSIGN:
            return f"{self.on}.{self.name} = {self.arguments[0]}"
        if (self.name, len(self.arguments), self.keywords) == ("__getitem__", 1, ()):
            return f"{self.on}[{self.arguments[0]}]"
        listed = [*self.arguments, *(f"{name}={value}" for name, value in self.keywords)]
        return f"{self.on}.{self.name}({', '.join(listed)})"


class Scenario(NamedTuple):
    instances: tuple[tuple[str, str], ...]  # each variable, `x` first, with the sample that it is made from
    steps: tuple[Step, ...] = ()

    @property
    def sample(self) -> str:
        return self.instances[0][1]

    @property
    def members(self) -> set[str]:
        """The members that it calls, reads or assigns."""
        values = [value for step in self.steps for value in step.values]
        reads_dtype = any(re.search(r"\b[a-z]\d*\.dtype\b", without_given(value)) for value in values)
        return {step.name for step in self.steps if step.name} | ({"dtype"} if reads_dtype else set())

    @property
    def given_values(self) -> set[str]:
        """Its expressions of the form `given('text')`."""
        return {match[0] for text in (*self.makes(), *self.statements()) for match in _GIVEN.finditer(text)}

    @property
    def size(self) -> tuple[int, int, int]:
        """Orders scenarios from the easiest to read to the hardest."""
        arguments = sum(len(step.arguments) + len(step.keywords) for step in self.steps)
        samples = sum(sample_size(sample) for _, sample in self.instances)
        return len(self.steps), arguments, samples + sum(len(step.spell()) for step in self.steps)

    def makes(self) -> list[str]:
        """Return the making of its instances, as Python."""
        return [f"{variable} = make({sample})" for variable, sample in self.instances]

    def statements(self) -> list[str]:
        """Return its steps as Python."""
        kept = [after.on == RESULT != step.on for step, after in itertools.pairwise(self.steps)]
        spelt = zip(self.steps, [*kept, False], strict=False)
        return [f"{RESULT} = " * is_kept + step.spell() for step, is_kept in spelt]


def variables_in(source: str) -> set[str]:
    return set(_VARIABLE.findall(_STRING.sub("", source)))


def on_sample(sample: str, *steps: Step) -> Scenario:
    return Scenario(((INSTANCE, sample),), steps)


def sample_size(sample: str) -> int:
    """An empty sample counts as long. A reader takes it for the cause, so it is shown only if no other will do."""
    return len(sample) + 1000 * (sample in _EMPTY)


def readable(source: str) -> str:
    """Replace each `given('text')`, which names one of the probe's values, with the text."""
    import ast

    return _GIVEN.sub(lambda match: str(ast.literal_eval(match[1])), source)


def without_given(source: str) -> str:
    return _GIVEN.sub("", source)


def substitute_given(source: str, replacements: dict[str, str]) -> str:
    return _GIVEN.sub(lambda match: replacements.get(match[0], match[0]), source)
