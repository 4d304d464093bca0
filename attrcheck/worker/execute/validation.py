"""Holds a probe to the protocol before any of its functions is called. What it states is used, or refused here."""

from __future__ import annotations

import contextlib
import difflib
import fnmatch
import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from types import ModuleType
from typing import Any

from ..static import is_a, names
from .messages import ASPECTS, Interface
from .probe_source import ProbeSource

LIBRARIES = ("torch", "numpy", "paddle")
_MAX_SCENARIOS, _MAX_VARIANTS = 100_000, 16
# Each function of the protocol, with what it is given.
_FUNCTIONS = {
    "left": ["sample"],
    "right": ["sample"],
    "wrap": ["array"],
    "settle": ["result"],
    "describe": ["result"],
    "start": [],
    "mode": ["function"],
}
_SETTINGS = ("SAMPLES", "VARIANTS", "LIBRARY", "ASPECTS", "SCENARIOS", "FORK")
_ONLY_WITH_SAMPLES, _ONLY_FOR_ARRAYS = ("left", "right"), ("wrap", "VARIANTS", "LIBRARY", "OPERANDS")
# How alike two spellings have to be for one to count as a slip: `SKIPS` and `SKIP` are 0.89.
_NEARLY = 0.8


def _is_tolerance(value: Any) -> bool:
    is_pair = isinstance(value, (list, tuple)) and len(value) == 2
    return is_pair and all(isinstance(gap, (int, float)) and gap >= 0 for gap in value)


def _is_names(value: Any) -> bool:
    return isinstance(value, (list, tuple, set)) and bool(value) and all(isinstance(name, str) for name in value)


# What each value of a table has to be, and how to say so.
_TABLES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "ARGUMENTS": (lambda value: isinstance(value, (list, tuple, range)), 'lists, as in `{"dim": [0, -1]}`'),
    "CALLS": (lambda value: isinstance(value, (list, tuple)), 'lists, as in `{"reshape": [(2, 12)]}`'),
    "SKIP": (lambda value: True, 'reasons, as in `{"drop_all": "Deletes data."}`'),
    "SETTLE": (callable, 'functions, as in `{"unique*": sorted}`'),
    "OPERANDS": (_is_names, 'lists of parameters, as in `{"linear": ["weight"]}`'),
    "TOLERANCE": (_is_tolerance, 'a relative and an absolute tolerance, as in `{"*": (1e-2, 1e-3)}`'),
}


def is_of_arrays(probe: ModuleType) -> bool:
    return (hasattr(probe, "wrap") or hasattr(probe, "mode")) and not hasattr(probe, "SAMPLES")


def aspects(probe: ModuleType) -> list[str]:
    return sorted(str(aspect).strip().lower() for aspect in getattr(probe, "ASPECTS", ASPECTS))


def library_name(probe: ModuleType, left_target: str) -> str:
    return str(getattr(probe, "LIBRARY", re.split("[.:]", left_target)[0])).strip().lower()


def validate(probe: ModuleType, twins: list[Any], interface: Interface) -> None:
    """Raises TargetError, with the file and line."""
    source = ProbeSource(probe)
    _check_names(probe, source)
    _check_settings(probe, source, interface)
    _check_functions(probe, source)
    _check_tables(probe, source)
    _Keys(probe, source, twins, interface).check()


def _check_names(probe: ModuleType, source: ProbeSource) -> None:
    protocol = {name.lower(): name for name in (*_SETTINGS, *_TABLES)}
    functions = {name: name for name in _FUNCTIONS}
    for name in source.unused_names():
        if is_of_arrays(probe) and name in _ONLY_WITH_SAMPLES:
            raise source.error(name, f"`{name}` would never be called: with no SAMPLES, the arrays come from `wrap`")
        if hasattr(probe, "SAMPLES") and name in _ONLY_FOR_ARRAYS:
            raise source.error(name, f"`{name}` would never be used: it is for a probe of arrays, which has no SAMPLES")
        value = getattr(probe, name)
        if name.startswith("_") or name in (*_FUNCTIONS, *_SETTINGS, *_TABLES) or is_a(value, type, ModuleType):
            continue
        known = functions if callable(value) else protocol
        for near in difflib.get_close_matches(name.lower(), list(known), 1, _NEARLY):
            advice = f"Did you mean `{known[near]}`? If not, start its name with `_`"
            raise source.error(name, f"`{name}` means nothing in a probe. {advice}")


