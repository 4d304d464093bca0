import textwrap

import pytest

from tests.rules.pairs import module, outcome

ASYNC_TWIN = """
import asyncio
class AsyncGroup:
    async def move(self, to): raise NotImplementedError
class Store:
    def move(self, to): return 1
class Group:
"""
THROUGH_A_LOOP = "def move(self, to): return asyncio.run(self._inner.move(to))"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("_inner: AsyncGroup\n" + THROUGH_A_LOOP, []),
        ("_inner: 'AsyncGroup | None'\n" + THROUGH_A_LOOP, []),
        ("def __init__(self): self._inner = AsyncGroup()\n" + THROUGH_A_LOOP, []),
        ("def __init__(self, inner: AsyncGroup): self._inner = inner\n" + THROUGH_A_LOOP, []),
        ("@property\ndef _inner(self) -> AsyncGroup: ...\n" + THROUGH_A_LOOP, []),
        ("def move(self, to): return asyncio.run(AsyncGroup().move(to))", []),
        (THROUGH_A_LOOP, ["uncompared move"]),
        ("_inner: Store\ndef move(self, to): return int(self._inner.move(to))", ["placeholder move"]),
        ("def move(self, to): return self._inner.move(to)", ["placeholder move"]),
        ("_inner: AsyncGroup\ndef move(self, to): return self._inner.move(to) if to else 0", ["placeholder move"]),
    ],
)
def test_a_method_that_only_calls_its_twin_s_placeholder(body, expected):
    made = module(ASYNC_TWIN + textwrap.indent(body, "    "))
    assert outcome(made.Group, made.AsyncGroup, async_side="right", members=("move",)) == expected


def test_an_asynchronous_twin_that_calls_the_plain_one_in_a_thread():
    made = module("""
        import asyncio
        class File:
            def seek(self): raise NotImplementedError
        class AsyncFile:
            _file: File
            async def seek(self): return await asyncio.to_thread(self._file.seek)
    """)
    assert outcome(made.File, made.AsyncFile, async_side="right") == []
