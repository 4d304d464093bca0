"""Aliases, variadics, parameter lists and the kinds of variable, as live objects and as text."""

import pytest

from tests.rules.types.typed_twins import classes, facts, giving, module, outcome, taking

BEFORE = """
import numpy as np, numpy.typing as npt
from typing_extensions import Concatenate, TypeAliasType, TypeVar as Var, TypeVarTuple, Unpack
Q, Ts = ParamSpec("Q"), TypeVarTuple("Ts")
Count = Var("Count", default=int)
Same, Many = Var("Same", default=T), Var("Many", default=List[T])
Rows, Pairs, Maybe, Counts = list[T], Dict[T, U], Optional[T], list[Count]
Flipped = TypeAliasType("Flipped", Dict[U, T], type_params=(T, U))
Unused = TypeAliasType("Unused", int, type_params=(T,))
Hook = TypeAliasType("Hook", Callable[P, T], type_params=(P, T))
Row = TypeAliasType("Row", Tuple[int, Unpack[Ts]], type_params=(Ts,))
class Edge(Generic[T, Same]): ...
class Batch(Generic[T, Many]): ...
class Task(Generic[P]): ...
class Bridge(Generic[P, Q]): ...
class Shaped(Generic[T, Unpack[Ts]]): ...
Either, Bounded = TypeVar("Either", str, bytes), TypeVar("Bounded", bound=Union[str, bytes])
Number, Word = NewType("Id", int), NewType("Id", str)
class Mode(enum.Flag): READ, WRITE = 1, 2
EllipsisType = type(...)
"""
SAME = [
    ("npt.NDArray", "npt.NDArray[Any]"),
    ("np.ndarray", "np.ndarray[Any, Any]"),
    ("ContextManager", "ContextManager[Any]"),
    ("Rows", "list[Any]"),
    ("Dict[str, Rows]", "dict[str, list]"),
    ("Pairs", "dict"),
    ("Maybe", "Any"),
    ("Counts", "list[int]"),
    ("Flipped", "dict"),
    ("Flipped[int, str]", "dict[str, int]"),
    ("Unused[str]", "int"),
    ("Hook", "Callable"),
    ("Hook[[str, bytes], int]", "Callable[[str, bytes], int]"),
    ("Hook[[], int]", "Callable[[], int]"),
    ("Hook[..., int]", "Callable[..., int]"),
    ("Row[str, bytes]", "Tuple[int, str, bytes]"),
    ("Row", "Tuple[int, Unpack[Tuple[Any, ...]]]"),
    ("'Edge[int]'", "Edge[int, int]"),
    ("'Batch[int]'", "Batch[int, List[int]]"),
    ("'Task[int, str]'", "'Task[[int, str]]'"),
    ("Tuple[Unpack[Tuple[int, ...]]]", "Tuple[int, ...]"),
    ("Tuple[int, Unpack[Tuple[str, bytes]]]", "Tuple[int, str, bytes]"),
    ("'Shaped[int, Unpack[tuple[str, bytes]]]'", "Shaped[int, str, bytes]"),
    ("Either", "AnyStr"),
    ("Colour", "Literal[Colour.RED, Colour.BLUE]"),
    ("List[Optional[Colour]]", "List[Literal[Colour.RED, Colour.BLUE, None]]"),
    ("Type[Union[Dog, int]]", "Union[Type[Dog], Type[int]]"),
    ("Tuple[int, Optional[str]]", "Union[Tuple[int, str], Tuple[int, None]]"),
    ("ContextManager[int]", "contextlib.AbstractContextManager[int, Optional[bool]]"),
    ("memoryview", "'memoryview[int]'"),
]
DIFFERENT = [
    ("memoryview", "'memoryview[Any]'"),
    ("Rows", "list[int]"),
    ("Counts", "list[Any]"),
    ("npt.NDArray", "npt.NDArray[int]"),
    ("Hook[[str, bytes], int]", "Hook[[str, float], int]"),
    ("Row[str, bytes]", "Row[str, float]"),
    ("'Edge[int]'", "Edge[int, str]"),
    ("'Bridge[[int], [str, bytes]]'", "'Bridge[[int, str], [bytes]]'"),
    ("Shaped[int, str]", "Shaped[int, str, Any]"),
    ("Tuple[int, Unpack[Tuple[int, ...]]]", "Tuple[int, Tuple[int, ...]]"),
    ("Tuple[int, Unpack[Tuple[int, ...]]]", "Tuple[int, ...]"),
    ("Tuple[int, EllipsisType]", "Tuple[int, ...]"),
    ("Callable[P, int]", "Callable[[T], int]"),
    ("Either", "Bounded"),
    ("Number", "Word"),
    ("Colour", "Literal[Colour.RED]"),
    ("Mode", "Literal[Mode.READ, Mode.WRITE]"),
    ("List[Union[Dog, int]]", "Union[List[Dog], List[int]]"),
    ("Type[Union[Dog, int]]", "Union[Type[Dog], Type[str]]"),
    ("Tuple[Optional[int], ...]", "Union[Tuple[int, ...], Tuple[None, ...]]"),
    ("contextlib.AbstractContextManager[int, None]", "contextlib.AbstractContextManager[int, bool]"),
]
# The first of each is the narrower.
NARROWER = [
    ("Tuple[int, Unpack[Tuple[int, ...]]]", "Tuple[int, ...]"),
    ("Tuple[int, str, str, bytes]", "Tuple[int, Unpack[Tuple[str, ...]], bytes]"),
    ("Tuple[Dog, Unpack[Tuple[Dog, ...]]]", "Sequence[Animal]"),
    ("Callable[[Unpack[Tuple[int, ...]]], str]", "Callable[[int, int], str]"),
    ("Callable[Concatenate[Animal, ...], str]", "Callable[[Dog, int], object]"),
    ("Callable[[Animal, int], str]", "Callable[Concatenate[Dog, ...], object]"),
    ("Literal['a']", "LiteralString"),
]
ONE_WAY = {"direction": "left-to-right"}