def _check_settings(probe: ModuleType, source: ProbeSource, interface: Interface) -> None:
    count = getattr(probe, "SCENARIOS", 1)
    if type(count) is not int or not 1 <= count <= _MAX_SCENARIOS:
        raise source.error("SCENARIOS", f"`SCENARIOS` must be a whole number from 1 to {_MAX_SCENARIOS:,}")
    listed = getattr(probe, "ASPECTS", ASPECTS)
    if not isinstance(listed, (list, tuple, set)) or not listed or not {*aspects(probe)} <= {*ASPECTS}:
        raise source.error("ASPECTS", f"`ASPECTS` must be a list of some of {', '.join(map(repr, ASPECTS))}")
    if getattr(probe, "FORK", None) not in (None, True, False):
        raise source.error("FORK", "`FORK` must be True or False")
    if not is_of_arrays(probe):
        return
    if library_name(probe, interface.left_target) not in LIBRARIES:
        name = next(name for name in ("LIBRARY", "wrap", "mode") if hasattr(probe, name))
        choices = ", ".join(map(repr, LIBRARIES))
        raise source.error(name, f"`LIBRARY` must say whose arrays the left twin has: one of {choices}")
    variants = getattr(probe, "VARIANTS", ())
    if not isinstance(variants, (list, tuple)) or len(variants) > _MAX_VARIANTS:
        raise source.error("VARIANTS", f"`VARIANTS` must be a list of at most {_MAX_VARIANTS} values")
    if hasattr(probe, "OPERANDS") and not hasattr(probe, "wrap"):
        raise source.error("OPERANDS", "`OPERANDS` names what is given to `wrap(array)`, and there is none")
    if hasattr(probe, "VARIANTS") and not hasattr(probe, "wrap"):
        raise source.error("VARIANTS", "`VARIANTS` are given to `wrap(array, variant)`, and there is none")


def _check_functions(probe: ModuleType, source: ProbeSource) -> None:
    functions = dict(_FUNCTIONS)
    if is_of_arrays(probe):
        del functions["left"], functions["right"]
        if getattr(probe, "VARIANTS", None):
            functions["wrap"] = ["array", "variant"]
    else:
        del functions["wrap"]
        for factory in ("left",) if hasattr(probe, "mode") else ("left", "right"):
            if not callable(getattr(probe, factory, None)):
                purpose = f"to make an instance of the {factory} twin"
                other_kind = "A probe of arrays has `wrap(array)`, and no SAMPLES"
                raise source.error(factory, f"it has no function `{factory}(sample)`, {purpose}. {other_kind}")
        if not (isinstance(getattr(probe, "SAMPLES", None), (list, tuple)) and probe.SAMPLES):
            raise source.error("SAMPLES", "it needs `SAMPLES`, a list with at least one sample")
    for name, given in functions.items():
        if not hasattr(probe, name):
            continue
        if not callable(getattr(probe, name)):
            raise source.error(name, f"`{name}` must be a function")
        if problem := _wrong_arity(getattr(probe, name), len(given)):
            raise source.error(name, f"`{name}` {problem}, and is called as `{name}({', '.join(given)})`")


def _wrong_arity(function: Callable[..., Any], count: int) -> str:
    """Say what the function takes, if it cannot be called with so many arguments."""
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        return ""
    try:
        signature.bind(*range(count))
    except TypeError:
        taken = sum(each.kind <= each.POSITIONAL_OR_KEYWORD for each in signature.parameters.values())
        return f"takes {taken} positional argument{'' if taken == 1 else 's'}, as `{signature}`"
    return ""


def _check_tables(probe: ModuleType, source: ProbeSource) -> None:
    for name, (is_valid, advice) in _TABLES.items():
        table = getattr(probe, name, {})
        if name == "SKIP" and isinstance(table, (list, set, frozenset, tuple)):
            table = dict.fromkeys(table, "")
        if not isinstance(table, Mapping) or not all(isinstance(key, str) and is_valid(table[key]) for key in table):
            raise source.error(name, f"`{name}` must map names to {advice}")
    for key, function in getattr(probe, "SETTLE", {}).items():
        if problem := _wrong_arity(function, 1):
            raise source.error("SETTLE", f"`SETTLE[{key!r}]` {problem}, and is called with the result alone", key)
    for key, calls in getattr(probe, "CALLS", {}).items():
        if not all(call is ... or isinstance(call, tuple) or _is_keywords(call) for call in calls):
            advice = 'must be a tuple of arguments or a dict of keywords, as in `[(1,), (1, 2), {"dim": 0}]`'
            raise source.error("CALLS", f"each call in `CALLS[{key!r}]` {advice}", key)


