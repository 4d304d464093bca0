"""A guess as Python data, and as the text that goes into a scenario."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from attrcheck.worker.execute.tables import OPERAND

STATED, TYPED, UNTYPED = "stated", "typed", "untyped"


@dataclass(frozen=True)
class Operand:
    """A further instance, made from this sample."""

    sample: str
    kind: str = "twin"  # the kind `dtype` stands for the instance's dtype


@dataclass(frozen=True)
class Source:
    """A value that the checker knows only by its expression and the dotted name of its class."""

    text: str
    cls: str


class Value(NamedTuple):
    """What is passed for one parameter."""

    texts: tuple[str, ...]  # one argument, or several for `*args`
    kind: str  # a member that rejects one value of a kind is likely to reject the rest
    operands: tuple[str, ...] = ()  # the sample for each OPERAND mark in the texts
    origin: str = UNTYPED
    is_likely: bool = False  # it comes from the sample or suits the parameter's name

    @property
    def is_wild(self) -> bool:
        """Whether nothing speaks for it: no annotation, no name, and not the sample."""
        return self.origin == UNTYPED and not self.is_likely and self.kind != "int"

    @property
    def is_a_must(self) -> bool:
        """Whether it is tried whatever the budget: it is a flag or a literal, or the probe states it."""
        return self.origin == STATED or self.kind == "literal" or (self.kind == "bool" and not self.is_wild)

    @property
    def identity(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.texts, self.operands


def value_of(data: Any, origin: str, is_likely: bool = False) -> Value:
    return Value((_spell(data),), kind_of(data), tuple(_operands(data)), origin, is_likely)


def spread(values: list[Value]) -> Value:
    """Join values into one that fills `*args`."""
    texts = tuple(text for each in values for text in each.texts)
    operands = tuple(sample for each in values for sample in each.operands)
    return values[0]._replace(texts=texts, operands=operands, kind=f"several {values[0].kind}")


def kind_of(data: Any) -> str:
    if isinstance(data, Operand):
        return data.kind
    if isinstance(data, Source):
        return data.cls.removeprefix("builtins.")
    if isinstance(data, list | tuple) and data:
        return f"{type(data).__name__} of {kind_of(data[0])}"
    return type(data).__name__


def _spell(data: Any) -> str:
    if isinstance(data, Operand):
        return OPERAND + ".dtype" * (data.kind == "dtype")
    if isinstance(data, Source):
        return data.text
    if isinstance(data, list | tuple):
        items = ", ".join(map(_spell, data))
        return f"[{items}]" if isinstance(data, list) else f"({items}{',' * (len(data) == 1)})"
    if isinstance(data, dict):
        return "{" + ", ".join(f"{_spell(key)}: {_spell(item)}" for key, item in data.items()) + "}"
    if isinstance(data, set | frozenset) and data:
        items = "{" + ", ".join(sorted(map(_spell, data))) + "}"
        return items if isinstance(data, set) else f"frozenset({items})"
    if isinstance(data, slice):
        return repr(data).replace(", None)", ")") if data.step is None else repr(data)
    if isinstance(data, float) and repr(data).lstrip("-").isalpha():
        return f"float('{data}')"
    return "..." if data is ... else repr(data).removeprefix("datetime.")


def _operands(data: Any) -> Iterator[str]:
    if isinstance(data, Operand):
        yield data.sample
    elif isinstance(data, list | tuple | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _operands(item)