@pytest.mark.parametrize("lazy", [True, False])
@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_of_one_type(one, other, lazy):
    assert outcome(*taking(one, other, BEFORE, lazy)) == outcome(*giving(other, one, BEFORE, lazy)) == []


@pytest.mark.parametrize("lazy", [True, False])
@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_types_are_spelt_differently(one, other, lazy):
    assert outcome(*taking(one, other, BEFORE, lazy)) == ["parameter-type f(x)"]
    [fact] = facts(*giving(other, one, BEFORE, lazy))
    assert fact.values[0] != fact.values[1]


@pytest.mark.parametrize(("narrow", "wide"), NARROWER)
def test_one_way(narrow, wide):
    assert outcome(*taking(narrow, wide, BEFORE), **ONE_WAY) == []
    assert outcome(*taking(wide, narrow, BEFORE), **ONE_WAY) == ["parameter-type f(x)"]


@pytest.mark.parametrize("given", ["Callable[[], str]", "Callable[[bytes, int], str]"])
def test_one_way_the_first_parameters_of_an_open_list_still_count(given):
    wanted = "Callable[Concatenate[int, ...], str]"
    assert outcome(*taking("Callable[[int, bytes], str]", wanted, BEFORE), **ONE_WAY) == []
    assert outcome(*taking(wanted, "Callable[[int, bytes], str]", BEFORE), **ONE_WAY) == []
    assert outcome(*taking(given, wanted, BEFORE), **ONE_WAY) == ["parameter-type f(x)"]


def test_one_way_only_a_string_is_a_literal_string():
    assert outcome(*taking("Literal[b'a']", "LiteralString"), **ONE_WAY) == ["parameter-type f(x)"]


def test_one_way_a_variable_may_range_wider_on_the_right():
    def twins(left, right):
        return classes(*(f"def f(self, x: List[{each}]) -> {each}: ..." for each in (left, right)), BEFORE)

    assert outcome(*twins("Either", "Bounded"), **ONE_WAY) == outcome(*twins("Bounded", "T"), **ONE_WAY) == []
    assert outcome(*twins("Bounded", "Either"), **ONE_WAY) == ["parameter-type f(x)"]


@pytest.mark.since(3, 11)
def test_a_star_is_read_in_a_live_annotation():
    starred = "tuple[int, *tuple[int, ...]]"
    assert outcome(*giving(starred, repr(starred), lazy=False)) == []
    assert outcome(*giving("'Shaped[int, *tuple[str]]'", "Shaped[int, *tuple[str]]", BEFORE, lazy=False)) == []
    assert outcome(*giving(starred, "tuple[int, tuple[int, ...]]", lazy=False)) == ["return-type f"]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("*a: Unpack[Tuple[int, ...]]", "*a: int", []),
        ("*a: Unpack[Tuple[int, ...]]", "*a: Tuple[int, ...]", ["parameter-type f(a)"]),
        ("g: Task[P], h: Task[Q], *a: P.args", "g: Task[Q], h: Task[P], *a: Q.args", []),
        ("g: Task[P], h: Task[Q], *a: P.args", "g: Task[P], h: Task[Q], *a: Q.args", ["parameter-type f(a)"]),
        ("a: Rows, b: T", "a: list, b: U", []),
        ("a: Type[T]", "a: Type[object]", []),
        ("a: List[T]", "a: list", []),
        ("a: Bounded", "a: Union[str, bytes]", []),
        ("a: List[T]", "a: List[object]", ["parameter-type f(a)"]),
        ("a: Bounded", "a: Any", ["parameter-type f(a)"]),
        ("a: Type[T], b: T", "a: Type[object], b: T", ["parameter-type f(a)"]),
    ],
)
def test_parameters(left, right, expected):
    assert outcome(*classes(*(f"def f(self, {each}) -> None: ..." for each in (left, right)), BEFORE)) == expected


def test_a_base_is_given_a_list_of_types():
    source = """
class Base(Generic[Unpack[Ts]]):
    def f(self) -> Tuple[Unpack[Ts]]: ...
class One(Base[int, str]): ...
class Other(Base[int, bytes]): ...
class Plain:
    def f(self) -> Tuple[int, str]: ...
"""
    made = module(BEFORE + source)
    assert outcome(made.One, made.Plain, members=("f",)) == []
    assert outcome(made.One, made.Other, members=("f",)) == ["return-type f"]
