"""The lines of a script that make its arrays and take a gradient. They come of the templates that the executor runs."""

import re

from attrcheck.worker.execute.messages import Library, Outline
from attrcheck.worker.execute.validation import LIBRARIES
from attrcheck.worker.scenarios.scenario import Scenario
from attrcheck.worker.scenarios.source import Speller
from attrcheck.worker.scenarios.values import OF_A_COPY, SECOND_ORDER, Array, spell

_OF_THE_LIBRARY = (
    "as_plain",
    "gradients",
    "second_gradients",
    "iadd",
    "tracked",
    "round_trip",
    "seeded",
    "strides",
    "Unknown",
)


def making(scenario: Scenario, outline: Outline, tracks_before_wrapping: bool, write: Speller) -> list[str]:
    """All arrays are made before any is wrapped, since `wrap` may enter a graph's mode."""
    library = outline.library
    assert library
    plain, wrapped = [], []
    for variable, array in zip(scenario.variables, scenario.arrays, strict=True):
        template = library.array if array.size else library.empty
        plain.append(f"{variable} = {template.format(spell(array.rows), dtype=array.dtype)}")
        if array.layout:
            plain.append(f"{variable} = {library.layouts[array.layout].format(variable)}")
        wrapping = []
        if "wrap" in outline.hooks and not array.is_plain:
            variants = [array.variant or library.variants[0]] if library.variants else []
            wrapping.append(f"{variable} = make({', '.join([variable, *map(write, variants)])})")
        tracking = _tracking(variable, array, library)
        wrapped += tracking + wrapping if tracks_before_wrapping else wrapping + tracking
    return within(scenario, library, 0, plain + wrapped)


def within(scenario: Scenario, library: Library, stage: int, lines: list[str]) -> list[str]:
    """Put the lines in the scenario's context: that of the making at stage 0, and that of the steps at stage 1."""
    manager = library.contexts[scenario.context][stage] if scenario.context else ""
    return [f"with {manager}:", *(f"    {line}" for line in lines)] if manager else lines


def _tracking(variable: str, array: Array, library: Library) -> list[str]:
    if not array.gradient:
        return []
    lines = [f"{variable} = {variable}_source = {library.tracking.format(variable)}"]
    if array.gradient == OF_A_COPY:
        lines.append(f"{variable} = {library.copying.format(variable)}")
    return lines


def tracked(scenario: Scenario) -> list[str]:
    """Return the variables that want a gradient."""
    return [name for name, array in zip(scenario.variables, scenario.arrays, strict=False) if array.gradient]


def gradients(scenario: Scenario, outline: Outline, write: Speller, is_inexact: bool) -> str:
    """Return the call that gives all their gradients. A backward kernel may go wrong only when it gives several."""
    library = outline.library
    assert library
    settle = "settle" if "settle" in outline.hooks else "lambda output: output"
    if "wrap" not in outline.hooks or library.other or is_inexact:
        wrap = "lambda weight: weight"
    elif library.variants:
        wrap = f"lambda weight: make(weight, {write(library.variants[0])})"
    else:
        wrap = "make"
    sources = ", ".join(f"{variable}_source" for variable in tracked(scenario))
    is_second_order = any(array.gradient == SECOND_ORDER for array in scenario.arrays)
    return f"{'second_' if is_second_order else ''}gradients(result, [{sources}], {settle}, {wrap})"


def of_library(code: str, library: Library) -> list[str]:
    """Return the names that the code needs from the library's ready module."""
    used = [name for name in _OF_THE_LIBRARY if re.search(rf"\b{name}\(", code)]
    return [library.name, *used, *(["CANONICAL"] if "CANONICAL[" in code else [])]


def own_to_each(code: str, library: Library) -> list[str]:
    """Return the functions that the code needs, and that the right twin's framework has its own of."""
    return [name for name in ("gradients", "iadd") if f"{name}(" in code and library.other in LIBRARIES]
