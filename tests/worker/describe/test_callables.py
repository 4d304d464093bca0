"""The signature that a caller meets, and what a body shows."""

import decimal
import io

import pytest

from tests.rules.pairs import both_ways, module, twin
from tests.support import worker_version
from tests.worker.describe.described import member, spelt


def decorated(parameters, body, definition="def f(self, a, b=1): return 1", keyword="def"):
    decorator = f"""
def decorate(inner):
    @functools.wraps(inner)
    {keyword} wrapper({parameters}):
        {body}
    return wrapper
"""
    return twin(f"@decorate\n{definition}", decorator)


@pytest.mark.parametrize(
    ("parameters", "body", "expected"),
    [
        ("*args, **kwargs", "return inner(*args, **kwargs)", "a, b=1"),
        ("this, *args, **kwargs", "return inner(this, *args, **kwargs)", "a, b=1"),
        ("*args, **kwargs", "return print(1, 2, inner, *args, **kwargs)", "a, b=1"),
        ("*args, retries=3, **kwargs", "return inner(*args, **kwargs)", "a, b=1, *, retries=3"),
        ("self, x", "return inner(self, x, 2)", "x"),
        ("self, *args, **kwargs", "return inner(self, self.connect(), *args, **kwargs)", "b=1"),
        ("self, token, *args, **kwargs", "return inner(self, *args, **kwargs)", "token, *args, **kwargs"),
    ],
)
def test_through_a_wrapper(parameters, body, expected):
    assert spelt(decorated(parameters, body)) == [expected]


HELPERS = """
import contextlib, inspect
def general(self, op, a, b=1): return 1
class Service:
    def call(self, this, a): return 1
class Counted:
    def __init__(self, function): functools.update_wrapper(self, function)
    def __get__(self, instance, owner): ...
    def __call__(self, *args, **kwargs): ...
"""


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ("@functools.lru_cache\ndef f(self, a): ...", "method", "a"),
        ("@contextlib.contextmanager\ndef f(self, a): yield", "method", "a"),
        ("@Counted\ndef f(self, a): ...", "method", "a"),
        ("@functools.singledispatchmethod\ndef f(self, a): ...", "method", "a"),
        ("@classmethod\n@functools.cache\ndef f(cls, a): ...", "classmethod", "a"),
        ("f = functools.partialmethod(general, 'add')", "method", "a, b=1"),
        ("f = functools.partialmethod(general, 'add', b=2)", "method", "a, *, b=2"),
        ("f = functools.partialmethod(staticmethod(general), 0, 'add')", "staticmethod", "a, b=1"),
        ("f = functools.partialmethod(classmethod(general), 'add')", "classmethod", "a, b=1"),
        ("f = Service().call", "staticmethod", "this, a"),
        ("@functools.wraps(Service().call)\ndef f(*args, **kwargs): ...", "method", "a"),
        ("def f(*args): ...\nf.__signature__ = inspect.signature(general)", "method", "op, a, b=1"),
        ("class f:\n    def __init__(self, a): ...", "class", "a"),
    ],
)
def test_ways_to_make_a_method(body, kind, expected):
    made = twin(body, HELPERS)
    assert (member(made).kind, spelt(made)) == (kind, [expected])


def test_a_function_that_wraps_itself_is_still_read():
    assert spelt("def f(self, a): ...\nf.__wrapped__ = f") == ["a"]


def test_a_compiled_class_states_its_constructor():
    assert spelt(io.BytesIO, "__init__") == ["initial_bytes=b''"]
    assert spelt(decimal.Decimal, "__new__") == ["value='0', context=None"]


def test_typing_overloads_are_seen_by_the_worker(project):
    project.pair("""
        from typing import overload
        class Left:
            @overload
            def size(self, dim: int): ...
            @overload
            def size(self, dim: str): ...
            def size(self, dim): return 1
        class Right:
            def size(self, dim: int): return 1
    """)
    assert project.failing() == ["overload size"]


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("def f(self):\n    'Not yet.'\n    raise NotImplementedError", True),
        ("def f(self):\n    message = f'{type(self)} cannot'\n    raise TypeError(message)", True),
        ("def f(self, a):\n    if a: raise TypeError\n    raise ValueError", True),
        ("async def f(self): raise NotImplementedError", True),
        ("def f(self):\n    print('no')\n    raise NotImplementedError", True),
        ("def f(self): pass", False),
        ("def f(self, a):\n    if a: return 1\n    raise ValueError", False),
        ("def f(self):\n    try: return self.g()\n    except OSError: raise ValueError", False),
        ("def f(self):\n    self.close()\n    raise SystemExit", False),
        ("def f(self):\n    while True:\n        if self.step(): raise SystemExit", False),
        ("def f(self):\n    yield 1\n    raise ValueError", False),
        ("@functools.singledispatchmethod\ndef f(self, a): raise TypeError", False),
        ("def _base(self): raise NotImplementedError\n@functools.wraps(_base)\ndef f(self): return 1", False),
    ],
)
def test_placeholders(definition, expected):
    assert member(definition).placeholder == expected


