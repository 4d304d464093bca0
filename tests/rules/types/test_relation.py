import random

import pytest

from tests.rules.types.typed_twins import facts, giving, outcome, taking

SAME = [
    ("Optional[int]", "Union[None, int]"),
    ("Union[str, Union[int, None]]", "'None | int | str'"),
    ("List[int]", "list[int]"),
    ("List['Dog']", "'list[Dog]'"),
    ("Dict[str, Any]", "dict[str, Any]"),
    ("list", "List[Any]"),
    ("tuple", "Tuple[Any, ...]"),
    ("Callable", "abc.Callable[..., Any]"),
    ("Callable[[int], str]", "abc.Callable[[int], str]"),
    ("Type[Dog]", "type[Dog]"),
    ("Union[int, float]", "float"),
    ("List[Union[int, float]]", "list[float]"),
    ("Literal['a', 'b']", "Union[Literal['b'], Literal['a']]"),
    ("Literal[True, False]", "bool"),
    ("Literal[None]", "None"),
    ("Union[str, Literal['auto']]", "str"),
    ("Union[Animal, Dog]", "Animal"),
    ("Union[Sequence[str], List[str]]", "Sequence[str]"),
    ("Annotated[int, 'metres']", "int"),
    ("Optional[Any]", "Any"),
    ("NoReturn", "Never"),
    ("ContextManager[int]", "contextlib.AbstractContextManager[int]"),
    ("Text", "str"),
]
# The first of each is the narrower.
NARROWER = [
    ("int", "Optional[int]"),
    ("int", "float"),
    ("bool", "int"),
    ("Dog", "Animal"),
    ("Dog", "object"),
    ("Literal['a']", "Literal['a', 'b']"),
    ("Literal['a']", "str"),
    ("Literal[Colour.RED]", "Colour"),
    ("LiteralString", "str"),
    ("List[Dog]", "Sequence[Animal]"),
    ("Dict[str, Dog]", "Mapping[str, Animal]"),
    ("str", "Iterable[str]"),
    ("Tuple[int, int]", "Tuple[int, ...]"),
    ("Tuple[()]", "Tuple[int, ...]"),
    ("Tuple[Dog, Dog]", "Sequence[Animal]"),
    ("Callable[[Animal], Dog]", "Callable[[Dog], Animal]"),
    ("Type[Dog]", "Type[Animal]"),
    ("Generator[int, None, None]", "Iterator[int]"),
]
UNRELATED = [
    ("int", "str"),
    ("str", "bytes"),
    ("List[Dog]", "List[Animal]"),
    ("Dict[str, int]", "Dict[int, str]"),
    ("Tuple[int, str]", "Tuple[str, int]"),
    ("Tuple[int]", "Tuple[int, int]"),
    ("Literal[1]", "Literal['1']"),
    ("Literal[Colour.RED]", "Literal[Colour.BLUE]"),
    ("Callable[[int], str]", "Callable[[int, int], str]"),
    ("Cursor[int]", "AsyncCursor[str]"),
    ("List['Unknown']", "Set['Unknown']"),
    ("Awaitable[int]", "int"),
]
ONE_WAY = {"direction": "left-to-right"}


@pytest.mark.parametrize("lazy", [True, False])
@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_of_one_type(one, other, lazy):
    assert outcome(*taking(one, other, lazy=lazy)) == outcome(*giving(other, one, lazy=lazy)) == []


@pytest.mark.parametrize(("one", "other"), [*NARROWER, *UNRELATED, ("Any", "int"), ("Options", "Settings")])
def test_different_types(one, other):
    assert outcome(*giving(one, other)) == outcome(*giving(other, one, lazy=False)) == ["return-type f"]
    assert outcome(*taking(one, other)) == ["parameter-type f(x)"]


@pytest.mark.parametrize(("narrow", "wide"), NARROWER)
def test_one_way_the_right_twin_may_take_more_and_give_less(narrow, wide):
    assert outcome(*taking(narrow, wide), **ONE_WAY) == outcome(*giving(wide, narrow), **ONE_WAY) == []
    assert outcome(*giving(narrow, wide), **ONE_WAY) == ["return-type f"]
    if wide != "object":
        assert outcome(*taking(wide, narrow), **ONE_WAY) == ["parameter-type f(x)"]


@pytest.mark.parametrize(("one", "other"), UNRELATED)
def test_one_way_unrelated_types_fit_neither_way(one, other):
    assert outcome(*giving(one, other), **ONE_WAY) == outcome(*giving(other, one), **ONE_WAY) == ["return-type f"]


def test_one_way_any_fits_and_a_protocol_may():
    assert outcome(*taking("Any", "int"), **ONE_WAY) == outcome(*taking("List[int]", "list"), **ONE_WAY) == []
    assert outcome(*taking("Dog", "Closer"), **ONE_WAY) == ["uncompared f"]


