"""The lines of a script that make its arrays and take a gradient, in the library's own words."""

import ast

from attrcheck.behaviour.arrays import array
from attrcheck.behaviour.prepare.outline import Outline
from attrcheck.model.finding import Way
from attrcheck.model.scenario import INSTANCE, Scenario
from attrcheck.worker.execute.messages import GRAD, Library
from attrcheck.worker.execute.validation import LIBRARIES


def makes(scenario: Scenario, library: Library, tracks_before_wrapping: bool, wraps: bool) -> list[str]:
    """Paddle's arrays are all made before any is wrapped, since `wrap` may enter the graph's mode."""
    plain, wrapped = [], []
    for variable, sample in scenario.instances:
        made = array.parse(sample)
        marks, contents = dict(made.marks), made._replace(marks=()).text.partition(", ")[2].removesuffix(")")
        text = library.making[not made.numbers].replace("DTYPE", made.dtype).replace("@", contents)
        if "layout" in marks or (variable != INSTANCE and library.name == "paddle"):
            plain.append(f"{variable} = {text}")
            text = variable
        if "layout" in marks:
            text = library.layouts[ast.literal_eval(marks["layout"])].replace("@", variable)
            if library.name == "paddle":
                plain.append(f"{variable} = {text}")
                text = variable
        wrapping = f"make(@, {marks.get('variant', library.variants[0])})" if library.variants else "make(@)"
        wrapping = wrapping if wraps else "@"
        if "gradient" in marks:
            wrapped.append(f"{variable}_source = {text if tracks_before_wrapping else wrapping.replace('@', text, 1)}")
            wrapped.append(library.tracking[0].replace("@", text := f"{variable}_source"))
            text = text if marks["gradient"] == "True" else library.tracking[1].replace("@", text)
        is_wrapped = "gradient" in marks and not tracks_before_wrapping
        wrapped.append(f"{variable} = {text if is_wrapped else wrapping.replace('@', text, 1)}")
    return plain + [line for line in wrapped if line.partition(" = ")[0] != line.partition(" = ")[2]]


def tracked(scenario: Scenario) -> list[str]:
    """Return the variables that want a gradient."""
    return [variable for variable, sample in scenario.instances if "gradient" in dict(array.parse(sample).marks)]


def gradient(way: Way, outline: Outline) -> str:
    own = way.part.removesuffix(GRAD)
    return f"{gradients(way.scenario, outline)}[{tracked(way.scenario).index(own) if own else 0}]"


def gradients(scenario: Scenario, outline: Outline) -> str:
    assert outline.library
    settle = "settle" if "settle" in outline.hooks else "lambda each: each"
    wrap = f"lambda weight: make(weight, {outline.library.variants[0]})" if outline.library.variants else "make"
    wrap = wrap if "wrap" in outline.hooks and not outline.library.other else "lambda each: each"
    # A backward kernel may go wrong only when it has to give several gradients.
    sources = ", ".join(f"{each}_source" for each in tracked(scenario))
    return f"gradients(result, [{sources}], {settle}, {wrap})"


def of_library(code: str, library: Library) -> list[str]:
    """Return the names that the code needs from the library's ready module."""
    is_settled = any(f"SETTLE[{key!r}]" in code for key in library.settled)
    used = (each for each in ("as_plain", "gradients", "iadd", "tracked") if f"{each}(" in code)
    return [library.name, *["SETTLE"] * is_settled, *used]


def own_to_each(code: str, library: Library) -> list[str]:
    """Return the functions that the code needs, and that the right twin's framework has its own of."""
    return [each for each in ("gradients", "iadd") if f"{each}(" in code and library.other in LIBRARIES]
