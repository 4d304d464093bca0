"""Annotations that only files, or only some versions of Python, can explain. Each runs in a real worker."""

import pytest

from tests.support import failing

CHECKS = ("--checks", "names,signatures,types")


def result_types(project, left, right):
    """Each member's message, for the members whose types differ."""
    report = project.report(left, right, "--checks", "types")
    assert [each for each in report["uncompared"] if not each["member"].startswith("__")] == []
    return {each["member"]: each["message"].partition(" ")[2] for each in report["findings"]}


def against_int(project, source, *names):
    """How the result of each of `Twin`'s methods is spelt in a finding."""
    project.write("pkg/twin.py", source)
    project.write("pkg/plain.py", "class Twin:\n" + "".join(f"    def {name}(self) -> int: ...\n" for name in names))
    found = result_types(project, "pkg.twin.Twin", "pkg.plain.Twin")
    return [found[name].split("`")[1] if name in found else "int" for name in names]


def test_names_imported_only_for_type_checkers(project):
    project.write("pkg/heavy.py", "raise SystemExit('never run')\nclass Frame: ...\nRows = list[Frame]\nCount = int")
    source = """
        from __future__ import annotations
        import typing
        if typing.TYPE_CHECKING:
            import decimal as numbers
            from collections.abc import Sequence
            from .heavy import Count, Frame as Table, Rows
            Maybe = Table | None
        class Twin:
            def a(self) -> Sequence[numbers.Decimal]: ...
            def b(self) -> Rows: ...
            def c(self) -> Maybe: ...
            def d(self) -> Count: ...
    """
    assert against_int(project, source, *"abcd") == ["Sequence[Decimal]", "list[Frame]", "Frame | None", "int"]


@pytest.mark.parametrize("future", ["", "from __future__ import annotations"])
def test_an_alias_s_quotes_are_read_where_it_was_written(project, future):
    project.write("pkg/kinds.py", "from typing import *\nclass Row: ...\nT = TypeVar('T')\nRows = Dict[T, 'Row']")
    source = f"{future}\nfrom .kinds import Rows\nclass Twin:\n    def a(self) -> Rows[str]: ..."
    assert against_int(project, source, "a") == ["dict[str, Row]"]


def test_spellings_are_the_same_on_every_python(project):
    source = """
        import pathlib, re, threading, typing
        from typing import *
        Id = NewType("Id", int)
        class Twin:
            def a(self) -> Optional[pathlib.Path]: ...
            def b(self) -> ContextManager[Pattern[str]]: ...
            def c(self) -> threading.Lock: ...
            def d(self) -> "tuple[()] | Id": ...
            def e(self) -> Tuple[()]: ...
    """
    assert against_int(project, source, *"abcde") == [
        *("Path | None", "AbstractContextManager[Pattern[str]]", "Lock", "Id | tuple[()]", "tuple[()]")
    ]


def test_an_annotation_is_never_run(project):
    project.pair("""
        class Left:
            def f(self, x: "open('ran', 'w')") -> "1 +": ...
        class Right:
            def f(self, x: int) -> int: ...
    """)
    assert project.failing(*CHECKS) == []
    assert not (project.root / "ran").exists()


def test_an_attribute_annotated_in_the_constructor(project):
    project.pair("""
        class Left:
            def __init__(self): self._setup()
            def _setup(self):
                self.size: dict[
                    str, int
                ] = {}
        class Right:
            size: dict[str, str]
    """)
    assert project.failing(*CHECKS) == ["return-type size"]


def test_types_from_a_stub(project):
    project.write("fast.py", "class Twin:\n    size = 0\n    def old(self): ...\n    def get(self, key): ...")
    project.write(
        "fast.pyi",
        """
        from typing_extensions import TypeAlias, deprecated
        _Key: TypeAlias = str | bytes
        class Twin:
            size: int
            @deprecated("use get")
            def old(self) -> None: ...
            def get(self, key: _Key) -> Twin: ...
        """,
    )
    project.write(
        "slow.py",
        "class Twin:\n    size: int = 0\n    def old(self) -> None: ...\n    def get(self, key: str) -> 'Twin': ...",
    )
    assert project.failing("fast.Twin", "slow.Twin", *CHECKS) == ["parameter-type get(key)", "deprecated old"]


@pytest.mark.since(3, 12)
def test_type_statements_and_parameters(project):
    source = """
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from decimal import Decimal
        type Pair[T] = tuple[T, T]
        type Money = Decimal | None
        type Tree = int | list[Tree]
        class Twin[K]:
            def a(self) -> Pair[str]: ...
            def b(self) -> Money: ...
            def c[V: Decimal](self) -> dict[K, V]: ...
            def d(self) -> Tree: ...
    """
    assert against_int(project, source, *"abcd") == [
        *("tuple[str, str]", "Decimal | None", "dict[T1, (T2: Decimal)]", "int | list[Tree]")
    ]


