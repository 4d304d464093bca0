"""Tells a difference in the program's own names, and without its operands, which may be private."""

from collections.abc import Sequence

from attrcheck.model.finding import Way
from attrcheck.worker.scenarios import source
from attrcheck.worker.scenarios.values import Array, for_people

_MAX_CALL = 200


def in_the_programs_terms(way: Way, labels: Sequence[str]) -> Way:
    scenario = way.scenario
    names = dict(zip(scenario.variables, labels, strict=True))
    call = source.of_step(scenario.steps[0].renamed(names), lambda value: value.spell(for_people))
    if len(call) > _MAX_CALL:
        call = f"{call[:_MAX_CALL]} ..."
    operands = ", ".join(f"{label} is {_kind(array)}" for label, array in zip(labels, scenario.arrays, strict=True))
    return way._replace(
        call=f"{call} when {operands}",
        scenario=scenario._replace(samples=tuple(array.replace(numbers=()) for array in scenario.arrays)),
        part=way.part._replace(name=names.get(way.part.name, way.part.name)),
        answer="",
    )


def _kind(array: Array) -> str:
    variant = array.variant and (
        array.variant.data if type(array.variant.data) is str else array.variant.spell(for_people)
    )
    how = " as a plain tensor" if array.is_plain else f" with {variant}" if variant else ""
    return f"{array.dtype}{list(array.shape)}{how}"
