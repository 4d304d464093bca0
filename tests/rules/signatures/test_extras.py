"""A parameter that one twin names, where the other has `*args` or `**kwargs`."""

import textwrap

import pytest

from tests.rules.pairs import PRELUDE, both_ways, check, messages, method, module, one_way, outcome, twin

NAMED = "def get(self, k, *, timeout=None): return k, timeout"
HELPERS = """
import abc, asyncio, contextlib, os
KEY, OTHER = "timeout", "retries"
def lacks(k, retries=0): return k
def has(k, timeout=None): return k
def drops(k, **options): return k
def relays(k, **options): return lacks(k, **options)
def look(options): return options
class Lacking:
    def __init__(self, k=0): self.k = k
    def get(self, k): return k
    def __enter__(self) -> "Lacking": return self
    async def __aenter__(self) -> "Lacking": return self
    def __exit__(self, *details): ...
    async def __aexit__(self, *details): ...
    def __getitem__(self, key) -> "Lacking": return self
class Having:
    def __init__(self, k=0, timeout=None): self.k = k
    def get(self, k, timeout=None): return k
class Narrow:
    def get(self, k): return k
class Wide(Narrow):
    def get(self, k, timeout=None): return k
def connect() -> "Lacking | None": return Lacking()
def either() -> typing.Union[Lacking, Having]: return Having()
def narrow() -> Narrow: return Wide()
def untold(): return Lacking()
def passing(inner):
    @functools.wraps(inner)
    def wrapper(*args, **kwargs):
        print(len(kwargs))
        return inner(*args, **kwargs)
    return wrapper
def taking(*names):
    def decorate(inner):
        @functools.wraps(inner)
        def wrapper(*args, **kwargs):
            for name in names: kwargs.pop(name, None)
            return inner(*args, **kwargs)
        return wrapper
    return decorate
def configured(inner):
    @functools.wraps(inner)
    def wrapper(self, *args, **kwargs):
        self.configure(kwargs)
        return inner(self, *args, **kwargs)
    return wrapper
class Base:
    def get(self, k): return k
"""
MEMBERS = """
def __init__(self, given=None):
    self._made, self._given, self._later = Lacking(), given, None
    self._inner = Lacking()
@property
def _client(self) -> Lacking: return Lacking()
def _lacks(self, k): return k
def _has(self, k, timeout=None): return k
@staticmethod
def _static(k): return k
def _again(self, k, **kw): return self._again(k - 1, **kw) if k else lacks(k, **kw)
"""


def absorbing(body, head="def get(self, k, **kw):"):
    members = f"{MEMBERS}{head}\n{textwrap.indent(body, '    ')}"
    return module(f"{PRELUDE}{HELPERS}class Twin(Base):{textwrap.indent(members, '    ')}").Twin


def fate(right):
    """What is said of `timeout`, which only the left twin names."""
    result = check(NAMED, right, members=("get",), async_side="right")
    doubts = [doubt for each in result.uncompared for doubt in each.doubts]
    [kind] = [each.fact.kind for each in [*result.findings, *doubts] if each.parameter == "timeout"]
    return kind


@pytest.mark.parametrize(
    "body",
    [
        "return k",
        "pass",
        "del kw\nreturn k",
        "return kw.get('retries'), kw.pop('a', 0), kw['b'], 'c' in kw, kw.setdefault('d', 1), kw.get(OTHER)",
        "kw['timeout'] = 1\nkw.update(a=1)\nreturn k",
        "return drops(k, **kw)",
        "options = kw\nreturn options.get('retries')",
        "if kw: print('ignored')\nreturn k",
        "kw = {'timeout': 1}\nreturn has(k, **kw)",
        "return [kw.get('retries') for _ in k]",
    ],
)
def test_a_keyword_that_nothing_reads(body):
    assert fate(absorbing(body)) == "keyword-dropped"


