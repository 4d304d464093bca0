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