def _is_keywords(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(key, str) and key.isidentifier() for key in value)


class _Keys:
    """Checks that each key of a table names something: in this pair, or in another that the probe serves."""

    def __init__(self, probe: ModuleType, source: ProbeSource, twins: list[Any], interface: Interface) -> None:
        self._probe, self._source, self._twins, self._interface = probe, source, twins, interface

    def check(self) -> None:
        for key in getattr(self._probe, "SKIP", ()):
            self._check_skipped(key)
        for table in ("CALLS", "SETTLE", "TOLERANCE", "OPERANDS"):
            for key in getattr(self._probe, table, ()):
                self._check_member(table, key)
        for key, calls in getattr(self._probe, "CALLS", {}).items():
            self._check_calls(key, calls)
        for key, values in getattr(self._probe, "ARGUMENTS", {}).items():
            self._check_parameter(key, values)
        for key, operands in getattr(self._probe, "OPERANDS", {}).items():
            self._check_operands(key, operands)

    def _check_operands(self, key: str, operands: Collection[str]) -> None:
        known = ["self", *self._interface.parameters]
        for name in operands if fnmatch.filter(self._interface.members, key) else ():
            if name not in known and name not in self._parameters_of_other_pairs():
                message = f"`OPERANDS[{key!r}]` has {name!r}, which is no parameter{_suggestion(name, known)}"
                raise self._source.error("OPERANDS", message, key)

    def _check_skipped(self, key: str) -> None:
        """A key that is like no member is left alone: it may be of another version, and skipping it harms nothing."""
        if fnmatch.filter(self._interface.members, key) or self._is_of_another_pair("SKIP", key):
            return
        exposed = set(self._interface.members)
        for pattern in self._probe.SKIP:
            exposed.difference_update(fnmatch.filter(exposed, pattern))
        if meant := [name for name in _meant_by(key, self._interface.members) if name in exposed]:
            listed = " and ".join(map(repr, meant[:3]))
            message = f"SKIP has {key!r}, which is no member, and {listed} would be called. Did you mean {listed}?"
            raise self._source.error("SKIP", message, key)
        if not re.fullmatch(r"[\w*?]+", key):
            raise self._source.error("SKIP", f"SKIP has {key!r}, which is no name or pattern such as 'drop_*'", key)

    def _check_member(self, table: str, key: str) -> None:
        members = self._interface.members
        if table == "CALLS" and key not in members and fnmatch.filter(members, key):
            raise self._source.error(table, f"CALLS has the pattern {key!r}, and takes only whole names", key)
        if not fnmatch.filter(members, key) and not self._is_of_another_pair(table, key):
            message = f"{table} has {key!r}, which is no member of either twin{_suggestion(key, members)}"
            raise self._source.error(table, message, key)

    def _check_calls(self, member: str, calls: list[Any]) -> None:
        signatures = [_signature(parameters) for parameters in self._interface.signatures.get(member, ())]
        # A library's function and its method may share a name, and a probe of arrays serves both.
        if not signatures or (is_of_arrays(self._probe) and self._is_of_another_pair("CALLS", member)):
            return
        for at, call in enumerate(calls):
            problems = [] if call is ... else [_why_unbound(signature, call) for signature in signatures]
            if problems and all(problems):
                message = f"`CALLS[{member!r}][{at}]` does not fit `{member}{signatures[0]}`: {problems[0]}"
                raise self._source.error("CALLS", message, member)

    def _check_parameter(self, key: str, values: list[Any]) -> None:
        interface = self._interface
        if key in interface.variadic_keywords and key not in interface.parameters:
            if not all(map(_is_keywords, values)):
                message = f"`ARGUMENTS[{key!r}]` is for `**{key}`, so each of its values must be a dict of keywords"
                raise self._source.error("ARGUMENTS", message, key)
        elif key not in interface.parameters and key not in self._parameters_of_other_pairs():
            hint = _suggestion(key, interface.parameters) or ". For a keyword that only `**kwargs` takes, use CALLS"
            raise self._source.error("ARGUMENTS", f"ARGUMENTS has {key!r}, which is no member's parameter{hint}", key)

    def _is_of_another_pair(self, table: str, key: str) -> bool:
        is_ready = any(key in getattr(module, table, ()) for module in _ready_probes())
        return is_ready or any(fnmatch.filter(dir(holder), key) for holder in self._other_twins())

    def _parameters_of_other_pairs(self) -> set[str]:
        found = {key for module in _ready_probes() for key in getattr(module, "ARGUMENTS", ())}
        for holder in self._other_twins():
            for name in dir(holder):
                found.update(_parameters_of(inspect.getattr_static(holder, name, None)))
        return found

    def _other_twins(self) -> list[Any]:
        """Return the classes and modules that the probe may also serve: those beside the twins, and those it names."""
        modules = [sys.modules.get(names(twin)[0]) if is_a(twin, type) else twin for twin in self._twins]
        beside = [value for module in modules if module for value in vars(module).values() if is_a(value, type)]
        named = [value for value in vars(self._probe).values() if is_a(value, type, ModuleType)]
        found = [holder for holder in (*modules, *beside, *named) if holder is not None and not _is_standard(holder)]
        found += [value for module in named if module in found for value in vars(module).values() if is_a(value, type)]
        if is_of_arrays(self._probe):
            library = library_name(self._probe, self._interface.left_target)
            found += filter(None, (sys.modules.get(library + inner) for inner in ("", ".nn.functional", ".linalg")))
        return [holder for holder in found if not any(holder is twin for twin in self._twins)]


