"""A probe that has `wrap`, completed with what a ready module knows of the left twin's library."""

from __future__ import annotations

import contextlib
import functools
import importlib
import operator
import struct
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

from ..scenarios.scenario import MODULE, VARIABLES, Scenario, Step
from ..scenarios.values import OF_A_COPY, Array, Sample, Value
from ..static import is_a
from . import classes
from .data import Data, Numbers, is_array
from .messages import LEFT, RIGHT, Library, TwinTraits
from .probe import Instances, Probe, Workshop
from .reader import dtype_name
from .validation import LIBRARIES

_FRAMEWORKS = (*LIBRARIES, "jax")
_READING = ("tolist", "__array__", "shape", "dtype")
OBJECTING = "objecting"  # the mark of an array that raises as soon as the library asks it to handle a call


class ArrayProbe(Probe):
    makes_the_right_twin = "wrap"

    def __init__(self, module: ModuleType, library: str, right_package: str, twins: list[Any]) -> None:
        super().__init__(module)
        self._name, self._twins = library, twins
        self._is_of_functions = not is_a(twins[LEFT], type)
        self._other = right_package if right_package in _FRAMEWORKS and right_package != library else ""
        self._left = _ready_module(library)
        self._libraries = self._left, _ready_module(self._other if self._other in LIBRARIES else library)
        self._classes = tuple(ready.CLASS for ready in self._libraries)
        self._plain_classes = self._classes[LEFT] if type(self._classes[LEFT]) is tuple else self._classes[:1]
        self._settled: dict[Array, Array] = {}
        self._variants = getattr(module, "VARIANTS", ())
        self._skips_reading = self.skips_any(*_READING)
        # A twin that is no array of the library's has no gradient of its own, which is then taken through `wrap`.
        self._tracks_before_wrapping = False
        self.unspecified = self._left.UNSPECIFIED
        self.is_between_frameworks = bool(self._other)
        self.has_an_array_that_objects = hasattr(self._left, "Objecting")

    def table(self, name: str) -> dict[str, Any]:
        """The probe's own entries come first, and override the library's."""
        # A function and a method may share a name, and take other arguments.
        ready_name = f"FUNCTION_{name}" if name in ("ARGUMENTS", "CALLS", "METHODS") and self._is_of_functions else name
        own = {} if name == "METHODS" else super().table(name)
        ready = getattr(self._left, ready_name, {})
        return {**own, **{key: entry for key, entry in ready.items() if key not in own}}

    def library(self, variants: list[Value]) -> Library:
        ready = self._left
        has_gradients = all(hasattr(each, "TRACKING") for each in self._libraries)
        # These go through the twin's own class, and are no business of a compiler's or of another framework's.
        takes_trips = all(is_a(twin, type) for twin in self._twins) and not self._other and not self.mode
        return Library(
            name=self._name,
            other=self._other,
            dtypes=ready.DTYPES,
            array=ready.ARRAY,
            empty=ready.EMPTY,
            dtype=(ready.DTYPE, self._libraries[RIGHT].DTYPE),
            layouts=ready.LAYOUTS,
            has_second_gradients=all(hasattr(each, "second_gradients") for each in self._libraries),
            tracking=ready.TRACKING if has_gradients else "",
            copying=getattr(ready, "COPYING", ""),
            contexts=getattr(ready, "CONTEXTS", {}) if not self._other else {},
            round_trips={name: member for name, (member, _) in ready.ROUND_TRIPS.items() if takes_trips},
            random_members=getattr(ready, "RANDOM_MEMBERS", ()) if not self.mode else (),
            unknown_subclass=ready.unknown_subclass(self._twins[RIGHT]) if hasattr(ready, "unknown_subclass") else "",
            members_used=ready.MEMBERS_USED,
            companions=getattr(ready, "COMPANIONS", {}),
            canonical=[name for name in getattr(ready, "CANONICAL", {}) if self.canonical_form(name)],
            variants=variants,
        )

    def library_by_name(self) -> dict[str, ModuleType]:
        return {self._name: importlib.import_module(self._name)}

    def settle(self, value: Any) -> Any:
        settled = self._own_settle(value) if self._own_settle else value
        library = self._libraries[RIGHT if isinstance(settled, self._classes[RIGHT]) else LEFT]
        # A subclass is then read as the library's own array, so that none of its skipped members is touched.
        if self._skips_reading and hasattr(library, "as_base_class") and is_a(settled, library.CLASS):
            settled = library.as_base_class(settled)
        return library.as_plain(settled)

    def factory_name(self, side: int) -> str:
        return "wrap"

    def make(self, samples: Sequence[Sample], workshop: Workshop) -> Instances:
        arrays = [sample for sample in samples if isinstance(sample, Array)]
        # `wrap` may enter a mode, such as a graph's, in which the library would make no more plain arrays.
        plain = [self.plain_array(array) for array in arrays]
        instances = Instances([], {})
        for variable, array, made in zip(VARIABLES, arrays, plain):
            if array.gradient:
                instances.gradient_sources[variable], made = self._with_gradient(made, array, workshop)
            else:
                made = self._for_the_twin(made, array, workshop)
            instances.made.append(made)
        return instances

    def plain_array(self, array: Array) -> Any:
        template = self._left.ARRAY if array.size else self._left.EMPTY
        made = self._function(template, array.dtype)(_rows(array))
        if array.layout == OBJECTING:
            return made.view(self._left.Objecting)
        return self._function(self._left.LAYOUTS[array.layout])(made) if array.layout else made

    def wrap(self, array: Any, *variant: Any) -> Any:
        """With no variant, it takes the first."""
        if not hasattr(self.module, "wrap"):
            return array
        return self.module.wrap(array, *(variant or self._variants[:1]))

    def through_the_twin(self, array: Array, workshop: Workshop) -> Array:
        """Return the array as `settle(wrap(array))` has it, marked as plain. `workshop` is the right twin's."""
        bare = Array(array.dtype, array.shape, array.numbers, array.layout, array.variant)
        if bare not in self._settled:
            given = self.plain_array(bare)
            strides = self.strides(given)
            settled = self.settle(self._for_the_twin(given, bare, workshop))
            rows = settled.tolist() if all(settled.shape) else tuple(settled.shape)
            has_its_layout = self.strides(settled) == strides != self.strides(self.plain_array(bare.replace(layout="")))
            layout = array.layout if has_its_layout else ""
            self._settled[bare] = Array.of_rows(dtype_name(settled.dtype), rows, layout=layout)
        return self._settled[bare].replace(gradient=array.gradient, context=array.context, is_plain=True)

    def is_plain_array(self, value: object) -> bool:
        return type(value) in self._plain_classes

    def says_not_implemented(self, error: BaseException) -> bool:
        return type(error) is TypeError and str(error).startswith(getattr(self._left, "NOT_IMPLEMENTED", ()))

    def gives_a_plain_array(self, step: Step) -> bool:
        """Whether the library's own docs promise one for this call, whatever the class of its operands."""
        if not hasattr(self._left, "gives_a_plain_array"):
            return False
        arguments = [*([] if step.on == MODULE else [step.on]), *(value.data for value in step.arguments)]
        keywords = {name: value.data for name, value in step.keywords}
        return bool(self._left.gives_a_plain_array(getattr(self._twins[LEFT], step.name, None), arguments, keywords))

    def traits_of(self, instance: Any) -> TwinTraits:
        """Look at a new instance of the right twin, and at its copy."""
        has_no_data = getattr(self._left, "has_no_data", lambda _: False)(instance)
        [copying], kept_fields = self._left.MEMBERS_USED["copy"], None
        if not self.is_plain_array(instance) and not self._other and not self.skips_any(copying):
            with contextlib.suppress(Exception):
                kept_fields = classes.fields_kept_by(getattr(instance, copying)(), instance)
        return TwinTraits(kept_fields=kept_fields, has_no_data=has_no_data)

    def strides(self, value: Any) -> tuple[int, ...] | None:
        """Return those that matter: an axis of one element, and any of an empty array, may have whatever stride."""
        strides = self._left.strides(value) if self.is_plain_array(value) else None
        if strides is None or 0 in value.shape:
            return None
        return tuple(stride for stride, length in zip(strides, value.shape) if length > 1)

    def context(self, scenario: Scenario, is_for_making: bool) -> AbstractContextManager[Any]:
        template = self._left.CONTEXTS[scenario.context][0 if is_for_making else 1] if scenario.context else ""
        if not template:
            return super().context(scenario, is_for_making)
        manager: AbstractContextManager[Any] = self._function(template)(None)
        return manager

    def round_trip(self, name: str, instance: Any) -> Any:
        return self._left.round_trip(name, instance)

    def _for_the_twin(self, made: Any, array: Array, workshop: Workshop) -> Any:
        if workshop.side == LEFT or array.is_plain:
            return made
        variant = [workshop.evaluate(array.variant)] if array.variant and self._variants else []
        return workshop.call_factory(self.wrap, made, *variant)

    def _with_gradient(self, made: Any, array: Array, workshop: Workshop) -> tuple[Any, Any]:
        """Return what the gradient is taken for, and the operand."""
        if not (self._tracks_before_wrapping and workshop.side == RIGHT) or array.is_plain:
            wrapped = self._for_the_twin(made, array, workshop)
            if self.is_array(wrapped):
                return self._tracked(wrapped, array)
            self._tracks_before_wrapping = True
        source, operand = self._tracked(made, array)
        return source, self._for_the_twin(operand, array, workshop)

    def _tracked(self, made: Any, array: Array) -> tuple[Any, Any]:
        source = self._function(self._left.TRACKING)(made)
        return source, self._function(self._left.COPYING)(source) if array.gradient == OF_A_COPY else source

    def warm_up_arrays(self) -> list[Any]:
        """Return a small array, and one that takes a gradient if the library has those."""
        small = Array("float32", (2,), (1.0, 2.0))
        arrays = [self.plain_array(small)]
        if hasattr(self._left, "TRACKING"):
            arrays.append(self._function(self._left.TRACKING)(self.plain_array(small)))
        return arrays

    def operand_in(self, value: object) -> tuple[bool, Sample | None]:
        if not self.is_array(value):
            return value is getattr(self.module, "wrap", self), None
        array: Any = value
        sample = Array.of_rows(dtype_name(array.dtype), array.tolist() if all(array.shape) else tuple(array.shape))
        if sample.dtype == "float32":
            sample = sample.replace(numbers=tuple(map(_shortest, sample.numbers)))
        return True, sample

    def dtype(self, name: str, side: int) -> Any:
        return eval(self._libraries[side].DTYPE.format(dtype=name), vars(self._libraries[side]))

    def widened(self, scenario: Scenario) -> Scenario | None:
        """The wider arrays have the very numbers that the narrow ones were rounded to."""
        samples = []
        for array in scenario.arrays:
            if array.is_floating and array.size:
                rounded = Array.of_rows(array.dtype, self.plain_array(array.replace(layout="")).tolist())
                array = array.replace(numbers=rounded.numbers)
            if array.is_floating:
                array = array.replace(dtype="complex128" if array.is_complex else "float64")
            samples.append(array)
        return scenario._replace(samples=tuple(samples))

    def canonical_form(self, member: str) -> Callable[..., Any] | None:
        has_its_own = super().entry("SETTLE", [member]) is not None
        return None if has_its_own else getattr(self._left, "CANONICAL", {}).get(member)

    def declared(self, result: Any, computed: Data, instance: Any, state: Data) -> Numbers | None:
        """A twin may give its packed form there instead, so each counts only if it is true of the instance."""
        if not (self._own_settle and is_array(computed) and is_array(state)):
            return None
        claimed, of_instance = _claims(result, computed), _claims(instance, state)
        dtype = claimed.dtype if of_instance.dtype == state.dtype else computed.dtype
        return Numbers(dtype, claimed.shape if of_instance.shape == state.shape else computed.shape, [])

    def gradients(self, result: Any, sources: list[Any], side: int, order: int, wraps: bool) -> list[Any]:
        library = self._libraries[side]
        wrap = self.wrap if wraps and side == RIGHT and library is self._left else _as_it_is
        differentiate = library.gradients if order == 1 else library.second_gradients
        return list(differentiate(result, sources, self.settle, wrap))

    def add_one(self, array: Any, side: int) -> None:
        getattr(self._libraries[side], "iadd", operator.iadd)(array, 1)

    def seed(self, number: int) -> None:
        for library in self._libraries:
            if hasattr(library, "seed"):
                library.seed(number)

    def script_features(self) -> list[str]:
        return ["tracks before wrapping"] if self._tracks_before_wrapping else []

    def is_array(self, value: object) -> bool:
        return is_a(value, *self._classes)

    @functools.cache  # noqa: B019 - there is one instance, for as long as the process lives
    def _function(self, template: str, dtype: str = "") -> Any:
        """Return one of the library's templates as a function. Scripts print the same templates."""
        return eval(f"lambda given: {template.format('given', dtype=dtype)}", vars(self._left))


@functools.lru_cache(maxsize=1024)
def _rows(array: Array) -> Any:
    return array.rows


def _ready_module(library: str) -> Any:
    return importlib.import_module(f"_attrcheck_probes._arrays_{library}")


def _as_it_is(array: Any) -> Any:
    return array


def _claims(value: Any, computed: Numbers) -> Numbers:
    """Return the dtype and the shape that it declares. A length such as -1 is taken to be as computed."""
    try:
        dtype, lengths = dtype_name(value.dtype), list(value.shape)
    except Exception:
        return computed
    for axis, length in enumerate(lengths[: len(computed.shape)]):
        if not (isinstance(length, int) and length >= 0):
            lengths[axis] = computed.shape[axis]
    return Numbers(dtype, tuple(length if isinstance(length, int) else -1 for length in lengths), [])


def _shortest(number: float) -> float:
    """Nine digits tell any two numbers of 32 bits apart, and most were written with fewer."""
    for digits in (6, 9):
        short = float(f"{number:.{digits}g}")
        if struct.pack("f", short) == struct.pack("f", number):
            return short
    return number
