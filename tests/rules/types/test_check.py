import json

import pytest

from attrcheck.model.finding import Fact
from tests.rules import pairs
from tests.rules.types.typed_twins import classes, facts, giving, module, outcome, taking
from tests.support import REPOSITORY, uncompared


def methods(left, right, before=""):
    return classes(f"def f{left}: ...", f"def f{right}: ...", before)


def overloaded(*forms, behind="(self, x)"):
    return "".join(f"@overload\ndef f{form}: ...\n" for form in forms) + f"def f{behind}: ..."


def test_a_finding_says_both_types_in_one_spelling():
    twins = taking("Optional[Dict[str, Callable[[Dog], Literal['b', 'a']]]]", "typing.Tuple[int, ...]")
    assert pairs.messages(*twins, checks=("types",)) == [
        "f(x) takes `dict[str, Callable[[Dog], Literal['a', 'b']]] | None` on left and `tuple[int, ...]` on right"
    ]


def test_a_long_union_shows_only_what_differs():
    assert facts(*giving("Literal[1, 2, 3, 4, 5, 6]", "Literal[1, 2, 3, 4, 5, 7]")) == [
        Fact("result-types", values=("Literal[6] | ...", "Literal[7] | ..."))
    ]


def test_namesakes_are_told_apart():
    [fact] = facts(*giving("pathlib.Path", "zipfile.Path", "import zipfile"))
    assert fact.values == ("pathlib.Path", "zipfile.Path")


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("(self, x: int) -> None", "(self, x) -> None", ["uncompared f"]),
        ("(self)", "(self)", ["uncompared f"]),
        ("(self, x: int, y)", "(self, x: str, y)", ["parameter-type f(x)", "uncompared f"]),
        ("(self, x: int) -> None", "(self, y: str) -> None", []),
        ("(self, x: int, /) -> None", "(self, y: str, /) -> None", ["parameter-type f(x)"]),
        ("(self, *a: int, **k: int) -> None", "(self, *b: str, **k: int) -> None", ["parameter-type f(a)"]),
        ("(self, x: int = None) -> None", "(self, x: Optional[int] = None) -> None", []),
        ("(self, x: object) -> None", "(self, x: Any) -> None", []),
        ("(self: T) -> T", "(self) -> Self", []),
        ("(self, a: T, b: U) -> T", "(self, a: U, b: T) -> U", []),
        ("(self, a: T, b: U) -> T", "(self, a: T, b: U) -> U", ["return-type f"]),
        ("(self, a: T | U, b: T) -> U", "(self, a: T | U, b: U) -> T", []),
        ("(self, a: T, b: T) -> None", "(self, a: T, b: U) -> None", ["parameter-type f(b)"]),
        ("(self, a: int, b: T) -> T", "(self, a: U, b: T) -> T", ["parameter-type f(a)"]),
        ("(self, a: T) -> None", "(self, a: AnyStr) -> None", ["parameter-type f(a)"]),
        ("(self, g: Callable[P, T], *a: P.args) -> T", "(self, g: Callable[P, U], *a: P.args) -> U", []),
    ],
)
def test_which_annotations_face_each_other(left, right, expected):
    assert outcome(*methods(left, right)) == expected


def test_renamed_parameters_and_constructors():
    twins = classes("def __init__(self, dim: int): ...", "def __init__(self, axis: str) -> None: ...")
    assert outcome(*twins, rename={"*(dim)": "*(axis)"}) == ["parameter-type __init__(dim)"]


def test_data_and_properties():
    twins = classes(
        "size: int\nname: ClassVar[str] = ''\n@property\ndef shape(self) -> tuple: ...",
        "@property\ndef size(self) -> str: ...\nname: str = ''\nshape: list",
    )
    assert outcome(*twins) == ["return-type shape", "return-type size"]


def test_a_class_s_variables_go_by_position_and_a_base_s_by_what_it_is_given():
    made = module("""
        class Table(Generic[T, U]):
            def key(self) -> T: ...
        class Renamed(Generic[U, T]):
            def key(self) -> U: ...
        class Swapped(Generic[U, T]):
            def key(self) -> T: ...
        class Numbers(Table[int, str]): ...
        class Words(Table[str, str]): ...
        class Plain:
            def key(self) -> int: ...
    """)
    only = {"members": ("key",)}
    assert outcome(made.Table, made.Renamed, **only) == outcome(made.Numbers, made.Plain, **only) == []
    assert outcome(made.Table, made.Swapped, **only) == outcome(made.Numbers, made.Words, **only) == ["return-type key"]


def test_async_def_gives_an_awaitable_or_its_plain_form():
    for left in ("int", "Awaitable[int]"):
        twins = classes(f"def f(self) -> {left}: ...", "async def f(self) -> int: ...")
        assert outcome(*twins) == outcome(*twins, async_side="right") == []