@pytest.mark.parametrize(
    "body",
    [
        "return lacks(k, **kw)",
        "return lacks(*[k], retries=1 if k else 2, **kw)",
        "return relays(k, **kw)",
        "return has(k, timeout=5, **kw)",
        "return Lacking(k, **kw)",
        "return Narrow().get(k, **kw)",
        "return os.makedirs(k, **kw)",
        "return super().get(k, **kw)",
        "return super(Twin, self).get(k, **kw)",
        "return Base.get(self, k, **kw)",
        "return type(self)(k, **kw)",
        "return self._lacks(k, **kw)",
        "return self._static(k, **kw)",
        "return self._again(k, **kw)",
        "return self._inner.get(k, **kw)",
        "return self._client[k].get(k, **kw)",
        "client = connect()\nreturn client.get(k, **kw)",
        "with connect() as client:\n    return client.get(k, **kw)",
        "def run(): return self._lacks(k, **kw)\nreturn run()",
        "try:\n    return lacks(k, **kw)\nexcept OSError:\n    return relays(k, **kw)",
        "for each in k:\n    lacks(each, **kw)",
        "return lacks(k, **{**kw, 'retries': 1})",
        "options = dict(kw)\nreturn lacks(k, **options.copy())",
        "lacks(k, **kw)\nself.last = kw",
        "if kw: raise TypeError(f'unexpected {sorted(kw)}')\nreturn k",
    ],
)
def test_a_keyword_that_cannot_be_handed_on(body):
    assert fate(absorbing(body)) == "keyword-refused"


@pytest.mark.parametrize(
    "body",
    [
        "return lacks(await k, **kw)",
        "return await asyncio.sleep(0, await k, **kw)",
        "async with connect() as client:\n    return client.get(k, **kw)",
    ],
)
def test_a_keyword_is_followed_past_an_await(body):
    assert fate(absorbing(body, "async def get(self, k, **kw):")) == "keyword-refused"


@pytest.mark.parametrize(
    "body",
    [
        "return kw.get('timeout')",
        "return kw[KEY]",
        "return 'timeout' in kw",
        "return kw.get(k)",
        "return kw.get('a' if k else 'timeout')",
        "return k.get('a', kw)",
        "return k[kw]",
        "return kw",
        "return look(kw)",
        "return [each for each in kw]",
        "return locals()",
        "return lambda: kw['timeout']",
        "self.options = kw",
        "self.last = kw\nreturn lacks(k, **kw)",
        "first = second = kw\nreturn second['timeout']",
        "options = kw or {}\nreturn options['timeout']",
        "if k: kw = {}\nreturn has(k, **kw)",
        "kw = {name: kw[name] for name in kw if name != 'x'}\nreturn lacks(k, **kw)",
        "kw.pop('timeout', None)\nreturn lacks(k, **kw)",
        "return has(k, **kw)",
        "return Having(k, **kw)",
        "return self._has(k, **kw)",
        "return lacks(k, **kw) if k else has(k, **kw)",
        "return (has if k else lacks)(k, **kw)",
        "return (k or lacks)(k, **kw)",
        "lacks = has\nreturn lacks(k, **kw)",
        "for call in k:\n    call(**kw)",
        "return k(**kw)",
        "return k.format(**kw)",
        "return print(k, **kw)",
        "return self._given.get(k, **kw)",
        "return self._later.get(k, **kw)",
        "return self._missing(k, **kw)",
        "return either().get(k, **kw)",
        "return narrow().get(k, **kw)",
        "return untold().get(k, **kw)",
        "return functools.partial(has, **kw)",
        "raise NotImplementedError",
    ],
)
def test_a_keyword_that_may_be_read_is_uncompared(body):
    assert fate(absorbing(body)) == "may-be-absorbed"


@pytest.mark.parametrize(
    ("decorator", "expected"),
    [
        ("passing", "keyword-refused"),
        ("taking('retries')", "keyword-refused"),
        ("functools.lru_cache", "keyword-refused"),
        ("contextlib.contextmanager", "may-be-absorbed"),
        ("taking('timeout')", "may-be-absorbed"),
        ("configured", "may-be-absorbed"),
        ("abc.abstractmethod", "may-be-absorbed"),
        ("functools.singledispatchmethod", "may-be-absorbed"),
    ],
)
def test_a_keyword_is_followed_through_a_decorator(decorator, expected):
    assert fate(absorbing("return self._lacks(k, **kw)", f"@{decorator}\ndef get(self, k, **kw):")) == expected


