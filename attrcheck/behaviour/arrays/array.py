"""An array as a sample: its dtype and its numbers, written out, so that a lock or a script needs no generator."""

import ast
import functools
import itertools
import math
from typing import Any, NamedTuple

from attrcheck.worker.execute import expressions

# Distinct, of both signs, and neither whole nor halves. Tenths are short to read, and inexact in every dtype.
_FLOATS = (0.3, -1.7, 2.1, 0.9, -0.6, 1.4, -2.8, 0.2, 3.3, -0.1, 1.2, -1.1, 2.6, -3.4, 0.7, 1.8, -2.3)
# The shapes, or the numbers, on which calls are sought. The first is the one that most conditions start from.
_OF_FLOATS: tuple[Any, ...] = (
    *((2, 3), (2, 3), (3,), (2,), (1, 3), (), (1,), (3, 3), (2, 2, 3), (2, 2, 2), (2, 2, 3, 2), (1, 1, 2, 3, 2)),
    [[0.3, 0.8, 0.1], [0.6, 0.2, 0.9]],  # probabilities
    [[4.1, 0.7, -1.2], [0.7, 3.3, 0.4], [-1.2, 0.4, 5.6]],  # positive definite
)
_OF_OTHER_DTYPES = (
    *(("int64", each) for each in ([[1, 0, 1], [0, 1, 1]], [1, 0, 1], [1, 0], [[5, -3, 2], [7, -4, 6]])),
    ("bool", [[True, False, True], [False, False, True]]),
    ("complex64", [[0.3 + 2.1j, -1.7 - 0.6j], [0.9 - 2.8j, 1.4 + 0.2j]]),
)


class Array(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    numbers: tuple[Any, ...]  # row by row
    marks: tuple[tuple[str, str], ...] = ()  # its layout, variant and gradient, each with an expression

    @property
    def is_floating(self) -> bool:
        return "float" in self.dtype or "complex" in self.dtype

    @property
    def text(self) -> str:
        rows: list[Any] = list(self.numbers)
        for length in reversed(self.shape) if rows else ():
            rows = [rows[at : at + length] for at in range(0, len(rows), length)]
        marks = ", ".join(f"{name!r}: {value}" for name, value in sorted(self.marks))
        contents = expressions.of_numbers(rows[0] if rows else self.shape)
        return f"({self.dtype!r}, {contents}{f', {{{marks}}}' * bool(marks)})"

    def marked(self, name: str, value: str) -> "Array":
        return self._replace(marks=tuple({**dict(self.marks), name: value}.items()))

    def reshaped(self, shape: tuple[int, ...]) -> "Array":
        """Repeat its numbers as often as it takes. Floats move a little each time, so that they have no ties."""
        step = 0.01 if "float" in self.dtype else 0
        laps = (round(each + lap * step, 4) if step else each for lap in itertools.count() for each in self.numbers)
        return (
            self._replace(shape=shape, numbers=tuple(itertools.islice(laps, math.prod(shape))))
            if self.numbers
            else self
        )

    def cast(self, dtype: str) -> "Array":
        """Give it numbers of another dtype. Integers made from floats are in the same order, and none is zero."""
        cast, numbers = self._replace(dtype=dtype), [each.real for each in self.numbers]
        if "complex" in dtype:
            pairs = zip(numbers, itertools.cycle(_FLOATS[::-1]))
            return cast._replace(numbers=tuple(itertools.starmap(complex, pairs)))
        if cast.is_floating:
            return cast._replace(numbers=tuple(map(float, numbers)))
        if dtype == "bool":
            return cast._replace(numbers=tuple(each > 0.5 for each in numbers))
        if self.is_floating:
            numbers = [int(math.copysign(min(abs(each) * 3, 99) + 1, each)) if each == each else 1 for each in numbers]
        return cast._replace(numbers=tuple(abs(each) if dtype.startswith("u") else each for each in numbers))


@functools.lru_cache(maxsize=1 << 14)
def parse(text: str) -> Array:
    """Raises ValueError if the text is no array's."""
    match ast.parse(text, mode="eval").body:
        case ast.Tuple([ast.Constant(str(dtype)), contents, *rest]):
            rows, shape = [eval(expressions.compiled(ast.unparse(contents)), dict(expressions.NAMES))], []
        case _:
            raise ValueError(f"{text} is no array")
    while rows and type(rows[0]) is list:
        shape.append(len(rows[0]))
        rows = [item for row in rows for item in row]
    pairs = (pair for each in rest if isinstance(each, ast.Dict) for pair in zip(each.keys, each.values, strict=True))
    marks = tuple((ast.literal_eval(name), ast.unparse(value)) for name, value in pairs if name)
    return (
        Array(dtype, rows[0], (), marks)
        if rows and type(rows[0]) is tuple
        else Array(dtype, (*shape,), (*rows,), marks)
    )


def first_arrays(dtype: str) -> list[Array]:
    """Return the arrays on which calls are sought. `dtype` is the floating one that most of them have."""
    found = []
    for at, each in enumerate(_OF_FLOATS):
        start = 6 * at % len(_FLOATS)
        numbers = Array("float64", (), _FLOATS[start:] + _FLOATS[:start])
        found.append(numbers.reshaped(each) if type(each) is tuple else parse(repr(("float64", each))))
    others = [parse(f"({name!r}, {expressions.of_numbers(rows)})") for name, rows in _OF_OTHER_DTYPES]
    return [each.cast(dtype) for each in found] + others
