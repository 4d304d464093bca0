import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attrcheck.worker.describe import docstrings
from tests.rules.pairs import both_ways, method, twin
from tests.worker.describe.described import COMPILED, decoded


def parse(docstring, has_receiver=True):
    return [form.spell() for form in decoded(docstrings.parse("f", docstring, has_receiver))]


OVERLOADED = """f(*args, **kwargs)
Overloaded function.

1. f(self: lib.Value) -> list[int]

All sizes.

2. f(self: lib.Value, dim: int) -> int
"""


@pytest.mark.parametrize(
    ("docstring", "expected"),
    [
        ("f(self: lib.Value, arg0: int, arg1: str) -> None", ["arg0, arg1, /"]),
        ("f(self: lib.Value, a: dict[str, int] = {}, *, b: str = ', )') -> None\n\nProse.", ["a={}, *, b=', )'"]),
        ("f(self: lib.Value, a: std::map<int, float>, mode: Mode = <Mode.A: 0>) -> int", ["a, mode=<Mode.A: 0>"]),
        ("f(self: lib.Value, a: Callable[[int], int], /, *args, **kwargs) -> None", ["a, /, *args, **kwargs"]),
        (OVERLOADED, ["", "dim"]),
        ("f(self, arg: int, /) -> int\nf(self, name: str) -> int", ["arg, /", "name"]),
        (
            "Packer.f(self, unsigned int count, double[:] values=None, bint strict=True)",
            ["count, values=None, strict=True"],
        ),
        ("Packer.f(self, double[:, ::1] grid, char *text, const char* name)", ["grid, text, name"]),
        ("Packer.f(self, const unsigned char[:] b, (int, int) p, vector[pair[int, int]] &v)", ["b, p, v"]),
        ("Packer.f(type cls, data)", ["data"]),
    ],
)
def test_generated_docstrings(docstring, expected):
    assert parse(docstring) == expected


@pytest.mark.parametrize(
    "docstring",
    [
        "",
        "Returns the size.",
        "f(dim) -> int",
        "f(self, a[, b])",
        "f(self, a) is the size of a",
        "f(self, a, a)",
        "f(self, **kwargs, a)",
        "f(self, *a, *b)",
        "f(self, a",
        "g(self, a)",
        OVERLOADED + "\n3. f(self: lib.Value, ...) -> int",
    ],
)
def test_prose_gives_no_signature(docstring):
    assert parse(docstring) == []


@pytest.mark.parametrize(
    ("docstring", "parameters", "expected"),
    [
        ("f(self: lib.Value, dim: int = 0) -> int", "dim=0.0", []),
        ("f(self: lib.Value, dim: int = 0) -> int", "dim=1", ["parameter-default f(dim)"]),
        ("f(self: lib.Value, arg0: int) -> int", "dim", ["parameter-kind f(dim)"]),
        ("f(self: lib.Value, mode: Mode = <Mode.A: 0>) -> int", "mode=0", ["uncompared f"]),
        (OVERLOADED, "", ["overload f"]),
        ("The size.", "", ["uncompared f"]),
    ],
)
def test_a_compiled_method_against_a_python_one(docstring, parameters, expected):
    assert both_ways(twin(f"f = Compiled({docstring!r})", COMPILED), method(parameters)) == expected


@pytest.mark.parametrize(
    ("docstring", "expected"),
    [
        ("Packer(int size=3)\n\nProse.", "size=3"),
        ("Packer(a, b, *, c)", "a, *, b, c"),
        ("Packer(a, b, /, **options)", "a, /, b, **options"),
        ("Packer(a, *rest, **options)", "a, *rest, **options"),
        ("__init__(self, size: int = 3, *, name)", "size=3, *, name"),
    ],
)
def test_a_cython_constructor(docstring, expected):
    assert [form.spell() for form in decoded(docstrings.parse_constructor("Packer", docstring))] == [expected]


def test_what_cython_adds_for_pickling_is_no_member():
    assert both_ways("def __setstate_cython__(self, state): ...\n__setstate__ = __setstate_cython__", "") == []


PIECES = [
    *"()[]{}<>,,,:=*/'\"\\\n .",
    "self",
    "a",
    "b",
    "arg0",
    "int ",
    "**",
    "->",
    "::",
    "f(",
    "1. ",
    "9" * 5000,
    "\0",
    "é",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.booleans())
def test_any_docstring_gives_forms_that_can_be_read_back(pieces, has_receiver):
    forms = docstrings.parse("f", f"f(self, {''.join(pieces)})", has_receiver)
    assert len(decoded(forms)) == len(forms)