REFUSALS = """
def refuse(what): raise NotImplementedError(what)
class Base:
    def f(self, **options): raise NotImplementedError
    def _refuse(self): raise NotImplementedError
"""


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("async def f(self, **options): return super().f(**options)", True),
        ("def f(self): return super().f()", True),
        ("def f(self): self._refuse()", True),
        ("def f(self): refuse('f')", True),
        ("f = property(lambda self: self._refuse())", True),
        ("def f(self, a): return a or self._refuse()", False),
        ("def f(self, a): return a._refuse()", False),
        ("def f(self): return self._refuse", False),
        ("def f(self):\n        try: refuse('f')\n        except Exception: return 1", False),
    ],
)
def test_a_body_that_only_calls_a_placeholder(definition, expected):
    assert member(module(f"{REFUSALS}class Twin(Base):\n    {definition}").Twin).placeholder == expected


def test_a_placeholder_shows_through_its_wrapper():
    assert member(decorated("*args", "return inner(*args)", "def f(self): raise NotImplementedError")).placeholder


@pytest.mark.parametrize(
    ("keyword", "body", "definition", "expected"),
    [
        ("def", "return inner(*args, **kwargs)", "async def f(self): ...", True),
        ("async def", "return inner(*args, **kwargs)", "def f(self): ...", True),
        ("def", "return run(inner(*args, **kwargs))", "async def f(self): ...", None),
        ("def", "return inner(*args, **kwargs)", "def f(self): ...", False),
    ],
)
def test_async_through_a_wrapper(keyword, body, definition, expected):
    assert member(decorated("*args, **kwargs", body, definition, keyword)).is_async is expected


BARE = """
def bare(inner):
    def wrapper(*args, **kwargs): return inner(*args, **kwargs)
    return wrapper
def timed(clock):
    def decorate(inner):
        def wrapper(self, *args, **kwargs):
            clock()
            return inner(self, *args, **kwargs)
        return wrapper
    return decorate
class Boxed:
    def __init__(self, inner): self._inner = inner
    def __get__(self, instance, owner): ...
    def __call__(self, *args, **kwargs): return self._inner(*args, **kwargs)
def now(): ...
def helper(data, y): ...
"""


@pytest.mark.parametrize("decorators", ["@bare", "@timed(now)", "@bare\n@timed(now)\n@bare"])
def test_through_a_decorator_without_wraps(decorators):
    helpers = vars(module(BARE))
    left, right = (twin(f"{decorators}\ndef f(self, {each}): return 1", BARE) for each in ("x", "x, y"))
    assert (spelt(left), both_ways(left, right)) == (["x"], ["parameter-only-right f(y)"])
    left, right = (twin(f"{decorators}\nasync def f(self, {each}): return 1", **helpers) for each in ("x=1", "x=2"))
    assert (member(left).is_async, both_ways(left, right)) == (True, ["parameter-default f(x)"])


@pytest.mark.parametrize(
    "body", ["@Boxed\ndef f(self, {}): ...", "f = bare(helper)", "def f(self, *args, **kwargs): ..."]
)
def test_what_stays_hidden_on_both_twins_is_uncompared(body):
    helpers = vars(module(BARE))
    assert both_ways(*(twin(body.format(each), **helpers) for each in ("x", "y, z"))) == ["uncompared f"]


@pytest.mark.filterwarnings("ignore:functools.partial will be a method descriptor")
def test_a_partial_binds_as_this_python_binds_it():
    made = twin("f = functools.partial(general, 'this', 'add')", HELPERS)
    expected = ("method", ["b=1"]) if worker_version() >= (3, 14) else ("staticmethod", ["a, b=1"])
    assert (member(made).kind, spelt(made)) == expected
