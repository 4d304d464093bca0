"""The report of a run with no options, kept so that the same run need not load the checker at all."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrcheck.cache import imports, store
from attrcheck.errors import CheckError
from attrcheck.model.pair import Runtime
from attrcheck.model.report import PairResult
from attrcheck.system import files, interpreter

_MAX_BYTES = 32 * 2**20


class Report(NamedTuple):
    text: str
    exit_code: int


def remembered(name: object, inputs: Sequence[str], run: Callable[[], tuple[Report, Sequence[PairResult]]]) -> Report:
    """Return what `run` gave under this name, unless the `inputs`, attrcheck or anything imported has changed.

    `run` also gives the results behind its report.
    """
    # A pipe can be read only once.
    if any(os.path.exists(path) and not os.path.isfile(path) for path in inputs):
        return run()[0]
    valid_for = _state(inputs)
    kept = store.get(name, valid_for)
    if kept and all(map(imports.is_current, kept["conditions"])) and _found(kept["runtimes"]) == kept["found"]:
        return Report._make(kept["report"])
    report, results = run()
    conditions = _conditions(results)
    if conditions and _state(inputs) == valid_for:
        runtimes = list(dict.fromkeys((each.pair.runtime.python, each.pair.runtime.path) for each in results))
        entry = {"report": report, "conditions": conditions, "runtimes": runtimes, "found": _found(runtimes)}
        store.put(name, entry, valid_for)
        store.trim()
    return report


def _conditions(results: Sequence[PairResult]) -> list[imports.Batch] | None:
    """Return None unless cached imports are all that the results came from: no error, probe or snapshot."""
    if any(result.error or "behaviour" in result.pair.checks for result in results):
        return None
    surfaces = (each for result in results if result.twins for each in (result.twins.left, result.twins.right))
    return imports.conditions({surface.origin or "" for surface in surfaces})


def _found(runtimes: Sequence[tuple[str | None, Sequence[str]]]) -> str:
    """A digest of the interpreters that the settings lead to today."""
    try:
        return store.digest([interpreter.for_runtime(Runtime(python, tuple(path))) for python, path in runtimes])
    except CheckError:
        return ""


def _state(inputs: Sequence[str]) -> object:
    return [store.code_version(), interpreter.environment(), list(map(_content, inputs))]


def _content(path: str) -> str:
    try:
        return store.digest(files.read(path, _MAX_BYTES))
    except CheckError as error:
        return str(error)
