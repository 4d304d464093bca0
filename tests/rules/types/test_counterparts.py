import pytest

from attrcheck.model.finding import Fact
from attrcheck.model.pair import Pair
from attrcheck.rules.matching import match_up
from attrcheck.rules.types.check import check
from tests.rules.pairs import surface
from tests.rules.types.typed_twins import facts, giving, module, outcome


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Client", "AsyncClient"),
        ("Self", "AsyncClient"),
        ("Optional[Client]", "Optional[Self]"),
        ("List[Cursor[int]]", "List[AsyncCursor[int]]"),
        ("Union[Cursor, AsyncCursor]", "Union[Cursor, AsyncCursor]"),
        ("Dog", "Dog"),
    ],
)
def test_each_twin_names_its_own(left, right):
    assert outcome(*giving(left, right)) == []


@pytest.mark.parametrize("direction", ["both", "left-to-right"])
@pytest.mark.parametrize(("name", "side"), [("Cursor", 1), ("AsyncCursor", 0), ("Client", 1), ("AsyncClient", 0)])
def test_a_twin_names_the_other_side_s_class(name, side, direction):
    assert facts(*giving(name, name), direction=direction) == [Fact("other-twins-class", side, (name, name, name))]


@pytest.mark.parametrize(("left", "right"), [("AsyncCursor", "Cursor"), ("Self", "Client"), ("Cursor", "AsyncClient")])
def test_classes_that_do_not_correspond(left, right):
    assert outcome(*giving(left, right)) == ["return-type f"]


def test_a_twin_may_name_its_own_base():
    made = module("""
        class Tensor:
            def add(self, other: Tensor) -> Tensor: ...
        class ShardedTensor(Tensor):
            def add(self, other: Tensor) -> Tensor: ...
    """)
    assert outcome(made.Tensor, made.ShardedTensor) == []


def test_twins_in_two_packages(project):
    for package in ("fast", "slow"):
        project.write(
            f"{package}/__init__.py",
            """
            from __future__ import annotations
            import fast
            class Shape: ...
            class Array:
                def shape(self) -> Shape: ...
                def strides(self) -> fast.Shape: ...
            """,
        )
    assert project.failing("fast.Array", "slow.Array", "--checks", "types") == ["return-type strides"]


@pytest.mark.parametrize(("right", "count"), [("Reader", 0), ("Animal", 1)])
def test_a_package_s_patterns_pair_classes_of_any_names(right, count):
    left_twin, right_twin = giving("Animal", right, "class Reader: ...")
    twins = match_up(Pair("left", "right"), surface(left_twin), surface(right_twin))
    home = left_twin.__module__
    assert len(check(twins).findings) == 1 - count
    assert len(check(twins._replace(counterparts={f"{home}.Animal": f"{home}.Reader"})).findings) == count


def test_both_twins_of_a_callback_may_live_on_the_asynchronous_side(project):
    project.write("pkg/plain.py", "class Stream: ...")
    source = """
        import pkg.plain
        class Stream: ...
        class Handler:
            def __call__(self, stream: Stream) -> None: ...
        class AsyncHandler:
            async def __call__(self, stream: Stream) -> None: ...
    """
    project.write("pkg/aio.py", source)
    assert project.failing("pkg.aio.Handler", "pkg.aio.AsyncHandler", "--checks", "types") == []