def test_a_context_manager_made_from_a_generator():
    right = "@contextlib.asynccontextmanager\nasync def f(self) -> AsyncGenerator[{}, None]: yield"
    left = "@contextlib.contextmanager\ndef f(self) -> Iterator[int]: yield"
    assert outcome(*classes(left, right.format("int")), async_side="right") == []
    assert outcome(*classes(left, right.format("str")), async_side="right") == ["return-type f"]


def test_overloads():
    numbers, words = "(self, x: int) -> int", "(self, x: str) -> str"
    left = overloaded(numbers, words)
    assert outcome(*classes(left, overloaded(words, numbers))) == []
    assert outcome(*classes(left, "def f(self, x: int | str) -> int | str: ...")) == []
    assert outcome(*classes(left, "def f(self, x: int | str) -> int: ...")) == ["return-type f"]
    crossed = overloaded("(self, x: int) -> str", "(self, x: str) -> int")
    assert facts(*classes(left, crossed)) == [Fact("result-types", None, ("int", "str"), ("str / int",))]
    wider = overloaded(words, "(self, x: bytes) -> bytes", numbers)
    assert outcome(*classes(left, wider), direction="left-to-right") == []
    assert outcome(*classes(wider, left), direction="left-to-right") == ["parameter-type f(x)"]
    behind = [overloaded(numbers, words, behind=f"(self, x: {each})") for each in ("int | str", "int")]
    assert outcome(*classes(*behind)) == ["parameter-type f(x)"]


@pytest.mark.parametrize(
    "member",
    [
        "{}def f(self) -> int: ...",
        "{}async def f(self) -> int: ...",
        "@property\n{}def f(self) -> int: ...",
        "@classmethod\n{}def f(cls) -> int: ...",
        "@overload\n{}def f(self, x: int) -> int: ...\n" + overloaded("(self, x: str) -> str"),
    ],
)
def test_deprecated_on_one_twin(member):
    plain, marked = member.format(""), member.format("@deprecated('use g')\n")
    assert outcome(*classes(plain, marked)) == outcome(*classes(marked, plain)) == ["deprecated f"]
    assert outcome(*classes(marked, marked)) == outcome(*classes(marked, plain), direction="left-to-right") == []
    assert outcome(*classes(plain, marked), direction="left-to-right") == ["deprecated f"]


def test_a_deprecated_class_is_one_finding():
    made = module("class Old: ...\n@deprecated('use New')\nclass AsyncOld: ...")
    [finding] = pairs.check(made.Old, made.AsyncOld, checks=("names", "signatures", "types")).findings
    assert (finding.rule, finding.member, finding.fact) == ("deprecated", "__init__", Fact("deprecated-class", 1))


def test_a_snapshot_keeps_types(project):
    source = "class Dog: ...\nclass Pup(Dog): ...\nclass Twin:\n    def f(self, x: {}) -> 'Twin': ..."
    project.write("twins.py", source.format("Pup"))
    project.run("snapshot", "twins.Twin", "-o", "old.json", exits=0)
    arguments = ("old.json", "twins.Twin", "--checks", "types")
    assert project.failing(*arguments) == []
    project.write("twins.py", source.format("Dog"))
    assert project.failing(*arguments) == ["parameter-type f(x)"]
    assert project.failing(*arguments, "--direction", "left-to-right") == []


def test_a_snapshot_without_types_leaves_them_uncompared(project):
    old = REPOSITORY / "tests/released/v1/snapshot.json"
    report = project.report(old, old, "--checks", "types", exits=0)
    own = {name for name, member in json.loads(old.read_text())["members"].items() if not name.startswith("_")}
    assert own
    assert {uncompared(report)[name] for name in own} == {"left is a snapshot without types; take it again"}


def test_work_for_later_is_a_function_on_one_twin_and_an_awaitable_on_the_other():
    assert outcome(*taking("Callable[[], Cursor]", "Awaitable[AsyncCursor]"), async_side="right") == []
    for left in ("Callable[[], str]", "Callable[[int], int]"):
        assert outcome(*taking(left, "Awaitable[int]"), async_side="right") == ["parameter-type f(x)"]
    assert outcome(*giving("Callable[[], int]", "Awaitable[int]"), async_side="right") == ["return-type f"]


def test_a_field_that_holds_a_class_has_the_type_that_it_declares():
    before = (
        "class Pup(Dog):\n    def __init__(self, age: int): ...\nclass Cub(Dog):\n    def __init__(self, age: str): ..."
    )
    assert outcome(*classes("make: Type[Dog] = Pup", "make: Type[Dog] = Cub", before)) == []
    assert outcome(*classes("make: Type[Dog] = Pup", "make: Type[Animal] = Pup", before)) == ["return-type make"]
    assert outcome(*classes("make = Pup", "make = Cub", before)) == ["parameter-type make(age)"]
