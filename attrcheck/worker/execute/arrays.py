"""Makes a whole probe of one that has `wrap`, with what a ready module knows of the left twin's library."""

from __future__ import annotations

import fnmatch
import functools
import importlib
import struct
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from ..static import is_a
from . import expressions
from .messages import LEFT, RIGHT, Library
from .plain import dtype_name
from .validation import LIBRARIES

_FRAMEWORKS = (*LIBRARIES, "jax")
_WIDER = {"float32": "float64", "float16": "float64", "complex64": "complex128"}
_READING = ("tolist", "__array__", "shape", "dtype")
_MERGED = ("ARGUMENTS", "CALLS", "SKIP", "SETTLE")


class Arrays:
    """A sample is a dtype, then nested lists or the shape of an empty array, then perhaps a dict of marks."""

    def __init__(self, probe: Any, name: str, right_package: str) -> None:
        self.other = right_package if right_package in _FRAMEWORKS and right_package != name else ""
        self.libraries = _library(name), _library(self.other if self.other in LIBRARIES else name)  # of each twin
        self.library = self.libraries[LEFT]
        self.name, self.probe = name, probe
        self._wrap: Any = getattr(probe, "wrap", lambda array: array)
        self._variants = getattr(probe, "VARIANTS", ())
        self._settle = getattr(probe, "settle", None)
        self._skips_reading = any(fnmatch.filter(_READING, key) for key in getattr(probe, "SKIP", ()))
        self.may_be_lazy = bool(self._settle)
        self.tracks_before_wrapping = False  # as a twin needs that is no array of the library's
        self._source: Any = None

    def completed(self, is_of_functions: bool) -> ModuleType:
        """Return a copy of the probe, whose own functions may use its names."""
        probe, whole = self.probe, ModuleType(self.probe.__name__)
        vars(whole).update(
            vars(probe), left=self.left, right=self.right, settle=self.settle, SAMPLES=[], __arrays__=self
        )
        for name in _MERGED:
            # A function and a method may share a name, and take other arguments.
            listed = f"FUNCTION_{name}" if name in ("ARGUMENTS", "CALLS") and is_of_functions else name
            own, ready = getattr(probe, name, {}), getattr(self.library, listed, {})
            own = own if isinstance(own, Mapping) else dict.fromkeys(own, "")
            setattr(whole, name, {**own, **{key: value for key, value in ready.items() if key not in own}})
        return whole

    def outline(self, variants: list[str]) -> Library:
        library, own = self.library, getattr(self.probe, "SETTLE", {})
        making, tracking = (library.ARRAY, library.EMPTY), getattr(library, "TRACKING", ())
        tracking = tracking if hasattr(self.libraries[RIGHT], "TRACKING") else ()
        settled = [key for key in getattr(library, "SETTLE", {}) if key not in own]
        writers = library.iadd.__code__.co_names if hasattr(library, "iadd") else ["__iadd__"]
        tables = library.DTYPES, making, library.LAYOUTS, tracking, library.TIES
        return Library(self.name, *tables, settled, variants, writers, self.other)

    def sample_of(self, array: Any) -> str:
        contents = array.tolist() if all(array.shape) else tuple(array.shape)
        if "float32" in (dtype := dtype_name(array.dtype)):
            contents = _shortest(contents)
        return f"({dtype!r}, {expressions.of_numbers(contents)})"

    def widened(self, sample: tuple[Any, ...]) -> str:
        """Return the sample in double precision, with the very numbers that it had."""
        dtype, contents = _WIDER.get(sample[0], sample[0]), sample[1]
        contents = contents if type(contents) is tuple else self.left(sample[:2]).tolist()
        marks = {name: mark for name, mark in _marks(sample).items() if name != "variant"}
        return f"({dtype!r}, {expressions.of_numbers(contents)}, {marks})"

    def declared(self, result: Any, computed: Any, instance: Any, state: Any) -> Any:
        """Return an array with no items, and the dtype and the shape that a lazy result says that it has.

        A twin may use those attributes otherwise, as for its packed form. So each counts only if true of the instance.
        """
        (dtype, shape), (own_dtype, own_shape) = _claims(result, computed), _claims(instance, state)
        return (
            "array",
            dtype if own_dtype == state[1] else computed[1],
            [],
            shape if own_shape == state[3] else computed[3],
        )

    def left(self, sample: tuple[Any, ...]) -> Any:
        dtype, contents, marks = sample[0], sample[1], _marks(sample)
        made = self._function(self.library.EMPTY if type(contents) is tuple else self.library.ARRAY, dtype)(contents)
        return self._function(self.library.LAYOUTS[marks["layout"]])(made) if "layout" in marks else made

    def right(self, sample: tuple[Any, ...], array: Any) -> Any:
        marks = _marks(sample)
        if "gradient" in marks and self.tracks_before_wrapping:
            self._source, array = self._tracked(array, marks)
        return self.wrap(array, marks)

    def wrap(self, array: Any, marks: dict[str, Any]) -> Any:
        return self._wrap(array, marks.get("variant", self._variants[0])) if self._variants else self._wrap(array)

    def settle(self, result: Any) -> Any:
        settled = self._settle(result) if self._settle else result
        library = self.libraries[is_a(settled, self.libraries[RIGHT].CLASS)]
        # A subclass is then read as the library's own array, so that none of its skipped members is touched.
        if self._skips_reading and hasattr(library, "as_base_class") and is_a(settled, library.CLASS):
            settled = library.as_base_class(settled)
        return library.as_plain(settled)

    def tracked(self, made: Any, sample: tuple[Any, ...], make_again: Callable[[], Any]) -> tuple[Any, Any]:
        """Return what the gradient is taken for, and the operand."""
        if self.is_array(made):
            return self._tracked(made, sample[2])
        if not self.tracks_before_wrapping:
            self.tracks_before_wrapping = True
            made = make_again()
        return self._source, made

    def plain_and_tracked(self) -> list[Any]:
        """Return a small array, and one that takes a gradient if the library has those."""
        templates = "@", *getattr(self.library, "TRACKING", ())[:1]
        return [self._function(each)(self.left(("float32", [1.0, 2.0]))) for each in templates]

    def gradients(self, result: Any, sources: list[Any], is_right: bool) -> list[Any]:
        library = self.libraries[is_right]
        wrap = (lambda array: self.wrap(array, {})) if is_right and library is self.library else lambda array: array
        return list(library.gradients(result, sources, self.settle, wrap))

    def seed(self, number: int) -> None:
        for library in self.libraries:
            if hasattr(library, "seed"):
                library.seed(number)

    def is_array(self, value: object) -> bool:
        return is_a(value, *(each.CLASS for each in self.libraries))

    def _tracked(self, array: Any, marks: dict[str, Any]) -> tuple[Any, Any]:
        source = self._function(self.library.TRACKING[0])(array)
        return source, source if marks["gradient"] is True else self._function(self.library.TRACKING[1])(source)

    @functools.cache  # noqa: B019 - there is one instance, for as long as the process lives
    def _function(self, template: str, dtype: str = "") -> Any:
        """Scripts print the same templates."""
        return eval(f"lambda given: {template.replace('@', 'given').replace('DTYPE', dtype)}", vars(self.library))


def _library(name: str) -> Any:
    return importlib.import_module(f"_attrcheck_probes._arrays_{name}")


def of(probe: ModuleType) -> Arrays | None:
    return vars(probe).get("__arrays__")


def _marks(sample: tuple[Any, ...]) -> dict[str, Any]:
    return dict(*sample[2:])


def _claims(value: Any, computed: Any) -> tuple[str, tuple[int, ...]]:
    """What is not declared, such as a length of -1, is taken to be as computed."""
    try:
        dtype, lengths = dtype_name(value.dtype), [*value.shape]
    except Exception:
        return computed[1], computed[3]
    known = (
        each if isinstance(each, int) and each >= 0 else real for each, real in zip(lengths, [*computed[3], *lengths])
    )
    return dtype, tuple(known)


def _shortest(contents: Any) -> Any:
    """Nine digits tell any two numbers of 32 bits apart, and most were written with fewer."""
    if type(contents) is list:
        return [*map(_shortest, contents)]
    if type(contents) is not float:
        return contents
    spelt = (float(f"{contents:.{digits}g}") for digits in (6, 9))
    return next((each for each in spelt if struct.pack("f", each) == struct.pack("f", contents)), contents)
