import typing

import pytest

from attrcheck.worker.describe import callables, forgotten_overloads, places
from attrcheck.worker.describe.site import UNTYPED
from tests.worker.describe.described import decoded

SOURCE = """
def overload(function): return function
class Twin:
    @overload
    def f(self, a: int): ...
    @overload
    def f(self, a: str, b=1): ...
    def f(self, *args, **kwargs): return 1
class Other:
    def f(self, a): return 1
"""


@pytest.fixture
def source(tmp_path, monkeypatch):
    (tmp_path / "forgetful.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delattr(typing, "get_overloads", raising=False)
    monkeypatch.setattr(typing.overload, "__module__", "typing")
    yield __import__("forgetful")
    callables.forget()
    places.forget()


def test_overloads_are_read_from_the_source_where_typing_has_not_kept_them(source):
    forms = decoded(forgotten_overloads.from_source(source.Twin.f, UNTYPED, has_receiver=True))
    assert [form.spell(annotated=True) for form in forms] == ["a: int", "a: str, b=1"]
    assert forgotten_overloads.from_source(source.Other.f, UNTYPED, has_receiver=True) == []