@pytest.mark.since(3, 14)
def test_lazy_annotations_that_name_what_was_never_imported(project):
    project.pair("""
        import dataclasses, typing
        if typing.TYPE_CHECKING:
            from decimal import Decimal
        @dataclasses.dataclass
        class Left:
            rate: Decimal = 1
            def f(self, a: Decimal, b=1) -> list[Decimal]: ...
            @property
            def size(self) -> Decimal: ...
        @dataclasses.dataclass
        class Right:
            rate: Decimal | None = 1
            def f(self, c: Decimal, b=2) -> list[Decimal]: ...
            def size(self) -> Decimal: ...
    """)
    assert failing(project.report(*CHECKS)) == [
        *("kind size", "parameter-only-left f(a)", "parameter-only-right f(c)", "parameter-default f(b)"),
        *("parameter-type __init__(rate)", "return-type rate"),
    ]


@pytest.mark.parametrize("future", ["", "from __future__ import annotations"])
def test_an_alias_with_no_arguments_is_told_from_its_variables(project, future):
    source = f"""
        {future}
        import dataclasses, functools
        from typing import *
        T = TypeVar("T")
        Rows = List[T]
        @dataclasses.dataclass
        class Left(Generic[T]):
            kept: List[T]
            loose: Rows
            @functools.lru_cache
            def f(self, a: List[T], b: Optional[Rows]) -> Rows: ...
            @property
            def rows(self) -> Rows: ...
        @dataclasses.dataclass
        class Right(Generic[T]):
            kept: list
            loose: list
            def f(self, a: list, b: Optional[list]) -> list: ...
            rows: ClassVar[list]
    """
    project.pair(source)
    assert project.failing("--checks", "types") == [
        *("parameter-type __init__(kept)", "parameter-type f(a)", "return-type kept")
    ]


def test_generics_and_enums_that_are_known_only_from_a_file(project):
    source = """
        raise SystemExit("never run")
        import enum
        from typing import *
        T = TypeVar("T")
        P = ParamSpec("P")
        Same = TypeVar("Same", default=T)
        class Edge(Generic[T, Same]): ...
        Arc = Edge
        Table = dict[str, T]
        Handler = Callable[Concatenate[int, P], T]
        class Colour(str, enum.Enum):
            RED = "r"
            BLUE = "b"
    """
    project.write("kinds.py", source)
    rows = [
        ("Arc[int]", "Edge[int, int]", "Edge[int, Any]"),
        ("Table", "dict[str, Any]", "dict[str, int]"),
        ("Handler[[str], bytes]", "Callable[[int, str], bytes]", "Callable[[int], bytes]"),
        ("Colour", "Literal[Colour.RED, Colour.BLUE]", "Literal[Colour.RED]"),
    ]
    bodies = ["".join(f"    def f{at}(self) -> {row[n]!r}: ...\n" for at, row in enumerate(rows)) for n in range(3)]
    head = "from typing import *\nif TYPE_CHECKING:\n    from kinds import Arc, Colour, Edge, Handler, Table\n"
    project.write("twins.py", head + "".join(f"class Twin{n}:\n{body}" for n, body in enumerate(bodies)))
    assert result_types(project, "twins.Twin0", "twins.Twin1") == {}
    assert list(result_types(project, "twins.Twin0", "twins.Twin2")) == ["f0", "f1", "f2", "f3"]


@pytest.mark.since(3, 13)
@pytest.mark.parametrize("future", ["", "from __future__ import annotations"])
def test_type_statements_with_lists_and_defaults(project, future):
    source = f"""
        {future}
        from collections.abc import Callable
        type Hook[**P] = Callable[P, int]
        type Row[*Ts] = tuple[int, *Ts]
        type Edge[A, B = list[A]] = dict[A, B]
        type Free[*Ts = *tuple[str, ...]] = tuple[*Ts]
        class Twin:
            def a(self) -> Hook[[str, bytes]]: ...
            def b(self) -> Hook[str, bytes]: ...
            def c(self) -> Hook: ...
            def d(self) -> Row[str, bytes]: ...
            def e(self) -> Row[()]: ...
            def f(self) -> Edge[str]: ...
            def g(self) -> Free: ...
    """
    assert against_int(project, source, *"abcdefg") == [
        *("Callable[[str, bytes], int]", "Callable[[str, bytes], int]", "Callable[..., int]"),
        *("tuple[int, str, bytes]", "tuple[int]", "dict[str, list[str]]", "tuple[str, ...]"),
    ]