def test_a_protocol_leaves_its_keywords_to_others():
    assert fate(module(f"{PRELUDE}class Twin(typing.Protocol):\n    def get(self, k, **kw): ...").Twin) == (
        "may-be-absorbed"
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class Base(typing.Protocol):\n    def _send(self, **kw): ...\n{}", "may-be-absorbed"),
        ("class Base:\n    def _send(self, **kw): ...\n{}\nclass Heir(Twin): _send = print", "may-be-absorbed"),
        ("class Base:\n    def _send(self, **kw): ...\n{}", "keyword-dropped"),
    ],
)
def test_a_mixin_s_empty_method_stands_in_for_its_heirs(source, expected):
    mixin = "class Twin(Base):\n    def get(self, k, **kw): return self._send(**kw)"
    assert fate(module(PRELUDE + source.format(mixin)).Twin) == expected


@pytest.mark.parametrize(
    ("right", "is_lost"),
    [
        ("def __init__(self, **kw): super().__init__(**kw)", True),
        ("def __init__(self, **kw): pass", True),
        ("def __init__(self, **kw): pass\ndef __new__(cls, size=0): return object.__new__(cls)", False),
    ],
)
def test_a_constructor_s_keywords_go_to_both_of_its_halves(right, is_lost):
    found = outcome("def __init__(self, *, size=0): ...", right, members=("__init__",))
    assert found == ["parameter-only-left __init__(size)"] * is_lost + ["uncompared __init__"]


def test_a_module_s_function():
    left, right = module("def f(*, a=1): return a"), module("def f(**kw): return _g(**kw)\ndef _g(b=1): return b")
    assert both_ways(left, right) == ["parameter-only-left f(a)", "uncompared f"]


def test_a_lost_keyword_breaks_only_the_callers_of_the_twin_that_names_it():
    named, dropping = method("*, a=1"), method("**kw")
    assert messages(named, dropping) == [
        "f(a) is taken by left, and as a keyword goes into right's `**kw`, where nothing reads it"
    ]
    assert one_way(named, dropping) == ["parameter-only-left f(a)"]
    assert one_way(dropping, named) == ["uncompared f"]


def test_a_keyword_that_is_read_under_another_name_follows_the_rename():
    reading = "def f(self, **kw): return kw.get('{}')".format
    for left, right in [(method("*, dim=0"), reading("axis")), (reading("dim"), method("*, axis=0"))]:
        assert outcome(left, right, rename={"*(dim)": "*(axis)"}) == ["uncompared f"]
        assert len(check(left, right).findings) == 1


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("self._f(*args, **kw)", ["parameter-kind f(b)"]),
        ("self._f(*args)", ["parameter-kind f(a)", "parameter-kind f(b)"]),
        ("self.g(*args, **kw)", []),
        ("None", []),
    ],
)
def test_a_twin_that_takes_anything(body, expected):
    right = f"def _f(self, a): return a\ndef f(self, *args, **kw): return {body}"
    assert both_ways(method("a, b=1"), right) == [*expected, "uncompared f"]


def test_a_keyword_of_one_overload_is_lost():
    left = f"@overload\n{method('a')}\n@overload\n{method('a, *, b')}\n{method('*args, **kwargs')}"
    assert one_way(left, method("a, **kw")) == ["parameter-only-left f(b)"]
    assert one_way(left, "def f(self, a, **kw): return kw") == ["uncompared f"]


@pytest.mark.parametrize(
    ("named", "variadic", "findings"),
    [
        ("k, timeout", "k, **rest", ["f(timeout) can be passed by position on left, not on right"]),
        ("k, a=0, b=0", "k, **rest", ["f(a) can be passed by position on left, not on right (likewise b)"]),
        ("k, a=0, b=0", "k, *, a=0, **rest", ["f(a) can be passed by position on left, not on right (likewise b)"]),
        ("k, timeout", "k, *rest", ["f(timeout) can be passed by keyword on left, not on right"]),
        ("k, *, timeout", "k, **rest", []),
        ("k, timeout, /", "k, /, *rest", []),
        ("k, timeout", "k, *args, **rest", []),
    ],
)
def test_a_variadic_takes_an_argument_in_only_one_way(named, variadic, findings):
    assert messages(method(named), f"def f(self, {variadic}): return rest") == findings


def test_a_compiled_signature_may_leave_out_what_it_takes_by_position():
    compiled = """
    import inspect
    class Compiled:
        __signature__ = inspect.signature(lambda self, k, **kw: 0)
        def __get__(self, instance, owner): return self
        def __call__(self, *args, **kwargs): ...
    """
    assert both_ways(method("k, timeout=0"), twin("f = Compiled()", compiled)) == ["uncompared f"]