def test_one_way_follows_a_class_s_declared_variance():
    before = "Out = TypeVar('Out', covariant=True)\nclass Box(Generic[Out]): ...\nclass Crate(Generic[T]): ..."
    assert outcome(*taking("Box[Dog]", "Box[Animal]", before), **ONE_WAY) == []
    assert outcome(*taking("Crate[Dog]", "Crate[Animal]", before), **ONE_WAY) == ["parameter-type f(x)"]


@pytest.mark.parametrize(
    ("plain", "asynchronous"),
    [
        ("int", "Awaitable[int]"),
        ("Optional[int]", "Coroutine[Any, Any, Optional[int]]"),
        ("int", "Union[int, Awaitable[int]]"),
        ("int", "asyncio.Future[int]"),
        ("Callable[[], str]", "Callable[[], Awaitable[str]]"),
        ("Iterator[int]", "AsyncIterator[int]"),
        ("Iterable[int]", "Union[Iterable[int], AsyncIterable[int]]"),
        ("Generator[int, None, str]", "AsyncGenerator[int, None]"),
        ("ContextManager[Cursor]", "AsyncContextManager[AsyncCursor]"),
        ("threading.Lock", "asyncio.Lock"),
        ("queue.Queue[int]", "asyncio.Queue[int]"),
        ("List[int]", "Pending[List[int]]"),
    ],
)
def test_asynchronous_forms_stand_for_plain_ones_on_the_async_side(plain, asynchronous):
    before = "class Pending(Generic[T]):\n    def __await__(self) -> Generator[Any, None, T]: ..."
    assert outcome(*giving(plain, asynchronous, before), async_side="right") == []
    assert outcome(*reversed(giving(plain, asynchronous, before)), async_side="left") == []
    assert outcome(*giving(asynchronous, plain, before), async_side="right") == ["return-type f"]
    assert outcome(*giving("bytes", asynchronous, before), async_side="right") == ["return-type f"]


def test_what_cannot_be_resolved_agrees_only_with_the_same_text():
    assert outcome(*taking("Optional[Unknown]", "Unknown | None")) == []
    assert outcome(*taking("Unknown", "Other")) == outcome(*taking("List[Unknown]", "List[int]")) == ["uncompared f"]


def test_classes_that_lead_back_to_themselves():
    before = """
        class Tree(List["Tree"]): ...
        class Grows(List["Grows[Grows[T]]"], Generic[T]): ...
        class Ready:
            def __await__(self) -> Generator[Any, None, "Ready"]: ...
    """
    assert outcome(*giving("int", "Ready", before), async_side="right") == ["return-type f"]
    assert outcome(*taking("Tree", "Sequence[Sequence[Tree]]", before), **ONE_WAY) == []
    assert outcome(*taking("Grows[int]", "List[int]", before), **ONE_WAY) == ["parameter-type f(x)"]


def _random_type(chance, depth=0):
    """A type as a tree. A union's alternatives are of different classes, so that none holds another."""
    shape = chance.choice(["leaf", "leaf", "list", "dict", "union"] if depth < 3 else ["leaf"])
    if shape == "union":
        return ("union", *chance.sample(["int", "str", "None", "Dog"], 2), ("list", _random_type(chance, depth + 1)))
    children = [_random_type(chance, depth + 1) for _ in range({"leaf": 0, "list": 1, "dict": 2}[shape])]
    return (shape, *children) if children else chance.choice(["int", "str", "Dog"])


def _spelt(tree, chance):
    if isinstance(tree, str):
        return tree
    shape, *parts = tree[0], *(_spelt(each, chance) for each in tree[1:])
    if shape != "union":
        return f"{chance.choice([shape, shape.title(), 'typing.' + shape.title()])}[{', '.join(parts)}]"
    chance.shuffle(parts)
    return chance.choice([" | ".join(parts), f"Union[{', '.join(parts)}]"])


def _with_a_leaf_changed(tree, chance):
    if isinstance(tree, str):
        return "bytes"
    at = chance.randrange(1, len(tree))
    return (*tree[:at], _with_a_leaf_changed(tree[at], chance), *tree[at + 1 :])


@pytest.mark.parametrize("seed", range(40))
def test_respelling_never_matters_and_a_changed_part_always_does(seed):
    chance = random.Random(seed)
    tree = _random_type(chance)
    changed = _with_a_leaf_changed(tree, chance)
    assert outcome(*giving(_spelt(tree, chance), _spelt(tree, chance))) == []
    first, second = (facts(*giving(_spelt(tree, chance), _spelt(changed, chance))) for _ in range(2))
    assert len(first) == 1
    assert first == second