def _ready_probes() -> list[ModuleType]:
    """Return those that are loaded. A probe may take its tables from them, and their keys are no slip of the user's."""
    return [module for name, module in list(sys.modules.items()) if re.match(r"_?attrcheck[._]probes\.", name)]


def _is_standard(holder: Any) -> bool:
    name = names(holder)[0] if is_a(holder, type) else holder.__name__
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None)
    if file is None:
        return name.partition(".")[0] in sys.builtin_module_names
    return str(file).startswith(str(inspect.__file__).removesuffix("inspect.py")) and "-packages" not in file


def _parameters_of(member: Any) -> Iterator[str]:
    function = getattr(member, "__func__", member) if is_a(member, staticmethod, classmethod) else member
    if not inspect.isroutine(function):
        return
    with contextlib.suppress(TypeError, ValueError):
        yield from inspect.signature(function).parameters
        return
    # A compiled function names them in its docstring.
    yield from re.findall(r"\w+", (function.__doc__ or "").strip().partition("\n")[0])


def _meant_by(key: str, members: Collection[str]) -> list[str]:
    """Return the members that a key which matches none may have been meant for."""
    by_lower_case = {name.lower(): name for name in members}
    text = re.sub(r"\(.*?\)", "", key.lower()).replace(".*", "*").replace(".+", "*")
    pieces = [piece.rpartition(".")[2] for piece in re.split(r"[\s,;|^$]+", text) if piece]
    if found := [name for piece in pieces for name in fnmatch.filter(by_lower_case, piece)]:
        return [by_lower_case[name] for name in found]
    if found := _run_together(text, by_lower_case):
        return [by_lower_case[name] for name in found]
    # A pattern is held against as much of each name as it spells out.
    stem = text.rstrip("*")
    starts = {name[: len(stem)] if stem != text else name: name for name in by_lower_case}
    return [by_lower_case[starts[near]] for near in difflib.get_close_matches(stem, list(starts), 1, _NEARLY)]


def _run_together(text: str, members: Collection[str]) -> list[str]:
    """Return the names or patterns that Python has joined into this text, for want of a comma between them."""
    for at in range(len(text) - 1, 1, -1):
        if first := fnmatch.filter(members, text[:at]):
            rest = fnmatch.filter(members, text[at:]) or _run_together(text[at:], members)
            if rest:
                return first + rest
    return []


def _suggestion(key: str, known: Collection[str]) -> str:
    meant = _meant_by(key, known) or difflib.get_close_matches(key, list(known), 1)
    return f". Did you mean {meant[0]!r}?" if meant else ""


class _Optional:
    def __repr__(self) -> str:
        return "..."


def _signature(parameters: list[Any]) -> inspect.Signature:
    listed = []
    for name, kind, is_required in parameters:
        constant = getattr(inspect.Parameter, kind.upper().replace("-", "_"))
        has_default = not is_required and not kind.startswith("var-")
        listed.append(
            inspect.Parameter(name, constant, default=_Optional() if has_default else inspect.Parameter.empty)
        )
    return inspect.Signature(listed)


def _why_unbound(signature: inspect.Signature, call: Any) -> str:
    try:
        if isinstance(call, dict):
            signature.bind(**call)
        else:
            signature.bind(*call)
    except TypeError as error:
        return str(error)
    return ""
